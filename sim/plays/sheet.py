"""Read a spreadsheet with a row for each player, or for each play."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.base.names import listed
from evenhand.sim.plays.columns import Layout, find_layout, layout_advice
from evenhand.sim.plays.dates import days_in, days_in_each
from evenhand.sim.plays.fields import RESULTS, PlayReader, TargetGame, score_in, winners_by_rank
from evenhand.sim.plays.headings import OF_A_PLAYER, Field, Headings
from evenhand.sim.plays.model import SPREADSHEET, Days, LogFile, Play, SetAside, check_count
from evenhand.sim.plays.player_rows import PlayerRow, names_in, players_in
from evenhand.sim.plays.seats import plain_seat, seat_in, seats_from
from evenhand.sim.tabular.grid import column_letters, number_in
from evenhand.sim.tabular.reading import read_grids
from evenhand.sim.tabular.words import FLAGS, TOTAL, word_in

_SUMMARIES = {"average", "avg", "mean", "subtotal", "moyenne", "media"}
_GUESTS = {"", "guest", "anonymous", "anonymous_player", "invite", "ospite", "gast"}
_NO_EXPANSION = {"", "base", "base_game", *(word for word, yes in FLAGS.items() if not yes)}
_MARKS = {Field.IGNORED: SetAside.IGNORED, Field.INCOMPLETE: SetAside.INCOMPLETE}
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


def read_sheets(target: TargetGame, path: Path) -> LogFile:
    """Read a spreadsheet of plays. Hidden sheets are read only if no visible one has plays."""
    headings = Headings(target.game)
    grids = read_grids(path, headings.meaning, numbered=True)
    plays: list[Play] = []
    notices: list[str] = []
    read = read_visible = False
    for number, grid in sorted(enumerate(grids, start=1), key=lambda pair: pair[1].is_hidden):
        sheet = f"sheet {number}, " if len(grids) > 1 else ""
        if grid.is_hidden and read_visible:
            notices.append(f"has sheet {number} hidden, which was not read")
        elif layout := find_layout(target, headings, grid):
            read, read_visible = True, not grid.is_hidden
            found = _Sheet(target, layout).plays()
            plays += [replace(play, place=sheet + play.place) for play in found]
            if grid.is_hidden:
                notices.append(f"has its plays on sheet {number}, which is hidden")
            unread = [column_letters(c.column) for c in layout.table.unread_headings(layout.used)]
            if unread:
                notices.append(f"has columns that were not read: {sheet}{listed(unread)}")
        elif grid.rows:
            notices.append(f"has no play heading on sheet {number}, which was not read")
    if not read:
        raise InputError(f"{path}: no column is headed play; {layout_advice(headings)}")
    return LogFile(SPREADSHEET, plays, notices)


@dataclass
class _Sheet:
    target: TargetGame
    layout: Layout

    def plays(self) -> list[Play]:
        groups = self._groups()
        check_count(self.layout.table.grid.place, sum(key.is_ours for key in groups))
        return [self._play(key, one) for key, entries in groups.items() for one in _copies(entries)]

    def _players(self, entries: list[PlayerRow]) -> list[PlayerRow]:
        if self.layout.players:
            return players_in(self.layout, entries[0].row)
        return [entry for entry in entries if entry.has_player]

    def _is_data(self, entry: PlayerRow) -> bool:
        """Whether a row is data, and not a remark, a row of totals or the header over again."""
        table, row, used = self.layout.table, entry.row, self.layout.used
        meaning, header = table.meaning, table.header
        if all(meaning(row.at(c).text) == meaning(header.at(c).text) for c in used):
            return False
        # A player may be called Media, but then the row says which play it is of.
        first, play = next(iter(row.cells.values())), entry.cell(Field.PLAY)
        if _is_summary(first.text) and (play.is_empty or _is_summary(play.text)):
            return False
        dated = entry.cell(Field.DATE)
        has_players = any(
            PlayerRow(row, player.columns).has_player for player in self.layout.players
        )
        return entry.has_player or has_players or bool(dated.iso_date or days_in(dated.text))

    def _groups(self) -> dict[_Key, list[PlayerRow]]:
        """The rows of each play. Labels may restart each day, or be on a play's first row only."""
        every = (PlayerRow(row, self.layout.columns) for row in self.layout.table.rows)
        entries = list(filter(self._is_data, every))
        labels = [
            str(entry.row.number) if self.layout.players else _label(entry) for entry in entries
        ]
        days = days_in_each(list(map(_date, entries)))
        stated = [pair for pair in zip(labels, days, strict=True) if pair[0]]
        on_every_row = len(set(stated)) < len(stated)
        dates_on_every_row = any(a == b and a for a, b in pairwise(days))
        # Game ids count only if ours is among them. Otherwise they may be a program's own numbers.
        has_bgg_ids = any(map(self._has_our_id, entries))
        groups: dict[_Key, list[PlayerRow]] = {}
        key = _Key()
        for entry, label, day in zip(entries, labels, days, strict=True):
            if not label and (on_every_row or not key.label or day not in ((), key.days)):
                raise entry.cell(Field.PLAY).refuse("is empty; say which play this row is of")
            if not day and (label in ("", key.label) or not dates_on_every_row):
                day = key.days
            is_named = entry.text(Field.GAME) or (has_bgg_ids and entry.text(Field.GAME_ID))
            is_ours = self._is_ours(entry) if is_named else key.is_ours
            key = _Key(label or key.label, day, entry.text(Field.GAME_ID) or key.game_id, is_ours)
            groups.setdefault(key, []).append(entry)
        return groups

    def _has_our_id(self, entry: PlayerRow) -> bool:
        bgg_id = self.target.game.plays.bgg_id
        return bgg_id is not None and number_in(entry.cell(Field.GAME_ID).text) == bgg_id

    def _is_ours(self, entry: PlayerRow) -> bool:
        title = entry.text(Field.GAME)
        is_titled = self.target.is_game(0, title) or self.target.expansions_of(title)
        return bool(is_titled) or self._has_our_id(entry)

    def _play(self, key: _Key, rows: list[PlayerRow]) -> Play:
        label, days, _, ours = key
        place = f"row {rows[0].row.number}"
        if not ours:
            return Play(place, aside=SetAside.OTHER_GAME)
        reader, entries = PlayReader(self.target, place), self._players(rows)
        winners = winners_by_rank(_winners(entries), _places(entries, Field.RANK))
        for entry, seat, won in zip(entries, _seats(entries), winners, strict=True):
            reader.add(entry.text(Field.PLAYER), seat, entry.text(Field.ITEM), _score(entry), won)
            reader.expansions |= self._expansions(entry)
        marks = [mark for name, mark in _MARKS.items() if any(r.is_marked(name) for r in rows)]
        names = Counter(player.name for player in reader.players if player.name not in _GUESTS)
        if max(names.values(), default=0) > 1:
            marks.append(SetAside.PLAYER_TWICE)
        columns = self.layout.columns.keys()
        shown = (name for name in self.target.expansions if {name, Field.EXPANSION} & columns)
        if not reader.expansions.issuperset(shown):
            marks.append(SetAside.NO_EXPANSION)
        # Labels repeat from sheet to sheet, so only the whole entry identifies a play.
        everyone = sorted(ascii((player.name, player)) for player in reader.players)
        identity = ascii((_label(rows[0]) or label, days, everyone))
        return reader.play(days, {SPREADSHEET: identity}, marks)

    def _expansions(self, entry: PlayerRow) -> set[str]:
        """The expansions that a row's title or Expansion cell names, or that their columns mark."""
        columns = (Field.EXPANSION, *self.target.game.plays.expansions)
        found = {name for name in columns if normalized(entry.text(name)) not in _NO_EXPANSION}
        if Field.EXPANSION in found:
            found |= self.target.expansions_named(entry.text(Field.EXPANSION)) or {""}
        return found - {Field.EXPANSION} | self.target.expansions_of(entry.text(Field.GAME))


