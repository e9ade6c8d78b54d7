"""Turns, building, science, battles and the end."""

import polars as pl
import pytest

from evenhand.sim.runs.logs import play_chunk
from tests.sim.architects.table import END, THREE_DECKS, Table, build
from tests.support import scenario


def knows_centre(table, seat):
    return bool(table.state["centre_seen_by"] >> seat & 1)


def only_tokens(**copies):
    return {f"tokens.{name}.copies": copies.get(name, 0) for name in Table().scenario.picked_items}


def test_left_is_own_deck_and_right_the_previous_seats():
    table = Table("giza", "rhodes", "olympia")
    assert table.options() == {("take", 0), ("take", 2), ("take", "centre")}
    assert table.take("blue").options() == THREE_DECKS


def test_with_all_three_decks_empty_nothing_is_taken():
    table = Table("giza", "rhodes", "olympia").stack(0).stack(2).stack("centre").play(END)
    assert (table.hand(), table.mover, table.state["over"]) == ([], 1, False)


def test_the_cat_looks_once_at_the_start_of_its_holders_turn():
    table = Table().grant("science").take("blue_cat")
    assert not knows_centre(table, 0)
    assert knows_centre(table.take("blue"), 0)
    assert not knows_centre(table, 1)
    table.show("centre", "gear").play(("take", "centre"))
    assert (table.mover, knows_centre(table, 0)) == (0, False)


def test_a_cat_icon_takes_the_cat_and_its_points():
    table = Table().take("blue_cat")
    assert table.score(0) == 2 + 2
    table.take("blue_cat")
    assert (table.score(0), table.score(1)) == (2, 2 + 2)


def test_building_is_compulsory_several_times_in_a_turn():
    table = Table().give("wood wood wood").take("stone")
    assert table.options() == {build(1, "wood stone")}
    assert table.play(build(1, "wood stone")).options() == {build(2, "wood wood")}


def test_gold_can_be_any_number_of_different_resources():
    table = Table(set={"wonders.giza.stages.1.cost": 6}).give("gold gold gold gold gold")
    assert table.take("gold").options() == {build(1, "gold " * 6)}


@pytest.mark.parametrize(
    ("spending", "payments"),
    [("free", ["wood stone", "wood gold", "stone gold"]), ("missing_only", ["wood stone"])],
)
def test_gold_spending(spending, payments):
    table = Table(set={"gold_spending": spending}).give("wood stone").take("gold")
    assert table.options() == {build(1, payment) for payment in payments}


@pytest.mark.parametrize("force", [True, False])
@pytest.mark.parametrize(("token", "cards"), [("economy", "gold"), ("engineering", "wood wood")])
def test_tokens_force_build(force, token, cards):
    table = Table(set={"tokens_force_build": force}).grant(token).give(cards).take("blue")
    assert table.options() == {build(1, cards)} | (set() if force else {END})


def test_science_is_compulsory_with_a_choice_of_sets():
    table = Table().give("gear gear tablet").take("compass")
    assert table.options() == {
        ("trade", ("gear", "gear")),
        ("trade", ("compass", "gear", "tablet")),
    }


def test_green_cards_stay_once_no_token_is_left():
    table = Table(set=only_tokens(decor=1)).grant("decor", 1).give("gear").take("gear")
    assert (table.hand(), table.mover) == (["gear", "gear"], 1)


def test_face_up_tokens_are_replaced_while_the_stack_lasts():
    table, showing = Table(set=only_tokens(decor=5)), []
    for _ in range(4):
        table.give("gear", table.mover).take("gear").play(("trade", ("gear", "gear")))
        showing.append(int(table.play(("token", "decor")).state["face_up"]).bit_count())
    assert showing == [3, 3, 2, 1]


@pytest.mark.parametrize(("players", "horns"), [(2, 3), (3, 3), (4, 4), (5, 5), (6, 6), (7, 6)])
def test_conflict_tokens_by_table_size(players, horns):
    table = Table(*Table().scenario.dealt_items[:players])
    for _ in range(horns):
        assert table.options() != {END}
        table.take("red_horn")
    assert table.play(END).state["battles"] == 1


def test_surplus_horns_are_lost_and_horned_cards_leave():
    table = Table().give("red red_two_horns").take("red_two_horns").play(END)
    assert (table.state["horns"], table.hand(), table.seats[0]["shields"]) == (0, ["red"], 1)


def test_a_battle_waits_for_the_end_of_the_turn():
    table = Table().grant("propaganda").give("red_horn").take("red_two_horns")
    assert table.state["battles"] == 0
    assert table.take("red").play(END).seats[0]["military"] == 2


def test_one_token_for_each_weaker_neighbour():
    table = Table("giza", "babylon", "olympia", "ephesus")
    table.give("red red red", 0).give("red", 1).give("red", 2).fight()
    assert table.seats["military"].tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize(
    ("mine", "theirs", "won"),
    [(1, 0, 1), (2, 0, 2), (2, 1, 2), (4, 2, 2), (3, 2, 1), (2, 2, 0), (0, 0, 0)],
)
def test_two_player_battles(mine, theirs, won):
    table = Table().give("red " * mine, 0).give("red " * theirs, 1).fight()
    assert table.seats["military"].tolist() == [won, 0]


def test_the_last_turn_is_played_out_with_its_battle():
    table = Table().grant("architecture").give("red_two_horns").raise_stages(1, 2, 3, 4).complete(5)
    assert not table.state["over"]
    table.take("red_horn").play(END)
    assert (table.state["over"], table.score()) == (True, 30 + 6)


def test_under_the_round_ending_later_seats_still_move_and_may_finish():
    table = Table("giza", "rhodes", set={"end_of_game": "round"})
    table.raise_stages(1, 2, 3, 4, seat=0).raise_stages(1, 2, 3, 4, seat=1).complete(5)
    assert not table.state["over"]
    assert table.complete(5).state["over"]
    assert (table.score(0), table.score(1)) == (30, 26)


def test_the_game_ends_when_every_deck_is_empty():
    table = Table().stack(0).stack(1).stack("centre", "blue").play(("take", "centre"))
    assert (table.state["over"], table.state["finished"]) == (True, False)


def test_the_rulebooks_example_scores_35():
    table = Table("ephesus", "giza").raise_stages(1, 2, 3).give("blue blue_cat blue_cat red red")
    assert table.grant("strategy").fight().fight().score() == 35


def test_a_seat_can_start_with_points():
    table = Table(set={"seats.2.vp": 3})
    assert (table.score(0), table.score(1)) == (0, 3)


def test_ties_go_to_the_most_stages_and_are_then_shared():
    seats = play_chunk(scenario(5, "random"), range(3000)).seats
    standing = pl.col("score") * 10 + pl.col("stages_built")
    leads = standing == standing.max().over("game")
    assert seats.select(pl.col("win_share") == leads / leads.sum().over("game")).to_series().all()
    on_top = seats.filter(pl.col("score") == pl.col("score").max().over("game"))
    assert {0, 0.5, 1} <= set(on_top["win_share"])
