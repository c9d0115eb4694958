# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What does it cost?
#
# A network of $N$ nodes has about $N^2 / 2$ pairs. At a million nodes that is 500 billion, so a method
# that visits every pair will never finish. This chapter measures what ours cost.
#
# **You will learn** how to tell from a few timings which step will stop you, and what to expect of a file
# of your size.

# %% tags=["parameters"]
seed = 0
sizes = [2000, 4000, 8000, 16000]  # nodes, for the live run; at most 20,000
method = "masked"

# %%
import time

import networkx as nx
import numpy as np
import pandas as pd

import cgin
from cgin.experiments import load_results

# %% tags=["hide-input"]
import seaborn as sns

from cgin.plots import theme
from cgin.plots.page import say, show, table
from cgin.publishing.exercises import close
from cgin.wording.phrases import stored

theme.use()

# %% [markdown]
# ## Which step grows fastest?
#
# We make clustered networks with a few large hubs and a mean degree of 10, hide a fifth of the nodes, and
# time three steps. The method *learns*, and then *draws* one whole network. For contrast, we ask the
# simplest baseline, [preferential attachment](glossary#pa), for a probability for *all pairs* with a missing end.


# %%
def timed(function, *arguments):
    start = time.process_time()
    value = function(*arguments)
    return value, time.process_time() - start


def time_steps(n):
    graph = nx.powerlaw_cluster_graph(n, 5, 0.3, seed=seed)
    seen = cgin.hide_nodes(graph, fraction=0.2, seed=seed).seen
    result, learning = timed(cgin.complete, seen, None, method, seed)
    _, drawing = timed(result.sample, seed)
    _, all_pairs = timed(cgin.complete(seen, method="pa").probabilities)
    return {"Learning": learning, "Drawing": drawing, "All pairs": all_pairs}


time_steps(100)  # the first call loads the compiled loops
seconds = pd.DataFrame({n: time_steps(n) for n in sizes}).T

# %% [markdown]
# If time grows as $N^b$, it is a straight line on logarithmic axes, and its slope is $b$. A slope of 1
# means that ten times the nodes take ten times as long. A slope of 2 means a hundred times.

# %%
slopes = np.log(seconds).apply(lambda step: np.polyfit(np.log(sizes), step, 1)[0])

# %% tags=["hide-input"]
_, ax = theme.figure()
sns.lineplot(seconds, markers=True, dashes=False)
ax.set(xscale="log", yscale="log", xlabel="Nodes", ylabel="Processor seconds")
ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
ax.set_xticks([], minor=True)
show(
    ax,
    caption=f"""Live. The slopes are {slopes["Learning"]:z.1f} for learning, {slopes["Drawing"]:z.1f} for
    drawing, and {slopes["All pairs"]:z.1f} for all pairs. Each point is one timing, so expect noise on a
    busy machine, or with sizes that lie close together.""",
    alt="Processor time against the number of nodes, for learning, drawing and scoring all pairs.",
)

# %% [markdown]
# The default method learns from a fixed number of examples, however large the network, and draws in time
# proportional to the missing edges. Scoring all pairs is the cheapest step on a small network, but it grows
# as $N^2$, or faster while the array is outgrowing the processor's cache.
#
# ## The whole command
#
# A user also waits for Python to start, for the file to be read, for the statistics to be estimated and for
# the result to be written. So the stored benchmark times whole commands, on the same kind of network.

# %%
results = load_results("speed_and_scale")
commands = results[results.task == "time_command"].astype({"n": int})
large = commands[(commands.case == "large") & (commands["shape"] == "sparse")].sort_values("n")
ours = large[large.method == "masked"].set_index("n")

# %% tags=["hide-input"]
fig, (left, right) = theme.figure(1, 2)
for name, rows in large.groupby("method", sort=False):
    left.plot(rows.n, rows.total_seconds, "o-", color=theme.PALETTE[name], label=theme.label(name))
    right.plot(rows.n, rows.peak_mb / 1000, "o-", color=theme.PALETTE[name])
