"""The part of a game that says what its logs hold, beyond seats, scores and wins.

A new column of one game goes in that game's rules/logs.py: a field of `GAME_ROW` or a name in
`COUNTS`, and a line of `log_game` or `log_seat` that sets it. `sim/runs/logs.py` turns the rows
into tables, and has the columns that every game shares.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from evenhand.sim.jit import Layout

# The prefix of the column for each score source.
POINTS = "vp_"
# The ending of a game that the loop had to stop.
CAPPED = "capped"


@dataclass(kw_only=True)
class LogsSpec:
    # Score sources and their labels. The seat row has a `vp_` field for each.
    sources: Mapping[str, str]
    # The ways for a game to end, in words. The regular ones come first, and then the mishaps.
    endings: Mapping[str, str]
    regular_endings: int = 1
    # From `records.game_row` and `records.seat_row`.
    game_row: Layout
    seat_row: Layout
    # (rules, seat rows) -> the game's own columns of the seats log, score sources aside.
    seat_columns: Callable[[Any, NDArray[Any]], dict[str, NDArray[Any]]] = lambda rules, rows: {}
    # (rules) -> the most picks that one game can have. The log has room for no more.
    most_picks: Callable[[Any], int] = lambda rules: 0
    # (rules) -> the most items in view at a pick.
    offer_size: Callable[[Any], int] = lambda rules: 0

    @property
    def mishaps(self) -> dict[str, str]:
        return dict(list(self.endings.items())[self.regular_endings :])
