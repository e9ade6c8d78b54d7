"""What each heading of a spreadsheet of plays could stand for."""

from enum import StrEnum
from typing import NamedTuple

from evenhand.sim.game import GameSpec
from evenhand.sim.tabular.headings import Vocabulary, words_of


class Field(StrEnum):
    """What a column can hold. It can also be named after one of the game's expansions."""

    PLAY = "play"
    DATE = "date"
    GAME = "game"
    GAME_ID = "game id"
    EXPANSION = "expansion"
    IGNORED = "ignored"
    INCOMPLETE = "incomplete"
    PLAYER = "player"
    ITEM = "item"
    SCORE = "score"
    WINNER = "winner"
    RANK = "rank"
    # A seat counts from whoever starts. The order round the table may count from anybody.
    SEAT = "seat"
    ORDER = "seat order"
    STARTER = "start player"


OF_A_PLAYER = (
    Field.PLAYER,
    Field.SEAT,
    Field.ORDER,
    Field.ITEM,
    Field.SCORE,
    Field.WINNER,
    Field.RANK,
    Field.STARTER,
)

# In the form that `Vocabulary` takes.
_SPELLINGS: dict[str, str] = {
    Field.PLAY: "play | play id | play no, play nr, play num, play number, play # "
    "| play uuid, partie, partita | match | match id | match no, match number, match #",
    Field.DATE: "date | play date, played on, played at, datum, data | day, jour, giorno "
    "| played, when",
    Field.GAME: "game | game name, game title, jeu, gioco, spiel | title, bgg name, object name",
    Field.GAME_ID: "bgg id, object id | game id | game ref id "
    "| game no, game nr, game number, game #",
    Field.EXPANSION: "expansion | extension, espansione, erweiterung",
    Field.IGNORED: "ignored, no win stats",
    Field.INCOMPLETE: "incomplete",
    Field.PLAYER: "player | player name, name of player, joueur, joueuse, giocatore, spieler "
    "| name, nom, nome | who | username | player id, player ref id",
    Field.SEAT: "seat | seat no, seat number, seat #, siège, posto, sitz | start position, "
    "starting position, start pos, start order, turn order, play order, player order, ordre",
    Field.ORDER: "seat order, seating order",
    Field.STARTER: "start player, starting player, first player, went first, premier joueur, "
    "primo giocatore, startspieler",
    Field.SCORE: "score | final score, total score | total points, total vp, final points, "
    "final vp | points, pts, vp, victory points, total, pv, punti, punteggio, punkte",
    Field.WINNER: "winner | win, won, gagnant, vainqueur, victoire, vincitore, sieger, gewinner",
}
# These often mean something else, so they count only if the cells below them fit.
_VAGUE: dict[str, str] = {
    Field.PLAY: "id, uuid, #, no, nr, session, session id, table id, log id, entry id, record id",
    Field.ITEM: "color, colour | team",
    Field.WINNER: "result, outcome",
    Field.RANK: "rank | placement, placing, finish, finish position, finishing position",
}
# Words that may stand around a spelling, as in "player score".
_FILLERS: dict[str, str] = {
    **dict.fromkeys(OF_A_PLAYER, "player players scores game is has was the of final"),
    Field.PLAY: "bgg",
    Field.DATE: "game match session of the time and",
    Field.GAME: "board",
    Field.GAME_ID: "game",
    Field.EXPANSION: "name names used",
    Field.IGNORED: "is play",
    Field.INCOMPLETE: "is play",
    Field.PLAYER: "bgg player",
    Field.ITEM: "player players scores name played used",
    Field.WINNER: "player players scores game is has did the name",
}
# What may stand before the number of a player, in a row for each play.
_NUMBERED = ("player", "players", "p", "joueur", "j", "giocatore", "spieler")
_NUMBERS = {
    word: number
    for words in ("a b c d e f g h", "one two three four five six seven eight")
    for number, word in enumerate(words.split(), start=1)
}


class Heading(NamedTuple):
    name: str
    # 0 for our own word, and more for less close spellings.
    distance: int
    is_vague: bool = False
    # In a wide table: the number of the column's player, and whether that number is a seat.
    number: int | None = None
    is_by_seat: bool = False


class Headings:
    """Matches the headings of one game's logs."""

    def __init__(self, game: GameSpec) -> None:
        self.game = game
        dealt = game.rules.dealt
        aliases = [other for other, name in game.aliases.items() if name == dealt]
        # The game's own words come last, so that they win.
        spellings = _SPELLINGS | {Field.ITEM: ",".join([dealt, *aliases]) + "| role"}
        spellings |= {name: ",".join(words) for name, words in game.plays.expansions.items()}
        self._clear, self._vague = Vocabulary(spellings, _FILLERS), Vocabulary(_VAGUE, _FILLERS)

    def of(self, text: str) -> Heading | None:
        words = words_of(text)
        if words == ["players"]:  # this is as often the number of players
            return None
        if numbered := self._numbered(words):
            return numbered
        match = self._clear.match(text)
        if match is None and (vague := self._vague.match(text)):
            return Heading(*vague, is_vague=True)
        return Heading(*match) if match else None

    def meaning(self, text: str) -> str | None:
        """What a heading stands for, for `Table`. It includes the player's number, if any."""
        heading = self.of(text)
        if heading is None:
            return None
        return heading.name if heading.number is None else f"{heading.name} {heading.number}"

    def shown(self, name: str) -> str:
        """A field as messages name it."""
        return (self.game.rules.dealt or name) if name == Field.ITEM else name

    def _numbered(self, words: list[str]) -> Heading | None:
        """A heading such as "player 2 score", "P2", "Score B" or "seat 2 name"."""
        places = [n for n, word in enumerate(words) if _number(word) is not None]
        if len(places) != 1:
            return None
        before, number, after = words[: places[0]], words[places[0]], words[places[0] + 1 :]
        before = [word for word in before if word != "#"]
        is_by_seat = before[-1:] == [Field.SEAT] and bool(before[:-1] or after)
        if is_by_seat or (before and before[-1] in _NUMBERED):
            rest = [*before[:-1], *after] or [Field.PLAYER]
        else:
            rest = [*before, *after]
        clear = self._clear.match_words(rest)
        match = clear or self._vague.match_words(rest)
        if match is None or match.name not in OF_A_PLAYER:
            return None
        return Heading(*match, clear is None, _number(number), is_by_seat)


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() else _NUMBERS.get(word)
