"""`simulate` and `resume`: play a batch of games into a run folder."""

from pathlib import Path

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stopping import Stopping, widest
from evenhand.analysis.sums import Sums
from evenhand.analysis.tables import overview_tables, win_tables
from evenhand.reports import verdict
from evenhand.reports.setting import Setting, precision_notices
from evenhand.sim.errors import InputError
from evenhand.sim.files import as_path
from evenhand.sim.manifest import MANIFEST
from evenhand.sim.names import counted, listed
from evenhand.sim.recording import (
    check_extensible,
    check_free,
    check_room,
    create_run,
    locked,
    recording,
)
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.sim.runner import chunk_size
from evenhand.sim.runs import Run, open_run
from evenhand.studies import options
from evenhand.studies.filling import fill, forecast
from evenhand.studies.result import (
    DEFAULT_ROOT,
    Result,
    RunSource,
    as_run,
    new_folder,
    remove_report,
)
from evenhand.studies.workbench import Workbench, work_in

_NAMED_AT_MOST = 6


def _result(run: Run, sums: Sums, band: float, notices: list[str]) -> Result:
    scenario = run.scenario
    tables = win_tables(scenario, sums, band)
    notices = notices + precision_notices(run.manifest.precision, widest(tables.values()))
    tables |= overview_tables(scenario, sums)
    document = verdict.document(Setting([scenario], run.games, band, notices), tables)
    return Result(scenario.game.name, tables, document, scenario.seed, {"run": run.folder})


def simulate(
    game: str,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    precision: float | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Play games into a run folder, `files["run"]`, and say who won.

    With `precision`, in points, it stops once every interval is that narrow, or after `games`.
    """
    found = find_game(game)
    counts = options.players(found, players)
    if len(counts) > 1:
        raise InputError(
            f"a run holds one player count, such as {counts[0]}; `balance` takes several"
        )
    (scenario,) = options.scenarios(load_rules(game, rules, set), counts, bots, deal, seed)
    stopping = options.stopping(games, precision, found.usual_games)
    band = options.tolerance(tolerance)
    bench = Workbench(found, workers, cluster, progress)
    place = DEFAULT_ROOT if out is None else as_path(out)
    if out is not None:
        check_free(place, overwrite)
    bench.warm_up(scenario)
    expected, each = forecast(scenario, stopping, chunk_size(scenario))
    check_room(place, expected, each, replaces=overwrite)
    with bench.task("Playing", work_in(scenario, stopping.most)):
        folder = new_folder(found.name, "run") if out is None else place
        with locked(folder):
            check_free(folder, overwrite)  # again, now that nobody else can change it
            if (folder / MANIFEST).exists():
                remove_report(folder)  # it tells of the old run
            with recording(create_run(folder, scenario, *stopping)) as recorder:
                sums, _ = fill(recorder, bench)
    return _result(recorder.run, sums, band, [])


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


def _resumed_notices(before: Run, after: Run, mended: list[Path]) -> list[str]:
    if mended:
        names = [str(path) for path in mended[:_NAMED_AT_MOST]]
        more = [counted(len(mended) - len(names), "more file")] * (len(mended) > len(names))
        return [f"Played again, being missing or damaged: {listed(names + more)}."]
    if before.games == before.manifest.games == after.games:
        return [f"{after.folder} was already finished; a larger --games extends it."]
    return []


def resume(
    run: RunSource,
    *,
    games: options.Count | None = None,
    precision: float | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Result:
    """Finish a run, or extend it to `games` in all or to a `precision`, and say who won.

    The logs end up as those of an unbroken run. Missing and damaged files are played again.
    """
    opened = as_run(run)
    opened.check_playable()
    band = options.tolerance(tolerance)
    bench = Workbench(opened.scenario.game, workers, cluster, progress)
    with locked(opened.folder):
        before = open_run(opened.folder)  # again, now that nobody else can change it
        before.check_playable()
        scenario, stopping = before.scenario, _new_plan(before, games, precision)
        bench.warm_up(scenario)
        check_extensible(before)
        expected, each = forecast(scenario, stopping, before.manifest.chunk_games)
        if expected > before.games:
            check_room(before.folder, expected - before.games, each)
        with bench.task("Playing", work_in(scenario, stopping.most)), recording(before) as recorder:
            recorder.plan(*stopping)
            sums, mended = fill(recorder, bench)
    return _result(recorder.run, sums, band, _resumed_notices(before, recorder.run, mended))
