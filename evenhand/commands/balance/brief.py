"""`balance --brief`: find one patch for all the problems, and which of them a draft brought."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

from evenhand.analysis.findings.answer import Answer
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.drafts import DraftProblems, draft_problems
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables.balance import win_tables
from evenhand.commands.balance.plan import BalancePlan
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.tuning import CardTuner, cost_keys
from evenhand.experiments.jobs import play_for_wins
from evenhand.experiments.tuning.search import Tuner
from evenhand.reports.balance.brief import Fix
from evenhand.requests.studies import DEFAULT_EDITS
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import plural
from evenhand.sim.rules.knobs import Knob, knobs_of, picks_touched, without_basic_cards
from evenhand.sim.rules.ruleset import Rules, game_of, published
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import split_key, typed_key

# The search plays `_SHARE` of the study's games, or `_ENOUGH` if that is more, but at most all.
_SHARE, _ENOUGH = 0.1, 10_000


def _knobs(scenarios: list[Scenario], found: BalanceFindings) -> list[Knob]:
    """The game's default knobs and switches, and the numbers of each unbalanced pick."""
    game, rules, knobs = scenarios[0].game, scenarios[0].rules, []
    problems = [] if game.rules.picks_are_cards else found.ranked_pick_problems
    picks = dict.fromkeys(str(problem.subject.name) for problem in problems)
    own = [typed_key(key) for item in picks for key in game.experiments.keys_of(rules.model, item)]
    for pattern in [*game.experiments.knobs, *game.experiments.switches, *own]:
        with suppress(InputError):  # it covers nothing that can be edited
            knobs += knobs_of(rules, pattern, None, [each.players for each in scenarios])
    return without_basic_cards(rules, dict.fromkeys(knobs), scenarios[0].players)


def find_fix(
    executor: Executor, plan: BalancePlan, found: BalanceFindings
) -> tuple[Fix | None, Rules]:
    """The fix, and the rules with it. The fix is None if there is nothing to fix or to edit."""
    scenarios, strong, games, tolerance = plan.mains, plan.strong_bots, plan.games, plan.tolerance
    has_cards = scenarios[0].game.rules.picks_are_cards
    is_card_off = any(each.is_off and each.is_need for each in found.picks + found.strong)
    if is_card_off and (keys := cost_keys(scenarios)):
        strongest = [replace(each, bots=strong or each.bots) for each in scenarios]
        cards = CardTuner(executor, strongest, keys, games, tolerance)
        costs, tables = cards.search(DEFAULT_EDITS)
        return Fix(tables, [Kind.PICKED], cards.left_alone), cards.rules(costs)
    tokens = [] if has_cards else found.ranked_pick_problems
    knobs = _knobs(scenarios, found) if found.answer is Answer.NO else []
    if not knobs:
        return None, scenarios[0].rules
    kinds, count = list(seated_in(scenarios[0].game)), side_games(games, _SHARE, _ENOUGH)
    if tokens:
        kinds.append(Kind.PICKED)
    tuner = Tuner(executor, scenarios, knobs, count, tolerance, kinds, strong, looks=plan.looks)
    best, tables = tuner.search(DEFAULT_EDITS)
    return Fix(tables, kinds), tuner.rules(best)


def _edited(rules: Rules) -> set[tuple[Kind, object]]:
    """The dealt items, seats and picks that a draft adds or edits."""
    game = game_of(rules)
    tables = {plural(kind.key(game)): kind for kind in seated_in(game)}
    edited: set[tuple[Kind, object]] = set()
    for key in rules.changes():
        for table, name in pairwise(split_key(key)):
            if kind := tables.get(table):
                edited.add((kind, int(name) if kind is Kind.SEAT else name))
    return edited | {(Kind.PICKED, item) for item in picks_touched(rules, published(game))}


def problems_of_draft(
    executor: Executor, plan: BalancePlan, found: BalanceFindings
) -> DraftProblems | None:
    """None if these are the published rules. Otherwise those are played too, to compare."""
    first, tables = plan.mains[0], []
    rules, tolerance = first.rules, plan.tolerance
    if not rules.changes():
        return None
    for scenario, bots in product(plan.mains, [first.bots, *([bot] for bot in plan.strong_bots)]):
        with suppress(InputError):  # the published game may not seat so many
            tables.append(Scenario(published(scenario.game), scenario.players, bots, scenario.seed))
    count = side_games(plan.games, _SHARE, _ENOUGH)
    batches = [Batch("published", play_for_wins, table, count) for table in tables]
    played = zip(tables, executor.play("Playing the published game", batches), strict=True)
    shares = [
        f for table, sums in played for f in share_findings(win_tables(table, sums, tolerance))
    ]
    return draft_problems(found.every_problem, _edited(rules), shares, tolerance)
