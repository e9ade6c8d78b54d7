"""Read what people type into a log: scores, seats, titles and what they were dealt."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.analysis.plays.record import Aside, Doubt, Player
from evenhand.sim.base.errors import folded
from evenhand.sim.game import Game
from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.sheets.values import number_in

MAX_SCORE = 999
MAX_FIELD_CHARACTERS = 200

_BLANK = re.compile(r"[-–—?_.\s]*|#?n/?a|nan|null|none|unknown|\\n", re.IGNORECASE)
# Few digits, so that neither a date nor 1.234 passes for a score.
_NUMBER = r"\d{1,3}(?:\.\d{1,2})?"
_TERM = rf"{_NUMBER}(?: ?\* ?{_NUMBER})*"
_SCORE = re.compile(
    rf"=? ?(?P<sum>[+-]? ?{_TERM}(?: ?(?:[+-]|\+ ?-) ?{_TERM})*)"
    rf"(?: ?= ?(?P<total>-?{_NUMBER}))?(?: ?(?:vps?|pv|pts?|points?|punti))?"
)
_SIGNS = str.maketrans("−–x×,", "--**.")
_SEAT = re.compile(r"(?:seat_|#|p)?(\d{1,2})(?:[.,]0*|st|nd|rd|th|er|e|°)?")


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text.strip()))


def score_in(text: str) -> float | None:
    """A number, or a sum such as `6+2x3-1`. None if blank; ValueError if it is anything else."""
    if is_blank(text):
        return None
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_SIGNS).split())
    if "e" in plain and (number := number_in(plain)) is not None:
        plain = f"{number:g}"
    match = _SCORE.fullmatch(plain.lstrip("'")) if len(plain) <= MAX_FIELD_CHARACTERS else None
    if not match:
        raise ValueError("not a score")
    terms = re.findall(r"-?[\d.*]+", match["sum"].replace(" ", ""))
    score = round(sum(math.prod(map(float, term.split("*"))) for term in terms), 4)
    if abs(score) > MAX_SCORE or (match["total"] and float(match["total"]) != score):
        raise ValueError("not a score")
    return score


def seat_in(text: str) -> int | None:
    """None if blank; ValueError if it is not a place in the order of play."""
    if is_blank(text):
        return None
    if match := _SEAT.fullmatch(folded(text)):
        return int(match[1])
    raise ValueError("not a seat")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text[:MAX_FIELD_CHARACTERS]))


def is_game(game: Game, bgg_id: int | None, titles: Iterable[str]) -> bool:
    """By BoardGameGeek's id where both have one, and otherwise by title."""
    if bgg_id and game.bgg_id:
        return bgg_id == game.bgg_id
    ours = {"".join(_words(title)) for title in (game.name, game.title, *game.other_titles)}
    return any("".join(_words(title)) in ours for title in titles)


@dataclass
class PlayerReader:
    """Reads the players of one play, and keeps what it had to object to."""

    game: Game
    items: list[str]
    aside: Aside | None = None
    doubts: tuple[Doubt, ...] = ()

    def read(self, name: str, seat: str, role: str, score: str, won: bool) -> Player:
        return Player(folded(name), self._seat(seat), self._item(role), self._score(score), won)

    def _score(self, text: str) -> float | None:
        try:
            return score_in(text)
        except ValueError:
            self.aside = self.aside or Aside.BAD_SCORE
            return None

    def _seat(self, text: str) -> int | None:
        try:
            return seat_in(text)
        except ValueError:
            self.doubts += (Doubt.SEATS,)
            return None

    def _item(self, role: str) -> str | None:
        """The one item that is named, alone or among other words or roles."""
        if not self.game.dealt_is_logged or is_blank(role):
            return None
        roles = re.split("[\N{FULLWIDTH SOLIDUS}/]", role[:MAX_FIELD_CHARACTERS])
        for names in ([role], roles, _words(role)):
            found = {find_name(name, self.items, self.game.aliases) for name in names} - {None}
            if len(found) == 1:
                return found.pop()
        if any(find_name(word, self.game.expansion_items, {}) for word in _words(role)):
            self.aside = Aside.EXPANSION
        self.doubts += (Doubt.UNKNOWN_ITEM,)
        return None
