"""Each problem in a report's opening gets its smallest fix, confirmed, or says that it has none."""

import pytest

import evenhand
from evenhand.analysis.findings.answer import Levels
from evenhand.analysis.findings.finding import Finding, Subject
from evenhand.analysis.findings.problems import Outcome, Problem, problems_at
from evenhand.analysis.stats.intervals import Estimate, Verdict
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tuning.remedies import outcome_of
from tests.authoring.making import HIKE
from tests.support import clones, column, scenario, tables_of

pytestmark = pytest.mark.usefixtures("no_pages")

NO_CHARMS = {f"charms.{name}": "remove" for name in ("compass", "flask")}


def edits_for(result, problem):
    edits = result.tables["remedy_edits"]
    return column(edits[edits["problem"] == problem], "key", "after")


def outcomes(result):
    return column(result.tables["remedies"], "problem", "outcome")


def test_a_planted_wonder_gets_one_edit_of_its_own_that_holds_at_both_levels_and_on_other_games():
    planted = clones({"wonders.olympia.stages.1.vp": 7})
    result = evenhand.balance(
        "architects", rules=planted, players=4, games=30_000, panel="expert", seed=1
    )
    (key,) = edits = edits_for(result, "olympia")
    assert key.startswith("wonders.olympia.stages.")
    rows = result.tables["remedies"].query("problem == 'olympia'")
    assert column(rows, "bots", "outcome") == {"standard": "fixes", "expert": "fixes"}
    again = tables_of(scenario(rules=planted, set=edits, seed=99), 40_000)["wonders"]
    assert column(again, "wonder")["olympia"] == pytest.approx(0.25, abs=0.025)
    assert "Fix at 4 players: Olympia, stage" in result.summary[1]


def test_the_extra_turn_is_fixed_by_the_switch_alone():
    rules = clones({"end_of_game": "turn"})
    result = evenhand.balance(
        "architects", rules=rules, players=4, games=30_000, panel="none", seed=1
    )
    assert edits_for(result, "seats") == {"end_of_game": "round"}
    assert outcomes(result) == {"seats": "fixes"}


@pytest.mark.parametrize(("key", "lead"), [("packs.red.vp", 60), ("seats.2.vp", 60)])
def test_a_lead_that_decides_every_game_is_taken_back(key, lead):
    result = evenhand.balance(HIKE, set=NO_CHARMS | {key: lead}, games=6000, panel="none", seed=1)
    problem = "red" if "red" in key else "seats"
    assert outcomes(result)[problem] == "fixes"
    fixed = NO_CHARMS | {key: lead} | edits_for(result, problem)
    again = evenhand.simulate(HIKE, set=fixed, games=20_000, seed=2).tables
    assert {*again["seats"]["verdict"], *again["packs"]["verdict"]} == {"fair"}


def test_a_rich_token_gets_fewer_vp():
    planted = {"charms.map.vp": 4, "charms.compass.vp": 4, "charms.flask.vp": 12}
    result = evenhand.balance(HIKE, set=planted, games=20_000, panel="none", seed=1)
    ((key, vp),) = edits_for(result, "flask").items()
    assert key == "charms.flask.vp" and 2 <= vp <= 6
    assert outcomes(result)["flask"] == "fixes"


def test_a_problem_that_no_number_can_fix_says_so():
    """Red's one VP wins every game, and one VP for another pack would do more than tie."""
    planted = NO_CHARMS | {"stride": 0, "packs.red.vp": 1}
    result = evenhand.balance(HIKE, set=planted, games=2000, panel="none", seed=1)
    assert edits_for(result, "red") == {"packs.red.vp": 0}
    weak = [name for name, outcome in outcomes(result).items() if outcome != "fixes"]
    assert weak and "No small fix was found" in " ".join(result.summary)


def finding(share, bots="standard", verdict=Verdict.STRONG, name="giza", margin=0.01):
    size, kind = Estimate.around(share, margin), Kind.SEAT if isinstance(name, int) else Kind.DEALT
    return Finding(Subject(kind, name), 4, bots, size, size, 0.25, verdict, size)


@pytest.mark.parametrize(
    ("everyday", "strong", "margin", "outcome"),
    [
        (0.26, 0.24, 0.01, Outcome.FIXES),
        (0.26, 0.29, 0.01, Outcome.HELPS),
        (0.26, 0.15, 0.01, Outcome.NONE),
        (0.315, 0.25, 0.01, Outcome.NONE),
        (0.25, 0.25, 0.04, Outcome.UNCONFIRMED),
        (0.25, 0.25, 0.09, Outcome.NONE),
    ],
)
def test_a_fix_must_be_clear_and_hold_at_both_levels(everyday, strong, margin, outcome):
    problem = Problem((Levels(finding(0.32), finding(0.31, "expert")),))
    after = [finding(everyday, margin=margin), finding(strong, "expert", margin=margin)]
    assert outcome_of(problem, after, 0.1) is outcome


def test_an_edit_that_puts_the_other_level_off_is_no_help():
    problem = Problem((Levels(finding(0.4), finding(0.25, "expert", Verdict.FAIR)),))
    assert outcome_of(problem, [finding(0.27), finding(0.12, "expert")], 0.1) is Outcome.NONE


def test_an_item_that_the_usual_table_size_lacks_still_has_its_place():
    result = evenhand.balance(
        HIKE, set="players.2.packs.red=remove", games=200, panel="none", seed=1
    )
    assert "pack-red" in {each.anchor for each in result._document.every_section()}


def test_seats_are_one_problem_and_one_of_both_levels_comes_before_one_of_either():
    fair = finding(0.25, verdict=Verdict.FAIR, name="rhodes")
    levels = [
        Levels(fair, finding(0.31, "expert", name="rhodes")),
        Levels(finding(0.30), finding(0.30, "expert")),
        Levels(finding(0.33, name=1), None),
        Levels(finding(0.2, verdict=Verdict.WEAK, name=4), None),
    ]
    assert [each.name for each in problems_at(levels, 4)] == ["seats", "giza", "rhodes"]
