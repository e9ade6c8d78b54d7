"""A change to a rule, to the default bot or to a replay's words shows here as a diff."""

from difflib import unified_diff

import pytest

from evenhand.sim.registry import game_names
from tests.replays.store import path_of, story

HOW_TO_ACCEPT = "If this change is meant, run `python -m tests.replays.store` and commit the diff."
MOST_LINES = 40


def differences(game, **options):
    stored, today = path_of(game).read_text(encoding="utf-8"), story(game, **options)
    return list(unified_diff(stored.split("\n"), today.split("\n"), "stored", "today", lineterm=""))


@pytest.mark.parametrize("game", game_names())
def test_the_stored_game_plays_and_reads_the_same(game):
    if diff := differences(game):
        pytest.fail("\n".join([HOW_TO_ACCEPT, *diff[:MOST_LINES]]), pytrace=False)


@pytest.mark.parametrize("game", game_names())
def test_one_more_vp_for_a_seat_shows_in_the_diff(game):
    assert any(line.startswith("+Scores") for line in differences(game, set="seats.1.vp=1"))
