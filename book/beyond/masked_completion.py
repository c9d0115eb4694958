# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Learning by hiding again
#
# C-GIN learns to rebuild the edges that it can see. It never practises the task that we set it, which
# is to find what a missing node was joined to. Can we do better by practising? This chapter builds
# **masked completion**, a method that is ours and not the paper's. It is the default of
# `cgin.complete`.
#
# **You will learn**
#
# - how an incomplete network can supply its own training examples;
# - how to predict nameless nodes, by asking only about the nodes that have names;
# - how to check that probabilities mean what they say, and what wrong assumptions cost.

# %% tags=["parameters"]
seed = 0
network = "les-miserables"
fraction = 0.2  # the share of nodes to hide
mechanism = "uniform"  # how they go: uniform, hubs, fringe or snowball

# %% tags=["hide-input"]
import math

import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.ticker import NullFormatter
from scipy.stats import gmean

import cgin
from cgin.experiments import load_results, load_scores, published, tidy_scores
from cgin.experiments.inference import t_interval
from cgin.experiments.results import tidy_reliability, tidy_statistics
from cgin.methods import masked
from cgin.methods.masked.practice import GENTLE_SHARE
from cgin.plots import theme
from cgin.plots.evidence import interval_text, stored
from cgin.plots.networks import beside_truth, draw, layout
from cgin.plots.page import folded, say, show, source, table
from cgin.plots.scores import highest, score_panels, select
from cgin.problem import MECHANISMS

theme.use()

# %% [markdown]
# ## The idea in a picture
#
# We cannot see the nodes that are missing. But we can hide some of those that we have, and then we
# know exactly what was lost. Call that a **re-hiding**.

# %%
split = cgin.hide_nodes(cgin.load_network(network), fraction, seed, mechanism)
practice = cgin.hide_nodes(split.observed, GENTLE_SHARE, seed, mechanism)

# %% tags=["hide-input"]
places = layout(split.graph)
fig, (left, right) = theme.figure(1, 2, sharex=True, sharey=True)
draw(left, split.graph, places, split.hidden, "The problem: answer unknown")
draw(right, practice.graph, places, practice.hidden, "A re-hiding: answer known")
show(
    fig,
    caption=f"""On the left, the {split.n_missing} pink nodes of {theme.label(network)} are missing.
    On the right we take what remains, and hide {practice.n_missing} more. Whatever finds those may
    also find the first.""",
    alt="A network with its missing nodes in pink, and its observed part with other nodes in pink.",
)

# %% [markdown]
# ## Six nodes, by hand
#
# Suppose that [our six nodes](problem_setup) are all that we observe, and that we re-hide E and F. E
# was joined to C and D, and F to D. Write that as a matrix $B$, with a row for each kept node and a
# column for each hidden one. Its columns have no natural order, which makes it a poor thing to
# predict. But two summaries of it do not depend on the order:
#
# $$
# d(u) = \sum_k B_{uk}, \qquad C(u, v) = \sum_k B_{uk} B_{vk}.
# $$
#
# The **missing degree** $d$ counts a node's lost neighbours, and $C$ counts those that two nodes
# shared. Here node C lost one, node D lost two, and they shared one.
#
# Can we get back from the summaries to $B$? Stand at a node $a$, the **anchor**, and pick one of its
# lost neighbours. The chance that it was also joined to $v$ is
#
# $$
# Q(a, v) = C(a, v) \, / \, d(a).
# $$

# %%
B = pd.DataFrame({"E": [0, 0, 1, 1], "F": [0, 0, 0, 1]}, index=list("ABCD"))
d, C = B.sum(axis=1), B @ B.T
Q = C.div(d, axis=0).dropna()
table(Q.rename_axis("anchor"), caption="$Q$ for the two nodes that lost a neighbour.", digits=1)

