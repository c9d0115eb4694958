# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] tags=["tutorial"]
# # Complete your own network
#
# You have a network, and you know something about what it lacks. This chapter says where the missing
# ties probably are, what the whole network looks like, and how far to trust both. Run on your own
# file, it becomes a report about that network: one page, with no code, that you can send on.
#
# ```sh
# cgin run your_network -p path contacts.csv -p n_missing 40 -o report.html
# ```
#
# If you know more than a count, such as who did not answer a survey, give that in place of
# `n_missing`. [What do I know about the missing?](what_do_i_know) leads you to the right parameter.
# Without a file, the chapter takes the 77 characters of *Les Misérables* [@knuth1993], and supposes
# that the list left out 15 more.

# %% tags=["parameters"]
path = None  # your file
# What you know about the missing. Give one or more of these:
n_missing = None  # how many: 40, "15%", "30-60", or "4+0" for two modes
missing_nodes = None  # who has no known ties: a file, or a column of `nodes`
nonrespondents = None  # who did not answer: a file, or a column of `nodes`
true_degrees = None  # the column of `nodes` that holds true degrees
# And, if they apply:
mechanism = None  # uniform for a true random sample; hubs, fringe, snowball, latest; or -0.5
attributes = None  # which to predict from, as "age,class"; by default all
cap: int = None  # the most ties that a respondent could name
within = None  # the column of `nodes` whose groups no tie can join
# Earlier waves or other relations: files, or other rows of `path`, as in `where`
related: list[str] = None
by = None  # the column of `nodes` to measure homophily and mixing by
method = "masked"
seed = 0
# How to read the file, where that cannot be worked out:
nodes = None
columns = None
header: bool = None
directed: bool = None
format = None
sheet = None
encoding = None
na = None
where = None  # which rows to read: a column, an equals sign and a value

# %% [markdown] tags=["tutorial"]
# We read the file, and gather what is known into an [observation](glossary). `observe_typed` is
# `cgin.observe` for facts that are typed as text.

# %%
import cgin
from cgin.options import called_from
from cgin.problem.intake.text_facts import observe_typed, read_related

reading = {"columns": columns, "header": header, "format": format, "sheet": sheet, "where": where}
reading |= {"nodes": nodes, "directed": directed, "encoding": encoding, "na": na}

with called_from("report"):  # a refusal then names the parameter that cures it
    if path is None:
        graph = cgin.load_network("les-miserables")
        if not (n_missing or missing_nodes or nonrespondents or true_degrees):
            n_missing = 15
    else:
        graph = cgin.read_graph(path, quiet=True, **reading)
    seen = observe_typed(
        graph,
        n_missing=n_missing,
        missing_nodes=missing_nodes,
        nonrespondents=nonrespondents,
        true_degrees=true_degrees,
        attributes=attributes,
        cap=cap,
        mechanism=mechanism,
        encoding=encoding,
        within=within,
        related=read_related(related or [], path, **reading),
    )

# %% [markdown] tags=["tutorial"]
# Three calls give all that follows: the missing ties, the statistics under several assumptions, and a
# test of the method. The first assumption, "as assumed", is the table of `cgin.estimate_statistics`.

# %%
with called_from("report"):
    result = cgin.complete(seen, method=method, seed=seed)
    learnt = result if method == "masked" else cgin.complete(seen, seed=seed)
    sensitivity = cgin.sensitivity(learnt, seed=seed, by=by)
    assessment = cgin.assess(seen, [method], seed=seed)

# %% tags=["hide-input"]
from datetime import date
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path

import networkx as nx
import pandas as pd

from cgin.estimation.catalogue import catalogue_for
from cgin.networks.words import count
from cgin.plots import theme
from cgin.plots.estimates import heat_map, interval_strips
from cgin.plots.networks import draw, layout
from cgin.plots.page import bars, folded, say, show, swatch, table, text
from cgin.problem.intake.node_facts import groups_of
from cgin.wording import findings, premises

name = text(Path(path).name if path else "Les Misérables")
entries = catalogue_for(seen, by)
statistics = findings.as_assumed(sensitivity)
missing = text(" ".join(premises.what_is_missing(result)))
assumed = text(" ".join(premises.assumptions(result)))
others = text(premises.other_assumptions(sensitivity))
changes = findings.which_change(statistics, entries, seen)
changes = "\n".join(f"- {text(sentence)}" for sentence in changes)
with called_from("report"):
    advice = text(premises.advice(seen))

# %% tags=["report"]
say(f"""
    # What is missing from {name}

    Made on {date.today().isoformat()} by cgin {version("cgin")}, with the method
    "{text(result.method)}" and the random seed {seed}. A *node* is a member of the network, such as
    a person, and a *tie* joins two nodes, which are then *neighbours*.
""")

# %% tags=["remove-input"]
summary = [
    f"## In short\n\n{missing}",
    f"**Who.** {text(findings.who(result))} {text(assessment.verdict())}",
    f"**What changes** once we allow for what is missing:\n\n{changes}",
    f"**What this rests on.** {assumed}",
    f"**If that is wrong.** {others}",
    f"**What would help.** {advice}" if advice else "",
    f"## {premises.whole(seen)} in numbers",
]
say("\n\n".join(summary))

