"""What `simulate` says: the verdicts, without the experiments of a balance study."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.tables import AnyTables
from evenhand.reports.common.endings import counter_sentences, ending_sentences
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import share_sentences, share_tables
from evenhand.reports.render.document import Document


def document(study: StudyInfo, tables: AnyTables) -> Document:
    own = ending_sentences(study.game, tables, study.main_players)
    own += counter_sentences(tables, study.main_players)
    return Document(
        f"Is {study.game.title} balanced?",
        study.subtitle(),
        notices=study.all_notices() + study.ending_notices(tables["endings"]),
        summary=share_sentences(study, BalanceFindings(study.game, tables)) + own,
        assumptions=study.rulings(),
        terminal_tables=share_tables(study, tables),
    )
