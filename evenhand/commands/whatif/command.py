"""`whatif`: variants against one baseline, on paired seeds."""

import os
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from evenhand.analysis.findings.whatif import Outcome, nearest_to_fair, outcomes, recommended
from evenhand.analysis.stats.stopping import Stopping, side_games
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.paired import (
    paired_sums,
    paired_tables,
    widest_change,
    widest_in_tables,
)
from evenhand.analysis.tables.ranking import ranking
from evenhand.commands.whatif.picks import compare_picks
from evenhand.commands.whatif.retraining import Retraining, luck_table
from evenhand.commands.whatif.variants import (
    Variant,
    file_notices,
    try_text,
    variant_notices,
    variants_of,
)
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import StandIn, check_bots, stand_in_games
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.reports import whatif as whatif_report
from evenhand.reports.common.study_info import StudyInfo, precision_notices
from evenhand.reports.render.document import Command
from evenhand.requests.studies import WhatifRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.driver.variants import play_variant, touched_items
from evenhand.sim.rules.ruleset import Rules, flat, without_defaults
from evenhand.sim.runs.logs import outcomes_of
from evenhand.sim.scenarios.bots import EXPERT, Bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import toml_text
from evenhand.study import options
from evenhand.study.study import Study, study_command

DEFAULT_PRECISION = 0.002
# With more arms than this, a job gets fewer games, so that it stays short.
_ARMS_PER_CHUNK = 3
# Strong play confirms a variant on this share of the games, or the other number if that is more.
_STRONG_SHARE, _ENOUGH_STRONG = 0.2, 20_000


def _play_arms(baseline: Scenario, games: range, arms: list[tuple[Scenario, list[int]]]) -> Sums:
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


def _half_width(baseline: Scenario, arms: list[Scenario], sums: Sums) -> float:
    return max(widest_change(baseline, arm, part_of(sums, n)) for n, arm in enumerate(arms))


