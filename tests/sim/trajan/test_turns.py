"""Setup, sowing, Trajan tiles, extra actions and time: one small position for each rule."""

import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.trajan.rules.constants import NO_PIECE, NO_SLOT, Action, Phase
from evenhand.sim.games.trajan.rules.markers import letters
from tests.sim.trajan.table import PASS, Table
from tests.support import scenario


@pytest.mark.parametrize(("players", "forum"), [(2, 6), (3, 9), (4, 12)])
def test_setup_goes_in_three_passes_and_leaves_the_printed_position(players, forum):
    played = scenario(players, "random", game="trajan")
    stepper, asked = Stepper(played, 0), []
    state, stacks = stepper.state, {}
    while not state["turn"]:
        asked.append((state["phase"].item(), state["seat"].item()))
        stepper.apply(stepper.decide())
    passes = {Phase.FIRST_MARKER: 12, Phase.FIRST_CARD: 3, Phase.FIRST_TILE: 3}
    assert asked == [(p, s) for p, n in passes.items() for s in range(players) for _ in range(n)]
    for number, bag in enumerate(stepper.packed.rules["stacks"]):
        stacks |= dict.fromkeys(bag["pieces"][: bag["size"]], number)
    for player in state["seats"][:players]:
        assert [len(letters(tray)) for tray in player["trays"]] == [2] * 6
        assert len({stacks[tile] for tile in player["slots"][1::2]}) == 3
        assert [player[f] for f in ("arch", "supply", "workers", "legionnaires")] == [0, 13, 1, 1]
        assert (player["hand_size"], player["yellow"].bit_count(), player["grey"]) == (3, 1, 0)
    assert state["forum"].sum() == forum + 3
    assert (state["province_tiles"] != NO_PIECE).sum() == 10
    assert (state["tiled_spaces"].bit_count(), state["open_bonus"].bit_count()) == (20, 2)


def test_sowing_asks_for_colours_and_moves_time():
    table = Table().trays("BGG - - - - OP")
    assert table.options() == {("tray", 0), ("tray", 5)}
    assert table.play(("tray", 0)).options() == {("marker", "B"), ("marker", "G")}
    table.play(("marker", "G"), ("marker", "B"))
    assert (table.sown(), table.phase, table.state["steps"]) == ("- G B G - OP", Phase.SENATE, 3)


def test_a_long_sowing_comes_round_to_its_own_tray():
    table = Table().trays("BBGGOOP - - - - -").play(("tray", 0))
    table.play(*(("marker", colour) for colour in "BBGGOO"))
    assert (table.sown(), table.phase) == ("O BP B G G O", Phase.FORUM)


@pytest.mark.parametrize(
    ("trays", "colours", "vp"),
    [("B WYP - - - -", "BW", 9), ("B YP - - - -", "BW", 0), ("B B - - - -", "BB", 9)],
)
def test_a_tile_needs_both_its_markers_at_the_target_and_spends_none(trays, colours, vp):
    table = Table().trays(trays).tile(1, "points", colours).play(("tray", 0))
    assert (table["vp_trajan_tiles"], table["slots"][1] == NO_PIECE) == (vp, bool(vp))
    assert len(table.sown().split()[1]) == 1 + len(trays.split()[1])


def test_a_double_needs_two_and_a_tile_passed_on_the_way_is_not_completed():
    assert Table().trays("B G - - - -").tile(1, "points", "BB").play(("tray", 0)).score() == 1
    table = Table().trays("BB B - - - -").tile(1, "points", "BB").play(("tray", 0))
    assert table["vp_trajan_tiles"] == 0


def completed(group, colours, **fields):
    table = Table().set(**fields).trays(f"{colours[0]} {colours[1]} - - - -")
    return table.tile(1, group, colours).play(("tray", 0))


@pytest.mark.parametrize(
    ("group", "colours", "vp", "field", "amount"),
    [
        ("cards", "BO", 3, "hand_size", 2),
        ("one_worker", "BG", 5, "workers", 1),
        ("two_workers", "BY", 2, "workers", 2),
        ("one_legionnaire", "BG", 5, "legionnaires", 1),
        ("two_legionnaires", "BO", 2, "legionnaires", 2),
    ],
)
def test_an_effect_is_optional(group, colours, vp, field, amount):
    used, declined = completed(group, colours).play("use"), completed(group, colours).play(PASS)
    assert (used[field], declined[field]) == (amount, 0)
    assert used["vp_trajan_tiles"] == declined["vp_trajan_tiles"] == vp
    assert used.phase == declined.phase == Phase.FORUM


