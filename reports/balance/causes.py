"""Why each dealt item or seat is off."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.reports.common.causes import cause_sections
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import problem_text
from evenhand.reports.render.document import Section

_METHOD = (
    "Each suspected cause is lifted in turn, and the same games are played again. A cause is "
    "named only if the subject clearly ends up nearer to fair. These are not the games of the "
    "verdict, so they start from a slightly different share. Win shares are relative, so one "
    "subject's strength can be the cause of another's weakness."
)


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    said = [problem_text(study, findings, each) for each in findings.ranked_problems]
    return cause_sections(findings.tables, [*said, _METHOD])
