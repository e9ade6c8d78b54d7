"""Logs as people really fill them in: expansions, placeholders, half-given seats, lost pages."""

import json

import pytest

from evenhand import InputError
from evenhand.sim.plays.model import Doubt, SetAside
from tests.analysis.plays.making import entry, export, fates, read, saved


def with_sheet(medals):
    rows = [
        {"templateId": "wonder", "scores": {"a": "30", "b": "21"}},
        {"templateId": "medals", "scores": medals},
    ]
    players = ({"metaData": json.dumps({"scoreUuid": key})} for key in "ab")
    return export(
        "a.json", entry("a", *players, scoresheet=json.dumps({"groups": [{"rows": rows}]}))
    )


def play_xml(id, item='objectid="346703"', more=""):
    players = '<players><player score="30" win="1"/><player score="21"/></players>'
    return f'<play id="{id}" date="2025-01-03"><item {item}/>{players}{more}</play>'


def page(name, *ids, total, number=1):
    plays = "".join(map(play_xml, ids))
    return saved(f'<plays username="u" total="{total}" page="{number}">{plays}</plays>', name)


BOX = 'objectid="9" name="7 Wonders: Architects – Medals"'
GAMES = [{"id": 4, "bggId": 346703}, {"id": 5, "bggId": 9, "name": "7 Wonders Architects: Medals"}]
WITH_MEDALS = {
    "score sheet": lambda: with_sheet({"a": "8", "b": ""}),
    "board": lambda: export("a.json", entry("a", "30", "21", board="Médailles")),
    "expansion": lambda: export(
        "a.json", entry("a", "30", "21", expansionPlays=[{"gameRefId": 5}]), games=GAMES
    ),
    "as the game": lambda: export("a.json", entry("a", "30", "21", gameRefId=5), games=GAMES),
    "entry beside": lambda: saved(f"<plays>{play_xml(1)}{play_xml(2, BOX)}</plays>", "a.xml"),
    "entry alone": lambda: saved(f"<plays>{play_xml(2, BOX)}</plays>", "a.xml"),
    "column of VP": lambda: saved("play,score,Medals\n1,30,4\n1,21,0\n"),
    "column of names": lambda: saved("play,score,Expansions\n1,30,medals\n1,21,\n"),
}


@pytest.mark.parametrize("make", WITH_MEDALS.values(), ids=WITH_MEDALS)
def test_a_play_with_medals_is_used_only_under_medals(make):
    account = read(make())
    assert (account.used, fates(account)[0]) == ([], SetAside.EXPANSION)
    assert account.notices == ["Set aside 1 play with Medals; try --with medals."]
    account = read(make(), expansions=["medals"])
    assert (len(account.used), account.notices) == (1, [])


@pytest.mark.parametrize("row", [{}, {"a": "", "b": None}, {"a": "0", "b": "-"}])
def test_an_empty_row_of_medals_is_the_base_game(row):
    assert [play.scores for play in read(with_sheet(row)).used] == [[21, 30]]
    assert fates(read(with_sheet(row), expansions=["medals"])) == [SetAside.NO_EXPANSION]


def test_under_medals_a_log_that_does_not_say_is_used_and_an_unknown_expansion_is_not():
    plays = entry("a", "30", "21"), entry("b", "31", "22", expansionPlays=[{}])
    account = read(export("a.json", *plays), expansions=["medals"])
    assert fates(account) == [None, SetAside.EXPANSION]
    assert account.notices == ["Assumed Medals in 1 play with no sign of it."]


