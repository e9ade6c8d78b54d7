"""The search for a patch.

Probe the knobs, and fit a response surface. Play the patches that it likes, and fit it again. Then
rank the finalists on fresh games, and confirm the best on yet others, with other bots too.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from evenhand.analysis.stats.looks import AT_ONCE, Looks
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.subjects import SEATED, Kind, seated
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.trust import TRUST, check_rules_met, joined_trust
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.objective import Patch
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import check_bots
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.experiments.tuning.exploring import Explorer
from evenhand.experiments.tuning.patches import Patches, under
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import Knob, picks_touched
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

# After the first rounds, the knobs are probed again if the best patch turns a switch.
_FINALISTS, _FIRST_ROUNDS = 3, 2
# Games for each patch, as multiples of the search's: in each round, and at other sizes.
_ROUNDS, _UNTUNED = (0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.5), 0.25
# Ranking takes this multiple of the search's games, and confirming at most this of `games`.
_CONFIRM = 1.25
# With several looks the search, which gives no verdict, has this share of the games, or `_ENOUGH`.
_SEARCH, _ENOUGH = 0.25, 5000


def _played_by(bots: Sequence[Bot], tables: Sequence[Scenario]) -> list[Scenario]:
    return [replace(table, bots=list(bots)) for table in tables]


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
        self._ranking = Sample.of("confirming", self._games * _CONFIRM)
        self._confirming = Sample.of("confirming the best", self.games * _CONFIRM)

    def rules(self, patch: Patch) -> Rules:
        return self._patches.rules(patch)

    def _tables_of(self, *bots: Bot) -> list[Scenario]:
        return [table for bot in bots for table in _played_by([bot], self.scenarios)]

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
        self.scenarios = _played_by(lineup, self.scenarios)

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
        return search + self.trials.work(tables, self._ranking.games * (1 + _FINALISTS))

    def _untuned(self, order: list[Patch], bots: Sequence[Bot]) -> Tables:
        """Results at the sizes that were not tuned, before and after the best patch for `bots`."""
        usual, best, nothing, bases = self.scenarios[0], order[0], self._patches.nothing, []
        for size in sorted({*usual.game.rules.player_counts} - {s.players for s in self.scenarios}):
            with suppress(InputError):  # either set of rules may not seat so many
                patched = under(base := replace(usual, players=size), self.rules(best))
                if not any(bot.is_stale(patched.rules, size) for bot in bots):
                    bases.append(base)
        if not bases or best == nothing:
            return {}
        sample, parts = Sample.of("confirming", self._games * _UNTUNED), []
        for patch, own in ((best, _played_by(bots, bases)), (nothing, bases)):
            tables = self.trials.wins(own, self.rules(patch), sample)
            for kind in seated(tables):
                table = tables[kind.table].assign(patch=order.index(patch) + 1)
                parts.append({f"untuned_{kind.table}": table})
        return stack(parts)

    def _edit_table(self, order: Sequence[Patch]) -> pd.DataFrame:
        edits = [
            (number, key, self.scenarios[0].rules[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self._patches.edits(patch).items()
        ]
        return pd.DataFrame(edits, columns=["patch", "key", "before", "after"])

    def _tried(self, patch: Patch, bases: Sequence[Scenario], with_picks: bool) -> Tables:
        """A finalist's tables. Bots do not adapt to it, and give no verdict if they would."""
        rules = self.rules(patch)
        tables = self.trials.wins_and_endings(bases, rules, self._ranking)
        if with_picks:
            tables |= self.trials.worth(bases, rules, self._baseline)
        if any(bot.is_stale(rules, base.players) for base in bases for bot in base.bots):
            return check_rules_met(tables).tables
        return tables

    def _adapted(self, bases: Sequence[Scenario], patch: Patch) -> list[Scenario]:
        """The tables, with bots that have met the patch."""
        patched = [under(base, self.rules(patch)) for base in bases]
        return _played_by([prepare_bot(self.executor, b, patched) for b in bases[0].bots], bases)

    def _confirmed(self, patch: Patch, bases: Sequence[Scenario], with_picks: bool) -> Tables:
        """The best patch's tables, checked, on games that chose nothing."""
        rules = self.rules(patch)
        patched = [under(base, rules) for base in bases]
        tables = self.trials.wins_in_rounds(patched, self._confirming, self.looks)
        if with_picks:
            tables |= self.trials.verdicts(bases, rules, self._confirming)
        return check_bots(self.executor, patched, tables, self.tolerance)

    def _results(self, goal: Goal, finalists: list[Patch]) -> tuple[list[Patch], Tables]:
        baseline, patches = self.scenarios[0].rules, [self._patches.nothing, *finalists]
        touches = any(picks_touched(self.rules(patch), baseline) for patch in finalists)
        with_picks = touches or Kind.PICKED in self.kinds
        searched = [self.scenarios, *map(self._tables_of, self.also_for)]
        lineups = searched + list(map(self._tables_of, self.checkers))
        self.trials.play_ahead(
            [(bases, self.rules(patch), self._ranking) for bases in lineups for patch in patches]
        )
        tried = {p: [self._tried(p, bases, with_picks) for bases in searched] for p in patches}
        costs = goal.objective.ranked({p: goal.cells(stack(own)) for p, own in tried.items()})
        order, parts, checks = list(costs), [], []
        adapted = [self._adapted(bases, order[0]) for bases in lineups]
        for number, patch in enumerate(order, 1):
            for place, bases in enumerate(lineups):
                is_searched = place < len(searched)
                if number == 1:
                    tables = self._confirmed(patch, adapted[place], with_picks and is_searched)
                    checks.append(tables.pop(TRUST))
                else:
                    tables = (
                        tried[patch][place] if is_searched else self._tried(patch, bases, False)
                    )
                cost = costs[patch] if is_searched else None
                parts.append(goal.patch_tables(number, patch, tables, cost))
        more = {"edits": self._edit_table(order), TRUST: joined_trust(checks)}
        return order, stack(parts) | more | self._untuned(order, adapted[0][0].bots)

    def search(self, most_edits: int) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        self._practise_knobs()
        with self.executor.task("Tuning", self._forecast()):
            explorer = self._explorer()
            order, tables = self._results(explorer.goal, self._finalists(explorer, most_edits))
        return order[0], tables
