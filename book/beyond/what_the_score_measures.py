# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What the score measures
#
# An [AUC](glossary) of 0.85 sounds like skill. But [matching](sgm_evaluation) sees the truth before it chooses
# how to read a prediction, and so it can help a method that knows nothing. How much of a score is
# the matching's own work, and how much is left for the method?
#
# **You will learn**
#
# - why noise scores well, and why no single baseline is a fair floor for every method;
# - how to tell knowledge of structure from knowledge of degree;
# - two scores that need no matching, and a protocol for reporting your own results.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # a name from cgin.load_network, or a file of yours
fraction = 0.2  # the share of nodes to hide
methods = ["pa", "random-de", "cgin", "copy"]  # "masked" is the next chapter's
repeats = 3  # the number of splits in the live comparison
sizes = [60, 120, 240, 480]  # of the random networks

# %%
from itertools import permutations

import numpy as np
import pandas as pd

import cgin
from cgin.evaluation.matching import match_one_step, reorder
from cgin.experiments import load_scores
from cgin.plots.page import table

# %% tags=["hide-input"]
import seaborn as sns
from scipy.stats import hypergeom

from cgin.evaluation.scores import co_neighbour_ap, shuffle_like_degree, touch_auc
from cgin.experiments.inference import t_interval
from cgin.methods.copying import TwinEdges
from cgin.plots import theme
from cgin.plots.page import folded, say, show, source
from cgin.plots.scores import highest, score_panels, score_table, select
from cgin.publishing.exercises import close
from cgin.wording.phrases import interval_text, span, stored

theme.use()

# %% [markdown]
# ## A score from nothing
#
# In an **Erdős–Rényi** network each edge is the toss of a coin, so the observed part says nothing
# about where a hidden node attaches. The [baseline](glossary) called [Random-De](glossary) does not
# even look: it answers with noise. Let us score one on the other.

# %%
rows = []
for n in sizes:
    split = cgin.hide_nodes(cgin.load_network("erdos-renyi", seed, n=n), fraction, seed=seed)
    guess = cgin.complete(split.seen, method="random-de", seed=seed)
    rows.append(cgin.evaluate(guess, split, seed=seed).assign(nodes=n))
noise = pd.concat(rows).query("region == 'all' and metric == 'auc'")
print(noise.pivot_table("value", "nodes", "matching").round(2))

# %% tags=["hide-input"]
fig, ax = theme.figure(height=2.8)
sns.pointplot(theme.labelled(noise), x="nodes", y="value", hue="matching", ax=ax)
ax.axhline(0.5, color=theme.INK, linestyle="--", linewidth=1)
ax.set(xlabel="Nodes", ylabel="AUC of pure noise")
sns.move_legend(ax, "center left", bbox_to_anchor=(1, 0.5), title="Matching")
show(
    fig,
    caption="""Noise scores like a coin (the dashed line) until it is matched. The authors' code uses
    one-step matching. Each point is one split, so those of small networks jump about.""",
    alt="The AUC of noise against the network's size, with a line for each kind of matching.",
)

# %% [markdown]
# ## Blind guesses, by hand
#
# Take four observed nodes, A to D, and two hidden ones. E is joined only to A, and F only to B. A
# blind method gives each of its two missing nodes one edge, to different nodes picked at random.
#
# Unmatched, each guess is right one time in four, so it finds half an edge on average. Matched, a
# guess counts if it hits *either* A or B, since the scorer will then call that node E or F.
#
# | The guesses hit | AB | AC | AD | BC | BD | CD | Mean |
# |:--|--:|--:|--:|--:|--:|--:|--:|
# | Edges found after matching | 2 | 1 | 1 | 1 | 1 | 0 | **1** |
#
# The real matcher agrees.

# %%
T = np.eye(6, 2)  # rows A to F, columns E and F
guesses = [np.eye(6)[:, picks] for picks in permutations(range(4), 2)]
print("Unmatched:", np.mean([(T * P).sum() for P in guesses]))
print("Matched:  ", np.mean([(T * reorder(P, match_one_step(T, P))).sum() for P in guesses]))

