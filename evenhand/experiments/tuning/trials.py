"""Play rules for a search. What a change cannot touch, such as a table size, is played once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

import pandas as pd
from more_itertools import map_reduce

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, repriced, verdict_table
from evenhand.analysis.pricing.vp_curve import Curve
from evenhand.analysis.stats.sums import Sums, nested, part_of
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import overview_tables, win_tables
from evenhand.execution.executor import Workbench, batch_of, win_sums, work_in
from evenhand.experiments import pick_prices
from evenhand.sim.driver.head_starts import changes_in_play, rescored
from evenhand.sim.driver.playing import play_games
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.scenario import Scenario


def _key(table: Scenario, games: int) -> Hashable:
    changes = table.rules.at(table.players).changes()
    return table.players, table.bots_label, table.seed, games, repr(changes)


def _play_of(table: Scenario) -> Hashable:
    """Tables for which this is equal make the same moves."""
    return table.players, table.bots_label, table.seed, repr(changes_in_play(table))


def _play_for_each(played: Scenario, games: range, others: Sequence[Scenario]) -> Sums:
    rows = play_games(played, games)
    each = chain([rows], (rescored(rows, played, other) for other in others))
    return nested(enumerate(win_sums(played, games, own) for own in each))


def _under(base: Scenario, rules: Rules) -> Scenario:
    return replace(base, rules=rules, baseline=base.rules)


@dataclass
class Trials:
    bench: Workbench
    tolerance: float
    games_played: int = 0
    _wins: dict[Hashable, Tables] = field(default_factory=dict)
    _prices: dict[Hashable, tuple[pd.DataFrame, Curve]] = field(default_factory=dict)
    _moments: dict[int, list[int]] = field(default_factory=dict)

    def _unplayed(self, tables: Iterable[Scenario], games: int) -> list[list[Scenario]]:
        """In groups that can share their games."""
        keyed = {_key(table, games): table for table in tables}
        new = (table for key, table in keyed.items() if key not in self._wins)
        return list(map_reduce(new, _play_of).values())

    def _play(self, groups: list[list[Scenario]], games: int) -> None:
        batches = [batch_of(partial(_play_for_each, others=g[1:]), g[0], games) for g in groups]
        for group, together in zip(groups, self.bench.all_sums(batches), strict=True):
            for number, table in enumerate(group):
                sums = part_of(together, number)
                endings = {"endings": overview_tables(table, sums)["endings"]}
                self._wins[_key(table, games)] = win_tables(table, sums, self.tolerance) | endings
        self.games_played += games * len(groups)

    def play_ahead(self, bases: Sequence[Scenario], each: Iterable[Rules], games: int) -> None:
        """The games for several calls of `wins`, which are quicker played together."""
        tables = [_under(base, rules) for rules in each for base in bases]
        groups = self._unplayed(tables, games)
        spared = sum(work_in(t, games) for t in tables) - sum(work_in(g[0], games) for g in groups)
        self.bench.meter.total -= spared
        self._play(groups, games)

    def wins(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Who wins under `rules`, on the games of each of `bases`."""
        tables = {_key(table, games): table for table in (_under(base, rules) for base in bases)}
        if groups := self._unplayed(tables.values(), games):
            self._play(groups, games)
        return stack(self._wins[key] for key in tables)

    def _turns(self, base: Scenario) -> list[int]:
        if base.players not in self._moments:
            self._moments[base.players] = pick_prices.pick_moments(base)
        return self._moments[base.players]

    def _priced(self, base: Scenario, rules: Rules, games: int) -> tuple[pd.DataFrame, Curve]:
        table = _under(base, rules)
        if (key := _key(table, games)) not in self._prices:
            batch = pick_prices.price_batch(table, games, self._turns(base))
            (sums,) = self.bench.all_sums([batch._replace(work_each=0)])
            self._prices[key] = verdict_table(table, games, sums), Curve.through(sums)
        return self._prices[key]

    def verdicts(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Every pick's."""
        return stack({VERDICTS: self._priced(base, rules, games)[0]} for base in bases)

    def _repriced(self, base: Scenario, rules: Rules, games: int) -> pd.DataFrame:
        (usual, curve), table = self._priced(base, base.rules, games), _under(base, rules)
        touched = picks_touched(rules.at(base.players), base.rules.at(base.players))
        if not (items := [item for item in touched if item in table.supply]):
            return usual
        turns = self._turns(base)
        job = partial(
            pick_prices.play_gains, turns=turns, terms=pick_prices.all_terms(table, turns, items)
        )
        batch = batch_of(job, table, games, 2 * len(items))
        (sums,) = self.bench.all_sums([batch._replace(work_each=0)])
        return repriced(usual, table, sums, curve, items)

    def worth(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Quicker than `verdicts`: only the picks that `rules` change are priced again."""
        return stack({VERDICTS: self._repriced(base, rules, games)} for base in bases)
