"""The command line: what it refuses, and what it prints."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.cli.commands import app, bots_app
from evenhand.execution import progress
from evenhand.study import options


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("simulate architect", "did you mean 'architects'"),
        ("simulate architects --bots standrad", "did you mean 'standard'"),
        ("simulate architects --bots random,greedy", "2 bots for 4 players"),
        ("simulate architects --bots search:lots", "the budget is 1 to"),
        ("simulate architects --bots mine.toml", "mine.toml: no such file"),
        ("simulate architects --deal wonder=gisa", "did you mean 'giza'"),
        ("simulate architects --deal wondre=giza", "did you mean 'wonder'"),
        ("simulate architects --deal wonder=giza,gizeh", "giza is named twice"),
        ("simulate architects --deal wonder=giza@5", "no seat 5"),
        ("simulate architects --players 8", "takes 2 to 7 players, not 8; the nearest is 7"),
        ("simulate architects --players 1", "the nearest is 2"),
        ("simulate architects --players 2-4", "one player count"),
        ("simulate architects --players four", "is not a count"),
        ("simulate architects --players 7 --set wonders.giza=remove", "6 wonders, too few for 7"),
        ("simulate architects --games 0", "from 1 to"),
        ("simulate architects --games 1.000", "is not a count"),
        ("simulate architects --games 1e30", "from 1 to"),
        ("simulate architects --seed -1", "--seed"),
        ("simulate architects --workers 0", "--workers"),
        ("simulate architects --precision 0.002", "is in percentage points"),
        ("simulate architects --gmes 5", "--games"),
        ("simulat architects", "simulate"),
        ("balance architects --players 2-9", "not 9"),
        ("balance architects --set cat_pv=1", "did you mean 'cat_vp'"),
        ("balance architects --panel warlrod", "did you mean 'warlord'"),
        ("balance architects --tolerance 10", "such as 0.1 or 10%"),
        ("balance architects --rules absent.toml", "absent.toml: no such file"),
        ("balance architects --quick --thorough", "cannot both"),
        ("report .", "not a run folder"),
        ("report absent", "no such run folder"),
        ("replay . 0", "not a run folder"),
        ("replay architects", "a game's number or --find"),
        ("replay architects 3 --find blowout", "a game's number or --find"),
        ("replay architects --find blowuot", "did you mean 'blowout'"),
        ("replay architects --find wonder=gisa", "did you mean 'giza'"),
        ("replay architects --find seat=5", "from 1 to 4"),
        ("replay architects --find longest --find closest", "cannot both"),
        ("replay architects --find ending=exhausted --games 50", "no such game among 50"),
        ("replay architects 0 --players 2-4", "one player count"),
        ("rules architects --export rules.txt", "must end in"),
        ("bots train architects --bots random", "one scripted bot"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(refused, line, complaint):
    assert complaint in refused(line)
    assert not list(Path().iterdir())


def test_a_mistyped_run_names_the_nearest(refused, small_run):
    assert f"did you mean {small_run}?" in refused("report", small_run.with_name("smal"))
    assert f"did you mean {small_run}?" in refused("report", small_run / "seats")
    assert "from 0 to 599" in refused("replay", small_run, 600)
    assert "from 0 to 599" in refused("replay", small_run, -1)
    assert "has its own" in refused("replay --seed 1", small_run, 0)


@pytest.mark.parametrize(
    "typed", ["1M", "1000k", "1e6", "1_000_000", "1,000,000", " 1m ", 1e6, 10**6]
)
def test_spellings_of_a_million(typed):
    assert options.games(typed, 1) == 1_000_000


def test_every_command_takes_its_functions_options():
    for home, commands in ((evenhand, app), (evenhand.bots, bots_app)):
        for command in commands.registered_commands:
            function = getattr(home, command.name or command.callback.__name__)
            flags = set(inspect.signature(command.callback).parameters) - {"json"}
            assert flags == set(inspect.signature(function).parameters) - {"progress"}


def test_balance_prints_a_verdict_in_80_columns_and_writes_a_page(command, refused):
    status, out, _ = command("balance architects --games 4000 --seed 1 --bots random --out study")
    assert status == 0
    assert re.search(r"Not balanced at 4 players.*\d\. Babylon is too weak", out, re.S)
    assert max(map(len, out.splitlines())) <= 80
    assert re.search(r"Halicarnassus( +\d+[-+ ?]){6}\n", out)
    page = Path("study/report.html").read_text(encoding="utf-8")
    assert "Babylon is too weak" in page
    assert page.count("<img") > 15
    for link in re.findall(r'(?:src|href)="([^"]*)', page):
        assert link.startswith(("data:", "#")) or Path("study", link).is_file()
    assert "--overwrite" in refused("balance architects --out study")
    assert "--overwrite" in refused(
        "report --out study", evenhand.simulate("architects", games=5).files["run"]
    )


def test_json_is_one_object_with_the_contracts_rows(command, small_run, no_pages):
    tables = command("report --json --out page", small_run).json()["tables"]
    common = {"players", "bots", "games", "estimate", "low", "high"}
    judged = common | {"verdict", "simultaneous_low", "simultaneous_high"}
    assert judged | {"wonder"} <= set(tables["wonders"][0])
    assert judged | {"seat"} <= set(tables["seats"][0])
    assert common | {"token", "pick_rate"} <= set(tables["token_holders"][0])


def test_a_seed_is_chosen_and_shown(command):
    seeds = {
        re.search(r"seed\s+(\d+)", command("simulate architects --games 5").out)[1]
        for _ in range(3)
    }
    assert len(seeds) == 3


def test_rules_shows_the_components_and_exports_them(command, refused):
    status, out, _ = command("rules architects --set cat_vp=4")
    assert (status, "cat_vp=4" in out, "halicarnassus" in out) == (0, True, True)
    assert max(map(len, out.splitlines())) <= 80
    assert command("rules architects --set cat_vp=4 --export mine.toml").status == 0
    assert "mine.toml exists" in refused("rules architects --export mine.toml")
    assert evenhand.load_rules("architects", "mine.toml").changes() == {"cat_vp": 4}


def test_long_work_shows_the_time_left_on_standard_error(monkeypatch, command):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_LINE_SECONDS", 0)
    monkeypatch.setattr(progress, "_TICK", 0.001)
    outcome = command("simulate architects --games 45k --workers 1 --json")
    assert outcome.json()["game"] == "architects"
    assert re.search(r"Playing: \d+%, about \d+ s left", outcome.err)


def test_help_imports_nothing_heavy():
    script = "import sys; from evenhand import cli; cli.run(['--help']); print(*sys.modules)"
    out = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "balance" in out
    assert not {"numba", "numpy", "pandas", "polars", "matplotlib"} & set(out.split())


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    evenhand.rules("architects", export="~/mine.toml")
    evenhand.simulate("architects", rules="~/mine.toml", games=5, out="~/run")
    assert evenhand.open_run("~/run").games == 5
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_two_bots_may_not_share_a_name(refused):
    for folder, slip in (("a", 0.1), ("b", 0.2)):
        Path(folder).mkdir()
        Path(folder, "mine.toml").write_text(f"slip = {slip}")
    assert "two different bots" in refused(
        "balance architects --bots a/mine.toml --panel b/mine.toml"
    )
