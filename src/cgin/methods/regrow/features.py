"""What the scorer is told of a candidate.

The percentages say how much less likely the true choices of hidden nodes become without a family
of features, on the networks where it matters most. Nine further features together bought under 1%.
Some that do little for the likelihood still matter to samples: without the neighbours' degrees, the
chosen ones' degrees and an up-to-date clustering, Bio_D and Bio_S lose a fifth of
their co-neighbour AP.
"""

import numpy as np

from cgin.methods.regrow.growing_graph import STOP, Growth, inner, root

FEATURES = (
    # The step. It is the same for all candidates, but changes what the rest means.
    "is_first_step",
    "side",
    "chosen_log_degree",
    # The plan: 30% for its number of neighbours, and 4% for its clustering.
    "log_plan",
    "progress",
    "planned_clustering",
    "planned_degree_gap",
    "clustering_gap",
    # The candidate itself: 12% for its degree. Its component's size halves the cycles in a tree.
    "is_stop",
    "log_degree",
    "inverse_degree",
    "clustering",
    "log_neighbour_degree",
    "component_size",
    "inverse_component_size",
    # How new it is: 22%, after a crawl.
    "is_new",
    "share_gained",
    # What the true degrees say (17%).
    "has_stubs",
    "log_stubs",
    # How it stands to the neighbours chosen: 10% for paths, and 5% each for closeness and distance.
    "degree_gap",
    "in_other_component",
    "ties_per_chosen",
    "paths",
    "paths_per_degree",
    "log_closeness",
    "inverse_distance",
    "at_distance_1",
    "at_distance_2",
    "at_distance_3",
    "is_farther",
    "intercept",  # must stay last, where `train` looks for it
)
N_FEATURES = len(FEATURES)
ROW = np.dtype([(name, "f4") for name in FEATURES])
ONE = np.float32(1)  # keeps the arithmetic in single precision, which is quicker


@inner
def describe(g: Growth, new: int, X: np.ndarray) -> None:
    """Write a row of `X` for each of `g.offers`, from which `new` is to choose."""
    step = g.n.chosen
    chooser = g.nodes[new]
    log_plan = np.log(ONE + chooser.plan)
    progress = np.log(1 + step) - log_plan
    latest = g.chosen[max(step - 8, 0) : step]
    chosen_log_degree = 0.0
    for v in latest:
        log_degree = np.log(ONE + g.nodes[v].degree)
        chosen_log_degree += log_degree / len(latest)
    per_chosen = np.float32(1 / max(step, 1))
    # The new nodes still to come, and some more so that the last ones are not thrown.
    n_new = len(g.nodes) - g.n_observed
    to_come = len(g.nodes) - new + n_new / 4
    rows = X.view(ROW)

    for i, v in enumerate(g.offers[: g.n.offers]):
        X[i] = 0
        x = rows[i, 0]
        x.is_first_step = step == 0
        x.side = chooser.side
        x.chosen_log_degree = chosen_log_degree
        x.log_plan = log_plan
        x.progress = progress
        x.planned_clustering = chooser.planned_clustering
        x.intercept = 1
        if v == STOP:
            x.is_stop = 1
            continue

        node = g.nodes[v]
        component = root(g, v)
        degree = np.float32(node.degree)
        x.log_degree = np.log(ONE + degree)
        x.inverse_degree = ONE / (ONE + degree)
        ordered_pairs = max(degree * (degree - 1), 1)
        x.clustering = min(2 * node.triangles / ordered_pairs, 1)
        x.log_neighbour_degree = np.log((ONE + node.neighbour_degrees) * x.inverse_degree)
        x.component_size = component.size / (component.size + 30)  # squeezed into [0, 1)
        x.inverse_component_size = 1 / component.size
        x.planned_degree_gap = abs(x.log_degree - log_plan)
        x.clustering_gap = abs(x.clustering - chooser.planned_clustering)
        if not g.is_blind:
            x.is_new = v >= g.n_observed
            x.share_gained = node.gained * x.inverse_degree
        if node.stubs > 0:
            x.has_stubs = 1
            x.log_stubs = np.log(node.stubs / to_come)

        if step > 0:
            x.degree_gap = abs(x.log_degree - chosen_log_degree)
            x.in_other_component = component.joined_by != new
        if node.reached_by == new:
            paths = node.paths * per_chosen
            x.ties_per_chosen = node.ties * per_chosen
            x.paths = paths / (paths + 2)
            x.paths_per_degree = paths * x.inverse_degree
            closeness = np.float32(1 + 1e4 * node.closeness * per_chosen)
            x.log_closeness = np.log(closeness)
            x.inverse_distance = 1 / node.distance
            x.at_distance_1 = node.distance == 1
            x.at_distance_2 = node.distance == 2
            x.at_distance_3 = node.distance == 3
            x.is_farther = node.distance > 3