def _is_summary(text: str) -> bool:
    return word_in(text) == TOTAL or normalized(text.strip(":")) in _SUMMARIES


def _label(entry: PlayerRow) -> str:
    text = entry.cell(Field.PLAY).iso_date or entry.text(Field.PLAY)
    return str(int(text)) if text.isdecimal() and len(text) < 20 else normalized(text)


def _date(entry: PlayerRow) -> str:
    cell = entry.cell(Field.DATE)
    text = cell.iso_date or entry.text(Field.DATE).removeprefix(_NO_DATE)
    if text and not days_in(text):
        raise cell.refuse("not a date with a day, a month and a year, such as 2025-03-31")
    return text


def _copies(entries: list[PlayerRow]) -> list[list[PlayerRow]]:
    """Split the rows of a play that was pasted twice, which would pass for a larger table."""
    alike: dict[tuple[str, ...], list[PlayerRow]] = {}
    for entry in (entry for entry in entries if entry.has_player):
        cells = (normalized(entry.cell(name).text) for name in OF_A_PLAYER)
        alike.setdefault(tuple(cells), []).append(entry)
    named = any(
        entry.cell(name).text
        for entry in entries
        for name in (Field.PLAYER, Field.SEAT, Field.ITEM)
    )
    apart = entries[-1].row.number - entries[0].row.number >= len(entries)
    if len(alike) < 2 or len(set(map(len, alike.values()))) > 1 or not (named or apart):
        return [entries]
    return [list(copy) for copy in zip(*alike.values(), strict=True)]


