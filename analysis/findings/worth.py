"""What a price list shows, at one table size."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from evenhand.analysis.findings.best_and_worst import extreme
from evenhand.analysis.findings.finding import Cause, Finding, findings_in
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import records, where


def first_step(gains: pd.DataFrame) -> tuple[int, Estimate]:
    """The smallest grant of starting VP in the `vp` table, and the win share that it added."""
    start = gains[(gains["timing"] == "start") & (gains["vp"] > 0)]
    (row,) = records(start.nsmallest(1, "vp"))
    return row.vp, Estimate.of(row)


def _cause(own: Finding, everyone: list[Finding], part: str) -> tuple[Cause, Estimate]:
    """A part as a `Cause`, and its distance from the average item's. Items are independent."""
    count = len(everyone)
    usual = sum(each.size.value for each in everyone) / count
    weights = [(each.subject == own.subject) - 1 / count for each in everyone]
    margin = math.hypot(*(w * each.size.margin for w, each in zip(weights, everyone, strict=True)))
    return Cause(part, own.size, usual), Estimate.around(own.size.value - usual, margin)


def _with_cause(edge: Finding, by_part: dict[str, list[Finding]]) -> Finding:
    """`edge`, with the part that clearly contributes most to it as its cause, if one does."""
    causes = [
        _cause(own, everyone, part)
        for part, everyone in by_part.items()
        for own in everyone
        if own.subject == edge.subject
    ]
    contenders = extreme(causes, lambda cause: cause[1], edge.direction).contenders
    if len(contenders) != 1:
        return edge
    ((cause, apart),) = contenders
    clear = apart.bonferroni(len(causes)).side_of(0) == edge.direction
    return replace(edge, causes=(cause,)) if clear else edge


def clear_edges(table: pd.DataFrame, parts: Sequence[str]) -> list[Finding]:
    """Dealt items that are clearly off a fair share, with their causes; the largest first."""
    edges = findings_in(where(table, part="edge"), Kind.DEALT)
    by_part = {part: findings_in(where(table, part=part), Kind.DEALT) for part in parts}
    clear = [_with_cause(edge, by_part) for edge in edges if edge.direction]
    return sorted(clear, key=lambda edge: -abs(edge.gap))


def grants_at(picks: pd.DataFrame, timing: str) -> list[Finding]:
    return findings_in(where(picks, experiment="grant", timing=timing), Kind.PICKED)


def clear_combos(combos: pd.DataFrame) -> pd.DataFrame:
    """The clear combinations, largest first."""
    return where(combos, clear=True).sort_values("estimate", key=abs, ascending=False)
