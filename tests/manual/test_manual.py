"""What the manual tells a reader to do works, and its links and worked example hold."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from evenhand import authoring
from evenhand.analysis.stats.intervals import judge
from tests.manual.pages import PAGES, ROOT, blocks_of, lines_of, words_of


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_tutorial_can_be_followed_with_fewer_games(command, no_pages):
    shutil.copytree(ROOT / "examples", "examples")
    said = []
    for line in lines_of(ROOT / "docs/guides/tutorial.md"):
        words = words_of(line)[1]
        status, out, err = command("", *words, *["--games", 400] * (words[0] != "rules"))
        assert status == 0, err
        said.append(" ".join(out.split()))
    checked, balance, replay, whatif, compare, brief = said
    assert "On building a stage, gain a gold card" in checked
    assert re.search(r"Petra is too strong: it wins \d+% Why: mostly its stronger power", balance)
    assert "Games found" in replay
    assert re.search(r"once: .*Petra", whatif) and "The Masonry token is worth" in whatif
    assert "From spring to summer:" in compare and "and 400 stored" in compare
    assert "What to change:" in brief and Path("out/summer/brief.html").exists()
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
        ) in text_of("docs/reference/methods.md")


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_manual_stays_short():
    assert sum(len(text_of(page).split()) for page in PAGES) < 20_000


def test_the_guide_to_adding_a_game_quotes_a_real_game():
    (quote,) = blocks_of(ROOT / "docs/guides/adding-a-game.md", "python")
    assert quote in text_of("examples/games/market/game.py")
    for language, file in {"text": "cards.csv", "toml": "components.toml"}.items():
        quote = blocks_of(ROOT / "docs/guides/adding-a-game.md", language)[0]
        assert quote == text_of(f"examples/games/market/{file}")


def test_the_reference_names_the_whole_authoring_api():
    text = text_of("docs/reference/authoring.md") + text_of("docs/reference/cards.md")
    named = re.findall(r"[`=] ?(\w+)", text)
    assert set(authoring.__all__) <= set(named)
