"""Planted truths for causes and for compensation, and the brief."""

import re

import numpy as np
import pytest

import evenhand
from evenhand.analysis.pricing.parts import shapley_parts
from evenhand.execution.executor import Executor
from evenhand.experiments.causes import find_causes
from tests.browser import assert_no_sideways_scroll, needs_a_browser, quiet_page
from tests.support import WONDERS, clones, column, inner_tables, scenario

QUICK = {"panel": "none", "seed": 1}


def clear_causes(result, subject):
    table = result.tables["causes"]
    return table[table["clear"] & (table["subject"] == subject)].set_index("cause")


def test_the_published_game_blames_the_centre_deck_and_the_extra_turn(no_pages):
    result = evenhand.balance("architects", players=7, games=6000, **QUICK)
    centre = clear_causes(result, "ephesus").loc["centre_deck"]
    assert (centre["before"], centre["after"]) == pytest.approx((0.059, 0.123), abs=0.015)
    assert "extra_turn" in clear_causes(result, "seat 1").index
    said = " ".join(result.summary)
    assert re.search(r"Ephesus is too weak.*? Why: the centre deck runs out in (99|100)% of", said)
    assert re.search(r"Seat 1 is too strong.*? Why: it gets [\d.]+ turns a game, against", said)
    assert (
        result._document.first_screen.views[7].problems[0].why
        == "Why: mostly the centre deck running out."
    )


def test_trajan_says_where_equal_turns_leave_the_first_seat(no_pages):
    result = evenhand.balance("trajan", players=4, games=2500, set="quarters=1", **QUICK)
    assert clear_causes(result, "seat 1").loc["extra_turn", "low"] > 0
    row = clear_causes(result, "seat 1").loc["extra_turn"]
    told = f"as many turns, it would go from {row.before:.1%} to {row.after:.1%} in a separate test"
    assert told in " ".join(result.summary)


def test_clones_have_no_cause_and_need_no_compensation(no_pages):
    result = evenhand.balance(
        "architects", rules=clones(), players=4, games=2000, bots="greedy", **QUICK
    )
    assert result.tables["causes"].empty
    assert result.tables["compensation"]["estimate"].tolist() == [0] * 4


def test_planted_vp_are_compensated_and_blamed_on_the_right_part(no_pages):
    planted = clones({"seats.1.vp": 3, "wonders.olympia.stages.1.vp": 8})
    result = evenhand.balance(
        "architects", rules=planted, players=4, games=12_000, bots="greedy", **QUICK
    )
    table = result.tables["compensation"]
    assert column(table, "seat") == {1: 0, 2: 3, 3: 3, 4: 3}
    assert table["win_share"].between(0.225, 0.275).all()
    assert list(clear_causes(result, "olympia").index) == ["stage_vp"]
    assert clear_causes(result, "seat 1").empty
    assert "No cause that was tried clearly explains it." in " ".join(result.summary)


@pytest.mark.parametrize(("hidden_vp", "is_cause"), [(1, True), (7, False)])
def test_a_change_that_overshoots_is_a_cause_only_if_it_ends_nearer_to_fair(hidden_vp, is_cause):
    """Olympia's stages are 10 VP short, and its power gives some of that back."""
    planted = {f"wonders.{name}.stages.1.vp": 14 for name in WONDERS if name != "olympia"}
    gift = {"when": "game_end", "do": "vp", "amount": hidden_vp}
    planted["wonders.olympia.abilities.gift"] = gift
    played = scenario(bots="greedy", rules=clones(planted))
    verdicts = inner_tables(played, 4000)
    tables = find_causes(Executor(played.game, 1, None, False), [played], verdicts, 4000)
    row = tables["causes"].set_index(["subject", "cause"]).loc["olympia", "stage_vp"]
    assert row["after"] > row["before"] + 0.1
    assert row["estimate"] == pytest.approx(0.25 - row["before"] - abs(0.25 - row["after"]))
    assert row["clear"] == is_cause


def test_shapley_values_split_an_interaction_evenly_and_leave_nothing_over():
    def share(without):
        return np.array([5.0 * ("a" not in without) + 6 * (not without & {"b", "c"})])

    sets = [frozenset(s) for s in ("", "a", "b", "c", "ab", "ac", "bc", "abc")]
    parts = shapley_parts({without: share(without) for without in sets}, "abc")
    assert {part: value[0] for part, value in parts.items()} == pytest.approx(
        {"a": 5, "b": 3, "c": 3}
    )


@pytest.fixture(scope="module")
def brief(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brief")
    draft = folder / "Spring <draft>.toml"
    draft.write_text("seats.2.vp = 6\n")
    return evenhand.balance(
        "trawl", rules=draft, games=5000, brief=True, out=folder / "out", seed=12345
    )


def test_a_brief_answers_explains_and_recommends_without_keys_or_commands(brief):
    page = brief.files["brief"].read_text(encoding="utf-8")
    text = re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", page)
    assert "Spring &lt;draft&gt;" in text and re.search(r"\d [A-Z][a-z]+ 20\d\d", text)
    assert re.search(r"(?s)Not balanced at.*What the draft changed.*?Seat 2 is too strong", text)
    assert re.search(r"Seat \d starts with -?\d+ VP", text) and "fresh games" in text
    assert not re.search(r"12345|seats\.|=|--|evenhand [a-z]", text)
    fixed = evenhand.simulate("trawl", rules=brief.files["patch"], games=20_000, seed=9)
    assert not fixed.tables["seats"]["verdict"].isin(["strong", "weak"]).any()


def test_a_brief_keeps_a_drafts_own_problems_apart_and_gives_each_edit_its_reason(no_charts):
    """The published game has Halicarnassus, Giza and the first seat off already."""
    draft = {"wonders.petra": {"like": "giza", "stages": {"1": {"vp": 12}}}}
    options = {"players": 4, "games": 12_000, "panel": "none", "brief": True, "seed": 1}
    page = evenhand.balance("architects", set=draft, **options).files["brief"].read_text("utf-8")
    _, own, others, change = re.split(
        "What the draft changed|Apart from the draft|What to change", page
    )
    assert "Petra is too strong" in own and "Petra" not in others
    assert "seat 1 (4 players)" in others and "Seat 1" not in own
    assert re.search(r"Petra, stage \d: \d+ VP instead of \d+, as it is too strong", change)


@needs_a_browser
def test_a_brief_prints_on_one_page(brief):
    address = brief.files["brief"].resolve().as_uri()
    with quiet_page([address]) as page:
        page.goto(address)
        assert_no_sideways_scroll(page)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
