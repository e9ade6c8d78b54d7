"""Whether verdicts hold with other bots, and under other readings of the rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.analysis.findings.finding import Finding, Pattern, patterns
from evenhand.analysis.findings.win_shares import count_undecided, share_findings
from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables
from evenhand.analysis.tables.robustness import COMPETENT
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT, SEARCH, STANDARD


class Contrast(NamedTuple):
    """One subject at one table size: in the main games, and in the other ones."""

    ours: Finding
    theirs: Finding

    @property
    def shift(self) -> float:
        return self.theirs.size.value - self.ours.size.value


@dataclass(frozen=True)
class Recheck:
    """The main verdicts, beside those of other bots or of another reading."""

    contrasts: list[Contrast]
    # Their verdicts that contradict ours. Those against a problem come before those against "fair".
    contradictions: list[Pattern]
    # What they find too strong or too weak, where we are undecided.
    settled: list[Pattern]
    # Shares that clearly differ, whatever their verdicts; the largest first.
    shifts: list[Contrast]
    undecided: int


def _place(finding: Finding) -> tuple[object, ...]:
    return finding.players, finding.subject.kind, finding.subject.name


def clear_shifts(contrasts: list[Contrast]) -> list[Contrast]:
    """Those whose intervals, widened to hold all at once, do not meet; the largest first."""
    count = len(contrasts) + len({_place(each.ours) for each in contrasts})

    def is_clear(contrast: Contrast) -> bool:
        one, other = (side.size.bonferroni(count) for side in contrast)
        return one.is_above(other) or other.is_above(one)

    return sorted(filter(is_clear, contrasts), key=lambda contrast: -abs(contrast.shift))


def _recheck(contrasts: list[Contrast], contradicts: Callable[[Contrast], bool]) -> Recheck:
    ours = {_place(each.ours): each.ours for each in contrasts}

    def group(chosen: list[Contrast]) -> list[Pattern]:
        found = patterns(
            (each.theirs for each in chosen),
            gap=lambda theirs: theirs.size.value - ours[_place(theirs)].size.value,
            apart=lambda theirs: (ours[_place(theirs)].verdict, theirs.bots),
        )
        return sorted(found, key=lambda own: not ours[_place(own.findings[0])].is_off)

    differing = [c for c in contrasts if c.theirs.verdict not in (UNDECIDED, c.ours.verdict)]
    return Recheck(
        contrasts,
        group(list(filter(contradicts, differing))),
        group([c for c in differing if c.ours.verdict == UNDECIDED and c.theirs.is_off]),
        clear_shifts(contrasts),
        count_undecided([contrast.theirs for contrast in contrasts]),
    )


def _contrasts(tables: AnyTables, others: list[Finding]) -> list[Contrast]:
    ours = {_place(finding): finding for finding in share_findings(tables)}
    return [Contrast(ours[_place(each)], each) for each in others if _place(each) in ours]


def panel_contrasts(tables: AnyTables) -> list[Contrast]:
    others = share_findings(tables, "panel_") if "panel_seats" in tables else []
    return [each for each in _contrasts(tables, others) if each.theirs.bots != each.ours.bots]


def by_panel(tables: AnyTables) -> Recheck | None:
    if "panel_seats" not in tables:
        return None
    return _recheck(panel_contrasts(tables), lambda contrast: "play" in contrast.ours.depends_on)


def reading_tables(tables: AnyTables, reading: str) -> AnyTables:
    """One reading's own tables, under the main ones' names."""
    both = {kind.table: tables[f"reading_{kind.table}"] for kind in seated(tables, "reading_")}
    return {name: table[table["reading"] == reading] for name, table in both.items()}


def by_reading(tables: AnyTables) -> dict[str, Recheck]:
    names = tables["reading_seats"]["reading"].unique() if "reading_seats" in tables else ()
    return {
        name: _recheck(
            _contrasts(tables, share_findings(reading_tables(tables, name))),
            lambda contrast: contrast.ours.verdict != UNDECIDED,
        )
        for name in names
    }


class Dependence(NamedTuple):
    """How many of the main verdicts depend on play."""

    verdicts: int
    total: int
    # Whether there are problems, and none is among them.
    spares_problems: bool


def dependence_on_play(tables: AnyTables) -> Dependence:
    ours = share_findings(tables)
    depending = [finding for finding in ours if "play" in finding.depends_on]
    spared = any(each.is_off for each in ours) and not any(each.is_off for each in depending)
    return Dependence(len(depending), len(ours), spared)


def poor_bots(tables: AnyTables, bots: list[str]) -> list[str]:
    """Those that clearly play these rules badly, and so overturn nothing."""
    if "styles" not in tables:
        return []
    styles = tables["styles"]
    poor = set(styles.loc[styles["high"] < COMPETENT * styles["fair_share"], "bot"])
    return [bot for bot in bots if bot in poor]


def untested_bots(game: GameSpec, tables: AnyTables, bots: list[str]) -> list[str]:
    tested = tables["styles"]["bot"] if "styles" in tables else ()
    known = {*game.bots.panel, *tested, STANDARD, EXPERT, SEARCH}
    return [bot for bot in bots if bot.partition(":")[0] not in known]
