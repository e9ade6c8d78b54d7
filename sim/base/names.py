"""How names from a rules file are shown."""

import re

# Words as in a key, with the punctuation that names have: `red_horn`, `ship's_bottle`.
_WORDS = re.compile(r"[^\W_][\w'\u2019.,&!?:()]*")


def label(name: str) -> str:
    """`red_horn` is shown as "Red horn". A name that a designer styled is left alone."""
    is_plain = _WORDS.fullmatch(name) and name == name.lower()
    return plain(name).capitalize() if is_plain else name


def plain(name: str) -> str:
    """`red_horn` within a sentence: "red horn"."""
    return name.replace("_", " ")


def listed(words: list[str]) -> str:
    """Join as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    """A noun's plural, by the regular rules of English: "boats", "classes", "cities"."""
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return f"{noun}es"
    return f"{noun[:-1]}ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else f"{noun}s"


def number_repeats(names: list[str]) -> list[str]:
    """Number the names that occur more than once, as in "a (1)", "b", "a (2)"."""
    return [
        f"{name} ({names[: place + 1].count(name)})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
