"""Make a public function from a request: its keywords, their type checks and their help."""

import inspect
import textwrap
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args, get_type_hints

from evenhand.requests.fields import Field, Request, fields_of
from evenhand.result import RunSource
from evenhand.sim.base.arguments import check_types
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.ruleset import RulesSource, Settings

Fields = ParamSpec("Fields")
AnyRequest = TypeVar("AnyRequest", bound=Request)
Value = TypeVar("Value")

# Requests name these in quotes, since importing them takes seconds.
_QUOTED_TYPES = {
    "GameSource": GameSource,
    "RulesSource": RulesSource,
    "RunSource": RunSource,
    "Settings": Settings,
}
_WIDTH = 92


def _parameter(field: Field, hint: Any) -> inspect.Parameter:
    make = inspect.Parameter
    if not field.is_positional:
        return make(field.name, make.KEYWORD_ONLY, default=field.default, annotation=hint)
    if field.option.repeats:
        return make(field.name, make.VAR_POSITIONAL, annotation=get_args(hint)[0])
    return make(field.name, make.POSITIONAL_OR_KEYWORD, default=field.default, annotation=hint)


def _help_line(field: Field) -> str:
    line = f"    {field.name}: {field.option.help}"
    if field.option.repeats and not field.is_positional:
        line += " A list gives several."
    return textwrap.fill(line, _WIDTH, subsequent_indent=" " * 8)


def public_command(
    kind: Callable[Fields, AnyRequest],
) -> Callable[[Callable[[AnyRequest], Value]], Callable[Fields, Value]]:
    """A decorator: a function of one request becomes a function of that request's fields."""
    request_class: Any = kind
    fields, hints = fields_of(request_class), get_type_hints(kind, localns=_QUOTED_TYPES)
    parameters = [_parameter(field, hints[field.name]) for field in fields]
    signature = inspect.Signature(parameters)

    def decorate(function: Callable[[AnyRequest], Value]) -> Callable[Fields, Value]:
        @wraps(function)
        def command(*arguments: Fields.args, **options: Fields.kwargs) -> Value:
            call = signature.bind(*arguments, **options)
            call.apply_defaults()
            return function(request_class(**call.arguments))

        vars(command)["__signature__"] = signature
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        lines = [inspect.getdoc(function) or "", "", "Args:", *map(_help_line, fields)]
        command.__doc__ = "\n".join(lines)
        return check_types(command)

    return decorate
