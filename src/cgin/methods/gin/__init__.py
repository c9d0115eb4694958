"""C-GIN: a GIN auto-encoder that fills the inverted L with its own samples as it trains."""

from cgin.methods.gin.settings import Settings, preset
from cgin.methods.gin.training import fit
from cgin.methods.interface import ADDS_NODES, Method

METHOD = Method("cgin", fit, Settings, ADDS_NODES | {"attributes"}, preset)
