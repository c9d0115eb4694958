# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Correcting statistics
#
# Often you do not need the missing edges themselves. You need a number: how clustered the network is,
# or how far an outbreak would spread. Measured on the observed part, that number is often biased.
# What is it for the whole network, and how sure can you be?
#
# **You will learn**
#
# - one rule that gives an estimate and a 90% [interval](glossary), for the network or for a node;
# - how to test an interval, and each term of a rule;
# - how to learn who went missing, and what to do about the part that no data can tell.

# %% tags=["parameters"]
seed = 0
network = "les-miserables"
fraction = 0.2  # the share of nodes to hide
mechanism = "uniform"  # how they go: uniform, hubs, fringe, snowball, latest or a β
repeats = 2  # splits for the live test of the intervals

# %%
import math
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

import cgin
from cgin.estimation.routes import further_growth
from cgin.experiments import load_results
from cgin.experiments.beyond.estimates import scored
from cgin.experiments.results import unfold
from cgin.networks.statistics import graph_statistics
from cgin.networks.surveys import simulated_survey

# %% tags=["hide-input"]
from cgin.estimation import intervals
from cgin.plots import theme
from cgin.plots.page import folded, say, show, source, table
from cgin.publishing.exercises import close
from cgin.wording.phrases import stored

theme.use()

# %% [markdown]
# ## Two routes
#
# There are two ways to guess a statistic of the whole network.
#
# - **Extrapolate.** Hide more nodes in the same way, see how far the statistic moves, and take a step
#   of that size in the opposite direction. Each further hiding is a [rehearsal](glossary), which is
#   cross-validation by hiding nodes.
# - **Sample.** [Regrow the missing nodes](masked_completion), and measure the completed network. This
#   is multiple imputation.
#
# Here we hide some nodes of a network that we know, and try both.

# %%
graph = cgin.load_network(network)
split = cgin.hide_nodes(graph, fraction, seed, mechanism)
truth, observed = graph_statistics(graph), graph_statistics(split.observed)

rehearsals = [cgin.hide_nodes(split.observed, fraction, i, mechanism) for i in range(20)]
again = pd.DataFrame(graph_statistics(each.observed) for each in rehearsals)
extrapolated = observed * observed / again.mean()

result = cgin.complete(split.seen, seed=seed)
sampled = pd.DataFrame(graph_statistics(result.sample(i)) for i in range(20))

# %% tags=["hide-input"]
STEP, jitter = theme.SERIES[0], np.linspace(-0.1, 0.1, 20)
fig, axes = theme.figure(1, 2, height=3.5)
for ax, name in zip(axes, ["mean_degree", "efficiency"], strict=True):
    ax.plot(2 + jitter, again[name], ".", color=theme.CONTROL, label="A rehearsal")
    steps = [observed[name], again[name].mean()]
    ax.plot([1, 2], steps, "o-", color=theme.OBSERVED, label="Measured")
    back = {"color": STEP, "mfc": "white", "markevery": [0], "zorder": 1}
    ax.plot([0, 1], [extrapolated[name], observed[name]], "o--", label="Extrapolated", **back)
    ax.plot(jitter - 0.3, sampled[name], ".", color=theme.PALETTE["masked"], label="A sample")
    ax.plot(0, truth[name], "*", color=theme.INK, markersize=11, label="Truth")
    ax.set_xticks(range(3), ["Whole", "Observed", "Hidden\nagain"])
    ax.set(ylabel=theme.label(name), xlim=(-0.55, 2.3))
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    fig,
    caption=f"""Hiding again takes the mean degree from {observed.mean_degree:.1f} to
    {again.mean_degree.mean():.1f}. One such step backwards gives {extrapolated.mean_degree:.1f},
    samples give {sampled.mean_degree.mean():.1f}, and the truth is {truth.mean_degree:.1f}.
    Efficiency is the mean of 1 / distance over all pairs.""",
    alt="Two statistics falling as nodes are hidden twice, with two guesses at the whole's value.",
)

