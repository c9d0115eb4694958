# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Regrowing a network
#
# C-GIN learns to rebuild the edges that it can see. It never practises the task that we set it,
# which is to find what a missing node was joined to. Can we do better by practising? This chapter
# builds **masked completion**, a method that is ours and not the paper's. It is the default of
# `cgin.complete`.
#
# **You will learn**
#
# - how an incomplete network can supply its own training examples;
# - how one small model of "who is the next neighbour?" can regrow a whole network;
# - how to check samples and probabilities against the truth, and what a wrong assumption costs.

# %% tags=["parameters"]
seed = 0
network = "les-miserables"
fraction = 0.2  # the share of nodes to hide
mechanism = "uniform"  # how they go: uniform, hubs, fringe or snowball
larger_network = "cliques"  # for the live experiments, as the first is too small to judge by
repeats = 3  # their number of splits

# %%
import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import gmean

import cgin
from cgin.experiments import load_results
from cgin.experiments.results import unfold

# %% tags=["hide-input"]
from cgin.experiments import tidy_scores
from cgin.experiments.inference import t_interval
from cgin.methods import regrow
from cgin.plots import theme
from cgin.plots.networks import beside_truth, draw, layout, place_inferred
from cgin.plots.page import folded, say, scrubber, show, source, table
from cgin.plots.scores import highest, score_panels, select
from cgin.publishing.exercises import close
from cgin.wording.phrases import interval_text, listed, live_difference, stored

theme.use()

# %% [markdown]
# ## The idea in a picture
#
# We cannot see the nodes that are missing. But we can hide some of those that we have, and then we
# know exactly what was lost. We call that a [rehearsal](glossary): it is cross-validation, by
# hiding nodes. From many rehearsals, a model learns how a node fits back into the network. It then
# adds the missing nodes in the same way, one at a time.

# %%
graph = cgin.load_network(network)
split = cgin.hide_nodes(graph, fraction, seed, mechanism)
result = cgin.complete(split.seen, seed=seed)
completed = result.sample(seed)

# %% tags=["hide-input"]
places = layout(split.graph)
grown = place_inferred(completed, {node: places[node] for node in split.observed})
stages = np.unique(np.linspace(0, split.n_missing, 6).round().astype(int))


def stage(count):
    """Draw the sample with only its first `count` added nodes."""
    added = result.missing_nodes[:count]
    fig, ax = theme.figure(height=4.2)
    draw(ax, completed.subgraph([*split.observed, *added]), grown, added, size=30)
    ax.update_datalim(list(grown.values()))
    ax.autoscale_view()
    return fig


scrubber(
    map(stage, stages),
    [f"{count} of {split.n_missing} added" for count in stages],
    caption=f"""{theme.label(network)} regrowing: move the slider. Each pink square is a new node,
    which chose its neighbours in the network as it then stood, earlier pink nodes included. A square
    with no edge chose nobody, as a real node sometimes does.""",
    alt="An observed network, to which pink nodes and their edges are added a few at a time.",
)

# %% [markdown]
# ## The model in a paragraph
#
# A new node picks its neighbours one by one. At each step every other node is a candidate, and so
# is **stop**. Each candidate $v$ is described by some numbers $x(v)$, its **features**: its degree
# and clustering, the size of its piece of the network, and how close it is to the neighbours picked
# so far. A small neural network $f$ turns these into a score, and the pick is a draw from the
# **softmax** of the scores:
#
# $$
# P(\text{next is } v) = \frac{e^{f(x(v))}}{\sum_u e^{f(x(u))}}.
# $$
#
# To train $f$, hide some nodes and put each back, its true neighbours in a random order and then
# stop. Every step is a question with a known answer. To draw a whole network, let each missing node
# pick until it stops.
#
# Nothing here speaks of triangles or of broken paths. If hidden nodes tended to join neighbours of
# their neighbours, the new ones close triangles. If they tended to join separate pieces, the new
# ones mend the network.
#
# ## Six nodes, by hand
#
# Take [our six nodes](problem_setup), and hide E, whose neighbours are C, D and F. Suppose that
# E has come back and picked D. We use a single feature, a candidate's number of ties to those
# picked so far. Let each tie multiply the weight $e^f$ by 4, and give stop the weight 2.

