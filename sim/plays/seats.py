"""Read a place in the order of play, and work out a table's seats from what a log has."""

import re

from evenhand.sim.base.errors import normalized
from evenhand.sim.tabular.grid import number_in
from evenhand.sim.tabular.headings import words_of
from evenhand.sim.tabular.words import FLAGS, is_blank

# The last seat, whose number depends on the table's size.
LAST = -1

_PLACES = (
    "first one start starts started starter starting premier premiere primo prima erste erster "
    "startspieler",
    "second two seconde deuxieme secondo seconda zweite zweiter",
    "third three troisieme terzo terza dritte dritter",
    "fourth four quatrieme quarto quarta vierte vierter",
    "fifth five cinquieme quinto quinta funfte funfter",
    "sixth six sixieme sesto sesta sechste sechster",
    "seventh seven septieme settimo settima siebte siebter",
    "eighth eight huitieme ottavo ottava achte achter",
)
_WORDS = {word: place for place, words in enumerate(_PLACES, start=1) for word in words.split()}
_WORDS |= dict.fromkeys(["last", "dernier", "derniere", "ultimo", "ultima", "letzter"], LAST)
_FILLERS = (
    "seat player position pos place turn p # no the went goes to play "
    "joueur joueuse siege giocatore posto spieler sitz"
)
_NUMBER = re.compile(
    r"(\d{1,2})(?:[.,]0*|st|nd|rd|th|e|er|re|ere|eme|o|a|°)?(?: ?(?:/|of) ?\d)?(?!\w)"
)


def seat_in(text: str) -> int | None:
    """The seat in "2", "2nd" or "start player". None if blank; ValueError if it is no seat."""
    if is_blank(text):
        return None
    if "e" in text.lower() and (number := number_in(text)) is not None:
        text = f"{number:g}"
    plain = normalized(text).replace("_", " ")
    numbers = [int(number) for number in _NUMBER.findall(plain)]
    words = [word for word in words_of(_NUMBER.sub(" ", plain)) if word not in _FILLERS.split()]
    if not numbers and plain in FLAGS:
        return 1 if FLAGS[plain] else None
    # "Start" means first only by itself: "start position 3" is third.
    named = [word for word in words if word not in ("start", "starting")]
    places = {*numbers, *map(_WORDS.get, named if named or numbers else words)}
    if len(places) != 1 or None in places or re.search(r"^\s*-|[1-9]\d\d|[.,]\d*[1-9]", text):
        raise ValueError("not a seat")
    return places.pop()


def plain_seat(text: str, players: int) -> str:
    """A seat as digits if it can be read, and otherwise the text as it is."""
    try:
        seat = seat_in(text)
    except ValueError:
        return text
    if seat is None:
        return ""
    return str(players if seat == LAST else seat)


def seats_from(positions: list[str], order: list[int], starts: list[bool]) -> list[str]:
    """Each player's seat, from start positions, the order round the table, and who started.

    Any of those may have gaps.
    """
    if not positions:
        return []
    seats = [plain_seat(text, len(positions)) for text in positions]
    # One 0 among other numbers might be a first seat, counted from 0. Any other says nothing.
    is_clear = seats.count("0") != 1 or not "".join(seats).strip("0")
    for n, started in enumerate(starts):
        if not seats[n] or (seats[n] == "0" and (is_clear or started)):
            seats[n] = "1" if started else ""
    first = next((n for n, seat in zip(order, seats, strict=True) if seat == "1"), None)
    if first is None and sorted(order) == list(range(1, len(order) + 1)) and not any(seats):
        first = 1
    if not first or order.count(first) > 1 or not 0 <= min(order) <= max(order) <= len(order):
        return seats
    rotated = (str((n - first) % len(order) + 1) if n else "" for n in order)
    return [seat or other for seat, other in zip(seats, rotated, strict=True)]
