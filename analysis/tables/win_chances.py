"""What each seat's chance to win says of a game: its turning points, its pace, a move's cost."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from evenhand.analysis.stats.intervals import Estimate, critical_z, means
from evenhand.analysis.stats.sums import Numbers, Sums, per_game
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.sim.scenarios.scenario import Scenario

# A winner is settled once its chance reaches this, and stays there.
SETTLED = 0.8
# The least change of a seat's chance that is a turning point, and the least cost that is marked.
LEAST_SWING, LEAST_COST = 0.1, 0.02
_MOST_TURNING_POINTS = 5
# A game has about this many doubtful moves, and their intervals should hold at once.
_MOVES_WEIGHED = 40
# Parts of a game are summed in whole thousandths, so that sums do not depend on their order.
_PARTS, _TENTHS = 1000, 10
# Chances are sharpened more for each rival, up to this many.
_MOST_RIVALS = 3


def normalised_chances(chances: Numbers, sharpening: float) -> Numbers:
    """Sharpen the chances and scale them to add up to 1, since each seat estimates its own."""
    sharper = chances ** (1 + sharpening * min(chances.shape[-1] - 1, _MOST_RIVALS))
    return np.asarray(sharper / sharper.sum(axis=-1, keepdims=True))


class TurningPoint(NamedTuple):
    # The row of the chances just after the swing, and the seat whose chance moved most.
    place: int
    seat: int
    before: float
    after: float


def turning_points(chances: Numbers) -> list[TurningPoint]:
    """The largest swings in the order played, from a row of chances after each turn."""
    swings = np.diff(chances, axis=0)
    sizes = np.abs(swings).max(axis=1)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_TURNING_POINTS]
    found = []
    for step in sorted(largest[sizes[largest] >= LEAST_SWING]):
        # A gain is named before an equal loss.
        seat = int(np.argmax(np.abs(swings[step]).round(6) + 1e-9 * swings[step]))
        found.append(TurningPoint(int(step) + 1, seat, *chances[step : step + 2, seat].tolist()))
    return found


class Cost(NamedTuple):
    """The chance to win that a move gives away."""

    estimate: float
    low: float
    high: float
    clear: bool


def cost_of_move(chances: Numbers) -> Cost:
    """A move's cost, from a row per redrawn world: the chance after the better move and this."""
    gaps = chances[:, 0] - chances[:, 1]
    mean, error = float(gaps.mean()), float(gaps.std(ddof=1) / len(gaps) ** 0.5)
    clear = mean >= LEAST_COST and mean > critical_z(_MOVES_WEIGHED) * error
    return Cost(*Estimate.around(mean, critical_z() * error), bool(clear))


def suspense_sums(followed: Numbers, sharpening: float) -> Sums:
    """Sum the measures of suspense. `followed` is by game, round and seat, with the wins last."""
    chances, wins = normalised_chances(followed[:, :-1], sharpening), followed[:, -1]
    played = ~np.isnan(chances[:, :, 0])
    rounds = np.maximum(1, played.sum(axis=1))
    winners = (np.nan_to_num(chances) * (wins > 0)[:, None]).max(axis=2)
    in_doubt = played & (winners < SETTLED)
    settled = (in_doubt * np.arange(1, played.shape[1] + 1)).max(axis=1) / rounds
    favourites = np.nan_to_num(chances).argmax(axis=2)
    changes = ((favourites[:, 1:] != favourites[:, :-1]) & played[:, 1:]).sum(axis=1)
    values = {"settled": (settled * _PARTS).round(), "lead_changes": changes}
    values |= {"open_to_the_end": settled == 1}
    values |= {str(n): (settled <= n / _TENTHS) & (settled < 1) for n in range(_TENTHS + 1)}
    return {"suspense": per_game(values, "measure")}


def suspense_tables(scenario: Scenario, sums: Sums) -> Tables:
    table = means(by_subject(sums, "suspense", "measure"))
    table.loc["settled", ["estimate", "low", "high"]] /= _PARTS
    curve = table.loc[[str(n) for n in range(_TENTHS + 1)]]
    curve = curve.set_axis(pd.Index(np.arange(_TENTHS + 1) / _TENTHS))
    measures = table.loc[["settled", "open_to_the_end", "lead_changes"]]
    return {
        "suspense": label_rows(measures, scenario, "measure"),
        "settled": label_rows(curve, scenario, "part_played"),
    }
