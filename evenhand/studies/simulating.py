"""`simulate`: play a batch of games into a run folder."""

from contextlib import closing
from functools import partial

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.reducing import run_sums
from evenhand.analysis.stopping import Stopping, widest
from evenhand.analysis.sums import Sums
from evenhand.analysis.tables import overview_tables, win_tables
from evenhand.reports import verdict
from evenhand.reports.setting import Setting, precision_notices
from evenhand.sim.errors import InputError
from evenhand.sim.files import as_path
from evenhand.sim.logs import play_chunk
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.sim.runs import MANIFEST, Run, check_free, create_run
from evenhand.studies import options
from evenhand.studies.result import Result, new_folder, remove_report
from evenhand.studies.workbench import Running, Workbench, work_in


def _played_and_written(run: Run, games: range) -> Sums:
    chunk = play_chunk(run.scenario, games)
    run.write_chunk(games, chunk)
    return run_sums(run.scenario.game, chunk)


def _recorded(run: Run, running: Running) -> Running:
    try:
        with closing(running):
            for games, sums in running:
                run.record_progress(games)
                yield games, sums
    finally:
        run.drop_unrecorded()


def _fill(run: Run, bench: Workbench, stopping: Stopping, tolerance: float) -> Sums:
    scenario, size, work = run.scenario, run.manifest.chunk_games, work_in(run.scenario, 1)

    def width_of(sums: Sums) -> float:
        return widest(win_tables(scenario, sums, tolerance).values())

    with bench.task("Playing", work * stopping.most):
        running = bench.running_sums(partial(_played_and_written, run), stopping.most, size, work)
        games, sums = bench.until(stopping, width_of, _recorded(run, running), work)
    run.finish(games)
    return sums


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
    band, bench = options.tolerance(tolerance), Workbench(workers, progress)
    folder = new_folder(found.name, "run") if out is None else as_path(out)
    check_free(folder, overwrite)
    bench.warm_up(scenario)
    if (folder / MANIFEST).exists():
        remove_report(folder)  # it tells of the old run
    run = create_run(folder, scenario, stopping.most, overwrite)
    sums = _fill(run, bench, stopping, band)
    tables = win_tables(scenario, sums, band)
    notices = precision_notices(stopping.precision, widest(tables.values()))
    tables |= overview_tables(scenario, sums)
    document = verdict.document(Setting([scenario], run.games, band, notices), tables)
    return Result(found.name, tables, document, scenario.seed, {"run": folder})