def _batch(sides: list[Scenario], stopping: Stopping) -> Batch:
    baseline, *arms = sides
    return Batch(
        MAIN,
        partial(_play_arms, arms=[(arm, touched_items(baseline, arm)) for arm in arms]),
        baseline,
        stopping.most,
        plays=len(sides),
        chunk=max(1, chunk_size(baseline) * _ARMS_PER_CHUNK // max(_ARMS_PER_CHUNK, len(sides))),
        precision=stopping.precision,
        half_width=partial(_half_width, baseline, arms),
    )


def _tables(sides: list[Scenario], variants: list[Variant], sums: Sums, tolerance: float) -> Tables:
    baseline, *arms = sides
    ranks = ranking([part_of(sums, index) for index in range(len(arms))], baseline.players)
    parts = []
    for index, (arm, variant) in enumerate(zip(arms, variants, strict=True)):
        tables = paired_tables(baseline, arm, part_of(sums, index), tolerance)
        tables["variants"] = tables["variants"].assign(
            **{name: ranks[name].iloc[index] for name in ranks.columns},
            sweep=variant.sweep,
            value=variant.value,
        )
        for table in tables.values():
            table.insert(2, "variant", variant.name)
        parts.append(tables)
    return stack(parts)


def _sides(baselines: list[Scenario], variants: list[Variant]) -> list[list[Scenario]]:
    """For each table size, the baseline and then each variant."""
    return [[base, *(_arm(base, each) for each in variants)] for base in baselines]


def _played_by(stand_in: StandIn, by_size: list[list[Scenario]]) -> list[list[Scenario]]:
    return [list(map(stand_in, sides)) for sides in by_size]


@dataclass
class _Comparison:
    """The variants, and how each set of bots compares them with the baseline."""

    executor: Executor
    variants: list[Variant]
    tolerance: float
    always_prices: bool

    def wins(self, label: str, by_size: list[list[Scenario]], stops: list[Stopping]) -> Tables:
        every = self.executor.play(label, list(map(_batch, by_size, stops)))
        return stack(
            _tables(sides, self.variants, sums, self.tolerance)
            for sides, sums in zip(by_size, every, strict=True)
        )

    def picks(self, by_size: list[list[Scenario]], games: list[int]) -> Tables:
        names = [each.name for each in self.variants]
        return compare_picks(self.executor, by_size, names, games, self.always_prices)

    def again(self, by_size: list[list[Scenario]], played: list[int], stand_in: StandIn) -> Tables:
        """The study's verdicts by other bots, on fewer games. Cards have their own stand-ins."""
        stops = [Stopping(stand_in_games(games)) for games in played]
        wins = self.wins("Checking the bot", _played_by(stand_in, by_size), stops)
        if by_size[0][0].game.rules.picks_are_cards:
            return wins
        return wins | self.picks_again(by_size, played, stand_in)

    def picks_again(
        self, by_size: list[list[Scenario]], played: list[int], stand_in: StandIn
    ) -> Tables:
        return self.picks(_played_by(stand_in, by_size), list(map(stand_in_games, played)))


def _strong_bot(study: Study[WhatifRequest], baseline: Scenario) -> list[Bot]:
    """`expert`, if it is to confirm the recommended variant. Unasked, it must be ready to play."""
    is_needed = ships_expert(study.game) and not all(bot.adapts for bot in baseline.bots)
    bots = study.panel(baseline, study.request.panel, [EXPERT] if is_needed else [])
    if [bot.name for bot in bots] not in ([], [EXPERT]):
        raise InputError(
            f"--panel: a what-if takes {EXPERT} or none; to try other bots, use --bots"
        )
    return bots


def _confirmed(comparison: _Comparison, baseline: Scenario, best: Outcome, expert: Bot) -> Tables:
    """The recommended variant against the baseline, in strong play and on fresh games."""
    variants = [each for each in comparison.variants if each.name == best.variant]
    (sides,) = _sides([baseline.on_fresh_seed("strong play")], variants)
    expert = prepare_bot(comparison.executor, expert, sides)
    sides = [replace(side, bots=[expert]) for side in sides]
    stopping = Stopping(side_games(best.games, _STRONG_SHARE, _ENOUGH_STRONG))
    tables = replace(comparison, variants=variants).wins("Confirming", [sides], [stopping])
    return {f"{EXPERT}_{name}": table for name, table in tables.items()}


def _changes(variant: Variant, baseline: Rules) -> dict[str, Any]:
    return without_defaults(variant.rules, variant.rules.changes(baseline))


def _as_typed(request: WhatifRequest, baseline: Rules, variants: list[Variant]) -> dict[str, Any]:
    """`variant` and `try_` for a command line. What came as Python objects is spelled out."""
    files, tries = (
        options.as_list(request.variant),
        list(map(try_text, options.as_list(request.try_))),
    )
    if all(isinstance(file, str | os.PathLike) for file in files):
        return {"variant": files, "try_": tries}
    spelled = []
    for variant in variants[: len(files)]:
        # A variant that changes nothing still needs a setting.
        changes = _changes(variant, baseline) or dict(islice(flat(baseline).items(), 1))
        spelled.append(f"{toml_text(variant.name)}: {try_text(changes)}")
    return {"variant": [], "try_": spelled + tries}


def _read_variants(request: WhatifRequest, baseline: Rules) -> tuple[list[Variant], list[str]]:
    """The requested variants, and the notices about them."""
    variants = variants_of(baseline, request.variant, request.try_)
    notices = [
        notice
        for each in variants
        for notice in file_notices(baseline, each, request.rules, request.with_)
    ]
    return variants, notices + variant_notices(baseline, variants)


def _next_steps(
    study: Study[WhatifRequest], info: StudyInfo, tables: Tables, variants: list[Variant]
) -> list[Command]:
    found = outcomes(study.game, tables)
    nearest = recommended(found, info.main_players)
    nearest = nearest or nearest_to_fair(found, info.main_players).contenders[0]
    if len(variants) > 1 and (nearest.is_setback or nearest.spoiled_cards):
        return []
    best = next(each for each in variants if each.name == nearest.variant)
    lines, common = study.command_lines, {"players": None, "tolerance": info.tolerance}
    # The variant's file reproduces it only if the baseline is the published rules.
    if isinstance(best.file, str | os.PathLike) and not study.rules.changes():
        line = lines.line("balance", rules=best.file, set=None, **common)
    else:
        line = lines.changed("balance", _changes(best, study.rules), **common)
    return [Command("Put that variant through the whole study", line)]


@study_command(WhatifRequest)
def whatif(study: Study[WhatifRequest]) -> Result:
    """Measure what each variant changes, on the same games as the baseline.

    Without `games` or `precision` it plays until changes are known to ±0.2 percentage points.
    `try_` also takes dicts, in which a `range` sweeps, and `variant` anything that `rules` takes.
    With `retrain`, the table `training_luck` says how far training alone moves win shares.
    """
    request, tolerance = study.request, options.tolerance(study.request.tolerance)
    variants, notices = study.read("variants", partial(_read_variants, request, study.rules))
    baselines = study.scenarios()
    by_size = _sides(baselines, variants)  # which refuses a variant that cannot be played
    stopping = options.study_stopping(
        request.games, request.precision, DEFAULT_PRECISION, baselines[0]
    )
    compared = None if request.games is None else stopping.most
    retraining = Retraining.plan(baselines[0], compared) if request.retrain else None
    strong = _strong_bot(study, baselines[0])
    study.claim_report()

    arms = [] if retraining else [arm for _, *own in by_size for arm in own]
    baselines, executor = study.prepare(baselines, arms), study.executor
    if retraining:  # every side starts from the same bot, as it was before it was prepared
        by_size, repeats = retraining.train(executor, by_size)
    else:
        by_size = _sides(baselines, variants)
    comparison = _Comparison(executor, variants, tolerance, request.tokens)
    tables = comparison.wins("Playing", by_size, [stopping] * len(by_size))
    games = list(tables["variants"].groupby("players", sort=False)["games"].first())
    if retraining:
        trained = [sides[0] for sides in by_size]
        tables["training_luck"] = luck_table(executor, trained, repeats, games, tolerance)
    named = {each.name: each.rules for each in variants}
    tables |= comparison.picks(by_size, games)
    # Before the checks, which widen an interval where two bots differ.
    notices = precision_notices(stopping.precision, widest_in_tables(tables)) + notices
    again = partial(comparison.again, by_size, games)
    cards_again = partial(comparison.picks_again, by_size, games)
    every_side = [side for sides in by_size for side in sides]
    tables = check_bots(executor, every_side, tables, tolerance, again, cards_again)

    info = StudyInfo(
        baselines,
        sum(games),
        tolerance,
        notices,
        study.reproduction(**_as_typed(request, study.rules, variants)),
        warnings=weak_bot_warnings(baselines),
    )
    if strong and (best := recommended(outcomes(study.game, tables), info.main_players)):
        baseline = next(each for each in baselines if each.players == best.players)
        tables |= _confirmed(comparison, baseline, best, strong[0])
    steps = _next_steps(study, info, tables, variants)
    training_games = retraining.games if retraining else 0
    return study.finish(tables, whatif_report.document(info, tables, named, training_games, steps))
