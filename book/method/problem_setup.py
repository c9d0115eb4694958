# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # When whole nodes are missing
#
# A network, or **graph**, is a set of **nodes**, such as people, with **edges** that join some
# pairs of them. Now suppose that forty people do not answer a survey of who knows whom, or that a
# web crawler stops before it has seen every page. The network that reaches you lacks whole nodes,
# and every edge that touched them. **Network completion** asks where those nodes attach. It is the
# problem that @zhang2022 built their method, C-GIN, to solve, and this chapter states it exactly.
#
# **You will learn**
#
# - which pairs of nodes are unknown, and how many they are;
# - how to make a problem whose answer you know, and run C-GIN on it;
# - why this is harder than predicting links between nodes that you can see.
#
# You can change these parameters and run the chapter again. The `seed` decides every random choice.

# %% tags=["parameters"]
seed = 0
network = "les-miserables"
fraction = 0.2  # the share of nodes to hide

# %% tags=["hide-input"]
import math

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.patches import Polygon
from sklearn.metrics import roc_auc_score

import cgin
from cgin.plots import theme
from cgin.plots.networks import draw, layout
from cgin.plots.page import folded, say, show, source, table
from cgin.publishing.exercises import close

theme.use()

# %% [markdown]
# ## The problem in a picture
#
# To know whether a method works we need the answer. So we take a network that we have in full,
# and hide some of it. By default that is the network of characters who share a chapter of
# *Les Misérables* [@knuth1993].

# %%
graph = cgin.load_network(network)
split = cgin.hide_nodes(graph, fraction=fraction, seed=seed)

# %% tags=["hide-input"]
places = layout(graph)
lost_edges = graph.number_of_edges() - split.observed.number_of_edges()

fig, (left, right) = theme.figure(1, 2, sharex=True, sharey=True)
draw(left, graph, places, split.hidden, "The whole network")
draw(right, split.observed, places, [], "What we observe")
show(
    fig,
    caption=f"""Hiding {split.n_missing} of the {len(graph):,} nodes of {theme.label(network)}
    (pink squares) takes away {lost_edges / graph.number_of_edges():.0%} of its edges. Nothing
    on the right shows where they were.""",
    alt="A network drawn twice: with its hidden nodes and their edges in pink, and without them.",
)

# %% [markdown]
# A method is given the right-hand picture and one number: how many nodes are missing. It must
# return a probability for each possible edge that has a missing node at either end.
#
# ## Six nodes, by hand
#
# Take four observed nodes, A to D, and two missing ones, E and F. The **adjacency matrix** has a
# row and a column for each node, with 1 where two nodes share an edge and 0 elsewhere. List the
# observed nodes first, and all the unknown entries gather along the matrix's right and bottom edges.

# %%
toy = nx.Graph(["AB", "AC", "BC", "CD", "CE", "DE", "DF", "EF"])
toy_split = cgin.Split(toy, hidden=["E", "F"])

# %% tags=["hide-input"]
fig, (left, right) = theme.figure(1, 2, height=3.1)
spots = {"A": (0, 1), "B": (0, 0), "C": (1, 0.5), "D": (2, 1), "E": (2, 0), "F": (3, 0.5)}
draw(left, toy, spots, toy_split.hidden, "The network", size=480)
nx.draw_networkx_labels(toy, spots, font_color="white", ax=left)
left.set(xlim=(-0.4, 3.4), ylim=(-0.5, 1.5))

for (i, j), entry in np.ndenumerate(toy_split.adjacency().toarray()):
    weight = "bold" if entry else "normal"
    right.text(j + 0.5, i + 0.5, int(entry), ha="center", va="center", weight=weight)
