"""Read a spreadsheet with a row for each player of each play."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from evenhand.analysis.plays import columns as c
from evenhand.analysis.plays.dates import days_in, days_in_each
from evenhand.analysis.plays.fields import (
    MAX_SCORE,
    PlayReader,
    Subject,
    is_blank,
    score_in,
    seat_in,
)
from evenhand.analysis.plays.record import SPREADSHEET, Aside, Days, Log, Play, check_count
from evenhand.sim.base.errors import InputError, folded
from evenhand.sim.base.names import listed
from evenhand.sim.tabular.grid import Cell, Grid, Row, column_letters, number_in, tidied
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.words import FLAGS, TOTAL, word_in

_WON = "w win won winner t ja wahr ✓ ✔ ✅ ☑ 🏆 * gagné gagnant vinto vincitore"
_LOST = "l loss lost lose loser f nein falsch ✗ ✘ ❌ ☐ perdu perso"
_RESULTS = (
    FLAGS
    | dict.fromkeys(map(folded, _WON.split()), True)
    | dict.fromkeys(map(folded, _LOST.split()), False)
)
_SUMMARIES = {"average", "avg", "mean", "subtotal", "moyenne", "media"}
_GUESTS = {"", "guest", "anonymous", "anonymous_player", "invite", "ospite", "gast"}
_OF_A_PLAYER = (c.PLAYER, c.SEAT, c.ITEM, c.SCORE, c.WINNER)
_NO_EXPANSION = {"", "base", "base_game", *(word for word, yes in FLAGS.items() if not yes)}
_SCORE_RULE = (
    f"a score is a number up to {MAX_SCORE} with at most two decimals, "
    "or a sum such as 6+16+8; leave it empty if it is not known"
)

# A play's label, its date, and whether it is of the game in hand.
_Key = tuple[str, Days, bool]


def read_sheets(subject: Subject, headings: c.Headings, path: Path, grids: list[Grid]) -> Log:
    plays: list[Play] = []
    notices, read = [], 0
    for number, grid in enumerate(grids, start=1):
        sheet = f"sheet {number}, " if len(grids) > 1 else ""
        table = headings.find(grid)
        columns = headings.columns(table) if table else {}
        if table and columns:
            read += 1
            found = _Sheet(subject, table, columns).plays()
            plays += [replace(play, place=sheet + play.place) for play in found]
            if unread := [column_letters(one.column) for one in table.strays(columns.values())]:
                notices.append(f"has columns that were not read: {sheet}{listed(unread)}")
        elif grid.rows:
            notices.append(f"has no play heading on sheet {number}, which was not read")
    if not read:
        raise InputError(f"{path}: no column is headed play; {headings.layout}")
    return Log(SPREADSHEET, plays, notices)


def _is_summary(text: str) -> bool:
    return word_in(text) == TOTAL or folded(text.strip(":")) in _SUMMARIES


@dataclass
class _Sheet:
    subject: Subject
    table: Table
    columns: dict[str, int]

    def plays(self) -> list[Play]:
        groups = self._groups()
        check_count(self.table.grid.place, sum(is_ours for _, _, is_ours in groups))
        return [self._play(key, one) for key, rows in groups.items() for one in self._copies(rows)]

    def _cell(self, row: Row, name: str) -> Cell:
        return row.at(self.columns.get(name, 0))

    def _text(self, row: Row, name: str) -> str:
        cell = self._cell(row, name)
        return "" if is_blank(tidied(cell.typed)) else cell.text

    def _has_player(self, row: Row) -> bool:
        return any(not self._cell(row, name).is_empty for name in _OF_A_PLAYER)

    def _is_data(self, row: Row) -> bool:
        """Not a remark, a line of totals, or the header over again."""
        cells = [self._cell(row, name) for name in self.columns]
        if all(self.table.meaning(cell.text) for cell in cells):
            return False
        # A player may be called Media, but then the row says which play it is of.
        first, play = next(iter(row.cells.values())), self._cell(row, c.PLAY)
        if _is_summary(first.text) and (play.is_empty or _is_summary(play.text)):
            return False
        dated = self._cell(row, c.DATE)
        return self._has_player(row) or bool(dated.moment or days_in(dated.text))

    def _label(self, row: Row) -> str:
        cell = self._cell(row, c.PLAY)
        text = cell.moment or self._text(row, c.PLAY)
        return str(int(text)) if text.isdecimal() and len(text) < 20 else folded(text)

    def _date(self, row: Row) -> str:
        cell = self._cell(row, c.DATE)
        text = cell.moment or self._text(row, c.DATE)
        if text and not days_in(text):
            raise cell.refuse("not a date with a day, a month and a year, such as 2025-03-31")
        return text

    def _groups(self) -> dict[_Key, list[Row]]:
        """Labels may start again each day, and may be written on a play's first row only."""
        rows = [row for row in self.table.rows if self._is_data(row)]
        labels = [self._label(row) for row in rows]
        days = days_in_each([self._date(row) for row in rows])
        stated = [pair for pair in zip(labels, days, strict=True) if pair[0]]
        on_every_row = len(set(stated)) < len(stated)
        dates_on_every_row = any(a == b and a for a, b in pairwise(days))
        groups: dict[_Key, list[Row]] = {}
        key: _Key = ("", (), True)
        for row, label, day in zip(rows, labels, days, strict=True):
            if not label and (on_every_row or not key[0] or day not in ((), key[1])):
                raise self._cell(row, c.PLAY).refuse("is empty; say which play this row is of")
            if not day and (label in ("", key[0]) or not dates_on_every_row):
                day = key[1]
            title = self._text(row, c.GAME)
            is_ours = self.subject.is_game(0, title) or bool(self.subject.expansions_of(title))
            key = (label or key[0], day, is_ours if title else key[2])
            groups.setdefault(key, []).append(row)
        return groups

    def _copies(self, rows: list[Row]) -> list[list[Row]]:
        """A play that was pasted twice must not pass for a table of twice the size."""
        alike: dict[tuple[str, ...], list[Row]] = {}
        for row in filter(self._has_player, rows):
            cells = (folded(self._cell(row, name).text) for name in _OF_A_PLAYER)
            alike.setdefault(tuple(cells), []).append(row)
        named = any(any(cells[:3]) for cells in alike)
        apart = rows[-1].number - rows[0].number >= len(rows)
        if len(alike) < 2 or len(set(map(len, alike.values()))) > 1 or not (named or apart):
            return [rows]
        return [list(copy) for copy in zip(*alike.values(), strict=True)]

    def _play(self, key: _Key, rows: list[Row]) -> Play:
        label, days, ours = key
        place, rows = f"row {rows[0].number}", list(filter(self._has_player, rows))
        if not ours:
            return Play(place, aside=Aside.OTHER_GAME)
        reader = PlayReader(self.subject, place)
        for row, won in zip(rows, self._winners(rows), strict=True):
            seat = self._checked(row, c.SEAT, seat_in, "a seat is a whole number; 1 plays first")
            score = self._checked(row, c.SCORE, score_in, _SCORE_RULE)
            reader.add(self._text(row, c.PLAYER), seat, self._text(row, c.ITEM), score, won)
            reader.expansions |= self._expansions(row)
        names = Counter(player.name for player in reader.players if player.name not in _GUESTS)
        marks = [Aside.PLAYER_TWICE] * (max(names.values(), default=0) > 1)
        shown = (n for n in self.subject.expansions if {n, c.EXPANSION} & self.columns.keys())
        marks += [Aside.NO_EXPANSION] * (not reader.expansions.issuperset(shown))
        # Labels repeat from sheet to sheet, so only the whole entry identifies a play.
        entry = sorted(ascii((player.name, player)) for player in reader.players)
        return reader.play(days, {SPREADSHEET: ascii((label, days, entry))}, marks)

    def _expansions(self, row: Row) -> set[str]:
        """Named in the title or in a column for them, or marked in a column of their own."""
        columns = (c.EXPANSION, *self.subject.game.expansions)
        found = {name for name in columns if folded(self._text(row, name)) not in _NO_EXPANSION}
        if c.EXPANSION in found:
            found |= self.subject.expansions_named(self._text(row, c.EXPANSION)) or {""}
        return found - {c.EXPANSION} | self.subject.expansions_of(self._text(row, c.GAME))

    def _checked(self, row: Row, name: str, parse: Callable[[str], object], rule: str) -> str:
        """Unlike an app's export, a cell is easily corrected, so a fault stops the command."""
        text = self._text(row, name)
        try:
            parse(text)
        except ValueError:
            raise self._cell(row, name).refuse(rule) from None
        return text

    def _winners(self, rows: list[Row]) -> list[bool]:
        """The column says yes or no for each player, or names the winner."""
        names = [folded(self._text(row, c.PLAYER)) for row in rows]
        texts = [self._text(row, c.WINNER).replace("\ufe0f", "") for row in rows]
        marks = [folded(text) for text in texts]
        # A player may be called X or 1, like a mark.
        all_alike = len(set(marks)) == 1
        if all(m in names and (all_alike or m not in _RESULTS) for m in marks if m):
            return [bool(name) and name in marks for name in names]
        winners = []
        for row, mark in zip(rows, marks, strict=True):
            number = number_in(mark or "0")
            won = _RESULTS.get(mark) if number is None or not 0 <= number <= 1 else number > 0
            if won is None:
                raise self._cell(row, c.WINNER).refuse(
                    "write yes or no, or the winner's name as it is in the player column"
                )
            winners.append(won)
        return winners
