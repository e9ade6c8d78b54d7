"""Grant experiments: give a seat some VP or an item at one turn, and play on with and without."""

import math
from collections.abc import Sequence

import numpy as np

from evenhand.analysis.pricing.grants import (
    Terms,
    grant_arms,
    grant_sums,
    terms_from_pilot,
)
from evenhand.analysis.pricing.vp_curve import VP_STEPS, curve_sums
from evenhand.analysis.stats.sums import Sums
from evenhand.sim.driver.experiments import Arm, Turns, grants, reads_vp
from evenhand.sim.scenarios.scenario import Scenario

# When grants are made, as parts of the average game.
GRANT_AT = {"early": 0.15, "late": 0.65}
_PILOT_GAMES = 60


def _trunks(games: range, seats: int) -> range:
    """Each seat gets a grant in its own branch of one game, and a branch counts as a game."""
    return range(math.ceil(games.start / seats), math.ceil(games.stop / seats))


def play_curve(
    scenario: Scenario, games: range, turn: Turns, steps: Sequence[int] = VP_STEPS
) -> Sums:
    """It plays the games of `play_grant`, so that the luck of the two partly cancels."""
    vps, seats = [each * scenario.game.scale.vp_step for each in steps], scenario.players
    arms = [Arm(0, vp, further) for vp in vps if vp for further in range(seats)]
    shares = grants(scenario, turn, None, arms, _trunks(games, seats))
    won = shares.reshape(-1, len(vps) - 1, seats).sum(axis=2)
    # With no grant the seats share one win, in every game that lasted until the turn.
    plain = np.where(np.isnan(won[:, 0]), np.nan, 1)
    return curve_sums(np.insert(won, vps.index(0), plain, axis=1), vps, seats)


def curve_plays(scenario: Scenario, steps: Sequence[int] = VP_STEPS) -> float:
    return len(steps) - 1 if reads_vp(scenario) else 1 / scenario.players


def terms_for(scenario: Scenario, turns: Turns, item: str) -> Terms:
    pilot, games = scenario.on_fresh_seed("terms of a grant"), range(_PILOT_GAMES)
    return terms_from_pilot(scenario, lambda arm: grants(pilot, turns, item, [arm], games)[:, 0])


def play_grant(scenario: Scenario, games: range, turn: Turns, item: str, terms: Terms) -> Sums:
    """Compare a grant of the item with no grant, and with the VP in `terms`."""
    kinds, seats = grant_arms(terms), scenario.players
    arms = [kind._replace(further=further) for kind in kinds for further in range(seats)]
    shares = grants(scenario, turn, item, arms, _trunks(games, seats))
    return grant_sums(shares.reshape(-1, len(kinds), seats), terms)


def grant_turns(scenario: Scenario, turns: float) -> dict[str, int]:
    """The turn for each timing: the first of a round, and not after the average game ends."""
    rounds = turns / scenario.players
    return {
        timing: 1 + min(round(rounds * part), max(0, round(rounds) - 1)) * scenario.players
        for timing, part in GRANT_AT.items()
    }
