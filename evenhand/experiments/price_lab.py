"""The experiments behind a price list, at one table size."""

import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from more_itertools import one, powerset

from evenhand.analysis.pricing.edges import seat_edges
from evenhand.analysis.pricing.effects import (
    effects,
    widest_effect,
)
from evenhand.analysis.pricing.grants import (
    Terms,
    beside_holders,
    choice_sums,
    choice_table,
    grant_arms,
    grant_sums,
    grant_table,
    nearest_whole_price,
    terms_from_pilot,
)
from evenhand.analysis.pricing.parts import part_sums, part_table
from evenhand.analysis.pricing.vp_curve import VP_STEPS, Curve, curve_sums, curve_table
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.stats.stopping import Stopping
from evenhand.analysis.stats.sums import Sums, part_of
from evenhand.analysis.tables import Tables
from evenhand.analysis.tables.balance import report_tables
from evenhand.execution.executor import Job, Workbench, last, work_in
from evenhand.experiments.edges import Contest, find_edges, play_for_report_and_leads
from evenhand.sim.driver.experiments import Arm, Turns, Window, choices, grants, reads_vp
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.scenarios.scenario import Fixed, Scenario

# When grants are made, and from when picks are sampled, as parts of the average game.
_GRANT_AT = {"early": 0.15, "late": 0.65}
_MIDDLE, _LAST_EARLY_START, _LAST_LATE_START = 0.5, 0.3, 0.8
_PILOT_SHARE = 0.1
_TERMS_GAMES, _TERMS_SEED = 60, 9
# Of the games behind an edge in VP, for each head start that is tried.
_EDGE_TRIES = 0.25
# An item that is seldom still there would otherwise keep a choice experiment going for ever.
_CHOICE_CEILING = 5
# Branches played in one job before its range of games is shortened to keep it brief.
_CHUNK_SHARE = 4
# For the time left: the usual cost of a grant, and of each arm of a choice or a dealt item.
_GRANT_PLAYS, _CHOICE_PLAYS, _PART_PLAYS = 3, 1.5, 0.75


def play_curve(scenario: Scenario, games: range, turn: Turns) -> Sums:
    steps = [vp * scenario.game.scale.vp_step for vp in VP_STEPS]
    return curve_sums(grants(scenario, turn, None, [Arm(vp=vp) for vp in steps], games), steps)


def curve_plays(scenario: Scenario) -> int:
    return len(VP_STEPS) if reads_vp(scenario) else 1


def terms_for(scenario: Scenario, turns: Turns, item: str) -> Terms:
    pilot, games = scenario.on_fresh_seed(_TERMS_SEED), range(_TERMS_GAMES)
    return terms_from_pilot(scenario, lambda arm: grants(pilot, turns, item, [arm], games)[:, 0])


def play_grant(
    scenario: Scenario, games: range, turn: Turns, item: str, terms: Terms, seats: int = 1
) -> Sums:
    """The item against nothing, and on its `terms`.

    So many `seats` take turns to get it. They branch from one game, and give one value together.
    """
    kinds = grant_arms(terms)
    arms = [kind._replace(further=further) for kind in kinds for further in range(seats)]
    trunks = range(math.ceil(games.start / seats), math.ceil(games.stop / seats))
    shares = grants(scenario, turn, item, arms, trunks)
    return grant_sums(shares.reshape(-1, len(kinds), seats), terms)


def _chosen(scenario: Scenario, window: Window, games: range) -> Sums:
    return choice_sums(choices(scenario, window, games), scenario.picked_items)


def _taken_apart(
    mixes: dict[frozenset[str], Scenario], item: str, parts: list[str], games: range
) -> Sums:
    """`mixes` has a scenario for each set of the item's parts that is made ordinary."""
    played = {mix: play_games(scenario, games) for mix, scenario in mixes.items()}
    return part_sums(mixes[frozenset()], item, parts, played)


