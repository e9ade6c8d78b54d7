"""Find edges in VP, by playing the head starts that final scores suggest."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from evenhand.analysis.pricing.edges import (
    EdgeSearch,
    Holder,
    lead_sums,
    seated_holders,
    shift_sums,
)
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables.log_sums import report_sums
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.jobs import win_sums
from evenhand.sim.driver.experiments import reads_vp
from evenhand.sim.driver.head_starts import play_with_head_start
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import logs_of, vocabularies
from evenhand.sim.scenarios.scenario import Scenario

_MOST_TRIES, _ENOUGH = 8, 50


class Baseline(NamedTuple):
    """Games that were played, with their `lead_sums`. Each try plays a `share` of them again."""

    scenario: Scenario
    games: int
    sums: Sums
    share: float
    # The name of the batch that played them, so that tries get the same deals.
    name: str = MAIN


def play_for_report_and_leads(scenario: Scenario, games: range) -> Sums:
    rows = play_games(scenario, games)
    sums = report_sums(scenario.game, logs_of(scenario, games, rows), vocabularies(scenario))
    return {**sums, **lead_sums(rows, scenario.players, seated_holders(scenario))}


def play_for_wins_and_leads(scenario: Scenario, games: range, holders: Sequence[Holder]) -> Sums:
    rows = play_games(scenario, games)
    return {**win_sums(scenario, games, rows), **lead_sums(rows, scenario.players, holders)}


def _play_tries(scenario: Scenario, games: range, tries: list[tuple[Holder, int]]) -> Sums:
    plain, sums = play_games(scenario, games), []
    for holder, vp in tries:
        played = play_with_head_start(scenario, games, holder.kind.value, holder.number, -vp)
        sums.append(shift_sums(plain, played, scenario.players, holder, vp))
    return nested(enumerate(sums))


def find_edges(executor: Executor, baselines: Sequence[Baseline]) -> list[dict[Holder, Estimate]]:
    searches = [EdgeSearch(b.sums, b.scenario.players, reads_vp(b.scenario)) for b in baselines]
    for _ in range(_MOST_TRIES):
        unsettled, batches = [], []
        for baseline, search in zip(baselines, searches, strict=True):
            if tries := search.tries():
                games = side_games(baseline.games, baseline.share, _ENOUGH)
                job = partial(_play_tries, tries=tries)
                batches.append(Batch(baseline.name, job, baseline.scenario, games, 1 + len(tries)))
                unsettled.append((search, tries))
        if not batches:
            break
        played = executor.play("Trying head starts", batches)
        for (search, tries), sums in zip(unsettled, played, strict=True):
            for number, (holder, vp) in enumerate(tries):
                search.edges[holder].add_shift(vp, part_of(sums, number))
    return [search.estimates() for search in searches]