# %% [markdown]
# ## One rule
#
# In a rehearsal we know the right answer: it is the observed network's value. So we run both routes on
# what each rehearsal leaves, and weigh them inversely to their mean squared errors. The weighted mean
# is the estimate $\hat\theta$, and its 90% interval is
#
# $$
# \hat\theta \pm \sqrt{t^2 \, (\kappa R + B) + d^2 + b^2}.
# $$
#
# $R$ is the estimate's mean squared error in the rehearsals, and $t$ is the 95% point of Student's
# distribution for their number. $B$ is the variance between samples, which includes any doubt about
# the number of missing nodes. $d$ is the distance to the farthest *rival answer* on that side. A
# rehearsal hides a share $s$ of at most 30%, and $k$ such losses make the real one, so
# $\kappa = k \, (1 - s)$ scales its error to the real loss. Noise adds up in that way, but a bias grows
# $k$-fold, so the square of the mean error is added $k \, (k - 1)$ times more. A statistic that keeps its
# sign is handled by its logarithm, and the interval is cut to the values that the facts allow.
#
# $b$ is the doubt about who went missing. It is 0 if you state the [mechanism](glossary), as we do here.
# Otherwise it comes from a line in β, which a later section draws.
#
# The rivals are answers that the data cannot rule out, though the rehearsals do not show them:
#
# | Rival | When | Why |
# |:--|:--|:--|
# | **Routes**: each one's own answer | Always | An outbreak may die out in every rehearsal, and yet spread in the samples |
# | **Connection**: all in one piece, or the missing joined to nothing | The loss shattered the network; or it was a crawl | Neither leaves a trace in what was observed |
# | **Rare ties**: a sample with more returned ties, or more triangles | Fewer than three were observed | To see none among a few ties does not show that there are none |

# %%
source(intervals.margins)

# %% [markdown]
# Some details of the weights:
#
# - Extrapolation takes $k$ steps, so its squared error counts $k$ times.
# - A rehearsal draws only one sample, whose own noise doubles its squared error, so we take that out. A large
#   network affords under four samples in all, and then $B$ is at least the variance between rehearsals.
# - For mean degree, algebra replaces extrapolation. Under uniform loss each neighbour of an observed node
#   survives with the chance $(N_o - 1) / (N - 1)$, so we divide by that, or take the true degree if it is known.
# - Extrapolation knows nothing of true degrees. It is dropped if they show that the rehearsals lose under half
#   of the ties that were really lost, or over twice as many. What all the true degrees fix is exact.
#
# `estimate_statistics` applies the rule to the standard statistics, and to any function of yours that
# takes a NetworkX graph. Give `bounds` if it has a range that it cannot leave. We try it on a few splits.

# %%
NUMBERS = ["observed", "estimate", "low", "high", "truth"]
mine = {"transitivity": nx.transitivity}
known = pd.concat([truth, pd.Series({"transitivity": nx.transitivity(graph)})])
tables = []
for split_seed in range(seed, seed + repeats):
    seen = cgin.hide_nodes(graph, fraction, split_seed, mechanism).seen
    found = cgin.estimate_statistics(seen, statistics=mine, bounds={"transitivity": (0, 1)})
    tables.append(found.loc[known.index].assign(truth=known)[[*NUMBERS, "route"]])
live = pd.concat(tables)
held = live.truth.between(live.low - 1e-9, live.high + 1e-9)

# %% tags=["hide-input"]
table(
    tables[0],
    caption=f"""The first split, with the route that weighed most. Over all {repeats} splits,
    {held.sum()} of {len(held)} intervals hold the truth. That count is noisy, since all rows of a
    split share its luck, such as whether a hub went missing.""",
    digits=2,
)

