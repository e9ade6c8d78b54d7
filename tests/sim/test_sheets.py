import csv
import datetime
import io
import random
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import InputError, load_rules
from evenhand.sim.games.architects.game import GAME
from evenhand.sim.rules.export import write_xlsx
from evenhand.sim.rules.ruleset import change_rules
from evenhand.sim.tabular import xlsx
from tests.referee.architects_changes import changed_rules

PUBLISHED = load_rules("architects")
FILE = tomllib.loads(GAME.components.read_text(encoding="utf-8"))
EXAMPLES = Path(__file__).parents[2] / "examples"
WIDE = (EXAMPLES / "decks.csv").read_text(encoding="utf-8")
LONG = (EXAMPLES / "decks_long.tsv").read_text(encoding="utf-8")
MOVED = {
    "wonders.babylon.deck.gold": 4,
    "wonders.babylon.deck.red": 1,
    "wonders.giza.deck.gold": 2,
    "wonders.giza.deck.red": 3,
}
BOOK = Path("rules.xlsx")
FIRST_SHEET = "xl/worksheets/sheet1.xml"


def saved(text, name="decks.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def changes(path):
    return load_rules("architects", path).changes()


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_rules("architects", path)
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


def rows_of(text=WIDE):
    rows = csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ",")
    return [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]


def as_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def with_column(heading, value):
    header, *rows = rows_of()
    return as_text([[*header, heading], *([*row, value] for row in rows)])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(BOOK)
    return BOOK


def edited(edit, path=None):
    """Edit a workbook, by default a fresh export."""
    if path is None:
        write_xlsx(PUBLISHED, BOOK)
    book = openpyxl.load_workbook(BOOK)
    edit(book)
    book.save(BOOK)
    return BOOK


def with_cell(sheet, address, value, path=None):
    return edited(lambda book: book[sheet].__setitem__(address, value), path)


