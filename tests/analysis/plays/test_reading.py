"""Logs of real plays: what is read, what is set aside, and what is refused."""

import csv
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from evenhand import InputError
from evenhand.sim.plays import model, reading
from evenhand.sim.plays.dates import days_in
from evenhand.sim.plays.fields import score_in
from evenhand.sim.plays.model import Doubt, SetAside
from tests.analysis.plays.making import (
    EXPORT,
    NIGHTS,
    PAGE,
    SHEET,
    content,
    entry,
    export,
    facts,
    fates,
    read,
    saved,
)


def test_bg_stats():
    account = read(EXPORT)
    assert fates(account) == [
        None,
        None,
        None,
        SetAside.IGNORED,
        SetAside.EXPANSION,
        SetAside.OTHER_GAME,
    ]
    assert [facts(play) for play in account.used] == [
        [(2, "rhodes", 33.5, False), (1, "giza", 41, True)],
        [(None, "ephesus", 30, True), (None, None, 19, False)],
        [(None, None, None, False), (None, None, None, True), (None, None, None, False)],
    ]
    assert account.used[1].players[1].points == {"stages": 11, "tokens": 8}


def test_board_game_geek():
    account = read(PAGE)
    aside = [SetAside.INCOMPLETE, SetAside.IGNORED, SetAside.NO_PLAYERS, SetAside.OTHER_GAME]
    assert fates(account) == [None, None, *aside]
    assert facts(account.used[1]) == [(2, "ephesus", 27, False), (1, "rhodes", 50, True)]
    assert account.notices == []


def test_pages_as_a_browser_or_a_script_saves_them():
    text = PAGE.read_text("utf-8")
    two = saved("This XML file has no style.\n" + text + text.replace('"900', '"800'), "p.txt")
    assert len(read(two).used) == 4
    (notice,) = read(saved(text.replace('total="6"', 'total="106"'), "p.xml")).notices
    assert "lists 106 plays, and these pages hold 6" in notice


def test_spreadsheet():
    assert content(read(SHEET)) == [
        ((date(2024, 5, 17),), [(1, "giza", 41, True), (2, "rhodes", 33.5, False)]),
        ((date(2024, 6, 2),), [(2, "ephesus", None, False), (1, "babylon", None, True)]),
        (
            (date(2024, 6, 2),),
            [
                (3, "olympia", 28, False),
                (1, "alexandria", 45, True),
                (2, "halicarnassus", 30, False),
            ],
        ),
    ]


def dated(first, second):
    return NIGHTS.replace("2024-05-17", first).replace("2024-06-02", second)


def first_rows_only():
    header, *rows = NIGHTS.splitlines()
    kept = (
        r if r[0] != above[0] else "," + r[12:]
        for above, r in zip([header, *rows], rows, strict=False)
    )
    return "\n".join([header, *kept])


SAVED_OTHERWISE = {
    "semicolons and decimal commas": NIGHTS.replace(",", ";").replace("33.5", "33,5"),
    "tabs and CRLF": NIGHTS.replace(",", "\t").replace("\n", "\r\n"),
    "capitals": NIGHTS.upper(),
    "a title and totals": f"Our plays,,\n\n{NIGHTS}Total,,,,,177.5,\nKept since May\n",
    "French": "Partie,Date,Joueur,Siège,Merveille,Points (PV),Gagnant\n"
    + dated("17 mai 2024", "2 juin 2024").partition("\n")[2].replace("yes", "oui"),
    "day first": dated("17/05/2024", "02/06/2024"),
    "month first": dated("5/17/24", "6/2/24"),
    "Excel's day numbers": dated("45429", "45445"),
    "labels on first rows": first_rows_only(),
    "labels that restart": NIGHTS.replace("\n2,", "\n1,").replace("\n3,", "\n2,"),
    "winner by name": NIGHTS.replace("9,yes", "9,Zoltán")
    .replace("5,yes", "5,zoltan")
    .replace(",yes", ",Quentin")
    .replace(",no", ","),
    "a count of players": NIGHTS.replace("\n", ",2\n").replace("winner,2", "winner,players"),
    "pasted twice": NIGHTS + NIGHTS,
    "longer names": NIGHTS.replace("Rhodos", "Colossus of Rhodes").replace(
        "Alexandria", "l'Alexandrie"
    ),
}


