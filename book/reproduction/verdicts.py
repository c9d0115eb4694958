# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Verdicts
#
# Does the paper hold? We read ten claims from it, turned each into tests, and let one rule judge them.
#
# Each claim is judged twice. The first verdict is on the paper, and uses *the authors' training*: C-GIN is
# trained as its authors' code trains it, and so is its rival [G-GCN](glossary). The second uses *our training* of
# both, which is much faster and is the package's default. The two have the same networks.
#
# A claim is *reproduced* if all its tests support it, and holds *partly* if only some do.
#
# **You will learn** the verdicts, how far they depend on our choices, and every place where we
# departed from the paper or had to guess what it meant.

# %% tags=["parameters"]
seed = 0
network = "cliques"  # for the live example of the rule; a file will do too
first = "copy"  # the method that is said to be better
second = "random-de"  # and its rival
fraction = 0.2  # the share of nodes to hide
repeats = 5  # how many splits
margin = 0.02  # a difference in AUC that does not matter

# %%
import numpy as np
import pandas as pd
from scipy import stats

import cgin
from cgin.experiments import claims
from cgin.experiments.evidence import View
from cgin.plots.page import table

# %% tags=["hide-input"]
from dataclasses import replace
from functools import cache

from cgin.experiments import plan
from cgin.experiments.evidence import TRAININGS
from cgin.experiments.inference import ALIKE, Test, t_interval, verdict
from cgin.experiments.store import read_rows
from cgin.locations import results_folder
from cgin.plots import theme
from cgin.plots.page import folded, say, show
from cgin.publishing.exercises import close
from cgin.publishing.verdicts import show_verdicts, tests_table
from cgin.wording.phrases import interval_text, listed, live_difference, stored

theme.use()
show_verdicts()
with folded("Every test"):
    for number, claim in claims.CLAIMS.items():
        table(tests_table(number), f"Claim {number}: {claim.text}.")

# %% [markdown]
# With the authors' training, these statements are contradicted:

# %% tags=["remove-input"]
against = [
    f"- [Claim {number}]({claim.chapter}#claim-{number}): “{test.statement}.” "
    f"We find that {test.quantity} is {interval_text(test.found)}."
    for number, claim in claims.CLAIMS.items()
    for test in claims.tests_of(number)
    if test.outcome == "contradicted"
]
say("\n".join(against))

# %% [markdown]
# A statement that two things are alike can also fail because GIN does *better* than claimed.
#
# These verdicts use the paper's own score, except that we match [KronEM](glossary) like every other method. A
# verdict of *reproduced* says that we see what the authors saw.
# [What that score measures](what_the_score_measures) is a separate question.
#
# ## The rule
#
# Scores vary from [split](glossary) to split, often by more than two methods differ. So all methods get the same
# splits, and we subtract their scores split by split. This is a *paired t-test*. Here is one, live.

# %%
graph = cgin.load_network(network, seed)
rows = []
for split_seed in range(seed, seed + repeats):
    split = cgin.hide_nodes(graph, fraction, split_seed)
    for method in [first, second]:
        result = cgin.complete(split.seen, method=method, seed=split_seed)
        scores = cgin.evaluate(result, split, split_seed, matchings=["one-step"])
        rows.append(scores.assign(method=method, seed=split_seed))
live = pd.concat(rows, ignore_index=True).query("region == 'all' and metric == 'auc'")

# %%
auc = live.pivot_table("value", "seed", "method")
lower, upper = stats.ttest_rel(auc[first], auc[second]).confidence_interval(0.95)
if lower > 0:
    outcome = "supported"
elif upper <= 0:
    outcome = "contradicted"
elif -margin < lower and upper < margin:
    outcome = "tied"
else:
    outcome = "open"
print(f'"{first} beats {second}" is {outcome}.')

# %% tags=["hide-input"]
lead, names = auc[first] - auc[second], [theme.label(first), theme.label(second)]
ours = Test("", "", t_interval(lead), above=0, contest=True)
assert margin != ALIKE or ours.outcome == outcome
fig, (left, right) = theme.figure(1, 2, height=2.8)
left.plot(names, auc[[first, second]].T, "o-", color=theme.CONTROL)
left.set(ylabel="AUC", xlim=(-0.4, 1.4), title="A line for each split")
right.plot(["Each split"] * repeats, lead, "o", color=theme.CONTROL)
right.plot(["95% interval"] * 3, [lower, lead.mean(), upper], "_-", color=theme.INK, ms=12)
right.axhline(0, color=theme.INK, linestyle="--", linewidth=1)
right.set(ylabel=" − ".join(names), xlim=(-0.5, 1.5), title="Their differences")
show(
    fig,
    caption="Live. The interval is for the mean of the differences. A method that trains has our training.",
    alt="Paired scores of two methods, and their differences with a confidence interval.",
)
say(live_difference("the difference", lead))
assert (ALIKE, claims.ABOUT_ZERO) == (0.02, 0.05)

