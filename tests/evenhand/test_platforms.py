"""Pipes, and what Windows does differently, as far as it can be staged elsewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.reports.render.document import Command
from evenhand.sim.base import files, shell
from tests.support import files_in

pytestmark = pytest.mark.usefixtures("no_pages")


def test_a_reader_that_stops_early_costs_nothing():
    reader, writer = os.pipe()
    os.close(reader)
    line = [sys.executable, "-m", "evenhand", "rules", "trawl", "--export", "mine.toml"]
    with os.fdopen(writer, "wb") as pipe:
        ended = subprocess.run(line, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr, Path("mine.toml").exists()) == (0, "", True)


@pytest.fixture
def held_open(monkeypatch):
    """As on Windows, replacing a file fails so many times, while another program has it open."""

    def hold(name, times):
        refusals = [PermissionError(13, "Access is denied", name)] * times

        def guarded(move):
            def refusing(source, target, **options):
                if Path(target).name == name and refusals:
                    raise refusals.pop()
                return move(source, target, **options)

            return refusing

        for move in ("rename", "replace"):
            monkeypatch.setattr(os, move, guarded(getattr(os, move)))
        return refusals

    return hold


def test_a_virus_scanner_is_waited_for(held_open):
    refusals = held_open("run.json", 3)
    evenhand.simulate("trawl", games=5, out="run")
    assert (refusals, evenhand.open_run("run").games) == ([], 5)


def test_a_table_left_open_in_a_spreadsheet_keeps_the_old_report_whole(
    command, held_open, monkeypatch
):
    line = "whatif trawl --players 2 --games 50 --try rounds=4 --out out --overwrite"
    command(line)
    before = files_in("out")
    monkeypatch.setattr(files, "_PATIENCE_SECONDS", 0)
    held_open("seats.csv", 99)
    Path("mine.toml").write_text("rounds = 3")
    status, out, err = command(line, "--rules", "mine.toml")
    assert (status, "rounds=4" in out, "seats.csv: Access is denied" in err) == (1, True, True)
    after = files_in("out")
    assert after.pop("study.unfinished") and after == before


def test_patterns_are_expanded_where_no_shell_has(command, refused):
    for name, score in (("page1.csv", 40), ("page2.csv", 41), ("page[1].csv", 42)):
        Path(name).write_text(f"play,score\n1,{score}\n1,35\n")

    def read(pattern):
        return command("plays trawl --games 50 --json", pattern).json()

    assert read("page?.csv")["plays_read"] == 2
    assert read("page[1].csv")["mean_score"] == (42 + 35) / 2
    assert "none*.csv: no such file" in refused("plays trawl none*.csv")


def test_commands_are_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)
    words = ["--rules", r"C:\my games\a.toml", "--try", "vp=1,2", "--set", 'a="b"', "--out", r"a\b"]
    assert Command("", words).phrases() == [
        r'--rules "C:\my games\a.toml"',
        '--try "vp=1,2"',
        r'--set "a=\"b\""',
        r"--out a\b",
    ]
