"""A variant's deck follows the baseline's order, and is still fairly shuffled."""

from collections import Counter
from functools import cache
from math import factorial

import numpy as np
import pytest

from evenhand.sim.core.rng import seed
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.architects.components.packing import _pack_deck
from evenhand.sim.games.architects.rules.draw_piles import draw, put_back
from evenhand.sim.games.architects.rules.paired_decks import follow_baseline
from evenhand.sim.games.architects.rules.records import PILE
from evenhand.sim.jit import blank
from evenhand.sim.jit.interpreted import proxy
from tests.support import scenario

CARDS = {name: number for number, name in enumerate("abcdefghijklmnop")}
DEALS = 2400


@cache
def unshuffled(cards, baseline):
    packed = blank(PILE)
    _pack_deck(packed, CARDS, Counter(cards), Counter(baseline))
    return packed


def shuffled(cards, baseline, key):
    deck = proxy(unshuffled(cards, baseline).copy())
    if deck.baseline_size:
        follow_baseline(deck, np.uint64(key))
    seed(deck.stream, np.uint64(key))
    return deck


def order_of(deck):
    return tuple(draw(deck) for _ in range(deck.face_down))


def assert_even(orders, cards):
    counts, each = Counter(orders), len(orders) / factorial(len(cards))
    assert len(counts) == factorial(len(cards))
    assert all(sorted(order) == [CARDS[card] for card in cards] for order in counts)
    assert all(abs(count - each) < 4 * each**0.5 for count in counts.values())


@pytest.fixture(autouse=True)
def wrapping():
    with np.errstate(over="ignore"):
        yield


@pytest.mark.parametrize("baseline", ["ab", "abc", "abcde", "aefbgh", "ae"])
def test_every_order_is_as_likely(baseline):
    assert_even([order_of(shuffled("abcd", baseline, key)) for key in range(DEALS)], "abcd")


@pytest.mark.parametrize("baseline", ["abc", "abcde"])
def test_so_it_is_after_a_look_and_a_shuffle(baseline):
    orders = []
    for key in range(DEALS):
        deck = shuffled("abcd", baseline, key)
        kept, returned = draw(deck), draw(deck)
        put_back(deck, returned)
        orders.append((kept, *order_of(deck)))
    assert_even(orders, "abcd")


@pytest.mark.parametrize("cards", ["abcdefghijkl", "abcdefhijk"])
def test_one_card_more_or_less_changes_one_place(cards):
    baseline = "abcdefghijk"
    for key in range(100):
        old, new = (order_of(shuffled(own, baseline, key)) for own in (baseline, cards))
        assert sum(a != b for a, b in zip(old, new, strict=False)) <= 1


@pytest.mark.parametrize("change", [{"centre.gold": 12}, {"centre.gold": 0}])
def test_paired_games_are_like_any_others_under_their_rules(change):
    games, plain = range(100_000), scenario(7, "random", seed=2, set=change)
    paired, alone = (
        play_games(each, games).seats["score"].reshape(len(games), -1).mean(axis=1)
        for each in (scenario(7, "random").changed(change), plain)
    )
    assert abs(paired.mean() - alone.mean()) < 4 * (2 * alone.var() / len(games)) ** 0.5
