"""Knobs: the keys that `tune` may edit, and how far."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import reduce
from typing import Any

from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules, change_rules, flat, game_of
from evenhand.sim.rules.table_sizes import is_sizes_key, span_of
from evenhand.sim.schema.keys import PLAYERS, dotted, sizes_in, split_at, split_key
from evenhand.sim.schema.merging import KeySpec, find_name

MAX_KNOBS = 300
# How many steps a knob may move either way, and how many it is first tried at.
_VP_REACH, _OTHER_REACH = 10, 3
_VP_PROBE, _OTHER_PROBE = 2, 1

Patterns = str | Sequence[str] | None


@dataclass(frozen=True)
class Knob:
    """A number that can move by steps, or a switch, which one step sets to `other`."""

    key: str
    # The key without any table size in front.
    inner: str
    value: Any
    # The changes allowed, in steps, and those that are played first to measure the knob's effect.
    changes: range
    probes: tuple[int, ...]
    other: bool | str | None = None
    # What a change of 1 adds to the value.
    step: int = 1

    @property
    def is_vp(self) -> bool:
        return self.other is None and is_vp(self.key)


def knob_settings(rules: Rules, knobs: Sequence[Knob], changes: Sequence[int]) -> dict[str, Any]:
    """The new value of each changed key. A change at one table size adds to one at all sizes."""
    game = game_of(rules)
    chosen = [(knob, steps) for knob, steps in zip(knobs, changes, strict=True) if steps]
    common = {knob.key: steps for knob, steps in chosen if not _is_sized(game, knob.key)}
    settings = {}
    for knob, steps in chosen:
        if _is_sized(game, knob.key) and knob.key not in flat(rules):
            steps += common.get(_without_size(game, knob.key), 0)
        settings[knob.key] = knob.value + knob.step * steps if knob.other is None else knob.other
    return settings


def _is_below(key: str, tables: Iterable[str]) -> bool:
    return f"{key}.".startswith(tuple(f"{table}." for table in tables))


def picks_of(rules: Rules, keys: Iterable[str]) -> list[str]:
    """The picked items that any of these keys belongs to."""
    game, model = game_of(rules), rules.model
    inner = [_without_size(game, key) for key in keys]
    items = game.rules.picked_items(model)
    return [
        i for i in items if any(_is_below(key, game.experiments.keys_of(model, i)) for key in inner)
    ]


def picks_touched(rules: Rules, baseline: Rules) -> list[str]:
    """The picked items that differ between two sets of rules, or that only one has."""
    keys = rules.changes(baseline)
    return list(dict.fromkeys(picks_of(baseline, keys) + picks_of(rules, keys)))


def is_for_empty_seat(key: str, players: int) -> bool:
    table, _, below = key.partition(".")
    seat = below.partition(".")[0]
    return table == "seats" and seat.isdecimal() and int(seat) > players


def is_vp(key: str) -> bool:
    return "vp" in split_key(key)[-1].split("_")


def _is_match(game: GameSpec, typed: list[str], key: str) -> bool:
    """Whether a pattern matches a key or a table above it. * stands for any name."""
    parts = split_key(key)
    return len(typed) <= len(parts) and all(
        fnmatchcase(normalized(part), normalized(word)) or find_name(word, [part], game.aliases)
        for word, part in zip(typed, parts, strict=False)
    )


def _other_values(game: GameSpec, key: str, value: Any) -> list[Any]:
    """What a switch could be instead."""
    if not isinstance(value, str):
        return [not value] if isinstance(value, bool) else []
    spec = reduce(KeySpec.child, split_key(_without_size(game, key)), KeySpec.of(game.rules.schema))
    return [choice for choice in spec.choices if choice != value]


def _editable_keys(rules: Rules, typed: list[str], is_lock: bool) -> list[str]:
    """The keys that a pattern may match.

    A switch must be named outright, and so must a pick's number that is 0, other than its `vp`.
    Changing either would give a component an effect that it never had.
    """
    game = game_of(rules)
    items = game.rules.picked_items(rules.model)
    picks = [key for item in items for key in game.experiments.keys_of(rules.model, item)]

    def is_editable(key: str, value: Any) -> bool:
        parts = split_key(key)
        is_named = is_lock or (len(typed) == len(parts) and "*" not in typed[-1])
        if type(value) is not int:
            return is_named and bool(_other_values(game, key, value))
        return is_named or bool(value) or parts[-1] == "vp" or not _is_below(key, picks)

    return [key for key, value in flat(rules).items() if is_editable(key, value)]


def _matches(rules: Rules, pattern: str, counts: Sequence[int], option: str) -> list[str]:
    """The keys that a pattern matches, each replaced by any override at these table sizes."""
    game, typed, above = game_of(rules), split_key(pattern), ""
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
    is_lock = option == "--lock"
    numbers = [(key, n) for n in counts for key in _editable_keys(rules.at(n), typed, is_lock)]
    keys = [
        above + key if above else rules.deciding_key(key, count)
        for key, count in numbers
        if _is_match(game, typed, key)
    ]
    if not above:
        whole = (key for key, value in flat(rules).items() if type(value) is int)
        keys += [key for key in whole if _is_sized(game, key) and _is_match(game, typed, key)]
    if not keys:
        depth = len(typed)
        prefixes = dict.fromkeys(above + ".".join(split_key(key)[:depth]) for key, _ in numbers)
        raise InputError(f"{option}: {unknown('number or switch', pattern.strip(), prefixes)}")
    return keys


def _all_matches(rules: Rules, patterns: Patterns, counts: Sequence[int], option: str) -> list[str]:
    texts = [patterns] if isinstance(patterns, str) else patterns or []
    each = (pattern for text in texts for pattern in split_at(",", text))
    return list(dict.fromkeys(k for one in each for k in _matches(rules, one, counts, option)))


def keys_matching(
    rules: Rules, patterns: Patterns, players: Sequence[int], option: str
) -> list[str]:
    """The keys that an option's patterns match, without any table size in front."""
    return [
        _without_size(game_of(rules), key) for key in _all_matches(rules, patterns, players, option)
    ]


