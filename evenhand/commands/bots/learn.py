"""`bots learn`: a bot that teaches itself the rules in force, by playing them."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import pandas as pd
from more_itertools import first

from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables.bots import strength_table, strongest
from evenhand.execution.executor import Workbench, batch_of
from evenhand.experiments.adapting import taught
from evenhand.experiments.learning import CURVE, Allowance, TrainingConfig, practice_table
from evenhand.experiments.matches import alone, play_match
from evenhand.reports.bots import learn as learning_report
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.reports.common.wording import at_players
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.runner import chunk_size, chunks, cost_of
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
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
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

LEARNED = "learned"
_NETWORK_BYTES = 2_000_000
_TRIAL_SEED, _CURVE_SEED, _CHOOSING_SEED = 1, 2, 3
# The curve's games and the trial's, as parts of those learned from. Roughly what a game of practice
# costs, in games of a learned bot, and how much of `Game.cost` two cores get through in a second.
_CURVE_SHARE, _TRIAL_SHARE = 0.1, 0.25
_PRACTICE_COST, _WORK_A_SECOND = 3, 300_000
_FEWEST_GAMES = 20
# To choose between a network and the one that it went on from, however little it learned.
_CHOOSING_GAMES = 4000


def _allowance(
    game: GameSpec, minutes: float | str | None, games: options.Count | None
) -> Allowance:
    if minutes is not None and games is not None:
        raise InputError("give either --minutes or --games, not both")
    if games is not None:
        return Allowance(games=options.games(games, 0))
    return Allowance(seconds=60 * options.minutes(minutes, game.learning.minutes))


def _start(game: GameSpec, source: BotSource | None) -> Bot | None:
    start = None if source is None else load_bot(game, source)
    if start and not (start.networks or start.is_untrained):
        raise InputError(
            f"--from takes a learned bot, such as {EXPERT} or a file that `bots learn` wrote; "
            f"{start.name} is not one"
        )
    return start and replace(start, budget=0, slip=0.0, restrictions=[])


def _match(base: Scenario, bot: Bot, rival: Bot, purpose: int) -> Scenario:
    """Tables know bots by name, and a rival may have the learner's."""
    name = LEARNED if rival.name != LEARNED else f"newly {LEARNED}"
    return alone(base.on_fresh_seed(purpose), replace(bot, name=name), rival)


def _row(match: Scenario, sums: Sums) -> pd.DataFrame:
    return strength_table(match, sums, match.bot_names[:1]).assign(against=match.bots[1].name)


