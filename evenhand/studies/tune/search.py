"""The search for a patch.

Probe each knob, fit a model, and screen the patches that it likes; spend more games on the
survivors; then measure the finalists afresh, with another bot too. Only that last step is reported.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from evenhand.analysis.intervals import FAIR, z_for
from evenhand.analysis.patches import Goal, Model, Numbers, Patch, size_of
from evenhand.analysis.tables import Tables, overview_tables, stack, win_tables
from evenhand.sim.base.errors import InputError
from evenhand.sim.bots.loading import Bot
from evenhand.sim.rules.knobs import Knob
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.workbench import Workbench, play_for_wins, work_in

# This part of the tolerance is kept in hand, so that another run agrees with the verdict.
ALLOWANCE = 0.2

_ROUNDS, _PER_ROUND, _SURVIVORS, _FINALISTS = 4, 12, 8, 3
# Games for each patch at each stage, as multiples of `games`.
_SCREEN, _SECOND_LOOK, _CONFIRM = 0.5, 2, 2.5
_SECOND_SEED, _FRESH_SEED = 1, 2
_FINEST_GRAIN = 0.001


@dataclass
class Tuner:
    bench: Workbench
    # The baseline at each table size.
    scenarios: list[Scenario]
    knobs: list[Knob]
    games: int
    tolerance: float

    def __post_init__(self) -> None:
        self.nothing: Patch = (0,) * len(self.knobs)
        self.games_played = 0
        # Every share that can be measured: a full --deal leaves some items out of all games.
        self.keys = pd.MultiIndex.from_tuples(
            (s.players, str(name))
            for s in self.scenarios
            for name in [*_in_play(s), *(f"seat {seat}" for seat in range(1, s.players + 1))]
        )
        fair = 1 / self.keys.get_level_values(0).to_numpy()
        self.goal = Goal(fair, fair * self.tolerance * (1 - ALLOWANCE))

    def edits(self, patch: Patch) -> dict[str, int]:
        return {k.key: k.value + by for k, by in zip(self.knobs, patch, strict=True) if by}

    def rules(self, patch: Patch) -> Rules:
        return change_rules(self.scenarios[0].rules, set=self.edits(patch))

    def is_valid(self, patch: Patch) -> bool:
        """Edits that are each allowed can still clash, as by overfilling a deck."""
        try:
            self.rules(patch)
        except InputError:
            return False
        return True

    def count(self, effort: float) -> int:
        return max(1, round(self.games * effort))

    def play(self, patch: Patch, effort: float, seed: int = 0, bot: Bot | None = None) -> Tables:
        parts, rules = [], self.rules(patch)
        for base in self.scenarios:
            seeded = base.on_fresh_seed(seed) if seed else base
            table = replace(
                seeded, rules=rules, baseline=base.rules, bots=[bot] if bot else base.bots
            )
            sums = self.bench.sums(play_for_wins, table, self.count(effort))
            endings = overview_tables(table, sums)["endings"]
            parts.append(win_tables(table, sums, self.tolerance) | {"endings": endings})
            self.games_played += self.count(effort)
        return stack(parts)

    def shares(self, tables: Tables) -> Numbers:
        """In the order of `keys`. What was never dealt counts as fair."""
        seats = tables["seats"].assign(dealt="seat " + tables["seats"]["seat"].astype(str))
        rows = pd.concat([tables["dealt"], seats]).set_index(["players", "dealt"])["estimate"]
        shares = rows[~rows.index.duplicated()].reindex(self.keys).to_numpy()
        return np.asarray(np.where(np.isnan(shares), self.goal.fair, shares))

    def grain(self, effort: float) -> float:
        """About the half-width of the widest interval: smaller differences are noise."""
        base = self.scenarios[0]
        dealt = self.count(effort) * base.players / len(_in_play(base))
        return max(_FINEST_GRAIN, z_for() * ((base.players - 1) / base.players**2 / dealt) ** 0.5)

    def rank(self, shares: dict[Patch, Numbers], effort: float) -> list[Patch]:
        return sorted(shares, key=lambda p: self.goal.rank(p, shares[p], self.grain(effort)))

    def probes(self) -> list[Patch]:
        return [
            (*self.nothing[:index], by, *self.nothing[index + 1 :])
            for index, knob in enumerate(self.knobs)
            for by in knob.probes
        ]

    def new_patches(self, model: Model, most_edits: int) -> list[Patch]:
        """The model's favourites: first the best of each size, then those nearest the best size."""
        ranges = [knob.changes for knob in self.knobs]
        by_size = model.promising(self.goal, ranges, most_edits, _FINEST_GRAIN)
        leaders = [patches[0] for patches in by_size]
        order = self.rank(dict(zip(leaders, model.predict(leaders), strict=True)), _CONFIRM)
        best = leaders.index(order[0])
        fresh = [
            [patch for patch in patches if patch not in model.seen]
            for patches in by_size[max(0, best - 1) : best + 2]
        ]
        in_turn = (
            patches[place]
            for place in range(_PER_ROUND)
            for patches in fresh
            if place < len(patches)
        )
        return list(islice(filter(self.is_valid, in_turn), _PER_ROUND))

    def search(self, most_edits: int) -> list[Patch]:
        """The finalists; none if the game is fair as it is."""
        if _all_fair(self.play(self.nothing, _SECOND_LOOK, _SECOND_SEED)):
            return []
        model = Model([not knob.is_vp for knob in self.knobs])
        for patch in [self.nothing, *self.probes()]:
            model.seen[patch] = self.shares(self.play(patch, _SCREEN))
        for _ in range(_ROUNDS):
            for patch in self.new_patches(model, most_edits):
                model.seen[patch] = self.shares(self.play(patch, _SCREEN))
        ranked = [patch for patch in self.rank(model.seen, _SCREEN) if patch != self.nothing]
        # Half by rank, and half by excess alone, in case the small ones were merely lucky.
        safest = sorted(ranked, key=lambda patch: float(self.goal.excess(model.seen[patch])))
        survivors = list(
            dict.fromkeys(p for pair in zip(ranked, safest, strict=True) for p in pair)
        )
        again = {
            p: self.shares(self.play(p, _SECOND_LOOK, _SECOND_SEED)) for p in survivors[:_SURVIVORS]
        }
        return self.rank(again, _SECOND_LOOK)[:_FINALISTS]

    def planned_work(self, others: Sequence[Bot]) -> float:
        screened = 1 + len(self.probes()) + _ROUNDS * _PER_ROUND
        effort = screened * _SCREEN + (1 + _SURVIVORS) * _SECOND_LOOK + (1 + _FINALISTS) * _CONFIRM
        main = sum(work_in(s, self.count(effort)) for s in self.scenarios)
        tables = (replace(s, bots=[bot]) for s in self.scenarios for bot in others)
        return main + sum(
            work_in(s, self.count(_effort_of(s.bots[0]))) * (1 + _FINALISTS) for s in tables
        )

    def confirm(self, finalists: list[Patch], others: Sequence[Bot]) -> tuple[list[Patch], Tables]:
        """Rank the finalists and "change nothing" on fresh games. Patches are numbered from 1."""
        fresh = {p: self.play(p, _CONFIRM, _FRESH_SEED) for p in [self.nothing, *finalists]}
        order = self.rank({patch: self.shares(tables) for patch, tables in fresh.items()}, _CONFIRM)
        parts = []
        for number, patch in enumerate(order, 1):
            results = [
                fresh[patch],
                *(self.play(patch, _effort_of(b), _FRESH_SEED, b) for b in others),
            ]
            parts += [
                self._describe(number, patch, tables, tables is results[0]) for tables in results
            ]
        edits = [
            (number, key, self.scenarios[0].rules[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self.edits(patch).items()
        ]
        edit_table = pd.DataFrame(edits, columns=["patch", "key", "before", "after"])
        return order, stack(parts) | {"edits": edit_table}

    def _describe(self, number: int, patch: Patch, tables: Tables, searched: bool) -> Tables:
        shares, (edits, total) = self.shares(tables), size_of(patch)
        summary = {
            "bots": tables["seats"]["bots"].iloc[0],
            "games": int(tables["seats"]["games"].iloc[0]),
            "edits": edits,
            "total_change": total,
            "excess": self.goal.rank(patch, shares, self.grain(_CONFIRM))[0],
            "worst": np.abs(shares - self.goal.fair).max(),
            "within_tolerance": bool((np.abs(shares / self.goal.fair - 1) <= self.tolerance).all()),
            "all_fair": _all_fair(tables),
        }
        described = tables | {"patches": pd.DataFrame([summary])}
        for table in described.values():
            table.insert(0, "patch", number)
            table["used_in_search"] = searched
        return described


def _all_fair(tables: Tables) -> bool:
    return all((table["verdict"] == FAIR).all() for table in tables.values() if "verdict" in table)


def _in_play(scenario: Scenario) -> list[str]:
    full = len(scenario.deal) == scenario.players
    return [fixed.item for fixed in scenario.deal] if full else scenario.dealt_items


def _effort_of(bot: Bot) -> float:
    return options.SEARCH_SHARE if bot.budget else 1
