"""The one rule for "the best", "the worst", "helps most" and "nearest to fair".

Among many estimates one is the highest by luck alone. So this is subset selection: all get
Bonferroni intervals, and only those that lie wholly below another's are ruled out. If all are truly
equal, an extreme is named in at most 1 study of 20, however the estimates are correlated.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.stats.intervals import Estimate

Candidate = TypeVar("Candidate")

_MOST_TIED = 3


@dataclass(frozen=True)
class Extreme(Generic[Candidate]):
    # The candidates that could be the extreme, likeliest first, and how many were compared.
    contenders: list[Candidate]
    field: int

    @property
    def named(self) -> list[Candidate]:
        """The contenders, or none if there are more than three or more than half the field."""
        return self.contenders if len(self.contenders) <= min(_MOST_TIED, self.field / 2) else []

    @property
    def sole(self) -> Candidate | None:
        return self.named[0] if len(self.named) == 1 else None


def extreme(
    candidates: Iterable[Candidate], size: Callable[[Candidate], Estimate], direction: int
) -> Extreme[Candidate]:
    """Find the highest candidate, or the lowest if `direction` is -1, by 95% intervals."""
    field = [each for each in candidates if not math.isnan(size(each).value)]
    field.sort(key=lambda each: -direction * size(each).value)
    wide = [size(each).bonferroni(len(field)) for each in field]

    def is_beaten(own: Estimate) -> bool:
        return any(other.is_above(own) if direction > 0 else own.is_above(other) for other in wide)

    contenders = [each for each, own in zip(field, wide, strict=True) if not is_beaten(own)]
    return Extreme(contenders, len(field))


@dataclass(frozen=True)
class Ends:
    """The best and the worst of a table. Either is empty if it cannot be named."""

    best: list[Finding]
    worst: list[Finding]


def ends(findings: list[Finding]) -> Ends:
    return Ends(*(extreme(findings, lambda each: each.size, way).named for way in (1, -1)))
