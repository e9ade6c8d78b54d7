"""What a real play says of its table, so that simulated seats can stand for its players."""

from collections.abc import Mapping
from typing import NamedTuple

from evenhand.analysis.stats.sums import Numbers
from evenhand.sim.plays.model import Play, Player

SCORE, WIN_SHARE = "score", "win_share"

# For each column of the seats log, an array with a row per game and a column per chair.
Outcomes = Mapping[str, Numbers]


class Chair(NamedTuple):
    """What is known of a player before the first move. "" and 0 mean unknown."""

    item: str
    seat: int

    @classmethod
    def of(cls, player: Player) -> "Chair":
        return cls(player.item or "", player.seat or 0)


Seating = tuple[Chair, ...]


def in_chair_order(play: Play) -> list[Player]:
    """The players sorted by item and seat, unknown last, so that plays at one table line up."""
    return sorted(play.players, key=Chair.of, reverse=True)


def seating_of(play: Play) -> Seating:
    return tuple(map(Chair.of, in_chair_order(play)))
