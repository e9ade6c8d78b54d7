"""`report`, on stored runs."""

import pandas as pd
import pytest

import evenhand


def test_a_single_game_can_be_reported(command):
    command("simulate architects --games 1 --out one")
    assert command("report one --json").json()["tables"]["points"][0]["low"] is None


def test_a_game_without_tokens_can_be_reported():
    changes = {f"tokens.{name}": "remove" for name in evenhand.load_rules("architects")["tokens"]}
    run = evenhand.simulate("architects", games=20, set=changes | {"face_up_tokens": 0})
    assert evenhand.report(run).tables["token_holders"].empty


def test_a_report_from_disk_equals_a_study_in_memory(small_run, no_pages):
    stored = evenhand.report(small_run, out="stored").tables
    fresh = evenhand.balance("architects", players=3, games=600, seed=11, panel="none").tables
    assert {"wonders", "seats", "matchups", "margins"} <= stored.keys()
    for name, table in stored.items():
        pd.testing.assert_frame_equal(table, fresh[name][table.columns])


def test_a_report_pools_like_runs_and_keeps_others_apart(small_run, no_pages):
    def run(**options):
        return evenhand.simulate(
            "architects", **({"players": 3, "games": 400, "seed": 12} | options)
        )

    tables = evenhand.report(small_run, run(), run(players=2), run(bots="greedy")).tables
    assert (
        tables["seats"][["players", "games"]].to_numpy().tolist()
        == [[2, 400]] * 2 + [[3, 1000]] * 3
    )
    assert set(tables["panel_seats"]["bots"]) == {"standard", "greedy"}
    with pytest.raises(evenhand.InputError, match="would count twice"):
        evenhand.report(small_run, run(seed=11))
    with pytest.raises(evenhand.InputError, match=r"different rules \(cat_vp=9\)"):
        evenhand.report(small_run, run(set="cat_vp=9"))
