"""The six actions: one small position for each rule."""

import pytest

from evenhand.sim.games.trajan.components.packing import FORUM_TILES
from evenhand.sim.games.trajan.rules.constants import CAMP, NO_PIECE, Phase
from tests.sim.trajan.table import PASS, Table


def load(kind, wilds=0):
    return "load", kind, wilds


def seaport(cards="", wilds=0, deck=None):
    table = Table().cards(cards).hold("wild_commodity " * wilds)
    if deck is not None:
        table.state["deck"]["size"] = deck
    return table.act("seaport")


def test_only_the_ways_that_are_possible_are_offered():
    assert seaport().options() == {PASS, ("draw",), ("take",)}
    assert seaport(wilds=1, deck=0).options() == {PASS, ("take",), ("ship",)}
    assert ("display",) in seaport("oil").options()


def test_draw_two_and_discard_any_card_on_either_pile():
    table = seaport("oil").play("draw")
    assert table["hand_size"] == 3
    assert {("discard", "oil", 0), ("discard", "oil", 1)} <= table.options()
    pile = table.play(("discard", "oil", 1)).state["piles"][1]
    assert (table["hand_size"], table.decoder.cards[pile["cards"][pile["size"] - 1]]) == (2, "oil")


def test_the_last_card_of_the_deck_is_drawn_without_a_discard():
    table = seaport(deck=1).play("draw")
    assert (table["hand_size"], table.phase) == (1, Phase.TRAY)


@pytest.mark.parametrize(("deck", "left"), [(5, 1), (0, 0)])
def test_an_emptied_pile_is_restarted_while_the_deck_lasts(deck, left):
    table = seaport(deck=deck).play("take", ("pile", 0))
    assert (table["hand_size"], table["shown"].sum()) == (1, 1)
    assert (table.state["piles"][0]["size"], table.state["deck"]["size"]) == (left, deck - left)


@pytest.mark.parametrize(("second", "shown"), [(PASS, 1), (("card", "wine"), 2)])
def test_display_one_or_two_and_draw_as_many(second, shown):
    table = seaport("oil wine fish").play("display")
    assert PASS not in table.options()
    table.play(("card", "oil"), second)
    assert (table["display"].sum(), table["hand_size"], table.phase) == (shown, 3, Phase.TRAY)


@pytest.mark.parametrize(
    ("cargo", "cards", "coloured", "grey"),
    [
        ("identical", "oil oil oil oil", [2, 6, 12, 20], [0, 1, 7, 15]),
        ("pairs", "oil wine fish", [5, 10, 15], [1, 6, 11]),
        ("different", "oil wine fish gems", [2, 4, 6, 8], [0, 1, 3, 5]),
    ],
)
def test_ships_pay_as_printed(cargo, cards, coloured, grey):
    def pay(loads, grey_ships):
        table = seaport(f"{cards} {cards}").play("ship", ("cargo", cargo))
        table.state["grey_ships"] = grey_ships
        table.play(*map(load, cards.split()[:loads]), *[PASS] * (loads < len(coloured)))
        assert table.phase == Phase.TRAY
        assert table["display"].sum() == loads * (2 if cargo == "pairs" else 1)
        return table["vp_ships"]

    loads = range(1, len(coloured) + 1)
    assert ([pay(n, 0) for n in loads], [pay(n, 0b111) for n in loads]) == (coloured, grey)


def test_what_each_ship_takes_next():
    def after_oil(cargo):
        table = seaport("oil oil oil wine wine fish", wilds=2).play("ship", ("cargo", cargo))
        assert PASS not in table.options()
        return table.play(load("oil")).options() - {PASS}

    assert after_oil("identical") == {load("oil"), load(None, 1)}
    assert after_oil("different") == {load("wine"), load("fish"), load(None, 1)}
    assert after_oil("pairs") == {load("wine"), load("wine", 1), load("fish", 1), load(None, 2)}


@pytest.mark.parametrize(
    ("cards", "wilds", "can"),
    [("oil wine", 0, False), ("", 1, False), ("oil oil", 0, True), ("oil", 1, True), ("", 2, True)],
)
def test_the_pairs_ship_needs_a_pair(cards, wilds, can):
    assert (("cargo", "pairs") in seaport(cards, wilds).play("ship").options()) == can


def test_wilds_alone_fill_a_ship_and_leave_the_game():
    table = seaport(wilds=4).play("ship", ("cargo", "identical"), *[load(None, 1)] * 4)
    assert (table["vp_ships"], table.held(), table["display"].sum()) == (20, "", 0)


