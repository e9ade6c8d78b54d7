"""On a real disk that is too small, nothing is played in vain and nothing is lost."""

import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

import evenhand
from evenhand.execution import checkpoint, executor
from evenhand.reports.render import charts
from tests.support import files_in

SMALL = "trawl --players 2 --seed 1 --out disk/out"
LINES = {
    "balance": f"balance {SMALL} --games 90 --panel none",
    "whatif": f"whatif {SMALL} --games 90 --try rounds=4",
    "tune": f"tune {SMALL} --games 20 --knob seats.2.vp --max-edits 1 --panel none",
    "train": f"bots train {SMALL} --games 90",
}


@pytest.fixture(autouse=True)
def _disk(_in_a_scratch_folder, monkeypatch, tmp_path):
    monkeypatch.setattr(charts, "as_svg", lambda draw: b"<svg/>")
    monkeypatch.setattr(checkpoint, "FIRST_SAVE_SECONDS", 900)  # however slow the machine
    (disk := tmp_path / "disk").mkdir()
    try:
        mount = ["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", disk]
        subprocess.run(mount, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("mounting a small disk takes Linux, and root")
    yield
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(but=0):
    with Path("disk/filler").open("ab", buffering=0) as file, suppress(OSError):
        file.write(bytes(max(0, shutil.disk_usage("disk").free - but)))


@pytest.fixture
def filled_meanwhile(monkeypatch):
    """Another program takes all the room, `but` some bytes, while games are being played."""
    play = executor.in_order

    def arrange(but=0):
        def in_order(jobs, workers):
            fill(but)
            return play(jobs, workers)

        monkeypatch.setattr(executor, "in_order", in_order)

    return arrange


@pytest.mark.parametrize("line", [*LINES.values(), f"simulate {SMALL} --games 90"])
def test_room_is_checked_before_any_play(refused, monkeypatch, line):
    monkeypatch.setattr(executor, "in_order", lambda *_, **__: pytest.fail("games were played"))
    fill()
    assert "0 bytes free" in refused(line)
    assert list(files_in("disk")) == ["filler"]


@pytest.mark.parametrize("name", LINES)
def test_the_answer_is_printed_though_no_file_fits(command, filled_meanwhile, name):
    filled_meanwhile()
    status, out, err = command(LINES[name], "--json")
    assert (status, "No space left on device" in err) == (1, True), err
    said = json.loads(out)
    assert said["summary"] and any(said["tables"].values()) and not said["files"]
    assert list(files_in("disk")) == ["filler"]


@pytest.mark.parametrize("room", [0, 20_000])
def test_a_report_is_replaced_whole_or_not_at_all(command, filled_meanwhile, room):
    assert command(LINES["whatif"]).status == 0
    before = files_in("disk/out")
    filled_meanwhile(but=room)
    status, out, err = command(LINES["whatif"], "--try", "rounds=5", "--overwrite")
    assert (status, "rounds=5" in out, "no file was written or replaced" in err) == (1, True, True)
    after = files_in("disk/out")
    after.pop("study.unfinished", None)
    assert after == before


def test_a_study_whose_report_did_not_fit_is_finished_without_playing_again(
    command, filled_meanwhile, monkeypatch
):
    filled_meanwhile(but=30_000)
    status, _, err = command(LINES["whatif"])
    assert (status, "`evenhand resume disk/out`" in err) == (1, True), err
    Path("disk/filler").unlink()
    monkeypatch.setattr(executor, "in_order", lambda jobs, workers: (pytest.fail() for _ in jobs))
    assert evenhand.resume("disk/out").files["report"].stat().st_size


def test_a_run_that_fills_the_disk_is_resumed(command, filled_meanwhile, monkeypatch):
    line = "simulate trawl --players 2 --seed 1 --games 30k --bots random --out"
    filled_meanwhile(but=30_000)
    status, _, err = command(line, "disk/out")
    assert (status, "`evenhand resume disk/out`" in err) == (1, True), err
    Path("disk/filler").unlink()
    filled_meanwhile(but=10**9)
    assert command("resume disk/out").status == command(line, "whole").status == 0
    assert files_in("disk/out") == files_in("whole")
