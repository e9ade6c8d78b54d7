"""Building blocks for a game's rules schema, and plain words for what fails to validate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from evenhand.sim.base.errors import normalized, quoted, unknown
from evenhand.sim.schema.keys import dotted

MAX_NAME = 60
MAX_VP = 1000
# In an author's game, the table that lists each other table's entries in the order of play.
ORDER = "entry_order"


class Table(BaseModel):
    """A table of a rules file."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class KeysFrom:
    """Marks a name, or a dict's keys, as entries of a top-level table, as a deck's are cards."""

    table: str


@dataclass(frozen=True)
class Numbered:
    """Marks a dict whose keys are the numbers of a range, as text."""

    numbers: range


class RuleError(ValueError):
    """Raised by a validator that knows which key, below its own table, is at fault."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {quoted(value)}")
    return value


def _checked_name(name: str) -> str:
    if not normalized(name) or len(name) > MAX_NAME or not name.isprintable():
        raise ValueError(f"a name must be 1 to {MAX_NAME} printable characters")
    return name


Number = BeforeValidator(_not_a_flag)
AnyCase = BeforeValidator(lambda value: normalized(value) if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_checked_name)]
Vp = Annotated[int, Number, Field(ge=-MAX_VP, le=MAX_VP)]


class Seat(Table):
    vp: Vp = 0


def reorder(table: dict[str, Any], names: Iterable[str]) -> None:
    """Put the entries in this order, so that the order in a file does not change the games."""
    table.update({name: table.pop(name) for name in list(names)})


def fill_seats(seats: dict[str, Any], numbers: range, kind: type[Seat] = Seat) -> None:
    seats.update({str(seat): seats.pop(str(seat), kind()) for seat in numbers})


def require_each(table: dict[str, Any], numbers: range, key: str) -> None:
    for number in numbers:
        if str(number) not in table:
            raise RuleError(f"{key}.{number}", "is missing")


def first_problem(error: ValidationError) -> tuple[str, str]:
    """The key at fault, and what is wrong with it."""
    problem = error.errors()[0]
    key = dotted(part for part in problem["loc"] if isinstance(part, str) and part != "[key]")
    kind, context, given = problem["type"], problem.get("ctx", {}), quoted(problem["input"])
    if kind == "value_error":
        cause = context["error"]
        below = cause.key if isinstance(cause, RuleError) else ""
        return ".".join(filter(None, [key, below])), str(cause)
    if isinstance(problem["input"], float) and not math.isfinite(problem["input"]):
        return key, f"must be a finite number, not {given}"
    if kind == "literal_error":
        options = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        typed = problem["input"] if isinstance(problem["input"], str) else given
        return key, unknown("value", typed, options)
    wording = {
        "missing": "is missing",
        "greater_than_equal": f"must be at least {context.get('ge')}, not {given}",
        "less_than_equal": f"must be at most {context.get('le')}, not {given}",
        "too_long": f"can have at most {context.get('max_length')} entries",
        "too_short": f"needs at least {context.get('min_length')} entry",
        "finite_number": f"must be a finite number, not {given}",
        "int": f"must be a whole number, not {given}",
        "float": f"must be a number, not {given}",
        "bool": f"must be true or false, not {given}",
        "list": f"must be a list in square brackets, not {given}",
        "string": f"must be text, not {given}",
    }
    return key, wording.get(kind) or wording.get(kind.split("_")[0]) or problem["msg"]