@pytest.mark.parametrize(
    ("typed", "scores", "doubt"),
    [
        (["21+9+6+4", "17+8+6+"], [40, 31], None),
        (["6.+8+(2x10)", "+5+-1-"], [34, 4], None),
        (["30", "open('x')"], [30, None], Doubt.BAD_SCORE),
        (["won", "lost"], [None, None], Doubt.BAD_SCORE),
        (["41-33-30", None, None], [None] * 3, Doubt.BAD_SCORE),
        (["41-33", "41-33"], [None] * 2, Doubt.BAD_SCORE),
        (["41/33", ""], [None] * 2, Doubt.BAD_SCORE),
        (["1", "0"], [None] * 2, Doubt.PLACEHOLDERS),
        (["1", "2", "3"], [None] * 3, Doubt.PLACEHOLDERS),
        (["41", "0", "0"], [41, None, None], Doubt.PLACEHOLDERS),
        (["41", "25", "0"], [41, 25, 0], None),
    ],
)
def test_whatever_is_typed_as_a_score_the_winner_stays(typed, scores, doubt):
    (play,) = read(export("a.json", entry("a", *typed))).used
    assert [player.score for player in play.players] == scores
    assert [player.won for player in play.players] == [True] + [False] * (len(typed) - 1)
    assert set(play.doubts) == {doubt} - {None}


FIRST = {"startPlayer": True}


@pytest.mark.parametrize(
    ("given", "seats"),
    [
        ([FIRST, {"startPosition": "2"}, {}, {}], [1, 2, None, None]),
        ([{"startPosition": "0"}, FIRST | {"startPosition": "0"}], [2, 1]),
        ([{"startPosition": "0", "seatOrder": n} for n in (2, 3, 1)], [2, 3, 1]),
        ([{"startPosition": n, "seatOrder": 0} for n in "312"], [3, 1, 2]),
        ([{"seatOrder": 3}, {"seatOrder": 2, "startPosition": "1"}, {}, {}], [2, 1, None, None]),
        ([{"startPosition": "0", "seatOrder": 0}] * 2, [None, None]),
    ],
)
def test_seats_from_several_fields(given, seats):
    (play,) = read(export("a.json", entry("a", *given))).used
    assert ([player.seat for player in play.players], play.doubts) == (seats, ())


@pytest.mark.parametrize(
    "typed",
    [
        ("last", "start player", ""),
        ("3.0E+00", "1.000", "2.0"),
        ("3rd", "1st", "2nd"),
        ("Third", "went first", "second player"),
        ("Player 3", "Start position 1", "Seat 2"),
        ("3ème", "premier joueur", "2e"),
        ("3 of 3", "x", "2/3"),
    ],
)
def test_start_positions_in_words_in_every_format(typed):
    players = "".join(f'<player startposition="{text}" score="30"/>' for text in typed)
    xml = f'<plays><play><item objectid="346703"/><players>{players}</players></play></plays>'
    for path in (
        saved(xml, "a.xml"),
        export("a.json", entry("a", *({"startPosition": text} for text in typed))),
        saved("play,seat,score\n" + "".join(f"1,{text},30\n" for text in typed)),
    ):
        (play,) = read(path).used
        assert ([player.seat for player in play.players], play.doubts) == ([3, 1, 2], ())


@pytest.mark.parametrize(
    "text", ["not first", "second to last", "-1", "1 or 2", "101", "1.5", "north"]
)
def test_what_is_no_seat(text):
    with pytest.raises(InputError, match="B2: a seat is"):
        read(saved(f"play,seat,score\n1,{text},30\n1,,20\n"))


def test_missing_pages_are_counted_for_each_query():
    first, second = page("1.xml", 1, 2, total=3), page("2.xml", 3, total=3, number=2)
    for total in (2, 3):
        other = page("other.xml", *range(7, 7 + total), total=total)
        (notice,) = read(other, first, first).notices
        assert notice.startswith("1 play is missing: for the query in file 2")
        assert read(second, other, first).notices == []
        assert read(other, first, second).notices == []


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("<div class='messagebox error'>Invalid object or user</div>", "check the user name"),
        ("<error><message>Rate limit exceeded.</message></error>", "wait a minute"),
        ("Unauthorized. See the guide to the XML API", "needs a token"),
        ("<!DOCTYPE html><html><title>Just a moment</title></html>", "a check for robots"),
    ],
)
def test_error_replies(reply, advice):
    with pytest.raises(InputError, match=advice):
        read(saved(reply, "page.txt"))