# %% [markdown]
# Each of the book's tests names a difference, and the range in which the claim puts it. The test is *supported* if
# the whole 95% interval lies in that range, and *contradicted* if none of it does. A statement that one thing beats
# another is otherwise *tied* if the whole interval lies within 0.02 of zero. Any other test is *open*.
#
# - "Best" means above the rival with the highest mean.
# - "Matches", "can serve" and "matters little" allow 0.02 of [AUC](glossary). "About zero" allows 0.05.
# - A claim about real networks in general is tested on [the mean over networks](verdicts#a-mean-over-networks).
# - Claim 6 compares networks, so its interval is that of a slope through the networks' means.
#
# Both trainings are held to the same tests and margins, except that ours is too short for claim 9's interval of 200.
# We do not correct for making many tests, so treat an interval that barely clears its bound with care. The verdict
# then follows from a claim's tests.
#
# | Verdict | Its tests |
# |:--|:--|
# | Reproduced | All are supported |
# | Partly | At least one is supported, and at least one is tied, open or contradicted |
# | Not reproduced | None is supported, and at least one is contradicted |
# | Tied | All are tied |
# | Inconclusive | None is supported or contradicted, and at least one is open |
#
# So *partly* covers a wide range, and the counts under a verdict say where in it a claim lies. *Not reproduced*
# needs evidence against a claim. An *inconclusive* claim may well be true.
#
# ### A mean over networks
#
# Claims 7 to 9 are judged on a mean over networks, in which every network weighs the same. But a network may
# have three, five or twenty splits. So each of the $K$ networks gives its own mean difference $d_k$, from its own $n_k$
# splits, with a squared standard error $v_k$. This is a *stratified* estimate:
#
# $$
# \begin{aligned}
# \text{mean} &= \textstyle\sum_k d_k / K, \\
# \text{standard error} &= \textstyle\sqrt{\sum_k v_k} / K, \\
# \text{degrees of freedom} &= \frac{(\sum_k v_k)^2}{\sum_k v_k^2 / (n_k - 1)}.
# \end{aligned}
# $$
#
# The last line is Welch and Satterthwaite's, and widens the interval when a network with few splits is noisy. With
# one network, this is the paired t-test above. The interval covers the luck of the splits on *these* networks, and
# says nothing of how another network would come out.
#
# ## The plan
#
# We first ran five splits of each *cell*, which is one method, with its settings, on one network. That left many
# tests open. So we wrote down a plan, and the rule for ties, before we made any further run.
#
# - Each cell behind an open test gets twenty splits in all. We neither stopped early nor added more after looking.
# - Claim 6 needs more networks, and not more splits. It gets 24 generated ones, chosen by their Reachable CC alone.
#
# A second plan came later. Under the authors' training, the rules for γ had been run on only two real networks, and
# the encoders on one. That plan runs them on all five: five splits each, or three on Power and Cora, where a run takes
# minutes. We fixed the mean over networks before we read any of them. Twenty of Cora's 27 runs were trained on a GPU,
# from the same splits and first weights as on a CPU. It rounds differently, so their digits will not repeat exactly.
#
# **The first five splits chose which cells were extended**, and they count among the twenty. A test that those five
# had decided by luck got no second look, unless it shares its cells with an open one. So more than one
# interval in twenty may miss the truth.
#
# The verdicts use every split. The figures show only a cell's first five splits, or its three, except for Figure 4.
# That one draws each network's mean over all its splits, and a generated network has three.

# %% tags=["hide-input"]
serves = {
    further: listed(n for n, claim in claims.CLAIMS.items() if claim.chapter == experiment)
    for experiment, further in plan.EXPERIMENTS.items()
} | {plan.real_ablations: "7 and 8"}
status = pd.DataFrame(
    {
        "experiment": f"`{further.__name__}`",
        "claims": numbers,
        "planned runs": len(further()),
        "stored runs": len(read_rows(results_folder() / f"{further.__name__}.csv")),
    }
    for further, numbers in serves.items()
)
table(status, "The experiments of both plans.", markdown=["experiment"])

# %% [markdown]
# Every test is a row of a table, so we can count the outcomes without the first plan's runs, and with them.

