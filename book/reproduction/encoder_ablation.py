# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is GIN the best encoder?
#
# C-GIN is named after its [encoder](glossary). GIN was chosen because no
# [message-passing](glossary#message-passing) network can tell more graphs apart [@xu2019gin]. The paper's
# Figure 6 is an [ablation](glossary) that asks whether this power shows in the scores.
#
# **You will learn** how five popular layers differ, and how to compare them without favouring the
# one that you tuned.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # a name from cgin.load_network, or a file of yours
encoders = ["gin", "gcn", "gat"]  # there are also "tag" and "sgc"
fraction = 0.2  # the share of nodes to hide
repeats = 3  # how many splits
preset = "tuned"  # our training; "released" is the authors', and takes 100 times the epochs
epochs = 500  # how much of the authors' training to watch on the ring
full_size = False  # True also recomputes our stored runs on six networks

# %%
import pandas as pd
import seaborn as sns
from scipy.special import expit

import cgin
from cgin.plots import theme
from cgin.plots.page import show, table

theme.use()

# %% tags=["hide-input"]
import torch
from torch_geometric.nn import GCNConv, GINConv

from cgin.experiments import claims, load_scores
from cgin.experiments.evidence import View
from cgin.methods import method_settings
from cgin.plots.page import folded, say
from cgin.plots.scores import score_panels, select
from cgin.publishing.exercises import close
from cgin.publishing.verdicts import show_ablation, show_claim, show_full_size, show_scores
from cgin.wording.phrases import interval_text, listed, live_contest, stored

# %% [markdown]
# ## Five layers
#
# Each [layer](glossary) gathers a node's neighbours in its own way. All else stays as it is.
#
# | Layer | What a node receives |
# |:--|:--|
# | GIN [@xu2019gin] | The sum of its neighbours, and itself with a learned weight |
# | GCN [@kipf2017] | A mean of itself and its neighbours, weighted by their degrees |
# | GAT [@velickovic2018] | A mean with learned weights, called attention |
# | TAG [@du2017] | Itself, and means over one, two or more steps, each through its own map |
# | SGC [@wu2019] | GCN's mean, taken one or more times |
#
# In our training, TAG and SGC both look two steps out. In the authors' code TAG looks three, and SGC only
# one, which makes it the GCN layer again with other first weights.
#
# We try each encoder on the same [splits](glossary#split). The default network is thirty cliques of ten
# nodes, with a tenth of the edges rewired. To try a sixth encoder, import any layer of torch-geometric,
# such as `SAGEConv`, and add the class to `encoders`.

