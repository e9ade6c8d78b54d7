"""What makes a function a public command: its arguments are checked, and all are documented."""

import inspect
import textwrap
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import evenhand
from evenhand.sim.base.arguments import Parameters, Value, check_types

# The options that mean the same everywhere. A command's own docstring can say more of one.
COMMON_OPTIONS = {
    "game": 'The game, such as "architects", or the folder of your own.',
    "players": 'Table sizes: 4, "2-7" or [2, 4]. By default the game\'s usual one.',
    "games": 'Games for each table size: 50_000, "250k" or "1M".',
    "precision": "Play until every interval is within so many percentage points; `games` is then "
    "a ceiling.",
    "bots": "A bot's name or file for all seats, or a list with one for each seat.",
    "deal": 'What is at every table: "wonder=giza,rhodes". "giza@1" fixes the seat too. '
    '"token=science" gives a seat one from the start.',
    "with_": "The name of a set of changes that ships with the game, or a list of them. They come "
    "before `rules` and `set`.",
    "rules": "A rules file (TOML, a workbook or a deck table), a dict like one, or what "
    "`load_rules` returned. By default the published game.",
    "set": 'Changes after `rules`: a dict of dotted keys and values, or a list of "KEY=VALUE".',
    "seed": "Fixes every game. By default a new one, which the result has as `seed`.",
    "tolerance": 'How far from the fair share is still fair, as a part of it: 0.1 or "10%".',
    "workers": "Threads; by default one for each core. Results do not depend on it.",
    "cluster": 'The address of a Dask scheduler to play on, or "local" to start one.',
    "out": "The folder to write to. By default a new one in out/.",
    "overwrite": "Replace what an earlier command wrote there.",
    "progress": "Show the time left on standard error.",
}
_HEADING, _WIDTH = "\n\nArgs:\n", 92


def public_command(function: Callable[Parameters, Value]) -> Callable[Parameters, Value]:
    """A decorator. The docstring's last section, "Args:", needs only the command's own options."""
    about, _, own = (inspect.getdoc(function) or "").partition(_HEADING)
    common = [
        textwrap.fill(f"    {name}: {COMMON_OPTIONS[name]}", _WIDTH, subsequent_indent=" " * 8)
        for name in inspect.signature(function).parameters
        if name in COMMON_OPTIONS and f"    {name}:" not in own
    ]
    function.__doc__ = about + _HEADING + "\n".join(filter(None, [own, *common]))
    vars(function)["is_command"] = True
    return check_types(function)


def find_command(name: str) -> Callable[..., Any]:
    """By its name within `evenhand`, such as "bots.train"."""
    known = name.partition(".")[0] in evenhand.__all__ and name.count(".") <= 1  # type: ignore[attr-defined]
    function: Callable[..., Any] | None = attrgetter(name)(evenhand) if known else None
    if function is None or not getattr(function, "is_command", False):
        raise AttributeError(f"no command is called {name!r}")
    return function
