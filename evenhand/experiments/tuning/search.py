"""The search for a patch.

Probe the knobs, and fit a response surface. Play the patches that it likes, and fit it again. Then
measure the finalists afresh, with other bots too. Only that last step is reported.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from evenhand.analysis.subjects import SEATED, Kind, seated
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.trust import TRUST, joined_trust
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
# Games for each patch, as multiples of `games`: in each round, to confirm it, and at other sizes.
_ROUNDS, _CONFIRM, _UNTUNED = (0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.5), 1.25, 0.25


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

    def __post_init__(self) -> None:
        self._patches = Patches(self.scenarios, self.knobs)
        self.trials = Trials(self.executor, self.tolerance, self.scenarios[0].bots_label)
        self._confirming = Sample.of("confirming", self.games * _CONFIRM)

    def rules(self, patch: Patch) -> Rules:
        return self._patches.rules(patch)

    def _tables_of(self, *bots: Bot) -> list[Scenario]:
        return [replace(base, bots=[bot]) for bot in bots for base in self.scenarios]

    @property
    def _all_tables(self) -> list[Scenario]:
        """The scenarios in which the patch must be fair."""
        return self.scenarios + self._tables_of(*self.also_for)

    def _explorer(self) -> Explorer:
        sample, rules = Sample("baseline", self.games), self.scenarios[0].rules
        baseline = self.trials.wins(self._all_tables, rules, sample)
        if Kind.PICKED in self.kinds:
            baseline |= self.trials.worth(self._all_tables, rules, sample)
        goal = Goal.of(baseline, self.kinds, self.tolerance, _CONFIRM)
        return Explorer(self.trials, self._patches, goal, baseline, self.games)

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
            explorer.try_out([(patch, tables) for patch in path], self.games * _ROUNDS[-1])
        for number, share in enumerate(_ROUNDS):
            so_far = explorer.ranked(explorer.tried, every_cell)
            if number == _FIRST_ROUNDS and so_far and self._patches.has_switch(so_far[0]):
                explorer.probe_around(so_far[0], tables)
            liked = explorer.promising(places, most_edits, every_cell)
            best, new = islice(liked, 1), islice((p for p in liked if p not in explorer.tried), 1)
            explorer.try_out([(patch, tables) for patch in [*best, *new]], self.games * share)
        return explorer.ranked(explorer.tried, every_cell)[:_FINALISTS]

    def _forecast(self) -> float:
        """The work, less that of the probes."""
        search = self.trials.work(self._all_tables, self.games * (1 + 2 * sum(_ROUNDS)))
        tables = self._all_tables + self._tables_of(*self.checkers)
        return search + self.trials.work(tables, self._confirming.games * (1 + _FINALISTS))

    def _afresh(self, patch: Patch, bases: Sequence[Scenario], with_picks: bool) -> Tables:
        tables = self.trials.wins(bases, self.rules(patch), self._confirming)
        if with_picks:
            tables |= self.trials.verdicts(bases, self.rules(patch), self._confirming)
        return tables

    def _untuned(self, order: list[Patch]) -> Tables:
        """Results at the table sizes that were not tuned, before and after the best patch."""
        usual, best, nothing, bases = self.scenarios[0], order[0], self._patches.nothing, []
        for size in sorted({*usual.game.rules.player_counts} - {s.players for s in self.scenarios}):
            with suppress(InputError):  # either set of rules may not seat so many
                patched = under(base := replace(usual, players=size), self.rules(best))
                if not any(bot.is_stale(patched.rules, size) for bot in usual.bots):
                    bases.append(base)
        if not bases or best == nothing:
            return {}
        sample, parts = Sample.of("confirming", self.games * _UNTUNED), []
        for patch in (best, nothing):
            tables = self.trials.wins(bases, self.rules(patch), sample)
            for kind in seated(tables):
                table = tables[kind.table].assign(patch=order.index(patch) + 1)
                parts.append({f"untuned_{kind.table}": table})
        return stack(parts)

    def _patched(self, bases: Sequence[Scenario], patch: Patch) -> list[Scenario]:
        return [under(base, self.rules(patch)) for base in bases]

    def _adapt_to(self, patches: Sequence[Patch]) -> None:
        """Let learned bots meet these rules. The search went without, since it gives no verdict."""
        tables = [table for patch in patches for table in self._patched(self.scenarios, patch)]
        lineup, self.also_for, self.checkers = (
            [prepare_bot(self.executor, bot, tables) for bot in bots]
            for bots in (self.scenarios[0].bots, self.also_for, self.checkers)
        )
        self.scenarios = [replace(base, bots=lineup) for base in self.scenarios]

    def _edit_table(self, order: Sequence[Patch]) -> pd.DataFrame:
        edits = [
            (number, key, self.scenarios[0].rules[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self._patches.edits(patch).items()
        ]
        return pd.DataFrame(edits, columns=["patch", "key", "before", "after"])

    def _confirm(self, goal: Goal, finalists: list[Patch]) -> tuple[list[Patch], Tables]:
        baseline, patches = self.scenarios[0].rules, [self._patches.nothing, *finalists]
        touches = any(picks_touched(self.rules(patch), baseline) for patch in finalists)
        with_picks = touches or Kind.PICKED in self.kinds
        self._adapt_to(patches)
        searched = [self.scenarios, *map(self._tables_of, self.also_for)]
        checking = list(map(self._tables_of, self.checkers))
        lineups = searched + checking
        self.trials.play_ahead(
            [(bases, self.rules(patch), self._confirming) for bases in lineups for patch in patches]
        )
        fresh = {p: [self._afresh(p, bases, with_picks) for bases in searched] for p in patches}
        costs = goal.objective.ranked({p: goal.cells(stack(own)) for p, own in fresh.items()})
        order, parts, checks = list(costs), [], []
        for number, patch in enumerate(order, 1):
            results = fresh[patch] + [self._afresh(patch, bases, False) for bases in checking]
            for place, (bases, tables) in enumerate(zip(lineups, results, strict=True)):
                if number == 1:
                    patched = self._patched(bases, patch)
                    tables = check_bots(self.executor, patched, tables, self.tolerance)
                    checks.append(tables.pop(TRUST))
                cost = costs[patch] if place < len(searched) else None
                parts.append(goal.patch_tables(number, patch, tables, cost))
        more = {"edits": self._edit_table(order), TRUST: joined_trust(checks)}
        return order, stack(parts) | more | self._untuned(order)

    def search(self, most_edits: int) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        with self.executor.task("Tuning", self._forecast()):
            explorer = self._explorer()
            order, tables = self._confirm(explorer.goal, self._finalists(explorer, most_edits))
        return order[0], tables
