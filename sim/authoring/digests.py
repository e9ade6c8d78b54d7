"""The digests by which stored runs and networks identify an authored game.

They are stored, so they must stay the same in every release and version of Python.
"""

import ast
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.fields import StateField, StateFields
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.source import Source, code_of, plain_tree
from evenhand.sim.authoring.text_values import TextValue
from evenhand.sim.base.digests import digest, digest_number
from evenhand.sim.jit.fingerprint import LIBRARIES, Freezer
from evenhand.sim.jit.linking import AnyFunction

_PACKAGE = __name__.partition(".")[0]


def _text(tree: ast.FunctionDef) -> list[str]:
    """A function's lines without `pass`, which is what `plain_tree` leaves of a print."""
    return [line for line in ast.unparse(tree).splitlines() if line.strip() != "pass"]


def _code_digest(source: Source, hooks: Mapping[AnyFunction, Any], names: Collection[str]) -> str:
    """A digest of each function that the hooks reach, and of every value that those read."""
    by_name = sorted((hook.__name__, own) for hook, own in hooks.items())
    reached: list[Any] = []

    def alias(value: Any) -> str | None:
        if not source.owns(value):
            return None
        if value not in reached:
            reached.append(value)
        return f"function {reached.index(value)}"

    freezer = Freezer(alias, {*LIBRARIES, _PACKAGE})
    parts: list[object] = [{name: alias(own) for name, own in by_name}]
    for function in reached:  # it grows as `alias` meets more functions
        tree = plain_tree(source.tree(function))
        parts.append([_text(tree), freezer.uses(function, code_of(tree), names)])
    return digest(parts)


def _meaning(limit: Any) -> object:
    if isinstance(limit, TextValue):
        return limit.digest()
    return sorted((name, int(number)) for name, number in limit.__members__.items())


def behaviour(
    game: Game,
    source: Source,
    hooks: Mapping[AnyFunction, Any],
    names: Collection[str],
    features: int,
) -> int:
    """A digest of all that decides play, so that no author has to raise a version number."""
    words = {
        key: _meaning(limit)
        for key, limit in sorted(game.limits.items())
        if not isinstance(limit, range)
    }
    declared: tuple[Any, ...] = features, game.longest_game, game.dealt, game.picked, words
    if game.takes != ():
        declared += (np.ravel(game.takes).tolist(),)
    return digest_number(_code_digest(source, hooks, names), declared)


class _Verbatim(str):
    """Text that `digest` takes as it stands, with no quotes."""

    def __repr__(self) -> str:
        return str(self)


def _field_text(field: StateField) -> _Verbatim:
    """A field as the text that is hashed, such as `Mark(holds=<Holds.FLAG: 3>, most=1, ...)`.

    This is a fixed format on which stored digests depend. It only imitates a `repr`, and refers to
    no class. Changing one character would invalidate stored runs and networks.
    """
    return _Verbatim(
        f"Mark(holds=<Holds.{field.digest_name}>, most={field.most!r}, "
        f"names=Names(axes={field.names.axes!r}), about={field.about!r}, length={field.length}, "
        f"is_per_seat={field.is_per_seat}, "
        f"seen_by=<SeenBy.{field.seen_by.name}: {field.seen_by.value}>){field.names.table}"
    )


def feature_version(
    groups: Iterable[StateFields], moves: MoveSpace, player_counts: range, is_simultaneous: bool
) -> int:
    """A digest of all that decides a network's inputs. The hashed text is a fixed format."""
    fields = [{name: _field_text(field) for name, field in group.items()} for group in groups]
    names = f"Names(axes={moves.verbs.axes!r}){moves.table}"
    if is_simultaneous:
        names += " at once"
    return digest_number(fields, _Verbatim(names), player_counts)
