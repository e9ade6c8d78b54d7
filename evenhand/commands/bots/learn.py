"""`bots learn`: a bot that teaches itself the rules in force, by playing them."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.tables.bots import strongest
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.challenging import challenged
from evenhand.experiments.learning.teaching import trained_from_scratch
from evenhand.experiments.learning.training_run import (
    HALFWAY,
    Budget,
    Trained,
    TrainingRun,
    practice_table,
)
from evenhand.experiments.matches import alone, play_match, play_matches
from evenhand.reports.bots import learn as learning_report
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.reports.common.wording import at_players
from evenhand.requests.bots import LearnRequest
from evenhand.requests.common import Count
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.runner import cost_of
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import (
    BOT_IN_FOLDER,
    EXPERT,
    MAX_NETWORKS,
    RANDOM,
    STANDARD,
    Bot,
    BotSource,
    bot_files,
    load_bot,
    teaches_itself,
)
from evenhand.sim.scenarios.networks import Network, fields_of
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.study import Study, study_command

LEARNED, EARLIER = "learned", "its self with half the games"
# The shares of the training at which the learning curve has a point. Each is twice the one before.
_CURVE = tuple(HALFWAY / 2**halvings for halvings in range(6))
_NETWORK_BYTES = 4_000_000
# Games for the learning curve and for the final trial, as shares of the training games.
_CURVE_SHARE, _TRIAL_SHARE = 0.1, 0.25
_CHALLENGER_SHARE = 0.05
# Roughly: a training game's cost in a learned bot's games, and the cost two cores play a second.
_PRACTICE_COST, _WORK_A_SECOND = 3, 300_000
_FEWEST_GAMES = 20
# The floor on the games that compare a network with its starting point.
_CHOOSING_GAMES = 4000


def _budget(game: GameSpec, minutes: float | str | None, games: Count | None) -> Budget:
    if minutes is not None and games is not None:
        raise InputError("give either --minutes or --games, not both")
    if games is not None:
        return Budget(games=options.games(games, 0))
    return Budget(seconds=60 * options.minutes(minutes, game.learning.minutes))


def _start(game: GameSpec, source: BotSource | None) -> Bot | None:
    start = None if source is None else load_bot(game, source)
    if start and not (start.networks or start.is_untrained):
        raise InputError(
            f"--from takes a learned bot, such as {EXPERT} or a file that `bots learn` wrote; "
            f"{start.name} is not one"
        )
    return start and replace(start, budget=0, slip=0.0, restrictions=[], bans=[])


def _match(base: Scenario, bot: Bot, rival: Bot) -> Scenario:
    """The learner alone among `rival`, under a different name, since results go by name."""
    name = LEARNED if rival.name != LEARNED else f"newly {LEARNED}"
    return alone(base, replace(bot, name=name), rival)


@dataclass
class _Trials:
    """Plays what was learned against fixed rivals."""

    executor: Executor
    budget: Budget
    sizes: int

    def _batch(self, name: str, match: Scenario, share: float, least: int = 0) -> Batch:
        """A match of `share` times the training games, or fewer against a slow rival."""
        game = match.game
        usual_cost = game.scale.cost * game.bots.learned_cost
        a_second = _WORK_A_SECOND / (_PRACTICE_COST * usual_cost * match.players)
        learned = self.budget.games or self.budget.seconds * a_second
        games = min(max(least, learned * share / self.sizes), game.scale.usual_games)
        games = max(_FEWEST_GAMES, round(games * min(1, usual_cost / cost_of(match))))
        return Batch(name, play_match, match, games)

    def curve(self, bases: list[Scenario], trained: Trained, rival: Bot | None) -> pd.DataFrame:
        """Each stage of a training against `rival`, or else against itself with half the games."""
        game, stages = bases[0].game, trained.earlier | {1.0: trained.network}
        mixes, first_game = (
            trained.network.history.mixes,
            trained.network.history.games - trained.games,
        )
        bots = {
            share: Bot(EARLIER, networks=[network.with_history(game, mixes=mixes)])
            for share, network in stages.items()
        }
        batches, learned = [], []
        for share in sorted(stages)[0 if rival else 1 :]:
            for base in bases:
                match = _match(base, bots[share], rival or bots[share / 2])
                batches.append(self._batch("curve", match, _CURVE_SHARE / len(stages)))
                learned.append(stages[share].history.games - first_game)
        curve = play_matches(self.executor, "Measuring its progress", batches)
        return curve.assign(learned_games=learned)

    def better(
        self, bases: list[Scenario], old: Network, new: Network, rival: Bot | None
    ) -> Network:
        """The network that wins more, alone among `rival` or, without one, among `old`."""
        among, results = rival or Bot("as it was", networks=[old]), []
        for network in (new, old):
            matches = [_match(base, Bot(LEARNED, networks=[network]), among) for base in bases]
            batches = [self._batch("choosing", m, _TRIAL_SHARE, _CHOOSING_GAMES) for m in matches]
            results.append(
                list(zip(matches, self.executor.play("Comparing", batches), strict=True))
            )
        return (new, old)[strongest(results)]

    def trial(self, bases: list[Scenario], bot: Bot, rivals: list[Bot]) -> pd.DataFrame:
        matches = [_match(base, bot, rival) for rival in rivals for base in bases]
        batches = [self._batch("trial", match, _TRIAL_SHARE) for match in matches]
        return play_matches(self.executor, "Trying it", batches)


class _Learned(NamedTuple):
    bot: Bot
    curve: pd.DataFrame
    # The training games of the network for each table size, and the total for all networks.
    games_at: dict[int, int]
    games: int
    # The table sizes that keep their starting network, because the new one did worse.
    unimproved: list[int]


def _train(
    trials: _Trials, bases: list[Scenario], start: Network | None, rival: Bot | None
) -> Trained:
    """One network's training, and its challenge."""
    tables = [practice_table(base, rival) for base in bases]
    budget = trials.budget.part(len(bases) / trials.sizes)
    # Against a fixed rival it practises the rules as given, which are all that the rival knows.
    varied, fixed = ([], tables) if rival else (tables, [])
    run = TrainingRun(varied, start, budget, fixed_tables=fixed, snapshots=_CURVE)
    trained = run.train(trials.executor, "Learning")
    if rival:
        return trained
    games = Budget(trained.games).part(_CHALLENGER_SHARE).games
    return trained._replace(
        network=challenged(trials.executor, trained.network, tables, games, True)
    )


