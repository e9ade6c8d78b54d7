"""The costs at which a card is neither too strong nor too weak.

A dearer card is taken to be needed less and taken less, so each end is found by bisection.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from evenhand.analysis.pricing.card_verdicts import RARELY, Reason
from evenhand.analysis.stats.intervals import STRONG, UNDECIDED, WEAK
from evenhand.analysis.tables import label_rows, records
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.verdicts import cards_of, judge_cards
from evenhand.sim.rules.knobs import is_valid
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import REACH

# Each cost is judged as in a study with this share of the games.
_SHARE = 0.5


@dataclass
class CostSearch:
    """One card at each cost that a learned bot has practised."""

    executor: Executor
    scenario: Scenario
    card: str
    games: int
    _rows: dict[int, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        rules, facts = self.scenario.rules.at(self.scenario.players), cards_of(self.scenario)
        self.key, self.printed = facts[self.card].cost_key, facts[self.card].cost or 0
        step = self.scenario.game.experiments.knob_step(self.key) or 1
        near = (self.printed + step * steps for steps in range(-REACH, REACH + 1))
        lowest = min(0, self.printed)
        self.costs = [c for c in near if c >= lowest and is_valid(rules, self.key, c)]

    def _row(self, cost: int) -> Any:
        if cost not in self._rows:
            table = self.scenario.changed({self.key: cost})
            games = max(1, round(_SHARE * self.games))
            found = judge_cards(self.executor, table, games, [self.card], "fair costs")
            (self._rows[cost],) = records(found)
        return self._rows[cost]

    def is_too_cheap(self, cost: int) -> bool:
        """Where the games do not decide, the estimate does."""
        row = self._row(cost)
        return bool(
            row.verdict == STRONG or (row.verdict == UNDECIDED and row.estimate > row.need_limit)
        )

    def is_too_dear(self, cost: int) -> bool:
        row = self._row(cost)
        is_unused = not row.pick_rate >= RARELY and row.reason != Reason.OVERLOOKED
        return bool(row.verdict == WEAK or (row.verdict == UNDECIDED and is_unused))

    def fair_range(self) -> list[int]:
        """The fair ones among `costs`."""
        first = bisect_left(self.costs, True, key=lambda cost: not self.is_too_cheap(cost))
        stop = bisect_left(self.costs, True, first, key=self.is_too_dear)
        return self.costs[first:stop]

    def nearest_fair(self, is_strong: bool) -> int | None:
        """The nearest fair cost: a higher one for a strong card, and a lower for a weak one."""
        if is_strong:
            costs = [cost for cost in self.costs if cost > self.printed]
            is_off, overshoots = self.is_too_cheap, self.is_too_dear
        else:
            costs = [cost for cost in reversed(self.costs) if cost < self.printed]
            is_off, overshoots = self.is_too_dear, self.is_too_cheap
        first = bisect_left(costs, True, key=lambda cost: not is_off(cost))
        return costs[first] if costs[first:] and not overshoots(costs[first]) else None


def fair_cost_table(
    executor: Executor, scenario: Scenario, verdicts: pd.DataFrame, games: int
) -> pd.DataFrame:
    """A row for each judged card with a cost. `low` and `high` are empty if none is fair."""
    rows = {}
    for row in records(verdicts.dropna(subset=["estimate", "cost"])):
        search = CostSearch(executor, scenario, row.picked, games)
        fair = [] if row.reason == Reason.NEVER_LEARNED else search.fair_range()
        ends = (fair[0], fair[-1]) if fair else (math.nan, math.nan)
        rows[row.picked] = search.printed, *ends, search.costs[0], search.costs[-1], row.verdict
    columns = ["cost", "low", "high", "lowest_tried", "highest_tried", "as_printed"]
    return label_rows(pd.DataFrame(rows.values(), list(rows), columns), scenario, "picked")
