"""A stored run keeps its columns when a later release logs more."""

from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.sim.driver import runner
from evenhand.sim.runs import logs
from tests.support import column, files_in

LATER = ["turns", "vp_seat"]


@pytest.fixture(autouse=True)
def _runs_of_an_earlier_release(monkeypatch):
    def fewer(*arguments):
        return {name: values for name, values in seats(*arguments).items() if name not in LATER}

    seats = logs._seats
    monkeypatch.setattr(runner, "CHUNK_GAMES", 100)
    with monkeypatch.context() as earlier:
        earlier.setattr(logs, "_seats", fewer)
        for folder, games in (("run", 250), ("whole", 400)):
            evenhand.simulate("trawl", games=games, seed=1, out=folder)


@pytest.mark.parametrize("lost", [0, 1, 2])
def test_it_is_repaired_and_extended_into_the_same_files(lost):
    for path in sorted(Path("run/seats").iterdir())[:lost]:
        path.write_bytes(b"damaged")
    evenhand.resume("run", games=400)
    assert files_in("run") == files_in("whole")
    assert not set(LATER) & set(pd.read_parquet("run/seats"))


def test_it_is_reported_and_replayed_without_a_score_source(no_pages):
    evenhand.simulate("trawl", games=250, seed=1, out="today")
    old, new = (evenhand.report(run, out=f"{run}-report").tables for run in ("run", "today"))
    assert column(old["points"], "source") == column(new["points"], "source")
    old, new = (evenhand.replay(run, 3).tables for run in ("run", "today"))
    assert old["moves"].equals(new["moves"])
