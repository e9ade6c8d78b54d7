"""The kinds of subject that get a verdict: dealt items, picks, seats and bots."""

from collections.abc import Container
from enum import StrEnum

from evenhand.sim.base.names import plain, plural
from evenhand.sim.game import GameSpec


class Kind(StrEnum):
    """What can be too strong or too weak. Each is also the name of the column that lists them."""

    DEALT = "dealt"
    PICKED = "picked"
    SEAT = "seat"
    BOT = "bot"

    @property
    def table(self) -> str:
        return self.value if self in NAMED_BY_GAME else plural(self.value)

    def key(self, game: GameSpec) -> str:
        """The game's name for this kind in column names and options, such as "bonus_tile"."""
        return {Kind.DEALT: game.rules.dealt, Kind.PICKED: game.rules.picked}.get(self, self.value)

    def noun(self, game: GameSpec) -> str:
        """The game's name for this kind in a sentence, such as "bonus tile"."""
        return plain(self.key(game))


# What every seat has exactly one of, so that win shares can be compared with a fair share.
SEATED = (Kind.DEALT, Kind.SEAT)
# Each game has its own noun for these, such as "wonder" and "token".
NAMED_BY_GAME = (Kind.DEALT, Kind.PICKED)


def seated_in(game: GameSpec) -> list[Kind]:
    """The `SEATED` kinds that the game has."""
    return [kind for kind in SEATED if kind.key(game)]


def seated(tables: Container[str], prefix: str = "") -> list[Kind]:
    """The `SEATED` kinds that have a table."""
    return [kind for kind in SEATED if prefix + kind.table in tables]
