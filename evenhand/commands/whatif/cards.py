"""What each variant does to the cards: how often they are taken, and their verdicts."""

from collections.abc import Iterator

import pandas as pd

from evenhand.analysis.pricing.card_verdicts import card_changes, rate_table
from evenhand.analysis.pricing.pick_verdicts import RATES, VERDICTS
from evenhand.analysis.stats.intervals import difference
from evenhand.analysis.tables import Tables, label_rows, stack
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.verdicts import cards_of, judge_cards, use_batch
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.scenarios.scenario import Scenario

# With more cards than this, only those that a variant changes are judged.
_FEW_CARDS = 20


def _to_judge(sides: list[Scenario], always: bool) -> dict[int, set[str]]:
    """By index in `sides`, the cards to judge. The baseline has all that any variant has."""
    old, wanted = sides[0].rules.at(sides[0].players), {}
    for place, side in enumerate(sides[1:], 1):
        touched, cards = picks_touched(side.rules.at(side.players), old), cards_of(side)
        if always or (touched and len(cards) <= _FEW_CARDS):
            wanted[place] = {*cards, *touched}
        elif touched:
            wanted[place] = set(touched)
    return {0: set().union(*wanted.values()), **wanted} if wanted else {}


def _changes(
    executor: Executor, sides: list[Scenario], games: int, always: bool
) -> Iterator[tuple[str, int, pd.DataFrame]]:
    """Each table's name, the index of its variant in `sides`, and its rows by card."""
    played = executor.play("Following the cards", [use_batch(side, games) for side in sides])
    rates = [
        rate_table(sums, cards_of(side)).dropna() for side, sums in zip(sides, played, strict=True)
    ]
    for place in range(1, len(sides)):
        yield RATES, place, difference(rates[0], rates[place])
    wanted = _to_judge(sides, always)
    judged = {
        n: judge_cards(executor, sides[n], games, own).set_index("picked")
        for n, own in wanted.items()
    }
    for place in list(wanted)[1:]:
        before = judged[0][judged[0].index.isin(wanted[place])]
        yield VERDICTS, place, card_changes(before, judged[place])


def compare_cards(
    executor: Executor,
    by_size: list[list[Scenario]],
    names: list[str],
    games: list[int],
    always: bool,
) -> Tables:
    parts = []
    for sides, count in zip(by_size, games, strict=True):
        for name, place, rows in _changes(executor, sides, count, always):
            table = label_rows(rows, sides[0], "picked")
            table.insert(2, "variant", names[place - 1])
            parts.append({name: table})
    return stack(parts)