# %% [markdown]
# With two missing nodes, matching doubled the edges that the blind method finds. With $N_m$ of them,
# the scorer has $N_m$ guesses to pick from for each hidden node. So matching gives most help where
# many nodes are hidden and each has few edges, which is just the case in the paper's networks.
#
# ## Two controls
#
# Let $S(P)$ be the score of a prediction after matching, and $\tilde P$ the prediction with its
# observed rows shuffled. The [control](glossary), or permutation baseline, is $S(\tilde P)$, and the
# [lift](glossary) is what the prediction scores above it:
#
# $$
# \text{lift} = S(P) - S(\tilde P).
# $$
#
# Some lift is easy. A node with many observed neighbours probably has many hidden ones, and
# [preferential attachment](glossary) (PA) earns lift from that alone. So the **degree-matched control**
# swaps rows only between nodes of like [degree](glossary). A method that beats it knows something that
# a list of degrees would not tell you.

# %%
source(shuffle_like_degree)

# %% [markdown]
# Both controls leave the block between missing nodes as it is. So lift tells what a method knows
# about the *observed* nodes, and gives no credit for a lifelike pattern among the missing ones.
#
# ## Two scores with no matching
#
# We can also ask questions in which no missing node needs a name. Sum over the missing nodes $k$,
# and their order drops out:
#
# $$
# d(u) = \sum_k P_{uk}, \qquad C(u, v) = \sum_k P_{uk} P_{vk}.
# $$
#
# [Touch AUC](glossary) asks whether $d$ ranks the nodes that lost a neighbour above those that did not.
# [Co-neighbour AP](glossary) asks whether $C$ picks out the pairs that share a hidden neighbour. It leaves out
# adjacent pairs, for which that is too easy a guess.

# %%
source(touch_auc)
source(co_neighbour_ap)

# %% [markdown]
# ## A baseline that copies
#
# The paper's simple baselines know degree, or nothing. Here is one that knows local structure and
# still learns nothing. **Copying** makes each missing node the twin of a random observed node: it is
# joined to that node, and to that node's neighbours.

# %%
source(TwinEdges)

# %% [markdown]
# ## All of them, live
#
# One call to `evaluate` gives every score and both controls. The default network is a set of tight
# groups, so there is structure to find. C-GIN has [our training](glossary#preset) throughout this chapter.

# %%
graph = cgin.load_network(network)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, seed=split_seed)
    for method in methods:
        result = cgin.complete(split.seen, method=method, seed=split_seed)
        found = cgin.evaluate(result, split, seed=split_seed, matchings=["one-step"])
        rows.append(found.assign(method=method))
live = pd.concat(rows).query("region == 'all'")

aucs = live.query("metric == 'auc'").groupby("method", sort=False)
card = aucs[["value", "control", "degree_control", "lift"]].mean()
card = card.rename(columns={"value": "auc"}).assign(sd=aucs.lift.std())
table(card, "Live: means over the splits, after one-step matching.", digits=2)

# %% [markdown]
# The last column is the lift's standard deviation between splits. A lift no larger than that may be
# noise, as most are on a network of under a hundred nodes: raise `repeats`, or take a larger network.
# A lift can even be negative. In the default network all nodes start with much the same degree, so a
# *low* one is the sign of a hidden neighbour, and PA bets the wrong way.
#
# Here are the two scores with no matching, from the same runs.

# %%
unmatched = live.query("metric in ['touch_auc', 'co_neighbour_ap']")
by_method = unmatched.pivot_table("value", "method", "metric", sort=False)
table(by_method, "Live: means over the splits, with no matching.", digits=2)

# %% [markdown]
# ## First, test the control
#
# A few splits of one network settle little. The rest of this chapter rests on stored runs of the same
# loop, for every method on the paper's networks. They include "Masked", which is
# [the next chapter's method](masked_completion).

