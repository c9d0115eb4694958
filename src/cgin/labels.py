"""The names that a reader sees for methods, networks, regions and metrics."""

from pathlib import Path
from typing import Any

from cgin.methods import METHODS

METHOD_LABELS = {name: entry[1] for name, entry in METHODS.items()}
LABELS = METHOD_LABELS | {
    "co-author": "Co-Author",
    "bio-s": "Bio_S",
    "bio-d": "Bio_D",
    "les-miserables": "Les Misérables",
    "karate": "Karate club",
    "ca-grqc": "GrQc",
    "lazega-friends": "Lazega friends",
    "lazega-advice": "Lazega advice",
    "high-school": "High school",
    "classroom-2": "Classroom",
    "school": "Simulated school",
    "ba": "Barabási–Albert",
    "ws": "Watts–Strogatz",
    "forest-fire": "Forest Fire",
    "erdos-renyi": "Erdős–Rényi",
    "all": "All unknown pairs",
    "observed-unobserved": "Observed–unobserved",
    "unobserved-unobserved": "Unobserved–unobserved",
    "ap": "AP, balanced",
    "ap_all_pairs": "AP, all pairs",
    "touch_auc": "Touch AUC",
    "co_neighbour_ap": "Co-neighbour AP",
    "degree_control": "Degree-matched control",
    "reachable_cc": "Reachable CC",
    "n_missing": "Missing nodes",
    "n_nodes": "Nodes",
    "n_edges": "Edges",
    "released": "The authors' training",
    "tuned": "Our training",
    "gamma": "γ",
    "df": "df",
}
ACRONYMS = {"gin", "gcn", "gat", "tag", "sgc", "sfhh", "auc", "sd", "se"}


def label(name: Any) -> Any:
    """Return the reader's name for a method, network, region, metric or column.

    Examples
    --------
    >>> [label(name) for name in ("random-de", "bio-s", "mean_degree", "AUC gain")]
    ['Random-De', 'Bio_S', 'Mean degree', 'AUC gain']
    """
    if not isinstance(name, str):
        return name
    path = Path(name)
    if path.name != name and path.expanduser().is_file():
        return path.name  # a reader's own network, without their folders
    if name in ACRONYMS:
        return name.upper()
    if name.islower() and "." not in name and name[0].isascii():
        return LABELS.get(name, name.replace("_", " ").capitalize())
    return name
