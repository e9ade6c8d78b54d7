"""As checked_architects.py, for Trajan."""

import random
import tomllib
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.trajan.components import packing, schema
from evenhand.sim.games.trajan.rules import constants
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.schema.model import MAX_VP
from tests.bounds.further import branch_deal_and_learn
from tests.referee.trajan.changes import (
    EFFECTS,
    EFFECTS_WITH_AMOUNT,
    PAYS_FOR,
    READINGS,
    changed_rules,
)
from tests.support import extreme, scenario

GAME = find_game("trajan")
PUBLISHED = tomllib.loads(GAME.components.read_text(encoding="utf-8"))
BOTS = ["random", "standard", "novice", "builder"]


def trajan(*arguments, **options):
    return scenario(*arguments, game="trajan", **options)


def test_a_planted_overflow_raises():
    played = trajan(2, "random")
    packed = played.pack(range(5))
    packed.rules["deck"]["size"] = constants.MAX_PIECES + 1
    with pytest.raises(InputError, match="out of bounds"):
        play_games(played, range(5), packed)


def check(played, games):
    """Play and branch. A counter that wrapped would break one of these sums."""
    logs, rules = play_chunk(played, range(games)), played.rules.model
    sources = pl.sum_horizontal(pl.col("^vp_.*$").cast(pl.Int64))
    assert logs.seats.select(sources == pl.col("score")).to_series().all()
    steps = rules.quarters * rules.rounds * rules.time_track[str(played.players)]
    played_out = (played.players - 1) * (rules.end_of_game == "round")
    assert logs.games["turns"].is_between(1, steps + played_out).all()
    assert (
        logs.seats["tiles_completed"].sum()
        <= len(logs.picks)
        <= games * GAME.logs.most_picks(rules)
    )
    assert logs.seats["win_share"].sum() == games
    branch_deal_and_learn(played, 3)


@st.composite
def rules_at_the_limits(draw):
    vp, rate, most = extreme(-MAX_VP, MAX_VP), extreme(0, schema.MAX_RATE), constants.MAX_PIECES

    def pile(names):
        """Full: of one kind, or of all."""
        kinds = draw(st.sampled_from([names, *([name] for name in names)]))
        return dict.fromkeys(kinds, draw(extreme(0, most // len(kinds))))

    cards = [f"c{n}" for n in range(constants.MAX_COMMODITIES)]
    places = [f"p{n}" for n in range(constants.MAX_PROVINCES)]
    forum = pile(packing.FORUM_TILES)
    loads = [draw(vp)] * draw(extreme(1, constants.MAX_LOADS))
    free_action, size = draw(st.sampled_from(ACTION_NAMES)), draw(st.sampled_from([1, 7]))
    trajan_tiles, amount = {"vp": draw(vp)}, draw(extreme(1, schema.MAX_CARDS_AT_ONCE))
    trajan_tiles["colours"] = ["BG", "OO", "WY"] * draw(st.sampled_from([0, 1, 10]))
    stacks = draw(st.sampled_from([1, constants.MAX_STACKS]))
    bonus = {"yellow": draw(rate), "grey": draw(rate)}
    numbers = {
        "quarters": (1, schema.MAX_QUARTERS),
        "rounds": (1, constants.MAX_ROUNDS),
        "markers_per_colour": (1, schema.MAX_MARKERS),
        "starting_workers": (0, constants.MAX_TOKENS - 1),
        "starting_cards": (0, most),
        "demands_removed": (0, most),
        "forum_extra_actions": (0, schema.MAX_FORUM),
        **dict.fromkeys(["cards_drawn", "cards_displayed"], (1, schema.MAX_CARDS_AT_ONCE)),
        **dict.fromkeys(["repeats", "repeats_with_marker"], (0, constants.MAX_REPEATS)),
    }
    numbers = {key: draw(extreme(*limits)) for key, limits in numbers.items()}
    supply = constants.MAX_TOKENS - numbers["starting_workers"] - PUBLISHED["starting_legionnaires"]
    camp = draw(st.sampled_from(["legionnaires", "workers"]))
    head_start = {"vp": draw(vp), "cards": draw(extreme(0, most)), camp: draw(extreme(0, supply))}
    deck = pile(cards)
    return PUBLISHED | {
        **numbers,
        **{key: draw(st.sampled_from(values)) for key, values in READINGS.items()},
        "seats": dict.fromkeys(draw(st.sampled_from(["1", "24", "1234"])), head_start),
        "tokens": constants.MAX_TOKENS,
        "starting_slots": draw(st.sampled_from([[], [1, 2, 3, 4, 5, 6]])),
        "senate_track": [draw(rate)] * draw(extreme(0, constants.MAX_SENATE)),
        "demand_penalties": [MAX_VP] * draw(extreme(1, constants.MAX_SET)),
        "set_vp": [draw(extreme(0, MAX_VP))] * draw(extreme(1, constants.MAX_SET)),
        "time_track": dict.fromkeys("234", draw(st.sampled_from([1, 20, 20, schema.MAX_LAP]))),
        "forum_size": dict.fromkeys("234", draw(extreme(0, schema.MAX_FORUM))),
        "grid": {"rows": 5, "columns": schema.MAX_GRID_SIDE},
        "commodities": {card: {"copies": deck.get(card, 0)} for card in cards},
        "forum_tiles": {kind: n for kind, n in forum.items() if "votes" not in kind},
        "senate_tiles": {kind[len("votes_") :]: n for kind, n in forum.items() if "votes" in kind},
        "extra_action_tiles": pile(ACTION_NAMES),
        "demand_tiles": pile(packing.NEED_NAMES),
        "ships": {ship: {"coloured": loads, "grey": loads} for ship in PUBLISHED["ships"]},
        "construction_tiles": {
            f"t{n}": {"action": free_action, "vp": [MAX_VP] * size}
            for n in range(constants.MAX_TYPES)
        },
        "trajan_tiles": {
            f"g{n}": trajan_tiles
            | {
                "stack": f"s{n % stacks}",
                "effect": effect,
                "amount": amount * (effect in EFFECTS_WITH_AMOUNT),
            }
            for n, effect in enumerate(EFFECTS)
        },
        "provinces": {
            place: {
                "order": 0,
                "vp": MAX_VP,
                "borders_camp": True,
                "borders": [other for other in places if other != place],
            }
            for place in places
        },
        "bonus_tiles": {
            f"b{n}": bonus | {"pays_for": pays, "cards": cards * (pays == "cards")}
            for n, pays in zip(range(constants.MAX_BONUS_TILES), PAYS_FOR * 4, strict=True)
        },
    }


@settings(max_examples=100)
@given(rules_at_the_limits(), st.integers(2, 4), st.sampled_from(BOTS))
def test_rules_at_the_limits(rules, players, bot):
    check(trajan(players, bot, rules=rules), 1)


@settings(max_examples=150)
@given(st.integers(0, 10**9), st.integers(2, 4), st.sampled_from(BOTS))
def test_generated_rules(seed, players, bot):
    check(trajan(players, bot, seed, changed_rules(PUBLISHED, random.Random(seed))), 3)


def test_search_and_bots_with_absurd_weights_still_play_legal_games():
    check(trajan(2, "search:4"), 1)
    played, rng = trajan(3), np.random.default_rng(1)
    for _ in range(40):
        weights = {name: rng.choice([-10_000.0, 0.0, 10_000.0]) for name in played.bots[0].weights}
        check(replace(played, bots=[replace(played.bots[0], weights=weights, players={})]), 5)
