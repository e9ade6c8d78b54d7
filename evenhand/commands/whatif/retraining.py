"""`whatif --retrain`: a bot for each side, and a second for the baseline, to measure luck by."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.paired import paired_sums, paired_tables
from evenhand.analysis.tables.training_luck import training_luck
from evenhand.execution.batches import MAIN, Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.teaching import adapt, trained_from_scratch
from evenhand.experiments.training import check_trainable, trained_weights
from evenhand.sim.runs.logs import play_outcomes
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import spsa

# With --games, a script trains on this multiple of them, up to its usual training games.
_TRAINING_FACTOR = 10


def _play_both(baseline: Scenario, games: range, repeat: Scenario) -> Sums:
    return paired_sums(
        baseline, repeat, play_outcomes(baseline, games), play_outcomes(repeat, games)
    )


@dataclass(frozen=True)
class Retraining:
    # A script's training games on each side. 0 for a learned bot, which adapts as usual.
    games: int

    @classmethod
    def plan(cls, baseline: Scenario, compared_games: int | None) -> "Retraining":
        if len(baseline.bots) == 1 and (baseline.bots[0].networks or baseline.bots[0].is_untrained):
            return cls(0)
        check_trainable(baseline)
        games = spsa.usual_games(baseline.game)
        games = min(games, compared_games * _TRAINING_FACTOR) if compared_games else games
        return cls(spsa.in_whole_rounds(baseline.game, games))

    def _side(self, executor: Executor, side: Scenario, attempt: int) -> Scenario:
        """`side` with a bot trained on its rules. The same rules and attempt give the same bot."""
        bot = trained_from_scratch(executor, side.bots[0], side.game)
        if bot.networks:
            return replace(side, bots=[adapt(executor, bot, [side], attempt)])
        weights = trained_weights(executor, side.on_fresh_seed(f"training {attempt}"), self.games)
        return replace(side, bots=[replace(bot, weights=weights, players={})])

    def train(
        self, executor: Executor, by_size: list[list[Scenario]]
    ) -> tuple[list[list[Scenario]], list[Scenario]]:
        """For each table size: its sides, and its baseline with a bot that was trained again."""
        work = sum(work_in(side, self.games) for sides in by_size for side in [*sides, sides[0]])
        with executor.task("Training", work) if self.games else nullcontext():
            trained = [[self._side(executor, side, 0) for side in sides] for sides in by_size]
            return trained, [self._side(executor, sides[0], 1) for sides in by_size]


def luck_table(
    executor: Executor,
    baselines: list[Scenario],
    repeats: list[Scenario],
    games: list[int],
    tolerance: float,
) -> pd.DataFrame:
    """How far win shares move between two bots that were trained on the same rules."""
    rows = []
    for baseline, repeat, count in zip(baselines, repeats, games, strict=True):
        batch = Batch(MAIN, partial(_play_both, repeat=repeat), baseline, count, plays=2)
        (sums,) = executor.play("Measuring the luck of training", [batch])
        rows.append(training_luck(paired_tables(baseline, repeat, sums, tolerance)))
    return pd.concat(rows, ignore_index=True)
