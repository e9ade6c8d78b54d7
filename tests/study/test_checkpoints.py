"""However a study or a training is stopped, `resume` gives the result of an unbroken one."""

import pickle
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import numpy as np
import pytest

import evenhand
from evenhand import InputError
from evenhand.execution import checkpoint, executor, stored_values
from evenhand.sim.driver import runner
from evenhand.sim.registry import find_game
from evenhand.sim.training import spsa
from evenhand.study.study import Start
from tests.support import files_in

pytestmark = pytest.mark.usefixtures("no_pages")

INPUTS = {
    "mine.toml": "rounds = 3",
    "bot": "weights.daring = 0.3",
    "draft.toml": "boats.wreck.vp = 9",
    "plays.csv": "play,player,seat,score\n1,Ada,1,40\n1,Bo,2,35\n",
}
FILES = {"rules": "mine.toml", "bots": "bot", "out": "out", "seed": 3}
SMALL = {"players": 2, **FILES}
STUDIES = {
    "balance": partial(evenhand.balance, "trawl", games=250, **SMALL),
    "whatif": partial(evenhand.whatif, "trawl", variant="draft.toml", precision=4, **SMALL),
    "whatif from objects": lambda: evenhand.whatif(
        "trawl",
        try_={"rounds": range(2, 4)},
        games=np.int64(300),
        retrain=True,
        **SMALL | {"rules": evenhand.load_rules("trawl", set={"seats.2.vp": 2})},
    ),
    "brief": partial(
        evenhand.balance, "trawl", games=250, brief=True, set="seats.2.vp=30", **SMALL
    ),
    "compare": partial(
        evenhand.compare,
        "trawl",
        "mine.toml",
        "draft.toml",
        games=250,
        players=2,
        out="out",
        seed=3,
    ),
    "worth": partial(evenhand.worth, "trawl", precision=30, **SMALL),
    "tune": partial(evenhand.tune, "trawl", knob="seats.2.vp", max_edits=1, games=20, **SMALL),
    "plays": partial(evenhand.plays, "trawl", ["plays.csv"], games=450, **FILES),
    "ladder": partial(evenhand.bots.ladder, "trawl", games=250, **SMALL),
    "train": partial(evenhand.bots.train, "trawl", games=900, **SMALL),
}


@pytest.fixture(autouse=True)
def _small_jobs_kept_at_once(monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 100)
    monkeypatch.setattr(spsa, "_PAIRS_PER_TRIAL", 10)
    monkeypatch.setattr(checkpoint, "FIRST_SAVE_SECONDS", 0)
    for name, text in INPUTS.items():
        Path(name).write_text(text)


class Jobs:
    """Counts the jobs that finish, and presses Ctrl-C once `stop_at` have."""

    done, stop_at = 0, None

    def in_order(self, jobs, workers):
        for job in jobs:
            if self.done == self.stop_at:
                self.stop_at = None
                signal.raise_signal(signal.SIGINT)
            self.done += 1
            yield job()


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr(executor, "in_order", (counter := Jobs()).in_order)
    return counter


def kept_in(out):
    with closing(sqlite3.connect(Path(out, "study.unfinished"))) as work:
        return {key: zlib.decompress(value) for key, value in work.execute("SELECT * FROM work")}


