import codecs
import random
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from evenhand import InputError, load_rules
from evenhand.sim.registry import find_game
from evenhand.sim.rules.export import complete_text, patch_text
from evenhand.sim.rules.ruleset import flat
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.schema.keys import nested_change
from tests.referee.architects.changes import changed_rules
from tests.support import WONDERS, scenario

GAME = find_game("architects")
PUBLISHED = load_rules("architects")
FILE = tomllib.loads(GAME.components.read_text(encoding="utf-8"))


def from_text(text, encoding="utf-8", set=None):
    Path("rules.toml").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return load_rules("architects", "rules.toml", set)


def test_the_box_holds_235_cards_and_15_tokens():
    assert [sum(PUBLISHED[f"wonders.{w}.deck"].values()) for w in WONDERS] == [25] * 7
    assert sum(PUBLISHED["centre"].values()) == 60
    assert sum(token["copies"] for token in PUBLISHED["tokens"].values()) == 15


@pytest.mark.parametrize(
    ("setting", "key", "value"),
    [
        ("end_of_game=round", "end_of_game", "round"),
        (" End of game = Round ", "end_of_game", "round"),
        ("tokens_force_build=False", "tokens_force_build", False),
        ("cat_vp=3.0", "cat_vp", 3),
        ("conflict_tokens.4=2", "conflict_tokens.4", 2),
        ("seats.4.vp=+1", "seats.4.vp", 1),
        ("center.coin=9", "centre.gold", 9),
        ("wonders.Éphèse.deck.bois=0", "wonders.ephesus.deck.wood", 0),
        ("wonders.giza.stages.5.needs=[1, 2]", "wonders.giza.stages.5.needs", [1, 2]),
        ("tokens.Tattica.shields=1", "tokens.tactics.shields", 1),
        ("tokens.crafts.draw_on_cards=[gold,red]", "tokens.crafts.draw_on_cards", ["gold", "red"]),
        ("wonders.giza=remove", "wonders.giza", "remove"),
    ],
)
def test_set_changes_one_key(setting, key, value):
    assert load_rules("architects", set=[setting]).changes() == {key: value}


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("cat_pv=3", "unknown key 'cat_pv'; did you mean 'cat_vp'"),
        ("wonders.gizza.stages.5.vp=3", "unknown name 'gizza'; did you mean 'giza'"),
        ("wonders.giza.deck.glod=3", "wonders.giza.deck: unknown key 'glod'; did you mean 'gold'"),
        ("tokens.cultur.copies=3", "did you mean 'culture'"),
        ("tokens.nonsense.copies=3", "unknown name 'nonsense'"),
        ("wonders.giza.stages.6.vp=3", "unknown name '6'; choose from 1, 2, 3, 4, 5"),
        ("seats.8.vp=1", "unknown key '8'"),
        ("end_of_game=rond", "did you mean 'round'"),
        ("cat_vp", "not of the form KEY=VALUE"),
        ("cat_vp=2.5", "cat_vp: must be a whole number, not 2.5"),
        ("cat_vp=true", "must be a number, not true"),
        ("cat_vp=nan", "must be a finite number"),
        ("cat_vp.more=1", "is a single value"),
        ("cat_vp=1001", "must be at most 1000"),
        ("centre=3", "is a table"),
        ("centre.gold=-1", "centre.gold: must be at least 0, not -1"),
        ("centre.gold=200", "centre: 254 cards, but the limit is 250"),
        ("conflict_tokens.4=0", "must be at least 1"),
        ("cards.wood.vp=1", "only blue cards have vp"),
        ("cards.wood=remove", "tokens.urbanism.draw_on_cards: unknown card 'wood'"),
        ("cards.silver={colour='yellow'}", "2 yellow kinds, but the limit is 1"),
        ("tokens.culture.copies=50", "63 in all, but the limit is 60"),
        ("tokens.crafts.draw_on_cards=[wod]", "did you mean 'wood'"),
        ("wonders.giza.stages.1.cost=0", "must be at least 1"),
        ("wonders.giza.stages.1.cost=7", "must be at most 6"),
        ("wonders.giza.stages.1.needs=[2]", "stages 1 and 2 need each other"),
        ("wonders.giza.stages.1.needs=[1]", "cannot need itself"),
        ("wonders.giza.stages.3=remove", "wonders.giza.stages.4.needs: there is no stage 3"),
        ("wonders..giza=1", "is not a key"),
        ("objectives.x.vp=4", "unknown key 'objectives'; choose from end_of_game, "),
        pytest.param("cat_vp=0x" + "f" * 5000, "cat_vp: must be a", id="5,000 digits"),
        pytest.param("seats." + "9" * 5000 + ".vp=1", "unknown key '999", id="a huge seat"),
        pytest.param(f"players.{'9' * 5000}.cat_vp=1", "players", id="a huge table"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(setting, complaint):
    with pytest.raises(InputError) as refusal:
        load_rules("architects", set=setting)
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("key", ["cat_vp", "end_of_game", "centre", "wonders.x.like", "game"])
def test_a_number_too_long_to_print_is_refused(key):
    for options in ({"set": {key: 16**5000}}, {"rules": nested_change(key, 16**5000)}):
        with pytest.raises(InputError):
            load_rules("architects", **options)


@pytest.mark.parametrize(
    ("settings", "keys"),
    [
        ("wonders.giza.shields=2", ["wonders.giza.shields"]),
        ("players.7.wonders.rhodes.look=3", ["wonders.rhodes.look"]),
        ("wonders.giza.effect=take_any", ["wonders.giza.effect"]),
        ("wonders.giza.stages.1.star=true", ["wonders.giza.stages.1.star"]),
        ("wonders.giza.abilities.a={when='starred',do='cat'}", ["wonders.giza.abilities.a"]),
        ("cards.silk={colour='grey'}", ["cards.silk"]),
        ("open_medals=2", ["open_medals"]),
        ("cards.silk={colour='grey'} players.7.centre.silk=1", []),
        ("wonders.giza.effect=shields wonders.giza.shields=2 wonders.giza.stages.1.star=true", []),
        ("wonders.rhodes.shields=2 wonders.olympia.effect=none", []),
    ],
)
def test_a_change_that_does_nothing_gets_a_notice(settings, keys):
    notices = load_rules("architects", set=settings.split()).notices
    assert [notice.partition(" does nothing: ")[0] for notice in notices] == keys


def test_set_comes_after_the_file():
    rules = from_text("cat_vp = 5\nmilitary_vp = 4", set=["cat_vp=6", "cat_vp=7"])
    assert rules.changes() == {"cat_vp": 7, "military_vp": 4}


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32-le", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    text = line_end.join(["# équilibrage", '[wonders."Éphèse".stages.1]', "vp = 9", ""])
    assert from_text(text, encoding).changes() == {"wonders.ephesus.stages.1.vp": 9}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("cat_vp = ", "not valid TOML"),
        ('game = "chess"', "rules for 'chess'"),
        ("complete = true\ncat_vp = 1", "must not say complete = true"),
        ("[tokens.tactic]\ncopies = 1\nshields = 3", "did you mean 'tactics'"),
        ("[wonders.giza]\nlook = 2\n[wonders.gizeh]\nlook = 3", "gives giza a second time"),
        ('[wonders.new]\nlike = "gisa"', "did you mean 'giza'"),
        ('[wonders."a\\u001b[31m"]\nlike = "giza"', "printable characters"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * 2_000_001, "larger than the limit of 2 MB", id="large"),
        (codecs.BOM_UTF8 + b"\xff\xfe\0", "not a text file"),
        (b"cat_vp = 3\0\n", "not a text file"),
    ],
)
def test_a_bad_file_is_refused_by_name(text, complaint):
    with pytest.raises(InputError, match=r"^rules\.toml: ") as refusal:
        from_text(text)
    assert complaint in str(refusal.value)
    assert str(refusal.value).isprintable()


