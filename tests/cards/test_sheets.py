"""A designer's own sheet as a table of the rules."""

import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

import evenhand
from evenhand import InputError, load_rules
from evenhand.sim.base.names import label
from evenhand.sim.registry import find_game
from tests.cards.making import DOMINION, MARKET, WONDERS, card_game
from tests.sim.sheets.making import workbook


def cards_in(sheet, **parts):
    return load_rules(card_game(sheet, **parts))["cards"]


def packed(folder, players=2, **options):
    rules = load_rules(folder, **options).at(players)
    return find_game(folder).rules.pack(rules.model, players, None)["cards"]


def draft(*edits, source=DOMINION / "cards.csv", name="draft.csv"):
    text = source.read_text()
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    Path(name).write_text(text)
    return name


def test_headings_become_keys_and_cells_values():
    sheet = (
        "My game,,,,,,,\n\n"
        "Card ID, Name ,@count,+cards,VP,Cost (coins),Class,Attack?\n"
        '7, Town Hall ,3, +2 ,\'4,"2.0",big,x\n'
        "8,Hut,,-,,1,,\n"
        "Total,,4,,,,,\n"
    )
    reads = "c = rules.cards[0]\nstate.vp[0] = c.cost + c.cards + c.vp + c.attack"
    cards = cards_in(sheet, set_up=reads)
    assert cards["town_hall"] == {
        "card_id": 7,
        "name": "Town Hall",
        "count": 3,
        "cards": 2,
        "vp": 4,
        "cost": 2,
        "class_": "big",
        "attack": True,
    }
    assert [cards["hut"][key] for key in ("count", "cards", "vp", "attack")] == [1, 0, 0, False]
    assert list(cards) == ["town_hall", "hut"]


def test_a_name_keeps_its_accents_and_punctuation_in_reports():
    rows = "Café Noir,1\ncafe noir,1\nShip's Bottle,2\nガラス 玉,3\n"
    folder = card_game(f"name,cost\n{rows}")
    cards = load_rules(folder, set={"cards.cafe_noir.cost": 4}).to_dict()["cards"]
    assert list(map(label, cards)) == ["Café noir", "Ship's bottle", "ガラス 玉"]
    assert (cards["café_noir"]["cost"], cards["café_noir"]["count"]) == (4, 2)
    Path("draft.csv").write_text("name,cost\n" + rows.replace("é", "e").replace("3", "5"), "utf-8")
    assert list(load_rules(folder, "draft.csv").to_dict()["cards"]) == list(cards)
    assert evenhand.Position(folder).moves() == ["Café Noir"]


def test_rows_that_differ_only_in_a_sign_are_not_copies():
    cards = cards_in("name,cost\nOmen,1\nOmen,-1\n")
    assert [(card["cost"], card["count"]) for card in cards.values()] == [(1, 1), (-1, 1)]


def test_rows_of_one_name_are_copies_unless_they_differ():
    sheet = (
        "id,name,age,cost,art\n1,Loom,1,0,a.png\n2,Loom,1,0,b.png\n3,Loom,2,0,a.png\n4,Mill,1,2,\n"
    )
    folder = card_game(sheet)
    counts = {name: card["count"] for name, card in load_rules(folder)["cards"].items()}
    assert counts == {"loom_1": 2, "loom_2": 1, "mill": 1}
    assert packed(folder)["name"].tolist() == [0, 0, 2]


@pytest.mark.parametrize("cell", ["X-2", "d6", "?", "=A1+1", "1,000"])
def test_text_in_a_number_column_is_an_error_only_if_the_rules_read_it(cell):
    sheet = f'name,cost,power,text\nAnt,1,2,"two\nlines"\nBee,2,"{cell}",\n'
    assert cards_in(sheet)["ant"]["power"] == 2
    with pytest.raises(InputError, match=r"cards.csv, cell C3: .*(number|thousands)"):
        cards_in(sheet, name="other", set_up="state.vp[0] = rules.cards[0].power")


