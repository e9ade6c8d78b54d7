"""Read a spreadsheet with a row for each player, or for each play."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.base.names import listed
from evenhand.sim.plays import headings as h
from evenhand.sim.plays.columns import Layout, advice, find_layout
from evenhand.sim.plays.dates import days_in, days_in_each
from evenhand.sim.plays.fields import RESULTS, PlayReader, TargetGame, score_in, winners_by_rank
from evenhand.sim.plays.model import SPREADSHEET, Days, Log, Play, SetAside, check_count
from evenhand.sim.plays.player_rows import Line, lines_in, names_in
from evenhand.sim.plays.seats import plain_seat, seat_in, seats_from
from evenhand.sim.tabular.grid import Grid, column_letters, number_in
from evenhand.sim.tabular.words import FLAGS, TOTAL, word_in

_SUMMARIES = {"average", "avg", "mean", "subtotal", "moyenne", "media"}
_GUESTS = {"", "guest", "anonymous", "anonymous_player", "invite", "ospite", "gast"}
_NO_EXPANSION = {"", "base", "base_game", *(word for word, yes in FLAGS.items() if not yes)}
_MARKS = {h.IGNORED: SetAside.IGNORED, h.INCOMPLETE: SetAside.INCOMPLETE}
# How BoardGameGeek writes a date that is not known.
_NO_DATE = "0000-00-00"
_SEAT_RULE = "a seat is a whole number, or a word such as first; 1 plays first"
_SCORE_RULE = (
    "a score is a number of up to ten digits, such as 42 or -3, or a sum such as 6+16+8; "
    "leave it empty if it is not known"
)


class _Key(NamedTuple):
    """What the rows of one play share. A match may have several games under one label."""

    label: str = ""
    days: Days = ()
    game_id: str = ""
    is_ours: bool = True


def read_sheets(subject: TargetGame, headings: h.Headings, path: Path, grids: list[Grid]) -> Log:
    """Hidden sheets are read only if no visible one has plays."""
    plays: list[Play] = []
    notices: list[str] = []
    read = read_visible = False
    for number, grid in sorted(enumerate(grids, start=1), key=lambda pair: pair[1].is_hidden):
        sheet = f"sheet {number}, " if len(grids) > 1 else ""
        if grid.is_hidden and read_visible:
            notices.append(f"has sheet {number} hidden, which was not read")
        elif layout := find_layout(subject, headings, grid):
            read, read_visible = True, not grid.is_hidden
            found = _Sheet(subject, layout).plays()
            plays += [replace(play, place=sheet + play.place) for play in found]
            if grid.is_hidden:
                notices.append(f"has its plays on sheet {number}, which is hidden")
            if unread := [column_letters(one.column) for one in layout.table.strays(layout.used)]:
                notices.append(f"has columns that were not read: {sheet}{listed(unread)}")
        elif grid.rows:
            notices.append(f"has no play heading on sheet {number}, which was not read")
    if not read:
        raise InputError(f"{path}: no column is headed play; {advice(headings)}")
    return Log(SPREADSHEET, plays, notices)


@dataclass
class _Sheet:
    subject: TargetGame
    layout: Layout

    def plays(self) -> list[Play]:
        groups = self._groups()
        check_count(self.layout.table.grid.place, sum(key.is_ours for key in groups))
        return [self._play(key, one) for key, lines in groups.items() for one in _copies(lines)]

    def _players(self, lines: list[Line]) -> list[Line]:
        if self.layout.slots:
            return lines_in(self.layout, lines[0].row)
        return [line for line in lines if line.has_player]

    def _is_data(self, line: Line) -> bool:
        """Not a remark, a line of totals, or the header over again."""
        table, row, used = self.layout.table, line.row, self.layout.used
        if all(
            table.meaning(row.at(c).text) == table.meaning(table.header.at(c).text) for c in used
        ):
            return False
        # A player may be called Media, but then the row says which play it is of.
        first, play = next(iter(row.cells.values())), line.cell(h.PLAY)
        if _is_summary(first.text) and (play.is_empty or _is_summary(play.text)):
            return False
        dated = line.cell(h.DATE)
        in_slots = any(Line(row, slot.columns).has_player for slot in self.layout.slots)
        return line.has_player or in_slots or bool(dated.moment or days_in(dated.text))

    def _groups(self) -> dict[_Key, list[Line]]:
        """Labels may start again each day, and may be written on a play's first row only."""
        every = (Line(row, self.layout.columns) for row in self.layout.table.rows)
        lines = list(filter(self._is_data, every))
        labels = [str(line.row.number) if self.layout.slots else _label(line) for line in lines]
        days = days_in_each(list(map(_date, lines)))
        stated = [pair for pair in zip(labels, days, strict=True) if pair[0]]
        on_every_row = len(set(stated)) < len(stated)
        dates_on_every_row = any(a == b and a for a, b in pairwise(days))
        # Without ours among them, they may be a program's own numbers.
        has_bgg_ids = any(map(self._has_our_id, lines))
        groups: dict[_Key, list[Line]] = {}
        key = _Key()
        for line, label, day in zip(lines, labels, days, strict=True):
            if not label and (on_every_row or not key.label or day not in ((), key.days)):
                raise line.cell(h.PLAY).refuse("is empty; say which play this row is of")
            if not day and (label in ("", key.label) or not dates_on_every_row):
                day = key.days
            is_named = line.text(h.GAME) or (has_bgg_ids and line.text(h.GAME_ID))
            is_ours = self._is_ours(line) if is_named else key.is_ours
            key = _Key(label or key.label, day, line.text(h.GAME_ID) or key.game_id, is_ours)
            groups.setdefault(key, []).append(line)
        return groups

    def _has_our_id(self, line: Line) -> bool:
        bgg_id = self.subject.game.plays.bgg_id
        return bgg_id is not None and number_in(line.cell(h.GAME_ID).text) == bgg_id

    def _is_ours(self, line: Line) -> bool:
        title = line.text(h.GAME)
        is_titled = self.subject.is_game(0, title) or self.subject.expansions_of(title)
        return bool(is_titled) or self._has_our_id(line)

    def _play(self, key: _Key, rows: list[Line]) -> Play:
        label, days, _, ours = key
        place = f"row {rows[0].row.number}"
        if not ours:
            return Play(place, aside=SetAside.OTHER_GAME)
        reader, lines = PlayReader(self.subject, place), self._players(rows)
        winners = winners_by_rank(_winners(lines), _places(lines, h.RANK))
        for line, seat, won in zip(lines, _seats(lines), winners, strict=True):
            reader.add(line.text(h.PLAYER), seat, line.text(h.ITEM), _score(line), won)
            reader.expansions |= self._expansions(line)
        marks = [mark for name, mark in _MARKS.items() if any(r.is_marked(name) for r in rows)]
        names = Counter(player.name for player in reader.players if player.name not in _GUESTS)
        if max(names.values(), default=0) > 1:
            marks.append(SetAside.PLAYER_TWICE)
        columns = self.layout.columns.keys()
        shown = (name for name in self.subject.expansions if {name, h.EXPANSION} & columns)
        if not reader.expansions.issuperset(shown):
            marks.append(SetAside.NO_EXPANSION)
        # Labels repeat from sheet to sheet, so only the whole entry identifies a play.
        entry = sorted(ascii((player.name, player)) for player in reader.players)
        return reader.play(
            days, {SPREADSHEET: ascii((_label(rows[0]) or label, days, entry))}, marks
        )

    def _expansions(self, line: Line) -> set[str]:
        """Named in the title or in a column for them, or marked in a column of their own."""
        columns = (h.EXPANSION, *self.subject.game.plays.expansions)
        found = {name for name in columns if normalized(line.text(name)) not in _NO_EXPANSION}
        if h.EXPANSION in found:
            found |= self.subject.expansions_named(line.text(h.EXPANSION)) or {""}
        return found - {h.EXPANSION} | self.subject.expansions_of(line.text(h.GAME))


