"""`simulate`: play a batch of games into a run folder."""

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.sim.runs.manifest import MANIFEST
from evenhand.sim.runs.recording import (
    check_free,
    check_room,
    create_run,
    recording,
    run_lock,
)
from evenhand.studies.shared import options
from evenhand.studies.shared.filling import fill, forecast, run_result
from evenhand.studies.shared.result import (
    DEFAULT_ROOT,
    Result,
    new_folder,
    remove_report,
)
from evenhand.studies.shared.workbench import Workbench, work_in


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

    With `precision`, in percentage points, it stops once every interval is that narrow, or after
    `games`.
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
        with run_lock(folder):
            check_free(folder, overwrite)  # again, now that nobody else can change it
            if (folder / MANIFEST).exists():
                remove_report(folder)  # it describes the old run
            with recording(create_run(folder, scenario, *stopping)) as recorder:
                sums, _ = fill(recorder, bench)
    return run_result(recorder.run, sums, band, [])
