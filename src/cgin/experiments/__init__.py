"""Experiments: declared grids, one runner, stored results, and a verdict on each claim."""

from cgin.experiments.evidence import both_trainings as both_trainings
from cgin.experiments.grids import EXPERIMENTS as EXPERIMENTS
from cgin.experiments.results import load_results as load_results
from cgin.experiments.results import load_scores as load_scores
from cgin.experiments.results import published as published
from cgin.experiments.results import tidy_scores as tidy_scores
from cgin.experiments.runner import compute as compute
from cgin.experiments.runner import reproduce as reproduce
from cgin.experiments.runs import Run as Run
from cgin.experiments.runs import grid as grid
from cgin.experiments.verification import verify as verify
