"""`plays`, from files to findings."""

import json
from pathlib import Path

import pytest

import evenhand
from evenhand.analysis.plays.seating import Chair
from evenhand.experiments.matched_tables import matched_scenario, play_matched
from evenhand.sim.plays.anonymous import FILE, anonymous_copy
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_outcomes
from tests.analysis.plays.making import entry, export, read
from tests.support import WONDERS, column, scenario

ROOT = Path(__file__).parents[2]
SAMPLES = sorted((ROOT / "tests/analysis/plays/samples").iterdir())


def log_of(games, wonders="giza,rhodes", **options):
    """A spreadsheet of simulated games, passed off as people's."""
    played = scenario(2, seed=5, deal=f"wonder={wonders}", **options)
    seats = play_outcomes(played, range(games)).seats
    seats = seats.select("seat", "wonder", "score", play="game", winner="win_share")
    seats.write_csv("log.csv")
    return "log.csv"


def test_totals_and_no_names_anywhere(command):
    named = Path("Xiomara.csv")
    named.write_text("play,player,wonder,score,Quentin\nZoli's,A,Xiomara,380,x\nZoli's,B,,20,\n")
    said = command("plays architects --games 100 --seed 1 --out page --json", *SAMPLES, named)
    result = said.json()
    assert (result["plays_read"], result["plays_used"], result["scores_used"]) == (16, 7, 11)
    assert result["mean_score"] == pytest.approx((74.5 + 49 + 103 + 77 + 400) / 11)
    tables = result["tables"]
    assert sum(row["plays"] for row in tables["set_aside"]) == 16 - 7
    assert [row["file"] for row in tables["doubts"] if "mistyped" in row["doubt"]] == [4]
    assert {row["source"]: row["estimate"] for row in tables["points"]}["stages"] == 20.5
    assert any(line.startswith("Too few plays to judge wonders") for line in result["summary"])
    written = [path.read_text("utf-8") for path in Path("page").rglob("*.*")]
    # Pictures are encoded, and hold any few letters by chance.
    words = {
        word.lower()
        for text in [said.out, said.err, *written]
        for word in text.split()
        if len(word) < 200
    }
    assert not [word for word in words for name in ("zol", "quentin", "xiomara") if name in word]


def test_bots_own_games_agree_with_the_simulation(no_pages):
    result = evenhand.plays("architects", log_of(400), games=100, seed=1)
    for name in ("scores", "wonders", "wonder_scores", "seats"):
        assert set(result.tables[name]["agreement"]) == {"within chance"}
    assert "Every seat won about as often as in the simulation." in result.summary
    needed = result.tables["needed"].query("subject == 'seat'")
    # (2.241 * 0.5 + 0.842 * sqrt(0.25 - gap^2))^2 / gap^2 is 235 and 948, rounded up.
    assert column(needed, "gap", "needed") == {0.1: 240, 0.05: 950}
    assert list(needed["enough"]) == [True, False]


def test_a_planted_house_rule_shows(no_pages):
    log = log_of(120, set={"wonders.giza.stages.1.vp": 16})
    result = evenhand.plays("architects", [log], games=100, seed=1)
    assert column(result.tables["wonders"], "wonder", "agreement") == {
        "giza": "higher",
        "rhodes": "lower",
    }
    assert column(result.tables["scores"], "measure", "agreement")["score"] == "higher"
    assert any(line.startswith("Wins by wonder, Giza") for line in result.summary)
    assert result._document.answer.startswith(
        "Your plays differ from the bots' in scores and wonders"
    )
    assert "Wonder" in [table.header[0] for table in result._document.terminal_tables]


def test_a_few_plays_either_show_a_gap_or_are_too_few(no_pages):
    log = log_of(12, set={"wonders.giza.stages.1.vp": 90})
    said = " ".join(evenhand.plays("architects", log, games=300, seed=1).summary)
    assert "Wins by wonder, Giza" in said
    assert "Too few plays to judge wonders" not in said
    assert "more than chance explains" in said
    assert "Too few plays to judge scores" not in said
    assert "Too few plays to judge seats" in said


