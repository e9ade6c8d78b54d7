"""Bring cards within their fair costs, one at a time, and keep only the edits that harm nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from evenhand.analysis.findings.card_patches import Harm, LeftAlone, harm_of
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.problems import Outcome, Problem
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.intervals import FAIR, STRONG
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import report_tables
from evenhand.analysis.tables.trust import TRUST
from evenhand.analysis.tuning.remedies import edits_of, remedy_tables
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.fair_costs import CostSearch
from evenhand.experiments.cards.verdicts import cards_of, judge_cards
from evenhand.experiments.checks import check_bots
from evenhand.experiments.jobs import play_for_report
from evenhand.experiments.tuning.patches import under
from evenhand.sim.rules.ruleset import Rules, change_rules, flat, published
from evenhand.sim.scenarios.scenario import Scenario

Costs = dict[str, int]

# Win shares and the length take this share of the games, or the other number if that is more.
_SHARE, _ENOUGH = 0.15, 4000
_KEPT = ("dealt", "seats", "length", "endings")


def cost_keys(scenarios: Sequence[Scenario]) -> list[str]:
    """The keys of the costs of the cards that get verdicts."""
    cards = (card for scenario in scenarios for card in cards_of(scenario).values())
    return list(dict.fromkeys(c.cost_key for c in cards if c.cost is not None and not c.is_basic))


@dataclass
class CardTuner:
    executor: Executor
    # The baseline at each table size.
    scenarios: list[Scenario]
    # The costs that it may edit.
    keys: Collection[str]
    games: int
    tolerance: float
    # Each card that is off and keeps its cost, and why.
    left_alone: list[LeftAlone] = field(default_factory=list)

    def rules(self, costs: Costs) -> Rules:
        """A cost that is set apart for some table size changes there too."""
        rules = self.scenarios[0].rules
        sized = {
            rules.deciding_key(key, s.players): costs[key] for key in costs for s in self.scenarios
        }
        common = {key: cost for key, cost in costs.items() if key in flat(rules.common)}
        return change_rules(rules, set=common | sized)

    def _patched(self, costs: Costs) -> list[Scenario]:
        rules = self.rules(costs)
        return [under(base, rules) for base in self.scenarios]

    def _measure(self, costs: Costs, name: str) -> Tables:
        tables, count = self._patched(costs), side_games(self.games, _SHARE, _ENOUGH)
        played = self.executor.play(
            "Tuning", [Batch(name, play_for_report, t, count) for t in tables]
        )
        parts = []
        for table, sums in zip(tables, played, strict=True):
            own = report_tables(table, sums, self.tolerance)
            cards = judge_cards(self.executor, table, self.games, name=name)
            parts.append({key: own[key] for key in _KEPT if key in own} | {VERDICTS: cards})
        return stack(parts)

    def _harm(self, costs: Costs, before: Tables, after: Tables) -> Harm:
        """A game is entitled to its published length, so costs that go back may change that."""
        table = self.scenarios[0]
        usual, now = flat(published(table.game)), flat(table.rules.at(table.players))
        goes_back = all(
            key in usual
            and key in now
            and min(usual[key], now[key]) <= cost <= max(usual[key], now[key])
            for key, cost in costs.items()
        )
        return harm_of(before, after, minds_length=not goes_back)

    def _next_problem(self, tables: Tables, done: Collection[Any]) -> Finding | None:
        """Strong cards come first, since they crowd others out."""
        off = [f for f in pick_findings(tables) if f.is_off and f.subject.name not in done]
        return max(off, key=lambda f: (f.verdict == STRONG, f.size.value / f.fair), default=None)

    def _search(self, most_edits: int) -> Costs:
        costs, done = Costs(), list[Any]()
        before = now = self._measure(costs, "searching")
        while len(costs) < most_edits and (problem := self._next_problem(now, done)):
            done.append(card := str(problem.subject.name))
            (table,) = (each for each in self._patched(costs) if each.players == problem.players)
            if cards_of(table)[card].cost_key not in self.keys:
                continue
            search = CostSearch(self.executor, table, card, self.games)
            if (fair := search.nearest_fair(problem.verdict == STRONG)) is None:
                self.left_alone.append(LeftAlone(card, (search.costs[0], search.costs[-1])))
                continue
            tried = costs | {search.key: fair}
            after = self._measure(tried, "searching")
            if harm := self._harm(tried, before, after):
                self.left_alone.append(LeftAlone(card, (fair, fair), harm))
            else:
                costs, now = tried, after
        return costs

    def _confirmed(self, costs: Costs) -> tuple[Costs, list[Tables]]:
        """The costs that harm nothing on fresh games either, their tables, and the baseline's."""
        before, costs = self._measure({}, "confirming"), dict(costs)
        cards = {c.cost_key: name for s in self.scenarios for name, c in cards_of(s).items()}
        while costs:
            after = self._measure(costs, "confirming")
            if not (harm := self._harm(costs, before, after)):
                return costs, [after, before]
            key, cost = costs.popitem()
            self.left_alone.append(LeftAlone(cards[key], (cost, cost), harm))
        return costs, [before]

    def remedy(self, problem: Problem) -> Tables:
        """The nearest fair cost of one card at the first table, tested as a patch of its own."""
        table = self.scenarios[0]
        if cards_of(table)[problem.name].cost_key not in self.keys:
            return remedy_tables(problem, Outcome.NOTHING_TO_EDIT)
        search = CostSearch(self.executor, table, problem.name, self.games)
        if (fair := search.nearest_fair(problem.worst.verdict == STRONG)) is None:
            return remedy_tables(problem)
        costs = {search.key: fair}
        before, after = (self._measure(each, "confirming") for each in ({}, costs))
        own = [each for each in pick_findings(after) if problem.has(each)]
        if not own or own[0].is_off or own[0].size.value > own[0].fair:
            return remedy_tables(problem)
        outcome = Outcome.FIXES if own[0].verdict == FAIR else Outcome.UNCONFIRMED
        if self._harm(costs, before, after):
            outcome = Outcome.HARMS
        edits = edits_of(table.rules, {table.rules.deciding_key(search.key, table.players): fair})
        return remedy_tables(problem, outcome, edits, own)

    def search(self, most_edits: int) -> tuple[Costs, Tables]:
        """The new costs, and the tables with them, as patch 1, and without them."""
        with self.executor.task("Tuning"):
            costs, sides = self._confirmed(self._search(most_edits))
            sides[0] = check_bots(self.executor, self._patched(costs), sides[0], self.tolerance)
        trust, baseline, parts = sides[0].pop(TRUST), self.scenarios[0].rules, []
        for number, (tables, own) in enumerate(zip(sides, [costs, {}], strict=False), 1):
            row = {
                "bots": self.scenarios[0].bots_label,
                "edits": len(own),
                "total_change": sum(abs(cost - baseline[key]) for key, cost in own.items()),
                "within_tolerance": not self._next_problem(tables, ()),
            }
            described = tables | {"patches": pd.DataFrame([row])}
            parts.append({name: table.assign(patch=number) for name, table in described.items()})
        edits = [(1, key, baseline[key], cost) for key, cost in costs.items()]
        columns = ["patch", "key", "before", "after"]
        return costs, stack(parts) | {"edits": pd.DataFrame(edits, columns=columns), TRUST: trust}
