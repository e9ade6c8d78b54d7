"""Spreadsheets of plays under the headings that people and exporters write."""

from pathlib import Path

import pytest
from openpyxl import Workbook

from evenhand import InputError
from evenhand.sim.plays.model import SetAside
from tests.analysis.plays.making import facts, fates, read, saved

# A tie, which only a winner's mark or a rank can break.
PLAY = [(2, "giza", 30, False), (1, "rhodes", 30, True)]

A_ROW_FOR_EACH_PLAYER = {
    "camelCase": "playId,gameId,playerName,startPosition,playerRole,finalScore,isWinner\n"
    "7,346703,Al,2,Giza,30,false\n7,346703,Bo,1,Rhodes,30,true",
    "run together": "PLAYID,STARTPOSITION,PLAYERROLE,PLAYERSCORE,ISWINNER\n"
    "7,2,Giza,30,0\n7,1,Rhodes,30,1",
    "dotted": "play.uuid,player.name,playerScores.seatOrder,playerScores.role,playerScores.score,"
    "playerScores.winner\nab,Al,2,Giza,30,0\nab,Bo,1,Rhodes,30,1",
    "order of zeros": "play,seatOrder,startPosition,role,vp,win\n1,0,2,Giza,30,\n1,0,1,Rhodes,30,x",
    "seat of zeros": "play,seat,turn order,role,score,win\n1,0,2,Giza,30,\n1,0,1,Rhodes,30,x",
    "start of zeros": "play,seatOrder,startPosition,role,vp,win\n1,2,0,Giza,30,\n1,1,0,Rhodes,30,x",
    "start player": "play,seatOrder,startPlayer,role,vp,win\n1,1,no,Giza,30,\n1,2,yes,Rhodes,30,x",
    "starter by name": "play,name,seat,first player,role,vp,win\n"
    "1,Al,1,Bo,Giza,30,\n1,Bo,2,Bo,Rhodes,30,x",
    "closest": "plays,play id,name,player,seat,role,wonder,VP (cat),points,score,won\n"
    "1,1,a,Al,2,host,Giza,2,9,30,\n2,1,a,Bo,1,,Rhodes,0,8,30,x",
    "empty score": "play,seat,wonder,score,total,won\n1,2,Giza,,30,\n1,1,Rhodes,n/a,30,x",
    "twins": "play,seat,wonder,vp,points,won\n1,2,Giza,30,30,\n1,1,Rhodes,30,30,x",
    "rounds": "play,seat,wonder,score 1,score 2,total,won\n1,2,Giza,9,21,30,\n1,1,Rhodes,1,29,30,x",
    "row ids": "id,game id,seat,wonder,score,result\n1,5,2,Giza,30,L\n2,5,1,Rhodes,30,W",
    "colour and rank": "play,seat,colour,score,rank\n1,2,Giza,30,2nd\n1,1,Rhodes,30,1st",
    "name of the game": "play,name,username,seat,color,score,win\n"
    "1,7 Wonders Architects,al,2,Giza,30,0\n1,7 Wonders Architects,bo,1,Rhodes,30,1",
}


def for_each(heading, *numbers):
    fields = ("name", "startposition", "color", "score", "win")
    return ",".join(heading.format(n, field) for n in numbers for field in fields)


BOTH = "Al,2,Giza,30,0,Bo,1,Rhodes,30,1"
A_ROW_FOR_EACH_PLAY = {
    "player 1": f"play ID,game ID,{for_each('player {} {}', 1, 2, 3)}\n9,346703,{BOTH},,0,,0,0",
    "p1_name": f"date,{for_each('p{}_{}', 1, 2)}\n0000-00-00,{BOTH}",
    "name 1": f"{for_each('{1} {0}', 1, 2)}\n{BOTH}",
    "players/0/name": f"id,{for_each('players/{}/{}', 0, 1)}\n9,{BOTH}",
    "player one": f"{for_each('player {} {}', 'one', 'two')}\n{BOTH}",
    "name A": f"{for_each('{1} {0}', 'A', 'B')}\n{BOTH}",
    "name, name 2": f"{for_each('{1} {0}', '', 2)}\n{BOTH}",
    **{
        f"winner {winner}": "Player 1,Wonder 1,Score 1,Player 2,Wonder 2,Score 2,First player,"
        f"Winner\nAl,Giza,30,Bo,Rhodes,30,Bo,{winner}"
        for winner in ("bo", "2", "Player 2", "Rhodes")
    },
}
LAYOUTS = A_ROW_FOR_EACH_PLAYER | A_ROW_FOR_EACH_PLAY


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_one_play_under_many_headings(text):
    assert [facts(play) for play in read(saved(text)).used] == [PLAY]


