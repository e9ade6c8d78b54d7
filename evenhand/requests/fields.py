"""How a request declares its options, and how they are read back from its fields."""

import inspect
from dataclasses import MISSING, dataclass, fields
from typing import Any, ClassVar, NamedTuple


@dataclass(frozen=True)
class Option:
    """Goes in a field's `Annotated` type. A field whose default is False is a switch."""

    help: str
    metavar: str | None = None
    # The flag can be given several times. A positional argument takes any number of values.
    repeats: bool = False
    # The value can name input files, of which a report keeps copies.
    names_files: bool = False
    # The flag, if it does not follow from the field's name.
    flag: str | None = None
    python_only: bool = False


@dataclass(frozen=True)
class Request:
    """The first line of a request's docstring is the command's summary in `--help`."""

    # As it is typed after `evenhand`, such as "bots train".
    command: ClassVar[str]


class Field(NamedTuple):
    name: str
    option: Option
    default: Any
    is_positional: bool

    @property
    def flag(self) -> str:
        return self.option.flag or flag_for(self.name)


def flag_for(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def fields_of(kind: type[Request]) -> list[Field]:
    """Positional arguments, then the request's own options, then those that it inherits.

    A request leaves out an inherited option by declaring it again with `init=False`.
    """
    taken = {field.name: field for field in fields(kind) if field.init}
    inherited_last = [name for base in kind.__mro__ for name in inspect.get_annotations(base)]
    names = [name for name, field in taken.items() if not field.kw_only] + inherited_last
    found = []
    for name in dict.fromkeys(names):
        if field := taken.get(name):
            (option,) = vars(field.type)["__metadata__"]
            default = inspect.Parameter.empty if field.default is MISSING else field.default
            found.append(Field(name, option, default, not field.kw_only))
    return found


def values_of(request: Request) -> dict[str, Any]:
    return {field.name: getattr(request, field.name) for field in fields_of(type(request))}
