"""Board game balance from millions of simulated games.

The names in __init__.pyi are the public API, described in docs/python.md. Everything else,
including `evenhand.sim`, `.analysis` and `.reports`, is internal.
"""

import lazy_loader

__version__ = "0.3.0"

# Imported on first use, so that `evenhand --help` does not wait for numba and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
