"""Abilities that feed themselves end the game, which is then scored and counted."""

import polars as pl
import pytest

import evenhand
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.runs.logs import play_chunk
from tests.support import scenario

EVERY_SEAT = "1234567"


def for_every_seat(**abilities):
    return {f"seats.{seat}.abilities": abilities for seat in EVERY_SEAT}


RUNAWAYS = {
    "a card that brings itself": {
        "cards.blue.abilities.more": {"when": "gained", "do": "gain_card", "card": "blue"}
    },
    "a card that is passed round": {"cards.blue.abilities.on": {"when": "gained", "do": "give"}}
    | {"cards.blue.abilities.on.of": "card.blue"},
    "a card that is dropped and taken back": for_every_seat(
        drop={"when": "take", "do": "discard"},
        fetch={"when": "take", "do": "draw", "from": "discards"},
    ),
    "a hand that doubles": for_every_seat(
        more={"when": "turn_start", "do": "gain_card", "card": "red", "amount": 20, "per": "cards"}
    ),
    "turns for ever": {"empty_centre": "reshuffle"}
    | for_every_seat(
        again={"when": "turn_start", "do": "extra_turn", "amount": 20},
        drop={"when": "take", "do": "discard"},
    ),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_it_is_cut_short_and_scored(name):
    games, seats, _ = play_chunk(scenario(4, "random", set=RUNAWAYS[name]), range(40))
    assert (games["ending"] == "cut_short").mean() > 0.5
    assert games["turns"].max() <= constants.MAX_TURNS
    assert seats.select(pl.sum_horizontal("^vp_.*$") == pl.col("score")).to_series().all()
    assert seats["win_share"].sum() == pytest.approx(40)


def test_a_report_says_how_often():
    changes = RUNAWAYS["a card that brings itself"]
    result = evenhand.simulate("architects", set=changes, games=200, seed=1)
    assert "cut short" in str(result)
