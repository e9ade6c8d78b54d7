"""Who won a single game, and which moves cost the most."""

from typing import NamedTuple

import pandas as pd


class Victory(NamedTuple):
    # The winners' rows of the seats log.
    winners: pd.DataFrame
    score: int
    on_tie_break: bool


def victory(seats: pd.DataFrame) -> Victory:
    winners, best = seats[seats["win_share"] > 0], seats["score"].max()
    return Victory(winners, best, bool((seats["score"] == best).sum() > len(winners)))


class Mistakes(NamedTuple):
    """The decisions that the adviser would clearly have changed."""

    total: int
    # The rows of the costliest ones, in the order played.
    costliest: pd.DataFrame


def mistakes(decisions: pd.DataFrame, most: int) -> Mistakes:
    changed = decisions.dropna(subset="better")
    if changed.empty:
        return Mistakes(0, changed)
    return Mistakes(len(changed), changed.nlargest(most, "estimate").sort_index())
