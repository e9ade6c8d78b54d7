"""Pipes, and what Windows does differently, as far as it can be staged elsewhere."""

import errno
import io
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import evenhand
from evenhand.cli import output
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


def test_only_a_closed_pipe_is_passed_over_by_whichever_name():
    def write(number):
        class Failing(io.FileIO):
            def write(self, data):
                raise OSError(number, os.strerror(number))

        class Pipe(output._Pipe, Failing):
            pass

        with Pipe(os.devnull, "w") as pipe:
            return pipe.write(b"abc")

    assert write(errno.EPIPE) == write(errno.EINVAL) == 3
    with pytest.raises(OSError, match="No space"):
        write(errno.ENOSPC)


@pytest.fixture
def held_open(monkeypatch):
    """As on Windows, `os.replace` fails so many times, while another program has the file open."""

    def hold(name, times):
        refusals = [PermissionError(13, "Access is denied", name)] * times

        def guarded(move):
            def refusing(source, target, **options):
                if Path(target).name == name and refusals:
                    raise refusals.pop()
                return move(source, target, **options)

            return refusing

        monkeypatch.setattr(os, "replace", guarded(os.replace))
        return refusals

    return hold


def test_a_virus_scanner_is_waited_for(held_open):
    refusals = held_open("run.json", 3)
    evenhand.simulate("trawl", games=5, out="run")
    assert (refusals, evenhand.open_run("run").games) == ([], 5)


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses")
@pytest.mark.parametrize("change", [lambda path: files.write_text(path, "new"), files.remove])
def test_a_file_that_is_really_open_is_waited_for(change):
    (path := Path("run.json")).write_text("old")
    threading.Timer(0.3, path.open().close).start()
    change(path)
    assert b"old" not in files_in(".").values()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_stays_private():
    for path in (alone := Path("alone"), among := Path("among")):
        path.touch(0o600)
    files.write_text(alone, "new")
    files.write_all({among: b"new"})
    assert {path.stat().st_mode & 0o777 for path in (alone, among)} == {0o600}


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


def test_a_clone_without_symlinks_imports_from_its_root():
    Path("evenhand").mkdir()
    for name in ("__init__.py", "__init__.pyi"):
        shutil.copy(Path(evenhand.__file__).with_name(name), "evenhand")
    Path("evenhand/sim").write_text("../sim")
    Path("sim").mkdir()
    Path("sim/__init__.py").write_text("print('this clone')")
    line = [sys.executable, "-c", "import evenhand.sim"]
    assert subprocess.check_output(line, text=True) == "this clone\n"
