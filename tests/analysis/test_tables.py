"""Report tables against the same figures worked out the obvious way."""

from functools import reduce

import pandas as pd
import polars as pl
import pytest

from evenhand.analysis.stats.intervals import judge, shares, wilson
from evenhand.analysis.stats.sums import merge
from evenhand.analysis.tables.balance import report_tables
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.experiments.jobs import play_for_report
from evenhand.sim.driver.runner import chunks
from evenhand.sim.runs.logs import play_chunk
from tests.support import column, scenario, tables_of


def wins(won, games):
    won = pd.Series(won, dtype=float)
    return pd.DataFrame({"y": won, "yy": won, "ny": won, "n": games, "nn": games, "games": games})


@pytest.fixture(scope="module")
def played():
    setting = scenario(3)
    logs = play_chunk(setting, range(2000))
    frames = [frame.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas() for frame in logs]
    return tables_of(setting, 2000), *frames


def test_win_shares_points_and_length(played):
    tables, games, seats, _ = played
    for subject in ("wonder", "seat"):
        expected = seats.groupby(subject)["win_share"].mean().to_dict()
        assert column(tables[f"{subject}s"], subject) == pytest.approx(expected)
    assert column(tables["wonders"], "wonder", "games") == seats["wonder"].value_counts().to_dict()
    points = column(tables["points"], "source")
    assert (points["blue"], points["total"]) == pytest.approx(
        tuple(seats[["vp_blue", "score"]].mean())
    )
    expected = games[["turns", "decisions", "battles", "empty_decks"]].mean().to_dict()
    best, second = (
        seats.sort_values("score").groupby("game")["score"].nth(place).sum() for place in (-1, -2)
    )
    expected["margin"] = (best - second) / len(games)
    assert column(tables["length"], "measure") == pytest.approx(expected)


def test_winners_points(played):
    tables, games, seats, _ = played
    expected = (seats["vp_military"] * seats["win_share"]).sum() / len(games)
    assert column(tables["points"], "source", "winners")["military"] == pytest.approx(expected)


def test_matchups_keep_left_and_right_apart(played):
    tables, _, seats, _ = played
    pairs = seats.merge(seats, on="game", suffixes=("", "_rival")).query("seat != seat_rival")
    plays_next = pairs["seat_rival"] == pairs["seat"] % 3 + 1
    for place, rows in {
        "anywhere": pairs,
        "left": pairs[plays_next],
        "right": pairs[~plays_next],
    }.items():
        expected = rows.groupby(["wonder", "wonder_rival"])["win_share"].mean()
        own = tables["matchups"][tables["matchups"]["place"] == place]
        assert own.set_index(["wonder", "rival"])["estimate"].to_dict() == pytest.approx(
            expected.to_dict()
        )


def test_pick_rates_and_holders(played):
    tables, _, seats, picks = played
    for row in tables["token_holders"].itertuples():
        holders = seats[seats[f"token_{row.token}"] > 0]
        offered = picks[(picks[["offer_1", "offer_2", "offer_3"]] == row.token).any(axis=1)]
        assert (row.games, row.offered) == (holders["game"].nunique(), len(offered))
        assert row.estimate == pytest.approx(holders["win_share"].mean())
        assert row.pick_rate == pytest.approx(
            ((offered["item"] == row.token) & ~offered["blind"]).mean()
        )


def test_tables_do_not_depend_on_how_games_are_chunked(played):
    setting = scenario(3)
    parts = (play_for_report(setting, games) for games in chunks(2000, 333))
    for name, table in with_nouns(
        setting.game, report_tables(setting, reduce(merge, parts), 0.1)
    ).items():
        pd.testing.assert_frame_equal(table, played[0][name], check_exact=True)


def test_independent_wins_get_the_textbook_wilson_interval():
    assert wilson(0.2, 50, 1.96) == pytest.approx((0.1124, 0.3304), abs=1e-4)
    table = shares(wins([10, 0], 50.0))
    assert table[["low", "high"]].to_numpy().ravel() == pytest.approx(
        [0.1124, 0.3304, 0, 0.0713], abs=1e-4
    )


def test_rows_that_repeat_within_a_game_add_no_precision():
    once = wins([10], 50.0)
    twice = once * pd.Series({"y": 2, "n": 2, "yy": 4, "ny": 4, "nn": 4, "games": 1})
    assert shares(twice)["high"][0] == pytest.approx(shares(once)["high"][0], abs=0.002)


def test_verdicts_need_the_whole_interval():
    table = judge(wins([2000, 2300, 2500, 2700, 3000], 10_000.0), 1, 0.25, 0.1)
    assert table["verdict"].tolist() == ["weak", "undecided", "fair", "undecided", "strong"]
    assert (table["simultaneous_high"] > table["high"]).all()
