"""Play candidate rules for a search. Games that a change cannot affect are played only once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, repriced, verdict_table
from evenhand.analysis.pricing.vp_curve import Curve
from evenhand.analysis.stats.looks import Looks, look_of
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import ending_table, win_tables
from evenhand.analysis.tables.open_verdicts import needs_games
from evenhand.execution.batches import Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import Sequential, play_in_rounds
from evenhand.experiments import pick_prices
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.jobs import play_for_wins, win_sums
from evenhand.experiments.tuning.patches import under
from evenhand.sim.driver.head_starts import changes_in_play, rescored
from evenhand.sim.driver.playing import play_games
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.scenario import Scenario

# The share of a sample that a bot other than the main one plays: if it is scripted, if it is
# learned, and if it searches.
_SCRIPTED, _LEARNED, _SEARCHING = 0.5, 0.4, 0.002


class Sample(NamedTuple):
    """The games on which a patch is tried: a batch's name, and how many the main bots play."""

    name: str
    games: int

    @classmethod
    def of(cls, name: str, games: float) -> "Sample":
        return cls(name, max(1, round(games)))


def _key(table: Scenario, sample: Sample) -> Hashable:
    return table.players, table.bots_label, sample, repr(table.rules.at(table.players).changes())


def _play_for_each(played: Scenario, games: range, others: Sequence[Scenario]) -> Sums:
    rows = play_games(played, games)
    each = chain([rows], (rescored(rows, played, other) for other in others))
    return nested(enumerate(win_sums(played, games, own) for own in each))


