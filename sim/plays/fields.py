"""Read what people type into a log: scores, seats, titles and what they were dealt."""

import ast
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from operator import add, mul, neg, pos, sub
from typing import TypeVar

from simpleeval import InvalidExpression, SimpleEval

from evenhand.sim.base.errors import normalized
from evenhand.sim.game import GameSpec
from evenhand.sim.plays.model import Days, Doubt, Play, Player, SetAside
from evenhand.sim.plays.seats import LAST, seat_in
from evenhand.sim.schema.merging import find_name
from evenhand.sim.tabular.grid import number_in
from evenhand.sim.tabular.words import FLAGS, is_blank

MAX_SCORE = 10**10
# Most games' scores stay within this. A larger one is checked against the simulated scores.
USUAL_SCORES = 999
MAX_FIELD_CHARACTERS = 200

_WON = "w win won winner t ja wahr ✓ ✔ ✅ ☑ 🏆 * gagné gagnant vinto vincitore"
_LOST = "l loss lost lose loser f nein falsch ✗ ✘ ❌ ☐ perdu perso"
RESULTS = (
    FLAGS
    | dict.fromkeys(map(normalized, _WON.split()), True)
    | dict.fromkeys(map(normalized, _LOST.split()), False)
)

# A sum, perhaps with its result and a unit: "17+8 = 25 vp". BG Stats lets it end on a sign: 17+8+.
_SCORE = re.compile(
    r"'?=?([-+*(). \d]+?)[-+* ]*(?:= ?(-?[\d.]+) ?)?(?:vps?|pv|pts?|points?|punti)?"
)
# Text to refuse as a score: a date, an accountant's (300), and brackets that Python would take
# for a call or a tuple.
_NOT_A_SUM = re.compile(r"^(?:\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}|\([\d.]+\))$|[\d.)] ?\(|\( ?\)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([., '\u2019])\d{3}(?:\1\d{3})*(?!\d|\1\d)")
_SIGNS = str.maketrans("−–x×,", "--**.", "$€£¥")
_SUMS = SimpleEval(
    {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.UAdd: pos, ast.USub: neg}, names={}
)

_Value = TypeVar("_Value")


@lru_cache(maxsize=4096)
def score_in(text: str) -> float | None:
    """A number, or a sum such as `6+2x3-1`. None if blank; ValueError if it is anything else."""
    if is_blank(text):
        return None
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if "e" in plain and (number := number_in(plain)) is not None:
        plain = f"{number:.4f}"
    plain = _THOUSANDS.sub(lambda found: found[0].replace(found[1], ""), plain)
    plain = plain.translate(_SIGNS).strip()
    parts = _SCORE.fullmatch(plain) if len(plain) <= MAX_FIELD_CHARACTERS else None
    if not parts or _NOT_A_SUM.search(plain):
        raise ValueError("not a score")
    try:
        expression = re.sub(r"[\d.]+", lambda n: str(float(n[0])), parts[1])  # Python refuses 07
        score = round(float(_SUMS.eval(expression)), 4)
    except (InvalidExpression, SyntaxError, ValueError):
        raise ValueError("not a score") from None
    if abs(score) > MAX_SCORE or (parts[2] and float(parts[2]) != score):
        raise ValueError("not a score")
    return score


def winners_by_rank(marked: list[bool], ranks: list[int]) -> list[bool]:
    """The marked winners, or else those ranked 1, unless the ranks are all defaults (0 or 1)."""
    if any(marked) or max(ranks, default=0) <= 1:
        return marked
    return [rank == 1 for rank in ranks]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", normalized(text[: 10 * MAX_FIELD_CHARACTERS]))


