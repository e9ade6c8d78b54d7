"""The experiments behind a price list, at one table size."""

import math
from bisect import bisect_left
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from more_itertools import one, powerset

from evenhand.analysis.edges import VP_COLUMNS, Holder, lead_sums, with_edges
from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.nouns import Kind
from evenhand.analysis.pricing import (
    VP_STEPS,
    Curve,
    against_the_mean,
    curve_sums,
    effect_sums,
    effects,
    gains_by_vp,
    parts_in_vp,
    shapley_parts,
)
from evenhand.analysis.stopping import Stopping, widest
from evenhand.analysis.sums import WIN_PARTS, Sums, nested, part_of
from evenhand.analysis.tables import Tables, label_rows, report_tables
from evenhand.execution.executor import Job, Workbench, last, work_in
from evenhand.experiments.edges import Contest, find_edges, play_for_report_and_leads
from evenhand.sim.driver.experiments import Arm, Turns, Window, choices, grants, reads_vp
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.scenarios.scenario import Fixed, Scenario

# When grants are made, and from when picks are sampled, as parts of the average game.
_GRANT_AT = {"early": 0.15, "late": 0.65}
_MIDDLE, _LAST_EARLY_START, _LAST_LATE_START = 0.5, 0.3, 0.8
# An interval of ±1 percentage point takes about this many games.
_GAMES_FOR_ONE_PP = 10_000
_PILOT_SHARE = 0.1
# In a pilot of so many games, a pick is decisive if it wins this share or none; and strong if it
# takes a seat this part of the way from a fair share to always winning.
_TERMS_GAMES, _TERMS_SEED, _DECISIVE, _STRONG = 60, 9, 0.95, 0.35
# Of the games behind an edge in VP, for each head start that is tried.
_EDGE_TRIES = 0.25
# An item that is seldom still there would otherwise keep a choice experiment going for ever.
_CHOICE_CEILING = 5
# Branches played in one job before its range of games is shortened to keep it brief.
_CHUNK_SHARE = 4
# For the time left: the usual cost of a grant, and of each arm of a choice or a dealt item.
_GRANT_PLAYS, _CHOICE_PLAYS, _PART_PLAYS = 3, 1.5, 0.75


def play_curve(scenario: Scenario, games: range, turn: Turns) -> Sums:
    steps = [vp * scenario.game.vp_step for vp in VP_STEPS]
    return curve_sums(grants(scenario, turn, None, [Arm(vp=vp) for vp in steps], games), steps)


def curve_plays(scenario: Scenario) -> int:
    return len(VP_STEPS) if reads_vp(scenario) else 1


class Terms(NamedTuple):
    """An item, less the VP that are `paid` for it, is compared with a grant of `vp`."""

    vp: int = 0
    paid: int = 0


def terms_for(scenario: Scenario, turns: Turns, item: str) -> Terms:
    """By a small pilot: terms that leave little of a large price to be read from the VP curve.

    That curve is flat at its ends, and flatter all along while a strong item is in the supply.
    """
    pilot, step = scenario.on_fresh_seed(_TERMS_SEED), scenario.game.vp_step
    fair = 1 / scenario.players

    def share(arm: Arm) -> float:
        return float(pd.Series(grants(pilot, turns, item, [arm], range(_TERMS_GAMES))[:, 0]).mean())

    free = share(Arm(True))
    if free > _DECISIVE or free == 0:
        unit, most = (step if free else -step), scenario.game.most_head_start // step
        steps = bisect_left(
            range(most), True, key=lambda n: (share(Arm(True, -n * unit)) - fair) * unit <= 0
        )
        return Terms(paid=steps * unit)
    if free > fair + _STRONG * (1 - fair):
        steps = bisect_left(range(VP_STEPS[-1]), free, key=lambda n: share(Arm(vp=n * step)))
        return Terms(vp=steps * step)
    return Terms()