# %%
scores = load_scores("what_the_score_measures").query("region == 'all'")
real = ["co-author", "bio-s", "bio-d", "power", "cora"]
synthetic = ["ba", "ws", "forest-fire", "kronecker"]


def means(column, matching="one-step", metric="auc"):
    """Average over the splits, with a row for each network and a column for each method."""
    runs = scores[(scores.matching == matching) & (scores.metric == metric)]
    return runs.pivot_table(column, "network", "method", sort=False)


value, lift = means("value"), means("lift")

# %% [markdown]
# On an Erdős–Rényi network nothing can be known. If the control is sound, no method will beat it there.

# %% tags=["hide-input"]
provenance = f"C-GIN and G-GCN have our training. {stored('what_the_score_measures')}"
chance = scores.query("network == 'erdos-renyi' and metric == 'auc' and matching != 'none'")
chance_lift = chance.groupby(["method", "matching"]).lift.mean().abs().max()
floor, ap_floor = value.loc["erdos-renyi"], means("value", metric="ap_all_pairs").loc["erdos-renyi"]
assert chance_lift < 0.03 and np.ptp(floor) > 0.1 and ap_floor.idxmax() != floor.idxmax()
show(
    score_panels(chance, panels="matching"),
    caption=f"""On Erdős–Rényi networks, one-step AUCs run {span(floor)}. Yet each method's mean over
    {chance.seed.nunique()} splits is within {chance_lift:.3f} of its own control. {provenance}""",
    alt="Each method's AUC on random networks, lying on top of its control, under both matchings.",
)

# %% [markdown]
# The control passes. The figure also shows why each method needs its own: here all are equally
# ignorant, and they still score very differently. AUC favours a prediction whose random scores are
# spread over every pair. [All-pairs AP](glossary) favours one that bets heavily on a
# few, and puts another method first. So beating Random-De may only mean having a luckier kind of noise.
#
# ## Every method against its control
#
# Now for networks with something to find. Each grey line runs from a control to its score. Its
# length, the lift, is what the method knows. Where it starts is the matching's work.

# %% tags=["hide-input"]
share = 1 - lift.cgin / (value.cgin - 0.5)
show(
    score_panels(select(scores[scores.network.isin(real)])),
    caption=f"""Real networks, after one-step matching. Of C-GIN's margin over a coin's 0.5, its control
    already has from {share[real].min():.0%} to {share[real].max():.0%}. {provenance}""",
    alt="For five real networks, each method's AUC joined by a line to its control.",
)
show(
    score_panels(select(scores[scores.network.isin(synthetic)])),
    caption=f"Synthetic networks. C-GIN's lift runs {span(lift.cgin[synthetic])}. {provenance}",
    alt="For four synthetic networks, each method's AUC joined by a line to its control.",
)
lifts = select(scores).query("method == 'cgin'").groupby("network").lift.agg(t_interval)
assert min(lifts["co-author"].low, lifts["bio-d"].low) > 0.05
assert lift.cgin[["power", "ba", "kronecker"]].max() < 0.05
say(f"""
    **C-GIN does learn.** Its lift, with a 95% interval, is {interval_text(lifts["co-author"])}
    on Co-Author and {interval_text(lifts["bio-d"])} on Bio_D, which are rich in triangles.

    **But a high AUC alone does not show it.** C-GIN scores {value.cgin["power"]:.2f} on Power, with a lift
    of only {interval_text(lifts["power"])}. On Barabási–Albert networks it scores
    {value.cgin["ba"]:.2f}, and the lift is {interval_text(lifts["ba"])}.
""")

# %% [markdown]
# **The choice of matching changes lift less than AUC.** This is how far each moves, on average, if
# matching runs until it converges.

# %%
for column in ["value", "lift"]:
    moved = (means(column, "converged") - means(column)).abs()
    print(f"{column:5} moves by {moved.mean(axis=None):.3f}")

