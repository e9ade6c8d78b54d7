"""Compile a function that only compiled code calls as a *part*: to LLVM's language, and no further.

Left alone, numba optimises each function with all that it calls, and makes machine code of it, so a
helper is compiled again at every level above it. Here that is done once, for the entry point.
"""

from typing import Any

from numba.core import codegen, compiler


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        self._finalized = True

    def _callees_first(self, found: dict[Any, None]) -> dict[Any, None]:
        for library in self._linking_libraries:
            if library not in found and isinstance(library, _Part):
                library._callees_first(found)
            found[library] = None
        return found

    def _own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. The linker skips what nothing calls yet, so callers go first."""
        whole = self._own_module().clone()
        for each in reversed(self._callees_first({})):
            own = each._own_module if isinstance(each, _Part) else each._get_module_for_linking
            whole.link_in(own(), preserve=True)
        return whole


class PartCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _Part(state.targetctx.codegen(), function.__qualname__)
        state.flags = state.flags.copy()
        state.flags.no_compile = True
        result = super().compile_extra(function)
        # numba knows a compiled function by a built-in one. This one is never called.
        key = object().__sizeof__
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)
