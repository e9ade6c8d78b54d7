"""The experiments behind a price list, at one table size."""

import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from more_itertools import powerset

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.pricing import (
    VP_STEPS,
    Curve,
    against_the_mean,
    curve_sums,
    effect_sums,
    effects,
    gains_by_vp,
    shapley_parts,
)
from evenhand.analysis.stopping import Stopping, widest
from evenhand.analysis.sums import WIN_PARTS, Sums
from evenhand.analysis.tables import Tables, label_rows, report_tables
from evenhand.sim.driver.experiments import Arm, Turns, Window, choices, grants, reads_vp
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.scenario import Fixed, Scenario
from evenhand.studies.shared.workbench import Job, Workbench, last, play_for_report, work_in

# When grants are made, and from when picks are sampled, as parts of the average game.
_GRANT_AT = {"early": 0.15, "late": 0.65}
_MIDDLE, _LAST_EARLY_START, _LAST_LATE_START = 0.5, 0.3, 0.8
# An interval of ±1 percentage point takes about this many games.
_GAMES_FOR_ONE_PP = 10_000
_PILOT_SHARE = 0.1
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


def play_grant(
    scenario: Scenario, games: range, turn: int, item: str, vp: int, seats: int = 1
) -> Sums:
    """The item against nothing, and against `vp`, which should be near its price.

    So many `seats` take turns to get it. They branch from one game, and give one value together.
    """
    kinds = [Arm(True), Arm(), *[Arm(vp=vp)] * (vp != 0)]
    arms = [kind._replace(further=further) for kind in kinds for further in range(seats)]
    trunks = range(math.ceil(games.start / seats), math.ceil(games.stop / seats))
    shares = grants(scenario, turn, item, arms, trunks).reshape(-1, len(kinds), seats).mean(axis=2)
    return effect_sums(
        {"gain": shares[:, 0] - shares[:, 1], "beyond": shares[:, 0] - shares[:, -1]}
    )


def _chosen(scenario: Scenario, window: Window, games: range) -> Sums:
    return effect_sums(against_the_mean(choices(scenario, window, games), scenario.picked_items))


def _taken_apart(
    mixes: dict[frozenset[str], Scenario], item: str, parts: list[str], games: range
) -> Sums:
    """`mixes` has a scenario for each set of the item's parts that is made ordinary."""

    def shares(scenario: Scenario) -> np.ndarray:
        seats = play_games(scenario, games).seats.reshape(len(games), -1)
        has_it = seats["dealt"] == scenario.dealt_items.index(item)
        return np.asarray(np.mean(seats["win_share"], axis=1, where=has_it))

    played = {without: shares(scenario) for without, scenario in mixes.items()}
    gains = shapley_parts(played, parts)
    edge = played[frozenset()] - 1 / mixes[frozenset()].players
    # Sums are of whole numbers, so the rest takes up the parts' rounding too.
    gains = {part: np.round(gain * WIN_PARTS) / WIN_PARTS for part, gain in gains.items()}
    return effect_sums({"edge": edge} | gains | {"rest": edge - sum(gains.values())})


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
        play = partial(play_grant, turn=turn, item=item, seats=self._seats_granted)
        pilot = partial(play, self.scenario.on_fresh_seed(1), vp=0)
        gains = self.run(pilot, Stopping(max(1, round(self.usual * _PILOT_SHARE))), 0)["estimate"]
        near = round(float(np.interp(gains.get("gain", 0), curve.gain, curve.vp)))
        # The price is read from `beyond`, in which less of the luck cancels between seats.
        watched = ["gain", "beyond"] if self._seats_granted > 1 else ["gain"]
        job = partial(play, self.scenario, vp=near)
        table = self.run(job, self.stopping, self._plays("grant", timing), watched)
        table["games"] *= self._seats_granted
        prices = curve.price(table.reindex(["beyond"]), above=near).filter(like="vp")
        return (
            table.reindex(["gain"])
            .dropna(how="all")
            .assign(**prices.iloc[0])
            .rename({"gain": item})
        )

    def choice(self, timing: str, window: Window, curve: Curve) -> pd.DataFrame:
        stopping = self.stopping._replace(
            most=min(self.stopping.most, _CHOICE_CEILING * self.usual)
        )
        job = partial(_chosen, self.scenario, window)
        return curve.price(self.run(job, stopping, self._plays("choice", timing)))

    def parts(self, item: str, curve: Curve) -> pd.DataFrame:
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
        table = self.run(job, self.stopping, self._plays("parts"), names)
        table = pd.concat([curve.price_parts(table.loc[names]), table.loc[["rest"]]])
        table = label_rows(table, scenario, "part")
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
            partial(play_for_report, scenario), self.usual, chunk_size(scenario), each
        )
        observed = report_tables(scenario, last(running)[1], DEFAULT_TOLERANCE)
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
        parts = [self.parts(item, curves["start"]) for item in scenario.dealt_supply]
        return {
            "picked": beside_holders(picks, holders),
            "seats": curves["start"].price(seats),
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
