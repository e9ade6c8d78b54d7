"""How compiled code is declared: plain functions with a mark, and records with named fields.

linking.py turns them into code that runs, compiled or not.
"""

import ctypes
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array

from evenhand.sim.jit.interpreted import live

Function = TypeVar("Function", bound=Callable[..., Any])

# A numpy structured scalar. Its fields are known to numba, but not to a type checker.
Record: TypeAlias = Any
Layout: TypeAlias = np.dtype[np.void]

INT = np.int64
REAL = np.float64
# For fields that index arrays: unsigned, so numba skips its test for counting from the end.
INDEX = np.uint32

# The attributes that the decorators leave on a function.
IS_INLINED, MADE_FROM = "is_inlined", "made_from"


def compiled(function: Function) -> Function:
    """Mark a function for compiled code to call."""
    setattr(function, IS_INLINED, False)
    return function


def inlined(function: Function) -> Function:
    """As `compiled`, and always inlined: for small or hot functions."""
    setattr(function, IS_INLINED, True)
    return function


def primitive(
    typer: Callable[..., Any], emit: Callable[..., Any], made_from: object = None
) -> Callable[[Function], Function]:
    """Give a function instructions of its own. Its body is its twin, for uncompiled code.

    `typer` gives a call's type from its operands' types. `emit` takes numba's context, builder,
    signature and operands. `made_from` is whatever else they depend on, for the cache to know.
    """

    def define(function: Function) -> Function:
        type_callable(function)(lambda _context: typer)
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(emit)
        setattr(function, MADE_FROM, made_from)
        return function

    return define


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

    def allocate(context: Any, builder: Any, signature: Any, _operands: Any) -> Any:
        words = cgutils.alloca_once(builder, cgutils.intp_t, -(-layout.itemsize // 8))
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    @primitive(lambda: numba.from_dtype(layout), allocate, layout)
    def new() -> Record:
        return live(blank(layout))

    return new


def _load_halt(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    offset = signature.args[0].offset("halt")
    flag = cgutils.get_record_member(builder, operands[0], offset, cgutils.int8_t)
    return cgutils.as_bool_bit(builder, builder.load_atomic(flag, "monotonic", 1))


@primitive(lambda match: numba.boolean, _load_halt)
def halted(match: Record) -> bool:
    """Whether `match.halt` is set. The load is atomic, or LLVM could lift it out of a loop."""
    return bool(match.halt)


def _array_at(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    array, size = context.make_array(kind)(context, builder), kind.dtype.bitwidth // 8
    strides = [*(builder.mul(n, cgutils.intp_t(size)) for n in shape[1:]), cgutils.intp_t(size)]
    populate_array(array, builder.bitcast(data, array.data.type), shape, strides, size, None)
    return array._getvalue()


def table_at(kind: Any, width: int) -> Callable[[int, int], Any]:
    """For compiled code, a maker of a 2D array from its address and its number of rows."""
    table = numba.from_dtype(np.dtype(kind))[:, ::1]

    def view(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
        data = builder.inttoptr(operands[0], cgutils.voidptr_t)
        return _array_at(context, builder, table, data, [operands[1], cgutils.intp_t(width)])

    @primitive(lambda address, rows: table(numba.int64, numba.int64), view, (kind, width))
    def at(address: int, rows: int) -> Any:
        pointer = ctypes.cast(address, ctypes.POINTER(np.ctypeslib.as_ctypes_type(kind)))
        return np.ctypeslib.as_array(pointer, (rows, width))

    return at


def _view_words(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    length = cgutils.intp_t(signature.args[0].size // 8)
    return _array_at(context, builder, signature.return_type, operands[0], [length])


@primitive(lambda whole: numba.int64[::1], _view_words)
def words_of(whole: Record) -> Any:
    """A record whose fields all have 64 bits, as one array."""
    return live(whole._record.getfield((INT, whole._record.itemsize // 8)))


def call_native(context: Any, builder: Any, callee: Any, signature: Any, operands: Any) -> Any:
    """Emit a call by numba's own convention, so that an error there is an error here."""
    convention, types = context.call_conv, (signature.return_type, signature.args)
    callee = builder.bitcast(callee, convention.get_function_type(*types).as_pointer())
    status, result = convention.call_function(builder, callee, *types, operands)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def _call_address(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    callee = builder.inttoptr(operands[0], cgutils.voidptr_t)
    return call_native(context, builder, callee, numba.int64(*signature.args[1:]), operands[1:])


@primitive(lambda address, match, rules, bot: numba.int64, _call_address)
def call_at(address: int, match: Record, rules: Record, bot: Record) -> int:
    """Ask for a move from a function that was compiled later. Uncompiled, its address is its id."""
    return int(ctypes.cast(address, ctypes.py_object).value(match, rules, bot))