# %% [markdown]
# ## The line in β
#
# If you state no mechanism, nobody knows whether the missing had few ties or many. One number,
# [β](real_gaps), carries that doubt: at 0 anyone was as likely to go, and below 0 those with few ties were
# likelier. To repeat all the work at every β would be slow. So we do it once, and fit a line.
#
# 1. **Draw.** Each sample draws its own β from the prior, and regrows the nodes that this β implies.
# 2. **Turn β into ties.** A statistic is far from linear in β, but nearly linear in the number of ties, on
#    the scale of logarithms. So $x$ is the logarithm of the ties that β implies, less that at the central β.
# 3. **Regress** $y$, the logarithm of the statistic over its observed value, on $x$.
# 4. **Read it off.** The height at $x = 0$ is the answer at the central β. The scatter about the line is what
#    would be left if β were known, and its variance is $B$. The move of the line over the middle 90% of β is $b$.

# %%
unsure = cgin.observe(split.observed, split.n_missing)
completion = cgin.complete(unsure, seed=seed)
drawn = [completion.drawn(i) for i in range(30)]

x = further_growth(unsure, np.array([each.mechanism.beta for each in drawn]))
y = np.log([graph_statistics(each.graph).efficiency / observed.efficiency for each in drawn])
slope, height = np.polyfit(x, y, 1)

scatter = np.std(y - slope * x, ddof=1)
outer_betas = unsure.mechanism.quantiles([0.05, 0.95])
outer_x = further_growth(unsure, outer_betas)
b = slope * (outer_x - x.mean())

# %% tags=["hide-input"]
fig, ax = theme.figure(height=3.2)
ax.plot(x, y, ".", color=theme.PALETTE["masked"], label="A sample")
ax.plot(outer_x, height + slope * outer_x, "|-", color=STEP, markersize=12, label="90% of β")
ax.plot(0, height, "o", color=STEP, mfc="white", label="Central β")
ax.set(xlabel="x: log of ties, less that at the central β", ylabel="y: log(efficiency / observed)")
ax.legend()
show(
    fig,
    caption=f"""Efficiency on {len(drawn)} samples, each with its own β. The line runs from β =
    {outer_betas[0]:.1f} to {outer_betas[1]:.1f}. That moves y by {b[0]:+.3f} and {b[1]:+.3f} from its mean,
    while the samples scatter about the line with a standard deviation of {scatter:.3f}.""",
    alt="The samples' efficiency against the ties that their β implies, with a fitted line.",
)

# %% [markdown]
# Extrapolation gets a line in the same way, as each rehearsal draws its own β too, and its $y$ is what the
# rehearsal took away. The two lines are mixed with the routes' weights, and the estimate is the mixed line's
# mean over β. The code is in `estimation/routes.py` and `estimation/whole.py`.
#
# ## Is the interval calibrated?
#
# How often an interval holds the truth is its **coverage**. A wide enough interval always would, so we
# judge by the **interval score** [@gneiting2007]: the width, plus 20 times the distance by which it
# misses. Lower is better, and on average no interval scores better than the true 90% one. We give
# errors, widths and scores as shares of the true value.
#
# The stored experiment loses 10 to 70% of generated and real networks, with a count, a range,
# true degrees or names. These gaps are simulated, and the estimator is told the mechanism, except for a
# survey's leaning. [Real gaps](real_gaps) have a chapter of their own. The rule was chosen on other splits.

# %%
source(scored)

# %%
runs = load_results("calibration")
GAPS = {"count": "A count", "range": "A range of counts", "degrees": "True degrees"}
GAPS |= {"missing": "Named and absent", "nonrespondents": "Non-respondents"}
told = runs.gap.map(GAPS).mask(runs.network == "two-mode", "Two modes, one count")
runs["case"] = told + ", " + runs.mechanism

every = scored(unfold(runs, ["statistic"], NUMBERS).dropna(subset="truth"))
size = every.truth.where(every.truth > 0)
every["ignoring"] = (every.observed / size - 1).abs()
every["error"] = (every.estimate / size - 1).abs()
rows = every[every.statistic != "textbook"]
cases = rows.groupby("case")[["ignoring", "error", "held", "width", "score"]].mean()


