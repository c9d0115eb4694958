# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # When you know who is missing
#
# So far the missing nodes have had no names: all we knew was their number. Often you know more.
# A survey has a list of the people who were asked, and a table of proteins has rows for those that
# were never assayed. What can be inferred about nodes that you can name?
#
# **You will learn**
#
# - how a non-respondent differs from a named node with no known ties;
# - how to get a probability for each unknown tie, first by hand and then with one call;
# - how well that works on real surveys, against simple rules and against R's ergm.
#
# A [tie](glossary#edge) is the survey researcher's word for an edge. Here most ties have a direction: from the
# person who names a friend, the **source**, to the friend who is named, the **target**.

# %% tags=["parameters"]
seed = 0
fraction = 0.2  # the share of pupils who are lost

# %%
import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.metrics import average_precision_score

import cgin
from cgin.methods.named.rules import simple_rule
from cgin.networks.surveys import load_survey
from cgin.plots import theme
from cgin.plots.page import show, table

theme.use()

# %% tags=["hide-input"]
from cgin.experiments import load_results
from cgin.experiments.results import unfold
from cgin.locations import results_folder
from cgin.plots.page import say
from cgin.publishing.exercises import close
from cgin.wording.phrases import stored

# %% [markdown]
# ## Two ways to be missing
#
# Five pupils are asked to name their friends. A and B are in one form, or school class, and C, D
# and E are in another. We lack E, in one of two ways.
#
# - E is a [non-respondent](glossary): E did not answer, but the others could name E, and C and D did.
# - E is a **named missing node**: nobody was asked about E either. We know only E's [attributes](glossary#attribute),
#   such as the form.

# %%
answers = nx.DiGraph(["AB", "BA", "AC", "CD", "DC", "CE", "DE"])
toy = nx.to_pandas_adjacency(answers, nodelist=list("ABCDE"), dtype=int)
toy = toy.rename_axis(index="Source", columns="Target")

# %% tags=["hide-input"]
is_e = toy.index == "E"
cases = {
    "a non-respondent": np.tile(is_e[:, None], 5),
    "a named missing node": is_e[:, None] | is_e,
}
fig, axes = theme.figure(1, 2, height=3.3)
for ax, (title, unknown) in zip(axes, cases.items(), strict=True):
    marks = toy.astype(str).mask(unknown, "?").mask(np.eye(5, dtype=bool), "")
    shades = ["#E8EAED", "#FBCCDD"]
    sns.heatmap(0 * toy + unknown, annot=marks, fmt="", cmap=shades, cbar=False, ax=ax)
    ax.set_title(f"E is {title}")
    ax.tick_params(length=0, rotation=0)
show(
    fig,
    caption="""A 1 means that the row's pupil named the column's. A non-respondent lacks only a row
    (pink). A named missing node lacks a row and a column.""",
    alt="Two five by five matrices. In one the last row is unknown; in the other, the last column too.",
)