def test_each_player_follows_their_wonder_or_seat():
    base = scenario(3, set={"seats.2.vp": 20, "wonders.giza.stages.1.vp": 0})
    seating = (Chair("giza", 3), Chair("", 2), Chair("", 0))
    games = play_matched(matched_scenario(base, seating), seating, range(50))
    assert games["vp_seat"].tolist() == [[0, 20, 0]] * 50
    seating = (Chair("giza", 0), Chair("", 0), Chair("", 0))
    scenario_ = matched_scenario(base, seating)
    giza = play_outcomes(scenario_, range(50)).seats.filter(wonder="giza")["score"]
    assert play_matched(scenario_, seating, range(50))["score"][:, 0].tolist() == giza.to_list()


def test_the_example_whatever_the_order_of_rows_and_the_workers(no_pages):
    example = ROOT / "examples/plays/game-nights.csv"
    title, header, *rows = example.read_text("utf-8").splitlines()
    Path("turned.csv").write_text("\n".join([title, header, *reversed(rows)]), "utf-8")
    one = evenhand.plays("architects", example, games=50, seed=3, workers=1)
    other = evenhand.plays("architects", "turned.csv", games=50, seed=3, workers=2)
    assert (one.plays_used, one.scores_used) == (5, 12)
    assert all(one.tables[name].equals(other.tables[name]) for name in ("scores", "wonders"))


def test_a_game_whose_deal_people_do_not_log(monkeypatch):
    monkeypatch.setattr(find_game("architects").plays, "dealt_is_logged", False)
    Path("log.csv").write_text("play,seat,role,score\n1,1,Red,-6\n1,2,Red,20-4\n")
    result = evenhand.plays("architects", "log.csv", games=50, seed=1)
    assert result.mean_score == 5
    assert column(result.tables["seats"], "seat") == {1: 0, 2: 1}
    assert "wonder" not in " ".join([*result.summary, *result.tables])


def test_nothing_usable_is_said_plainly(command):
    Path("solo.csv").write_text("play,score\n1,30\n")
    result = json.loads(command("plays architects solo.csv --json").out)
    assert (result["plays_used"], result["mean_score"]) == (0, None)
    assert "no usable play" in result["summary"][-1]


def test_bad_input_writes_nothing(refused):
    assert "no such file" in refused("plays architects absent.json")
    assert "at most 1,000,000" in refused("plays architects --games 2M", SAMPLES[0])
    assert not Path("out").exists()


def test_plays_with_medals_are_set_beside_games_with_medals(no_pages):
    rows = [
        {"templateId": "wonder", "scores": {"a": "30", "b": "21"}},
        {"templateId": "medals", "scores": {"a": "8", "b": "4"}},
    ]
    players = [{"metaData": {"scoreUuid": key}} for key in "ab"]
    log = export("a.json", entry("a", *players, scoresheet={"groups": [{"rows": rows}]}))
    assert evenhand.plays("architects", log, games=200, seed=1).plays_used == 0
    result = evenhand.plays("architects", log, with_="medals", games=200, seed=1)
    assert result.mean_score == 31.5
    points = result.tables["points"]
    assert column(points, "source")["medals"] == 6
    assert 0 < column(points, "source", "simulated")["medals"] <= 4
    subject = TargetGame(find_game("architects"), WONDERS, ["medals"])
    Path(FILE).write_bytes(anonymous_copy(subject, read(log, expansions=["medals"])))
    again = evenhand.plays("architects", FILE, with_="medals", games=200, seed=1)
    assert again.tables["points"].equals(points)


def test_the_lowest_score_wins_a_game_of_penalties(no_pages):
    Path("log.csv").write_text("play,seat,score\n1,1,150\n1,2,170\n2,2,180\n2,1,160\n")
    penalties = {"seats.1.vp": -200, "seats.2.vp": -200}
    result = evenhand.plays("architects", "log.csv", set=penalties, games=50, seed=1)
    assert column(result.tables["seats"], "seat", "plays_won") == {1: 2, 2: 0}
    assert result.mean_score == -165
