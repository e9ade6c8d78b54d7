"""`check`: all that a game must pass before its studies can be believed."""

from functools import partial

import pandas as pd

from evenhand.commands.check import declarations, hiding, playing
from evenhand.commands.check.subject import Subject
from evenhand.reports.render.document import Command, Document
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.runner import interruptibly
from evenhand.sim.registry import GameSource, typed_game
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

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
    hiding.nothing_hidden_is_used,
    hiding.all_hidden_is_redrawn,
    hiding.redrawn_games_end,
    declarations.games_can_be_told,
    declarations.exports_read_back,
)


@public_command
def check(
    game: GameSource,
    *,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    progress: bool = True,
) -> Result:
    """Run the checks that every game must pass, and raise `InputError` for the first that fails.

    So a test can be one line: `evenhand.check("my_game")`. The table `checks` lists them.
    """
    with Study("check", locals() | {"workers": 1, "cluster": None}) as study:
        subject, bench = Subject(study.rules), study.bench
        bench.warm_up(subject.tables[0])
        bench.warm_up_experiments(subject.tables[0])
        with bench.task("Checking", len(CHECKS)) as meter:
            for each in CHECKS:
                try:
                    interruptibly(partial(each, subject))
                except InputError:
                    raise
                except Exception as error:
                    raise subject.blame(error) from error
                meter.advance(1)
    found, passed = study.game, [str(each.__doc__) for each in CHECKS]
    document = Document(
        f"{found.title} passes every check",
        "They cannot know the rulebook, so also read a few replays.",
        notices=list(found.notices),
        summary=passed,
        commands=[Command("Watch a game", ["evenhand", "replay", typed_game(found), "0"])],
    )
    table = pd.DataFrame({"check": [each.__name__ for each in CHECKS], "about": passed})
    return Result(found.name, {"checks": table}, document)
