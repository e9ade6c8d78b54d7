"""`compare`: drafts side by side, playing only what is not stored."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, verdict_table
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tables.versions import judged_again, version_row
from evenhand.commands.compare.versions import Source, Version, versions_of
from evenhand.execution.executor import Workbench, batch_of, play_for_wins
from evenhand.experiments import pick_prices
from evenhand.experiments.adapting import prepare_bot
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.reports import compare as compare_report
from evenhand.reports.common.rule_changes import edit_text, value_in
from evenhand.reports.common.study_info import StudyInfo, stale_notices
from evenhand.reports.render.document import Command
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import GameSource, typed_game
from evenhand.sim.rules.export import complete_text
from evenhand.sim.rules.ruleset import without_defaults
from evenhand.sim.scenarios.bots import RANDOM, STANDARD, bot_names
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import toml_text
from evenhand.study import options
from evenhand.study.command_lines import command_line
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.stored_sums import sums_of_run
from evenhand.study.study import Study

# Without --games, this part of the game's usual games.
_SHARE = 0.25
# Picks are priced as in a balance study of so many times the games.
_PRICE_FACTOR = 4


@dataclass
class _Table:
    """One version at one table size."""

    version: Version
    scenario: Scenario
    least_games: int

    @property
    def objection(self) -> str:
        """Why games that are stored for it are not used."""
        if not (stored := self.version.stored.get(self.scenario.players)):
            return ""
        if self.version.objection:
            return self.version.objection
        if stored.bots_label != self.scenario.bots_label:
            return f"are between {stored.bots_label} bots"
        if stored.bots_digest is None and stored.bots_label != RANDOM.name:
            return f"do not record how {stored.bots_label} played then"
        if stored.bots_digest not in (None, self.scenario.bots_digest):
            return f"were played before {stored.bots_label} was changed"
        return "are fewer than --games" if stored.games < self.least_games else ""

    @property
    def is_stored(self) -> bool:
        return self.scenario.players in self.version.stored and not self.objection

    def stored_tables(self, bench: Workbench, tolerance: float) -> Tables:
        if not self.is_stored:
            return {}
        if run := self.version.run:
            with bench.task("Reading", run.games * run.scenario.players):
                return win_tables(run.scenario, sums_of_run(bench, run), tolerance)
        own = {n: t[t["players"] == self.scenario.players] for n, t in self.version.tables.items()}
        return judged_again({name: table for name, table in own.items() if len(table)}, tolerance)


def _sizes(game: GameSpec, versions: list[Version]) -> list[int]:
    """Those that are stored; failing that, all that every version can seat."""
    most = min(game.rules.most_seats(version.rules.model) for version in versions)
    stored = [
        n for n in game.rules.player_counts if any(n in version.stored for version in versions)
    ]
    return [size for size in stored or game.rules.player_counts if size <= most]


def _usual_bots(game: GameSpec, versions: list[Version]) -> str:
    """Those of the stored games, if all have the same and it is one of the game's own."""
    labels = {each.bots_label for version in versions for each in version.stored.values()}
    return labels.pop() if len(labels) == 1 and labels <= set(bot_names(game)) else STANDARD


def _tables_of(
    study: Study, version: Version, bots: options.Bots, sizes: list[int], least: int
) -> list[_Table]:
    try:
        scenarios = options.scenarios(version.rules, sizes, bots, None, study.seed)
    except InputError as error:
        raise InputError(f"{version.name}: {error}") from None
    return [_Table(version, scenario, least) for scenario in scenarios]


