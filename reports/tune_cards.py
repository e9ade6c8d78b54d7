"""The report of a search for cards' fair costs."""

from collections.abc import Sequence

from evenhand.analysis.findings.card_patches import MOST_LENGTH_CHANGE, LeftAlone
from evenhand.analysis.findings.finding import patterns
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.tune import RECOMMENDED
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import OFF
from evenhand.analysis.tables import AnyTables, tables_where, where
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.study_info import StudyInfo, one_level_notices
from evenhand.reports.common.verdicts import LEGEND, marked_rows, named_rows, share_table
from evenhand.reports.common.wording import at_players, in_sentence, mentions, some_of
from evenhand.reports.render.document import Command, Document, Section, TextTable
from evenhand.reports.tune import edits_in_words
from evenhand.sim.base.names import counted, label, plain

_MOST_NAMED = 3
_METHOD = (
    "Each card that is off gets the nearest cost at which it is fair, the strong ones first. An "
    "edit is dropped if it puts another card off, clearly worsens a win share, or changes the "
    f"game's length by over {percent(MOST_LENGTH_CHANGE, 0)}. The whole patch is then tested in "
    "that way on fresh games, which give every figure here."
)


def _why_left(study: StudyInfo, left: LeftAlone) -> str:
    name, (first, last), harm = label(left.card), left.costs, left.harm
    if not harm:
        return f"No cost from {first} to {last} makes {name} fair, so change what it does."
    effects = []
    for old, new in harm.worse:
        how = f"too {new.verdict}" if new.is_off and not old.is_off else "less fair"
        effects.append(f"{in_sentence(study.game, new.subject)} {how}")
    if harm.turns:
        effects.insert(0, f"games last {harm.turns[1]:.0f} turns instead of {harm.turns[0]:.0f}")
    harms = some_of(list(dict.fromkeys(effects)), _MOST_NAMED)
    return f"{name} is fair at a cost of {first}, but that makes {harms}, so it is left alone."


def sentences(study: StudyInfo, tables: AnyTables, left_alone: Sequence[LeftAlone]) -> list[str]:
    noun, edits = plain(study.game.rules.picked), edits_in_words(study, tables)
    problems = patterns(
        f for f in pick_findings(tables_where(tables, patch=RECOMMENDED)) if f.is_off
    )
    start = f"With {counted(len(edits), 'edit')}," if edits else "Change nothing:"
    if not problems:
        said = [f"{start} no {noun} is clearly too strong or too weak."]
    elif edits:
        said = [f"{counted(len(edits), 'edit')} {'helps' if len(edits) == 1 else 'help'}."]
    else:
        said = [f"{start} no new cost helps without harm."]
    if edits:
        said.append(f"The edits: {'; '.join(edits)}.")
    for verdict in OFF:
        if own := [each for each in problems if each.verdict == verdict]:
            said.append(f"Still too {verdict}: {mentions(study.game, own)}.")
    return said + [_why_left(study, each) for each in left_alone]


def _figures(study: StudyInfo, tables: AnyTables, players: int) -> list[TextTable]:
    titles = {2: "Before", 1: "After"} if len(tables["edits"]) else {1: "As it is"}
    sides = {title: tables_where(tables, patch=n, players=players) for n, title in titles.items()}
    cards = {title: own[VERDICTS].dropna(subset="estimate") for title, own in sides.items()}
    names = next(iter(cards.values())).sort_values("estimate", ascending=False)["picked"]
    rows = [[label(str(name)), *cells] for name, *cells in marked_rows(names, cards, "picked", 100)]
    turns = (where(own["length"], measure="turns")["estimate"].item() for own in sides.values())
    rows.append(["Turns in a game", *(f"{count:.1f} " for count in turns)])
    header = [label(study.game.rules.picked), *sides]
    shares = {title: named_rows(own) for title, own in sides.items()}
    return [
        TextTable(f"Need at {players} players, in pp", header, rows, LEGEND),
        share_table(f"Win share at {players} players, in %", shares),
    ]


def document(
    study: StudyInfo, tables: AnyTables, left_alone: Sequence[LeftAlone], next_steps: list[Command]
) -> Document:
    figures = {players: _figures(study, tables, players) for players in study.players}
    caveats = one_level_notices(study.scenarios[0])
    if len(study.players) < len(study.game.rules.player_counts):
        caveats.append(f"Only tables of {at_players(study.players)} were tuned.")
    every = [table for own in figures.values() for table in own]
    return Document(
        f"Fair costs for {study.game.title}",
        study.subtitle(),
        notices=study.all_notices()
        + study.ending_notices(where(tables["endings"], patch=RECOMMENDED)),
        summary=sentences(study, tables, left_alone),
        caveats=caveats,
        commands=next_steps,
        terminal_tables=figures[study.main_players],
        sections=[Section("Before and after", text_tables=every), study.method(_METHOD)],
    )
