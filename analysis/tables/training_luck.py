"""How much of a difference between retrained bots is the luck of their training."""

import pandas as pd

from evenhand.analysis.stats.intervals import critical_z, half_widths
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables


def training_luck(paired: AnyTables) -> pd.DataFrame:
    """One row, from the `paired_tables` of two bots that were trained apart on the same rules.

    `estimate` is the root mean square change of win share, beyond sampling error. A change no
    larger than `reach` may be luck alone.
    """
    changes = pd.concat(paired[kind.table] for kind in seated(paired))
    squares = (changes["estimate"] ** 2).mean()
    sampling = ((half_widths(changes) / critical_z()) ** 2).mean()
    return paired["variants"][["players", "bots", "games"]].assign(
        estimate=max(0.0, squares - sampling) ** 0.5, reach=critical_z() * squares**0.5
    )
