"""Set real plays beside simulations of the same tables.

Tens of plays are too few for normal intervals. So this is a Monte Carlo test (a parametric
bootstrap): the whole log is drawn again many times, with a simulated game of the same table in
place of each play, and is compared with those logs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis.plays.seating import SCORE, WIN_SHARE, Outcomes, in_chair_order
from evenhand.analysis.stats.intervals import CONFIDENCE, critical_z, wilson
from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import Kind
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import POINTS
from evenhand.sim.plays.model import Play
from evenhand.sim.scenarios.scenario import Scenario

SIMULATED_LOGS = 4_000
# A table's simulated games are resampled, so they must far outnumber its plays.
GAMES_PER_PLAY = 20
POWER = 0.8
# The gaps that a log should be able to show: a part of the mean score, and shares of wins.
SCORE_GAP, WIN_GAPS = 0.05, (0.10, 0.05)
HIGHER, LOWER, WITHIN_CHANCE = "higher", "lower", "within chance"
WINNING_SCORE, MARGIN = "winning_score", "margin"

_FAR_DEVIATIONS = 5
_COLUMNS = (
    "plays estimate low high simulated chance_low chance_high agreement plays_won expected_wins"
)

# The table's name, and the row's subject.
_Subject = tuple[str, str | int]


@dataclass
class _Tally:
    logged: list[float] = field(default_factory=list)
    expected: float = 0.0
    # The total in each simulated log.
    drawn: Numbers = field(default_factory=lambda: np.zeros(SIMULATED_LOGS))
    weights: list[int] = field(default_factory=list)


def _as_outcomes(game: GameSpec, play: Play) -> Outcomes:
    players = in_chair_order(play)
    winners = max(1, sum(player.won for player in players))
    columns = {
        SCORE: [player.score for player in players],
        WIN_SHARE: [player.won / winners for player in players],
    } | {POINTS + s: [player.points.get(s, 0) for player in players] for s in game.logs.sources}
    return {name: np.array([values], dtype=float) for name, values in columns.items()}


def _terms(game: GameSpec, play: Play, games: Outcomes) -> Iterator[tuple[_Subject, Any, int]]:
    """Yield each subject that the play records, its total in each game, and the players summed."""
    players, scores = in_chair_order(play), games[SCORE]
    count = len(players)
    # Where some scores are missing, the rest are mostly the winners'.
    if play.fully_scored:
        ranked = np.sort(scores, axis=1)
        yield ("scores", SCORE), scores.sum(axis=1), count
        yield ("scores", WINNING_SCORE), ranked[:, -1], 1
        if count > 1:
            yield ("scores", MARGIN), ranked[:, -1] - ranked[:, -2], 1
        yield ("sizes", count), scores.sum(axis=1), count
    if all(player.points for player in players):
        # An expansion's row stays empty without it.
        absent = game.plays.expansions.keys() - play.expansions
        for source in (one for one in game.plays.score_sheet_rows.values() if one not in absent):
            yield ("points", source), games[POINTS + source].sum(axis=1), count
    decided = any(player.won for player in players)
    for chair, player in enumerate(players):
        if player.item and play.fully_scored:
            yield ("dealt_scores", player.item), scores[:, chair], 1
        if player.item and decided:
            yield ("dealt", player.item), games[WIN_SHARE][:, chair], 1
        if player.seat and decided:
            yield ("seats", player.seat), games[WIN_SHARE][:, chair], 1


class Comparison:
    """Compares plays with simulated games a table at a time, so only one table's are in memory."""

    def __init__(self, game: GameSpec, items: list[str]) -> None:
        self._game, self._items = game, items
        self._tallies: dict[_Subject, _Tally] = defaultdict(_Tally)
        # For each play: its table size, and the simulated mean and variance of its mean score.
        self._tables: list[tuple[int, float, float]] = []
        self.far_off: set[str] = set()

    def add(self, scenario: Scenario, plays: list[Play], games: Outcomes) -> None:
        chance, scores = np.random.default_rng(scenario.seed), games[SCORE]
        means = scores.mean(axis=1)
        self._tables += [(scenario.players, means.mean(), means.var(ddof=1))] * len(plays)
        centre, reach = scores.mean(), _FAR_DEVIATIONS * scores.std()
        # Sorted, so that the same plays in another order get the same draws.
        for play in sorted(plays, key=lambda play: str(self._subjects(play))):
            drawn = chance.integers(len(scores), size=SIMULATED_LOGS)
            logged = _terms(self._game, play, _as_outcomes(self._game, play))
            for (subject, real, weight), (_, simulated, _) in zip(
                logged, _terms(self._game, play, games), strict=True
            ):
                tally = self._tallies[subject]
                tally.logged.append(float(real[0]))
                tally.weights.append(weight)
                tally.expected += float(simulated.mean())
                tally.drawn += simulated[drawn]
            if any(abs(score - centre) > reach for score in play.scores):
                self.far_off.add(play.where)

    def _subjects(self, play: Play) -> list[_Subject]:
        return [term[0] for term in _terms(self._game, play, _as_outcomes(self._game, play))]

    def tables(self) -> dict[str, pd.DataFrame]:
        game, sizes = self._game, self._game.rules.player_counts
        tables = {
            "scores": self._table("scores", "measure", [SCORE, WINNING_SCORE, MARGIN]),
            "sizes": self._table("sizes", "players", list(sizes)),
            "points": self._table("points", "source", list(game.logs.sources)),
            "seats": self._table("seats", "seat", [*range(1, sizes.stop)], wins=True),
        }
        if game.plays.dealt_is_logged:
            for name, wins in (("dealt", True), ("dealt_scores", False)):
                tables[name] = self._table(name, "dealt", self._items, wins)
        return tables | {"needed": self._needed()}

    def _table(self, name: str, key: str, order: list[Any], wins: bool = False) -> pd.DataFrame:
        found = {s: self._tallies[name, s] for s in order if (name, s) in self._tallies}
        rows = [(s, *_compared(tally, len(found), wins)) for s, tally in found.items()]
        table = pd.DataFrame(rows, columns=[key, *_COLUMNS.split()])
        return table if wins else table.drop(columns=["plays_won", "expected_wins"])

    def _needed(self) -> pd.DataFrame:
        """Power analysis: the plays at such tables that would show a gap `POWER` of the time."""
        columns = ["subject", "gap", "plays", "needed", "enough"]
        if not self._tables:
            return pd.DataFrame(columns=columns)
        game, (sizes, means, variances) = self._game, np.array(self._tables).T
        gap = max(1, round(SCORE_GAP * abs(np.average(means, weights=sizes))))
        scored = self._tallies.get(("scores", SCORE), _Tally())
        variance = np.mean(sizes**2 * variances) / sizes.mean() ** 2
        rows = [(SCORE, gap, len(scored.logged), _plays_for(gap, variance, variance, 3))]
        subjects = {Kind.SEAT: (np.ones_like(sizes), int(sizes.max()))}
        if game.plays.dealt_is_logged:
            subjects = {Kind.DEALT: (sizes / len(self._items), len(self._items))} | subjects
        for subject, (present, count) in subjects.items():
            seen = [
                len(t.logged) for (name, _), t in self._tallies.items() if name == subject.table
            ]
            # A play that names only some of its items counts in part.
            plays = max(seen, default=0) if subject == "seat" else sum(seen) / sizes.mean()
            for gap in WIN_GAPS:
                needed = plays_for_wins(gap, 1 / sizes, present, count)
                rows.append((subject.key(game), gap, round(plays), needed))
        return pd.DataFrame([(*row, row[2] >= row[3]) for row in rows], columns=columns)