def _is_sized(game: GameSpec, key: str) -> bool:
    return is_sizes_key(game, split_key(key)[0])


def _without_size(game: GameSpec, key: str) -> str:
    return dotted(split_key(key)[2:]) if _is_sized(game, key) else key


def sizes_moved(rules: Rules, key: str, sizes: Iterable[int]) -> list[int]:
    """Those of the table sizes at which an edit to this key would take effect."""
    game = game_of(rules)
    inner = _without_size(game, key)
    sizes = [players for players in sizes if not is_for_empty_seat(inner, players)]
    if _is_sized(game, key):
        return [players for players in sizes if players in sizes_in(split_key(key)[1])]
    return [players for players in sizes if rules.deciding_key(key, players) == key]


def is_valid(rules: Rules, key: str, value: Any) -> bool:
    try:
        change_rules(rules, set={key: value})
    except InputError:
        return False
    return True


def _farthest(rules: Rules, key: str, value: int, way: int, reach: int) -> int:
    """The most steps, up to `reach`, that the rules allow. It bisects, since checks are slow."""

    def is_refused(step: int) -> bool:
        return not is_valid(rules, key, value + way * step)

    if not reach or not is_refused(reach):
        return reach
    return 0 if is_refused(1) else bisect_left(range(1, reach), True, key=is_refused)


def _knob(rules: Rules, key: str, value: int) -> Knob:
    inner = _without_size(game_of(rules), key)
    own_step = game_of(rules).experiments.knob_step(inner)
    step, is_wide = own_step or 1, bool(own_step) or is_vp(key)
    steps = abs(value) // step
    reach, probe = (max(_VP_REACH, steps), _VP_PROBE) if is_wide else (_OTHER_REACH, _OTHER_PROBE)
    # A printed number stays non-negative. A seat's start may be a handicap.
    may_go_below = inner.startswith("seats.") or value < 0
    down = _farthest(rules, key, value, -step, reach if may_go_below else min(reach, steps))
    up = _farthest(rules, key, value, step, reach)
    probes = tuple(change for change in (-min(probe, down), min(probe, up)) if change)
    return Knob(key, inner, value, range(-down, up + 1), probes, step=step)


def _knobs_at(rules: Rules, key: str) -> list[Knob]:
    if type(value := rules[key]) is int:
        return [_knob(rules, key, value)]
    inner, others = _without_size(game_of(rules), key), _other_values(game_of(rules), key, value)
    valid = (each for each in others if is_valid(rules, key, each))
    return [Knob(key, inner, value, range(2), (1,), each) for each in valid]


def knobs_of(
    rules: Rules, named: Patterns, locked: Patterns, players: int | Sequence[int]
) -> list[Knob]:
    """The knobs that `named` matches and `locked` does not, at one table size or several."""
    game, counts = game_of(rules), [players] if isinstance(players, int) else players
    if not named and not game.experiments.knobs:
        raise InputError(f"{game.title} has no usual knobs; name the keys to edit with --knob")
    wanted = _all_matches(rules, named or game.experiments.knobs, counts, "--knob")
    frozen = set(_all_matches(rules, locked, counts, "--lock"))

    def is_free(key: str) -> bool:
        own = sizes_in(split_key(key)[1]) if _is_sized(game, key) else counts
        most, inner = max(set(own) & set(counts), default=0), _without_size(game, key)
        return bool(most) and not {key, inner} & frozen and not is_for_empty_seat(inner, most)

    keys = list(filter(is_free, wanted))
    if len(keys) > MAX_KNOBS:
        these = quoted(named) if named else f"the default of {game.title}"
        raise InputError(f"--knob: {these} covers {len(keys)} keys; the limit is {MAX_KNOBS}")
    knobs = [knob for key in keys for knob in _knobs_at(rules, key) if knob.probes]
    if not knobs:
        raise InputError("no knob is left to turn; lock fewer keys, or name others with --knob")
    return knobs


def without_basic_cards(rules: Rules, knobs: Iterable[Knob], players: int) -> list[Knob]:
    """The knobs, less those of the cards that their author has fixed as basic."""
    game = game_of(rules)
    cards = (
        game.experiments.cards(rules.at(players).model, players)
        if game.rules.picks_are_cards
        else {}
    )
    basic = [name for name, card in cards.items() if card.is_basic]
    tables = [key for name in basic for key in game.experiments.keys_of(rules.model, name)]
    return [knob for knob in knobs if not _is_below(knob.inner, tables)]