# %% [markdown]
# ## Five pupils, by hand
#
# Would E have named C? We cannot ask E, but we can [rehearse](glossary#rehearsal): pretend that A had not answered,
# note what we would still know, and then look at what A really said. Do the same for B, C and D.
# That gives $4 \cdot 3 = 12$ pairs whose answer we know. Sort them by a clue that we also have for E.
#
# | Clue | Pairs | Of these, ties | Share |
# |:--|:--|:--|--:|
# | The target named the source | AB, BA, CA, CD, DC | all but CA | $4/5$ |
# | The target did not | the other seven | AC | $1/7$ |
#
# C and D named E, so we give E's ties to them a probability of $4/5$ each, and E's ties to A and B
# $1/7$ each. We expect E to have named $2 \cdot 4/5 + 2 \cdot 1/7 \approx 1.9$ friends.
#
# If E is a named missing node, that clue is gone. The form is left.
#
# | Clue | Pairs | Of these, ties | Share |
# |:--|:--|:--|--:|
# | The same form | AB, BA, CD, DC | all | $4/4$ |
# | Different forms | the other eight | AC | $1/8$ |
#
# Four pairs are too few to conclude that classmates are *always* friends. A real model must hold
# back where it has seen little, and it must weigh many clues at once.
#
# ## The model
#
# A **logistic regression** does both. For a source $i$ and a target $j$, the clues are numbers
# $x_1, x_2, \dots$, called **features**. Each has a weight $w_k$, and the [sigmoid](glossary) $\sigma$ turns their
# weighted sum into a probability:
#
# $$
# P(i \to j) = \sigma\Big(w_0 + \sum_k w_k x_k\Big).
# $$
#
# The weights are learnt from a rehearsal like ours, which hides a tenth of the respondents at a time,
# until each has had a turn. A penalty keeps the weights small unless the examples call for more.
#
# | Features | What they ask |
# |:--|:--|
# | The tie in return | Did $j$ name $i$? |
# | Degrees | How popular and how outgoing are $i$ and $j$, and their neighbours? |
# | Shared neighbours | How many partners do $i$ and $j$ have in common? |
# | Like ties | Did those whose ties resemble $i$'s name $j$? |
# | Attributes | What are their values, and are they alike? Do their groups mix? |
# | Look-alikes | Did those whose attributes most resemble $i$'s name $j$? |
# | Related networks | Did $i$ name $j$ in [an earlier wave](survey_analysis), if there is one? |
#
# One model serves both cases. For a named missing node, the features that need its ties are simply
# blank, and the attributes carry the weight.
#
# An attribute may be a number, a category, a vector or a line of free text. Text becomes a vector of its
# words, each weighted by how rare it is (TF-IDF), so two nodes that share a rare word are much alike.
#
# ## Non-respondents in a simulated school
#
# Our school has 120 pupils, each with a form, a gender, a mark and a club. We let some of them not
# answer, and tell `observe` who they are. A file whose rows hold `NA` says so by itself. We also state that
# they were picked at random, which you would seldom know.

# %%
school = load_survey("school")
absent = cgin.hide_nodes(school, fraction, seed).hidden

survey = school.copy()
survey.remove_edges_from(school.out_edges(absent))

seen = cgin.observe(survey, nonrespondents=absent, mechanism="uniform")
result = cgin.complete(seen, seed=seed)


def graded(result):
    """The unknown pairs, likeliest first, with the truth that we hid."""
    pairs = result.candidates()
    return pairs.assign(true_tie=list(map(school.has_edge, pairs.source, pairs.target)))


table(graded(result).head(6), "The likeliest of the unknown ties.", digits=2)

# %% [markdown]
# What did it learn? A feature's **coefficient** is its weight $w_k$. The **standardised** one is the
# change in the weighted sum when the feature rises by one standard deviation, so those can be compared.
# The features overlap and share the credit: read them as a description of the model, not as causes.

# %%
weights = result.model.coefficients.sort_values("standardised", key=abs, ascending=False)
table(weights.head(8), "The features that weigh most for these non-respondents.", digits=2)

# %% [markdown]
# ## Named nodes in the same school
#
# Now the same pupils lose every tie, in both directions.

# %%
roster = survey.copy()
roster.remove_edges_from(school.in_edges(absent))

named = cgin.complete(cgin.observe(roster, missing=absent, mechanism="uniform"), seed=seed)
print("Attributes used:", named.model.attributes)

# %% [markdown]
# The model tests each attribute first, by shuffling its values among the nodes. It keeps those that say
# clearly more about the ties than their shuffles do. In this school a pupil's club has no effect, by
# design. Here is what it believes in each case, beside the truth.

# %%
results = {"Non-respondents": result, "Named missing nodes": named}
panels = {"The truth": nx.to_pandas_adjacency(school)}
for case, each in results.items():
    panels[case] = each.candidates().pivot(index="source", columns="target", values="probability")

fig, axes = theme.figure(3, 1, height=4.6)
for ax, (title, panel) in zip(axes, panels.items(), strict=True):
    rows = panel.reindex(index=sorted(absent), columns=list(school))
    sns.heatmap(rows, vmin=0, vmax=1, cmap="bone_r", xticklabels=False, yticklabels=False, ax=ax)
    ax.set(title=title, xlabel="", ylabel="Source")