def play_grant(
    scenario: Scenario, games: range, turn: Turns, item: str, vp: int, seats: int = 1, paid: int = 0
) -> Sums:
    """The item against nothing; and, less what is `paid`, against `vp`, which should be as good.

    So many `seats` take turns to get it. They branch from one game, and give one value together.
    """
    compared = {"gain": (Arm(True), Arm()), "beyond": (Arm(True, -paid), Arm(vp=vp))}
    kinds = sorted({kind for pair in compared.values() for kind in pair}, reverse=True)
    arms = [kind._replace(further=further) for kind in kinds for further in range(seats)]
    trunks = range(math.ceil(games.start / seats), math.ceil(games.stop / seats))
    shares = grants(scenario, turn, item, arms, trunks).reshape(-1, len(kinds), seats).mean(axis=2)
    of = dict(zip(kinds, shares.T, strict=True))
    return effect_sums({name: of[given] - of[other] for name, (given, other) in compared.items()})


def priced_grant(item: str, sums: Sums, curve: Curve, vp: int, paid: int) -> pd.DataFrame:
    """One row, or none, from the sums of `play_grant`."""
    table = effects(sums)
    prices = curve.price(table.reindex(["beyond"]), above=vp)[VP_COLUMNS].iloc[0] + paid
    return table.reindex(["gain"]).dropna(how="all").assign(**prices).rename({"gain": item})


def _chosen(scenario: Scenario, window: Window, games: range) -> Sums:
    return effect_sums(against_the_mean(choices(scenario, window, games), scenario.picked_items))


def _taken_apart(
    mixes: dict[frozenset[str], Scenario], item: str, parts: list[str], games: range
) -> Sums:
    """`mixes` has a scenario for each set of the item's parts that is made ordinary."""
    played, leads = {}, []
    for without, scenario in mixes.items():
        rows, number = play_games(scenario, games), scenario.dealt_items.index(item)
        seats = rows.seats.reshape(len(games), -1)
        played[without] = np.mean(seats["win_share"], axis=1, where=seats["dealt"] == number)
        leads.append(lead_sums(rows, scenario.players, [Holder(Kind.DEALT, number)]))
    gains = shapley_parts(played, parts)
    edge = played[frozenset()] - 1 / mixes[frozenset()].players
    # Sums are of whole numbers, so the rest takes up the parts' rounding too.
    gains = {part: np.round(gain * WIN_PARTS) / WIN_PARTS for part, gain in gains.items()}
    sums = effect_sums({"edge": edge} | gains | {"rest": edge - sum(gains.values())})
    return {**sums, **nested(enumerate(leads))}


