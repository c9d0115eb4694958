# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Real networks
#
# No simple rule made a web of genes or a power grid. Does C-GIN still beat its rivals there? This is
# the main result of @zhang2022, their Table 3, and this chapter sets our results beside every cell of it.
#
# **You will learn**
#
# - which method wins on five real networks, in each region of the unknown pairs;
# - how the score moves in the course of training, and with the metric or the share hidden;
# - where our figures differ from the published ones, and what we can say about why.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # or a file, or one that downloads, such as "co-author"
methods = ["pa", "random-de", "g-gcn", "cgin"]
fraction = 0.2  # the share of nodes to hide
repeats = 3  # how many splits
preset = "tuned"  # our training; "released" is the authors', and is far slower
full_size = False  # True also downloads all five networks, and recomputes our stored runs

# %%
import pandas as pd
import seaborn as sns

import cgin
from cgin.experiments import both_trainings, load_results, load_scores, published
from cgin.plots import theme
from cgin.plots.page import show, table

theme.use()

# %% tags=["hide-input"]
import networkx as nx
import numpy as np

from cgin.experiments.claims import OU, UU
from cgin.experiments.evidence import View
from cgin.experiments.inference import t_interval
from cgin.experiments.results import tidy_curves
from cgin.plots.networks import draw, layout
from cgin.plots.page import folded, say
from cgin.plots.scores import score_panels, select
from cgin.publishing.exercises import close
from cgin.publishing.verdicts import entries, show_claim, show_full_size, show_scores
from cgin.wording.phrases import live_contest, span, stored

# %% [markdown]
# ## Two kinds of lost edge
#
# The paper scores the [inverted L](glossary) as a whole, and then its two regions apart.

# %%
novel = cgin.hide_nodes(cgin.load_network("les-miserables"), 0.2, seed)
hidden = set(novel.hidden)
one_end = [(u, v) for u, v in novel.graph.edges if (u in hidden) != (v in hidden)]
both_ends = [(u, v) for u, v in novel.graph.edges if u in hidden and v in hidden]

# %% tags=["hide-input"]
fig, axes = theme.figure(1, 2, height=3, sharex=True, sharey=True)
for ax, region, lost in zip(axes, [OU, UU], [one_end, both_ends], strict=True):
    title = f"{theme.label(region)}\n{len(lost)} edges"
    draw(ax, nx.compose(novel.observed, nx.Graph(lost)), layout(novel.graph), hidden, title)
show(
    fig,
    caption="""The edges (pink) that *Les Misérables* loses with a fifth of its nodes. Those on the left have one
    observed end. Those on the right have none, so they are the harder to find.""",
    alt="A network drawn twice: with the lost edges that have one hidden end, and those that have two.",
)

# %% [markdown]
# ## A small version, live
#
# The paper's networks must be downloaded. So by default we use a generated stand-in for a network of co-authors:
# thirty cliques of ten nodes, with a tenth of the edges rewired. All methods get the same
# [splits](glossary#split). As in the paper, KronEM sits this one out.

