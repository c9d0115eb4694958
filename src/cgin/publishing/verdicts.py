"""Show the verdict on a claim, and the stored results behind it."""

from collections import Counter
from dataclasses import replace
from math import inf

import pandas as pd

from cgin.experiments import EXPERIMENTS, both_trainings, claims, compute, tidy_scores
from cgin.experiments.claims import CLAIMS, tests_of
from cgin.experiments.evidence import ABLATED, TRAININGS, USUAL, View, entry_names, varied
from cgin.experiments.inference import ALIKE, OUTCOMES, Test, verdict
from cgin.experiments.plan import PLANNED
from cgin.labels import label
from cgin.networks.words import count
from cgin.plots.page import anchor, folded, say, show, table
from cgin.plots.scores import score_panels, score_table, select
from cgin.wording.phrases import interval_text, listed, stored


def entries(experiment: str) -> pd.DataFrame:
    """Return each score of a table once. `entry` names its method and, if need be, its training."""
    runs = both_trainings(experiment).assign(entry=entry_names)
    runs = runs.drop_duplicates(["entry", "network", "seed", "region", "matching", "metric"])
    return runs.sort_values("entry", ascending=False, kind="stable")


def variants(scores: pd.DataFrame, setting: str) -> pd.DataFrame:
    """Return an ablation's scores with a column `variant`, which names each value of `setting`."""
    if setting != "interval":
        return scores.assign(variant=scores[setting].map(label))
    names = scores.interval.map("Every {:.0f}".format).replace("Every inf", "Never")
    return scores.assign(variant=names).sort_values("interval", kind="stable")


def show_ablation(experiment: str) -> pd.DataFrame:
    """Draw an ablation under the authors' training, and return its mean AUCs."""
    runs = variants(select(View(extended=False).runs(experiment)), ABLATED[experiment])
    runs = runs.sort_values("network", kind="stable")
    means = runs.pivot_table("value", "variant", "network")
    further = [] if experiment == "interval_ablation" else ["real_ablations"]
    source = stored("released_ablations", *further)
    best = [f"{own.max():.3f} on {label(name)} ({own.idxmax()})" for name, own in means.items()]
    show(
        score_panels(runs, "variant"),
        caption=f"""With the authors' training, the highest mean AUC is {listed(best)}. The rows of
        a panel share its network's first splits, with a fifth hidden. The grey line from a control
        to its score is the lift. {source}""",
        alt="A panel for each network, with the AUC of each variant and its control.",
    )
    return means


def show_scores(scores: pd.DataFrame, index: str | list[str], columns: str, ending: str) -> None:
    """Show a table of one kind of score. `ending` says which training it has, and its source."""
    cells, best = score_table(scores, index, columns)
    what = f"{label(scores.metric.iloc[0])} as mean ± SD (control)"
    table(cells, f"{what}, with each row's highest mean in bold. {ending}", bold=best)


def show_full_size(experiment: str) -> None:
    """Compute a whole stored experiment again, and show its AUCs."""
    scores = select(tidy_scores(compute(EXPERIMENTS[experiment](), jobs=-1)))
    index = [varied(experiment)[0], "fraction"]
    show_scores(scores, index, ABLATED.get(experiment, "method"), "Live, with our training.")


def show_claim(number: int) -> None:
    """Show a claim, its verdict under each training, and the tests that those rest on."""
    theirs, ours = (tests_of(number, View(training)) for training in TRAININGS)
    found = f"Verdict: **{verdict(ours)}**. It does not depend on training."
    if theirs != ours:
        found = (
            f"Verdict with the authors' training: **{verdict(theirs)}**. "
            f"With our training: **{verdict(ours)}**."
        )
    say(f"> {anchor(f'claim-{number}')}**Claim {number}.** {CLAIMS[number].text}.\n>\n> {found}")
    caption = f"""Claim {number}, tested on stored results by [the rule](verdicts#the-rule). Each
        outcome comes with the mean that we found, and its 95% interval."""
    if CLAIMS[number].chapter in PLANNED:
        caption += " The first five splits chose which tests got [more runs](verdicts#the-plan)."
    missing = lacking(number)
    table(tests_table(number), f"{caption} {missing}")
    if missing:
        tests = tests_of(number, View("ours", paired=False))
        with folded(f"With our training and nothing left out: {verdict(tests)}"):
            table(_outcomes(number, {"Our training": tests}), f"Claim {number}, on all our runs.")


