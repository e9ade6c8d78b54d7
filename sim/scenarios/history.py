"""What a network has practised, and what it is told of the rules in force.

Beside the rows of a game's features, a network has one for each key that its practice varied, one
for each pick that it could be banned from, and one for each set of rules. None of these changes
during a game.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from evenhand.sim.base.errors import normalized
from evenhand.sim.rules.knobs import is_for_empty_seat
from evenhand.sim.rules.ruleset import Rules, game_of
from evenhand.sim.schema.keys import leaves, split_key


@dataclass(frozen=True)
class VariedKey:
    """A number that practice moved from `value` by `least` to `most` steps, or set to `other`."""

    key: str
    value: bool | int | str
    least: int
    most: int
    step: int = 1
    other: bool | str | None = None

    @property
    def row(self) -> str:
        return self.key if self.other is None else f"{self.key}={self.other}"

    def after(self, steps: int) -> Any:
        return int(self.value) + steps * self.step if self.other is None else self.other

    def reaches(self, value: Any) -> bool:
        if self.other is not None:
            return bool(value == self.other)
        return type(value) is int and self.after(self.least) <= value <= self.after(self.most)

    def steps_to(self, value: Any) -> int:
        """The steps to the nearest value that was practised."""
        if self.other is not None or type(value) is not int:
            return int(self.reaches(value))
        return max(self.least, min(round((value - int(self.value)) / self.step), self.most))


@dataclass(frozen=True)
class Challenge:
    """The win share that a bot gained by learning only to beat this one, in its best seat."""

    players: int
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class TrainingHistory:
    game: str
    feature_version: int
    players: Annotated[list[int], Field(min_length=1)]
    # Each set of rules, as its changes to the published game.
    rules: list[dict[str, Any]]
    games: int
    edition: int = 0
    # For each set of rules, the keys that were varied around it.
    varied: list[list[VariedKey]] = field(default_factory=list)
    # The picks that it was given for free, and was banned from.
    picks: list[str] = field(default_factory=list)
    # Whether it draws its moves by their probabilities, and does not always play the best.
    mixes: bool = False
    challenges: list[Challenge] = field(default_factory=list)

    @property
    def rows(self) -> list[str]:
        """The names of the network's rows that follow those of the game's features."""
        keys = dict.fromkeys(each.row for own in self.varied for each in own)
        return [*keys, *map(_ban_row, self.picks), *map(rules_row, range(len(self.varied)))]

    def never_varied(self, keys: Iterable[str]) -> list[str]:
        varied = {each.key for own in self.varied for each in own}
        in_play = (key for key in keys if not is_for_empty_seat(key, max(self.players)))
        return [key for key in dict.fromkeys(in_play) if key not in varied]

    def _nearest(self, rules: Rules, players: int) -> tuple[int, int]:
        """The set of rules that is most like these, and how many keys lie outside its practice."""
        changes, tree, found = _single_values(rules.changes()), rules.to_dict(), []
        for index, own in enumerate(map(_single_values, self.rules)):
            differing = {key for key in own | changes if own.get(key) != changes.get(key)}
            differing = {key for key in differing if not is_for_empty_seat(key, players)}
            differing = {key for key in differing if not game_of(rules).rules.is_note(key)}
            varied = self.varied[index] if self.varied else []
            moved = (each for each in varied if each.key in differing)
            met = {each.key for each in moved if each.reaches(_value_at(tree, each.key))}
            met |= {key for key in differing if _is_plain_head_start(rules, tree, key)}
            found.append((len(differing - met), len(differing), index))
        unmet, _, index = min(found)
        return index, unmet

    def includes(self, rules: Rules, players: int, bans: Collection[str] = ()) -> bool:
        if self.edition != game_of(rules).learning.edition or players not in self.players:
            return False
        _, unmet = self._nearest(rules.at(players), players)
        return not unmet and set(bans) <= set(map(normalized, self.picks))

    def told(self, rules: Rules, players: int, bans: Collection[str] = ()) -> dict[int, int]:
        """What the network is told before a game: an amount, by the index of each of `rows`."""
        if not self.varied:
            return {}
        rules = rules.at(players)
        tree, index = rules.to_dict(), self._nearest(rules, players)[0] if self.rules[1:] else 0
        amounts = {own.row: own.steps_to(_value_at(tree, own.key)) for own in self.varied[index]}
        amounts |= dict.fromkeys([*map(_ban_row, bans), rules_row(index)], 1)
        return {row: amounts[name] for row, name in enumerate(self.rows) if amounts.get(name)}


def _value_at(tree: Any, key: str) -> Any:
    """The value of a dotted key, or None. A large game's keys take too long to list them all."""
    for name in split_key(key):
        tree = tree.get(name) if isinstance(tree, dict) else None
    return tree


def _is_plain_head_start(rules: Rules, tree: Any, key: str) -> bool:
    names, most = split_key(key), game_of(rules).learning.plain_head_start
    if not most or (names[0], names[-1]) != ("seats", "vp"):
        return False
    return bool(abs(_value_at(tree, key) or 0) <= most)


def _ban_row(item: str) -> str:
    return f"no {normalized(item)}"


def rules_row(index: int) -> str:
    return f"rules {index}"


def _single_values(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with each new table spelled out key by key."""
    values: dict[str, Any] = {}
    for key, value in changes.items():
        if value and isinstance(value, dict):
            values |= {f"{key}.{below}": each for below, each in leaves(value)}
        else:
            values[key] = value
    return values
