"""Choose the columns of a spreadsheet of plays, and refuse a layout that would be misread.

A long table has a row for each player. A wide one has a row for each play.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from evenhand.sim.base.errors import nearest, normalized
from evenhand.sim.base.names import listed
from evenhand.sim.plays.fields import RESULTS, USUAL_SCORES, TargetGame, score_in
from evenhand.sim.plays.headings import OF_A_PLAYER, Field, Heading, Headings
from evenhand.sim.plays.seats import seat_in
from evenhand.sim.tabular.grid import Cell, Grid, Row
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.words import FLAGS

_USUAL = (Field.PLAY, Field.DATE, Field.PLAYER, Field.SEAT, Field.ITEM, Field.SCORE, Field.WINNER)
_NEAR_MISS = 0.75
# Added to the distance of a vague heading, so that any clear one is closer.
_VAGUE_DISTANCE = 1000

# Column numbers, by field.
Columns = dict[str, int]
# Headings, by column number.
_Found = dict[int, Heading]


@dataclass(frozen=True)
class PlayerColumns:
    """The columns of one player, in a wide table."""

    number: int
    # Whether that number is a seat.
    is_seat: bool
    columns: Columns
    # All the player's columns, even those not chosen, since a name in any shows that they played.
    every: list[int]


@dataclass(frozen=True)
class Layout:
    table: Table
    columns: Columns
    # Empty in a long table.
    players: list[PlayerColumns]

    @property
    def used(self) -> list[int]:
        return [
            *self.columns.values(),
            *(c for player in self.players for c in player.columns.values()),
        ]


def layout_advice(headings: Headings) -> str:
    names = [name for name in _USUAL if name != Field.ITEM or headings.game.plays.dealt_is_logged]
    return (
        f"write a row for each player, under {listed(list(map(headings.shown, names)))}; or a row "
        "for each play, under player 1, player 1 score and so on"
    )


def find_layout(target: TargetGame, headings: Headings, grid: Grid) -> Layout | None:
    """The columns of a sheet, or None if nothing in it tells the plays apart."""
    table = Table.find(grid, headings.meaning)
    if table is None or len(table.header.cells) < 2:
        return None
    return _ColumnChooser(target, headings, table).layout()


@dataclass
class _ColumnChooser:
    target: TargetGame
    headings: Headings
    table: Table

    def layout(self) -> Layout | None:
        found = {}
        for column, cell in self.table.header.cells.items():
            if heading := self.headings.of(cell.text):
                found[column] = self._by_cells(column, heading)
        plain = {c: one for c, one in found.items() if one.number is None}
        numbered = self._numbered_by_cells({c: one for c, one in found.items() if c not in plain})
        numbered |= _unnumbered_first(plain, numbered)
        plain = {c: one for c, one in plain.items() if c not in numbered}
        if _is_wide(plain, numbered):
            # One cell can name the winner, or who started.
            own = set(OF_A_PLAYER) - {Field.WINNER, Field.STARTER}
            columns = self._choose({c: one for c, one in plain.items() if one.name not in own})
            layout = Layout(self.table, columns, self._players_columns(numbered))
        elif plain := self._with_play_column(plain):
            layout = Layout(self.table, self._choose(plain), [])
        else:
            return None
        self._check_edges(layout)
        self._check_unread(layout)
        return layout

    def _by_cells(self, column: int, heading: Heading) -> Heading:
        """Correct a heading by its cells: Game may hold ids, and Name the titles of games."""
        if heading.name == Field.GAME and self._mostly(column, lambda cell: cell.holds_number):
            return heading._replace(name=Field.GAME_ID, distance=_VAGUE_DISTANCE)
        if heading.name == Field.PLAYER and heading.distance and heading.number is None:
            texts = {cell.text for cell in self.table.below(column)}
            if any(self.target.is_game(0, text) for text in texts):
                return heading._replace(name=Field.GAME, distance=_VAGUE_DISTANCE)
        return heading

    def _with_play_column(self, found: _Found) -> _Found:
        """The headings of a long table with one for the play, or none if no column can be that.

        Without a clear heading, the play is the id that changes most, but not on every row.
        """
        clear = [c for c, one in found.items() if one.name == Field.PLAY and not one.is_vague]
        if any(map(self.table.contents_of, clear)):
            return found
        is_dated = any(one.name == Field.DATE for one in found.values())
        bgg_id, runs = str(self.target.game.plays.bgg_id), {}
        for column, heading in found.items():
            # The game's own id tells plays apart only by their days.
            is_the_games = bgg_id in self.table.contents_of(column).values()
            if heading.name in (Field.PLAY, Field.GAME_ID) and (is_dated or not is_the_games):
                runs[column] = len(list(groupby(c.text for c in self.table.below(column))))
        grouping = [column for column in runs if 0 < runs[column] <= len(self.table.rows) / 2]
        choices = grouping or [column for column in runs if not found[column].is_vague]
        if not choices:
            return {}
        best = max(choices, key=lambda column: (runs[column], not found[column].is_vague))
        others = {column: one for column, one in found.items() if one.name != Field.PLAY}
        return others | {best: Heading(Field.PLAY, 0)}

    def _numbered_by_cells(self, numbered: _Found) -> _Found:
        """Correct numbered headings by their cells: Seat 1 may hold names, and Player 1 scores."""
        columns = Counter(heading.number for heading in numbered.values())
        found = dict(numbered)
        for column, one in numbered.items():
            if one.name in (Field.PLAYER, Field.SEAT) and one.distance == 0:
                is_by_seat = one.is_by_seat or one.name == Field.SEAT
                if columns[one.number] == 1 and self._mostly(column, lambda c: c.holds_number):
                    found[column] = one._replace(name=Field.SCORE, is_by_seat=is_by_seat)
                elif self._mostly(column, _holds_a_name):
                    found[column] = one._replace(name=Field.PLAYER, is_by_seat=is_by_seat)
        return found

    def _players_columns(self, found: _Found) -> list[PlayerColumns]:
        by_number: dict[int, _Found] = defaultdict(dict)
        for column, heading in found.items():
            by_number[heading.number or 0][column] = heading
        players = []
        for number, own in sorted(by_number.items()):
            is_seat = any(heading.is_by_seat for heading in own.values())
            players.append(PlayerColumns(number, is_seat, self._choose(own), list(own)))
        return players

    def _choose(self, found: _Found) -> Columns:
        """For each field, the column with the closest heading."""
        distances: dict[str, dict[int, int]] = defaultdict(dict)
        for column, heading in found.items():
            if not heading.is_vague:
                distances[heading.name][column] = heading.distance
            elif self._fits(column, heading.name):
                distances[heading.name][column] = heading.distance + _VAGUE_DISTANCE
        columns = {
            name: self.table.closest(self.headings.shown(name), each)
            for name, each in distances.items()
        }
        # With nothing else to go by, the first at the table started.
        others = (columns[name] for name in (Field.SEAT, Field.STARTER) if name in columns)
        if Field.ORDER in columns and not any(map(self.table.contents_of, others)):
            columns[Field.SEAT] = columns.pop(Field.ORDER)
        return columns

    def _fits(self, column: int, name: str) -> bool:
        """Whether the cells below a vague heading hold that field."""
        if name == Field.ITEM:
            return any(map(self.target.item_in, set(self.table.contents_of(column).values())))
        if name == Field.WINNER:
            return self._mostly(column, lambda cell: normalized(cell.text) in RESULTS)
        return name == Field.RANK and self._mostly(column, lambda cell: not _holds_a_name(cell))

    def _mostly(self, column: int, holds: Callable[[Cell], bool]) -> bool:
        cells = self.table.below(column)
        return sum(map(holds, cells)) > len(cells) / 2

    def _check_edges(self, layout: Layout) -> None:
        """Refuse data above the headings, or to the right of them."""
        table, used = self.table, layout.used

        def is_a_play(row: Row) -> bool:
            filled = [row.cells[column] for column in used if column in row.cells]
            return len(filled) >= min(3, len(used)) and any(c.holds_number for c in filled)

        table.check_above(layout.columns.get(Field.PLAY, used[0]), is_a_play)
        # An unquoted 13,5 in a comma-separated file pushes the rest of its row to the right.
        for cell in table.below(max(table.header.cells) + 1):
            if cell.holds_number or normalized(cell.text) in FLAGS:
                raise cell.refuse(
                    "has no heading; add one, or put quotes around a value with a comma"
                )

    def _check_unread(self, layout: Layout) -> None:
        """Refuse an unknown heading that is probably meant as a field which the sheet lacks."""
        names = {*layout.columns, *(name for player in layout.players for name in player.columns)}
        needed = [Field.DATE, Field.ITEM, Field.SCORE, Field.WINNER] if layout.players else _USUAL
        lacking = [self.headings.shown(name) for name in needed if name not in names]
        for cell in self.table.unread_headings(layout.used):
            known = self.headings.of(cell.text)
            if not cell.text or (known and known.number is None and not known.is_vague):
                continue
            meant = nearest(cell.text, lacking, _NEAR_MISS)
            if not meant and Field.SCORE not in names and self._holds_scores(cell.column, names):
                meant = Field.SCORE
            if meant:
                whose = "player 1 " if layout.players and meant != Field.DATE else ""
                raise cell.refuse(
                    f"unknown heading; name the column {whose}{meant} if it is that, "
                    "or Notes to leave it out"
                )

    def _holds_scores(self, column: int, names: set[str]) -> bool:
        """Whether a column looks like scores. With a winner column, large numbers do not count."""
        scores = [score for cell in self.table.below(column) if (score := _score(cell)) is not None]
        return any(abs(score) <= USUAL_SCORES or Field.WINNER not in names for score in scores)


def _unnumbered_first(plain: _Found, numbered: _Found) -> _Found:
    """Number the first player's headings in a header like "Player, Score, Player 2, Score 2"."""
    alike = {(one.name, one.distance) for one in numbered.values()}
    first = {c: one for c, one in plain.items() if (one.name, one.distance) in alike}
    if not {Field.PLAYER, Field.SCORE} <= {one.name for one in first.values()}:
        return {}
    number = min(one.number or 0 for one in numbered.values()) - 1
    return {column: one._replace(number=number) for column, one in first.items()}


def _is_wide(plain: _Found, numbered: _Found) -> bool:
    """Whether a row is a whole play. Score 1 and Score 2 beside a single player are rounds."""

    def is_numbered(name: str) -> bool:
        return len({one.number for one in numbered.values() if one.name == name}) > 1

    single = {one.name for one in plain.values() if not one.is_vague}
    if is_numbered(Field.PLAYER):
        return is_numbered(Field.SCORE) or not {Field.PLAYER, Field.SCORE} <= single
    return is_numbered(Field.SCORE) and single.isdisjoint(
        (Field.PLAYER, Field.SEAT, Field.ITEM, Field.SCORE)
    )


def _holds_a_name(cell: Cell) -> bool:
    try:
        seat_in(cell.text)
    except ValueError:
        return True
    return False


def _score(cell: Cell) -> float | None:
    try:
        return score_in(cell.text)
    except ValueError:
        return None
