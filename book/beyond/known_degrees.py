# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # When the true degrees are known
#
# A profile page says "312 friends" even if you could fetch only 200 of them. A survey can ask "how
# many colleagues do you talk to?" as well as "who?". Then we know each observed node's **true
# degree**: its number of neighbours in the whole network. What does that tell us about the missing
# nodes? And can it tell us how many there are?
#
# **You will learn**
#
# - how true degrees turn into stubs, which every sample must use up exactly;
# - how to estimate the number of missing nodes from them, with an interval;
# - how true degrees give a crawl away, why it gives only a lower bound on that number, and how to weigh it
#   when you know the total;
# - whether telling the method more ever makes its samples worse.

# %% tags=["parameters"]
seed = 0
network = "school"  # a simulated survey; directions are dropped here
fraction = 0.2  # the share of nodes to hide
crawled_share = 0.3  # how far the crawl gets

# %%
import networkx as nx
import numpy as np
import pandas as pd
from scipy.optimize import brentq

import cgin
from cgin.networks.surveys import load_survey

loaded = load_survey(network, seed) if network == "school" else cgin.load_network(network, seed)
graph = nx.Graph(loaded)

# %% tags=["hide-input"]
from scipy.stats import gmean

from cgin.experiments import load_results, load_scores
from cgin.experiments.results import unfold
from cgin.plots import theme
from cgin.plots.networks import beside_truth, draw, layout
from cgin.plots.page import say, show, table
from cgin.plots.scores import select
from cgin.publishing.exercises import close
from cgin.wording.phrases import listed, stored

theme.use()

# %% [markdown]
# ## Stubs
#
# Subtract the neighbours that we see from the true degree. What is left are the node's **stubs**:
# edges that we know to exist, with one end in hand and the other on some missing node.

# %%
split = cgin.hide_nodes(graph, fraction, seed)
true = {v: graph.degree[v] for v in split.observed}
stubs = {v: true[v] - k for v, k in split.observed.degree}

# %% tags=["hide-input"]
places = layout(graph)
fig, ax = theme.figure(height=4.5)
draw(ax, split.observed, places, size=22)
for node, count in stubs.items():
    for angle in 0.6 + 2 * np.pi * np.arange(count) / max(count, 1):
        x, y = places[node]
        tip = [x, x + 0.17 * np.cos(angle)], [y, y + 0.17 * np.sin(angle)]
        ax.plot(*tip, color=theme.MISSING, linewidth=1.4, zorder=1.5)
ax.set_aspect("equal")
show(
    fig,
    caption=f"""The observed part of the network ({theme.label(network)}), with its {sum(stubs.values()):,} stubs in
    pink. Where several nearby nodes have stubs, they probably lost the same neighbour.""",
    alt="An observed network in which some nodes have short pink lines that lead nowhere.",
)

# %% [markdown]
# ## Six nodes, by hand
#
# [Our six nodes](problem_setup) have the edges AB, AC, BC, CD, CE, DE, DF and EF. Suppose that we
# see only A, B, C and D, but that each tells us its true degree.

# %%
toy = nx.Graph(["AB", "AC", "BC", "CD", "CE", "DE", "DF", "EF"])
part = toy.subgraph("ABCD")
hand = pd.DataFrame({"true_degree": dict(toy.degree(part)), "observed_degree": dict(part.degree)})
hand = hand.sort_index().assign(stubs=lambda rows: rows.true_degree - rows.observed_degree)
hand.loc["Total"] = hand.sum()

# %% tags=["remove-input"]
table(hand.rename_axis("node"), caption="What the true degrees leave unexplained.", digits=0)

# %% [markdown]
# We learn three things.
#
# 1. **Who lost a neighbour.** A and B lost none, so no sample may give them one.
# 2. **A least number of missing nodes.** D has two stubs, and they must end on different nodes. So
#    at least two are missing. If exactly two are, D is joined to both, and C to one of them. Only
#    the edge between the two missing nodes is still in doubt.
# 3. **An estimate of that number.** If nodes go missing uniformly, the far end of an edge is as
#    likely to be any one node as any other. Seen from an observed node, the $N_m$ missing nodes
#    then stand to the other $N_o - 1$ observed ones as its stubs stand to its observed edges:
#
# $$
# N_m \approx (N_o - 1) \, \frac{\text{stubs}}{\text{observed degrees}}.
# $$
#
# Both the stubs and the observed degrees are totals over the observed nodes. Here that gives
# $3 \times 3 / 8 \approx 1.1$, which the second point raises to 2.
#
# ## The library call
#
# Give `observe` the true degrees, as a mapping or as the name of a node attribute, and leave out
# the count. Degrees may be known for only some of the nodes. On the command line, the option is
# `--true-degrees COLUMN`. We hid these nodes at random, so we say so.

