"""Call a function with the options given, and print its result."""

from collections.abc import Callable
from typing import Any

import typer


def carry_out(function: Callable[..., Any], given: dict[str, Any], *positional: Any) -> None:
    """`given` is a command's arguments. Those left out take the function's own defaults."""
    from evenhand.reports.render import terminal

    options = {name: value for name, value in given.items() if value is not None and name != "json"}
    try:
        result = function(*positional, **options)
    except KeyboardInterrupt as interrupt:
        raise typer.Abort from interrupt  # typer would swallow it, and its notes too
    if given["json"]:
        print(result._json())
    else:
        terminal.show(result._document)
        if result.files:
            print()
        for kind, path in result.files.items():
            print(f"{'JSON' if kind == 'json' else kind.capitalize()}: {path}")
    if result.status:
        raise typer.Exit(result.status)
