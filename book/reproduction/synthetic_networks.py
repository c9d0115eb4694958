# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Synthetic networks
#
# If C-GIN learns local patterns, it should do well where a known rule made the network. Table 1 of
# @zhang2022 tries four such rules. Does its ranking of the methods hold?
#
# The paper has two versions. Its later text, whose claim we test, names C-GIN best on two of the four
# networks. The only table that we have is the first version's. That one lacks G-GCN, and has C-GIN best
# on three.
#
# **You will learn**
#
# - which method wins on each kind of network, and how much of each score is skill;
# - why preferential attachment does badly on networks made by preferential attachment;
# - how the numbering of nodes can give an answer away.

# %% tags=["parameters"]
seed = 0
network = "ws"  # or "ba", "forest-fire", "kronecker", or a file of yours
methods = ["pa", "random-de", "g-gcn", "cgin"]  # "kronem" adds some seconds a split
fraction = 0.25  # the share of nodes to hide
repeats = 3  # how many networks to make
preset = "tuned"  # our training; "released" is the authors', and is far slower
full_size = False  # True also recomputes our stored runs of Table 1

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import cgin
from cgin.experiments import both_trainings, published
from cgin.methods.kronem.model import KroneckerEdges, best_kernel, kinds
from cgin.plots.page import table
from cgin.plots.theme import label

# %% tags=["hide-input"]
from cgin.experiments import load_results, load_scores
from cgin.experiments.evidence import View
from cgin.plots import theme
from cgin.plots.networks import draw, layout
from cgin.plots.page import folded, say, show
from cgin.plots.scores import score_panels, select
from cgin.publishing import verdicts
from cgin.publishing.exercises import close
from cgin.wording.phrases import live_contest, stored

theme.use()

# %% [markdown]
# ## Four rules in a picture

# %% tags=["hide-input"]
fig, axes = theme.figure(2, 2, height=5)
for ax, name in zip(axes.flat, ["ba", "ws", "forest-fire", "kronecker"], strict=True):
    made = cgin.load_network(name, seed, **{"power": 7} if name == "kronecker" else {"n": 128})
    draw(ax, made, layout(made), cgin.hide_nodes(made, fraction, seed).hidden, label(name), size=12)
show(
    fig,
    caption=f"""Each rule leaves a pattern of its own. These networks have {len(made)} nodes, and the
    paper's have 1,024. The pink nodes are hidden, at random.""",
    alt="Four generated networks, each with its hidden nodes and their edges in pink.",
)

# %% [markdown]
# | Network | The rule, with the paper's settings | What it leaves |
# |:--|:--|:--|
# | Barabási–Albert [@barabasi1999] | A newcomer links to 2 nodes, favouring those of high degree | Hubs |
# | Watts–Strogatz [@watts1998] | A ring with 4 neighbours a node; each edge is rewired with chance 0.2 | Triangles |
# | Forest Fire [@leskovec2005] | A newcomer links to all that a fire from one node burns; it spreads with probability 0.33, forward and backward | Both |
# | Kronecker [@leskovec2010] | Edges come from [a kernel](baselines) with rows (0.9, 0.7) and (0.5, 0.2) | A dense core |
#
# ## A small version, live
#
# Each repeat makes a network and hides some of its nodes, so that all methods meet the same
# [split](glossary). Each [AUC](glossary) comes with a [control](glossary), the score of the same answer shuffled.
# Their difference is the [lift](glossary).

