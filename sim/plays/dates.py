"""Read a date without guessing whether the day or the month comes first."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from evenhand.sim.plays.model import Days

# A spreadsheet stores a date as the number of days since this one.
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")
_NUMERIC = re.compile(r"(\d{1,2})[-./ ]+\d{1,2}[-./ ]")
_LONGEST = 60
_MONTHS = (
    "janvier janv gennaio gen januar",
    "février fevrier févr febbraio februar",
    "mars marzo märz",
    "avril avr aprile",
    "mai maggio mag",
    "juin giugno giu juni",
    "juillet juil luglio lug juli",
    "août aout agosto ago",
    "septembre settembre set",
    "octobre ottobre ott oktober okt",
    "novembre",
    "décembre decembre déc dicembre dic dezember dez",
)
# dateutil fills gaps in a date from a default, so a partial date parses differently with these two.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class _Languages(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "er"]
    MONTHS: list[Any] = [
        (*english, *others.split())
        for english, others in zip(parser.parserinfo.MONTHS, _MONTHS, strict=True)
    ]


_PARSER = parser.parser(_Languages())


@lru_cache(maxsize=1024)
def days_in(text: str) -> Days:
    """Each day that the text can mean: two for 01/02/2025, and none if it is no whole date."""
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return (_EXCEL_EPOCH + timedelta(days=int(serial[1])),)
    if len(text) > _LONGEST:
        return ()
    days = []
    for day_first in (False,) if re.match(r"\d{4}", text) else (True, False):
        with suppress(ValueError, ArithmeticError):
            one, other = (
                _PARSER.parse(text, default, ignoretz=True, dayfirst=day_first).date()
                for default in _DEFAULTS
            )
            days += [one] if one == other else []
    return tuple(dict.fromkeys(days))


def days_in_each(texts: list[str]) -> list[Days]:
    """`days_in` for a column, in which one 31/01/2025 settles the order for all."""
    readings = [days_in(text) for text in texts]
    day_first = {
        int(start[1]) == days[0].day
        for text, days in zip(texts, readings, strict=True)
        if len(days) == 1 and days[0].day != days[0].month and (start := _NUMERIC.match(text))
    }
    if len(day_first) != 1:
        return readings
    return [days[:1] if True in day_first else days[-1:] for days in readings]
