"""What runs on a cluster's workers.

Every release must keep `identity` as it is: it is how another release finds that they differ.
"""

import pickle
from typing import Any

from evenhand import __version__
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.halting import Halt, Halted
from evenhand.sim.registry import find_game

# By the stream of jobs. They are kept, since a job can start after its stream is halted.
_halts: dict[str, Halt] = {}


def identity(game: str) -> str:
    """Equal on two machines if they play, log and add up the game at that address alike."""
    try:
        found = find_game(game)
    except InputError as error:
        return f"evenhand {__version__} without {game} ({error})"
    return (
        f"evenhand {__version__} with behaviour version {found.rules.behaviour} and source "
        f"{found.source_digest}"
    )


def perform(stream: str, job: bytes) -> Any:
    try:
        return _halts.setdefault(stream, Halt()).run(pickle.loads(job))
    except Halted:
        return None  # nobody is waiting, and an error would only fill the worker's log


def halt(stream: str) -> None:
    _halts.setdefault(stream, Halt()).set()
