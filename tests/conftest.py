import gc
import json
import re
import signal
from typing import NamedTuple

import pytest
from hypothesis import settings

import evenhand
from evenhand import cli
from evenhand.sim.authoring import dry_run
from evenhand.sim.registry import find_game, game_names
from tests.support import without_charts

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A worker that has compiled holds millions of objects, so each search for garbage is slow.
gc.set_threshold(50_000)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def _learning_briefly():
    """A study lets `expert` learn the game or adapt to changed rules, which would take minutes."""
    with pytest.MonkeyPatch.context() as patch:
        for game in map(find_game, game_names()):
            patch.setattr(game.scale, "adapting_seats", game.scale.adapting_seats // 2000)
            patch.setattr(game.scale, "learning_seats", game.scale.learning_seats // 2000)
        # The same for any game that a test writes.
        patch.setattr(dry_run, "_ADAPTING_MOVES", dry_run._ADAPTING_MOVES // 2000)
        patch.setattr(dry_run, "_LEARNING_MOVES", dry_run._LEARNING_MOVES // 2000)
        yield


@pytest.fixture(autouse=True, scope="session")
def _compiling_only_what_is_needed():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.execution.executor.compile_ahead", lambda _: None)
        yield


@pytest.fixture(autouse=True, scope="session")
def _hearing_ctrl_c():
    """A suite that is started in the background ignores SIGINT, and so would its children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def no_charts():
    with without_charts():
        yield


@pytest.fixture
def no_pages(monkeypatch):
    """Leave a report's pages empty, and write none for its example games."""
    monkeypatch.setattr("evenhand.replays.pages.ExamplePages.__call__", lambda *_: b"")
    monkeypatch.setattr("evenhand.reports.render.html.page", lambda *_: "")
    monkeypatch.setattr("evenhand.study.report_files.markdown_files", lambda name, *_: {name: b""})


@pytest.fixture
def command(capsys):
    """Run a command line in this process. A string is split on spaces; other words stay whole."""

    def run(line, *words):
        status = cli.run([*line.split(), *map(str, words)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def refused(command):
    """Run a command line that must be refused, and return its one line of complaint."""

    def run(line, *words):
        status, out, err = command(line, *words)
        # Some refusals need games to be played, and on a slow machine those show their progress.
        err = re.sub(r"(?m)^(\w.*: (\d+%|starting|.* so far)|Finished work is kept).*\n", "", err)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        return err

    return run


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    """Read it, or copy it first."""
    folder = tmp_path_factory.mktemp("runs") / "small"
    evenhand.simulate("architects", players=3, games=600, seed=11, out=folder)
    return folder
