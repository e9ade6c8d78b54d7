"""The keys that `tune` may edit, and how far."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from evenhand.sim.base.errors import InputError, folded, quoted, unknown
from evenhand.sim.registry import find_game
from evenhand.sim.rules.keys import split_key
from evenhand.sim.rules.ruleset import Rules, change_rules, flat

MAX_KNOBS = 300
_VP_REACH, _OTHER_REACH = 10, 3
_VP_PROBE, _OTHER_PROBE = 2, 1

Patterns = str | Sequence[str] | None


@dataclass(frozen=True)
class Knob:
    key: str
    value: int
    # The changes that it may be given, and those played first to learn what it does.
    changes: range
    probes: tuple[int, ...]

    @property
    def is_vp(self) -> bool:
        return _is_vp(self.key)


def _is_vp(key: str) -> bool:
    return "vp" in split_key(key)[-1].split("_")


def _matches(rules: Rules, patterns: Patterns, option: str) -> list[str]:
    """A pattern also covers all that is below it; * stands for any name."""
    aliases = find_game(rules.game).aliases
    numbers = {key: split_key(key) for key, value in flat(rules).items() if type(value) is int}

    def covers(typed: list[str], parts: list[str]) -> bool:
        return len(typed) <= len(parts) and all(
            fnmatchcase(folded(part), folded(word)) or aliases.get(folded(word)) == part
            for word, part in zip(typed, parts, strict=False)
        )

    found = []
    for text in [patterns] if isinstance(patterns, str) else patterns or []:
        for pattern in text.split(","):
            keys = [key for key, parts in numbers.items() if covers(split_key(pattern), parts)]
            if not keys:
                depth = len(split_key(pattern))
                prefixes = dict.fromkeys(".".join(parts[:depth]) for parts in numbers.values())
                raise InputError(
                    f"{option}: {unknown('whole-number key', pattern.strip(), prefixes)}"
                )
            found += keys
    return list(dict.fromkeys(found))


def _is_valid(rules: Rules, key: str, value: int) -> bool:
    try:
        change_rules(rules, set={key: value})
    except InputError:
        return False
    return True


def _knob(rules: Rules, key: str, value: int) -> Knob:
    reach, probe = (
        (max(_VP_REACH, abs(value)), _VP_PROBE) if _is_vp(key) else (_OTHER_REACH, _OTHER_PROBE)
    )
    # A printed number stays non-negative. A seat's start may be a handicap.
    down, up = reach if key.startswith("seats.") or value < 0 else min(reach, value), reach
    while down and not _is_valid(rules, key, value - down):
        down -= 1
    while up and not _is_valid(rules, key, value + up):
        up -= 1
    probes = tuple(change for change in (-min(probe, down), min(probe, up)) if change)
    return Knob(key, value, range(-down, up + 1), probes)


def knobs_of(rules: Rules, named: Patterns, locked: Patterns, most_players: int) -> list[Knob]:
    game = find_game(rules.game)
    if not named and not game.knobs:
        raise InputError(f"{game.title} has no usual knobs; name the keys to edit with --knob")
    wanted = _matches(rules, named or game.knobs, "--knob")
    frozen, values = set(_matches(rules, locked, "--lock")), flat(rules)
    empty_seats = tuple(f"seats.{seat}." for seat in range(most_players + 1, 100))
    keys = [key for key in wanted if key not in frozen and not key.startswith(empty_seats)]
    if len(keys) > MAX_KNOBS:
        raise InputError(
            f"--knob: {quoted(named)} covers {len(keys)} keys; the limit is {MAX_KNOBS}"
        )
    knobs = [knob for key in keys if (knob := _knob(rules, key, values[key])).probes]
    if not knobs:
        raise InputError("no knob is left to turn; lock fewer keys, or name others with --knob")
    return knobs
