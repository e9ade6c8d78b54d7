"""`check`: all that a game must pass before its studies can be believed."""

from functools import partial

import pandas as pd

from evenhand.commands.check import declarations, hidden_information, playing
from evenhand.commands.check.sample import GameSample
from evenhand.execution.executor import Executor
from evenhand.reports.render.document import Command, Document
from evenhand.requests.games import CheckRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.runner import interruptibly
from evenhand.sim.registry import find_game, typed_game
from evenhand.sim.rules.ruleset import load_rules
from evenhand.study.public import public_command

# Each one's docstring says what holds if it passes.
CHECKS = (
    declarations.all_exists,
    playing.games_end,
    playing.steps_are_legal,
    playing.looking_changes_nothing,
    playing.logs_add_up,
    playing.games_are_independent,
    playing.runs_uncompiled,
    playing.limits_hold,
    playing.experiments_run,
    hidden_information.nothing_hidden_is_used,
    hidden_information.all_hidden_is_redrawn,
    hidden_information.redrawn_games_end,
    declarations.games_can_be_told,
    declarations.exports_read_back,
)


@public_command(CheckRequest)
def check(request: CheckRequest) -> Result:
    """Run the checks that every game must pass, and raise `InputError` for the first that fails.

    So a test can be one line: `evenhand.check("my_game")`. The table `checks` lists them.
    """
    found = find_game(request.game)
    sample = GameSample(load_rules(found, request.rules, request.set, request.with_))
    executor = Executor(found, workers=1, shows_progress=request.progress)
    executor.compile_engine(sample.tables[0])
    executor.compile_experiments(sample.tables[0])
    with executor.task("Checking", len(CHECKS)) as meter:
        for each in CHECKS:
            try:
                interruptibly(partial(each, sample))
            except InputError:
                raise
            except Exception as error:
                raise sample.blame(error) from error
            meter.advance(1)
    passed = [str(each.__doc__) for each in CHECKS]
    document = Document(
        f"{found.title} passes every check",
        "They cannot know the rulebook, so also read a few replays.",
        notices=list(found.notices),
        summary=passed,
        commands=[Command("Watch a game", ["evenhand", "replay", typed_game(found), "0"])],
    )
    table = pd.DataFrame({"check": [each.__name__ for each in CHECKS], "about": passed})
    return Result(found.name, {"checks": table}, document)
