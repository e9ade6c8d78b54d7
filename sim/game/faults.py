"""An error in a game's code, as one line for its author."""

import ast
import re
from pathlib import Path

from evenhand.sim.base.errors import InputError, unknown
from evenhand.sim.base.tracebacks import at_line, cause_of, last_line_in
from evenhand.sim.game import GameSpec
from evenhand.sim.jit.codegen import CompileError
from evenhand.sim.jit.linking import Program

_NO_FIELD = re.compile(r"Field '(\w+)' was not found in record with fields \((.*?)\)", re.S)
# How numba words some common causes, and how we do.
_CAUSES = {
    r"Untyped global name '(\w+)'": "compiled code cannot use {}; keep to numbers, tuples, enums "
    "and the game's own functions",
    r"name '(\w+)' is not defined": "name {!r} is not defined",
    r"Cannot unify (.+?) and (.+?) for '([^.']+)": "{2} is given two kinds of value: {0} and {1}",
    r"Can't unify return type": "every way out of this function must return the same kind of value",
    r"No implementation of function .*?>>> fitting\(": "a deck cannot be assigned; use move_all or "
    "pass_hands",
    r"No implementation of function .*?>>> (\w+)\(([^\n]*)\)": "compiled code has no {} of ({})",
    r"Unknown attribute '(\w+)' of type (\w+)": "compiled code has no .{} for this {}",
}


def error_at_line(
    folder: Path, program: Program, error: Exception, cause: str
) -> InputError | None:
    """An error at the last line of the game's code in a traceback, or at the hook `cause` names."""
    if place := last_line_in(folder, error):
        return at_line(*place, cause)
    for function in program.bindings.values():
        if cause.startswith(f"{function.__name__} ") and program.authored(function, False):
            return at_line(function.__code__.co_filename, function.__code__.co_firstlineno, cause)
    return None


def play_error(game: GameSpec, error: Exception, where: str = "") -> InputError:
    """An error in play as one line. `where` says in which game it was raised."""
    cause = f"{cause_of(error)} ({where})" if where else cause_of(error)
    located = error_at_line(game.folder, game.rules.program, error, cause + _heading(game, cause))
    return located or InputError(f"{game.title}: {cause}")


def _heading(game: GameSpec, cause: str) -> str:
    """Where a guess at a field's name stands in a sheet, since the typo may be there."""
    guess = re.match(r"unknown field .*did you mean '(\w+)'", cause)
    for sheet in game.rules.sheets.values():
        if guess and guess[1] in sheet.columns:
            return f" That is the heading in {sheet.table.header.at(sheet.columns[guess[1]]).place}"
    return ""


def _cause_in(text: str) -> str:
    if found := _NO_FIELD.search(text):
        names = ast.literal_eval(f"[{found[2]}]")
        return unknown("field", found[1], [name for name in names if name[0] != "_"])
    for pattern, words in _CAUSES.items():
        if found := re.search(pattern, text, re.S):
            return words.format(*found.groups())
    lines = (
        line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")
    )
    return f"this cannot be compiled: {next(lines, '')}"


def compile_error(game: GameSpec, error: CompileError) -> Exception:
    """A compile error as one line at the author's code, or unchanged if it is in evenhand's."""
    places = [(file, line) for file, line in error.places if Path(file).is_relative_to(game.folder)]
    if not places:
        return error
    return at_line(*places[0], _cause_in(re.sub(r"\x1b\[\d*m", "", str(error.cause))))
