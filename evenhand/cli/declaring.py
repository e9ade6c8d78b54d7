"""Declare a command by its own options alone. It calls the public function of the same name."""

import glob
import inspect
import os
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import typer

import evenhand
from evenhand.cli import options as o
from evenhand.cli.output import show

Declaration = Callable[..., None]


def _expand(patterns: list[str]) -> list[str]:
    """Windows' shells leave `page*.xml` for the program to expand."""
    return [
        name
        for pattern in patterns
        for name in ([] if os.path.lexists(pattern) else sorted(glob.glob(pattern))) or [pattern]  # noqa: PTH207
    ]


def _call(name: str, given: Mapping[str, Any]) -> Any:
    """Options that were left out take the function's own defaults."""
    function = attrgetter(name)(evenhand)
    signature = inspect.signature(function)
    values = {
        key: _expand(given[key]) if each.kind is each.VAR_POSITIONAL else given[key]
        for key, each in signature.parameters.items()
        if given.get(key) is not None
    }
    bound = inspect.BoundArguments(signature, values)
    return function(*bound.args, **bound.kwargs)


def command(
    app: typer.Typer, name: str, *groups: Mapping[str, Any], **settings: Any
) -> Callable[[Declaration], Declaration]:
    """A decorator for a function with no body. `name` is within `evenhand`, as "bots.train" is.

    The command takes that function's parameters, then those of `groups` that it lacks, and --json.
    """

    def declare(declaration: Declaration) -> Declaration:
        def callback(**given: Any) -> None:
            try:
                result = _call(name, given)
            except KeyboardInterrupt as interrupt:
                raise typer.Abort from interrupt  # typer would swallow it, and its notes too
            except Exception as error:
                if hasattr(error, "result"):  # only its files failed
                    show(error.result, given["json"])
                raise
            show(result, given["json"])
            if result.status:
                raise typer.Exit(result.status)

        own = inspect.signature(declaration).parameters
        common = [
            inspect.Parameter(
                key,
                inspect.Parameter.KEYWORD_ONLY,
                default=False if kind.__origin__ is bool else None,
                annotation=kind,
            )
            for group in (*groups, {"json": o.Json})
            for key, kind in group.items()
            if key not in own
        ]
        parameters = [*own.values(), *common]
        vars(callback)["__signature__"] = inspect.Signature(parameters)
        callback.__annotations__ = {each.name: each.annotation for each in parameters}
        app.command(name.rpartition(".")[2], help=declaration.__doc__, **settings)(callback)
        return declaration

    return declare
