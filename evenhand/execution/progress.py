"""Show long work, with the time left, on standard error."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from evenhand.sim.base.cache import is_compiling

_TICK = 0.2
# Work shorter than this is not shown. Where there is no terminal, lines come further apart.
_QUIET_SECONDS = 1.0
_LINE_SECONDS = 5.0
# Speed is averaged over this long, since one job of a searching bot can take minutes.
_PACE_SECONDS = 900


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Meter:
    """How far one task has come."""

    def __init__(self, label: str, forecast: float = 0) -> None:
        self.label = label
        # `forecast` is an estimate of the whole task's work, and `queued` is the work submitted so
        # far. The bar's total is the larger, so it still works with no forecast or a low one.
        self.forecast, self.queued = forecast, 0.0
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(20),
            "{task.fields[status]}",
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            speed_estimate_period=_PACE_SECONDS,
        )
        self._bar.add_task(label, total=None, status="")
        (self._task,) = self._bar.tasks
        self._started = time.monotonic()
        self.advance(0)

    @property
    def total(self) -> float:
        return max(self.forecast, self.queued)

    @property
    def done(self) -> float:
        return self._task.completed

    def advance(self, amount: float) -> None:
        self._bar.advance(self._task.id, amount)

    def skip(self, amount: float) -> None:
        """Count work that was done earlier, without letting it affect the speed estimate."""
        if amount:
            self._bar.reset(self._task.id, completed=round(self.done + amount), status="")
            self.advance(0)

    def say(self, line: str) -> None:
        """Print a line, above the bar if there is one."""
        self._bar.console.out(line, highlight=False)

    def _is_worth_showing(self) -> bool:
        return time.monotonic() - self._started >= _QUIET_SECONDS

    def _status(self) -> str:
        if not self.done or not self.total:
            return "starting"
        share, speed = f"{min(1.0, self.done / self.total):.0%}", self._task.speed
        if not speed:
            return share
        return f"{share}, about {_duration((self.total - self.done) / speed)} left"

    def watch(self, finished: threading.Event) -> None:
        last_line = -_LINE_SECONDS
        while not finished.wait(_TICK):
            elapsed = time.monotonic() - self._started
            if not self._is_worth_showing():
                continue
            if self._bar.console.is_terminal:
                self._task.total = self.total or None
                self._bar.update(self._task.id, status=self._status())
                self._bar.start()
            elif elapsed - last_line >= max(_LINE_SECONDS, elapsed / 10):
                self.say(f"{self.label}: {self._status()}")
                last_line = elapsed
        if self._bar.live.is_started:
            self._bar.stop()


class _CompileMeter(Meter):
    """The compiler reports no progress, so this shows the time taken, and promises none."""

    def _is_worth_showing(self) -> bool:
        return is_compiling() and super()._is_worth_showing()

    def _status(self) -> str:
        return f"{_duration(time.monotonic() - self._started)} so far"


@contextmanager
def show_meter(meter: Meter, shown: bool) -> Iterator[Meter]:
    finished = threading.Event()
    watcher = threading.Thread(target=meter.watch, args=(finished,), daemon=True)
    if shown:
        watcher.start()
    try:
        yield meter
    finally:
        finished.set()
        if shown:
            watcher.join()


def show_compile(what: str, shown: bool) -> AbstractContextManager[Meter]:
    return show_meter(_CompileMeter(f"Compiling {what} (first use only)"), shown)
