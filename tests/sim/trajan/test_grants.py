"""One game serves for every grant of VP, but only where nobody reads them."""

import numpy as np
import pytest

from evenhand.sim.driver.experiments import Arm, grants, reads_vp
from tests.support import scenario

ARMS = [Arm(True), Arm(True, 9), Arm(), Arm(vp=-20), Arm(vp=30), Arm(True, 4)]
ARMS += [Arm(True, 4, 1), Arm(True, 0, 1), Arm(vp=30, further=1), Arm(further=1), Arm(), Arm(vp=5)]


@pytest.mark.parametrize(
    ("bots", "reads"), [("standard", False), ("novice,standard", False), ("expert,standard", True)]
)
def test_arms_end_as_they_do_when_each_is_played_alone(bots, reads):
    table, games = scenario(2, bots, game="trajan"), range(100)
    item = table.picked_items[0]
    together = grants(table, [5, 30], item, ARMS, games)
    alone = np.hstack([grants(table, [5, 30], item, [arm], games) for arm in ARMS])
    assert reads_vp(table) == reads
    assert np.array_equal(together, alone)
    assert together[:, 3].mean() < together[:, 2].mean() < together[:, 4].mean()


def test_arms_for_each_seat_in_turn_share_out_one_win():
    arms = [Arm(further=further) for further in range(3)]
    shares = grants(scenario(3, game="trajan"), 5, None, arms, range(60))
    assert shares.sum(axis=1).tolist() == [1] * 60
    assert (shares.mean(axis=0) > 0.15).all()