# %%
graph = cgin.load_network(network, seed)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for encoder in encoders:
        settings = {"preset": preset, "encoder": encoder}
        result = cgin.complete(split.seen, method="cgin", seed=split_seed, **settings)
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        name = encoder.upper() if isinstance(encoder, str) else encoder.__name__
        rows.append(scores.assign(encoder=name, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("region == 'all' and metric == 'auc'")

# %%
style = {"y": "encoder", "errorbar": "sd", "linestyle": "none"}
_, ax = theme.figure()
sns.pointplot(live, x="control", color=theme.CONTROL, label="Control", **style)
sns.pointplot(live, x="value", color=theme.PALETTE["cgin"], label="Score", **style)
ax.set(xlabel="AUC", ylabel=None)
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
means = live.groupby("encoder").value.mean()
show(
    ax,
    caption=f"""Live, with {theme.label(preset).lower()}: mean AUC runs from {means.min():.2f}
    ({means.idxmin()}) to {means.max():.2f} ({means.idxmax()}). Bars are one standard deviation.""",
    alt="AUC and its control with each encoder.",
)

# %% tags=["remove-input"]
say(live_contest(live, "encoder"))
if full_size:
    show_full_size("encoder_ablation")

# %% [markdown]
# Set the gaps between the encoders beside the gap from each [AUC](glossary) to its [control](glossary), which
# is the [lift](glossary). Small gaps take many splits to rank, so we turn to the stored runs.
#
# ## With the authors' training
#
# Here every encoder gets the same settings, those of the authors' code, and we tune none of them.
#
# The paper says that the others *match* GIN's AUC on real networks, and trail it in average precision
# ([AP](glossary)). AP can be computed in two ways, and we test both. *Balanced AP*, as in the paper's text, sets
# the true edges against an equal number of non-edges. *All-pairs AP*, as in its code, sets them against all the
# non-edges, which rewards a method for being right about its very best guesses.

# %% tags=["hide-input"]
theirs = show_ablation("encoder_ablation")
show_claim(8)
assert theirs.ws["GIN"] > 0.8 and theirs.ws.drop("GIN").max() < 0.5

# %% [markdown]
# The first three tests are on [the mean over real networks](verdicts#a-mean-over-networks). Here is each
# network by itself.

# %% tags=["hide-input"]
leads = {}
for metric, name in {"auc": "AUC", "ap": "Balanced AP", "ap_all_pairs": "All-pairs AP"}.items():
    wide = View().table("encoder_ablation", "encoder", metric=metric).drop("ws")
    mean, splits = wide.groupby("network").mean(), wide.groupby("network").size()
    rivals = mean.drop(columns="gin")
    gap = (mean.gin - rivals.max(axis=1)).map("{:+.3f}".format).str.replace("-", "−")
    leads[name] = gap + " (" + rivals.idxmax(axis=1).map(theme.label) + ")"
table(
    pd.DataFrame({"splits": splits} | leads),
    caption="""With the authors' training: GIN's mean score less that of its best rival, which is
    named in brackets. A negative number means that the rival is ahead. From the stored runs above.""",
)
auc = View().table("encoder_ablation", "encoder").groupby("network").mean()
ahead = auc.gin - auc.drop(columns="gin").max(axis=1)
assert ahead[["cora", "power"]].min() > 0.1 and ahead[["bio-s", "co-author"]].abs().max() < 0.02
assert ahead["bio-d"] < -0.02 and auc.loc["power"].drop("gin").max() < 0.6

# %% [markdown]
# So with the authors' training, GIN owes its average lead in AUC and balanced AP to the two sparsest networks, Cora
# and Power. On Power the rivals' AUC is little better than a coin's. On Bio_S and Co-Author the best rival is within
# 0.02 of GIN's AUC, and on Bio_D it is well ahead. All-pairs AP is near zero for every encoder on a sparse network, so
# its average is decided by the three denser ones, where GIN is behind on two.
#
# On the Watts–Strogatz ring, every rival does worse than a coin with the authors' training. The paper reports
# such a fall for GCN, GAT and SGC, but says that TAG keeps up.
#
# ### Why the rivals fail on the ring
#
# Let us run the start of the authors' training, and see what the model says of the pairs that it was shown.

# %%
seen = cgin.hide_nodes(cgin.load_network("ws", seed, n=300), fraction, seed).seen
is_edge, believed = seen.adjacency.toarray() > 0, {}
for layer in ["gin", "gcn"]:
    settings = {"preset": "released", "encoder": layer, "epochs": epochs}
    H = cgin.complete(seen, method="cgin", seed=seed, **settings).model.H[: seen.n_observed]
    P = expit(H @ H.T)
    believed[layer.upper()] = {
        "Observed edges": P[is_edge].mean(),
        "Other pairs": P[~is_edge].mean(),
    }
table(
    pd.DataFrame(believed).T.rename_axis("encoder"),
    caption=f"Live: mean scores of observed pairs, after {epochs:,} epochs of the authors' training.",
)

# %% [markdown]
# A model that has learnt the ring scores the other pairs well below the edges. One that scores both near 1
# has learnt to call every pair an edge. The authors' [loss](glossary) makes that cheap, since it weighs one edge
# as much as thousands of other pairs. Can the rivals get past this easy answer when they are trained another way?
#
# ## A fair contest
#
# Our training was tuned for GIN, which could handicap the other layers. So each of them had a search
# of its own for the settings with the most lift, on seeds that we do not report. It keeps those settings
# as its defaults. They help SGC a good deal, and make little difference to the other three.

# %% tags=["hide-input"]
ours, untuned = load_scores("encoder_ablation"), load_scores("untuned_encoders")
own, borrowed = (select(s).groupby("encoder", sort=False).value.mean() for s in (ours, untuned))
searched = ["learning_rate", "weight_decay", "spread", "negative_weight"]
tuning = pd.DataFrame(
    [vars(method_settings("cgin", encoder=name)) for name in own.index], own.index
)
table(
    tuning[searched].assign(**{"AUC with these": own, "AUC with GIN's": borrowed}),
    caption=f"""Each encoder's defaults in our training, and its mean AUC over five splits of six networks.
    Spread is that of the first weights, and negative weight that of non-edges in the loss. The rivals were
    searched on Co-Author and Bio_D, and GIN on Bio_S too. {stored("untuned_encoders", "encoder_ablation")}""",
    digits=dict.fromkeys(searched, "g"),
)
assert (own - borrowed)["sgc"] > 0.05 and (own - borrowed).drop("sgc").abs().max() < 0.02

# %% [markdown]
# ## With our training, on six networks
#
# We draw AUC and all-pairs AP, and fold balanced AP away with the numbers.

# %% tags=["hide-input"]
for metric, name in {"auc": "AUC", "ap_all_pairs": "all-pairs AP"}.items():
    mean = select(ours, metric=metric).pivot_table("value", "network", "encoder")
    lead = mean.gin - mean.drop(columns="gin").max(axis=1)
    show(
        score_panels(select(ours, metric=metric), by="encoder", share_x=metric == "auc"),
        caption=f"""With our training, GIN has the highest mean {name} on {listed(lead.index[lead > 0])}.
        Five splits, with a fifth hidden. {stored("encoder_ablation")}""",
        alt=f"Six panels of {name} by encoder, one for each network.",
    )
    assert lead.idxmax() == "bio-d" and (lead > 0).all() == (metric == "auc")
    assert metric != "auc" or mean.loc["ws"].max() - mean.loc["ws"].min() < 0.05
    assert metric != "auc" or mean.loc["power"].min() > 0.8
with folded("The numbers"):
    for metric in ["auc", "ap", "ap_all_pairs"]:
        show_scores(select(ours, metric=metric), "network", "encoder", "With our training.")
balanced = select(ours, metric="ap").pivot_table("value", "network", "encoder")
alike, in_balanced, in_all_pairs, *_ = claims.tests_of(8, View("ours"))
assert set(balanced.idxmax(axis=1)) > {"gin"} and alike.found.low > 0.02
assert in_balanced.outcome == in_all_pairs.outcome == "supported"
say(f"""
    **With our training GIN is first in AUC on every network, but not in either AP.** Averaged over the five real
    networks it does lead its best rival: by {interval_text(in_balanced.found)} in balanced AP, and by
    {interval_text(in_all_pairs.found)} in all-pairs AP. The others do not quite match its AUC, which is above their
    mean by {interval_text(alike.found)}.
""")

# %% [markdown]
# With our training, much of GIN's lead comes from Bio_D, the very network on which it trails with the authors'. We
# lack the paper's Figure 6, so we cannot compare the size of its gaps with ours.
#
# On Watts–Strogatz, all five layers now score much alike. So the rivals' failure there comes with the authors'
# training, and is no limit of the layers themselves.
#
# ## Summary
#
# - GIN is a sound choice, but whether it leads depends on the network, the metric and the training.
# - With the authors' training, GIN's rivals fail on the Watts–Strogatz ring and on Power. With ours, all five
#   layers have much the same AUC there.
# - A rival that runs on another method's settings can look far worse than it is. Tune both.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Bio_D is rich in cliques, groups in which every pair is joined. Take a small one, a triangle whose
# nodes hold the numbers 1, 2 and 6. What does each node hold after a GCN layer's mean? And after a
# GIN layer's sum, with $\epsilon = 1$? Leave out the learned maps, and give each answer as a list.

# %% tags=["answer"]
after_gcn, after_gin = None, None

# %% [markdown] tags=["solution"]
# All three nodes average the same three numbers, so one GCN layer makes them identical. GIN counts a
# node's own number twice, and keeps them apart. GCN gives **3, 3, 3**, and GIN **10, 11, 15**.

# %% tags=["solution"]
after_gcn, after_gin = [3, 3, 3], [10, 11, 15]


# %% tags=["check"]
def verify(answer, solution):
    triangle = torch.tensor([[0, 0, 1, 1, 2, 2], [1, 2, 0, 2, 0, 1]])
    h = torch.tensor([[1.0], [2.0], [6.0]])
    gcn, gin = GCNConv(1, 1), GINConv(torch.nn.Identity(), eps=1.0)
    torch.nn.init.ones_(gcn.lin.weight)
    by_gcn, by_gin = (conv(h, triangle).flatten().tolist() for conv in (gcn, gin))
    assert close(answer.after_gcn, by_gcn, 0.01), "GCN's mean includes the node."
    assert close(answer.after_gin, by_gin, 0.01), "A node counts itself 1 + ε times."