def _fill(
    bench: Workbench, own: list[_Table], games: int, tolerance: float
) -> tuple[Tables, int, list[Scenario]]:
    """One version's tables, the games that had to be played for them, and their scenarios."""
    scenarios = [table.scenario for table in own]
    bots = [prepare_bot(bench, bot, scenarios) for bot in scenarios[0].bots]
    scenarios = [replace(scenario, bots=bots) for scenario in scenarios]
    for table, scenario in zip(own, scenarios, strict=True):
        table.scenario = scenario  # stored games were played by bots that had learned the rules
    found = [table.stored_tables(bench, tolerance) for table in own]
    count = min(games, pick_prices.price_games(_PRICE_FACTOR * games))
    unplayed = [n for n, tables in enumerate(found) if not tables]
    unpriced = [
        n
        for n, t in enumerate(found)
        if VERDICTS not in t and pick_prices.can_price(own[n].scenario, count)
    ]
    if unplayed or unpriced:
        bench.warm_up(scenarios[0])
        bench.warm_up_experiments(scenarios[0])
    batches = [batch_of(play_for_wins, scenarios[n], games) for n in unplayed]
    batches += [pick_prices.price_batch(scenarios[n], count) for n in unpriced]
    played = iter(bench.play_all(f"Playing {own[0].version.name}", batches))
    for n in unplayed:
        found[n] |= win_tables(scenarios[n], next(played), tolerance)
    for n in unpriced:
        found[n][VERDICTS] = verdict_table(scenarios[n], count, next(played))
    for table, tables in zip(own, found, strict=True):
        tables["versions"] = version_row(tables).assign(stored=table.is_stored)
    tables = stack(found)
    for each in tables.values():
        each.insert(2, "version", own[0].version.name)
    return tables, games * len(unplayed), [scenarios[n] for n in unplayed]


def _changes(game: GameSpec, versions: list[Version]) -> pd.DataFrame:
    rows = []
    for old, new in pairwise(versions):
        for key, value in without_defaults(new.rules, new.rules.changes(old.rules)).items():
            before = value_in(old.rules, key)
            values = ("" if each is None else toml_text(each) for each in (before, value))
            rows.append((new.name, key, *values, edit_text(game, key, before, value)))
    return pd.DataFrame(rows, columns=["version", "key", "before", "after", "change"])


@public_command
def compare(
    game: GameSource,
    *versions: Source | Iterable[Source],
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots | None = None,
    seed: int | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Set versions of a game side by side, and say what changed from each to the next.

    Stored games are used where they fit, and only the rest is played.

    Args:
        versions: Each is a rules file, read alone on top of the published game; a folder from
            `simulate` or `balance`, or their result; rules from `load_rules`; or "published".
        players: Table sizes: 4, "2-7" or [2, 4]. By default those that are stored, or else all.
        games: Games for each version and table size. Stored games serve if there are as many.
        bots: A bot's name or file. By default that of the stored games, or else "standard".
    """
    with Study("compare", locals()) as study:
        found, band = study.game, study.tolerance
        drafts = versions_of(found, versions)
        sizes, lineup = study.sizes(_sizes(found, drafts)), bots or _usual_bots(found, drafts)
        count = options.games(games, round(_SHARE * found.scale.usual_games))
        every = [_tables_of(study, each, lineup, sizes, count * bool(games)) for each in drafts]
        study.claim_report()
        filled = [_fill(study.bench, own, count, band) for own in every]
        tables = stack(own for own, *_ in filled) | {"changes": _changes(found, drafts)}

        notices = weak_bot_warnings(ready) if (ready := filled[-1][2]) else []
        notices += [
            f"The stored games of {table.version.name} {table.objection}, so they were not used."
            for own in every
            for table in own
            if table.objection
        ] + [f"{each.name}: {notice}" for each in drafts for notice in each.rules.notices]
        for own in every:
            fixed_bots = [bot for bot in own[0].scenario.bots if not bot.adapts]
            stale = stale_notices(fixed_bots, [table.scenario for table in own])
            notices += [f"{own[0].version.name}: {notice}" for notice in stale]
        places = [
            each.place or study.keep_input(f"{each.name}.toml", complete_text(each.rules).encode())
            for each in drafts
        ]
        given = {
            "players": sizes,
            "games": games,
            "bots": bots,
            "seed": study.seed,
            "tolerance": band,
        }
        again = command_line("compare", typed_game(found), *places, **given)
        played = sum(count for _, count, _ in filled)
        setting = StudyInfo([table.scenario for table in every[0]], played, band, notices, again)
        last = drafts[-1]
        line = command_line(
            "balance", typed_game(found), rules=places[-1], tolerance=band, brief=True
        )
        steps = [Command(f"Study {last.name} in full, with a brief", line)] * (not last.place)
        rules = {each.name: each.rules for each in drafts}
        return study.finish(tables, compare_report.document(setting, tables, rules, steps))
