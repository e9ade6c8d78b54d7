"""`whatif`: variants against one baseline, on paired seeds."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from evenhand.analysis.findings.whatif import nearest_to_fair, outcomes
from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.nouns import SEATED, with_nouns
from evenhand.analysis.paired import paired_sums, paired_tables
from evenhand.analysis.stopping import Stopping, widest
from evenhand.analysis.sums import Sums
from evenhand.analysis.tables import Tables, stack
from evenhand.reports import whatif as whatif_report
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting, precision_notices
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import listed
from evenhand.sim.bots import fitting
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, load_rules
from evenhand.sim.runs.logs import play_outcomes
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.recipes import Recipe, setting_text
from evenhand.studies.shared.result import Result, page_path, write_report
from evenhand.studies.shared.training import check_trainable, trained_weights
from evenhand.studies.shared.workbench import Workbench, work_in
from evenhand.studies.whatif.variants import Files, Tries, Variant, variant_notices, variants_of

DEFAULT_PRECISION = 0.002
# With `games`, each arm trains on this many times as many, up to the usual amount.
_TRAINING_FACTOR = 10
_TRAINING_SEED = 1
_MOST_UNDONE = 5
# Arms played in one job before its range of games is shortened to keep it brief.
_ARMS_PER_CHUNK = 3


def _play_arms(baseline: Scenario, arms: list[Scenario], games: range) -> Sums:
    before = play_outcomes(baseline, games)
    return {
        f"{index}/{name}": frame
        for index, arm in enumerate(arms)
        for name, frame in paired_sums(baseline, arm, before, play_outcomes(arm, games)).items()
    }


def _arm(baseline: Scenario, variant: Variant) -> Scenario:
    try:
        return replace(baseline, rules=variant.rules, baseline=baseline.rules)
    except InputError as error:
        raise InputError(f"{variant.name}: {error}") from None


def _undone(baseline: Rules, variant: Rules) -> list[str]:
    """A complete file replaces the baseline, which may not be what was meant."""
    return [key for key in baseline.changes() if key not in variant.changes()][:_MOST_UNDONE]


def _retrain(bench: Workbench, scenario: Scenario, games: int) -> Scenario:
    """Every arm trains on the same seed, so that equal rules get equal bots."""
    weights = trained_weights(bench, scenario.on_fresh_seed(_TRAINING_SEED), games)
    return replace(scenario, bots=[replace(scenario.bots[0], weights=weights, players={})])


def _compare(
    bench: Workbench,
    sides: list[Scenario],
    variants: list[Variant],
    stopping: Stopping,
    band: float,
) -> Tables:
    baseline, *arms = sides

    def tables_of(sums: Sums) -> Tables:
        parts = []
        for index, (arm, variant) in enumerate(zip(arms, variants, strict=True)):
            own = {name.removeprefix(f"{index}/"): frame for name, frame in sums.items()}
            tables = paired_tables(baseline, arm, own, band)
            tables["variants"] = tables["variants"].assign(sweep=variant.sweep, value=variant.value)
            for table in tables.values():
                table.insert(2, "variant", variant.name)
            parts.append(tables)
        return stack(parts)

    size = max(1, chunk_size(baseline) * _ARMS_PER_CHUNK // max(_ARMS_PER_CHUNK, len(sides)))
    work = work_in(baseline, len(sides))
    running = bench.running_sums(partial(_play_arms, baseline, arms), stopping.most, size, work)
    _, sums = bench.until(stopping, lambda sums: _width(tables_of(sums)), running, work)
    return tables_of(sums)


def _width(tables: Tables) -> float:
    """What is in one arm only has no change to measure."""
    return widest(tables[kind.table].dropna(subset="estimate") for kind in SEATED)


def _as_typed(
    baseline: Rules, variants: list[Variant], files: Files, tries: Tries
) -> dict[str, Any]:
    """`variant` and `try_` for a command line. What came as Python objects is spelled out."""
    named = [files] if isinstance(files, str | os.PathLike | Rules | Mapping) else files or []
    tried = [tries] if isinstance(tries, str | Mapping) else tries or []
    if all(isinstance(entry, str | os.PathLike) for entry in [*named, *tried]):
        return {"variant": named, "try_": tried}
    changes = (each.rules.changes(baseline).items() for each in variants)
    return {"try_": [" ".join(setting_text(*change) for change in own) for own in changes if own]}


def _confirming(recipe: Recipe, variant: Variant, file: object, band: float) -> Command:
    """A file stands for the variant only where it changed the published rules."""
    baseline, about = recipe.scenarios[0].rules, "Put that variant through the whole study"
    if file and not baseline.changes():
        return Command(
            about, recipe.line("balance", rules=file, set=None, players=None, tolerance=band)
        )
    changes = variant.rules.changes(baseline)
    return Command(about, recipe.changed("balance", changes, players=None, tolerance=band))


def whatif(
    game: str,
    *,
    try_: Tries = None,
    variant: Files = None,
    players: options.Players = None,
    games: options.Count | None = None,
    precision: float | str | None = None,
    retrain: bool = False,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Measure what each variant changes. `try_` is `--try`: "KEY=VALUE ..." or a dict, or a list.

    Without `games` or `precision` it plays until changes are known to ±0.2 percentage points.
    """
    found, ruleset = find_game(game), load_rules(game, rules, set)
    variants = variants_of(ruleset, variant, try_)
    baselines = options.scenarios(ruleset, options.players(found, players), bots, deal, seed)
    tables_sides = [[base, *(_arm(base, each) for each in variants)] for base in baselines]
    stopping = options.study_stopping(games, precision, DEFAULT_PRECISION, baselines[0])
    band = options.tolerance(tolerance)
    bench = Workbench(found, workers, cluster, progress)
    lessons = fitting.usual_games(found)
    if games is not None:
        lessons = min(lessons, stopping.most * _TRAINING_FACTOR)
    lessons = fitting.in_whole_rounds(found, lessons)
    if retrain:
        check_trainable(baselines[0])
    path = page_path(out, found.name, "whatif", overwrite)
    bench.warm_up(baselines[0])
    if retrain:
        with bench.task(
            "Training", sum(work_in(s, lessons) for sides in tables_sides for s in sides)
        ):
            tables_sides = [[_retrain(bench, s, lessons) for s in sides] for sides in tables_sides]
    with bench.task(
        "Playing", sum(work_in(s, stopping.most) for sides in tables_sides for s in sides)
    ):
        tables = stack(_compare(bench, sides, variants, stopping, band) for sides in tables_sides)
    played = int(tables["variants"].groupby("players")["games"].first().sum())
    notices = precision_notices(stopping.precision, _width(tables))
    changes = {each.name: each.rules.changes(ruleset) for each in variants}
    notices += [
        f"{each.name} undoes the baseline's own {listed(undone)}."
        for each in variants
        if each.from_file and (undone := _undone(ruleset, each.rules))
    ]
    notices += variant_notices(ruleset, variants)
    recipe, typed = Recipe(baselines, rules, set, bots), _as_typed(ruleset, variants, variant, try_)
    budget = {"games": games, "precision": precision, "retrain": retrain}
    again = recipe.line("whatif", **typed, **budget, tolerance=band, seed=recipe.seed)
    setting = Setting(baselines, played, band, notices, again)
    nearest = nearest_to_fair(outcomes(tables), setting.main_players).contenders[0]
    best = list(changes).index(nearest.variant)
    # Variants from files come first.
    steps = [
        _confirming(
            recipe, variants[best], dict(enumerate(typed.get("variant", []))).get(best), band
        )
    ]
    document = whatif_report.document(setting, tables, changes, lessons if retrain else 0, steps)
    return write_report(
        Result(found.name, with_nouns(found, tables), document, recipe.seed), path, "whatif"
    )
