# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does γ matter?
#
# [Rescaling by γ](gamma_rescaling) keeps C-GIN's [draws](glossary#draw) as sparse as the network. The
# paper's Figure 5 asks whether that makes the answer better, and whether a cheaper rule would do.
#
# **You will learn** how to test one part of a method by swapping it out, which is called an
# [ablation](glossary), and which of five rules for γ hold up.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # a name from cgin.load_network, or a file of yours
rules = ["adaptive", "none", "specified", "static", "estimated"]
fraction = 0.2  # the share of nodes to hide
repeats = 3  # how many splits
preset = "tuned"  # our training; "released" is the authors', and takes 100 times the epochs
full_size = False  # True also recomputes our stored runs on the five real networks

# %%
import pandas as pd
import seaborn as sns

import cgin
from cgin.plots import theme
from cgin.plots.page import show

theme.use()

# %% tags=["hide-input"]
from cgin.experiments import claims, load_scores
from cgin.experiments.evidence import View
from cgin.plots.page import folded, say
from cgin.plots.scores import score_panels, select
from cgin.publishing.exercises import close
from cgin.publishing.verdicts import show_ablation, show_claim, show_full_size, show_scores
from cgin.wording.phrases import interval_text, listed, live_contest, span, stored

# %% [markdown]
# ## Five rules
#
# | Rule | γ for each draw |
# |:--|:--|
# | Adaptive | Computed from the current scores. This is C-GIN |
# | None | 1 |
# | Specified | 0.001, whatever the network |
# | Static | Computed at the first draw, then kept |
# | Estimated | Computed as if every score were one half |
#
# The rule decides how many edges are drawn for the missing nodes during training. The experiment is one
# loop: hide some nodes, complete the network under each rule, and score the answer. All rules get the same
# [splits](glossary#split). The default network is thirty cliques of ten nodes, with a tenth of the edges
# rewired.

