"""`simulate`: play a batch of games into a run folder."""

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.execution.executor import work_in
from evenhand.sim.base.files import as_path
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.runs.recording import (
    check_free,
    check_room,
    create_run,
    recording,
    run_lock,
)
from evenhand.study import options
from evenhand.study.output import DEFAULT_ROOT, new_folder
from evenhand.study.public import public_command
from evenhand.study.report_files import remove_report
from evenhand.study.result import Result
from evenhand.study.run_writer import fill, forecast, run_result
from evenhand.study.study import Study


@public_command
def simulate(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    with_: SetNames = None,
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

    Args:
        players: The table size.
    """
    with Study("simulate", locals()) as study:
        scenarios = study.scenarios(study.one_size("a run holds"))
        stopping, bench = (
            options.stopping(games, precision, study.game.scale.usual_games),
            study.bench,
        )
        place = DEFAULT_ROOT if out is None else as_path(out)
        if out is not None:
            check_free(place, overwrite)
        (scenario,) = study.prepare(scenarios)
        expected, each = forecast(scenario, stopping, chunk_size(scenario))
        check_room(place, expected, each, replaces=overwrite)
        with bench.task("Playing", work_in(scenario, stopping.most)):
            folder = new_folder(study.game.name, "run") if out is None else place
            with run_lock(folder):
                check_free(folder, overwrite)  # again, now that nobody else can change it
                if overwrite:
                    remove_report(folder)  # it describes other games
                with recording(create_run(folder, scenario, *stopping)) as recorder:
                    sums, _ = fill(recorder, bench)
        return run_result(recorder.run, sums, study.tolerance, [])
