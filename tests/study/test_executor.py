"""Batches: what a name decides, what is played once, and when play stops."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
import pytest

from evenhand.execution.batches import MAIN, Batch, key_of
from evenhand.execution.checkpoint import Checkpoint
from evenhand.execution.executor import Executor
from tests.support import scenario

TABLE = scenario(2, "random", game="trawl")
PLAYED = []


def count(table, games, label=""):
    PLAYED.append((label, table.seed, games))
    return {"games": pl.DataFrame({"of": ["all"], "count": [float(len(games))]})}


def games_in(sums):
    return sums["games"]["count"].item()


def half_width(sums):
    return games_in(sums) ** -0.5


def batch(label, name=MAIN, games=100, **options):
    return Batch(name, partial(count, label=label), TABLE, games, chunk=50, **options)


@pytest.fixture
def executor():
    PLAYED.clear()
    return Executor(TABLE.game, workers=2)


def test_a_name_gives_the_seed_whatever_the_order(executor):
    batches = [batch("a"), batch("b", "causes"), batch("c", "causes"), batch("d", "pilot")]
    executor.play("", batches)
    seeds = {label: seed for label, seed, _ in PLAYED}
    assert seeds["a"] == TABLE.seed and seeds["b"] == seeds["c"] and len({*seeds.values()}) == 3
    PLAYED.clear()
    Executor(TABLE.game).play("", batches[::-1])
    assert {label: seed for label, seed, _ in PLAYED} == seeds


def test_equal_batches_are_played_once_in_a_study(executor):
    first = executor.play("", [batch("a"), batch("b"), batch("a")])
    later = executor.play("", [batch("b"), batch("b", games=50)])
    assert list(map(games_in, first + later)) == [100, 100, 100, 100, 50]
    assert sum(len(games) for *_, games in PLAYED) == 250


def test_batches_that_differ_in_anything_that_plays_have_different_keys():
    tables = [
        TABLE,
        replace(TABLE, seed=2),
        replace(TABLE, players=3),
        TABLE.changed({"rounds": 3}),
        replace(TABLE.changed({"rounds": 3}), baseline=None),
        scenario(2, "standard", game="trawl"),
        scenario(2, "random", game="trawl", deal="boat=wreck"),
    ]
    batches = [replace(batch("a"), scenario=table) for table in tables]
    batches += [batch("b"), batch("a", "other"), batch("a", games=7), batch("a", precision=0.1)]
    batches += [replace(batches[-1], chunk=70), replace(batches[-1], half_width=half_width)]
    assert len({each.key for each in batches}) == len(batches)


def test_a_job_whose_values_cannot_be_seen_is_refused():
    with pytest.raises(TypeError, match="cannot hold"):
        key_of("main", lambda table, games: {})


def test_a_resumed_study_finds_its_batches_in_any_order(executor):
    executor.checkpoint = Checkpoint(Path("kept"), resumed=False)
    executor.play("", [batch("a"), batch("b", games=150)])
    assert executor.checkpoint.save()
    PLAYED.clear()
    resumed = Executor(TABLE.game)
    resumed.checkpoint = Checkpoint(Path("kept"), resumed=True)
    played = resumed.play("", [batch("new", games=50), batch("b", games=150), batch("a")])
    assert list(map(games_in, played)) == [50, 150, 100]
    assert [label for label, *_ in PLAYED] == ["new"]


@pytest.mark.parametrize("workers", [1, 4])
def test_each_batch_stops_at_its_own_precision_and_the_meter_ends_full(workers):
    def until(label, precision):
        return batch(label, games=10**9, precision=precision, half_width=half_width)

    executor = Executor(TABLE.game, workers)
    with executor.task("") as meter:
        rough, fine, fixed = executor.play("", [until("a", 0.05), until("b", 0.02), batch("c")])
    assert [games_in(rough), games_in(fine), games_in(fixed)] == [400, 2500, 100]
    assert meter.done == pytest.approx(meter.total)
