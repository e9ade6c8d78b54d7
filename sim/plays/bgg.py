"""Read saved pages of BoardGameGeek's XML plays API."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString

from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.plays.dates import days_in
from evenhand.sim.plays.fields import PlayReader, TargetGame
from evenhand.sim.plays.model import BGG, LogFile, Page, Play, SetAside, check_count
from evenhand.sim.tabular.words import FLAGS

_DECLARATION = re.compile(r"<\?xml\s[^<>]{0,200}\?>", re.IGNORECASE)
_MARKS = {"incomplete": SetAside.INCOMPLETE, "nowinstats": SetAside.IGNORED}
_ERROR = "is an error reply from BoardGameGeek, not a page of plays"
# What BoardGameGeek can send in place of plays: a pattern that finds it, and the message.
_REPLIES = {
    "<!doctype": "has a DOCTYPE, so it is a web page, such as an error page or a check for robots; "
    "save BoardGameGeek's XML itself, with a token",
    "unauthorized|using_the_xml_api|access token": f"{_ERROR}: its API needs a token",
    "invalid (object|user)": f"{_ERROR}: check the user name and the game's id in the address",
    "rate limit|too many requests|try again": f"{_ERROR}: wait a minute, and save the page again",
    "error|<message|<html": f"{_ERROR}: check the user name, the address and your token",
}


def read_bgg(target: TargetGame, path: Path, text: str) -> LogFile:
    if "<plays" not in text or "<!doctype" in text.lower():
        causes = (cause for words, cause in _REPLIES.items() if re.search(words, text, re.I))
        cause = next(causes, "not a BoardGameGeek plays page: it has no <plays> element")
        raise InputError(f"{path}: {cause} (see docs/reference/real-plays.md)")
    logged: list[Element] = []
    pages, first, ours = [], 0, 0
    for element in _elements(path, text):
        if element.tag == "play":
            logged.append(element)
            if target.is_game(*_item(element)):
                ours += 1
                check_count(path, ours)
        elif element.tag == "plays":
            ids = {play.get("id") or f"{path} {n}" for n, play in enumerate(logged[first:], first)}
            user, first = normalized(element.get("username", "")), len(logged)
            pages.append(Page(user, _whole(element, "total"), _whole(element, "page"), ids))
    # An expansion is logged as a play of its own, beside the game's, with or without the players.
    days = {play.get("date") for play in logged if target.is_game(*_item(play))}
    extras: dict[tuple[str | None, ...], set[str]] = defaultdict(set)
    for play in logged:
        extras[play.get("date"), *_names(play)] |= target.expansions_of(_item(play)[1])
    plays = []
    for number, play in enumerate(logged, start=1):
        place, day = f"play {number}", play.get("date")
        if play.find("item") is None:
            raise InputError(f"{path}, {place}: has no <item>, so its game is not known")
        if target.is_game(*_item(play)) or (
            day not in days and target.expansions_of(_item(play)[1])
        ):
            reader = PlayReader(target, place, extras[day,] | extras[day, *_names(play)])
            plays.append(_play(path, play, reader))
        else:
            plays.append(Play(place, aside=SetAside.OTHER_GAME))
    return LogFile(BGG, plays, pages=pages)


def _elements(path: Path, text: str) -> Iterator[Element]:
    # The outer tag allows several pages in one file, and a browser's remark above them. It also
    # rules out entity attacks, since XML can declare entities only before the first tag.
    try:
        for _, element in iterparse(io.StringIO(f"<pages>{_DECLARATION.sub('', text)}</pages>")):
            element.tag = element.tag.rpartition("}")[2]
            yield element
    except ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0]}: not valid XML ({ErrorString(error.code)}); "
            "save the page again"
        ) from None


def _whole(element: Element, attribute: str) -> int:
    text = element.get(attribute, "").strip()
    return int(text) if re.fullmatch(r"\d{1,18}", text) else 0


def _item(play: Element) -> tuple[int, str]:
    """The id and the title of the game that was played."""
    item = play.find("item")
    return (0, "") if item is None else (_whole(item, "objectid"), item.get("name", ""))


def _names(play: Element) -> list[str]:
    return sorted(player.get("name", "") for player in play.iter("player"))


def _play(path: Path, play: Element, reader: PlayReader) -> Play:
    def flag(element: Element, attribute: str) -> bool:
        meaning = FLAGS.get(normalized(element.get(attribute, "")) or "0")
        if meaning is None:
            raise InputError(f"{path}, {reader.place}: {attribute} must be 0 or 1")
        return meaning

    # BG Stats posts a play's expansions among its comments.
    reader.expansions |= reader.target.expansions_of(play.findtext("comments", ""))
    for player in play.findall("players/player"):
        name = player.get("name") or player.get("username", "")
        seat, role, score = (player.get(key, "") for key in ("startposition", "color", "score"))
        reader.add(name, seat, role, score, flag(player, "win"))
    marks = [aside for mark, aside in _MARKS.items() if flag(play, mark)]
    return reader.play(days_in(play.get("date", "").strip()), {BGG: _whole(play, "id")}, marks)
