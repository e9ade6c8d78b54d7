"""A verdict says no more than was played, and the commands after it follow it up."""

from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.tables import stack
from evenhand.reports.balance import robustness
from evenhand.reports.balance.opening import sentences
from evenhand.reports.common.study_info import StudyInfo
from tests.support import inner_tables, scenario

pytestmark = pytest.mark.usefixtures("no_pages")


def steps_after(**options):
    run = evenhand.simulate("trawl", players=3, games=500, seed=1, **options)
    return evenhand.report(run)._document.commands


@pytest.mark.parametrize("name", ["Big Boat", "a=b", "Bob's = best, by far"])
def test_the_suggested_fix_runs_whatever_the_name(command, name):
    rules = {"boats": {name: {"casts": 3, "tears": 1, "vp": 40}}}
    result = evenhand.balance("trawl", rules=rules, players=3, games=2000, panel="none", seed=1)
    (words,) = [step.words for step in result._document.commands if "the fix for" in step.about]
    (variant,) = command("", *words[1:], "--games", 20, "--json").json()["tables"]["variants"]
    assert name in variant["variant"]


def test_a_report_on_a_run_seeks_no_fix_and_points_to_the_study_that_does():
    assert steps_after(set="seats.1.vp=40")[0].words[1] == "balance"


def test_next_steps_keep_a_mixed_table():
    steps = steps_after(bots="random,standard,standard")
    assert steps
    assert all("--bots random,standard,standard" in " ".join(step.words) for step in steps)


def test_next_steps_say_when_they_cannot_keep_a_bot():
    Path("mine.toml").write_text("slip = 0.1")
    assert all("with standard bots" in step.about for step in steps_after(bots="mine.toml"))


def test_boats_that_were_never_dealt_are_not_called_fair():
    played = scenario(2, deal="boat=ketch,wreck", game="trawl")
    findings = BalanceFindings(played.game, inner_tables(played, 2000, 0.5))
    said = " ".join(sentences(StudyInfo([played], 2000, 0.5), findings))
    assert "Every boat dealt is fair" in said
    assert "Dinghy and Lugger were never dealt." in said


def test_a_seat_that_is_last_at_one_size_is_one_finding():
    played = [scenario(size, set="seats.2.vp=8", game="trawl") for size in (2, 3, 4)]
    findings = BalanceFindings(played[0].game, stack(inner_tables(each, 3000) for each in played))
    said = sentences(StudyInfo(played, 9000), findings)
    assert any(s.startswith("Seat 2 is too strong at 2 to 4 players") for s in said)


def test_another_bots_finding_is_told_where_the_main_verdict_is_undecided():
    played = scenario(2, game="trawl")
    ours = inner_tables(played, 10)
    tables = dict(ours)
    for name, verdicts in {"dealt": "undecided", "seats": ["strong", "undecided"]}.items():
        tables[name] = ours[name].assign(verdict="undecided", depends_on_play=False)
        theirs = ours[name].assign(bots="bold", verdict=verdicts)
        tables[f"panel_{name}"] = pd.concat([ours[name], theirs], ignore_index=True)
    (said,) = robustness.sentences(StudyInfo([played], 10), BalanceFindings(played.game, tables))
    assert "seat 1 is too strong at 2 players among bold bots" in said
