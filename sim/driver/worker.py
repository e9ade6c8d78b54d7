"""What runs on a cluster's workers."""

import sys
from collections.abc import Callable
from typing import Any

from evenhand import __version__
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.halting import Halt, Halted
from evenhand.sim.registry import find_game

# A `Halt` for each stream of jobs. None is dropped, since a job can start after its stream halts.
_halts: dict[str, Halt] = {}


def identity(game: str) -> str:
    """Text that is equal on two machines if they would play, log and add up the game alike."""
    release = f"evenhand {__version__} on Python {sys.version_info.major}.{sys.version_info.minor}"
    try:
        found = find_game(game)
    except InputError as error:
        return f"{release} without {game} ({error})"
    behaviour, source = found.rules.behaviour, found.source_digest
    return f"{release} with behaviour version {behaviour} and source {source}"


def run_job(stream: str, job: Callable[[], Any]) -> Any:
    try:
        return _halts.setdefault(stream, Halt()).run(job)
    except Halted:
        return None  # nobody is waiting, and an error would only fill the worker's log


def halt_stream(stream: str) -> None:
    _halts.setdefault(stream, Halt()).set()