axes[-1].set_xlabel("Target: all pupils, form by form")
show(
    fig,
    caption="""Whom the lost pupils would have named. The ties that a non-respondent received point
    to single friends. Attributes alone point to a part of the form, with lower probabilities.""",
    alt="Three strips with a row for each lost pupil: the true ties, and two sets of probabilities.",
)

# %% [markdown]
# ## Scoring the ranking
#
# Go down the list of candidates. At each true tie, note the share of true ties so far, and average those
# shares. That is the average precision over all unknown pairs, or [all-pairs AP](glossary). A perfect ranking gets 1, and a random one
# about the share of pairs that are ties. The names are known, so no [matching](sgm_evaluation) is
# needed, and none can flatter the score.
#
# A model must also beat the **simple rule** that one would use without it. A named missing node borrows
# the ties of its **nearest neighbours**, the respondents whose attributes are most like its own. A
# non-respondent does that too, and also **mirrors**: it names those who named it.


# %%
def precision(result):
    pairs = graded(result)
    return average_precision_score(pairs.true_tie, pairs.probability)


scores = {
    case: {
        "The model": precision(each),
        "The simple rule": precision(cgin.complete(each.seen, method=simple_rule)),
        "Chance": graded(each).true_tie.mean(),
    }
    for case, each in results.items()
}
table(pd.DataFrame(scores).T, "All-pairs AP on one split of the school.", digits=2)

# %% [markdown]
# ## When a whole class is away
#
# Suppose that one form is on a trip. Its pupils name mostly each other, so hardly anyone who answered
# names them. A model that read this as unpopularity would give them almost no friends. Ours notices a
# group with few or no respondents, and then does three things.
#
# - It judges the ties that a pupil received against those of the rest of the form.
# - It also rehearses by losing each of the other groups whole.
# - It expects a small group to be denser than a large one.

# %%
rows = {}
for form in sorted(set(nx.get_node_attributes(school, "form").values())):
    away = [pupil for pupil in school if school.nodes[pupil]["form"] == form]
    rest = school.copy()
    rest.remove_edges_from(school.out_edges(away))
    pairs = graded(cgin.complete(cgin.observe(rest, nonrespondents=away), seed=seed))
    rows[form] = {
        "received": len(rest.in_edges(away)),
        "expected": pairs.probability.sum(),
        "true": pairs.true_tie.sum(),
    }
caption = "Each form away in turn: the ties that it received, and those that it would have sent."
table(pd.DataFrame(rows).T, caption, digits=0)

# %% [markdown]
# ## On real surveys
#
# We lose a fifth of the people in four real networks: friendship and advice among lawyers
# [@lazega2001], friendship in a high school [@mastrandrea2015], and email in a research institute
# [@leskovec2007; @yin2017]. Each way of choosing who is lost is a [split](glossary).

# %% tags=["hide-input"]
runs = load_results("named_nodes")
plain = runs[runs.useless == 0]
titles = {"nonrespondents": "Non-respondents", "missing": "Named missing nodes"}
rivals = {"ap": "The model", "rule_ap": "The simple rule"}
means = plain.groupby(["case", "network"])[list(rivals)].mean()
paired = runs.pivot(index=["case", "network", "seed"], columns="useless", values="ap").dropna()
cost = (paired[0] - paired[runs.useless.max()]).groupby(["case", "network"]).mean().max()
assert (means.ap > means.rule_ap).all()

long = theme.labelled(plain).rename(columns=rivals).melt(["case", "network"], rivals.values())
fig, axes = theme.figure(1, 2, height=3.2, sharex=True, sharey=True)
for ax, (case, title) in zip(axes, titles.items(), strict=True):
    look = {"palette": [theme.PALETTE["masked"], theme.CONTROL], "errorbar": "se", "ax": ax}
    sns.barplot(long[long.case == case], x="value", y="network", hue="variable", **look)
    ax.set(title=title, xlabel="All-pairs AP", ylabel="", xlim=(0, 1))
    ax.get_legend().remove()
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    fig,
    caption=f"""The model beats each case's simple rule on every network. Adding {runs.useless.max()}
    attributes of pure noise lowers its all-pairs AP by at most {max(cost, 0):.3f}. Bars are means of
    up to {plain.seed.nunique()} splits, with one standard error.
    {stored("named_nodes")}""",
    alt="Bars of AP for the model and the simple rule, on four networks, in the two cases.",
)

