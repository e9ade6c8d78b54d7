"""Which abilities are accepted, and how they read."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

import evenhand
from evenhand.reports.common.rule_changes import changes_tables, rules_text
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.games.architects.components.ability_schema import Action, Trigger
from evenhand.sim.games.architects.text.descriptions import component_text
from evenhand.sim.rules.ruleset import load_rules
from tests.support import scenario

COOKBOOK = (Path(__file__).parents[3] / "docs/guides/recipes.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"## (.+?)\n.*?```toml\n(.*?)```\n\n> (.+?)\n", COOKBOOK, re.DOTALL)
KEY = "tokens.decor.abilities.new"


def with_ability(keys, key=KEY):
    return load_rules("architects", set=f"{key}={{{keys}}}")


def test_the_cookbook_has_a_dozen_recipes():
    assert len(RECIPES) == COOKBOOK.count("```toml") == 12


@pytest.mark.parametrize(("title", "text", "sentence"), RECIPES, ids=[r[0] for r in RECIPES])
def test_a_recipe_reads_as_printed_and_changes_the_games(title, text, sentence):
    rules = load_rules("architects", tomllib.loads(text))
    assert any(sentence in component_text(each) for _, each in rules.at(4).model.components())
    inert = load_rules("architects", tomllib.loads(re.sub(r"(?m)^abilities.*", "", text)))
    with_it, without = (play_games(scenario(rules=r), range(300)) for r in (rules, inert))
    assert (with_it.seats["score"] != without.seats["score"]).any()
    assert not with_it.games["ending"].any()


@pytest.mark.parametrize(
    ("keys", "at_fault", "choice"),
    [
        ('when="build", do="cat", per="grey"', "per", "extra_turn"),
        ('when="always", do="draw"', "do", "keep_horned"),
        ('when="game_end", do="vp", per="purple"', "per", "card.gold"),
        ('when="game_end", do="shields"', "do", "choose from vp"),
        ('when="build", do="discount"', "do", "always"),
        ('when="biuld", do="vp"', "when", "did you mean 'build'"),
        ('when="build", do="explode"', "do", "gain_card"),
        ('when="build", do="vp", needs={purple=1}', "needs", "cat_icons"),
        ('when="build", do="gain_card"', "card", "red_horn"),
        ('when="always", do="produce", card="blue"', "card", "papyrus"),
        ('when="build", do="draw", from="box"', "from", "discards"),
        ('when="build", do="vp", from="left"', "from", "draw"),
        ('when="build", do="steal", whom="self"', "whom", "neighbours"),
        ('when="build", do="steal", of="stages"', "of", "horned"),
        ('when="build", do="vp", of="grey"', "of", "per"),
        ('when="build", do="vp", per="battle_tokens"', "per", "battle_won"),
        ('when="build", do="draw", amount=-1', "amount", "0 to 20"),
        ('when="always", do="vp", limit="turn"', "limit", "none"),
        ('when="always", do="shields", optional=true', "optional", "leave it out"),
        ('when="setup", do="vp"', "when", "gained"),
    ],
)
def test_a_meaningless_ability_is_refused_by_key_with_the_choices(keys, at_fault, choice):
    with pytest.raises(InputError) as refusal:
        with_ability(keys)
    assert f"{KEY}.{at_fault}: " in str(refusal.value)
    assert choice in str(refusal.value)


def test_every_moment_and_action_has_a_sentence_of_its_own():
    sentences = []
    for when in get_args(Trigger):
        for do in get_args(Action):
            card = ', card="wood"' * (do in ("gain_card", "produce"))
            owner = "seats.1" if when == "setup" else "tokens.decor"
            try:
                rules = with_ability(f'when="{when}", do="{do}"{card}', f"{owner}.abilities.new")
            except InputError:
                continue
            sentences.append(component_text(dict(rules.model.components())[owner]))
    assert len(set(sentences)) == len(sentences) == 9 * 12 + 8 + 1


def test_shorthand_and_its_abilities_play_the_same_games():
    draw = {"do": "draw", "optional": True, "limit": "turn"}
    spelled_out = {
        "wonders.babylon.effect": "none",
        "wonders.babylon.abilities.a": {"when": "starred", "do": "token"},
        "tokens.science.draw_on_colours": [],
        "tokens.science.abilities.a": {"when": "take", "of": "green", **draw},
        # With a need that is always met, so that the engine cannot fold them into quick fields.
        "tokens.propaganda.draw_on_horns": False,
        "tokens.propaganda.abilities.a": {"when": "take", "of": "horned", **draw},
        "tokens.propaganda.abilities.a.needs.tokens": 1,
        "tokens.strategy.vp_per_military": 0,
        "tokens.strategy.abilities.a": {"when": "game_end", "do": "vp", "per": "military"},
        "tokens.strategy.abilities.a.needs.tokens": 1,
        "tokens.economy.double_gold": False,
        "tokens.economy.abilities.a": {"when": "always", "do": "double_gold"},
        "tokens.economy.abilities.a.needs.tokens": 1,
    }
    short, long = (
        play_games(scenario(4, "random", set=changes), range(2000)).seats
        for changes in (None, spelled_out)
    )
    assert (short == long).all()


def test_changes_are_described_in_words():
    trade = {"when": "build", "do": "gain_card", "card": "gold"}
    changes = {
        "wonders.petra": {"like": "giza", "abilities": {"trade": trade}},
        "wonders.rhodes": "remove",
        "wonders.giza.stages.2.abilities.trade": trade,
        "players.5-7.seats.5.abilities.trade": trade,
        "tokens.logistics.abilities.stores.amount": 3,
    }
    rules = load_rules("architects", set=changes, with_="medals")
    (table,) = changes_tables("", rules)
    gold = "On building a stage, gain a gold card."
    assert dict(table.rows[1:]) == {
        "Trade added to the abilities of stage 2 of Giza": gold,
        "Petra added to the wonders": f"Stages of 4, 5, 6, 7 and 8 VP. {gold}",
        "Rhodes removed from the wonders": "",
        "tokens.logistics.abilities.stores.amount=3": "At the end, 3 VP for each grey card.",
        "Trade added to the abilities of seat 5 at 5 to 7 players": gold,
    }
    assert rules_text(rules, 9).startswith("with Medals, ")
    tables = evenhand.rules("architects", rules=rules).tables
    assert "4 VP for the first to have 3 blue cards." in set(tables["medals"]["goal"])
    names, brief = rules.shortest_form()
    assert brief["wonders.giza.stages.2.abilities.trade"] == trade
    assert load_rules("architects", set=brief, with_=names) == rules
