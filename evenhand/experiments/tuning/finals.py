"""The end of a search: rank the finalists on fresh games, and confirm the best on yet others."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from evenhand.analysis.stats.looks import Looks
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.trust import TRUST, check_rules_met, joined_trust
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.objective import Patch
from evenhand.experiments.checks import check_bots
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.experiments.tuning.patches import Patches, played_by, under
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

# As multiples of the search's games: to rank each finalist, and at each size that was not tuned.
RANKING, _UNTUNED = 1.25, 0.25

# One set of bots, at each table size under the unchanged rules.
Lineup = Sequence[Scenario]


@dataclass
class Finals:
    trials: Trials
    patches: Patches
    goal: Goal
    # The lineups that the search used, the main bots first; and those that only try its patches.
    searched: Sequence[Lineup]
    checking: Sequence[Lineup]
    # The search's games under the unchanged rules, and the most that confirm the best patch.
    baseline: Sample
    confirming: Sample
    looks: Looks

    def _fresh(self, share: float) -> Sample:
        return Sample.of("confirming", self.baseline.games * share)

    def _tried(self, patch: Patch, lineup: Lineup, with_picks: bool) -> Tables:
        """A finalist's tables. Bots do not adapt to it, and give no verdict if they would."""
        rules = self.patches.rules(patch)
        tables = self.trials.wins_and_endings(lineup, rules, self._fresh(RANKING))
        if with_picks:
            tables |= self.trials.worth(lineup, rules, self.baseline)
        if any(bot.is_stale(rules, base.players) for base in lineup for bot in base.bots):
            return check_rules_met(tables).tables
        return tables

    def _adapted(self, lineup: Lineup, patch: Patch) -> Lineup:
        patched = [under(base, self.patches.rules(patch)) for base in lineup]
        bots = [prepare_bot(self.trials.executor, bot, patched) for bot in lineup[0].bots]
        return played_by(bots, lineup)

    def _confirmed(self, patch: Patch, lineup: Lineup, with_picks: bool) -> Tables:
        """The best patch's tables, checked, on games that chose nothing."""
        trials, rules = self.trials, self.patches.rules(patch)
        patched = [under(base, rules) for base in lineup]
        tables = trials.wins_in_rounds(patched, self.confirming, self.looks)
        if with_picks:
            tables |= trials.verdicts(lineup, rules, self.confirming)
        return check_bots(trials.executor, patched, tables, trials.tolerance)

    def _untuned(self, order: Sequence[Patch], adapted: Sequence[Bot]) -> Tables:
        """Results at the table sizes that were not tuned, before and after the best patch."""
        tuned, best, nothing, bases = self.searched[0], order[0], self.patches.nothing, []
        for size in sorted({*tuned[0].game.rules.player_counts} - {s.players for s in tuned}):
            with suppress(InputError):  # either set of rules may not seat so many
                patched = under(base := replace(tuned[0], players=size), self.patches.rules(best))
                if not any(bot.is_stale(patched.rules, size) for bot in adapted):
                    bases.append(base)
        if not bases or best == nothing:
            return {}
        parts = []
        for patch, lineup in ((best, played_by(adapted, bases)), (nothing, bases)):
            tables = self.trials.wins(lineup, self.patches.rules(patch), self._fresh(_UNTUNED))
            for kind in seated(tables):
                table = tables[kind.table].assign(patch=order.index(patch) + 1)
                parts.append({f"untuned_{kind.table}": table})
        return stack(parts)

    def _edit_table(self, order: Sequence[Patch]) -> pd.DataFrame:
        edits = [
            (number, key, self.searched[0][0].rules[key], value)
            for number, patch in enumerate(order, 1)
            for key, value in self.patches.edits(patch).items()
        ]
        return pd.DataFrame(edits, columns=["patch", "key", "before", "after"])

    def _costs(self, patches: Sequence[Patch], with_picks: bool) -> dict[Patch, float]:
        """Each patch's cost, the best first."""
        self.trials.play_ahead(
            (lineup, self.patches.rules(patch), self._fresh(RANKING))
            for lineup in [*self.searched, *self.checking]
            for patch in patches
        )
        tried = {
            p: stack(self._tried(p, own, with_picks) for own in self.searched) for p in patches
        }
        return self.goal.objective.ranked({p: self.goal.cells(own) for p, own in tried.items()})

    def play(self, finalists: Sequence[Patch]) -> tuple[Patch, Tables]:
        """The best patch, and tables of the finalists and of "change nothing", numbered from 1."""
        unchanged = self.searched[0][0].rules
        touches = any(picks_touched(self.patches.rules(each), unchanged) for each in finalists)
        with_picks = touches or Kind.PICKED in self.goal.kinds
        costs = self._costs([self.patches.nothing, *finalists], with_picks)
        order, lineups = list(costs), [*self.searched, *self.checking]
        adapted, parts, checks = [self._adapted(own, order[0]) for own in lineups], [], []
        for number, patch in enumerate(order, 1):
            for place, lineup in enumerate(lineups):
                is_searched = place < len(self.searched)
                if number == 1:
                    tables = self._confirmed(patch, adapted[place], with_picks and is_searched)
                    checks.append(tables.pop(TRUST))
                else:
                    tables = self._tried(patch, lineup, with_picks and is_searched)
                cost = costs[patch] if is_searched else None
                parts.append(self.goal.patch_tables(number, patch, tables, cost))
        more = {"edits": self._edit_table(order), TRUST: joined_trust(checks)}
        return order[0], stack(parts) | more | self._untuned(order, adapted[0][0].bots)