# %% [markdown]
# ### Can the probabilities be believed?
#
# Probabilities are **calibrated** if, of all the pairs that were given about 0.3, about 30% have a
# tie, and likewise for any other value.

# %% tags=["hide-input"]
bins = unfold(plain, ["bin"], ["bin_size", "bin_expected", "bin_true"])
totals = bins.groupby(["case", "network", "bin"])[["bin_size", "bin_expected", "bin_true"]].sum()
totals = totals[totals.bin_size >= 100]
expected, found = totals.bin_expected / totals.bin_size, totals.bin_true / totals.bin_size

lean = "high" if (expected - found)[expected > 0.5].mean() > 0 else "low"

points = theme.labelled(pd.DataFrame({"given": expected, "found": found}).reset_index())
fig, axes = theme.figure(1, 2, height=3.7, sharex=True, sharey=True)
for ax, (case, title) in zip(axes, titles.items(), strict=True):
    look = {"hue": "network", "style": "network", "markers": True, "dashes": False, "ax": ax}
    sns.lineplot(points[points.case == case], x="given", y="found", **look).get_legend().remove()
    ax.plot([0, 1], [0, 1], color=theme.INK, linewidth=0.8)
    ax.set(title=title, xlabel="Probability given", ylabel="Share that are ties")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=4, columnspacing=1)
show(
    fig,
    caption=f"""Each point is a group of at least 100 pairs with similar probabilities. Calibrated
    points lie on the diagonal; these are {(expected - found).abs().mean():.3f} from it on average,
    and {(expected - found).abs().max():.2f} at worst. The highest probabilities are a little too
    {lean}. {stored("named_nodes")}""",
    alt="Two plots of the share of true ties against the probability given, near the diagonal.",
)

# %% [markdown]
# ## From probabilities to networks
#
# Most analysts want a statistic of the whole network rather than single ties. Four are common:
#
# - [density](glossary), the share of pairs that have a tie;
# - [reciprocity](glossary), the share of ties that are returned;
# - **transitivity**, the share of paths $i \to j \to k$ for which $i$ also names $k$;
# - the **spread of in-degree**, the standard deviation of the number of times that a person is named.
#
# Tossing a separate coin for each pair would give too few triangles, because a person who joins a
# clique names all of its members at once. So a [sample's](glossary#sample) coins tend to fall alike, in three ways.
# A person is keen on everyone or on no one; a person who names one member of a clique also names the
# others; and two people name each other or neither does. The rehearsal says how strong each tendency
# must be, and no pair's own probability changes.
#
# A named missing node has no ties to anchor it, so its ties are drawn one after another, by
# [the regrowing model](masked_completion). That starts from the same probabilities, and favours partners
# who know those already chosen.
#
# Under a cap, as in "name up to five friends", give `cap=5` to `observe`. No sample then exceeds it.

# %%
networks = {"The truth": school, "Observed": survey}
networks |= {f"Sample {i + 1}": result.sample(seed + i) for i in range(3)}
measured = {name: [nx.density(each), nx.reciprocity(each)] for name, each in networks.items()}
table(pd.DataFrame(measured, ["density", "reciprocity"]).T, "The school with its non-respondents.")

# %% tags=["hide-input"]
ways = {"dropped": "Drop them", "rule": "Simple rule", "sampled": "The model's samples"}
values = unfold(plain, ["statistic"], ["truth", *ways]).dropna(subset="truth")
values = values.replace({"case": titles}).set_index(["case", "statistic", "network"])
off = values[list(ways)].div(values.truth, axis=0).sub(1).abs().rename(columns=ways)
off = off.groupby(level=[0, 1, 2], sort=False).mean().groupby(level=[0, 1], sort=False).mean()
assert off.loc[("Named missing nodes", "transitivity")].idxmin() == "Drop them"
table(
    off.sort_index(ascending=[False, True]),
    caption=f"""The mean relative error of each statistic when a fifth are lost, over the four real
    networks: 0.05 is 5% too high or too low. To drop them is to measure the network of the others
    alone. {stored("named_nodes")}""",
    bold=off.eq(off.min(axis=1), axis=0),
)