def with_xml(old, new, part=FIRST_SHEET):
    with zipfile.ZipFile(BOOK) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new)
    with zipfile.ZipFile(BOOK, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in parts.items():
            packed.writestr(name, data)
    return BOOK


# Whole workbooks


def test_the_command_exports_a_workbook_and_reads_it(command, refused):
    assert command("rules architects --set cat_vp=4 --export MINE.XLSX").status == 0
    assert changes("MINE.XLSX") == {"cat_vp": 4}
    assert "exists" in refused("rules architects --export MINE.XLSX")
    book = openpyxl.load_workbook("MINE.XLSX")
    assert book.sheetnames == ["Decks", "Cards", "Wonders", "Stages", "Tokens", "Settings"]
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
    "name",
    [
        *["=1+1", "+x", "-1", "@x", "007", "1.0", "#REF!", "TRUE", "a, b", "a.b", "[x]", "a  b"],
        *['"q"', "a\\b", "`x`", "Total", "card", "deck", "Notes", "centre", "center", "宝塔"],
    ],
)
def test_any_name_stays_text_and_comes_back(name):
    new = {
        "cards": {name: {"like": "blue"}},
        "wonders": {name: {"like": "giza", "deck": {name: 3}}},
        "tokens": {name: {"like": "crafts", "draw_on_cards": [name, "wood"]}},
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


# Deck tables

FRENCH = {"Card": "Carte", "giza": "Gizeh", "wood": "Bois", "gold": "OR", "Deck": "Paquet"}
ITALIAN = {"Card": "Carta", "babylon": "Babilonia", "Total": "Totale", "Count": "Quantità"}


def _each_cell(change, separator=","):
    return lambda text: as_text([map(change, row) for row in rows_of(text)], separator)


def _markdown(text):
    header, *rows = (
        "| " + " | ".join(f"`{c}`" if str(c).islower() else str(c or 0) for c in row[:3]) + " |"
        for row in rows_of(text)
    )
    return "\n".join([header, "|---|---|--:|", *rows])


SAVES = {
    "as it is": str,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "decimal commas": _each_cell(lambda c: f"{c},0" if isinstance(c, int) else c, ";"),
    "decimal points": _each_cell(lambda c: f"{c}.0" if isinstance(c, int) else c),
    "declared separator": lambda text: "sep=;\n" + as_text(rows_of(text), ";"),
    "capitals and spaces": _each_cell(lambda c: c and f"\xa0{c} ".upper().replace("_", " ")),
    "French": _each_cell(lambda c: FRENCH.get(c, c), ";"),
    "Italian": _each_cell(lambda c: ITALIAN.get(c, c), "\t"),
    "title and footnote": lambda text: f"Giza\nDecks, 2nd try, March\n\n{text}\nAsk Anna\n",
    "gaps": lambda text: as_text(r for row in rows_of(text) for r in ([None, *row], [None] * 4)),
    "reversed columns": lambda text: as_text(row[::-1] for row in rows_of(text)),
    "Markdown": _markdown,
}


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
@pytest.mark.parametrize("save", SAVES)
def test_a_deck_table_as_people_save_it(table, save):
    assert changes(saved(SAVES[save](table))) == MOVED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert changes(saved(LONG.replace("Count", "Quantité"), "DECKS.TSV", encoding)) == MOVED


def test_every_deck_with_backticks_descriptions_and_totals():
    decks = {name: one["deck"] for name, one in FILE["wonders"].items()}
    decks["centre"] = FILE["centre"] | {"gold": 7}
    rows = [["Card", "", *(f"`{name}`" for name in decks)]]
    rows += [[f"`{c}`", "2 VP, blue", *(deck[c] for deck in decks.values())] for c in FILE["cards"]]
    rows += [["Total", "", *(sum(deck.values()) for deck in decks.values())]]
    assert changes(saved(as_text(rows))) == changes(workbook(Sheet1=rows)) == {"centre.gold": 7}


@pytest.mark.parametrize(
    "text",
    [
        with_column("Notes (v2)", 3).replace(",Notes,", ",Why,"),
        WIDE.replace("Card", ""),
        WIDE.replace("horns,0", "horns,"),
        WIDE.replace("horns,0", "horns,-"),
        WIDE.replace("Total,25,25,\n", ""),
        as_text([*r[:3], "Total" if r[0] == "Card" else r[1] + r[2]] for r in rows_of()),
        LONG + "Total\t\t50\n",
    ],
    ids=["notes", "no corner", "empty", "dash", "no total", "total column", "grand total"],
)
def test_what_a_deck_table_may_add_or_leave_out(text):
    assert changes(saved(text)) == MOVED


def test_a_table_gives_whole_decks_but_never_empties_one_silently():
    few = "Deck,Card,Count\ngiza,gold,5\n"
    assert "no row for 'clay', of which wonders.giza.deck has 1" in refusal(saved(few))
    deck = load_rules("architects", saved(few + "giza,Total,5\n"))["wonders.giza.deck"]
    assert {card: count for card, count in deck.items() if count} == {"gold": 5}


def test_a_card_listed_only_for_other_decks_is_zero():
    text = LONG.replace("giza\twood\t2\n", "").replace("giza\tTotal\t25\n", "")
    assert changes(saved(text)) == MOVED | {"wonders.giza.deck.wood": 0}


BAD_TABLES = [
    (WIDE.replace("wood", "wod"), "cell A2: unknown card 'wod'; did you mean 'wood'?"),
    (WIDE.replace("giza", "gizza"), "cell B1: unknown deck 'gizza'; did you mean 'giza'?"),
    (WIDE.replace("giza", ""), "cell B1: no heading"),
    (WIDE.replace("giza", "Babylone"), "cell C1: babylon is given twice, first in B1"),
    (WIDE.replace("stone", "bois"), "cell B3: wonders.giza.deck.wood is given twice, first in B2"),
    (WIDE.replace("wood", ""), "cell A2: this row names no card"),
    (WIDE.replace("wood,2", "wood,2.5"), "cell B2: must be a whole number, not 2.5"),
    (WIDE.replace("wood,2", "wood,-2"), "cell B2: a count must be at least 0, not -2"),
    (WIDE.replace("wood,2", "wood,2.000"), "cell B2: 2.000 could be decimals or thousands"),
    (WIDE.replace("wood,2", "wood,1e999"), "cell B2: must be a whole number"),
    (WIDE.replace("wood,2", "wood,02/01/2025"), "cell B2: must be a number"),
    (WIDE.replace("wood,2", "wood,3"), "cell B16: the total is 25, but the counts add up to 26"),
    (WIDE.replace("one gold", '"one gold'), "line 7: check the quotation marks"),
    ("gold,1,1\n" + WIDE, "cell A1: this row stands above the headings"),
    (with_column("Total", 4), "cell E3: the total is 4, but the counts add up to 3"),
    (LONG.replace("giza\twood", "gizza\twood"), "cell A2: unknown deck 'gizza'"),
    (LONG.replace("giza\tstone", "\tstone"), "cell A3: this row names no deck"),
    (LONG.replace("Count", "Cuont"), "cell C1: unknown heading 'Cuont'; did you mean 'count'?"),
    (LONG + "giza\twood\t2\n", "is given twice, first in C2"),
    ("Card,Count\nwood,3\n", "row 1 has no deck heading"),
    ("Deck,wood,stone\ngiza,1,2\n", "no deck table found"),
    ("", "no deck table found"),
    (WIDE + "\n" * 10_000 + "x", "the limit of 10,000 rows"),
    (WIDE + "," * 200 + "x", "the limit of 200 columns"),
    (WIDE + ("x," * 100 + "\n") * 1000, "the limit of 100,000 filled cells"),
    (WIDE + " " * 2_000_000, "the limit of 2 MB"),
]


@pytest.mark.parametrize(("text", "complaint"), BAD_TABLES, ids=[case[1] for case in BAD_TABLES])
def test_an_ambiguous_table_is_refused(text, complaint):
    assert complaint in refusal(saved(text))


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
def test_a_deck_table_on_a_later_sheet(table):
    assert changes(workbook(About=[["Card", "giza"], ["wood", "?"]], Try=rows_of(table))) == MOVED


def test_of_two_deck_tables_one_must_be_called_decks():
    assert "and so does sheet Old" in refusal(workbook(Old=rows_of(), New=rows_of()))
    assert changes(workbook(Old=[["Card", "giza"], ["wood", 1]], Decks=rows_of())) == MOVED


@pytest.mark.parametrize(
    ("table", "area"), [(WIDE, "B2:C2"), (LONG, "A2:A15")], ids=["row", "deck"]
)
def test_a_merged_cell_counts_wherever_it_shows(table, area):
    path = workbook(Decks=rows_of(table))
    assert changes(edited(lambda book: book["Decks"].merge_cells(area), path)) == MOVED


def test_a_formula_is_read_by_its_saved_value():
    with_cell("Decks", "B2", "=1+1", workbook(Decks=rows_of()))
    formula = b"<f>1+1</f>"
    assert changes(with_xml(formula, formula + b"<v>2</v>")) == MOVED


# Limits and damage


def test_a_million_formatted_empty_rows_are_no_obstacle():
    workbook(Decks=rows_of())
    with_xml(b'ref="A1:D16"', b'ref="A1:XFD1048576"')
    numbers = [*range(17, 100_000), 1_048_576]
    rows = "".join(f'<row r="{n}" s="0"><c r="XFD{n}" s="0"/></row>' for n in numbers)
    assert changes(with_xml(b"</sheetData>", rows.encode() + b"</sheetData>")) == MOVED


def test_a_sheet_that_claims_too_little_is_read_in_full():
    workbook(Decks=rows_of())
    assert changes(with_xml(b'ref="A1:D16"', b'ref="A1:B2"')) == MOVED


def test_the_limits_of_a_workbook(monkeypatch):
    assert "limit of 50 sheets" in refusal(workbook(**{f"s{n}": [] for n in range(51)}))
    assert "10,000 rows" in refusal(with_cell("Decks", "A1048576", 1, workbook(Decks=rows_of())))
    padded = with_xml(b"<sheetData>", b"<sheetData>" + b"<a/>" * xlsx.MAX_TAGS)
    assert "limit of 4,000,000 XML tags" in refusal(padded)
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 1_000_000)
    assert refusal(padded).endswith("1 MB once unpacked")