# %% tags=["remove-input"]
assert moved.mean(axis=None) < (means("value", "converged") - value).abs().mean(axis=None)
with folded("The numbers, under both matchings and for all-pairs AP"):
    for how, score in [("one-step", "auc"), ("converged", "auc"), ("one-step", "ap_all_pairs")]:
        cells, _ = score_table(select(scores, matching=how, metric=score))
        table(cells, f"{theme.label(score)}, {how}: mean ± SD (control). {provenance}")

# %% [markdown]
# ## What is left beyond degree?
#
# Subtract the degree-matched control, and compare what is left with the plain lift, on the real networks.

# %%
beyond = value - means("degree_control")
print(pd.DataFrame({"lift": lift.loc[real].mean(), "beyond": beyond.loc[real].mean()}).round(2))

# %% tags=["hide-input"]
fig, ax = theme.figure(height=4.4)
named = beyond.rename(index=theme.label, columns=theme.label).rename_axis(index=None, columns=None)
sns.heatmap(named, annot=True, fmt="z.2f", cmap="bone_r", vmin=0, cbar=False, linewidths=1, ax=ax)
ax.tick_params(length=0)
show(
    fig,
    caption=f"""AUC above the degree-matched control. PA's lift, which reaches {lift.pa.max():.2f},
    falls to at most {beyond.pa.max():.3f} once degree is held fixed. {provenance}""",
    alt="A grid of networks by methods, darker where a method beats its degree-matched control.",
)
assert beyond.loc[["co-author", "bio-s", "bio-d"], ["cgin", "copy"]].min(axis=None) > 0.02
assert beyond.loc[["ba", "kronecker"]].max(axis=None) < 0.04

# %% [markdown]
# So on clustered networks C-GIN knows more than degrees. So does copying, with no training at all. On
# Barabási–Albert and Kronecker networks no method gets far beyond degree.
#
# ## Without any matching
#
# Someone with an incomplete network will first want to know *who* is missing a neighbour.

# %%
touch = means("value", matching="none", metric="touch_auc")

# %% tags=["hide-input"]
assert touch.cgin[real].mean() < min(touch.pa[real].mean(), 0.6) and touch.pa["ws"] < 0.5
caption = f"Touch AUC. A coin gets 0.5, and PA's is degree alone. Bold is highest. {provenance}"
table(touch, caption, digits=2, bold=highest(touch).drop("erdos-renyi"))

# %% [markdown]
# C-GIN can hardly say: on the real networks, degree alone does better on average. Nothing in C-GIN's
# [loss](glossary) asks how many neighbours a node has lost. Degree can also mislead, as it does on
# Watts–Strogatz networks, whose nodes start with almost equal degrees.
#
# Next, which nodes lost the *same* neighbour?

# %%
sharing = means("value", matching="none", metric="co_neighbour_ap").loc[real]

# %% tags=["hide-input"]
caption = f"""Co-neighbour AP, with the highest in bold. Few pairs share a hidden neighbour, so noise scores near 0. Copying
beats C-GIN on {(sharing["copy"] > sharing.cgin).sum()} of the {len(real)} networks. {provenance}"""
table(sharing, caption, bold=highest(sharing))

# %% [markdown]
# ## A protocol
#
# 1. **Say how you scored:** which matching, which pairs, and how the nodes were hidden.
# 2. **Give every score its own control,** matched in the same way, and report the lift.
# 3. **Add the degree-matched control** before you claim to have learnt structure.
# 4. **Report a score with no matching,** such as touch AUC or co-neighbour AP.
# 5. **Compare with degree alone and with copying,** on the same splits, with intervals.
# 6. **Run on an Erdős–Rényi network.** Lift there, beyond noise, means that the truth has leaked.
# 7. **Tune for lift, on other splits** than those you report. Tuning for AUC can reward noise.
#
# [The benchmark](benchmark) scores a method of your own in this way, beside the stored runs.
#
# ## Summary
#
# - Matching lifts noise far above a coin's score, by an amount that depends on the method and on the
#   network. Raw AUCs are therefore hard to compare.
# - C-GIN's lift is real on clustered networks, and goes beyond degree. It is small on Power, and on
#   Barabási–Albert and Kronecker networks its score is all the matching's work.
# - C-GIN was not built to tell which nodes lost a neighbour, and hardly can.
#   [The next chapter](masked_completion) builds a method for that.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Enlarge the small case to 40 observed and 10 hidden nodes. Each hidden node has one neighbour, all
# different, and the blind method picks 10 different nodes. How many edges does it find on average,
# after matching?

