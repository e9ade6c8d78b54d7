"""A report's last line gives the same report, whatever has become of the files that it read."""

import re
import shlex
from pathlib import Path

import pytest

import evenhand
from evenhand.reports.render import charts

FILES = {
    "my rules.toml": "rounds = 3",
    "bold.toml": "weights.daring = 0.3",
    "drafts/my rules.toml": "boats.wreck.vp = 9",
    "Ada.csv": "play,player,seat,score\n1,Ada,1,40\n1,Bo,2,35\n2,Ada,1,\n",
}
COMMON = "--rules 'my rules.toml' --set seats.2.vp=1 --bots bold.toml"
LINES = [
    "balance trawl --players 2 --games 90 --panel none --tolerance 20%",
    "whatif trawl --players 2 --games 90 --variant 'drafts/my rules.toml' --try rounds=4,5",
    "worth trawl --players 2 --games 90",
    "tune trawl --players 2 --games 20 --knob seats.2.vp --max-edits 1 --panel none",
    "plays trawl Ada.csv --games 90",
    "bots ladder trawl --players 2 --games 90 --against random",
]


@pytest.fixture(autouse=True)
def _files(_in_a_scratch_folder, monkeypatch):
    monkeypatch.setattr(charts, "as_svg", lambda draw: b"<svg/>")
    Path("drafts").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


def printed_line(folder):
    text = Path(folder, "report.md").read_text("utf-8").partition("To reproduce this report")[2]
    return shlex.split(re.search(r"evenhand (.*)", text.replace("\\\n", ""))[1])


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_the_line_outlives_the_files(command, line):
    first = command("", *shlex.split(f"{line} {COMMON} --out first --json")).json()
    for name in FILES:
        Path(name).write_text("rounds = 9")
    again = command("", *printed_line("first"), "--out", "again", "--json").json()
    assert (again["tables"], again["summary"]) == (first["tables"], first["summary"])


def test_kept_plays_are_refused_where_they_would_mislead(command, refused):
    command("plays trawl Ada.csv --games 90 --out first")
    copy = Path("first/report-inputs/anonymous.plays")
    assert "goes alone" in refused("plays trawl Ada.csv", copy)
    assert "for other rules" in refused("plays trawl --set boats.wreck=remove", copy)
    copy.write_text(copy.read_text().replace('"seat":2', '"seat":9'))
    assert "was edited" in refused("plays trawl", copy)
    copy.write_text("{")
    assert "is damaged" in refused("plays trawl", copy)


def test_compare_keeps_a_copy_of_its_bot(command):
    line = "compare trawl published 'my rules.toml' --players 2 --games 90 --bots bold.toml --json"
    first = command("", *shlex.split(line), "--out", "first").json()
    Path("bold.toml").unlink()
    again = command("", *printed_line("first"), "--out", "again", "--json").json()
    assert again["tables"] == first["tables"]


def test_a_file_that_is_named_like_a_bot_is_not_taken_for_it(command):
    Path("random").write_text("weights.daring = 0.3")
    command("whatif trawl --players 2 --games 90 --try rounds=4 --bots random --out first")
    assert "--bots random " in " ".join(printed_line("first"))


def test_variants_given_as_python_objects_keep_their_names_and_sweeps(command):
    usual = evenhand.load_rules("trawl")
    tries = ["short: rounds=3", {"rounds": usual["rounds"]}, {"seats.2.vp": range(1, 3)}]
    variants = [usual, {"boats": {"wreck": {"vp": 9}}}]
    first = evenhand.whatif("trawl", try_=tries, variant=variants, players=2, games=90, out="first")
    again = command("", *printed_line("first"), "--out", "again", "--json").json()
    assert again["tables"] == first._as_json()["tables"]
