"""Get bots ready for a study: teach them the game, or let them adapt to rules they have not met.

Both take a fixed number of games, on seeds that follow from the rules. So the result is the same in
every study, and is kept in the cache.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.tables.bots import beats_fair_share
from evenhand.analysis.tables.trust import withstands
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.cache import kept, trained_once
from evenhand.experiments.learning.challenging import challenged
from evenhand.experiments.learning.training_run import HALFWAY, Budget, Trained, TrainingRun
from evenhand.experiments.matches import alone, play_match
from evenhand.experiments.variety import variety_of
from evenhand.sim.base.digests import digest_number
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules, published
from evenhand.sim.scenarios.bots import RANDOM, Bot
from evenhand.sim.scenarios.networks import Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import LEARNER

# As shares of a game's `learning_seats`: a first try, which is enough for a small game; each
# challenger's learning; and the further learning of a bot that a challenger beats.
_FIRST_TRY, _CHALLENGER, _LEARNING_ON = 0.04, 0.035, 0.2
# The challenger of an adapted bot, as a share of the adapting.
_ADAPTED_CHALLENGER = 0.4
# The most games in which a first try meets its earlier self.
_TRIAL_GAMES = 20_000


def _tables(rules: Rules, sizes: Iterable[int], attempt: object) -> list[Scenario]:
    """A self-play scenario for each of `sizes` that the rules allow."""
    seed, tables = digest_number(json.dumps([rules.changes(), attempt], sort_keys=True)), []
    for players in sorted(sizes):
        with suppress(InputError):
            tables.append(Scenario(rules, players, [LEARNER], seed))
    return tables


def _first_tables(game: GameSpec, attempt: object) -> list[Scenario]:
    """The published game at every size. Most games are at the usual one, since a bot finds a hard
    strategy sooner at one size, and then carries it to the others."""
    sizes = game.rules.player_counts
    usual = [game.rules.usual_players] * len(sizes) if len(sizes) > 1 else []
    return _tables(published(game), [*sizes, *usual], attempt)


def _games(tables: Sequence[Scenario], seats: float) -> int:
    return max(1, round(seats * len(tables) / sum(table.players for table in tables)))


def _is_sound(network: Network) -> bool:
    return all(withstands(each, DEFAULT_TOLERANCE) for each in network.history.challenges)


def _still_improves(executor: Executor, trained: Trained, table: Scenario) -> bool:
    """Whether the network clearly beats itself at half its learning."""
    game = table.game
    now, before = (
        Bot(name, networks=[network.with_history(game, mixes=game.learning.has_secrets)])
        for name, network in (("now", trained.network), ("before", trained.earlier[HALFWAY]))
    )
    batch = Batch("trial", play_match, alone(table, now, before), min(_TRIAL_GAMES, trained.games))
    (sums,) = executor.play("Trying the bot", [batch])
    return beats_fair_share(batch.scenario, sums)


def _affordable_share(executor: Executor, network: Network, table: Scenario) -> float:
    """The share of `learning_seats` that there is time for. It assumes games of random length."""
    by_chance, by_skill = (
        variety_of(executor, replace(table, bots=[bot])).decisions
        for bot in (RANDOM, Bot("first try", networks=[network]))
    )
    return by_chance / by_skill if by_skill > by_chance else 1


def _learn_game(executor: Executor, game: GameSpec) -> Trained:
    tables, label = _first_tables(game, 0), f"A bot is learning {game.title}, before its checks"
    games = _games(tables, game.scale.learning_seats)

    def learn(start: Network | None, share: float) -> Trained:
        return trained_once(executor, label, TrainingRun(tables, start, Budget(games).part(share)))

    def challenge(trained: Trained, share: float) -> Trained:
        budget = Budget(games).part(share * _CHALLENGER).games
        return trained._replace(network=challenged(executor, trained.network, tables, budget, True))

    trained = learn(None, _FIRST_TRY)
    if not _still_improves(executor, trained, tables[0]):
        trained = challenge(trained, 1)
        if _is_sound(trained.network):
            return trained
    share = _affordable_share(executor, trained.network, tables[0])
    trained = challenge(learn(None, share), share)
    if _is_sound(trained.network):
        return trained
    further = challenge(learn(trained.network, share * _LEARNING_ON), share)
    return further._replace(earlier=trained.earlier)


def trained_from_scratch(executor: Executor, bot: Bot, game: GameSpec) -> Bot:
    """The bot; if it is untrained, with a network that has learned the published rules."""
    if not bot.is_untrained:
        return bot
    trained = kept(game, _first_tables(game, 0), lambda: _learn_game(executor, game))
    return replace(bot, networks=[trained.network], earlier=[trained.earlier[HALFWAY]])


def _adapted(
    executor: Executor,
    label: str,
    start: Network,
    wanted: Sequence[Scenario],
    attempt: object,
    keys: Sequence[str] = (),
) -> tuple[Trained, list[Scenario]]:
    """`start`, trained further on the rules of `wanted`, and the tables at which it trained.

    It trains at all its table sizes, whichever of them are studied, and varies the first rules.
    """
    sizes = {*start.history.players, *(each.players for each in wanted)}
    first, *others = {repr(each.rules.changes()): each.rules for each in wanted}.values()
    tables = _tables(first, sizes, attempt)
    fixed = [table for rules in others for table in _tables(rules, sizes, attempt)]
    seats = tables[0].game.scale.adapting_seats * (1 + len(others)) ** 0.5
    run = TrainingRun(tables, start, Budget(_games(tables, seats)), fixed_tables=fixed, keys=keys)
    return trained_once(executor, label, run), [*tables, *fixed]


def _adapted_soundly(
    executor: Executor,
    bot: Bot,
    start: Network,
    wanted: Sequence[Scenario],
    attempt: object,
    keys: Sequence[str],
) -> Trained:
    """As `_adapted`, and then challenged. If the challenger wins, it adapts once more."""
    label = f"Adapting {bot.name.partition(':')[0]} to rules that it has not practised"
    for again in (False, True):
        trained, tables = _adapted(executor, label, start, wanted, [attempt, again], keys)
        games = Budget(trained.games).part(_ADAPTED_CHALLENGER).games
        start = challenged(executor, trained.network, tables, games)
        if _is_sound(start):
            break
        label = "Adapting further, since a challenger won"
    return trained._replace(network=start)


def _by_network(bot: Bot, scenarios: Sequence[Scenario]) -> dict[Network, list[Scenario]]:
    groups: dict[Network, list[Scenario]] = {}
    for scenario in scenarios:
        groups.setdefault(bot.network_at(scenario.players), []).append(scenario)
    return groups


def _is_stale(bot: Bot, scenarios: Sequence[Scenario]) -> bool:
    return any(bot.is_stale(each.rules, each.players) for each in scenarios)


def adapt(
    executor: Executor,
    bot: Bot,
    scenarios: Sequence[Scenario],
    attempt: int | None = None,
    keys: Sequence[str] = (),
) -> Bot:
    """The bot, having met the rules of all these scenarios, and other values of these `keys`.

    With an `attempt`, which gives the seed, it learns on even under rules that it has met.
    """
    networks, earlier = {network: network for network in bot.networks}, list(bot.earlier)
    for network, own in _by_network(bot, scenarios).items():
        new_keys = network.history.never_varied(keys)
        if attempt is not None or new_keys or _is_stale(bot, own):
            trained = _adapted_soundly(executor, bot, network, own, attempt or 0, new_keys)
            networks[network] = trained.network
            earlier.insert(0, trained.earlier[HALFWAY])
    return replace(bot, networks=list(networks.values()), earlier=earlier)


def prepare_bot(
    executor: Executor, bot: Bot, scenarios: Sequence[Scenario], keys: Sequence[str] = ()
) -> Bot:
    """The bot, trained and adapted as needed to play all these scenarios."""
    bot = trained_from_scratch(executor, bot, scenarios[0].game)
    return adapt(executor, bot, scenarios, keys=keys) if bot.adapts else bot


def with_challenges(executor: Executor, bot: Bot, scenarios: Sequence[Scenario]) -> Bot:
    """The bot, with a challenger's result for each of these table sizes."""
    networks = {network: network for network in bot.networks}
    for network, own in _by_network(bot, scenarios).items():
        sizes = {each.players for each in own}
        if not sizes <= {each.players for each in network.history.challenges}:
            tables = _tables(own[0].rules, sizes, 0)
            games = _games(tables, own[0].game.scale.learning_seats * _CHALLENGER)
            networks[network] = challenged(executor, network, tables, games)
    return replace(bot, networks=list(networks.values()))


