"""What whole commands cost beside the bare kernel, at four players. It needs Linux and idle cores.

Each figure comes from a new process. `--scale` adds runs of 10 and 100 million games, which need
about 7 GB free under `--folder`.
"""

import argparse
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

PLAYERS = 4
FEW_GAMES = 1000
KERNEL_SHARE = 5  # the kernel plays this part of a command's games, before it and again after
SCALE = 10


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: float


def command(*words: object, environment: dict[str, str] | None = None) -> Cost:
    line, start = [sys.executable, "-m", "evenhand", *map(str, words)], time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(line, stdout=quiet, stderr=quiet, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def simulate(game: str, run: Path, bots: str, games: int) -> Cost:
    shutil.rmtree(run, ignore_errors=True)
    options = ["--players", PLAYERS, "--bots", bots, "--games", games, "--seed", 1, "--out", run]
    return command("simulate", game, *options)


def typical(measure: Callable[[], Cost], times: int) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure() for _ in range(times)), strict=True)))


def _kernel(game: str, bots: str, games: int, workers: int) -> Cost:
    from evenhand.sim.driver.playing import play_games
    from evenhand.sim.driver.runner import chunk_size, chunks, in_order
    from evenhand.sim.rules.ruleset import load_rules
    from evenhand.study import options

    (scenario,) = options.scenarios(load_rules(game), [PLAYERS], bots, None, 1)
    play_games(scenario, range(0))
    parts = chunks(games, chunk_size(scenario))
    jobs = [partial(play_games, scenario, part, scenario.pack(part)) for part in parts]
    start, cpu = time.perf_counter(), time.process_time()
    for _ in in_order(jobs, workers):
        pass
    return Cost((time.perf_counter() - start) / games, (time.process_time() - cpu) / games, 0)


def kernel(game: str, bots: str, games: int, workers: int = 1) -> Cost:
    """The kernel's cost a game. It runs apart, since later children inherit our peak memory."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_kernel, (game, bots, games, workers))


@contextmanager
def one_core() -> Iterator[None]:
    """Pin to one core, or a command's writing would be done on another, and look free."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def start_up(game: str, run: Path) -> None:
    simulate(game, run, "standard", FEW_GAMES)  # compiles, if need be
    print(f"--help: {typical(partial(command, '--help'), 7).seconds:.2f} s")
    few = typical(partial(simulate, game, run, "standard", FEW_GAMES), 3)
    print(f"simulate, {FEW_GAMES:,} games: {few.seconds:.2f} s")


def against_the_kernel(game: str, run: Path, bots: str, games: int) -> None:
    with one_core():
        few, before = (
            simulate(game, run, bots, FEW_GAMES),
            kernel(game, bots, games // KERNEL_SHARE),
        )
        many, after = simulate(game, run, bots, games), kernel(game, bots, games // KERNEL_SHARE)
    wall, cpu = ((many[i] - few[i]) / (games - FEW_GAMES) for i in (0, 1))
    bare_wall, bare_cpu = ((before[i] + after[i]) / 2 for i in (0, 1))
    size = sum(path.stat().st_size for path in run.rglob("*.parquet"))
    print(
        f"simulate, {games:,} games of {bots} on one core: {bare_wall / wall:.0%} of the kernel's "
        f"rate ({bare_cpu / cpu:.0%} by CPU time: {cpu * 1e6:.2f} µs a game against "
        f"{bare_cpu * 1e6:.2f}); {size / games:.0f} bytes a game"
    )


def two_workers(game: str, games: int) -> None:
    pairs = [
        [kernel(game, "standard", games, workers).seconds for workers in (1, 2)] for _ in range(3)
    ]
    ratio = statistics.median(one / two for one, two in pairs)
    print(f"the kernel on two workers: {ratio:.2f} times one")


def scaling(game: str, run: Path, games: int) -> None:
    """Time `simulate` and `report` at two sizes, less the fixed cost that a short run shows."""
    sizes = FEW_GAMES, games, games * SCALE
    costs = [(simulate(game, run, "standard", size), command("report", run)) for size in sizes]
    for name, (few, small, large) in zip(
        ("simulate", "report"), zip(*costs, strict=True), strict=True
    ):
        ratio = (large.seconds - few.seconds) / (small.seconds - few.seconds)
        cpu = (large.cpu_seconds - few.cpu_seconds) / (sizes[2] - sizes[0])
        print(
            f"{name}, {sizes[1]:,} to {sizes[2]:,} games: {small.seconds:.0f} to "
            f"{large.seconds:.0f} s ({ratio:.1f} times, start-up aside); "
            f"{small.peak_bytes / 1e6:.0f} to {large.peak_bytes / 1e6:.0f} MB of memory; "
            f"{cpu * 1e6:.1f} µs of CPU a game"
        )


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="architects")
    parser.add_argument("--games", type=int, default=5_000_000)
    parser.add_argument("--scale", type=int, nargs="?", const=10_000_000, metavar="FROM_GAMES")
    parser.add_argument("--folder", type=Path, help="where to write. Default: a temporary folder")
    asked = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory(dir=asked.folder) as folder:
        run = Path(folder, "run")
        start_up(asked.game, run)
        for bots in ("standard", "random"):
            against_the_kernel(asked.game, run, bots, asked.games)
        two_workers(asked.game, asked.games // KERNEL_SHARE)
        if asked.scale:
            scaling(asked.game, run, asked.scale)


if __name__ == "__main__":
    main(sys.argv[1:])