# %% [markdown]
# Anchor C's row is exactly E's column of $B$. Anchor D's is the mean of E's and F's. **Each row of $Q$
# is a likely neighbourhood for a missing node**, so it is enough to predict $d$ and $C$.
#
# ## The method
#
# **1. Practise.** Make up to twenty re-hidings, in the way that the real nodes are thought to have
# gone missing. Each gives the true $d$ and $C$ for the nodes that it keeps.
#
# **2. Learn.** Fit two Poisson regressions to those counts:
#
# $$
# d(u) \approx (\deg u + 1) \, e^{\alpha \cdot x(u)}, \qquad
# C(u, v) \approx \min\{d(u), d(v)\} \, e^{\beta \cdot z(u, v)}.
# $$
#
# The features $x$ compare a node with its neighbours: one that has fewer edges than the rest of its
# clique, say, may have lost some. The features $z$ say how close two nodes are, by common neighbours
# and short walks. Each node is paired only with a capped number of nearby ones, so that even a hub
# leaves [the cost](speed_and_scale) close to linear in the edges. Under uniform hiding, a count
# then corrects $d$ for nodes with at most one neighbour left, which the re-hidings underrate.
#
# **3. Place the missing nodes.** Apply both regressions to the observed network. Choose an anchor for
# each missing node in turn, where a neighbour is most needed, and grow its column of $B$ from the
# anchor's row of $Q$. Missing nodes with similar columns are likely to be joined.
#
# **4. Hedge.** Move part of each node's probability to a thin background of edges to further away. How
# much? Enough to give samples the clustering that the re-hidings suggest for the whole network.
#
# **5. Mind the gaps.** A network in pieces may have been so all along, and a few stray edges would
# join it up. So ask the re-hidings again: do they break off pieces of this size? If so, the background
# may join the piece to another. If not, the piece keeps to itself, provided that it was given enough
# missing nodes for its $d$.

# %%
source(masked.fit)

# %% [markdown]
# ## A live run

# %%
result = cgin.complete(split.observed, split.n_missing, "masked", seed, mechanism=mechanism)
completed = result.sample(seed)
ranking = result.ranking()

# %% tags=["hide-input"]
show(
    beside_truth(split, completed, places),
    caption=f"""One draw, assuming the {result.mechanism} mechanism. The true network has
    {split.graph.size():,} edges and clustering {nx.average_clustering(split.graph):.2f}; the draw has
    {completed.size():,} and {nx.average_clustering(completed):.2f}. It is one plausible whole, and no
    pink square stands for a particular true one.""",
    alt="The true network beside one completed by the masked method, with missing nodes in pink.",
)
ranking["true_missing_degree"] = ranking.node.map(split.graph.degree) - ranking.degree
table(
    ranking.drop(columns="assumed_mechanism").head(5).astype({"node": str}),
    caption="The nodes that are expected to have lost the most neighbours.",
    digits=1,
)
with folded("Does it cope with awkward graphs?"):
    awkward = {
        "A ring of 20 nodes": nx.cycle_graph(20),
        "A star": nx.star_graph(19),
        "A tree": nx.balanced_tree(2, 4),
        "Ten separate triangles": nx.disjoint_union_all([nx.complete_graph(3)] * 10),
    }
    counts = {
        name: {
            "observed_edges": graph.size(),
            "expected_missing_edges": cgin.complete(
                graph, 4, "masked", seed
            ).expected_missing_edges,
            "at_the_observed_density": nx.density(graph) * math.comb(len(graph) + 4, 2)
            - graph.size(),
        }
        for name, graph in awkward.items()
    }
    table(
        pd.DataFrame.from_dict(counts, orient="index").rename_axis("graph"),
        caption="""Each graph with four nodes missing. The method takes its total from the density, so
        this shows only that it runs, and loses no edges in placing the nodes.""",
        digits=1,
    )

# %% [markdown]
# ## Is it better?
#
# We judge by AP over all pairs, which rewards putting true edges at the top of the list. That score
# suits masked even where nothing can be known, so we take its **lift**,
# [the score above a method's own control](what_the_score_measures). The paper's score follows.

# %% tags=["hide-input"]
runs = load_results("masked_completion")
scores, provenance = tidy_scores(runs), stored("masked_completion")
real, methods, n_splits = (
    list(runs.network.unique()),
    list(runs.method.unique()),
    runs.seed.nunique(),
)


def by_network(rows, column):
    """The mean of a column, for each network and method."""
    return rows.pivot_table(column, "network", "method").loc[real, methods]


ap = select(scores, metric="ap_all_pairs")
rivals = ["masked", "cgin", "copy"]
lift = by_network(ap, "lift")[rivals]
overall = lift.apply(gmean)
show(
    score_panels(ap[ap.method.isin(rivals)], share_x=False),
    caption=f"""Masked has more lift than C-GIN on {(lift.masked > lift.cgin).sum()} of the
    {len(real)} real networks, and more than copying on {(lift.masked > lift["copy"]).sum()}. Each has
    {n_splits} splits with {runs.fraction.iloc[0]:.0%} hidden uniformly, and its own scale.
    {provenance}""",
    alt="For five networks, the all-pairs AP of three methods, each joined to its control.",
)
lifts = pd.concat([lift, overall.to_frame("Geometric mean").T]).rename_axis("network")
table(
    lifts.assign(**{"Masked ÷ C-GIN": lifts.masked / lifts.cgin}),
    caption=f"Lift in all-pairs AP, after one-step matching. {provenance}",
    digits={"Masked ÷ C-GIN": 1},
    bold=highest(lifts),
)

