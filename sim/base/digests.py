"""The one way in which rules, code and bots are told apart."""

import hashlib

_DIGITS = 12


def digest(*parts: object) -> str:
    """Of plain values, by their `repr`, so the order of a dict counts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def digest_number(*parts: object) -> int:
    """The same, for a file that holds it as a number. JSON keeps 48 bits exactly."""
    return int(digest(*parts), 16)
