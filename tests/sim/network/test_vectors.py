"""The vector instructions against their numpy twins, which is what makes games alike everywhere."""

import numba
import numpy as np
import pytest

from evenhand.sim.core.network import vectors as v
from evenhand.sim.core.records import WIDTH


def arithmetic(whole, other, real, entries, out_whole, out_real, out_entries):
    left, right, floats = v.load(whole), v.load(other), v.load(real)
    v.store(out_whole[0], left * 37 + right)
    v.store(out_whole[1], v.clamp(left, -5, 8191) >> 2)
    v.store(out_whole[2], v.as_integers(floats * 1024) + v.integer_zeros())
    v.store(out_real[0], v.as_floats(left) * floats + v.float_zeros())
    v.store(out_real[1], v.keep_between(left, 0, 2047, v.clamp(floats, -1.5, 1.5)))
    v.copy_block(out_entries, entries[1], 32)
    return v.dot(left, right), v.total(floats), v.differing(entries[0], entries[1], 32)


compiled = numba.njit(arithmetic)


@pytest.mark.parametrize("largest", [3, 3000, 32767])
def test_compiled_arithmetic_gives_the_same_bits_as_numpy(largest):
    random = np.random.default_rng(largest)
    for _ in range(20):
        whole, other = random.integers(-largest, largest, (2, WIDTH), np.int16, endpoint=True)
        real = random.normal(0, 4, WIDTH).astype(np.float32)
        entries = random.integers(0, 2, (2, 3 * v.BLOCK), np.int32)
        results = []
        for function in (arithmetic, compiled):
            rows = np.zeros((3, WIDTH), np.int16), np.zeros((2, WIDTH), np.float32)
            rows += (np.zeros_like(entries[0]),)
            numbers = function(whole, other, real, entries, *rows)
            results.append((numbers, *(each.tobytes() for each in rows)))
        assert results[0] == results[1]
