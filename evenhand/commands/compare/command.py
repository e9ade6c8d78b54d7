"""`compare`: drafts side by side, playing only what is not stored."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, verdict_table
from evenhand.analysis.tables import Tables, stack, tables_where
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tables.versions import judged_again, version_row
from evenhand.commands.compare.versions import Version, read_sources, versions_of
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.experiments import pick_prices
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.checks import check_bots
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.jobs import play_for_wins
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.reports import compare as compare_report
from evenhand.reports.common.rule_changes import edit_text, value_in
from evenhand.reports.common.study_info import StudyInfo, stale_notices
from evenhand.reports.render.document import Command
from evenhand.requests.studies import CompareRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import typed_game
from evenhand.sim.rules.export import complete_text
from evenhand.sim.rules.ruleset import without_defaults
from evenhand.sim.scenarios.bots import RANDOM, STANDARD, Bot, bot_names
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import toml_text
from evenhand.study import options
from evenhand.study.command_lines import command_line
from evenhand.study.stored_sums import sums_of_run
from evenhand.study.study import Study, study_command

# The default for --games, as a share of `usual_games`.
_SHARE = 0.25
# Picks are priced on as many games as `balance` would use with this many times --games.
_PRICE_FACTOR = 4


@dataclass
class _Table:
    """One version at one table size."""

    version: Version
    scenario: Scenario
    least_games: int

    @property
    def why_unused(self) -> str:
        """Why this table's stored games cannot be used. Empty if they can, or there are none."""
        if not (stored := self.version.stored.get(self.scenario.players)):
            return ""
        if self.version.why_unused:
            return self.version.why_unused
        if stored.bots_label != self.scenario.bots_label:
            return f"are between {stored.bots_label} bots"
        if stored.bots_digest is None and stored.bots_label != RANDOM.name:
            return f"do not record how {stored.bots_label} played then"
        if stored.bots_digest not in (None, self.scenario.bots_digest):
            return f"were played before {stored.bots_label} was changed"
        return "are fewer than --games" if stored.games < self.least_games else ""

    @property
    def is_stored(self) -> bool:
        return self.scenario.players in self.version.stored and not self.why_unused

    def stored_tables(self, executor: Executor, tolerance: float) -> Tables:
        if not self.is_stored:
            return {}
        if run := self.version.run:
            with executor.task("Reading", run.games * run.scenario.players):
                return win_tables(run.scenario, sums_of_run(executor, run), tolerance)
        own = {n: t[t["players"] == self.scenario.players] for n, t in self.version.tables.items()}
        return judged_again({name: table for name, table in own.items() if len(table)}, tolerance)


def _sizes(game: GameSpec, versions: list[Version]) -> list[int]:
    """The table sizes with stored games, or else all; but only those every version can seat."""
    most = min(game.rules.most_seats(version.rules.model) for version in versions)
    stored = [
        n for n in game.rules.player_counts if any(n in version.stored for version in versions)
    ]
    return [size for size in stored or game.rules.player_counts if size <= most]


def _usual_bots(game: GameSpec, versions: list[Version]) -> str:
    """The stored games' bot, if they all share one of the game's own; otherwise `standard`."""
    labels = {each.bots_label for version in versions for each in version.stored.values()}
    return labels.pop() if len(labels) == 1 and labels <= set(bot_names(game)) else STANDARD


def _tables_of(
    version: Version, bots: list[Bot], sizes: list[int], seed: int, least: int
) -> list[_Table]:
    try:
        scenarios = options.scenarios(version.rules, sizes, bots, None, seed)
    except InputError as error:
        raise InputError(f"{version.name}: {error}") from None
    return [_Table(version, scenario, least) for scenario in scenarios]


