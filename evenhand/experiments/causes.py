"""Remove each suspected cause in turn, on the same games, for the subjects that are off."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, Tables, stack
from evenhand.analysis.tables.causes import cause_table, count_sums, count_table, off_subjects
from evenhand.analysis.tables.paired import paired_sums, share_changes
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import outcomes_of, play_outcomes
from evenhand.sim.scenarios.scenario import Scenario

# The experiment plays `_SHARE` of the study's games, or `_ENOUGH` if that is more, but at most all.
_SHARE, _ENOUGH = 0.1, 4000

Off = dict[tuple[Kind, object], int]


def _without_parts(scenario: Scenario) -> dict[str, dict[str, Any]]:
    """For each part, the rule changes that make it ordinary in all dealt items at once."""
    changes: dict[str, dict[str, Any]] = {}
    for item in scenario.dealt_items:
        settings = scenario.game.experiments.without_each_part(scenario.rules.model, item)
        for part, own in settings.items():
            changes.setdefault(part, {}).update(own)
    return changes


def _arms(scenario: Scenario, off: Off) -> dict[str, Scenario]:
    """For each suspected cause, the scenario without it."""
    suspects = scenario.game.experiments.counterfactuals(scenario.rules.model)
    changes, arms = {cause: each.changes for cause, each in suspects.items()}, {}
    if any(kind is Kind.DEALT for kind, _ in off):
        changes |= _without_parts(scenario)
    for cause, own in changes.items():
        with suppress(InputError):  # rules at a limit leave no room for some changes
            if (arm := scenario.changed(own)).rules != scenario.rules.at(scenario.players):
                arms[cause] = arm
    return arms


def _play(scenario: Scenario, games: range, arms: dict[str, Scenario]) -> Sums:
    rows = play_games(scenario, games)
    before, paired = outcomes_of(scenario, games, rows), []
    for cause, arm in arms.items():
        after = play_outcomes(replace(arm, seed=scenario.seed), games)
        paired.append((cause, paired_sums(scenario, arm, before, after)))
    return {**count_sums(scenario, rows), **nested(paired)}


def _tables(scenario: Scenario, off: Off, arms: dict[str, Scenario], sums: Sums) -> Tables:
    without = {
        cause: share_changes(scenario, arm, part_of(sums, cause)) for cause, arm in arms.items()
    }
    return {
        "causes": cause_table(scenario, without, off),
        "counts": count_table(scenario, sums, off),
    }


def find_causes(
    executor: Executor, scenarios: list[Scenario], verdicts: AnyTables, games: int
) -> Tables:
    """The tables `causes` and `counts`. `games` is the study's number at each table size."""
    games, batches, cases = side_games(games, _SHARE, _ENOUGH), [], []
    for scenario in scenarios:
        if (off := off_subjects(verdicts, scenario.players)) and (arms := _arms(scenario, off)):
            # Subjects were chosen on the main games, so their causes are measured on others.
            job = partial(_play, arms=arms)
            batches.append(Batch("causes", job, scenario, games, plays=1 + len(arms)))
            cases.append((scenario, off, arms))
    if not batches:
        return {"causes": cause_table(scenarios[0], {}, {})}
    played = executor.play("Looking for causes", batches)
    return stack(_tables(*case, sums) for case, sums in zip(cases, played, strict=True))