# %%
small = {"ba": {"n": 256}, "ws": {"n": 256}, "forest-fire": {"n": 256}, "kronecker": {"power": 8}}
rows = []
for split_seed in range(seed, seed + repeats):
    graph = cgin.load_network(network, split_seed, **small.get(network, {}))
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for method in methods:
        settings = {"preset": preset} if method in ("cgin", "g-gcn") else {}
        result = cgin.complete(split.seen, method=method, seed=split_seed, **settings)
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        rows.append(scores.assign(method=method, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("region == 'all' and metric == 'auc'")

summary = live.groupby("method", sort=False)[["value", "control", "lift"]].mean()
table(
    summary.rename(columns={"value": "auc"}),
    caption=f"Live: mean AUC over all unknown pairs. C-GIN and G-GCN have {label(preset).lower()}.",
    digits=2,
)

# %% tags=["remove-input"]
say(live_contest(live[live.method.isin(["cgin", "random-de"])], "method"))
if full_size:
    verdicts.show_full_size("synthetic_networks")

# %% [markdown]
# Random-De is pure noise, and the floor that a method must clear. To rank close rivals takes more runs.
#
# ## Table 1
#
# Now at the paper's size. C-GIN and [G-GCN](glossary) each appear twice: with the authors' training, which is that
# of their own code, and with [our training](gin_autoencoder#three-presets), which is much faster.
#
# [KronEM](glossary) appears twice too. The paper [matches](glossary#matching) every method but KronEM, because KronEM gives
# each node an address of its own. Yet nothing tells it which *missing* node is which, so that leaves it at a
# disadvantage. We show it both ways.

# %% tags=["hide-input"]
UNMATCHED, THEIRS, OURS = "KronEM, unmatched", "C-GIN, authors' training", "C-GIN, our training"
stored_runs, provenance = (
    verdicts.entries("synthetic_networks"),
    stored("released_tables", "synthetic_networks"),
)
unmatched = select(stored_runs, matching="none").query("method == 'kronem'").assign(entry=UNMATCHED)
shown = pd.concat([unmatched, select(stored_runs)]).sort_values(
    "entry", ascending=False, kind="stable"
)
marks = published().query("table == 1")
marks["entry"] = marks.method.map({"pa": "PA", "kronem": UNMATCHED, "cgin": THEIRS})
show(
    score_panels(shown, by="entry", published=marks),
    caption=f"""Table 1 again, on the first five networks that we made of each kind. The grey line from the
    control to the mean is the lift. Published values are from the paper's first version. {provenance}""",
    alt="The AUC of each method on four networks, beside its control and the published value.",
)
with folded("Table 1 in figures"):
    verdicts.show_scores(shown, "network", "entry", provenance)
score, lift = (shown.pivot_table(column, "network", "entry") for column in ("value", "lift"))
assert (marks.loc[marks.groupby("network").auc.idxmax()].method == "cgin").sum() == 3
assert lift.loc[["ws", "forest-fire"], [THEIRS, OURS]].min(axis=None) > 0.02
assert (
    lift.loc["ba", [THEIRS, OURS]].max() < 0.03 < lift.PA["ba"] and score["Random-De"]["ba"] > 0.7
)

# %% [markdown]
# Read the lines as well as the dots. Watts–Strogatz and Forest Fire networks are rich in triangles. C-GIN has a
# lift on both, under either training, so it has learnt something about where the missing nodes belong.
# Barabási–Albert networks have [hubs](glossary#hub), but hardly any local pattern. C-GIN's score there is high,
# but so is that of Random-De's noise, and C-GIN has almost no lift.
#
# To judge a claim, we subtract two methods' scores split by split, and put a 95% confidence interval around the
# mean difference. A statement is *supported* if that whole interval agrees with it, and *contradicted* if none of
# it does. Otherwise it is *tied*, if the difference is surely too small to matter, or else *open*.

# %% tags=["hide-input"]
verdicts.show_claim(1)
readings = {
    ("As above", "Authors' training"): View(extended=False),
    ("As above", "Our training"): View("ours", extended=False),
    ("KronEM unmatched", "Authors' training"): View(extended=False, kronem_matched=False),
    ("By lift", "Authors' training"): View(extended=False, score="lift"),
    ("G-GCN's means", "Our training"): View("ours", extended=False, g_gcn_decode="mean"),
}
means = {
    key: view.table("synthetic_networks").groupby("network").mean()
    for key, view in readings.items()
}
winners = (
    pd.concat(means, names=["reading", "training"]).idxmax(axis=1).map(label).unstack(sort=False)
)
table(
    winners,
    f"Who has the highest mean over the first five splits, however slim the lead. {provenance}",
)

# %% [markdown]
# So who wins depends on details of the scoring. G-GCN can predict from the means of its embeddings, and not from
# one random draw. And lift also rewards
# [a knowledge of degrees](what_the_score_measures#what-is-left-beyond-degree), which is all that PA has.
#
# ## Why PA fails on its own networks
#
# [PA](glossary) uses the very rule that made the Barabási–Albert network, and still comes last of the matched
# methods. The authors' explanation is that nodes are hidden at random, hubs included. The rule says
# where a *newcomer* attaches, but most of a hidden hub's neighbours came after it, and are small.
#
# The paper does not test this, but we can. If it is right, PA should improve when we hide only the
# latest arrivals.

# %% tags=["hide-input"]
latest = select(load_scores("latest_nodes"))
latest["hidden"] = latest.mechanism.map({"uniform": "Random nodes", "latest": "Latest nodes"})
pa = latest.query("method == 'pa'").groupby("mechanism").value.mean()
show(
    score_panels(latest, by="hidden", panels="method"),
    caption=f"""Hiding the latest nodes takes PA from {pa.uniform:.3f} to {pa.latest:.3f}. Random-De rises too,
    but only along with its control: nodes with few edges are easy to match. {stored("latest_nodes")}""",
    alt="The AUC of PA and Random-De with random nodes hidden, and with the latest nodes hidden.",
)
verdicts.show_claim(2)
assert score.drop(columns=UNMATCHED).loc["ba"].idxmin() == "PA" and pa.latest > pa.uniform + 0.03
assert latest.groupby(["method", "mechanism"]).lift.mean()["random-de"].abs().max() < 0.02

# %% [markdown]
# So the authors' explanation passes the test. It is not the whole reason that PA trails, though. Matching cannot
# help PA, and raises the others a long way. By lift, PA is ahead of C-GIN on these networks.
#
# ## Where we differ from the paper
#
# The stored runs are a pandas table, so we can set them beside the published values. Like the paper, we leave
# KronEM unmatched here.

# %%
runs = both_trainings("synthetic_networks").query("region == 'all' and metric == 'auc'")
as_in_paper = runs[runs.matching == np.where(runs.method == "kronem", "none", "one-step")]
keys = ["method", "network"]
beside = published().query("table == 1").groupby(keys).auc.mean().to_frame("published")
for training, own in as_in_paper.groupby("training", sort=False):
    cells = own.groupby(keys)[["value", "control"]].mean()
    beside[training], beside[f"{training}: control"] = cells.value, cells.control
far = beside[runs.training.unique()].sub(beside.published, axis=0).abs() > 0.05
table(
    beside,
    caption="""Every AUC in Table 1 of the paper's first version, beside our stored means over five
    splits. Bold is more than 0.05 from the published value. Only C-GIN depends on the training.""",
    bold=far,
)

# %% tags=["remove-input"]
gap = beside["The authors' training"] - beside.published
fire = load_results("network_table").query("network == 'forest-fire'").edges
assert gap["cgin"].abs().max() < 0.03 and gap["pa", "forest-fire"] < -0.05
assert abs(score[UNMATCHED]["ws"] - 0.5) < 0.05 and gap["kronem", "ws"] < -0.05
say(f"""
    **C-GIN**, with the authors' training, comes within {gap["cgin"].abs().max():.3f} of the paper on all four
    networks, though we drew new ones from its rules. So we seem to have rebuilt their training and their scoring.

    **PA** scores below the paper on Forest Fire. That rule is erratic: our networks have from {fire.min():,} to
    {fire.max():,} edges, and the one in the authors' repository has 3,693. We also give 0 to every pair of
    missing nodes, on which the paper is silent.
""")

# %% [markdown]
# **KronEM** is the real puzzle. Unmatched, it cannot tell one missing node from another, so on Watts–Strogatz it
# scores like a coin. The paper has far more. Our KronEM [comes close to a known kernel](baselines), so a broken fit
# is an unlikely cause.
#
# ### A possible leak
#
# A generator numbers its nodes in a telling order: round the ring, by age, or by Kronecker address.
# Suppose that those numbers, the hidden nodes' included, reached KronEM as its addresses and stayed
# there. We can try that. We fit only the kernel, and score with no matching.


# %%
def leaky_auc(name, seed):
    """Score a Kronecker model whose addresses are the generator's own node numbers."""
    split = cgin.hide_nodes(cgin.load_network(name, seed), fraction=0.25, seed=seed)
    No, N, k = len(split.observed), len(split.graph), 10
    addresses = np.array([*split.observed, *split.hidden])  # the leak
    u, v = np.array(split.observed.edges).T
    linked = np.bincount(kinds(u, v, k), minlength=(k + 1) ** 2) * (N / No) ** 2
    model = KroneckerEdges(best_kernel(np.full(3, 0.5), linked, k), k, addresses, No)
    P, T = model.scores(np.arange(N)), split.adjacency()[:, No:].toarray()
    unknown = np.arange(N)[:, None] < np.arange(No, N)
    return roc_auc_score(T[unknown], P[unknown])


leaky = pd.Series({name: np.mean([leaky_auc(name, s) for s in range(5)]) for name in small})

# %% tags=["hide-input"]
versions = pd.DataFrame(
    {"with the leak": leaky, "unmatched": score[UNMATCHED], "matched": score.KronEM}
)
leak, *honest = versions.sub(beside.published["kronem"], axis=0).abs().max()
assert leak < min(honest) / 2
table(
    versions.assign(published=beside.published["kronem"]).rename_axis("network"),
    caption=f"""KronEM's AUC. The leaky model, computed just now on the same splits, is within {leak:.3f} of all
    four published values. {stored("synthetic_networks")}""",
)

# %% [markdown]
# So node order could explain the published figures. Four numbers do not prove that it did, and the
# authors' KronEM runs are not in their released code, so we cannot look. Such a leak would have helped
# a rival, not their own method. In our runs, `cgin.evaluate` rules it out by shuffling the missing nodes.
#
# ## Summary
#
# - C-GIN has a real lift on the networks that are rich in triangles. On Barabási–Albert networks its
#   score is the matching's work.
# - Which method has the highest AUC depends on the training, and on details of the scoring.
# - PA suffers when hubs are hidden, as the authors say. It also gets no help from matching.
# - KronEM's published scores are close to those of a model that is told the node order.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# On Watts–Strogatz, PA scores well *below* a coin, in the paper and here. To see why, make the ring
# with no rewiring, `cgin.load_network("ws", p=0)`, and hide a quarter of it. Find the correlation,
# over observed nodes, between observed degree and number of hidden neighbours. Predict it first.

# %% tags=["answer"]
correlation = None

# %% [markdown] tags=["solution"]
# Every node has four neighbours, so each one that is hidden is one fewer observed, and the correlation
# is exactly **−1**. PA bets on the nodes with the most observed edges, which are those that lost the fewest.

# %% tags=["solution"]
ring = cgin.hide_nodes(cgin.load_network("ws", p=0), fraction=0.25, seed=seed)
seen = [ring.observed.degree(node) for node in ring.observed]
lost = [len(set(ring.graph[node]) & set(ring.hidden)) for node in ring.observed]
correlation = np.corrcoef(seen, lost)[0, 1]


# %% tags=["check"]
def verify(answer, solution):
    hint = "What do a node's observed and hidden neighbours add up to?"
    assert close(answer.correlation, solution.correlation, 0.001), hint