chance = select(load_scores("what_the_score_measures"), metric="ap_all_pairs")
chance = chance.query("network == 'erdos-renyi' and method == 'masked'")
seconds = by_network(runs, "fit_seconds")
say(f"""
    As a geometric mean, so that no one network dominates, masked has
    **{overall.masked / overall.cgin:.1f} times** the lift of C-GIN and
    {overall.masked / overall["copy"]:.1f} times that of copying. The ratio to C-GIN runs from
    {(lift.masked / lift.cgin).min():.1f} to {(lift.masked / lift.cgin).max():.1f}, and is largest where
    C-GIN's lift is small. Masked and C-GIN each use one set of defaults throughout, tuned on other splits of these networks.

    It finds nothing where there is nothing to find: on [Erdős–Rényi networks](what_the_score_measures)
    its lift is {interval_text(t_interval(chance.lift))}, with a 95% interval. It is also quick. Cora
    takes {seconds.masked["cora"]:.1f} seconds on one thread, against {seconds.cgin["cora"]:.1f} for
    C-GIN.
""")

# %% [markdown]
# ### By the paper's score

# %% tags=["hide-input"]
aucs = select(scores)
auc, auc_lift = by_network(aucs, "value"), by_network(aucs, "lift")
printed = (
    published().query("table == 3 and region == 'all'").pivot_table("auc", "network", "method")
)
blocks = {"AUC": auc, "Published": printed.reindex_like(auc), "Lift": auc_lift}
sheet = pd.concat(blocks, names=["score"]).swaplevel().loc[real]
table(
    sheet,
    caption=f"""One-step AUC over all unknown pairs and its lift, each the mean of {n_splits} splits,
    beside Table 3 of the first version of @zhang2022. {provenance}""",
    bold=highest(sheet).drop("Published", level="score"),
)
say(f"""
    **By raw AUC, C-GIN is the better** on {(auc.cgin > auc.masked).sum()} of the {len(real)} networks.
    Masked stakes its probability on a few pairs, which suits AP, and ranks the rest only roughly. C-GIN
    grades every pair, which suits AUC, and suits its control too. By lift in AUC, masked is ahead on
    {(auc_lift.masked > auc_lift.cgin).sum()} of the {len(real)}.
""")

# %% [markdown]
# ### Who lost a neighbour?
#
# [Touch AUC](what_the_score_measures#two-scores-with-no-matching) needs no matching. The rival to beat
# is degree alone, which is how PA ranks the nodes.

# %% tags=["hide-input"]
touches = select(scores, matching="none", metric="touch_auc")
touch = by_network(touches, "value")[["masked", "pa", "cgin", "copy"]]
touch.loc["Mean"] = touch.mean()
paired = touches.pivot_table("value", "seed", "method")
touch = touch.rename(columns={"pa": "degree_alone"})
table(touch, caption=f"Touch AUC; a coin gets 0.5. {provenance}", bold=highest(touch))
say(f"""
    Masked leads degree alone by {interval_text(t_interval(paired.masked - paired.pa))} on average, and
    leads C-GIN by {interval_text(t_interval(paired.masked - paired.cgin))}. So the shape of a node's
    neighbourhood holds clues that its size does not.
""")

# %% [markdown]
# ## Do the probabilities mean what they say?
#
# A ranking can be right while its numbers are wrong. So we check the total number of missing edges,
# and then each node's share. For a **reliability plot**, group the nodes by how many neighbours they
# are expected to have lost, and count how many they did lose.

# %% tags=["hide-input"]
ours = runs.query("method == 'masked'")
totals = ours.groupby("network", sort=False)[["expected_edges", "true_edges"]].mean()
bias = totals.expected_edges / totals.true_edges - 1
bins = tidy_reliability(runs).groupby(["method", "bin"])[["bin_nodes", "bin_expected", "bin_true"]]
bins = bins.sum().query("bin_nodes >= 100")
reliability = bins.div(bins.bin_nodes, axis=0).sort_values("bin_expected")

