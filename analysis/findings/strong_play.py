"""Which verdicts and prices hold among `expert` bots, and which do not."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from evenhand.analysis.findings.finding import Finding, Pattern, findings_in, patterns
from evenhand.analysis.findings.robustness import Contrast, clear_shifts, panel_contrasts
from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.sim.scenarios.bots import EXPERT


@dataclass(frozen=True)
class StrongPlay:
    contrasts: list[Contrast]
    # The main bots' problems: those that strong play has too, clearly has not, and leaves open.
    held: list[Pattern]
    overturned: list[Pattern]
    unsettled: list[Pattern]
    # Its problems that the main bots do not show.
    new: list[Pattern]
    # Shares that clearly differ, whatever their verdicts; the largest first.
    shifts: list[Contrast]
    # `expert` alone among `standard`, by table size.
    edges: dict[int, Finding]


def strong_play(tables: AnyTables) -> StrongPlay | None:
    contrasts = [each for each in panel_contrasts(tables) if each.theirs.bots == EXPERT]
    if not contrasts:
        return None

    def problems(fits: Callable[[Contrast], bool]) -> list[Pattern]:
        return patterns(each.ours for each in contrasts if each.ours.is_off and fits(each))

    differing = [c for c in contrasts if c.theirs.verdict not in (UNDECIDED, c.ours.verdict)]
    skill = tables["skill"][tables["skill"]["bot"] == EXPERT]
    return StrongPlay(
        contrasts,
        problems(lambda each: each.theirs.verdict == each.ours.verdict),
        problems(lambda each: each in differing),
        problems(lambda each: each.theirs.verdict == UNDECIDED),
        patterns(each.theirs for each in differing if each.theirs.is_off),
        clear_shifts(contrasts),
        {edge.players: edge for edge in findings_in(skill, Kind.BOT)},
    )


def price_contrasts(tables: AnyTables, timing: str) -> list[Contrast]:
    """Each pick's price for the main bots and for `expert`. The findings' sizes are in VP."""

    def prices(name: str) -> dict[object, Finding]:
        own = tables[name][tables[name]["timing"] == timing].dropna(subset=["vp_low", "vp_high"])
        return {each.subject: replace(each, size=each.vp) for each in findings_in(own, Kind.PICKED)}

    ours, theirs = prices("picked"), prices("expert_picked")
    return [Contrast(ours[subject], theirs[subject]) for subject in ours if subject in theirs]