corners = [(4, 0), (6, 0), (6, 6), (0, 6), (0, 4), (4, 4)]
right.add_patch(Polygon(corners, color=theme.MISSING, alpha=0.25, linewidth=0))
right.fill([4, 6, 6, 4], [4, 4, 6, 6], color=theme.MISSING, alpha=0.3, linewidth=0)
right.fill([0, 4, 4, 0], [0, 0, 4, 4], color=theme.OBSERVED, alpha=0.12, linewidth=0)
right.set(xlim=(0, 6), ylim=(6, 0), aspect=1, title="Its adjacency matrix", frame_on=False)
right.set_xticks(np.arange(6) + 0.5, list(toy))
right.set_yticks(np.arange(6) + 0.5, list(toy))
right.tick_params(length=0)
show(
    fig,
    caption="""The grey block is observed. The pink **inverted L** is unknown: its two arms join
    an observed node to a missing one, and its darker corner joins two missing nodes.""",
    alt="""Six nodes beside their six by six adjacency matrix. The last two rows and columns, those
    of the missing nodes E and F, are shaded pink.""",
)

# %% [markdown]
# Edges have no direction, so the matrix is symmetric and each pair counts once. *Unobserved* is
# the paper's word for missing. Check the counts against the picture:
#
# | Region | Pairs | Edges among them |
# |:--|--:|:--|
# | Observed | $4 \cdot 3 / 2 = 6$ | AB, AC, BC, CD |
# | Observed–unobserved | $4 \cdot 2 = 8$ | CE, DE, DF |
# | Unobserved–unobserved | $2 \cdot 1 / 2 = 1$ | EF |
#
# A third of the nodes are missing, yet 9 of the 15 pairs are unknown.
#
# ## The inverted L
#
# With $N_o$ observed and $N_m$ missing nodes, $N = N_o + N_m$ in all, the matrix has four blocks:
#
# $$
# A = \begin{pmatrix} A_{oo} & A_{om} \\ A_{om}^\top & A_{mm} \end{pmatrix}.
# $$
#
# The letters $o$ and $m$ say whether a block's rows and columns are observed or missing nodes, and
# $\top$ swaps a block's rows with its columns. We see $A_{oo}$, and the other three blocks make the
# L. If a share $f = N_m / N$ of the nodes is missing, the L covers
#
# $$
# \frac{N^2 - N_o^2}{N^2} = 1 - (1 - f)^2
# $$
#
# of the matrix. For small $f$ that is nearly $2f$, because an edge is lost if *either* end is.
# So hiding 10% of the nodes hides 19% of the matrix.
#
# `hide_nodes` makes such a problem from a network that we know in full. It works out how many nodes
# to hide, and lets a **mechanism** choose them. Under the default mechanism, `"uniform"`, every node
# is as likely to go.

# %%
source(cgin.hide_nodes)

# %% [markdown]
# The `Split` that it returns holds the truth, so only the code that scores a method may see
# it. A method gets
# `split.observed` and `split.n_missing`.
#
# ## A first completion
#
# One call trains C-GIN, which [the next chapter](gin_autoencoder) takes apart. Its answer is the
# last $N_m$ columns of the matrix, filled with probabilities. Since the matrix is symmetric, those
# columns give the whole L.

# %%
result = cgin.complete(split.observed, split.n_missing, method="cgin", seed=seed)
predicted = result.probabilities()
truth = split.adjacency()[:, -split.n_missing :].toarray()

# %% tags=["hide-input"]
fig, axes = theme.figure(2, 1, height=3.6, sharex=True)
for ax, block, title in zip(axes, [truth, predicted], ["The truth", "C-GIN"], strict=True):
    picture = ax.imshow(block.T, vmin=0, aspect="auto")
    ax.axvline(len(split.observed) - 0.5, color=theme.MISSING)
    ax.set(title=title, ylabel="Missing node", yticks=[])
    fig.colorbar(picture, ax=ax, label="Probability", aspect=8, pad=0.02)