@dataclass
class _Examiner:
    """Plays what was learned against fixed rivals."""

    bench: Workbench
    allowance: Allowance
    sizes: int

    def games(self, match: Scenario, share: float, least: int = 0) -> int:
        """At one table size. Slow rivals get fewer."""
        game = match.game
        usual = game.scale.cost * game.bots.learned_cost
        practice = (
            self.allowance.seconds * _WORK_A_SECOND / (_PRACTICE_COST * usual * match.players)
        )
        games = max(least, (self.allowance.games or practice) * share / self.sizes)
        return max(
            _FEWEST_GAMES,
            round(min(games, game.scale.usual_games) * min(1, usual / cost_of(match))),
        )

    def point(
        self, bases: list[Scenario], rival: Bot, network: Network, learned: int
    ) -> list[tuple[int, Sums]]:
        """A point of the curve, for each table size. Every point plays the same deals."""
        points = []
        for base in bases:
            match = _match(base, Bot(LEARNED, networks=[network]), rival, _CURVE_SEED)
            count = self.games(match, _CURVE_SHARE / len(CURVE))
            parts = chunks(count, min(chunk_size(match), -(-count // 2)))
            sums = reduce(merge, self.bench.in_order(partial(play_match, match, p) for p in parts))
            self.bench.say(learning_report.progress_line(learned, _row(match, sums)))
            points.append((learned, sums))
        return points

    def better(
        self, bases: list[Scenario], old: Network, new: Network, rival: Bot | None
    ) -> Network:
        """The one that wins more alone among the rival, or else among the old one."""
        among = rival or Bot("as it was", networks=[old])
        matches = [
            _match(base, Bot(LEARNED, networks=[network]), among, _CHOOSING_SEED)
            for network in (old, new)
            for base in bases
        ]
        batches = [
            batch_of(play_match, each, self.games(each, _TRIAL_SHARE, _CHOOSING_GAMES))
            for each in matches
        ]
        played = list(zip(matches, self.bench.play_all("Comparing", batches), strict=True))
        return (new, old)[strongest([played[len(bases) :], played[: len(bases)]])]

    def trial(self, bases: list[Scenario], bot: Bot, rivals: list[Bot]) -> pd.DataFrame:
        matches = [_match(base, bot, rival, _TRIAL_SEED) for rival in rivals for base in bases]
        batches = [batch_of(play_match, each, self.games(each, _TRIAL_SHARE)) for each in matches]
        with self.bench.task("Trying it", sum(each.games * each.work_each for each in batches)):
            rows = list(map(_row, matches, self.bench.all_sums(batches)))
        return pd.concat(rows, ignore_index=True)


class _Learned(NamedTuple):
    bot: Bot
    curve: pd.DataFrame
    # By table size, the games that its network learned from; and those of all networks.
    games_at: dict[int, int]
    games: int
    # The table sizes at which it did worse than its start, whose network it keeps.
    unimproved: list[int]


def _learn(
    examiner: _Examiner, bases: list[Scenario], start: Bot | None, rival: Bot | None, yardstick: Bot
) -> _Learned:
    """Table sizes that start from one network go on sharing one."""
    bench, groups = examiner.bench, dict[Network | None, list[Scenario]]()
    for base in bases:
        groups.setdefault(start.network_at(base.players) if start else None, []).append(base)
    configs = [
        TrainingConfig(
            [practice_table(base, rival) for base in own],
            network,
            examiner.allowance.part(len(own) / len(bases)),
            examine=partial(examiner.point, own, yardstick),
        )
        for network, own in groups.items()
    ]
    configs[0].warm_up(bench)
    with bench.task("Learning", len(bases)):
        networks = [each.run(bench, len(each.tables)) for each in configs]
    unimproved = []
    for place, (old, own) in enumerate(groups.items()):
        if old and examiner.better(own, old, networks[place], rival) is old:
            networks[place] = old
            unimproved += [base.players for base in own]
    games_at = {table.players: each.games for each in configs for table in each.tables}
    kept = [n for n in (start.networks if start else []) if n.history.players - games_at.keys()]
    networks = list(dict.fromkeys(networks + kept))
    bot = Bot(LEARNED, "taught itself by playing", networks=networks[:MAX_NETWORKS])
    curve = [
        _row(_match(base, bot, yardstick, _CURVE_SEED), sums).assign(learned_games=learned)
        for config, own in zip(configs, groups.values(), strict=True)
        for point in config.curve
        for base, (learned, sums) in zip(own, point, strict=True)
    ]
    games = sum(each.games for each in configs)
    return _Learned(bot, pd.concat(curve, ignore_index=True), games_at, games, unimproved)


def _examiners(standard: Bot, named: list[Bot], start: Bot | None) -> list[Bot]:
    """The rivals of the trial. The first is also that of the curve."""
    rivals = {bot.name: bot for bot in [*named, standard]}
    if start and all(start.networks != rival.networks for rival in named):
        return [*rivals.values(), replace(start, name=f"{start.name} as it was")]
    return list(rivals.values())


@public_command
def learn(
    game: GameSource,
    *,
    players: options.Players = None,
    minutes: float | str | None = None,
    games: options.Count | None = None,
    from_: BotSource | None = None,
    against: BotSource | None = None,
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
    """Let a bot teach itself, try it on fresh games, and write its file, `files["bot"]`.

    Args:
        minutes: How long to learn. By default a few minutes, which the game sets.
        games: Or else how many games to learn from, in all. With `seed` that fixes the result.
        from_: A learned bot to go on from, which is kept if it does better than the result. By
            default it starts from random weights.
        against: A fixed bot to learn to beat. By default it plays only itself.
        out: The bot file. Its networks and its learning curve go beside it. By default
            learned.toml in a new folder in out/.
    """
    with Study("bots.learn", locals()) as study:
        found = study.game
        bases = study.scenarios(bots=RANDOM.name if teaches_itself(found) else STANDARD)
        fields_of(found)
        allowance, start = _allowance(found, minutes, games), _start(found, from_)
        named = [] if against is None else [load_bot(found, against)]
        path = study.claim_file(BOT_IN_FOLDER, _NETWORK_BYTES * len(bases), any_name=True)
        picture = study.claim_extra(path.with_name(f"{path.stem}-curve.svg"))
        bases, named = study.prepare(bases), study.prepare_bots(named)
        start = start and replace(taught(study.bench, start, found), adapts=False)
        rivals = _examiners(bases[0].bots[0], named, start)
        examiner = _Examiner(study.bench, allowance, len(bases))
        learned = _learn(examiner, bases, start, first(named, None), rivals[0])
        bot, curve, games_at, played, unimproved = learned
        trial = examiner.trial(bases, bot, rivals)
        trial["learned_games"] = trial["players"].map(games_at | dict.fromkeys(unimproved, 0))
        document = learning_report.document(
            StudyInfo(bases, played), curve, trial, start, named, unimproved
        )
        heading = f"Learned at {at_players(games_at)}; {conditions(bases, with_bots=False)}"
        *networks, own = bot_files(found, bot, path, heading).items()
        files = {"bot": own, "curve": (picture, learning_report.chart(curve, trial).svg)}
        files |= {f"network {number}": file for number, file in enumerate(networks, 1)}
        return study.finish({"trial": trial, "curve": curve}, document, files)
