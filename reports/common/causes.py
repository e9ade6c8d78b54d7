"""Why a subject is off, in a sentence; and every cause that was tried, in a table."""

from evenhand.analysis.findings.causes import Explanation
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.numbers import change_interval, percent, pp
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import plain_vp
from evenhand.reports.render.document import Section, TextTable
from evenhand.sim.base.names import label


def _evidence_and_counterfactual(study: StudyInfo, why: Explanation) -> tuple[str, str]:
    game, rules = study.game, study.scenarios[0].rules.at(why.finding.players)
    if lifted := game.experiments.counterfactuals(rules.model).get(why.cause):
        return lifted.evidence(why.counts), lifted.about
    usual = f"no {game.rules.dealt} stood out by its {plain_vp(why.cause)}"
    about = game.experiments.without_parts.get(why.cause, usual)
    if why.source is None:
        return "", about
    source, vp = why.source
    name, way = game.logs.sources[source], "more" if vp > 0 else "less"
    name = name[0].lower() + name[1:]
    return f"it scores {abs(vp):.1f} VP {way} than the average from {name}", about


def why_text(study: StudyInfo, why: Explanation) -> str:
    evidence, counterfactual = _evidence_and_counterfactual(study, why)
    shown = f"{evidence}; " if evidence else ""
    band = study.fair_band(why.finding.players)
    beyond = ", which is past a fair share" if why.overshoots(band) else ""
    return (
        f"Why: {shown}if {counterfactual}, it would go from {percent(why.before)} to "
        f"{percent(why.after)} in a separate test{beyond}."
    )


def short_why(study: StudyInfo, why: Explanation) -> str:
    """The cause in a few words, and whether it explains most of the gap."""
    game, finding = study.game, why.finding
    is_most = abs(why.after - finding.fair) < abs(why.before - finding.fair) / 2
    rules = study.scenarios[0].rules.at(finding.players)
    cause = f"its {'stronger' if finding.gap > 0 else 'weaker'} {plain_vp(why.cause)}"
    if lifted := game.experiments.counterfactuals(rules.model).get(why.cause):
        cause = lifted.name
    return f"Why: {'mostly' if is_most else 'partly'} {cause}."


def cause_sections(tables: AnyTables, text: list[str]) -> list[Section]:
    """The "Causes" section, or nothing if no cause was tried."""
    rows = [
        [
            str(row.players),
            label(row.subject).replace("seat ", "Seat "),
            plain_vp(row.cause),
            f"{percent(row.before)} to {percent(row.after)}",
            pp(row.estimate),
            change_interval(row),
            "clear" if row.clear else "",
        ]
        for row in (records(tables["causes"]) if "causes" in tables else [])
    ]
    header = ["Players", "Subject", "Cause lifted", "Wins", "Regained", "95% interval", ""]
    note = (
        "Regained is how much nearer to a fair share it ends up, in pp: an overshoot counts "
        "against it. Causes overlap, so they do not add up."
    )
    table = TextTable("Every cause that was tried", header, rows, note, labels=3)
    return [Section("Causes", text, text_tables=[table], collapsed=True)] if rows else []
