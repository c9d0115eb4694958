# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Completing networks
#
# A map of who knows whom seldom holds everyone. C-GIN is a graph neural network that infers the absent nodes
# [@zhang2022; @zhang2024]. We rebuilt it, tested its authors' claims, and went further.
#
# **Start here:** students at [the problem](problem_setup), researchers at [the verdicts](verdicts) or
# [the benchmark](benchmark), analysts at [your own network](your_network), and lecturers at
# [the teaching page](teaching).

# %% tags=["remove-input"]
from scipy.stats import gmean

from cgin.experiments import claims, load_results, load_scores
from cgin.experiments.evidence import View
from cgin.experiments.results import unfold
from cgin.plots.networks import draw, layout
from cgin.plots.page import say, show
from cgin.plots.scores import select
from cgin.publishing.verdicts import show_verdicts
from cgin.wording.phrases import listed

tests = {number: claims.tests_of(number) for number in claims.CLAIMS}
outcomes = [test.outcome for own in tests.values() for test in own]
held, failed = outcomes.count("supported"), outcomes.count("contradicted")
scored = select(load_scores("what_the_score_measures"))
noise = scored.query("network == 'erdos-renyi' and method == 'cgin'").value.mean()
rivals = load_scores("masked_completion")
all_pairs, balanced = (
    select(rivals, metric=metric).pivot_table("lift", "network", "method").eval("masked / cgin")
    for metric in ("ap_all_pairs", "ap")
)
auc = select(rivals).pivot_table("value", "network", "method")
assert (
    held and failed and noise > 0.7 and all_pairs.min() > 1 and gmean(balanced) < gmean(all_pairs)
)
gaps = unfold(load_results("real_gap_estimates"), ["statistic"], ["truth", "observed", "estimate"])
errors = (
    (gaps[["observed", "estimate"]].div(gaps.truth, axis=0) - 1).abs().groupby(gaps.told).mean()
)
worth, betas = errors.estimate / errors.observed, gaps.groupby("case").beta.first()
assert worth["uniform"] > 1 > worth["count"]
say(f"""
    **Nodes do not go missing at random.** In {(betas < 0).sum()} of {len(betas)} [real gaps](real_gaps), the missing had
    fewer ties than the rest. There, statistics that are corrected as if nodes went at random, as the paper supposes, have
    {worth["uniform"]:.1f} times the relative error of no correction. Our default leaves {worth["count"]:.2f} of that error.

    The other findings are for *simulated* gaps: we hid nodes at random from networks that we know in full.

    - **The paper holds in part.** Of {len(outcomes)} tests of its claims, with the authors' training, {held} support it
      and {failed} contradict it. The rest are tied or open.
    - **Its score flatters.** On that score, the [AUC](glossary), a coin gets 0.5. With our faster training, C-GIN gets
      {noise:.2f} on a random network, where [nothing can be predicted](what_the_score_measures). So we report the
      [lift](glossary): how far a score is above what luck gives.
    - **The best guesses of [our own method](masked_completion) are more often right.** On {len(auc)} real networks, its
      lift in [all-pairs AP](glossary), which rewards a ranking's very top, is {gmean(all_pairs):.1f} times that of
      C-GIN with our training. The paper's scores show much less. Its lift in [balanced AP](glossary) is
      {gmean(balanced):.2f} times C-GIN's, and is the lower on {(balanced < 1).sum()} of the networks. Its AUC is
      the lower on {(auc.masked < auc.cgin).sum()}.
""")

# %% [markdown]
# Every chapter is a notebook that you can rerun, once you [install the package](install).
#
# ## The experiment
#
# To test a method, take a network that is known in full, hide some of its nodes, and ask for them back.

# %% tags=["parameters"]
seed = 0
fraction = 0.2  # the share of nodes to hide

# %%
import pandas as pd

import cgin
from cgin.plots import theme
from cgin.plots.page import table

theme.use()
graph = cgin.load_network("les-miserables")
split = cgin.hide_nodes(graph, fraction, seed)
result = cgin.complete(split.seen, seed=seed)  # our own method; method="cgin" is the paper's
completed = result.sample(seed)  # one plausible whole network

# %% tags=["hide-input"]
places = layout(graph)
fig, axes = theme.figure(1, 3, height=2.1, sharex=True, sharey=True)
draw(axes[0], graph, places, split.hidden, "The truth", size=10)
draw(axes[1], split.observed, places, title="What we see", size=10)
seen = {node: places[node] for node in split.observed}
draw(axes[2], completed, seen, title="One completion", size=10)
show(
    fig,
    caption="""The characters of *Les Misérables*. Some are hidden (pink squares), then inferred by our method.
    An inferred node that drew no tie has no place in the network, and stands in a row below it.""",
    alt="A network drawn three times: whole, without its hidden nodes, and with inferred ones.",
)

# %% [markdown]
# ## The verdicts
#
# We judge each claim with *the authors' training*, which is that of their code, and again with *our training*, which
# is much faster. A claim is *reproduced* if all its tests support it, and holds *partly* if only some do. A test is
# *tied* when the difference is surely too small to matter, and *open* when our runs cannot tell.
# [The full account](verdicts#the-rule) has the rule.
#
# C-GIN has three rivals. **PA** attaches missing nodes to the best connected ones, **KronEM** fits a self-similar
# model of the whole network, and **G-GCN** is another graph neural network. C-GIN's **gain** is its lead over noise.
# **Reachable CC** is the paper's measure of local order, and **γ** is the factor that keeps C-GIN's guesses sparse.