@dataclass(frozen=True)
class TargetGame:
    """The game whose plays are wanted. The rules in force give its items and its expansions."""

    game: GameSpec
    items: list[str]
    expansions: Collection[str] = ()

    @cached_property
    def _titles(self) -> list[str]:
        """The game's titles, longest first, since one can be the start of another."""
        titles = (self.game.name, self.game.title, *self.game.plays.other_titles)
        return sorted(("".join(_words(title)) for title in titles), key=len, reverse=True)

    def is_game(self, bgg_id: int, *titles: str) -> bool:
        """Whether a logged game is ours: by BoardGameGeek's id if both have one, else by title."""
        if bgg_id and self.game.plays.bgg_id:
            return bgg_id == self.game.plays.bgg_id
        return any("".join(_words(title)) in self._titles for title in titles)

    def item_in(self, role: str) -> str | None:
        """The one item that is named, alone or among other words or roles."""
        role = role[:MAX_FIELD_CHARACTERS]
        for names in ([role], re.split("[\N{FULLWIDTH SOLIDUS}/]", role), _words(role)):
            found = {find_name(name, self.items, self.game.aliases) for name in names} - {None}
            if len(found) == 1:
                return found.pop()
        return None

    def expansions_named(self, text: str) -> set[str]:
        known = self.game.plays.expansions.items()
        return {
            name
            for name, words in known
            if not set(map(normalized, words)).isdisjoint(_words(text))
        }

    def expansions_of(self, text: str) -> set[str]:
        """The expansions that are named right after the game's title, as on their box."""
        _, *rests = re.split("|".join(self._titles), "".join(_words(text)))
        known = self.game.plays.expansions.items()
        return {n for n, words in known for r in rests if r.startswith((*map(normalized, words),))}


@dataclass
class PlayReader:
    """Gathers the players of one play, and what is odd about them."""

    target: TargetGame
    place: str
    expansions: set[str] = field(default_factory=set)
    players: list[Player] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    _scores: list[str] = field(default_factory=list)

    def add(self, name: str, seat: str, role: str, score: str, won: bool) -> None:
        place = self._read(seat_in, seat, Doubt.SEATS)
        total = self._read(score_in, score, Doubt.BAD_SCORE)
        self.players.append(Player(normalized(name), place, self._item(role), total, won))
        self._scores.append(score.strip())

    def play(self, days: Days, ids: Mapping[str, object], marks: list[SetAside]) -> Play:
        """The finished play. `marks` are the log's own reasons to leave it out."""
        typed = {text for text in self._scores if not is_blank(text) and text != "0"}
        # 41-33-30, with no other score, is the whole result and no subtraction.
        result = rf"\d+( ?[-–] ?\d+){{{len(self.players) - 1}}}"
        if len(typed) == 1 and len(self.players) > 1 and re.fullmatch(result, typed.pop()):
            self.players = [replace(player, score=None) for player in self.players]
            self.doubts.append(Doubt.BAD_SCORE)
        extra = self.expansions.difference(self.target.expansions)
        last = len(self.players)
        return Play(
            self.place,
            days,
            tuple(replace(p, seat=last) if p.seat == LAST else p for p in self.players),
            {giver: str(id) for giver, id in ids.items() if id},
            aside=next(iter(marks), SetAside.EXPANSION if extra else None),
            doubts=tuple(self.doubts),
            expansions=tuple(sorted(self.expansions)),
            has_thousands_mark=any(map(_THOUSANDS.search, self._scores)),
        )

    def _read(self, parse: Callable[[str], _Value], text: str, doubt: Doubt) -> _Value | None:
        try:
            return parse(text)
        except ValueError:
            self.doubts.append(doubt)
            return None

    def _item(self, role: str) -> str | None:
        game, role = self.target.game, role[:MAX_FIELD_CHARACTERS]
        if not game.plays.dealt_is_logged or is_blank(role):
            return None
        if item := self.target.item_in(role):
            return item
        if any(find_name(word, game.plays.expansion_items, {}) for word in _words(role)):
            self.expansions.add("")
        self.doubts.append(Doubt.UNKNOWN_ITEM)
        return None
