"""Strength, sense and honesty of the Trajan bots. No seed here was used in training."""

import numpy as np
import polars as pl
import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.trajan.rules.constants import Phase
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.scenarios.bots import bot_names
from tests.sim.trajan.positions import LAST_QUARTER, demand_due, leads_after
from tests.sim.trajan.table import Table
from tests.support import alone, column, restricted, scenario, tables_of

GAME = find_game("trajan")
STYLES = {
    "merchant": "vp_ships",
    "general": "vp_provinces",
    "senator": "vp_senate",
    "builder": "vp_construction",
}

HOARDS = pytest.mark.xfail(
    raises=AssertionError, reason="a weakness stated in docs/reference/bots.md"
)


def seats_of(bots, players, games, **options):
    return play_chunk(scenario(players, bots, game="trajan", **options), range(games)).seats


def test_standard_averages_115_among_its_own_kind():
    scores = seats_of("standard", 4, 1000)["score"].to_numpy().reshape(-1, 4).mean(axis=1)
    assert scores.mean() - 2 * scores.std() / len(scores) ** 0.5 >= 115


def test_standard_beats_random_99_times_in_100():
    assert alone("standard", "random", games=1000, game="trajan").low >= 0.99


def test_search_beats_standard():
    assert alone("search:40", "standard", games=30, game="trajan").low > 0.5


def test_the_novice_is_weak_but_no_fool():
    assert alone("novice", "standard", games=500, game="trajan").high < 0.35
    assert alone("novice", "random", games=500, game="trajan").low > 0.95


@pytest.mark.parametrize("style", STYLES)
def test_a_style_is_competent(style):
    assert alone(style, "standard", 4, 2500, "trajan").low >= 0.7 / 4


def test_each_style_leads_in_its_own_source():
    seats = seats_of(list(STYLES), 4, 500)
    means = seats.group_by("bot").agg(pl.col(*STYLES.values()).mean()).to_pandas().set_index("bot")
    assert {means[source].idxmax(): source for source in STYLES.values()} == STYLES


def hide_differently(state, players, rng):
    """Change all that the seat to move cannot know, by other means than the engine's `redraw`."""
    deck = state["deck"]
    for seat in set(range(players)) - {state["seat"]}:
        rival = state["seats"][seat]
        unseen = np.flatnonzero(rival["hand"] - rival["shown"])
        if len(unseen) and deck["size"]:
            card, place = rng.choice(unseen), rng.integers(deck["size"])
            rival["hand"][card] -= 1
            rival["hand"][deck["pieces"][place]] += 1
            deck["pieces"][place] = card
            rival["hand_kinds"] = sum(1 << kind for kind in np.flatnonzero(rival["hand"]))
    if not state["laid_out"]:
        bag, dealt = state["bonus_bag"], state["unseen_bonus"][:players]
        tiles = rng.permutation([*dealt, *bag["pieces"][: bag["size"]]])
        dealt[:], bag["pieces"][: bag["size"]] = tiles[:players], tiles[players:]
    names = ("deck", "forum_bag", "extra_bag", "demand_bag", "bonus_bag")
    for bag in [*(state[name] for name in names), *state["stacks"]]:
        bag["stream"] = tuple(rng.integers(2**63, size=2))
        rng.shuffle(bag["pieces"][: bag["size"]])
    rng.shuffle(deck["pieces"][deck["size"] : 60])


@pytest.mark.parametrize("bot", [name.replace("search", "search:40") for name in bot_names(GAME)])
def test_no_bot_uses_what_its_seat_cannot_know(bot):
    stepper = Stepper(scenario(2, bot, game="trajan"), 0)
    match, rng, phases = stepper.packed.match, np.random.default_rng(1), set()
    for game in range(2):
        stepper.begin(game)
        while not stepper.state["over"]:
            state, streams = stepper.state.copy(), match["streams"].copy()
            hide_differently(stepper.state, 2, rng)
            in_another_world = stepper.decide()
            match["state"], match["streams"] = state, streams
            assert stepper.decide() == in_another_world
            phases.add(int(state["phase"]))
            stepper.apply(in_another_world)
    assert phases >= {*range(Phase.EXTRA_ACTION + 1), Phase.LOAD, Phase.BONUS_TILE}


