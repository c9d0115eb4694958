"""The answer to "does completion work on this network?", in figures and in a sentence."""

from dataclasses import dataclass

import pandas as pd
from scipy.special import stdtrit

RULE = "simple rule"  # its name among the methods
LEAST_RATIO = 1.2  # a score must pass its control by a fifth to be of any use


@dataclass(frozen=True, repr=False)
class Assessment:
    """How well each method found what was hidden from a network.

    Attributes
    ----------
    scores : pandas.DataFrame
        The table of `evaluate` over all regions, for each `method` and `repeat`.
    metric : str
        The score that `verdict` rests on: `ap_all_pairs`; `co_neighbour_ap` where the network is
        too large to match; or `ap_unknown_ties` where it is known who is missing.
    notes : list of str
        What was left out, and why.
    share : float
        The share of the nodes that was hidden.
    rule : str
        What the method "simple rule" does, where the case has such a rule.
    mechanism : str
        The name of the mechanism by which nodes were hidden.
    assumption : str
        That mechanism in plain words.
    """

    scores: pd.DataFrame
    metric: str
    notes: list[str]
    share: float
    rule: str = ""
    mechanism: str = "uniform"
    assumption: str = "every node was as likely to go missing as any other"

    def summary(self) -> pd.DataFrame:
        """Return each method's mean score and control and, for nameless nodes, its touch AUC."""
        means = self.scores.groupby(["metric", "method"], sort=False)[["value", "control"]].mean()
        table = means.loc[self.metric].rename(columns={"value": self.metric})
        if "touch_auc" not in means.index:
            return table
        touch = means.loc["touch_auc"]
        return table.assign(touch_auc=touch.value, touch_control=touch.control)

    @property
    def outcome(self) -> str:
        """The verdict in a word, one of "works", "partly", "guesses" or "unknown".

        The first method works if it beats its control by a fifth, and by a one-sided t-test at 5%
        over the repeats. That is only "partly" if it does not also beat the case's simple rule, by
        the t-test, or else the degree-matched control, by both. The best of several methods is not
        picked, since that would flatter it.
        """
        return self._outcome(0.05)

    @property
    def is_settled(self) -> bool:
        """Whether a stricter test, at 2.5%, gives the same outcome as the means alone."""
        return self._outcome(0.025) == self._outcome(0.5) != "unknown"

    def verdict(self) -> str:
        """Say in a sentence whether the first method works here."""
        if self.outcome == "unknown":
            return "We cannot tell whether completion works here: there were too few pairs to rank."
        scores = self.summary()
        figures = (
            f"the method {scores.index[0]} scores {scores.iloc[0, 0]:.3f} out of 1 at finding "
            f"hidden ties, against {scores.control.iloc[0]:.3f} by luck"
        )
        short = "It shows little beyond what a node's number of observed neighbours already tells"
        if self.rule:
            figures += f" and {scores.iloc[:, 0][RULE]:.3f} for a simple rule, which is to "
            figures += self.rule
            short = "It is not clearly better than that rule"
        return {
            "guesses": f"Completion cannot be shown to work on this network: {figures}. Treat the "
            "inferred ties as guesses.",
            "partly": f"Completion works only in part on this network: {figures}. {short}.",
            "works": f"Completion works on this network: {figures}.",
        }[self.outcome]

    def how_tested(self) -> str:
        """Say how the methods were scored, and what they are compared with."""
        asked = "possible ties"
        luck = "the same predictions, dealt out to the wrong nodes"
        if self.metric == "co_neighbour_ap":
            asked = "pairs that might share a hidden neighbour"
        if self.metric == "ap_unknown_ties":
            luck = "a blind guess"
        return (
            f"What is really missing cannot be checked. So we hid {self.share:.0%} of the known "
            f"nodes, {self.scores.repeat.nunique()} times, and had the {asked} ranked. We hid them "
            f"on the assumption that {self.assumption}. The score, called average precision over "
            "all pairs, is the share of true ones near the top of the ranking, and is 1 if they "
            f"all come first. The control, or score by luck, is that of {luck}."
        )

    def _outcome(self, level: float) -> str:
        runs = self._runs(self.scores.method.iloc[0])
        if len(runs) < 2:
            return "unknown"

        def beats(rival: pd.Series, ratio: float) -> bool:
            lifts = runs.value - rival
            margin = stdtrit(len(lifts) - 1, 1 - level) * lifts.sem()
            return lifts.mean() > margin and runs.value.mean() > ratio * rival.mean()

        if not beats(runs.control, LEAST_RATIO):
            return "guesses"
        if self.rule:
            return "works" if beats(self._runs(RULE).value, 1) else "partly"
        return "works" if beats(runs.degree_control, LEAST_RATIO) else "partly"

    def _runs(self, method: str) -> pd.DataFrame:
        runs = self.scores[(self.scores.method == method) & (self.scores.metric == self.metric)]
        return runs.dropna(subset=["value", "control"]).set_index("repeat")

    __repr__ = verdict
