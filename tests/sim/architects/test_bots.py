"""Strength, sense and honesty of the Architects bots. No seed here was used in training."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.architects.rules.constants import CENTRE, Phase
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.scenarios.bots import bot_names
from tests.sim.architects.table import END, Table, build
from tests.support import alone, column, restricted, scenario, tables_of

GAME = find_game("architects")
STYLES = {
    "builder": "stages_built",
    "scientist": "tokens_held",
    "warlord": "vp_military",
    "collector": "vp_blue",
}


@pytest.mark.parametrize(
    ("bot", "among", "players", "least"),
    [
        ("greedy", "random", 2, 0.90),
        ("standard", "random", 2, 0.93),
        ("standard", "greedy", 2, 0.70),
        ("standard", "greedy", 4, 0.42),
    ],
)
def test_strength(bot, among, players, least):
    assert alone(bot, among, players).low >= least


@pytest.mark.parametrize("players", [2, 4, 7])
@pytest.mark.parametrize("style", STYLES)
def test_a_style_is_competent_but_does_not_beat_standard(style, players):
    result = alone(style, "standard", players)
    assert result.low >= 0.7 / players
    assert result.estimate < 1 / players


def test_each_style_leads_in_its_own_habit():
    seats = play_chunk(scenario(5, ["standard", *STYLES]), range(5000)).seats
    habits = seats.group_by("bot").agg(pl.col(*STYLES.values()).mean()).to_pandas().set_index("bot")
    assert {habits[habit].idxmax(): habit for habit in STYLES.values()} == STYLES


def test_the_novice_is_weak_but_no_fool():
    assert alone("novice", "standard").high < 0.35
    assert alone("novice", "random").low > 0.7


def test_search_improves_on_the_script_that_it_rolls_out():
    Path("searching.toml").write_text('base = "greedy"\nbudget = 400')
    assert alone("searching.toml", "greedy", games=500).low > 0.55


def hide_differently(state, rng):
    """Change all that the seat to move cannot know, by other means than the engine's `redraw`."""
    centre = state["decks"][CENTRE]
    if centre["face_down"] and not state["centre_seen_by"] >> state["seat"] & 1:
        place = rng.integers(centre["face_down"])
        centre["top"], centre["pieces"][place] = centre["pieces"][place], centre["top"]
    for pile in [*state["decks"], state["stack"]]:
        pile["stream"] = tuple(rng.integers(2**63, size=2))
        rng.shuffle(pile["pieces"][: pile["face_down"]])


@pytest.mark.parametrize("bot", [name.replace("search", "search:12") for name in bot_names(GAME)])
@pytest.mark.parametrize("players", [2, 5])
def test_no_bot_uses_what_its_seat_cannot_know(bot, players):
    stepper = Stepper(scenario(players, bot, deal="wonder=halicarnassus,alexandria"), 0)
    match, rng, phases = stepper.packed.match, np.random.default_rng(1), set()
    for game in range(6):
        stepper.begin(game)
        while not stepper.state["over"]:
            state, streams = stepper.state.copy(), match["streams"].copy()
            hide_differently(stepper.state, rng)
            in_another_world = stepper.decide()
            match["state"], match["streams"] = state, streams
            assert stepper.decide() == in_another_world
            phases.add(int(state["phase"]))
            stepper.apply(in_another_world)
    assert phases >= set(range(Phase.CARD_TO_KEEP + 1))


def test_redrawing_changes_the_centre_only_for_a_seat_that_has_not_seen_it():
    def tops(table):
        seen = set()
        for key in range(20):
            table.stepper.redraw(key)
            seen.add(int(table.state["decks"][CENTRE]["top"]))
        return len(seen)

    assert tops(Table()) > 5
    assert tops(Table().take("blue_cat").take("blue")) == 1


