"""How a balance report and a brief open: yes or no, and the largest problems with their causes."""

from datetime import date

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.starting_vp import Answer, Compensation, answer, compensations
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import AnyTables
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common import win_shares as verdict
from evenhand.reports.common.causes import cause_tables, why_text
from evenhand.reports.common.rule_changes import edits_between, some_edits
from evenhand.reports.common.study_info import StudyInfo, fixed_text
from evenhand.reports.common.wording import at_players, in_sentence, percent, some_of
from evenhand.reports.render.document import Cell, Section, TextTable
from evenhand.sim.base.names import counted, listed
from evenhand.sim.game import GameSpec

_MOST_NAMED, _MOST_CHANGES = 4, 6


def subtitle(setting: StudyInfo) -> str:
    today, first = date.today(), setting.scenarios[0]
    draft = (setting.draft or "A draft") if first.rules.changes() else "The published game"
    bots = " and ".join(dict.fromkeys(scenario.bots_label for scenario in setting.scenarios))
    return (
        f"{draft}, {today.day} {today:%B %Y}. {counted(setting.games, 'game')} at "
        f"{at_players(setting.players)}, between {bots} bots."
    )


def _culprits(game: GameSpec, found: list[Pattern]) -> str:
    """As "Giza and seat 4 are too weak"."""
    parts = []
    for way in OFF:
        names = list(dict.fromkeys(in_sentence(game, p.subject) for p in found if p.verdict == way))
        verb = "is" if len(names) == 1 else "are"
        parts += [f"{some_of(names, _MOST_NAMED)} {verb} too {way}"] * bool(names)
    return ", and ".join(parts)


def yes_or_no(setting: StudyInfo, found: Answer) -> str:
    game = setting.game
    both = listed([kind.noun(game) for kind in seated_in(game)])
    if found.seated:
        first_picks = [p for way in OFF for p in [q for q in found.picks if q.verdict == way][:1]]
        return f"No: {_culprits(game, [*found.seated[:2], *first_picks, *found.seated[2:]])}."
    if found.picks:
        rest = (
            f"no {both.replace(' and ', ' or ')} clearly is"
            if found.undecided
            else f"every {both} is fair"
        )
        return f"No: {_culprits(game, found.picks)}, though {rest}."
    if found.undecided == found.results:
        return "It is too early to say: too few games were played."
    if found.undecided:
        return (
            "Yes, as far as these games show: nothing is clearly too strong or too weak, but "
            f"{found.undecided} of {found.results} results are too close to call."
        )
    return f"Yes: every {both} is fair at {at_players(setting.players)}."


def problem_text(setting: StudyInfo, tables: AnyTables, problem: Pattern) -> str:
    if problem.subject.kind is Kind.PICKED:
        return pick_verdicts.problem_text(setting.game, tables, problem)
    why = why_text(setting, tables, problem.worst)
    return " ".join(filter(None, [verdict.problem_text(setting.game, problem), why]))


def _compensation(setting: StudyInfo, found: Compensation) -> str:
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
        same = " or ".join(setting.readings[name].about for name in found.readings)
        said += f". With no VP given, no seat is off if {same}"
    return f"At {found.players} players, {said}."


def sentences(setting: StudyInfo, tables: AnyTables) -> list[str]:
    def in_full(problem: Pattern) -> str:
        return problem_text(setting, tables, problem)

    solved = sorted(compensations(tables), key=lambda c: abs(c.players - setting.main_players))
    found = answer(tables)
    shares = verdict.sentences(setting, tables, in_full)
    return [
        yes_or_no(setting, found),
        *shares,
        *(_compensation(setting, each) for each in solved[:1]),
        *pick_verdicts.sentences(setting, tables),
    ]


def assumptions(setting: StudyInfo) -> list[str]:
    """What was played, in words."""
    first = setting.scenarios[0]
    edits, fixed = edits_between(first.rules), fixed_text(first)
    said = [f"Changes to the published game: {some_edits(edits, _MOST_CHANGES)}."] * bool(edits)
    return said + [f"Every game had {fixed}."] * bool(fixed) + setting.rulings()


def cause_sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    said = [problem_text(setting, tables, each) for each in answer(tables).seated]
    method = (
        "Each suspected cause is lifted in turn, and the same games are played again. A cause is "
        "named only if the subject clearly ends up nearer to fair. These are not the games of the "
        "verdict, so they start from a slightly different share. Win shares are relative, so one "
        "subject's strength can be the cause of another's weakness."
    )
    tried = cause_tables(tables)
    return [Section("Causes", [*said, method], text_tables=tried, collapsed=True)] * bool(tried)


def compensation_sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    if not (found := compensations(tables)):
        return []
    seats = range(1, max(each.players for each in found) + 1)
    rows: list[list[str | Cell]] = [
        [
            str(each.players),
            *(str(each.vp[seat - 1]) if seat <= each.players else "" for seat in seats),
            f"{percent(each.shares[0])} to {percent(each.shares[1])}",
        ]
        for each in found
    ]
    header = ["Players", *(f"Seat {seat}" for seat in seats), "Seats then win"]
    main = min(found, key=lambda each: abs(each.players - setting.main_players))
    method = (
        "These are the best that were played, and the win shares come from fresh games. With more "
        "than two seats they differ from the edges in VP, which each move one seat alone."
    )
    table = TextTable("Starting VP to add", header, rows)
    return [
        Section("Fair starting VP", [_compensation(setting, main), method], text_tables=[table])
    ]
