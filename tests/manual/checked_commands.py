"""Every command that the README and the manual show, as a user would run it. `make manual` does.

Each is the installed command, with default options and workers, and the cache starts empty. Only
the number of games is cut, the seed is fixed, and a cluster's address becomes a local one.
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
from tests.manual.pages import PAGES, ROOT, blocks_of, lines_of, words_of

EVENHAND = shutil.which("evenhand", path=Path(sys.executable).parent)
GAMES = 400
CHECK_FAILED, INTERRUPTED = 3, 130
PLAYING = ("balance", "simulate", "whatif", "worth", "tune", "compare", "plays")
PLAYING_BOTS = ("ladder", "train", "learn")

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


def starts_a_study(words):
    return words[0] in PLAYING or (words[0] == "bots" and words[1] in PLAYING_BOTS)


def with_fewer_games(words):
    words = ["--games" if word == "--minutes" else word for word in words]
    if "--games" not in words and (starts_a_study(words) or "--find" in words):
        words = [*words, "--games", ""]
    if words[:2] == ["bots", "ladder"] and "--search-games" not in words:
        words = [*words, "--search-games", ""]
    return replaced(replaced(words, "--games", GAMES), "--search-games", 4)


def with_a_seed(words):
    """A command that opens a stored run or a saved game takes its seed from there."""
    if words[0] in ("replay", "play"):
        takes_a_seed = not any(Path(words[1], name).exists() for name in ("run.json", "game.json"))
    else:
        takes_a_seed = starts_a_study(words)
    if takes_a_seed and "--seed" not in words:
        return [*words, "--seed", "1"]
    return words


def stop_midway(command, out):
    with subprocess.Popen(command) as process:
        while process.poll() is None and not checkpoint_path(out).exists():
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
    assert process.returncode == INTERRUPTED


def run(line):
    variables, words = words_of(line)
    command = [EVENHAND, *with_a_seed(with_fewer_games(words))]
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
    if page.name == "recipes.md":
        Path("idea.toml").write_text(blocks_of(page, "toml")[0])
    for line in lines_of(page):
        run(line)


@pytest.mark.parametrize("name", ["python.md", "logs.md", "cards.md"])
def test_the_python_on_a_page_runs(name):
    shutil.copytree(ROOT / "examples", "examples")
    (code,) = blocks_of(ROOT / "docs/reference" / name, "python")
    Path("script.py").write_text(code.replace('"100k"', str(GAMES)))
    subprocess.run([sys.executable, "script.py"], check=True)