left.plot(ours.yardstick_seconds, "o--", color=theme.CONTROL, label="NetworkX, read and write")
left.set(xscale="log", yscale="log", xlabel="Nodes", ylabel="Seconds")
right.set(xscale="log", ylim=0, xlabel="Nodes", ylabel="Peak memory (GB)")
fig.legend(loc="outside upper center", ncols=3)
tenth, largest = ours.iloc[-2], ours.iloc[-1]
show(
    fig,
    caption=f"""`cgin complete` with a count of missing nodes, from CSV to CSV. By the default method,
    {tenth.name:,} nodes take {tenth.total_seconds:.0f} seconds. {largest.name:,} nodes take
    {largest.total_seconds / tenth.total_seconds:.1f} times as long and {largest.peak_mb / 1000:.1f} GB, where
    our aim is at most 15 times and 4 GB. C-GIN has our training. {stored("speed_and_scale")}""",
    alt="Time and peak memory against the number of nodes, for masked completion and C-GIN.",
)

# %% [markdown]
# ## Other paths
#
# Seconds depend on the machine, so each path is also divided by a yardstick that is timed in the same run:
#
# - *Evaluating*, the *report*, a *sensitivity* analysis, *node estimates* (`--degrees`) and writing a *workbook* are measured against a plain
#   `cgin complete` of the same file.
# - A directed survey with a twentieth of its people as [non-respondents](glossary#non-respondent) is measured against the same file
#   with that many nameless nodes.
# - A *small file* is measured against importing NetworkX, pandas, SciPy and numba. So is the *first run* after
#   installing, which compiles the inner loops and keeps them.
# - A *large file* is measured against NetworkX reading and writing its edges.
#
# We tuned for speed on the network with hubs, and on a *spatial* one: points in a square, joined if they are near. A
# third input, of close-knit *groups*, played no part in that, and so is a check.

# %%
paths = {  # each one's name, and the ratio that we aimed to stay within
    "evaluate": ("Evaluating", 2.5),
    "report": ("Report", 3),
    "sensitivity": ("Sensitivity", 2),
    "nonrespondents": ("Non-respondents", 2.5),
    "degrees": ("Node estimates", 2),
    "xlsx": ("Workbook", 1.7),
    "small": ("Small file", 2.5),
    "first": ("First run", 12),
    "large": ("Large file", 4.5),
}
commands["ratio"] = commands.total_seconds / commands.yardstick_seconds
ratios = commands.pivot(index=["case", "n", "method"], columns="shape", values="ratio").dropna()
both = commands[commands["shape"] == "sparse"].join(ratios, on=ratios.index.names, how="inner")
both = both.set_index("case")
both[["path", "aim"]] = [paths[case] for case in both.index]
missed = both.path[both[ratios.columns].max(axis=1) > both.aim]

# %% tags=["hide-input"]
both["peak"] = both.peak_mb / 1000
both["aim"] = both.aim.astype(float)
headings = {"n": "Nodes", "total_seconds": "Seconds", "peak": "Peak GB", "sparse": "Ratio"}
headings |= {"spatial": "Ratio, spatial", "groups": "Ratio, groups", "aim": "Aim"}
table(
    both.set_index("path").rename_axis("Path")[list(headings)].rename(columns=headings),
    caption=f"""{len(both) - len(missed)} of the {len(both)} paths meet their aim on all inputs. Those that
    do not: {", ".join(missed).lower() or "none"}. The report's memory leaves out the process
    that runs its notebook. Wall-clock time of one run each, on:
    {commands.hardware.iloc[0]}. {stored("speed_and_scale")}""",
    digits=1,
)

# %% [markdown]
# Evaluating fits the method several times, and needs dozens of draws from each fit to get probabilities. A
# non-respondent has some chance of naming every other person, so that path does visit all its pairs. The first
# run is mostly compiling. A large file is regrown twice: once in a rehearsal, and once for the sample that is
# measured and written. On a spatial network, whose paths are long, the searches behind efficiency take longest.
#
# ## One epoch of C-GIN
#
# We time an [epoch](glossary#epoch) of three ways to train the same encoder: our training; the authors' training, whose loss covers all observed
# pairs; and the recipe of torch-geometric's `GAE` class [@fey2019], which draws one non-edge for each edge.

