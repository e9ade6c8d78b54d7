"""`balance --brief`: search for a fix to what the study found, and confirm it."""

from collections.abc import Sequence
from contextlib import suppress

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.execution.executor import Executor
from evenhand.experiments.tuning.search import Tuner
from evenhand.reports.balance.brief import Fix
from evenhand.requests.studies import DEFAULT_EDITS
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import Knob, knobs_of
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import typed_key

# The search plays `_SHARE` of the study's games, or `_ENOUGH` if that is more, but at most all.
_SHARE, _ENOUGH = 0.1, 10_000


def _knobs(scenarios: list[Scenario], found: BalanceFindings) -> list[Knob]:
    """The game's default knobs and switches, and the numbers of each unbalanced pick."""
    game, rules, knobs = scenarios[0].game, scenarios[0].rules, []
    picks = dict.fromkeys(str(problem.subject.name) for problem in found.ranked_pick_problems)
    own = [typed_key(key) for item in picks for key in game.experiments.keys_of(rules.model, item)]
    for pattern in [*game.experiments.knobs, *game.experiments.switches, *own]:
        with suppress(InputError):  # it covers nothing that can be edited
            knobs += knobs_of(rules, pattern, None, [each.players for each in scenarios])
    return list(dict.fromkeys(knobs))


def find_fix(
    executor: Executor,
    scenarios: list[Scenario],
    found: BalanceFindings,
    checkers: Sequence[Bot],
    games: int,
    tolerance: float,
) -> tuple[Fix | None, Rules]:
    """The fix, and the rules with it. The fix is None if there is nothing to fix or to edit."""
    knobs = _knobs(scenarios, found) if found.problems or found.ranked_pick_problems else []
    if not knobs:
        return None, scenarios[0].rules
    kinds, count = list(seated_in(scenarios[0].game)), side_games(games, _SHARE, _ENOUGH)
    if found.ranked_pick_problems:
        kinds.append(Kind.PICKED)
    tuner = Tuner(executor, scenarios, knobs, count, tolerance, kinds, checkers=checkers)
    best, tables = tuner.search(DEFAULT_EDITS)
    return Fix(tables, kinds), tuner.rules(best)
