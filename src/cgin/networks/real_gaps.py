"""Networks known in full, with the nodes that another measurement of them really missed."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin.checks import one_of
from cgin.networks.downloads import GROUPS, fetch, is_available

# The data set of each case. Three cases share one network.
REAL_GAPS = {
    "conference": "conference",
    "school-diaries": "school",
    "students-sex": "students",
    "students-texts": "students",
    "students-calls": "students",
    "ward": "ward",
    "leaders": "leaders",
    "sociologists": "sociologists",
    "novel": "novel",
}
LONG_CONTACT = 15  # rows of 20 seconds, so five minutes in all
TWO_DAYS = 2 * 24 * 3600  # in seconds


def load_real_gap(name: str) -> tuple[nx.Graph, list]:
    """Return a whole undirected network, and those of its nodes that really went missing.

    Parameters
    ----------
    name : str
        One of `REAL_GAPS`. Its files are read from the folder in ``CGIN_DATA``, or else downloaded
        once. ``cgin.problem.Split(graph, missing, "unknown")`` makes the problem.
    """
    one_of("real gap", name, REAL_GAPS)
    match name:
        case "conference":
            graph = _network(_table("conference-contacts")[[1, 2]], LONG_CONTACT)
            reached = _table("conference-questionnaire", index_col=0).dropna(how="all").index
        case "school-diaries":
            graph = _network(_table("school-contacts")[[1, 2]], LONG_CONTACT)
            reached = _table("school-diaries")[[0, 1]]
        case "ward":
            contacts = _table("hospital", index_col=0)[[1, 2]]
            graph = _network(contacts)
            reached = contacts[contacts.index < contacts.index.min() + TWO_DAYS]
        case "leaders":
            answers = _csv("leaders").query("sample == 1")
            ties = answers.query("time == 2 and relation == 'Collaboration'")
            graph = _network(ties[["numid1", "numid2"]])
            reached = answers.query("time == 1").numid1
        case "sociologists":
            people = _table("sociologists-people", header=0, index_col=0).query("subject == 24")
            ties = _table("sociologists", header=0)
            graph = _network(ties[ties.isin(set(people.index)).all(axis=1)])
            graph.add_nodes_from(people.index)
            reached = people.gender.dropna().index
        case "novel":
            graph = _network(_csv("third-novel", [0, 1]))
            reached = _csv("second-novel", [0, 1])
        case _:
            graph = _network(_csv("students-facebook"))
            reached = _csv(name, [0] if name == "students-sex" else [1, 2])
    reached = set(np.ravel(reached))
    return graph, [node for node in graph if node not in reached]


def has_real_gaps() -> bool:
    """Say whether all the real gaps load with no connection."""
    return all(map(is_available, [*GROUPS["gaps"], "hospital"]))


def _csv(file: str, columns: list[int] | None = None) -> pd.DataFrame:
    return pd.read_csv(fetch(file), usecols=columns)


def _table(file: str, header: int | None = None, **options: Any) -> pd.DataFrame:
    return pd.read_csv(fetch(file), sep=r"\s+", header=header, **options)


def _network(pairs: pd.DataFrame, fewest_rows: int = 1) -> nx.Graph:
    """Take everyone in `pairs` as a node, and join two who stand together in enough rows."""
    rows = pd.DataFrame(np.sort(pairs)).value_counts().sort_index()
    graph = nx.empty_graph(np.unique(pairs).tolist())
    graph.add_edges_from((u, v) for (u, v), n in rows.items() if u != v and n >= fewest_rows)
    return graph
