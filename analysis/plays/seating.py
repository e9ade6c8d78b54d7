"""What a real play says of its table, so that simulated seats can stand for its players."""

from collections.abc import Mapping
from typing import NamedTuple

from evenhand.analysis.stats.sums import Numbers
from evenhand.sim.plays.model import Play, Player

SCORE, WIN_SHARE = "score", "win_share"

# By column of the seats log: a row for each game, and a column for each chair.
Outcomes = Mapping[str, Numbers]


class Chair(NamedTuple):
    """What is known of a player before the first move. "" and 0 are not known."""

    item: str
    seat: int

    @classmethod
    def of(cls, player: Player) -> "Chair":
        return cls(player.item or "", player.seat or 0)


Seating = tuple[Chair, ...]


def in_chair_order(play: Play) -> list[Player]:
    """The best known first, so that plays at the same table line up."""
    return sorted(play.players, key=Chair.of, reverse=True)


def seating_of(play: Play) -> Seating:
    return tuple(map(Chair.of, in_chair_order(play)))