def test_a_mistyped_heading_is_named_with_its_cell():
    folder = card_game("name,Cosst\nAnt,1\n")
    with pytest.raises(InputError, match=r"game.py, line .*'cosst'.*cards.csv, cell B1"):
        evenhand.Position(folder)


def test_words_need_a_meaning():
    with pytest.raises(InputError, match=r'cell C2: must be a number.*"cards.\*.kind": ThatEnum'):
        cards_in("name,cost,kind\nAnt,1,wood\n", set_up="state.vp[0] = rules.cards[0].kind")


@pytest.mark.parametrize(
    ("cell", "counts"),
    [
        ("wood wood stone", [2, 1, 0]),
        ("2 W + 1 S", [2, 1, 0]),
        ("1Sa + 1 W", [1, 0, 1]),
        ("WWS", [2, 1, 0]),
        ("2x Iron Ore and stones", [0, 1, 2]),
        ("wood x2; stone: 3", [2, 3, 0]),
        ("", [0, 0, 0]),
    ],
)
def test_a_cost_becomes_counts(cell, counts):
    folder = card_game(
        f"name,cost\nAnt,{cell}\n", limits='"*.cost": counts_of(Resource)', set_up="pass"
    )
    assert packed(folder)["cost"][0].tolist() == counts


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("wod", "did you mean 'wood'"),
        ("2", "2 of what"),
        ("wood/stone", "a choice"),
        ("-1 wood", "'-1'"),
    ],
)
def test_a_cost_that_cannot_be_read_names_its_cell(cell, cause):
    with pytest.raises(InputError, match=f"cell B3: cards.bee.cost: .*{cause}"):
        cards_in(
            f"name,cost\nAnt,wood\nBee,{cell}\n",
            limits='"*.cost": counts_of(Resource)',
            set_up="pass",
        )


def test_choices_sets_references_and_a_column_for_each_resource():
    sheet = (
        "name,Wood,Stone,makes,tags,after\nAnt,2,,wood/iron ore,stone wood,\nBee,,1,S S,,Ant/Bee\n"
    )
    limits = (
        '"*.cost": counts_of(Resource), "*.makes": counts_of(Resource, choice="one_of"), '
        '"*.tags": set_of(Resource), "*.after": entries_of(CARDS)'
    )
    folder = card_game(sheet, limits=limits, set_up="pass")
    cards = packed(folder, set={"cards.ant.stone": 5})
    assert cards["cost"].tolist() == [[2, 5, 0], [0, 1, 0]]
    assert (cards["makes"].tolist(), cards["one_of"].tolist()) == ([[0, 0, 0], [0, 2, 0]], [5, 0])
    assert (cards["tags"].tolist(), cards["after"][1, :3].tolist()) == ([3, 0], [0, 1, -1])
    with pytest.raises(
        InputError, match=r"cards.bee.after: unknown name 'Ants'; did you mean 'ant'"
    ):
        load_rules(folder, set={"cards.bee.after": "Ants"})


def test_the_author_names_a_sheet_and_its_rows():
    header = ["Title", "Type", "Cost"]
    components = '[sheets]\ncards = { file = "g.xlsx", sheet = "Deck", where = { type = "unit" } }'
    folder = card_game(None, components=components)
    rows = [header, ["Ant", "Unit", "1"], ["Rain", "Event", "?"]]
    workbook(folder / "g.xlsx", Removed=[header, ["Dodo", "Unit", 9]], Deck=rows)
    assert list(load_rules(folder)["cards"]) == ["ant"]
    (folder / "components.toml").write_text('[sheets]\ncards = "g.xlsx"')
    with pytest.raises(InputError, match="sheet Deck: this and sheet Removed could both list"):
        load_rules(folder)


def test_a_game_can_still_have_components_that_are_called_sheets():
    folder = card_game(None, components="[cards]\nant = { cost = 1 }\n[sheets]\nlarge = 3\n")
    assert load_rules(folder)["sheets.large"] == 3


