"""Find the columns of a spreadsheet of plays, and refuse a layout that would be misread."""

import re

from evenhand.analysis.plays.fields import score_in
from evenhand.sim.base.errors import folded, nearest
from evenhand.sim.base.names import listed
from evenhand.sim.game import Game
from evenhand.sim.tabular.grid import Cell, Grid, Row
from evenhand.sim.tabular.table import Table
from evenhand.sim.tabular.words import FLAGS

PLAY, GAME, DATE, PLAYER = "play", "game", "date", "player"
SEAT, ITEM, SCORE, WINNER, EXPANSION = "seat", "item", "score", "winner", "expansion"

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
    EXPANSION: "extension, espansione, erweiterung",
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
        self._meanings |= {_key(w): name for name, words in game.expansions.items() for w in words}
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
        columns = dict(table.columns)
        if PLAY not in columns and GAME in columns and table.holds_numbers(columns[GAME]):
            columns[PLAY] = columns.pop(GAME)
        if PLAY not in columns:
            return {}

        def is_a_play(row: Row) -> bool:
            filled = [row.cells[column] for column in columns.values() if column in row.cells]
            return len(filled) >= min(3, len(columns)) and any(c.holds_number for c in filled)

        table.check_above(columns[PLAY], is_a_play)
        # An unquoted 13,5 in a comma-separated file pushes the rest of its row to the right.
        for cell in table.below(max(table.header.cells) + 1):
            if cell.holds_number or folded(cell.text) in FLAGS:
                raise cell.refuse(
                    "has no heading; add one, or put quotes around a value with a comma"
                )
        self._check_strays(table, columns)
        return columns

    def _check_strays(self, table: Table, columns: dict[str, int]) -> None:
        lacking = [self.shown(n) for n in _SPELLINGS if n not in {*columns, GAME, EXPANSION}]
        for heading in filter(lambda cell: cell.text, table.strays(columns.values())):
            is_score = SCORE not in columns and any(map(_holds_score, table.below(heading.column)))
            if meant := nearest(heading.text, lacking, _NEAR_MISS) or SCORE * is_score:
                raise heading.refuse(
                    f"unknown heading; name the column {meant} if it is that, "
                    "or Notes to leave it out"
                )


def _holds_score(cell: Cell) -> bool:
    try:
        return score_in(cell.text) is not None
    except ValueError:
        return False
