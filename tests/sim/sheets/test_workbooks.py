import datetime
import random
import tomllib

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import load_rules
from evenhand.sim.rules.export import write_xlsx
from evenhand.sim.rules.ruleset import change_rules
from tests.referee.architects.changes import changed_rules
from tests.sim.sheets.making import (
    BOOK,
    FILE,
    MOVED,
    PUBLISHED,
    WIDE,
    changes,
    edited,
    export,
    refusal,
    rows_of,
    saved,
    with_cell,
    workbook,
)


def test_the_command_exports_a_workbook_and_reads_it(command, refused):
    assert command("rules architects --set cat_vp=4 --export MINE.XLSX").status == 0
    assert changes("MINE.XLSX") == {"cat_vp": 4}
    assert "exists" in refused("rules architects --export MINE.XLSX")
    book = openpyxl.load_workbook("MINE.XLSX")
    titles = "Decks Cards Wonders Stages Tokens Medals Abilities Settings"
    assert book.sheetnames == titles.split()
    assert all(sheet["A2"].font.bold and sheet.freeze_panes.endswith("3") for sheet in book)
    needs = book["Stages"]["F17"]
    assert (needs.value, needs.number_format) == ("2, 3, 4", "@")


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_generated_rules_survive_a_workbook(seed):
    rules = load_rules("architects", changed_rules(FILE, random.Random(seed)))
    write_xlsx(rules, BOOK)
    assert load_rules("architects", BOOK) == rules


@pytest.mark.parametrize(
    "names",
    [
        ["=1+1", "+x", "-1", "@x", "007", "1.0"],
        ["#REF!", "TRUE", "a, b", "[x]", "Total", "centre"],
        ["a.b", '"q"', "`x`", "card", "Notes"],
        ["a  b", "a\\b", "deck", "center", "宝塔"],
    ],
)
def test_any_name_stays_text_and_comes_back(names):
    new = {
        "cards": {name: {"like": "blue"} for name in names},
        "wonders": {name: {"like": "giza", "deck": {name: 3}} for name in names},
        "tokens": {name: {"like": "crafts", "draw_on_cards": [name, "wood"]} for name in names},
    }
    rules = load_rules("architects", new)
    write_xlsx(rules, BOOK)
    assert load_rules("architects", BOOK) == rules
    cells = (cell for sheet in openpyxl.load_workbook(BOOK) for row in sheet.rows for cell in row)
    assert all(cell.value.startswith("=SUM(") for cell in cells if cell.data_type in "fe")


def test_a_name_that_only_resembles_a_published_one_comes_back():
    wonders = {"Gizeh" if name == "giza" else name: one for name, one in FILE["wonders"].items()}
    rules = load_rules("architects", FILE | {"wonders": wonders})
    write_xlsx(rules, BOOK)
    assert load_rules("architects", BOOK) == rules


@pytest.mark.parametrize(
    ("sheet", "address", "value", "expected"),
    [
        ("Decks", "E3", 5, {"wonders.giza.deck.clay": 5}),
        ("Decks", "E3", None, {"wonders.giza.deck.clay": 0}),
        ("Stages", "E3", "9,0", {"wonders.alexandria.stages.1.vp": 9}),
        ("Stages", "F7", "1,2", {"wonders.alexandria.stages.5.needs": [1, 2]}),
        ("Stages", "F7", 3, {"wonders.alexandria.stages.5.needs": [3]}),
        ("Stages", "G3", "Vrai", {"wonders.alexandria.stages.1.star": True}),
        ("Stages", "G4", None, {"wonders.alexandria.stages.2.star": False}),
        ("Stages", "B3", "1.0", {}),
        ("Stages", "H3", "a remark", {}),
        ("Wonders", "A6", "Gizeh ", {}),
        ("Wonders", "B6", "Take any", {"wonders.giza.effect": "take_any"}),
        ("Tokens", "C4", "Or; bois", {"tokens.crafts.draw_on_cards": ["gold", "wood"]}),
        ("Settings", "B5", "Round", {"end_of_game": "round"}),
    ],
)
def test_an_edited_cell(sheet, address, value, expected):
    assert changes(with_cell(sheet, address, value)) == expected


