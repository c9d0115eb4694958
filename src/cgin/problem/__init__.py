"""The problem: what was observed, how nodes go missing, and what an answer looks like."""

from cgin.problem.completion import Completion
from cgin.problem.mechanisms import MECHANISMS, Mechanism, MechanismName
from cgin.problem.observation import Observation
from cgin.problem.observing import observe
from cgin.problem.rehearsal import rehearse
from cgin.problem.split import Split, hide_nodes

__all__ = [
    "MECHANISMS",
    "Completion",
    "Mechanism",
    "MechanismName",
    "Observation",
    "Split",
    "hide_nodes",
    "observe",
    "rehearse",
]
