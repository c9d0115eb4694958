"""Read GML and JSON, which both nest records of nodes and edges."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from cgin.networks.reading.names import name_nodes
from cgin.networks.simplify import Listing, Record

TOKEN = re.compile(r'#[^\r\n]*|("[^"]*"|[\[\]]|[^\s\[\]"]+)')  # a comment gives an empty one
FLAGS = ("inferred", "nonrespondent")  # GML has only numbers for true and false


def read_gml(text: str, listing: Listing) -> None:
    """List the network in a GML file, whose labels may be missing or repeated."""
    tokens = filter(None, TOKEN.findall(f"{text}\n]"))  # the whole file is one record
    graph = _record(tokens)["graph"]
    if any(tokens) or not isinstance(graph, dict):
        raise ValueError("it does not hold one graph")
    if "directed" in graph:
        listing.directed = bool(graph["directed"])

    def records(key: str) -> list:
        found = graph.get(key, [])
        return found if isinstance(found, list) else [found]

    _add(listing, records("node"), records("edge"), "id")


def _record(tokens: Iterator[str]) -> Record:
    """Read keys and values up to the closing bracket. A key that is repeated holds a list."""
    found: Record = {}
    for key in tokens:
        if key == "]":
            return {key: values if len(values) > 1 else values[0] for key, values in found.items()}
        token = next(tokens, "]")
        if token == "]":
            raise ValueError(f"{key!r} has no value")
        value = _record(tokens) if token == "[" else _gml_value(token)
        if key in FLAGS and value in (0, 1):
            value = bool(value)
        if value != "" and value == value:
            found.setdefault(key, []).append(value)
    raise ValueError("it is cut short")


def _gml_value(token: str) -> Any:
    if token[0] == '"':
        return re.sub(r"&#?\w+;", _character, re.sub(r"\s*[\r\n]\s*", " ", token.strip('"')))
    try:
        return int(token) if token.lstrip("+-").isdecimal() else float(token)
    except ValueError:
        return token


def _character(entity: re.Match) -> str:
    code = entity[0].strip("&#;")  # HTML would drop control characters
    return chr(int(code)) if code.isdecimal() and int(code) < 256 else html.unescape(entity[0])


def read_json(text: str, listing: Listing) -> None:
    """List the network in node-link JSON, as NetworkX, D3 and Cytoscape write it."""
    top = json.loads(text)
    parts = top.get("elements", top)
    nodes = parts["nodes"]
    edges = parts["links" if "links" in parts else "edges"]
    if parts is not top:
        nodes = [node["data"] for node in nodes]
        edges = [edge["data"] for edge in edges]
    for record in nodes + edges:
        for field in ("id", "source", "target"):
            if isinstance(record.get(field), list):  # as NetworkX saves a tuple
                record[field] = tuple(record[field])
    edges = [{key: value for key, value in edge.items() if value is not None} for edge in edges]
    ends = {edge[end] for edge in edges for end in ("source", "target")}
    # With no key that names the ends, they are positions in the list of nodes, as in D3.
    keys = (key for key in ("id", "key", "name") if ends <= {node.get(key) for node in nodes})
    listing.directed = top.get("directed")
    _add(listing, nodes, edges, next(keys, None))


def _add(listing: Listing, nodes: list, edges: list, key: str | None) -> None:
    listing.nodes = {node.pop(key) if key else i: node for i, node in enumerate(nodes)}
    if len(listing.nodes) < len(nodes):
        raise ValueError("two nodes have the same id")
    for edge in edges:
        listing.add_edge(edge.pop("source"), edge.pop("target"), edge)
    for end in listing.sources + listing.targets:
        if end not in listing.nodes:
            raise ValueError(f"an edge has the undefined source or target {end!r}")
    name_nodes(listing)
