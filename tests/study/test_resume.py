"""However a run ends, `resume` gives the files of one that was never stopped."""

import errno
import itertools
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import evenhand
from evenhand import InputError
from evenhand.commands import simulate as command_module
from evenhand.sim.driver import runner
from evenhand.sim.runs import logs, recording
from evenhand.study.output import new_folder
from tests.support import files_in

SETTINGS = {"players": 2, "bots": "random", "seed": 4}


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 100)


def simulate(out, **options):
    return evenhand.simulate("trawl", out=out, **(SETTINGS | options))


def fail_at_write(monkeypatch, number, error):
    """Writes count from 0: run.json, its spare, and for each chunk three tables and run.json."""
    calls, write = itertools.count(), recording.write_bytes

    def failing(path, data):
        if next(calls) == number:
            raise error
        write(path, data)

    monkeypatch.setattr(recording, "write_bytes", failing)


def test_ctrl_c_keeps_whole_chunks_and_says_how_to_go_on(command, monkeypatch, no_pages):
    whole = simulate("whole", games=450)
    fail_at_write(monkeypatch, 11, KeyboardInterrupt)
    status, _, err = command(
        "simulate trawl --players 2 --bots random --seed 4 --games 450 --out", "my run"
    )
    assert (status, err) == (
        130,
        "evenhand: interrupted; my run keeps 200 games; go on with `evenhand resume 'my run'`\n",
    )
    assert len(pd.read_parquet("my run/games")) == 200
    told = evenhand.report("my run", out="report").summary[0]
    assert told.startswith("my run is unfinished: this covers 200 of its 450 games.")
    monkeypatch.setattr(runner, "CHUNK_GAMES", 70)  # the run's own size rules
    resumed = evenhand.resume("my run")
    assert files_in("my run") == files_in("whole")
    assert resumed._as_json()["tables"] == whole._as_json()["tables"]


@pytest.mark.parametrize("write", range(7))
def test_an_extension_survives_a_failure_at_any_write(monkeypatch, write):
    simulate("whole", games=330)
    simulate("run", games=150)
    with monkeypatch.context() as killed:
        killed.setattr(recording, "_tidy", lambda run: None)  # as if there were no time to
        fail_at_write(killed, write, OSError(errno.ENOSPC, "No space left on device"))
        with pytest.raises(OSError, match=r"go on with `evenhand resume run`"):
            evenhand.resume("run", games=330)
    assert len(evenhand.open_run("run").tables["games"]) in (150, 200)
    Path("run/seats", f".{'a' * 32}.part").write_text("half a file")
    evenhand.resume("run", games=330)
    assert files_in("run") == files_in("whole")


def test_a_precision_ends_a_resumed_run_where_it_would_have(monkeypatch):
    simulate("whole", precision=5)
    games = evenhand.open_run("whole").games
    assert games > 400
    with monkeypatch.context() as broken:
        fail_at_write(broken, 15, KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            simulate("run", precision=5)
    evenhand.resume("run")
    assert files_in("run") == files_in("whole")
    evenhand.resume("run", precision=30)
    assert evenhand.open_run("run").games == games
    evenhand.resume("run", games=games + 10)
    simulate("longer", games=games + 10)
    assert files_in("run") == files_in("longer")


def test_lost_files_are_played_again_and_another_runs_are_left_alone():
    simulate("run", games=250)
    simulate("other", games=100, seed=5)
    before, first = files_in("run"), "000000000000-000000000099.parquet"
    assert "already finished" in evenhand.resume("run").summary[0]
    Path("run/games", first).unlink()
    Path("run/picks/000000000200-000000000249.parquet").write_bytes(b"")
    told = evenhand.resume("run").summary[0]
    assert f"games/{first}" in told and "picks/000000000200" in told
    assert files_in("run") == before
    Path("run/games", first).unlink()
    shutil.copy(Path("other/seats", first), "run/seats")
    with pytest.raises(InputError, match=f"seats/{first} does not belong"):
        evenhand.resume("run")
    assert files_in("run")[f"seats/{first}"] == files_in("other")[f"seats/{first}"]


@pytest.mark.parametrize("remains", [b"", b"\0" * 900, b'{"format": 1, "ga'])
def test_a_damaged_manifest_does_not_cost_the_run(monkeypatch, remains, no_pages):
    simulate("whole", games=450)
    with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
        fail_at_write(broken, 11, KeyboardInterrupt)
        simulate("run", games=450)
    Path("run/run.json").write_bytes(remains)
    assert evenhand.open_run("run").games == 200
    assert "spare copy" in " ".join(evenhand.report("run", out="report").summary)
    assert "spare copy" in evenhand.resume("run").summary[0]
    assert files_in("run") == files_in("whole")


@pytest.mark.parametrize("name", ["mine.parquet", "000000000100-000000000199.parquet"])
def test_overwriting_a_run_deletes_only_its_own_files(name):
    simulate("run", games=50)
    pd.DataFrame({"mine": [1]}).to_parquet(Path("run/seats", name))
    before = files_in("run")
    with pytest.raises(InputError, match=f"{name} does not belong"):
        simulate("run", games=60, overwrite=True)
    assert files_in("run") == before


def test_a_run_is_neither_shortened_nor_given_other_columns(refused, monkeypatch):
    simulate("run", games=150)
    assert "already holds 150 games" in refused("resume run --games 149")
    monkeypatch.setattr(logs, "_picks", lambda *_: {"game": []})
    assert "other columns than this release" in refused("resume run --games 200")


def test_logs_that_would_not_fit_are_refused_before_any_is_written(refused, monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 20_000)
    simulate("run", games=40_000)
    size, before = sum(map(len, files_in("run").values())), files_in("run")

    def leave(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))

    leave(0.95 * size + recording._SPARE_BYTES)
    line = "simulate trawl --players 2 --bots random --out new/run"
    assert "the logs of 40,000 games need about" in refused(line, "--games", "40k")
    assert "need about" in refused(line, "--precision", "0.1")
    assert "need about" in refused("resume run --games 80k")
    assert not Path("new").exists() and files_in("run") == before
    simulate("run", games=40_000, overwrite=True)
    leave(1.15 * size + recording._SPARE_BYTES)
    simulate("new", games=40_000)


def test_a_run_begun_by_another_meanwhile_is_not_overwritten(monkeypatch):
    def room_and_rival(*_, **__):
        monkeypatch.setattr(command_module, "check_room", recording.check_room)
        simulate("run", games=10)

    monkeypatch.setattr(command_module, "check_room", room_and_rival)
    with pytest.raises(InputError, match="already holds a run"):
        simulate("run", games=20)


def test_commands_started_together_get_their_own_folders():
    assert len({new_folder("trawl", "run") for _ in range(3)}) == 3


def test_a_real_process_keeps_others_out_until_it_is_killed(refused):
    simulate("run", games=50)
    process = subprocess.Popen([sys.executable, "-m", "evenhand", "resume", "run", "--games", "1M"])
    try:
        while evenhand.open_run("run").games < 300:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        assert "being written by another process" in refused("resume run")
        assert "by another process" in refused("simulate trawl --out run --overwrite")
    finally:
        process.kill()
        process.wait()
    games = evenhand.open_run("run").games + 150
    evenhand.resume("run", games=games)
    simulate("whole", games=games)
    assert files_in("run") == files_in("whole")
