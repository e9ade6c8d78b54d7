"""`simulate`: play a batch of games into a run folder."""

from evenhand.execution.batches import work_in
from evenhand.requests.runs import SimulateRequest
from evenhand.result import Result
from evenhand.sim.base.files import as_path
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.registry import find_game
from evenhand.sim.runs.recording import (
    check_free,
    check_room,
    create_run,
    recording,
    run_lock,
)
from evenhand.study import options
from evenhand.study.input_files import named_files
from evenhand.study.output import DEFAULT_ROOT, new_folder
from evenhand.study.public import public_command
from evenhand.study.report_files import remove_report
from evenhand.study.run_writer import forecast, run_result, write_run
from evenhand.study.setup import Setup


@public_command(SimulateRequest)
def simulate(request: SimulateRequest) -> Result:
    """Play games into a run folder, `files["run"]`, and say who won."""
    setup, overwrite = Setup(find_game(request.game), request), request.overwrite
    tolerance = options.tolerance(request.tolerance)
    scenarios = setup.scenarios(setup.one_size("a run holds"))
    stopping = options.stopping(request.games, request.precision, setup.game.scale.usual_games)
    executor = setup.executor
    place = DEFAULT_ROOT if request.out is None else as_path(request.out)
    if request.out is not None:
        check_free(place, overwrite)
    (scenario,) = setup.prepare(scenarios)
    expected, each = forecast(scenario, stopping, chunk_size(scenario))
    check_room(place, expected, each, replaces=overwrite)
    with executor.task("Playing", work_in(scenario, stopping.most)):
        folder = new_folder(setup.game.name, "run") if request.out is None else place
        with run_lock(folder):
            check_free(folder, overwrite)  # again, now that nobody else can change it
            if overwrite:
                remove_report(folder, named_files(request))  # it describes other games
            with recording(create_run(folder, scenario, *stopping)) as recorder:
                sums, _ = write_run(recorder, executor)
    return run_result(executor, recorder.run, sums, tolerance, [])
