"""Compile marked functions into machine code.

Left alone, numba optimises each function with all that it calls, and makes machine code of it, so a
helper is compiled again at every level above it. Here numba takes each only as far as a module of
LLVM IR. The modules are then linked, and optimised once.
"""

import gc
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding
from numba.core import cgutils, codegen, compiler, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.typing.templates import make_concrete_template
from numba.extending import lower_builtin

from evenhand.sim.jit.annotations import proven_noalias
from evenhand.sim.jit.decorators import IS_INLINED
from evenhand.sim.jit.intrinsics import Call
from evenhand.sim.jit.linking import AnyFunction, Linker, Program

Signatures = Mapping[AnyFunction, Any]

_GC_THRESHOLD = 100_000
# These processors decode a jump afresh each time if it crosses a 32-byte boundary.
_SLOW_JUMPS = ("skylake", "skylake-avx512", "cascadelake", "cooperlake")
# In bytes of bytecode: an author's function below this is inlined.
_SHORT_CODE = 500
_NO_WRAPPERS = {"nopython": True, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
# Without numba's runtime nothing can allocate, and nothing pays for reference counts.
_OURS = _NO_WRAPPERS | {"_nrt": False, "error_model": "numpy"}
_AUTHORS = _NO_WRAPPERS | {"_nrt": True, "error_model": "python", "boundscheck": True}
# numba's passes for what our own code never does. They are a fifth of its time.
_SKIPPED_PASSES = (
    "dead_branch_prune",
    "find_literally",
    "inline_closure_likes",
    "inline_inlinables",
    "literal_unroll",
    "make_function_op_code_to_jit_function",
    "nopython_rewrites",
    "rewrite_semantic_constants",
    "with_lifting",
)


class CompileError(Exception):
    """numba's error in the innermost function, before each caller has added to it."""

    def __init__(self, function: FunctionType, cause: Exception) -> None:
        super().__init__(f"{function.__module__}.{function.__name__}: {cause}")
        self.cause = cause
        # Files and lines, from the innermost out.
        self.places: list[tuple[str, int]] = []


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's LLVM IR, which numba is kept from optimising or making machine code of."""

    def __init__(self, generator: Any, name: str, noalias: list[str]) -> None:
        super().__init__(generator, name)
        self._noalias = [f"arg.{parameter}" for parameter in noalias]

    def add_ir_module(self, module: Any) -> None:
        defined = (function for function in module.functions if not function.is_declaration)
        for argument in (each for function in defined for each in function.args):
            if argument.name in self._noalias:
                argument.add_attribute("noalias")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def add_callees_first(self, found: dict[Any, None]) -> None:
        for library in self._linking_libraries:
            if library not in found and isinstance(library, _Library):
                library.add_callees_first(found)
            found[library] = None
        found[self] = None


def _line_of(error: Exception, function: FunctionType) -> int:
    """The line of a compile error, from the error itself or from numba's frames."""
    code, frames = function.__code__, traceback.walk_tb(error.__traceback__)
    holders = [error, *(f.f_locals.get(n) for f, _ in frames for n in ("constraint", "inst"))]
    places = (getattr(holder, "loc", None) for holder in holders)
    lines = (at.line for at in places if at and at.filename == code.co_filename)
    return int(next(lines, code.co_firstlineno))


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        if not self.state.flags.nrt:  # our own code
            pipeline.passes = [p for p in pipeline.passes if p[0].name() not in _SKIPPED_PASSES]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        noalias = proven_noalias(function, state.args)
        state.library = _Library(state.targetctx.codegen(), function.__qualname__, noalias)
        state.flags = state.flags.copy()
        state.flags.no_compile = True
        try:
            result = super().compile_extra(function)
        except Exception as error:
            failure = error if isinstance(error, CompileError) else CompileError(function, error)
            failure.places.append((function.__code__.co_filename, _line_of(error, function)))
            raise failure from None
        # numba keys each compiled function by a built-in callable. This dummy is never called.
        key = object().__sizeof__
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, operands: Any, named: Any) -> Any:
        """Drop literal types, so that one compiled copy serves every constant argument."""
        plain = numba.types.unliteral
        named = {name: plain(kind) for name, kind in dict(named).items()}
        return super().get_call_template(tuple(map(plain, operands)), named)