# %%
seen = cgin.observe(split.observed, degrees=true, mechanism="uniform")
completed = cgin.complete(seen, seed=seed).sample(seed)
blind = cgin.complete(split.seen, seed=seed).sample(seed)  # told only the count

print(f"Estimated count: {seen.n_missing}, in {seen.count_range}. In truth: {split.n_missing}")
for name, sample in {"With degrees": completed, "With the count alone": blind}.items():
    wrong = sum(sample.degree[v] != true[v] for v in true)
    print(f"{name}: {wrong} of {len(true)} observed nodes have the wrong degree")

# %% tags=["hide-input"]
assert all(completed.degree[v] == true[v] for v in true)
show(
    beside_truth(split, completed, places),
    caption="""In this draw every observed node has its true degree. The count is an estimate, so
    each draw takes its own from the range.""",
    alt="The true network beside one completed from true degrees, with missing nodes in pink.",
)

# %% [markdown]
# The model is still [the one that regrows a network](masked_completion), with three changes. A
# node with no stubs left cannot be picked. The number that a candidate has left is one more
# feature. And any stub that remains at the end is joined to the closest new node.
#
# Degrees that cannot be right are refused, with the name of a node to check:

# %%
try:
    cgin.observe(part, n_missing=1, degrees=dict(toy.degree(part)))
except ValueError as error:
    print(error)

# %% [markdown]
# ## How much do they help?
#
# We complete the paper's five networks with and without true degrees, on the same splits and with
# the right count. The score is [the lift in average precision](masked_completion#does-it-find-the-right-edges)
# over all pairs, which is 0 for a useless prediction and cannot pass 1.

# %% tags=["hide-input"]
told = select(load_scores("known_degrees"), metric="ap_all_pairs")
plain = select(load_scores("masked_completion"), metric="ap_all_pairs")
plain = plain[(plain.method == "masked") & plain.seed.isin(told.seed)]
lift = pd.DataFrame({"Count only": plain.groupby("network", sort=False).lift.mean()})
lift["With degrees"] = told.groupby("network").lift.mean()
lift["Ratio"] = lift["With degrees"] / lift["Count only"]
assert lift.Ratio.min() > 1
caption = f"""Lift in all-pairs AP, as the mean of {told.seed.nunique()} splits with a fifth hidden
    uniformly. {stored("known_degrees", "masked_completion")}"""
table(lift, caption=caption, digits={"Ratio": 1})
say(
    f"True degrees multiply the lift in all-pairs AP by **{gmean(lift.Ratio):.1f}**, as a geometric mean."
)

# %% [markdown]
# The degrees say exactly who lost neighbours. What is left to guess is which of them lost the same one.
#
# ## How good is the count?
#
# The formula is about right on average, but one missing hub leaves as many stubs as dozens of ordinary
# nodes. Giving less weight to the stubs of well-connected nodes can steady it, so `observe` tries
# three weightings and takes the steadiest on the observed network. For an interval, it asks how many stubs
# each observed node would leave if it were missing. The more these numbers vary, the less sure the count.

# %% tags=["hide-input"]
uniform = load_results("unknown_count")
uniform["Mean error"] = (uniform["count"] / uniform.true_count - 1).abs()
uniform["Interval holds"] = uniform.true_count.between(uniform.low, uniform.high)
sheet = uniform.groupby("network", sort=False)[["Mean error", "Interval holds"]].mean()
sheet.loc["Mean"] = sheet.mean()
caption = f"""The estimated count and its 90% interval, over {uniform.seed.nunique()} splits of each
    network. {stored("unknown_count")}"""
table(sheet, caption=caption, digits=dict.fromkeys(sheet, ".0%"))

