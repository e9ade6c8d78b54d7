"""`compare`: drafts side by side."""

import re
import shlex
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import evenhand
from evenhand.commands.compare import command as compare_command
from tests.support import column

QUIET = {"games": 3000, "players": 3, "seed": 1}
BOAT = next(iter(evenhand.load_rules("trawl")["boats"]))


@pytest.fixture
def drafts():
    Path("first.toml").write_text(f"boats.{BOAT}.vp = 15\n")
    Path("second.toml").write_text("seats.3.vp = 15\nlures.spoon = { vp = 2 }\n")
    return "first.toml", "second.toml"


def of(result, version, table="boats"):
    own = result.tables[table]
    return own[own["version"] == version].drop(columns="version").reset_index(drop=True)


def test_each_file_is_read_alone_and_the_changes_are_told_in_words(drafts):
    result = evenhand.compare("trawl", "published", *drafts, **QUIET)
    for file in drafts:
        alone = evenhand.simulate("trawl", rules=file, **QUIET).tables["boats"]
        assert_frame_equal(of(result, Path(file).stem), alone)
    said = " ".join(result.summary)
    assert f"From published to first: {BOAT.capitalize()}: 15 VP instead of" in said
    assert "seat 3 starts with 15 VP" in said and "Spoon added to the lures" in said
    assert "Now too strong: seat 3" in said and "New at 3 players: the Spoon lure" in said
    assert "spoon" in set(of(result, "second", "lure_verdicts")["lure"])
    assert "<img" in result.files["report"].read_text(encoding="utf-8")


def test_it_opens_with_the_fairest_version_by_its_tables_figures(drafts, no_pages):
    result = evenhand.compare("trawl", drafts[1], "published", **QUIET)
    headline = result._document.answer
    assert headline.startswith("The fairest version is published.") and headline in result.summary
    for version, gap in column(result.tables["versions"], "version", "typical_gap").items():
        assert f"{100 * gap:.1f} for {version}" in headline


def test_versions_that_play_alike_are_too_close_to_call(no_pages):
    Path("same.toml").write_text("players.2.seats.1.vp = 9\n")
    headline = evenhand.compare("trawl", "published", "same.toml", **QUIET)._document.answer
    assert "published or same: they are too close to call" in headline


def test_stored_runs_and_studies_are_not_played_again(drafts, monkeypatch, no_pages):
    run = evenhand.simulate("trawl", rules=drafts[0], out="run", **QUIET)
    study = evenhand.balance("trawl", rules=drafts[1], out="study", **QUIET)
    monkeypatch.setattr(compare_command, "play_for_wins", None)
    for file in drafts:
        Path(file).unlink()
    result = evenhand.compare("trawl", "run", "study", tolerance=0.1)
    columns = ["players", "boat", "games", "estimate", "low", "verdict"]
    assert_frame_equal(of(result, "run")[columns], run.tables["boats"][columns])
    assert_frame_equal(of(result, "study")[columns], study.tables["boats"][columns])
    assert result.tables["versions"]["stored"].all()
    assert "seat 3 starts with 15 VP" in " ".join(result.summary)


def test_only_what_is_missing_is_played_and_unfit_games_are_not_used(drafts, no_pages):
    evenhand.simulate("trawl", out="run", **QUIET)
    evenhand.simulate("trawl", out="other", bots="random", **QUIET)
    result = evenhand.compare("trawl", "run", "other", players="2,3", games=500, seed=2)
    versions = result.tables["versions"]
    assert versions[["games", "stored"]].to_numpy().tolist() == [
        [500, False],
        [3000, True],
        [500, False],
        [500, False],
    ]
    assert "of other are between random bots, so they were not used" in result.summary[0]


def test_the_printed_line_reproduces_it_after_the_files_are_gone(drafts, command, no_pages):
    first = evenhand.compare("trawl", *drafts, out="first", **QUIET)
    for file in drafts:
        Path(file).unlink()
    line = " ".join(first._document.sections[-1].commands[0].phrases())
    again = command("", *shlex.split(line)[1:], "--json").json()
    assert again["summary"] == first.summary


def test_bad_versions_are_refused_before_any_play(refused, small_run, drafts):
    Path("empty").mkdir()
    assert "2 to 12 versions" in refused("compare trawl first.toml")
    assert "no such file" in refused("compare trawl published third.toml")
    assert "neither a run nor a study" in refused("compare trawl published empty")
    assert "for the game 'architects', not 'trawl'" in refused("compare trawl published", small_run)
    assert not Path("out").exists()


def test_a_try_can_be_named(no_pages):
    tries = ["short game: rounds=2", "Long:rounds=5,6"]
    variants = evenhand.whatif("trawl", try_=tries, games=100, seed=1).tables["variants"]
    assert list(variants["variant"]) == ["short game", "Long (5)", "Long (6)"]


def test_a_respelt_name_is_the_same_wonder_and_an_ability_is_told_whole(no_pages):
    def draft(name, when):
        pay = {"when": when, "do": "vp", "amount": 2}
        return {"wonders": {name: {"like": "giza", "abilities": {"pay": pay}}}}

    drafts = draft("angkor_wat", "build"), draft("Angkor Wat", "turn_start")
    result = evenhand.compare("architects", *drafts, players=3, games=90, seed=1)
    assert len(set(result.tables["wonders"]["wonder"])) == 8
    assert re.search(r"Angkor wat: “.*turn.*” instead of “.*stage.*”", result.summary[1])
