"""Tell apart the networks that share one file: waves, classes and kinds of tie."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, compress, groupby, islice
from math import comb
from typing import Any

from cgin.networks.reading.cells import DATE, SAMPLE, Cells, Table, Values, Where
from cgin.networks.reading.columns import KINDS, TIMES, find_column
from cgin.networks.reading.names import bare
from cgin.networks.simplify import Listing, columns_of, weight_heading
from cgin.networks.words import joined, words
from cgin.options import option

FEW = 8  # kinds of tie


def select_rows(table: Table, where: Where) -> None:
    """Keep the rows that hold the values asked for."""
    for name, wanted in where.items():
        column = find_column(table.columns(len(table.heads) or table.usual_width), name, "where")
        table.keep(_holding(table.listing, name, column.cells, wanted))


def select_edges(listing: Listing, where: Where) -> None:
    """Keep the edges whose attributes have the values asked for."""
    for name, wanted in where.items():
        column = [str(data.get(name, "")) for data in listing.data]
        listing.keep(_holding(listing, name, column, wanted))


def _holding(listing: Listing, name: str, column: Cells, wanted: Cells) -> list[bool]:
    values = set(column)
    chosen = set()
    for value in wanted:
        found = values & {value} or {other for other in values if bare(other) == bare(value)}
        if not found and value != "all":
            raise ValueError(
                f"No row has {value!r} as its {name!r}. The rows hold {tally(column)}."
            )
        chosen |= found or values
    listing.notes.append(f"the rows whose {name!r} is {' or '.join(wanted)}")
    return [cell in chosen for cell in column]


def check_one_network(
    columns: Values, sources: list, targets: list, where: Where, cure: str = ""
) -> None:
    """Refuse a column, or two together, that parts the rows into networks with the same names.

    The sign is that pairs come again under another value, and hardly ever under the same one. In
    a log of contacts they come again under either.
    """
    names = {*sources, *targets} if columns else set()
    keys = [key for key in columns if _may_part(key, columns[key], len(names))]
    if not keys:
        return
    some = set(islice(dict.fromkeys(sources), 500))  # their rows are evidence enough
    sampled = [source in some for source in sources]
    size = sum(sampled)

    def alike(*cells: list) -> int:
        """Count the pairs of rows that agree in all these columns."""
        rows = compress(zip(*cells, strict=True), sampled)
        return sum(comb(number, 2) for number in Counter(rows).values())

    pair = [sources, targets]
    pair += (columns[key] for key in columns if str(key).lower() in map(str.lower, where))
    repeats = alike(*pair)
    if not repeats:
        return
    # Classes whose numbering restarts share few pairs, but come one after another.
    may_restart = repeats >= min(3, size / 10) and "".join(map(str, names)).isdigit()
    for chosen in [*combinations(keys, 1), *combinations(keys[:6], 2)]:
        key = str(chosen[0])
        parts = [columns[name] for name in chosen]
        by_chance = repeats * alike(*parts) / comb(size, 2)
        blocks = [value for value, _ in groupby(zip(*parts, strict=True))]
        restarts = may_restart and len(blocks) == len(set(blocks)) and not key.isdigit()
        is_evident = by_chance >= 3 or restarts or key == "imputation"
        if is_evident and 4 * alike(*pair, *parts) <= by_chance:
            first = {str(name): columns[name][0] for name in chosen}
            cure = cure or (
                f"Choose one with {option('where', first)}. If a name is the same node in all, "
                f"{option('where', dict.fromkeys(first, 'all'))} merges them. If not, give each "
                "node a name of its own."
            )
            raise ValueError(
                f"It stacks several networks, one for each {joined(list(map(repr, first)))}, and "
                f"they use the same names: {key!r} holds {tally(parts[0])}. {cure}"
            )


def _may_part(key: Any, column: list, n_nodes: int) -> bool:
    """Say whether each value has rows enough for a network, and is no weight, kind or moment."""
    title = set(words(str(key)))
    is_plain = all(isinstance(value, str | int | float | None) for value in column[:SAMPLE])
    if not is_plain or title & KINDS or weight_heading((key,)):
        return False
    most = 2 * len(column) / n_nodes
    are_moments = title & TIMES or DATE.fullmatch(str(column[0]))
    return 1 < len(set(column)) <= (min(most, 4) if are_moments else most)


def note_kinds(listing: Listing) -> None:
    """Count the values of any attribute that has few, and so may tell kinds of tie apart."""
    for key, sample in columns_of(listing.data[:SAMPLE]).items():
        values = [value for value in sample if value is not None]
        is_coded = {str, int}.issuperset(map(type, values)) and not weight_heading((key,))
        if is_coded and 1 < len(set(values)) <= min(FEW, len(sample) / 2):
            held = tally(data[key] for data in listing.data if key in data)
            choice = option("where", {key: values[0]})
            listing.losses.append(f"{key!r} holds {held} (for one, give {choice})")


def tally(column: Iterable) -> str:
    """Return the commonest values, each with its count."""
    counted = [f"{number:,} {text!r}" for text, number in Counter(map(str, column)).most_common()]
    return joined(counted[:FEW] + ["others"] * (len(counted) > FEW))
