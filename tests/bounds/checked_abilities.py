"""No accepted abilities can overflow a buffer or a counter, or hang a game of Architects.

`make bounds` runs this folder apart, since the engine must be compiled with NUMBA_BOUNDSCHECK=1.
"""

import json
import random

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from evenhand import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.architects.components import schema
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.schema.model import MAX_VP
from tests.bounds.checked_architects import BOTS, PUBLISHED, rules_at_the_limits
from tests.bounds.further import branch_deal_and_learn
from tests.referee.architects.changes import changed_rules
from tests.referee.architects.inventions import with_inventions
from tests.sim.architects.test_runaways import RUNAWAYS, for_every_seat
from tests.support import scenario

GAME = find_game("architects")


def test_a_planted_overflow_of_the_table_of_abilities_raises():
    played = scenario(2, "random", rules=load_rules(GAME.name, with_="medals"))
    packed = played.pack(range(50))
    packed.rules["wonders"]["abilities"]["end"] = constants.ABILITY_ROWS + 1
    with pytest.raises(InputError, match="out of bounds"):
        play_games(played, range(50), packed)


def check(played, games):
    """Play and branch. A counter that wrapped would break one of these sums."""
    logs = play_chunk(played, range(games))
    seats, sources = logs.seats, pl.sum_horizontal(pl.col("^vp_.*$").cast(pl.Int64))
    assert seats.select(sources == pl.col("score")).to_series().all()
    assert (seats["cards_taken"] >= 0).all()
    assert seats["tokens_held"].sum() == len(logs.picks)
    assert seats["win_share"].sum() == pytest.approx(games)
    branch_deal_and_learn(played, 1)
    return logs


@pytest.mark.parametrize("bot", [*BOTS, "search:4"])
@pytest.mark.parametrize("name", RUNAWAYS)
def test_abilities_that_feed_themselves(name, bot):
    for players in (2, 7):
        logs = check(scenario(players, bot, set=RUNAWAYS[name]), 4)
    assert (logs.games["ending"] == "cut_short").any()


@settings(max_examples=300)
@given(st.integers(0, 10**9), st.integers(2, 7), st.sampled_from([*BOTS, "search:4"]))
def test_generated_abilities(seed, players, bot):
    rng = random.Random(seed)
    check(scenario(players, bot, seed, with_inventions(changed_rules(PUBLISHED, rng), rng)), 3)


@settings(max_examples=60, phases=[Phase.generate])  # shrinking these would take minutes
@given(rules_at_the_limits(), st.integers(0, 10**9), st.sampled_from([2, 7]), st.sampled_from(BOTS))
def test_generated_abilities_on_rules_at_the_limits(rules, seed, players, bot):
    unshared = json.loads(json.dumps(rules)) | {"seats": {}}
    check(scenario(players, bot, seed, with_inventions(unshared, random.Random(seed))), 2)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("when", ["turn_start", "always"])
@pytest.mark.parametrize("bot", BOTS)
def test_the_most_vp_that_abilities_can_pile_up(bot, when, sign):
    vp = {"when": when, "do": "vp", "amount": sign * MAX_VP, "per": "cat_icons"}
    changes = {
        "tokens.decor.abilities": {f"vp{n}": vp for n in range(constants.MAX_LISTED - 20)},
        "cards.blue_cat.cats": constants.MAX_ICONS,
        # So that no wonder is finished, and the decks last.
        "empty_centre": "reshuffle",
    }
    changes |= for_every_seat(
        more={"when": "turn_start", "do": "gain_card", "card": "blue_cat"},
        drop={"when": "take", "do": "discard", "of": ["grey", "yellow"]},
        shop={"when": "setup", "do": "token", "amount": 15},
    )
    seats = check(scenario(2, bot, set=changes), 2).seats
    assert (sign * seats["vp_tokens"]).max() > 1_000_000


@pytest.mark.parametrize("bot", BOTS)
def test_the_most_medals(bot):
    goal = {"needs": {"cards": 1}, "abilities": {"a": {"when": "gained", "do": "draw"}}}
    medals = {f"m{n}": goal for n in range(constants.MAX_MEDALS)}
    changes = {"medals": medals, "open_medals": schema.MAX_OPEN_MEDALS}
    seats = check(scenario(7, bot, set=changes), 20).seats
    assert seats["medals_held"].sum() == 20 * (7 + schema.MAX_OPEN_MEDALS)
