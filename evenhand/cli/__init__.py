"""The `evenhand` command: a thin shell over the functions of the same names. Internal."""

import io
import sys

import typer

from evenhand.cli.commands import app
from evenhand.sim.errors import InputError, printable

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    try:
        status = app(arguments or ["--help"], prog_name="evenhand", standalone_mode=False)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except OSError as error:
        return _fail(str(error), FAILED)
    except Exception as error:
        # typer's usage errors have no public base class that all its versions share.
        if not hasattr(error, "format_message"):
            raise
        return _fail(error.format_message(), BAD_INPUT)
    return _fail("interrupted", INTERRUPTED) if status == INTERRUPTED else status or 0


def _fail(message: str, status: int) -> int:
    print(f"evenhand: {printable(message)}", file=sys.stderr)
    return status


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))
