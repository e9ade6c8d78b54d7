"""A real scheduler and worker processes, on loopback."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import distributed
import psutil
import pytest

import evenhand
from evenhand import InputError
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.training_run import Budget, TrainingRun, practice_table
from evenhand.sim.driver import cluster, runner
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.recording import Recorder
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.training import self_play
from tests.support import files_in, scenario

pytestmark = pytest.mark.usefixtures("no_pages")

PIG = Path(__file__).parents[2] / "examples/games/pig"
SMALL = {"players": 2, "seed": 3, "games": 200}
STUDIES = {
    "balance": lambda **on: evenhand.balance("trawl", panel="none", **SMALL, **on),
    "whatif": lambda **on: evenhand.whatif("trawl", try_="rounds=4", **SMALL, **on),
    "worth": lambda **on: evenhand.worth("trawl", **SMALL, **on),
    "tune": lambda **on: evenhand.tune("trawl", knob="boats.wreck.vp", max_edits=1, **SMALL, **on),
    "replay": lambda **on: evenhand.replay("trawl", find="blowout", **SMALL, **on),
    "plays": lambda **on: evenhand.plays("trawl", "plays.csv", games=200, seed=3, **on),
    "ladder": lambda **on: evenhand.bots.ladder(
        "trawl", bots="standard", against="random", budgets="none", **SMALL, **on
    ),
    "train": lambda **on: evenhand.bots.train("trawl", **SMALL, **on),
    "learn": lambda **on: evenhand.bots.learn("trawl", **SMALL, **on),
    "a folder's game": lambda **on: evenhand.whatif(PIG, try_="goal=50", **SMALL, **on),
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Its workers start in a folder of their own, so a test's relative paths are beyond them."""
    for compile_once in (play_games, halfway):  # for the workers to load
        compile_once(scenario(game="trawl"), range(0))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("elsewhere"))
        with cluster.local_cluster(2) as started:
            yield started


def worker_ids(address):
    with distributed.Client(address, set_as_default=False) as client:
        return list(client.run(os.getpid).values())


def test_a_local_cluster_listens_on_loopback_only(address):
    processes = map(psutil.Process, [os.getpid(), *worker_ids(address)])
    sockets = [s for process in processes for s in process.net_connections("tcp")]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_plays_on_the_cluster_and_finds_the_same(address, study, monkeypatch):
    Path("plays.csv").write_text("play,player,seat,score\n1,Ada,1,40\n1,Bo,2,35\n")
    here = STUDIES[study]()
    monkeypatch.setattr(runner, "ThreadPoolExecutor", None)
    assert any(len(table) for table in here.tables.values())
    assert STUDIES[study](cluster=address)._as_json()["tables"] == here._as_json()["tables"]


@pytest.mark.parametrize("against_itself", [True, False])
def test_many_replicas_learn_the_same_network_on_the_cluster(address, monkeypatch, against_itself):
    table = scenario(2, game="trawl")
    size = self_play.Round(replicas=16, games=800)
    monkeypatch.setattr(self_play, "round_of", lambda tables, games: size)
    run = TrainingRun([practice_table(table)], None, Budget(2000))
    if not against_itself:
        rival = Bot("rival", networks=[run.train(Executor(table.game), "").network])
        run = replace(run, tables=[], fixed_tables=[practice_table(table, rival)])
    here = run.train(Executor(table.game, 1), "")
    monkeypatch.setattr(runner, "ThreadPoolExecutor", None)
    assert run.train(Executor(table.game, cluster=address), "") == here


def test_workers_drop_jobs_that_nobody_waits_for(address):
    """Should they not, this hangs."""
    endless = partial(play_games, scenario(bots="search:100000", game="trawl"), range(100_000))
    with cluster.connected(address, "trawl", None, print) as joined:
        results = joined.in_order([partial(time.sleep, 0.2), endless, endless, endless])
        next(results)
        results.close()
        assert list(joined.in_order([partial(abs, -1)] * 4)) == [1] * 4


