"""Read Pajek.

NetworkX's reader takes *Arcslist for *Arcs and merges nodes that share a label, both in silence.
"""

import re

from cgin.networks.reading.cells import NUMBER, Cells, score
from cgin.networks.reading.names import label_nodes
from cgin.networks.simplify import Listing, Record, check_size

TOKEN = re.compile(r'"([^"]*)"|(\S+)')  # in quotes, or bare
EDGE_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
# What may follow a label: a place, a time, a shape, a colour or a size.
LOOKS = re.compile(
    rf"{NUMBER.pattern}|\[.*|ellipse|box|diamond|triangle|cross|empty|[ib]c|[xy]_fact"
)


def read_pajek(text: str, listing: Listing) -> None:
    """List the first network in a Pajek file."""
    sections = []  # that of each edge
    matrices = []  # for each, the pairs whose cells are yet to come
    labels = {}
    section = ""
    nodes = range(0)
    first_mode = 0  # its number of nodes, if there are two modes

    def add_edge(source: int, target: int, details: Record) -> None:
        if source not in nodes or target not in nodes:
            raise ValueError
        listing.add_edge(source, target, details)
        sections.append(section)

    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        tokens = [quoted or bare for quoted, bare in TOKEN.findall(line)]
        if not tokens or tokens[0].startswith(("%", "#")):
            continue
        first, *rest = tokens
        if first.startswith("*"):
            section = first.lower()
            if nodes and section not in EDGE_SECTIONS:
                listing.losses.append(f"left out all from {first} on line {number}")
                break
            if section == "*vertices":
                size, first_mode, *_ = map(int, [*rest[:2], "0"])
                check_size(size)
                nodes = range(1, size + 1)
                for node in nodes:
                    listing.nodes[node] = (
                        {"bipartite": int(node > first_mode)} if first_mode else {}
                    )
            elif section == "*matrix":
                rows = nodes[:first_mode] or nodes
                matrices.append((u, v) for u in rows for v in nodes[first_mode:])
            continue
        try:
            if section == "*vertices":
                label = [rest.pop(0)] if rest else []
                while rest and '"' not in line and not LOOKS.fullmatch(rest[0]):
                    label.append(rest.pop(0))  # without quotes, it may be several words
                listing.nodes[int(first)] |= _details(rest, "x", "y", "z")
                labels[int(first)] = " ".join(label) or first
            elif section == "*matrix":
                for weight in map(float, tokens):
                    pair = next(matrices[-1])
                    if weight:
                        add_edge(*pair, {"weight": weight})
            elif section in ("*edges", "*arcs"):
                # A first token such as "2:" is the number of a relation.
                source, target, *rest = rest if first.endswith(":") else tokens
                add_edge(int(source), int(target), _details(rest, "weight"))
            elif section in EDGE_SECTIONS:
                for target in rest:
                    add_edge(int(first), abs(int(target)), {})
        except (ValueError, KeyError, StopIteration) as error:
            raise ValueError(
                f"Line {number}, {line.strip()[:40]!r}, does not fit nodes from 1 to {len(nodes)}"
            ) from error
    if any(map(any, matrices)):
        raise ValueError(f"a *Matrix needs {len(rows)} rows of {size - first_mode} cells")
    if set(sections) != {"*matrix"}:  # a matrix alone is directed only if it is not symmetric
        listing.declare(["edges" not in section for section in sections])
    label_nodes(listing, labels)


def _details(tokens: Cells, *names: str) -> Record:
    """Read leading numbers as `names`, then perhaps a shape, then pairs such as ``ic Red``."""
    details: Record = {}
    for name in names:
        if tokens and NUMBER.fullmatch(tokens[0]):
            details[name] = score(tokens.pop(0))
    if tokens and tokens[-1].startswith("["):
        details["times"] = tokens.pop()
    if len(tokens) % 2:
        details["shape"] = tokens.pop(0)
    return details | dict(zip(tokens[::2], tokens[1::2], strict=True))