def lacking(number: int) -> str:
    """Say what a claim's tests leave out for want of the authors' training, if anything."""
    if not (names := claims.left_out(number)):
        return ""
    what = ("p = " if number == 5 else "") + listed(names)
    return f"Claim {number} lacks the authors' training on {what}, which both columns leave out."


def tests_table(number: int, view: View = USUAL) -> pd.DataFrame:
    """Return a claim's tests in words: what was claimed, and what was found under each training."""
    tests = {
        words: tests_of(number, replace(view, training=name)) for name, words in TRAININGS.items()
    }
    theirs, ours = tests.values()
    return _outcomes(number, {"outcome": ours} if theirs == ours else tests)


def outcome_words(number: int, test: Test) -> str:
    """Word an outcome. An open test says how many runs could not decide it."""
    return f"open after {_size(number, test)}" if test.outcome == "open" else test.outcome


def show_verdicts(findings: dict[int, str] | None = None) -> None:
    """Show the table of all claims, each with a few words of `findings` if they are given."""
    rows = []
    footnotes = []
    for number, claim in CLAIMS.items():
        heading = f"{number}. [{claim.text}]({claim.chapter}#claim-{number})"
        if missing := lacking(number):
            heading += " †"
            footnotes.append(f"† {missing}")
        if findings:
            heading += f"<br>*{findings[number]}*"
        rows.append([heading, *(_tally(number, View(training)) for training in TRAININGS)])
    columns = ["claim", *TRAININGS.values()]
    caption = "The paper's claims in our words, with their verdicts and their tests' outcomes."
    if findings:
        caption += " In italics is what we found with the authors' training."
    table(pd.DataFrame(rows, columns=columns), caption, markdown=columns)
    say("\n\n".join(footnotes))


def _tally(number: int, view: View) -> str:
    """Return a claim's verdict, and a line for each outcome that its tests have."""
    tests = sorted(tests_of(number, view), key=lambda test: OUTCOMES.index(test.outcome))
    counts = Counter(outcome_words(number, test) for test in tests)
    lines = [f"{n} {words}" for words, n in counts.items()]
    return "<br>".join([f"**{verdict(tests).capitalize()}**", *lines])


def _outcomes(number: int, columns: dict[str, list[Test]]) -> pd.DataFrame:
    found = {
        heading: dict(_row(number, test) for test in tests) for heading, tests in columns.items()
    }
    rows = pd.DataFrame(found).fillna("Not run")
    return rows.rename_axis("Statement (and the range that it claims)")


def _row(number: int, test: Test) -> tuple[str, str]:
    """Return what a test claims, and what it found."""
    claimed = f"within ±{test.below:g}"
    if test.below == inf:
        claimed = f"above {test.above:g}".replace("-", "−")
    elif test.above == -inf:
        claimed = f"below {test.below:g}"
    margins = [test.above, test.below]
    if test.contest:
        margins += [-ALIKE, ALIKE]
    found = f"{test.quantity} is {interval_text(test.found, margins)} on {_size(number, test)}"
    return f"{test.statement} ({claimed})", f"{test.outcome.capitalize()}: {found}"


def _size(number: int, test: Test) -> str:
    size = f"{test.found.n} {CLAIMS[number].unit}"
    if test.found.networks > 1:
        size += f" of {count(test.found.networks, 'network')}"
    return size
