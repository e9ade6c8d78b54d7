"""How compiled code is declared: two decorators, and records with named fields."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

# A numpy structured scalar. Its fields are known to numba, but not to a type checker.
Record: TypeAlias = Any
Layout: TypeAlias = np.dtype[np.void]

# Without numba's runtime nothing can allocate, and nothing pays for reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

INT = np.int64
REAL = np.float64
# For fields that index arrays: unsigned, so numba skips its test for counting from the end.
INDEX = np.uint32


def compiled(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    # Said outright, or numba would hand down the caller's `forceinline`.
    jit = numba.njit(no_cpython_wrapper=True, forceinline=False, **OPTIONS)
    return cast(Function, jit(function))


def inlined(function: Function) -> Function:
    """As `compiled`, and always inlined: for small or hot functions."""
    jit = numba.njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)
    return cast(Function, jit(function))


def in_python(function: Function) -> Function:
    """A compiled function's plain twin, for Python callers. It must call no compiled code."""
    return cast(Function, cast(Any, function).py_func)


def record(**fields: Any) -> Layout:
    """Lay out a record. A field is a type, or (type, length) for a fixed array."""
    return np.dtype(
        [
            (name, *kind) if isinstance(kind, tuple) else (name, kind)
            for name, kind in fields.items()
        ],
        align=True,
    )


def blank(layout: Layout) -> Record:
    """A zeroed record, whose fields Python reads and writes as `value["field"]`."""
    return np.zeros(1, layout)[0]


def local(layout: Layout) -> Callable[[], Record]:
    """For compiled code, a maker of working space: a record on the caller's stack, not zeroed.

    It is gone when the caller returns, and a call in a loop gives the same record each time.
    """
    kind = numba.from_dtype(layout)

    def allocate(context: Any, builder: Any, *_: Any) -> Any:
        words = cgutils.alloca_once(builder, cgutils.intp_t, -(-layout.itemsize // 8))
        return builder.bitcast(words, context.get_value_type(kind))

    return cast(Callable[[], Record], intrinsic(lambda _context: (kind(), allocate)))


@intrinsic  # type: ignore[untyped-decorator]
def halted(_context: Any, match: Any) -> Any:
    """Whether `match.halt` is set. The load is atomic, or LLVM could lift it out of a loop."""

    def load(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        flag = cgutils.get_record_member(
            builder, arguments[0], match.offset("halt"), cgutils.int8_t
        )
        return cgutils.as_bool_bit(builder, builder.load_atomic(flag, "monotonic", 1))

    return numba.boolean(match), load
