"""Why a subject is off, in a sentence; and every cause that was tried, in a table."""

from evenhand.analysis.findings.causes import Explanation, explain, was_examined
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import change_interval, percent, plain_vp, pp
from evenhand.reports.render.document import Cell, TextTable
from evenhand.sim.base.names import label

# A score source is evidence if it is off by so many VP, and by this part of the subject's edge.
_NOTABLE_VP, _NOTABLE_PART = 0.5, 0.5


def _evidence_and_relief(setting: StudyInfo, finding: Finding, why: Explanation) -> tuple[str, str]:
    game, rules = setting.game, setting.scenarios[0].rules.at(finding.players)
    if relief := game.experiments.counterfactuals(rules.model).get(why.cause):
        return relief.evidence(why.counts), relief.about
    source, vp = why.source
    scores = (
        f"it scores {abs(vp):.1f} VP {'more' if vp > 0 else 'less'} than the average from "
        f"{game.logs.sources[source][0].lower()}{game.logs.sources[source][1:]}"
    )
    about = f"no {game.rules.dealt} stood out by its {plain_vp(why.cause)}"
    least = max(_NOTABLE_VP, _NOTABLE_PART * abs(finding.vp.value))
    return scores * (vp * finding.direction >= least), game.experiments.without_parts.get(
        why.cause, about
    )


def why_text(setting: StudyInfo, tables: AnyTables, finding: Finding) -> str:
    """Empty if no cause was looked for."""
    if not (why := explain(setting.game, tables, finding)):
        return "No cause that was tried clearly explains it." * was_examined(tables, finding)
    evidence, relief = _evidence_and_relief(setting, finding, why)
    shown = f"{evidence}; " if evidence else ""
    low, high = setting.fair_band(finding.players)
    overshoots = why.after < low if finding.gap > 0 else why.after > high
    beyond = ", which is past a fair share" if overshoots else ""
    return (
        f"Why: {shown}if {relief}, it would go from {percent(why.before)} to "
        f"{percent(why.after)} in a separate test{beyond}."
    )


def cause_tables(tables: AnyTables) -> list[TextTable]:
    rows: list[list[str | Cell]] = [
        [
            str(row.players),
            label(row.subject).replace("seat ", "Seat "),
            plain_vp(row.cause),
            f"{percent(row.before)} to {percent(row.after)}",
            pp(row.estimate),
            change_interval(row),
            "clear" * row.clear,
        ]
        for row in (records(tables["causes"]) if "causes" in tables else [])
    ]
    header = ["Players", "Subject", "Cause lifted", "Wins", "Regained", "95% interval", ""]
    note = (
        "Regained is how much nearer to a fair share it ends up, in pp: an overshoot counts "
        "against it. Causes overlap, so they do not add up."
    )
    return [TextTable("Every cause that was tried", header, rows, note, labels=3)] * bool(rows)
