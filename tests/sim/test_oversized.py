"""Oversized files are refused by a process that has little memory to spare."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sim.sheets.making import BOOK, rows_of, with_shared_texts, with_xml, workbook

SPARE_BYTES = 400_000_000
_CAPPED = f"""
import resource, sys, psutil
from pathlib import Path
from evenhand import InputError, load_rules
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.plays.reading import read_plays
from evenhand.sim.registry import find_game
from evenhand.sim.tabular import xlsx

subject = TargetGame(find_game("architects"), [])
cap = psutil.Process().memory_info().vms + {SPARE_BYTES}
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in map(Path, sys.argv[1:]):
    try:
        read_plays(subject, [path]) if "plays" in path.name else load_rules("architects", path)
    except InputError as error:
        print(error)
try:
    bytearray({2 * SPARE_BYTES})
except MemoryError:
    print("the cap holds")
"""


def text(content):
    return lambda name: Path(name).write_text(content())


def sparse(name):
    with Path(name).open("wb") as file:
        file.truncate(2 * SPARE_BYTES)


def sheet(rows, *texts):
    def make(name):
        workbook(Decks=rows_of())
        with_xml(b"</sheetData>", rows() + b"</sheetData>")
        (with_shared_texts(*texts) if texts else BOOK).rename(name)

    return make


PLAY = json.dumps({"gameRefId": 1, "playerScores": [{"score": "30"}, {"score": "20"}]})
EXPORT = '{"games": [{"id": 1, "bggId": 346703}], "plays": [%s {}]}'
ENTRY = '<play><item objectid="346703"/><players><player score="30"/></players></play>'
FILES = {
    "key.toml": (text(lambda: "a" + ".a" * 20_000 + " = 1"), "limit of 20 parts"),
    "number.toml": (text(lambda: "cat_vp = 0x" + "f" * 5_000), "limit of 500 digits"),
    "list.toml": (text(lambda: "a = [" + "1," * 900_000 + "]"), "limit of 50,000 keys and values"),
    "wonders.toml": (
        text(lambda: "".join(f'wonders.w{n}.like = "giza"\n' for n in range(5_000))),
        "wonders: can have at most 16 entries",
    ),
    "large.toml": (sparse, "limit of 2 MB"),
    "large.xlsx": (sparse, "limit of 500 MB"),
    "corner.xlsx": (
        sheet(lambda: b'<row r="1048576"><c r="XFD1048576" t="str"><v/></c></row>'),
        "limit of 10,000 rows",
    ),
    "text.xlsx": (
        sheet(lambda: b'<row><c t="s"><v>0</v></c></row>' * 9_000, f"<t>{'a' * 100_000}</t>"),
        "limit of 20,000,000 characters",
    ),
    "large plays.json": (sparse, "limit of 30 MB"),
    "plays.json": (text(lambda: EXPORT % (f"{PLAY}," * 100_000)), "limit of 5,000 plays"),
    "empty plays.json": (text(lambda: EXPORT % ("{}," * 9_000_000)), "1,000,000 tags or brackets"),
    "plays.xml": (text(lambda: f"<plays>{ENTRY * 100_000}</plays>"), "limit of 5,000 plays"),
    "plays.csv": (text(lambda: "play,score\n" + "1,30\n" * 200_000), "limit of 10,000 rows"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_refusals_under_a_cap_on_memory():
    for name, (make, _) in FILES.items():
        make(name)
    line = [sys.executable, "-c", _CAPPED, *FILES]
    *refusals, last = subprocess.check_output(line, text=True).splitlines()
    assert last == "the cap holds"
    for (name, (_, cause)), said in zip(FILES.items(), refusals, strict=True):
        assert said.startswith(name)
        assert cause in said
