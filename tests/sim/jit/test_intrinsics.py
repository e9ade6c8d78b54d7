"""Hand-written machine code against the plain Python that stands for it."""

import numba
import numpy as np
import pytest

from evenhand.sim.core.records import FEATURES
from evenhand.sim.jit import record
from evenhand.sim.jit.bits import members_of, one_if
from evenhand.sim.jit.interpreted import proxy
from evenhand.sim.jit.records import change_detector, field_as
from evenhand.sim.jit.simd import WIDTH, count_among

DECK = record(counts=(np.uint8, WIDTH))
BOARD = record(before=np.int64, first=(np.int32, 6), last=(np.int64, 2), after=np.int64)
cache_in = field_as(FEATURES, "cache", BOARD)
has_changed = change_detector(BOARD, "first", "last")


def both_ways(function):
    return pytest.mark.parametrize(
        "run",
        [lambda *values: function(*map(proxy, values)), numba.njit(function)],
        ids=["plain", "compiled"],
    )


@both_ways(lambda number: one_if(number > 0))
def test_a_condition_counts_as_one_or_zero(run):
    assert [run(number) for number in (-2, 0, 7)] == [0.0, 0.0, 1.0]


def pairs_of(members):
    pairs = []
    for first in members_of(members):
        for second in members_of(members):
            pairs.append((first, second))
    return pairs


@both_ways(pairs_of)
def test_loops_over_a_set_go_in_order_and_can_be_nested(run):
    assert run(0) == []
    assert run(0b101) == [(0, 0), (0, 2), (2, 0), (2, 2)]
    assert run(-(2**63)) == [(63, 63)]


@both_ways(lambda deck, members: count_among(deck.counts, members))
def test_the_counts_of_a_set_add_up_past_a_byte(run):
    random, deck = np.random.default_rng(0), np.zeros(1, DECK)[0]
    for chosen in [*random.integers(0, 2, (20, WIDTH)), np.ones(WIDTH, int), np.zeros(WIDTH, int)]:
        deck["counts"] = random.integers(0, 256, WIDTH)
        assert run(deck, int(chosen @ 2 ** np.arange(WIDTH))) == chosen @ deck["counts"]


@both_ways(lambda seen, board: has_changed(cache_in(seen), board))
def test_a_cache_notices_each_watched_byte_once_and_no_other(run):
    seen, boards = np.zeros(1, FEATURES)[0], np.zeros(1, BOARD)
    watched = range(BOARD.fields["first"][1], BOARD.fields["after"][1])
    for place in range(BOARD.itemsize):
        boards.view(np.uint8)[place] = 1
        assert (run(seen, boards[0]), run(seen, boards[0])) == (place in watched, False)
    assert np.flatnonzero(np.frombuffer(seen["cache"].tobytes(), np.uint8)).tolist() == [*watched]
