import pytest

from evenhand import load_rules
from tests.sim.sheets.making import (
    FILE,
    LONG,
    MOVED,
    WIDE,
    as_text,
    changes,
    edited,
    refusal,
    rows_of,
    saved,
    with_cell,
    with_column,
    with_xml,
    workbook,
)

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
    (as_text(row[:2] for row in rows_of(LONG)), "row 1 has no count heading"),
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


@pytest.mark.parametrize("setting", [b'fullCalcOnLoad="1"', b'calcMode="manual" calcOnSave="0"'])
def test_a_formula_that_was_never_calculated_is_not_0(setting):
    rows = [row for row in rows_of() if row[0] != "Total"]
    with_cell("Decks", "B2", "=1-1", workbook(Decks=rows))
    with_xml(b"<f>1-1</f>", b"<f>1-1</f><v>0</v>")
    path = with_xml(b'fullCalcOnLoad="1"', setting, "xl/workbook.xml")
    assert "cell B2: a formula with no saved value" in refusal(path)
    calculated = with_xml(setting, b"", "xl/workbook.xml")
    assert changes(calculated) == MOVED | {"wonders.giza.deck.wood": 0}


def hiding(title, path=None, state="hidden"):
    return edited(lambda book: setattr(book[title], "sheet_state", state), path)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
@pytest.mark.parametrize(("old", "new"), [("Decks", "New"), ("Old", "New"), ("Decks", "Deck")])
def test_a_hidden_deck_table_gives_way(state, old, new):
    stale = rows_of(WIDE.replace("wood,2", "wood,1").replace("stone,2", "stone,3"))
    assert changes(hiding(old, workbook(**{old: stale, new: rows_of()}), state)) == MOVED


def test_a_hidden_sheet_is_read_only_if_none_takes_its_place():
    rules = load_rules("architects", hiding("Settings"))
    assert rules.changes() == {}
    assert rules.notices == ["rules.xlsx, sheet Settings: read, although it is hidden."]
    sheets = {"Settings": [["cat_vp", 5]], "Settings (2)": [["cat_vp", 7]]}
    path = workbook(**{title: [["Key", "Value"], *rows] for title, rows in sheets.items()})
    assert changes(hiding("Settings", path)) == {"cat_vp": 7}


# As card layout tools keep them

CARDS = [row for row in rows_of(LONG)[1:] if row[1] != "Total"]
COPIES = [[deck, card] for deck, card, count, *_ in CARDS for _ in range(count)]


def numbered(header, rows):
    return as_text([[*header, "Font size"], *([*row, n] for n, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (LONG.replace("Card", "Name").replace("Count", "qty"), None),
        (as_text([["Deck", "Card"], *COPIES]), None),
        (numbered(["deck", "name"], COPIES), "column 'Font size' not read"),
        (numbered(["Deck", "Title", "Qty"], [row[:3] for row in CARDS]), "'Font size' not read"),
        (with_column("Art file", "a.png"), "column 'Art file' not read"),
        (with_column("Cost", 3), "column 'Cost' not read"),
    ],
    ids=["name and qty", "a row a copy", "copies and more", "counts and more", "art", "cost"],
)
def test_columns_that_are_not_ours_are_named(text, notice):
    rules = load_rules("architects", saved(text))
    assert rules.changes() == MOVED
    assert [notice in said for said in rules.notices] == [True] * bool(notice)


@pytest.mark.parametrize(
    "heading", ["@count", "cardCount", "Qty.", "# of copies", "Copies (print)", "NUM", "Quantity"]
)
def test_an_empty_count_is_one_copy_under_any_heading(heading):
    rows = [[None if count == 1 else count, card, deck] for deck, card, count, *_ in CARDS]
    rules = load_rules("architects", saved(as_text([[heading, "cardName", "deckName"], *rows])))
    assert rules.changes() == MOVED
    assert "an empty count is one copy" in rules.notices[0]


def test_a_total_shows_whether_an_empty_count_is_one_or_none():
    assert changes(saved(LONG + "giza\tred_two_horns\t\n")) == MOVED
    assert changes(saved(LONG.replace("\t1", "\t"))) == MOVED


@pytest.mark.parametrize(
    ("heading", "value"),
    [("Number", 7), ("Card number", 7), ("Count", 0), ("Count", None), ("Card type", "gold")],
)
def test_the_closest_heading_that_says_something_wins(heading, value):
    rows = [[heading, "Deck", "Card", "Qty"], *([value, *row[:3]] for row in CARDS)]
    assert changes(saved(as_text(rows))) == MOVED


def test_two_counts_that_differ_are_both_named():
    rows = [["Deck", "Card", "Qty", "Copies"], *([*row[:3], 1] for row in CARDS)]
    assert "both 'Qty' in C1 and 'Copies' in D1" in refusal(saved(as_text(rows)))


def test_a_column_that_numbers_the_rows_is_no_count():
    rows = [["Num", "Deck", "Card"], *([n, *row] for n, row in enumerate(COPIES, start=1))]
    assert changes(saved(as_text(rows))) == MOVED


def test_a_card_with_no_copies_left_is_named():
    text = as_text([["Deck", "Card"], *(row for row in COPIES if row != ["giza", "wood"])])
    rules = load_rules("architects", saved(text))
    assert rules["wonders.giza.deck.wood"] == 0
    assert "no row for wood in wonders.giza.deck" in rules.notices[0]


def test_counts_under_an_unknown_heading_do_not_pass_for_single_copies():
    assert "unknown heading 'How many'" in refusal(saved(LONG.replace("Count", "How many")))


@pytest.mark.parametrize(
    "notes",
    [['"Wild" resource'], ['"open'], ['"from here', "", 'to here"'], ['"two\nlines, ""quoted"""']],
)
def test_quotes_between_tabs(notes):
    header, *rows = as_text((row[:3] for row in rows_of()), "\t").splitlines()
    noted = (f"{row}\t{note}" for row, note in zip(rows, notes + [""] * len(rows), strict=False))
    assert changes(saved("\n".join([f"{header}\tNotes", *noted]), "decks.tsv")) == MOVED
