"""The constants that shape the results, each with its reason. All networks share them."""

# Rehearsals
FOLDS = 10  # a rehearsal hides a tenth, so that it stays close to the real problem
MOST_PAIRS = 4_000_000  # a large network hides nodes only up to so many pairs, to save time
FEWEST_NODES = 200  # but at least so many, which is also enough to fit the copula

# The regression
NON_TIES = 25_000  # about so many near pairs with no tie are examples, and so many far ones
PENALTY = 40.0  # on standardised slopes. From 25 to 150, mean all-pairs AP moves by 1%
LIGHT_PENALTY = 1.0  # on boolean features and the variables of an analysis, which must not shrink
MOST_LOG_ODDS = 12  # nothing that is unknown is certain

# Features
LOOK_ALIKES = 20  # the nearest by attributes, whose ties a node borrows. 10 and 30 do about as well
RARE_SHARE = 0.003  # below this, the share of like nodes that name a target counts as about 0

# Groups that are away
SIZE_EXPONENT = 0.5  # in real surveys, ties within a group grow about as the root of its size

# The copula
SKETCH = 32  # dimensions in which neighbourhoods are compared
FLOOR = 0.02  # a less likely pair is put forward only now and then, with this chance, to save time
ENOUGH_TIES = 2_000  # with fewer, the copula's moments are averaged over several draws
MOST_SHARES = (0.6, 1.0, 1.0)  # of the noise that is left, for a node, a clique and a dyad

# True degrees
SCALING_STEPS = 30  # by then, expected degrees are within about a hundredth
SWAPS = 200  # beyond one for each stub. Degrees that are still unmet are taken to be impossible
LEAST_CHANCE = 1e-6  # any unknown pair may be used, if that is what it takes to meet a degree