fig, (left, right) = theme.figure(1, 2, height=4)
axis = {"x": "expected_edges", "y": "true_edges", "hue": "network", "style": "network"}
sns.scatterplot(
    theme.labelled(ours[["network", "expected_edges", "true_edges"]]),
    **axis,
    s=18,
    linewidth=0,
    ax=left,
)
for method, marker in zip(["masked", "cgin"], "os", strict=True):
    line = reliability.loc[method]
    style = {
        "marker": marker,
        "ms": 5,
        "color": theme.PALETTE[method],
        "label": theme.label(method),
    }
    right.plot(line.bin_expected, line.bin_true, **style)
for ax, title, ticks in [
    (left, "Missing edges of a network", [300, 1000, 3000]),
    (right, "Missing degree of a node", [0.1, 1, 10]),
]:
    ax.set(title=title, xlabel="Expected", ylabel="True", xscale="log", yscale="log")
    ax.axline((ticks[0],) * 2, (ticks[-1],) * 2, color=theme.INK, linestyle="--", linewidth=1)
    for side in (ax.xaxis, ax.yaxis):
        side.set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
        side.set_minor_formatter(NullFormatter())
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -0.25),
        ncols=2,
        columnspacing=0.6,
        handletextpad=0.3,
    )
miss = (reliability.bin_expected / reliability.bin_true - 1).abs()["masked"]
furthest = reliability.loc["masked"].loc[miss.idxmax()]
show(
    fig,
    caption=f"""Honest numbers lie on the dashed lines. Left: masked's expected count, a point for each
    split. Right: nodes pooled over all splits, in groups of at least 100. In its worst group, masked expects
    {furthest.bin_expected:.2f} neighbours where the truth is {furthest.bin_true:.2f}; the others are
    within {miss.drop(furthest.name).max():.0%}. C-GIN's shorter line shows that it tells
    nodes apart less. {provenance}""",
    alt="Expected against true missing edges, and expected against true missing degree, on log scales.",
)

samples = tidy_statistics(runs)
samples["error"] = (samples.sampled / samples.truth - 1).abs()
clustering = samples.query("statistic == 'average_clustering'")
drawn, error = by_network(clustering, "sampled"), by_network(clustering, "error")
truth = by_network(clustering, "truth").masked
honesty = {
    ("Edges", "true"): totals.true_edges,
    ("Edges", "expected"): totals.expected_edges,
    ("Edges", "error"): bias,
    ("Clustering", "true"): truth,
    ("Clustering", "masked"): drawn.masked,
    ("Clustering", "cgin"): drawn.cgin,
}
table(
    pd.DataFrame(honesty).rename_axis("network"),
    caption=f"Masked's count of missing edges, and the average clustering of sampled networks. {provenance}",
    digits=dict(zip(honesty, [0, 0, "+.1%", 3, 3, 3], strict=True)),
)
lost = 1 - drawn.cgin / truth
say(f"""
    Over all splits the count is within {bias.abs().max():.1%} on each network, though a single split is out by
    {(ours.expected_edges / ours.true_edges - 1).abs().mean():.0%} on average. That is no feat of
    learning: under uniform hiding the total follows from [the observed density](gamma_rescaling), as
    C-GIN's does. It is also why each network's points slope the wrong way: a split that
    loses more edges leaves fewer to judge by. What masked learns is how to share the total out.

    Its samples miss the true clustering by {error.masked.mean():.1%} on average, where C-GIN's lose
    {lost.min():.0%} to {lost.max():.0%} of it. But this is **matched by design**: step 4 tunes the
    samples to an estimate of that very number. Even so they fall a little short on every network, and
    the right number would not show that the triangles are in the right places.
""")

# %% [markdown]
# ## When the assumptions are wrong
#
# Nodes seldom go missing uniformly. `hide_nodes` knows three other **mechanisms**, and `complete` can
# re-hide by any of them.
#
# | Mechanism | Who goes missing | As when |
# |:--|:--|:--|
# | `"hubs"` | Nodes in proportion to degree + 1 | The busiest people do not reply |
# | `"fringe"` | Nodes in proportion to 1 / (degree + 1) | The least active are overlooked |
# | `"snowball"` | Those that a crawl would reach last | A crawler stops early |
#
# The method cannot tell which is at work; you must. Here we hide by each, and assume each in turn.