def test_text_copied_from_a_web_page():
    assert from_text("```toml\ncat_vp\xa0= 5\n```\n").changes() == {"cat_vp": 5}


def test_what_is_deleted_from_an_exported_file_is_gone():
    lines = complete_text(PUBLISHED).splitlines()
    rules = from_text("\n".join(line for line in lines if not line.startswith("tactics")))
    assert rules.changes() == {"tokens.tactics": "remove"}


def test_an_export_keeps_the_comments_and_provenance():
    text = complete_text(load_rules("architects", set={"wonders.giza.stages.5.vp": 6}))
    assert "# Provenance." in text
    assert '5 = {cost = 4, pattern = "different", vp = 6, needs = [4]}' in text


@given(st.integers(0, 10**6))
def test_generated_rules_survive_export_and_patching(seed):
    rules = load_rules("architects", changed_rules(FILE, random.Random(seed)))
    assert load_rules("architects", tomllib.loads(complete_text(rules))) == rules
    patch = tomllib.loads(patch_text(rules, "A patch"))
    assert load_rules("architects", patch) == rules


@given(
    st.sampled_from(
        [*flat(PUBLISHED), "wonders", "wonders.giza", "tokens.x", "seats.1", "science"]
    ),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
        lambda inner: (
            st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
        ),
        max_leaves=3,
    ),
)
def test_any_value_at_any_key_is_playable_or_refused(key, value):
    try:
        played = scenario(2, set={key: value})
    except InputError as refusal:
        assert str(refusal).isprintable()
    else:
        assert play_chunk(played, range(2)).seats["win_share"].sum() == 2


def test_the_order_of_a_file_changes_no_game():
    def reversed_tables(tree):
        return {
            k: reversed_tables(v) if isinstance(v, dict) else v for k, v in reversed(tree.items())
        }

    first, second = (
        play_chunk(scenario(rules=r), range(50)) for r in (FILE, reversed_tables(FILE))
    )
    assert_frame_equal(first.seats, second.seats)


def test_a_key_can_name_a_card_that_the_same_file_adds_further_down():
    def needing(card):
        return {"abilities": {"own": {"when": "build", "do": "vp", "needs": {"card": {card: 1}}}}}

    cards = {"amber": {"colour": "grey"} | needing("jade"), "jade": {"colour": "grey"}}
    rules = load_rules("architects", {"seats": {"2": needing("jade")}, "cards": cards})
    assert load_rules("architects", rules.to_dict() | {"complete": True}) == rules
    with pytest.raises(InputError, match="unknown key 'onyx'"):
        load_rules("architects", {"seats": {"2": needing("onyx")}, "cards": cards})
