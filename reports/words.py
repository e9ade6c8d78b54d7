"""Numbers as a reader wants them."""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import pandas as pd

from evenhand import __version__
from evenhand.analysis.nouns import Kind
from evenhand.sim.base.names import label, listed, plural
from evenhand.sim.game import Game

NOTHING = "n/a"
LAST = "last"
FOOTER = f"Made with evenhand {__version__}, which is not affiliated with the game's publisher."


def records(table: pd.DataFrame) -> list[Any]:
    """A table's rows, with its columns as attributes."""
    return list(table.itertuples(index=False))


def percent(share: float, digits: int = 1) -> str:
    return NOTHING if math.isnan(share) else f"{100 * share:.{digits}f}%"


def signed(value: float, digits: int = 1) -> str:
    return NOTHING if math.isnan(value) else f"{value:+z.{digits}f}"


def points(change: float, digits: int = 1) -> str:
    """A change of share, in percentage points."""
    return signed(100 * change, digits)


def share_interval(row: Any) -> str:
    return NOTHING if math.isnan(row.low) else f"{100 * row.low:.1f} to {100 * row.high:.1f}"


def with_margin(row: Any) -> str:
    return f"{100 * row.estimate:.1f} ±{100 * (row.high - row.low) / 2:.1f}"


def roughly(row: Any) -> str:
    """A share, with its margin if that is large enough to matter."""
    margin: float = 100 * (row.high - row.low) / 2
    return percent(row.estimate) + f" ±{margin:.0f}" * (margin >= 1)


def change_interval(row: Any, digits: int = 1) -> str:
    if math.isnan(row.low):
        return NOTHING
    return f"{points(row.low, digits)} to {points(row.high, digits)}"


def at_players(counts: Iterable[int]) -> str:
    """As "2 and 4 to 7 players"."""
    spans = []
    for _, run in groupby(enumerate(sorted(set(counts))), lambda pair: pair[1] - pair[0]):
        numbers = [str(count) for _, count in run]
        spans += [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 2 else numbers
    return f"{listed(spans)} players"


def vp_margin(row: Any) -> float:
    """NaN if the interval runs off the VP scale."""
    sides = (row.vp - row.vp_low, row.vp_high - row.vp)
    return math.nan if any(map(math.isnan, sides)) else float(max(sides))


def _vp_digits(row: Any) -> int:
    return int(vp_margin(row) < 1)


def in_vp(row: Any) -> str:
    """For a table: with a decimal only if the margin is under one VP."""
    return "" if math.isnan(row.vp) else signed(row.vp, _vp_digits(row))


def vp_amount(row: Any, way: int = 1) -> str:
    """As "1.5 ±0.3 VP" or "6 ±2 VP"."""
    digits = _vp_digits(row)
    margin = f" ±{vp_margin(row):.{digits}f}" * (vp_margin(row) >= 0.05)
    return f"{way * row.vp:z.{digits}f}{margin} VP"


def phrase(game: Game, item: str, opens: bool = False) -> str:
    """A dealt item in a sentence, or where it `opens` one."""
    words = game.dealt_phrase
    return (words[0].upper() + words[1:] if opens else words).format(label(item))


def heading(game: Game, kind: Kind) -> str:
    """As "Bonus tiles"."""
    return label(plural(kind.key(game)))


def subject_name(subject: str, value: Any) -> str:
    if subject != "seat":
        return label(str(value))
    return "The last seat" if value == LAST else f"Seat {value}"


def toml_value(value: Any) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "[" + ",".join(map(toml_value, value)) + "]"
    return "{...}" if isinstance(value, Mapping) else str(value)


def changes_text(changes: Mapping[str, Any], most: int = 8) -> str:
    shown = [f"{key}={toml_value(value)}" for key, value in list(changes.items())[:most]]
    return ", ".join(shown) + (f" and {len(changes) - most} more" if len(changes) > most else "")