# %% tags=["hide-input"]
trials = load_results("masked_assumptions")
trials["edges"] = trials.expected_edges / trials.true_edges
trials["touch_auc"] = trials["all/none/touch_auc/value"]
trials["lift"] = (
    trials["all/one-step/ap_all_pairs/value"] - trials["all/one-step/ap_all_pairs/control"]
)
counted, order = trials.query("miscount == 1"), list(MECHANISMS)
grids = {
    column: counted.pivot_table(column, "mechanism", "assumed", average).loc[order, order]
    for column, average in [("edges", gmean), ("lift", "mean"), ("touch_auc", "mean")]
}

fig, (left, right) = theme.figure(1, 2, height=3.2, sharey=True)
look = {"fmt": ".2f", "cbar": False, "linewidths": 1}
sns.heatmap(
    np.log2(grids["edges"]), annot=grids["edges"], cmap="vlag", vmin=-2, vmax=2, ax=left, **look
)
sns.heatmap(grids["lift"], annot=True, cmap="bone_r", vmin=0, ax=right, **look)
left.set(title="Expected ÷ true missing edges", xlabel="Assumed", ylabel="True mechanism")
right.set(title="Lift in all-pairs AP", xlabel="Assumed", ylabel=None)
for ax in (left, right):
    ax.tick_params(length=0, labelrotation=0, labelsize=9)
edges, gains = grids["edges"], grids["lift"]
show(
    fig,
    caption=f"""The diagonal is the right assumption. A wrong one can spoil the count several
    times over. Each cell averages {counted.seed.nunique()} splits of the {len(real)} networks,
    geometrically on the left. {stored("masked_assumptions")}""",
    alt="Two grids of true against assumed mechanism: the ratio of edge counts, and the lift.",
)
say(f"""
    Assume uniform hiding when the hubs went, and you expect {edges.loc["hubs", "uniform"]:.2f} times
    the true number of edges; when the fringe went, {edges.loc["fringe", "uniform"]:.2f} times. The
    right assumption brings those to {edges.loc["hubs", "hubs"]:.2f} and
    {edges.loc["fringe", "fringe"]:.2f}.

    The ranking is sturdier. With hubs or the fringe missing, the default keeps at least
    {min(gains.uniform[m] / gains[m][m] for m in ["hubs", "fringe"]):.0%} of the lift that the right
    assumption gives, though wrongly assuming hubs or fringe can cost up to half. Snowball is worse.
    Assuming it wrongly loses most of the lift, and when it is true even the right assumption gets only {gains.snowball["snowball"]:.2f}. Masked cannot rebuild
    what a crawl never reached. Told of the crawl, it can still find the frontier, with a touch AUC of
    {grids["touch_auc"].snowball["snowball"]:.2f}; the default gets {grids["touch_auc"].uniform["snowball"]:.2f}.

    The number of missing nodes is a guess too. Here it is off by half, either way.
""")
miscounted = trials.query("mechanism == 'uniform' and assumed == 'uniform'").groupby("miscount")
costs = miscounted.agg({"edges": gmean, "lift": "mean", "touch_auc": "mean"})
table(
    costs.rename_axis("Count given ÷ true").set_axis(
        ["Expected ÷ true edges", "Lift in all-pairs AP", "touch_auc"], axis=1
    ),
    caption=f"""The number of edges follows the count, but the ranking of nodes is as good. For
    matching, the side with fewer nodes is padded with empty ones. {stored("masked_assumptions")}""",
    digits=2,
)
with folded("Touch AUC under each mechanism"):
    table(
        grids["touch_auc"],
        caption=f"A row for each true mechanism, a column for each assumed. {stored('masked_assumptions')}",
        digits=2,
    )

# %% [markdown]
# ## Limits

# %% tags=["remove-input"]
draws = [result.sample(seed + i) for i in range(20)]
alone = np.mean([[g.degree(node) == 0 for node in result.missing_nodes] for g in draws])
pieces = samples.query("statistic == 'largest_component'")
giant = by_network(pieces, "sampled")[["masked", "cgin"]]
giant.insert(0, "true", by_network(pieces, "truth").masked)
table(
    giant.rename_axis("network"),
    caption=f"The share of nodes in the largest component, in truth and in samples. {provenance}",
    digits=dict.fromkeys(giant, ".0%"),
)
own = counted.query("mechanism == assumed").pivot_table("edges", "network", "mechanism", gmean)
say(f"""
    - **A sample gets the components only roughly right.** Step 5 keeps Bio_D in pieces, where C-GIN
      joins them up. But a sample does not rejoin all that hiding broke off, so a connected network
      comes back with fragments. A missing node with few likely neighbours may also draw no edge:
      in {len(draws)} draws from the live run, {alone:.0%} of all missing nodes are isolated. For such numbers,
      [correct the statistic directly](correcting_statistics).
    - **Under hubs and snowball the edge count stays biased,** even with the right assumption. By
      network it is {own.hubs.min():.2f} to {own.hubs.max():.2f} times the truth under hubs, and
      {own.snowball.min():.2f} to {own.snowball.max():.2f} under snowball. A re-hiding can only take
      what is left, and that is unlike what went.
    - **More machinery did not help.** Gradient boosting gave no gain over the two regressions, nor
      did an iterated factorisation of $C$ over the anchors. Those comparisons were made in tuning,
      and are not among the stored results.
""")

