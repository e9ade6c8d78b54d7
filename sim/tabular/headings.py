"""Match a heading by its words, and say how close it is."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from evenhand.sim.base.errors import normalized

_LONGEST, _MOST_WORDS = 100, 6
_REMARK = re.compile(r"\([^()]*\)")
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|#")
# Added to a match's distance: a plural costs more than any spelling, and an extra word more still.
_PLURAL, _FURTHER_WORD = 10, 20


class Match(NamedTuple):
    """The name that a heading matches. `distance` is 0 for the preferred spelling."""

    name: str
    distance: int


def without_remarks(heading: str) -> str:
    """A heading without anything in brackets, such as "(VP)"."""
    return _REMARK.sub("", heading[:_LONGEST]).strip()


def words_of(text: str) -> list[str]:
    """The normalized words. "player1Score" and "Player 1: score" have the same ones."""
    return _WORD.findall(normalized(_CAMEL_CASE_BREAK.sub(" ", text[:_LONGEST])))


class Vocabulary:
    """For each name, its `spellings`, and the filler words that may stand around one.

    Commas separate equally close spellings, and a bar starts less close ones: "score | pts, vp".
    """

    def __init__(self, spellings: Mapping[str, str], fillers: Mapping[str, str]) -> None:
        self._fillers = {name: set(words_of(words)) for name, words in fillers.items()}
        self._matches = {
            "".join(words_of(spelling)): Match(name, distance)
            for name, tiers in spellings.items()
            for distance, tier in enumerate(tiers.split("|"))
            for spelling in tier.split(",")
            if words_of(spelling)
        }

    def match(self, heading: str) -> Match | None:
        words = words_of(without_remarks(heading))
        return self.match_words(words, remarks=len(_REMARK.findall(heading[:_LONGEST])))

    def match_words(self, words: Sequence[str], remarks: int = 0) -> Match | None:
        if len(words) > _MOST_WORDS:
            return None
        found = []
        words = [part for word in words for part in self._split_filler(word)]
        for start, stop in combinations(range(len(words) + 1), 2):
            key, others = "".join(words[start:stop]), [*words[:start], *words[stop:]]
            if match := self._matches.get(key) or self._matches.get(key.removesuffix("s")):
                fillers = self._fillers.get(match.name, set())
                # Fillers alone say nothing: a "card number" is no number of cards.
                if not others or (fillers.issuperset(others) and key not in fillers):
                    further = _FURTHER_WORD * (len(others) + remarks)
                    plural = 0 if key in self._matches else _PLURAL
                    found.append(Match(match.name, match.distance + further + plural))
        return min(found, key=lambda match: match.distance, default=None)

    def _split_filler(self, word: str) -> list[str]:
        """Split a word such as "playerscore", which is camelCase that has lost its capitals."""
        for cut in range(2, len(word)):
            match = self._matches.get(word[cut:])
            if match and word[:cut] in self._fillers.get(match.name, ()):
                return [word[:cut], word[cut:]]
        return [word]
