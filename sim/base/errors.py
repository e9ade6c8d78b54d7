"""Bad input, and how to say what was probably meant."""

import difflib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_LISTED_AT_MOST = 30
_QUOTED_AT_MOST = 60
# How alike two names must be, from 0 to 1, for one to pass for a typo of the other.
_ALIKE = 0.7


class InputError(ValueError):
    """Something that the user typed or saved cannot be used. The message is one line."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def printable(text: str) -> str:
    """Spell out line breaks and control codes, which a terminal would act on."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quoted(value: object) -> str:
    try:
        text = str(value).lower() if isinstance(value, bool) else repr(value)
    except ValueError:
        return "a number with thousands of digits"
    return text if len(text) <= _QUOTED_AT_MOST else text[:_QUOTED_AT_MOST] + "..."


@lru_cache(maxsize=4096)
def normalized(name: str) -> str:
    """A name without what people vary freely: case, accents, spaces and hyphens."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    return "_".join(plain.replace("-", " ").replace("_", " ").split())


def nearest(name: str, valid: Iterable[str], cutoff: float = _ALIKE) -> str | None:
    spellings = {normalized(option): option for option in valid}
    typed = normalized(name)[:_QUOTED_AT_MOST]
    matches = difflib.get_close_matches(typed, spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """The message for a name that is not valid: with the likely one, or else with the choices."""
    options = list(valid)
    text = f"unknown {what} {quoted(name)}"
    if not options:
        return text
    names = [option for option in options if not option.isdigit()]
    longer = [option for option in names if f"_{normalized(name)}_" in f"_{normalized(option)}_"]
    guess = nearest(name, names)
    if guess is None and len(longer) == 1:
        guess = longer[0]
    if guess:
        return f"{text}; did you mean {guess!r}?"
    text += f"; choose from {', '.join(options[:_LISTED_AT_MOST])}"
    if len(options) > _LISTED_AT_MOST:
        text += f" and {len(options) - _LISTED_AT_MOST:,} more"
    return text
