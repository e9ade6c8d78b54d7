import pytest

from evenhand.sim.jit.bits import members_of
from tests.sim.architects.table import END, THREE_DECKS, Table


def open_stages(table):
    return [stage + 1 for stage in members_of(table.seats[0]["plan"]["open"])]


@pytest.mark.parametrize(
    ("wonder", "opened", "scores"),
    [
        ("alexandria", [[1], [2], [3], [4], [5]], [4, 7, 13, 18, 25]),
        ("babylon", [[1], [2], [3], [4, 5], [5]], [3, 3, 8, 13, 20]),
        ("ephesus", [[1], [2, 3, 4], [3, 4], [4], [5]], [3, 6, 10, 15, 22]),
        ("giza", [[1], [2], [3], [4], [5]], [4, 9, 15, 22, 30]),
        ("halicarnassus", [[1], [2], [3, 4], [4], [5]], [3, 6, 12, 17, 24]),
        ("olympia", [[1], [2, 3], [3], [4], [5]], [3, 5, 10, 15, 22]),
        ("rhodes", [[1, 2], [2], [3], [4], [5]], [4, 8, 13, 19, 26]),
    ],
)
def test_stage_order_and_points(wonder, opened, scores):
    table = Table(wonder, "giza" if wonder != "giza" else "rhodes")
    for stage in range(1, 6):
        assert open_stages(table) == opened[stage - 1]
        assert table.raise_stages(stage).score() == scores[stage - 1]
    assert table.state["finished"]


def test_alexandria_takes_from_any_deck_that_is_not_empty():
    table = Table("alexandria", "giza", "rhodes", "olympia").raise_stages(1)
    table.stack(1).show(2, "blue").complete(2)
    assert table.options() == {("take", 0), ("take", 2), ("take", 3), ("take", "centre")}
    assert table.play(("take", 2)).hand() == ["blue"]


def test_babylon_takes_a_token_as_a_trade_would():
    table = (
        Table("babylon", "giza").raise_stages(1).offer("decor", "culture", "culture").complete(2)
    )
    assert table.options() == {("token", "decor"), ("token", "culture"), ("stack",)}


def test_babylon_skips_its_effect_with_no_token_left():
    changes = {f"tokens.{name}.copies": 0 for name in Table().scenario.picked_items}
    assert Table("babylon", "giza", set=changes).raise_stages(1).complete(2).mover == 1


@pytest.mark.parametrize("stage", [2, 3, 4])
def test_ephesus_must_take_the_centre_card(stage):
    table = Table("ephesus", "giza").raise_stages(1).show("centre", "blue").complete(stage)
    assert table.options() == {("take", "centre")}
    assert table.play(("take", "centre")).hand() == ["blue"]


def test_giza_has_no_effect():
    assert Table().raise_stages(1).complete(2).mover == 1


def test_halicarnassus_keeps_one_of_five_and_puts_the_rest_back():
    table = Table("halicarnassus", "giza").raise_stages(1).complete(2)
    assert table.options() == {("search", 0), ("search", 1)}
    table.stack(1, "blue", *["red"] * 9).play(("search", 1))
    assert table.state["seen_count"] == 5
    assert table.options() == {("keep", "blue"), ("keep", "red")}
    assert table.play(("keep", "red")).hand() == ["red"]
    assert table.state["decks"][1]["size"] == 9


def test_halicarnassus_sees_all_of_a_short_deck():
    table = Table("halicarnassus", "giza").raise_stages(1).complete(2)
    table.stack(0).stack(1, "blue", "gear", "red")
    assert table.options() == {("search", 1)}
    assert table.play(("search", 1)).options() == {("keep", c) for c in ("blue", "gear", "red")}


def test_halicarnassus_shuffles_the_whole_deck():
    tops = set()
    for key in range(30):
        table = Table("halicarnassus", "giza").raise_stages(1).complete(2)
        table.stack(1, "blue", "red", "red", "red").stepper.redraw(key)
        table.play(("search", 1), ("keep", "red"))
        tops.add(table.decoder.cards[table.state["decks"][1]["top"]])
    assert tops == {"blue", "red"}


def test_olympia_takes_left_then_right_before_any_other_step():
    table = Table("olympia", "giza", "rhodes").raise_stages(1).give("gear").complete(2)
    table.show(0, "gear").show(2, "blue")
    assert table.options() == {("take", 0)}
    assert table.play(("take", 0)).options() == {("take", 2)}
    assert table.play(("take", 2)).options() == {("trade", ("gear", "gear"))}


def test_olympia_skips_an_empty_deck():
    table = Table("olympia", "giza").raise_stages(1).complete(2).stack(0).show(1, "blue")
    assert table.play(END, ("take", 1)).hand() == ["blue"]


def test_rhodes_keeps_its_shields_through_battles():
    table = Table("rhodes", "giza").raise_stages(1, 2).fight()
    assert table.seats[0]["shields"] == 1
    assert table.raise_stages(3, 4).seats[0]["shields"] == 2


def test_a_card_from_an_effect_has_all_its_consequences():
    table = Table("ephesus", "giza").grant("propaganda").raise_stages(1)
    table.show("centre", "red_two_horns").complete(2).play(("take", "centre"))
    assert table.state["horns"] == 2
    assert table.options() == THREE_DECKS | {END}
