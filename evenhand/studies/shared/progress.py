"""Show long work, with the time left, on standard error."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

_TICK = 0.2
# Work shorter than this is not shown. Where there is no terminal, lines come further apart.
_QUIET_SECONDS = 1.0
_LINE_SECONDS = 5.0


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Meter:
    """How far one task has come. `total` may be revised while it runs."""

    def __init__(self, label: str, total: float) -> None:
        self.label, self.total, self.done = label, total, 0.0
        self.started = self._timed_from = time.monotonic()
        self._skipped = 0.0

    def advance(self, amount: float) -> None:
        self.done += amount

    def skip(self, amount: float) -> None:
        """Pass work that was done before, which says nothing of the time left."""
        self.done += amount
        self._timed_from, self._skipped = time.monotonic(), self.done

    def fraction(self) -> float | None:
        """None while there is nothing to show."""
        return min(1.0, self.done / self.total) if self.total else 0.0

    def status(self, fraction: float) -> str:
        if not fraction:
            return "starting"
        worked = fraction - self._skipped / self.total
        if worked <= 0:
            return f"{fraction:.0%}, reading what is there"
        left = (time.monotonic() - self._timed_from) * (1 - fraction) / worked
        return f"{fraction:.0%}, about {_duration(left)} left"


class _CompileMeter(Meter, event.Listener):  # type: ignore[misc]
    """The compiler reports no progress, so this goes by the clock, once it starts."""

    compiling = False

    def on_start(self, _event: object) -> None:
        self.compiling = True

    def on_end(self, _event: object) -> None:
        pass

    def fraction(self) -> float | None:
        elapsed = time.monotonic() - self.started
        return elapsed / max(self.total, elapsed * 1.1) if self.compiling else None


def _watch(meter: Meter, finished: threading.Event) -> None:
    console, last_line = Console(stderr=True), -_LINE_SECONDS
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        "{task.fields[status]}",
    )
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(meter.label, total=1, status="")
    while not finished.wait(_TICK):
        elapsed, fraction = time.monotonic() - meter.started, meter.fraction()
        if elapsed < _QUIET_SECONDS or fraction is None:
            continue
        if console.is_terminal:
            bar.update(task, completed=fraction, status=meter.status(fraction))
            bar.start()
        elif elapsed - last_line >= max(_LINE_SECONDS, elapsed / 10):
            print(f"{meter.label}: {meter.status(fraction)}", file=sys.stderr, flush=True)
            last_line = elapsed
    if bar.live.is_started:
        bar.stop()


@contextmanager
def showing(meter: Meter, shown: bool) -> Iterator[Meter]:
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(meter, finished), daemon=True)
    if shown:
        watcher.start()
    try:
        yield meter
    finally:
        finished.set()
        if shown:
            watcher.join()


@contextmanager
def compiling(what: str, seconds: float, shown: bool) -> Iterator[None]:
    meter = _CompileMeter(f"Compiling {what} (first use only)", seconds)
    with event.install_listener("numba:compile", meter), showing(meter, shown):
        yield
