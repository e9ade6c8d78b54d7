"""Shares, VP and their intervals, as they are written in sentences and tables."""

import math
from typing import Any

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import Estimate
from evenhand.analysis.subjects import Kind

_MISSING = "n/a"


def percent(share: float, digits: int = 1) -> str:
    return _MISSING if math.isnan(share) else f"{100 * share:.{digits}f}%"


def signed(value: float, digits: int = 1) -> str:
    return _MISSING if math.isnan(value) else f"{value:+z.{digits}f}"


def pp(change: float, digits: int = 1) -> str:
    """A change of share, in percentage points."""
    return signed(100 * change, digits)


def percentage_points(gap: float) -> str:
    """The size of a gap between shares, within a sentence."""
    return f"{100 * abs(gap):.1f} percentage points"


def share_interval(row: Any) -> str:
    return _MISSING if math.isnan(row.low) else f"{100 * row.low:.1f} to {100 * row.high:.1f}"


def with_margin(row: Any) -> str:
    return f"{100 * row.estimate:.1f} ±{100 * Estimate.of(row).half_width:.1f}"


def roughly(share: Estimate) -> str:
    """A share, with its margin if that is large enough to matter."""
    margin = 100 * share.half_width
    return percent(share.value) + (f" ±{margin:.0f} pp" if margin >= 1 else "")


def signed_interval(row: Any, digits: int = 1) -> str:
    return f"{signed(row.low, digits)} to {signed(row.high, digits)}"


def change_interval(row: Any, digits: int = 1) -> str:
    if math.isnan(row.low):
        return _MISSING
    return f"{pp(row.low, digits)} to {pp(row.high, digits)}"


def _vp_digits(vp: Estimate) -> int:
    return int(vp.margin < 1 or abs(vp.value) < 1)


def in_vp(vp: Estimate) -> str:
    """VP for a table, with a decimal only if the margin or the figure is under one VP."""
    return "" if math.isnan(vp.value) else signed(vp.value, _vp_digits(vp))


def _vp_amount(vp: Estimate, way: int = 1) -> str:
    """VP with their margin, such as "1.5 ±0.3 VP" or "6 ±2 VP"."""
    digits = _vp_digits(vp)
    margin = f" ±{vp.margin:.{digits}f}" if vp.margin >= 0.05 else ""
    return f"{way * vp.value:z.{digits}f}{margin} VP"


def figure_of(finding: Finding) -> str:
    """A card's need, another pick's worth, or anything else's win share."""
    if finding.is_need:
        return f"a need of {100 * finding.size.value:z.1f} pp"
    is_pick = finding.subject.kind is Kind.PICKED
    return f"{finding.size.value:z.1f} VP" if is_pick else percent(finding.size.value)


def price(vp: Estimate) -> str:
    if not math.isnan(vp.margin):
        return _vp_amount(vp)
    if not math.isnan(vp.low):
        return f"at least {math.floor(vp.low)} VP"
    if not math.isnan(vp.high):
        return f"at most {math.ceil(vp.high)} VP"
    return "off the VP scale" if math.isnan(vp.value) else "too unsure to put in VP"


def head_start(vp: Estimate) -> str:
    """A closing clause such as ", like starting 3 ±1 VP ahead", or "" if there is no price."""
    if math.isnan(vp.margin):
        return ""
    way, words = (1, "ahead") if vp.value > 0 else (-1, "behind")
    if vp.margin > abs(vp.value):  # its interval is lopsided, and a ± would seem to span zero
        return f", like starting roughly {abs(vp.value):.1f} VP {words}"
    return f", like starting {_vp_amount(vp, way)} {words}"
