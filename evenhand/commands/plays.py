"""`plays`: logs of real plays beside simulations of the same tables."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.analysis.plays.comparison import GAMES_PER_PLAY, Comparison
from evenhand.analysis.plays.scales import on_scale
from evenhand.analysis.plays.seating import Seating, seating_of
from evenhand.execution.batches import work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.matched_tables import matched_scenario, play_matched, scores_in
from evenhand.reports import plays as plays_report
from evenhand.reports.common.study_info import StudyInfo
from evenhand.requests.studies import PlaysRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.driver.runner import chunk_size, chunks, cost_of
from evenhand.sim.plays import anonymous
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.plays.model import Play
from evenhand.sim.plays.reading import read_plays
from evenhand.sim.plays.summary import summary_tables, totals
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.study import Study, study_command

# The most games for one table, since they are all held in memory.
MAX_GAMES = 1_000_000
_FEWEST_GAMES, _USUAL_GAMES = 200, 10_000
_SCALE_GAMES = 50


@dataclass(frozen=True, repr=False, kw_only=True)
class PlaysResult(Result):
    plays_read: int
    plays_used: int
    scores_used: int
    mean_score: float | None

    def _as_json(self) -> dict[str, Any]:
        names = ("plays_read", "plays_used", "scores_used", "mean_score")
        return super()._as_json() | {name: getattr(self, name) for name in names}


def _usual_games(bases: list[Scenario], tables: int) -> int:
    """The default games for each table: fewer for many tables, whose errors average out."""
    if not bases:
        return _USUAL_GAMES
    affordable = bases[0].game.scale.usual_games / tables / cost_of(bases[-1])
    return max(_FEWEST_GAMES, min(_USUAL_GAMES, int(affordable)))


def _some_scores(executor: Executor, bases: list[Scenario]) -> NDArray[Any]:
    """A few simulated scores, to check the scale of the logged ones against."""
    jobs = (partial(scores_in, base, range(_SCALE_GAMES)) for base in bases)
    with executor.task("Sampling scores"):
        return np.concatenate(list(executor.run_and_keep(jobs)))


def _simulate(
    executor: Executor,
    bases: list[Scenario],
    used: list[Play],
    each: int,
    comparison: Comparison,
) -> int:
    """Feed every table's games to the comparison, and return how many there were."""
    by_table: dict[Seating, list[Play]] = defaultdict(list)
    for play in sorted(used, key=seating_of):
        by_table[seating_of(play)].append(play)
    base = {scenario.players: scenario for scenario in bases}
    matched = {seating: matched_scenario(base[len(seating)], seating) for seating in by_table}
    counts = {seating: max(each, GAMES_PER_PLAY * len(by_table[seating])) for seating in matched}
    parts = {
        seating: list(chunks(counts[seating], chunk_size(matched[seating]))) for seating in matched
    }
    jobs = (partial(play_matched, matched[s], s, chunk) for s in matched for chunk in parts[s])
    with (
        executor.task(
            "Simulating your tables", sum(work_in(matched[s], counts[s]) for s in matched)
        ),
        closing(executor.run_and_keep(jobs)) as results,
    ):
        for seating, scenario in matched.items():
            played = []
            for chunk in parts[seating]:
                played.append(next(results))
                executor.meter.advance(work_in(scenario, len(chunk)))
            games = {name: np.concatenate([part[name] for part in played]) for name in played[0]}
            comparison.add(scenario, by_table[seating], games)
    return sum(counts.values())


def _read_without_names(target: TargetGame, request: PlaysRequest) -> bytes:
    paths = [as_path(file) for file in options.as_list(request.files)]
    return anonymous.anonymous_copy(target, read_plays(target, paths))


@study_command(PlaysRequest)
def plays(study: Study[PlaysRequest]) -> PlaysResult:
    """Set logs of real plays beside simulations of the same tables."""
    game, model = study.game, study.rules.model
    items = game.rules.dealt_items(model)
    target = TargetGame(game, items, game.plays.expansions_in(model))
    nameless = study.read("plays", partial(_read_without_names, target, study.request))
    account = anonymous.account_in(nameless)
    seatings = {seating_of(play) for play in account.used}
    bases = study.scenarios(sorted({*map(len, seatings)}))
    games = options.games(study.request.games, _usual_games(bases, len(seatings)))
    if games > MAX_GAMES:
        raise InputError(f"--games: plays takes at most {MAX_GAMES:,} for each table")
    study.claim_report()

    bases = study.prepare(bases)
    comparison, info = Comparison(game, items), None
    if bases:
        simulated = _some_scores(study.executor, bases)
        try:
            account = on_scale(account, simulated)
        except InputError:
            study.discard_work()  # `resume` would only fail again
            raise
        played = _simulate(study.executor, bases, account.used, games, comparison)
        copy = study.copies.add(anonymous.FILE, nameless)
        info = StudyInfo(bases, played, command=study.reproduction(copy))

    tables = comparison.tables() | summary_tables(game, account, comparison.far_off)
    counts, notices = totals(account), study.rules.notices + account.notices
    document = plays_report.document(game, info, counts, tables, notices)
    return study.finish(tables, document, kind=PlaysResult, **counts._asdict())
