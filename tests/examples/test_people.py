"""The comparison of 7 Wonders with real games."""

import re
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from benchmarks import people
from evenhand.reports.common.people import MISSES, against_people
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import load_bot
from tests.cards.making import WONDERS
from tests.manual.pages import ROOT

PEOPLE = people.of_people(WONDERS / "people.csv")


def test_peoples_figures_add_up():
    seats = PEOPLE["seats"].groupby("players").sum()
    assert seats.to_dict() == {3: 3 * 4986, 5: 5 * 1042}
    wins = (PEOPLE["win_share"] * PEOPLE["seats"]).groupby("players").sum() / seats
    assert list(wins) == pytest.approx([1 / 3, 1 / 5], abs=0.002)
    scores = pd.read_csv(WONDERS / "people.csv").query("side == 'both' and wonder != 'all'")
    assert list(PEOPLE.filter(like="vp_").sum(axis=1)) == pytest.approx(list(scores["score"]), 1e-3)


def test_a_miss_is_a_mean_distance():
    bot = PEOPLE.copy()
    bot.loc[(3, "giza"), "win_share"] += 0.07
    bot.loc[(3, "rhodes"), "win_share"] -= 0.07
    bot.loc[(5, "giza"), "vp_science"] -= 4.9
    found = people.misses(PEOPLE, bot)
    assert list(found["wins"]) == pytest.approx([2, 0])
    assert list(found["vp"]) == pytest.approx([0, 0.1])


def test_one_command_writes_the_page_and_its_chart(monkeypatch):
    monkeypatch.setattr(people, "GAME", WONDERS)
    people.main(["--games", "200", "--out", "trial"])
    page = Path("trial/people.md").read_text("utf-8")
    assert "4,986 games at 3 players" in page and page.count("|Giza|") == 2
    assert b"<svg" in Path("trial/people.svg").read_bytes()
    found = tomllib.loads(Path("trial/people.toml").read_text("utf-8"))
    assert found["standard"]["vp"] < found["random"]["vp"] / 2


def test_the_readme_and_reports_give_the_pages_figures():
    page = (ROOT / "docs/findings/people.md").read_text("utf-8")
    (means,) = re.findall(r"(?m)^\|Mean.*", page)
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    stored = tomllib.loads(MISSES.read_text("utf-8"))
    for bot in people.BOTS:
        wins, vp = stored[bot]["wins"], stored[bot]["vp"]
        assert f"{wins:.1f} pp, {vp:.2f} VP" in means
        assert re.search(rf"{wins:.1f} (percentage points )?and {vp:.1f}", readme)
        assert f"by {wins:.1f}" in against_people()


def test_the_shipped_bot_knows_the_game_as_it_is():
    """It would have to learn again after a change to the game's code, or to its digest."""
    bot, rules = load_bot(find_game(WONDERS), "standard"), evenhand.load_rules(WONDERS)
    assert bot.networks and not any(bot.is_stale(rules, players) for players in range(3, 8))


def test_the_shipped_bot_beats_random():
    options = {"players": 3, "games": 300, "seed": 1}
    result = evenhand.simulate(WONDERS, bots="standard,random,random", **options)
    assert result.tables["bots"].set_index("bot")["low"]["standard"] > 0.95
