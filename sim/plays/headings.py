"""What each heading of a spreadsheet of plays could stand for."""

from typing import NamedTuple

from evenhand.sim.game import GameSpec
from evenhand.sim.tabular.headings import Vocabulary, words_of

PLAY, DATE, GAME, GAME_ID, EXPANSION = "play", "date", "game", "game id", "expansion"
IGNORED, INCOMPLETE = "ignored", "incomplete"
PLAYER, ITEM, SCORE, WINNER, RANK = "player", "item", "score", "winner", "rank"
# A seat counts from whoever starts. The order round the table may count from anybody.
SEAT, ORDER, STARTER = "seat", "seat order", "start player"
OF_A_PLAYER = (PLAYER, SEAT, ORDER, ITEM, SCORE, WINNER, RANK, STARTER)

_SPELLINGS = {
    PLAY: "play | play id | play no, play nr, play num, play number, play # | play uuid, partie, "
    "partita | match | match id | match no, match number, match #",
    DATE: "date | play date, played on, played at, datum, data | day, jour, giorno | played, when",
    GAME: "game | game name, game title, jeu, gioco, spiel | title, bgg name, object name",
    GAME_ID: "bgg id, object id | game id | game ref id | game no, game nr, game number, game #",
    EXPANSION: "expansion | extension, espansione, erweiterung",
    IGNORED: "ignored, no win stats",
    INCOMPLETE: "incomplete",
    PLAYER: "player | player name, name of player, joueur, joueuse, giocatore, spieler "
    "| name, nom, nome | who | username | player id, player ref id",
    SEAT: "seat | seat no, seat number, seat #, siège, posto, sitz | start position, starting "
    "position, start pos, start order, turn order, play order, player order, ordre",
    ORDER: "seat order, seating order",
    STARTER: "start player, starting player, first player, went first, premier joueur, "
    "primo giocatore, startspieler",
    ITEM: "| role",
    SCORE: "score | final score, total score | total points, total vp, final points, final vp "
    "| points, pts, vp, victory points, total, pv, punti, punteggio, punkte",
    WINNER: "winner | win, won, gagnant, vainqueur, victoire, vincitore, sieger, gewinner",
}
# These often mean something else, so they count only if the cells below them fit.
_VAGUE = {
    PLAY: "id, uuid, #, no, nr, session, session id, table id, log id, entry id, record id",
    ITEM: "color, colour | team",
    WINNER: "result, outcome",
    RANK: "rank | placement, placing, finish, finish position, finishing position",
}
_FILLERS = dict.fromkeys(OF_A_PLAYER, "player players scores game is has was the of final") | {
    PLAY: "bgg",
    DATE: "game match session of the time and",
    GAME: "board",
    GAME_ID: "game",
    EXPANSION: "name names used",
    IGNORED: "is play",
    INCOMPLETE: "is play",
    PLAYER: "bgg player",
    ITEM: "player players scores name played used",
    WINNER: "player players scores game is has did the name",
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
    distance: int
    is_vague: bool = False
    # Where a row holds a whole play: which of its players this is of, and whether that is a seat.
    number: int | None = None
    is_by_seat: bool = False


class Headings:
    def __init__(self, game: GameSpec) -> None:
        self.game = game
        dealt = [
            game.rules.dealt,
            *(other for other, name in game.aliases.items() if name == game.rules.dealt),
        ]
        spellings = {name: tiers for name, tiers in _SPELLINGS.items() if name != ITEM}
        # Last, so that the game's own words win.
        spellings[ITEM] = ",".join(dealt) + _SPELLINGS[ITEM]
        spellings |= {name: ",".join(words) for name, words in game.plays.expansions.items()}
        self._clear, self._vague = Vocabulary(spellings, _FILLERS), Vocabulary(_VAGUE, _FILLERS)

    def of(self, text: str) -> Heading | None:
        words = words_of(text)
        if words == ["players"]:  # as often their number
            return None
        if numbered := self._numbered(words):
            return numbered
        match = self._clear.match(text)
        if match is None and (vague := self._vague.match(text)):
            return Heading(*vague, is_vague=True)
        return Heading(*match) if match else None

    def meaning(self, text: str) -> str | None:
        heading = self.of(text)
        if heading is None:
            return None
        return heading.name if heading.number is None else f"{heading.name} {heading.number}"

    def shown(self, name: str) -> str:
        return (self.game.rules.dealt or name) if name == ITEM else name

    def _numbered(self, words: list[str]) -> Heading | None:
        """As "player 2 score", "P2", "Score B" or "seat 2 name"."""
        places = [n for n, word in enumerate(words) if _number(word) is not None]
        if len(places) != 1:
            return None
        before, number, after = words[: places[0]], words[places[0]], words[places[0] + 1 :]
        before = [word for word in before if word != "#"]
        is_by_seat = before[-1:] == [SEAT] and bool(before[:-1] or after)
        if is_by_seat or (before and before[-1] in _NUMBERED):
            rest = [*before[:-1], *after] or [PLAYER]
        else:
            rest = [*before, *after]
        clear = self._clear.match_words(rest)
        match = clear or self._vague.match_words(rest)
        if match is None or match.name not in OF_A_PLAYER:
            return None
        return Heading(*match, clear is None, _number(number), is_by_seat)


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() else _NUMBERS.get(word)
