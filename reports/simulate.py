"""What `simulate` says: the verdicts, without the experiments of a balance study."""

from functools import partial

from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import (
    headline_table,
    mixed_table,
    problem_text,
    sentences,
    table_notices,
)
from evenhand.reports.render.document import Document


def document(setting: StudyInfo, tables: AnyTables) -> Document:
    shares = [headline_table(setting, subject, tables[subject.table]) for subject in seated(tables)]
    return Document(
        f"Is {setting.game.title} balanced?",
        setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=sentences(setting, tables, partial(problem_text, setting.game)),
        assumptions=setting.rulings(),
        terminal_tables=shares + mixed_table(tables["bots"]),
    )
