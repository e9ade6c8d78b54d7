"""A variant's deck follows the baseline's order, and is still fairly shuffled."""

from collections import Counter
from math import factorial
from typing import Annotated, Any

import numpy as np
import pytest

from evenhand.sim.core.rng import Key, seed
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.architects.components.packing import _pack_deck
from evenhand.sim.games.architects.rules.draw_piles import draw, put_back
from evenhand.sim.games.architects.rules.paired_decks import follow_baseline
from evenhand.sim.games.architects.rules.records import PILE
from evenhand.sim.jit import INT, Holds, Record, compiled
from evenhand.sim.jit.linking import Program
from evenhand.sim.jit.loader import Loader, Unit
from tests.support import scenario

CARDS = {name: number for number, name in enumerate("abcdefghijklmnop")}
DEALS = 2400


@compiled
def draw_all(
    deck: Annotated[Record, Holds(PILE)],
    key: Key,
    looks: int,
    order: Annotated[Any, Holds(INT, axes=1)],
) -> int:
    """Shuffle, and write down the cards in order. A look keeps one card and puts another back."""
    if deck.baseline_size:
        follow_baseline(deck, key)
    seed(deck.stream, key)
    for place in range(looks):
        order[place] = draw(deck)
        put_back(deck, draw(deck))
    count: int = looks + deck.face_down
    for place in range(looks, count):
        order[place] = draw(deck)
    return count


LOADER, UNIT = Loader("tests", Program({}), {}), Unit("pairing", (draw_all,))


def orders_of(cards, baseline, deals, looks=0):
    packed = np.zeros(1, PILE)
    _pack_deck(packed[0], CARDS, Counter(cards), Counter(baseline))
    order, orders = np.zeros(len(CARDS), INT), []
    for key in range(deals):
        count = LOADER.entry_point(UNIT, draw_all)(packed.copy()[0], key, looks, order)
        orders.append(tuple(order[:count].tolist()))
    return orders


def assert_even(orders, cards):
    counts, each = Counter(orders), len(orders) / factorial(len(cards))
    assert len(counts) == factorial(len(cards))
    assert all(sorted(order) == [CARDS[card] for card in cards] for order in counts)
    assert all(abs(count - each) < 4 * each**0.5 for count in counts.values())


@pytest.mark.parametrize("baseline", ["ab", "abc", "abcde", "aefbgh", "ae"])
def test_every_order_is_as_likely(baseline):
    assert_even(orders_of("abcd", baseline, DEALS), "abcd")


@pytest.mark.parametrize("baseline", ["abc", "abcde"])
def test_so_it_is_after_a_look_and_a_shuffle(baseline):
    assert_even(orders_of("abcd", baseline, DEALS, looks=1), "abcd")


@pytest.mark.parametrize("cards", ["abcdefghijkl", "abcdefhijk"])
def test_one_card_more_or_less_changes_one_place(cards):
    baseline = "abcdefghijk"
    before, after = (orders_of(own, baseline, 100) for own in (baseline, cards))
    for old, new in zip(before, after, strict=True):
        assert sum(a != b for a, b in zip(old, new, strict=False)) <= 1


@pytest.mark.parametrize("change", [{"centre.gold": 12}, {"centre.gold": 0}])
def test_paired_games_are_like_any_others_under_their_rules(change):
    games, plain = range(100_000), scenario(7, "random", seed=2, set=change)
    paired, alone = (
        play_games(each, games).seats["score"].reshape(len(games), -1).mean(axis=1)
        for each in (scenario(7, "random").changed(change), plain)
    )
    assert abs(paired.mean() - alone.mean()) < 4 * (2 * alone.var() / len(games)) ** 0.5
