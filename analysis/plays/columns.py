"""Find the columns of a spreadsheet of plays, and refuse a layout that would be misread."""

import re

from evenhand.analysis.plays.fields import score_in
from evenhand.sim.base.errors import folded, nearest
from evenhand.sim.base.names import listed
from evenhand.sim.game import Game
from evenhand.sim.rules.sheets.table import Table, holds_number
from evenhand.sim.rules.sheets.words import FLAGS
from evenhand.sim.tabular.grid import Cell, Grid, column_letters

PLAY, GAME, DATE, PLAYER = "play", "game", "date", "player"
SEAT, ITEM, SCORE, WINNER = "seat", "item", "score", "winner"

_SPELLINGS = {
    PLAY: "play id, play no, play number, play #, game id, game no, game number, game #, match, "
    "match id, partie, partita",
    GAME: "game name, title, jeu, gioco, spiel",
    DATE: "day, play date, played, played on, when, jour, data, giorno, datum",
    PLAYER: "name, player name, who, joueur, joueuse, nom, giocatore, nome, spieler",
    SEAT: "seat no, seat number, seat order, start position, turn order, siège, ordre, posto, sitz",
    ITEM: "role",
    SCORE: "points, pts, vp, victory points, total, total score, final score, pv, punti, "
    "punteggio, punkte",
    WINNER: "win, won, gagnant, vainqueur, victoire, vincitore, sieger, gewinner",
}
_NEAR_MISS = 0.75


def _key(heading: str) -> str:
    """Without spacing, marks, or a remark such as "(VP)"."""
    return re.sub(r"\([^()]*\)|[^\w#]|_", "", folded(heading[:100]))


class Headings:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._meanings = {
            _key(other): name
            for name, others in _SPELLINGS.items()
            for other in [name, *others.split(",")]
        }
        dealt = [other for other, name in game.aliases.items() if name == game.dealt]
        self._meanings |= {_key(other): ITEM for other in [game.dealt, *dealt]}
        del self._meanings[ITEM]

    def meaning(self, heading: str) -> str | None:
        key = _key(heading)
        # "Players" is as often their number.
        singular = key if key == f"{PLAYER}s" else key.removesuffix("s")
        return self._meanings.get(key) or self._meanings.get(singular)

    def shown(self, name: str) -> str:
        return self.game.dealt if name == ITEM else name

    @property
    def layout(self) -> str:
        names = [PLAY, DATE, PLAYER, SEAT, *[ITEM] * self.game.dealt_is_logged, SCORE, WINNER]
        return f"write a row for each player, under {listed(list(map(self.shown, names)))}"

    def find(self, grid: Grid) -> Table | None:
        table = Table.find(grid, self.meaning)
        return table if table and len(table.header.cells) > 1 else None

    def columns(self, table: Table) -> dict[str, int]:
        """Empty if no column tells the plays apart."""
        columns = table.columns()
        if PLAY not in columns and GAME in columns:
            cells = (row.at(columns[GAME]) for row in table.rows)
            if any(holds_number(cell) for cell in cells):
                columns[PLAY] = columns.pop(GAME)
        if PLAY not in columns:
            return {}
        _check_above(table, columns)
        _check_beyond(table)
        self._check_strays(table, columns)
        return columns

    def _check_strays(self, table: Table, columns: dict[str, int]) -> None:
        lacking = [self.shown(name) for name in _SPELLINGS if name not in {*columns, GAME}]
        strays = [heading for heading in table.strays(columns.values()) if heading.text]
        for heading in strays:
            meant = nearest(heading.text, lacking, _NEAR_MISS)
            cells = (row.at(heading.column) for row in table.rows)
            if not meant and SCORE not in columns and any(map(_holds_score, cells)):
                meant = SCORE
            if meant:
                raise heading.refuse(
                    f"unknown heading; name the column {meant} if it is that, "
                    "or Notes to leave it out"
                )


def unread(table: Table, columns: dict[str, int]) -> list[str]:
    return [column_letters(heading.column) for heading in table.strays(columns.values())]


def _holds_score(cell: Cell) -> bool:
    try:
        return score_in(cell.text) is not None
    except ValueError:
        return False


def _check_above(table: Table, columns: dict[str, int]) -> None:
    """Sorting a sheet can carry plays above the header, where they would pass for titles."""
    for row in table.grid.rows[: table.grid.rows.index(table.header)]:
        filled = [row.cells[column] for column in columns.values() if column in row.cells]
        if len(filled) >= min(3, len(columns)) and any(map(holds_number, filled)):
            raise filled[0].refuse("this row stands above the headings")


def _check_beyond(table: Table) -> None:
    """An unquoted 13,5 in a comma-separated file pushes the rest of its row to the right."""
    beyond = max(table.header.cells) + 1
    for row in table.rows:
        cell = row.at(beyond)
        if holds_number(cell) or folded(cell.text) in FLAGS:
            raise cell.refuse("has no heading; add one, or put quotes around a value with a comma")
