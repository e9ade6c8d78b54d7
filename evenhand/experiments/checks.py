"""Check a study's bots, and withdraw the verdicts that they cannot support.

Every bot's games are counted for repeats. A learned bot also meets a challenger, and its verdicts
are compared with those of two stand-ins: its earlier self, and a bot taught from another seed.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, verdict_table
from evenhand.analysis.stats.intervals import OFF, WEAK
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.tables import AnyTables, Tables, stack, tables_where, trust, where
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tables.trust import TRUST, Check, Checked
from evenhand.analysis.tables.versions import judged_again
from evenhand.execution.batches import MAIN, Batch, key_of
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.jobs import play_for_wins
from evenhand.experiments.learning.teaching import (
    later_self,
    other_self,
    second_bot,
    with_challenges,
)
from evenhand.experiments.pick_prices import price_batch
from evenhand.experiments.variety import variety_of
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

# In a game's bots folder: the tables of the shipped stand-ins, under the published rules.
SHIPPED_TABLES = "checks.csv"
STAND_INS = {Check.MORE_LEARNING: other_self, Check.SECOND_BOT: second_bot}
# A bot with less learning may not have found a card's use yet. So it can clear only a weak card.
_CARD_STAND_INS = {Check.MORE_LEARNING: (later_self, OFF), Check.SECOND_BOT: (second_bot, [WEAK])}
# A stand-in plays `_SHARE` of the games, or `_ENOUGH` if that is more, but at most all.
_SHARE, _ENOUGH = 0.5, 1000

# Gives one of a study's scenarios with stand-ins for its learned bots.
StandIn = Callable[[Scenario], Scenario]
# Plays the study again with stand-ins, and gives the tables that have verdicts.
Measure = Callable[[StandIn], Tables]


def stand_in_games(games: int) -> int:
    return side_games(games, _SHARE, _ENOUGH)


@cache
def _shipped_rows(game: GameSpec) -> pd.DataFrame:
    path = game.folder / "bots" / SHIPPED_TABLES
    if not path.exists():
        return pd.DataFrame(columns=["bots", "players"])
    return pd.read_csv(path, dtype={"bots": str})


def _shipped_tables(scenario: Scenario, tolerance: float) -> Tables:
    if scenario.deal or scenario.gifts or scenario.rules.changes():
        return {}
    rows = where(_shipped_rows(scenario.game), bots=scenario.bots_digest, players=scenario.players)
    if rows.empty:
        return {}
    tables = {str(name): own.dropna(axis=1, how="all") for name, own in rows.groupby("table")}
    return judged_again(tables, tolerance)


def verdict_tables(
    executor: Executor, scenario: Scenario, games: int, price_games: int, tolerance: float
) -> Tables:
    """The verdicts on dealt items and seats, and with `price_games` on picks."""
    batches = [Batch(MAIN, play_for_wins, scenario, games)]
    if price_games:
        batches.append(price_batch(scenario, price_games))
    wins, *prices = executor.play("Checking the bot", batches)
    tables = win_tables(scenario, wins, tolerance)
    if prices:
        tables[VERDICTS] = verdict_table(scenario, price_games, prices[0])
    return tables


def _games_in(tables: AnyTables, name: str) -> int:
    return int(tables[name]["games"].max()) if name in tables and len(tables[name]) else 0


def _measure_verdicts(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: AnyTables,
    tolerance: float,
    stand_in: StandIn,
) -> Tables:
    found = []
    for scenario in scenarios:
        own, table = tables_where(tables, players=scenario.players), stand_in(scenario)
        games, prices = (stand_in_games(_games_in(own, name)) for name in ("seats", VERDICTS))
        if scenario.game.rules.picks_are_cards:
            prices = 0
        found.append(
            _shipped_tables(table, tolerance)
            or verdict_tables(executor, table, games, prices, tolerance)
        )
    return stack(found)


def _replacing_learned(
    executor: Executor,
    scenarios: Sequence[Scenario],
    other: Callable[[Executor, Bot, Sequence[Scenario]], Bot],
) -> StandIn:
    """Replace each learned bot with `other`, which is told all the scenarios that it must play."""
    learned = {key_of("", bot): bot for each in scenarios for bot in each.bots if bot.networks}
    others = {
        key: other(executor, bot, [each for each in scenarios if bot in each.bots])
        for key, bot in learned.items()
    }
    return lambda table: replace(table, bots=[others.get(key_of("", b), b) for b in table.bots])


def _measure_cards(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: AnyTables,
    verdicts: Collection[str],
    stand_in: StandIn,
) -> Tables:
    found = []
    for scenario in scenarios:
        own = tables_where(tables, players=scenario.players)
        if cards := list(own[VERDICTS]["picked"][own[VERDICTS]["verdict"].isin(verdicts)]):
            games = stand_in_games(_games_in(own, "seats"))
            found.append({VERDICTS: judge_cards(executor, stand_in(scenario), games, cards)})
    return stack(found)


def _retried_cards(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: AnyTables,
    check: Check,
    measure: Measure | None,
) -> Tables:
    """A stand-in's verdicts on the cards that it can clear."""
    other, verdicts = _CARD_STAND_INS[check]
    has_cards = scenarios[0].game.rules.picks_are_cards and VERDICTS in tables
    if not has_cards or not trust.gives_any(tables[VERDICTS], verdicts):
        return {}
    measure = measure or partial(_measure_cards, executor, scenarios, tables, verdicts)
    found = measure(_replacing_learned(executor, scenarios, other))[VERDICTS]
    return {VERDICTS: trust.only_against(tables[VERDICTS], found, verdicts)}


