"""Compile marked functions into machine code.

Left alone, numba optimises each function with all that it calls, and makes machine code of it, so a
helper is compiled again at every level above it. Here numba takes each only as far as LLVM's
language, as a *part*. The parts are then joined, and optimised once.
"""

import gc
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen, compiler, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import make_concrete_template
from numba.extending import lower_builtin

from evenhand.sim.jit import IS_INLINED, call_native
from evenhand.sim.jit.linking import Generic, Linker, Program

Signatures = Mapping[Generic, Any]

_SELDOM = 100_000
# These decode a jump afresh each time if it crosses a 32-byte boundary.
_SLOW_JUMPS = ("skylake", "skylake-avx512", "cascadelake", "cooperlake")
# In bytes of Python's own code: an author's function below this is inlined.
_SHORT_CODE = 500
_NO_WRAPPERS = {"nopython": True, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
# Without numba's runtime nothing can allocate, and nothing pays for reference counts.
_OURS = _NO_WRAPPERS | {"_nrt": False, "error_model": "numpy"}
_AUTHORS = _NO_WRAPPERS | {"_nrt": True, "error_model": "python", "boundscheck": True}


# Records that no other parameter reaches, or that nothing changes. Told so, LLVM need not read them
# again after every write.
_UNSHARED = ("rules", "bot", "moves", "seen")
# numba's steps for what our own code never does. They are a fifth of its time.
_NEEDLESS = (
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
    """numba's error in the innermost function, before each caller has added its own pages."""

    def __init__(self, function: FunctionType, cause: Exception) -> None:
        super().__init__(f"{function.__module__}.{function.__name__}: {cause}")
        self.cause = cause
        # Files and lines, from the innermost out.
        self.places: list[tuple[str, int]] = []


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    is_ours = False

    def add_ir_module(self, module: Any) -> None:
        for argument in (each for function in module.functions for each in function.args):
            is_record = isinstance(argument.type, ir.PointerType)
            if self.is_ours and is_record and argument.name.removeprefix("arg.") in _UNSHARED:
                argument.add_attribute("noalias")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def add_callees_first(self, found: dict[Any, None]) -> None:
        for library in self._linking_libraries:
            if library not in found and isinstance(library, _Part):
                library.add_callees_first(found)
            found[library] = None
        found[self] = None


def _line_of(error: Exception, function: FunctionType) -> int:
    """Not every error says where it was raised, but the steps that it passed through know."""
    code, frames = function.__code__, traceback.walk_tb(error.__traceback__)
    holders = [error, *(f.f_locals.get(n) for f, _ in frames for n in ("constraint", "inst"))]
    places = (getattr(holder, "loc", None) for holder in holders)
    lines = (at.line for at in places if at and at.filename == code.co_filename)
    return int(next(lines, code.co_firstlineno))


class _PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (steps,) = super().define_pipelines()
        if self.state.library.is_ours:
            steps.passes = [each for each in steps.passes if each[0].name() not in _NEEDLESS]
        return [steps]

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _Part(state.targetctx.codegen(), function.__qualname__)
        state.library.is_ours = not state.flags.nrt
        state.flags = state.flags.copy()
        state.flags.no_compile = True
        try:
            result = super().compile_extra(function)
        except Exception as error:
            failure = error if isinstance(error, CompileError) else CompileError(function, error)
            failure.places.append((function.__code__.co_filename, _line_of(error, function)))
            raise failure from None
        # numba knows a compiled function by a built-in one. This one is never called.
        key = object().__sizeof__
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class _Dispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, operands: Any, named: Any) -> Any:
        """One copy serves every constant that it is called with."""
        plain = numba.types.unliteral
        named = {name: plain(kind) for name, kind in dict(named).items()}
        return super().get_call_template(tuple(map(plain, operands)), named)


def _as_part(copy: FunctionType, original: Generic) -> Any:
    options = _OURS if hasattr(original, IS_INLINED) else _AUTHORS
    # Said outright, or numba would hand down the caller's `forceinline`.
    is_short = len(original.__code__.co_code) < _SHORT_CODE
    options = options | {"forceinline": getattr(original, IS_INLINED, is_short)}
    return _Dispatcher(copy, {}, options, _PartCompiler)


def symbol_of(function: Generic) -> str:
    return f"evenhand_{function.__name__}"


class _Elsewhere:
    """To numba, a function that is in other machine code."""

    def __init__(self, function: Generic, signature: Any) -> None:
        def call(context: Any, builder: Any, _signature: Any, operands: Any) -> Any:
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            callee = cgutils.get_or_insert_function(builder.module, kind, symbol_of(function))
            return call_native(context, builder, callee, signature, operands)

        template = make_concrete_template(function.__name__, self, [signature])
        self._numba_type_ = numba.types.Function(template)
        lower_builtin(self, *signature.args)(call)


def _export(part: Any, signature: Any) -> Any:
    """A part's own result can be of a narrower type than its callers elsewhere expect."""

    def forward(*operands: Any) -> Any:
        return part(*operands)

    outer = _Dispatcher(forward, {}, _OURS | {"forceinline": False}, _PartCompiler)
    outer.compile(signature.return_type(numba.types.Tuple(signature.args)))
    (result,) = outer.overloads.values()
    return result


def _join(libraries: Iterable[_Part], whole: Any) -> None:
    found: dict[Any, None] = {}
    for library in libraries:
        library.add_callees_first(found)
    # The linker skips what nothing calls yet, so callers go first.
    for each in reversed(found):
        module = each._final_module if isinstance(each, _Part) else each._get_module_for_linking()
        whole.link_in(module, preserve=True)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba keeps nearly all that it makes, so looking for garbage meanwhile is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _tune_llvm() -> None:
    """Its defaults suit long loops, and conditions that a processor can guess. Games have few."""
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
    linker = Linker(program, _as_part, {f: _Elsewhere(f, own) for f, own in imports.items()})
    with _without_collecting():
        results = {f: _export(linker.link(f), signature) for f, signature in exports.items()}
    symbols = {result.fndesc.mangled_name: symbol_of(f) for f, result in results.items()}
    generator = code_generator()
    whole = binding.parse_assembly(str(generator._create_empty_module("game")))
    _join([result.library for result in results.values()], whole)
    for function in whole.functions:
        if function.name in symbols:
            function.name = symbols[function.name]
        elif not function.is_declaration:
            function.linkage = "internal"
    passes, builder = generator._module_pass_manager()
    _tune_llvm()
    passes.run(whole, builder)
    return bytes(generator._tm.emit_object(whole))


class Loaded:
    """Machine code in memory, with symbols of its own, so that no two games' can collide."""

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def __init__(self, code: bytes, imports: Mapping[Generic, int]) -> None:
        for function, address in imports.items():
            binding.add_symbol(symbol_of(function), address)
        empty = binding.parse_assembly(str(code_generator()._create_empty_module("loaded")))
        target = binding.Target.from_triple(empty.triple).create_target_machine(jit=True)
        self._engine = binding.create_mcjit_compiler(empty, target)
        self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address_of(self, function: Callable[..., Any]) -> int:
        return int(self._engine.get_function_address(symbol_of(function)))