def _is_summary(text: str) -> bool:
    return word_in(text) == TOTAL or normalized(text.strip(":")) in _SUMMARIES


def _label(line: Line) -> str:
    text = line.cell(h.PLAY).moment or line.text(h.PLAY)
    return str(int(text)) if text.isdecimal() and len(text) < 20 else normalized(text)


def _date(line: Line) -> str:
    cell = line.cell(h.DATE)
    text = cell.moment or line.text(h.DATE).removeprefix(_NO_DATE)
    if text and not days_in(text):
        raise cell.refuse("not a date with a day, a month and a year, such as 2025-03-31")
    return text


def _copies(lines: list[Line]) -> list[list[Line]]:
    """A play that was pasted twice must not pass for a table of twice the size."""
    alike: dict[tuple[str, ...], list[Line]] = {}
    for line in (line for line in lines if line.has_player):
        cells = (normalized(line.cell(name).text) for name in h.OF_A_PLAYER)
        alike.setdefault(tuple(cells), []).append(line)
    named = any(line.cell(name).text for line in lines for name in (h.PLAYER, h.SEAT, h.ITEM))
    apart = lines[-1].row.number - lines[0].row.number >= len(lines)
    if len(alike) < 2 or len(set(map(len, alike.values()))) > 1 or not (named or apart):
        return [lines]
    return [list(copy) for copy in zip(*alike.values(), strict=True)]


