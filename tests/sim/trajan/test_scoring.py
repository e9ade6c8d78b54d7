"""The end of a quarter, and of the game: one small position for each rule."""

import pytest

from evenhand.sim.games.trajan.rules.constants import NO_PIECE
from evenhand.sim.runs.logs import play_chunk
from tests.sim.trajan.table import Table
from tests.support import scenario


@pytest.mark.parametrize(
    ("held", "penalty"), [("", 15), ("games", 9), ("games bread", 4), ("bread bread games", 0)]
)
def test_unmet_demands_cost_4_9_or_15_and_can_take_a_score_below_zero(held, penalty):
    assert Table().demand("bread bread games").hold(held).end_quarter().score() == -penalty


def test_kept_tiles_cover_first_then_forum_tiles_then_wilds():
    table = Table().demand("bread bread games").set(kept=[1, 0, 0])
    table.hold("bread bread religion wild_demand wild_demand").end_quarter()
    assert (table["vp_demands"], table.held()) == (0, "bread religion wild_demand")
    assert table["kept"].tolist() == [1, 0, 0]


def ranking(table):
    return table.end_quarter().state["ranking"][:3].tolist()


def test_the_election_goes_by_votes_then_space_then_height():
    assert ranking(Table(3)) == [2, 1, 0]
    assert ranking(Table(3).set(senate=1).set(1, tile_votes=3)) == [1, 0, 2]
    assert ranking(Table(3).set(senate=1).set(1, tile_votes=2)) == [0, 1, 2]
    table = Table(3).act("senate", 2).play("advance").act("senate").play("advance")
    assert ranking(table) == [0, 2, 1]


def test_the_consul_chooses_yellow_and_the_vice_consul_gets_grey_even_without_votes():
    table = Table(3).set(tile_votes=2).end_quarter()
    (_, first), (_, second) = sorted(table.options())
    assert table.state["seat"] == 0
    table.play(("bonus", second))
    assert (second in table.bonus_tiles("yellow", 0), table.bonus_tiles("grey", 2)) == (
        True,
        [first],
    )


def test_a_new_quarter_clears_votes_and_the_forum_and_stacks_the_discs_by_rank():
    table = Table(3).demand("bread").forum("votes_12").set(tile_votes=9).set(1, senate=2)
    state = table.end_quarter().play_turn().state
    assert not any(each.any() for each in (state["demands"], table.seats["senate"]))
    assert (state["forum"].sum(), state["forum"][-1], table["tile_votes"]) == (9 + 3, 0, 0)
    assert state["open_bonus"].bit_count() == 2
    assert ranking(table) == [0, 1, 2]


def test_only_provinces_without_a_leader_or_legionnaire_are_refilled_in_order_while_tiles_last():
    table = Table()
    table.set(leader=table.province("alpes")).set(1, provinces=1 << table.province("noricum"))
    table.state["forum_bag"]["size"] = 6 + 2
    tiles = table.end_quarter().play_turn().state["province_tiles"]
    refilled = [name for name in table.rules.provinces if tiles[table.province(name)] != NO_PIECE]
    assert refilled == ["raetia", "narbonensis"]


def test_leftovers_are_worth_one_each():
    table = Table().cards("oil oil").set(workers=3, legionnaires=4).tile(2, "points", "BB")
    assert table.score() == 2 + 3 + 4 + 1


@pytest.mark.parametrize(
    ("built", "wilds", "vp"),
    [
        ([2, 2], 0, 0),
        ([3, 4], 0, 30),
        ([4, 1], 1, 20),
        ([1, 0], 2, 10),
        ([2, 1], 2, 20),
        ([3, 2], 2, 30),
    ],
)
def test_sets_with_wilds_placed_for_the_best_total(built, wilds, vp):
    table = Table().hold("wild_construction " * wilds)
    table["built"][:2] = built
    assert table.score() == vp


def with_tile(name, side="yellow", changes=None):
    """Seat 0's only bonus tile."""
    table = Table(set=changes, tiles=f"{name}@1")
    if side == "grey":
        table.set(grey=table["yellow"], yellow=0)
    return table


@pytest.mark.parametrize(
    ("name", "fields", "yellow", "grey"),
    [
        ("workers", {"spaces": 0b111}, 3, 2),
        ("legionnaires", {"provinces": 0b111}, 6, 3),
        ("yellow_tiles", {}, 3, 0),
        ("bread", {"kept": [1, 0, 0]}, 0, 0),
    ],
)
def test_bonus_tiles(name, fields, yellow, grey):
    assert [with_tile(name, side).set(**fields).score() for side in ("yellow", "grey")] == [
        yellow,
        grey,
    ]


@pytest.mark.parametrize("held", ["games", "games games", "wild_demand", "games wild_demand"])
@pytest.mark.parametrize("wild_pays", [False, True])
def test_a_need_bonus_pays_once_and_takes_a_wild_only_if_the_rules_say_so(held, wild_pays):
    changes = {"wild_demand_bonus": True} if wild_pays else None
    scores = [with_tile("games", side, changes).hold(held).score() for side in ("yellow", "grey")]
    assert scores == ([9, 6] if wild_pays or "games" in held else [0, 0])


def test_a_card_bonus_pays_for_displayed_cards_of_its_kinds_and_for_wilds():
    def displayed(side):
        table = with_tile("wine_fish", side)
        for card in ("wine", "fish", "fish", "oil"):
            table["display"][table.decoder.cards.index(card)] += 1
        return table

    assert [displayed(side).score() for side in ("yellow", "grey")] == [9, 6]
    assert displayed("yellow").hold("wild_commodity").score() == 12


def test_a_tie_goes_to_the_higher_senate_position_so_no_win_is_shared():
    seats = play_chunk(scenario(2, "random", game="trajan"), range(2000)).seats
    scores = seats["score"].to_numpy().reshape(-1, 2)
    assert (scores[:, 0] == scores[:, 1]).sum() > 10
    assert set(seats["win_share"]) == {0, 1}


@pytest.mark.parametrize(("changes", "ahead"), [(None, 1), ("tie_break=track", 0)])
def test_the_discs_that_break_ties_end_as_the_last_election_ranked_them(changes, ahead):
    table = Table(set=changes).set(senate=3).set(1, tile_votes=9)
    table.state["quarter"] = 3
    assert table.end_quarter().play_turn().state["over"]
    positions = [(seat["senate"], seat["height"]) for seat in table.seats[:2]]
    assert positions[ahead] > positions[1 - ahead]
