"""Tables have fixed names inside evenhand, and take a game's nouns once, on the way out."""

from collections.abc import Container, Mapping

import pandas as pd

from evenhand.analysis.subjects import NAMED_BY_GAME, Kind
from evenhand.sim.base.names import plural
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

_VERDICTS = f"{Kind.PICKED}_verdicts"


def _table_name(game: GameSpec, name: str, taken: Container[str]) -> str:
    """`dealt` becomes `wonders`, `panel_dealt` `panel_wonders`, `dealt_points` `wonder_points`."""
    for kind in NAMED_BY_GAME:
        start, found, end = name.partition(kind)
        if found:
            noun = kind.key(game) if end else plural(kind.key(game))
            is_taken = start + noun + end in taken
            if is_taken or (name == Kind.PICKED and game.rules.dealt == game.rules.picked):
                return f"{start}{kind}_{noun}{end}"
            return start + noun + end
    return name


def _columns(game: GameSpec, table: pd.DataFrame) -> list[str]:
    names = [str(name) for name in table.columns]
    for kind in NAMED_BY_GAME:
        if kind in names and (key := kind.key(game)) != kind:
            names[names.index(kind)] = f"{kind}_{key}" if key in names else key
    return names


def with_nouns(game: GameSpec, tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The tables as users get them. A name that is taken gets `dealt_` or `picked_` in front."""
    if game.rules.picks_are_cards and (strong := tables.get(f"{EXPERT}_{_VERDICTS}")) is not None:
        # A script overlooks most cards, so the verdicts that users get first are `expert`'s.
        tables = {**tables, f"everyday_{_VERDICTS}": tables[_VERDICTS], _VERDICTS: strong}
    return {
        _table_name(game, name, tables.keys() - {name}): table.set_axis(
            _columns(game, table), axis=1
        )
        for name, table in tables.items()
        if game.rules.picked or Kind.PICKED not in name
    }