# %% tags=["answer"]
edges_found = None

# %% [markdown] tags=["solution"]
# Each of the 10 guesses has 10 chances in 40 of hitting some hidden node's neighbour. That makes
# **2.5** edges, ten times what it would find unmatched.

# %% tags=["solution"]
edges_found = 10 * 10 / 40


# %% tags=["check"]
def verify(answer, solution):
    hint = "A guess counts if it hits the neighbour of any hidden node."
    assert close(answer.edges_found, hypergeom(40, 10, 10).mean(), 0.01), hint


# %% [markdown] tags=["exercise"]
# Find the touch AUC of degree alone, without calling `evaluate`. Scikit-learn's `roc_auc_score` takes
# the true labels, and then the scores.


# %% tags=["answer"]
from sklearn.metrics import roc_auc_score


def degree_touch_auc(split):
    return None


# %% [markdown] tags=["solution"]
# A node is touched if its degree in the whole network is higher than in the observed one. Rank by the
# observed degree: the other would give the answer away.


# %% tags=["solution"]
def degree_touch_auc(split):
    seen = np.array([degree for _, degree in split.observed.degree])
    whole = np.array([split.graph.degree(node) for node in split.observed])
    return roc_auc_score(whole > seen, seen)


club = cgin.hide_nodes(cgin.load_network("karate"), seed=seed)

# %% tags=["solution"]
say(f"With a fifth of the karate club hidden, it gives **{degree_touch_auc(club):.2f}**.")


# %% tags=["check"]
def verify(answer, solution):
    test = cgin.hide_nodes(cgin.load_network("ba", seed, n=200), seed=seed)
    by_pa = cgin.complete(test.seen, method="pa")
    right = cgin.evaluate(by_pa, test, matchings=()).set_index("metric").value
    hint = "Rank the observed nodes by their degree in split.observed."
    assert close(answer.degree_touch_auc(test), right["touch_auc"]), hint


# %% [markdown] tags=["exercise"]
# Try to cheat. Take PA's probabilities for the random network below, and multiply each entry by a random
# number of its own, between 0 and 1. That can add no knowledge. Score the result with `cgin.evaluate`,
# whose first row is the one-step AUC over all unknown pairs. How far does that AUC rise above plain PA's,
# and what lift does the noisy prediction have?

# %% tags=["answer"]
problem = cgin.hide_nodes(cgin.load_network("erdos-renyi", seed, n=600), seed=seed)
plain = cgin.complete(problem.seen, method="pa").probabilities()
rise, noisy_lift = None, None

# %% tags=["solution"]
noisy = plain * np.random.default_rng(seed).random(plain.shape)
before, after = (cgin.evaluate(P, problem, seed, ["one-step"]).iloc[0] for P in (plain, noisy))
rise, noisy_lift = after.value - before.value, after.lift

# %% tags=["solution"]
say(f"""
    The AUC rises by **{rise:.2f}**, from {before.value:.2f} to {after.value:.2f}, while the lift is
    **{noisy_lift:+z.2f}**. PA's columns are all alike, so matching had nothing to choose from. Noise gives
    it a choice, and gives the control the same one.
""")


# %% tags=["check"]
def verify(answer, solution):
    assert solution.rise > 0.05 and abs(solution.noisy_lift) < 0.1
    hint = "Give every entry a random number of its own, and subtract plain PA's AUC."
    assert close(answer.rise, solution.rise, 0.05), hint
    assert close(answer.noisy_lift, solution.noisy_lift, 0.07), "Read the column lift."