@dataclass
class PriceLab:
    """The experiments at one table size."""

    bench: Workbench
    scenario: Scenario
    stopping: Stopping

    @property
    def usual(self) -> int:
        """The games that one experiment is likely to take."""
        return self.stopping.likely_games

    @property
    def _seats_granted(self) -> int:
        """All, if one plain game can serve them all. Its luck then cancels: someone wins it."""
        return 1 if reads_vp(self.scenario) else self.scenario.players

    def _plays(self, step: str, timing: str = "start") -> float:
        """Roughly what a step takes, in plain experiments."""
        scenario, left = self.scenario, 1 - _GRANT_AT.get(timing, 0)
        plays: dict[str, float] = {
            "curve": curve_plays(scenario) / 2,
            "grant": _GRANT_PLAYS if reads_vp(scenario) else 1,
            "choice": _CHOICE_PLAYS * len(scenario.supply),
            "parts": _PART_PLAYS * 2 ** len(scenario.game.experiments.parts),
        }
        return work_in(scenario, 1) * plays.get(step, 1) * left

    def planned_work(self) -> float:
        scenario = self.scenario
        timed = ["curve", "choice", *["grant"] * len(scenario.supply)]
        once = ["plain", "curve", *["parts"] * len(scenario.dealt_supply)]
        return sum(map(self._plays, once)) + sum(
            self._plays(s, t) for s in timed for t in _GRANT_AT
        )

    def sums(
        self, job: Job, stopping: Stopping, work: float, watched: Sequence[str] | None = None
    ) -> Sums:
        size = max(1, chunk_size(self.scenario) // _CHUNK_SHARE)
        running = self.bench.running_sums(job, stopping.most, size, 0)
        return self.bench.until_as_planned(
            stopping, partial(widest_effect, names=watched), running, work
        )

    def curve(self, timing: str, turn: int) -> tuple[Curve, pd.DataFrame]:
        job = partial(play_curve, self.scenario, turn=turn)
        sums = self.sums(job, Stopping(max(1, self.usual // 2)), self._plays("curve", timing))
        return Curve.through(sums), curve_table(self.scenario, sums, timing, turn)

    def grant(self, item: str, timing: str, turn: int, curve: Curve) -> pd.DataFrame:
        """A pilot on other games finds the whole VP nearest the price, which is read from there."""
        paid, step = terms_for(self.scenario, turn, item).paid, self.scenario.game.scale.vp_step
        play = partial(play_grant, turn=turn, item=item, seats=self._seats_granted)
        pilot = partial(play, self.scenario.on_fresh_seed(1), terms=Terms(paid=paid))
        sums = self.sums(pilot, Stopping(max(1, round(self.usual * _PILOT_SHARE))), 0)
        terms = Terms(nearest_whole_price(sums, curve, step), paid)
        # The price is read from `beyond`, in which less of the luck cancels between seats.
        watched = ["gain", "beyond"] if self._seats_granted > 1 else ["gain"]
        job = partial(play, self.scenario, terms=terms)
        sums = self.sums(job, self.stopping, self._plays("grant", timing), watched)
        return grant_table(self.scenario, item, timing, sums, curve, terms, self._seats_granted)

    def choice(self, timing: str, window: Window, curve: Curve) -> pd.DataFrame:
        stopping = self.stopping._replace(
            most=min(self.stopping.most, _CHOICE_CEILING * self.usual)
        )
        job = partial(_chosen, self.scenario, window)
        sums = self.sums(job, stopping, self._plays("choice", timing))
        return choice_table(self.scenario, timing, sums, curve)

    def parts(self, item: str) -> pd.DataFrame:
        """Its edge, split among its parts, at tables that all have it."""
        scenario, game = self.scenario, self.scenario.game
        deal = list(scenario.deal)
        if all(fixed.item != item for fixed in deal):
            deal.append(Fixed(item))
        if len(deal) > scenario.players:
            self.bench.meter.total -= self._plays("parts")
            return pd.DataFrame()
        whole = replace(scenario, deal=deal)
        changes = game.experiments.without_each_part(whole.rules.model, item)
        mixes = {
            frozenset(own): whole.changed(dict(ChainMap(*map(changes.__getitem__, own))))
            for own in powerset(changes)
        }
        names = ["edge", *changes]
        job = partial(_taken_apart, mixes, item, names[1:])
        sums = self.sums(job, self.stopping, self._plays("parts"), names)
        games = int(effects(sums, ["edge"])["games"].item())
        contests = [
            Contest(mix, games, part_of(sums, number), _EDGE_TRIES)
            for number, mix in enumerate(mixes.values())
        ]
        edges = [one(found.values()) for found in find_edges(self.bench, contests)]
        return part_table(scenario, item, names[1:], sums, dict(zip(mixes, edges, strict=True)))

    def picks(self, turns: float, curves: dict[str, Curve]) -> Iterator[pd.DataFrame]:
        scenario, items = self.scenario, list(self.scenario.supply)
        middle = max(1, round(turns * _MIDDLE))
        windows = {
            "early": Window(1, max(1, round(turns * _LAST_EARLY_START)), middle),
            "late": Window(middle + 1, max(middle + 1, round(turns * _LAST_LATE_START))),
        }
        for timing, turn in grant_turns(scenario, turns).items():
            for item in items:
                yield self.grant(item, timing, turn, curves[timing])
            if items:
                yield self.choice(timing, windows[timing], curves[timing])

    def price_list(self) -> tuple[Tables, Tables]:
        """With the tables of the plain games that it starts from."""
        scenario, each = self.scenario, self._plays("plain") / self.usual
        running = self.bench.running_sums(
            partial(play_for_report_and_leads, scenario), self.usual, chunk_size(scenario), each
        )
        games, sums = last(running)
        observed = report_tables(scenario, sums, DEFAULT_TOLERANCE)
        (edges,) = find_edges(self.bench, [Contest(scenario, games, sums, _EDGE_TRIES)])
        turns = observed["length"].set_index("measure")["estimate"]["turns"]
        moments = {"start": 1} | grant_turns(scenario, turns)
        curves, curve_tables = {}, []
        for timing, turn in moments.items():
            curves[timing], gains = self.curve(timing, turn)
            curve_tables.append(gains)
        picks = list(self.picks(turns, curves))
        holders = observed["picked_holders"]
        parts = [self.parts(item) for item in scenario.dealt_supply]
        return {
            "picked": beside_holders(picks, holders),
            "seats": seat_edges(observed["seats"], scenario, edges),
            **({"dealt": pd.concat(parts)} if parts else {}),
            "vp": pd.concat(curve_tables),
            "picked_holders": holders,
            "endings": observed["endings"],
        }, observed


def grant_turns(scenario: Scenario, turns: float) -> dict[str, int]:
    """Each is the first turn of a round, and not after the average game's last."""
    rounds = turns / scenario.players
    return {
        timing: 1 + min(round(rounds * part), max(0, round(rounds) - 1)) * scenario.players
        for timing, part in _GRANT_AT.items()
    }