# %% tags=["hide-input"]
def means(rows, by, caption):
    headings = ["Error, observed", "Error, estimated", "Coverage", "Width", "Score"]
    found = rows.groupby(by)[list(cases)].mean().set_axis(headings, axis=1)
    table(
        found,
        f"{caption} {stored('calibration')}",
        dict(zip(headings, [3, 3, ".0%", 2, 2], strict=True)),
    )


means(rows, "case", f"All statistics of {len(runs)} splits, by what was known.")
with folded("By share lost, by statistic and by network"):
    for column in ["fraction", "statistic", "network"]:
        means(rows, column, f"The same splits, by {column}.")
weak = (
    rows[rows.truth > 0]
    .groupby(["network", "statistic"])
    .held.agg(["mean", "size"])
    .query("size >= 20")
)
where, what = weak["mean"].idxmin()
hubs = cases.held["A count, hubs"]
assert 0.85 <= rows.held.mean() <= 0.95 and list(cases.index[cases.held < 0.8]) == ["A count, hubs"]
assert (cases.error < cases.ignoring).all()
say(f"""
    The estimates are off by {rows.error.mean():.0%} on average, and the observed values by
    {rows.ignoring.mean():.0%}. The intervals hold the truth **{rows.held.mean():.0%}** of the time. Where hubs went
    first they hold only {hubs:.0%}, and in each other kind of case at least {cases.held.drop("A count, hubs").min():.0%}.
    That is no promise for one statistic on one network: the weakest is {theme.label(what).lower()} on
    {theme.label(where)}, at {weak["mean"].min():.0%}.
""")

# %% [markdown]
# ### Larger networks, and the textbook
#
# A large network affords only four rehearsals and one sample, so it needs a test of its own. We draw 30% of
# the nodes of three networks of 5,000 to 7,500, and give their true degrees. For mean degree there is then
# a textbook rival: the mean of those degrees, ± 1.645 standard errors.

# %% tags=["hide-input"]
large = every.query("gap == 'degrees' and mechanism == 'uniform'")
large = large.assign(statistic=large.statistic.replace("textbook", "Mean degree, textbook"))
means(large, "statistic", f"{large.seed.nunique()} random samples of larger networks.")
ours, book = (large[large.statistic == name] for name in ("mean_degree", "Mean degree, textbook"))
assert ours.error.mean() < book.error.mean() and ours.width.mean() > book.width.mean()
say(f"""
    Our estimate of mean degree has {ours.error.mean() / book.error.mean():.1f} of the textbook's error, as it uses the
    observed ties too. But our interval is {ours.width.mean() / book.width.mean():.1f} times as wide, which is more
    caution than it needs. If mean degree is all that you want from a true random sample, the textbook serves well.
""")

# %% [markdown]
# ### Does each term earn its place?
#
# We leave out one term at a time, and score the same splits again. Most rivals arise only in some
# cases, so each term is scored on the splits where it changes an interval.

# %%
terms = unfold(runs, ["term"], ["held", "score"]).set_index(["seed", "term"])
full = terms.xs("nothing", level="term")[["held", "score"]].add_suffix("_full")
terms = terms.join(full, on="seed").query("abs(score - score_full) > 1e-4")
worth = terms.groupby("term")[["held_full", "held", "score_full", "score"]].mean()
worth.columns = ["Coverage with", "Coverage without", "Score with", "Score without"]
worth.insert(0, "Splits", terms.groupby("term").size())

# %% tags=["hide-input"]
assert len(worth) == 6 and (worth["Coverage with"] > worth["Coverage without"]).all()
assert (worth.loc[["bias", "connection"], "Coverage without"] < 0.86).all()
assert set(worth.index[worth["Score with"] > worth["Score without"]]) == {"bias", "connection"}
table(
    worth.rename(index=lambda term: term.replace("_", " ").capitalize()),
    caption=f"The rule with and without each term. Rehearsals is R, and samples is B. {stored('calibration')}",
    digits=dict(zip(worth, [0, ".0%", ".0%", 2, 2], strict=True)),
)