# %% tags=["remove-input"]
def where(number):
    """Name the networks on which a claim's winner does win, and say what happens on the others."""
    found = claims.evidence(number).set_index("outcome").statement.str.split(" on ").str[-1]
    words = {"supported": "Holds", "tied": "A tie", "contradicted": "Fails", "open": "Open"}
    return " ".join(f"{words[o]} on {listed(found[[o]])}." for o in words if o in found)


trend = {"supported": "as claimed", "contradicted": "the opposite", "open": "no sure trend"}
rise, fall = (trend[test.outcome] for test in tests[6])
gamma = View().table("gamma_ablation", "gamma")
cost = gamma.rsub(gamma.adaptive, axis=0).groupby("network").mean()
assert {t.outcome for t in [*tests[2], *tests[5], tests[8][3], *tests[10]]} == {"supported"}
assert tests[8][4].found.low > 0.3 and min(test.found.mean for test in tests[10]) > 0.99
in_ap = {
    "supported": "GIN has the best balanced AP",
    "tied": "a rival ties with it in balanced AP",
    "contradicted": "a rival has a better balanced AP",
    "open": "our runs cannot tell whether it has the best balanced AP",
}
most_moved = max(abs(test.found.mean) for test in tests[9])
findings = {
    2: "It does, and it improves when only the newest nodes are hidden.",
    5: "The gain does fall with rewiring, to about zero.",
    6: f"To observed nodes, {rise}. Between missing ones, {fall}.",
    7: f"Averaged over {len(cost)} networks, leaving γ out loses {cost.none.mean():z.2f} of AUC, the paper's fixed "
    f"value {cost.specified.mean():z.2f}, and computing it only once {cost.static.mean():z.2f}.",
    8: "Only GIN learns a ring network, though the paper says that one rival does too. "
    f"Averaged over real networks, {in_ap[tests[8][1].outcome]}.",
    9: f"Averaged over two networks, it moves the AUC by at most {most_moved:.3f}. Single runs vary widely.",
    10: "It gets nearly every node right.",
}
show_verdicts(findings | {number: where(number) for number in (1, 3, 4)})

# %% [markdown]
# ## Try it
#
# Can a completion tell which of the nodes that we see have lost the most ties? *Les Misérables* is too small to judge,
# so we take a generated network of about a thousand nodes. The simple guess is that a node which shows many ties has
# also lost many, so we set that beside it.

# %%
large = cgin.hide_nodes(cgin.load_network("forest-fire", seed), fraction, seed)
lost = pd.DataFrame({"seen": dict(large.observed.degree)}).rename_axis("node")
lost["true"] = pd.Series(dict(large.graph.degree)) - lost.seen
lost["expected"] = cgin.complete(large.seen, seed=seed).expected_missing_degree

# %% tags=["hide-input"]
top = 20
most = lost.true >= lost.true.nlargest(top).min()  # with any that tie for the last place
ours, simple = (lost[guess].nlargest(top).index for guess in ("expected", "seen"))
fig, ax = theme.figure(height=3.2)
ax.axline((0, 0), slope=1, color=theme.INK, linestyle="--", linewidth=1, label="Exactly right")
ax.scatter("expected", "true", data=lost.drop(ours), s=10, color=theme.CONTROL, label="The rest")
ax.scatter(
    "expected", "true", data=lost.loc[ours], s=18, color=theme.MISSING, label=f"Our top {top}"
)
ax.set(xlabel="Lost ties that our method expects", ylabel="Ties truly lost")
ax.legend()
show(
    fig,
    caption=f"""A dot for each of the {len(lost):,} observed nodes. Of the {top} that our method ranks highest,
    {most[ours].sum()} are among the {most.sum()} that truly lost the most. Of the {top} that show the most ties,
    {most[simple].sum()} are.""",
    alt="The number of ties that each node truly lost, against the number that our method expects.",
)
worst = lost.assign(rank=lost.expected.rank(ascending=False).astype(int)).nlargest(5, "true")
headings = {"true": "Truly lost", "expected": "We expect", "rank": "Our rank"}
table(
    worst[list(headings)].rename(columns=headings),
    caption=f"The five nodes that truly lost the most ties, and our rank for each among all {len(lost):,}.",
    digits={"Truly lost": 0, "We expect": 1},
)

# %% [markdown]
# The paper scores the inferred ties themselves. Even noise scores well above a coin, because the scorer is free to
# [match](glossary#matching) each inferred node to the hidden one that it fits best. So every score in this book has a
# [control](glossary), the score of the same answer shuffled. Only the [lift](glossary) between them is skill.

# %%
rows = []
for split_seed in range(seed, seed + 3):
    cliques = cgin.load_network("cliques", split_seed)  # 30 groups of 10 friends
    problem = cgin.hide_nodes(cliques, fraction, split_seed)
    for method in ["random-de", "cgin"]:
        result = cgin.complete(problem.seen, method=method, seed=split_seed)
        scores = cgin.evaluate(result, problem, split_seed, matchings=["one-step"])
        rows.append(scores.assign(method=method))
live = pd.concat(rows).query("region == 'all' and metric == 'auc'")
means = live.groupby("method")[["value", "control", "lift"]].mean()
table(
    means.rename(columns={"value": "auc"}),
    caption="C-GIN with our training, and Random-De, which is pure noise. Means over the splits.",
    digits=2,
)
