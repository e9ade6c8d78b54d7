"""The vector instructions against their numpy twins, which is what makes games alike everywhere."""

import numba
import numpy as np
import pytest

from evenhand.sim.core.network.layers import float_zeros, integer_zeros, load
from evenhand.sim.core.records import WIDTH
from evenhand.sim.jit import simd


def arithmetic(whole, other, real, entries, out_whole, out_real, out_entries):
    left, right, floats = load(whole), load(other), load(real)
    simd.store(out_whole[0], left * 37 + right - 3)
    simd.store(out_whole[1], simd.clamp(left, -5, 8191) >> 2)
    simd.store(out_whole[2], simd.as_integers(floats * 1024) + integer_zeros())
    simd.store(out_real[0], simd.as_floats(left) * floats + float_zeros() - floats)
    simd.store(out_real[1], simd.keep_between(left, 0, 2047, simd.clamp(floats, -1.5, 1.5)))
    simd.copy_block(out_entries, entries[1], 32)
    return simd.dot(left, right), simd.total(floats), simd.differing(entries[0], entries[1], 32)


compiled = numba.njit(arithmetic)


@pytest.mark.parametrize("largest", [3, 3000, 32767])
def test_compiled_arithmetic_gives_the_same_bits_as_numpy(largest):
    random = np.random.default_rng(largest)
    for _ in range(20):
        whole, other = random.integers(-largest, largest, (2, WIDTH), np.int16, endpoint=True)
        real = random.normal(0, 4, WIDTH).astype(np.float32)
        entries = random.integers(0, 2, (2, 3 * simd.BLOCK), np.int32)
        results = []
        for function in (arithmetic, compiled):
            rows = np.zeros((3, WIDTH), np.int16), np.zeros((2, WIDTH), np.float32)
            rows += (np.zeros_like(entries[0]),)
            numbers = function(whole, other, real, entries, *rows)
            results.append((numbers, *(each.tobytes() for each in rows)))
        assert results[0] == results[1]


def strips(numbers, out):
    strip = simd.load_strip(numbers, 3)
    simd.store_strip(out, 1, simd.keep_between(strip, 0, 5, strip * 7 + simd.strip_places()))
    simd.store_strip(out, simd.STRIP + 2, 9)


def test_compiled_strips_are_those_of_numpy():
    numbers = np.random.default_rng(1).integers(-2, 8, 2 * simd.STRIP, np.int32)
    plain, fast = np.full((2, 3 * simd.STRIP), -1, np.int32)
    strips(numbers, plain)
    numba.njit(strips)(numbers, fast)
    assert plain.tolist() == fast.tolist()
    assert (plain != -1).sum() == 2 * simd.STRIP
