"""Read what an author's class and module declare, and refuse any mistake at its line."""

import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from keyword import iskeyword
from typing import Any

from evenhand.sim.authoring import hooks
from evenhand.sim.authoring.components import is_entries
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.fields import StateField, StateFields
from evenhand.sim.authoring.layouts import GIVEN
from evenhand.sim.authoring.source import Source
from evenhand.sim.base.errors import InputError, nearest, quoted
from evenhand.sim.base.names import plural
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.core.records import MAX_SEATS
from evenhand.sim.game import COMPONENTS
from evenhand.sim.game.bots import Weight
from evenhand.sim.jit.linking import AnyFunction

MAX_LONGEST_GAME = 1_000_000
# How alike two names must be for one to be taken as a misspelling of the other.
_NEAR_MISS = 0.8


def error_in_class(game: Game, name: str, cause: str) -> InputError:
    """An error at the line that declares `name` in the game's class, or else at the class."""
    lines, first = inspect.getsourcelines(type(game))
    word = re.escape(name)
    declares = re.compile(rf"""^\s*(def )?{word}\s*[=:(]|["']{word}["']\s*:""")
    found = (n for n, line in enumerate(lines) if name and declares.search(line))
    return at_line(inspect.getfile(type(game)), first + next(found, 0), cause)


@contextmanager
def attribute(game: Game, name: str) -> Iterator[Any]:
    """Yield an attribute of the game, and report any `InputError` in the block at its line."""
    if not hasattr(game, name):
        raise error_in_class(game, "", f"the game must declare `{name}`")
    try:
        yield getattr(game, name)
    except InputError as error:
        raise error_in_class(game, name, str(error)) from None


def check_spelling(game: Game) -> None:
    known = [name for name in {*vars(Game), *inspect.get_annotations(Game)} if name[0] != "_"]
    for name in vars(type(game)):
        if name in (hook.__name__ for hook in hooks.ALL):
            raise error_in_class(game, name, f"{name} belongs outside the class, with no `self`")
        if name not in known and name.islower() and (guess := nearest(name, known, _NEAR_MISS)):
            raise error_in_class(game, name, f"a game has no {name!r}; did you mean {guess!r}?")


def player_counts(game: Game) -> range:
    with attribute(game, "players") as given:
        counts = range(given, given + 1) if type(given) is int else given
        is_span = isinstance(counts, range) and counts and counts.step == 1
        if not (is_span and counts[0] >= 2 and counts[-1] <= MAX_SEATS):
            raise InputError(
                f"players is a number from 2 to {MAX_SEATS}, or a range of them: "
                "range(3, 6) is 3 to 5"
            )
    return range(counts.start, counts.stop)


def fields(game: Game, name: str) -> StateFields:
    with attribute(game, name) as given:
        if not isinstance(given, Mapping):
            raise InputError(f'{name} is a dict, such as {{"coins": per_seat(number(20))}}')
    for key, field in given.items():
        if not isinstance(field, StateField):
            cause = f"{key} needs a field, such as number(10) or flag(), not {quoted(field)}"
            raise error_in_class(game, key, cause)
        if key in GIVEN or not key.isidentifier() or iskeyword(key) or key[0] == "_":
            cause = f"choose another name: a plain word that is none of {', '.join(GIVEN)}"
            raise error_in_class(game, key, cause)
    return dict(given)


def functions(game: Game, source: Source) -> dict[AnyFunction, Any]:
    """The author's functions, keyed by hook, from the module of the game's class."""
    names = vars(sys.modules[type(game).__module__])
    found = {f: names[f.__name__] for f in hooks.ALL if source.owns(names.get(f.__name__))}
    reached = {callee for function in found.values() for callee in source.reach(function)}
    lacking = [hook.__name__ for hook in hooks.ALL if hook not in found]
    for name, value in names.items():
        is_unused = source.owns(value) and value not in reached
        if is_unused and (guess := nearest(name, lacking, _NEAR_MISS)):
            raise source.error(value, f"nothing calls {name}; did you mean {guess}?")
    needed = hooks.REQUIRED + hooks.PICKING if found.keys() & hooks.PICKING else hooks.REQUIRED
    for hook in needed:
        if hook not in found:
            raise error_in_class(game, "", f"the game needs a function {_heading(hook)}")
    for hook, function in found.items():
        if function.__code__.co_argcount != hook.__code__.co_argcount:
            raise source.error(function, f"this must be {_heading(hook)}")
    return found


def _heading(hook: AnyFunction) -> str:
    return f"{hook.__name__}({', '.join(inspect.signature(hook).parameters)})"


def check_options(game: Game, tree: dict[str, Any], written: Mapping[AnyFunction, Any]) -> None:
    """Check the optional attributes against components.toml (`tree`) and the hooks `written`."""
    with attribute(game, "longest_game") as moves:
        if type(moves) is not int or not 0 < moves <= MAX_LONGEST_GAME:
            raise InputError(f"this is a number of moves, up to {MAX_LONGEST_GAME:,}")
    with attribute(game, "weights") as weights:
        if not all(isinstance(each, Weight) for each in dict(weights).values()):
            raise InputError('each weight is a Weight(default, step, "what it means")')
    for name in ("dealt", "picked"):
        with attribute(game, name) as noun:
            if noun and not is_entries(tree.get(plural(noun))):
                raise InputError(f"{COMPONENTS} needs a table [{plural(noun)}] of entries")
    with attribute(game, "picked") as noun:
        if bool(noun) != (hooks.on_offer in written):
            raise InputError("a game with picks needs `picked`, on_offer, withdraw and grant")
    with attribute(game, "usual_players") as usual:
        if usual not in player_counts(game):
            raise InputError("usual_players must be among `players`")