def _learn(
    trials: _Trials, bases: list[Scenario], start: Bot | None, rival: Bot | None
) -> _Learned:
    """Train the bot's networks. Table sizes that start from one network go on sharing one."""
    groups: dict[Network | None, list[Scenario]] = {}
    for base in bases:
        groups.setdefault(start.network_at(base.players) if start else None, []).append(base)
    networks, earlier, curves, unimproved = [], [], [], []
    games_at, games = dict[int, int](), 0
    for old, own in groups.items():
        trained = _train(trials, own, old, rival)
        curves.append(trials.curve(own, trained, rival))
        games_at |= {base.players: trained.games for base in own}
        games += trained.games
        if old and trials.better(own, old, trained.network, rival) is old:
            networks.append(old)
            unimproved += [base.players for base in own]
        else:
            networks.append(trained.network)
            earlier.append(trained.earlier[HALFWAY])
    start = start or Bot(LEARNED)
    networks += [each for each in start.networks if each.history.players - games_at.keys()]
    bot = Bot(
        LEARNED,
        "taught itself by playing",
        networks=list(dict.fromkeys(networks))[:MAX_NETWORKS],
        earlier=(earlier + start.earlier)[: len(networks)],
        second=start.second,
        adapts=True,
    )
    return _Learned(bot, pd.concat(curves, ignore_index=True), games_at, games, unimproved)


def _rivals(standard: Bot, named: list[Bot], start: Bot | None) -> list[Bot]:
    """The rivals in the final trial."""
    rivals = {bot.name: bot for bot in [*named, standard]}
    if start and all(start.networks != rival.networks for rival in named):
        return [*rivals.values(), replace(start, name=f"{start.name} as it was")]
    return list(rivals.values())


@study_command(LearnRequest)
def learn(study: Study[LearnRequest]) -> Result:
    """Let a bot teach itself, try it on fresh games, and write its file, `files["bot"]`.

    Its networks and its learning curve go beside that file. A bot that it went on from is kept
    where it does better than the result.
    """
    request, game = study.request, study.game
    bases = study.scenarios(bots=RANDOM.name if teaches_itself(game) else STANDARD)
    fields_of(game)  # which refuses a game that cannot be learned
    budget = _budget(game, request.minutes, request.games)
    start = study.read("from", partial(_start, game, request.from_))
    named = [] if request.against is None else study.bots([request.against])
    path = study.claim_file(BOT_IN_FOLDER, _NETWORK_BYTES * len(bases), any_name=True)
    picture = study.claim_extra(path.with_name(f"{path.stem}-curve.svg"))

    bases, named = study.prepare(bases), study.prepare_bots(named)
    if start:
        start = replace(trained_from_scratch(study.executor, start, game), adapts=False)
    rivals = _rivals(bases[0].bots[0], named, start)
    trials = _Trials(study.executor, budget, len(bases))
    learned = _learn(trials, bases, start, named[0] if named else None)
    bot, curve, games_at, played, unimproved = learned
    trial = trials.trial(bases, bot, rivals)
    trial["learned_games"] = trial["players"].map(games_at | dict.fromkeys(unimproved, 0))

    info = StudyInfo(bases, played)
    document = learning_report.document(info, curve, trial, start, named, unimproved)
    heading = f"Learned at {at_players(games_at)}; {conditions(bases, with_bots=False)}"
    *networks, own = bot_files(game, bot, path, heading).items()
    files = {"bot": own, "curve": (picture, learning_report.chart(curve).svg)}
    files |= {f"network {number}": file for number, file in enumerate(networks, 1)}
    return study.finish({"trial": trial, "curve": curve}, document, files)
