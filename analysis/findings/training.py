"""How much of a difference between retrained bots is the luck of their training."""

from typing import NamedTuple

import pandas as pd

from evenhand.analysis.intervals import z_for


class Luck(NamedTuple):
    # Root mean square changes of win share: that which is beyond sampling error, and all of it.
    typical: float
    with_sampling: float

    @property
    def reach(self) -> float:
        """A change no larger than this may be luck alone."""
        return z_for() * self.with_sampling


def training_luck(changes: pd.DataFrame) -> Luck:
    """From the changes between two bots that were trained apart, on the same rules."""
    squares = (changes["estimate"] ** 2).mean()
    sampling = (((changes["high"] - changes["low"]) / 2 / z_for()) ** 2).mean()
    return Luck(max(0.0, squares - sampling) ** 0.5, squares**0.5)
