"""Networks with directions, weights or attributes: real surveys, and a simulated one."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd

from cgin.checks import one_of, whole_number
from cgin.networks.downloads import PEOPLE, fetch

REAL_SURVEYS = tuple(PEOPLE)
SURVEYS = (*REAL_SURVEYS, "classroom-1", "classroom-2", "hospital", "crime", "school")
LAWYERS = ["status", "gender", "office", "years", "age", "practice", "school"]


def load_survey(name: str, seed: int = 0) -> nx.Graph:
    """Return a network with its directions and the attributes of its nodes.

    Parameters
    ----------
    name : str
        "lazega-friends", "lazega-advice", "high-school" or "email", which are directed;
        "classroom-1" and "classroom-2", two waves of one directed survey; "hospital", which is
        weighted; "crime", which is two-mode; or "school", which is simulated. The real ones are
        read from the folder in ``CGIN_DATA``, or else downloaded once.
    seed : int
        Decides the draw of "school".

    Examples
    --------
    >>> from cgin.networks.surveys import load_survey
    >>> survey = load_survey("school")
    >>> len(survey), sorted(survey.nodes[0])
    (120, ['club', 'form', 'gender', 'mark'])
    """
    one_of("survey", name, SURVEYS)
    if name == "school":
        return simulated_survey(seed=seed)
    ties = fetch(name)
    if name == "crime":
        graph = nx.Graph()
        for person, case in np.loadtxt(ties, int, comments="%"):
            graph.add_node(f"person {person}", bipartite=0)
            graph.add_node(f"case {case}", bipartite=1)
            graph.add_edge(f"person {person}", f"case {case}")
        return graph
    if name == "hospital":
        return _ward(pd.read_csv(ties, sep="\t", header=None))
    if name.startswith("classroom"):
        return nx.DiGraph(np.loadtxt(ties, int, skiprows=1).tolist())
    people = fetch(PEOPLE[name])
    if name == "email":
        table = pd.read_csv(people, sep=" ", names=["department"], index_col=0, dtype=str)
        return _survey(table, np.loadtxt(ties, int))
    if name == "high-school":
        table = pd.read_csv(people, sep="\t", dtype=str)
        return _survey(table, np.loadtxt(ties, int, comments="*") - 1)
    table = pd.read_csv(people, sep=r"\s+", names=LAWYERS, index_col=0)
    return _survey(table, np.argwhere(np.loadtxt(ties, max_rows=len(table))))


def simulated_survey(
    n: int = 120, seed: int = 0, cap: int | None = None, wave: int = 0
) -> nx.DiGraph:
    """Simulate a school whose `n` pupils each name their friends, or at most `cap` of them.

    Pupils favour their own form (a class of about 20), their own gender, and marks like theirs.
    Their club has no effect. What the survey does not record also counts: a taste that forms
    cliques, how outgoing and how popular each pupil is, and a liking that is mutual.
    Any other `wave` than 0 has the same pupils at another time, when their likings have drifted.
    """
    n = whole_number("n", n, 2)
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    form = np.arange(n) * max(n // 20, 1) // n
    gender = rng.integers(2, size=n)
    mark, outgoing, popular = rng.normal(size=(3, n))
    taste = rng.uniform(0, 2 * np.pi, n)
    mutual = np.triu(rng.normal(size=(n, n)), 1)
    appeal = (
        np.where(form[:, None] == form, 0, -2.2 - np.log(n / 120 + 1))
        + 1.5 * (gender[:, None] == gender)
        - 0.8 * abs(mark[:, None] - mark)
        + 1.8 * np.cos(taste[:, None] - taste)
        + 0.5 * (outgoing[:, None] + popular)
        + 0.8 * (mutual + mutual.T)
        + 0.6 * rng.normal(size=(n, n))
    )
    if wave:
        appeal += np.random.default_rng([seed, whole_number("wave", wave)]).normal(size=(n, n))
    np.fill_diagonal(appeal, -np.inf)
    rank = np.argsort(np.argsort(-appeal))
    table = pd.DataFrame(
        {
            "form": [f"form {number + 1}" for number in form],
            "gender": np.array(["girl", "boy"])[gender],
            "mark": np.round(60 + 12 * mark).astype(int),
            "club": rng.choice(["chess", "drama", "rowing"], n),
        }
    )
    return _survey(table, np.argwhere((appeal > 1.3) & (rank < (cap or n))))


def _ward(contacts: pd.DataFrame) -> nx.Graph:
    """Join those who met. The weight is their number of contacts, of 20 seconds each."""
    roles: dict = {}
    pairs: Counter = Counter()
    for _, u, v, role_u, role_v in contacts.to_numpy():
        roles |= {u: role_u, v: role_v}
        pairs[min(u, v), max(u, v)] += 1
    graph = nx.Graph()
    for person in sorted(roles):
        graph.add_node(person, role=roles[person])
    for pair in sorted(pairs):
        graph.add_edge(*pair, weight=pairs[pair])
    return graph


def _survey(people: pd.DataFrame, arcs: np.ndarray) -> nx.DiGraph:
    """Number the people from 0 in the table's order. Blanks and self-loops are left out."""
    graph = nx.DiGraph()
    for node, row in enumerate(people.to_dict("records")):
        graph.add_node(node, **{key: value for key, value in row.items() if pd.notna(value)})
    graph.add_edges_from(sorted((u, v) for u, v in arcs.tolist() if u != v))
    return graph