# %% [markdown]
# Without any one term the coverage is worse, and so is the score, except for the bias and the connection. Those
# two widen intervals by slightly more than they gain. We keep them for the coverage, which is well short of 90%
# without them. Coverage owes most to the rehearsals: the spread between samples shows the luck of
# the draw, but not the error of the model that draws them.
#
# The rule is weakest where hubs went first, at the heaviest losses, and for statistics that rest on one
# node, such as centralisation and the largest eigenvalue. A lost hub may leave no sign of itself, as the
# last exercise shows. Intervals are also too narrow where the loss changes what kind of network is left, so
# that a rehearsal is a poor likeness of it: on cliques and lattices.
#
# ## Who is missing?
#
# So far we said how the nodes went. When they have names, the data can say part of it. `observe` relates
# going missing to each node's [attributes](glossary) and to the ties that it received, and rehearsals then
# hide nodes by the fitted odds. The same evidence updates [the prior on β](real_gaps), which then acts on
# what cannot be seen: how many others the silent would have named.
#
# In this simulated school, a quarter of the pupils do not answer, and those with many ties are the
# likeliest to be among these [non-respondents](glossary).

# %%
school = simulated_survey(240)
odds = 20 ** pd.Series(dict(school.degree)).rank(pct=True)
silent = odds.sample(frac=0.25, weights=odds, random_state=seed).index.tolist()
answers = school.copy()
answers.remove_edges_from(school.out_edges(silent))

survey = cgin.complete(cgin.observe(answers, nonrespondents=silent), seed=seed)
print(*survey.seen.mechanism.findings, f"We assume that {survey.seen.mechanism.meaning}.")

# %% tags=["hide-input"]
OF_SURVEYS = ["mean_degree", "density", "reciprocity", "transitivity", "in_degree_spread"]
asked = rows.query("gap == 'nonrespondents' and fraction == 0.25 and statistic in @OF_SURVEYS")
means(
    asked.rename(columns={"mechanism": "Who is silent"}),
    "Who is silent",
    f"""Five statistics of four surveys, a quarter of whose people are silent. The odds run twentyfold
    from the least named to the most, or the reverse, or are four times as high in one group. The
    estimator was not told. It found a leaning in {asked.leans.mean():.0%} of these splits.""",
)

# %% [markdown]
# ## When the assumptions are wrong
#
# The ties that the silent *received* are in the data. The ties that they would have *sent* are not. If
# people skip a survey because they have many friends to list, nothing that we observe will show it. Nor
# does anything show whether nameless nodes were [hubs](glossary).
#
# The default interval allows for the values of β that real data sets show. `sensitivity` gives the estimates
# at β = −2, −1, 0 and 1, from the same line. Its column `tipping_beta` is the nearest β at which a finding,
# such as "denser than observed", would fail. Report a finding as firm only if that β is implausible.

# %%
varied = cgin.sensitivity(survey, seed=seed)
true_values = {"density": nx.density(school), "reciprocity": nx.reciprocity(school)}

# %% tags=["hide-input"]
fig, axes = theme.figure(1, 2, height=2.6)
for ax, (name, value) in zip(axes, true_values.items(), strict=True):
    each = varied.xs(name, level="statistic")[::-1]
    each.index = [*(f"β = {beta:g}".replace("-", "−") for beta in each.beta[:-1]), "As assumed"]
    ax.hlines(each.index, each.low, each.high, color=STEP)
    ax.plot(each.estimate, each.index, "o", color=STEP)
    ax.axvline(value, color=theme.INK, linestyle=":")
    ax.set(xlabel=theme.label(name), ylim=(-0.5, len(each) - 0.5))
    ax.locator_params(axis="x", nbins=3)
    ax.label_outer()
