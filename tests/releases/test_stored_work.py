"""Runs, saved games, networks, studies and rules with abilities, as each release wrote them."""

import json
import shutil
from pathlib import Path

import pytest

import evenhand
from tests.authoring.making import edit
from tests.releases import store, store_work
from tests.releases.store_work import RUNS, SAVES, STUDIES, game_at

RELEASES = sorted(path.parent.name for path in store.HERE.glob(f"*/{store_work.RECORD}"))


@pytest.fixture(params=RELEASES)
def work(request, monkeypatch, no_pages):
    """A copy of a release's folder is the working one, and this is its record."""
    shutil.copytree(store.HERE / request.param, ".", dirs_exist_ok=True)
    monkeypatch.syspath_prepend(store_work.ROOT / "tests/authoring/orchard/beside")
    return json.loads(Path(store_work.RECORD).read_text())


def test_the_second_release_is_still_here():
    assert "0.2.0" in RELEASES


@pytest.mark.parametrize("run", RUNS)
def test_a_run_opens_replays_and_goes_on_as_it_was_played(work, run):
    released, game = work["runs"][run], game_at(Path(), RUNS[run][0])
    replayed = evenhand.replay(run, store.REPLAYED, game=game).tables["seats"]
    assert replayed["score"].tolist() == released["replayed_scores"]
    assert store.games_in(run, released["columns"]) == released["games"]
    assert "has not learned" not in " ".join(evenhand.report(run, game=game).summary)
    evenhand.resume(run, game=game, games=store.EXTENDED)
    assert store.games_in(run, released["columns"]) == released["extended"]


@pytest.mark.parametrize("saved", SAVES)
def test_a_saved_game_ends_as_it_would_have(work, saved):
    assert store_work.finish(saved, game_at(Path(), SAVES[saved])) == work["saves"][saved]


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_is_compared_without_playing_it_again(work, study):
    tables = evenhand.compare(game_at(Path(), STUDIES[study]), study, study).tables
    assert tables["versions"]["stored"].all()
    assert tables["seats"]["estimate"].tolist() == pytest.approx(work["studies"][study] * 2)


@pytest.mark.parametrize("rules", ["abilities.toml", "abilities.xlsx"])
def test_rules_with_abilities_are_those_of_their_run(work, rules):
    stored = evenhand.open_run("abilities-run").scenario.rules
    assert evenhand.load_rules("architects", rules, with_="medals") == stored


def test_a_run_keeps_its_order_and_knows_other_code(work, refused):
    released = work["runs"]["orchard-run"]
    edit("orchard/components.toml", "west = { trees = 5 }\n", "")
    edit("orchard/components.toml", "north =", "west = { trees = 5 }\nnorth =")
    evenhand.resume("orchard-run", game="orchard", games=store.EXTENDED)
    assert store.games_in("orchard-run", released["columns"]) == released["extended"]
    edit("orchard/game.py", "roll(state, 4)", "roll(state, 5)")
    assert "before the code" in refused("replay orchard-run 0 --game orchard")