axes[-1].set_xlabel("Node: observed left of the pink line, missing right of it")
show(
    fig,
    caption=f"""The last columns of the matrix, turned on their side so that each missing node
    is a row. Note that the two colour scales differ. C-GIN expects
    {result.expected_missing_edges:,.0f} edges here, and there are {lost_edges:,}. It does not know
    which missing node is which, so its rows cannot yet be compared with the true rows.""",
    alt="Two strips with a row per missing node: the true edges, and C-GIN's probabilities.",
)

# %% [markdown]
# ## Why this is harder than link prediction
#
# In **link prediction** every node is known and some edges are not. Network completion
# is harder, for three reasons.
#
# **A missing node has no known neighbours.** A node's neighbours are the nodes joined to it, and a
# good clue to a hidden edge is that its ends have many in common. Multiplying the adjacency matrix
# by itself counts them for every pair. Let us make the same number of pairs unknown in two ways,
# scattered at random or gathered in the L, and rank them by that count. The score is the **AUC**:
# the chance that a hidden edge ranks above a pair with no edge, with a tie counted as half. A
# perfect ranking gets 1, and a coin 0.5.


# %%
def common_neighbour_auc(A, unknown):
    """Rank the unknown pairs by the neighbours that they are known to share."""
    known = np.where(unknown | unknown.T, 0, A)
    return roc_auc_score(A[unknown], (known @ known)[unknown])


A = split.adjacency().toarray().astype(float)
pairs = np.triu(np.ones_like(A, dtype=bool), k=1)
in_the_l = pairs & (np.arange(len(A)) >= len(split.observed))
scattered = np.zeros_like(pairs)
scattered[pairs] = np.random.default_rng(seed).permutation(in_the_l[pairs])

links_auc, nodes_auc = common_neighbour_auc(A, scattered), common_neighbour_auc(A, in_the_l)

# %%
say(f"""
    With {in_the_l.sum():,} unknown pairs scattered at random, counting common neighbours gets an AUC
    of **{links_auc:.2f}**. With as many unknown pairs in the L it gets **{nodes_auc:.2f}**, as it must on any
    network: no pair there shares a known neighbour, so all of them tie.

    **Missing nodes have no names.** In the six-node example, a method that gives E's edges to F and
    F's edges to E has found the same network. With
    {split.n_missing} missing nodes there are ${split.n_missing}!$ ways to hand out the names, about
    $10^{{{math.lgamma(split.n_missing + 1) / math.log(10):.0f}}}$. A scorer must first decide which
    predicted node is which true one, and [that choice can flatter a method](sgm_evaluation).
""")

# %% [markdown]
# **What we see is distorted.** Observed nodes have lost neighbours too, so the network that a
# method learns from is not just a smaller version of the whole. The table shows
# this for a node's **degree**, its number of neighbours, and its **clustering**, the share of pairs
# of those neighbours that are joined.

# %% tags=["hide-input"]
statistics = pd.DataFrame(
    {
        name: {
            "mean_degree": 2 * part.number_of_edges() / len(part),
            "average_clustering": nx.average_clustering(part),
            "share_of_nodes_with_no_edge": nx.number_of_isolates(part) / len(part),
        }
        for name, part in [("whole", graph), ("observed", split.observed)]
    }
)
table(
    statistics.rename_axis("statistic"),
    caption=f"{theme.label(network)} before and after hiding {fraction:.0%} of its nodes.",
    digits=2,
)

by_degree = pd.DataFrame({"degree": dict(graph.degree(split.hidden))}).rename_axis("node")
with folded("Which nodes were hidden?"):
    table(by_degree.nlargest(10, "degree"), caption="The hidden nodes with the most edges.")

# %% [markdown]
# [A later chapter](correcting_statistics) corrects such statistics.
#
# ## Summary
#
# - A method gets the observed network and the number of missing nodes, and nothing else.
# - It must fill an inverted L that covers $1 - (1 - f)^2$ of the adjacency matrix.
# - Missing nodes have neither known neighbours nor names. The usual clue to a hidden edge is gone,
#   and even scoring an answer takes care.
#
# ## Exercises

# %% tags=["remove-input"]
pupils, absent = 30 + seed % 23, 6 + seed % 5

