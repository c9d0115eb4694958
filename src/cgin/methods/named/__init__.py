"""The method for unknown pairs: the ties of non-respondents and of named missing nodes.

It is link prediction by logistic regression, in five steps. `learning` runs them in turn.

1. `rehearsals` hides known ties as the real ones were lost.
2. `features` describes each hidden pair, by the ties around it and by the `covariates`. It draws on
   the nodes' `look_alikes` in attributes, and allows for groups that are away whole.
3. `regression` learns the chance of a tie from those features.
4. `copula` and, for absent nodes, `regrowing` learn how ties go together.
5. `model` gives the real pairs their chances, and draws networks. `stubs` holds the chances to any
   true degrees and to a cap, and `matching` the draws.

`tuning` has the constants, and `rules` the simple rules to beat. Pairs are too many to hold at
once, so they come in `blocks`.

Nodes fall into three kinds of set. The `bins` of an attribute are its categories or ranges. The
`away_grouping` is those bins, or those groups, of which some are away whole. Both have 0 for none.
The observation's own `groups`, which no tie can leave, have −1 for none.
"""

from cgin.methods.interface import Method
from cgin.methods.named.learning import fit

USES = frozenset(
    {"absent", "nonrespondents", "cap", "attributes", "related", "degrees", "mechanism"}
)
METHOD = Method("named", fit, uses=USES)
