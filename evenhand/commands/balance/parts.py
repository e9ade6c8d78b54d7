"""One batch of a balance study, and how its sums become tables."""

from collections.abc import Callable
from typing import NamedTuple

from evenhand.analysis.stats.looks import Look, look_of
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables
from evenhand.execution.batches import Batch
from evenhand.execution.rounds import Sequential

# Verdicts by the main bots, by the panel and under other readings of the rules; and all the rest.
GROUPS = ("main", "panel", "readings", "other")


class Part(NamedTuple):
    """A batch, and the tables made from its sums. Parts' tables of one name are stacked."""

    batch: Batch
    tables: Callable[[Sums], Tables]
    # One of `GROUPS`.
    group: str = "other"
    # Whether the batch sums leads, so that its tables can have edges in VP.
    has_leads: bool = False
    # For a part that gives verdicts: whether its tables need another round of games.
    goes_on: Callable[[Tables, Look], bool] | None = None

    @property
    def sequential(self) -> Sequential:
        def goes_on(sums: Sums) -> bool:
            return self.goes_on is None or self.goes_on(self.tables(sums), look_of(sums))

        return Sequential(self.batch, goes_on)


def share_of(games: int, share: float) -> int:
    return max(1, round(games * share))
