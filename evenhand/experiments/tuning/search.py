"""The search for a patch.

Probe the knobs, and fit a response surface. Play the patches that it likes, and fit it again. The
best few go on to the `Finals`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from evenhand.analysis.stats.looks import AT_ONCE, Looks
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.subjects import SEATED, Kind
from evenhand.analysis.tables import Tables
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.objective import Patch
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.experiments.tuning.exploring import Explorer
from evenhand.experiments.tuning.finals import RANKING, Finals
from evenhand.experiments.tuning.patches import Patches, played_by
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.rules.knobs import Knob
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

# After the first rounds, the knobs are probed again if the best patch turns a switch.
_FINALISTS, _FIRST_ROUNDS = 3, 2
# Games for each patch in each round, as multiples of the search's.
_ROUNDS = (0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.5)
# The most that confirm the best patch, as a multiple of `games`.
_CONFIRM = 1.25
# With several looks the search, which gives no verdict, has this share of the games, or `_ENOUGH`.
_SEARCH, _ENOUGH = 0.25, 5000


@dataclass
class Tuner:
    executor: Executor
    # The baseline at each table size.
    scenarios: list[Scenario]
    knobs: list[Knob]
    games: int
    tolerance: float
    kinds: Sequence[Kind] = SEATED
    # Further bots for which the patch must be fair; and those that only try it afterwards.
    also_for: Sequence[Bot] = ()
    checkers: Sequence[Bot] = ()
    looks: Looks = AT_ONCE

    def __post_init__(self) -> None:
        self._patches = Patches(self.scenarios, self.knobs)
        self.trials = Trials(self.executor, self.tolerance, self.scenarios[0].bots_label)
        self._games = side_games(self.games, _SEARCH, _ENOUGH) if self.looks[1:] else self.games
        self._baseline = Sample("baseline", self._games)

    def rules(self, patch: Patch) -> Rules:
        return self._patches.rules(patch)

    def _tables_of(self, *bots: Bot) -> list[Scenario]:
        return [table for bot in bots for table in played_by([bot], self.scenarios)]

    @property
    def _all_tables(self) -> list[Scenario]:
        """The scenarios in which the patch must be fair."""
        return self.scenarios + self._tables_of(*self.also_for)

    def _practise_knobs(self) -> None:
        """A learned bot that has never seen a knob move would misjudge every patch of it."""
        keys = [knob.inner for knob in self.knobs]
        lineup, self.also_for = (
            [prepare_bot(self.executor, bot, self.scenarios, keys) for bot in bots]
            for bots in (self.scenarios[0].bots, self.also_for)
        )
        self.scenarios = played_by(lineup, self.scenarios)

    def _explorer(self) -> Explorer:
        sample, rules = self._baseline, self.scenarios[0].rules
        baseline = self.trials.wins(self._all_tables, rules, sample)
        if Kind.PICKED in self.kinds:
            baseline |= self.trials.worth(self._all_tables, rules, sample)
        goal = Goal.of(baseline, self.kinds, self.tolerance, _CONFIRM * (self.games / self._games))
        return Explorer(self.trials, self._patches, goal, baseline, self._games)

    def _finalists(self, explorer: Explorer, most_edits: int) -> list[Patch]:
        """The best few patches, to be confirmed. Empty if the game is already fair."""
        if explorer.goal.is_met(explorer.baseline):
            return []
        tables, places = self._all_tables, self._patches.places
        every_cell = np.ones(len(explorer.goal.baseline), bool)
        self.executor.meter.forecast += explorer.probing_work(tables)
        explorer.probe(tables, places)
        if explorer.goal.is_far_off:
            path = explorer.cancelling(self.scenarios, most_edits)
            explorer.try_out([(patch, tables) for patch in path], self._games * _ROUNDS[-1])
        for number, share in enumerate(_ROUNDS):
            so_far = explorer.ranked(explorer.tried, every_cell)
            if number == _FIRST_ROUNDS and so_far and self._patches.has_switch(so_far[0]):
                explorer.probe_around(so_far[0], tables)
            liked = explorer.promising(places, most_edits, every_cell)
            best, new = islice(liked, 1), islice((p for p in liked if p not in explorer.tried), 1)
            explorer.try_out([(patch, tables) for patch in [*best, *new]], self._games * share)
        return explorer.ranked(explorer.tried, every_cell)[:_FINALISTS]

    def _forecast(self) -> float:
        """The work, less that of the probes."""
        search = self.trials.work(self._all_tables, self._games * (1 + 2 * sum(_ROUNDS)))
        tables = self._all_tables + self._tables_of(*self.checkers)
        return search + self.trials.work(tables, self._games * RANKING * (1 + _FINALISTS))

    def search(self, most_edits: int) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        self._practise_knobs()
        with self.executor.task("Tuning", self._forecast()):
            explorer = self._explorer()
            finals = Finals(
                self.trials,
                self._patches,
                explorer.goal,
                [self.scenarios, *map(self._tables_of, self.also_for)],
                list(map(self._tables_of, self.checkers)),
                self._baseline,
                Sample.of("confirming the best", self.games * _CONFIRM),
                self.looks,
            )
            return finals.play(self._finalists(explorer, most_edits))