def _dispatcher(copy: FunctionType, original: AnyFunction) -> Any:
    """Wrap a copy for numba. `forceinline` is always set, or it would inherit the caller's."""
    if hasattr(original, IS_INLINED):
        copy.__annotations__ = original.__annotations__
        options = _OURS | {"forceinline": getattr(original, IS_INLINED)}
    else:  # an author's, whose annotations mean nothing to the compiler
        options = _AUTHORS | {"forceinline": len(original.__code__.co_code) < _SHORT_CODE}
    return _Dispatcher(copy, {}, options, _Compiler)


def _symbol_of(function: AnyFunction) -> str:
    return f"evenhand_{function.__name__}"


class _Import:
    """Stands in, for numba, for a function that is compiled in another unit."""

    def __init__(self, function: AnyFunction, signature: Any) -> None:
        def emit(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            callee = cgutils.get_or_insert_function(builder.module, kind, _symbol_of(function))
            return Call(context, builder, signature, operands).forward_to(callee)

        template = make_concrete_template(function.__name__, self, [signature])
        self._numba_type_ = numba.types.Function(template)
        lower_builtin(self, *signature.args)(emit)


def _export(function: Any, signature: Any) -> Any:
    """Compile a wrapper, since a function's own result can be narrower than the signature's."""

    def forward(*operands: Any) -> Any:
        return function(*operands)

    outer = _Dispatcher(forward, {}, _OURS | {"forceinline": False}, _Compiler)
    outer.compile(signature.return_type(numba.types.Tuple(signature.args)))
    (result,) = outer.overloads.values()
    return result


def _link_all(libraries: Iterable[_Library], whole: Any) -> None:
    found: dict[Any, None] = {}
    for library in libraries:
        library.add_callees_first(found)
    # The linker skips what nothing calls yet, so callers go first.
    for each in reversed(found):
        module = (
            each._final_module if isinstance(each, _Library) else each._get_module_for_linking()
        )
        whole.link_in(module, preserve=True)


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Collect garbage rarely, since numba keeps nearly all that it makes while compiling."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _tune_llvm() -> None:
    """Set LLVM's options. Its defaults suit long loops and predictable branches; games have few."""
    options = ["--unroll-runtime=false"]
    if binding.get_process_triple().startswith("x86"):
        options.append("--x86-cmov-converter=false")
    if binding.get_host_cpu_name() in _SLOW_JUMPS:
        options.append("--x86-branches-within-32B-boundaries")
    for option in options:
        binding.set_option("evenhand", option)


def code_generator() -> Any:
    return registry.cpu_target.target_context.codegen()


@global_compiler_lock  # type: ignore[untyped-decorator]
def machine_code(program: Program, exports: Signatures, imports: Signatures) -> bytes:
    """An object file, which has a symbol for each export, and needs one for each import."""
    linker = Linker(program, _dispatcher, {f: _Import(f, own) for f, own in imports.items()})
    with _rare_garbage_collection():
        results = {f: _export(linker.link(f), signature) for f, signature in exports.items()}
    symbols = {result.fndesc.mangled_name: _symbol_of(f) for f, result in results.items()}
    generator = code_generator()
    whole = binding.parse_assembly(str(generator._create_empty_module("game")))
    _link_all([result.library for result in results.values()], whole)
    for function in whole.functions:
        if function.name in symbols:
            function.name = symbols[function.name]
        elif not function.is_declaration:
            function.linkage = "internal"
    passes, builder = generator._module_pass_manager()
    _tune_llvm()
    passes.run(whole, builder)
    return bytes(generator._tm.emit_object(whole))


class LoadedCode:
    """Machine code in memory, with symbols of its own, so that no two programs' can collide."""

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def __init__(self, code: bytes, imports: Mapping[AnyFunction, int]) -> None:
        if b"NRT_" in code:  # it allocates, and so needs numba's runtime
            rtsys.initialize(registry.cpu_target.target_context)
        for function, address in imports.items():
            binding.add_symbol(_symbol_of(function), address)
        empty = binding.parse_assembly(str(code_generator()._create_empty_module("loaded")))
        target = binding.Target.from_triple(empty.triple).create_target_machine(jit=True)
        self._engine = binding.create_mcjit_compiler(empty, target)
        self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address_of(self, function: AnyFunction) -> int:
        return int(self._engine.get_function_address(_symbol_of(function)))
