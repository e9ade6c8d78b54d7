"""Workbooks from other programs, outsize ones and damaged ones."""

import subprocess
import sys
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import InputError, load_rules
from evenhand.sim.tabular import xlsx
from tests.sim.sheets.making import (
    BOOK,
    EXAMPLES,
    FIRST_SHEET,
    MOVED,
    WIDE,
    changes,
    refusal,
    rows_of,
    saved,
    with_cell,
    with_parts,
    with_xml,
    workbook,
)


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


def test_pictures_do_not_count_against_the_limits(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 1_000_000)
    workbook(Decks=rows_of())
    assert changes(with_parts({"xl/media/image1.png": bytes(3_000_000)})) == MOVED


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/styles.xml", b"</fills>", b"<fill/></fills>"),
        (
            "xl/styles.xml",
            b"</fonts>",
            b'<font><color rgb="red"/><family val="99"/></font></fonts>',
        ),
        ("xl/workbook.xml", b"<workbookView ", b'<workbookView WindowWidth="9" '),
        ("xl/_rels/workbook.xml.rels", b"/xl/worksheets", b"worksheets"),
        (FIRST_SHEET, b'<c r="B2"', b"<c"),
    ],
)
def test_what_other_programs_write(part, old, new):
    workbook(Decks=rows_of())
    assert changes(with_xml(old, new, part)) == MOVED


def test_strict_open_xml():
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    workbook(Decks=rows_of())
    for part in (FIRST_SHEET, "xl/workbook.xml"):
        with_xml(usual + b"spreadsheetml/2006/main", strict + b"spreadsheetml/main", part)
    for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"):
        with_xml(usual + b"officeDocument/2006/", strict + b"officeDocument/", part)
    assert changes(BOOK) == MOVED


def test_reading_from_threads_changes_nothing_in_the_process():
    def settings_now(*_):
        return sys.stdout, sys.stderr, tuple(warnings.filters)

    before, path, seen = settings_now(), workbook(Decks=rows_of()), set()

    def read(_):
        # At every call, since a change that is undone afterwards also reaches other threads.
        sys.setprofile(lambda _, event, __: event == "call" and seen.add(settings_now()))
        try:
            return xlsx.read_xlsx(path, numbered=False)[0].rows[1].at(1).text
        finally:
            sys.setprofile(None)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == ["wood"] * 4
    assert seen == {before} == {settings_now()}