def _is_stale(scenario: Scenario) -> bool:
    return any(bot.is_stale(scenario.rules, scenario.players) for bot in scenario.bots)


def _check_size(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: Tables,
    stand_ins: dict[Check, Tables],
    tolerance: float,
) -> Tables:
    """One table size's tables after every check, and its rows of `trust`."""
    players, rows = scenarios[0].players, []
    learned = [bot for each in scenarios for bot in each.bots if bot.networks]
    histories = [bot.network_at(players).history for bot in learned]
    games = _games_in(tables, "seats")

    def note(check: Check, result: Checked) -> None:
        tables.update(result.tables)
        rows.append(
            (players, scenarios[0].bots_label, check.value, float(result.estimate), result.passed)
        )

    for check, others in stand_ins.items():
        note(check, trust.check_against(tables, tables_where(others, players=players)))
    varieties = [variety_of(executor, each, games) for each in scenarios]
    least = min(varieties, key=lambda each: each.distinct(games))
    few = trust.FEW_FOR_A_LEARNER if learned else trust.FEW_FOR_A_SCRIPT
    note(Check.DISTINCT_GAMES, trust.check_distinct(tables, least, games, few, tolerance))
    if challenges := [c for each in histories for c in each.challenges if c.players == players]:
        worst = max(challenges, key=lambda each: each.low)
        note(Check.CHALLENGER, trust.check_challenger(tables, worst, tolerance))
    if learned:
        practised = set.intersection(*(set(each.picks) for each in histories))
        note(Check.UNUSED, trust.check_unused(tables, varieties[0], practised))
    if any(map(_is_stale, scenarios)):
        note(Check.RULES_MET, trust.check_rules_met(tables))
    rows.sort(key=lambda row: list(Check).index(Check(row[2])))
    return tables | {
        TRUST: pd.DataFrame(rows, columns=["players", "bots", "check", "estimate", "passed"])
    }


def _checked(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: AnyTables,
    stand_ins: dict[Check, Tables],
    tolerance: float,
) -> Tables:
    judged = {name: t.reset_index(drop=True) for name, t in tables.items() if trust.has_verdicts(t)}
    parts = []
    for players in dict.fromkeys(each.players for each in scenarios):
        own = [each for each in scenarios if each.players == players]
        rows = {name: t for name, t in tables_where(judged, players=players).items() if len(t)}
        parts.append(_check_size(executor, own, rows, stand_ins, tolerance))
    return {**tables, **stack(parts)}


def check_bots(
    executor: Executor,
    scenarios: Sequence[Scenario],
    tables: AnyTables,
    tolerance: float,
    measure: Measure | None = None,
    measure_cards: Measure | None = None,
) -> Tables:
    """The tables after every check, with the table `trust`.

    `scenarios` are all that gave the tables, with each size's baseline first. By default the
    stand-ins play them for win shares and prices, and apart from those for cards.
    """
    stand_ins = {}
    if any(bot.networks for bot in scenarios[0].bots) and not any(map(_is_stale, scenarios)):
        measure = measure or partial(_measure_verdicts, executor, scenarios, tables, tolerance)
        for check, other in STAND_INS.items():
            found = measure(_replacing_learned(executor, scenarios, other))
            cards = _retried_cards(executor, scenarios, tables, check, measure_cards)
            stand_ins[check] = found | cards
        scenarios = list(map(_replacing_learned(executor, scenarios, with_challenges), scenarios))
    return _checked(executor, scenarios, tables, stand_ins, tolerance)


def check_games(
    executor: Executor, scenarios: Sequence[Scenario], tables: AnyTables, tolerance: float
) -> Tables:
    """As `check_bots`, with only the checks that teach no bot."""
    return _checked(executor, scenarios, tables, {}, tolerance)