# %% [markdown]
# The spread among samples is no [interval](glossary) for the truth. It shows the luck of the coins, but
# not the error of the model that weights them. [The next chapter](survey_analysis) has the intervals.
#
# ## Against R's ergm
#
# The usual tool for this job is an **exponential random graph model**, as in R's package ergm
# [@hunter2008]. It gives a probability to each whole network, from a few counts that the analyst
# chooses. We chose the counts of ties, of returned ties, of shared partners (GWESP, with decay 0.5),
# and of ties between people who are alike in each attribute. We allowed the fit six iterations, and
# drew the unknown rows 500 times, with the known ties held fixed. An expert might choose better terms.

# %% tags=["hide-input"]
ergm = pd.read_csv(results_folder() / "ergm.csv").set_index(["network", "seed"])
fitted = ergm.dropna(subset="ap")
ours = plain[plain.case == "nonrespondents"].set_index(["network", "seed"]).loc[fitted.index]


def error(frame):
    names = values.index.unique("statistic")
    return sum((frame[f"{s}/sampled"] / ours[f"{s}/truth"] - 1).abs() for s in names) / len(names)


compared = pd.DataFrame({"All-pairs AP, ergm": fitted.ap, "All-pairs AP, ours": ours.ap})
compared["Error, ergm"], compared["Error, ours"] = error(fitted), error(ours)
table(
    compared.groupby("network", sort=False).mean(),
    caption=f"""Both methods on the same {ergm.index.unique("seed").size} splits of each network.
    The error is the mean relative error of the four statistics. Stored results;
    `scripts/ergm/compare.py`, in the project's source, recomputes ergm's.""",
)
wins = (ours.ap > fitted.ap).sum()
closer = (compared["Error, ours"] < compared["Error, ergm"]).sum()
say(f"""
    ergm {fitted.version.iloc[0]} finished {len(fitted)} of its {len(ergm)} runs within our time
    limit, in {fitted.seconds.mean():.0f} s each against our {ours.seconds.mean():.1f} s. Of those, our
    model has the higher all-pairs AP in {wins}, and the smaller error in {closer}. So few splits can settle only
    large differences. We did not try ergm on Email, which is far larger.
""")

# %% [markdown]
# ## What attributes do for C-GIN
#
# [C-GIN's encoder](gin_autoencoder) starts each node from a one-hot row, which says only "I am node
# number $i$". That tells it nothing about a missing node. When the missing nodes are named,
# `cgin.complete(seen, method="cgin")` starts from their attributes instead. C-GIN has no directions,
# so this comparison drops them for every method.

# %% tags=["hide-input"]
inputs = {
    "one_hot_ap": "C-GIN, one-hot",
    "attributes_ap": "C-GIN, attributes",
    "rule_ap": "The simple rule",
    "ap": "The model",
}
gin = load_results("named_gin").groupby("network", sort=False)[list(inputs)].mean()
table(
    gin.rename(columns=inputs),
    caption=f"""All-pairs AP for the ties of named missing nodes. C-GIN has our training.
    {stored("named_gin")}""",
    digits=2,
    bold=gin.eq(gin.max(axis=1), axis=0).rename(columns=inputs),
)
ratio = np.exp(np.log(gin).mean())
assert ratio.one_hot_ap < ratio.attributes_ap < ratio.rule_ap < ratio.ap

