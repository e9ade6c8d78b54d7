"""What a parameter's annotation tells the compiler, as in `Annotated[Record, Holds(LAYOUT)]`."""

from dataclasses import dataclass

from numpy.typing import DTypeLike


@dataclass(frozen=True)
class Holds:
    # A dtype, or the name of a layout that is given when the function is compiled.
    dtype: DTypeLike | str
    # If it has any, it is a C-contiguous array of such values.
    axes: int = 0
    # Let LLVM keep what it has read from this record, whatever is written through other parameters.
    noalias: bool = False
