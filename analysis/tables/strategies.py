"""How strong players open, and by which plans they win.

A seat's *plan* is the way of scoring in which it is furthest above the average seat. Where all VP
come from one source, it is the card of which the seat took most.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import shares
from evenhand.analysis.stats.sums import WIN_PARTS, Numbers, Sums, moments, single_row_moments
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.sim.driver.playing import Rows
from evenhand.sim.game.bots import Plan
from evenhand.sim.game.logs import POINTS
from evenhand.sim.scenarios.scenario import Scenario

OPENINGS, PLANS, DEALT_PLANS = "openings", "plans", "dealt_plans"
# The plan of a seat that took no card that counts.
NO_CARD = "basic cards only"
# The table keeps so many openings. If the first few cover too few seats, it has first moves only.
_MOST_OPENINGS, _FIRST_FEW, _LEAST_COVERED = 12, 5, 0.25
# A card feeds a source if it adds more there than anywhere else, and this part of the best card's.
_FEEDS = 0.25


class Dominance(StrEnum):
    YES = "yes"
    NO = "no"
    # Most winners follow the plan, but the experiment was too close to call, or cannot be made.
    UNDECIDED = "undecided"
    UNTESTED = "untested"


def _as_text(moves: Sequence[str]) -> str:
    counts = sorted(Counter(moves).items())
    return " + ".join(move if count == 1 else f"{move} × {count}" for move, count in counts)


def opening_sums(openings: Sequence[Sequence[str]], rows: Rows, players: int) -> Sums:
    """`openings` has each seat's first moves, in the order of the rows."""
    seats = pl.LazyFrame(
        {
            "game": np.arange(len(openings)) // players,
            "whole": pl.Series(list(map(_as_text, openings)), dtype=pl.String),
            "first": pl.Series([_as_text(each[:1]) for each in openings], dtype=pl.String),
            "wins": np.rint(rows.seats["win_share"] * WIN_PARTS),
        }
    )
    return {name: moments(seats, [name], pl.col("wins")).collect() for name in ("whole", "first")}


def opening_table(scenario: Scenario, sums: Sums, games: int) -> pd.DataFrame:
    """The commonest openings: their share of the seats, and what those seats then win."""
    seats = games * scenario.players
    for name in ("whole", "first"):
        own = by_subject(sums, name, name).drop("", errors="ignore")
        own = own.sort_values("n", ascending=False, kind="stable").head(_MOST_OPENINGS)
        if own["n"].head(_FIRST_FEW).sum() >= _LEAST_COVERED * seats:
            break
    table = shares(pd.DataFrame(single_row_moments(seats, own["n"], own["n"])))
    wins = shares(own, WIN_PARTS)[["estimate", "low", "high"]]
    table[["win_share", "win_share_low", "win_share_high"]] = wins
    return label_rows(table.assign(games=games, first_only=name == "first"), scenario, "opening")


def _cards_taken(scenario: Scenario, games: range, rows: Rows) -> Numbers:
    """By seat row and item."""
    taken = np.zeros((len(rows.seats), len(scenario.picked_items)))
    seats = (rows.picks["game"] - games.start) * scenario.players + rows.picks["seat"]
    np.add.at(taken, (seats, rows.picks["item"]), 1)
    return taken


def _points(rows: Rows, plans: Mapping[str, Plan]) -> Numbers:
    """By seat row and plan."""
    each = [sum(rows.seats[POINTS + source] for source in p.sources) for p in plans.values()]
    return np.array(each, float).reshape(len(plans), -1).T


class Plans(NamedTuple):
    """The plans that can be told apart at a table."""

    plans: Mapping[str, Plan]
    # The average seat's VP from each plan, or copies of its card.
    usual: tuple[float, ...]

    @property
    def are_cards(self) -> bool:
        return not any(plan.sources for plan in self.plans.values())

    def amounts(self, scenario: Scenario, games: range, rows: Rows) -> Numbers:
        if not self.are_cards:
            return _points(rows, self.plans)
        taken, cards = _cards_taken(scenario, games, rows), scenario.picked_items
        own = [cards.index(card) for card in self.plans if card != NO_CARD]
        return np.column_stack([taken[:, own], ~taken[:, own].any(axis=1)])


