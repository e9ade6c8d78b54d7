"""Intrinsics: functions whose calls are compiled into LLVM instructions that we write by hand."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from evenhand.sim.jit.decorators import Function

# The attribute that `intrinsic` leaves on a function.
MADE_FROM = "made_from"


@dataclass
class Call:
    """One call in compiled code, as numba hands it over to have its instructions emitted."""

    context: Any
    builder: Any
    signature: Any
    values: Any

    def pointer(self, operand: int, pointee: Any, start: Any = None) -> Any:
        """A pointer to an array operand's first element, or to element `start`."""
        array = self.context.make_array(self.signature.args[operand])
        data = array(self.context, self.builder, self.values[operand]).data
        first = data if start is None else self.builder.gep(data, [start])
        return self.builder.bitcast(first, pointee.as_pointer())

    def member(self, operand: int, offset: int, pointee: Any) -> Any:
        """A pointer to so many bytes into a record operand."""
        return cgutils.get_record_member(self.builder, self.values[operand], offset, pointee)

    def reduce(self, operation: str, vector: Any) -> Any:
        """Combine the integers of a vector by "add" or "or"."""
        element = vector.type.element
        name = f"llvm.vector.reduce.{operation}.v{vector.type.count}{element}"
        kind = ir.FunctionType(element, [vector.type])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, [vector])

    def forward_to(self, callee: Any) -> Any:
        """Make this call to other machine code. An error there is an error here."""
        convention, builder = self.context.call_conv, self.builder
        kinds = self.signature.return_type, self.signature.args
        callee = builder.bitcast(callee, convention.get_function_type(*kinds).as_pointer())
        status, result = convention.call_function(builder, callee, *kinds, self.values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result


def intrinsic(
    typer: Callable[..., Any], emit: Callable[[Call], Any], made_from: object = None
) -> Callable[[Function], Function]:
    """Give a function instructions of its own. Its body does the same, for uncompiled code.

    `typer` gives a call's type or signature from its operands' types. `made_from` is whatever else
    the instructions depend on, for the cache to know.
    """

    def define(function: Function) -> Function:
        type_callable(function)(lambda _context: typer)
        lower_builtin(function, types.VarArg(types.Any))(lambda *call: emit(Call(*call)))
        setattr(function, MADE_FROM, made_from)
        return function

    return define


def _load_halt(call: Call) -> Any:
    flag = call.member(0, call.signature.args[0].offset("halt"), cgutils.int8_t)
    return cgutils.as_bool_bit(call.builder, call.builder.load_atomic(flag, "monotonic", 1))


@intrinsic(lambda record: types.boolean, _load_halt)
def halted(record: Any) -> bool:
    """Whether `record.halt` is set. The load is atomic, or LLVM could lift it out of a loop."""
    return bool(record.halt)


def _call_address(call: Call) -> Any:
    callee = call.builder.inttoptr(call.values[0], cgutils.voidptr_t)
    signature = types.int64(*call.signature.args[1:])
    return Call(call.context, call.builder, signature, call.values[1:]).forward_to(callee)


@intrinsic(lambda address, first, second, third: types.int64, _call_address)
def call_at(address: int, first: Any, second: Any, third: Any) -> int:
    """Call a function that was compiled later. Uncompiled, its address is its id."""
    return int(ctypes.cast(address, ctypes.py_object).value(first, second, third))
