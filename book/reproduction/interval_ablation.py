# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How often should it sample?
#
# Every so many [epochs](glossary#epoch), C-GIN [draws](glossary#draw) the missing edges afresh. The paper
# says that this [interval](glossary) has little effect, but its text shows no figure for that. So this
# [ablation](glossary) is of our own design.
#
# **You will learn** how to show that something does *not* matter, and why C-GIN must sample at least
# once.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # a name from cgin.load_network, or a file of yours
intervals = [1, 20, 100, 0]  # epochs between draws; 0 never draws
fraction = 0.2  # the share of nodes to hide
repeats = 3  # how many splits
preset = "tuned"  # our training; "released" is the authors', and takes 100 times the epochs
full_size = False  # True also recomputes our stored runs on four networks

# %%
import pandas as pd
import seaborn as sns

import cgin
from cgin.plots import theme
from cgin.plots.page import show

theme.use()

# %% tags=["hide-input"]
from cgin.experiments import load_scores
from cgin.plots.page import folded, say
from cgin.plots.scores import score_panels, select
from cgin.publishing import verdicts
from cgin.publishing.exercises import close
from cgin.wording.phrases import live_contest, span, stored

# %% [markdown]
# ## From every epoch to never
#
# Our training lasts 150 epochs. An interval of 1 draws after each of them but the first, our default of
# 20 draws seven times, and 100 draws just once. With "never", the missing nodes get no edges at all.
#
# We try each interval on the same [splits](glossary#split). The default network is thirty cliques of ten
# nodes, with a tenth of the edges rewired.

