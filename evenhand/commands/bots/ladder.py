"""`bots ladder`: how strong the bots are, and how they play."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, cycle, islice

from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.bots import habit_table, strength_table
from evenhand.execution.batches import MAIN, Batch
from evenhand.experiments.matches import alone, play_match
from evenhand.reports import bots as bots_report
from evenhand.reports.common.study_info import StudyInfo
from evenhand.requests.bots import LadderRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import (
    EXPERT,
    MAX_BUDGET,
    RANDOM,
    SEARCH,
    STANDARD,
    Bot,
    bot_names,
    distinct,
    load_bot,
    ships_expert,
)
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.study import Study, study_command

# A match plays a study's usual games divided by this.
_LADDER_DIVISOR = 10
MAX_LADDER_BOTS = 16
YARDSTICKS = ("random", "greedy", STANDARD)
# The usual search budget is divided by each of these, to give the budgets to try.
_BUDGET_DIVISORS = (16, 4, 1)
# A searching bot plays this part of the games.
_SEARCH_SHARE = 0.02
_MOST_MIXED_TABLES = 70


def _mixed_batches(base: Scenario, bots: list[Bot], games: int) -> list[Batch]:
    """Tables of different bots, in all combinations or a sample of them."""
    if len(bots) < 2:
        return []
    if len(bots) <= base.players:
        starts = range(len(bots) if base.players % len(bots) else 1)
        lineups = [tuple(islice(cycle(bots), start, start + base.players)) for start in starts]
    else:
        lineups = list(combinations(bots, base.players))
        lineups = random.Random(base.seed).sample(lineups, min(len(lineups), _MOST_MIXED_TABLES))
    # Each bot then sits at about `games` of them in all.
    each = max(1, games * len(bots) // base.players // len(lineups))
    return [
        Batch(f"mixed table {number}", play_match, replace(base, bots=lineup), each)
        for number, lineup in enumerate(lineups)
    ]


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
        def batch(table: Scenario) -> Batch:
            is_slow = any(bot.budget for bot in table.bots)
            return Batch(MAIN, play_match, table, search_games if is_slow else games)

        self._base, self._yardstick = base, against[-1]
        self._scripted = [bot for bot in bots if not bot.budget]
        self._matches = [alone(base, bot, rival) for bot, rival in _pairs(bots, against)]
        # Habits are measured against one rival, whose own come from playing against itself.
        self._mirror = replace(base, bots=[self._yardstick])
        self._mixed = _mixed_batches(base, self._scripted, games)
        self.batches = [*map(batch, self._matches), batch(self._mirror), *self._mixed]

    def tables(self, played: Iterator[Sums]) -> Iterator[Tables]:
        """The ladder's tables, from the sums of `batches` in order."""
        for match in self._matches:
            (bot, rival), sums = match.bots[:2], next(played)
            row = strength_table(match, sums, [bot.name])
            yield {"ladder": row.assign(against=rival.name, budget=bot.budget)}
            if rival == self._yardstick:
                yield {"habits": habit_table(match, sums, bot.name)}
        yield {"habits": habit_table(self._mirror, next(played), self._mirror.bots_label)}
        if self._mixed:
            sums = reduce(merge, islice(played, len(self._mixed)))
            names = [bot.name for bot in self._scripted]
            yield {"mixed": strength_table(self._base, sums, names).assign(bots=",".join(names))}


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


@study_command(LadderRequest)
def ladder(study: Study[LadderRequest]) -> Result:
    """Rank bots: each alone against each yardstick, and all together at mixed tables."""
    request, game = study.request, study.game
    named = [name for name in bot_names(game) if name != SEARCH]
    if EXPERT in named and not ships_expert(game):  # it would first have to learn the game
        named.remove(EXPERT)
    searchers = _search_bots(game, request.budgets, request.bots is None)
    entrants = distinct(study.bots(request.bots, named) + [load_bot(game, n) for n in searchers])
    if len(entrants) > MAX_LADDER_BOTS:
        raise InputError(f"{len(entrants)} bots, but a ladder takes at most {MAX_LADDER_BOTS}")
    rivals = study.bots(request.against, [name for name in YARDSTICKS if name in named])
    distinct([*entrants, *rivals])  # which refuses two different bots of one name
    if not _pairs(entrants, rivals):
        raise InputError("a ladder needs two different bots")
    sizes = study.sizes(sorted({game.rules.player_counts[0], game.rules.usual_players}))
    bases = study.scenarios(sizes, RANDOM.name)
    games = options.games(request.games, game.scale.usual_games // _LADDER_DIVISOR)
    fewer = max(1, round(games * _SEARCH_SHARE))
    search_games = options.games(request.search_games, fewer, "--search-games")
    study.claim_report()

    bases = study.prepare(bases)
    entrants, rivals = study.prepare_bots(entrants), study.prepare_bots(rivals)
    ladders = [_Ladder(base, entrants, rivals, games, search_games) for base in bases]
    played = iter(study.executor.play("Playing", [b for each in ladders for b in each.batches]))
    tables = stack(part for each in ladders for part in each.tables(played))

    bases = [replace(base, bots=rivals[-1:]) for base in bases]
    info = StudyInfo(bases, int(tables["ladder"]["games"].sum()), command=study.reproduction())
    return study.finish(tables, bots_report.ladder(info, tables))
