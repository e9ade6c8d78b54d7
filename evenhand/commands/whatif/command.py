"""`whatif`: variants against one baseline, on paired seeds."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any

from more_itertools import always_iterable, nth

from evenhand.analysis.findings.whatif import nearest_to_fair, outcomes
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.paired import (
    paired_sums,
    paired_tables,
    widest_change,
    widest_in_tables,
)
from evenhand.commands.whatif.picks import compare_picks
from evenhand.commands.whatif.retraining import Retraining, luck_row
from evenhand.commands.whatif.variants import (
    Files,
    Tries,
    Variant,
    file_notices,
    variant_notices,
    variants_of,
)
from evenhand.execution.executor import Workbench, work_in
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.reports import whatif as whatif_report
from evenhand.reports.common.study_info import StudyInfo, precision_notices, unadapted_notices
from evenhand.reports.render.document import Command
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.driver.variants import play_variant, touched_items
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, without_defaults
from evenhand.sim.runs.logs import outcomes_of
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.command_lines import Recipe, setting_text
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

DEFAULT_PRECISION = 0.002
# Arms played in one job before its range of games is shortened to keep it brief.
_ARMS_PER_CHUNK = 3


def _play_arms(baseline: Scenario, arms: list[tuple[Scenario, list[int]]], games: range) -> Sums:
    rows = play_games(baseline, games)
    before, sums = outcomes_of(baseline, games, rows), []
    for arm, touched in arms:
        after = outcomes_of(arm, games, play_variant(arm, touched, games, rows))
        sums.append(paired_sums(baseline, arm, before, after))
    return nested(enumerate(sums))


def _arm(baseline: Scenario, variant: Variant) -> Scenario:
    try:
        return replace(baseline, rules=variant.rules, baseline=baseline.rules)
    except InputError as error:
        raise InputError(f"{variant.name}: {error}") from None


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
            tables = paired_tables(baseline, arm, part_of(sums, index), band)
            tables["variants"] = tables["variants"].assign(sweep=variant.sweep, value=variant.value)
            for table in tables.values():
                table.insert(2, "variant", variant.name)
            parts.append(tables)
        return stack(parts)

    def width_of(sums: Sums) -> float:
        return max(widest_change(baseline, arm, part_of(sums, n)) for n, arm in enumerate(arms))

    size = max(1, chunk_size(baseline) * _ARMS_PER_CHUNK // max(_ARMS_PER_CHUNK, len(sides)))
    work = work_in(baseline, len(sides))
    job = partial(_play_arms, baseline, [(arm, touched_items(baseline, arm)) for arm in arms])
    _, sums = bench.until(
        stopping, width_of, bench.running_sums(job, stopping.most, size, work), work
    )
    return tables_of(sums)


def _sides(baselines: list[Scenario], variants: list[Variant]) -> list[list[Scenario]]:
    """For each table size, the baseline and then each variant."""
    return [[base, *(_arm(base, each) for each in variants)] for base in baselines]


def _play(
    bench: Workbench,
    baselines: list[Scenario],
    variants: list[Variant],
    stopping: Stopping,
    band: float,
    retraining: Retraining | None,
    always_price: bool,
) -> Tables:
    by_size, parts = _sides(baselines, variants), []
    by_size = retraining.train(bench, by_size) if retraining else by_size
    twins = [sides.pop() for sides in by_size] if retraining else []
    work = sum(work_in(side, 1) for side in chain(*by_size, twins, twins))
    with bench.task("Playing", work * stopping.most):
        for sides, twin in zip_longest(by_size, twins):
            parts.append(own := _compare(bench, sides, variants, stopping, band))
            if twin:
                played = int(own["variants"]["games"].iloc[0])
                bench.meter.total -= work_in(twin, 2 * (stopping.most - played))
                own["training_luck"] = luck_row(bench, sides[0], twin, played, band)
    games = [int(own["variants"]["games"].iloc[0]) for own in parts]
    names = [variant.name for variant in variants]
    return stack(parts) | compare_picks(bench, by_size, names, games, always_price)


def _changes(variant: Variant, baseline: Rules) -> dict[str, Any]:
    return without_defaults(variant.rules, variant.rules.changes(baseline))


def _as_typed(
    baseline: Rules, variants: list[Variant], files: Files, tries: Tries
) -> dict[str, Any]:
    """`variant` and `try_` for a command line. What came as Python objects is spelled out."""
    named, tried = (list(always_iterable(given, (str, Mapping))) for given in (files, tries))
    if all(isinstance(entry, str | os.PathLike) for entry in [*named, *tried]):
        return {"variant": named, "try_": tried}
    changes = (_changes(each, baseline).items() for each in variants)
    spelled = [" ".join(setting_text(*change) for change in own) for own in changes if own]
    return {"variant": [], "try_": spelled}


def _confirming(recipe: Recipe, variant: Variant, file: object, band: float) -> Command:
    """A file stands for the variant only where it changed the published rules."""
    baseline, about = recipe.scenarios[0].rules, "Put that variant through the whole study"
    if file and not baseline.changes():
        return Command(
            about, recipe.line("balance", rules=file, set=None, players=None, tolerance=band)
        )
    changes = _changes(variant, baseline)
    return Command(about, recipe.changed("balance", changes, players=None, tolerance=band))


@public_command
def whatif(
    game: GameSource,
    *,
    try_: Tries = None,
    variant: Files = None,
    players: options.Players = None,
    games: options.Count | None = None,
    precision: float | str | None = None,
    retrain: bool = False,
    tokens: bool = False,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    with_: SetNames = None,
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
    """Measure what each variant changes, on the same games as the baseline.

    Without `games` or `precision` it plays until changes are known to ±0.2 percentage points.

    Args:
        try_: A variant as "KEY=VALUE ..." or a dict, or a list of them. "KEY=1,3", "KEY=0..4"
            and a `range` sweep. "NAME: KEY=VALUE" names it.
        variant: A variant as anything that `rules` takes, or a list of them.
        games: Games for each table size and variant.
        retrain: First train the bot, or let a learned one adapt, on the baseline and on each
            variant. The table `training_luck` says how far that alone moves win shares.
        tokens: Price tokens, or other picks, on both sides even if no variant changes one.
    """
    with Study("whatif", locals()) as study:
        ruleset, band = study.rules, study.tolerance
        variants, baselines = variants_of(ruleset, variant, try_), study.scenarios()
        _sides(baselines, variants)  # to refuse a variant that cannot be played
        stopping = options.study_stopping(games, precision, DEFAULT_PRECISION, baselines[0])
        compared = None if games is None else stopping.most
        retraining = Retraining.plan(baselines[0], compared) if retrain else None
        study.claim_report()
        prepared = study.prepare(baselines)
        # Every side is retrained from the same start.
        tables = _play(
            study.bench,
            baselines if retrain else prepared,
            variants,
            stopping,
            band,
            retraining,
            tokens,
        )

        played = int(tables["variants"].groupby("players")["games"].first().sum())
        notices = precision_notices(stopping.precision, widest_in_tables(tables))
        named = {each.name: each.rules for each in variants}
        notices += [said for one in variants for said in file_notices(ruleset, one, rules, with_)]
        notices += variant_notices(ruleset, variants)
        notices += [] if retrain else unadapted_notices(prepared, "the variants; --retrain lets it")
        typed = _as_typed(ruleset, variants, variant, try_)
        setting = StudyInfo(
            prepared,
            played,
            band,
            notices,
            study.reproduction(**typed),
            warnings=weak_bot_warnings(prepared),
        )
        nearest = nearest_to_fair(outcomes(tables), setting.main_players).contenders[0]
        best = list(named).index(nearest.variant)
        file = nth(typed["variant"], best)  # variants from files come first
        steps = [_confirming(study.recipe, variants[best], file, band)]
        if len(variants) > 1 and nearest.is_setback:
            steps = []
        lessons = retraining.games if retraining else 0
        document = whatif_report.document(setting, tables, named, lessons, steps)
        return study.finish(tables, document)