# %%
toy = nx.Graph(["AB", "AC", "BC", "CD", "CE", "DE", "DF", "EF"])
picked = {"D"}
ties = pd.Series({v: len(picked & set(toy[v])) for v in "ABCF"})
weight = pd.concat([4**ties, pd.Series({"Stop": 2})])
steps = pd.DataFrame({"Ties to D": ties, "weight": weight, "chance": weight / weight.sum()})

# %% tags=["remove-input"]
table(
    steps.loc[weight.index].rename_axis("candidate"),
    caption="The second pick of node E.",
    digits={"Ties to D": 0, "weight": 0, "chance": 2},
)

# %% [markdown]
# The weights add up to 12. The true neighbours C and F each get a third, where a blind guess among
# the five would give a fifth. Training changes the weights so that true picks get as high a chance
# as they can.
#
# ## From the model to a method
#
# Under uniform hiding, pairs with a missing end are on average as dense as the observed pairs,
# [which gives the number of edges](gamma_rescaling) that a draw aims at. Each new node plans its share
# after an observed **donor**, and stop is made likelier or less likely to keep the draw on course.
# [The next chapter](regrowing_from_scratch) builds all that in code. Two steps then turn draws into
# probabilities and a ranking.
#
# **Nameless nodes have no probabilities until they are lined up.** The first new node of one draw
# has nothing to do with the first of the next. So we make many draws, and renumber the new nodes of
# each to overlap the others as much as possible, as [the scorer](sgm_evaluation) does with the
# truth. The probability of an edge is then the share of draws that have it, smoothed a little over
# neighbouring nodes.
#
# **A ranking should not change with the seed.** Counting a node's new neighbours in draws would be
# noisy, and slow on a large network. So a Poisson regression, fitted to the same rehearsals,
# predicts each observed node's **missing degree**: the number of neighbours that it lost. Its
# probabilities are scaled to add up to that.

# %%
source(regrow.RegrownEdges.__init__)

# %% [markdown]
# Here is the finished draw beside the truth, and the top of the ranking.

# %%
ranking = result.ranking()
ranking["true_missing_degree"] = ranking.node.map(graph.degree) - ranking.degree

# %% tags=["hide-input"]
show(
    beside_truth(split, completed, places),
    caption=f"""One draw, assuming the {result.mechanism} mechanism. It is one plausible whole, and
    no pink square stands for a particular true one.""",
    alt="The true network beside one completed by the masked method, with missing nodes in pink.",
)
top = ranking.drop(columns="assumed_mechanism").head(5).astype({"node": str})
table(top, caption="The nodes that are expected to have lost the most neighbours.", digits=1)

# %% [markdown]
# ## Are the samples like the truth?
#
# A completed network is worth having only if it is nearer the truth than the incomplete one. So we
# hide nodes of a larger network several times. Each time we measure what is left, and the mean of
# five samples.


# %%
def describe(graph):
    return pd.Series(
        {
            "mean_degree": 2 * graph.size() / len(graph),
            "average_clustering": nx.average_clustering(graph),
            "triangles": sum(nx.triangles(graph).values()) / len(graph),
        }
    )


larger = cgin.load_network(larger_network)
truth, rows, results = describe(larger), [], []
for split_seed in range(seed, seed + repeats):
    trial = cgin.hide_nodes(larger, fraction, split_seed, mechanism)
    fitted = cgin.complete(trial.seen, seed=split_seed)
    results.append((trial, fitted))
    sampled = sum(describe(fitted.sample(i)) for i in range(5)) / 5
    for kind, found in {
        "Ignoring the missing": describe(trial.observed),
        "Samples": sampled,
    }.items():
        error = (found - truth).abs() / truth.where(truth > 0, 1)
        rows.append({"kind": kind, "seed": split_seed, **error})
errors = pd.DataFrame(rows).set_index(["kind", "seed"])
mean_errors = errors.groupby("kind").mean()

# %% tags=["remove-input"]
table(mean_errors.rename_axis(None), caption="Mean relative error in this live run.")
gain = errors.mean(axis=1).unstack("kind")
say(live_difference("the error that samples save", gain["Ignoring the missing"] - gain.Samples))