# %% [markdown]
# Attributes help C-GIN, yet on average it stays below the simple rule. A likely reason is that C-GIN only
# ever trains on nodes whose ties it can see. It never practises placing a node from its attributes alone,
# which is just what the rehearsal makes our model do.
#
# ## Limits
#
# - The regression takes those who did not answer to be like respondents with the same attributes and
#   the same ties received. Real ones often have fewer ties, so unless you state a mechanism, the
#   probabilities are scaled to allow for that.
#   [A sensitivity analysis](survey_analysis#what-no-data-can-tell) shows how much it matters.
# - A group that is away is taken to be like the other groups. One that is not, such as the patients on
#   a ward, who seldom meet each other, can be far off. If one of only two groups is absent, nothing shows
#   how much they mix, and the model takes them to mix freely. Give `within=` if they do not.
# - An attribute that was computed from the ties, such as a degree, misleads it: a hidden respondent's
#   value gives the answer away, and a real non-respondent's does not. Leave such attributes out.
# - In an undirected network, a respondent reports all of their ties, so only the ties among
#   non-respondents are unknown.
# - Samples with named missing nodes have a larger error in transitivity than dropping those nodes has.
#   Take that statistic from `estimate_statistics`, which weighs samples by how they do in rehearsal.
# - Every unknown pair gets a probability, so the network's [size is limited](interface#size-limits).
#
# ## Summary
#
# - Names make the problem far easier, and its answer can be checked tie by tie.
# - Hide respondents as the real ones were lost, and a regression learns what the clues are worth.
# - A non-respondent's best clue is who named them. A named node with no ties has only its attributes.
# - Take single ties from `candidates`, networks from `sample`, and intervals from
#   `estimate_statistics`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# In the five-pupil survey, suppose that C had named A as well, and that all else is the same. Rehearse
# again with the clue "the target named the source". How many friends do you now expect the
# non-respondent E to have named?

# %% tags=["answer"]
friends_of_e = None

# %% [markdown] tags=["solution"]
# The target now named the source in six pairs: AB, BA, AC, CA, CD and DC. All six are ties, and none
# of the other six is. C and D named E; A and B did not.

# %% tags=["solution"]
friends_of_e = 2 * 6 / 6 + 2 * 0 / 6

# %% tags=["solution"]
say(f"That makes **{friends_of_e:.0f}**. If all ties are returned, we learn to mirror.")


# %% tags=["check"]
def verify(answer, solution):
    hint = "Sort the 12 pairs by the clue again, then add up E's four probabilities."
    assert close(answer.friends_of_e, solution.friends_of_e, 0.01), hint


# %% [markdown] tags=["exercise"]
# Write a function that mirrors. It takes a directed graph and a list of non-respondents, and returns
# a copy in which each of them names all who named them. Will the reciprocity of the mirrored `survey`
# be above or below that of `school`?


# %% tags=["answer"]
def mirror(graph, nonrespondents):
    return None


# %% tags=["solution"]
def mirror(graph, nonrespondents):
    filled = graph.copy()
    filled.add_edges_from((j, i) for i, j in graph.in_edges(nonrespondents))
    return filled


# %% tags=["solution"]
say(f"""
    The mirrored survey has a reciprocity of **{nx.reciprocity(mirror(survey, absent)):.2f}**, and
    the school {nx.reciprocity(school):.2f}. Mirroring makes every tie of a non-respondent mutual, so
    it pushes reciprocity up.
""")


# %% tags=["check"]
def verify(answer, solution):
    for case in [(answers, ["E"]), (survey, absent)]:
        found, right = answer.mirror(case[0].copy(), case[1]), solution.mirror(*case)
        hint = "Keep every tie, and add the reverse of each one that a non-respondent received."
        assert isinstance(found, nx.DiGraph) and set(found.edges) == set(right.edges), hint


# %% [markdown] tags=["exercise"]
# How much does one attribute say about a named missing pupil's ties? For each of `"form"`
# and `"club"`, observe `roster` with `missing=absent` and that attribute alone
# (`attributes=[...]`), and complete it with this chapter's `seed`. Score each result with
# `precision(result)`.

# %% tags=["answer"]
ap_of = {"form": None, "club": None}

# %% tags=["solution"]
ap_of = {}
for name in ["form", "club"]:
    one = cgin.observe(roster, missing=absent, attributes=[name])
    ap_of[name] = precision(cgin.complete(one, seed=seed))

# %% tags=["solution"]
say(f"""
    The form gives an all-pairs AP of **{ap_of["form"]:.2f}**, and the club
    **{ap_of["club"]:.2f}**. With a useless attribute, all that the model has left is how popular and
    how outgoing the observed pupils are.
""")


# %% tags=["check"]
def verify(answer, solution):
    hint = "Give attributes as a list with one name, and the seed by name."
    assert close(answer.ap_of, solution.ap_of, 0.01), hint
