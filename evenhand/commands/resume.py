"""`resume`: finish a study that was stopped, or finish, repair or extend a run."""

from functools import partial
from pathlib import Path

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping
from evenhand.execution.checkpoint import SUFFIX
from evenhand.execution.executor import Workbench, work_in
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import counted, listed
from evenhand.sim.base.shell import shell_word
from evenhand.sim.registry import GameSource
from evenhand.sim.runs.folder import Run, open_run
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.runs.recording import (
    check_extensible,
    check_room,
    recording,
    run_lock,
)
from evenhand.sim.runs.saved_games import holds_saved_game
from evenhand.study import options
from evenhand.study.output import checkpoint_path
from evenhand.study.public import public_command
from evenhand.study.report_files import author_of
from evenhand.study.result import Result, RunSource, as_run
from evenhand.study.run_writer import fill, forecast, run_result
from evenhand.study.study import resume_study

_NAMED_AT_MOST = 6


def _new_plan(run: Run, games: options.Count | None, precision: float | str | None) -> Stopping:
    if games is None and precision is None:
        return Stopping(run.manifest.games, run.manifest.precision)
    stopping = options.stopping(games, precision, run.manifest.games)
    if stopping.most < run.games:
        raise InputError(
            f"--games is the total to reach, and {run.folder} already holds "
            f"{counted(run.games, 'game')}"
        )
    return stopping


def _resumed_notices(before: Run, after: Run, repaired: list[Path]) -> list[str]:
    if repaired:
        names = [str(path) for path in repaired[:_NAMED_AT_MOST]]
        more = [counted(len(repaired) - len(names), "more file")] * (len(repaired) > len(names))
        return [f"Played again, being missing or damaged: {listed(names + more)}."]
    if before.games == before.manifest.games == after.games and not before.notices:
        return [f"{after.folder} was already finished; a larger --games extends it."]
    return list(before.notices)


def _unfinished_study(source: RunSource) -> Path | None:
    if isinstance(source, Run | Result):
        return None
    out = as_path(source)
    if checkpoint_path(out).is_file():
        return out
    if out.suffix == SUFFIX and out.is_file():  # the checkpoint itself
        return out.parent if checkpoint_path(out.parent) == out else out.with_suffix("")
    if (command := author_of(out)) and not (out / MANIFEST).exists():
        raise InputError(f"{out} holds a finished report from `{command}`, and nothing to resume")
    return None


@public_command
def resume(
    run: RunSource,
    *,
    game: GameSource | None = None,
    games: options.Count | None = None,
    precision: float | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Result:
    """Finish a run, a study or a training that was stopped, with the result of an unbroken one.

    A run can also be extended, and its missing or damaged files are played again.

    Args:
        run: The `out` of the command that was stopped, or the result of `simulate`.
        game: The game's own folder, if it is not installed.
        games: For a run, the games to reach in all. By default as first planned.
        precision: For a run, play on until every interval is within so many percentage points.
        tolerance: For a run, how far from the fair share is still fair: 0.1 or "10%".
    """
    if not isinstance(run, Run | Result) and holds_saved_game(as_path(run)):
        raise InputError(f"{run} holds a saved game; go on with `evenhand play {shell_word(run)}`")
    if out := _unfinished_study(run):
        if games is not None or precision is not None or tolerance != DEFAULT_TOLERANCE:
            raise InputError(
                f"{out} holds a study, which goes on as it began; --games, --precision and "
                "--tolerance are for a run"
            )
        return resume_study(out, game, workers=workers, cluster=cluster, progress=progress)
    opened = as_run(run, game)
    opened.check_playable()
    band = options.tolerance(tolerance)
    bench = Workbench(opened.scenario.game, workers, cluster, progress)
    with run_lock(opened.folder):
        before = open_run(
            opened.folder, opened.scenario.game
        )  # again, now that nobody else can change it
        before.check_playable()
        scenario, stopping = before.scenario, _new_plan(before, games, precision)
        bench.warm_up(scenario)
        bench.compiled(partial(check_extensible, before))
        expected, each = forecast(scenario, stopping, before.manifest.chunk_games)
        if expected > before.games:
            check_room(before.folder, expected - before.games, each)
        with bench.task("Playing", work_in(scenario, stopping.most)), recording(before) as recorder:
            recorder.plan(*stopping)
            sums, repaired = fill(recorder, bench)
    return run_result(recorder.run, sums, band, _resumed_notices(before, recorder.run, repaired))