# %% [markdown]
# The stored experiment does the same on real and generated networks, with nine statistics:
#
# | Statistic | What it measures |
# |:--|:--|
# | Mean degree | A node's number of neighbours |
# | Average clustering | The share of a node's pairs of neighbours that are joined, averaged over nodes |
# | Transitivity | The same share, over all such pairs in the network |
# | Largest component | The share of nodes in the largest piece |
# | Efficiency | The mean of 1 / distance, over all pairs of nodes |
# | Largest eigenvalue | Of the adjacency matrix; it sets how fast things can spread |
# | Neighbour degree | The mean degree at the end of a random edge, which hubs raise |
# | Mean core | A node's core number is the largest $k$ for which it lies in a group whose members all have $k$ neighbours in the group |
# | Outbreak | The share of nodes that an infection reaches, when it is three times as catching as an epidemic needs |


# %%
def relative_error(rows, column):
    size = rows.truth.where(rows.truth > 0, 1)  # a tree has no triangles
    return (rows[column] - rows.truth).abs() / size


measured = unfold(load_results("faithful_samples"), ["statistic"], ["truth", "observed", "sampled"])
measured["Ignoring the missing"] = relative_error(measured, "observed")
measured["Samples"] = relative_error(measured, "sampled")
both = ["Ignoring the missing", "Samples"]
by_net = measured.groupby("network", sort=False)[both].mean()
by_statistic = measured.groupby("statistic", sort=False)[both].mean()

# %% tags=["hide-input"]
fig, axes = theme.figure(2, 1, height=7, sharex=True, height_ratios=[11, 9])
for ax, means in zip(axes, [by_net, by_statistic], strict=True):
    names = [theme.label(name) for name in means.index]
    ax.hlines(names, *means.to_numpy().T, color=theme.CONTROL, zorder=1)
    ax.plot(means[both[0]], names, "o", ms=9, mfc="white", color="#777777", label=both[0])
    ax.plot(means[both[1]], names, "o", color=theme.PALETTE["masked"], label=both[1])
    ax.invert_yaxis()
axes[0].set(title="By network, over the nine statistics", xlim=(0, None))
axes[1].set(title="By statistic, over the networks", xlabel="Mean relative error")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
worse = by_net.index[by_net.Samples >= by_net[both[0]]]
show(
    fig,
    caption=f"""Samples are nearer the truth on {len(by_net) - len(worse)} of the {len(by_net)}
    networks. Each has {measured.seed.nunique()} splits with a fifth hidden uniformly.
    {stored("faithful_samples")}""",
    alt="The error of samples and of ignoring the missing nodes, by network and by statistic.",
)
assert (by_net.Samples / by_net[both[0]]).nlargest(2).index.isin(["grid", "triangular"]).all()
assert by_statistic.loc["transitivity"].idxmax() == "Samples"

# %% [markdown]
# **Lattices are the hard case.** Hiding changes them little, and a sample gets their degrees right
# but not their flatness: a few edges jump across. A perfect grid also unravels from its corners when
# nodes with under three neighbours are removed, and a few misplaced edges stop that, so its core
# numbers come out too high.
#
# Transitivity, too, is better left as observed, since hiding hardly moves it. So no one way of
# estimating suits every statistic. [A later chapter](correcting_statistics) tries several for each,
# and adds intervals.
#
# ### What no method could do
#
# A bare count does not say whether a hub was among the missing, and one hub can move a statistic
# more than all the rest. To see how much of the error is of that kind, we cheat. An **oracle** is
# the same model, told each hidden node's true degree.

# %%
oracle = unfold(load_results("degree_oracle"), ["statistic"], ["oracle"])
told = measured.merge(oracle[["network", "seed", "statistic", "oracle"]])
told["Oracle"] = relative_error(told, "oracle")
floor = told.groupby("network", sort=False)[[*both, "Oracle"]].mean()
floor.loc["Mean"] = floor.mean()

# %% tags=["hide-input"]
table(floor, caption=f"Mean relative error. {stored('faithful_samples', 'degree_oracle')}")
left = floor.loc["Mean"] / floor.loc["Mean", both[0]]
assert left.Oracle < left.Samples
say(f"""
    Over all {len(by_net)} networks, samples have **{by_net.Samples.mean() / by_net[both[0]].mean():.2f}**
    of the error of ignoring the missing. On the paper's five they have {left.Samples:.2f}, and the
    oracle {left.Oracle:.2f}. The difference is the price of not knowing who went; the rest is
    the model's own error, and the chance in which partners a node has.
""")

