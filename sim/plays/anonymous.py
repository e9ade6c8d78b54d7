"""Plays as they were read, but without anybody's name, so that a report can keep them."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_bytes
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.plays.model import LoadedPlays, Play

FILE = "anonymous.plays"
_MAX_BYTES = 100_000_000


@dataclass(frozen=True)
class _Copy:
    """The file's contents. These field names, and those of nested classes, are its JSON keys."""

    digest: str
    account: LoadedPlays


_COPY = TypeAdapter(_Copy)


def _digest(target: TargetGame, account: LoadedPlays) -> str:
    """A digest of the plays, and of the items and expansions that decided which ones count."""
    basis = target.game.name, sorted(target.items), sorted(target.expansions)
    text = _COPY.dump_json(_Copy(repr(basis), account), exclude_defaults=True)
    return hashlib.sha256(text).hexdigest()


def _anonymous(play: Play) -> Play:
    players = tuple(replace(player, name="") for player in play.players)
    return replace(play, players=players, ids={}, edited="")


def anonymous_copy(target: TargetGame, account: LoadedPlays) -> bytes:
    account = replace(account, plays=[_anonymous(play) for play in account.plays])
    return _COPY.dump_json(_Copy(_digest(target, account), account), exclude_defaults=True)


def read_copy(target: TargetGame, path: Path) -> LoadedPlays:
    try:
        copy = _COPY.validate_json(read_bytes(path, _MAX_BYTES))
    except ValidationError:
        raise InputError(f"{path} is damaged; name the logs themselves") from None
    if copy.digest != _digest(target, copy.account):
        raise InputError(f"{path} was edited, or kept for other rules; name the logs themselves")
    return copy.account


def account_in(copy: bytes) -> LoadedPlays:
    """The reverse of `anonymous_copy`."""
    return _COPY.validate_json(copy).account
