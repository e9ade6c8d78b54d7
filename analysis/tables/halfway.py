"""How often the leader at halfway goes on to win."""

from evenhand.analysis.pricing.effects import effect_sums
from evenhand.analysis.stats.intervals import shares
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.sim.scenarios.scenario import Scenario


def halfway_sums(scores: Numbers, wins: Numbers) -> Sums:
    """Sum the halfway leader's wins. Tied leaders are averaged, so a full tie gets a fair share."""
    leads = scores == scores.max(axis=1, keepdims=True)
    won = (wins * leads).sum(axis=1) / leads.sum(axis=1)
    return effect_sums({"leader": won, "level": leads.all(axis=1).astype(float)})


def halfway_tables(scenario: Scenario, sums: Sums) -> Tables:
    """The leader's win share. `level` is the share of games with all scores equal at halfway."""
    both = shares(by_subject(sums, "effects", "name"), WIN_PARTS)
    fair, level = 1 / scenario.players, both["estimate"]["level"]
    table = both.loc[["leader"]].assign(fair_share=fair, level=level)
    return {"halfway": label_rows(table, scenario, "who")}