def test_a_run_is_the_same_though_a_worker_is_killed(address, monkeypatch):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 100)
    evenhand.simulate("trawl", games=1550, seed=8, out="here")
    victim, add = worker_ids(address)[0], Recorder.add

    def add_and_kill(recorder, games, files):
        add(recorder, games, files)
        if games.start == 200:
            os.kill(victim, signal.SIGKILL)

    monkeypatch.setattr(Recorder, "add", add_and_kill)
    evenhand.simulate("trawl", games=1250, seed=8, out="there", cluster=address)
    assert victim not in worker_ids(address)
    evenhand.resume("there", games=1550, cluster=address)
    assert files_in("there") == files_in("here")
    reports = evenhand.report("here"), evenhand.report("there", cluster=address)
    assert reports[0]._as_json()["tables"] == reports[1]._as_json()["tables"]


@contextmanager
def frozen_worker(address):
    with distributed.Client(address, set_as_default=False) as client:
        worker, pid = client.run(os.getpid).popitem()
    os.kill(pid, signal.SIGSTOP)
    try:
        yield worker, partial(os.kill, pid, signal.SIGCONT)
    finally:
        os.kill(pid, signal.SIGCONT)


def test_a_frozen_worker_is_named_at_the_start(address, refused, monkeypatch):
    monkeypatch.setattr(cluster, "ANSWER_SECONDS", 2)
    with frozen_worker(address) as (worker, _):
        complaint = refused("simulate trawl --games 10 --out out --cluster", address)
    assert f"{worker} does not answer" in complaint
    assert not Path("out").exists()


def test_a_worker_that_freezes_later_is_named_and_waited_for(address, monkeypatch):
    """Should it not be named, this hangs."""

    def say(line):
        if f"{worker} does not answer" in line:
            thaw()

    with cluster.connected(address, "trawl", None, say) as joined:
        monkeypatch.setattr(cluster, "ANSWER_SECONDS", 0.5)
        with frozen_worker(address) as (worker, thaw):
            assert list(joined.in_order([partial(abs, -1)] * 8)) == [1] * 8


def test_no_bytecode_is_sent_to_workers(address):
    """Another Python would crash on it. Plain pickle refuses what has to travel so."""
    with cluster.connected(address, "trawl", None, print) as joined:
        sent = pickle.dumps(joined._task(partial(abs, -1)))
    assert pickle.loads(sent)() == (None, 1)


OTHER_WORKERS = {
    "behaviour version 0": (
        "from evenhand.sim.registry import find_game; find_game('trawl').rules.behaviour = 0"
    ),
    "another release": "import sys; sys.modules['evenhand.sim.driver.worker'] = None",
    "Python 3.99": (
        "import sys, collections; sys.version_info = collections.namedtuple("
        "'Version', 'major minor micro releaselevel serial')(3, 99, 0, 'final', 0)"
    ),
}


# Dask notices the planted Python version too.
@pytest.mark.filterwarnings("ignore:Mismatched versions found")
@pytest.mark.parametrize(("difference", "other"), OTHER_WORKERS.items(), ids=OTHER_WORKERS)
def test_a_worker_that_differs_is_refused_whenever_it_joins(
    monkeypatch, refused, difference, other
):
    workers = []

    def join(_bench, line):
        assert line.startswith("Waiting for a worker")
        words = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--preload", other]
        words += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers.append(subprocess.Popen(words, stderr=subprocess.DEVNULL))

    monkeypatch.setattr(Executor, "say", join)
    with cluster.local_cluster(0) as address:
        try:
            with pytest.raises(InputError, match=rf"worker tcp://127.* {difference}"):
                evenhand.simulate("trawl", games=10, out="late", cluster=address, progress=False)
            line = f"simulate trawl --games 10 --out early --cluster {address}"
            assert difference in refused(line)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert evenhand.open_run("late").games == 0
    assert not Path("early").exists()


def test_a_cluster_that_cannot_be_used_is_refused_in_one_line(refused, monkeypatch):
    line = "worth trawl --games 10 --cluster"
    assert "neither local nor an address" in refused(line, "lokal")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "no scheduler answers" in refused(line, f"127.0.0.1:{deaf.getsockname()[1]}")
    assert not Path("out").exists()
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in refused(line, "local")
