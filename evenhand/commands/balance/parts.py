"""One batch of a balance study, and how its sums become tables."""

from collections.abc import Callable
from typing import NamedTuple

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables
from evenhand.execution.batches import Batch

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


def share_of(games: int, share: float) -> int:
    return max(1, round(games * share))
