"""The scripts make use of abilities and medals, and the experiments reach them."""

from pathlib import Path

import polars as pl
import pytest

import evenhand
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.architects.bots.ability_table import members
from evenhand.sim.registry import find_game
from evenhand.sim.rules.knobs import knobs_of
from evenhand.sim.rules.ruleset import change_rules, load_rules
from evenhand.sim.runs.logs import play_chunk
from tests.sim.architects.table import Table
from tests.support import column, scenario, tables_of

GAME = find_game("architects")
EXPANSIONS = sorted((Path(__file__).parents[3] / "examples").glob("expansion-*.toml"))
FOR_REDS = {"when": "game_end", "do": "vp", "amount": 6, "per": "red"}


def reds_of_holders(played, token, games=400):
    """The mean number of red cards at the end, in the hands that have this token."""
    packed, reds = played.pack(range(1)), []
    is_red = members(packed.rules["red_cards"])
    for game in range(games):
        packed.batch["first"] = game
        rows = play_games(played, range(game, game + 1), packed).seats
        holds = GAME.logs.seat_columns(played.rules.model, rows)[f"token_{token}"] > 0
        reds += list(packed.match["state"]["seats"]["held"][: played.players][holds] @ is_red)
    return sum(reds) / len(reds)


def test_standard_goes_for_a_token_that_scores_red_cards_and_then_for_red_cards():
    usual, changed = scenario(), scenario(set={"tokens.politics.abilities.reds": FOR_REDS})
    before, after = (
        column(tables_of(played, 5000)["token_holders"], "token", "pick_rate")["politics"]
        for played in (usual, changed)
    )
    assert after >= 3 * before
    assert reds_of_holders(changed, "politics") > reds_of_holders(usual, "politics") + 0.5


@pytest.mark.parametrize("amount", [0, 6])
def test_the_holder_of_that_token_takes_a_red_card_only_if_it_scores(amount):
    table = Table(set={"tokens.politics.abilities.reds": FOR_REDS | {"amount": amount}})
    table.grant("politics").show(0, "red").show(1, "gold")
    assert (table.choice() == ("take", 0)) == bool(amount)


@pytest.mark.parametrize("players", [2, 4])
def test_standard_wins_more_medals_and_games_than_a_bot_that_is_blind_to_them(players):
    Path("blind.toml").write_text("weights.medal = 0")
    bots, rules = ["blind.toml", "standard"] * (players // 2), load_rules(GAME.name, with_="medals")
    seats = play_chunk(scenario(players, bots, rules=rules), range(5000)).seats
    blind, standard = (seats.filter(pl.col("bot") == bot) for bot in ("blind", "standard"))
    assert standard["medals_held"].mean() > 1.2 * blind["medals_held"].mean()
    assert standard["win_share"].mean() > 1.1 * blind["win_share"].mean()
    assert (seats["vp_medals"] == 4 * seats["medals_held"]).all()


@pytest.mark.parametrize("path", EXPANSIONS, ids=lambda path: path.stem)
def test_the_styles_beat_a_script_that_prices_no_ability(path):
    for bot in ("standard", *GAME.bots.panel):
        played = scenario(2, [bot, "greedy"], rules=load_rules(GAME.name, path))
        assert tables_of(played, 1500)["bots"].iloc[0].low > 0.65


@pytest.mark.parametrize(("amount", "taken"), [(3, True), (-3, False)])
def test_an_optional_ability_is_used_only_if_it_helps(amount, taken):
    offer = {"when": "setup", "do": "vp", "amount": amount, "optional": True}
    seats = play_chunk(scenario(2, set={"seats.1.abilities.offer": offer}), range(20)).seats
    assert set(seats.filter(pl.col("seat") == 1)["vp_seat"]) == {amount * taken}


def test_a_granted_token_fires_and_is_worth_what_it_gives(no_pages):
    def token(when, vp):
        return {"copies": 1, "abilities": {"gift": {"when": when, "do": "vp", "amount": vp}}}

    changes = {"tokens.purse": token("gained", 6), "tokens.will": token("game_end", 6)}
    tables = evenhand.worth(GAME.name, set=changes, players=2, games=3000, seed=1).tables
    grants = tables["tokens"].query("token in ['purse', 'will'] and experiment == 'grant'")
    assert grants["vp"].tolist() == pytest.approx([6] * 4, abs=0.5)


def test_knobs_reach_abilities_and_medals():
    rules = load_rules(GAME.name, with_="medals")
    patterns = ["tokens.*.abilities.*.amount", "medals.three_blue.vp", "medals.*.needs.blue"]
    keys = {knob.key for knob in knobs_of(rules, patterns, None, 4)}
    assert {"tokens.logistics.abilities.stores.amount", "medals.three_blue.needs.blue"} <= keys
    # It has no amount.
    assert "tokens.entrenchment.abilities.hold.amount" not in keys


def test_a_wonders_power_includes_its_abilities_and_those_of_its_stages():
    changes = {f"wonders.giza.{at}abilities.reds": FOR_REDS for at in ("", "stages.2.")}
    rules = load_rules(GAME.name, set=changes)
    without = change_rules(
        rules, set=GAME.experiments.without_each_part(rules.model, "giza")["power"]
    )
    assert without == load_rules(GAME.name)
