import json
import shutil
from contextlib import suppress
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import evenhand
from evenhand import InputError
from evenhand.sim.driver.playing import Stepper
from tests.releases import store


@pytest.fixture
def run(small_run, tmp_path):
    return shutil.copytree(small_run, tmp_path / "run")


def edit_manifest(folder, **changes):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_logs_follow_the_contract_in_pandas_and_polars(small_run):
    games, seats, picks = (
        pd.read_parquet(small_run / name) for name in ("games", "seats", "picks")
    )
    assert {"game", "turns", "decisions", "ending", "battles"} <= set(games)
    assert games["game"].tolist() == list(range(600))
    assert set(seats["seat"]) == {1, 2, 3}
    assert {"bot", "wonder", "win_share", "cards_taken", "centre_cards_taken"} <= set(seats)
    sources = [
        f"vp_{s}"
        for s in ("stages", "blue", "cat", "military", "tokens", "medals", "cards", "seat")
    ]
    assert seats.filter(like="vp_").columns.tolist() == sources
    assert (seats[sources].sum(axis=1) == seats["score"]).all()
    assert seats["token_culture"].sum() == (picks["item"] == "culture").sum()
    in_view = picks.filter(like="offer_").eq(picks["item"], axis=0).any(axis=1)
    assert (in_view | picks["blind"]).all()
    assert pl.read_parquet(small_run / "seats" / "*.parquet").schema["wonder"] == pl.String


def test_a_run_holds_all_that_decided_it():
    changes = {"cat_vp": 5, "wonders.extra": {"like": "giza"}}
    evenhand.simulate(
        "architects", players=2, games=10, bots="greedy,search:5", set=changes, seed=3, out="r"
    )
    run = evenhand.open_run("r")
    assert run.scenario.rules == evenhand.load_rules("architects", set=changes)
    assert [bot.budget for bot in run.scenario.bots] == [0, 5]
    assert (run.games, run.scenario.seed, len(run.tables["seats"])) == (10, 3, 20)


def test_a_run_is_overwritten_only_when_asked(run, no_pages):
    (run / "notes.txt").write_text("mine")
    before = (run / "run.json").read_bytes()
    with pytest.raises(InputError, match="already holds a run"):
        evenhand.simulate("architects", games=10, out=run)
    with pytest.raises(InputError, match="unknown bot"):
        evenhand.simulate("architects", games=10, bots="nobody", out=run, overwrite=True)
    assert (run / "run.json").read_bytes() == before
    evenhand.report(run)
    evenhand.simulate("architects", games=10, out=run, overwrite=True)
    assert len(pd.read_parquet(run / "games")) == 10
    assert (run / "notes.txt").read_text() == "mine"
    assert not (run / "report.html").exists()


def test_someone_elses_files_are_never_taken_for_a_run(tmp_path):
    (tmp_path / "games").mkdir()
    with pytest.raises(InputError, match="not part of a run"):
        evenhand.simulate("architects", games=10, out=tmp_path, overwrite=True)
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(InputError, match="does not describe a run"):
        evenhand.simulate("architects", games=10, out=tmp_path, overwrite=True)


def test_a_missing_cut_or_foreign_chunk_is_named(run, no_pages):
    evenhand.simulate("architects", players=3, games=600, seed=12, out="other")
    (chunk,) = (run / "seats").iterdir()
    chunk.write_bytes(chunk.read_bytes()[:-50])
    with pytest.raises(InputError, match=f"{chunk.name} is damaged"):
        evenhand.report(run)
    shutil.copy(f"other/seats/{chunk.name}", chunk)
    with pytest.raises(InputError, match=f"{chunk.name} does not belong"):
        evenhand.report(run)
    chunk.unlink()
    with pytest.raises(InputError, match=f"{chunk.name} is missing"):
        evenhand.report(run)