@dataclass
class Trials:
    executor: Executor
    tolerance: float
    # The `bots_label` of the main bots.
    main_bots: str
    games_played: int = 0
    _sums: dict[Hashable, Sums] = field(default_factory=dict)
    _prices: dict[Hashable, tuple[pd.DataFrame, Curve]] = field(default_factory=dict)
    _new_prices: dict[Hashable, pd.DataFrame] = field(default_factory=dict)
    _moments: dict[Hashable, list[int]] = field(default_factory=dict)

    def _games(self, table: Scenario, games: float) -> int:
        """The part of a sample's games that this table plays."""
        bot = table.bots[0]
        if table.bots_label != self.main_bots:
            games *= _SEARCHING if bot.budget else _LEARNED if bot.networks else _SCRIPTED
        return max(1, round(games))

    def work(self, tables: Iterable[Scenario], games: float) -> float:
        return sum(work_in(table, self._games(table, games)) for table in tables)

    def _tables(self, table: Scenario, sums: Sums) -> Tables:
        return win_tables(table, sums, self.tolerance) | {"endings": ending_table(table, sums)}

    def _play(self, plays: Iterable[tuple[Scenario, Sample]]) -> float:
        """Play new tables, and return the work. Tables whose moves would be alike share games."""
        groups: dict[tuple[Sample, Hashable], dict[Hashable, Scenario]] = {}
        for table, sample in plays:
            if (key := _key(table, sample)) not in self._sums:
                moves = table.players, table.bots_label, repr(changes_in_play(table))
                groups.setdefault((sample, moves), {})[key] = table
        batches = []
        for (sample, _), group in groups.items():
            first, *others = group.values()
            job = partial(_play_for_each, others=others)
            batches.append(Batch(sample.name, job, first, self._games(first, sample.games)))
        played = self.executor.play_in_turn(batches)
        for group, together in zip(groups.values(), played, strict=True):
            self._sums |= {key: part_of(together, number) for number, key in enumerate(group)}
        self.games_played += sum(batch.games for batch in batches)
        return sum(batch.work(batch.games) for batch in batches)

    def play_ahead(self, calls: Iterable[tuple[Sequence[Scenario], Rules, Sample]]) -> None:
        """Play the games for several later calls of `wins` at once, which is quicker."""
        plays = [(under(base, rules), sample) for bases, rules, sample in calls for base in bases]
        asked = sum(self.work([table], sample.games) for table, sample in plays)
        saved = asked - self._play(plays)
        self.executor.meter.forecast -= saved

    def _played(
        self, bases: Sequence[Scenario], rules: Rules, sample: Sample
    ) -> list[tuple[Scenario, Sums]]:
        tables = {_key(table, sample): table for table in (under(base, rules) for base in bases)}
        if not tables.keys() <= self._sums.keys():
            self._play((table, sample) for table in tables.values())
        return [(table, self._sums[key]) for key, table in tables.items()]

    def wins(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Who wins under `rules`, at each of `bases`."""
        played = self._played(bases, rules, sample)
        return stack(win_tables(table, sums, self.tolerance) for table, sums in played)

    def wins_and_endings(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        return stack(self._tables(*each) for each in self._played(bases, rules, sample))

    def _needs_games(self, table: Scenario, sums: Sums) -> bool:
        return needs_games(win_tables(table, sums, self.tolerance), look_of(sums), self.tolerance)

    def wins_in_rounds(self, tables: Sequence[Scenario], sample: Sample, looks: Looks) -> Tables:
        """Who wins at these tables. Each plays no more of the sample than its verdicts need."""
        batches = [
            Batch(sample.name, play_for_wins, table, self._games(table, sample.games))
            for table in tables
        ]
        every = [Sequential(each, partial(self._needs_games, each.scenario)) for each in batches]
        played = list(zip(batches, play_in_rounds(self.executor, "", every, looks), strict=True))
        self.games_played += sum(look_of(sums).games(batch.games) for batch, sums in played)
        return stack(self._tables(batch.scenario, sums) for batch, sums in played)

    def _pricing(self, bases: Sequence[Scenario]) -> list[Scenario]:
        """The tables that judge picks: those of the main bots, and of strong play."""
        return [
            base
            for base in bases
            if base.bots_label == self.main_bots
            or (base.bots[0].networks and not base.bots[0].budget)
        ]

    def _turns(self, base: Scenario) -> list[int]:
        if (key := (base.players, base.bots_label)) not in self._moments:
            self._moments[key] = pick_prices.pick_moments(base)
        return self._moments[key]

    def _price_games(self, base: Scenario, sample: Sample) -> int:
        return pick_prices.price_games(self._games(base, sample.games))

    def _priced(self, base: Scenario, rules: Rules, sample: Sample) -> tuple[pd.DataFrame, Curve]:
        table, games = under(base, rules), self._price_games(base, sample)
        if (key := _key(table, sample)) not in self._prices:
            batch = pick_prices.price_batch(table, games, self._turns(base), sample.name)
            (sums,) = self.executor.play("Pricing", [batch])
            self._prices[key] = verdict_table(table, games, sums), Curve.through(sums)
        return self._prices[key]

    def verdicts(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Every pick's price and verdict under `rules`, at each of `bases`."""
        pricing = self._pricing(bases)
        if bases[0].game.rules.picks_are_cards:
            judge = partial(judge_cards, self.executor, games=sample.games, name=sample.name)
            return stack({VERDICTS: judge(under(base, rules))} for base in pricing)
        return stack({VERDICTS: self._priced(base, rules, sample)[0]} for base in pricing)

    def _repriced(self, base: Scenario, rules: Rules, sample: Sample) -> pd.DataFrame:
        (usual, curve), table = self._priced(base, base.rules, sample), under(base, rules)
        touched = picks_touched(rules.at(base.players), base.rules.at(base.players))
        if not (items := [item for item in touched if item in table.tokens]):
            return usual
        turns, games = self._turns(base), self._price_games(base, sample)
        terms = pick_prices.all_terms(table, turns, items)
        job = partial(pick_prices.play_gains, turns=turns, terms=terms)
        batch = Batch(sample.name, job, table, games, plays=2 * len(items))
        (sums,) = self.executor.play("Pricing", [batch])
        return repriced(usual, table, sums, curve, items)

    def worth(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Quicker than `verdicts`: only the tokens that `rules` change are priced again."""
        if bases[0].game.rules.picks_are_cards:  # which have no price
            return self.verdicts(bases, rules, sample)
        keys = {_key(under(base, rules), sample): base for base in self._pricing(bases)}
        for key, base in keys.items():
            if key not in self._new_prices:
                self._new_prices[key] = self._repriced(base, rules, sample)
        return stack({VERDICTS: self._new_prices[key]} for key in keys)
