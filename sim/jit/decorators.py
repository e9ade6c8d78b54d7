"""Mark the functions that compiled code may call. A mark compiles nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.core.dispatcher import Dispatcher
from numba.np.ufunc.dufunc import DUFunc

Function = TypeVar("Function", bound=Callable[..., Any])

# The attribute that both marks leave on a function.
IS_INLINED = "is_inlined"


def compiled(function: Function) -> Function:
    """Mark a function for compiled code to call."""
    setattr(function, IS_INLINED, False)
    return function


def inlined(function: Function) -> Function:
    """As `compiled`, and always inlined: for small or hot functions."""
    setattr(function, IS_INLINED, True)
    return function


def is_njit(value: object) -> bool:
    """Whether it is a function under numba's own `@njit`."""
    return isinstance(value, Dispatcher)


def is_numba_function(value: object) -> bool:
    """Whether it is a function under `@njit` or `@vectorize`, which numba compiles by itself."""
    return isinstance(value, Dispatcher | DUFunc)