def stop(jobs, study, after):
    jobs.stop_at = jobs.done + after
    with pytest.raises(KeyboardInterrupt, match="go on with `evenhand resume "):
        study()


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_stopped_twice_ends_the_same_though_its_files_have_changed(jobs, name):
    whole = STUDIES[name]()
    files, needed = files_in("out"), jobs.done
    assert needed >= 4
    shutil.rmtree("out")
    stop(jobs, STUDIES[name], needed // 3)
    Path("mine.toml").write_text("rounds = 9")
    for gone in ("bot", "draft.toml", "plays.csv"):
        Path(gone).unlink()
    stop(jobs, partial(evenhand.resume, "out"), needed // 3)
    resumed = evenhand.resume("out")
    assert (type(resumed), resumed._json()) == (type(whole), whole._json())
    assert files_in("out") == files
    assert jobs.done == 2 * needed, "no job is played twice"


def test_unfinished_plays_keep_no_name_from_a_log_or_its_path(jobs):
    Path("Xiomara.csv").write_text("play,player,score\nQuentin's,Zoltan,40\nQuentin's,Bo,35\n")
    stop(jobs, partial(evenhand.plays, "trawl", "Xiomara.csv", games=450, **FILES), 2)
    assert [path.name for path in Path("out").iterdir()] == ["study.unfinished"]
    kept = b"".join(kept_in("out").values())
    assert b"mine.toml" in kept
    assert not re.search(b"xiomara|quentin|zoltan", kept, re.IGNORECASE)


def test_a_log_that_games_show_to_be_wrong_leaves_nothing_to_resume():
    Path("plays.csv").write_text("play,score\n1,33.500\n1,28.000\n")
    with pytest.raises(evenhand.InputError, match="simulated ones reach"):
        STUDIES["plays"]()
    assert not Path("out").exists()


def test_the_seed_that_was_chosen_and_the_files_to_write_are_kept(jobs, monkeypatch):
    tune = partial(STUDIES["tune"], patch="fix.toml", tolerance=0.9, games=200)
    stop(jobs, partial(tune, seed=None), 3)
    Path("elsewhere").mkdir()
    with monkeypatch.context() as moved:
        moved.chdir("elsewhere")
        resumed = evenhand.resume("../out")
    whole = tune(seed=resumed.seed, out="whole", patch="whole.toml")
    assert resumed._as_json()["tables"] == whole._as_json()["tables"]
    assert Path("fix.toml").read_text() == Path("whole.toml").read_text()


def test_unfinished_work_is_neither_started_over_nor_changed_unasked(jobs, refused, monkeypatch):
    stop(jobs, partial(STUDIES["train"], out="new.toml"), 8)
    assert "`evenhand resume new.toml`" in refused("bots train trawl --out new.toml")
    assert "goes on as it began" in refused("resume new.toml --games 5")
    with monkeypatch.context() as changed:
        changed.setattr(find_game("trawl").rules, "behaviour", 2)
        assert "have changed since" in refused("resume new.toml")
    with monkeypatch.context() as changed:
        changed.setattr("evenhand.commands.resume.__version__", "9.0")
        assert f"with evenhand {evenhand.__version__}" in refused("resume new.toml")
    STUDIES["train"](out="new.toml", overwrite=True)
    assert {path.name for path in Path().iterdir()} == {*INPUTS, "new.toml"}


def test_a_study_that_is_stopped_at_once_leaves_nothing(jobs, monkeypatch):
    monkeypatch.setattr(checkpoint, "FIRST_SAVE_SECONDS", 600)
    jobs.stop_at = 1
    with pytest.raises(KeyboardInterrupt):
        STUDIES["ladder"]()
    assert not Path("out").exists()


class _Touch:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


def _npy_with_a_pickle():
    np.save("pickled.npy", np.array([_Touch()]), allow_pickle=True)
    data = Path("pickled.npy").read_bytes()
    return f'["array", ["bytes", 0, {len(data)}]]\n'.encode() + data


@pytest.mark.parametrize(
    "contents",
    [
        lambda: pickle.dumps(_Touch()),
        _npy_with_a_pickle,
        lambda: b'["record", "os", "system", "touch touched"]',
        lambda: stored_values.encode(Start("__class__", "trawl", "", {}, {}, Path())),
        lambda: b"",
    ],
)
def test_a_checkpoint_runs_no_code_and_damage_is_named(jobs, contents):
    stop(jobs, STUDIES["ladder"], 2)
    with closing(sqlite3.connect("out/study.unfinished")) as file, file:
        file.execute("REPLACE INTO work VALUES ('start', ?)", [zlib.compress(contents())])
    with pytest.raises(InputError, match=r"study\.unfinished is damaged"):
        evenhand.resume("out")
    assert not Path("touched").exists()


def test_a_study_that_release_0_2_began_names_that_release(jobs, refused):
    stop(jobs, STUDIES["ladder"], 2)
    with closing(sqlite3.connect("out/study.unfinished")) as file, file:
        file.execute("REPLACE INTO work VALUES ('release', ?)", [zlib.compress(b"\xa50.2.0")])
    assert "finish it with evenhand 0.2.0" in refused("resume out")


def test_a_long_training_keeps_only_its_latest_state(jobs):
    learn = partial(evenhand.bots.learn, "trawl", games="50M", seed=1, overwrite=True, out="out/")
    sizes = []
    for after in (20, 60):
        stop(jobs, learn, after)
        sizes.append(sum(map(len, kept_in("out").values())))
    assert sizes[1] < 1.1 * sizes[0]


def test_a_checkpoint_does_not_grow_with_the_games(jobs):
    sizes = []
    for after in (2, 40):
        stop(jobs, partial(STUDIES["ladder"], games=5000, overwrite=True), after)
        sizes.append(Path("out/study.unfinished").stat().st_size)
    assert sizes[0] == sizes[1]


SOON = (
    "from evenhand import cli; from evenhand.study import study;"
    "from evenhand.execution import checkpoint;"
    "checkpoint.FIRST_SAVE_SECONDS = checkpoint.SAVE_SECONDS = study._ANNOUNCE_SECONDS = 0.05;"
    "cli.main()"
)


@cache
def _unbroken():
    return evenhand.whatif(
        "trawl", try_="rounds=4", players=2, games="200k", seed=1, progress=False
    )


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_real_process_keeps_others_out_and_its_work_safe(ending, refused, monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 20_000)
    line = "whatif trawl --try rounds=4 --players 2 --games 200k --seed 1 --workers 1 --out out"
    words = [sys.executable, "-c", SOON, *line.split()]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("go on with `evenhand resume out`" in said for said in process.stderr)
            while not any(key.startswith("main ") for key in kept_in("out")):
                assert process.poll() is None
                time.sleep(0.005)
            process.send_signal(signal.SIGSTOP)
            assert "being written by another process" in refused(line, "--overwrite")
            assert "being written by another process" in refused("worth trawl --out out")
            process.send_signal(ending)
            process.send_signal(signal.SIGCONT)
            last_words = process.stderr.read()
            assert process.wait() == (130 if ending == signal.SIGINT else -ending)
        finally:
            process.kill()
    assert ("go on with `evenhand resume out`" in last_words) == (ending == signal.SIGINT)
    resumed = evenhand.resume("out", progress=False)
    whole = _unbroken()
    assert resumed._as_json()["tables"] == whole._as_json()["tables"]
    assert "nothing to resume" in refused("resume out")