def _measure(
    executor: Executor, own: list[_Table], games: int, tolerance: float
) -> tuple[Tables, list[Scenario]]:
    """One version's tables, and the scenarios that had to be played for them."""
    scenarios = [table.scenario for table in own]
    bots = [prepare_bot(executor, bot, scenarios) for bot in scenarios[0].bots]
    scenarios = [replace(scenario, bots=bots) for scenario in scenarios]
    for table, scenario in zip(own, scenarios, strict=True):
        table.scenario = scenario  # stored games were played by bots that had learned the rules
    found = [table.stored_tables(executor, tolerance) for table in own]
    count = min(games, pick_prices.price_games(_PRICE_FACTOR * games))
    unplayed = [n for n, tables in enumerate(found) if not tables]
    unpriced = [
        n
        for n, t in enumerate(found)
        if VERDICTS not in t and pick_prices.can_price(own[n].scenario, count)
    ]
    if unplayed or unpriced:
        executor.compile_engine(scenarios[0])
        executor.compile_experiments(scenarios[0])
    batches = [Batch(MAIN, play_for_wins, scenarios[n], games) for n in unplayed]
    batches += [pick_prices.price_batch(scenarios[n], count) for n in unpriced]
    played = iter(executor.play(f"Playing {own[0].version.name}", batches))
    for n in unplayed:
        found[n] |= win_tables(scenarios[n], next(played), tolerance)
    for n in unpriced:
        found[n][VERDICTS] = verdict_table(scenarios[n], count, next(played))
    if scenarios[0].game.rules.picks_are_cards:
        with executor.task("Judging the cards"):
            for tables, scenario in zip(found, scenarios, strict=True):
                tables[VERDICTS] = judge_cards(executor, scenario, games)
    tables = check_bots(executor, scenarios, stack(found), tolerance)
    rows = (version_row(tables_where(tables, players=each.players)) for each in scenarios)
    tables["versions"] = pd.concat(rows, ignore_index=True).assign(
        stored=[t.is_stored for t in own]
    )
    for each in tables.values():
        each.insert(2, "version", own[0].version.name)
    return tables, [scenarios[n] for n in unplayed]


def _changes(game: GameSpec, versions: list[Version]) -> pd.DataFrame:
    rows = []
    for old, new in pairwise(versions):
        for key, value in without_defaults(new.rules, new.rules.changes(old.rules)).items():
            before = value_in(old.rules, key)
            values = ("" if each is None else toml_text(each) for each in (before, value))
            rows.append((new.name, key, *values, edit_text(game, key, before, value)))
    return pd.DataFrame(rows, columns=["version", "key", "before", "after", "change"])


def _notices(by_version: list[list[_Table]]) -> list[str]:
    unused, on_rules, stale = [], [], []
    for tables in by_version:
        name, rules = tables[0].version.name, tables[0].version.rules
        unused += [
            f"The stored games of {name} {table.why_unused}, so they were not used."
            for table in tables
            if table.why_unused
        ]
        on_rules += [f"{name}: {notice}" for notice in rules.notices]
        fixed_bots = [bot for bot in tables[0].scenario.bots if not bot.adapts]
        scenarios = [table.scenario for table in tables]
        stale += [f"{name}: {notice}" for notice in stale_notices(fixed_bots, scenarios)]
    return unused + on_rules + stale


@study_command(CompareRequest)
def compare(study: Study[CompareRequest]) -> Result:
    """Set versions of a game side by side, and say what changed from each to the next.

    Stored games are used where they fit, and only the rest is played. A rules file is read alone,
    on top of the published game. A version can also be the result of `simulate` or `balance`, or
    rules from `load_rules`.
    """
    request, game = study.request, study.game
    tolerance = options.tolerance(request.tolerance)
    sources = study.read("versions", partial(read_sources, game, request.versions))
    versions = versions_of(game, sources)
    sizes = study.sizes(_sizes(game, versions))
    bots = study.bots(request.bots or None, _usual_bots(game, versions))
    games = options.games(request.games, round(_SHARE * game.scale.usual_games))
    least = 0 if request.games is None else games
    by_version = [_tables_of(each, bots, sizes, study.seed, least) for each in versions]
    study.claim_report()

    parts, played = [], 0
    last_played: list[Scenario] = []
    for own in by_version:
        tables, unstored = _measure(study.executor, own, games, tolerance)
        parts.append(tables)
        played += games * len(unstored)
        last_played = unstored or last_played
    tables = stack(parts) | {"changes": _changes(game, versions)}

    notices = (weak_bot_warnings(last_played) if last_played else []) + _notices(by_version)
    places = [
        each.place or study.copies.add(f"{each.name}.toml", complete_text(each.rules).encode())
        for each in versions
    ]
    given = {
        "games": request.games,
        "bots": request.bots,
        "seed": study.seed,
        "tolerance": tolerance,
    }
    again = command_line(
        "compare",
        typed_game(game),
        *places,
        players=sizes,
        **study.copies.substitute("compare", given),
    )
    info = StudyInfo([t.scenario for t in by_version[0]], played, tolerance, notices, again)
    steps = []
    if not versions[-1].place:
        line = command_line(
            "balance", typed_game(game), rules=places[-1], tolerance=tolerance, brief=True
        )
        steps.append(Command(f"Study {versions[-1].name} in full, with a brief", line))
    rules = {each.name: each.rules for each in versions}
    return study.finish(tables, compare_report.document(info, tables, rules, steps))
