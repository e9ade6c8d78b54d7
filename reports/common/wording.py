"""Subjects, table sizes and lists, as they are named in sentences and tables."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from evenhand.analysis.findings.finding import Pattern, Subject
from evenhand.analysis.subjects import Kind
from evenhand.sim.base.names import label, listed, plain, plural
from evenhand.sim.game import GameSpec

_MOST_MENTIONED = 4


def at_players(counts: Iterable[int]) -> str:
    """Table sizes in words, such as "2 and 4 to 7 players"."""
    spans = []
    for _, run in groupby(enumerate(sorted(set(counts))), lambda pair: pair[1] - pair[0]):
        numbers = [str(count) for _, count in run]
        spans += [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 2 else numbers
    return f"{listed(spans)} players"


def some_of(names: list[str], most: int) -> str:
    """List the first `most` names and count the rest: "a, b and 3 more"."""
    rest = len(names) - most
    return listed(names if rest < 2 else [*names[:most], f"{rest} more"])


def plain_vp(name: str) -> str:
    """A key in plain words: `cat_vp` becomes "cat VP"."""
    return " ".join("VP" if word == "vp" else word for word in name.split("_"))


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def phrase(game: GameSpec, item: str, opens: bool = False) -> str:
    """A dealt item's name within a sentence, capitalised if it `opens` the sentence."""
    words = game.text.dealt_phrase
    return (words[0].upper() + words[1:] if opens else words).format(label(item))


def heading(game: GameSpec, kind: Kind) -> str:
    """A kind's plural as a heading, such as "Bonus tiles"."""
    return label(plural(kind.key(game)))


def subject_name(kind: Kind, name: object, last: bool = False) -> str:
    """A subject's name for a table or a chart."""
    if kind is not Kind.SEAT:
        return label(str(name))
    return "The last seat" if last else f"Seat {name}"


def in_sentence(game: GameSpec, subject: Subject, opens: bool = False) -> str:
    """A subject's name within a sentence, capitalised if it `opens` the sentence."""
    if subject.kind is Kind.DEALT:
        return phrase(game, str(subject.name), opens)
    name = subject_name(*subject)
    if subject.kind is Kind.PICKED and not game.rules.picks_are_cards:
        return f"{'The' if opens else 'the'} {name} {plain(game.rules.picked)}"
    return name.lower() if subject.kind is Kind.SEAT and not opens else name


def mentions(game: GameSpec, found: list[Pattern]) -> str:
    """List subjects with their table sizes: "seat 1 (2 and 3 players) and seat 2 (4 players)"."""
    names = [f"{in_sentence(game, each.subject)} ({at_players(each.sizes)})" for each in found]
    return some_of(names, _MOST_MENTIONED)


def problem_opening(game: GameSpec, problem: Pattern) -> str:
    """The start of a problem's text: "Giza is too weak at 3 and 4 players. At 4 players it"."""
    name = in_sentence(game, problem.subject, opens=True)
    it = f"At {problem.worst.players} players it" if len(problem.sizes) > 1 else "It"
    return f"{name} is too {problem.verdict} at {at_players(problem.sizes)}. {it}"


def verdict_change(before: object, after: object) -> str:
    return f"stays {after}" if before == after else f"goes from {before} to {after}"


def toml_value(value: Any) -> str:
    """A value written as `--set` takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "[" + ",".join(map(toml_value, value)) + "]"
    return "{...}" if isinstance(value, Mapping) else str(value)
