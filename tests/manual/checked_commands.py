"""Every command that the README and the manual show, as a user would run it. `make manual` does.

Each is the installed command, with default options and workers, and the cache starts empty. Only
the number of games is cut, and a cluster's address becomes that of one on this machine.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from evenhand.sim.driver import cluster
from evenhand.study.output import checkpoint_path
from tests.manual.pages import PAGES, ROOT, lines_of, words_of

EVENHAND = shutil.which("evenhand", path=Path(sys.executable).parent)
GAMES = 400
CHECK_FAILED, INTERRUPTED = 3, 130
PLAYING = ("balance", "simulate", "whatif", "worth", "tune", "compare", "plays")
PLAYING_BOTS = ("ladder", "train", "learn")
WRITING = ("--out", "--export", "--patch", "--html")
# What a page takes its reader to have already: a copy of a file, or else made by a command.
SAMPLES = "tests/analysis/plays/samples"
COPIES = {
    **dict.fromkeys(["spring.toml", "mine.toml"], "examples/spring.toml"),
    "summer.toml": "examples/summer.toml",
    "pacifist.toml": "examples/bots/pacifist.toml",
    "house-rules.toml": "examples/without-giza.toml",
    "BGStatsExport.json": f"{SAMPLES}/export.json",
    "page1.xml": f"{SAMPLES}/page.xml",
    "page2.xml": f"{SAMPLES}/page.xml",
}
MADE_BY = {
    "my-run": "evenhand simulate architects --out my-run",
    "summer.xlsx": "evenhand rules architects --rules summer.toml --export summer.xlsx",
    "out/spring-study": "evenhand balance architects --rules spring.toml --out out/spring-study",
}

pytestmark = pytest.mark.timeout(3600)


@pytest.fixture(autouse=True, scope="session")
def _an_empty_cache(tmp_path_factory):
    """One for the whole run, as a reader who goes from page to page would have."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVENHAND_CACHE", str(shared / "cache"))
        yield


def replaced(words, option, value):
    if option not in words:
        return words
    place = words.index(option) + 1
    return [*words[:place], str(value), *words[place + 1 :]]


def with_fewer_games(words):
    words = ["--games" if word == "--minutes" else word for word in words]
    plays = words[0] in PLAYING or (words[0] == "bots" and words[1] in PLAYING_BOTS)
    if "--games" not in words and (plays or (words[0] == "replay" and "--seed" in words)):
        words = [*words, "--games", ""]
    if words[:2] == ["bots", "ladder"] and "--search-games" not in words:
        words = [*words, "--search-games", ""]
    games = 2 * GAMES if words[0] == "resume" else GAMES
    return replaced(replaced(words, "--games", games), "--search-games", 4)


def provide(words, page):
    for before, word in zip(["", *words], words, strict=False):
        if before in WRITING or Path(word).exists():
            continue
        if word in COPIES:
            shutil.copy(ROOT / COPIES[word], word)
        elif word in MADE_BY:
            run(MADE_BY[word], page)
        elif word == "idea.toml":
            Path(word).write_text(re.search(r"```toml\n(.*?)```", page.read_text(), re.S)[1])


def stop_midway(command, out):
    with subprocess.Popen(command) as process:
        while process.poll() is None and not checkpoint_path(out).exists():
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
    assert process.returncode == INTERRUPTED


def run(line, page):
    variables, words = words_of(line)
    provide(words, page)
    command = [EVENHAND, *with_fewer_games(words)]
    print(line, flush=True)
    if line.endswith("# stopped"):
        stop_midway(replaced(command, "--games", 10 * GAMES), Path(words[words.index("--out") + 1]))
        return
    # A game that is to be taken up again is left after a few moves.
    typed = "1\n" * (3 if "--out" in words else 1000)
    options = {"env": os.environ | variables, "input": typed, "capture_output": True, "text": True}
    if "--cluster" in words:
        with cluster.local_cluster(2) as address:
            done = subprocess.run(replaced(command, "--cluster", address), **options)
    else:
        done = subprocess.run(command, **options)
    assert done.returncode in ((0, CHECK_FAILED) if "--check" in words else (0,)), done.stderr
    assert done.stdout.strip() and not re.search("Traceback|Warning:", done.stderr), done.stderr


@pytest.mark.parametrize("page", [p for p in PAGES if any(lines_of(p))], ids=lambda p: p.name)
def test_every_command_on_a_page_runs(page):
    shutil.copytree(ROOT / "examples", "examples")
    for line in lines_of(page):
        run(line, page)


@pytest.mark.parametrize("name", ["python.md", "logs.md"])
def test_the_python_on_a_page_runs(name):
    page = ROOT / "docs/reference" / name
    provide(["my-run"], page)
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
    fewer = code.replace('"100k"', str(GAMES)).replace("_000", "")
    Path("script.py").write_text(f"import pandas, polars\n{fewer}")
    subprocess.run([sys.executable, "script.py"], check=True)
