"""A name or a file that one command accepts works in every other."""

import itertools
import os
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.commands.whatif.variants import file_notices, variants_of
from evenhand.sim.rules.knobs import knobs_of
from evenhand.sim.rules.ruleset import change_rules
from evenhand.sim.scenarios.scenario import Fixed
from evenhand.sim.schema.keys import typed_name
from evenhand.study import options
from evenhand.study.command_lines import CommandLines
from tests.support import scenario

NAMES = ['St. "Peter"', "Petra, Jordan", "King's Hall", "'x'", "a=b; [c]", "x@1", "a\\b", "a*b?"]


def with_wonder(name):
    return evenhand.load_rules("architects", {"wonders": {name: {"like": "giza"}}})


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_any_option(name):
    rules, typed = with_wonder(name), typed_name(name)
    for deal in (f"wonder={name}@2,giza", f"wonder={typed}@2, giza"):
        assert options.deal(rules, deal) == [Fixed(name, 2), Fixed("giza", None)]
    played = scenario(rules=rules, deal={"wonder": [name]})
    line = CommandLines([played]).line("simulate")
    assert options.deal(rules, line[line.index("--deal") + 1]) == [Fixed(name, None)]
    settings = [word for flag, word in itertools.pairwise(line) if flag == "--set"]
    assert evenhand.load_rules("architects", set=settings) == rules
    key = f"wonders.{typed}.stages.1.vp"
    assert [one.rules[key] for one in variants_of(rules, None, f"{key}=7,8 cat_vp=1")] == [7, 8]
    assert len(knobs_of(rules, f"{key},cat_vp", None, 4)) == 2
    for changes in played.game.experiments.without_each_part(rules.model, name).values():
        change_rules(rules, set=changes)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems hold file names to Unicode")
@pytest.mark.parametrize(
    "line",
    [
        "whatif trawl --games 20 --rules {}.toml --variant {}.toml --out {}",
        "balance trawl --games 20 --players 3 --panel none --bots {}-bot.toml",
        "plays trawl {}.csv --games 20",
        "rules trawl --rules {}.toml --export {}.xlsx",
    ],
)
def test_file_names_in_latin_1(command, line):
    name = os.fsdecode(b"r\xe8gles")
    Path(f"{name}.toml").write_text("seats.1.vp = 1")
    Path(f"{name}-bot.toml").write_text('base = "standard"')
    Path(f"{name}.csv").write_text("play,score\n1,30\n1,20\n")
    said = command(line.replace("{}", name))
    assert said.status == 0, said.err


def notices(first, second, set=None):
    Path("one.toml").write_text(first)
    Path("two.toml").write_text(second)
    baseline = evenhand.load_rules("architects", "one.toml", set)
    (variant,) = variants_of(baseline, "two.toml", None)
    return " ".join(file_notices(baseline, variant, "one.toml", None))


def test_a_key_that_survives_from_an_earlier_draft_is_named():
    token = "tokens.masonry = {{ copies = 1, {} }}"
    said = notices(token.format('draw_on_colours = ["grey"]'), token.format("vp = 2"))
    assert "keeps tokens.masonry.draw_on_colours from there" in said
    assert "`evenhand compare` reads each by itself" in said
    assert "keeps cat_vp from" in notices("cat_vp = 3\nmilitary_vp = 4", "military_vp = 5")
    assert notices("cat_vp = 3", "cat_vp = 4\nmilitary_vp = 5", set="seats.2.vp=1") == ""
    assert notices(token.format("vp = 2"), "tokens.masonry.vp = 3") == ""
