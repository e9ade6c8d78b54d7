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
from more_itertools import first

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.subjects import SEATED, Kind, seated
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.surrogate import Patch, Surrogate, edits_in
from evenhand.execution.executor import Workbench, work_in
from evenhand.experiments.pick_prices import price_games
from evenhand.experiments.tuning.cancelling import clear_edges, next_patches
from evenhand.experiments.tuning.trials import Trials
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import Knob, knob_settings, picks_touched
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options

DEFAULT_EDITS = 8
_ROUNDS, _PER_ROUND, _SURVIVORS, _FINALISTS = 5, 6, 5, 3
# Games for each patch at each stage, as multiples of `games`.
_SCREEN, _SECOND_LOOK, _CONFIRM, _UNTUNED = 0.5, 2, 2.5, 0.25
_SECOND_SEED, _FRESH_SEED = 1, 2


@dataclass
class Tuner:
    bench: Workbench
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
        self.trials = Trials(self.bench, self.tolerance)

    def edits(self, patch: Patch) -> dict[str, object]:
        return knob_settings(self.scenarios[0].rules, self.knobs, patch)

    def rules(self, patch: Patch) -> Rules:
        return change_rules(self.scenarios[0].rules, set=self.edits(patch))

    def _is_valid(self, patch: Patch) -> bool:
        """Edits that are each allowed can still clash, as by overfilling a deck."""
        with suppress(InputError):
            rules = self.rules(patch)
            played = [replace(base, rules=rules) for base in self.scenarios]
            return bool(played) and len(self.edits(patch)) == edits_in(patch)
        return False

    def _count(self, effort: float) -> int:
        return max(1, round(self.games * effort))

    def _tables(self, seed: int, bots: Sequence[Bot] | None = None) -> list[Scenario]:
        """The main bots' scenarios, or those of each of `bots`."""
        own = [base.on_fresh_seed(seed) if seed else base for base in self.scenarios]
        return own if bots is None else [replace(s, bots=[bot]) for bot in bots for s in own]

    def _searchers(self, seed: int, by_all: bool = True) -> list[Scenario]:
        return self._tables(seed) + self._tables(seed, self.also_for) * by_all

    def _play_ahead(self, patches: Sequence[Patch], tables: list[Scenario], effort: float) -> None:
        self.trials.play_ahead(tables, map(self.rules, patches), self._count(effort))

    def _play(self, patch: Patch, effort: float, seed: int = 0, by_all: bool = True) -> Tables:
        rules, games = self.rules(patch), self._count(effort)
        tables = self.trials.wins(self._searchers(seed, by_all), rules, games)
        if Kind.PICKED in self.kinds:
            tables |= self.trials.worth(self._tables(seed), rules, price_games(games))
        return tables

    @cached_property
    def _goal(self) -> Goal:
        baseline = self._play(self.nothing, _SECOND_LOOK, _SECOND_SEED)
        return Goal.of(baseline, self._count(_SECOND_LOOK), self.kinds, self.tolerance)

    def _ranked(self, cells: Mapping[Patch, Numbers]) -> dict[Patch, float]:
        """Always at the noise of the last step, which is where an edit must prove itself."""
        return self._goal.objective.ranked(cells, self._count(_CONFIRM))

    def _second_look(self, patches: Sequence[Patch]) -> list[Patch]:
        """The best first."""
        cells = {p: self._goal.cells(self._play(p, _SECOND_LOOK, _SECOND_SEED)) for p in patches}
        return list(self._ranked(cells))

    def _screened(self, patch: Patch, by_all: bool = True) -> Numbers:
        return self._goal.cells(self._play(patch, _SCREEN, by_all=by_all))

    def _probes(self) -> list[Patch]:
        """VP act alike either way, so one probe will do for them."""
        return [
            (*self.nothing[:index], by, *self.nothing[index + 1 :])
            for index, knob in enumerate(self.knobs)
            for by in knob.probes[-1 if knob.is_vp else 0 :]
        ]

    def _cancelling(self, most_edits: int) -> list[Patch]:
        """If something is far from fair: patches that each cancel the largest edge left."""
        path = [self.nothing]
        for _ in range(2 * most_edits if self._goal.is_far_off else 0):
            rules = self.rules(path[-1])
            tables = [replace(base, rules=rules, baseline=base.rules) for base in self.scenarios]
            edges = clear_edges(self.bench, tables, self._count(_SCREEN))
            edges = {subject: vp for subject, vp in edges.items() if subject[0] in self.kinds}
            new = (p for p in next_patches(path[-1], self.knobs, edges) if p not in path)
            patch = next((p for p in new if edits_in(p) <= most_edits and self._is_valid(p)), None)
            if patch is None:
                break
            path.append(patch)
        return path[1:]

    def _probed_model(self, most_edits: int) -> Surrogate:
        model = Surrogate(self._goal.objective, [not knob.is_vp for knob in self.knobs])
        probes = list(filter(self._is_valid, self._probes()))
        self._play_ahead([self.nothing, *probes], self.scenarios, _SCREEN)
        unchanged = model.seen[self.nothing] = self._screened(self.nothing)
        for patch in probes:
            cells = self._screened(patch, by_all=False)
            model.seen[patch] = self._goal.with_others_imputed(
                cells, unchanged, self.scenarios[0].bots_label
            )
        model.seen |= {patch: self._screened(patch) for patch in self._cancelling(most_edits)}
        ranges = [knob.changes for knob in self.knobs]
        for _ in range(_ROUNDS):
            liked = model.promising(ranges, most_edits, self._count(_CONFIRM))
            new = (patch for patch in liked if patch not in model.seen and self._is_valid(patch))
            favourites = list(islice(new, _PER_ROUND))
            self._play_ahead(favourites, self._searchers(0), _SCREEN)
            model.seen |= {patch: self._screened(patch) for patch in favourites}
        return model

    def _pruned(self, patch: Patch) -> Patch:
        """Without each edit that the others do as well without."""
        for index in [index for index, by in enumerate(patch) if by]:
            shorter = (*patch[:index], 0, *patch[index + 1 :])
            if self._is_valid(shorter):
                patch = first(self._ranked({own: self._screened(own) for own in (shorter, patch)}))
        return patch

    def _finalists(self, most_edits: int) -> list[Patch]:
        """None if the game is fair as it is."""
        baseline = self._play(self.nothing, _SECOND_LOOK, _SECOND_SEED)
        if self._goal.is_met(baseline):
            return []
        seen = self._probed_model(most_edits).seen
        ranked = list(filter(any, self._ranked(seen)))
        self._play_ahead(ranked[:_SURVIVORS], self._searchers(_SECOND_SEED), _SECOND_LOOK)
        survivors = self._second_look(ranked[:_SURVIVORS])
        best = self._second_look([*map(self._pruned, survivors[:1]), *survivors])
        return list(filter(any, best))[:_FINALISTS]

    def _planned_work(self, most_edits: int) -> float:
        def work(tables: list[Scenario], effort: float) -> float:
            return sum(work_in(table, self._count(effort)) for table in tables)

        screened = 1 + _ROUNDS * _PER_ROUND + most_edits
        looks = (1 + _SURVIVORS) * _SECOND_LOOK + (1 + _FINALISTS) * _CONFIRM
        checks = (
            work(self._tables(0, [b]), _effort_of(b) * (1 + _FINALISTS)) for b in self.checkers
        )
        probes = work(self.scenarios, len(self._probes()) * _SCREEN)
        return probes + work(self._searchers(0), screened * _SCREEN + looks) + sum(checks)

    def _afresh(self, patch: Patch, with_picks: bool) -> list[Tables]:
        """For the main bots, and then for each of `also_for`."""
        mains, rules, games = self._tables(_FRESH_SEED), self.rules(patch), self._count(_CONFIRM)
        picks = self.trials.verdicts(mains, rules, price_games(games)) if with_picks else {}
        others = (self._tables(_FRESH_SEED, [bot]) for bot in self.also_for)
        main, *rest = (self.trials.wins(own, rules, games) for own in (mains, *others))
        return [main | picks, *rest]

    def _untuned(self, order: list[Patch]) -> Tables:
        """The other table sizes, before and after the best patch."""
        usual, rules, bases = self._tables(_FRESH_SEED)[0], self.rules(order[0]), []
        for size in sorted({*usual.game.rules.player_counts} - {s.players for s in self.scenarios}):
            with suppress(InputError):
                base = replace(usual, players=size)
                bases += [base] * bool(replace(base, rules=rules) and any(order[0]))
        return stack(
            {
                f"untuned_{kind.table}": tables[kind.table].assign(patch=order.index(patch) + 1)
                for kind in seated(tables)
            }
            for patch in (order[0], self.nothing) * bool(bases)
            for tables in [self.trials.wins(bases, self.rules(patch), self._count(_UNTUNED))]
        )

    def _confirm(self, finalists: list[Patch]) -> tuple[list[Patch], Tables]:
        baseline = self.scenarios[0].rules
        touches = any(picks_touched(self.rules(patch), baseline) for patch in finalists)
        with_picks = touches or Kind.PICKED in self.kinds
        patches = [self.nothing, *finalists]
        self._play_ahead(patches, self._searchers(_FRESH_SEED), _CONFIRM)
        for bot in self.checkers:
            self._play_ahead(patches, self._tables(_FRESH_SEED, [bot]), _effort_of(bot))
        fresh = {patch: self._afresh(patch, with_picks) for patch in patches}
        costs = self._ranked({p: self._goal.cells(stack(own)) for p, own in fresh.items()})
        order, parts = list(costs), []
        for number, patch in enumerate(order, 1):
            parts += [
                self._goal.patch_tables(number, patch, own, costs[patch]) for own in fresh[patch]
            ]
            for bot in self.checkers:
                bases, games = self._tables(_FRESH_SEED, [bot]), self._count(_effort_of(bot))
                tried = self.trials.wins(bases, self.rules(patch), games)
                parts.append(self._goal.patch_tables(number, patch, tried, None))
        edits = [
            (number, key, baseline[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self.edits(patch).items()
        ]
        edit_table = pd.DataFrame(edits, columns=["patch", "key", "before", "after"])
        return order, stack(parts) | {"edits": edit_table} | self._untuned(order)

    def search(self, most_edits: int) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        with self.bench.task("Tuning", self._planned_work(most_edits)):
            order, tables = self._confirm(self._finalists(most_edits))
        return order[0], tables


def _effort_of(bot: Bot) -> float:
    return options.SEARCH_SHARE if bot.budget else 0.5 if bot.networks else 1
