"""Judge cards: screen them all on a few games, and go on only with those that are still open."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from evenhand.analysis.pricing.card_verdicts import (
    SELDOM,
    CardEvidence,
    group_name,
    rate_table,
    use_sums,
)
from evenhand.analysis.pricing.needs import NEED_LIMIT, loss_table, need_table, pair_sums
from evenhand.analysis.pricing.substitutes import Cards, cheaper_twins, groups_of
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables import label_rows
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.needs import need_batch
from evenhand.sim.driver.card_use import card_uses, forced_takes
from evenhand.sim.scenarios.scenario import Scenario

# As shares of a study's games: those that show pick rates, and all cards' first look together.
_USE_SHARE, _FIRST_LOOK_SHARE = 0.04, 0.3
_ENOUGH_FOR_USE, _ENOUGH_FOR_A_LOOK = 1000, 300
# The most of a study's games that one card's first look takes.
_MOST_FOR_ONE = 0.03
# Each look's games, as multiples of the first's.
_LOOKS = (1, 3, 9)
_LABEL = "Judging the cards"


def cards_of(scenario: Scenario) -> Cards:
    """The cards that are in play at this table."""
    return scenario.game.experiments.cards(scenario.rules.model, scenario.players)


def _play_uses(scenario: Scenario, games: range, twins: Mapping[str, str]) -> Sums:
    return use_sums(scenario.picked_items, card_uses(scenario, twins, games))


def use_batch(scenario: Scenario, games: int, name: str = "cards") -> Batch:
    """Games that show how often each card is taken, for a study of so many games."""
    job = partial(_play_uses, twins=cheaper_twins(cards_of(scenario)))
    return Batch(name, job, scenario, side_games(games, _USE_SHARE, _ENOUGH_FOR_USE))


def _play_forced(scenario: Scenario, games: range, card: str, rivals: Sequence[str]) -> Sums:
    shares = forced_takes(scenario, card, rivals, games)
    return pair_sums(shares[:, 0], {card: shares[:, 1]})


def _forced_batch(scenario: Scenario, cards: Cards, card: str, games: int, name: str) -> Batch:
    """A card takes the place only of those that cost no more: anything loses to a dearer one."""
    rivals = [other for other in cards if (cards[other].cost or 0) <= (cards[card].cost or 0)]
    return Batch(name, partial(_play_forced, card=card, rivals=rivals), scenario, games, plays=2)


def _in_looks(
    executor: Executor,
    names: Sequence[str],
    looks: Sequence[int],
    batches: Callable[[Sequence[str], int, str], list[Batch]],
    table: Callable[[Sums, int], pd.DataFrame],
    is_open: Callable[[pd.DataFrame], "pd.Series[bool]"],
) -> pd.DataFrame:
    """Play more games for the names that are still open. The intervals hold over all looks."""
    sums: Sums = {}
    found, still_open = pd.DataFrame(columns=["estimate"]), list(names)
    for number, games in enumerate(looks):
        if not still_open:
            break
        for more in executor.play(_LABEL, batches(still_open, games, f"look {number}")):
            sums = merge(sums, more)
        found = table(sums, len(names) * len(looks))
        are_open = is_open(found)
        still_open = [name for name in still_open if are_open[name]]
    return found


def judge_cards(
    executor: Executor,
    scenario: Scenario,
    games: int,
    only: Collection[str] | None = None,
    name: str = "cards",
) -> pd.DataFrame:
    """The verdicts of the scenario's first bot, for a study of so many games.

    Studies that give another `name` play other games.
    """
    scenario = replace(scenario, bots=[replace(scenario.bots[0], budget=0)])
    cards, players, bot = cards_of(scenario), scenario.players, scenario.bots[0]
    shown = [card for card in cards if only is None or card in only]
    judged = [card for card in shown if not cards[card].is_basic]
    groups = groups_of(cards)
    bans: dict[str, tuple[str, ...]] = {card: (card,) for card in judged}
    bans |= {group_name(groups[card]): groups[card] for card in judged if card in groups}
    share = min(_MOST_FOR_ONE, _FIRST_LOOK_SHARE / max(1, len(judged)))
    looks = [min(games, times * side_games(games, share, _ENOUGH_FOR_A_LOOK)) for times in _LOOKS]

    executor.compiled(partial(card_uses, scenario, {}, range(0)), "the card experiments")
    (uses,) = executor.play(_LABEL, [use_batch(scenario, games, name)])
    rates = rate_table(uses, judged)["estimate"]
    limit, slight = NEED_LIMIT / players, DEFAULT_TOLERANCE / players

    def barring(names: Sequence[str], count: int, look: str) -> list[Batch]:
        return [need_batch(scenario, {each: bans[each] for each in names}, count, f"{name} {look}")]

    def forcing(names: Sequence[str], count: int, look: str) -> list[Batch]:
        return [_forced_batch(scenario, cards, each, count, f"{name} {look}") for each in names]

    needs = _in_looks(
        executor,
        list(bans),
        looks,
        barring,
        lambda sums, tests: need_table(sums, players, tests),
        lambda own: (own["simultaneous_low"] <= limit) & (own["simultaneous_high"] >= limit),
    )
    losses = _in_looks(
        executor,
        list(rates.index[rates < SELDOM]),
        looks,
        forcing,
        loss_table,
        lambda own: ~(own["simultaneous_low"] > 0) & ~(own["simultaneous_high"] < slight / 2),
    )
    practised = bot.network_at(players).history.picks if bot.networks else None
    evidence = CardEvidence(cards, players, uses, needs, losses, groups, practised)
    return label_rows(evidence.table(shown), scenario, "picked")
