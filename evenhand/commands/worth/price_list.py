"""The experiments behind a price list, at one table size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import pandas as pd

from evenhand.analysis.pricing.edges import seat_edges
from evenhand.analysis.pricing.effects import effects, widest_effect
from evenhand.analysis.pricing.grants import (
    Terms,
    beside_holders,
    choice_sums,
    choice_table,
    grant_table,
    nearest_whole_price,
)
from evenhand.analysis.pricing.parts import Mix, part_sums, part_table
from evenhand.analysis.pricing.vp_curve import Curve, curve_table
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping
from evenhand.analysis.stats.sums import Sums, part_of
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.balance import report_tables
from evenhand.execution.batches import MAIN, Batch, work_in
from evenhand.execution.executor import Executor
from evenhand.experiments.edges import Baseline, find_edges, play_for_report_and_leads
from evenhand.experiments.grants import (
    GRANT_AT,
    curve_plays,
    grant_turns,
    play_curve,
    play_grant,
    terms_for,
)
from evenhand.sim.driver.experiments import Window, choices, reads_vp
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.scenarios.scenario import Fixed, Scenario

# As parts of the average game: where early picks end, and the latest start of each sampling window.
_MIDDLE, _LAST_EARLY_START, _LAST_LATE_START = 0.5, 0.3, 0.8
# As parts of an experiment's games: a VP curve, a pilot, and each head start that is tried.
_CURVE_SHARE, _PILOT_SHARE, _EDGE_TRIES = 0.5, 0.1, 0.25
# An item that is seldom still there would otherwise keep a choice experiment going for ever.
_CHOICE_CEILING = 5
# A job plays several branches of each game, so it gets fewer games.
_CHUNK_DIVISOR = 4
# For the time left: the usual cost of a grant, and of each arm of a choice or a dealt item.
_GRANT_PLAYS, _CHOICE_PLAYS, _PART_PLAYS = 2, 1.5, 0.75
_LABEL = "Experimenting"


def _play_choices(scenario: Scenario, games: range, window: Window) -> Sums:
    return choice_sums(choices(scenario, window, games), scenario.picked_items)


def _play_ablations(
    scenario: Scenario, games: range, item: str, parts: list[str], mixes: dict[Mix, Scenario]
) -> Sums:
    return part_sums(scenario, item, parts, {mix: play_games(mixes[mix], games) for mix in mixes})


def _ablations(scenario: Scenario, item: str) -> dict[Mix, Scenario]:
    """A scenario for each set of the item's parts that can be made ordinary."""
    settings, mixes = scenario.game.experiments.without_each_part(scenario.rules.model, item), {}
    for size in range(len(settings) + 1):
        for parts in combinations(settings, size):
            changes = {k: v for part in reversed(parts) for k, v in settings[part].items()}
            mixes[frozenset(parts)] = scenario.changed(changes)
    return mixes


