"""How compiled code is declared: two decorators, and records with named fields."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from evenhand.sim.core.parts import PartCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# A numpy structured scalar. Its fields are known to numba, but not to a type checker.
Record: TypeAlias = Any
Layout: TypeAlias = np.dtype[np.void]

# Without numba's runtime nothing can allocate, and nothing pays for reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
PART_OPTIONS = OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": PartCompiler}

INT = np.int64
REAL = np.float64
# For fields that index arrays: unsigned, so numba skips its test for counting from the end.
INDEX = np.uint32


def compiled(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    # Said outright, or numba would hand down the caller's `forceinline`.
    return cast(Function, numba.njit(forceinline=False, **PART_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """As `compiled`, and always inlined: for small or hot functions."""
    return cast(Function, numba.njit(forceinline=True, **PART_OPTIONS)(function))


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


def table_at(kind: Any, width: int) -> Callable[[int, int], Any]:
    """For compiled code, a maker of a 2D array from its address and its number of rows."""
    table = numba.types.Array(numba.from_dtype(np.dtype(kind)), 2, "C")
    size = np.dtype(kind).itemsize

    def view(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, whole = context.make_array(table)(context, builder), cgutils.intp_t
        data = builder.inttoptr(arguments[0], array.data.type)
        shape, strides = [arguments[1], whole(width)], [whole(width * size), whole(size)]
        populate_array(array, data, shape, strides, size, meminfo=None)
        return array._getvalue()

    def signature(_context: Any, _address: Any, _rows: Any) -> Any:
        return numba.core.typing.signature(table, numba.int64, numba.int64), view

    return cast(Callable[[int, int], Any], intrinsic(signature))


@intrinsic  # type: ignore[untyped-decorator]
def call_at(_context: Any, _address: Any, match: Any, rules: Any, bot: Any) -> Any:
    """Ask for a move from a function that was compiled apart, and linked by its address."""

    def call(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, *records = arguments
        kind = ir.FunctionType(ir.IntType(64), [each.type for each in records])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), records)

    return numba.int64(numba.int64, match, rules, bot), call