# %% [markdown]
# ## Summary
#
# - Hiding observed nodes again makes practice problems with known answers.
# - Missing degrees and shared missing neighbours need no names, so plain regression can learn them.
#   Anchors turn them back into missing nodes.
# - On the real networks, under uniform hiding, this has more lift in all-pairs AP than C-GIN or copying,
#   and it is better at telling who lost a neighbour. C-GIN mostly keeps the higher raw AUC.
# - Its counts are only as good as the mechanism and the number of missing nodes that you give it.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# The six nodes have the edges AB, AC, BC, CD, CE, DE, DF and EF. Re-hide C and F this time. With D as
# the anchor, what is $Q$ for each of the other kept nodes?

# %% tags=["answer"]
from_d = {"A": math.nan, "B": math.nan, "E": math.nan}

# %% [markdown] tags=["solution"]
# D lost both C and F. It shares only C with A and with B, but shares both with E.

# %% tags=["solution"]
from_d = {"A": 1 / 2, "B": 1 / 2, "E": 2 / 2}

# %% tags=["check"]
toy = nx.Graph(["AB", "AC", "BC", "CD", "CE", "DE", "DF", "EF"])
gone = {node: set(toy[node]) & {"C", "F"} for node in "ABDE"}
assert from_d == {node: len(gone["D"] & gone[node]) / len(gone["D"]) for node in "ABE"}, (
    "Divide the lost neighbours that a node shares with D by all that D lost."
)

# %% [markdown] tags=["exercise"]
# You can afford to go back to a fifth of the observed nodes, and ask each for its missing neighbours.
# Each of those nodes reveals its edges to hidden nodes. Write a function that takes a list of `nodes`,
# and returns the share of all observed–unobserved edges that they reveal.
# How well do you do from the top of `ranking`?


# %% tags=["answer"]
def share_uncovered(split, nodes):
    return math.nan


# %% tags=["solution"]
def share_uncovered(split, nodes):
    lost = {node: split.graph.degree(node) - degree for node, degree in split.observed.degree}
    return sum(lost[node] for node in nodes) / sum(lost.values())


budget = len(ranking) // 5
say(f"""
    Asking the first {budget} uncovers {share_uncovered(split, ranking.node[:budget]):.0%} of them. The
    {budget} of highest degree would give
    {share_uncovered(split, ranking.nlargest(budget, "degree").node):.0%}, and a random choice
    {budget / len(ranking):.0%} on average. One small split can favour either list.
""")

# %% tags=["check"]
assert math.isclose(share_uncovered(cgin.Split(toy, ["E", "F"]), ["A", "D"]), 2 / 3), (
    "With E and F hidden, D has two of the three edges that cross. EF does not count."
)

# %% [markdown] tags=["exercise"]
# With real data you seldom know the mechanism, so try several. Take the whole of
# `cgin.load_network("les-miserables")` as observed, and suppose that 15 characters are missing. How
# many missing edges are expected under each assumption? Predict their order first.

# %% tags=["answer"]
expected = {"fringe": math.nan, "uniform": math.nan, "hubs": math.nan}

# %% tags=["solution"]
novel = cgin.load_network("les-miserables")
expected = {
    assumed: cgin.complete(novel, 15, "masked", seed, mechanism=assumed).expected_missing_edges
    for assumed in ["fringe", "uniform", "hubs"]
}
say(f"""
    About {expected["fringe"]:.0f} if they are minor characters, {expected["uniform"]:.0f} if they are
    typical and {expected["hubs"]:.0f} if they are major ones. The data are the same each time. When
    you cannot say how the nodes went missing, report the range.
""")

# %% tags=["check"]
assert expected["fringe"] < expected["uniform"] < expected["hubs"], "Pass mechanism to complete."
assert 100 < expected["uniform"] < 120, "Use the whole novel, and 15 missing nodes."