@dataclass
class PriceList:
    executor: Executor
    scenario: Scenario
    # When each experiment stops; and the plain games, which give the seats' edges and verdicts.
    stopping: Stopping
    plain_games: int

    def _plays(self, experiment: str, timing: str = "start") -> float:
        """Roughly what one game of the experiment costs, in plain games."""
        scenario = self.scenario
        plays: dict[str, float] = {
            "curve": curve_plays(scenario),
            "grant": _GRANT_PLAYS if reads_vp(scenario) else 1,
            "choice": _CHOICE_PLAYS * len(scenario.priced_supply),
            "parts": _PART_PLAYS * 2 ** len(scenario.game.experiments.parts),
        }
        return plays[experiment] * (1 - GRANT_AT.get(timing, 0))

    def _curve(self, timing: str) -> float:
        """A VP curve's games. The report opens with the one for the start."""
        return _CURVE_SHARE * (
            self.stopping.likely_games if timing in GRANT_AT else self.plain_games
        )

    def forecast(self) -> float:
        scenario = self.scenario
        curves = sum(self._curve(t) * self._plays("curve", t) for t in ["start", *GRANT_AT])
        plays = len(scenario.dealt_supply) * self._plays("parts")
        for timing in GRANT_AT:
            plays += len(scenario.priced_supply) * (1 + _PILOT_SHARE) * self._plays("grant", timing)
            plays += self._plays("choice", timing)
        return work_in(scenario, self.plain_games + curves + self.stopping.likely_games * plays)

    def _batch(
        self, job: Callable[..., Sums], plays: float, watched: Sequence[str] | None = None
    ) -> Batch:
        """A batch that plays until the `watched` effects, or all of them, are precise enough."""
        return Batch(
            MAIN,
            job,
            self.scenario,
            self.stopping.most,
            plays,
            max(1, chunk_size(self.scenario) // _CHUNK_DIVISOR),
            self.stopping.precision,
            partial(widest_effect, names=watched),
        )

    def _fixed(self, job: Callable[..., Sums], plays: float, games: float) -> Batch:
        return replace(self._batch(job, plays), games=max(1, round(games)), precision=None)

    def _grants(self, timing: str, turn: int, curve: Curve) -> Iterator[pd.DataFrame]:
        """Each item's price, measured against the nearest whole VP, which a pilot finds first."""
        scenario, items, plays = (
            self.scenario,
            list(self.scenario.priced_supply),
            self._plays("grant", timing),
        )

        def job(item: str, terms: Terms) -> Callable[..., Sums]:
            return partial(play_grant, turn=turn, item=item, terms=terms)

        paid = [Terms(paid=terms_for(scenario, turn, item).paid) for item in items]
        games = self.stopping.likely_games * _PILOT_SHARE
        pilots = [
            replace(self._fixed(pilot, plays, games), name="pilot")
            for pilot in map(job, items, paid)
        ]
        terms = [
            rough._replace(vp=nearest_whole_price(sums, curve, scenario.game.scale.vp_step))
            for rough, sums in zip(paid, self.executor.play(_LABEL, pilots), strict=True)
        ]
        batches = [self._batch(each, plays) for each in map(job, items, terms)]
        for item, own, sums in zip(items, terms, self.executor.play(_LABEL, batches), strict=True):
            yield grant_table(scenario, item, timing, sums, curve, own)

    def _choices(self, timing: str, turns: float, curve: Curve) -> pd.DataFrame:
        middle = max(1, round(turns * _MIDDLE))
        window = Window(middle + 1, max(middle + 1, round(turns * _LAST_LATE_START)))
        if timing == "early":
            window = Window(1, max(1, round(turns * _LAST_EARLY_START)), middle)
        batch = self._batch(partial(_play_choices, window=window), self._plays("choice", timing))
        games = min(batch.games, _CHOICE_CEILING * self.stopping.likely_games)
        (sums,) = self.executor.play(_LABEL, [replace(batch, games=games)])
        return choice_table(self.scenario, timing, sums, curve)

    def _parts(self, item: str) -> pd.DataFrame:
        """A dealt item's edge, split among its parts, from games in which it is always dealt."""
        deal = list(self.scenario.deal)
        if all(fixed.item != item for fixed in deal):
            deal.append(Fixed(item))
        if len(deal) > self.scenario.players:
            return pd.DataFrame()
        table = replace(self.scenario, deal=deal)
        mixes = _ablations(table, item)
        parts = [part for mix in mixes if len(mix) == 1 for part in mix]
        job = partial(_play_ablations, item=item, parts=parts, mixes=mixes)
        batch = self._batch(job, self._plays("parts"), ["edge", *parts])
        (sums,) = self.executor.play(_LABEL, [replace(batch, scenario=table)])
        games = int(effects(sums, ["edge"])["games"].item())
        baselines = [
            Baseline(mix, games, part_of(sums, number), _EDGE_TRIES)
            for number, mix in enumerate(mixes.values())
        ]
        edges = [edge for found in find_edges(self.executor, baselines) for edge in found.values()]
        return part_table(self.scenario, item, parts, sums, dict(zip(mixes, edges, strict=True)))

    def tables(self) -> tuple[Tables, Tables]:
        """The price list's tables, and the tables of the plain games that it starts from."""
        scenario, games = self.scenario, self.plain_games
        plain = Batch(MAIN, play_for_report_and_leads, scenario, games)
        (sums,) = self.executor.play(_LABEL, [plain])
        observed = report_tables(scenario, sums, DEFAULT_TOLERANCE)
        (edges,) = find_edges(self.executor, [Baseline(scenario, games, sums, _EDGE_TRIES)])
        turns = observed["length"].set_index("measure")["estimate"]["turns"]
        curves, picks = [], []
        for timing, turn in ({"start": 1} | grant_turns(scenario, turns)).items():
            job, plays = partial(play_curve, turn=turn), self._plays("curve", timing)
            (sums,) = self.executor.play(_LABEL, [self._fixed(job, plays, self._curve(timing))])
            curves.append(curve_table(scenario, sums, timing, turn))
            if scenario.priced_supply and timing in GRANT_AT:
                curve = Curve.through(sums)
                picks += [*self._grants(timing, turn, curve), self._choices(timing, turns, curve)]
        tables = {
            "picked": beside_holders(picks, observed["picked_holders"]),
            "seats": seat_edges(observed["seats"], scenario, edges),
        }
        if scenario.dealt_supply:
            tables["dealt"] = pd.concat([self._parts(item) for item in scenario.dealt_supply])
        tables["vp"] = pd.concat(curves)
        return tables | {name: observed[name] for name in ("picked_holders", "endings")}, observed
