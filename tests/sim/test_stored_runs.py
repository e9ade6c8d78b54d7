"""Runs that earlier releases wrote. `make stored-runs` adds this release's; never edit the rest."""

from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.sim.manifest import digest
from tests.store_runs import STORED
from tests.support import column

FOLDERS = sorted(path.parent.relative_to(STORED) for path in STORED.glob("*/*/run.json"))


def test_the_first_releases_runs_are_still_here():
    assert {Path("0.1.0", game) for game in ("architects", "trajan")} <= set(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS, ids=Path.as_posix)
def test_a_stored_run_is_read_and_reported(folder, no_pages):
    run, seats = evenhand.open_run(STORED / folder), pd.read_parquet(STORED / folder / "seats")
    assert digest(run.contents) == run.manifest.stamp
    assert run.tables["seats"]["score"].tolist() == seats["score"].tolist()
    found = column(evenhand.report(run, out="report").tables["seats"], "seat")
    assert found == pytest.approx(seats.groupby("seat")["win_share"].mean().to_dict())
