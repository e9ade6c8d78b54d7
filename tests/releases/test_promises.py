"""A release's options, tables and columns remain, and what was stored with it still opens."""

import json
import shutil

import pytest

import evenhand
from tests.releases import program, store

RECORDS = {
    path.parent.name: json.loads(path.read_text()) for path in store.HERE.glob("*/record.json")
}
STORED = [(release, game) for release, record in RECORDS.items() for game in record["stored"]]


def test_the_first_release_is_still_here():
    assert {("0.1.0", "architects"), ("0.1.0", "trajan")} <= set(STORED)


@pytest.mark.parametrize("release", RECORDS)
def test_commands_keep_their_flags(release):
    today = program.flags()
    for command, released in RECORDS[release]["flags"].items():
        assert set(released) <= set(today[command]), command


@pytest.mark.parametrize("game", program.CALLS)
def test_results_keep_their_attributes_files_tables_and_columns(game, no_pages):
    today = program.shapes(game)
    for record in RECORDS.values():
        for released, now in zip(record["results"][game], today, strict=False):
            assert released["call"] == now["call"]
            assert set(released["attributes"]) <= set(now["attributes"]), now["call"]
            assert set(released["files"]) <= set(now["files"]), now["call"]
            for table, columns in released["tables"].items():
                assert set(columns) <= set(now["tables"][table]), (now["call"], table)


@pytest.mark.parametrize("rules", ["rules.toml", "rules.xlsx"])
@pytest.mark.parametrize(("release", "game"), STORED)
def test_stored_rules_and_bots_play_the_same_games(release, game, rules):
    released, folder = RECORDS[release]["stored"][game], store.HERE / release / game
    run = store.play(game, folder, rules, "run", store.standard_of(folder))
    assert store.games_in(run, released["columns"]) == released["games"]


@pytest.mark.parametrize(("release", "game"), STORED)
def test_a_stored_run_loads_reports_and_replays(release, game, no_pages):
    released, run = RECORDS[release]["stored"][game], store.HERE / release / game / "run"
    assert store.games_in(run, released["columns"]) == released["games"]
    shares = evenhand.report(run, out="report").tables["seats"]["estimate"]
    assert shares.tolist() == pytest.approx(released["seat_shares"])
    replayed = evenhand.replay(run, store.REPLAYED).tables["seats"]
    assert replayed["score"].tolist() == released["replayed_scores"]


@pytest.mark.parametrize(("release", "game"), STORED)
def test_a_stored_run_resumes_into_the_same_games_and_columns(release, game):
    released = RECORDS[release]["stored"][game]
    run = shutil.copytree(store.HERE / release / game / "run", "run")
    evenhand.resume(run, games=store.EXTENDED)
    assert store.columns_of(run) == released["columns"]
    assert store.games_in(run, released["columns"]) == released["extended"]
