"""The problem: a network of which a part is missing.

`observed` holds what was observed. `intake` checks what a user says, and makes an `Observation` of
it. `missingness` has the models of who and how many are missing, and hides nodes on purpose.
"""

from cgin.problem.intake.observing import observe
from cgin.problem.missingness.mechanisms import MECHANISMS, Mechanism
from cgin.problem.missingness.split import Split, hide_nodes, rehearse
from cgin.problem.observed.observation import KnownPairs, Observation

__all__ = [
    "MECHANISMS",
    "KnownPairs",
    "Mechanism",
    "Observation",
    "Split",
    "hide_nodes",
    "observe",
    "rehearse",
]
