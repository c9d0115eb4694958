# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The baselines
#
# What is C-GIN up against? @zhang2022 compare it with four [baselines](glossary#baseline). A win means little if the
# rivals are broken, and three of the four are not in the authors' released code. So we wrote our
# own, and this chapter tests them.
#
# **You will learn**
#
# - the idea and the equation behind PA, Random-De, G-GCN and KronEM;
# - how to test a method on a task of its own, with no [matching](glossary) to flatter it;
# - how close our versions come to the published ones.

# %% tags=["parameters"]
seed = 0
network = "les-miserables"  # a name from cgin.load_network, or a file of yours
fraction = 0.2  # the share of nodes to hide
preset = "tuned"  # our training of G-GCN; "released" is its authors'
full_size = False  # test G-GCN and KronEM on 1,024 nodes

# %%
import networkx as nx
import numpy as np
import pandas as pd

import cgin
from cgin.evaluation.metrics import auc
from cgin.experiments import both_trainings, published
from cgin.plots.page import table

# %% tags=["hide-input"]
from functools import reduce

from cgin.methods import g_gcn, kronem, pa, random_de
from cgin.plots import theme
from cgin.plots.page import folded, say, show, source, text
from cgin.publishing.exercises import close
from cgin.wording.phrases import listed, stored

theme.use()

# %% [markdown]
# ## Four answers in a picture
#
# Every method gets the same problem, and fills the same [inverted L](glossary). We rescale each
# answer to the observed density, [as γ does](gamma_rescaling). That makes its scores probabilities,
# which can share one colour scale.

# %%
split = cgin.hide_nodes(cgin.load_network(network, seed), fraction, seed)
methods = {"pa": {}, "random-de": {}, "g-gcn": {"preset": preset}, "kronem": {}}
results = {
    method: cgin.complete(split.seen, method=method, seed=seed, **settings)
    for method, settings in methods.items()
}

# %% tags=["hide-input"]
hubs_first = np.argsort([-degree for _, degree in split.observed.degree], kind="stable")
blocks = {method: result.probabilities()[hubs_first].T for method, result in results.items()}
darkest = np.quantile(list(blocks.values()), 0.99)

