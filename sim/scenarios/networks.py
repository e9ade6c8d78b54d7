"""A learned network, and its file: a numpy .npz of whole numbers, which runs no code when read.

The file has an array for each of the game's fields, by name, so a game can gain fields and still
play its older networks.
"""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter

from evenhand.sim import migrations
from evenhand.sim.base.errors import InputError, quoted
from evenhand.sim.base.reading import read_bytes
from evenhand.sim.core.network.features import MAX_ROWS, Fields, OwnRow
from evenhand.sim.core.network.features import Field as FeatureField
from evenhand.sim.core.records import WIDTH
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Record
from evenhand.sim.scenarios.history import TrainingHistory

SUFFIX = ".npz"
MAX_BYTES = 2 * MAX_ROWS * WIDTH * np.dtype(np.int16).itemsize
_HISTORY, _KEYS, _OWN, _TOLD, _TABLE = "past", "keys", "own", "told", "_table"
_CACHE_LINE = 64
_HASH_IN_NAME = 12

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


_HISTORY_JSON = TypeAdapter(TrainingHistory)
# The history of a network that is known only by its hash, until its file is read.
_UNREAD = TrainingHistory(game="", feature_version=0, players=[0], rules=[], games=0)


def fields_of(game: GameSpec) -> Fields:
    if game.learning.fields is None:
        raise InputError(f"{game.title} lists no features, so no bot can learn it")
    return game.learning.fields


def empty_table(rows: int, kind: Any = np.int16) -> NDArray[Any]:
    """A zero for each weight. Rows start on cache lines, which makes them quicker to add."""
    size = np.dtype(kind).itemsize
    room = np.zeros(rows * WIDTH + _CACHE_LINE // size, kind)
    start = -room.ctypes.data % _CACHE_LINE // size
    return room[start : start + rows * WIDTH].reshape(rows, WIDTH)


def attach_weights(bot: Record, table: NDArray[np.int16]) -> None:
    """Give a packed bot its weights. They must outlive its games."""
    bot["network"], bot["network_rows"] = table.ctypes.data, len(table)


def _parts(game: GameSpec, table: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """A view of the table for each field."""
    return {_OWN: table[: len(OwnRow)], _TOLD: table[fields_of(game).rows :]} | {
        name: table[first : first + own.rows].reshape(*own.shape, WIDTH)
        for name, (first, own) in fields_of(game).declared.items()
    }


def _copy_by_key(
    part: NDArray[Any], own: FeatureField, stored: NDArray[Any], keys: list[str]
) -> None:
    new, old, size = part.reshape(-1, WIDTH), stored.reshape(-1, WIDTH), own.rows_a_key
    starts = {key: size * place for place, key in enumerate(keys)}
    for place, key in enumerate(own.keys):
        if key in starts:
            new[size * place : size * (place + 1)] = old[starts[key] : starts[key] + size]


def _arrays_in(data: bytes) -> Any:
    arrays = np.load(io.BytesIO(data), allow_pickle=False)
    if sum(part.file_size for part in arrays.zip.infolist()) > MAX_BYTES:
        raise ValueError("too large")
    return arrays


@dataclass(frozen=True)
class Network:
    """A learned network, known by a hash of its arrays, since a zip's bytes differ by system.

    A run's settings hold only that hash, with the file beside them.
    """

    sha256: Sha256
    data: Annotated[bytes, Field(exclude=True)] = field(default=b"", compare=False, repr=False)
    history: Annotated[TrainingHistory, Field(exclude=True)] = field(
        default=_UNREAD, compare=False, repr=False
    )

    @classmethod
    def of(cls, game: GameSpec, table: NDArray[np.int16], history: TrainingHistory) -> "Network":
        file, about = io.BytesIO(), np.frombuffer(_HISTORY_JSON.dump_json(history), np.uint8)
        arrays: dict[str, Any] = {_HISTORY: about} | _parts(game, table)
        keys = {name: own.keys for name, (_, own) in fields_of(game).declared.items() if own.keys}
        if keys:
            arrays[_KEYS] = np.frombuffer(json.dumps(keys).encode(), np.uint8)
        np.savez_compressed(file, **arrays)
        return cls.in_bytes(file.getvalue())

    @classmethod
    def in_bytes(cls, data: bytes) -> "Network":
        arrays, hashed = _arrays_in(data), hashlib.sha256()
        for name in sorted(arrays):
            array = arrays[name]
            hashed.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
        history = _HISTORY_JSON.validate_json(arrays[_HISTORY].tobytes())
        return cls(hashed.hexdigest(), data, history)

    def with_history(self, game: GameSpec, **changes: Any) -> "Network":
        return self.of(game, self.table(game), replace(self.history, **changes))

    @property
    def file_name(self) -> str:
        return f"network-{self.sha256[:_HASH_IN_NAME]}{SUFFIX}"

    def table(self, game: GameSpec) -> NDArray[np.int16]:
        """The weights, as one array for all threads, since compiled code holds its address."""
        if _TABLE not in vars(self):
            vars(self).setdefault(_TABLE, self._read_table(game))  # the first thread's table wins
        table: NDArray[np.int16] = vars(self)[_TABLE]
        return table

    def _read_table(self, game: GameSpec) -> NDArray[np.int16]:
        stored = _arrays_in(self.data)
        table = empty_table(fields_of(game).rows + len(self.history.rows))
        parts = _parts(game, table)
        keys = json.loads(stored[_KEYS].tobytes()) if _KEYS in stored else {}
        for name in keys.keys() & parts.keys():
            _copy_by_key(parts[name], fields_of(game).declared[name][1], stored[name], keys[name])
        for name in set(stored) - {_HISTORY, _KEYS, *keys}:
            if stored[name].shape != parts[name].shape:
                raise ValueError(name)
            np.copyto(parts[name], stored[name], casting="equiv")
        return table

    def __getstate__(self) -> dict[str, Any]:
        return {"sha256": self.sha256, "data": self.data, "history": self.history}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception:  # whatever its bytes make zipfile, zlib or numpy raise
        raise InputError(f"{path} is damaged, or not a network that this release reads") from None


def read_network(game: GameSpec, folder: Path, named: Network) -> Network:
    """The network whose hash is given, from its file in `folder`."""
    path = folder / named.file_name
    data = read_bytes(path, MAX_BYTES)
    with _reading(path):
        network = Network.in_bytes(data)
    if named.sha256 not in (network.sha256, migrations.network_hash_in_0_2(data)):
        raise InputError(f"{path} is damaged: it is not the network that was saved")
    edition = migrations.upgrade_digest(game, network.history.edition)
    return replace(network, history=replace(network.history, edition=edition))


def playable_network(game: GameSpec, folder: Path, named: Network) -> Network:
    """As `read_network`, with any fault that would stop play found now."""
    path, network = folder / named.file_name, read_network(game, folder, named)
    if network.history.game != game.name:
        raise InputError(
            f"{path} is a network for {quoted(network.history.game)}, not {game.name!r}"
        )
    if network.history.feature_version != fields_of(game).version:
        raise InputError(f"{path} learned other features than the game has now; learn it again")
    with _reading(path):
        network.table(game)
    return network
