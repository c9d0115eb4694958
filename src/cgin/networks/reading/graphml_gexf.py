"""Read GraphML and GEXF as real programs write them, one element at a time.

Both declare attributes under short keys, and then give each node and edge its values by key.
"""

import io
from collections import defaultdict
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from cgin.networks.reading.formats import RefusedError
from cgin.networks.reading.names import name_nodes
from cgin.networks.simplify import Listing, Record


def read_xml(source: bytes | str, listing: Listing) -> None:
    """List the network in a GraphML or GEXF file of any version. Nested groups are flattened."""
    is_gexf = listing.kind == "GEXF"
    read_values = _gexf_values if is_gexf else _graphml_values
    keys: Record = defaultdict(dict)  # for nodes and for edges, each key's name and type
    defaults: Record = defaultdict(dict)
    directions = []

    def declare(key: Element, scope: str) -> None:
        code = key.attrib["id"]
        name = key.get("attr.name") or key.get("title", code)
        kind = key.get("attr.type") or key.get("type", "")
        keys[scope][code] = name, kind
        if text := key.findtext("default"):
            defaults[scope][name] = _value(text, kind)

    file = io.StringIO(source.lstrip()) if isinstance(source, str) else io.BytesIO(source.lstrip())
    for _, element in iterparse(file):
        tag = element.tag = element.tag.rpartition("}")[2]  # without its namespace
        if tag in ("node", "edge"):
            data = defaults[tag] | read_values(element, keys[tag])
            # igraph writes NaN for a number that is not set.
            data = {key: value for key, value in data.items() if value == value}
            if tag == "node":
                listing.nodes[element.attrib["id"]] = data
            else:
                listing.add_edge(element.attrib["source"], element.attrib["target"], data)
                directions.append(element.get("type" if is_gexf else "directed"))
            element.clear()
        elif tag == "key":
            for scope in element.get("for", "all").replace("all", "node edge").split():
                declare(element, scope)
        elif tag == "attributes":
            for key in element:
                declare(key, element.attrib["class"])
        elif tag == "hyperedge":
            raise ValueError("it has hyperedges")
    graphs = element.findall("graph")  # the root ends last
    if len(graphs) != 1:
        raise RefusedError(
            f"It holds {len(graphs)} graphs, and not one. Export one graph to a file: in Network "
            "Canvas, do not merge sessions."
        )
    usual = graphs[0].get("defaultedgetype" if is_gexf else "edgedefault", "")
    listing.declare([(stated or usual).lower() in ("true", "directed") for stated in directions])

    # `write_graph` declares "inferred" first, and writes nothing about the file itself.
    is_own = not element.findall("meta") and "inferred" in keys["node"].get(
        "0" if is_gexf else "n0", ()
    )
    if is_gexf and not is_own and any("weight" in data for data in listing.data):
        for data in listing.data:
            data.setdefault("weight", 1.0)  # the format's default, which Gephi leaves out
    name_nodes(listing, by_id=is_own)


def _graphml_values(element: Element, keys: Record) -> Record:
    data: Record = {}
    for item in element.findall("data"):
        key = item.attrib["key"]
        name, kind = keys.get(key, (key, ""))
        if len(item):  # yEd keeps the label inside a drawing
            for label in item.iter():
                if label.tag.endswith("Label") and (text := (label.text or "").strip()):
                    data["label"] = text
                    break
        elif item.text:
            data[name] = _value(item.text, kind)
    return data


def _gexf_values(element: Element, keys: Record) -> Record:
    """Return the attributes of a node or an edge. One that changes is a list, with its times."""
    data: Record = {k: v for k, v in element.items() if k in ("label", "start", "end", "kind")}
    if weight := element.get("weight"):
        data["weight"] = float(weight)
    changing = defaultdict(list)
    for item in chain(*element.findall("attvalues")):
        key = item.get("for", item.get("id"))
        name, kind = keys.get(key, (key, ""))
        times = item.get("start"), item.get("end")
        if text := item.get("value"):
            data[name] = _value(text, kind)
            if any(times):
                changing[name].append((data[name], *times))
    return data | changing | _looks(element)


def _value(text: str, kind: str) -> Any:
    if kind == "boolean":
        return text.strip().lower() in ("true", "1")
    if kind in ("int", "integer", "long", "short", "byte"):
        return int(text)
    if kind in ("float", "double"):
        return float.fromhex(text) if "x" in text else float(text)  # graph-tool writes 0x1.8p+0
    return text


def _looks(element: Element) -> Record:
    """Return Gephi's colour, size and place."""
    looks: Record = {}
    for item in element:
        tag = item.tag
        if tag in ("size", "thickness"):
            looks[tag] = float(item.attrib["value"])
        elif tag == "position":
            looks[tag] = {axis: float(item.get(axis, 0)) for axis in "xyz"}
        elif tag == "color":
            hexadecimal = bytes.fromhex(item.get("hex", "").lstrip("#"))
            parts = hexadecimal or [int(item.attrib[part]) for part in "rgb"]
            looks[tag] = dict(zip("rgb", parts, strict=False), a=float(item.get("a", 1)))
    return {"viz": looks} if looks else {}