@pytest.mark.parametrize(
    ("sheet", "address", "value", "complaint"),
    [
        ("Decks", "E3", 2.5, "must be a whole number, not 2.5"),
        ("Decks", "E3", True, "must be a number"),
        ("Decks", "E3", "=1+1", "a formula with no saved value"),
        ("Decks", "E3", "#DIV/0!", "holds the error #DIV/0!"),
        ("Decks", "E3", datetime.date(2025, 1, 2), "holds a date"),
        ("Decks", "E3", 251, "must be at most 250"),
        ("Decks", "E2", "gizza", "did you mean 'giza'? (it is not on the Wonders sheet)"),
        ("Stages", "F7", 1.2, "'1.2' is not a list of whole numbers"),
        ("Stages", "F7", datetime.date(2025, 1, 2), "holds a date"),
        ("Stages", "F7", "1, 7", "there is no stage 7"),
        ("Stages", "C3", None, "is empty"),
        ("Stages", "D3", "diferent", "did you mean 'different'"),
        ("Stages", "G3", "maybe", "must be true or false"),
        ("Stages", "B4", 1, "wonders.alexandria.stages.1 is given twice, first in B3"),
        ("Stages", "B4", 9, "unknown stage '9'"),
        ("Stages", "A4", None, "names no wonder"),
        ("Stages", "G2", "strar", "did you mean 'star'"),
        ("Wonders", "B2", None, "no heading"),
        ("Cards", "C3", 1, "only blue cards have vp"),
        ("Tokens", "C4", "wod", "did you mean 'wood'"),
        ("Settings", "A5", "end_of_gam", "did you mean 'end_of_game'"),
        ("Settings", "B3", "chess", "rules for 'chess'"),
    ],
)
def test_a_bad_cell_is_refused_by_its_address(sheet, address, value, complaint):
    line = refusal(with_cell(sheet, address, value))
    assert line.startswith(f"rules.xlsx, sheet {sheet}, cell {address}: ")
    assert complaint in line


def _add_wonder(book):
    book["Wonders"].append(["Petra", "take_any"])


def _add_stage(book):
    book["Stages"].append(["petra", 1, 2, "identical", 9])


def _add_deck(book):
    book["Decks"]["J2"], book["Decks"]["J3"] = "PETRA", 12


def _drop_wonder(book):
    book["Wonders"].delete_rows(6)


def _drop_stages(book):
    book["Stages"].delete_rows(18, 5)


def _drop_deck(book):
    book["Decks"].delete_cols(5)


def after(*edits):
    return edited(lambda book: [edit(book) for edit in edits])


def test_an_eighth_wonder():
    rules = load_rules("architects", after(_add_wonder, _add_stage, _add_deck))
    assert list(rules.changes()) == ["wonders.Petra"]
    assert rules["wonders.Petra.stages.1.vp"] == 9
    assert sum(rules["wonders.Petra.deck"].values()) == 12


def test_a_wonder_left_out():
    assert changes(after(_drop_wonder, _drop_stages, _drop_deck)) == {"wonders.giza": "remove"}


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ([_add_wonder, _add_stage], "sheet Decks: no deck for Petra"),
        ([_add_wonder, _add_deck], "sheet Stages: no rows for Petra"),
        ([_drop_wonder], "sheet Stages, cell A18: unknown wonder 'giza'"),
        ([_drop_wonder, _drop_stages], "sheet Decks, cell E2: unknown deck 'giza'"),
        ([lambda book: book["Cards"].append(["silk", "grey"])], "sheet Decks: no row for silk"),
        ([lambda book: book.remove(book["Tokens"])], "no Tokens sheet"),
        ([lambda book: book.remove(book["Settings"])], "only beside a Settings sheet"),
        ([lambda book: book["Settings"].delete_rows(5)], "end_of_game: is missing"),
        ([lambda book: book["Settings"].append(["centre.gold", 1])], "is given twice"),
    ],
)
def test_sheets_that_disagree(edits, complaint):
    assert complaint in refusal(after(*edits))


def test_sheets_and_columns_in_any_order_with_notes_and_totals():
    write_xlsx(PUBLISHED, BOOK)
    sheets = {"Ideas": [["giza", "wood", 9]]}
    for sheet in reversed(openpyxl.load_workbook(BOOK, data_only=True).worksheets):
        _, header, *rows = ([*reversed(row)] for row in sheet.values)
        if sheet.title == "Tokens":
            rows.append([None] * (len(header) - 2) + [15, "Total"])
        sheets[sheet.title.upper()] = [["My notes", *header], *([7, *row] for row in rows)]
    assert changes(workbook(**sheets)) == {}


def test_a_workbook_that_is_not_complete_lists_changes():
    path = workbook(
        Réglages=[["Clé", "Valeur"], ["cat_vp", 5], ["tokens.decor", "remove"]],
        Feuil1=rows_of(),
        Étapes=[["Merveille", "Étape", "PV"], ["Gizeh", 5, 6]],
    )
    expected = {"cat_vp": 5, "wonders.giza.stages.5.vp": 6, "tokens.decor": "remove"}
    assert changes(path) == expected | MOVED