def plays_for_wins(gap: float, fair: Numbers, present: Numbers, subjects: int) -> int:
    """The plays needed to detect a `gap` in win share.

    `fair` has each play's fair share, and `present` the chance that a given subject is in it.
    The gap is taken upwards, where a share varies more and so takes more plays.
    """
    usual, with_gap = (
        np.mean(present * share * (1 - share)) / np.mean(present) ** 2
        for share in (fair, fair + gap)
    )
    return _plays_for(gap, usual, with_gap, subjects)


def _plays_for(gap: float, usual: float, with_gap: float, subjects: int) -> int:
    """The plays needed to detect `gap`, given one play's variance without the gap and with it."""
    power_z = NormalDist().inv_cdf(POWER)
    reach = critical_z(subjects) * math.sqrt(usual) + power_z * math.sqrt(with_gap)
    plays = max(1.0, (reach / gap) ** 2)
    step = 10 ** max(0, math.floor(math.log10(plays)) - 1)
    return int(math.ceil(plays / step) * step)


def _compared(tally: _Tally, subjects: int, wins: bool) -> tuple[Any, ...]:
    logged, weights = np.array(tally.logged), np.array(tally.weights)
    plays, total, rows = len(logged), math.fsum(logged), weights.sum()
    estimate, drawn = total / rows, tally.drawn / rows
    if wins:
        low, high = map(float, wilson(np.array(estimate), np.array(plays), critical_z()))
    else:
        # A few plays can agree by luck, so never claim less spread than the simulation has.
        own = ((logged - estimate * weights) ** 2).sum() * plays / max(1, plays - 1) / rows**2
        reach = critical_z() * math.sqrt(max(own, drawn.var()))
        low, high = estimate - reach, estimate + reach
    tail = (1 - CONFIDENCE) / 2 / subjects
    least = np.quantile(drawn, tail, method="lower")
    most = np.quantile(drawn, 1 - tail, method="higher")
    slack = 1e-6  # shares of a tie are not exact
    beyond = HIGHER if estimate > most + slack else LOWER if estimate < least - slack else None
    figures = (estimate, low, high, tally.expected / rows, least, most)
    return (plays, *figures, beyond or WITHIN_CHANCE, total, tally.expected)
