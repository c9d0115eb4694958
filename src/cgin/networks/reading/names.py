"""Settle what each node is called."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import filterfalse
from typing import Any
from unicodedata import normalize

from cgin.networks.blanks import NOBODY
from cgin.networks.reading.cells import Cells, Names, Options, Rows, Table, absent, numbered
from cgin.networks.simplify import Listing, Record
from cgin.networks.words import count, joined
from cgin.options import option

LABELS = ("label", "name", "Label", "Name", "shared name", "_graphml_vertex_id", "id")
SERIAL_ID = re.compile(r"(n\d+::)*n?\d+")
GROUPS = {"movie", "item", "product", "event", "group", "club", "course", "project", "paper"}
FIRST_NAMES = {"Na", "Nan", "Nat", "nat", "NAT"}
AS_FLOAT = re.compile(r"\d{1,15}[.,]0|\d(\.\d+)?[eE]\+(0\d|1[0-4])")  # from pandas, R and Excel
NEGATIVE = re.compile(r"-\d+(\.0)?")
LIKE_A_CODE = re.compile(r"0|([789])\1+(\.0)?")
PADDING = ("0", "99", "999")  # of the choices that were not made
TRIMMINGS = re.compile(r"[\u0300-\u036f'’]|(?<=[^\d])[\s._-]+|\.0$|\s|(?<!\d)0+(?=\d)")


def nobodies(sources: Cells, targets: Cells, options: Options, *guesses: str) -> Names:
    """Return the names that could stand for a missing value: NA, -99, 99999 or the `guesses`."""
    names = {*sources, *targets} - {""}
    if options.na is not None:
        return names & {code + end for code in options.na for end in ("", ".0")}
    marks = absent(names) - FIRST_NAMES | names.intersection(guesses)
    negative = set(filter(NEGATIVE.fullmatch, names))
    if len(negative) == 1:
        marks |= negative
    codes = filter(LIKE_A_CODE.fullmatch, names.difference(sources))
    doubts = marks.union(codes)
    if doubts and options.listed:  # whoever is in the node table is somebody
        doubts -= set(options.listed(names))
    return {
        name
        for name in doubts
        if name in marks or _is_code(name, names - doubts, sources, targets, options)
    }


def _is_code(code: str, others: Names, sources: Cells, targets: Cells, options: Options) -> bool:
    """Say whether a number such as 0 or 99, which is named but names nobody, is no node."""
    named = Counter(sources)
    coded = Counter(u for u, v in zip(sources, targets, strict=True) if v == code)
    alone = sum(named[u] == times for u, times in coded.items())  # these name nobody else
    if code == "0":
        return len(sources) > 2 * len(named) and len(coded) > 2 and coded.total() == alone
    numbers = [float(name) for name in others if name.removesuffix(".0").isdecimal()]
    top = max(numbers, default=0)
    if float(code) <= top * (1 + 10 / max(len(numbers), 1)):  # within ten usual steps
        return False
    longer = len(code.removesuffix(".0")) > len(f"{top:.0f}")
    if longer or options.listed or 2 * alone > len(coded) or coded.total() > len(coded):
        return True
    raise ValueError(
        f"{code} is named, names nobody, and lies far above the other numbers. Give "
        f"{option('na', code)} if it stands for nobody, or {option('na', 'none')} if it is a node."
    )


def take_nobodies(table: Table, people: Cells, chosen: Rows, options: Options) -> Names:
    """Return what stands for nobody among the names that each of the `people` chose."""
    sources = []
    targets = []
    for name, others in zip(people, chosen, strict=True):
        for other in others or [name]:
            sources.append(name)
            targets.append(other)
    guesses = {code for code in PADDING for row in chosen if row.count(code) > 1}
    if table.heads:
        guesses.update(["0"], filter(NOBODY.fullmatch, set(targets)))
    marks = nobodies(sources, targets, options, *guesses) - set(people)
    if marks:
        table.listing.losses.append(f"took {joined(sorted(marks))} for nobody")
    return marks


def one_spelling(names: Names, known: Collection[str] = ()) -> dict[str, str]:
    """Join the spellings of a name that differ only because of the program that saved them.

    Among whole numbers, 7.0 is 7 and 1e+05 is 100000. Digits can be full-width, and an é one
    character or two. The spelling of a `known` name stands.
    """
    odd = set(filterfalse(str.isdigit, names))
    floats = {name: float(name.replace(",", ".")) for name in filter(AS_FLOAT.fullmatch, odd)}
    plain = {name: f"{number:.0f}" for name, number in floats.items() if number.is_integer()}
    if odd == names or len(odd) - len(plain) > len(names) / 10:
        plain = {}
    for name in filterfalse(str.isascii, names):
        composed = normalize("NFKC" if name.isdecimal() else "NFC", name)
        if composed in names:
            plain[name] = composed
    kept = {to: name for name, to in plain.items() if name in known and to not in known}
    return {name: kept.get(to, to) for name, to in plain.items() if name not in known} | kept


def bare(name: Any) -> str:
    """Reduce a name to what stays when it is typed again: no case, accent, gap or leading zero.

    Examples
    --------
    >>> bare("Zoë O'Neil"), bare("zoe_oneil"), bare("S-007"), bare(7.0)
    ('zoeoneil', 'zoeoneil', 's7', '7')
    """
    text = str(name)
    if text.isdigit() and text[0] != "0":
        return text
    return TRIMMINGS.sub("", normalize("NFKD", text).casefold())


def check_not_alike(listed: Collection[Any], held: Collection[Any]) -> None:
    """Refuse listed names that are not `held`, but look like held ones that the list lacks."""
    new = {bare(name): name for name in listed if name not in held}
    others = (name for name in held if name not in listed) if new else ()
    if alike := [f"{new[key]!r} for {name!r}" for name in others if (key := bare(name)) in new]:
        raise ValueError(
            f"Names that are not in the network look like some that are: {joined(alike[:5])} "
            f"({len(alike):,} in all). Spell them as the network does. If they are other nodes, "
            "put both in its table of nodes."
        )


def two_sides(listing: Listing, left: list, right: list) -> tuple[list, list]:
    """Give the two kinds of node their attribute `bipartite`, and names that keep them apart."""
    note = "two-mode"
    if set(left).intersection(right):
        note += ", so names start with left- or right-"
        left = [f"left-{name}" for name in left]
        right = [None if name is None else f"right-{name}" for name in right]
    listing.notes.append(note)
    for side, names in enumerate((left, right)):
        listing.nodes |= {name: {"bipartite": side} for name in names if name is not None}
    return left, right


def name_nodes(listing: Listing, by_id: bool = False) -> None:
    """Name the nodes of a graph format. Labels do so, if most differ and the ids are serial."""
    listing.add_nodes(listing.sources + listing.targets)
    ids = list(map(str, listing.nodes))
    is_serial = listing.kind == "GML" or all(map(SERIAL_ID.fullmatch, ids))
    labels = _labels(listing) if is_serial and not by_id else {}
    if ids != numbered(len(ids), 0):
        for node, label in labels.items():
            if label != str(node):
                listing.nodes[node].setdefault("original_id", node)
    label_nodes(listing, labels)
    for name, data in listing.nodes.items():
        if listing.kind != "GraphML" and str(data.get("label")) == name:
            data.pop("label", None)


def _labels(listing: Listing) -> Record:
    """Return the values of the first attribute that can name the nodes."""
    for key in LABELS:
        labels = {
            node: str(data[key]).removesuffix(".0" * isinstance(data[key], float))
            for node, data in listing.nodes.items()
            if key in data
        }
        telling = listing.kind == "GML" or list(map(str, labels)) != list(labels.values())
        if telling and 2 * len(set(labels.values())) > len(listing.nodes):
            listing.notes.append(f"nodes named by their {key!r}")
            return labels
    return {}


def label_nodes(listing: Listing, labels: Record) -> None:
    """Name nodes by their labels. Nodes that share a label keep apart, as "label (id)"."""
    names = {node: labels.get(node, str(node)) for node in listing.nodes}
    taken = Counter(names.values())
    sharing = [node for node in names if taken[names[node]] > 1]
    for node in sharing:
        while names[node] in taken:
            names[node] += f" ({node})"
        taken[names[node]] = 1
    if sharing:
        listing.notes.append(f"{len(sharing):,} nodes that share a label have their id added to it")
    listing.nodes = {names[node]: data for node, data in listing.nodes.items()}
    listing.sources = [names[node] for node in listing.sources]
    listing.targets = [names[node] for node in listing.targets]


def note_look_alikes(names: Iterable, losses: list) -> None:
    """Point out names such as Ana and ANA, or 7 and 007. They stay as typed, so they stay apart."""
    seen: Record = {}
    pairs = []
    for name in names:
        first = seen.setdefault(bare(name), name)
        if first != name:
            pairs.append(f"{first!r} and {name!r}")
    if pairs:
        losses.append(f"kept apart {count(len(pairs), 'pair')} of like names, such as {pairs[0]}")
