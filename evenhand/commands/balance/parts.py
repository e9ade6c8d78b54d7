"""One batch of a balance study, and how its sums become tables."""

from collections.abc import Callable
from typing import NamedTuple

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables
from evenhand.execution.batches import Batch


class Part(NamedTuple):
    """Tables of one name, such as those of each table size, are stacked."""

    batch: Batch
    tables: Callable[[Sums], Tables]
    # "panel" or "readings" if it plays the main tables again otherwise. Those are kept apart.
    group: str = "other"
    # Whether the batch sums leads, so that its tables can have edges in VP.
    has_leads: bool = False


def share_of(games: int, share: float) -> int:
    return max(1, round(games * share))
