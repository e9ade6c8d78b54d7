"""The keys that `tune` may edit, and how far."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from evenhand.sim.base.errors import InputError, folded, quoted, unknown
from evenhand.sim.game import Game
from evenhand.sim.registry import find_game
from evenhand.sim.rules.keys import split_at, split_key
from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.model import dotted
from evenhand.sim.rules.ruleset import Rules, change_rules, flat
from evenhand.sim.rules.table_sizes import PLAYERS, is_sizes_key, sizes_in, span_of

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


def _covers(game: Game, typed: list[str], key: str) -> bool:
    """A pattern also covers all that is below it; * stands for any name."""
    parts = split_key(key)
    return len(typed) <= len(parts) and all(
        fnmatchcase(folded(part), folded(word)) or find_name(word, [part], game.aliases)
        for word, part in zip(typed, parts, strict=False)
    )


def _numbers(rules: Rules) -> list[str]:
    return [key for key, value in flat(rules).items() if type(value) is int]


def _matches(rules: Rules, pattern: str, counts: Sequence[int], option: str) -> list[str]:
    """The keys that decide, at these table sizes, what a pattern covers."""
    game, typed, above = find_game(rules.game), split_key(pattern), ""
    if is_sizes_key(game, typed[0]) and typed[1:2] not in ([], ["*"]):
        try:
            span = span_of(game, typed[1])
        except InputError as error:
            raise InputError(f"{option}: {error}") from None
        above, typed = f"{PLAYERS}.{span}.", typed[2:]
        counts = [count for count in counts if count in sizes_in(span)]
        if not counts and option == "--knob":
            raise InputError(f"{option}: {pattern.strip()} is for a table size that is not tuned")
        counts = counts or sizes_in(span)
    numbers = [(key, count) for count in counts for key in _numbers(rules.at(count))]
    keys = [
        above + key if above else rules.deciding_key(key, count)
        for key, count in numbers
        if _covers(game, typed, key)
    ]
    if not above:
        keys += [
            key for key in _numbers(rules) if _is_sized(game, key) and _covers(game, typed, key)
        ]
    if not keys:
        depth = len(typed)
        prefixes = dict.fromkeys(above + ".".join(split_key(key)[:depth]) for key, _ in numbers)
        raise InputError(f"{option}: {unknown('whole-number key', pattern.strip(), prefixes)}")
    return keys


def _all_matches(rules: Rules, patterns: Patterns, counts: Sequence[int], option: str) -> list[str]:
    texts = [patterns] if isinstance(patterns, str) else patterns or []
    each = (pattern for text in texts for pattern in split_at(",", text))
    return list(dict.fromkeys(k for one in each for k in _matches(rules, one, counts, option)))


def _is_sized(game: Game, key: str) -> bool:
    return is_sizes_key(game, split_key(key)[0])


def _at_any_size(game: Game, key: str) -> str:
    return dotted(split_key(key)[2:]) if _is_sized(game, key) else key


def _is_valid(rules: Rules, key: str, value: int) -> bool:
    try:
        change_rules(rules, set={key: value})
    except InputError:
        return False
    return True


def _farthest(rules: Rules, key: str, value: int, way: int, reach: int) -> int:
    """The longest step within `reach` that the rules allow. Each try checks them whole."""

    def is_refused(step: int) -> bool:
        return not _is_valid(rules, key, value + way * step)

    if not reach or not is_refused(reach):
        return reach
    return 0 if is_refused(1) else bisect_left(range(1, reach), True, key=is_refused)


def _knob(rules: Rules, key: str, value: int) -> Knob:
    reach, probe = (
        (max(_VP_REACH, abs(value)), _VP_PROBE) if _is_vp(key) else (_OTHER_REACH, _OTHER_PROBE)
    )
    # A printed number stays non-negative. A seat's start may be a handicap.
    is_seats = _at_any_size(find_game(rules.game), key).startswith("seats.")
    down = _farthest(rules, key, value, -1, reach if is_seats or value < 0 else min(reach, value))
    up = _farthest(rules, key, value, 1, reach)
    probes = tuple(change for change in (-min(probe, down), min(probe, up)) if change)
    return Knob(key, value, range(-down, up + 1), probes)


def knobs_of(
    rules: Rules, named: Patterns, locked: Patterns, players: int | Sequence[int]
) -> list[Knob]:
    """For tuning at one table size, or at several."""
    game, counts = find_game(rules.game), [players] if isinstance(players, int) else players
    if not named and not game.knobs:
        raise InputError(f"{game.title} has no usual knobs; name the keys to edit with --knob")
    wanted = _all_matches(rules, named or game.knobs, counts, "--knob")
    frozen = set(_all_matches(rules, locked, counts, "--lock"))

    def is_free(key: str) -> bool:
        own = sizes_in(split_key(key)[1]) if _is_sized(game, key) else counts
        most, inner = max(set(own) & set(counts), default=0), _at_any_size(game, key)
        empty_seats = tuple(f"seats.{seat}." for seat in range(most + 1, 100))
        return bool(most) and not {key, inner} & frozen and not inner.startswith(empty_seats)

    keys = list(filter(is_free, wanted))
    if len(keys) > MAX_KNOBS:
        raise InputError(
            f"--knob: {quoted(named)} covers {len(keys)} keys; the limit is {MAX_KNOBS}"
        )
    knobs = [knob for key in keys if (knob := _knob(rules, key, rules[key])).probes]
    if not knobs:
        raise InputError("no knob is left to turn; lock fewer keys, or name others with --knob")
    return knobs
