"""A dealt item's edge, split among its parts by Shapley values."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis.pricing.edges import VP_COLUMNS, Holder, lead_sums
from evenhand.analysis.pricing.effects import effect_sums, effects
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums, nested
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import label_rows
from evenhand.sim.driver.playing import Rows
from evenhand.sim.scenarios.scenario import Scenario

# The parts of the item that are made ordinary in one version of the rules.
Mix = frozenset[str]


def shapley_parts(shares: Mapping[Mix, Numbers], parts: Sequence[str]) -> dict[str, Any]:
    """What each part adds, averaged over every order of adding them.

    `shares` has each game's result for every set of parts that is made ordinary.
    """
    count = len(parts)
    return {
        part: sum(
            (own - shares[without | {part}]) / (count * math.comb(count - 1, len(without)))
            for without, own in shares.items()
            if part not in without
        )
        for part in parts
    }


def _parts_in_vp(edges: Mapping[Mix, Estimate], parts: Sequence[str]) -> pd.DataFrame:
    """An `edge` in VP and its `shapley_parts`, from the edge of each mix of parts.

    The mixes play the same games but are treated as independent, so the intervals err wide.
    """
    values, margins = np.array([(edge.value, edge.margin) for edge in edges.values()]).T
    weights = shapley_parts(dict(zip(edges, np.eye(len(edges)), strict=True)), parts)
    rows = {"edge": edges[frozenset()]}
    for part, own in weights.items():
        rows[part] = Estimate.around(own @ values, math.hypot(*own * margins))
    return pd.DataFrame(rows.values(), list(rows), VP_COLUMNS)


def part_sums(
    scenario: Scenario, item: str, parts: Sequence[str], played: Mapping[Mix, Rows]
) -> Sums:
    """Sum the edge and its parts over the same games, and nest each mix's `lead_sums` by number."""
    number, players = scenario.dealt_items.index(item), scenario.players
    shares = {}
    for mix, rows in played.items():
        seats = rows.seats.reshape(-1, players)
        shares[mix] = np.mean(seats["win_share"], axis=1, where=seats["dealt"] == number)
    edge = shares[frozenset()] - 1 / players
    # Sums are of whole numbers, so the rest takes up the parts' rounding too.
    gains = {
        part: np.round(gain * WIN_PARTS) / WIN_PARTS
        for part, gain in shapley_parts(shares, parts).items()
    }
    sums = effect_sums({"edge": edge} | gains | {"rest": edge - sum(gains.values())})
    leads = (lead_sums(rows, players, [Holder(Kind.DEALT, number)]) for rows in played.values())
    return {**sums, **nested(enumerate(leads))}


def part_table(
    scenario: Scenario, item: str, parts: Sequence[str], sums: Sums, edges: Mapping[Mix, Estimate]
) -> pd.DataFrame:
    """The item's edge and its parts, from `part_sums` and its edge in VP under each mix."""
    table = effects(sums, ["edge", *parts, "rest"]).join(_parts_in_vp(edges, parts))
    table = label_rows(table, scenario, "part")
    table.insert(2, "dealt", item)
    return table