fig, axes = theme.figure(2, 2, height=3.8)
for ax, (method, block) in zip(axes.flat, blocks.items(), strict=True):
    picture = ax.imshow(block, vmin=0, vmax=darkest, aspect="auto")
    ax.set(title=theme.label(method), xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
fig.supxlabel("Observed node, from the highest degree to the lowest", fontsize=11)
fig.supylabel("Missing node", fontsize=11)
fig.colorbar(picture, ax=axes, label="Probability", extend="max", aspect=25, pad=0.02)
show(
    fig,
    caption=f"""Where each baseline attaches the missing nodes of {text(theme.label(network))}. PA gives
    every missing node the same row, and Random-De gives noise. G-GCN, with {theme.label(preset).lower()}, and KronEM are fitted to the
    observed edges, and give each missing node a row of its own.""",
    alt="Four heat maps of edge probability, with a row per missing node and a column per observed one.",
)

# %% [markdown]
# ## PA: the rich get richer
#
# In **preferential attachment** a newcomer links to a node in proportion to that node's degree
# [@barabasi1999]. So for an observed node $u$ of degree $d_u$, and any missing node $v$,
#
# $$
# P_{uv} = \frac{d_u}{\max_w d_w}.
# $$
#
# The rule is silent on two missing nodes, and the paper gives PA no score for such pairs. We give
# them 0.

# %%
source(pa.DegreeEdges)

# %% [markdown]
# All missing nodes look alike to PA, so [matching](sgm_evaluation) has nothing to choose between.
# Remember this when PA comes last: it is the one method that gets no help from the scorer.
#
# ## Random-De: nothing to decode
#
# Keep C-GIN's [decoder](glossary), and feed it random [embeddings](glossary#embedding):
#
# $$
# P_{uv} = \operatorname{sigmoid} \langle h_u, h_v \rangle, \qquad h_u \sim \mathcal{N}(0, I).
# $$

# %%
source(random_de.fit)

# %% [markdown]
# Random-De is PA's opposite: all that it scores above a coin is the matching's work. The authors did
# well to include it. And since there is nothing in it to tune, its published scores test our scorer.
#
# ## G-GCN: learn from a network that grows
#
# G-GCN [@xu2019ggcn] was built to predict the links of newcomers. Its [encoder](glossary) is a graph
# convolutional network, or GCN [@kipf2017], which takes a weighted average over each node and its
# neighbours. With $\hat A$ for the matrix of those weights and $X$ for the nodes' features,
#
# $$
# \begin{aligned}
# H &= \operatorname{ReLU}(\hat A X W_0), \\
# \mu &= \hat A H W_1, \qquad \log \sigma = \hat A H W_2.
# \end{aligned}
# $$

# %%
source(g_gcn.Encoder.forward)

# %% [markdown]
# The encoder is **variational** [@kipf2016]: a node's embedding is a draw from
# $\mathcal{N}(\mu, \sigma^2)$, which the same inner-product decoder turns into probabilities. In
# training, the observed nodes arrive in batches, and the model must predict each batch's edges
# without seeing them. The missing nodes are then one more batch. We predict from one draw; pass
# `decode="mean"` to use $\mu$ itself.

# %% tags=["remove-input"]
with folded("One step of growth, and the settings, in the source"):
    source(g_gcn.step_loss)
    source(g_gcn.Settings)

# %% [markdown]
# Two things set our G-GCN apart from its authors'. They give each newcomer features, such as a
# paper's words; here there are none, so $X$ is one-hot. And for speed *our training* samples the
# [loss](glossary), and takes fewer, larger steps. Pass `preset="released"` for *the authors' training*, on which
# the verdicts on the paper rest.
#
# What is the encoder told about a newcomer's edges? G-GCN's paper wires newcomers at random, during
# training only, and the C-GIN paper repeats that idea. We follow G-GCN's code, which leaves them
# unlinked. With `wiring="random"`, ours wires them at random both in training and when it predicts.
#
# **Does it work?** Give it a task that needs no matching. We take a tenth of the edges out of a
# ring-like network, and ask whether the mean embeddings rank them above pairs that were never joined.

# %%
ring = cgin.load_network("ws", seed, n=1024 if full_size else 200, k=8, p=0.1)
non_edges = np.array(list(nx.non_edges(ring)))
held_out = np.random.default_rng(seed).permutation(ring.edges)[: ring.size() // 10]
ring.remove_edges_from(held_out.tolist())


def held_out_auc(**settings):
    settings |= {"preset": preset, "decode": "mean"}
    mu = cgin.complete(ring, 1, method="g-gcn", seed=seed, **settings).model.H
    likeness = mu @ mu.T
    return auc(likeness[*held_out.T], likeness[*non_edges.T])


trained, untrained = held_out_auc(), held_out_auc(iterations=1, learning_rate=0)

# %%
say(f"""
    On {len(held_out):,} held-out edges among {len(ring):,} nodes, G-GCN's [AUC](glossary) with
    {theme.label(preset).lower()} is **{trained:.2f}**.
    A coin gets 0.5, but that bar is too low, since averaging makes neighbours alike even with random
    weights. The untrained encoder scores **{untrained:.2f}**.
""")

# %% [markdown]
# ## KronEM: one pattern at every scale
#
# A **Kronecker graph** [@leskovec2010] has $2^k$ nodes, and comes from a $2 \times 2$ table $\Theta$
# called its **kernel**. Each node $u$ has an **address** of $k$ bits, $u_1 \dots u_k$. To find the
# chance of an edge, look up each pair of bits in the kernel, and multiply:
#
# $$
# P_{uv} = \prod_{i=1}^{k} \Theta_{u_i v_i}.
# $$
#
# KronEM [@kim2011] assumes that the network is such a graph. It knows neither the kernel, nor the
# addresses, nor the missing edges, so it guesses them in turn. That is **expectation–maximisation**
# (EM). The E-step draws missing edges and swaps addresses to suit the kernel. The M-step finds the
# kernel that makes those draws most likely:

# %% tags=["remove-input"]
source(kronem.best_kernel)
with folded("The EM loop, in the source"):
    source(kronem.expectation_maximisation)

# %% [markdown]
# Our networks have no directions, so our kernel is symmetric and has three numbers. When the nodes
# do not number a power of two, we pad with further unseen ones.
#
# **Does it work?** Make a graph from a kernel that we know. Shuffle its nodes, so that their order
# gives no address away, and hide a quarter of them. KronEM should come close to the kernel.

# %%
kernel = np.array([[0.9, 0.6], [0.6, 0.2]])
made = cgin.load_network(
    "kronecker", seed, power=10 if full_size else 9, kernel=kernel, ordered_pairs=False
)
shuffled = nx.empty_graph(np.random.default_rng(seed).permutation(len(made)).tolist())
shuffled.add_edges_from(made.edges)
puzzle = cgin.hide_nodes(shuffled, fraction=0.25, seed=seed)
fitted = cgin.complete(puzzle.seen, method="kronem", seed=seed)

# %% tags=["hide-input"]
path = fitted.history.set_index("round")[["theta00", "theta01", "theta11"]]
if path.theta00.iloc[-1] < path.theta11.iloc[-1]:  # flipping every bit gives the same graph
    path = path.iloc[:, ::-1]
entries = kernel[np.triu_indices(2)]

fig, ax = theme.figure(height=2.9)
for bits, column, entry in zip(["00", "01", "11"], path, entries, strict=True):
    ax.axhline(entry, color=theme.INK, linestyle="--", linewidth=1)
    ax.plot(path[column], label=rf"$\Theta_{{{bits}}}$")
ax.set(xlabel="Round of EM", ylabel="Entry of the kernel", ylim=(0, 1.03))
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    caption=f"""From {len(puzzle.observed):,} of {len(made):,} shuffled nodes, KronEM ends at
    {listed(f"{x:.2f}" for x in path.iloc[-1])}. The true entries are dashed. It tries two starts,
    and this is the one that fitted better.""",
    alt="Three estimated entries of the kernel over the rounds of EM, beside their true values.",
)

# %% [markdown]
# ## Beside the published baselines
#
# Last, do our baselines score as the authors' did? We set every published AUC of a baseline against our stored
# runs on the same task. Like the paper, we match all methods but KronEM. G-GCN has the authors' training here.

# %%
runs = pd.concat([both_trainings("synthetic_networks"), both_trainings("real_networks")])
runs = runs[(runs.training == "The authors' training") & (runs.metric == "auc")]
as_in_paper = runs[runs.matching == np.where(runs.method == "kronem", "none", "one-step")]

keys = ["method", "network", "region"]
found = as_in_paper.groupby(keys)[["value", "fit_seconds"]].mean()
cells = published().query("method != 'cgin'").join(found, on=keys)
cells["gap"] = (cells.value - cells.auc).abs()
summary = cells.groupby("method").agg(
    scores=("gap", "size"), median_gap=("gap", "median"), seconds=("fit_seconds", "median")
)
table(summary, "The gap to the published AUCs, and the time to fit, with the authors' training.")

# %% tags=["hide-input"]
fig, ax = theme.figure(height=4)
ends = np.array([0.3, 1])
ax.fill_between(ends, ends - 0.05, ends + 0.05, color=theme.CONTROL, alpha=0.25, linewidth=0)
for (method, own), marker in zip(cells.groupby("method"), "os^D", strict=True):
    ax.plot(own.auc, own.value, marker, color=theme.PALETTE[method], label=theme.label(method))
ax.set(xlabel="Published AUC", ylabel="AUC in this book", xlim=ends, ylim=ends)
ax.legend(loc="upper left")
show(
    fig,
    caption=f"""Of the {len(cells)} scores, {(cells.gap <= 0.05).sum()} lie in the grey band, near those in Tables 1
    and 3 of the paper's first version. G-GCN has the authors' training. Each is a mean of five splits.
    {stored("released_tables", "synthetic_networks", "real_networks")}""",
    alt="The AUC in this book against the published one for each baseline, with a band along the diagonal.",
)
assert (summary.median_gap.drop("kronem") < 0.05).all() and summary.median_gap.idxmax() == "kronem"
assert (cells.value < cells.auc)[cells.method == "kronem"].all()

# %% [markdown]
# Random-De's gap is small, so our scorer behaves much as the authors' does. KronEM stands apart.
# [The next chapter](synthetic_networks) asks why, and [the one after](real_networks) takes up the other large gaps.
#
# ## Summary
#
# - PA knows only degrees, and gets no help from matching. Random-De knows nothing, and owes to
#   matching all that it scores above a coin.
# - G-GCN is an auto-encoder trained as if the network grew. KronEM fits a three-number model of the
#   whole network.
# - G-GCN can be tested on held-out edges, and KronEM on a known kernel. Neither test needs matching.
# - PA, Random-De and G-GCN mostly score as published. Our unmatched KronEM scores lower.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Take the kernel with $\Theta_{00} = 0.9$, $\Theta_{01} = \Theta_{10} = 0.6$ and $\Theta_{11} = 0.2$,
# and a graph of eight nodes. What is the chance of an edge between the addresses 011 and 001? And
# which address should KronEM give to the largest hub? Give the address as text, such as "101".

# %% tags=["answer"]
chance, hub = None, None

# %% [markdown] tags=["solution"]
# The pairs of bits are 00, 10 and 11, so the chance is 0.9 × 0.6 × 0.2 = **0.108**.
#
# The hub belongs at **000**. A 0 in an address picks the kernel's first row, which adds up
# to 1.5, and a 1 picks the second, which adds up to 0.8. So the fewer ones a node has, the more edges
# it expects. Our KronEM starts from that guess.

# %% tags=["solution"]
chance, hub = 0.9 * 0.6 * 0.2, "000"


# %% tags=["check"]
def verify(answer, solution):
    every_pair = reduce(np.kron, [np.array([[0.9, 0.6], [0.6, 0.2]])] * 3)
    hint = "Multiply one entry for each pair of bits."
    assert close(answer.chance, every_pair[0b011, 0b001], 0.001), hint
    hint = "Which row of the kernel has the larger sum?"
    assert answer.hub == f"{every_pair.sum(axis=1).argmax():03b}", hint
