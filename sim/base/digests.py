"""Short hashes, by which rules, code and bots are told apart."""

import hashlib

_DIGITS = 12


def digest(*parts: object) -> str:
    """A hash of the `repr` of plain values, so the order of a dict counts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def digest_number(*parts: object) -> int:
    """`digest` as a number. It has 48 bits, which JSON keeps exactly."""
    return int(digest(*parts), 16)