# %% tags=["exercise"]
say(f"""
    A class has {pupils} pupils, and {absent} of them miss the day of a friendship survey. How
    many pairs of pupils lie in the inverted L? Count each pair once.
""")

# %% tags=["answer"]
unknown_pairs = None

# %% [markdown] tags=["solution"]
# Each absent pupil pairs with every present one, and the absent ones pair with each other.

# %% tags=["solution"]
unknown_pairs = absent * (pupils - absent) + math.comb(absent, 2)

# %% tags=["solution"]
say(f"""
    That makes **{unknown_pairs}** of the {math.comb(pupils, 2):,} pairs, or
    {unknown_pairs / math.comb(pupils, 2):.0%}, though only {absent / pupils:.0%} of the class
    is absent.
""")


# %% tags=["check"]
def verify(answer, solution):
    hint = "Count the pairs with one absent pupil, then those with two."
    assert close(answer.unknown_pairs, solution.unknown_pairs), hint


# %% [markdown] tags=["exercise"]
# Write a function that estimates a whole network's number of edges from the observed graph and the
# number of missing nodes. Assume that every node was as likely to go missing, and make the estimate
# fair: its mean, over all the ways to hide that many nodes, should be the true number.


# %% tags=["answer"]
def estimate_edges(observed, n_missing):
    return None


# %% [markdown] tags=["solution"]
# Every pair is as likely to be observed, so on average the same share of pairs are edges among the
# observed pairs as among all pairs. That share is the network's **density**.
# [C-GIN's rescaling](gamma_rescaling) rests on the same idea.


# %% tags=["solution"]
def estimate_edges(observed, n_missing):
    return nx.density(observed) * math.comb(len(observed) + n_missing, 2)


# %% tags=["solution"]
say(f"""
    From the nodes that we observe in this chapter, it estimates
    **{estimate_edges(split.observed, split.n_missing):,.0f}** edges. The whole network has
    {graph.number_of_edges():,}.
""")


# %% tags=["check"]
def verify(answer, solution):
    for case in [(toy, 2), (nx.path_graph(7), 3), (split.observed, split.n_missing)]:
        found, right = answer.estimate_edges(*case), solution.estimate_edges(*case)
        assert close(found, right, 0.5), "Scale by the number of pairs, not of nodes."


# %% [markdown] tags=["exercise"]
# Nodes seldom go missing uniformly: it may be mostly **hubs**, which have many neighbours, or the
# **fringe**, which has few. Hide 20% of `graph` with `cgin.hide_nodes`, giving `mechanism` as
# `"uniform"`, `"hubs"` and `"fringe"`, with each of the 50 seeds in `range(seed, seed + 50)`. For
# each mechanism, find the mean of the observed density (`nx.density`) divided by the whole
# network's. Predict first which ratios will be below 1.

# %% tags=["answer"]
ratios = {"uniform": None, "hubs": None, "fringe": None}

# %% tags=["solution"]
ratios = {}
for mechanism in ["uniform", "hubs", "fringe"]:
    densities = [
        nx.density(cgin.hide_nodes(graph, 0.2, seed=s, mechanism=mechanism).observed)
        for s in range(seed, seed + 50)
    ]
    ratios[mechanism] = np.mean(densities) / nx.density(graph)

# %% tags=["solution"]
say(f"""
    Under uniform hiding the ratio is **{ratios["uniform"]:.2f}**. Hubs take more than their share
    of the edges with them, and when they go first the ratio is **{ratios["hubs"]:.2f}**. The fringe
    takes less than its share, and the ratio is then **{ratios["fringe"]:.2f}**. An estimate that
    assumes uniform hiding, like that of the last exercise, is wrong by the same factors.
""")


# %% tags=["check"]
def verify(answer, solution):
    hint = "Divide the mean of the 50 observed densities by nx.density(graph)."
    assert close(answer.ratios, solution.ratios, 0.01), hint