# %% [markdown]
# Samples draw their count from this range, and [estimates of statistics](correcting_statistics)
# allow for it. You can also give a range yourself, as `n_missing=(30, 60)`.
#
# ### If the loss was not uniform
#
# The same stubs could have been left by a few hubs, or by many nodes with few ties. In general,
#
# $$
# N_m \approx \frac{\text{stubs}}{\text{stubs that one missing node leaves}}.
# $$
#
# For the divisor, `observe` averages what each observed node would leave, weighted by that node's odds of
# going missing. Here nodes with few ties go first, and we count them under three assumptions.

# %%
fringe = cgin.hide_nodes(cgin.load_network("ba", seed, n=2000), fraction, seed, "fringe")
asked = dict(fringe.graph.degree(fringe.observed))
for mechanism in ("uniform", "fringe", "unknown"):
    counted = cgin.observe(fringe.observed, degrees=asked, mechanism=mechanism)
    print(f"{mechanism}: {counted.n_missing}, in {counted.count_range}")
print(f"In truth: {fringe.n_missing}")

# %% [markdown]
# The default is `unknown`. It expects the missing to have fewer ties, as they mostly do in real data, and
# its range reaches over that doubt. So it counts too many after a true random sample: if you have
# one, say `mechanism="uniform"`.
#
# ## A crawl cannot see past its frontier
#
# A crawler fetches a node, then its neighbours, and so on until it is stopped. The missing nodes
# that touch a fetched one are its **frontier**. Only they leave stubs. Behind them may lie ten more
# nodes or ten million, and the observed network would look just the same.

# %%
crawl = cgin.hide_nodes(cgin.load_network("ba", seed, n=500), 1 - crawled_share, seed, "snowball")
reported = dict(crawl.graph.degree(crawl.observed))
frontier = nx.node_boundary(crawl.graph, crawl.observed)
crawled = cgin.observe(crawl.observed, degrees=reported, mechanism="snowball")
print(
    f"Missing: {crawl.n_missing}. On the frontier: {len(frontier)}. Estimated: {crawled.n_missing}"
)

# %% [markdown]
# So after a crawl, `observe` counts only the frontier. It says so in `crawled.notes`, and
# `crawled.fills_to_whole` is false. It does the same if the stubs are far more bunched than in any rehearsal,
# as when a whole region is missing.
#
# The degrees also give a crawl away. A node that the crawler expanded has all its neighbours, and so no stubs.
# Every other node was found through one of these. Call a node a **stray** if it has stubs, and so have all its
# neighbours. A crawl leaves strays only around the one node that it was expanding when it stopped. The same
# share lost at random leaves them everywhere.

# %%
scattered = cgin.hide_nodes(crawl.graph, 1 - crawled_share, seed)
for name, case in {"Crawled": crawl, "At random": scattered}.items():
    seen_part = case.observed
    short = {v for v, k in seen_part.degree if k < case.graph.degree[v]}
    strays = [v for v in short if short.issuperset(seen_part[v])]
    print(f"{name}: {len(strays)} strays among {len(seen_part)}")

# %% [markdown]
# If you state no mechanism and there are otherwise far fewer strays than chance would leave, `observe` treats the network
# as a crawl, and says so. If you state another, it warns. The test allows a tenth of a friend count to be
# closed accounts. It can miss a small crawl, a random walk, or a crawl with only some of the degrees, so
# state the mechanism when you know it.
#
# If you list the frontier with its true degrees, `observe` counts the nodes just beyond it, by capture and
# recapture: the more often the listed nodes were hit, the fewer can have escaped. That supposes that edges
# lead anywhere. In tight communities or on a lattice, the count can be several times too low.
#
# ### With the total
#
# A site often says how many users it has. We can then complete the whole network, but must not take
# the rest to be like the crawl, which finds well-connected nodes first. If it has followed a share
# $t$ of all edges, it has found a node of degree $k$ with the chance
#
# $$
# \pi_k = 1 - (1 - t)^k.
# $$
#
# So each crawled node stands for $1 / \pi_k$ nodes, and we choose $t$ to make these add up to the
# total. The idea is from @kurant2011.