@pytest.mark.parametrize("supply", [0, 1])
def test_an_effect_takes_what_there_is(supply):
    table = completed("two_workers", "BY", supply=supply).play("use")
    assert (table["workers"], table["supply"]) == (supply, 0)


def test_a_plus_two_marker_goes_on_an_action_without_one():
    table = completed("plus_two", "BP", plus_two=0b111100)
    assert table.options() == {PASS, ("plus_two", "seaport"), ("plus_two", "forum")}
    assert table.play(("plus_two", "forum"))["plus_two"] == 0b111110


def test_a_demand_tile_is_kept_without_a_decision():
    table = completed("games", "GP")
    assert (table["kept"].tolist(), table.score(), table.phase) == ([0, 1, 0], 1, Phase.FORUM)


def test_the_arch_skips_full_slots_leaves_and_returns_to_the_first_one_freed():
    table = Table().trays("- - - - - -")
    for slot in (1, 2, 4, 5):
        table.tile(slot, "points", "WY")
    assert table.act("trajan").play(("stack", "cards"))["arch"] == 3
    assert table.act("trajan").play(("stack", "cards"))["arch"] == NO_SLOT
    assert table.act("trajan").options() == {PASS}
    table.play(PASS).trays("- W Y - - -")
    table.state["seat"] = 0
    assert table.play(("tray", 1))["arch"] == 2


def test_an_extra_action_repeats_once_and_only_one_is_spent_in_a_turn():
    table = Table().hold("senate senate wild_extra_action forum").act("senate").play("advance")
    assert table.options() == {PASS, ("extra", "senate"), ("extra", "wild_extra_action")}
    table.play(("extra", "wild_extra_action"), "advance")
    assert (table["vp_senate"], table.held(), table.phase) == (5, "forum senate senate", Phase.TRAY)


def test_a_plus_two_marker_gives_two_repeats_and_passing_one_keeps_the_next():
    table = Table().hold("senate").set(plus_two=1 << Action.SENATE).act("senate")
    table.play("advance", ("extra", "senate"), PASS, "advance")
    assert (table["vp_senate"], table["plus_two"], table.phase) == (5, 8, Phase.TRAY)


def test_a_passed_action_cannot_be_repeated():
    assert Table().hold("senate").act("senate").play(PASS).phase == Phase.TRAY


def test_a_tile_just_gained_is_offered_even_if_the_repeat_could_only_be_passed():
    table = Table().forum("forum").act("forum").play(("tile", "forum"), ("extra", "forum"))
    assert (table.phase, table.options()) == (Phase.FORUM, {PASS})


def test_a_free_action_and_its_offer_come_before_the_offer_to_build_again():
    table = Table().set(workers=1).hold("senate construction").site(("door", 2))
    table.act("construction").play("build", ("space", 0), "advance")
    assert table.options() == {PASS, ("extra", "senate")}
    assert table.play(PASS).options() == {PASS, ("extra", "construction")}


def test_a_lap_reveals_a_demand_after_the_action_and_its_surplus_carries_over():
    table = Table().trays("BBB - - - - -")
    table.state["steps"] = 10
    assert table.play(("tray", 0)).state["demands"].sum() == 0
    state = table.play(PASS).state
    assert (state["demands"].sum(), state["round"], state["steps"], state["seat"]) == (1, 1, 2, 1)


def test_laps_are_resolved_in_order_into_the_next_quarter():
    table = Table(set={"time_track.2": 1}).trays("BBBBB - - - - -").play(("tray", 0), PASS)
    assert (table.phase, table.state["demands"].sum()) == (Phase.QUARTER_END, 3)
    state = table.play_turn().state
    assert (state["quarter"], state["round"], state["demands"].sum(), state["seat"]) == (1, 1, 1, 1)


def test_the_game_ends_with_the_sixteenth_lap_though_turns_are_unequal():
    table = Table().trays("B - - - - -")
    table.state["quarter"], table.state["round"], table.state["steps"] = 3, 3, 10
    assert table.play_turn().state["over"]
    assert table.state["turn"] == 1


def test_the_demands_put_away_are_never_revealed():
    table = Table(set={"demands_removed": 14, "time_track.2": 1}).trays("BBB - - - - -")
    assert table.play(("tray", 0), PASS).state["demands"].sum() == 1
