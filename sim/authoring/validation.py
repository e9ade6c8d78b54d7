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
from evenhand.sim.authoring.deck_field import Deck
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.field_kinds import Tally
from evenhand.sim.authoring.fields import Names, StateField, StateFields
from evenhand.sim.authoring.layouts import GIVEN
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.simultaneous import choose_at_once
from evenhand.sim.authoring.source import Source
from evenhand.sim.base.errors import InputError, nearest, quoted, unknown
from evenhand.sim.base.names import plural
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.core.records import MAX_SEATS
from evenhand.sim.game import COMPONENTS
from evenhand.sim.game.bots import Weight
from evenhand.sim.game.logs import CAPPED, POINTS
from evenhand.sim.jit.linking import AnyFunction

MAX_LONGEST_GAME = 1_000_000
# How alike two names must be for one to be taken as a misspelling of the other.
_NEAR_MISS = 0.8
_MOST_ENDINGS = 100
_LOG_COLUMNS = (
    *("game", "turns", "decisions", "ending", "margin"),
    *("seat", "bot", "score", "win_share", "tie_break"),
)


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


def features(game: Game, name: str) -> StateFields:
    for key, field in (given := fields(game, name)).items():
        if isinstance(field, Deck):
            raise error_in_class(game, key, "a deck belongs in the state; here, use a pile")
    return given


def counters(game: Game, state: StateFields) -> list[str]:
    """The names of the counters, with the seats' first."""
    names = [name for name, field in state.items() if isinstance(field, Tally)]
    for name in names:
        if state[name].length:
            raise error_in_class(game, name, "a counter is one number, or one for each seat")
        if name in (*_LOG_COLUMNS, game.dealt) or name.startswith(POINTS):
            raise error_in_class(game, name, f"the logs already have {name}; choose another name")
    return sorted(names, key=lambda name: not state[name].is_per_seat)


def endings(game: Game) -> list[str]:
    with attribute(game, "endings") as given:
        if given is None:
            return []
        names = Names.of(given, _MOST_ENDINGS)
        found = [names.name(number) for number in range(len(names))] if names.axes else []
        if len(set(found) - {CAPPED}) < len(names):
            raise InputError(f"endings are different names, and none of them is {CAPPED}")
        return found


def tables_used(
    game: Game, groups: Mapping[str, StateFields], moves: MoveSpace, tree: dict[str, Any]
) -> list[str]:
    """The tables that give fields or moves their cards."""
    used = {name: own.names.table for group in groups.values() for name, own in group.items()}
    tables = [key for key, value in tree.items() if is_entries(value)]
    for name, table in [("moves", moves.table), *used.items()]:
        if table and table not in tables:
            raise error_in_class(game, name, unknown("table", table, tables))
    return [table for table in tables if table in (moves.table, *used.values())]


def _hooks_in(names: Mapping[str, Any], source: Source) -> dict[AnyFunction, Any]:
    """`apply_moves` is a hook only where there is a use for it, and otherwise any function."""
    found: dict[AnyFunction, Any] = {
        hook: names[hook.__name__] for hook in hooks.ALL if source.owns(names.get(hook.__name__))
    }
    reached = [callee for function in found.values() for callee in source.reach(function)]
    if source.calls(reached, choose_at_once):
        found[hooks.apply_moves] = names.get(hooks.apply_moves.__name__)
    return found


def functions(game: Game, source: Source) -> dict[AnyFunction, Any]:
    """The author's functions, keyed by hook, from the module of the game's class."""
    names = vars(sys.modules[type(game).__module__])
    found = _hooks_in(names, source)
    is_simultaneous = hooks.apply_moves in found
    found = {hook: function for hook, function in found.items() if source.owns(function)}
    reached = {callee for function in found.values() for callee in source.reach(function)}
    needed: list[AnyFunction] = [hooks.set_up, hooks.list_moves]
    needed.append(hooks.apply_moves if is_simultaneous else hooks.apply_move)
    if hooks.on_offer in found or (found.keys() & hooks.GRANTING and game.takes == ()):
        needed += hooks.PICKING
    elif found.keys() & hooks.GRANTING:
        needed += hooks.GRANTING
    lacking = [hook.__name__ for hook in (*hooks.ALL, *needed) if hook not in found]
    for name, value in names.items():
        is_unused = source.owns(value) and value not in reached
        if is_unused and (guess := nearest(name, lacking, _NEAR_MISS)):
            hint = ", or to call choose_at_once" if name == hooks.apply_moves.__name__ else ""
            raise source.error(value, f"nothing calls {name}; did you mean {guess}{hint}?")
    for hook in needed:
        if hook not in found:
            raise error_in_class(game, "", f"the game needs a function {_heading(hook)}")
    for hook, function in found.items():
        if function.__code__.co_argcount != hook.__code__.co_argcount:
            raise source.error(function, f"this must be {_heading(hook)}")
    return found


def taking_verbs(
    game: Game, moves: MoveSpace, written: Mapping[AnyFunction, Any]
) -> tuple[bool, ...]:
    """For each verb, whether it picks its card. It is empty unless the game picks that way."""
    is_by_card = bool(game.picked) and plural(game.picked) == moves.table
    with attribute(game, "picked") as noun:
        if bool(noun) != (hooks.on_offer in written) and not is_by_card:
            raise InputError(
                "a game with picks needs `picked`, and either `moves` that end in its table, or "
                "on_offer, withdraw and grant"
            )
    with attribute(game, "takes") as takes:
        verbs = takes if isinstance(takes, tuple | list) else [takes]
        if hooks.on_offer in written or not is_by_card:
            if verbs:
                raise InputError("this goes with `picked`, and `moves` that end in its table")
            return ()
        if not moves.has_verbs:
            return (True,)
        if not verbs or not all(verb in range(moves.groups) for verb in verbs):
            raise InputError(f"`takes` must list the verbs that take a {game.picked}, such as buy")
    each = len(moves.verbs) // moves.groups
    return tuple(verb // each in verbs for verb in range(len(moves.verbs)))


def _heading(hook: AnyFunction) -> str:
    return f"{hook.__name__}({', '.join(inspect.signature(hook).parameters)})"


def check_options(game: Game, tree: dict[str, Any]) -> None:
    """Check the optional attributes against components.toml (`tree`)."""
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
    with attribute(game, "usual_players") as usual:
        if usual not in player_counts(game):
            raise InputError("usual_players must be among `players`")
