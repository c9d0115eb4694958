"""What a user can set, and the constants that shape a result.

Each figure below is what a part was found to buy when it was switched off, on up to ten real and
generated networks, with a fifth of their nodes hidden and seeds from 100 up. "Error" is the
samples' mean relative error over the nine statistics of the chapter "Regrowing a network". A change
in it has a standard error of about 6 points. The book's glossary defines the other scores: touch
AUC, co-neighbour AP, all-pairs AP, and lift, which is a score less that of chance.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The settings of the method "regrow", which are also those of the default, "masked".

    Attributes
    ----------
    mechanism : str or float
        How the nodes are thought to have gone missing, as in `observe`. `complete` puts it in the
        observation, where the method reads it.
    max_rehidings : int
        The most rehearsals to learn from, each of which hides observed nodes again. A large network
        needs fewer, down to one.
    """

    mechanism: str | float = "unknown"
    max_rehidings: int = 200


# Rehearsals

# The share of nodes to hide. A small one keeps the rehearsed network close to the real one.
LEAST_SHARE = 0.05
MOST_SHARE = 0.85  # so that something is left to learn from
REHEARSED_SIZE = 400_000  # nodes and ends of edges over all rehearsals, which bounds their time
CHOICES = 8_000  # the steps to learn from, over all rehearsals
TRAINING_WIDTH = 21  # the candidates at each of those steps

# Plans. Without donors, the error is 12% higher.

# In training a node is its own donor. Noise makes the scorer take the plan as a hint, and still
# stop when a clique has no member left. Without it the error is 8% higher. With no STOP at all,
# separate cliques are joined, and their error more than doubles.
DEGREE_NOISE = 0.3  # the standard deviation of its logarithm
CLUSTERING_NOISE = 0.15

# The scorer

HIDDEN = 32  # units in its one hidden layer
BATCH = 64  # choices in one update
PASSES = 12  # over the choices, if that makes a number of updates in the range below
UPDATES = (350, 1400)
LEARNING_RATE = 0.03  # at first; it falls to 0 in a straight line
WEIGHT_DECAY = 0.5  # for all distinct choices together, so it matters only in a small network

# Draws

MIN_OFFERS = 10  # the candidates at a step, in a large network
MAX_OFFERS = 32
EFFORT = 3_000_000  # observed edges times breadth, which bounds the time of a draw
# Pacing makes a draw follow its total. The plans alone cannot: as they are only hints, the scorer
# leans from them to the degrees of its rehearsals, whose networks are thinner than the real one.
# Without pacing a draw has 6% too few edges, and a third too few if the total is doubled.
SLACK = 0.05  # being ahead by this share of the edges to come divides the odds of another by e
MAX_PUSH = 9.0  # on the log-odds, so that a sure choice stands
# Candidates with less than this chance are passed over, as in ε-sampling (Hewitt, Manning and Liang
# 2022). Their scores are mostly noise, and they join components that are really apart: with them,
# the error in the largest component is a fifth higher.
UNLIKELY = 0.003

# Missing degrees. Counting them in draws instead costs 1% of the touch AUC and 5% of the
# co-neighbour AP, makes the ranking depend on the seed, and is slow.

REGRESSION_ROWS = 60_000  # kept nodes over all rehearsals
RIDGE = 1e-4  # only enough to keep the regression's equations solvable

# Probabilities

DRAWS = (4, 128)  # the fewest and the most; 64 would cost 1% of the lift in all-pairs AP
DRAWN_EDGES = 140_000  # over all draws, if that makes a number in that range
# The share of the draws in each round of lining up. Two rounds would cost 3.5% of the lift.
ROUNDS = (1 / 8, 1 / 4, 1 / 2, 1)
UNSEEN = 0.02  # the share of each probability that is kept for edges that no draw had