# %% [markdown]
# ## Does it find the right edges?
#
# Now for the probabilities. We judge them by average precision over all unknown pairs, or
# [all-pairs AP](glossary), which rewards putting true edges at the top of the list.
# Matching gives any method some AP, even where nothing can be known. So we take the **lift**:
# [the score less that of the same prediction with its rows shuffled](what_the_score_measures).

# %%
rows = []
for repeat, (trial, fitted) in enumerate(results):
    for method in ["masked", "copy", "pa"]:
        guess = fitted if method == "masked" else cgin.complete(trial.seen, method=method)
        scores = cgin.evaluate(guess, trial, matchings=["one-step"])
        rows.append(scores.assign(method=method, seed=repeat))
live = pd.concat(rows).query("region == 'all' and metric == 'ap_all_pairs'")
live_lift = live.groupby("method", sort=False)[["value", "control", "lift"]].mean()
runs = load_results("masked_completion")  # the same loop, on the paper's networks

# %% tags=["hide-input"]
table(live_lift.rename(columns={"value": "ap_all_pairs"}), caption="This live run's means.")
scores, provenance = tidy_scores(runs), stored("masked_completion")
ap = select(scores, metric="ap_all_pairs").query("method in ['masked', 'cgin', 'copy']")
lift = ap.pivot_table("lift", "network", "method", sort=False)
show(
    score_panels(ap, share_x=False),
    caption=f"""Masked has more lift in all-pairs AP than C-GIN, with our training, on {(lift.masked > lift.cgin).sum()}
    of the {len(lift)} real networks, and more than copying on {(lift.masked > lift["copy"]).sum()}. Each
    has {runs.seed.nunique()} splits with a fifth hidden uniformly, and its own scale. {provenance}""",
    alt="For five networks, the all-pairs AP of three methods, each joined to its control.",
)
ratio = lift.masked / lift.cgin
balanced = select(scores, metric="ap").pivot_table("lift", "network", "method")
balanced = balanced.masked / balanced.cgin
say(f"""
    As a geometric mean, masked has **{gmean(ratio):.1f} times** C-GIN's lift in all-pairs AP (from
    {ratio.min():.1f} to {ratio.max():.1f} by network), and {gmean(lift.masked / lift["copy"]):.1f} times that of
    copying. In [balanced AP](glossary), which the paper reports, it has {gmean(balanced):.1f} times C-GIN's lift,
    and less on {(balanced < 1).sum()} of the {len(balanced)} networks.
""")

# %% [markdown]
# Masked and C-GIN each use one set of defaults throughout, tuned on other splits of these networks.
#
# The paper's own score, [AUC](glossary), is kinder to C-GIN. It rewards grading every pair, however
# unlikely, and masked says little about pairs that none of its draws joined. But a shuffled
# prediction earns much of that AUC too.
#
# [Touch AUC](what_the_score_measures#two-scores-with-no-matching) needs no matching. It is the
# chance that a node which lost a neighbour is ranked above one which lost none. Preferential
# attachment (PA) ranks by degree alone, and masked beats it. So the shape of a node's neighbourhood
# holds clues that its size does not.

# %% tags=["hide-input"]
aucs, touch = select(scores), select(scores, matching="none", metric="touch_auc")
blocks = {"AUC": (aucs, "value"), "Lift in AUC": (aucs, "lift"), "Touch AUC": (touch, "value")}
sheet = {k: rows.pivot_table(v, "network", "method", sort=False) for k, (rows, v) in blocks.items()}
sheet = pd.concat(sheet, names=["score"])
with folded("AUC and touch AUC, by network"):
    caption = f"Means, with C-GIN under our training. Bold is a row's highest. {provenance}"
    table(sheet, caption=caption, bold=highest(sheet))
paired = touch.pivot_table("value", "seed", "method")
assert t_interval(paired.masked - paired.pa).low > 0
assert sheet.loc["AUC"].cgin.mean() > sheet.loc["AUC"].masked.mean()
say(
    f"Masked's lead over PA is {interval_text(t_interval(paired.masked - paired.pa))}, with a 95% interval."
)

# %% [markdown]
# ## Do the probabilities mean what they say?
#
# A ranking can be right while its numbers are wrong. For a **reliability plot**, group the nodes by
# how many neighbours they are expected to have lost, and count how many they did lose.

