"""The search for a patch.

Probe each knob, fit a model, and screen the patches that it likes; spend more games on the
survivors, and drop any edit that does nothing; then measure the finalists afresh, with other bots
too. Only that last step is reported.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import pandas as pd

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import SEATED, Kind, seated
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.trust import TRUST, joined_trust
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.surrogate import Patch, Surrogate, edits_in
from evenhand.execution.batches import work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import check_bots
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.experiments.tuning.cancelling import clear_edges, next_patches
from evenhand.experiments.tuning.trials import Sample, Trials, under
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import Knob, knob_settings, picks_touched
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

_ROUNDS, _PER_ROUND, _SURVIVORS, _FINALISTS = 5, 6, 5, 3
# Games for each patch at each stage, as multiples of `games`.
_SCREEN, _SECOND_LOOK, _CONFIRM, _UNTUNED = 0.5, 2, 2.5, 0.25
# The same multiples for each of `checkers`, by whether it is scripted, learned, or searches.
_SCRIPTED, _LEARNED, _SEARCHING = 1, 0.5, 0.002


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
        self.nothing: Patch = (0,) * len(self.knobs)
        self.trials = Trials(self.executor, self.tolerance)
        self._screening = self._sample("screening", _SCREEN)
        self._second_look = self._sample("second look", _SECOND_LOOK)
        self._confirming = self._sample("confirming", _CONFIRM)

    def edits(self, patch: Patch) -> dict[str, object]:
        return knob_settings(self.scenarios[0].rules, self.knobs, patch)

    def rules(self, patch: Patch) -> Rules:
        return change_rules(self.scenarios[0].rules, set=self.edits(patch))

    def _is_valid(self, patch: Patch) -> bool:
        """Edits that are each allowed can still clash, as by overfilling a deck."""
        try:
            rules = self.rules(patch)
            for base in self.scenarios:
                under(base, rules)
        except InputError:
            return False
        return len(self.edits(patch)) == edits_in(patch)

    def _sample(self, name: str, share: float) -> Sample:
        return Sample(name, max(1, round(self.games * share)))

    def _checking(self, bot: Bot) -> Sample:
        if bot.budget:
            return self._sample("confirming", _SEARCHING)
        return self._sample("confirming", _LEARNED if bot.networks else _SCRIPTED)

    def _tables_of(self, bot: Bot) -> list[Scenario]:
        return [replace(base, bots=[bot]) for base in self.scenarios]

    @property
    def _all_tables(self) -> list[Scenario]:
        """The scenarios in which the patch must be fair."""
        return self.scenarios + [table for bot in self.also_for for table in self._tables_of(bot)]

    def _play_ahead(self, patches: Sequence[Patch], tables: list[Scenario], sample: Sample) -> None:
        self.trials.play_ahead(tables, map(self.rules, patches), sample)

    def _play(self, patch: Patch, sample: Sample, tables: list[Scenario] | None = None) -> Tables:
        rules = self.rules(patch)
        found = self.trials.wins(tables or self._all_tables, rules, sample)
        if Kind.PICKED in self.kinds:
            found |= self.trials.worth(self.scenarios, rules, sample)
        return found

    @cached_property
    def _goal(self) -> Goal:
        baseline = self._play(self.nothing, self._second_look)
        return Goal.of(baseline, self._second_look.games, self.kinds, self.tolerance)

    def _cells(self, patches: Sequence[Patch], sample: Sample) -> dict[Patch, Numbers]:
        return {patch: self._goal.cells(self._play(patch, sample)) for patch in patches}

    def _ranked(self, cells: Mapping[Patch, Numbers]) -> dict[Patch, float]:
        """Patches' costs, best first, judged at the last stage's sample size whatever the stage."""
        return self._goal.objective.ranked(cells, self._confirming.games)

    def _best_first(self, patches: Sequence[Patch], sample: Sample) -> list[Patch]:
        return list(self._ranked(self._cells(patches, sample)))

    def _probes(self) -> list[Patch]:
        """One-knob patches to fit the model to. VP act alike up and down, so they need only one."""
        return [
            (*self.nothing[:index], by, *self.nothing[index + 1 :])
            for index, knob in enumerate(self.knobs)
            for by in knob.probes[-1 if knob.is_vp else 0 :]
        ]

    def _cancelling(self, most_edits: int) -> list[Patch]:
        """Patches that each cancel the largest edge that the one before leaves."""
        path = [self.nothing]
        for _ in range(2 * most_edits):
            tables = [under(base, self.rules(path[-1])) for base in self.scenarios]
            edges = clear_edges(self.executor, tables, *self._screening)
            edges = {subject: vp for subject, vp in edges.items() if subject[0] in self.kinds}
            new = (p for p in next_patches(path[-1], self.knobs, edges) if p not in path)
            patch = next((p for p in new if edits_in(p) <= most_edits and self._is_valid(p)), None)
            if patch is None:
                break
            path.append(patch)
        return path[1:]

    def _screen(self, most_edits: int) -> dict[Patch, Numbers]:
        model = Surrogate(self._goal.objective, [not knob.is_vp for knob in self.knobs])
        probes, sample = list(filter(self._is_valid, self._probes())), self._screening
        self._play_ahead([self.nothing, *probes], self.scenarios, sample)
        model.seen |= self._cells([self.nothing], sample)
        unchanged, main_bots = model.seen[self.nothing], self.scenarios[0].bots_label
        for patch in probes:  # by the main bots alone
            cells = self._goal.cells(self._play(patch, sample, self.scenarios))
            model.seen[patch] = self._goal.with_others_imputed(cells, unchanged, main_bots)
        if self._goal.is_far_off:
            model.seen |= self._cells(self._cancelling(most_edits), sample)
        ranges = [knob.changes for knob in self.knobs]
        for _ in range(_ROUNDS):
            liked = model.promising(ranges, most_edits, self._confirming.games)
            new = (patch for patch in liked if patch not in model.seen and self._is_valid(patch))
            favourites = list(islice(new, _PER_ROUND))
            self._play_ahead(favourites, self._all_tables, sample)
            model.seen |= self._cells(favourites, sample)
        return model.seen

    def _pruned(self, patch: Patch) -> Patch:
        """`patch`, less any edit that it does as well without."""
        for index in [index for index, by in enumerate(patch) if by]:
            shorter = (*patch[:index], 0, *patch[index + 1 :])
            if self._is_valid(shorter):
                patch = self._best_first([shorter, patch], self._screening)[0]
        return patch

    def _finalists(self, most_edits: int) -> list[Patch]:
        """The best few patches, to be confirmed. Empty if the game is already fair."""
        sample = self._second_look
        if self._goal.is_met(self._play(self.nothing, sample)):
            return []
        screened = list(filter(any, self._ranked(self._screen(most_edits))))[:_SURVIVORS]
        self._play_ahead(screened, self._all_tables, sample)
        survivors = self._best_first(screened, sample)
        best = self._best_first([*map(self._pruned, survivors[:1]), *survivors], sample)
        return list(filter(any, best))[:_FINALISTS]

    def _forecast(self, most_edits: int) -> float:
        stages = [
            (self.scenarios, self._screening, len(self._probes())),
            (self._all_tables, self._screening, 1 + _ROUNDS * _PER_ROUND + most_edits),
            (self._all_tables, self._second_look, 1 + _SURVIVORS),
            (self._all_tables, self._confirming, 1 + _FINALISTS),
            *((self._tables_of(bot), self._checking(bot), 1 + _FINALISTS) for bot in self.checkers),
        ]
        return sum(
            work_in(table, sample.games * patches)
            for tables, sample, patches in stages
            for table in tables
        )

    def _afresh(self, patch: Patch, with_picks: bool) -> list[Tables]:
        """The patch's tables on fresh games: for the main bots, then for each of `also_for`."""
        rules, sample = self.rules(patch), self._confirming
        main = self.trials.wins(self.scenarios, rules, sample)
        if with_picks:
            main |= self.trials.verdicts(self.scenarios, rules, sample)
        others = [self.trials.wins(self._tables_of(bot), rules, sample) for bot in self.also_for]
        return [main, *others]

    def _tried(self, patch: Patch) -> list[Tables]:
        """The patch's tables for each of `checkers`."""
        rules = self.rules(patch)
        return [
            self.trials.wins(self._tables_of(b), rules, self._checking(b)) for b in self.checkers
        ]

    def _untuned(self, order: list[Patch]) -> Tables:
        """Results at the table sizes that were not tuned, before and after the best patch."""
        usual, best, bases = self.scenarios[0], order[0], []
        for size in sorted({*usual.game.rules.player_counts} - {s.players for s in self.scenarios}):
            with suppress(InputError):  # either set of rules may not seat so many
                patched = under(base := replace(usual, players=size), self.rules(best))
                if not any(bot.is_stale(patched.rules, size) for bot in usual.bots):
                    bases.append(base)
        if not bases or best == self.nothing:
            return {}
        sample, parts = self._sample("confirming", _UNTUNED), []
        for patch in (best, self.nothing):
            tables, number = (
                self.trials.wins(bases, self.rules(patch), sample),
                order.index(patch) + 1,
            )
            for kind in seated(tables):
                parts.append({f"untuned_{kind.table}": tables[kind.table].assign(patch=number)})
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

    def _confirm(self, finalists: list[Patch]) -> tuple[list[Patch], Tables]:
        baseline = self.scenarios[0].rules
        touches = any(picks_touched(self.rules(patch), baseline) for patch in finalists)
        with_picks = touches or Kind.PICKED in self.kinds
        patches = [self.nothing, *finalists]
        self._adapt_to(patches)
        self._play_ahead(patches, self._all_tables, self._confirming)
        for bot in self.checkers:
            self._play_ahead(patches, self._tables_of(bot), self._checking(bot))
        fresh = {patch: self._afresh(patch, with_picks) for patch in patches}
        costs = self._ranked({p: self._goal.cells(stack(own)) for p, own in fresh.items()})
        order, parts, checks = list(costs), [], []
        lineups = [self.scenarios, *map(self._tables_of, [*self.also_for, *self.checkers])]
        for number, patch in enumerate(order, 1):
            for bases, tables in zip(lineups, [*fresh[patch], *self._tried(patch)], strict=True):
                if patch == order[0]:
                    tables = check_bots(
                        self.executor, self._patched(bases, patch), tables, self.tolerance
                    )
                    checks.append(tables.pop(TRUST))
                is_checker = any(bases[0].bots_label == bot.name for bot in self.checkers)
                cost = None if is_checker else costs[patch]
                parts.append(self._goal.patch_tables(number, patch, tables, cost))
        edits = [
            (number, key, baseline[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self.edits(patch).items()
        ]
        edit_table = pd.DataFrame(edits, columns=["patch", "key", "before", "after"])
        return order, stack(parts) | {
            "edits": edit_table,
            TRUST: joined_trust(checks),
        } | self._untuned(order)

    def search(self, most_edits: int) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        with self.executor.task("Tuning", self._forecast(most_edits)):
            order, tables = self._confirm(self._finalists(most_edits))
        return order[0], tables
