"""Lift each suspected cause in turn, on the same games, for the subjects that are off."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, Tables, stack
from evenhand.analysis.tables.causes import cause_table, count_sums, count_table, off_subjects
from evenhand.analysis.tables.paired import paired_sums, paired_tables
from evenhand.execution.executor import Workbench, batch_of
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import outcomes_of, play_outcomes
from evenhand.sim.scenarios.scenario import Scenario

# A part of the study's games, but so many if it has as many.
_SHARE, _ENOUGH = 0.1, 4000
# Subjects were chosen on the main games, so their causes are measured on others.
_SEED = 3


def _without_parts(scenario: Scenario) -> dict[str, dict[str, Any]]:
    """Each part made ordinary for all dealt items at once."""
    changes: dict[str, dict[str, Any]] = {}
    for item in scenario.dealt_items:
        for part, own in scenario.game.experiments.without_each_part(
            scenario.rules.model, item
        ).items():
            changes.setdefault(part, {}).update(own)
    return changes


def _play(scenario: Scenario, games: range, arms: dict[str, Scenario]) -> Sums:
    rows = play_games(scenario, games)
    before = outcomes_of(scenario, games, rows)
    paired = nested(
        (cause, paired_sums(scenario, arm, before, play_outcomes(arm, games)))
        for cause, arm in arms.items()
    )
    return {**count_sums(scenario, rows), **paired}


@dataclass
class _Inquiry:
    """At one table size."""

    scenario: Scenario
    off: dict[tuple[Kind, object], int]

    def __post_init__(self) -> None:
        scenario, self.arms = self.scenario, dict[str, Scenario]()
        reliefs = (
            scenario.game.experiments.counterfactuals(scenario.rules.model) if self.off else {}
        )
        changes = {cause: relief.changes for cause, relief in reliefs.items()}
        if any(kind is Kind.DEALT for kind, _ in self.off):
            changes |= _without_parts(scenario)
        for cause, own in changes.items():
            with suppress(InputError):  # rules at a limit leave no room for some reliefs
                if (arm := scenario.changed(own)).rules != scenario.rules.at(scenario.players):
                    self.arms[cause] = arm

    def tables(self, sums: Sums) -> Tables:
        relieved = {
            cause: paired_tables(self.scenario, arm, part_of(sums, cause), DEFAULT_TOLERANCE)
            for cause, arm in self.arms.items()
        }
        return {
            "causes": cause_table(self.scenario, relieved, self.off),
            "counts": count_table(self.scenario, sums, self.off),
        }


def find_causes(
    bench: Workbench, scenarios: list[Scenario], verdicts: AnyTables, games: int
) -> Tables:
    """`causes`, and the `counts` behind them. `games` are the study's, at each table size."""
    every = [_Inquiry(s.on_fresh_seed(_SEED), off_subjects(verdicts, s.players)) for s in scenarios]
    if not (inquiries := [each for each in every if each.arms]):
        return {"causes": cause_table(scenarios[0], {}, {})}
    count = side_games(games, _SHARE, _ENOUGH)
    batches = [
        batch_of(partial(_play, arms=each.arms), each.scenario, count, 1 + len(each.arms))
        for each in inquiries
    ]
    return stack(map(_Inquiry.tables, inquiries, bench.play_all("Looking for causes", batches)))