show(
    fig,
    caption="""The school's estimates and intervals under each assumption. The dotted line is the
    truth. This is one draw of the silent, and even the outermost ends may miss it.""",
    alt="Intervals for density and for reciprocity at each β, beside the true values.",
)

# %% [markdown]
# The stored experiment tells the estimator nothing of a real leaning, and sets its one interval beside
# the range from the lowest to the highest end over all assumptions.

# %%
ranges = unfold(load_results("sensitivity_ranges"), ["statistic"], [*NUMBERS, "lowest", "highest"])
ranges = ranges.dropna(subset="truth")
one, span = scored(ranges), scored(ranges.assign(low=ranges.lowest, high=ranges.highest))
both = pd.concat([one[["held", "width"]], span[["held", "width"]]], axis=1)
both.columns = ["Coverage, interval", "Width, interval", "Coverage, range", "Width, range"]
both = both.groupby(ranges.mechanism).mean()

# %% tags=["hide-input"]
WHO = {"active": "Silent, with many ties", "hubs": "Nameless hubs", "fringe": "Nameless fringe"}
assert (both.iloc[:, 2] >= both.iloc[:, 0]).all()
table(
    both.rename(index=WHO).rename_axis("Who went"),
    caption=f"The range holds the truth more often than the one interval. {stored('sensitivity_ranges')}",
    digits=dict(zip(both, [".0%", 2, ".0%", 2], strict=True)),
)

# %% [markdown]
# ## A value for each node
#
# `estimate_nodes` gives the degree, [PageRank](glossary) and [betweenness](glossary) of every node that
# has a name, even an absent one. The rule is the same, on square roots, since many values are 0. One
# route scales the observed values to the samples' total, and the other is the median over samples. $R$
# comes from rehearsed nodes that answered, were silent or were absent, as this one was, less the part that
# their own $B$ explains. The routes are the only rivals. Here are the silent pupils who most likely lie between others.

# %%
nodes = cgin.estimate_nodes(survey, seed=seed).xs("betweenness", level="measure")
nodes["truth"] = pd.Series(nx.betweenness_centrality(school))
brokers = nodes.loc[silent].nlargest(5, "estimate")

# %% tags=["hide-input"]
table(
    brokers[NUMBERS].rename(index=str),
    caption=f"""As observed, no path leads through a pupil who names nobody. Of all {len(nodes)}
    intervals, {nodes.truth.between(nodes.low, nodes.high).mean():.0%} hold the truth. About one in
    ten should miss, and more among nodes that were picked for their high estimates.""",
)

# %% [markdown]
# The stored runs compare the estimates with the observed values, by their error and by their order.

# %%
columns = ["error_observed", "error_estimate", "rank_observed", "rank_estimate", "coverage"]
ranked = unfold(load_results("node_estimates"), ["measure"], columns)
ranked = ranked[ranked.measure.isin(["degree", "pagerank", "betweenness"])]
ranked = ranked.groupby([ranked.gap.map(GAPS), "measure"])[columns].mean()

# %% tags=["hide-input"]
gain = (ranked.rank_estimate - ranked.rank_observed).groupby("gap").mean()
assert gain["A count"] < 0.02 and gain.drop("A count").min() > 0.05
assert (ranked.error_estimate < ranked.error_observed).all()
headings = ["Error, observed", "Error, estimated", "Rank, observed", "Rank, estimated", "Coverage"]
table(
    ranked.rename(index={"pagerank": "PageRank"}).set_axis(headings, axis=1),
    caption=f"""The error is a share of the mean true value. The rank is Spearman's correlation with the
    truth, where 1 is the same order. {stored("node_estimates")}""",
    digits=dict(zip(headings, [2, 2, 2, 2, ".0%"], strict=True)),
)

