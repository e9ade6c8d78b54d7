"""The experiments of sim/core/card_use.py, on a range of games."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.card_use import force_batch, use_batch
from evenhand.sim.driver import kernels
from evenhand.sim.scenarios.scenario import Scenario


def card_uses(scenario: Scenario, twins: Mapping[str, str], games: range) -> NDArray[np.uint8]:
    """Bits by game, seat and card. `twins` gives a card's cheaper twin."""
    cards, packed = scenario.picked_items, scenario.pack(games)
    numbers = [cards.index(twins[card]) if card in twins else -1 for card in cards]
    uses = np.zeros((len(games), scenario.players, len(cards)), np.uint8)
    kernels.call(scenario, packed, use_batch, *packed, np.array(numbers, np.int64), uses)
    return uses


def forced_takes(
    scenario: Scenario, card: str, rivals: Collection[str], games: range
) -> NDArray[np.float64]:
    """For each game with such a moment, a seat's win share without the card and with it."""
    cards, packed = scenario.picked_items, scenario.pack(games)
    is_rival = np.array([each in rivals for each in cards], np.int64)
    shares = np.full((len(games), 2), np.nan)
    kernels.call(scenario, packed, force_batch, *packed, cards.index(card), is_rival, shares)
    return shares.compress(~np.isnan(shares[:, 0]), axis=0)
