"""Play rules for a search. What a change cannot touch, such as a table size, is played once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from evenhand.analysis.findings.picks import VERDICTS
from evenhand.analysis.pick_verdicts import prices
from evenhand.analysis.pricing import Curve
from evenhand.analysis.tables import Tables, label_rows, overview_tables, stack, win_tables
from evenhand.sim.rules.knobs import picks_touched
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import pick_prices
from evenhand.studies.shared.workbench import Workbench, batch_of, play_for_wins, work_in


def _key(table: Scenario, games: int) -> Hashable:
    changes = table.rules.at(table.players).changes()
    return table.players, table.bots_label, table.seed, games, repr(changes)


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

    def wins(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Who wins under `rules`, on the games of each of `bases`."""
        tables = {_key(table, games): table for table in (_under(base, rules) for base in bases)}
        new = {key: table for key, table in tables.items() if key not in self._wins}
        played = self.bench.all_sums([batch_of(play_for_wins, t, games) for t in new.values()])
        for (key, table), sums in zip(new.items(), played, strict=True):
            endings = overview_tables(table, sums)["endings"]
            self._wins[key] = win_tables(table, sums, self.tolerance) | {"endings": endings}
        self.games_played += games * len(new)
        self.bench.meter.advance(sum(work_in(t, games) for k, t in tables.items() if k not in new))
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
            self._prices[key] = pick_prices.verdict_table(table, games, sums), Curve.through(sums)
        return self._prices[key]

    def verdicts(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Every pick's."""
        return stack({VERDICTS: self._priced(base, rules, games)[0]} for base in bases)

    def _repriced(self, base: Scenario, rules: Rules, games: int) -> pd.DataFrame:
        (usual, curve), table = self._priced(base, base.rules, games), _under(base, rules)
        touched = picks_touched(rules.at(base.players), base.rules.at(base.players))
        if not (items := [item for item in touched if item in table.supply]):
            return usual
        job = partial(pick_prices.play_gains, turns=self._turns(base), items=items)
        batch = batch_of(job, table, games, 2 * len(items))
        (sums,) = self.bench.all_sums([batch._replace(work_each=0)])
        own = label_rows(prices(sums, curve, items), table, "picked")
        return pd.concat([usual[~usual["picked"].isin(items)], own])

    def worth(self, bases: Sequence[Scenario], rules: Rules, games: int) -> Tables:
        """Quicker than `verdicts`: only the picks that `rules` change are priced again."""
        return stack({VERDICTS: self._repriced(base, rules, games)} for base in bases)
