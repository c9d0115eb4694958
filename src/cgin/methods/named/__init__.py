"""Infer the ties of non-respondents and of named missing nodes, with one model for both.

`practice` hides known ties as the real ones were lost. `features` describes each hidden pair, by
the ties around it (`known`) and by the attributes (`people`) that `relevance` keeps. `regression`
learns its chance of a tie, and `drawing` turns the chances into networks. `learning` joins these
steps, and `rules` has the simple rules to beat.
"""

from cgin.methods.named.learning import Learner, NamedTies, fit, learn

__all__ = ["Learner", "NamedTies", "fit", "learn"]