@pytest.mark.parametrize("text", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_a_spreadsheet_saved_otherwise(text):
    assert content(read(saved(text))) == content(read(SHEET))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("sample", [EXPORT, PAGE, SHEET], ids=lambda path: path.name)
def test_encodings(sample, encoding):
    text = sample.read_text("utf-8").replace("\N{FULLWIDTH SOLIDUS}", "/")
    assert content(read(saved(text, sample.name, encoding))) == content(read(sample))


def test_a_short_file_of_symbols_is_not_taken_for_another_encoding():
    (play,) = read(saved("play,player,winner\n1,Al,✓\n1,Bo,✗\n")).used
    assert [player.won for player in play.players] == [True, False]


def test_a_workbook_has_real_dates_and_private_sheet_titles():
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Xiomara")
    header, *rows = csv.reader(NIGHTS.splitlines())
    sheet.append(header)
    for play, day, *rest, won in rows:
        sheet.append([int(play), date.fromisoformat(day), *rest, won == "yes"])
    book.save("plays.xlsx")
    assert content(read(Path("plays.xlsx"))) == content(read(SHEET))
    sheet["F3"] = date(2024, 3, 3)
    book.save("plays.xlsx")
    with pytest.raises(InputError, match="sheet 2, cell F3: holds a date"):
        read(Path("plays.xlsx"))


SCORES = {"6+16+8+8": 38, "13,5": 13.5, "-4": -4, "10 − 2x3": 4, "=7+1": 8, "7+1=8": 8, "0": 0}
SCORES |= dict.fromkeys(["5400", "5,400", "5.400", "5\u202f400", "5'400", "$5,400", "5.4e3"], 5400)
SCORES |= {"-1,234,567": -1234567, "1.234,5": 1234.5, "1,234.5": 1234.5, "1,000+2000": 3000}
SCORES |= {"0.125": 0.125, "33.3333": 33.3333}


@pytest.mark.parametrize(("text", "score"), [*SCORES.items(), ("", None), ("n/a", None)])
def test_scores(text, score):
    assert score_in(text) == score


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9",
        "abs(-3)",
        "(300)",
        "1,234,56",
        "2024-05-17",
        "7+1=9",
        "inf",
        "3 4",
        "1+" * 500 + "1",
    ],
)
def test_not_scores(text):
    with pytest.raises(ValueError, match="not a score"):
        score_in(text)


def test_a_date_is_not_guessed():
    assert days_in("01/02/2024") == (date(2024, 2, 1), date(2024, 1, 2))
    assert days_in("2024-01-02") == (date(2024, 1, 2),)
    assert days_in("May 17") == ()


@pytest.mark.parametrize(
    ("play", "aside"),
    [
        (entry("a"), SetAside.NO_PLAYERS),
        (entry("a", "30"), SetAside.PLAYER_COUNT),
        (entry("a", {"role": "Giza"}, {"role": "gizeh"}), SetAside.ITEM_TWICE),
        (entry("a", {"role": "Giza"}, {"role": "Ur"}), SetAside.EXPANSION),
        (entry("a", None, None, winner=0), SetAside.NO_RESULT),
        (entry("a", "30", "20", usesTeams=True), SetAside.TEAMS),
    ],
)
def test_reasons(play, aside):
    assert fates(read(export("a.bgsplay", play))) == [aside]


@pytest.mark.parametrize(
    ("scores", "doubt", "expected"),
    [
        (["0", "0"], Doubt.ZEROS, [(None, None, None, True), (None, None, None, False)]),
        (["0", "9"], Doubt.WINNER, [(None, None, 0, True), (None, None, 9, False)]),
        ([{"role": "Red"}, {}], Doubt.UNKNOWN_ITEM, None),
        ([{"startPosition": "0"}, {"startPosition": "1"}], Doubt.SEATS, None),
    ],
)
def test_doubts(scores, doubt, expected):
    (play,) = read(export("a.json", entry("a", *scores))).used
    assert play.doubts == (doubt,)
    assert facts(play) == (expected or [(None, None, None, True), (None, None, None, False)])


def test_seat_order_starts_from_the_start_player():
    seats = [{"seatOrder": 1}, {"seatOrder": 3}, {"seatOrder": 2, "startPlayer": True}]
    (play,) = read(export("a.json", entry("a", *seats))).used
    assert [player.seat for player in play.players] == [3, 2, 1]


def test_top_scores_win_if_nobody_is_marked():
    (play,) = read(saved("play,score\n1,30\n1,12\n1,30\n")).used
    assert [player.won for player in play.players] == [True, False, True]


def test_a_player_twice():
    assert (
        fates(read(saved(NIGHTS + NIGHTS.splitlines()[-1].replace("Hali", ""))))[-1]
        == SetAside.PLAYER_TWICE
    )


@pytest.mark.parametrize("sample", [EXPORT, PAGE, SHEET], ids=lambda path: path.name)
def test_the_same_file_twice(sample):
    assert content(read(sample, sample)) == content(read(sample))


