"""The first screen: for each table size the answer and its largest problems, and the grids."""

from dataclasses import replace

from evenhand.analysis.findings.answer import Answer, Levels, answer_of
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.picks import verdicts_by
from evenhand.analysis.findings.problems import LARGEST, Problem
from evenhand.analysis.stats.intervals import UNDECIDED
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables.trust import TRUST, Check
from evenhand.reports.balance.picks import first_table
from evenhand.reports.common import card_verdicts
from evenhand.reports.common.answer import NOT_RUN
from evenhand.reports.common.causes import short_why
from evenhand.reports.common.numbers import head_start, percent
from evenhand.reports.common.people import miss_of_people
from evenhand.reports.common.remedies import short_remedy
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.subjects import linked
from evenhand.reports.common.verdicts import LEGEND, at_both_levels
from evenhand.reports.common.wording import at_players, heading, in_sentence
from evenhand.reports.render.document import Callout, Cell, FirstScreen, Row, TextTable, View
from evenhand.sim.base.names import counted, label, plain

# With more table sizes than this, a grid has no room for decimals.
_MOST_WITH_DECIMALS = 3


def _what_is_off(study: StudyInfo, problem: Problem) -> str:
    if problem.kind is Kind.SEAT:
        return "turn order matters"
    subject = problem.worst.subject
    return f"{in_sentence(study.game, subject)} is too {problem.worst.verdict}"


def _headline(study: StudyInfo, findings: BalanceFindings, levels: list[Levels]) -> str:
    players = study.main_players
    if problems := findings.by_size[players]:
        most = " most" if problems[0].kind is Kind.SEAT and problems[1:] else ""
        return f"Not balanced at {players} players: {_what_is_off(study, problems[0])}{most}"
    if answer_of(levels) is Answer.YES:
        return f"Balanced at {players} players"
    undecided = sum(any(f.verdict == UNDECIDED for f in each.findings) for each in levels)
    why = f"{undecided} of {len(levels)} results are too close to call"
    if not undecided:
        why = "fair in everyday play, but strong play was not run"
    elif any(players in doubt.estimates for doubt in findings.doubts):
        why = "the bots failed a check"
    elif undecided == len(levels):
        why = "too few games were played"
    return f"Undecided at {players} players: {why}"


def _lead(study: StudyInfo, findings: BalanceFindings) -> str:
    said = f"A fair share is {percent(1 / study.main_players, 0)}."
    elsewhere = [n for n, own in findings.by_size.items() if own and n != study.main_players]
    if not elsewhere:
        return said
    start = "Also" if findings.by_size[study.main_players] else "But it is"
    return f"{said} {start} not balanced at {at_players(elsewhere)}."


def _title(study: StudyInfo, findings: BalanceFindings, problem: Problem) -> str:
    worst = problem.worst
    level = "" if findings.is_everyday(worst) else " in strong play"
    if problem.kind is Kind.SEAT:
        own = (f for each in findings.levels_at(problem.players) for f in each.findings)
        seats = [f for f in own if f.subject.kind is Kind.SEAT and f.bots == worst.bots]
        most, least = (end(seats, key=lambda each: each.size.value) for end in (max, min))
        return (
            f"Seat {most.subject.name} wins {percent(most.size.value, 0)}, seat "
            f"{least.subject.name} only {percent(least.size.value, 0)}{level}"
        )
    start = f"{in_sentence(study.game, worst.subject, opens=True)} is too {worst.verdict}"
    if problem.kind is Kind.DEALT:
        return f"{start}{level}: it wins {percent(worst.size.value, 0)}"
    if problem.is_card and findings.has_two_levels and findings.is_everyday(worst):
        return f"{start} in everyday play"
    return start + level


def _why(study: StudyInfo, findings: BalanceFindings, problem: Problem) -> str:
    worst = problem.worst
    if problem.is_card:
        table = verdicts_by(findings.tables, worst.bots)
        return f"It {card_verdicts.why(table, worst)}."
    if problem.kind is Kind.PICKED:
        return (
            f"It is worth {worst.size.value:z.1f} VP, and the median "
            f"{plain(study.game.rules.picked)} {worst.fair:z.1f}."
        )
    if why := findings.explanation(worst):
        return short_why(study, why)
    if worst.key in findings.explanations:
        return "No cause was found."
    edge = head_start(worst.vp).removeprefix(", ")
    return (
        f"For {in_sentence(study.game, worst.by_number().subject)}, that is {edge}." if edge else ""
    )


def _callout(study: StudyInfo, findings: BalanceFindings, problem: Problem) -> Callout:
    title = linked(
        study, problem.kind, problem.worst.subject.name, _title(study, findings, problem)
    )
    fix = short_remedy(study.game, problem, findings.remedy(problem))
    return Callout(title, _why(study, findings, problem), fix)


def _mention(study: StudyInfo, problem: Problem) -> Cell:
    name = linked(study, problem.kind, problem.worst.subject.name)
    if problem.kind is Kind.SEAT:
        return replace(name, text="turn order")
    return replace(name, text=f"{name.text} (too {problem.worst.verdict})")


def _view(study: StudyInfo, findings: BalanceFindings) -> View:
    problems = findings.by_size[study.main_players]
    return View(
        _headline(study, findings, findings.levels_at(study.main_players)),
        _lead(study, findings),
        [_callout(study, findings, each) for each in problems[:LARGEST]],
        [_mention(study, each) for each in problems[LARGEST:]],
        first_table(study, findings),
    )


def _grid(study: StudyInfo, findings: BalanceFindings, kind: Kind) -> TextTable:
    game, digits = study.game, int(len(study.players) <= _MOST_WITH_DECIMALS)
    subjects = findings.by_subject(kind)

    def share(name: str | int) -> float:
        own = subjects[name].get(study.main_players)
        return own.everyday.size.value if own else 0

    rows: list[Row] = []
    for name in sorted(subjects, key=share, reverse=True) if kind is Kind.DEALT else subjects:
        cells = {n: at_both_levels(each, 100, digits) for n, each in subjects[name].items()}
        rows.append([linked(study, kind, name), *(cells.get(n, "") for n in study.players)])
    notes = [game.text.glossary.get(kind.key(game), "")]
    if kind is seated(findings.tables)[0]:
        pairs = "Each pair is everyday play, then strong play." if findings.has_two_levels else ""
        notes += [pairs, LEGEND]
    title = f"{heading(game, kind)}: games won, in %, by the number of players"
    header = [label(kind.key(game)), *map(str, study.players)]
    return TextTable(title, header, rows, " ".join(filter(None, notes)))


def _trust(findings: BalanceFindings) -> str:
    checks = set(findings.tables[TRUST]["check"]) if TRUST in findings.tables else set()
    said = [] if findings.strong else [NOT_RUN]
    if checks - {Check.DISTINCT_GAMES} and not findings.doubts:
        said.append("All checks passed.")
    if changed := max((own.verdicts_changed for own in findings.readings.values()), default=0):
        said.append(f"Another reading of the rules changes {counted(changed, 'verdict')}.")
    return " ".join([*said, miss_of_people()])


def first_screen(study: StudyInfo, findings: BalanceFindings) -> FirstScreen:
    return FirstScreen(
        {players: _view(study.at(players), findings) for players in study.players},
        study.main_players,
        [_grid(study, findings, kind) for kind in seated(findings.tables)],
        _trust(findings),
    )
