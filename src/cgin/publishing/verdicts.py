"""Show the verdict on a claim, and the stored results behind it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from cgin.experiments import EXPERIMENTS, both_trainings, claims, compute, tidy_scores
from cgin.experiments.claims import CLAIMS, tests_of
from cgin.experiments.evidence import ABLATED, RELEASED, TRAININGS, View, entry_names, varied
from cgin.experiments.inference import ALIKE, OUTCOMES, Test, verdict
from cgin.experiments.plan import PLANNED
from cgin.labels import label
from cgin.plots.page import anchor, folded, say, table
from cgin.plots.scores import score_panels, score_table, select
from cgin.publishing.captions import show_checked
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
    """Draw an ablation under both trainings, and return the mean AUCs under the authors'."""
    runs = variants(select(both_trainings(experiment, paired=True)), ABLATED[experiment])
    runs = runs.sort_values(["network", "preset"], kind="stable")
    runs["panel"] = runs.network.map(label) + "\n" + runs.training.str.lower()
    means = runs.query("preset == 'released'").pivot_table("value", "variant", "network")
    ranges = ", and ".join(
        f"on {label(network)} from {own.min():.3f} ({own.idxmin()}) "
        f"to {own.max():.3f} ({own.idxmax()})"
        for network, own in means.items()
    )
    show_checked(
        score_panels(runs, "variant", "panel"),
        caption=f"""With the authors' training, mean AUC runs {ranges}. Every row has the same first
        five splits, with a fifth hidden. The grey line from a control to its score is the lift.
        {stored(RELEASED[experiment], experiment)}""",
        alt="AUC of each variant, with the authors' training to the left of our training.",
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
    if missing := claims.left_out(number):
        caption += f" Both columns leave out what only our training was run on: {listed(missing)}."
    table(tests_table(number), caption)
    if missing:
        tests = tests_of(number, View("ours", paired=False))
        with folded(f"With our training and nothing left out: {verdict(tests)}"):
            table(
                _outcomes(number, {TRAININGS["ours"]: tests}), f"Claim {number}, on all our runs."
            )


def tests_table(number: int, view: View | None = None) -> pd.DataFrame:
    """Return a claim's tests in words: what was claimed, and what was found under each training."""
    view = view or View()
    tests = {
        words: tests_of(number, replace(view, training=name)) for name, words in TRAININGS.items()
    }
    theirs, ours = tests.values()
    return _outcomes(number, {"outcome": ours} if theirs == ours else tests)


def outcome_words(number: int, test: Test) -> str:
    """Word an outcome. An open test says how many runs could not decide it."""
    if test.outcome != "undecided":
        return test.outcome
    return f"open after {test.found.n} {CLAIMS[number].unit}"


def show_verdicts(findings: Mapping[int, str] | None = None) -> None:
    """Show the table of all claims, each with a few words of `findings` if they are given."""
    rows: dict[str, list[str]] = {"claim": []} | {words: [] for words in TRAININGS.values()}
    for number, claim in CLAIMS.items():
        link = f"{number}. [{claim.text}]({claim.chapter}#claim-{number})"
        mark = " †" if claims.left_out(number) else ""
        rows["claim"].append(link + mark + (f"<br>*{findings[number]}*" if findings else ""))
        for training, words in TRAININGS.items():
            tests = tests_of(number, View(training))
            tests.sort(key=lambda test: OUTCOMES.index(test.outcome))
            counts = Counter(outcome_words(number, test) for test in tests)
            # Unbroken lines make the table too wide for a phone, which then stacks its columns.
            lines = [f"{n} {name}".replace(" ", "\N{NO-BREAK SPACE}") for name, n in counts.items()]
            rows[words].append("<br>".join([f"**{verdict(tests).capitalize()}**", *lines]))
    caption = """The paper's claims in our words, with their verdicts and their tests' outcomes.
        † Tested on some of the paper's networks, the same ones in both columns."""
    caption += " In italics is what we found with the authors' training." * bool(findings)
    table(pd.DataFrame(rows), caption, markdown=list(rows))


def _outcomes(number: int, columns: dict[str, list[Test]]) -> pd.DataFrame:
    found: dict[str, dict[str, str]] = {}
    for heading, tests in columns.items():
        for test in tests:
            margins = [test.above, test.below, *([-ALIKE, ALIKE] if test.contest else [])]
            found.setdefault(f"{test.statement} ({_range(test)})", {})[heading] = (
                f"{test.outcome.replace('undecided', 'open').capitalize()}: {test.quantity} is "
                f"{interval_text(test.found, margins)} on {test.found.n} {CLAIMS[number].unit}"
            )
    rows = pd.DataFrame(found.values(), index=list(found)).fillna("Not run")
    return rows.rename_axis("Statement (and the range that it claims)")


def _range(test: Test) -> str:
    if np.isinf(test.below):
        return f"above {test.above:g}".replace("-", "−")
    return f"below {test.below:g}" if np.isinf(test.above) else f"within ±{test.below:g}"
