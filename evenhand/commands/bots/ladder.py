"""`bots ladder`: how strong the bots are, and how they play."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, cycle, islice

from evenhand.analysis.stats.sums import merge
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.bots import habit_table, strength_table
from evenhand.execution.executor import Workbench, work_in
from evenhand.experiments.matches import alone, play_match
from evenhand.reports import bots as bots_report
from evenhand.reports.common.study_info import StudyInfo
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.scenarios.bots import (
    MAX_BUDGET,
    RANDOM,
    STANDARD,
    Bot,
    bot_names,
    distinct,
    load_bot,
)
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

# A match has this fraction of a study's usual games.
_LADDER_DIVISOR = 10
MAX_LADDER_BOTS = 16
YARDSTICKS = ("random", "greedy", STANDARD)
# The budgets tried, as fractions of the usual one.
_BUDGET_DIVISORS = (16, 4, 1)
# A searching bot plays this part of the games.
_SEARCH_SHARE = 0.02
_MOST_MIXED_TABLES = 70


def _mixed_tables(base: Scenario, bots: list[Bot]) -> list[Scenario]:
    """Tables of different bots, in all combinations or a sample of them, each on its own seed."""
    if len(bots) <= base.players:
        starts = range(len(bots) if base.players % len(bots) else 1)
        lineups = [tuple(islice(cycle(bots), start, start + base.players)) for start in starts]
    else:
        lineups = list(combinations(bots, base.players))
        lineups = random.Random(base.seed).sample(lineups, min(len(lineups), _MOST_MIXED_TABLES))
    return [replace(base.on_fresh_seed(index), bots=lineup) for index, lineup in enumerate(lineups)]


def _pairs(bots: list[Bot], against: list[Bot]) -> list[tuple[Bot, Bot]]:
    return [
        (bot, rival)
        for bot in bots
        for rival in (against[-1:] if bot.budget else against)
        if bot.name != rival.name
    ]


class _Ladder:
    """All the matches at one table size."""

    def __init__(
        self, base: Scenario, bots: list[Bot], against: list[Bot], games: int, search_games: int
    ) -> None:
        self.base, self.games, self.search_games = base, games, search_games
        self.matches = [alone(base, bot, rival) for bot, rival in _pairs(bots, against)]
        scripted = [bot for bot in bots if not bot.budget]
        self.scripted, self.yardstick = [bot.name for bot in scripted], against[-1]
        # Habits show best against a common rival. That rival's own come from a table of its kind.
        self.mirrors = [replace(base, bots=[self.yardstick])]
        self.mixed = _mixed_tables(base, scripted) if len(scripted) > 1 else []
        # Each bot then sits at about `games` mixed tables in all.
        self.mixed_games = max(1, games * len(scripted) // base.players // max(1, len(self.mixed)))

    def _games_of(self, scenario: Scenario) -> int:
        return self.search_games if any(bot.budget for bot in scenario.bots) else self.games

    def work(self) -> float:
        mixed = sum(work_in(scenario, self.mixed_games) for scenario in self.mixed)
        return mixed + sum(work_in(s, self._games_of(s)) for s in self.matches + self.mirrors)

    def play(self, bench: Workbench) -> Iterable[Tables]:
        for match in self.matches:
            bot, rival = match.bots[:2]
            sums = bench.sums(play_match, match, self._games_of(match))
            row = strength_table(match, sums, [bot.name]).assign(
                against=rival.name, budget=bot.budget
            )
            yield {"ladder": row}
            if rival == self.yardstick:
                yield {"habits": habit_table(match, sums, bot.name)}
        for mirror in self.mirrors:
            sums = bench.sums(play_match, mirror, self._games_of(mirror))
            yield {"habits": habit_table(mirror, sums, mirror.bots_label)}
        if self.mixed:
            sums = reduce(merge, (bench.sums(play_match, s, self.mixed_games) for s in self.mixed))
            names = self.scripted
            yield {"mixed": strength_table(self.base, sums, names).assign(bots=",".join(names))}


def _search_bots(
    game: GameSpec, budgets: int | str | Sequence[int] | None, wanted: bool
) -> list[str]:
    if budgets is None:
        budgets = (
            [game.bots.search_budget // divisor for divisor in _BUDGET_DIVISORS] if wanted else ()
        )
    typed = str(budgets).split(",") if isinstance(budgets, int | str) else list(map(str, budgets))
    typed = [budget for budget in typed if budget not in ("", "none")]
    return [f"search:{options.whole(budget, '--budgets', 1, MAX_BUDGET)}" for budget in typed]


@public_command
def ladder(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots | None = None,
    against: options.Bots | None = None,
    budgets: int | str | Sequence[int] | None = None,
    search_games: options.Count | None = None,
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Rank bots: each alone against each yardstick, and all together at mixed tables.

    Args:
        players: Table sizes. By default the smallest and the usual one.
        games: Games for each match.
        bots: The bots to rank. By default all named bots, and `search` at several `budgets`.
        against: The yardsticks. Searching bots meet only the last.
        budgets: The budgets at which `search` plays, or "none".
        search_games: Games for a match with a searching bot. By default 2% of `games`.
    """
    with Study("bots.ladder", locals()) as study:
        found = study.game
        named = [name for name in bot_names(found) if name != "search"]
        entrants = options.bots(found, named if bots is None else bots)
        entrants += [load_bot(found, name) for name in _search_bots(found, budgets, bots is None)]
        entrants = distinct(entrants)
        if len(entrants) > MAX_LADDER_BOTS:
            raise InputError(f"{len(entrants)} bots, but a ladder takes at most {MAX_LADDER_BOTS}")
        rivals = options.bots(
            found, [n for n in YARDSTICKS if n in named] if against is None else against
        )
        distinct([*entrants, *rivals])
        if not _pairs(entrants, rivals):
            raise InputError("a ladder needs two different bots")
        counts = study.sizes(sorted({found.rules.player_counts[0], found.rules.usual_players}))
        bases = study.scenarios(counts, RANDOM.name)
        count = options.games(games, found.scale.usual_games // _LADDER_DIVISOR)
        searched = options.games(
            search_games, max(1, round(count * _SEARCH_SHARE)), "--search-games"
        )
        study.claim_report()
        bases = study.prepare(bases)
        entrants, rivals = study.prepare_bots(entrants), study.prepare_bots(rivals)
        ladders = [_Ladder(base, entrants, rivals, count, searched) for base in bases]
        with study.bench.task("Playing", sum(each.work() for each in ladders)):
            tables = stack(part for each in ladders for part in each.play(study.bench))
        bases = [replace(base, bots=rivals[-1:]) for base in bases]
        setting = StudyInfo(
            bases, int(tables["ladder"]["games"].sum()), command=study.reproduction()
        )
        return study.finish(tables, bots_report.ladder(setting, tables))