# %% [markdown]
# With only a count, estimating brings the *values* closer but hardly improves the *order*: nothing says
# which of two like nodes lost more neighbours. With names the order improves too, since the nodes whose
# ties are unknown no longer sit at the bottom.
#
# ## Summary
#
# - A statistic can be extrapolated or measured on samples. Rehearsing the loss shows how far to trust
#   each route, and gives the interval.
# - Test an interval by its coverage and its interval score together, in each kind of case.
# - Names show who went missing, but not what they would have said. For that, and for nameless nodes,
#   report a sensitivity analysis.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# A statistic is 0.30 on the observed network. Hiding 30% of the nodes again takes it to 0.24. What
# does extrapolation by ratios give, if 51% of the whole network is missing?

# %% tags=["answer"]
estimate = None

# %% [markdown] tags=["solution"]
# Two losses of 30% leave $0.7^2 = 0.49$ of the nodes, so $k = 2$.

# %% tags=["solution"]
estimate = 0.30 * (0.30 / 0.24) ** 2

# %% tags=["solution"]
say(f"The estimate is **{estimate:.3f}**.")


# %% tags=["check"]
def verify(answer, solution):
    assert close(answer.estimate, solution.estimate, 0.002), "How many losses of 30% make 51%?"


# %% [markdown] tags=["exercise"]
# A count of triangles has an unbiased formula too. Under uniform hiding, what is the chance that all
# three corners of a triangle are observed? Use it to estimate the whole network's count.


# %% tags=["answer"]
def estimate_triangles(observed, n_missing):
    return None


# %% [markdown] tags=["solution"]
# Every set of three nodes is as likely to survive, so the chance is $\binom{N_o}{3} / \binom{N}{3}$.
# Divide the observed count by it.


# %% tags=["solution"]
def estimate_triangles(observed, n_missing):
    No, count = len(observed), sum(nx.triangles(observed).values()) / 3
    return count * math.comb(No + n_missing, 3) / math.comb(No, 3)


# %% tags=["solution"]
say(f"""
    For this chapter's split it gives **{estimate_triangles(split.observed, split.n_missing):,.0f}**
    triangles. The whole network has {estimate_triangles(split.graph, 0):,.0f}.
""")


# %% tags=["check"]
def verify(answer, solution):
    toy = nx.Graph(["AB", "AC", "BC", "CD", "CE", "DE", "DF", "EF"])
    parts = [toy.subgraph(kept) for kept in combinations(toy, 4)]
    right = [solution.estimate_triangles(part, 2) for part in parts]
    assert close(np.mean(right), 3)
    hint = "Over all ways to hide two of six nodes, a fair estimate averages the true count."
    assert close([answer.estimate_triangles(part, 2) for part in parts], right, 0.01), hint


# %% [markdown] tags=["exercise"]
# Break it. A wheel is a ring with one hub joined to every node. Hide the hub of `nx.wheel_graph(60)`
# with `cgin.Split(wheel, hidden=[0])`, and estimate the mean degree with `mechanism="hubs"`. By how
# much does the estimate fall short of the truth? Could any method do better from what is observed?

# %% tags=["answer"]
shortfall = None

# %% tags=["solution"]
wheel = cgin.Split(nx.wheel_graph(60), hidden=[0])
ring = cgin.estimate_statistics(wheel.observed, 1, seed, "hubs")
shortfall = graph_statistics(wheel.graph).mean_degree - ring.estimate.mean_degree

# %% tags=["solution"]
say(f"It falls short by **{shortfall:.2f}**, and the interval ends at {ring.high.mean_degree:.2f}.")

# %% [markdown] tags=["solution"]
# What remains is a plain ring, with no sign that it ever had a hub. The missing node could as well have
# had one edge, so no method could tell. Only knowledge from outside the data can help, such as
# [the nodes' true degrees](known_degrees).


# %% tags=["check"]
def verify(answer, solution):
    hint = "Estimate from the ring that is left, with one node missing."
    assert close(answer.shortfall, solution.shortfall, 0.1), hint
