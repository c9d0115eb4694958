"""Infer the ties of non-respondents and of named missing nodes, with one model for both.

`practice` hides known ties as the real ones were lost. `features` describes each hidden pair, by
the ties around it and by the attributes that `relevance` keeps, and `regression` learns its chance
of a tie. `drawing` turns the chances into networks. `rules` has the simple rules to beat.
"""

from cgin.methods.named.learning import Learner, NamedTies, fit, learn

__all__ = ["Learner", "NamedTies", "fit", "learn"]
