import polars as pl
import pytest

from evenhand.sim.rules.pairing import aligned
from evenhand.sim.runs.logs import play_chunk
from tests.support import scenario

GAMES = 20_000


def assert_uniform(seats, *columns):
    counts = seats.group_by(columns).len()["len"]
    assert ((counts - counts.mean()).abs() < 4.5 * counts.mean() ** 0.5).all()
    return len(counts)


def test_wonders_and_bots_are_dealt_uniformly_and_independently():
    seats = play_chunk(scenario(3, "random,greedy,novice"), range(GAMES)).seats
    assert assert_uniform(seats, "seat", "wonder", "bot") == 3 * 7 * 3
    assert (seats.group_by("game").n_unique().select("wonder", "bot") == 3).to_numpy().all()
    neighbours = seats.with_columns(previous=pl.col("wonder").shift().over("game")).drop_nulls()
    assert assert_uniform(neighbours, "wonder", "previous") == 7 * 6


def test_fixed_wonders_are_at_every_table_in_random_seats():
    seats = play_chunk(scenario(4, "random", deal="wonder=Gizeh, rhodes"), range(GAMES)).seats
    is_fixed = pl.col("wonder").is_in(["giza", "rhodes"])
    assert seats.filter(is_fixed).height == 2 * GAMES
    assert assert_uniform(seats.filter(is_fixed), "seat", "wonder") == 4 * 2
    assert assert_uniform(seats.filter(~is_fixed), "seat", "wonder") == 4 * 5


def test_a_seat_can_be_fixed_too():
    seats = play_chunk(
        scenario(3, "random", deal={"wonder": ["giza@2", "rhodes"]}), range(200)
    ).seats
    assert set(seats.filter(wonder="giza")["seat"]) == {2}
    assert set(seats.filter(wonder="rhodes")["seat"]) == {1, 3}


@pytest.mark.parametrize(
    ("counts", "places"),
    [
        ({"a": 2, "b": 2, "c": 1}, "aabbc"),
        ({"a": 1, "b": 2, "c": 2}, "acbbc"),
        ({"a": 3, "b": 2, "c": 1}, "aabbca"),
        ({"a": 1, "b": 2, "c": 1}, "acbb"),
        ({"z": 1}, "z"),
        ({}, ""),
    ],
)
def test_unchanged_pieces_keep_their_places(counts, places):
    assert "".join(aligned(counts, {"a": 2, "b": 2, "c": 1})) == places
