"""Result tables as CSV and as JSON."""

from typing import Any

import pandas as pd

from evenhand.sim.tabular.values import as_text


def csv_text(table: pd.DataFrame) -> str:
    """The table as CSV. Non-ASCII text gets a byte-order mark, so that Excel reads it as UTF-8."""
    guarded = table.astype(object).map(as_text).rename(columns=as_text)
    text = guarded.to_csv(index=False, lineterminator="\n")
    return text if text.isascii() else "\ufeff" + text


def json_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    cells = table.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    return pd.DataFrame(cells, columns=table.columns, dtype=object).to_dict("records")
