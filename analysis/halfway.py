"""How often the leader at halfway goes on to win."""

from evenhand.analysis.intervals import shares
from evenhand.analysis.pricing import Numbers, effect_sums
from evenhand.analysis.sums import WIN_PARTS, Sums
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.sim.scenario import Scenario


def halfway_sums(scores: Numbers, wins: Numbers) -> Sums:
    """Seats that share the lead are averaged, so a lead that means nothing gets a fair share."""
    leads = scores == scores.max(axis=1, keepdims=True)
    return effect_sums({"leader": (wins * leads).sum(axis=1) / leads.sum(axis=1)})


def halfway_tables(scenario: Scenario, sums: Sums) -> Tables:
    table = shares(by_subject(sums, "effects", "name"), WIN_PARTS)
    return {"halfway": label_rows(table.assign(fair_share=1 / scenario.players), scenario, "who")}
