"""Sums into tables of estimates. Each topic is a module; these are the helpers that all share."""

from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.sim.scenarios.scenario import Scenario

Tables = dict[str, pd.DataFrame]
AnyTables = Mapping[str, pd.DataFrame]


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)


def records(table: pd.DataFrame) -> list[Any]:
    """A table's rows, with its columns as attributes. `itertuples` is slow to start."""
    row_type = _row_type(tuple(table.columns))
    return [row_type(*values) for values in table.to_numpy(dtype=object)]


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The rows that have these values, as in `where(table, players=4)`."""
    is_wanted = np.ones(len(table), bool)
    for column, value in values.items():
        is_wanted &= table[column].to_numpy() == value
    return table[is_wanted]


def tables_where(tables: AnyTables, **values: object) -> Tables:
    """Apply `where` to each table that has those columns, and leave out the others."""
    having = (name for name, table in tables.items() if all(column in table for column in values))
    return {name: where(tables[name], **values) for name in having}


def by_subject(
    sums: Sums, name: str, key: str, order: Sequence[object] | None = None
) -> pd.DataFrame:
    """One frame of sums, by subject. Subjects that never came up have no row."""
    row_of = {subject: row for row, subject in enumerate(sums[name][key])}
    subjects = sorted(row_of) if order is None else [each for each in order if each in row_of]
    figures, index = sums[name].drop(key), pd.Index(subjects, name=None if order is None else key)
    return pd.DataFrame(figures.to_numpy()[[row_of[s] for s in subjects]], index, figures.columns)


def label_rows(table: pd.DataFrame, scenario: Scenario, subject: str) -> pd.DataFrame:
    """Turn the index into a `subject` column, after new `players` and `bots` columns."""
    labels = {"players": scenario.players, "bots": scenario.bots_label, str(subject): table.index}
    return pd.concat([pd.DataFrame(labels), table.reset_index(drop=True)], axis=1)


def stack(parts: Iterable[Mapping[str, pd.DataFrame]]) -> Tables:
    """Join like-named tables, such as those of several table sizes."""
    pieces: dict[str, list[pd.DataFrame]] = {}
    for part in parts:
        for name, table in part.items():
            pieces.setdefault(name, []).append(table)
    return {name: pd.concat(tables, ignore_index=True) for name, tables in pieces.items()}
