"""What a patch leaves unfair."""

from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.nouns import SEATED
from evenhand.analysis.tables import AnyTables


def left_unfair(tables: AnyTables, patch: int, bots: str, used_in_search: bool) -> list[Finding]:
    """What is still too strong or too weak, by its gap as a part of the fair share."""
    found = []
    for kind in SEATED:
        table = tables[kind.table]
        own = (table["patch"] == patch) & (table["used_in_search"] == used_in_search)
        found += findings_in(table[own & (used_in_search | (table["bots"] == bots))], kind)
    return sorted((each for each in found if each.is_off), key=lambda f: -abs(f.gap / f.fair))