def _feeding_cards(
    scenario: Scenario, games: range, rows: Rows, points: Numbers
) -> list[list[str]]:
    """For each column of points, the cards that add to it, by linear regression."""
    taken = _cards_taken(scenario, games, rows)
    if not taken.any():
        return [[] for _ in points.T]
    slopes = np.linalg.lstsq(taken - taken.mean(axis=0), points - points.mean(axis=0))[0].round(6)
    feeds = (slopes == slopes.max(axis=1, keepdims=True)) & (slopes > _FEEDS * slopes.max(axis=0))
    return [np.array(scenario.picked_items)[own].tolist() for own in feeds.T]


def plans_in(scenario: Scenario, games: range, rows: Rows) -> Plans | None:
    """The plans, from some first games. None if there are not two."""
    game = scenario.game
    by_source = {words: Plan((source,)) for source, words in game.logs.sources.items()}
    by_source.pop(game.logs.sources.get("seat", ""), None)
    named = game.bots.plans or by_source
    points = dict(zip(named, _points(rows, named).T, strict=True))
    scoring = {name: p for name, p in named.items() if points[name].mean() > 0 < points[name].std()}
    if len(scoring) > 1:
        own = _points(rows, scoring)
        if not game.bots.plans:
            feeding = zip(scoring.items(), _feeding_cards(scenario, games, rows, own), strict=True)
            scoring = {name: Plan(p.sources, bans=tuple(cards)) for (name, p), cards in feeding}
        return Plans(scoring, tuple(own.mean(axis=0).round(3).tolist()))
    if not game.rules.picks_are_cards:
        return None
    cards = game.experiments.cards(scenario.rules.model, scenario.players)
    by_card = {name: Plan(bans=(name,)) for name, card in cards.items() if not card.is_basic}
    found = Plans(by_card | {NO_CARD: Plan()}, ())
    usual = found.amounts(scenario, games, rows).mean(axis=0).round(3)
    return found._replace(usual=tuple(usual.tolist())) if len(by_card) > 1 else None


def plan_sums(scenario: Scenario, games: range, rows: Rows, plans: Plans) -> Sums:
    """Count the seats and the winners by plan.

    Chance settles a shared win, and plans within a VP of each other, which the errors of `usual`
    would otherwise always settle one way.
    """
    amounts, chance = plans.amounts(scenario, games, rows), np.random.default_rng(games.start)
    above = amounts if plans.are_cards else amounts - plans.usual
    plan = (above + chance.random(above.shape)).argmax(axis=1)
    won = rows.seats["win_share"].reshape(-1, scenario.players) > 0
    winner = (won + chance.random(won.shape)).argmax(axis=1)
    wins = (np.arange(scenario.players) == winner[:, None]).ravel() * 1.0
    seats = pl.DataFrame(
        {
            "plan": np.array(list(plans.plans))[plan],
            "dealt": np.array(scenario.dealt_items or [""])[rows.seats["dealt"]],
            "seats": 1.0,
            "wins": wins,
            "amount": amounts[np.arange(len(plan)), plan] * wins,
        }
    )
    return {PLANS: seats.group_by("plan", "dealt").sum()}


def _shares_of_wins(sums: pd.DataFrame, usual: Mapping[str, float]) -> pd.DataFrame:
    own = sums.groupby("plan")[["seats", "wins", "amount"]].sum()
    own = own[own["wins"] > 0].sort_values("wins", ascending=False, kind="stable")
    wins = own["wins"]
    return shares(pd.DataFrame(single_row_moments(wins.sum(), wins, wins))).assign(
        followed=own["seats"] / sums["seats"].sum(),
        amount=own["amount"] / wins,
        usual=own.index.map(usual),
    )


def plan_tables(scenario: Scenario, sums: Sums, plans: Plans) -> Tables:
    """Each plan's share of all wins, and of each dealt item's. The commonest come first."""
    every, usual = sums[PLANS].to_pandas(), dict(zip(plans.plans, plans.usual, strict=True))
    unit = "copies" if plans.are_cards else "VP"
    tables = {PLANS: label_rows(_shares_of_wins(every, usual).assign(unit=unit), scenario, "plan")}
    by_item = [
        label_rows(_shares_of_wins(own, usual), scenario, "plan").assign(dealt=item)
        for item in scenario.dealt_items
        if (own := every[every["dealt"] == item])["wins"].any()
    ]
    return tables | ({DEALT_PLANS: pd.concat(by_item, ignore_index=True)} if by_item else {})
