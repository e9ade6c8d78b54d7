"""Board game balance from millions of simulated games.

The names in __init__.pyi are the public API, described in docs/reference/python.md. Everything
else, including `evenhand.sim`, `.analysis` and `.reports`, is internal.
"""

from pathlib import Path as _Path

import lazy_loader

__version__ = "0.3.0"

# In a clone without symlinks, as on Windows, the links to sim/ and the others are plain files.
if _Path(__file__).with_name("sim").is_file():
    __path__.append(str(_Path(__file__).parents[1]))

# Imported on first use, so that `evenhand --help` does not wait for numba and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
