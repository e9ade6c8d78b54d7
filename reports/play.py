"""What `play` says."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd

from evenhand.analysis.findings.one_game import mistakes
from evenhand.analysis.tables import records
from evenhand.analysis.tables.win_chances import Cost
from evenhand.reports import replay
from evenhand.reports.common.numbers import percent, percentage_points
from evenhand.reports.common.rule_changes import rules_text
from evenhand.reports.common.study_info import stale_notices
from evenhand.reports.common.wording import sentence
from evenhand.reports.render.document import Command, Document, TextTable
from evenhand.sim.base.errors import quoted
from evenhand.sim.base.names import counted
from evenhand.sim.base.shell import resume_line, stored_words
from evenhand.sim.base.views import Panel, Row
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import folder_of
from evenhand.sim.scenarios.scenario import Scenario

HELP = (
    "Type a move's number. Or: hint (h) for advice, undo (u) to take back your last move, "
    "table (t) to see the table again, quit (q) to save and stop."
)
UNDONE = "Your last move is taken back. The same cards will come."
NOTHING_TO_UNDO = "You have made no move yet."
NO_ADVISER = "This game has no expert to ask. A learned bot at the table would give hints."
_MOST_REVIEWED, _MOST_CHANGES = 10, 4


def opening(scenario: Scenario, people: Sequence[int], folder: Path) -> Document:
    seats = [
        f"seat {seat + 1}: {'you' if seat in people else bot.name}"
        for seat, bot in enumerate(scenario.bots)
    ]
    changes = rules_text(scenario.rules, _MOST_CHANGES)
    return Document(
        scenario.game.title,
        sentence(f"{', '.join(seats)}; {changes or 'published rules'}"),
        scenario.rules.notices + stale_notices(scenario.bots, [scenario]),
        [HELP, f"The game is saved as you go, in {folder}."],
    )


def _row_text(row: Row) -> str:
    """A row as text. Runs of like pieces are counted, and faint pieces are in brackets."""
    texts = [f"[{piece.text}]" if piece.faint else piece.text for piece in row.pieces]
    runs = [(text, len(list(run))) for text, run in groupby(texts)]
    return row.words or ", ".join(f"{text} ×{n}" if n > 1 else text for text, n in runs)


def table_lines(panels: Sequence[Panel], viewer: int) -> list[str]:
    """The table as lines of text. The viewer's own panel comes last, next to the moves."""
    lines = []
    for panel in sorted(panels, key=lambda panel: panel.seat == viewer):
        lines += ["", f"{panel.title} (you)" if panel.seat == viewer else panel.title]
        for row in panel.rows:
            lines.append(f"  {row.label}: {_row_text(row)}")
            if panel.seat in (None, viewer):
                explained = (p for p in dict.fromkeys(row.pieces) if p.about and p.shape == "tile")
                lines += [f"    {piece.text}: {piece.about}" for piece in explained]
    return lines


def option_lines(seat: int, options: Sequence[str]) -> list[str]:
    return ["", f"Seat {seat + 1}, your move", *(f"  {n}. {o}" for n, o in enumerate(options, 1))]


def prompt(moves: int) -> str:
    return f"1-{moves}, hint, undo, table or quit: "


def hand_over(seat: int) -> str:
    return f"It is seat {seat + 1}'s move. Press Enter when only that player can see: "


def not_understood(typed: str, moves: int) -> str:
    return f"{quoted(typed)} is not listed. Type a number from 1 to {moves}, or help."


def hint(adviser: str, options: Sequence[tuple[int, str]], cost: Cost, chance: float) -> str:
    """The adviser's hint. `options` are its first and second choices, with their numbers."""
    first, second = (f"{text} (number {number})" for number, text in options)
    gap = f"about {percentage_points(cost.estimate)} worse" if cost.clear else "not clearly worse"
    return (
        f"{adviser} would {first}. Its second choice is to {second}, which is {gap}. It puts your "
        f"chance to win at {percent(chance, 0)}."
    )


def how_to_go_on(game: GameSpec, folder: Path) -> str:
    return f"the game is saved; go on with `{resume_line(folder, folder_of(game), 'play')}`"


def stopped(game: GameSpec, folder: Path) -> Document:
    again = Command("Take it up again", stored_words("play", folder, folder_of(game)))
    return Document("The game is saved", "It is not finished.", commands=[again])


def _review(decisions: pd.DataFrame, adviser: str) -> tuple[list[str], list[TextTable]]:
    found = mistakes(decisions, _MOST_REVIEWED)
    yours = f"of your {counted(len(decisions), 'decision')}"
    if not found.total:
        return [f"{adviser} would clearly have changed none {yours}."], []
    rows = [
        [
            f"{row.turn} (seat {row.seat})" if decisions["seat"].nunique() > 1 else str(row.turn),
            row.move,
            row.better,
            f"{100 * row.estimate:.1f}",
        ]
        for row in records(found.costliest)
    ]
    moves = "costliest moves" if len(rows) < found.total else "moves"
    title = f"The {moves} that {adviser} would have changed"
    note = "Cost is the chance to win that it thinks was given away, in percentage points."
    table = TextTable(title, ["Turn", "You chose to", "It would", "Cost"], rows, note, labels=3)
    return [f"{adviser} would clearly have changed {found.total} {yours}."], [table]


def ending(
    scenario: Scenario, tables: Mapping[str, pd.DataFrame], adviser: str | None, folder: Path
) -> Document:
    said, review = _review(tables["decisions"], adviser) if adviser else ([], [])
    watch = stored_words("replay", folder, folder_of(scenario.game))
    watch += ["--why", "--html", str(folder / "game.html")]
    return Document(
        "The game is over",
        f"Seed {scenario.seed}.",
        summary=[replay.outcome(scenario, tables["seats"]), *said],
        terminal_tables=[replay.score_sheet(scenario, tables["seats"]), *review],
        commands=[Command("Step through it, with every bot's reasons", watch)],
    )
