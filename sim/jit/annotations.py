"""What a parameter's annotation tells the compiler, as in `Annotated[Record, Holds(LAYOUT)]`.

A function that is called from Python, or from another unit, takes its signature from its
annotations. Any other is compiled for the types that it is called with.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numpy.typing import DTypeLike

from evenhand.sim.jit.records import Layout


@dataclass(frozen=True)
class Holds:
    # A dtype, or the name of a layout that is given when the function is compiled.
    dtype: DTypeLike | str
    # If above 0, the parameter is a C-contiguous array of such values with this many axes.
    axes: int = 0
    # Let LLVM keep what it has read from this record, whatever is written through other parameters.
    # It is granted only where it is provably safe: see `proven_noalias`.
    noalias: bool = False


def _annotations(function: Any) -> dict[str, Any]:
    return get_type_hints(function, include_extras=True)


def _holds(annotation: Any) -> Holds | None:
    return next((each for each in get_args(annotation) if isinstance(each, Holds)), None)


def _numba_type(annotation: Any, layouts: Mapping[str, Layout]) -> Any:
    if holds := _holds(annotation):
        dtype = layouts[holds.dtype] if isinstance(holds.dtype, str) else holds.dtype
        element = numba.from_dtype(np.dtype(dtype))
        return types.Array(element, holds.axes, "C") if holds.axes else element
    if annotation is int:
        return types.int64
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(each, layouts) for each in get_args(annotation)])
    if hasattr(annotation, "_fields"):
        members = [_numba_type(each, layouts) for each in _annotations(annotation).values()]
        return types.BaseTuple.from_types(members, annotation)
    raise TypeError(f"{annotation} gives no type; annotate with int, `Holds`, or a tuple of those")


def signature_of(function: Callable[..., Any], layouts: Mapping[str, Layout]) -> Any:
    """numba's signature for a function that returns an int or None."""
    annotations = _annotations(function)
    result = {int: types.int64, type(None): types.void}[annotations.pop("return")]
    return result(*(_numba_type(each, layouts) for each in annotations.values()))


def noalias_parameters(function: Callable[..., Any]) -> list[str]:
    """The names of the parameters whose annotations ask for `noalias`."""
    described = {name: _holds(each) for name, each in _annotations(function).items()}
    return [name for name, holds in described.items() if holds and holds.noalias]


def _records_in(kind: Any) -> Iterator[Any]:
    """The type of each record that a value of this type is, or has inside it."""
    if isinstance(kind, types.Array):
        yield from _records_in(kind.dtype)
    elif isinstance(kind, types.Record):
        yield kind
        for _, member in kind.members:
            yield from _records_in(member)


def _can_overlap(record: Any, other: Any) -> bool:
    """Whether a value of type `other` can share memory with a record, as by holding it."""
    if isinstance(other, types.BaseTuple):
        return any(_can_overlap(record, member) for member in other)
    if isinstance(other, types.Optional):
        return _can_overlap(record, other.type)
    if isinstance(other, types.Array):  # plain numbers could be a view of anything
        return not isinstance(other.dtype, types.Record) or _can_overlap(record, other.dtype)
    return other in _records_in(record) or record in _records_in(other)


def proven_noalias(function: Callable[..., Any], argument_types: Sequence[Any]) -> list[str]:
    """The `noalias_parameters` that no other argument can overlap, going by their types.

    The rest are compiled as ordinary parameters, so a call is safe whatever it passes twice.
    """
    arguments = dict(zip(function.__code__.co_varnames, argument_types, strict=False))
    return [
        name
        for name in noalias_parameters(function)
        if isinstance(record := arguments[name], types.Record)
        and not any(_can_overlap(record, arguments[other]) for other in arguments.keys() - {name})
    ]
