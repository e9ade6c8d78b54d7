"""Find the slips in a game's class and functions before anything is played."""

import inspect
import re
import sys
from typing import Any

from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring.source import Source
from evenhand.sim.base.errors import InputError, nearest
from evenhand.sim.base.tracebacks import at_line
from evenhand.sim.jit.linking import Generic

_NEAR_MISS = 0.8


def in_class(kind: type, name: str, cause: str) -> InputError:
    """At the line that declares a name, or else at the class."""
    lines, first = inspect.getsourcelines(kind)
    word = re.escape(name)
    declares = re.compile(rf"""^\s*(def )?{word}\s*[=:(]|["']{word}["']\s*:""")
    found = (n for n, line in enumerate(lines) if name and declares.search(line))
    return at_line(inspect.getfile(kind), first + next(found, 0), cause)


def check_attributes(kind: type, base: type) -> None:
    annotated = (name for each in base.__mro__ for name in inspect.get_annotations(each))
    known = [name for name in {*dir(base), *annotated} if name[0] != "_"]
    for name in vars(kind):
        if name in (hook.__name__ for hook in own.ALL):
            raise in_class(kind, name, f"{name} belongs outside the class, with no `self`")
        if name not in known and name.islower() and (guess := nearest(name, known, _NEAR_MISS)):
            raise in_class(kind, name, f"a game has no {name!r}; did you mean {guess!r}?")


def authors_functions(kind: type, source: Source) -> dict[Generic, Any]:
    """By the function of `own` that each stands for. They are in the module of the class."""
    names = vars(sys.modules[kind.__module__])
    found = {f: names[f.__name__] for f in own.ALL if source.owns(names.get(f.__name__))}
    reached = {callee for function in found.values() for callee in source.reach(function)}
    lacking = [hook.__name__ for hook in own.ALL if hook not in found]
    for name, value in names.items():
        is_unused = source.owns(value) and value not in reached
        if is_unused and (guess := nearest(name, lacking, _NEAR_MISS)):
            raise source.error(value, f"nothing calls {name}; did you mean {guess}?")
    for hook in (*own.REQUIRED, *(own.PICKING if found.keys() & own.PICKING else ())):
        if hook not in found:
            raise in_class(kind, "", f"the game needs a function {_heading(hook)}")
    for hook, function in found.items():
        if function.__code__.co_argcount != hook.__code__.co_argcount:
            raise source.error(function, f"this must be {_heading(hook)}")
    return found


def _heading(hook: Generic) -> str:
    return f"{hook.__name__}({', '.join(inspect.signature(hook).parameters)})"