# %% tags=["hide-input"]
names = {"tuned": "Our training", "stock-gae": "Stock GAE", "released": "The authors' training"}
epochs = results[results.task == "time_epoch"]
where = epochs.n.map("With hubs, {:,.0f} nodes".format).mask(epochs["shape"] == "cora", "Cora")
ms = 1000 * epochs.pivot_table("epoch_seconds", where, "recipe", sort=False)[list(names)]
slower = ms.div(ms.tuned, axis=0)
table(
    ms.rename(columns=names).rename_axis("Network"),
    caption=f"""Milliseconds an epoch. The stock recipe takes {slower["stock-gae"].min():.1f} to
    {slower["stock-gae"].max():.1f} times as long as our training, and the authors' training
    {slower.released.min():.1f} to {slower.released.max():.1f} times. The authors' also runs for 15,000
    epochs, where ours needs 150. {stored("speed_and_scale")}""",
    digits=1,
)

# %% [markdown]
# ## Where the savings come from
#
# | Step | The plain way | Ours |
# |:--|:--|:--|
# | One-hot input | Multiply by an $N \times N$ identity | Look up a row of a table |
# | Message passing | Copy a vector for each edge | One sparse product, reused for the gradient |
# | Our loss | Score all observed pairs | Score the edges, and each node against a few others |
# | The authors' loss | Let torch differentiate a full matrix | Write the gradient by hand, for each pair once |
# | Drawing C-GIN's edges | Toss a coin for each pair | [Propose a few pairs, and keep some](gamma_rescaling) |
# | Regrowing a node | Score every node as its next neighbour | Score a few dozen, mostly near ones |
# | The likeliest ties | Sort all candidates | Let a few of them set a bar, and sort what passes it |
# | From file to file | Build a NetworkX graph, twice | Keep to arrays |
# | Efficiency | Search from each node in turn | Run 256 searches at once, one in each bit of a word |
# | Many draws or rehearsals | Take them in turn | Share them among threads, which changes no result |
#
# One step of C-GIN still visits every unknown pair: the final γ, and each node's expected missing
# degree, are exact sums. They go a block at a time, so they need little memory, but their time grows
# as $N^2$. What needs all pairs at once, such as `probabilities` and matching, has
# [a size limit](interface#size-limits).
#
# Speed is not accuracy. The defaults were tuned on networks of a few thousand nodes at most, so on
# a large one, run `cgin evaluate` before you trust them. C-GIN and G-GCN can also train on a GPU, with
# `device="cuda"`. That pays with the authors' training, whose loss covers all pairs. The figures here are all from the CPU.
#
# ## Summary
#
# - Time a step at a few sizes, and read its slope on logarithmic axes. A step that visits all pairs stops you first.
# - With a count of missing nodes, the default method never does. It learns from a fixed number of examples, and
#   scores a few dozen candidates for each edge that it draws.
# - On a small file, much of the wait is for libraries to load.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# A network has 80,000 observed and 20,000 missing nodes. How many gigabytes would the array from
# `probabilities()` take, at 8 bytes an entry?

# %% tags=["answer"]
gigabytes = None

# %% [markdown] tags=["solution"]
# It has a row for every node and a column for every missing one.

# %% tags=["solution"]
gigabytes = 100_000 * 20_000 * 8 / 1e9

# %% tags=["solution"]
say(f"That makes **{gigabytes:.0f} GB**, which is why the call refuses, and points to `sample`.")


# %% tags=["check"]
def verify(answer, solution):
    # A network a thousandth the size has a millionth of the entries.
    small = cgin.complete(cgin.load_network("ba", n=80), 20, "pa").probabilities()
    assert close(solution.gigabytes, small.nbytes * 1e6 / 1e9, 0.01)
    assert close(answer.gigabytes, solution.gigabytes, 0.1), "The missing nodes have rows too."
