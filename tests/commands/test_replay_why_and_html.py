"""`replay --why` and `--html`, and the chances to win behind them."""

import re
from pathlib import Path

import numpy as np
import pytest

import evenhand
from evenhand.analysis.tables.win_chances import normalised_chances
from evenhand.replays.played_game import PlayedGame
from evenhand.sim.driver.evaluation import evaluate_games
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.jit.bits import members_of
from evenhand.sim.registry import find_game, game_names
from tests.browser import assert_accessible, assert_no_sideways_scroll, needs_a_browser, quiet_page
from tests.support import scenario

NAME = "</script><img src=x onerror=alert(1)>"
FRESH = {"seed": 3, "progress": False}


@pytest.mark.parametrize("game", ["architects", "trajan"])
def test_why_ranks_every_choice_and_marks_only_clear_costs(game):
    result = evenhand.replay(game, 0, players=2, bots="standard,random", why=True, **FRESH)
    decisions, text = result.tables["decisions"], "\n".join(result.tables["moves"]["text"])
    scripted, random = (decisions[decisions["bot"] == bot] for bot in ("standard", "random"))
    assert [ranking[0] for ranking in scripted["ranking"]] == list(scripted["move"])
    assert all(len(ranking) > 1 for ranking in scripted["ranking"])
    assert text.count("standard ranked:") == (scripted["turn"] > 0).sum()
    assert len(re.findall(r"Seat \d \(standard\) ranked:", text)) == (scripted["turn"] == 0).sum()
    assert len(re.findall(r"random\)? picked at random", text)) == len(random)
    marked = decisions.dropna(subset="better")
    assert text.count("expert would ") == len(marked)
    assert (marked["low"] > 0).all() and (marked["better"] != marked["move"]).all()
    assert random["estimate"].sum() > scripted["estimate"].sum()


def test_why_changes_no_game_and_shows_slips():
    options = {"players": 3, "bots": "novice,search:20,expert", **FRESH}
    plain, reasoned = (
        evenhand.replay("architects", 1, why=why, **options) for why in (False, True)
    )
    lines = list(reasoned.tables["moves"]["text"])
    told = [line for line in lines if not line.startswith(" " * 6)]
    assert told == list(plain.tables["moves"]["text"])
    assert any("But it slipped" in line for line in lines)
    decisions = reasoned.tables["decisions"]
    assert decisions[decisions["bot"] == "expert"]["better"].isna().all()


@pytest.mark.parametrize("game", [*map(find_game, game_names())], ids=game_names())
def test_a_seat_is_shown_nothing_that_it_cannot_know(game):
    played = scenario(game.rules.usual_players, "random", game=game.name)
    view, word = (
        make(played.rules.model, played.players) for make in (game.text.views, game.text.choices)
    )
    stepper = Stepper(played, 0)
    for key, step in enumerate([step for step in stepper.steps() if step.asked][::3]):
        stepper.packed.match["state"] = step.before
        stepper.redraw(key)
        seat, moves = int(step.before["seat"]), stepper.moves()
        assert view(step.before, seat) == view(stepper.state, seat)
        options = [word(step.before, move) for move in moves]
        assert options == [word(stepper.state, move) for move in moves]
        assert len(set(options)) == len(options)


def test_trajans_table_shows_whose_workers_are_on_the_site():
    played = scenario(3, "random", game="trajan")
    state = PlayedGame.of_game(played, 0).stepper.state
    rows = [
        row
        for panel in played.game.text.views(played.rules.model, 3)(state, 0)
        for row in panel.rows
    ]
    site = [piece.text for row in rows if row.label.startswith("Site") for piece in row.pieces]
    built = {space: text.split() for space, text in enumerate(site) if text.startswith("built")}
    assert built
    for seat, player in enumerate(state["seats"][:3], 1):
        assert [space for space in built if str(seat) in built[space]] == members_of(
            player["spaces"]
        )
    assert sum(row.label == "Supply" for row in rows) == 3


@pytest.mark.parametrize(("game", "games"), [("architects", 6000), ("trajan", 1500)])
def test_chances_are_calibrated(game, games):
    followed = evaluate_games(scenario(2, "expert", seed=77, game=game), range(games))
    chances = normalised_chances(followed[:, :-1], find_game(game).learning.sharpening)
    wins = np.broadcast_to(followed[:, -1:], chances.shape)
    for given in (0.2, 0.5, 0.8):
        near = np.abs(chances - given) < 0.05
        assert abs(wins[near].mean() - chances[near].mean()) < 0.03


def test_a_page_is_never_replaced_unasked(refused):
    Path("mine.html").write_text("mine")
    assert "mine.html exists" in refused("replay trawl 0 --html mine.html")
    assert Path("mine.html").read_text() == "mine"


@needs_a_browser
def test_pages_step_to_the_logged_scores():
    named = {"rules": {"wonders": {NAME: {"like": "giza"}}}, "deal": {"wonder": [NAME]}}
    results = [
        evenhand.replay(
            "architects", 0, players=7, with_="medals", why=True, html="a.html", **named, **FRESH
        ),
        evenhand.replay("trajan", 0, players=4, html="b.html", **FRESH),
        evenhand.replay("trawl", 0, html="c.html", **FRESH),
    ]
    addresses = [result.files["page"].resolve().as_uri() for result in results]
    with quiet_page(addresses) as page:
        for address, result in zip(addresses, results, strict=True):
            page.goto(address)
            assert page.is_hidden("#result")
            page.click("#next")
            page.keyboard.press("PageDown")
            page.keyboard.press("ArrowLeft")
            assert 0 < int(page.input_value("#slider")) < 40
            told = page.evaluate(STEP_TO_THE_END)
            assert set(result.tables["moves"]["text"].str.strip()) <= set(told)
            seats, sheet = result.tables["seats"], page.inner_text("#result")
            assert result.summary[-1] in sheet
            assert all(str(score) in sheet.split() for score in seats["score"])
            ends = [
                line.rpartition(": ")[2] for line in page.locator("#legend span").all_inner_texts()
            ]
            shares = [f"{share:.0%}" for share in seats["win_share"]]
            assert ends == (list(map(str, seats["score"])) if result.game == "trawl" else shares)
            assert_no_sideways_scroll(page)
            assert_accessible(page)
            finals = page.locator(".row", has_text="Final score").all_inner_texts()
            assert [int(each.split()[-2]) for each in finals] == list(seats["score"])
            assert page.url.endswith("#end")
            page.evaluate("location.hash = '#turn-3'")
            page.locator("#when", has_text="Turn 3, seat").wait_for()
            page.keyboard.press("End")
            if result.game == "architects":
                assert NAME in page.inner_text("#table") and not page.locator("img").count()
                titles = page.locator("#table h2").all_inner_texts()[1:]
                assert [int(title.split()[-2]) for title in titles] == list(seats["score"])
                page.locator("#turning-points button").first.click()
                turn = page.locator("#turning-points button").first.inner_text().split(":")[0]
                assert page.inner_text("#told").startswith(f"{turn}:")


STEP_TO_THE_END = """() => {
    const told = new Set(), slider = document.getElementById("slider");
    document.getElementById("first").click();
    while (slider.value !== slider.max) {
        document.getElementById("next").click();
        document.querySelectorAll("#told p").forEach((line) => told.add(line.textContent));
    }
    return [...told];
}"""
