"""While one process compiles a game's engine, let another compile what will be wanted next.

numba compiles on one thread only. The cache's locks keep the two from doing anything twice.
"""

import atexit
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress

from evenhand.sim.base import cache
from evenhand.sim.driver import loader as machine
from evenhand.sim.driver.units import ENGINE, UNITS
from evenhand.sim.scenarios.scenario import Scenario


def _stop(helper: "subprocess.Popen[bytes]") -> None:
    helper.kill()
    helper.wait()


def compile_ahead(scenario: Scenario) -> None:
    """It is only a help: whatever goes wrong there is found again, and reported, when needed."""
    game, rules = scenario.game, scenario.pack_rules().dtype
    with suppress(OSError):
        engine = machine.path_of(game, rules, ENGINE)
        if cache.open_folder(engine.parent) and not engine.exists():
            with tempfile.TemporaryFile(dir=engine.parent) as order:
                pickle.dump((game, rules), order)
                order.seek(0)
                words, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
                helper = subprocess.Popen(words, stdin=order, stdout=quiet, stderr=quiet)
            atexit.register(_stop, helper)


if __name__ == "__main__":
    ordered_game, layout = pickle.load(sys.stdin.buffer)
    for unit in UNITS:
        if unit is not ENGINE:
            machine.code_of(ordered_game, layout, unit)
