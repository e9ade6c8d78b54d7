"""Programs written against a release still run, and what was stored with it still opens."""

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
def test_functions_keep_their_parameters_and_defaults(release):
    today = program.signatures()
    for name, released in RECORDS[release]["signatures"].items():
        assert [each for each in released if each not in today[name]] == [], name
        positional = [each for each in released if each[1] != "KEYWORD_ONLY"]
        assert today[name][: len(positional)] == positional, name
        added = [each for each in today[name] if each not in released]
        assert not any("inspect._empty" in default for _, _, default in added), name


@pytest.mark.parametrize("release", RECORDS)
def test_commands_keep_their_flags(release):
    today = program.flags()
    for command, released in RECORDS[release]["flags"].items():
        assert set(released) <= set(today[command]), command


@pytest.mark.parametrize("release", RECORDS)
def test_the_program_passes_every_released_keyword(release):
    calls = program.architects_calls()
    for name, released in RECORDS[release]["signatures"].items():
        passed = {key for called, _, keywords in calls if called == name for key in keywords}
        assert {each[0] for each in released if each[1] == "KEYWORD_ONLY"} <= passed, name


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