def test_a_file_damaged_within_is_named(run):
    (chunk,) = (run / "seats").iterdir()
    data = bytearray(chunk.read_bytes())
    wonders = pq.read_metadata(chunk).row_group(0).column(3)
    data[wonders.data_page_offset + 200] ^= 1
    chunk.write_bytes(data)
    opened = evenhand.open_run(run)
    for use in (evenhand.report, lambda run: run.tables["seats"], lambda run: run.scan("seats")):
        with pytest.raises(InputError, match=f"{chunk.name} is damaged"):
            use(opened)


def test_no_flipped_bit_gives_another_table():
    run = evenhand.open_run(evenhand.simulate("trawl", games=5, seed=1, out="tiny").files["run"])
    (chunk,) = Path("tiny/games").iterdir()
    whole, table = chunk.read_bytes(), run.tables["games"]
    for place in range(len(whole)):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << place % 8
        chunk.write_bytes(damaged)
        with suppress(InputError):
            assert run.tables["games"].equals(table), place


@pytest.mark.parametrize("name", ["mine.parquet", "000000000600-000000001199.parquet"])
def test_a_file_that_the_run_does_not_count_is_named_and_left(run, name, no_pages):
    (chunk,) = (run / "picks").iterdir()
    shutil.copy(chunk, chunk.with_name(name))
    for use in (evenhand.report, evenhand.resume, lambda r: evenhand.open_run(r).scan("games")):
        with pytest.raises(InputError, match=f"{name} does not belong"):
            use(run)
    assert chunk.with_name(name).exists()


def test_another_behaviour_is_reported_but_neither_replayed_nor_resumed(run, monkeypatch, no_pages):
    edit_manifest(run, release="0.0.9")
    monkeypatch.setattr(evenhand.open_run(run).scenario.game.rules, "behaviour", 2)
    assert evenhand.report(run).tables["seats"]["games"].tolist() == [600] * 3
    with pytest.raises(InputError, match=r"use evenhand 0\.0\.9"):
        evenhand.replay(run, 0)
    with pytest.raises(InputError, match=r"use evenhand 0\.0\.9"):
        evenhand.resume(run, games=700)


def test_more_games_than_were_planned_are_refused(run):
    edit_manifest(run, games=599)
    with pytest.raises(InputError, match="games_done is more than games"):
        evenhand.resume(run)


def test_a_newer_format_names_its_release(run):
    edit_manifest(run, format=2, release="9.0")
    with pytest.raises(InputError, match=r"needs evenhand 9\.0"):
        evenhand.open_run(run)


@pytest.mark.parametrize("key", ["seed", "players", "rules"])
def test_edited_settings_are_refused(run, key, no_pages):
    rules = evenhand.load_rules("architects", set="cat_vp=50").to_dict()
    edit_manifest(run, **{key: {"seed": 999, "players": 4, "rules": rules}[key]})
    for use in (evenhand.report, evenhand.resume, lambda run: evenhand.replay(run, 0)):
        with pytest.raises(InputError, match=r"run\.json was edited"):
            use(run)


def reformat(folder, backwards):
    """Keys in another order, other indentation and line ends, and 2.0 as 2."""
    path = folder / "run.json"
    contents = json.loads(
        path.read_text(),
        object_pairs_hook=lambda pairs: dict(sorted(pairs, reverse=backwards)),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    path.write_text(json.dumps(contents, indent=4), encoding="utf-8-sig", newline="\r\n")


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("released", [None, "architects", "trajan", "trawl"])
def test_a_reformatted_manifest_describes_the_same_run(small_run, released, backwards):
    source = store.HERE / "0.1.0" / released / "run" if released else small_run
    run = shutil.copytree(source, Path("run"))
    reformat(run, backwards)
    assert evenhand.open_run(run).scenario == evenhand.open_run(source).scenario
    edit_manifest(run, seed=2)
    with pytest.raises(InputError, match="was edited"):
        evenhand.open_run(run)


def test_replay_refuses_to_tell_another_game(run, monkeypatch):
    monkeypatch.setattr(
        "evenhand.replays.played_game.Stepper", lambda scenario, _: Stepper(scenario, 1)
    )
    with pytest.raises(InputError, match="no longer plays as logged"):
        evenhand.replay(run, 0)
