"""Judge a card by what a designer asks of it: must I take it, and would I ever?"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.pricing.needs import NEED_LIMIT
from evenhand.analysis.pricing.substitutes import Cards, cheaper_twins, does_nothing, twins_of
from evenhand.analysis.stats.intervals import (
    BASIC,
    DEFAULT_TOLERANCE,
    FAIR,
    STRONG,
    UNDECIDED,
    WEAK,
    Verdict,
    difference,
    shares,
)
from evenhand.analysis.stats.sums import Numbers, Sums, dense_moments
from evenhand.analysis.tables import by_subject
from evenhand.sim.core.card_use import ALONE, OFFERED, TAKEN

FAIR_COSTS = "fair_costs"
# A card is hardly ever taken if fewer than this share of the seats that could take it do.
RARELY = 0.05
# Up to this share, the rate alone does not show a card to be fair: a little more learning moves it.
SELDOM = 0.15
_INTERVALS = ["estimate", "low", "high", "simultaneous_low", "simultaneous_high"]
_OWN_NEED = ["need", "need_low", "need_high"]


class Reason(StrEnum):
    """Why a card has its verdict, where its need and its pick rate do not say."""

    NONE = ""
    CHEAPER_TWIN = "a cheaper card does the same"
    NEVER_OFFERED = "no seat could take it"
    NEVER_LEARNED = "the bot never learned it"
    OVERLOOKED = "the bot does better when made to take it"
    SELDOM_TAKEN = "the bot takes it now and then, but loses when made to"


def use_sums(cards: list[str], uses: Numbers) -> Sums:
    """From bits by game, seat and card: the seats that took each, of those that could."""
    names = pl.Series("card", cards, pl.String)
    offered, taken, alone = (((uses & bit) > 0).sum(axis=1).T for bit in (OFFERED, TAKEN, ALONE))
    games = np.ones(taken.shape)
    return {
        "taken": dense_moments(names, taken, offered),
        "alone": dense_moments(names, alone, offered),
        "in_play": dense_moments(names, taken > 0, games),
    }


def rate_table(sums: Sums, cards: Collection[str]) -> pd.DataFrame:
    """Each card's pick rate. One that was never on offer has none."""
    taken = by_subject(sums, "taken", "card", list(cards))
    return shares(taken[taken["n"] > 0]).reindex(list(cards))


def _mean(sums: Sums, name: str) -> "pd.Series[float]":
    own = by_subject(sums, name, "card")
    return own["y"] / own["n"].where(own["n"] > 0)


def group_name(group: Collection[str]) -> str:
    return ", ".join(group)


@dataclass
class CardEvidence:
    cards: Cards
    players: int
    # From `use_sums`, `need_table` and `loss_table`. A group's need is under its `group_name`.
    uses: Sums
    needs: pd.DataFrame
    losses: pd.DataFrame
    groups: Mapping[str, tuple[str, ...]]
    # The cards that a learned bot practised, with them and without. None for a script.
    practised: Collection[str] | None

    def __post_init__(self) -> None:
        self._rates, self._limit = _mean(self.uses, "taken"), NEED_LIMIT / self.players
        self._alone, self._cheaper = _mean(self.uses, "alone"), cheaper_twins(self.cards)

    def _barred(self, name: str) -> str:
        """The ban that decides a card's need: its group's if that is larger, and else its own."""
        group = group_name(self.groups.get(name, [name]))
        is_used = self._rates[name] >= RARELY
        hides = self.needs["simultaneous_high"][group] >= self._limit
        is_larger = self.needs["estimate"][group] > self.needs["estimate"][name]
        return group if is_used and hides and is_larger else name

    def _is_known(self, name: str) -> bool:
        """Whether the bot knows the card. A script shows that only by taking it."""
        if self.practised is not None:
            return name in self.practised
        return bool(self._rates[name] > 0) or does_nothing(name, self.cards)

    def _if_rare(self, name: str) -> tuple[Verdict, Reason]:
        loss = self.losses.loc[name]
        if loss["simultaneous_high"] < 0:
            return UNDECIDED, Reason.OVERLOOKED
        if not loss["simultaneous_low"] > 0:
            is_slight = loss["simultaneous_high"] < DEFAULT_TOLERANCE / self.players
            return FAIR if is_slight else UNDECIDED, Reason.NONE
        # A card cannot be worse than its equal. Then the bot has learned only one of the two.
        cost = self.cards[name].cost
        equals = (twin for twin in twins_of(name, self.cards) if self.cards[twin].cost == cost)
        if any(self._rates[twin] >= RARELY for twin in equals):
            return UNDECIDED, Reason.NEVER_LEARNED
        return WEAK, Reason.NONE

    def _by_use(self, name: str) -> tuple[Verdict, Reason]:
        if name not in self.losses.index:  # it is taken often
            return FAIR, Reason.NONE
        if self._rates[name] < RARELY:
            return self._if_rare(name)
        loses = self.losses["simultaneous_low"][name] > 0
        if loses and not self.needs["simultaneous_low"][name] > 0:
            return UNDECIDED, Reason.SELDOM_TAKEN
        return FAIR, Reason.NONE

    def _verdict(self, name: str) -> tuple[Verdict, Reason]:
        if np.isnan(self._rates[name]):
            return UNDECIDED, Reason.NEVER_OFFERED
        is_beside_twin = name in self._cheaper and self._alone[name] < RARELY
        if is_beside_twin and not self.needs["simultaneous_low"][name] > 0:
            return WEAK, Reason.CHEAPER_TWIN
        if not self._is_known(name):
            return UNDECIDED, Reason.NEVER_LEARNED
        need = self.needs.loc[self._barred(name)]
        if need["simultaneous_low"] > self._limit:
            return STRONG, Reason.NONE
        verdict, reason = self._by_use(name)
        if verdict is FAIR and not need["simultaneous_high"] < self._limit:
            return UNDECIDED, Reason.NONE
        return verdict, reason

    def _row(self, name: str) -> dict[str, Any]:
        if self.cards[name].is_basic:
            return {"games": 0, "verdict": BASIC.value, "reason": "", "barred_with": ""}
        verdict, reason = self._verdict(name)
        barred = self._barred(name)
        return {
            **self.needs.loc[barred, ["games", *_INTERVALS]],
            **dict(zip(_OWN_NEED, self.needs.loc[name, ["estimate", "low", "high"]], strict=True)),
            "loss": self.losses["estimate"].get(name, np.nan),
            "verdict": verdict.value,
            "reason": reason.value,
            "barred_with": group_name([each for each in self.groups[name] if each != name])
            if barred != name
            else "",
        }

    def table(self, names: Collection[str]) -> pd.DataFrame:
        """A row for each of these cards. `estimate` is the need that decided the verdict."""
        columns = ["games", *_INTERVALS, *_OWN_NEED, "loss", "verdict", "reason", "barred_with"]
        table = pd.DataFrame(map(self._row, names), list(names), columns)
        return table.astype(
            {"games": int} | dict.fromkeys([*_INTERVALS, *_OWN_NEED, "loss"], float)
        ).assign(
            need_limit=self._limit,
            pick_rate=self._rates,
            in_play=_mean(self.uses, "in_play"),
            cost=pd.Series({name: self.cards[name].cost for name in names}, dtype="Int64"),
        )


def card_changes(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The change in each card's need, with both sides' verdicts and pick rates."""
    return difference(before, after).assign(
        need=after["need"], pick_rate_before=before["pick_rate"], pick_rate=after["pick_rate"]
    )
