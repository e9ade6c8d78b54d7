"""The checks on a study's bots, in words: what failed, and what would decide it."""

from dataclasses import replace
from typing import Any

from evenhand.analysis.findings.answer import Doubt, doubts_in
from evenhand.analysis.tables import AnyTables, records
from evenhand.analysis.tables.trust import TRUST, Check
from evenhand.reports.common.numbers import percentage_points
from evenhand.reports.common.people import against_people
from evenhand.reports.common.verdicts import players_column
from evenhand.reports.common.wording import at_players
from evenhand.reports.render.document import Document, Section, TextTable
from evenhand.sim.base.names import counted

TRUST_ANCHOR = "trust"
_HEADING = "How far to trust the bots"
_LONGER = "A bot that learns for longer may decide it: see `evenhand bots learn --minutes`."
_ADVICE = {
    Check.DISTINCT_GAMES: (
        "Bots that vary their play would decide more: try a bot file with `slip = 0.05`."
    ),
    Check.UNUSED: "`evenhand bots learn --from` teaches it those.",
    Check.RULES_MET: "Let it adapt.",
}
_METHOD = (
    "A challenger learns only to beat the bot; its figure is the win share that it gains in its "
    "best seat, and it fails the bot by clearly gaining more than the tolerance. More learning and "
    "second bot compare the verdicts with those of the bot at half its learning, and of one taught "
    "from another seed; their figures are the largest difference in a win share. Where two bots "
    "clearly differ, the interval spans both. Unused counts the picks that it never takes, or else "
    "the moves that it never makes."
)


def _doubt_text(doubt: Doubt) -> str:
    bots, at, most = doubt.bots, at_players(doubt.estimates), max(doubt.estimates.values())
    if doubt.check is Check.CHALLENGER:
        return (
            f"A bot that learned only to beat {bots} gained {percentage_points(most)}, so the "
            f"verdicts of {bots} at {at} are undecided."
        )
    if doubt.check is Check.DISTINCT_GAMES:
        return (
            f"At {at}, {bots} bots played only {counted(int(most), 'distinct game')}, and the "
            "intervals count each once."
        )
    if doubt.check is Check.UNUSED:
        return (
            f"At {at}, {bots} never takes some picks and was not made to practise them, so they "
            "have no verdict."
        )
    if doubt.check is Check.RULES_MET:
        return f"{bots} has not met these rules at {at}, so it gives no verdicts."
    if doubt.check is Check.SECOND_BOT:
        differ = "differ for a bot taught from another seed"
    else:
        differ = "change with how long it learns"
    return f"At {at}, some verdicts of {bots} {differ}, so they are undecided."


def doubts(tables: AnyTables) -> list[str]:
    """The failed checks, for a reader who cannot run the study."""
    return list(map(_doubt_text, doubts_in(tables)))


def failed_checks(tables: AnyTables) -> list[str]:
    return [f"{_doubt_text(each)} {_ADVICE.get(each.check, _LONGER)}" for each in doubts_in(tables)]


def _figure(row: Any) -> str:
    if row.check in (Check.DISTINCT_GAMES, Check.UNUSED):
        return f"{row.estimate:,.0f}"
    return "" if row.check == Check.RULES_MET else f"{100 * row.estimate:z.1f} pp"


def _sections(tables: AnyTables) -> list[Section]:
    """A section on how bots compare with people, and on the checks if a learned bot had them."""
    if TRUST not in tables:
        return []
    if set(tables[TRUST]["check"]) == {Check.DISTINCT_GAMES}:
        return [Section(_HEADING, [against_people()])]
    table = tables[TRUST]
    columns = [
        players_column(table),
        ("Bots", table["bots"]),
        ("Check", table["check"]),
        ("Figure", map(_figure, records(table))),
        ("Result", ["passed" if passed else "failed" for passed in table["passed"]]),
    ]
    said = " ".join(failed_checks(tables)) or "The learned bots passed every check that was made."
    shown = TextTable.of("Checks on the bots", columns, labels=3)
    return [
        Section(_HEADING, [said, against_people(), _METHOD], text_tables=[shown], collapsed=True)
    ]


def with_checks(document: Document, tables: AnyTables) -> Document:
    """The document with a notice of each failed check, and with the checks.

    They go in its section on trust if it has one, and otherwise before its last section.
    """
    sections, checks = document.sections, _sections(tables)
    if any(each.anchor == TRUST_ANCHOR for each in sections):
        sections = [replace(s, parts=checks) if s.anchor == TRUST_ANCHOR else s for s in sections]
    elif sections:
        sections = [*sections[:-1], *checks, sections[-1]]
    return replace(document, notices=failed_checks(tables) + document.notices, sections=sections)