# %% tags=["hide-input"]
rows = findings.singles(statistics)
shown = findings.estimates(statistics, entries)
shown["Change"] = interval_strips(rows)
legend = f"""The 90% interval is made to hold the truth nine times in ten. {findings.TRUST} Under
"Change", the upright line is the observed value, the arrow the estimate, the solid bar its interval
and the faint bar the wider range."""
table(shown.rename_axis("Measure"), legend, markdown=["Change"])
explained = [entries[row] for row in rows.index]
say("\n".join(f"- **{text(each.label)}**: {text(each.meaning)}." for each in explained))
say(text(" ".join(findings.what_measures_ignore(seen, entries))))
for shares, words, title in findings.mixing(statistics, seen, by):
    heat_map(shares, words, text(title))
with folded("The estimates under each assumption"):
    each = sensitivity.estimate.map(findings.figure).unstack("assumption", sort=False)
    each = each.loc[statistics.index].rename(lambda row: entries[row].label)
    each = each.rename_axis(index="Measure", columns=None)
    table(each, "Each column holds the estimates under one assumption.")

# %% [markdown]
# ## Where the missing ties are

# %% tags=["hide-input"]
ranking = result.ranking().set_index("node")
if seen.named.count:
    lost, caption = findings.expected_ties(result)
    table(lost.head(40), caption, digits=1)
    if len(lost) > 40:
        with folded(f"The other {len(lost) - 40:,}"):
            table(lost.iloc[40:], caption, digits=1)
if seen.named:
    likeliest = result.candidates(top=3).head(15).astype({"source": str, "target": str})
    ends = ["From", "To"] if seen.directed else ["Node", "Partner"]
    table(
        likeliest.set_axis([*ends, "Chance"], axis=1),
        caption="""The likeliest unknown ties, taken from the best three of each node whose ties are
        unknown. If you can check some, start at the top.""",
        digits={"Chance": ".0%"},
    )
else:
    lacking = ranking[["degree", "expected_missing_degree"]].head(15)
    bars(
        lacking.set_axis(["Observed", "Missing"], axis=1),
        caption="""The nodes that probably lack the most neighbours: how many were observed, and how
        many more we expect. If you can go back and ask, start at the top.""",
    )

# %% [markdown]
# ## One plausible network

# %% tags=["hide-input"]
observed, completed = nx.Graph(seen.graph), nx.Graph(result.sample(seed))
caption = f"{findings.NOT_THE_TRUTH} Grey ties were observed, and pink ones are inferred."
if seen.directed:
    caption += " Directions are not drawn, so a pair is grey if either node named the other."
if seen.named.count or seen.nameless:
    caption += " Squares are the nodes that were missing or gave no answer."
if len(observed) > 1500:  # more would be a blot
    near = list(islice(chain.from_iterable(nx.bfs_layers(observed, [ranking.index[0]])), 500))
    added = {v for u in near for v in completed[u] if v not in observed}
    completed = completed.subgraph([*near, *(v for v in result.missing_nodes if v in added)]).copy()
    caption += f" Only the {len(near)} observed nodes nearest to {text(near[0])} are drawn."
elif tieless := list(nx.isolates(completed)):
    completed.remove_nodes_from(tieless)
    caption += f" Not drawn: {count(len(tieless), 'node')} with no tie, even in this completion."

colours = None
if by is not None:  # the largest groups get a colour, and the caption names them
    hues = ["#0072B2", "#E69F00", "#009E73", "#56B4E9", "#D55E00", "#999933", "#8855CC"]  # no pink
    codes, groups = groups_of(seen, by)
    largest = pd.Series(codes[codes >= 0]).value_counts().index[: len(hues)]
    palette = dict(zip(sorted(largest), hues, strict=False))
    code_of = dict(zip(seen.names, codes, strict=True))
    colours = {node: palette.get(code_of.get(node), theme.CONTROL) for node in completed}
    keys = {colour: groups[code] for code, colour in palette.items()}
    if theme.CONTROL in colours.values():
        keys[theme.CONTROL] = "other or unknown"
    dots = [f"{swatch(colour)}&nbsp;{text(group)}" for colour, group in keys.items()]
    caption += f" Colours show {text(by)}: {', '.join(dots)}."

places = layout(completed)
marked = [*result.missing_nodes, *seen.nodes[seen.nonrespondents]]
panels = {"Observed": observed.subgraph(completed), "One completion": completed}
fig, axes = theme.figure(1, 2, height=3.6, sharex=True, sharey=True)
for ax, (title, drawn) in zip(axes, panels.items(), strict=True):
    draw(ax, drawn, places, marked, title, observed=observed, colours=colours)
show(fig, caption, alt="The observed network, beside the same with the inferred ties in pink.")

# %% [markdown]
# ## How we tested the inferred ties

# %% tags=["hide-input"]
scores = assessment.summary().iloc[:, :2].set_axis(["Score", "Control"], axis=1)
say(assessment.how_tested())
table(scores, caption="The mean score over those tests.", digits=2)

# %% [markdown]
# ## The method, for a paper

# %% tags=["hide-input"]
procedure = " ".join(premises.procedure(result, seed))
say(f"> {missing} {procedure} {assumed}")
if path is not None:
    with folded("How the file was read"):
        say(text(graph.graph["summary"]))