@pytest.mark.parametrize(
    ("text", "seats"),
    [
        ("Player 1,Player 2\n20,30", [None, None]),
        ("Seat 1,Seat 2\n20,30", [1, 2]),
        ("Seat 1,Seat 1 score,Seat 2,Seat 2 score\nAl,20,Bo,30", [1, 2]),
    ],
)
def test_a_players_number_is_a_seat_only_if_it_says_so(text, seats):
    (play,) = read(saved(text)).used
    assert facts(play) == [(seats[0], None, 20, False), (seats[1], None, 30, True)]


def test_an_exporters_other_games_and_marks():
    rows = ["1,346703,0,0", "2,13,0,0", "3,346703,1,0", "4,346703,0,1", "1,346703,0,0"]
    header = "playId,gameId,incomplete,nowinstats,score1,score2\n"
    text = header + "".join(f"{row},30,20\n" for row in rows) + "5,346703,0,0,-,-"
    aside = [
        SetAside.OTHER_GAME,
        SetAside.INCOMPLETE,
        SetAside.IGNORED,
        SetAside.REPEAT,
        SetAside.NO_PLAYERS,
    ]
    assert fates(read(saved(text))) == [None, *aside]


@pytest.mark.parametrize(
    "text",
    [
        "id,gameId,score\n1,4,30\n1,4,20\n2,4,31\n2,4,21",
        "match,game no,score\n1,1,30\n1,1,20\n1,2,31\n1,2,21",
        "play,game,score\n1,346703,30\n1,346703,20\n2,346703,31\n2,346703,21",
        "play,player,score\nGame 1,Player 1,30\nGame 1,Player 2,20\nGame 2,P1,31\nGame 2,P2,21",
    ],
)
def test_ids_of_plays_and_of_games_do_not_clash(text):
    assert [play.scores for play in read(saved(text)).used] == [[20, 30], [21, 31]]


def test_a_vague_heading_counts_only_if_its_cells_fit():
    account = read(saved("play,score,color,finish,result\n1,30,red,Home,close\n1,20,blue,Home,"))
    assert [play.doubts for play in account.used] == [()]
    assert account.notices == ["File 1 has columns that were not read: C, D and E."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game id,score\n346703,3\n346703,2\n346703,5\n346703,4", "no column is headed play"),
        ("play,Points,Total\n1,3,30\n1,2,20", "both 'Points' in B1 and 'Total' in C1 could be"),
        ("play,Score (Xiomara),Score (Al)\n1,3,30", "both 'Score' in B1 and 'Score' in C1"),
        ("Score 1,Score 2,Winner\n30,20,Xiomara", "C2: write a player's name"),
        ("Score 1,Score 2,Won\n20,30,yes", "C2: write a player's name"),
        ("play,player,score 1,score 2\n1,Al,3,4\n1,Bo,5,6", "C1: unknown heading"),
    ],
)
def test_what_could_mean_two_things_is_refused(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(saved(text))
    assert "Xiomara" not in str(refusal.value)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_gives_way(state):
    book = Workbook()
    old, new = book.active, book.create_sheet()
    for sheet, top in ((old, 99), (new, 33.125)):
        for row in (["play", "score"], [1, top], [1, 20]):
            sheet.append(row)
    old.sheet_state, book.active = state, 1
    book.save("plays.xlsx")
    account = read(Path("plays.xlsx"))
    assert [play.scores for play in account.used] == [[20, 33.125]]
    assert account.notices == ["File 1 has sheet 1 hidden, which was not read."]
    new.delete_rows(1, 3)
    book.save("plays.xlsx")
    assert [play.scores for play in read(Path("plays.xlsx")).used] == [[20, 99]]