def _checked(line: Line, name: str, parse: Callable[[str], object], rule: str) -> str:
    """Unlike an app's export, a cell is easily corrected, so a fault stops the command."""
    text = line.text(name)
    try:
        parse(text)
    except ValueError:
        raise line.cell(name).refuse(rule) from None
    return text


def _score(line: Line) -> str:
    text, value = _checked(line, h.SCORE, score_in, _SCORE_RULE), line.cell(h.SCORE).value
    # A workbook's number 33.125 has no mark for thousands.
    return f"{value:.4f}" if isinstance(value, float) and not value.is_integer() else text


def _places(lines: list[Line], name: str) -> list[int]:
    """0 is not known."""
    places = (plain_seat(line.text(name), len(lines)) for line in lines)
    return [int(place) if place.isdecimal() and len(place) < 3 else 0 for place in places]


def _seats(lines: list[Line]) -> list[str]:
    positions = [_checked(line, h.SEAT, seat_in, _SEAT_RULE) for line in lines]
    named = {normalized(line.text(h.STARTER)) for line in lines} - {""}
    starts = [normalized(line.text(h.PLAYER)) in named for line in lines]
    if not any(starts):
        starts = [line.is_marked(h.STARTER) for line in lines]
    if sum(starts) != 1:
        return seats_from(positions, _places(lines, h.ORDER), [False] * len(lines))
    seats = _places(lines, h.SEAT)
    if seats[starts.index(True)] > 1:  # then these seats are places round the table
        return seats_from([""] * len(lines), seats, starts)
    return seats_from(positions, _places(lines, h.ORDER), starts)


def _winners(lines: list[Line]) -> list[bool]:
    """The column says yes or no for each player, or names the winner."""
    names = [normalized(line.text(h.PLAYER)) for line in lines]
    texts = [line.text(h.WINNER).replace("\ufe0f", "") for line in lines]
    marks = [normalized(text) for text in texts]
    named = {name for text in texts if text for name in names_in(text, names)}
    # A player may be called X or 1, like a mark.
    if named <= set(names) and (len(set(marks)) == 1 or named.isdisjoint(RESULTS)):
        return [name in named for name in names]
    winners = []
    for line, mark in zip(lines, marks, strict=True):
        number = number_in(mark or "0")
        won = RESULTS.get(mark) if number is None or not 0 <= number <= 1 else number > 0
        if won is None:
            raise line.cell(h.WINNER).refuse(
                "write yes or no, or the winner's name as it is in the player column"
            )
        winners.append(won)
    return winners
