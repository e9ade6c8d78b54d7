"""No accepted rules can overflow a buffer or a counter, or hang a game.

`make bounds` runs this folder apart, since the engine must be compiled with NUMBA_BOUNDSCHECK=1.
"""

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
from evenhand.sim.games.architects.components import schema
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.schema.model import MAX_VP
from tests.bounds.further import branch_deal_and_learn
from tests.referee.architects.changes import EFFECTS, changed_rules
from tests.support import extreme, scenario

GAME = find_game("architects")
PUBLISHED = tomllib.loads(GAME.components.read_text(encoding="utf-8"))
BOTS = ["random", "greedy", "standard", "novice"]


@pytest.mark.parametrize("plant", ["a pile longer than its array", "a wonder that is not there"])
def test_a_planted_overflow_raises(plant):
    played = scenario(2, "random")
    packed = played.pack(range(50))
    if plant == "a pile longer than its array":
        packed.rules["centre"]["face_down"] = constants.MAX_DECK + 1
    else:
        packed.batch["item_of"] = constants.MAX_WONDERS
    with pytest.raises(InputError, match="out of bounds"):
        play_games(played, range(50), packed)


@pytest.mark.parametrize(
    "sizes", [(1, constants.MAX_DECK), (constants.MAX_DECK, 1), (5, 0), (0, 5)]
)
def test_a_deck_follows_a_baseline_of_any_size(sizes):
    empty = {f"centre.{card}": 0 for card in PUBLISHED["centre"]}
    baseline = scenario(4, "standard", set=empty | {"centre.wood": sizes[0]})
    check(baseline.changed({"centre.wood": sizes[1]}), 50)


def check(played, games):
    """Play and branch. A counter that wrapped would break one of these sums."""
    logs = play_chunk(played, range(games))
    seats, cards = logs.seats, (played.players + 1) * constants.MAX_DECK
    sources = pl.sum_horizontal(pl.col("^vp_.*$").cast(pl.Int64))
    assert seats.select(sources == pl.col("score")).to_series().all()
    assert seats["cards_taken"].is_between(0, cards).all()
    assert (logs.games["turns"] <= played.players * (cards + 1)).all()
    assert seats["tokens_held"].sum() == len(logs.picks)
    assert seats["win_share"].sum() == pytest.approx(games)
    branch_deal_and_learn(played, 3)


@st.composite
def rules_at_the_limits(draw):
    vp, icons = extreme(-MAX_VP, MAX_VP), extreme(0, constants.MAX_ICONS)
    shields = extreme(0, schema.MAX_SHIELDS)
    cards = {f"{c}{n}": {"colour": c} for c in ("grey", "green") for n in range(constants.FAMILY)}
    cards["gold"] = {"colour": "yellow"}
    cards |= {f"blue{n}": {"colour": "blue", "vp": draw(vp), "cats": draw(icons)} for n in range(7)}
    cards |= {
        f"red{n}": {"colour": "red", "shields": draw(shields), "horns": draw(icons)}
        for n in range(8)
    }

    def deck():
        kinds = draw(
            st.sampled_from([list(cards), [*list(cards)[:8], "gold"], *([card] for card in cards)])
        )
        return dict.fromkeys(kinds, draw(extreme(0, constants.MAX_DECK // len(kinds))))

    def stage(number):
        needs = draw(st.sampled_from([[], list(range(1, number))]))
        pattern = draw(st.sampled_from(["different", "identical"]))
        cost = draw(extreme(1, constants.MAX_COST))
        return {"cost": cost, "pattern": pattern, "vp": draw(vp), "needs": needs, "star": True}

    stages = {str(n): stage(n) for n in range(1, draw(extreme(1, constants.MAX_STAGES)) + 1)}
    wonder = {
        "look": constants.MAX_LOOK,
        "shields": draw(shields),
        "stages": stages,
        "deck": deck(),
    }
    token = {
        key: draw(vp)
        for key in ("vp", "vp_if_finished", "vp_per_cat", "vp_per_military", "vp_per_token")
    }
    token |= {key: draw(st.booleans()) for key in ("double_gold", "any_resources", "draw_on_stage")}
    token |= {
        "shields": draw(shields),
        "vp_by_copies": [-MAX_VP, MAX_VP] * (constants.MAX_TOKENS // 2),
    }
    token["draw_on_cards"] = draw(st.sampled_from([[], list(cards)]))
    kinds = draw(st.sampled_from([1, 30, constants.MAX_TOKEN_KINDS]))
    return {
        "complete": True,
        "end_of_game": draw(st.sampled_from(["turn", "round"])),
        "tokens_force_build": draw(st.booleans()),
        "gold_spending": draw(st.sampled_from(["free", "missing_only"])),
        "cat_vp": draw(vp),
        "military_vp": draw(vp),
        "face_up_tokens": draw(extreme(0, schema.MAX_FACE_UP)),
        "science": {
            key: draw(extreme(2, constants.MAX_COST)) for key in ("identical", "different")
        },
        "conflict_tokens": dict.fromkeys("234567", draw(extreme(1, schema.MAX_CONFLICT_TOKENS))),
        "cards": cards,
        "centre": deck(),
        "wonders": {
            f"w{n}": wonder | {"effect": EFFECTS[n % len(EFFECTS)]}
            for n in range(constants.MAX_WONDERS)
        },
        "tokens": {
            f"t{n}": token | {"copies": constants.MAX_TOKENS // kinds} for n in range(kinds)
        },
    }


@settings(max_examples=200)
@given(rules_at_the_limits(), st.sampled_from([2, 3, 7]), st.sampled_from(BOTS))
def test_rules_at_the_limits(rules, players, bot):
    check(scenario(players, bot, rules=rules), 4)


@settings(max_examples=200)
@given(st.integers(0, 10**9), st.integers(2, 7), st.sampled_from([*BOTS, "search:4"]))
def test_generated_rules(seed, players, bot):
    check(scenario(players, bot, seed, changed_rules(PUBLISHED, random.Random(seed))), 3)


def test_bots_with_absurd_weights_still_play_legal_games():
    played, rng = scenario(3), np.random.default_rng(1)
    for _ in range(40):
        weights = {name: rng.choice([-10_000.0, 0.0, 10_000.0]) for name in played.bots[0].weights}
        check(replace(played, bots=[replace(played.bots[0], weights=weights, players={})]), 20)


def test_the_longest_possible_list_of_moves_fits():
    from tests.sim.architects.table import Table

    stages = {
        str(n): {"cost": 6, "pattern": "different", "vp": 1, "needs": []} for n in range(1, 9)
    }
    changes = {f"cards.grey{n}": {"colour": "grey"} for n in range(3)} | {
        "wonders.giza.stages": stages
    }
    table = Table(set=changes | {"tokens.economy.copies": 3}).grant(
        "economy economy economy engineering"
    )
    table.give("wood stone clay papyrus glass grey0 grey1 grey2 gold " * 6).take("blue")
    moves = table.stepper.moves()
    assert len(set(moves)) == len(moves) == 8 * 3544 < constants.MAX_MOVES