def test_a_variant_lays_a_deck_table_on_its_baseline_but_a_workbook_replaces_it():
    baseline = load_rules("architects", {"cat_vp": 9, "wonders": {"petra": {"like": "giza"}}})
    variant = change_rules(baseline, saved(WIDE.replace("giza", "petra")))
    assert variant.changes(baseline) == {k.replace("giza", "petra"): n for k, n in MOVED.items()}
    write_xlsx(PUBLISHED, BOOK)
    assert change_rules(baseline, BOOK) == PUBLISHED


# Abilities, medals and table sizes

EXPANSION = tomllib.loads("""
[tokens.masonry]
copies = 1
abilities.stones = { when = "game_end", do = "vp", amount = 2, per = "grey" }
[wonders."St. Peter"]
like = "giza"
abilities."a.b" = { when = "build", do = "gain_card", card = "gold", needs = { card.gold = 1 } }
stages.2.abilities.rob = { when = "gained", do = "steal", of = ["red", "card.gold"], whom = "left" }
[cards.blue]
abilities.total = { when = "gained", do = "cat", optional = true, limit = "game" }
[medals.three_red]
abilities.prize = { when = "gained", do = "token" }
[seats.4]
vp = 2
abilities.catch_up = { when = "setup", do = "draw", from = "centre", look = 3, amount = 0 }
[players.7]
cat_vp = 4
tokens.masonry.abilities.stones.amount = 3
tokens.decor = "remove"
wonders.giza.abilities.fame = { when = "take", do = "vp", of = ["blue"] }
[players.5-6]
wonders.ur.like = "giza"
medals.mine.needs.red = 2
""")
PIECES = {"seats.2.cards": 1, "seats.3.legionnaires": 1, "players.4.seats.4.workers": 1}


@pytest.mark.parametrize(
    ("game", "options"),
    [("architects", {"rules": EXPANSION, "with_": "medals"}), ("trajan", {"set": PIECES})],
)
def test_an_expansion_survives_a_workbook(game, options):
    rules = load_rules(game, **options)
    write_xlsx(rules, BOOK)
    again = load_rules(game, BOOK)
    assert (again, again.notices) == (rules, [])


def test_abilities_medals_and_sizes_as_a_designer_types_them():
    path = workbook(
        Settings=[["Key", "Value"], ["Players.5-7.cat vp", 4]],
        Abilities=[
            ["Owner", "Name", "When", "Do", "Card", "Needs"],
            ["Wonders.Gizeh", "trade", "Build", "Gain card", "Or", "3 blue; card.wood: 1"],
        ],
        Médailles=[["Medal", "VP", "Needs"], ["wall", 5, "grey = 4"]],
    )
    trade = {"when": "build", "do": "gain_card", "card": "gold"}
    expected = {
        "players.5-7.cat_vp": 4,
        "wonders.giza.abilities.trade": trade | {"needs": {"blue": 3, "card": {"wood": 1}}},
        "medals.wall": {"vp": 5, "needs": {"grey": 4}},
    }
    assert load_rules("architects", path) == load_rules("architects", set=expected)


@pytest.mark.parametrize(
    ("sheet", "address", "value", "complaint"),
    [
        ("Abilities", "A3", "tokens.logistix", "did you mean 'logistics'"),
        ("Abilities", "A3", "centre", "centre cannot have abilities"),
        ("Abilities", "A3", "domestication", "is a key, such as tokens.domestication"),
        ("Abilities", "A3", "players.7.tokens.decor", "go on the Settings sheet"),
        ("Abilities", "C3", "alwys", "did you mean 'always'"),
        ("Abilities", "D3", "draw", "'draw' does not go with when = 'always'"),
        ("Abilities", "F5", "gery", "did you mean 'grey'"),
        ("Medals", "C3", "bleu = 3, blu = 2", "a second time"),
        ("Medals", "C3", "stagse = 3", "did you mean 'stages'"),
        ("Medals", "C3", "lots", "is not like NAME = 3"),
        ("Medals", "C3", "cat = 2", "must be at most 1"),
    ],
)
def test_a_bad_ability_or_medal_is_refused_by_its_address(sheet, address, value, complaint):
    line = refusal(with_cell(sheet, address, value, export("medals")))
    assert line.startswith(f"rules.xlsx, sheet {sheet}, cell {address}: ")
    assert complaint in line


def test_a_sheet_of_ideas_for_medals_is_passed_over_with_a_notice():
    path = workbook(Settings=[["Key", "Value"], ["cat_vp", 4]], Medals=[["Ask Anna", 12]])
    rules = load_rules("architects", path)
    assert rules.changes() == {"cat_vp": 4}
    assert rules.notices == [
        "rules.xlsx, sheet Medals: not read, since it lacks the headings medal, needs."
    ]
