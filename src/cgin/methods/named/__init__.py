"""The method for unknown pairs: the ties of non-respondents and of named missing nodes.

It is link prediction by logistic regression. Only pairs whose answer is known can teach it, so it
hides some of those, and learns to find their ties from what is left. There are five steps, of which
`learning` runs the first four.

1. `rehearsals` hides known ties as the real ones were lost.
2. `features` describes each hidden pair, by the ties around it and by the `covariates`. It draws on
   the nodes' look-alikes in attributes, and allows for groups that are away whole.
3. `regression` learns the chance of a tie from those features.
4. `copula` learns how ties go together. For absent nodes the regrowing model takes its place,
   unless there is a cap. This step shapes the samples, and changes no pair's reported chance.
5. `model` gives the real pairs their chances, and draws networks. Only here do the mechanism's β
   and any true degrees come in. `stubs` holds the chances and the draws to the degrees and a cap.

`tuning` has the constants, and `rules` the simple rules to beat.

Nodes fall into three kinds of set. The `bins` of an attribute are its categories or ranges. The
`away_grouping` is those bins, or those groups, of which some are away whole. Both have 0 for none.
The observation's own `groups`, which no tie can leave, have −1 for none.
"""

from cgin.methods.interface import Method
from cgin.methods.named.model import fit

USES = frozenset(
    {"absent", "nonrespondents", "cap", "attributes", "related", "degrees", "mechanism"}
)
METHOD = Method("named", fit, uses=USES)