# %%
k, total = np.array(list(reported.values())), len(crawl.graph)
t = brentq(lambda t: np.sum(1 / (1 - (1 - t) ** k)) - total, 1e-9, 1)
whole = cgin.observe(crawl.observed, crawl.n_missing, degrees=reported, mechanism="snowball")
sample = cgin.complete(whole, seed=seed).sample(seed)
mean_degrees = {
    "Within the crawl": 2 * crawl.observed.size() / len(crawl.observed),
    "True degrees of the crawled": k.mean(),
    "The same, weighted": np.average(k, weights=1 / (1 - (1 - t) ** k)),
    "A sample": 2 * sample.size() / total,
    "The truth": 2 * crawl.graph.size() / total,
}
for name, degree in mean_degrees.items():
    print(f"{name}: {degree:.2f}")

# %% [markdown]
# The formula supposes that edges lead anywhere. Where they stay local, as in a power grid or among
# small groups of co-authors, a crawl favours hubs less than it says, and the estimate is too low.
# So the model crawls the observed network again, sees by what factor the formula falls short there,
# and gives samples as many edges as the corrected mean degree calls for.
#
# ## More facts, no worse
#
# Each further fact should leave samples at least as near the truth. We test that on two ladders. On
# the first, a fifth of the nodes go at random, and the method is told their count, then their names
# and any attributes. On the second, a crawl reaches 30%, and the method is told the total, then the
# true degrees, then the frontier with its degrees.

# %% tags=["hide-input"]
FACTS = {"nothing": "Ignoring", "count": "Count", "missing": "Names"}
FACTS |= {"degrees": "Degrees", "frontier": "Frontier"}
runs = load_results("more_facts")
rungs = unfold(
    runs.query("network.notna()").dropna(axis=1, how="all"), ["statistic"], ["truth", *FACTS]
)
errors = rungs[list(FACTS)].div(rungs.truth, axis=0).sub(1).abs().rename(columns=FACTS)
crawls = rungs.mechanism == "snowball"
ladders = {
    "Lost at random: four statistics": errors[~crawls],
    "Crawled: mean degree": errors[crawls & (rungs.statistic == "mean_degree")],
}
ladders = {
    k: rows.groupby(rungs.network, sort=False).mean().dropna(axis=1) for k, rows in ladders.items()
}
fig, axes = theme.figure(1, 2, height=4.6)
for ax, marker, (title, ladder) in zip(axes, "os", ladders.items(), strict=True):
    ladder.rename(index=theme.label).T.plot(ax=ax, marker=marker, title=title, ylim=(0, None))
    ax.set_xticks(range(ladder.shape[1]), ladder.columns)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, columnspacing=0.6)
axes[0].set_ylabel("Mean relative error")
show(
    fig,
    caption=f"""The error of samples as facts are added. The four statistics are mean degree, average
    clustering, transitivity and modularity. {stored("more_facts")}""",
    alt="Two panels with a line for each network, which mostly falls as more facts are given.",
)
named, by_crawl = ladders.values()
ward = unfold(runs, ["matrix"], ["ward_ignored", "ward_sampled"]).groupby("matrix")
ward = ward.ward_sampled.mean() / ward.ward_ignored.mean()
assert (named.Names < named.Ignoring).all()
shape = errors[crawls & (rungs.statistic != "mean_degree")].groupby(rungs.network).mean()
assert (shape.Degrees > shape.Ignoring).mean() > 0.5
say(f"""
    With names the error is {named.Names.mean():.3f}, with a count {named.Count.mean():.3f}, and ignoring
    the missing {named.Ignoring.mean():.3f}. Names do worse than a count on
    {listed(named.index[named.Names > named.Count]) or "no network"}. After a crawl, degrees leave
    {by_crawl.Degrees.mean() / by_crawl.Ignoring.mean():.2f} of the error of ignoring, and the frontier
    {by_crawl.Frontier.mean() / by_crawl.Ignoring.mean():.2f}. Degrees do worse than ignoring on
    {listed(by_crawl.index[by_crawl.Degrees > by_crawl.Ignoring]) or "no network"}, and worse than the
    total alone on {listed(by_crawl.index[by_crawl.Degrees > by_crawl.Count]) or "no network"}.

    Weights follow the pair too. In a hospital ward with 22 of 75 people absent, each role's contacts per
    person with each other role have {ward.by_person:.2f} of the error of ignoring the absent. As shares of
    all contacts, which ignoring biases less, they have {ward.shares:.2f}.
""")