# %%
graph = cgin.load_network(network, seed)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for rule in rules:
        result = cgin.complete(
            split.seen, method="cgin", seed=split_seed, preset=preset, gamma=rule
        )
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        rows.append(scores.assign(rule=rule, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("region == 'all' and metric == 'auc'")

# %% [markdown]
# Each [AUC](glossary) comes with a [control](glossary), the score of the same answer shuffled. The gap
# between the two is the [lift](glossary): what the method really knows.

# %%
style = {"y": "rule", "errorbar": "sd", "linestyle": "none"}
_, ax = theme.figure()
sns.pointplot(live, x="control", color=theme.CONTROL, label="Control", **style)
sns.pointplot(live, x="value", color=theme.PALETTE["cgin"], label="C-GIN", **style)
ax.set(xlabel="AUC", ylabel="Rule for γ")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
means = live.groupby("rule").value.mean()
show(
    ax,
    caption=f"""Live, with {theme.label(preset).lower()}: mean AUC runs from {means.min():.2f}
    ({means.idxmin()}) to {means.max():.2f} ({means.idxmax()}). Bars are one standard deviation.""",
    alt="AUC and its control under each rule for γ.",
)

# %% tags=["remove-input"]
say(live_contest(live, "rule"))
if full_size:
    show_full_size("gamma_ablation")

# %% [markdown]
# A very small network hides this effect. Les Misérables has few missing nodes, so too many drawn edges do
# it less harm.
#
# ## With the authors' training
#
# The authors' code trains for 15,000 [epochs](glossary#epoch), and draws the missing edges afresh at every
# 200th. We ran each rule that way. The claim is about real networks in general, so it is judged on
# [the mean over networks](verdicts#a-mean-over-networks). The second verdict has
# [our training](gin_autoencoder#three-presets), which is much faster, on the same networks.

# %% tags=["hide-input"]
theirs = show_ablation("gamma_ablation")
show_claim(7)
cost, lowest = (theirs.loc["Adaptive"] - theirs).T, theirs.idxmin()
assert (lowest["co-author"], lowest["bio-d"]) == ("None", "Specified")
assert (cost.loc[["co-author", "bio-s", "bio-d"], "Specified"] > 0.2).all()
assert (View().table("gamma_ablation", "gamma").none.dropna() == 0.5).all()
say(f"""
    An average can hide much, so read the verdict together with the figure. Here is the AUC that each rule loses
    against the adaptive one, on {listed(cost.index)}, with the authors' training.

    - **No γ** loses {span(cost["None"])}. It is the lowest of the five on {listed(lowest.index[lowest == "None"])}.
      Its AUC is exactly 0.5 in every run, which is the score of an answer that ranks all pairs alike.
    - **The specified γ** loses {span(cost.Specified)}. It is the lowest on {listed(lowest.index[lowest == "Specified"])}.
    - **The static γ** loses {span(cost.Static)}, and **the estimated γ** {span(cost.Estimated)}.
""")

# %% [markdown]
# The paper also remarks that the specified γ beats the adaptive one on Bio_D. We did not make that remark one of
# the tests, but the figure shows the reverse: there it is worse than no γ at all. The authors' released code has
# only the adaptive rule, so we cannot check our reading of the specified one against it.
#
# ## With our training

# %% tags=["hide-input"]
ours = load_scores("gamma_ablation")
mean = select(ours).pivot_table("value", "network", "gamma")
show(
    score_panels(select(ours), by="gamma"),
    caption=f"""With our training, a specified γ scores {mean.specified["cora"]:.2f} on Cora but
    {mean.specified["bio-d"]:.2f} on Bio_D. Five splits, with a fifth hidden. We have no published numbers
    to mark. {stored("gamma_ablation")}""",
    alt="Five panels, one for each real network, of AUC under the five rules for γ.",
)
with folded("The numbers, in AUC and all-pairs AP"):
    for metric in ["auc", "ap_all_pairs"]:
        show_scores(select(ours, metric=metric), "network", "gamma", "With our training.")
assert mean.specified.idxmin() == "bio-d" and mean.loc["bio-d"].idxmin() == "specified"
assert (mean.mean()[["static", "estimated"]] - mean.adaptive.mean()).abs().max() < 0.01
assert (mean.adaptive - mean.none).min() > 0.2
assert ((mean.adaptive - mean.specified)[["cora", "power"]] < 0.03).all()
assert ((mean.adaptive - mean.specified).drop(["cora", "power"]) > 0.2).all()
on_five = claims.tests_of(7, View("ours"))[0]
assert (on_five.outcome, on_five.quantity) == ("supported", "specified − none")
say(f"""
    With our training, and averaged over all five networks, leaving γ out is worst. The next lowest rule is the
    specified γ, whose AUC is higher by {interval_text(on_five.found)}. On Bio_D alone, their order is reversed.
""")

# %% [markdown]
# With our training, two details differ from the paper's account.
#
# - **A static γ does as well as the adaptive one.** Our training is short, so γ has little time to move.
# - **A specified γ works only where 0.001 happens to suit the network**, as it does Cora and Power, the two
#   sparsest. On Bio_D, the densest, it is far too small. Most missing nodes then draw no edge, and
#   [a node with no edges gets no information](interval_ablation).
#
# ## Summary
#
# - Without γ, the drawn edges drown the real ones. Under either training, C-GIN then scores far worse on every
#   network.
# - γ need only be about right. A rule that knows the network's density will do.
# - A fixed 0.001 fails on Co-Author, Bio_S and Bio_D, under either training. Leaving γ out is the worst rule on
#   average, but on Bio_D the fixed value is worse still.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Choose a constant that *does* suit Les Misérables with 15 nodes missing. Work out `my_gamma` from
# the network's density alone, so that `gamma="specified"` draws about as many edges as the adaptive
# rule.

# %% tags=["answer"]
my_gamma = None

# %% [markdown] tags=["solution"]
# An unknown pair scores about one half, so it is drawn with probability $\gamma / 2$. That should
# equal the density: the share of the adjacency matrix's cells that hold a 1. This is the estimated rule.

# %% tags=["solution"]
novel = cgin.load_network("les-miserables")
density = 2 * novel.number_of_edges() / len(novel) ** 2
my_gamma = 2 * density

# %% tags=["solution"]
say(f"The density is {density:.3f}, so γ should be about **{my_gamma:.2f}**.")


# %% tags=["check"]
def verify(answer, solution):
    hint = "A pair that scores one half is drawn with probability γ / 2."
    assert close(answer.my_gamma, solution.my_gamma, 0.03), hint