@pytest.mark.parametrize("files", [(PAGE, SHEET, EXPORT), (EXPORT, SHEET, PAGE)])
def test_one_play_in_three_formats_counts_once_at_its_fullest(files):
    account = read(*files)
    assert len(account.used) == 2 + 3 + 3 - 2
    (kept,) = (play for play in account.used if play.days == (date(2024, 5, 17),))
    assert {player.item for player in kept.players} == {"giza", "rhodes"}
    assert [play.copy_of for play in account.plays if play.copy_of] == [kept.where] * 2


def test_the_later_edit_counts_in_either_order():
    old = export("old.json", entry("a", "30", "2", ignored=True, modificationDate="2024-05-17"))
    new = export("new.json", entry("A", "30", "20", modificationDate="2024-06-01"))
    for files in ((old, new), (new, old)):
        assert [play.scores for play in read(*files).used] == [[20, 30]]


def test_a_mark_on_one_copy_holds_for_all():
    marked = export("a.json", entry("a", None, None, bggId=9002, expansionPlays=[{}]))
    assert [play.scores for play in read(PAGE, marked).used] == [[33.5, 41]]
    later = export("b.json", deletedObjects=[{"uuid": "A1"}])
    assert fates(read(EXPORT, later))[0] == SetAside.DELETED


def test_two_plays_on_one_day_both_count():
    twins = export("a.json", entry("a", "30", "20"), entry("b", "30", "20"))
    assert [play.doubts for play in read(twins).used] == [(), (Doubt.LOOKALIKE,)]
    friend = export("b.json", entry("c", "30", "20"))
    assert len(read(twins, friend).used) == 2
    assert len(read(friend, export("c.json", entry("d", "20", "30", winner=2))).used) == 2
    rematch = [export(f"{uuid}.bgsplay", entry(uuid, None, None)) for uuid in "ef"]
    assert len(read(*rematch).used) == 2


def test_a_play_without_scores_is_known_by_its_day_and_winner():
    logged = export("a.json", entry("a", None, None, winner=2, playDate="2024-06-02 18:00:00"))
    assert fates(read(SHEET, logged)) == [None, None, None, SetAside.REPEAT]


BOMB = '<!DOCTYPE plays [<!ENTITY a "Xiomara">]><plays>&a;</plays>'
REFUSED = [
    ("a.xml", BOMB, "has a DOCTYPE"),
    ("a.xml", "<plays>\n<play Xiomara></plays>", "line 2: not valid XML"),
    ("a.xml", "<items/>", "no <plays> element"),
    ("a.json", '{"plays": [Xiomara', "line 1: not valid JSON"),
    ("a.json", '{"games": [], "plays": ["Xiomara"]}', "plays, no. 1 is not of the expected kind"),
    ("a.json", "[" * 100_000, "not a BG Stats export"),
    ("a.ods", "", "save it as .xlsx or .csv"),
    ("a.csv", "date,Xiomara,Quentin\n2024-05-17,30,20\n", "a row for each player"),
    ("a.csv", "play,winner,Xiomara\n1,Xiomara,30\n", "C1: unknown heading; name the column score"),
    ("a.csv", NIGHTS.replace("wonder", "wondr"), "E1: unknown heading; name the column wonder"),
    ("a.csv", NIGHTS.replace("33.5", "Xiomara"), "F3: a score is a number"),
    ("a.csv", NIGHTS.replace("33.5", "33,5"), "H3: has no heading"),
    ("a.csv", NIGHTS.replace("5,no", "5,Xiomara"), "G3: write yes or no"),
    ("a.csv", dated("Xiomara's birthday", "2024-06-02"), "B2: not a date"),
    ("a.csv", NIGHTS + ",,Xiomara,4,Giza,12,no", "A9: is empty"),
    ("a.csv", "0,2024-01-01,Xiomara,1,Giza,12,no\n" + NIGHTS, "A1: this row stands above"),
]


@pytest.mark.parametrize(("name", "text", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_refusals_name_the_cause_and_no_player(name, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(saved(text, name))
    assert "xiomara" not in str(refusal.value).lower()


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [(model, "MAX_PLAYS", "4 plays"), (reading, "MAX_EXPORT_BYTES", "MB")],
)
def test_limits(monkeypatch, module, limit, cause):
    monkeypatch.setattr(module, limit, 4)
    with pytest.raises(InputError, match=f"the limit of .*{cause}"):
        read(EXPORT)


@pytest.mark.parametrize("name", ["Media", "Mean", "Total"])
def test_a_player_may_be_named_like_a_summary(name):
    (play,) = read(saved(f"player,play,score\nAnn,1,50\n{name},1,60\nCy,1,30\nMean,,46.7\n")).used
    assert len(play.players) == 3
