"""What is known of the nodes besides their ties, worked out once for all rehearsals."""

import numpy as np

from cgin.methods.named import tuning
from cgin.methods.relevance import bears_on, relevant
from cgin.problem import KnownPairs
from cgin.problem.missingness.groups import away_grouping
from cgin.problem.observed.attributes import as_numbers, encode, names_of


class Covariates:
    """The attributes and related networks that bear on the ties of the observation `whole`.

    Attributes
    ----------
    attributes : list of Attribute
    related : dict
        The related networks, by name.
    numbers, analysed : pandas.DataFrame
        The attributes as standardised numbers; and those of them that an analysis uses.
    away_grouping : numpy.ndarray
        Every node's group, in a grouping of which some group is away whole. If none is, all are 0.
    homophily : float
        How far ties keep to those groups, from 0 to 1. It is not that of the other attributes.
    size_offsets : numpy.ndarray
        What the size of each node's group adds to the log-odds of a tie within it. People have
        about as many ties in a small group as in a large one, so a small group is denser
        (Krivitsky, Handcock and Morris 2011). That holds as far as ties keep to the groups.
    blanks_from : numpy.ndarray
        Those who did not answer often lack attributes too, and a rehearsal must not know more. So
        a respondent that it loses gets the blanks of this node, which was really lost.
    notes : tuple of str
        Which of the attributes are blank just where they are needed.
    """

    def __init__(self, whole: KnownPairs, rng: np.random.Generator) -> None:
        self.whole = whole
        seen = whole.seen
        encoded = encode(seen.attributes)
        self.attributes = relevant(seen, encoded)
        self.related = {
            name: relation  # a useless one would only add noise
            for name, relation in seen.related.items()
            if bears_on(whole, relation)
        }

        groupings = [each.bins for each in encoded]
        if whole.groups is not None:
            groupings.append(whole.groups + 1)
        groups = away_grouping(whole.answered, groupings)
        sizes = np.bincount(groups)[groups]
        log_size = np.log(sizes / sizes.mean())
        self.away_grouping = groups
        self.homophily = homophily(whole, groups)
        self.size_offsets = -tuning.SIZE_EXPONENT * self.homophily * log_size

        # A group that is away cannot show its own level, so it gets the others' mean.
        defining = [each.name for each in encoded if each.bins is groups]
        table = seen.attributes.drop(columns=defining)
        self.analysed = as_numbers(table.filter(seen.analysed))
        used = dict.fromkeys(names_of(self.attributes) + seen.analysed)
        self.numbers = as_numbers(table.filter(used))

        self.blanks_from = np.arange(whole.n)
        lost = rng.permutation(np.flatnonzero(~whole.answered))
        blank = []
        if len(lost):
            respondents = seen.respondents
            self.blanks_from[respondents] = np.resize(lost, len(respondents))
            blank = [each for each in self.attributes if not each.bins[lost].any()]
        self.notes = tuple(
            f"The attribute {name} bears on the ties, but is blank for all who are missing or did "
            "not answer, so it says nothing about them."
            for name in names_of(blank)
        )


def homophily(known: KnownPairs, groups: np.ndarray) -> float:
    """Return 1 − the density between the groups over that within them, or else 0."""
    sources, targets = known.A.nonzero()
    n_within = np.sum(groups[sources] == groups[targets])
    n_observed = known.seen.n_observed
    sizes = np.bincount(groups[:n_observed])
    in_group = sizes[groups[known.answered]]
    within = (n_within + 1) / (np.sum(in_group - 1) + 1)
    # Until pairs between groups are seen, they count as like those within.
    n_between = len(sources) - n_within + within
    between = n_between / (np.sum(n_observed - in_group) + 1)
    return max(1 - float(between / within), 0)
