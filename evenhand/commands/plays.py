"""`plays`: logs of real plays beside simulations of the same tables."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from more_itertools import collapse
from numpy.typing import NDArray

from evenhand.analysis.plays.comparison import GAMES_PER_PLAY, Comparison
from evenhand.analysis.plays.scales import on_scale
from evenhand.analysis.plays.seating import Seating, seating_of
from evenhand.execution.executor import Workbench, work_in
from evenhand.experiments.matched_tables import matched_scenario, play_matched, scores_in
from evenhand.reports import plays as plays_report
from evenhand.reports.common.study_info import StudyInfo
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.driver.runner import chunk_size, chunks, cost_of
from evenhand.sim.plays import anonymous
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.plays.model import Play
from evenhand.sim.plays.reading import read_plays
from evenhand.sim.plays.summary import summary_tables, totals
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

# For each table. Its games are all held in memory.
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


@public_command
def plays(
    game: GameSource,
    *files: options.Place | Iterable[options.Place],
    games: options.Count | None = None,
    bots: options.Bots = "standard",
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> PlaysResult:
    """Set logs of real plays beside simulations of the same tables.

    Args:
        files: BG Stats exports, saved BoardGameGeek XML pages and spreadsheets, or lists of them.
        games: Games for each different table.
    """
    with Study("plays", locals()) as study:
        found, items = study.game, study.game.rules.dealt_items(study.rules.model)
        subject = TargetGame(found, items, found.plays.expansions_in(study.rules.model))
        paths = [as_path(file) for file in collapse(files)]
        # The logs hold names, and so may their paths.
        with study.forgetting_files():
            account = read_plays(subject, paths)
        nameless = anonymous.anonymous_copy(subject, account)
        study.resume_from("files", anonymous.FILE, nameless)
        seatings = {seating_of(play) for play in account.used}
        bases = study.scenarios(sorted({*map(len, seatings)}))
        each = options.games(games, _usual_games(bases, len(seatings)))
        if each > MAX_GAMES:
            raise InputError(f"--games: plays takes at most {MAX_GAMES:,} for each table")
        study.claim_report()
        bases = study.prepare(bases)

        comparison, setting = Comparison(found, items), None
        if bases:
            simulated = _some_scores(study.bench, bases)
            with study.checking_input():
                account = on_scale(account, simulated)
            played = _simulate(study.bench, bases, account.used, each, comparison)
            copy = study.keep_input(anonymous.FILE, nameless)
            setting = StudyInfo(bases, played, command=study.reproduction(copy))
        tables = comparison.tables() | summary_tables(found, account, comparison.far_off)
        counts, notices = totals(account), study.rules.notices + account.notices
        document = plays_report.document(found, setting, counts, tables, notices)
        return study.finish(tables, document, kind=PlaysResult, **counts._asdict())


def _usual_games(bases: list[Scenario], tables: int) -> int:
    """Many tables share the work of one table size in `balance`: their errors average out."""
    if not bases:
        return _USUAL_GAMES
    affordable = bases[0].game.scale.usual_games / tables / cost_of(bases[-1])
    return max(_FEWEST_GAMES, min(_USUAL_GAMES, int(affordable)))


def _some_scores(bench: Workbench, bases: list[Scenario]) -> NDArray[Any]:
    """Enough to show the game's scale."""
    jobs = (partial(scores_in, base, range(_SCALE_GAMES)) for base in bases)
    work = sum(work_in(base, _SCALE_GAMES) for base in bases)
    with bench.task("Sampling scores", work), closing(bench.in_order(jobs)) as results:
        scores = []
        for base, some in zip(bases, results, strict=True):
            scores.append(some)
            bench.meter.advance(work_in(base, _SCALE_GAMES))
    return np.concatenate(scores)


def _simulate(
    bench: Workbench,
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
    twins = {seating: matched_scenario(base[len(seating)], seating) for seating in by_table}
    counts = {seating: max(each, GAMES_PER_PLAY * len(by_table[seating])) for seating in twins}
    parts = {
        seating: list(chunks(counts[seating], chunk_size(twins[seating]))) for seating in twins
    }
    jobs = (partial(play_matched, twins[s], s, chunk) for s in twins for chunk in parts[s])
    with (
        bench.task("Simulating your tables", sum(work_in(twins[s], counts[s]) for s in twins)),
        closing(bench.in_order(jobs)) as results,
    ):
        for seating, scenario in twins.items():
            played = []
            for chunk in parts[seating]:
                played.append(next(results))
                bench.meter.advance(work_in(scenario, len(chunk)))
            games = {name: np.concatenate([part[name] for part in played]) for name in played[0]}
            comparison.add(scenario, by_table[seating], games)
    return sum(counts.values())
