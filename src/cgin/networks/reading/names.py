"""Settle what each node is called."""

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from cgin.networks.reading.cells import MISSING, Options, Table
from cgin.networks.simplify import Listing
from cgin.networks.words import count

LABELS = ("label", "name", "Label", "Name", "shared name", "_graphml_vertex_id", "id")


def nobodies(names: Iterable[str], options: Options) -> set[str]:
    """Return the names that could stand for a missing value: NA and the like, or -99."""
    if options.na is not None:
        return set(options.na).intersection(names)
    odd = [name for name in names if len(name) < 7 and not name.isdigit()]
    negative = {name for name in odd if re.fullmatch(r"-\d+(\.0)?", name)}
    marks = {name for name in odd if name.lower() in MISSING and name not in ("Nan", "Na")}
    return marks | (negative if len(negative) == 1 else set())


def one_spelling(table: Table, left: set[str], right: set[str]) -> dict[str, str]:
    """Join the spellings of a name that differ only because of the program that saved them."""
    spelling = {}
    # pandas writes 7.0 in a column that once had a gap, and 7 in the other.
    for floats, whole in ((left, right), (right, left)):
        if all(re.fullmatch(r"\d+\.0", name) for name in floats) and all(map(str.isdigit, whole)):
            table.listing.notes.append("names such as 7.0 in one column are taken as 7")
            spelling = {name: name.removesuffix(".0") for name in floats}
    names = left | right
    for name in names:  # é can be stored as one character or as two
        if not name.isascii() and name != (joined := normalize("NFC", name)) and joined in names:
            spelling[name] = joined
    return spelling


def two_sides(listing: Listing, left: list[Any], right: list[Any]) -> tuple[list[Any], list[Any]]:
    """Give the two kinds of node their attribute `bipartite`, and names that keep them apart."""
    clash = not set(left).isdisjoint(right)
    listing.notes.append("two-mode" + ", so names start with left- or right-" * clash)
    if clash:
        left = [f"left-{name}" for name in left]
        right = [None if name is None else f"right-{name}" for name in right]
    for side, names in enumerate((left, right)):
        listing.nodes |= {n: {"bipartite": side} for n in dict.fromkeys(names) if n is not None}
    return left, right


def name_nodes(listing: Listing, by_id: bool) -> None:
    """Name the nodes of a graph format. Labels do so, if most differ and the ids are serial."""
    nodes = listing.nodes
    serial = listing.kind == "GML" or all(re.fullmatch(r"(n\d+::)*n?\d+", str(n)) for n in nodes)
    labels: dict[Any, str] = {}
    for key in LABELS if serial and not by_id else ():
        found = {node: _text(data[key]) for node, data in nodes.items() if key in data}
        telling = listing.kind == "GML" or any(str(node) != found[node] for node in found)
        if telling and 2 * len(set(found.values())) > len(nodes):
            labels = found
            listing.notes.append(f"nodes named by their {key!r}")
            break
    if list(map(str, nodes)) != list(map(str, range(len(nodes)))):
        for node in (node for node, label in labels.items() if label != str(node)):
            nodes[node].setdefault("original_id", node)
    label_nodes(listing, labels)
    for name, data in listing.nodes.items() if listing.kind != "GraphML" else ():
        if str(data.get("label")) == name:
            data.pop("label", None)


def _text(label: Any) -> str:
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)


def label_nodes(listing: Listing, labels: dict[Any, str]) -> None:
    """Name nodes by their labels. Nodes that share a label keep apart, as "label (id)"."""
    holders: dict[str, list[Any]] = {}
    for node in listing.nodes:
        holders.setdefault(labels.get(node, str(node)), []).append(node)
    names, taken = {}, set(holders)
    for label, nodes in holders.items():
        for node in nodes:
            name = label
            while len(nodes) > 1 and name in taken:
                name = f"{name} ({node})"
            names[node] = name
            taken.add(name)
    if shared := sum(len(nodes) for nodes in holders.values() if len(nodes) > 1):
        listing.notes.append(f"{shared:,} nodes that share a label have their id added to it")
    listing.nodes = {names[node]: data for node, data in listing.nodes.items()}
    listing.sources = [names[node] for node in listing.sources]
    listing.targets = [names[node] for node in listing.targets]


def note_look_alikes(names: Iterable[str], losses: list[str]) -> None:
    """Point out names such as Ana and ANA, or 7 and 007. They stay as typed, so they stay apart."""
    seen: dict[str, str] = {}
    pairs = []
    for name in names:
        bare = normalize("NFKC", name).casefold().removesuffix(".0").rstrip(". ").lstrip("0 ")
        if (first := seen.setdefault(bare, name)) != name:
            pairs.append(f"{first!r} and {name!r}")
    if pairs:
        losses.append(f"kept apart {count(len(pairs), 'pair')} of like names, such as {pairs[0]}")
