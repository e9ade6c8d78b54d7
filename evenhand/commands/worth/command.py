"""`worth`: a price list, by experiment."""

from evenhand.analysis.findings.win_shares import gaps_to_fair
from evenhand.analysis.pricing.card_verdicts import FAIR_COSTS
from evenhand.analysis.pricing.pick_verdicts import VERDICTS, token_needs, verdict_table, with_needs
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.looks import AT_ONCE, IN_ROUNDS, Looks
from evenhand.analysis.stats.stopping import widest_margin
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.trust import TRUST
from evenhand.commands.worth.combinations import find_combos
from evenhand.commands.worth.price_list import PriceList
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.fair_costs import fair_cost_table
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.causes import find_causes
from evenhand.experiments.checks import check_bots
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.pick_prices import can_price, price_batch, price_games, token_need_batch
from evenhand.reports import worth as worth_report
from evenhand.reports.common.study_info import (
    StudyInfo,
    one_level_notices,
    precision_notices,
    unadapted_notices,
)
from evenhand.reports.render.document import Command
from evenhand.requests.studies import WorthRequest
from evenhand.result import Result
from evenhand.sim.base.names import plain
from evenhand.sim.driver.runner import cost_of
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.study import Study, study_command

DEFAULT_PRECISION = 0.005
# Above this cost, the experiments that decide no verdict stop at a precision of about half a VP.
_SLOW, _ROUGH_PRECISION = 4, 0.01
# Causes get as many games as in a balance study of this many times an experiment's games.
_CAUSE_GAMES = 5
# The same for cards' verdicts.
_CARD_GAMES = 2


def _cards_judged(executor: Executor, scenario: Scenario, games: int) -> Tables:
    with executor.task("Judging the cards"):
        verdicts = judge_cards(executor, scenario, games)
        costs = fair_cost_table(executor, scenario, verdicts, games)
    return {VERDICTS: verdicts} | ({FAIR_COSTS: costs} if len(costs) else {})


def _picks_compared(executor: Executor, scenario: Scenario, games: int, looks: Looks) -> Tables:
    """The picks' verdicts against each other, and their combinations."""
    if scenario.game.rules.picks_are_cards:
        return _cards_judged(executor, scenario, _CARD_GAMES * games)
    if not can_price(scenario, games):
        return {}
    count = max(price_games(games), round(games / scenario.game.scale.cost**0.5))
    batches = [price_batch(scenario, count), token_need_batch(scenario, count)]
    prices, needs = executor.play("Judging", batches)
    verdicts = with_needs(verdict_table(scenario, count, prices), token_needs(scenario, needs))
    worth = dict(zip(verdicts["picked"], verdicts["estimate"], strict=True))
    if len(worth) == 1 and not scenario.game.rules.dealt:  # there is nothing to combine it with
        return {VERDICTS: verdicts}
    return {VERDICTS: verdicts, "combos": find_combos(executor, scenario, worth, games, looks)}


@study_command(WorthRequest)
def worth(study: Study[WorthRequest]) -> Result:
    """Price each pick, seat and dealt item by experiment, in win share and in VP.

    It also judges the picks, tries them in pairs and with each dealt item, and looks for causes.
    Without `games` or `precision` it plays until effects are known to ±0.5 percentage points. With
    a slow game or bot, those that decide no verdict stop at ±1.
    """
    request, scenarios = study.request, study.scenarios()
    stopping = options.study_stopping(
        request.games, request.precision, DEFAULT_PRECISION, scenarios[0]
    )
    games = stopping.likely_games
    is_usual = request.games is None and request.precision is None
    looks = IN_ROUNDS if is_usual else AT_ONCE
    if is_usual and cost_of(scenarios[0]) > _SLOW:
        stopping = stopping._replace(precision=_ROUGH_PRECISION)
    study.claim_report()

    scenarios, executor = study.prepare(scenarios), study.executor
    executor.compile_experiments(scenarios[0])
    lists = [PriceList(executor, scenario, stopping, games) for scenario in scenarios]
    with executor.task("Experimenting", sum(each.forecast() for each in lists)):
        tables, observed = map(stack, zip(*(each.tables() for each in lists), strict=True))
    tables |= stack(_picks_compared(executor, scenario, games, looks) for scenario in scenarios)
    # The plain games' win shares are checked too, since causes are sought for those that are off.
    judged = observed | {name: tables[name] for name in tables.keys() & {VERDICTS}}
    observed = check_bots(executor, scenarios, judged, DEFAULT_TOLERANCE)
    tables |= {name: observed.pop(name) for name in (VERDICTS, TRUST) if name in observed}
    tables["seats"][["estimate", "low", "high"]] = gaps_to_fair(observed["seats"])
    tables |= find_causes(executor, scenarios, observed, _CAUSE_GAMES * games)

    granted = tables["picked"].query("experiment == 'grant'")
    edges = tables["dealt"].query("part == 'edge'") if "dealt" in tables else tables["seats"][:1]
    notices = precision_notices(stopping.precision, widest_margin([granted]) if len(granted) else 0)
    if VERDICTS in tables:
        notices += one_level_notices(scenarios[0])
    if study.game.experiments.parts:
        notices += unadapted_notices(
            scenarios, f"a {plain(study.game.rules.dealt)} with one part made ordinary"
        )
    info = StudyInfo(
        scenarios,
        int(granted["games"].sum() + edges["games"].sum()),
        notices=notices,
        command=study.reproduction(),
        warnings=weak_bot_warnings(scenarios),
    )
    steps = []
    if study.game.experiments.knobs:
        steps.append(Command("Search for the smallest fix", study.command_lines.line("tune")))
    return study.finish(tables, worth_report.document(info, tables, observed, steps))