@dataclass
class PriceLab:
    """The experiments at one table size."""

    bench: Workbench
    scenario: Scenario
    stopping: Stopping

    @property
    def usual(self) -> int:
        """The games that one experiment is likely to take."""
        if self.stopping.precision is None:
            return self.stopping.most
        return min(
            self.stopping.most, round(_GAMES_FOR_ONE_PP * (0.01 / self.stopping.precision) ** 2)
        )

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
            "parts": _PART_PLAYS * 2 ** len(scenario.game.parts),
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
            stopping, lambda sums: widest([effects(sums, watched)]), running, work
        )

    def run(
        self, job: Job, stopping: Stopping, work: float, watched: Sequence[str] | None = None
    ) -> pd.DataFrame:
        return effects(self.sums(job, stopping, work, watched))

    def curve(self, timing: str, turn: int) -> tuple[Curve, pd.DataFrame]:
        job = partial(play_curve, self.scenario, turn=turn)
        sums = self.sums(job, Stopping(max(1, self.usual // 2)), self._plays("curve", timing))
        return Curve.through(sums), gains_by_vp(sums)

    def grant(self, item: str, timing: str, turn: int, curve: Curve) -> pd.DataFrame:
        """A pilot on other games finds the whole VP nearest the price, which is read from there."""
        paid, step = terms_for(self.scenario, turn, item).paid, self.scenario.game.vp_step
        play = partial(play_grant, turn=turn, item=item, seats=self._seats_granted, paid=paid)
        pilot = partial(play, self.scenario.on_fresh_seed(1), vp=0)
        gains = self.run(pilot, Stopping(max(1, round(self.usual * _PILOT_SHARE))), 0)["estimate"]
        near = step * round(float(np.interp(gains.get("beyond", 0), curve.gain, curve.vp)) / step)
        # The price is read from `beyond`, in which less of the luck cancels between seats.
        watched = ["gain", "beyond"] if self._seats_granted > 1 else ["gain"]
        job = partial(play, self.scenario, vp=near)
        sums = self.sums(job, self.stopping, self._plays("grant", timing), watched)
        table = priced_grant(item, sums, curve, near, paid)
        return table.assign(games=table["games"] * self._seats_granted)

    def choice(self, timing: str, window: Window, curve: Curve) -> pd.DataFrame:
        stopping = self.stopping._replace(
            most=min(self.stopping.most, _CHOICE_CEILING * self.usual)
        )
        job = partial(_chosen, self.scenario, window)
        return curve.price(self.run(job, stopping, self._plays("choice", timing)))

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
        changes = game.without_each_part(whole.rules.model, item)
        mixes = {
            frozenset(own): whole.changed(dict(ChainMap(*map(changes.__getitem__, own))))
            for own in powerset(changes)
        }
        names = ["edge", *changes]
        job = partial(_taken_apart, mixes, item, names[1:])
        sums = self.sums(job, self.stopping, self._plays("parts"), names)
        table = effects(sums, [*names, "rest"])
        contests = [
            Contest(mix, int(table["games"].iloc[0]), part_of(sums, number), _EDGE_TRIES)
            for number, mix in enumerate(mixes.values())
        ]
        edges = [one(found.values()) for found in find_edges(self.bench, contests)]
        in_vp = parts_in_vp(dict(zip(mixes, edges, strict=True)), names[1:])
        table = label_rows(table.join(in_vp), scenario, "part")
        table.insert(2, "dealt", item)
        return table

    def picks(self, turns: float, curves: dict[str, Curve]) -> Iterator[pd.DataFrame]:
        scenario, items = self.scenario, list(self.scenario.supply)
        middle = max(1, round(turns * _MIDDLE))
        windows = {
            "early": Window(1, max(1, round(turns * _LAST_EARLY_START)), middle),
            "late": Window(middle + 1, max(middle + 1, round(turns * _LAST_LATE_START))),
        }
        for timing, turn in grant_turns(scenario, turns).items():
            for item in items:
                granted = self.grant(item, timing, turn, curves[timing])
                yield pick_rows(scenario, granted, "grant", timing)
            if items:
                chosen = self.choice(timing, windows[timing], curves[timing])
                yield pick_rows(scenario, chosen, "choice", timing)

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
            curve_tables.append(label_rows(gains, scenario, "vp").assign(timing=timing, turn=turn))
        picks = list(self.picks(turns, curves))
        holders = observed["picked_holders"]
        seats = observed["seats"][
            ["players", "bots", "seat", "games", "estimate", "low", "high"]
        ].copy()
        seats[["estimate", "low", "high"]] -= 1 / scenario.players
        parts = [self.parts(item) for item in scenario.dealt_supply]
        return {
            "picked": beside_holders(picks, holders),
            **with_edges({"seats": seats}, scenario, edges),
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


def pick_rows(
    scenario: Scenario, table: pd.DataFrame, experiment: str, timing: str
) -> pd.DataFrame:
    rows = label_rows(table, scenario, "picked")
    rows.insert(3, "experiment", experiment)
    rows.insert(4, "timing", timing)
    return rows


def beside_holders(picks: list[pd.DataFrame], holders: pd.DataFrame) -> pd.DataFrame:
    columns = [
        "players",
        "bots",
        "picked",
        "experiment",
        "timing",
        "games",
        "estimate",
        "low",
        "high",
    ]
    table = (
        pd.concat(picks) if picks else pd.DataFrame(columns=[*columns, "vp", "vp_low", "vp_high"])
    )
    described = holders.set_index("picked")[["pick_rate", "estimate"]]
    table = table.join(described.rename(columns={"estimate": "holders_win_share"}), on="picked")
    return table.astype({"games": int})