# %%
graph = cgin.load_network(network, seed)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for interval in intervals:
        settings = {"preset": preset, "interval": interval or None}
        result = cgin.complete(split.seen, method="cgin", seed=split_seed, **settings)
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        sampling = f"Every {interval}" if interval else "Never"
        rows.append(scores.assign(sampling=sampling, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("region == 'all' and metric == 'auc'")

# %% [markdown]
# Each [AUC](glossary) comes with a [control](glossary), the score of the same answer shuffled. The gap
# between the two is the [lift](glossary).

# %%
style = {"y": "sampling", "errorbar": "sd", "linestyle": "none"}
_, ax = theme.figure()
sns.pointplot(live, x="control", color=theme.CONTROL, label="Control", **style)
sns.pointplot(live, x="value", color=theme.PALETTE["cgin"], label="C-GIN", **style)
ax.set(xlabel="AUC", ylabel=None)
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
means = live.groupby("sampling").value.mean()
show(
    ax,
    caption=f"""Live, with {theme.label(preset).lower()}: mean AUC runs from {means.min():.2f}
    ({means.idxmin()}) to {means.max():.2f} ({means.idxmax()}). Bars are one standard deviation.""",
    alt="AUC and its control at each sampling interval.",
)

# %% tags=["remove-input"]
say(live_contest(live, "sampling"))
if full_size:
    verdicts.show_full_size("interval_ablation")

# %% [markdown]
# ## With the authors' training
#
# The authors' code trains for 15,000 epochs, and its own interval is 200. Our training is too short for that one.
#
# Failing to find a difference proves little, since a noisy experiment finds nothing either. So we ask
# for more: the whole 95% confidence interval of each difference must lie within a margin that nobody
# would care about. This is called an *equivalence test*.

# %% tags=["hide-input"]
theirs = verdicts.show_ablation("interval_ablation").drop("Never")
verdicts.show_claim(9)
spread = theirs.max() - theirs.min()
assert spread["co-author"] < 0.02 < spread["bio-d"]
say(f"""
    Leave out "Never", and take the five splits in the figure. With the authors' training, the means on
    Co-Author then run only {span(theirs["co-author"], 3)}, which agrees with the paper. On Bio_D they run
    {span(theirs["bio-d"], 3)}.
""")

# %% [markdown]
# ## With our training, on four networks

# %% tags=["hide-input"]
ours = verdicts.variants(load_scores("interval_ablation"), "interval")
mean = select(ours).pivot_table("value", "variant", "network")
show(
    score_panels(select(ours), by="variant"),
    caption=f"""With our training, going from one draw (Every 100) to seven (Every 20) takes the AUC on Bio_D
    from {mean["bio-d"]["Every 100"]:.3f} to {mean["bio-d"]["Every 20"]:.3f}. Elsewhere only "Never" stands
    apart. Five splits, with a fifth hidden. {stored("interval_ablation")}""",
    alt="Four panels of AUC by sampling interval, each score joined by a line to its control.",
)
with folded("The numbers, in AUC and all-pairs AP"):
    for metric in ["auc", "ap_all_pairs"]:
        verdicts.show_scores(
            select(ours, metric=metric), "network", "variant", "With our training."
        )
moved = mean.drop("Never").max() - mean.drop("Never").min()
assert moved.drop("bio-d").max() < 0.02 < 0.1 < moved["bio-d"] and set(mean.idxmin()) == {"Never"}
assert mean["bio-d"].idxmax() == "Every 20" and mean["bio-d"]["Never"] < 0.4

ring = select(ours).query("network == 'ws'").groupby("variant").mean(numeric_only=True)
never = ring.loc["Never"]
assert ring.lift.idxmax() == "Never" and never.degree_control - never.control > never.lift / 2
assert never.control < 0.55 and ring.control.drop("Never").min() > 0.7

# %% [markdown]
# One could picture C-GIN improving its guess from draw to draw. But on three of the networks a single draw
# already scores nearly as well as one at every epoch. What a missing node mostly needs there is *some* neighbours,
# whose [embeddings](glossary#embedding) it can then take in.
#
# **On Bio_D the interval does matter.** Bear in mind that we chose our settings with an interval of 20,
# partly on other splits of Bio_D. The verdict above averages over Co-Author and Bio_D alone, so Bio_D weighs
# twice as much in it as in the folded test on all four networks.
#
# ### Why "never" has a lift on Watts–Strogatz
#
# With no draw, no message reaches a missing node, and the [loss](glossary) never mentions it. All the missing
# nodes end with nearly the same embedding, so [matching](glossary) has nothing to choose between. Yet on
# Watts–Strogatz "never" has the longest grey line of the panel.
#
# The reason is that the *observed* nodes still learn. The one prediction that all missing nodes share ranks
# the observed nodes, much as [PA](baselines) does. Every node of the ring starts with about four neighbours, so
# a node that shows fewer has probably lost one. Most of the lift is this knowledge of degree, for it survives
# when we shuffle only among nodes of like degree. And the lift is large because the control gets no help from
# matching, as the other rows' controls do. So "never" knows something about who lost a neighbour, and nothing
# about which neighbour it was. The shared ranking can also be a bad one: on Bio_D "never" scores far below a coin.
#
# ## Summary
#
# - To show that a setting does not matter, show that the whole interval of its effect is small.
# - With our training, the interval hardly matters on three networks, so long as there is at least one draw.
#   On the dense Bio_D it does.
# - With no draw, the missing nodes all end up alike. C-GIN can then rank the observed nodes, but cannot
#   say which missing node belongs where.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Confirm that the missing nodes end up alike. Complete Les Misérables with 15 missing nodes,
# `method="cgin"` and this page's `seed`, once with `interval=None` and once with the default. For each, measure how much the missing nodes differ:
# the standard deviation over the last 15 rows of `result.model.H`, averaged over its columns.

# %% tags=["answer"]
spread_never, spread_default = None, None

# %% tags=["solution"]
novel = cgin.load_network("les-miserables")
spread_never, spread_default = (
    cgin.complete(novel, 15, "cgin", seed, interval=every).model.H[-15:].std(axis=0).mean()
    for every in (None, 20)
)

# %% tags=["solution"]
say(f"""
    The spread is **{spread_never:.4f}** without sampling and **{spread_default:.4f}** with it. The loss
    does not depend on an isolated missing node's own weights, so only weight decay acts on them. It
    shrinks them to zero, and all such nodes end up alike.
""")


# %% tags=["check"]
def verify(answer, solution):
    hint = "Take the deviation down the rows, with axis=0."
    assert solution.spread_never < solution.spread_default / 10
    assert close(answer.spread_never, solution.spread_never, 0.002), hint
    assert close(answer.spread_default, solution.spread_default, 0.02), hint
