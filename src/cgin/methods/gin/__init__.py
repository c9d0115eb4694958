"""C-GIN: a GIN auto-encoder that fills the inverted L with its own samples as it trains."""

from cgin.methods.gin.settings import Settings, preset, revision
from cgin.methods.gin.training import fit

USES = {"attributes"}

__all__ = ["Settings", "fit", "preset", "revision"]