def _standing_in(bot: Bot, networks: Sequence[Network], scenarios: Sequence[Scenario]) -> Bot:
    """The bot with other networks, which mix their moves if it does."""
    game, mixes = scenarios[0].game, bot.network_at(scenarios[0].players).history.mixes
    alike = [n if n.history.mixes == mixes else n.with_history(game, mixes=mixes) for n in networks]
    return replace(bot, networks=alike, earlier=[], second=[])


def _learned_on(
    executor: Executor, bot: Bot, groups: dict[Network, list[Scenario]], attempt: str
) -> Bot:
    label = f"Learning on, for the check “{attempt}”"
    further = [_adapted(executor, label, *group, attempt)[0].network for group in groups.items()]
    return replace(bot, networks=further + [n for n in bot.networks if n not in groups])


def later_self(executor: Executor, bot: Bot, scenarios: Sequence[Scenario]) -> Bot:
    """The bot after some more learning."""
    return _learned_on(executor, bot, _by_network(bot, scenarios), "more learning")


def other_self(executor: Executor, bot: Bot, scenarios: Sequence[Scenario]) -> Bot:
    """The bot at half its learning. If that was not kept, the bot after some more."""
    if bot.earlier:
        earlier = _standing_in(bot, bot.earlier, scenarios)
        if not _is_stale(earlier, scenarios):
            return earlier
    return later_self(executor, bot, scenarios)


def second_bot(executor: Executor, bot: Bot, scenarios: Sequence[Scenario]) -> Bot:
    """A bot that was taught from another seed, with about a third of the learning."""
    game, networks = scenarios[0].game, bot.second
    if not networks:
        tables = _first_tables(game, "second bot")
        own = bot.networks[0].history.games
        # Rounded to one digit, so that a bot keeps its second bot when it adapts.
        games = int(float(f"{min(own, _games(tables, game.scale.learning_seats)) / 3:.1g}"))
        run = TrainingRun(tables, None, Budget(max(1, games)), snapshots=())
        networks = [trained_once(executor, "Teaching a second bot, as a check", run).network]
    second = _standing_in(bot, networks, scenarios)
    groups = _by_network(second, scenarios)
    stale = {network: own for network, own in groups.items() if _is_stale(second, own)}
    return _learned_on(executor, second, stale, "second bot")
