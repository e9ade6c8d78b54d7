"""What the manual tells a reader to do works, and its links and worked example hold."""

import re
import shlex
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from evenhand.analysis.intervals import judge

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def make_the_tutorials_edit(path):
    book = openpyxl.load_workbook(path)
    _about, header, *rows = book["Stages"].rows
    (row,) = (row for row in rows if [cell.value for cell in row[:2]] == ["ephesus", 1])
    vp = row[[cell.value for cell in header].index("vp")]
    assert vp.value == 3
    vp.value = 4
    book.save(path)


def test_the_tutorial_can_be_followed_with_fewer_games(command, no_pages):
    said = []
    for line in re.findall(r"(?m)^evenhand (.*)", text_of("docs/tutorial.md")):
        words = shlex.split(line)
        games = {"rules": [], "whatif": ["--games", 3000]}.get(words[0], ["--games", 300])
        if "--check" in words:
            games = ["--games", 3000, "--panel", "none"]
        status, out, err = command("", *words, *games)
        assert status == (3 if "--check" in words else 0), err
        said.append(" ".join(out.split()))
        if "--export" in words:
            make_the_tutorials_edit(words[-1])
    balance, worth, replay, _, checked, whatif, again = said
    assert "Ephesus is too weak" in balance
    assert "one VP adds about" in worth
    assert "Games found" in replay
    assert "Valid, with these changes: wonders.ephesus.stages.1.vp=4." in checked
    assert re.search(r"Ephesus \(\+[\d.]+ percentage points\) gains", whatif)
    assert "wonders.ephesus.stages.1.vp=4" in again
    # "Points" alone could be VP or win rate.
    assert not re.search(r"(?i)(?<!percentage )(?<!victory )\bpoints\b", " ".join(said))


def test_the_worked_example_is_what_the_code_gives():
    games = pd.Series([1000.0, 4000, 10_000])
    won = 0.21 * games
    sums = pd.DataFrame({"y": won, "yy": won, "ny": won, "n": games, "nn": games, "games": games})
    for row in judge(sums, 1, 0.25, 0.1, rows=7).itertuples():
        assert (
            f"| {row.games:,} | {0.21 * row.games:,.0f} | {row.low:.1%} to {row.high:.1%} | "
            f"{row.simultaneous_low:.1%} to {row.simultaneous_high:.1%} | {row.verdict} |"
        ) in text_of("docs/methods.md")


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