# %%
graph = cgin.load_network(network, seed)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for method in methods:
        settings = {"preset": preset} if method in ("cgin", "g-gcn") else {}
        result = cgin.complete(split.seen, method=method, seed=split_seed, **settings)
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        rows.append(scores.assign(method=method, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("metric == 'auc'")

# %%
summary = live.groupby(["region", "method"])[["value", "control", "lift"]].mean()
table(
    summary.rename(columns={"value": "auc"}),
    caption=f"""Live: mean [AUC](glossary), its shuffled [control](glossary), and the
    [lift](glossary) between them. C-GIN and G-GCN have {theme.label(preset).lower()}.""",
    digits=2,
)

# %% tags=["remove-input"]
say(live_contest(select(live[live.method.isin(["cgin", "random-de"])]), "method"))
if full_size:
    show_full_size("real_networks")

# %% [markdown]
# Random-De is pure noise, so a method must first beat it over all unknown pairs. To rank close rivals takes more
# runs, above all between missing nodes, where edges are few.
#
# ## Table 2: the networks
#
# Co-Author joins network scientists who wrote a paper together [@newman2006]. Bio_S and Bio_D join
# associated genes, one sparsely and one densely [@rossi2015]. Power is an electricity grid
# [@dembart1981], and Cora joins papers that cite each other [@mccallum2000]. First, are
# [our files](data) the authors'? They are, given that the paper cuts clustering at four places and does not round it.

# %%
table_2 = pd.DataFrame(  # from the paper's first version
    {
        "nodes": [379, 924, 636, 1723, 2708],
        "edges": [914, 3239, 3959, 2394, 5278],
        "clustering": [0.7412, 0.6051, 0.4712, 0.0759, 0.2406],
    },
    index=pd.Index(["co-author", "bio-s", "bio-d", "power", "cora"], name="network"),
)
measured = load_results("network_table").set_index("network").loc[table_2.index]
assert ((measured[table_2.columns] - table_2).abs() < 0.0001).all(axis=None)
table(measured[[*table_2, "density"]], "Our files, which agree with the paper's Table 2.", digits=4)

# %% [markdown]
# ## Table 3: who wins?
#
# C-GIN appears twice in the next figure. *The authors' training* is that of their released code, which runs for
# 15,000 [epochs](glossary#epoch), and the verdicts on the paper rest on it. *Our training* has
# [settings of our own](gin_autoencoder#three-presets), and takes about a second. [G-GCN](glossary) likewise
# appears as its own authors train it, and as we do.

# %% tags=["hide-input"]
THEIRS, OURS = "C-GIN, authors' training", "C-GIN, our training"
stored_runs, provenance = entries("real_networks"), stored("released_tables", "real_networks")
marks = published().merge(
    stored_runs.query("preset != 'tuned'")[["method", "entry"]].drop_duplicates()
)


def show_region(region):
    """Draw one region of Table 3. PA predicts nothing between missing nodes."""
    chosen = select(stored_runs, region).query("method != 'pa' or region != @UU")
    show(
        score_panels(chosen, by="entry", published=marks[marks.region == region]),
        caption=f"""{theme.label(region)}, on the first five splits, with a fifth hidden. The grey line from the
        control to the mean is the lift. Published values are from the paper's first version. {provenance}""",
        alt=f"{theme.label(region)}: each method's AUC on five networks, its control and the paper's.",
    )
    show_scores(chosen, "network", "entry", f"{theme.label(region)}, on the same splits.")


show_region("all")
auc, lift = (
    select(stored_runs).pivot_table(column, "network", "entry") for column in ("value", "lift")
)
clustered, sparse = ["co-author", "bio-s", "bio-d"], ["power", "cora"]
assert (
    lift[THEIRS][clustered].min() > lift[THEIRS][sparse].max() and (auc[OURS] > auc[THEIRS]).all()
)
say(f"""
    Over all unknown pairs, C-GIN's AUC runs {span(auc[THEIRS])} with the authors' training, and
    {span(auc[OURS])} with our training, which is higher on every network.
    The controls show how much of that is skill. With the authors' training, the lift
    runs {span(lift[THEIRS][clustered])} on the three clustered networks, but {span(lift[THEIRS][sparse])} on Power
    and Cora. A hidden node there has few edges, and even noise can be [matched](glossary#matching) to a few edges:
    Random-De scores {auc["Random-De"]["power"]:.2f} on Power.
""")

# %% [markdown]
# ### Between missing nodes
#
# The paper's strongest claim is about the harder region. The size of C-GIN's lead there depends on the scoring, and
# [the verdicts](verdicts#do-the-verdicts-hinge-on-our-choices) show what other choices do to each claim.

# %% tags=["remove-input"]
show_claim(3)
with folded("This region's scores and controls"):
    show_region(UU)

# %% [markdown]
# ### From missing to observed nodes

# %% tags=["remove-input"]
show_claim(4)
with folded("This region's scores and controls"):
    show_region(OU)

# %% [markdown]
# ## The score along training
#
# The authors' code prints a score as it trains, and the paper does not say which one it reports. We judge
# on the last. To pick the best epoch one would need the hidden edges, which a real user does not have.

# %% tags=["hide-input"]
curves = tidy_curves(load_results("released_tables").query("method == 'cgin' and fraction == 0.2"))
course = curves.query("region == 'all'").pivot_table("value", "epoch", "network")
target = marks.query("region == 'all' and method == 'cgin'").set_index("network").auc
fig, axes = theme.figure(2, 3, height=4.6, sharex=True, sharey=True)
for ax, name in zip(axes.flat, table_2.index, strict=False):
    own, style = (
        curves.query("region == 'all' and network == @name"),
        {"errorbar": "sd", "legend": False, "ax": ax},
    )
    sns.lineplot(own, x="epoch", y="value", color=theme.PALETTE["cgin"], label="AUC", **style)
    sns.lineplot(own, x="epoch", y="control", color=theme.CONTROL, label="Control", **style)
    ax.axhline(target[name], color=theme.INK, linestyle="--", linewidth=1, label="Published")
    ax.set_xscale("symlog", linthresh=200, linscale=0.4)
    ax.set_xticks([0, 200, 2000, 15_000], ["0", "200", "2k", "15k"])
    ax.set(title=theme.label(name), xlabel="Epoch", ylabel="AUC", xlim=(-50, 22_000))
    ax.tick_params(labelbottom=True)
axes[-1, -1].set_axis_off()
axes[-1, -1].legend(*ax.get_legend_handles_labels(), loc="center")
worst = (course.max() - course.iloc[-1]).idxmax()
show(
    fig,
    caption=f"""C-GIN's AUC over all unknown pairs, during the authors' training. On {theme.label(worst)} it reaches
    {course[worst].max():.3f}, and ends at {course[worst].iloc[-1]:.3f}. No edges are drawn until epoch 200. Bands are
    one standard deviation over five splits. {stored("released_tables")}""",
    alt="Five panels of AUC and its control against the epoch, with the published value dashed.",
)

# %% [markdown]
# The package has a third [preset](glossary), `paper`: the model as the paper's text describes it. It scores lowest.
# But the text gives no training settings, and those that we borrowed from the code may not suit that model. So we
# judge the paper on its code.

# %%
runs = load_scores("presets").query("region == 'all' and matching == 'one-step'")
runs = runs[runs.metric == "auc"]
presets = runs.groupby("preset").agg(auc=("value", "mean"), control=("control", "mean"))
table(presets, "C-GIN's mean AUC on Co-Author, over all unknown pairs of five stored splits.")

# %% [markdown]
# ## Other metrics, and other shares hidden
#
# The paper sends its readers to a supplement for average precision ([AP](glossary)), and for 10% and 30% hidden.
# We do not have that supplement, so these figures have no published ones beside them. Its *balanced* AP sets the
# edges against an equal number of non-edges. The *all-pairs* AP of the authors' code sets them against all the non-edges.

# %%
overall = load_scores("real_networks").query("region == 'all' and matching == 'one-step'")
fifth = overall.query("method == 'cgin' and fraction == 0.2")
by_metric = fifth.pivot_table("value", "network", "metric", sort=False)
table(
    by_metric,
    caption="""C-GIN with our training, and a fifth hidden: a high AUC does not promise a reliable
    list of edges. These are means of five stored splits, over all unknown pairs. Their controls
    are in the dropdown below.""",
)

# %% tags=["hide-input"]
assert (
    presets.auc.idxmin() == "paper"
    and by_metric.auc.min() > 0.85
    and by_metric.ap_all_pairs.min() < 0.25
)
with folded("Every method, with 10%, 20% and 30% hidden"):
    for metric in ["auc", "ap", "ap_all_pairs"]:
        own = select(overall, metric=metric).assign(hidden=overall.fraction.map("{:.0%}".format))
        show_scores(
            own, ["network", "hidden"], "method", f"With our training. {stored('real_networks')}"
        )

# %% [markdown]
# ## Where we differ from the paper

# %%
keys = ["method", "region", "network"]
runs = both_trainings("real_networks").query("matching == 'one-step' and metric == 'auc'")
beside = published().query("table == 3").groupby(keys).auc.mean().to_frame("published")
for training, own in runs.groupby("training", sort=False):
    means = own.groupby(keys)[["value", "control"]].mean()
    beside[training], beside[f"{training}: control"] = means.value, means.control
far = beside[runs.training.unique()].sub(beside.published, axis=0).abs() > 0.05
legend = """Published values are from the paper's first version, and the others are means of five
stored splits. Bold is more than 0.05 from the published value. PA and Random-De do not train."""
missed = far["The authors' training"]
table(beside[missed], f"The AUCs of Table 3 that the authors' training misses. {legend}", bold=far)

# %% tags=["hide-input"]
with folded("Every published cell, beside both trainings"):
    table(beside, f"All the AUCs of Table 3. {legend} {provenance}", bold=far)
gap = beside["The authors' training"] - beside.published
step = beside.published["g-gcn", OU] - beside.published["g-gcn", "all"]
assert set(gap.index[missed]) == {  # the list below accounts for each of these
    *[("cgin", region, name) for region in ("all", OU) for name in sparse],
    *[("cgin", UU, "power"), ("cgin", UU, "bio-s"), ("random-de", UU, "co-author")],
    *[("g-gcn", "all", "bio-d"), ("g-gcn", OU, "bio-d"), ("g-gcn", OU, "co-author")],
    *[("pa", "all", "bio-s"), ("pa", OU, "bio-d")],
}
assert (
    gap["cgin"][:, "power"].min() > 0
    and gap["cgin"][:, "cora"].min() > 0 > gap["cgin", UU, "bio-s"]
)
assert course[sparse].iloc[:-1].gt(target[sparse]).any().all() and step.idxmax() == "co-author"
assert (
    gap["g-gcn", OU, "co-author"] < 0 < min(gap["g-gcn", "all", "bio-d"], gap["g-gcn", OU, "bio-d"])
)
assert (
    max(gap["pa", "all", "bio-s"], gap["random-de", UU, "co-author"]) < 0 < gap["pa", OU, "bio-d"]
)
assert (beside["Our training"] > beside["The authors' training"])["cgin"].all()
say(
    f"With the authors' training, {(~missed).sum()} of the table's {len(missed)} AUCs come back to within 0.05."
)

# %% [markdown]
# Random-De has nothing to tune, so a fault in our splits, matching or AUC should show there. Over all unknown pairs
# it is close to the paper on every network. We therefore look to the methods for the gaps, all with the authors'
# training.
#
# - **C-GIN is above the paper on Power**, in both regions and over all unknown pairs. So it is on Cora, from missing
#   to observed nodes and over all unknown pairs. On both networks, its score over all unknown pairs passes the
#   published one on the way up. So the paper may report an earlier epoch there, though we cannot know.
# - **C-GIN is below the paper on Bio_S**, between missing nodes. That is its only miss on the three clustered networks.
# - **G-GCN is above the paper on Bio_D**, from missing to observed nodes and over all unknown pairs. The paper does
#   not say how it trained G-GCN. This stronger rival makes claim 4 harder to meet there.
# - **G-GCN is below the paper on Co-Author**, from missing to observed nodes. We cannot explain that published
#   figure. It exceeds G-GCN's score over all unknown pairs by more than on any other network, and the paper's later
#   text names C-GIN the winner of this cell.
# - **PA is below the paper on Bio_S** over all unknown pairs, which depends on our choice to give pairs of missing
#   nodes 0. From missing to observed nodes it is close on Bio_S, but above the paper on Bio_D, which is unexplained.
# - **Random-De is below the paper on Co-Author**, between missing nodes.
#
# Few edges join two missing nodes, as the exercise shows, so five splits give only a rough mean there. Two of those
# misses are on networks for which [our plan](verdicts#the-plan) has more splits.

# %% tags=["hide-input"]
between, rows = View().table("real_networks", region=UU), []
for method, name in [("cgin", "bio-s"), ("random-de", "co-author")]:
    found, theirs = t_interval(between[method][name]), beside.published[method, UU, name]
    rows.append(
        f"- {theme.label(method)} on {theme.label(name)} has a mean AUC of {found.mean:.3f} over {found.n} splits, "
        f"with a 95% interval from {found.low:.3f} to {found.high:.3f}. The published {theirs:.3f} lies "
        f"{'inside' if found.low <= theirs <= found.high else 'outside'} it."
    )
say("\n".join(rows))
closed = between.groupby("network").mean().unstack() - beside["The authors' training"][:, UU]
assert (
    closed["cgin", "bio-s"] < 0
    and 0.4 < closed["random-de", "co-author"] / -gap["random-de", UU, "co-author"] < 0.6
)

# %% [markdown]
# So about half of Random-De's miss was our own bad luck, and the published figure, a mean of five runs, has an error
# too. C-GIN's miss on Bio_S does not shrink with more splits, and we cannot explain it.
#
# ## Summary
#
# - Most of Table 3 comes back under the authors' training. With our training, C-GIN's AUC is higher still, in
#   each region.
# - Who wins depends on the region, so claims 3 and 4 have a verdict each.
# - Over all unknown pairs, C-GIN's lift is larger on the clustered networks than on Power and Cora. Raw AUCs hide that.
# - A high AUC can go with a low all-pairs AP.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# Scores between missing nodes vary widely from run to run. Co-Author has 379 nodes and 914 edges, and
# we hide 76 of the nodes. On average, how many edges have both ends hidden?

# %% tags=["answer"]
expected = None

# %% [markdown] tags=["solution"]
# An edge's first end is hidden with chance 76/379, and then its second with chance 75/378. That leaves
# about **36** edges, against as many sampled non-edges. An AUC from so few can easily be off by 0.05.

# %% tags=["solution"]
expected = 914 * (76 / 379) * (75 / 378)


# %% tags=["check"]
def verify(answer, solution):
    # Only the counts matter, so a random network of the same size will do.
    stand_in, rng = nx.gnm_random_graph(379, 914, seed=0), np.random.default_rng(0)
    drawn = [stand_in.subgraph(rng.permutation(379)[:76].tolist()).size() for _ in range(200)]
    assert close(solution.expected, np.mean(drawn), 2.5)
    hint = "Multiply the edges by the chance that both ends are hidden."
    assert close(answer.expected, solution.expected, 1), hint