@pytest.mark.parametrize("bot", ["standard", "greedy", "novice", *STYLES])
def test_a_token_worth_20_points_is_snapped_up(bot):
    def pick_rate(**changes):
        tables = tables_of(scenario(4, bot, **changes), 2000)
        return column(tables["token_holders"], "token", "pick_rate")["strategy"]

    assert pick_rate() < 0.4
    assert pick_rate(set={"tokens.strategy.vp": 20}) > 0.75


def test_card_values_are_read_from_the_rules():
    def blue_cards(vp):
        changes = {"cards.blue.vp": vp, "cards.blue_cat.vp": 0}
        return (
            play_chunk(scenario(2, "standard,random", set=changes), range(2000))
            .seats.filter(bot="standard")["vp_blue"]
            .mean()
            / vp
        )

    assert blue_cards(12) > 1.5 * blue_cards(1)


def one_card_from_finishing(rival_vp):
    table = Table(set={"seats.2.vp": rival_vp}).raise_stages(1, 2, 3, 4).give("wood stone clay")
    return table.show(0, "glass").show(1, "blue").stack("centre", "red", "red")


def test_standard_finishes_when_that_wins_and_not_when_it_loses():
    assert one_card_from_finishing(28).choice() == ("take", 0)
    assert one_card_from_finishing(33).choice() == ("take", 1)


def test_standard_takes_the_card_that_would_win_the_game_for_the_next_seat():
    table = (
        Table()
        .raise_stages(1, 2, 3, 4, seat=1)
        .give("wood stone clay", 1)
        .raise_stages(1)
        .give("wood")
    )
    table.stack(0, "glass", "red", "red").stack(1, "blue", "red", "red").stack("centre", "red")
    assert table.choice() == ("take", 0)


def test_standard_prefers_not_to_uncover_the_next_seats_winning_card():
    def choice(under_left, under_right):
        table = Table().raise_stages(1, 2, 3, 4, seat=1).give("wood stone clay", 1)
        return (
            table.stack(0, "blue", under_left)
            .stack(1, "blue", under_right)
            .stack("centre")
            .choice()
        )

    assert (choice("glass", "wood"), choice("wood", "glass")) == (("take", 1), ("take", 0))


def test_standard_acts_on_what_the_cat_showed_unless_told_not_to():
    def choice(card, bots="standard"):
        table = Table(bots=bots).take("blue_cat").take("blue").give("wood")
        table.stack("centre", card, *({"gold", "red_horn"} - {card}))
        return table.show(0, "blue").show(1, "blue").choice()

    assert choice("gold") == ("take", "centre") != choice("red_horn")
    assert choice("gold", restricted("no_cat_look")) == choice(
        "red_horn", restricted("no_cat_look")
    )


def test_standard_counts_what_is_left_in_the_centre():
    def choice(card):
        return Table().stack("centre", card, card).show(0, "blue").show(1, "blue").choice()

    assert choice("gold") == ("take", "centre") != choice("red_horn")


def test_standard_takes_the_horn_that_wins_a_battle_and_not_one_that_loses_it():
    def choice(own, rivals):
        table = Table().raise_stages(1, 2, 3).give(own).give(f"red_two_horns {rivals}", 1)
        return (
            table.stack(0, "red_horn", "gear")
            .stack(1, "blue", "gear")
            .stack("centre", "gear")
            .choice()
        )

    assert choice(own="red", rivals="") == ("take", 0)
    assert choice(own="red", rivals="red red") == ("take", 1)


def test_standard_pays_with_greys_and_keeps_its_gold():
    assert Table().give("wood stone").take("gold").choice() == build(1, "wood stone")


def test_standard_declines_an_optional_build_that_would_lose():
    def choice(rival_vp):
        table = Table(set={"tokens_force_build": False, "seats.2.vp": rival_vp}).raise_stages(
            1, 2, 3, 4
        )
        return table.grant("engineering").give("wood wood wood").take("wood").choice()

    assert (choice(20), choice(40)) == (build(5, "wood wood wood wood"), END)