# %%
stages = {
    "Authors' training, without": View("authors", extended=False),
    "Authors' training, with": View("authors"),
    "Our training, without": View("ours", extended=False),
    "Our training, with": View("ours"),
}
outcomes = ["supported", "tied", "contradicted", "open"]
counts = pd.DataFrame(0, index=list(stages), columns=outcomes)
for stage, view in stages.items():
    tests = pd.concat(claims.evidence(number, view) for number in claims.CLAIMS)
    counts.loc[stage] = tests.outcome.value_counts().reindex(outcomes, fill_value=0)
table(counts, "How many tests have each outcome.")

# %% [markdown]
# The authors' training takes up to some minutes a run, so we did **not** run all of the paper with
# it. It lacks Table 3 with 10% and 30% hidden, on which no verdict rests. What else it lacks is under the
# table at the top, marked †.
#
# ## Do the verdicts hinge on our choices?
#
# We judged the same runs in other ways. Each changes one thing.
#
# - **Converged matching** repeats the [matching](glossary) step until it settles. The authors' code stops after one.
# - **Lift, not score** takes each score's shuffled [control](glossary) off it. For claims 5 and 6, C-GIN's own
#   [lift](glossary) then stands in the place of its [gain](glossary) over Random-De.
# - **KronEM unmatched** scores KronEM with no matching, as the paper does.
# - **G-GCN's means** lets G-GCN predict from the means of its embeddings, and not from a random draw. We ran that
#   with our training alone, on the first five splits.


# %% tags=["hide-input"]
tests_of = cache(claims.tests_of)


def under(view, change, number):
    """Say what a change of view does to a claim's verdict."""
    tests, usual = tests_of(number, replace(view, **change)), tests_of(number, view)
    if tests == usual:
        return "–"
    return "Same" if verdict(tests) == verdict(usual) else f"**{verdict(tests).capitalize()}**"


changes = {
    "Converged matching": {"matching": "converged"},
    "Lift, not score": {"score": "lift"},
    "KronEM unmatched": {"kronem_matched": False},
}
for training, words in TRAININGS.items():
    changes |= {"G-GCN's means": {"g_gcn_decode": "mean"}} if training == "ours" else {}
    frame = claims.verdicts(View(training)).str.capitalize().reset_index()
    for name, change in changes.items():
        frame[name] = [under(View(training), change, number) for number in frame.claim]
    caption = f"""{words}. A verdict that changes is bold. A dash means that the choice does not touch the claim's
    tests. {stored()}"""
    table(frame, caption, markdown=list(changes))

