"""Print a command's result."""

import errno
import io
import sys
from typing import Any, TextIO

from evenhand.sim.base.errors import printable


def show(result: Any, as_json: bool) -> None:
    from evenhand.reports.render import terminal

    if as_json:
        print(result._json())
        return
    terminal.show(result._document)
    if result.files:
        print()
    for kind, path in result.files.items():
        print(f"{'JSON' if kind == 'json' else kind.capitalize()}: {printable(str(path))}")


class _Pipe(io.FileIO):
    """A stream that ignores a broken pipe, so that `| head` does not stop a study."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word for it
                raise
            return len(data)


def _tolerant(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    buffer = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, errors="replace", line_buffering=True)


def set_up_streams() -> None:
    """Make output survive closed pipes and unencodable text. The library never calls this."""
    sys.stdout, sys.stderr = _tolerant(sys.stdout), _tolerant(sys.stderr)
