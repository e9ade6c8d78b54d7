"""While one process compiles a game's engine, let another compile what will be wanted next.

numba compiles on one thread only. The cache's locks keep the two from doing anything twice.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress

from evenhand.sim.base import cache
from evenhand.sim.driver.units import CARDS, ENGINE, SCRIPT, UNITS, loader_for
from evenhand.sim.scenarios.scenario import Scenario

# The first verdict's games go before any unit that they do not need.
_NICENESS = 10


def _stop(helper: "subprocess.Popen[bytes]") -> None:
    helper.kill()
    helper.wait()


def compile_ahead(scenario: Scenario) -> None:
    """Compile the other units in a second process. Its errors are ignored, as they recur here."""
    game, rules = scenario.game, scenario.pack_rules().dtype
    with suppress(OSError):
        engine = loader_for(game, rules).cache_file(ENGINE)
        if cache.open_folder(engine.parent) and not engine.exists():
            with tempfile.TemporaryFile(dir=engine.parent) as request:
                pickle.dump((game, rules), request)
                request.seek(0)
                command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
                helper = subprocess.Popen(command, stdin=request, stdout=quiet, stderr=quiet)
            atexit.register(_stop, helper)


if __name__ == "__main__":
    game, rules = pickle.load(sys.stdin.buffer)
    loader_for(game, rules).compile(SCRIPT)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    for unit in UNITS:
        if unit is not ENGINE and (unit is not CARDS or game.rules.picks_are_cards):
            loader_for(game, rules).compile(unit)