# %% [markdown]
# Where ignoring wins after a crawl, two of its errors happen to cancel: it picks well-connected nodes,
# and drops their outer edges. The *shape* of a crawl's samples is a real weakness, though. Most of each
# is made up, and on most of these networks its clustering and modularity are further from the truth
# than the crawl's own. Take those from `estimate_statistics`, which does not rely on samples alone.
#
# ## Summary
#
# - A true degree less the observed one is a number of stubs. Samples use up every stub exactly.
# - Stubs say who lost neighbours, which makes the missing nodes much easier to place.
# - Under uniform hiding, the ratio of stubs to observed degrees gives the number of missing nodes.
#   If the missing have fewer ties than the rest, the same stubs mean more of them.
# - After a crawl it does not: the degrees speak only of the frontier. Given the total, weights undo
#   the crawl's liking for hubs.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# A survey reached 41 people, with 100 ties among them. Their true degrees add up to 260, and the
# largest number of stubs on one person is 4. How many stubs are there? What is the least number of
# missing people, and what is the estimate under uniform hiding?

# %% tags=["answer"]
by_hand = {"stubs": None, "least": None, "estimate": None}

# %% [markdown] tags=["solution"]
# Each tie has two ends, so the observed degrees add up to 200, which leaves **60** stubs. One
# person's stubs end on different people, so at least **4** are missing. The estimate is
# 40 × 60 / 200 = **12**.

# %% tags=["solution"]
by_hand = {"stubs": 260 - 200, "least": 4, "estimate": 40 * 60 / 200}


# %% tags=["check"]
def verify(answer, solution):
    hint = "Each observed tie adds to the degrees of two people."
    assert close(answer.by_hand, solution.by_hand, 0.4), hint


# %% [markdown] tags=["exercise"]
# Write the unweighted formula as a function of an observed graph and a dictionary of true degrees.
# The dictionary may cover only some of the nodes: use the stubs and observed degrees of just those.


# %% tags=["answer"]
def estimate_count(observed, degrees):
    return None


# %% tags=["solution"]
def estimate_count(observed, degrees):
    ends = sum(observed.degree[v] for v in degrees)
    return (len(observed) - 1) * (sum(degrees.values()) - ends) / ends


quarter = dict(list(true.items())[::4])

# %% tags=["solution"]
say(f"""
    With all the degrees of this chapter's split it gives
    **{estimate_count(split.observed, true):.1f}**, and with every fourth one
    **{estimate_count(split.observed, quarter):.1f}**. The truth is {split.n_missing}.
""")


# %% tags=["check"]
def verify(answer, solution):
    assert close(solution.estimate_count(part, dict(toy.degree(part))), 9 / 8, 1e-9)
    for case in [(part, {"C": 4, "D": 3}), (split.observed, true)]:
        found, right = answer.estimate_count(*case), solution.estimate_count(*case)
        assert close(found, right, 0.01), "Scale by all the observed nodes, less one."


# %% [markdown] tags=["exercise"]
# How many missing nodes are on the frontier of `crawl`, for each stub? Count both from
# `crawl.graph` and `crawl.observed`, and divide. Why is the answer below 1?

# %% tags=["answer"]
nodes_per_stub = None

# %% tags=["solution"]
n_stubs = nx.cut_size(crawl.graph, crawl.hidden)
nodes_per_stub = len(nx.node_boundary(crawl.graph, crawl.observed)) / n_stubs

# %% tags=["solution"]
say(f"""
    It is **{nodes_per_stub:.2f}**. A frontier node often touches several crawled ones, and leaves
    a stub on each. `observe` learns this ratio by crawling the observed network again, and
    multiplies the stubs by it.
""")


# %% tags=["check"]
def verify(answer, solution):
    assert solution.n_stubs == sum(reported.values()) - 2 * crawl.observed.size()
    hint = "Count a hidden node once, however many observed neighbours it has."
    assert close(answer.nodes_per_stub, solution.nodes_per_stub, 0.01), hint