@pytest.mark.parametrize("name", ["a.xls", "a.ODS", "a.numbers"])
def test_other_formats_are_named(name):
    assert "save it as .xlsx or .csv" in refusal(saved(WIDE, name))


def test_a_file_that_is_not_what_its_name_says():
    assert "not a readable .xlsx workbook" in refusal(saved(WIDE, "decks.xlsx"))
    assert "not a text file" in refusal(workbook(Decks=rows_of()).rename("decks.csv"))


@given(st.randoms(use_true_random=False))
def test_a_damaged_workbook_is_read_or_refused(rng):
    with zipfile.ZipFile(workbook(Decks=rows_of())) as packed:
        part = rng.choice(packed.namelist())
        xml = packed.read(part)
    start = rng.randrange(len(xml))
    damaged = (
        xml[:start] + rng.choice([b"", b"9", b"<", b"\xff"]) + xml[start + rng.randint(1, 9) :]
    )
    try:
        rules = load_rules("architects", with_xml(xml, damaged, part))
    except InputError as error:
        assert str(error).startswith("rules.xlsx")
    else:
        assert rules["wonders.giza.deck.gold"] == 2


def test_only_workbooks_load_openpyxl():
    code = (
        "import sys, evenhand; evenhand.rules('architects', rules=sys.argv[1]);"
        "print('openpyxl' in sys.modules)"
    )
    line = [sys.executable, "-c", code, str(EXAMPLES / "decks.csv")]
    assert subprocess.run(line, capture_output=True, text=True, check=True).stdout == "False\n"
