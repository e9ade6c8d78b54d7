"""The one cause that a report names for a subject that is off."""

from dataclasses import dataclass
from typing import Any

from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.tables import AnyTables, records
from evenhand.analysis.tables.causes import subject_key
from evenhand.sim.game import GameSpec
from evenhand.sim.game.logs import POINTS

# A cause that the game suspects is named ahead of any part, if it explains this much of the gap.
_TELLING = 1 / 3


@dataclass(frozen=True)
class Explanation:
    cause: str
    # The subject's win share in the games that tested it, as they are and with it lifted.
    before: float
    after: float
    counts: dict[str, float]
    # The score source that most sets the subject apart in its direction, and by how many VP.
    source: tuple[str, float]


def was_examined(tables: AnyTables, finding: Finding) -> bool:
    return "causes" in tables and bool(_rows(tables, "causes", finding))


def _rows(tables: AnyTables, name: str, finding: Finding) -> list[Any]:
    table, (kind, subject, _) = tables[name], finding.subject
    own = (table["kind"] == kind.value) & (table["subject"] == subject_key(kind, subject))
    return records(table[own & (table["players"] == finding.players)])


def explain(game: GameSpec, tables: AnyTables, finding: Finding) -> Explanation | None:
    clear = (
        [row for row in _rows(tables, "causes", finding) if row.clear] if "causes" in tables else []
    )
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
    for _, _, _, count, own, usual, _ in _rows(tables, "counts", finding):
        counts |= {count: own, f"usual_{count}": usual}
    sources = game.experiments.part_sources.get(best.cause, game.logs.sources)
    apart = {s: counts[POINTS + s] - counts[f"usual_{POINTS}{s}"] for s in sources}
    source = max(apart.items(), key=lambda each: each[1] * finding.gap)
    return Explanation(best.cause, best.before, best.after, counts, source)
