"""Which verdicts and prices hold among `expert` bots, and which do not."""

from dataclasses import dataclass

from evenhand.analysis.findings.finding import (
    Contrast,
    Finding,
    Pattern,
    findings_in,
    patterns,
)
from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, where
from evenhand.sim.scenarios.bots import EXPERT


@dataclass(frozen=True)
class StrongPlay:
    # The main bots' problems that `expert` bots confirm, clearly contradict, and leave undecided.
    held: list[Pattern]
    overturned: list[Pattern]
    unsettled: list[Pattern]
    # The problems that only `expert` bots show.
    new: list[Pattern]
    # The win share of one `expert` among `standard` bots, by table size.
    edges: dict[int, Finding]

    @property
    def outplayed_at(self) -> list[int]:
        """The table sizes at which `expert` clearly wins less than a fair share."""
        return [players for players, edge in self.edges.items() if edge.direction < 0]


def strong_play(tables: AnyTables, panel: list[Contrast]) -> StrongPlay | None:
    contrasts = [each for each in panel if each.other.bots == EXPERT]
    if not contrasts:
        return None
    problems = [each for each in contrasts if each.base.is_off]
    return StrongPlay(
        patterns(base for base, other in problems if other.verdict == base.verdict),
        patterns(each.base for each in problems if each.verdict_differs),
        patterns(base for base, other in problems if other.verdict == UNDECIDED),
        patterns(each.other for each in contrasts if each.verdict_differs and each.other.is_off),
        {edge.players: edge for edge in findings_in(where(tables["skill"], bot=EXPERT), Kind.BOT)},
    )
