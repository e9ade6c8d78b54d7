"""The response surface and its optimiser, on a game that is only a formula."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from evenhand.analysis.tuning.objective import Objective, size_of
from evenhand.analysis.tuning.optimiser import Optimiser
from evenhand.analysis.tuning.surface import Measured, Slopes, Surface

LABELS = pd.DataFrame(
    [(2, bots, "dealt", name) for bots in ("standard", "expert") for name in "abc"],
    columns=["players", "bots", "kind", "name"],
)
OBJECTIVE = Objective(np.full(6, 0.5), np.full(6, 0.05), np.ones(6, bool), np.full(6, 0.002))
BASE = np.array([0.45, -0.3, 0.0] * 2)
SLOPES = np.tile(0.15 * np.eye(3), 2)


def surface():
    return Surface(OBJECTIVE, LABELS, {2: np.eye(3)}, np.ones(3, bool), np.zeros(3, bool))


def measured(patch, shift=0.0, only_standard=False):
    cells = OBJECTIVE.cells(BASE + np.array(patch) @ SLOPES + shift)
    missing = np.where(only_standard & (LABELS["bots"] == "expert"), np.nan, 0)
    return Measured(cells + missing, np.full(6, 0.002) + missing)


def probed(shift=0.0):
    fitted = surface()
    fitted.add((0, 0, 0), measured((0, 0, 0)))
    for patch in product((-2, 2), repeat=3):
        fitted.add(patch, measured(patch, shift, only_standard=True), "joint")
    return fitted


def test_a_bot_that_was_not_probed_borrows_the_others_slopes():
    assert probed().fit().linear == pytest.approx(SLOPES, abs=0.002)


def test_what_all_probes_have_in_common_moves_neither_slopes_nor_base():
    slopes = probed(shift=-0.3).fit()
    assert slopes.linear == pytest.approx(SLOPES, abs=0.002)
    assert slopes.base == pytest.approx(BASE, abs=0.002)


def test_a_patchs_own_games_overrule_the_surface_if_they_contradict_it():
    fitted, patch = probed(), (-3, 2, 0)
    fitted.add(patch, found := measured(patch, shift=1.0))
    assert fitted.expected(fitted.fit(), patch) == pytest.approx(found.cells, abs=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_the_optimiser_finds_what_trying_every_patch_finds(seed):
    chance = np.random.default_rng(seed)
    slopes = Slopes(chance.normal(0, 0.4, 6), chance.normal(0, 0.12, (4, 6)), np.zeros((4, 6)))
    ranges = [range(-3, 4)] * 4
    every = [patch for patch in product(*ranges) if 0 < size_of(patch)[0] <= 3]
    cells = {p: OBJECTIVE.cells(slopes.base + slopes.effects(np.array(p))) for p in every}
    best = next(iter(OBJECTIVE.ranked(cells)))
    assert next(filter(any, Optimiser(OBJECTIVE, slopes, ranges, 3).best_first([(0,) * 4]))) == best
