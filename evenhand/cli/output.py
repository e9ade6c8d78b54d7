"""Call a function with the options given, and print its result."""

import json
from collections.abc import Callable
from typing import Any


def carry_out(function: Callable[..., Any], given: dict[str, Any], *positional: Any) -> None:
    """`given` is a command's arguments. Those left out take the function's own defaults."""
    from evenhand.reports import terminal

    options = {name: value for name, value in given.items() if value is not None and name != "json"}
    result = function(*positional, **options)
    if given["json"]:
        print(json.dumps(result._as_json(), allow_nan=False))
        return
    terminal.show(result._document)
    if result.files:
        print()
    for kind, path in result.files.items():
        print(f"{kind.capitalize()}: {path}")
