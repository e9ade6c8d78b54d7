"""Read saved pages of BoardGameGeek's XML plays API."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from evenhand.analysis.plays.dates import days_in
from evenhand.analysis.plays.fields import PlayerReader, is_game
from evenhand.analysis.plays.record import Aside, Log, Play
from evenhand.sim.base.errors import InputError, folded
from evenhand.sim.game import Game
from evenhand.sim.rules.sheets.words import FLAGS

BGG = "BoardGameGeek"

_DECLARATION = re.compile(r"<\?xml\s[^<>]{0,200}\?>", re.IGNORECASE)
_MARKS = {"incomplete": Aside.INCOMPLETE, "nowinstats": Aside.IGNORED}


def read_bgg(game: Game, items: list[str], path: Path, text: str) -> Log:
    pages = _parsed(path, text).findall("{*}plays")
    if not pages:
        raise InputError(f"{path}: not a BoardGameGeek plays page: it has no <plays> element")
    logged = [play for page in pages for play in page.findall("{*}play")]
    plays = [
        _play(path, f"play {number}", play, PlayerReader(game, items))
        for number, play in enumerate(logged, start=1)
    ]
    return Log(BGG, plays, stated_total=max(_whole(page, "total") for page in pages))


def _parsed(path: Path, text: str) -> Element:
    # Entities can only be declared in a DOCTYPE, so without one nothing expands.
    if "<!doctype" in text.lower():
        raise InputError(
            f"{path}: has a DOCTYPE, which BoardGameGeek's XML never has; "
            "save the XML itself, not a web page"
        )
    try:
        # The wrapper admits several pages in one file, and a browser's remark above them.
        return ElementTree.fromstring(f"<pages>{_DECLARATION.sub('', text)}</pages>")
    except ElementTree.ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0]}: not valid XML ({ErrorString(error.code)}); "
            "save the page again"
        ) from None


def _whole(element: Element, attribute: str) -> int:
    text = element.get(attribute, "").strip()
    return int(text) if re.fullmatch(r"\d{1,18}", text) else 0


def _play(path: Path, place: str, play: Element, reader: PlayerReader) -> Play:
    def flag(element: Element, attribute: str) -> bool:
        meaning = FLAGS.get(folded(element.get(attribute, "")) or "0")
        if meaning is None:
            raise InputError(f"{path}, {place}: {attribute} must be 0 or 1")
        return meaning

    item = play.find("{*}item")
    if item is None:
        raise InputError(f"{path}, {place}: has no <item>, so its game is not known")
    ids = {BGG: str(number)} if (number := _whole(play, "id")) else {}
    if not is_game(reader.game, _whole(item, "objectid"), [item.get("name", "")]):
        return Play(place, ids=ids, aside=Aside.OTHER_GAME)
    players = tuple(
        reader.read(
            player.get("name") or player.get("username", ""),
            player.get("startposition", ""),
            player.get("color", ""),
            player.get("score", ""),
            flag(player, "win"),
        )
        for player in play.findall("{*}players/{*}player")
    )
    aside = next((aside for mark, aside in _MARKS.items() if flag(play, mark)), reader.aside)
    days = days_in(play.get("date", "").strip())
    return Play(place, days, players, ids, aside=aside, doubts=reader.doubts)
