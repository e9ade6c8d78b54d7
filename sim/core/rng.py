"""The engines' own randomness: SplitMix64 streams, keyed by seed, game number and purpose."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from evenhand.sim.jit import Holds, Record, inlined, record

Key: TypeAlias = Annotated[Any, Holds(np.uint64)]

# The next number is mixed in advance, so that a draw need not wait for it.
STREAM = record(position=np.uint64, ready=np.uint64)

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)
_HALF = np.uint64(32)
_GRAIN = 1 << 24


@inlined
def _mix(key: Key) -> Key:
    key = (key ^ (key >> np.uint64(30))) * _FIRST_MIX
    key = (key ^ (key >> np.uint64(27))) * _SECOND_MIX
    return key ^ (key >> np.uint64(31))


@inlined
def subkey(key: Key, purpose: int) -> Key:
    """A key unrelated to its parent, and to its parent's other subkeys."""
    return _mix(_mix(key + _STEP) + np.uint64(purpose) * _STEP)


@inlined
def seed(stream: Record, key: Key) -> None:
    stream.position = key + _STEP
    stream.ready = _mix(stream.position)


@inlined
def next_key(stream: Record) -> Key:
    key = stream.ready
    seed(stream, stream.position)
    return key


@inlined
def below(stream: Record, bound: int) -> int:
    """Uniform on 0 to bound - 1, with a bias of at most bound / 2**32."""
    scaled = (next_key(stream) >> _HALF) * np.uint64(bound)
    return int(np.int64(scaled >> _HALF))


@inlined
def happens(stream: Record, chance: float) -> bool:
    return below(stream, _GRAIN) < chance * _GRAIN


@inlined
def fraction(stream: Record) -> float:
    """Uniform from 0 up to 1."""
    return below(stream, _GRAIN) / _GRAIN
