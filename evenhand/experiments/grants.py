"""Grant experiments: give a seat some VP or an item at one turn, and play on with and without."""

import math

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


def play_curve(scenario: Scenario, games: range, turn: Turns) -> Sums:
    steps = [vp * scenario.game.scale.vp_step for vp in VP_STEPS]
    return curve_sums(grants(scenario, turn, None, [Arm(vp=vp) for vp in steps], games), steps)


def curve_plays(scenario: Scenario) -> int:
    return len(VP_STEPS) if reads_vp(scenario) else 1


def terms_for(scenario: Scenario, turns: Turns, item: str) -> Terms:
    pilot, games = scenario.on_fresh_seed("terms of a grant"), range(_PILOT_GAMES)
    return terms_from_pilot(scenario, lambda arm: grants(pilot, turns, item, [arm], games)[:, 0])


def play_grant(scenario: Scenario, games: range, turn: Turns, item: str, terms: Terms) -> Sums:
    """Compare a grant of the item with no grant, and with the VP in `terms`.

    Each seat gets it in its own branch of one game, and a branch counts as one of `games`.
    """
    kinds, seats = grant_arms(terms), scenario.players
    arms = [kind._replace(further=further) for kind in kinds for further in range(seats)]
    trunks = range(math.ceil(games.start / seats), math.ceil(games.stop / seats))
    shares = grants(scenario, turn, item, arms, trunks)
    return grant_sums(shares.reshape(-1, len(kinds), seats), terms)


def grant_turns(scenario: Scenario, turns: float) -> dict[str, int]:
    """The turn for each timing: the first of a round, and not after the average game ends."""
    rounds = turns / scenario.players
    return {
        timing: 1 + min(round(rounds * part), max(0, round(rounds) - 1)) * scenario.players
        for timing, part in GRANT_AT.items()
    }