def test_a_ship_is_grey_for_everybody_until_the_quarter_ends():
    def ships(table):
        table.cards("oil", 1).act("seaport", 1)
        return table.play("ship", ("cargo", "identical"), load("oil"), PASS).seats[1]["vp_ships"]

    table = seaport("oil").play("ship", ("cargo", "identical"), load("oil"), PASS)
    assert ships(table) == 0
    assert ships(table.end_quarter().play_turn()) == 2


def test_each_kind_in_the_forum_is_one_way():
    table = Table().forum("bread bread votes_2 votes_5 senate").act("forum")
    assert table.options() == {PASS} | {
        ("tile", n) for n in ("bread", "votes_2", "votes_5", "senate")
    }
    assert table.play(("tile", "bread")).held() == "bread"
    assert table.act("forum").play(("tile", "votes_5"))["tile_votes"] == 5
    assert ("tile", "bread") in table.act("forum").options()


@pytest.mark.parametrize(
    ("action", "camp"), [("military", "legionnaires"), ("construction", "workers")]
)
def test_recruits_come_from_one_supply(action, camp):
    table = Table().set(supply=1).act(action).play("recruit")
    assert (table[camp], table["supply"]) == (1, 0)
    assert ("recruit",) not in table.act(action).options()


def test_the_leader_marches_over_borders_takes_the_tile_and_never_returns():
    table = Table()
    table.state["province_tiles"][table.province("noricum")] = FORUM_TILES.index("games")
    table.set(1, leader=table.province("noricum")).act("military").play("march")
    assert table.options() == {("province", name) for name in ("alpes", "raetia", "noricum")}
    assert table.play(("province", "noricum")).held() == "games"
    assert (table.state["province_tiles"] == NO_PIECE).all()
    assert table.act("military").play("march").options() == {("province", "raetia")}


@pytest.mark.parametrize(
    ("province", "rivals", "vp"), [("britannia", 0, 10), ("britannia", 2, 4), ("noricum", 2, 0)]
)
def test_a_station_pays_three_less_for_each_rival(province, rivals, vp):
    table = Table(4)
    for seat in [*range(1, rivals + 1), 0]:
        table.set(seat, leader=table.province(province), legionnaires=2)
        table.act("military", seat).play("station")
    assert (table["vp_provinces"], table["legionnaires"]) == (vp, 1)
    assert ("station",) not in table.act("military").options()


@pytest.mark.parametrize(("leader", "legionnaires"), [(CAMP, 1), (0, 0)])
def test_a_station_needs_a_province_and_a_legionnaire(leader, legionnaires):
    table = Table().set(leader=leader, legionnaires=legionnaires).act("military")
    assert ("station",) not in table.options()


def test_the_senate_pays_each_number_up_to_eight():
    table = Table()
    totals = [table.act("senate").play("advance")["vp_senate"].item() for _ in range(7)]
    assert totals == [2, 5, 9, 14, 20, 27, 35]
    assert table.act("senate").options() == {PASS}


def test_a_trajan_tile_is_the_top_of_a_stack_that_is_not_empty():
    table = Table()
    points = table.rules.stacks.index("points")
    table.state["stacks"][points]["size"], top = 0, table.state["tops"][points].item()
    assert table.act("trajan").play(("stack", "points"))["slots"][0] == top
    assert {("stack", name) for name in table.rules.stacks} - table.act("trajan").options() == {
        ("stack", "points")
    }


def test_workers_go_anywhere_first_then_beside_their_own_and_rivals_never_block():
    table = Table().site().set(workers=3).set(1, workers=1)
    table.act("construction", 1).play("build", ("space", 5))
    assert len(table.act("construction").play("build").options()) == 20
    table.play(("space", 4)).act("construction").play("build")
    assert table.options() == {("space", 3), ("space", 9)}
    table.play(("space", 9)).act("construction").play("build")
    assert table.options() == {("space", 3), ("space", 8), ("space", 14)}
    assert ("build",) not in table.play(("space", 8)).act("construction").options()


@pytest.mark.parametrize(
    ("kind", "phase"),
    [
        ("stairs", Phase.FORUM),
        ("door", Phase.SENATE),
        ("fountain", Phase.SEAPORT),
        ("roof", Phase.TRAJAN),
        ("window", Phase.MILITARY),
    ],
)
def test_only_the_first_tile_of_a_type_gives_its_free_action(kind, phase):
    table = Table().site((kind, 5), (kind, 2)).set(workers=2).set(1, workers=1)
    trays = table.act("construction").sown()
    assert table.play("build", ("space", 0)).phase == phase
    assert (table.sown(), table.state["steps"]) == (trays, 1)
    assert table.play(PASS).act("construction").play("build", ("space", 1)).phase == Phase.TRAY
    table.act("construction", 1).play("build", ("space", 0))
    assert (table.seats["vp_construction"][:2].tolist(), table.phase) == ([7, 0], Phase.TRAY)
