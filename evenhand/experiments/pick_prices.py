"""Price each pick at the moments when picks are really made, and judge it against the others."""

from collections.abc import Iterable
from functools import partial

from evenhand.analysis.pricing.grants import Terms, typical_pick_turns
from evenhand.analysis.pricing.pick_verdicts import gain_sums
from evenhand.analysis.pricing.vp_curve import PRICE_STEPS
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.log_sums import pick_sums
from evenhand.execution.batches import MAIN, Batch
from evenhand.experiments.grants import curve_plays, play_curve, play_grant, terms_for
from evenhand.experiments.needs import need_batch
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import play_logs, vocabularies
from evenhand.sim.scenarios.scenario import Scenario

_PILOT_GAMES = 200
# Pricing plays `_SHARE` of a study's games, or `_ENOUGH` if that is more, but at most all. With
# fewer than `_LEAST`, nothing is priced.
_SHARE, _ENOUGH, _LEAST = 0.04, 2000, 100
# Each token's need takes this share of those games, or the other number if that is more.
_NEED_SHARE, _ENOUGH_FOR_NEED = 0.25, 1000
# What a branch costs, in whole games.
BRANCH_PLAYS = 0.7


def price_games(games: int) -> int:
    return side_games(games, _SHARE, _ENOUGH)


def can_price(scenario: Scenario, games: int) -> bool:
    return bool(scenario.tokens) and games >= _LEAST


def pick_moments(scenario: Scenario) -> list[int]:
    return typical_pick_turns(play_games(scenario, range(_PILOT_GAMES)))


def play_rates(scenario: Scenario, games: range) -> Sums:
    return pick_sums(play_logs(scenario, games), vocabularies(scenario))


def all_terms(scenario: Scenario, turns: list[int], items: Iterable[str]) -> dict[str, Terms]:
    return {item: terms_for(scenario, turns, item) for item in items}


def play_gains(scenario: Scenario, games: range, turns: list[int], terms: dict[str, Terms]) -> Sums:
    sums = {item: play_grant(scenario, games, turns, item, own) for item, own in terms.items()}
    return gain_sums(sums, terms)


def _play_all(scenario: Scenario, games: range, turns: list[int], terms: dict[str, Terms]) -> Sums:
    gains = play_gains(scenario, games, turns, terms)
    curve = play_curve(scenario, games, turns, PRICE_STEPS)
    return {**curve, **gains, **play_rates(scenario, games)}


def price_plays(scenario: Scenario) -> float:
    """What one game of a pricing batch costs, in plain games."""
    return 1 + BRANCH_PLAYS * (curve_plays(scenario, PRICE_STEPS) + len(scenario.tokens))


def token_need_batch(scenario: Scenario, games: int) -> Batch:
    """The games that give each token's need, beside a pricing batch of so many games."""
    bans = {item: [item] for item in scenario.tokens}
    return need_batch(scenario, bans, side_games(games, _NEED_SHARE, _ENOUGH_FOR_NEED), "need")


def price_batch(
    scenario: Scenario, games: int, turns: list[int] | None = None, name: str = MAIN
) -> Batch:
    turns = turns or pick_moments(scenario)
    job = partial(_play_all, turns=turns, terms=all_terms(scenario, turns, scenario.tokens))
    return Batch(name, job, scenario, games, price_plays(scenario))
