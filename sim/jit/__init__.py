"""Turn Python into machine code. No other package imports numba or llvmlite.

Compiled code is plain functions with a mark, which work on records. It imports the names below.

decorators   `compiled` and `inlined`, which only mark a function
annotations  a parameter's type, and whether it is `noalias`, from its annotation
records      record layouts, and views of a record's memory
intrinsics   functions that bring their own LLVM instructions, as do the next three
bits         small sets as the bits of an integer
simd         arithmetic on vectors
guards       run-time checks for code that users write
linking      a program's own copy of each function, with its calls bound
interpreted  running those copies as plain Python
codegen      compiling them with numba and LLVM
fingerprint  a digest of all that goes into the machine code
loader       caching the machine code, loading it and calling it
"""

from evenhand.sim.jit.annotations import Holds
from evenhand.sim.jit.decorators import compiled, inlined
from evenhand.sim.jit.records import (
    INDEX,
    INT,
    REAL,
    Layout,
    Record,
    blank,
    local,
    record,
    words_of,
)

__all__ = [
    "INDEX",
    "INT",
    "REAL",
    "Holds",
    "Layout",
    "Record",
    "blank",
    "compiled",
    "inlined",
    "local",
    "record",
    "words_of",
]