# %%
totals = ["bin_size", "bin_expected", "bin_true"]
bins = unfold(runs, ["bin"], totals).groupby(["method", "bin"])[totals].sum()
bins = bins.query("bin_size >= 100")
reliability = bins.div(bins.bin_size, axis=0).sort_values("bin_expected")

# %% tags=["hide-input"]
fig, ax = theme.figure(height=3.6)
for method in ["masked", "cgin"]:
    line, colour = reliability.loc[method], theme.PALETTE[method]
    ax.loglog(line.bin_expected, line.bin_true, "o-", color=colour, label=theme.label(method))
ax.axline((1, 1), (10, 10), color=theme.INK, linestyle="--", linewidth=1)
ax.set(xlabel="Expected missing degree", ylabel="True missing degree")
ax.legend()
worst = reliability.loc["masked"].assign(miss=lambda b: (b.bin_expected / b.bin_true - 1).abs())
worst = worst.loc[worst.miss.idxmax()]
show(
    fig,
    caption=f"""Honest numbers lie on the dashed line. In its worst group, masked expects
    {worst.bin_expected:.2f} neighbours where the truth is {worst.bin_true:.2f}. Nodes are pooled over
    all splits, in groups of at least 100, and C-GIN has our training. {provenance}""",
    alt="Expected against true missing degree, on log scales, for masked and C-GIN.",
)

# %% [markdown]
# The total is no feat of learning: under uniform hiding it follows from the observed density, as
# C-GIN's does. What masked learns is how to share that total out.
#
# ## When the assumptions are wrong
#
# Nodes seldom go missing uniformly. The way that they go is called the **mechanism**, and `complete`
# can rehearse any that `hide_nodes` knows. Here are three.
#
# | Mechanism | Who goes missing | As when |
# |:--|:--|:--|
# | `"hubs"` | Nodes in proportion to degree + 1 | The busiest people do not reply |
# | `"fringe"` | Nodes in proportion to 1 / (degree + 1) | The least active are overlooked |
# | `"snowball"` | Those that a crawl would reach last | A crawler stops early |
#
# Nameless nodes leave no sign of which was at work. Unless you say, `complete` allows for a range of
# mechanisms, and expects the missing to have fewer ties than the rest, as they mostly do in real data.
# Here the hubs go, and we complete twice: once stating that, and once assuming that all were as likely to go.

# %%
no_hubs = cgin.hide_nodes(graph, fraction, seed, "hubs")
print(f"Truly missing: {graph.size() - no_hubs.observed.size()} edges")
for assumed in ["hubs", "uniform"]:
    guess = cgin.complete(no_hubs.seen, mechanism=assumed, seed=seed)
    print(f"Assuming {assumed}: {guess.expected_missing_edges:.0f}")

# %%
trials = load_results("masked_assumptions")
trials["Expected ÷ true edges"] = trials.expected_edges / trials.true_edges
trials["touch_auc"] = trials["all/none/touch_auc/value"]
trials["Assumption"] = np.where(trials.assumed == trials.mechanism, "Stated", "Assumed uniform")
costs = trials.groupby(["mechanism", "Assumption"], sort=False)
costs = costs.agg({"Expected ÷ true edges": gmean, "touch_auc": "mean"})

# %% tags=["hide-input"]
caption = f"""Means of {trials.seed.nunique()} splits each of {listed(trials.network.unique())}. The
    ratio of edges is a geometric mean, and should be 1. {stored("masked_assumptions")}"""
table(costs, caption=caption, digits=2)
off = np.log(costs.iloc[:, 0]).abs().unstack()
assert (off.Stated < off["Assumed uniform"]).all()
assert costs.touch_auc["snowball"].idxmax() == "Stated"

# %% [markdown]
# Stating the mechanism brings the number of edges nearer the truth. It cannot make it exact, since
# the missing can be judged only by the nodes that are left, which are unlike them. After a crawl, nothing can
# rebuild a region that was never reached, but masked can still find who borders on it. Crawls often
# record [true degrees](known_degrees), which settle that exactly.
#
# ## Summary
#
# - Hiding observed nodes again makes rehearsals, whose answers are known.
# - One model, a softmax over the next neighbour or stop, learns to put a node back. Used once for
#   each missing node, it regrows the network.
# - Its samples are much nearer the truth than the incomplete network is, except on lattices.
# - On the real networks it has more lift in all-pairs AP than C-GIN or copying, and it tells who
#   lost a neighbour better than degree does.
# - Its number of edges is only as good as the mechanism and the count that you give it.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Go on with the example by hand. The edges are AB, AC, BC, CD, CE, DE, DF and EF, and E has now
# picked both D and C. With the same weights, 4 for each tie and 2 for stop, what is the chance of
# each third pick?