def test_an_edit_to_the_sheet_is_seen_and_only_a_number_makes_bots_learn_again():
    folder = card_game("name,cost,text\nAnt,1,Small\n")
    edition = find_game(folder).learning.edition
    (folder / "cards.csv").write_text("name,cost,text\nAnt,1,Tiny\n")
    assert load_rules(folder)["cards.ant.text"] == "Tiny"
    assert find_game(folder).learning.edition == edition
    (folder / "cards.csv").write_text("name,cost,text\nAnt,2,Tiny\n")
    assert find_game(folder).learning.edition != edition


def test_a_mistyped_card_is_no_new_card():
    with pytest.raises(InputError, match="unknown name 'smthy'; did you mean 'smithy'"):
        load_rules(DOMINION, set="cards.smthy.cost=3")


# Other drafts.


def test_a_draft_replaces_the_sheet():
    edits = [
        ("Smithy,4,", "Smithy,5,"),
        ("Woodcutter,3", "Smith,3"),
        ("name,cost,count", "Card,Cost,Qty"),
    ]
    changes = load_rules(DOMINION, draft(*edits)).changes()
    assert changes.keys() == {"cards.smithy.cost", "cards.smith", "cards.woodcutter"}
    assert (changes["cards.smithy.cost"], changes["cards.woodcutter"]) == (5, "remove")


def test_a_draft_can_be_sorted_and_lack_columns_that_the_rules_do_not_read():
    header, *rows = csv.reader((DOMINION / "cards.csv").read_text().splitlines())
    workbook(
        "draft.xlsx", Analysis=[["mean cost", 3]], Mine=[r[:-1] for r in [header, *sorted(rows)]]
    )
    assert load_rules(DOMINION, "draft.xlsx") == load_rules(DOMINION)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("Smithy,4,", "Smithy,four,"), "cell B9: must be a number, not 'four'"),
        (("Smithy,4,", "Smithy,40,"), "cell B9: cards.smithy.cost: must be at most 12"),
        (("Smithy,4,", ",4,"), "cell A9: this row has no name"),
        (("3,,,,,action", "3,,,,,acton"), "cell I9: cards.smithy.type: .*did you mean 'action'"),
        (("+buys", "+byus"), "no column is headed buys.*is it '\\+byus'"),
        ((",count,", ",supply,"), "cell C1: no column is headed count"),
        (("Province,", "Colony,"), "last_pile: unknown name 'Province'"),
        (("Smithy,", "Actions\nSmithy,"), "cell A9: this row has only a name"),
    ],
)
def test_a_bad_draft_is_refused_with_its_cell(edit, message):
    with pytest.raises(InputError, match=f"draft.csv.*{message}"):
        load_rules(DOMINION, draft(edit))


def test_a_draft_finds_its_sheet_among_several():
    edit = "Giza,A,3,stone stone stone stone,7", "Giza,A,3,3 stone,7"
    rules = load_rules(WONDERS, draft(edit, source=WONDERS / "stages.csv"))
    assert rules.changes() == {"stages.giza_a_3.cost": "3 stone"}


def test_compare_says_which_cards_changed(no_pages):
    file = draft(("Smithy,4,", "Smithy,5,"), ("Woodcutter,3", "Forester,3"))
    result = evenhand.compare(DOMINION, "published", file, players=2, games=50, bots="random")
    said = " ".join(result.summary)
    assert "Smithy: cost 5 instead of 4" in said and "Forester added to the cards" in said
    assert "Woodcutter removed from the cards" in said


# Writing back.

PATCH = {
    "cards.bee.cost": 7,
    "cards.cat": "remove",
    "cards.dog": {"like": "ant", "cost": 4, "qty": 0},
    "cards.ant.qty": 5,
}
ROWS = [
    ["Draft 3"],
    ["Name", "Qty", "+Cost", "Text"],
    ["Ant", 1, 1, "Café, with a comma"],
    ["Ant", 1, 1, "Café, with a comma"],
    ["Bee", None, 2, "d6"],
    ["Cat", 2, 3, None],
]


