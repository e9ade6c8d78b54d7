"""`resume`: finish a study that was stopped, or finish, repair or extend a run."""

from functools import partial
from operator import attrgetter
from pathlib import Path

import evenhand
from evenhand import __version__
from evenhand.analysis.stats.stopping import Stopping
from evenhand.execution.batches import work_in
from evenhand.execution.checkpoint import SUFFIX, Checkpoint
from evenhand.requests import REQUESTS
from evenhand.requests.common import Count
from evenhand.requests.runs import ResumeRequest
from evenhand.result import Result, RunSource, as_run
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import counted, listed
from evenhand.sim.base.shell import shell_word
from evenhand.sim.registry import stored_game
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
from evenhand.study.run_writer import forecast, run_result, write_run
from evenhand.study.study import START, STUDIES, Start, source_of

_NAMED_AT_MOST = 6


def _new_plan(run: Run, games: Count | None, precision: float | str | None) -> Stopping:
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
        if more := len(repaired) - len(names):
            names.append(counted(more, "more file"))
        return [f"Played again, being missing or damaged: {listed(names)}."]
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


def _start_in(checkpoint: Checkpoint, out: Path) -> Start:
    if (release := checkpoint.written_by()) not in (__version__, None):
        raise InputError(f"{out} was begun by another release; finish it with evenhand {release}")
    start = checkpoint.get(START)
    if not isinstance(start, Start) or start.command not in REQUESTS:
        raise checkpoint.damage("it names no study")
    return start


def _resume_study(request: ResumeRequest, out: Path) -> Result:
    if (request.games, request.precision, request.tolerance) != (None, None, None):
        raise InputError(
            f"{out} holds a study, which goes on as it began; --games, --precision and "
            "--tolerance are for a run"
        )
    checkpoint = Checkpoint(checkpoint_path(out), resumed=True)
    start = _start_in(checkpoint, out)
    try:
        game = stored_game(start.game, request.game)
    except InputError as error:
        raise InputError(f"{out}: {error}") from None
    if start.game_source != source_of(game):
        raise InputError(
            f"{game.title} or its bots have changed since this study began; undo that edit, or "
            "run it again with --overwrite"
        )
    anew = {"workers": request.workers, "cluster": request.cluster, "progress": request.progress}
    try:
        attrgetter(start.command.replace(" ", "."))(evenhand)  # which imports its module
        study = STUDIES[start.command]
        earlier = REQUESTS[start.command](**start.options | anew | {"game": game, "out": out})
    except (KeyError, TypeError) as error:
        raise checkpoint.damage(error) from None
    result: Result = study(earlier, start)
    return result


def _resume_run(request: ResumeRequest) -> Result:
    opened = as_run(request.run, request.game)
    opened.check_playable()
    tolerance, game = options.tolerance(request.tolerance), opened.scenario.game
    executor = options.executor(game, request)
    with run_lock(opened.folder):
        before = open_run(opened.folder, game)  # again, now that nobody else can change it
        before.check_playable()
        scenario, stopping = before.scenario, _new_plan(before, request.games, request.precision)
        executor.compile_engine(scenario)
        executor.compiled(partial(check_extensible, before))
        expected, each = forecast(scenario, stopping, before.manifest.chunk_games)
        if expected > before.games:
            check_room(before.folder, expected - before.games, each)
        work = work_in(scenario, stopping.most)
        with executor.task("Playing", work), recording(before) as recorder:
            recorder.plan(*stopping)
            sums, repaired = write_run(recorder, executor)
    notices = _resumed_notices(before, recorder.run, repaired)
    return run_result(executor, recorder.run, sums, tolerance, notices)


@public_command(ResumeRequest)
def resume(request: ResumeRequest) -> Result:
    """Finish a run, a study or a training that was stopped, with the result of an unbroken one.

    A run can also be extended, and its missing or damaged files are played again. `run` can be the
    result of `simulate`.
    """
    run = request.run
    if not isinstance(run, Run | Result) and holds_saved_game(as_path(run)):
        raise InputError(f"{run} holds a saved game; go on with `evenhand play {shell_word(run)}`")
    if out := _unfinished_study(run):
        return _resume_study(request, out)
    return _resume_run(request)
