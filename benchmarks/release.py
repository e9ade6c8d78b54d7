"""This checkout against release 0.1.0, which is installed beside it. It needs idle cores.

Name parts to run only those. Both take turns, so that a machine's changing load falls on both.
"""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir
from pathlib import Path

from benchmarks.commands import Cost, command

RELEASE = "6b4cb18"
ROOT = Path(__file__).parents[1]
BESIDE = ROOT / "build" / RELEASE
ROUNDS = 15
# Games in a round.
ENGINES = {"architects random": 20_000, "architects standard": 20_000, "trajan standard": 1000}
FEW, MANY = 1000, 2_000_000
_RATES = """
import sys
from benchmarks.speed import rates, table_of
for line in sys.stdin:
    game, bots, games = line.split()
    print(rates(table_of(game, bots, 4), range(int(games)))[0], flush=True)
"""

Environment = dict[str, str]


def _release() -> Environment:
    if not (site := BESIDE / "site").exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(BESIDE, filter="data")
        install = ["install", "--quiet", "--no-deps", "--target", str(site), str(BESIDE)]
        subprocess.check_call([sys.executable, "-m", "pip", *install])
    return os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{BESIDE}"}


def _both() -> list[Environment]:
    return [_release(), os.environ | {"PYTHONPATH": str(ROOT)}]


def _show(name: str, old: float, new: float, unit: str) -> None:
    print(f"{name:62}{old:9.1f}{new:9.1f} {unit:6}{new / old:6.2f} times", flush=True)


def _rate(process: "subprocess.Popen[str]", table: str) -> float:
    assert process.stdin and process.stdout
    print(table, ENGINES[table], file=process.stdin, flush=True)
    return float(process.stdout.readline())


def engines() -> None:
    words, pipe = [sys.executable, "-c", _RATES], subprocess.PIPE
    with ExitStack() as stack:
        both = [
            stack.enter_context(subprocess.Popen(words, stdin=pipe, stdout=pipe, env=e, text=True))
            for e in _both()
        ]
        for table in ENGINES:
            rounds = [[_rate(process, table) for process in both] for _ in range(ROUNDS)]
            old = statistics.median(old for old, _ in rounds) / 1000
            _show(table, old, old * statistics.median(new / old for old, new in rounds), "k/s")


def _costs(line: str) -> Iterator[Cost]:
    for number, own in enumerate(_both()):
        yield command(*line.format(number).split(), environment=own)


def _compare(line: str) -> tuple[float, float]:
    old, new = (cost.seconds for cost in _costs(line))
    _show(line.replace("{}", ""), old, new, "s")
    return old, new


def compiling() -> None:
    """Small studies and a replay, from an empty cache, which the other parts go on to use."""
    lines = "balance architects --games 200 --seed 1", "replay architects 0 --seed 1"
    os.environ["EVENHAND_CACHE"] = str(Path("cache").resolve())
    times = list(map(_compare, lines))
    old, new = map(sum, zip(*times, strict=True))
    _show("from an empty cache, in all", old, new, "s")


def reporting() -> None:
    costs = []
    for games in (FEW, FEW, MANY):  # the first compiles, if need be
        list(_costs(f"simulate architects --bots random --games {games} --overwrite --out run{{}}"))
        costs.append(list(_costs("report run{} --overwrite")))
    for name, part in {"time": 0, "CPU time": 1}.items():
        old, new = (many[part] - few[part] for few, many in zip(*costs[1:], strict=True))
        _show(
            f"report, {name} for a further million games", old * 1e6 / MANY, new * 1e6 / MANY, "s"
        )


def studies() -> None:
    list(_costs("balance architects --games 200"))  # compiles, if need be
    for change in ("wonders.giza.deck.wood=3", "centre.gold=7", "wonders.giza.stages.1.vp=5"):
        _compare(f"whatif architects --try {change} --seed 1")
    _compare("balance architects --seed 1")


PARTS: list[Callable[[], None]] = [compiling, engines, reporting, studies]


def main() -> None:
    print(f"{'':62}{'release':>9}{'now':>9}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in PARTS:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()


if __name__ == "__main__":
    main()
