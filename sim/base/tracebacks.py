"""Put an error in a game's code in one line, which names the author's file, line and cause."""

import linecache
import os
import re
import textwrap
import traceback
from pathlib import Path

from evenhand.sim.base.errors import InputError

_LONGEST_CAUSE, _LONGEST_CODE = 300, 100
_OUT_OF_BOUNDS = re.compile(r"index (-?\d+) is out of bounds for axis \d+ with size (\d+)")
_COLOUR_CODES = re.compile(r"\x1b\[\d*m")


def at_line(file: str | Path, line: int, cause: str) -> InputError:
    near = Path(file).is_relative_to(Path.cwd())
    code = textwrap.shorten(linecache.getline(str(file), line), _LONGEST_CODE, placeholder=" ...")
    cause = _COLOUR_CODES.sub("", cause).strip().removesuffix(".")[:_LONGEST_CAUSE]
    place = os.path.relpath(file) if near else file
    if code:
        cause = f"`{code}`: {cause}"
    return InputError(f"{place}, line {line}: {cause}")


def cause_of(error: BaseException) -> str:
    """The error's message, with the name of its class only where the message needs that."""
    if isinstance(error, SyntaxError):
        return error.msg
    if found := _OUT_OF_BOUNDS.match(str(error)):
        return f"index {found[1]} is out of bounds: this list has {found[2]} places, from 0"
    if isinstance(error, IndexError | OverflowError | RuntimeError | AttributeError | InputError):
        return str(error) or type(error).__name__
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def last_line_in(folder: Path, error: BaseException) -> tuple[str, int] | None:
    """Where the error last passed through a file in the folder."""
    frames = [(f.filename, f.lineno or 0) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 0))
    return next((f for f in reversed(frames) if Path(f[0]).is_relative_to(folder)), None)
