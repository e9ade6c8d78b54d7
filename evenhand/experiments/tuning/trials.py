"""Play candidate rules for a search. Games that a change cannot affect are played only once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import pandas as pd

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, repriced, verdict_table
from evenhand.analysis.pricing.vp_curve import Curve
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import overview_tables, win_tables
from evenhand.execution.batches import Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.experiments import pick_prices
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.jobs import win_sums
from evenhand.sim.driver.head_starts import changes_in_play, rescored
from evenhand.sim.driver.playing import play_games
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.scenario import Scenario


class Sample(NamedTuple):
    """The games on which a stage of the search tries every patch: a batch's name, and how many."""

    name: str
    games: int


def _key(table: Scenario, sample: Sample) -> Hashable:
    return table.players, table.bots_label, sample, repr(table.rules.at(table.players).changes())


def _play_for_each(played: Scenario, games: range, others: Sequence[Scenario]) -> Sums:
    rows = play_games(played, games)
    each = chain([rows], (rescored(rows, played, other) for other in others))
    return nested(enumerate(win_sums(played, games, own) for own in each))


def under(base: Scenario, rules: Rules) -> Scenario:
    return replace(base, rules=rules, baseline=base.rules)


@dataclass
class Trials:
    executor: Executor
    tolerance: float
    games_played: int = 0
    _wins: dict[Hashable, Tables] = field(default_factory=dict)
    _prices: dict[Hashable, tuple[pd.DataFrame, Curve]] = field(default_factory=dict)
    _moments: dict[int, list[int]] = field(default_factory=dict)

    def _play(self, tables: Iterable[Scenario], sample: Sample) -> float:
        """Play new tables, and return the work. Tables whose moves would be alike share games."""
        groups: dict[Hashable, list[Scenario]] = {}
        for key, table in {_key(table, sample): table for table in tables}.items():
            if key not in self._wins:
                moves = table.players, table.bots_label, repr(changes_in_play(table))
                groups.setdefault(moves, []).append(table)
        batches = [
            Batch(sample.name, partial(_play_for_each, others=others), first, sample.games)
            for first, *others in groups.values()
        ]
        played = self.executor.play_in_turn(batches)
        for group, together in zip(groups.values(), played, strict=True):
            for number, table in enumerate(group):
                sums = part_of(together, number)
                endings = {"endings": overview_tables(table, sums)["endings"]}
                self._wins[_key(table, sample)] = win_tables(table, sums, self.tolerance) | endings
        self.games_played += sample.games * len(batches)
        return sum(batch.work(batch.games) for batch in batches)

    def play_ahead(self, bases: Sequence[Scenario], each: Iterable[Rules], sample: Sample) -> None:
        """Play the games for several later calls of `wins` at once, which is quicker."""
        tables = [under(base, rules) for rules in each for base in bases]
        work = self._play(tables, sample)
        self.executor.meter.forecast -= sum(work_in(table, sample.games) for table in tables) - work

    def wins(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Who wins under `rules`, at each of `bases`."""
        tables = {_key(table, sample): table for table in (under(base, rules) for base in bases)}
        if not tables.keys() <= self._wins.keys():
            self._play(tables.values(), sample)
        return stack(self._wins[key] for key in tables)

    def _turns(self, base: Scenario) -> list[int]:
        if base.players not in self._moments:
            self._moments[base.players] = pick_prices.pick_moments(base)
        return self._moments[base.players]

    def _priced(self, base: Scenario, rules: Rules, sample: Sample) -> tuple[pd.DataFrame, Curve]:
        table, games = under(base, rules), pick_prices.price_games(sample.games)
        if (key := _key(table, sample)) not in self._prices:
            batch = pick_prices.price_batch(table, games, self._turns(base), sample.name)
            (sums,) = self.executor.play("Pricing", [batch])
            self._prices[key] = verdict_table(table, games, sums), Curve.through(sums)
        return self._prices[key]

    def verdicts(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Every pick's price and verdict under `rules`, at each of `bases`."""
        if bases[0].game.rules.picks_are_cards:
            judge = partial(judge_cards, self.executor, games=sample.games, name=sample.name)
            return stack({VERDICTS: judge(under(base, rules))} for base in bases)
        return stack({VERDICTS: self._priced(base, rules, sample)[0]} for base in bases)

    def _repriced(self, base: Scenario, rules: Rules, sample: Sample) -> pd.DataFrame:
        (usual, curve), table = self._priced(base, base.rules, sample), under(base, rules)
        touched = picks_touched(rules.at(base.players), base.rules.at(base.players))
        if not (items := [item for item in touched if item in table.tokens]):
            return usual
        turns, games = self._turns(base), pick_prices.price_games(sample.games)
        terms = pick_prices.all_terms(table, turns, items)
        job = partial(pick_prices.play_gains, turns=turns, terms=terms)
        batch = Batch(sample.name, job, table, games, plays=2 * len(items))
        (sums,) = self.executor.play("Pricing", [batch])
        return repriced(usual, table, sums, curve, items)

    def worth(self, bases: Sequence[Scenario], rules: Rules, sample: Sample) -> Tables:
        """Quicker than `verdicts`: only the picks that `rules` change are priced again."""
        return stack({VERDICTS: self._repriced(base, rules, sample)} for base in bases)
