"""Work that would take days ends when it is halted. Should that break, these tests hang."""

import threading
import time
from functools import partial

import pytest

from evenhand.sim.driver import experiments
from evenhand.sim.driver.halting import Halt, Halted
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import in_order
from tests.support import scenario


@pytest.mark.parametrize("entry", [play_games, experiments.halfway])
def test_a_halted_job_gives_no_result(entry):
    searching, halt = scenario(7, "search:100000"), Halt()
    entry(searching, range(0))
    threading.Timer(0.1, halt.set).start()
    with pytest.raises(Halted):
        halt.run(partial(entry, searching, range(1000)))


def test_a_halted_batch_starts_no_more_games():
    played, halt = scenario(), Halt()
    packed = played.pack(range(100))
    halt.set()
    with pytest.raises(Halted):
        halt.run(partial(play_games, played, range(100), packed))
    assert packed.match["decisions"] == 0


def test_a_caller_that_stops_early_halts_the_jobs_in_progress():
    searching = scenario(7, "search:100000")
    packed = searching.pack(range(1000))

    def interrupt():
        while not packed.match["decisions"]:
            time.sleep(0.01)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(in_order([interrupt, partial(play_games, searching, range(1000), packed)], 2))
    assert packed.match["halt"]