# %% [markdown]
# ## What we had to go on
#
# The paper was published as *Graph Completion Through Local Pattern Generalization* [@zhang2024]. Of that
# version we have only the abstract. We worked from three other sources, which do not always agree.
#
# - **The preprint's text** [@zhang2022], without its equations, tables or figures. The claims are from it.
# - **Its first version**, *Graph Auto-Encoders for Network Completion*, which gives the equations and
#   every published number in this book. It has no AP, no ablations and no Reachable CC, and its
#   Table 1 lacks G-GCN and Random-De. There we could check the direction of a claim, but not its size.
# - **The authors' released code**, for their training settings. None of it is copied here.
#
# The model was easy to rebuild, and the published scores of PA and Random-De gave us a check on the
# scorer. The hard parts were the baselines that the released code leaves out, and the matching: the
# text does not say that it stops after one step, as the released code's does.
#
# Two details of the code, which the text does not mention, also change what C-GIN learns. Its loss takes
# $\log(P + 10^{-6})$ after the sigmoid, so a pair whose probability has reached 1 passes no gradient, even
# when it is not an edge. And its draws treat the two directions of a pair separately. What we call the
# authors' training, the preset `released`, does both.
#
# ## Where we depart from the paper
#
# | Where | What we do | Why |
# |:--|:--|:--|
# | The authors' training | We wrote it anew, with the gradient of its loss worked out by hand. We score the last epoch | It is several times faster, and tests hold it to the plain version. The paper does not say which epoch it reports |
# | Our training | LayerNorm after each layer, a loss on sampled non-edges, other first weights, more weight decay and a higher rate, 150 epochs, interval 20 | It makes a thousand runs affordable |
# | Σ P in γ | During training, estimated from at most 512 observed and 512 missing nodes | The exact sum needs all pairs |
# | Draws | No self-loops. In our training, and in every finished sample, symmetric too | The networks are simple and undirected |
# | Every method's output | Rescaled to the observed density | So that it can be sampled. The order of pairs stays, unless some reach the cap of 1 |
# | Rival encoders | In our training each has defaults of its own, and TAG and SGC look two steps out. In the authors' they look three and one, as in their code | [So that no rival runs on settings made for GIN](encoder_ablation#a-fair-contest). With one step, SGC is GCN |
# | KronEM's score | Matched like every other method | Nothing tells its missing nodes apart. We also report it unmatched |
# | KronEM's fit | A symmetric kernel, the exact likelihood, exact draws of the latent edges, two starts, more swaps between near addresses, and padding to a power of two | Our graphs are undirected, and this recovers a known kernel in seconds |
# | G-GCN's training | Ours has a rate of 0.005 for 200 steps, on an unbiased sample of its loss, with three equal batches where its authors add a small fourth. Both trainings leave out the loss on the first batch of nodes | Ours is faster than its authors' 400 steps at 0.001. Their code gives the first batch almost no weight |
# | Synthetic networks | A new one for each run | The spread then covers the generator too |
# | Figure 4 | All five real networks | The text speaks of four, and does not say which |
# | Controls | One beside every score | The paper has Random-De as one floor for all, but matching lifts each method differently |
#
# ## How we read unclear passages
#
# | Passage | Our reading | Why |
# |:--|:--|:--|
# | "P × γ = 1" | A slip; γ is as in the first version's equation | Taken literally, every pair would be an edge |
# | ε | GIN's weight. We call the other ε the interval | The text uses one symbol for both |
# | The encoder | Linear layers by default; two-layer MLPs under `paper` | The code has the first, and the text the second |
# | Matching | One step, with converged matching also stored | The released code stops after one, and that reproduces the published Random-De scores |
# | Non-edges in AUC and AP | As many as edges, which gives balanced AP. All-pairs AP is also stored | The text balances them; the code does not |
# | Watts–Strogatz | k = 4 and p = 0.2 in Table 1; k = 6 in Figure 3 | The first is the text's. The figure's clustering starts at 0.6, which needs k = 6. The code has 1,000 nodes, k = 6 and p = 0.1 |
# | The Kronecker graph | One draw for each ordered pair, then directions dropped | The stated kernel is not symmetric |
# | PA between missing nodes | Score 0 | The paper gives no figure there. This choice moves PA's AUC over all pairs |
# | G-GCN's new nodes | Self-loops only, with their KL terms averaged, and one draw decoded | As in that method's own code. Wiring them at random is an idea from its paper [@xu2019ggcn], which uses it in training only. We offer it as a setting |
# | Reachable CC | Average clustering after joining nodes within two steps | Its equations are in no source that we have |
# | The share hidden in Figures 3 to 6 | 20% | Not stated; it is Table 3's |
# | Experiments for claims 2, 9 and 10 | Our own designs | The paper describes none |
# | "More than 15" nodes in claim 10 | The number of seeds, with correlation as likeness | More nodes to match would make the task harder, not easier |
# | Bio_D | The file `bio-SC-TS` | Its counts match, though its name points to yeast and the text says *C. elegans* |
# | Claim 4 on Co-Author | As the text states it | The first version's own table has G-GCN ahead there |

# %% [markdown]
# ## Summary

# %% tags=["remove-input"]
theirs, ours = (claims.verdicts(View(training)) for training in TRAININGS)
groups = [
    f"- **{name.capitalize()}:** {listed(own.index)}."
    for name, own in theirs.groupby(theirs, sort=False)
]
say("With the authors' training, the claims stand as follows.\n\n" + "\n".join(groups))
say(f"""
    With our training, the verdict differs on {(theirs != ours).sum()} of the claims. A result for C-GIN or G-GCN
    should always say how it was trained.
""")

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# On five splits, method A scores 0.80, 0.85, 0.90, 0.75 and 0.95. On the same splits, B scores 0.78,
# 0.82, 0.89, 0.73 and 0.92. Their ranges overlap almost wholly. Find the lower end of the 95% interval
# for the paired difference, using $t = 2.776$. Is "A beats B" supported?

# %% tags=["answer"]
a = np.array([0.80, 0.85, 0.90, 0.75, 0.95])
b = np.array([0.78, 0.82, 0.89, 0.73, 0.92])
low = None

# %% [markdown] tags=["solution"]
# Pairing removes the luck of the split, which both methods share.

# %% tags=["solution"]
low = (a - b).mean() - 2.776 * (a - b).std(ddof=1) / 5**0.5

# %% tags=["solution"]
say(f"The lower end is **{low:.4f}**. That is above zero, so the statement is supported.")


# %% tags=["check"]
def verify(answer, solution):
    exact = stats.ttest_rel(solution.a, solution.b).confidence_interval().low
    hint = "Subtract first, and use the sample's deviation (ddof=1)."
    assert close(answer.low, exact, 0.0005), hint
