"""Write GraphML, GEXF and GML.

Each is written line by line. NetworkX's writers hold a whole tree in memory, its GEXF writer takes
attributes called id, type or start for part of the format, and its GML is not one that Cytoscape
or igraph can parse.
"""

import logging
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count, repeat, zip_longest
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from cgin.networks.simplify import Network, kinds
from cgin.networks.writing.flat import Table, renamed

logger = logging.getLogger(__name__)
Texts = Iterable[str]  # a text for each node, or for each edge
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
GEXF = "http://www.gexf.net/1.2draft"
XML_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}
EDGE_TYPES = {True: "directed", False: "undirected"}
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# Gephi's own tags, and the column that holds each of their parts.
VIZ = {
    "size": {"value": "viz.size"},
    "color": {part: f"viz.color.{part}" for part in "rgba"},
    "position": {part: f"viz.position.{part}" for part in "xyz"},
}


def xml_text(value: Any) -> str:
    """Return a value's text, with pictures such as ␛ for the characters that XML forbids."""
    text = str(value)
    if text.isprintable():
        return text
    return NOT_XML.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


def xml_value(value: Any) -> str:
    """Spell a value as XML does."""
    if isinstance(value, str):
        return value if value.isalnum() else escape(xml_text(value), ENTITIES)
    return str(value).lower().replace("inf", "Infinity")


def graphml_lines(graph: Network, nodes: Table, edges: Table) -> Texts:
    """Yield the lines of a GraphML file."""
    yield f'{DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    data = defaultdict(list)
    for scope, table in ("node", nodes), ("edge", edges):
        for i, (key, column) in enumerate(table.items()):
            named = f'attr.name="{xml_value(key)}" attr.type="{_xml_type(column)}"'
            yield f'<key id="{scope[0]}{i}" for="{scope}" {named}/>\n'
            data[scope].append(_filled(f'<data key="{scope[0]}{i}">%s</data>', column))
    yield f'<graph edgedefault="{EDGE_TYPES[graph.directed]}">\n'
    names = list(map(xml_value, graph.nodes))
    yield from _lines('<node id="', names, '">', *data["node"], "</node>\n")
    u, v = graph.at_ends(names)
    yield from _lines('<edge source="', u, '" target="', v, '">', *data["edge"], "</edge>\n")
    yield "</graph>\n</graphml>\n"


def gexf_lines(graph: Network, nodes: Table, edges: Table) -> Texts:
    """Yield the lines of a GEXF 1.2 file. Labels, weights, colours and places are Gephi's own."""
    yield f'{DECLARATION}<gexf xmlns="{GEXF}" xmlns:viz="{GEXF}/viz" version="1.2">\n'
    yield f'<graph defaultedgetype="{EDGE_TYPES[graph.directed]}" mode="static">\n'
    native = {"label": edges.get("label"), "weight": _numbers(edges, "weight")}
    rest = {}  # of each tag, after its own attributes
    for scope, table, own in ("node", nodes, {"label": True}), ("edge", edges, native):
        yield f'<attributes class="{scope}" mode="static">\n'
        values = []
        for i, (key, column) in enumerate(table.items()):
            if not own.get(key):
                yield f'<attribute id="{i}" title="{xml_value(key)}" type="{_xml_type(column)}"/>\n'
                values.append(_filled(f'<attvalue for="{i}" value="%s"/>', column))
        yield "</attributes>\n"
        rest[scope] = ["><attvalues>", *values, "</attvalues>", *_viz(table), f"</{scope}>\n"]
    names = list(map(xml_value, graph.nodes))
    given = _filled("%s", nodes.get("label", []))
    labels = [label or name for name, label in zip_longest(names, given)]
    yield "<nodes>\n"
    yield from _lines('<node id="', names, '" label="', labels, '"', *rest["node"])
    yield "</nodes>\n<edges>\n"
    u, v = graph.at_ends(names)
    start = ['<edge id="', map(str, count()), '" source="', u, '" target="', v, '"']
    yield from _lines(*start, *_attributes(native), *rest["edge"])
    yield "</edges>\n</graph>\n</gexf>\n"


