"""What each variant does to the picks: how often they are taken, and what they are worth."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import (
    RATES,
    VERDICTS,
    pick_rates,
    verdict_table,
)
from evenhand.analysis.stats.intervals import difference
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables, label_rows, stack
from evenhand.commands.whatif.cards import compare_cards
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.experiments import pick_prices
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.scenarios.scenario import Scenario

# The most games for pick rates, in a game of cost 1.
_RATE_GAMES = 20_000
# Picks are priced on as many games as `balance` would use with this many times the games.
_PRICE_FACTOR = 2


class _Side(NamedTuple):
    batch: Batch
    # Makes a table with a row for each item.
    table: Callable[[Sums], pd.DataFrame]


def _rates(side: Scenario, games: int) -> _Side:
    count = max(1, min(games, round(_RATE_GAMES / side.game.scale.cost**0.5)))
    batch = Batch(MAIN, pick_prices.play_rates, side, count)
    return _Side(batch, lambda sums: pick_rates(side, sums))


def _worth(side: Scenario, games: int, turns: list[int]) -> _Side:
    batch = pick_prices.price_batch(side, games, turns)
    return _Side(batch, lambda sums: verdict_table(side, games, sums).set_index("picked"))


def _plan(sides: list[Scenario], games: int, always: bool) -> dict[str, dict[int, _Side]]:
    """What to play, by result table and then by index in `sides`. The baseline's index is 0."""
    baseline, count = sides[0], min(games, pick_prices.price_games(_PRICE_FACTOR * games))
    if not baseline.picked_items:
        return {}
    old = baseline.rules.at(baseline.players)
    priced = [
        place
        for place, side in enumerate(sides)
        if pick_prices.can_price(side, count)
        and (always or not place or picks_touched(side.rules.at(side.players), old))
    ]
    plan = {RATES: {place: _rates(side, games) for place, side in enumerate(sides)}}
    if len(priced) > 1 and priced[0] == 0:
        turns = pick_prices.pick_moments(baseline)
        plan[VERDICTS] = {place: _worth(sides[place], count, turns) for place in priced}
    return plan


def compare_picks(
    executor: Executor,
    by_size: list[list[Scenario]],
    names: list[str],
    games: list[int],
    always_price: bool,
) -> Tables:
    """Each variant's change in pick rates and prices. `by_size` lists each baseline first."""
    if by_size[0][0].game.rules.picks_are_cards:
        return compare_cards(executor, by_size, names, games, always_price)
    plans = [_plan(*each, always_price) for each in zip(by_size, games, strict=True)]
    if any(VERDICTS in plan for plan in plans):
        executor.compile_experiments(by_size[0][0])
    batches = [side.batch for plan in plans for own in plan.values() for side in own.values()]
    played, parts = iter(executor.play("Following the picks", batches)), []
    for sides, plan in zip(by_size, plans, strict=True):
        for name, own in plan.items():
            tables = {place: side.table(next(played)) for place, side in own.items()}
            for place in list(tables)[1:]:
                table = label_rows(difference(tables[0], tables[place]), sides[0], "picked")
                table.insert(2, "variant", names[place - 1])
                parts.append({name: table})
    return stack(parts)
