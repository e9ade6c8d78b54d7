"""The `evenhand` command: a thin shell over the functions of the same names. Internal."""

import gc
import os
import sys
import threading

import typer

from evenhand.cli.commands import app
from evenhand.cli.output import set_up_streams
from evenhand.sim.base.errors import InputError, printable

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# Most of a short command's objects are imported libraries, which are never garbage.
_OBJECTS_A_COLLECTION = 30_000


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    try:
        status = app(arguments or ["--help"], prog_name="evenhand", standalone_mode=False)
    except InputError as error:
        return _fail(str(error), BAD_INPUT, error)
    except (KeyboardInterrupt, typer.Abort) as error:
        return _fail("interrupted", INTERRUPTED, error.__cause__)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return _fail(cause, FAILED, error)
    except Exception as error:
        # typer's usage errors have no public base class that all its versions share.
        if not hasattr(error, "format_message"):
            raise
        return _fail(error.format_message(), BAD_INPUT)
    return _fail("interrupted", INTERRUPTED) if status == INTERRUPTED else status or 0


def _fail(message: str, status: int, error: BaseException | None = None) -> int:
    """Print the message and the error's notes, which say how to go on. Return `status`."""
    line = "; ".join([message, *getattr(error, "__notes__", [])])
    print(f"evenhand: {printable(line)}", file=sys.stderr)
    return status


def main() -> None:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    set_up_streams()
    status = run(sys.argv[1:])
    if status == INTERRUPTED and any(t.name == "evenhand-aside" for t in threading.enumerate()):
        # A normal exit would free memory that the compiler's thread is still using.
        os._exit(status)
    sys.exit(status)