# %% tags=["answer"]
third = {"A": None, "B": None, "F": None, "Stop": None}

# %% [markdown] tags=["solution"]
# A and B each have a tie to C, and F has one to D. So the weights are 4, 4, 4 and 2, which add up
# to 14: the chances are **2/7** for each node and **1/7** for stop. This one feature cannot tell the
# true neighbour F from A and B. The real model also sees that F has only one neighbour left.

# %% tags=["solution"]
third = {"A": 4 / 14, "B": 4 / 14, "F": 4 / 14, "Stop": 2 / 14}


# %% tags=["check"]
def verify(answer, solution):
    weights = {v: 4 ** len({"C", "D"} & set(toy[v])) for v in "ABF"} | {"Stop": 2}
    assert close(solution.third, {v: w / sum(weights.values()) for v, w in weights.items()}, 1e-9)
    hint = "Count each candidate's ties to C and D, and divide each weight by their sum."
    assert close(answer.third, solution.third, 0.01), hint


# %% [markdown] tags=["exercise"]
# You can afford to go back to some observed nodes, and ask each for its missing neighbours. Write a
# function that takes a `split` and a list of observed `nodes`. It should return the share of all
# edges between an observed and a hidden node that those nodes reveal. How well do you do with the
# first fifth of `ranking`?


# %% tags=["answer"]
def share_uncovered(split, nodes):
    return None


# %% tags=["solution"]
def share_uncovered(split, nodes):
    lost = {v: split.graph.degree[v] - k for v, k in split.observed.degree}
    return sum(lost[v] for v in nodes) / sum(lost.values())


budget = len(ranking) // 5
by_ranking = share_uncovered(split, ranking.node[:budget])
by_degree = share_uncovered(split, ranking.nlargest(budget, "degree").node)

# %% tags=["solution"]
say(f"""
    Asking the first {budget} uncovers **{by_ranking:.0%}** of them. The {budget} of highest degree
    would give {by_degree:.0%}, and a random choice {budget / len(ranking):.0%} on average. One small
    split can favour either list.
""")


# %% tags=["check"]
def verify(answer, solution):
    small = cgin.Split(toy, ["E", "F"])
    assert close(solution.share_uncovered(small, ["A", "D"]), 2 / 3, 1e-9)
    for case in [(small, ["A", "D"]), (small, ["C"]), (split, list(ranking.node[:5]))]:
        found, true = answer.share_uncovered(*case), solution.share_uncovered(*case)
        assert close(found, true, 0.001), "An edge between two hidden nodes does not count."


# %% [markdown] tags=["exercise"]
# With real data you seldom know the mechanism, so try several. Take the whole of
# `cgin.load_network("les-miserables")` as observed, and suppose that 15 characters are missing.
# What is `expected_missing_edges` under each assumption, with `seed=seed`? Predict their order
# first.

# %% tags=["answer"]
expected = {"fringe": None, "uniform": None, "hubs": None}

# %% tags=["solution"]
novel, expected = cgin.load_network("les-miserables"), {}
for assumed in ["fringe", "uniform", "hubs"]:
    guess = cgin.complete(novel, 15, seed=seed, mechanism=assumed)
    expected[assumed] = guess.expected_missing_edges

# %% tags=["solution"]
say(f"""
    About **{expected["fringe"]:.0f}** if they are minor characters, **{expected["uniform"]:.0f}** if
    they are typical and **{expected["hubs"]:.0f}** if they are major ones. The data are the same each
    time. When you cannot say how the nodes went missing, report the range.
""")


# %% tags=["check"]
def verify(answer, solution):
    assert solution.expected["fringe"] < solution.expected["uniform"] < solution.expected["hubs"]
    hint = "Use the whole novel and 15 missing nodes, and pass mechanism to complete."
    assert close(answer.expected, solution.expected, 10), hint
