"""Numbers and names, as they are written in sentences and tables."""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from evenhand import __version__
from evenhand.analysis.findings.finding import Finding, Pattern, Subject
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.sim.base.names import label, listed, plain, plural
from evenhand.sim.game import GameSpec

NOTHING = "n/a"
FOOTER = f"Made with evenhand {__version__}, which is not affiliated with the game's publisher."
_MOST_MENTIONED = 4


def percent(share: float, digits: int = 1) -> str:
    return NOTHING if math.isnan(share) else f"{100 * share:.{digits}f}%"


def signed(value: float, digits: int = 1) -> str:
    return NOTHING if math.isnan(value) else f"{value:+z.{digits}f}"


def pp(change: float, digits: int = 1) -> str:
    """A change of share, in percentage points."""
    return signed(100 * change, digits)


def percentage_points(gap: float) -> str:
    """The size of a gap between shares, within a sentence."""
    return f"{100 * abs(gap):.1f} percentage points"


def share_interval(row: Any) -> str:
    return NOTHING if math.isnan(row.low) else f"{100 * row.low:.1f} to {100 * row.high:.1f}"


def with_margin(row: Any) -> str:
    return f"{100 * row.estimate:.1f} ±{100 * Estimate.of(row).half_width:.1f}"


def roughly(share: Estimate) -> str:
    """A share, with its margin if that is large enough to matter."""
    margin = 100 * share.half_width
    return percent(share.value) + (f" ±{margin:.0f} pp" if margin >= 1 else "")


def signed_interval(row: Any, digits: int = 1) -> str:
    return f"{signed(row.low, digits)} to {signed(row.high, digits)}"


def change_interval(row: Any, digits: int = 1) -> str:
    if math.isnan(row.low):
        return NOTHING
    return f"{pp(row.low, digits)} to {pp(row.high, digits)}"


def at_players(counts: Iterable[int]) -> str:
    """As "2 and 4 to 7 players"."""
    spans = []
    for _, run in groupby(enumerate(sorted(set(counts))), lambda pair: pair[1] - pair[0]):
        numbers = [str(count) for _, count in run]
        spans += [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 2 else numbers
    return f"{listed(spans)} players"


def _vp_digits(vp: Estimate) -> int:
    return int(vp.margin < 1 or abs(vp.value) < 1)


def in_vp(vp: Estimate) -> str:
    """For a table: with a decimal only if the margin, or the figure itself, is under one VP."""
    return "" if math.isnan(vp.value) else signed(vp.value, _vp_digits(vp))


def vp_amount(vp: Estimate, way: int = 1) -> str:
    """As "1.5 ±0.3 VP" or "6 ±2 VP"."""
    digits = _vp_digits(vp)
    margin = f" ±{vp.margin:.{digits}f}" if vp.margin >= 0.05 else ""
    return f"{way * vp.value:z.{digits}f}{margin} VP"


def figure_of(finding: Finding) -> str:
    """A pick's worth, or anything else's win share."""
    is_pick = finding.subject.kind is Kind.PICKED
    return f"{finding.size.value:z.1f} VP" if is_pick else percent(finding.size.value)


def some_of(names: list[str], most: int) -> str:
    """As "a, b and 3 more"."""
    rest = len(names) - most
    return listed(names if rest < 2 else [*names[:most], f"{rest} more"])


def plain_vp(name: str) -> str:
    """`cat_vp` within a sentence: "cat VP"."""
    return " ".join("VP" if word == "vp" else word for word in name.split("_"))


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def phrase(game: GameSpec, item: str, opens: bool = False) -> str:
    """A dealt item in a sentence, or where it `opens` one."""
    words = game.text.dealt_phrase
    return (words[0].upper() + words[1:] if opens else words).format(label(item))


def heading(game: GameSpec, kind: Kind) -> str:
    """As "Bonus tiles"."""
    return label(plural(kind.key(game)))


def subject_name(kind: Kind, name: object, last: bool = False) -> str:
    """For a table or a chart."""
    if kind is not Kind.SEAT:
        return label(str(name))
    return "The last seat" if last else f"Seat {name}"


def in_sentence(game: GameSpec, subject: Subject, opens: bool = False) -> str:
    """A subject in a sentence, or where it `opens` one."""
    if subject.kind is Kind.DEALT:
        return phrase(game, str(subject.name), opens)
    name = subject_name(*subject)
    if subject.kind is Kind.PICKED:
        return f"{'The' if opens else 'the'} {name} {plain(game.rules.picked)}"
    return name.lower() if subject.kind is Kind.SEAT and not opens else name


def mentions(game: GameSpec, found: list[Pattern]) -> str:
    """As "seat 1 (2 and 3 players) and seat 2 (4 players)"."""
    names = [f"{in_sentence(game, each.subject)} ({at_players(each.sizes)})" for each in found]
    return some_of(names, _MOST_MENTIONED)


def problem_opening(game: GameSpec, problem: Pattern) -> str:
    """As "Giza is too weak at 3 and 4 players. At 4 players it", to go on with its figures."""
    name = in_sentence(game, problem.subject, opens=True)
    it = f"At {problem.worst.players} players it" if len(problem.sizes) > 1 else "It"
    return f"{name} is too {problem.verdict} at {at_players(problem.sizes)}. {it}"


def verdict_change(before: object, after: object) -> str:
    return f"stays {after}" if before == after else f"goes from {before} to {after}"


def toml_value(value: Any) -> str:
    """A value as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "[" + ",".join(map(toml_value, value)) + "]"
    return "{...}" if isinstance(value, Mapping) else str(value)
