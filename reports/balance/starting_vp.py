"""The starting VP that make the seats fair."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.starting_vp import Compensation
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render.document import Section, TextTable
from evenhand.sim.base.names import listed


def _compensation(study: StudyInfo, found: Compensation) -> str:
    shares = f"{percent(found.shares[0])} to {percent(found.shares[1])}"
    if found.is_fair:
        how = "makes the seats fair"
    elif found.is_off:
        how = "came nearest to fair of all that was tried, but is not fair"
    else:
        how = "leaves no seat clearly off"
    if any(found.vp):
        vp = listed([f"{each:,}" for each in found.vp])
        said = f"starting with {vp} more VP, in seat order, {how}: they then win {shares}"
    else:
        said = "no starting VP that were tried brought the seats nearer to fair"
    if found.readings:
        same = " or ".join(study.readings[name].about for name in found.readings)
        said += f". With no VP given, no seat is off if {same}"
    return f"At {found.players} players, {said}."


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    """A sentence on the unfair table size nearest to the main one, or none if no seat is off."""
    found = sorted(findings.compensations, key=lambda each: abs(each.players - study.main_players))
    return [_compensation(study, found[0])] if found else []


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    if not (found := findings.compensations):
        return []
    seats = range(1, max(each.players for each in found) + 1)
    rows = [
        [
            str(each.players),
            *(str(each.vp[seat - 1]) if seat <= each.players else "" for seat in seats),
            f"{percent(each.shares[0])} to {percent(each.shares[1])}",
        ]
        for each in found
    ]
    header = ["Players", *(f"Seat {seat}" for seat in seats), "Seats then win"]
    method = (
        "These are the best that were played, and the win shares come from fresh games. With more "
        "than two seats they differ from the edges in VP, which each move one seat alone."
    )
    table = TextTable("Starting VP to add", header, rows)
    return [Section("Fair starting VP", [*sentences(study, findings), method], text_tables=[table])]
