"""`bots learn`: a bot that teaches itself the rules in force, by playing them."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.bots import strongest
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.adapting import trained_from_scratch
from evenhand.experiments.learning import CURVE, Budget, TrainingRun, practice_table
from evenhand.experiments.matches import alone, match_row, play_match, play_matches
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

LEARNED = "learned"
_NETWORK_BYTES = 2_000_000
# Games for the learning curve and for the final trial, as shares of the training games.
_CURVE_SHARE, _TRIAL_SHARE = 0.1, 0.25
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
    return start and replace(start, budget=0, slip=0.0, restrictions=[])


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

    def curve_point(
        self, bases: list[Scenario], rival: Bot, network: Network, learned: int
    ) -> tuple[int, list[Sums]]:
        """The games learned from, and each table size's sums. All points play the same deals."""
        bot, batches = Bot(LEARNED, networks=[network]), []
        for base in bases:
            batch = self._batch("curve", _match(base, bot, rival), _CURVE_SHARE / len(CURVE))
            # In halves, to keep two workers busy. The progress bar shows only the learning.
            half = min(batch.chunk_games, math.ceil(batch.games / 2))
            batches.append(replace(batch, chunk=half, plays=0))
        played = self.executor.play("Learning", batches)
        for batch, sums in zip(batches, played, strict=True):
            self.executor.say(
                learning_report.progress_line(learned, match_row(batch.scenario, sums))
            )
        return learned, played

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


def _learn(
    trials: _Trials,
    bases: list[Scenario],
    start: Bot | None,
    rival: Bot | None,
    yardstick: Bot,
) -> _Learned:
    """Train the bot's networks. Table sizes that start from one network go on sharing one."""
    executor, groups = trials.executor, dict[Network | None, list[Scenario]]()
    for base in bases:
        groups.setdefault(start.network_at(base.players) if start else None, []).append(base)
    runs = [
        TrainingRun(
            [practice_table(base, rival) for base in own],
            network,
            trials.budget.part(len(own) / len(bases)),
            evaluate=partial(trials.curve_point, own, yardstick),
        )
        for network, own in groups.items()
    ]
    runs[0].warm_up(executor)
    with executor.task("Learning", len(bases)):
        networks = [each.train(executor, len(each.tables)) for each in runs]
    unimproved = []
    for place, (old, own) in enumerate(groups.items()):
        if old and trials.better(own, old, networks[place], rival) is old:
            networks[place] = old
            unimproved += [base.players for base in own]
    games_at = {table.players: each.games for each in runs for table in each.tables}
    kept = [n for n in (start.networks if start else []) if n.history.players - games_at.keys()]
    networks = list(dict.fromkeys(networks + kept))
    bot = Bot(LEARNED, "taught itself by playing", networks=networks[:MAX_NETWORKS])
    curve = [
        match_row(_match(base, bot, yardstick), sums).assign(learned_games=learned)
        for run, own in zip(runs, groups.values(), strict=True)
        for learned, played in run.curve
        for base, sums in zip(own, played, strict=True)
    ]
    games = sum(each.games for each in runs)
    return _Learned(bot, pd.concat(curve, ignore_index=True), games_at, games, unimproved)


def _rivals(standard: Bot, named: list[Bot], start: Bot | None) -> list[Bot]:
    """The rivals in the final trial. The learning curve is measured against the first."""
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
    learned = _learn(trials, bases, start, named[0] if named else None, rivals[0])
    bot, curve, games_at, played, unimproved = learned
    trial = trials.trial(bases, bot, rivals)
    trial["learned_games"] = trial["players"].map(games_at | dict.fromkeys(unimproved, 0))

    info = StudyInfo(bases, played)
    document = learning_report.document(info, curve, trial, start, named, unimproved)
    heading = f"Learned at {at_players(games_at)}; {conditions(bases, with_bots=False)}"
    *networks, own = bot_files(game, bot, path, heading).items()
    files = {"bot": own, "curve": (picture, learning_report.chart(curve, trial).svg)}
    files |= {f"network {number}": file for number, file in enumerate(networks, 1)}
    return study.finish({"trial": trial, "curve": curve}, document, files)
