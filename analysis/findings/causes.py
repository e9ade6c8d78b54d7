"""The one cause that a report names for a subject that is off."""

from dataclasses import dataclass

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.analysis.tables.causes import subject_key
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import POINTS

# One of the game's own causes is preferred to an item's part if it explains this much of the gap.
_TELLING = 1 / 3
# A score source is cited only if it is this many VP from average, and this part of the edge.
_NOTABLE_VP, _NOTABLE_PART = 0.5, 0.5


@dataclass(frozen=True)
class Explanation:
    finding: Finding
    cause: str
    # The subject's win share in the test games, before and after the cause is lifted.
    before: float
    after: float
    counts: dict[str, float]
    # The score source that best accounts for the gap, and its VP above the average player's.
    # None if no source is notable.
    source: tuple[str, float] | None

    def overshoots(self, band: tuple[float, float]) -> bool:
        """Whether lifting the cause takes the subject out of the other side of the fair band."""
        return self.after < band[0] if self.finding.gap > 0 else self.after > band[1]


def _explain(game: GameSpec, tables: AnyTables, finding: Finding) -> Explanation | None:
    clear = records(where(tables["causes"], clear=True))
    if not clear:
        return None
    gap = abs(clear[0].before - finding.fair)
    best = max(
        clear,
        key=lambda r: (
            r.cause not in game.experiments.parts and r.estimate >= _TELLING * gap,
            r.estimate,
        ),
    )
    counts: dict[str, float] = {}
    for count, own, usual in records(tables["counts"][["count", "estimate", "usual"]]):
        counts |= {count: own, f"usual_{count}": usual}
    sources = game.experiments.part_sources.get(best.cause, game.logs.sources)
    apart = {s: counts[POINTS + s] - counts[f"usual_{POINTS}{s}"] for s in sources}
    source = max(apart.items(), key=lambda each: each[1] * finding.gap)
    least = max(_NOTABLE_VP, _NOTABLE_PART * abs(finding.vp.value))
    evidence = source if source[1] * finding.direction >= least else None
    return Explanation(finding, best.cause, best.before, best.after, counts, evidence)


def explanations(
    game: GameSpec, tables: AnyTables, shares: list[Finding]
) -> dict[object, Explanation | None]:
    """Map each tested subject's `Finding.key` to its explanation, or None if no cause is clear."""
    found: dict[object, Explanation | None] = {}
    for finding in shares:
        players, kind, name = finding.key
        own = tables_where(
            tables, subject=subject_key(kind, name), kind=kind.value, players=players
        )
        if len(own.get("causes", ())):
            found[finding.key] = _explain(game, own, finding)
    return found
