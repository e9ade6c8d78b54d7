"""Tables have fixed names inside evenhand, and take a game's nouns once, on the way out."""

from collections.abc import Container, Mapping
from enum import StrEnum

import pandas as pd

from evenhand.sim.base.names import plain, plural
from evenhand.sim.game import Game


class Kind(StrEnum):
    """What can be too strong or too weak. Each is also the name of the column that lists them."""

    DEALT = "dealt"
    PICKED = "picked"
    SEAT = "seat"
    BOT = "bot"

    @property
    def table(self) -> str:
        return self.value if self in _RENAMED else plural(self.value)

    def key(self, game: Game) -> str:
        """As in column names and options: "bonus_tile"."""
        return {Kind.DEALT: game.dealt, Kind.PICKED: game.picked}.get(self, self.value)

    def noun(self, game: Game) -> str:
        """As in a sentence: "bonus tile"."""
        return plain(self.key(game))


# What every seat has exactly one of, so that win shares can be compared with a fair share.
SEATED = (Kind.DEALT, Kind.SEAT)
_RENAMED = (Kind.DEALT, Kind.PICKED)


def seated_in(game: Game) -> list[Kind]:
    """Those of `SEATED` that a game has."""
    return [kind for kind in SEATED if kind.key(game)]


def seated(tables: Container[str], prefix: str = "") -> list[Kind]:
    """Those of `SEATED` that have a table."""
    return [kind for kind in SEATED if prefix + kind.table in tables]


def _table_name(game: Game, name: str, taken: Container[str]) -> str:
    """`dealt` becomes `wonders`, `panel_dealt` `panel_wonders`, `dealt_points` `wonder_points`."""
    for kind in _RENAMED:
        start, found, end = name.partition(kind)
        if found:
            noun = kind.key(game) if end else plural(kind.key(game))
            clash = start + noun + end in taken or (name == Kind.PICKED and _one_noun(game))
            return start + f"{kind}_" * clash + noun + end
    return name


def _one_noun(game: Game) -> bool:
    return game.dealt == game.picked


def _columns(game: Game, table: pd.DataFrame) -> list[str]:
    names = [str(name) for name in table.columns]
    for kind in _RENAMED:
        if kind in names and (key := kind.key(game)) != kind:
            names[names.index(kind)] = f"{kind}_{key}" if key in names else key
    return names


def with_nouns(game: Game, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The tables as users get them. A name that is taken gets `dealt_` or `picked_` in front."""
    return {
        _table_name(game, name, tables.keys() - {name}): table.set_axis(
            _columns(game, table), axis=1
        )
        for name, table in tables.items()
        if game.picked or Kind.PICKED not in name
    }