def choosing_a_token(bot, cards):
    """With one stage to go, and rival tokens that would be worth more in a longer game."""
    table = Table(bots=bot, set={"tokens.decor.vp": 16}).raise_stages(1, 2, 3, 4)
    return table.give(f"{cards} gear").take("gear").offer("engineering", "economy", "decor")


TRADE = ("trade", ("gear", "gear"))


@pytest.mark.parametrize("bot", ["standard", *STYLES])
@pytest.mark.parametrize(
    ("cards", "token"), [("wood wood stone stone", "engineering"), ("wood stone gold", "economy")]
)
def test_it_takes_the_token_that_wins_in_this_turn(bot, cards, token):
    assert choosing_a_token(bot, cards).play(TRADE).choice() == ("token", token)


@pytest.mark.parametrize("bot", ["standard", *STYLES])
def test_it_takes_the_token_that_wins_with_an_extra_draw(bot):
    table = choosing_a_token(bot, "wood wood stone").show(0, "red").show(1, "stone")
    table.state["draws"] = 1
    assert table.play(TRADE).choice() == ("token", "engineering")
    assert table.play(("token", "engineering")).choice() == ("take", 1)


def test_a_win_is_not_sure_if_the_last_battle_would_undo_it():
    def choice(reds):
        table = choosing_a_token("standard", "wood wood stone stone").give(reds, 1)
        table.seats[1]["vp"] = table.seats[0]["vp"] + table.seats[0]["plan"]["vp_left"] - 1
        table.state["horns"] = 3
        return table.play(TRADE).choice()

    assert (choice(""), choice("red")) == (("token", "engineering"), ("token", "decor"))


@pytest.mark.parametrize("bot", ["standard", *STYLES])
def test_it_takes_the_card_that_wins_before_a_dearer_one(bot):
    table = Table(bots=bot, set={"cards.blue.vp": 20}).raise_stages(1, 2, 3, 4)
    assert table.give("wood stone clay").show(0, "blue").show(1, "glass").choice() == ("take", 1)


@pytest.mark.parametrize("bot", ["standard", *STYLES])
def test_it_draws_a_harmless_card_however_little_it_is_worth(bot):
    def choice(right):
        table = Table(bots=bot, set={"seats.2.vp": 50}).raise_stages(1, 2, 3, 4)
        table.give("wood stone clay").give("red red red red", 1)
        table.stack(0, "red_two_horns").stack(1, right).stack("centre", "red_two_horns")
        table.state["phase"], table.state["draws"], table.state["horns"] = Phase.NEXT_STEP, 1, 2
        return table.choice()

    assert choice("wood") == choice("red") == ("take", 1)


def test_standard_does_not_draw_the_card_that_would_end_a_lost_game():
    table = one_card_from_finishing(50).stack(1, "glass").stack("centre", "glass", "gold")
    table.state["phase"], table.state["draws"] = Phase.NEXT_STEP, 1
    assert table.choice() == END


@pytest.mark.parametrize("base", ["standard", "greedy", "random", "search:10"])
def test_never_red_takes_red_only_when_it_must(base):
    table = Table(bots=restricted("never_red", base=base)).show(0, "red").show(1, "red_horn")
    assert {table.choice() for _ in range(10)} == {("take", "centre")}
    assert table.stack("centre").choice() in {("take", 0), ("take", 1)}


@pytest.mark.parametrize(
    ("restriction", "habit"),
    [
        ("never_grey", "stages_built"),
        ("never_yellow", "stages_built"),
        ("never_green", "tokens_held"),
        ("never_blue", "vp_blue"),
        ("never_red", "vp_military"),
        ("never_centre", "centre_cards_taken"),
        ("never_sides", "left_cards_taken"),
        ("no_extra_draws", "cards_taken"),
        ("no_cat_look", "win_share"),
    ],
)
def test_each_restriction_shows_in_play(restriction, habit):
    seats = play_chunk(scenario(2, [restricted(restriction), "standard"]), range(5000)).seats
    means = column(seats.group_by("bot").agg(pl.col(habit).mean()), "bot", habit)
    assert means["restricted"] < 0.98 * means["standard"]
