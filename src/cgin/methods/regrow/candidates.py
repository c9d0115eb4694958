"""The proposal: which few nodes a step is offered, since scoring them all would take too long.

Most are near the neighbours chosen so far, and the rest come from anywhere.
"""

import numpy as np

from cgin.methods.regrow.growing_graph import MAX_BRANCHES, STOP, Growth, allowed, inner, window

FADE = 0.7  # the share of a random walk that goes on at each step
NEAR_SHARE = 0.75  # of the candidates, at most
MAX_FAR_BRANCHES = 32  # the neighbours that a search looks at, of any node but its source
MAX_TRIES = 100  # to find far candidates that are allowed
MAX_NEAR = 4096  # nearby nodes that one step weighs
STOP_ODDS = 30  # before training, STOP has these odds over 1 + plan. The scorer learns the rest


@inner
def explore(g: Growth, new: int) -> None:
    """Search breadth first from the next chosen neighbour, and note how close it is to others."""
    step = g.n.explored
    g.n.explored += 1
    source = g.chosen[step]
    first = _reach(g, new, source)
    first.source = source
    first.level = 0
    first.flow = 1
    g.queue[0] = source
    head = 0
    tail = 1
    budget = 2 * g.breadth**2 // (1 + step) + g.breadth  # of edges; a later choice tells less
    while head < tail and budget > 0:
        # The search goes deep where the graph is narrow, as on a lattice, and ends soon elsewhere.
        is_wide = tail - head >= 1.5 * g.breadth  # by the nodes that wait in the queue
        has_begun = 4 * head >= g.breadth  # by those that it has expanded
        if is_wide and has_begun:
            break
        here = g.nodes[g.queue[head]]
        head += 1
        level = here.level + 1
        is_far = level > 1
        most = MAX_FAR_BRANCHES if is_far else MAX_BRANCHES
        neighbours = g.neighbours[window(here, most, new + step)]
        n_ways = here.degree
        if is_far:
            budget -= len(neighbours)
            n_ways -= 1  # the walk never turns back
        flow = FADE * here.flow / max(n_ways, 1)
        for v in neighbours:
            there = _reach(g, new, v)
            if there.source != source:
                there.source = source
                there.level = level
                there.flow = 0
                there.distance = min(there.distance, level)
                g.queue[tail] = v
                tail += 1
            there.ties += level == 1
            there.paths += level == 2
            if there.level == level:
                there.flow += flow
                there.closeness += flow
    for v in g.queue[:tail]:
        node = g.nodes[v]
        is_allowed = allowed(g, new, v)
        g.weight[node.row] = node.closeness if is_allowed else 0


@inner
def _reach(g: Growth, new: int, v: int) -> np.record:
    """Return the node `v`. If no search for `new` has reached it yet, add it to those near."""
    node = g.nodes[v]
    if node.reached_by != new:
        node.reached_by = new
        node.row = g.n.near
        g.near[node.row] = v
        g.n.near += 1
        node.source = -1
        node.distance = len(g.nodes)
        node.ties = node.paths = node.closeness = 0
    return node


@inner
def propose(
    g: Growth,
    new: int,
    truth: int,
    n_wanted: int,
    divisors: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Write at most `n_wanted` candidates to `g.offers`.

    The `truth` comes first, and then STOP; in a draw, the truth is given as STOP.

    It also fills in `divisors`. A candidate's odds are exp(score) over its divisor.

    - For a node, that is its chance of being offered, so that a few candidates stand for all.
    - If `new` has a name, that is divided by the appeal, so that the score only has to correct the
      chance of a tie that `new` came with.
    - STOP is always offered. Its divisor only starts it at the odds that the plan suggests.

    In a draw, `regrow` then multiplies the nodes' divisors by the brake of pacing.
    """
    while g.n.explored < g.n.chosen:
        explore(g, new)
    g.n.steps += 1
    g.offers[0] = truth
    g.offers[1] = STOP
    g.n.offers = 1
    if truth != STOP:
        g.nodes[truth].offered_at = g.n.steps
        g.n.offers = 2

    # Nearby nodes, by systematic sampling in proportion to their closeness.
    weight = g.weight[: min(g.n.near, MAX_NEAR)]
    rate = NEAR_SHARE * n_wanted / max(_sum(weight), 1e-30)
    passed = rng.random()
    for row in range(len(weight)):
        passed += min(rate * weight[row], 1)
        if passed >= 1:
            passed -= 1
            _offer(g, new, g.near[row])

    # Far nodes, in proportion to their appeal.
    if len(weight):
        n_wanted = min(n_wanted, g.n.offers + n_wanted // 2)
    has_name = len(g.appeals) > 0
    total = g.total_appeal[new - 1]
    tries = 0
    while g.n.offers < n_wanted and tries < MAX_TRIES and total > 0:
        tries += 1
        luck = rng.random() * total
        v = np.searchsorted(g.total_appeal[:new], luck) if has_name else g.urn[int(luck)]
        _offer(g, new, v)

    for i, v in enumerate(g.offers[: g.n.offers]):
        if v == STOP:
            divisors[i] = (1 + g.nodes[new].plan) / STOP_ODDS
            continue
        node = g.nodes[v]
        as_near = 0.0
        if node.reached_by == new and node.row < MAX_NEAR:
            as_near = min(rate * weight[node.row], 1)
        not_as_far = np.exp(-max(tries, 1) * node.appeal / total)
        divisors[i] = 1 - (1 - as_near) * not_as_far
        if has_name:
            divisors[i] /= node.appeal


@inner
def _offer(g: Growth, new: int, v: int) -> None:
    """Add `v` to the offers, unless it is there or is barred."""
    node = g.nodes[v]
    if node.offered_at != g.n.steps and allowed(g, new, v):
        node.offered_at = g.n.steps
        g.offers[g.n.offers] = v
        g.n.offers += 1


@inner
def _sum(values: np.ndarray) -> float:
    """Add them up in any order, which is several times as fast as numba's `sum`."""
    total = np.float32(0)
    for i in range(len(values)):
        total += values[i]
    return float(total)
