"""Infer the missing nodes of a network, and measure how far to trust the answer."""

import lazy_loader

# The names are in `__init__.pyi`. They load on first use, so that `cgin --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