def gml_lines(graph: Network, nodes: Table, edges: Table) -> Texts:
    """Yield the lines of a GML file. Names are its labels, and true and false are 1 and 0."""
    if not "".join(graph.nodes).isascii():
        logger.warning(
            "GML holds only ASCII, so Gephi, Cytoscape and igraph will show é as &#233;. "
            "Write .graphml to keep such names."
        )
    if nodes.get("label") == list(graph.nodes):
        del nodes["label"]
    yield f"graph [\n  directed {int(graph.directed)}\n"
    ids = list(map(str, range(len(graph.nodes))))
    details = _gml_details(nodes, {"id", "label"})
    yield from _lines("  node [\n    id ", ids, "\n    label ", map(_gml, graph.nodes), *details)
    sources, targets = graph.at_ends(ids)
    details = _gml_details(edges, {"source", "target", "key", "directed"})
    yield from _lines("  edge [\n    source ", sources, "\n    target ", targets, *details)
    yield "]\n"


def _lines(*parts: Texts) -> Texts:
    """Join columns of text side by side. A single text among them goes on every line."""
    columns = [repeat(part) if isinstance(part, str) else part for part in parts]
    return map("".join, zip(*columns, strict=False))


def _filled(template: str, column: list, spell: Callable = xml_value) -> Texts:
    """Put each value in place of the template's %s. A missing value gets no text at all."""
    # Few values in a column differ, so each is spelt only once.
    return map(cache(lambda value: "" if value is None else template % spell(value)), column)


def _xml_type(column: list) -> str:
    return XML_TYPES[next(iter(kinds(column)), bool)]  # only `inferred` can be empty


def _numbers(table: Table, key: str) -> list:
    """Return a column if there is one and it holds numbers, or else an empty one."""
    column = table.get(key, [])
    return column if kinds(column) & {int, float} else []


def _attributes(table: Table) -> list[Texts]:
    """Spell the columns that are there as attributes of an XML tag."""
    return [_filled(f' {key}="%s"', column) for key, column in table.items() if column]


def _viz(table: Table) -> Iterator[Texts]:
    for tag, keys in VIZ.items():
        parts = {part: _numbers(table, key) for part, key in keys.items()}
        if all(parts[part] for part in parts.keys() - {"a", "z"}):  # those two are optional
            texts = _lines(*_attributes(parts))
            yield [f"<viz:{tag}{text}/>" if text else "" for text in texts]


def _gml(value: Any) -> str:
    if isinstance(value, str):
        return f'"{escape(value, ENTITIES).encode("ascii", "xmlcharrefreplace").decode()}"'
    if isinstance(value, float):  # Cytoscape cannot parse an exponent, and infinity is +INF
        return np.format_float_positional(value, trim="0", sign=math.isinf(value)).upper()
    return f"{value:d}"


def _gml_details(table: Table, reserved: set[str]) -> Iterator[Texts]:
    """Yield the rest of each node or edge: a line for each attribute, and the closing bracket."""
    groups = defaultdict(list)
    for key, column in renamed(table, _gml_key, reserved).items():
        outer, _, inner = key.rpartition(".")
        groups[outer].append(_filled(f"\n    {inner} %s", column, _gml))
    yield from groups.pop("")
    for outer, parts in groups.items():
        yield [f"\n    {outer} [{text}\n    ]" if text else "" for text in _lines(*parts)]
    yield "\n  ]\n"


def _gml_key(key: str) -> str:
    """Spell a key in ASCII letters, digits and underscores. Only graphics stay nested."""
    if re.fullmatch(r"(graphics|LabelGraphics)\.[A-Za-z]\w*", key, re.ASCII):
        return key
    bare = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    bare = re.sub(r"\W", "_", bare)
    if bare in ("graphics", "LabelGraphics"):
        return f"{bare}_"
    return bare if bare[:1].isalpha() else f"x{bare}"