@pytest.mark.parametrize(("own", "copy"), [("csv", "csv"), ("xlsx", "xlsx"), ("xlsx", "tsv")])
def test_a_patch_is_written_back_into_a_copy_of_the_sheet(own, copy):
    folder = card_game(None, file=f"cards.{own}")
    if own == "csv":
        with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows(ROWS)
    else:
        workbook(folder / "cards.xlsx", Cards=ROWS, Ideas=[["Eel", "=1+1"]])
    evenhand.rules(folder, set=PATCH, export=f"copy.{copy}")

    def numbers(rules):
        return {name: (card["qty"], card["cost"]) for name, card in rules["cards"].items()}

    assert numbers(load_rules(folder, f"copy.{copy}")) == numbers(load_rules(folder, set=PATCH))
    if copy == "xlsx":
        book = openpyxl.load_workbook("copy.xlsx")
        assert [cell.value for cell in book["Cards"][5]] == ["Bee", None, 7, "d6"]
        assert book["Ideas"]["B1"].value == "=1+1"
    else:
        lines = Path(f"copy.{copy}").read_text("utf-8-sig").replace("\t", ";").splitlines()
        assert (lines[0], lines[4]) == ("Draft 3;;;", "Bee;;7;d6") and "Café, with a" in lines[2]


def test_an_unchanged_sheet_is_written_back_as_it_is():
    evenhand.rules(WONDERS, export="stages.csv")
    assert Path("stages.csv").read_bytes() == (WONDERS / "stages.csv").read_bytes()


def test_writing_back_starts_from_the_draft_and_names_what_has_no_place(command):
    file = draft(
        (",basic\n", ",basic,Notes\n"),
        ("Chapel,2,10,,,,,,action,,4,,,", "Chapel,2,10,,,,,,action,,4,,,,hm"),
    )
    line = f"rules --rules {file} --set cards.chapel.cost=4 --set hand_size=6 --export new.csv"
    assert "new.csv has no place for hand_size" in command(line, DOMINION).out
    assert "Chapel,4,10,,,,,,action,,4,,,,hm" in Path("new.csv").read_text()


# Size.


def with_many_cards(count):
    extra = (f"Card {n},{n % 7 + 2},10,{n % 3},1,,{n % 2},,action,,,,," for n in range(count - 16))
    return (DOMINION / "cards.csv").read_text() + "\n".join(extra)


def test_a_game_can_have_600_kinds_of_card():
    Path("many.csv").write_text(with_many_cards(600))
    result = evenhand.simulate(DOMINION, rules="many.csv", bots="random", games=20, seed=1, out="r")
    assert result.tables["seats"]["games"].tolist() == [20, 20]
    assert "card_583" in set(evenhand.open_run("r", DOMINION).tables["picks"]["item"])
    folder = shutil.copytree(DOMINION, "large")
    shutil.copy("many.csv", "large/cards.csv")
    assert len(evenhand.Position(folder, 4)["supply"]) == 600


def test_every_cost_of_a_large_set_can_be_a_knob():
    folder = shutil.copytree(MARKET, "large")
    rows = (f"Card {n},1,{n % 7},1,{n % 5}," for n in range(350))
    with Path("large/cards.csv").open("a") as sheet:
        sheet.write("\n".join(rows))
    code = Path("large/game.py")
    code.write_text(code.read_text().replace("CARDS, 40", "CARDS, 400"))
    assert evenhand.check(folder).status == 0
    with pytest.raises(InputError, match="the default of Large covers 360 keys; the limit is 300"):
        evenhand.tune(folder, bots="random", goal="seats")


def test_more_kinds_are_refused():
    Path("many.csv").write_text(with_many_cards(601))
    with pytest.raises(InputError, match=r"many.csv: cards: can have at most 600 entries"):
        load_rules(DOMINION, "many.csv")
