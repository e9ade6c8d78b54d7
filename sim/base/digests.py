"""Short hashes, by which rules, code and bots are told apart."""

import hashlib

_DIGITS = 12


def digest(*parts: object) -> str:
    """A hash of the `repr` of plain values, so the order of a dict counts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def digest_number(*parts: object) -> int:
    """The same, for a file that holds it as a number. JSON keeps 48 bits exactly."""
    return int(digest(*parts), 16)
