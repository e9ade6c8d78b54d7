"""`whatif --retrain`: a bot for each side, and a second for the baseline, to measure luck by."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.paired import paired_sums, paired_tables
from evenhand.analysis.tables.training_luck import training_luck
from evenhand.execution.executor import Workbench, batch_of, work_in
from evenhand.experiments.adapting import adapt, taught
from evenhand.experiments.training import check_trainable, trained_weights
from evenhand.sim.runs.logs import play_outcomes
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training import spsa as fitting

# With --games, a script trains on this many times as many, up to the usual amount.
_TRAINING_FACTOR = 10
_TRAINING_SEED, _TWIN = 1, 1


def _play_twins(twin: Scenario, baseline: Scenario, games: range) -> Sums:
    return paired_sums(baseline, twin, play_outcomes(baseline, games), play_outcomes(twin, games))


@dataclass(frozen=True)
class Retraining:
    # A script's games on each side. A learned bot has none here, and adapts as usual.
    games: int

    @classmethod
    def plan(cls, baseline: Scenario, compared_games: int | None) -> "Retraining":
        if len(baseline.bots) == 1 and (baseline.bots[0].networks or baseline.bots[0].is_untrained):
            return cls(0)
        check_trainable(baseline)
        games = fitting.usual_games(baseline.game)
        games = min(games, compared_games * _TRAINING_FACTOR) if compared_games else games
        return cls(fitting.in_whole_rounds(baseline.game, games))

    def _side(self, bench: Workbench, side: Scenario, attempt: int) -> Scenario:
        """Equal rules get equal bots, on the same attempt."""
        bot = taught(bench, side.bots[0], side.game)
        if bot.networks:
            return replace(side, bots=[adapt(bench, bot, side.rules, [side.players], attempt)])
        weights = trained_weights(bench, side.on_fresh_seed(_TRAINING_SEED + attempt), self.games)
        return replace(side, bots=[replace(bot, weights=weights, players={})])

    def train(self, bench: Workbench, by_size: list[list[Scenario]]) -> list[list[Scenario]]:
        """For each table size: its sides, and then the baseline's twin."""
        work = sum(work_in(side, self.games) for own in by_size for side in [*own, own[0]])
        with bench.task("Training", work) if self.games else nullcontext():
            return [
                [*(self._side(bench, side, 0) for side in own), self._side(bench, own[0], _TWIN)]
                for own in by_size
            ]


def luck_row(
    bench: Workbench, baseline: Scenario, twin: Scenario, games: int, band: float
) -> pd.DataFrame:
    (sums,) = bench.all_sums([batch_of(partial(_play_twins, twin), baseline, games, 2)])
    return training_luck(paired_tables(baseline, twin, sums, band))
