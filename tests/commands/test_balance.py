"""The whole study, on games whose answer is known, and the report that it writes."""

import json
import re
import shlex
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from benchmarks import findings
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.looks import AT_ONCE
from evenhand.commands.balance import plan as balance_plan
from evenhand.commands.balance.main_games import play_main
from evenhand.execution.executor import Executor
from evenhand.reports.balance.opening import sentences
from evenhand.reports.common.study_info import StudyInfo
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import flat
from evenhand.study.command_lines import CommandLines
from tests.browser import assert_report_shows_whole, needs_a_browser, quiet_page
from tests.support import WONDERS, clones, column, inner_tables, scenario

GAME = find_game("architects")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Clones, but for five more VP on one of them, and a token that is three VP and no more."""
    changes = {"wonders.babylon.stages.1.vp": 9, "tokens.flat": {"copies": 1, "vp": 3}}
    fewer = ["education", "science", "jewellery", "crafts", "urbanism", "economy", "propaganda"]
    rules = clones(changes | {f"tokens.{name}.copies": 0 for name in fewer})
    out = tmp_path_factory.mktemp("planted")
    return evenhand.balance("architects", rules=rules, players=4, games=20_000, seed=1, out=out)


def headings_of(result):
    return re.findall(r"^## (.*)", result.files["markdown"].read_text(encoding="utf-8"), re.M)


def commands_of(result):
    text = result.files["markdown"].read_text(encoding="utf-8")
    return [shlex.split(line)[1:] for line in re.findall(r"^evenhand .*", text, re.M)]


def test_five_planted_vp_are_the_first_sentence_and_priced_so(planted):
    assert planted.summary[0].startswith("No: Babylon is too strong")
    assert planted.summary[1].startswith("Babylon is too strong at 4 players")
    assert float(
        re.search(r"starting ([\d.]+) .*VP ahead", planted.summary[1])[1]
    ) == pytest.approx(5, abs=1)
    assert planted.status == 0


def test_every_bot_and_both_endings_find_them(planted):
    babylon = planted.tables["panel_wonders"].query("wonder == 'babylon'")
    assert column(babylon, "bots", "verdict") == dict.fromkeys(
        ["standard", "builder", "scientist", "warlord", "collector", "expert"], "strong"
    )
    row = planted.tables["wonders"].set_index("wonder").loc["babylon"]
    assert (row["depends_on_play"], row["depends_on_reading"]) == (False, False)


def test_the_other_ending_overturns_the_seats(planted):
    seats = planted.tables["reading_seats"].query("reading == 'turn'").set_index("seat")
    assert (seats.loc[4, "verdict"], seats.loc[4, "overturns"]) == ("weak", True)
    assert any(
        s.startswith("If a finished wonder ends") and "seat 4 is too weak" in s
        for s in planted.summary
    )


def test_side_experiments_give_what_is_known(planted):
    tables = planted.tables
    assert tables["tokens"].query("token == 'flat'")["vp"].tolist() == pytest.approx([3, 3], abs=1)
    novice, standard, expert = tables["skill"].itertuples()
    assert expert.bot == "expert"
    assert novice.high < 0.25 < standard.low
    assert tables["halfway"]["low"].item() > 0.25
    assert column(tables["neglects"], "ignores", "high")["green cards"] < 0.25


@pytest.mark.parametrize("wonder", ["ephesus", "rhodes"])
def test_five_vp_on_a_published_wonder_come_first_too(wonder):
    key = f"wonders.{wonder}.stages.1.vp"
    played = scenario(set={key: evenhand.load_rules("architects")[key] + 5})
    said = sentences(
        StudyInfo([played], 5000), BalanceFindings(played.game, inner_tables(played, 5000))
    )
    assert said[0].startswith(f"No: {wonder.capitalize()}")
    assert said[1].startswith(f"{wonder.capitalize()} is too strong")


def test_clones_blame_no_wonder_and_pass_the_check(no_pages):
    result = evenhand.balance(
        "architects", rules=clones(), players=2, games=4000, panel="none", check=True, seed=1
    )
    found = " ".join(said for said in result.summary if not said.startswith("Changes to the"))
    assert not [name for name in WONDERS if name in found.lower()]
    assert result.status == 0


def test_check_exits_with_3_and_the_reports_own_command_repeats_it(command, no_charts):
    line = "balance trawl --players 2 --games 300 --panel none --set seats.1.vp=20 --json"
    status, out, _ = command(f"{line} --check --out first")
    assert status == 3
    text = Path("first/report.md").read_text(encoding="utf-8")
    again = shlex.split(re.findall(r"^evenhand balance .*", text, re.M)[-1])[1:]
    assert command("", *again, "--json").json()["tables"] == json.loads(out)["tables"]


def test_every_command_in_the_report_works(planted, command, no_pages):
    lines = commands_of(planted)
    assert [line[0] for line in lines if line[0] != "replay"] == [
        "whatif",
        "tune",
        "worth",
        "balance",
    ]
    # Replays look through the study's own games. The studies are scaled down.
    found = {}
    for line in lines:
        name = line[line.index("--find") + 1] if line[0] == "replay" else line[0]
        fewer = [] if line[0] == "replay" else ["--games", 20]
        found[name] = command("", *line, *fewer, "--json").json()["tables"]
    edits = planted.tables["remedy_edits"].query("problem == 'babylon'")
    assert found["whatif"]["variants"][0]["variant"].startswith(edits["key"].iloc[0])
    assert {row["bots"] for row in found["tune"]["patches"]} == {"standard", "builder", "expert"}
    assert "flat" in {row["token"] for row in found["worth"]["tokens"]}
    assert {row["wonder"] for row in found["wonder=babylon"]["found"]} == {"babylon"}
    assert {"seat=4", "token=flat"} <= set(found)
    said, margin = (
        planted.files["markdown"].read_text(encoding="utf-8"),
        found["blowout"]["found"][0]["margin"],
    )
    assert f"The biggest blowout at 4 players, by {margin} VP" in said
    assert f"of {found['longest']['found'][0]['turns']} turns" in said
    assert set(found["balance"]) >= {"wonders", "seats", "panel_wonders"}


def test_rules_from_python_are_spelled_out_exactly():
    rules = clones({'tokens."a b"': {"like": "culture"}, "tokens.decor": "remove"})
    words = CommandLines([scenario(rules=rules)]).line("balance")
    settings = [word for flag, word in pairwise(words) if flag == "--set"]
    assert flat(evenhand.load_rules("architects", set=settings)) == flat(rules)


def test_thorough_adds_search_at_the_usual_table():
    mains = [scenario(2), scenario(3)]
    plan = balance_plan.BalancePlan(mains, mains[0], mains[0].bots[0], [], 40, 0.1, thorough=True)
    executor = Executor(find_game("architects"), 1, None, False)
    tables = plan.play(executor, play_main(executor, mains, 40, 0.1, AT_ONCE))
    searching = tables["panel_seats"].query("bots != 'standard'")
    assert set(zip(searching["players"], searching["bots"], strict=True)) == {(2, "search:200")}
    assert tables["skill"].query("bot == 'search:200'")["players"].tolist() == [2]


def test_a_game_with_nothing_optional_gets_a_shorter_report(monkeypatch, no_charts):
    monkeypatch.setattr(GAME.bots, "panel", ())
    monkeypatch.setattr(GAME.bots, "neglects", {})
    monkeypatch.setattr(GAME.experiments, "parts", {})
    monkeypatch.setattr(GAME.experiments, "other_readings", lambda rules: {})
    tokens = evenhand.load_rules("architects")["tokens"]
    bare = {f"tokens.{name}": "remove" for name in tokens} | {"face_up_tokens": 0}
    options = {"set": bare, "players": 2, "games": 200, "seed": 1}
    monkeypatch.setattr(GAME.experiments, "counterfactuals", lambda rules: {})
    monkeypatch.setattr(GAME.experiments, "without_each_part", lambda rules, item: {})
    assert headings_of(evenhand.balance("architects", panel="none", **options))[1:] == [
        "Wonders",
        "Seats",
        "Strategies",
        "Scoring",
        "Pacing",
        "Trust",
        "Method",
    ]
    assert "Tokens" not in headings_of(evenhand.worth("architects", **options))


def test_trajans_report_answers_its_questions_in_its_own_words(no_charts):
    result = evenhand.balance(
        "trajan", players=2, games=300, set="bonus_tiles.bread.yellow=90", seed=1
    )
    assert re.match("No: (in everyday play, )?the “Bread” tile is too strong", result.summary[0])
    said = " ".join(result.summary)
    for words in ("the senate", "the demands", "stack is", "If the time track", "only pictures"):
        assert words in said
    assert {"Bonus tiles", "Seats", "Stacks", "Strategies"} <= set(headings_of(result))
    text = result.files["markdown"].read_text(encoding="utf-8")
    assert "bonus_tile" not in re.sub(r"(?m)^evenhand .*|bonus_tiles\.", "", text)


@needs_a_browser
def test_findings_are_written_with_a_picture_of_the_first_screen(no_charts):
    findings.main(["--only", "architects", "--scale", "0.0005", "--out", "found"])
    assert "(architects.png)" in Path("found/README.md").read_text(encoding="utf-8")
    assert Path("found/architects.png").read_bytes().startswith(b"\x89PNG")


def test_every_table_is_there_as_csv_and_json_and_every_chart_in_the_markdown(planted):
    stored = json.loads(planted.files["json"].read_text(encoding="utf-8"))["tables"]
    for name, table in planted.tables.items():
        for copy in (
            pd.read_csv(planted.files["tables"] / f"{name}.csv"),
            pd.DataFrame(stored[name]).fillna(float("nan")),
        ):
            pd.testing.assert_frame_equal(copy, table.reset_index(drop=True), check_dtype=False)
    markdown = planted.files["markdown"]
    pictures = re.findall(r"^!\[.*\]\((.*)\)$", markdown.read_text(encoding="utf-8"), re.M)
    assert len(pictures) == planted.files["report"].read_text(encoding="utf-8").count("<img")
    assert all(b"<svg" in (markdown.parent / path).read_bytes() for path in pictures)


@pytest.mark.parametrize("name", ["report.md", "report.json", "report-tables/mine.csv"])
def test_no_file_of_a_report_is_overwritten_unasked(refused, small_run, name):
    Path("study/report-tables").mkdir(parents=True)
    Path("study", name).write_text("mine")
    assert f"{Path('study', name)} exists" in refused("balance architects --out study")
    assert f"{Path('study', name)} exists" in refused("report --out study", small_run)


@needs_a_browser
def test_the_page_fits_a_browser_and_links_to_an_example_game(planted):
    report = planted.files["report"].resolve()
    example = report.parent / "report-games" / "example-1.html"
    with quiet_page([report.as_uri(), example.as_uri(), report.as_uri()]) as page:
        page.goto(report.as_uri())
        assert_report_shows_whole(page)
        page.locator("#wonder-babylon").get_by_text("step through one").click()
        page.wait_for_selector("#table .panel")
        page.get_by_text("Back to the report").click()
        page.wait_for_selector("#wonder-babylon[open]")
