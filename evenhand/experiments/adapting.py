"""Let a learned bot adapt to rules that it has not met, or learn a game that has no script.

Each of its networks goes on learning for a fixed number of games, on a seed that follows from the
rules. So the result is the same in every study, and is kept in the cache.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from evenhand import __version__
from evenhand.execution.executor import Executor
from evenhand.experiments.learning import Budget, TrainingRun
from evenhand.sim.base import cache
from evenhand.sim.base.cache import cache_root
from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError
from evenhand.sim.core.network.self_play import self_play_batch
from evenhand.sim.game import GameSpec
from evenhand.sim.jit.fingerprint import machine_code_digest
from evenhand.sim.rules.ruleset import Rules, published, rules_digest
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.self_play import LEARNER, default_schedule

_SEED_DIGITS = 15


def _seed(rules: Rules, attempt: int) -> int:
    text = json.dumps([rules.changes(), attempt], sort_keys=True)
    return int(hashlib.sha256(text.encode()).hexdigest()[:_SEED_DIGITS], 16)


def _tables(rules: Rules, sizes: Iterable[int], attempt: int) -> list[Scenario]:
    """A self-play scenario for each of `sizes` that the rules allow."""
    seed, tables = _seed(rules, attempt), []
    for players in sorted(sizes):
        with suppress(InputError):
            tables.append(Scenario(rules, players, [LEARNER], seed))
    return tables


def _training_run(start: Network | None, tables: list[Scenario], seats: int) -> TrainingRun:
    games = max(1, round(seats * len(tables) / sum(table.players for table in tables)))
    return TrainingRun(tables, start, Budget(games), default_schedule(tables[0].game, start))


def _cache_file(run: TrainingRun) -> Path:
    tables, start = run.tables, run.start
    game = tables[0].game
    plan = [table.players for table in tables], run.budget, run.schedule
    code = machine_code_digest(game.rules.program, [self_play_batch], frozenset())
    scale = game.scale
    studied = game.learning.edition, rules_digest(tables[0].rules), scale.cost, scale.reward_per_vp
    key = digest(__version__, start and start.sha256, tables[0].seed, plan, code, studied)
    return cache_root() / game.name / f"learned-{key}.network"


def _learned(executor: Executor, doing: str, run: TrainingRun) -> Network:
    path, tables = _cache_file(run), run.tables
    if kept := cache.read(path):
        return Network.in_bytes(kept)
    run.warm_up(executor)
    sizes = "-".join(dict.fromkeys(str(tables[end].players) for end in (0, -1)))
    with executor.task(f"{doing} at {sizes} players (once only)", 1):
        network = run.train(executor, 1)
    cache.write(path, network.data)
    return network


def adapt(
    executor: Executor, bot: Bot, rules: Rules, sizes: Sequence[int], attempt: int = 0
) -> Bot:
    """The bot, trained further on `rules` even if not stale. Each `attempt` has its own seed."""
    name, adapted = bot.name.partition(":")[0], {}
    for network in dict.fromkeys(map(bot.network_at, sizes)):
        own = [size for size in sizes if bot.network_at(size) == network]
        # Train at all the network's table sizes, whichever of them are being studied.
        tables = _tables(rules, {*network.history.players, *own}, attempt)
        run = _training_run(network, tables, tables[0].game.scale.adapting_seats)
        adapted[network] = _learned(executor, f"Adapting {name} to these rules", run)
    return replace(bot, networks=[adapted.get(network, network) for network in bot.networks])


def trained_from_scratch(executor: Executor, bot: Bot, game: GameSpec) -> Bot:
    """The bot; if it is untrained, with a network that has learned the published rules."""
    if not bot.is_untrained:
        return bot
    tables = _tables(published(game), game.rules.player_counts, 0)
    doing = f"{game.title} has no script, so a bot is learning it"
    run = _training_run(None, tables, game.scale.learning_seats)
    return replace(bot, networks=[_learned(executor, doing, run)])


def prepare_bot(executor: Executor, bot: Bot, baseline: Sequence[Scenario]) -> Bot:
    """The bot, trained and adapted as needed for `baseline`, a scenario for each table size."""
    bot = trained_from_scratch(executor, bot, baseline[0].game)
    stale = [each for each in baseline if bot.adapts and bot.is_stale(each.rules, each.players)]
    return adapt(executor, bot, stale[0].rules, [each.players for each in stale]) if stale else bot
