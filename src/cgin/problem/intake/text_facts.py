"""Facts about a network as people type them, on the command line or as a report's parameters."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import networkx as nx

from cgin.checks import parse_missing
from cgin.networks.convert import as_network
from cgin.networks.reading import read_graph
from cgin.networks.reading.node_list import read_names
from cgin.networks.simplify import Network
from cgin.options import option
from cgin.problem.intake.observing import observe
from cgin.problem.observed.observation import Observation


def observe_typed(
    graph: nx.Graph | Network,
    n_missing: int | str | None = None,
    missing_nodes: str | None = None,
    nonrespondents: str | None = None,
    true_degrees: str | None = None,
    attributes: str | None = None,
    encoding: str | None = None,
    **facts: Any,
) -> Observation:
    """Call `observe` with facts given as text.

    A list of nodes is a file, a column of the node table, or "none". Attributes are names with
    commas between them, or "none". Any other `facts` are passed on as they are.
    """
    network = as_network(graph)
    columns = {key for data in network.nodes.values() for key in data}

    def nodes(typed: str | None) -> Any:
        if typed is None or typed in columns:
            return typed
        if typed.lower() == "none":
            return []
        if not Path(typed).expanduser().exists():
            held = ", ".join(sorted(map(str, columns))) or "none"
            raise ValueError(
                f"{typed} is neither a file of names nor a column of the node table "
                f"({option('nodes')}). Its columns: {held}."
            )
        return read_names(typed, encoding, known=network.nodes)

    chosen = None
    if attributes is not None:
        chosen = [name.strip() for name in attributes.split(",")]
    return observe(
        network,
        None if n_missing is None else parse_missing(n_missing, len(network.nodes)),
        missing=nodes(missing_nodes),
        nonrespondents=nodes(nonrespondents),
        degrees=true_degrees,
        attributes=[] if chosen == ["none"] else chosen,
        **facts,
    )


def read_related(
    listed: Iterable[str],
    path: Any,
    **reading: Any,
) -> dict[str, nx.Graph] | None:
    """Read each related network as `path` was: a file, or other rows of `path`, as "wave=1"."""
    networks = {}
    for typed in listed:
        name = Path(typed).name
        source = typed
        options: dict[str, Any] = reading | {"nodes": None, "quiet": True}
        if "=" in typed and path and not Path(typed).expanduser().exists():
            name = typed
            source = path
            options["where"] = ",".join(filter(None, [reading["where"], typed]))
        else:
            options.update(where=None, sheet=None)
        networks[typed if name in networks else name] = read_graph(source, **options)
    return networks or None