def test_a_redrawn_world_depends_only_on_what_the_seat_knows():
    stepper, rng = Stepper(scenario(3, "merchant", game="trajan"), 0), np.random.default_rng(1)
    while stepper.state["turn"] < 30:
        stepper.apply(stepper.decide())
    real, mover, worlds = stepper.state.copy(), stepper.state["seat"].item(), []
    for key in (1, 1, 2):
        stepper.packed.match["state"] = real
        hide_differently(stepper.state, 3, rng)
        stepper.redraw(key)
        seats = stepper.state["seats"]
        assert (seats["hand"] >= real["seats"]["shown"]).all()
        assert (seats["hand"].sum(axis=1) == real["seats"]["hand_size"]).all()
        assert (seats["hand"][mover] == real["seats"]["hand"][mover]).all()
        worlds.append((seats["hand"].tolist(), stepper.state["deck"].tobytes()))
    assert worlds[0] == worlds[1]
    assert worlds[0][0] != worlds[2][0]


def test_standard_sows_the_colour_that_completes_a_tile():
    for colour in "OWY":
        table = Table().trays(f"OWY - - {colour} BBP GGP").tile(3, "points", colour * 2)
        assert table.play(("tray", 0)).play_turn()["vp_trajan_tiles"] == 9


@pytest.mark.parametrize(
    "quarter",
    [
        *(pytest.param(quarter, marks=HOARDS) for quarter in range(LAST_QUARTER)),
        LAST_QUARTER,
    ],
)
def test_standard_takes_the_tile_for_a_demand_that_is_due(quarter):
    assert demand_due(quarter).play(("tray", 0)).choice() == ("tile", "games")


def test_standard_reaches_the_forum_for_a_demand_that_is_due_at_the_end():
    assert demand_due(LAST_QUARTER).play_turn()["vp_demands"] == -4


def test_meeting_that_demand_is_better_than_a_spare_tile_for_the_last_quarter():
    table = demand_due(LAST_QUARTER - 1).play(("tray", 0))
    gains = leads_after(table, ("tile", "games"), 150) - leads_after(table, ("tile", "bread"), 150)
    assert gains.mean() > 2 * gains.std() / len(gains) ** 0.5


@pytest.mark.parametrize("bot", ["standard", *STYLES])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_takes_a_wild_demand_before_the_tile_that_is_demanded(bot, players):
    table = Table(players, bot, tiles="bread@1").forum("bread wild_demand").demand("bread")
    assert table.act("forum").choice() == ("tile", "wild_demand")


def test_standard_takes_the_tile_that_its_bonus_needs_before_a_wild_demand():
    table = Table(tiles="bread@1").forum("bread wild_demand")
    table.state["quarter"] = LAST_QUARTER
    assert table.act("forum").choice() == ("tile", "bread")


def test_standard_ships_its_four_of_a_kind_before_the_end():
    table = Table().cards("oil oil oil oil wine").trays("B - G - - O")
    table.state["quarter"], table.state["round"], table.state["steps"] = 3, 3, 10
    assert table.play_turn()["vp_ships"] == 20


def test_a_stack_worth_20_more_is_snapped_up():
    def pick_rate(**options):
        tables = tables_of(scenario(4, game="trajan", **options), 200)
        return column(tables["stack_holders"], "stack", "pick_rate")["legionnaires"]

    changes = {f"trajan_tiles.{group}.vp": 25 for group in ("one_legionnaire", "two_legionnaires")}
    assert pick_rate(set=changes) > 0.6 > 3 * pick_rate()


@pytest.mark.parametrize(
    ("restriction", "habit"),
    [
        *((f"never_{a}", f"{a}_actions") for a in ("seaport", "forum", "military", "senate")),
        *((f"never_{a}", f"{a}_actions") for a in ("trajan", "construction")),
        ("no_extra_actions", "extra_actions"),
    ],
)
def test_a_restriction_forbids(restriction, habit):
    seats = seats_of([restricted(restriction), "standard"], 2, 50)
    totals = column(seats.group_by("bot").agg(pl.col(habit).sum()), "bot", habit)
    assert totals["restricted"] == 0 < totals["standard"]


def test_ignoring_the_demands_leaves_most_of_them_unmet():
    seats = seats_of([restricted("ignore_demands"), "standard"], 2, 200)
    unmet = column(seats.group_by("bot").agg(pl.mean("demands_unmet")), "bot", "demands_unmet")
    assert unmet["restricted"] > 6 > unmet["standard"]
