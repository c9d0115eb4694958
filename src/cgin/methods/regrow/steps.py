"""The compiled loops that add a node to a graph, one neighbour at a time."""

import numpy as np

from cgin.jit import compiled
from cgin.methods.regrow.candidates import explore, propose
from cgin.methods.regrow.features import N_FEATURES, describe
from cgin.methods.regrow.growing_graph import (
    STOP,
    Growth,
    allowed,
    arrive,
    choose,
    inner,
    join,
    link,
)
from cgin.methods.regrow.scorer import Layers
from cgin.methods.regrow.settings import MAX_PUSH, SLACK, UNLIKELY


@compiled()
def regrow(
    g: Growth,
    pace: np.ndarray,
    layers: Layers,
    rng: np.random.Generator,
) -> None:
    """Add the missing nodes, and their edges to `g.edges`.

    `pace` is the number of edges to expect before each node, and after the last. It leaves out
    those that true degrees call for.
    """
    W, output_weights = layers
    divisors = np.empty(g.breadth)
    X = np.empty((g.breadth, N_FEATURES), np.float32)
    n_paced = 0
    for i in range(len(pace) - 1):
        new = g.n_observed + i
        chooser = g.nodes[new]
        arrive(g, new)
        to_come = pace[-1] - pace[i]
        ahead = (n_paced - pace[i]) / (1 + SLACK * to_come)
        push = min(max(ahead, -MAX_PUSH), MAX_PUSH)
        while g.n.edges + g.n.chosen < len(g.edges):
            propose(g, new, STOP, g.breadth, divisors, rng)
            describe(g, new, X)
            count = g.n.offers
            # The push fades past the plan, or catching up would make hubs and join components.
            fade = (1 + chooser.plan) / (1 + g.n.chosen)
            brake = np.exp(push * min(1, fade))
            for j in range(1, count):
                if g.nodes[g.offers[j]].stubs < 0:
                    divisors[j] *= brake
            if g.n.chosen == 0 and chooser.group >= 0 and count > 1:
                divisors[0] = 1e30  # it was reserved for a group, and so may not STOP at once
            hidden = X[:count] @ W
            node = g.offers[pick(hidden, output_weights, divisors, rng)]
            if node == STOP:
                break
            choose(g, new, node)
            take_place(g, node, new)
            if g.nodes[node].stubs < 0:
                n_paced += 1
        join(g, new)


@inner
def pick(
    hidden: np.ndarray,
    output_weights: np.ndarray,
    divisors: np.ndarray,
    rng: np.random.Generator,
) -> int:
    """Draw a candidate in proportion to exp(score) / divisor. The first one is STOP."""
    odds = divisors  # overwritten, as compiled helpers cannot allocate
    total = 0.0
    for i in range(len(hidden)):
        score = np.float32(0)
        for j in range(len(output_weights)):
            activation = max(hidden[i, j], np.float32(0))
            score += activation * output_weights[j]
        bounded = min(max(float(score), -200), 200)
        odds[i] = np.exp(bounded) / divisors[i]
        total += odds[i]

    least = UNLIKELY * (total - odds[0])
    for i in range(1, len(hidden)):  # make them a running total, without the unlikely
        if odds[i] < least:
            odds[i] = 0
        odds[i] += odds[i - 1]
    last = len(hidden) - 1
    luck = rng.random() * odds[last]
    return np.searchsorted(odds[:last], luck, side="right")


@inner
def take_place(g: Growth, old: int, new: int) -> None:
    """Under a cap, a tie that a true degree calls for needs a place in one of its ends' lists."""
    if g.nodes[old].stubs > 0:
        source = old if g.nodes[old].room else new
        g.nodes[source].room -= 1


@compiled()
def replay(
    g: Growth,
    answers: np.ndarray,
    is_watched: np.ndarray,
    X: np.ndarray,
    divisors: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Put hidden nodes back as they truly were (teacher forcing), and record the watched steps.

    `answers` lists each node's true neighbours and then STOP. A watched step fills a row of `X` and
    of `divisors`: the true answer first, and then its rivals.
    """
    new = g.n_observed
    row = 0
    for i, node in enumerate(answers):
        if i == 0 or answers[i - 1] == STOP:
            arrive(g, new)
        if is_watched[i]:
            propose(g, new, node, X.shape[1], divisors[row], rng)
            describe(g, new, X[row])
            row += 1
        if node == STOP:
            join(g, new)
            new += 1
        else:
            choose(g, new, node)


@compiled()
def settle(g: Growth, rng: np.random.Generator) -> None:
    """Join each node that still has stubs to the closest new nodes.

    `regrow` leaves about a tenth of the stubs. This step meets them all, unless a cap or groups
    leave a node with no partner.
    """
    No = g.n_observed
    n_new = len(g.nodes) - No
    for old in range(No):
        node = g.nodes[old]
        if node.stubs <= 0:
            continue
        # Let it choose its neighbours again, the latest first, and search from a few of them.
        g.n.chosen = g.n.explored = g.n.near = 0
        end = node.start + node.degree
        for neighbour in g.neighbours[node.start : end][::-1]:
            choose(g, old, neighbour)
        for _ in range(min(node.degree, 8)):
            explore(g, old)
        start = int(rng.random() * n_new)
        tried = 0
        while node.stubs > 0 and tried < n_new and g.n.edges < len(g.edges):
            best = No + (start + tried) % n_new  # any new node, if none is near
            closest = 0.0
            for v in g.near[: g.n.near]:
                closeness = g.nodes[v].closeness
                if v >= No and closeness > closest and allowed(g, old, v):
                    best = v
                    closest = closeness
            if allowed(g, old, best):
                take_place(g, old, best)
                link(g, old, best)
                g.nodes[best].chosen_by = old
            if not closest:
                tried += 1
