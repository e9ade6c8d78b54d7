"""A command for each request. It passes its arguments to the public function of the same name."""

import glob
import inspect
import os
from operator import attrgetter
from typing import Annotated, Any

import typer

import evenhand
from evenhand.cli.output import show
from evenhand.requests import REQUESTS
from evenhand.requests.fields import Field, Request, fields_of

app = typer.Typer(
    help="Board game balance from millions of simulated games.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
bots_app = typer.Typer(help="List, rank, train and teach bots.", rich_markup_mode=None)
app.add_typer(bots_app, name="bots")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {evenhand.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the release."),
    ] = False,
) -> None:
    pass


def _parameter(name: str, kind: Any, declaration: Any) -> inspect.Parameter:
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, default=declaration, annotation=kind)


def _declared(field: Field) -> inspect.Parameter:
    """A field as a typer parameter. Values stay text, since the commands parse them."""
    option = field.option
    kind = list[str] if option.repeats else str
    if field.is_positional:
        default = ... if field.default is inspect.Parameter.empty else None
        argument = typer.Argument(default, metavar=option.metavar, help=option.help)
        return _parameter(field.name, kind, argument)
    if field.default is False:
        return _parameter(field.name, bool, typer.Option(False, field.flag, help=option.help))
    text = f"{option.help} Repeats." if option.repeats else option.help
    flag = typer.Option(None, field.flag, metavar=option.metavar, help=text, show_default=False)
    return _parameter(field.name, kind, flag)


def _expand(pattern: str) -> list[str]:
    """Windows' shells leave `page*.xml` for the program to expand."""
    if os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207 (a pattern can be absolute)


def _call(kind: type[Request], given: dict[str, Any]) -> Any:
    """Call the command's public function. Options that were left out keep their defaults."""
    arguments, options = [], {}
    for field in fields_of(kind):
        if (value := given.get(field.name)) is None:
            continue
        if not field.is_positional:
            options[field.name] = value
        elif field.option.repeats:
            arguments += [name for pattern in value for name in _expand(pattern)]
        else:
            arguments.append(value)
    return attrgetter(kind.command.replace(" ", "."))(evenhand)(*arguments, **options)


def _add_command(kind: type[Request]) -> None:
    def command(json: bool, **given: Any) -> None:
        try:
            result = _call(kind, given)
        except KeyboardInterrupt as interrupt:
            raise typer.Abort from interrupt  # typer would swallow it, and its notes too
        except Exception as error:
            if hasattr(error, "result"):  # only its files failed
                show(error.result, json)
            raise
        show(result, json)
        if result.status:
            raise typer.Exit(result.status)

    parameters = [_declared(field) for field in fields_of(kind) if not field.option.python_only]
    as_json = typer.Option(False, "--json", help="Print the tables as one JSON object.")
    parameters.append(_parameter("json", bool, as_json))
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    group, _, name = kind.command.rpartition(" ")
    # Otherwise `replay RUN -1` would fail as an unknown option, not as a bad game number.
    settings = {"ignore_unknown_options": name == "replay"}
    (bots_app if group else app).command(name, help=kind.__doc__, context_settings=settings)(
        command
    )


for _kind in REQUESTS.values():
    _add_command(_kind)