def _checked(entry: PlayerRow, name: str, parse: Callable[[str], object], rule: str) -> str:
    """A cell's text, refused if it does not parse: unlike an export, a cell is easy to correct."""
    text = entry.text(name)
    try:
        parse(text)
    except ValueError:
        raise entry.cell(name).refuse(rule) from None
    return text


def _score(entry: PlayerRow) -> str:
    text, value = _checked(entry, Field.SCORE, score_in, _SCORE_RULE), entry.cell(Field.SCORE).value
    # A workbook's number 33.125 has no mark for thousands.
    return f"{value:.4f}" if isinstance(value, float) and not value.is_integer() else text


def _places(entries: list[PlayerRow], name: str) -> list[int]:
    """A column of places from 1, with 0 for those that are not known."""
    places = (plain_seat(entry.text(name), len(entries)) for entry in entries)
    return [int(place) if place.isdecimal() and len(place) < 3 else 0 for place in places]


def _seats(entries: list[PlayerRow]) -> list[str]:
    positions = [_checked(entry, Field.SEAT, seat_in, _SEAT_RULE) for entry in entries]
    named = {normalized(entry.text(Field.STARTER)) for entry in entries} - {""}
    starts = [normalized(entry.text(Field.PLAYER)) in named for entry in entries]
    if not any(starts):
        starts = [entry.is_marked(Field.STARTER) for entry in entries]
    if sum(starts) != 1:
        return seats_from(positions, _places(entries, Field.ORDER), [False] * len(entries))
    seats = _places(entries, Field.SEAT)
    if seats[starts.index(True)] > 1:  # then these seats are places round the table
        return seats_from([""] * len(entries), seats, starts)
    return seats_from(positions, _places(entries, Field.ORDER), starts)


def _winners(entries: list[PlayerRow]) -> list[bool]:
    """Whether each player won, from a column that says yes or no, or that names the winner."""
    names = [normalized(entry.text(Field.PLAYER)) for entry in entries]
    texts = [entry.text(Field.WINNER).replace("\ufe0f", "") for entry in entries]
    marks = [normalized(text) for text in texts]
    named = {name for text in texts if text for name in names_in(text, names)}
    # A player may be called X or 1, like a mark.
    if named <= set(names) and (len(set(marks)) == 1 or named.isdisjoint(RESULTS)):
        return [name in named for name in names]
    winners = []
    for entry, mark in zip(entries, marks, strict=True):
        number = number_in(mark or "0")
        won = RESULTS.get(mark) if number is None or not 0 <= number <= 1 else number > 0
        if won is None:
            raise entry.cell(Field.WINNER).refuse(
                "write yes or no, or the winner's name as it is in the player column"
            )
        winners.append(won)
    return winners
