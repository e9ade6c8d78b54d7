"""Screen every pick with every other and with every dealt item, then confirm the extremes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations_with_replacement

import pandas as pd

from evenhand.analysis.pricing import combos
from evenhand.analysis.stats.looks import Looks, look_of
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.subjects import Kind
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import Sequential, play_in_rounds
from evenhand.experiments.pick_prices import BRANCH_PLAYS, pick_moments
from evenhand.sim.driver.experiments import Arm, grants_by_dealt
from evenhand.sim.scenarios.scenario import Scenario

# Games for screening and for confirming, as shares of an experiment's, in a game of cost 1.
_SCREEN, _CONFIRM = 0.1, 1.0
_FIRST, _SECOND, _BOTH = 1, 2, 3
_SCREENING, _CONFIRMING = "Screening combinations", "Confirming combinations"


@dataclass(frozen=True)
class _Experiment:
    """A grant of two picks, or of one pick with results split by the seat's dealt item."""

    items: tuple[str, ...]
    # The VP that a seat pays for each item, and the plain VP grants to compare with, ascending.
    prices: tuple[int, ...]
    ladder: tuple[int, ...]

    @property
    def arms(self) -> list[Arm]:
        arms = [*(Arm(vp=vp) for vp in self.ladder), Arm(_FIRST, -self.prices[0])]
        if len(self.items) > 1:
            arms += [Arm(_SECOND, -self.prices[1]), Arm(_BOTH, -sum(self.prices))]
        return arms

    def reaching(self, figures: list[int]) -> "_Experiment":
        """A copy whose ladder is extended to cover these VP `figures`."""
        rungs = {*self.ladder, min(*self.ladder, *figures), max(*self.ladder, *figures)}
        return replace(self, ladder=tuple(sorted(rungs)))

    def times(self, scenario: Scenario) -> int:
        """Games to play for each of the batch's. One pick needs more, being split by dealt item."""
        return 1 if len(self.items) > 1 else -(-len(scenario.dealt_items) // 2)


def _play(scenario: Scenario, games: range, turns: list[int], tried: list[_Experiment]) -> Sums:
    branches = {}
    for number, each in enumerate(tried):
        own = range(games.start * each.times(scenario), games.stop * each.times(scenario))
        shares, dealt = grants_by_dealt(scenario, turns, each.items, each.arms, own)
        if len(each.items) > 1:
            branches[number, 0] = shares
        else:
            branches |= {(number, n): shares[dealt == n] for n in range(len(scenario.dealt_items))}
    return combos.branch_sums(branches)


def _in_steps(vp: float, step: int) -> int:
    return round(vp / step) * step


def _experiments(scenario: Scenario, worth: Mapping[str, float]) -> list[_Experiment]:
    step = scenario.game.scale.vp_step
    rung = max(step, _in_steps(scenario.game.scale.close_margin / 2, step))
    prices = {item: _in_steps(vp, step) for item, vp in worth.items()}
    pairs = combinations_with_replacement(worth, 2)
    groups = [
        *((item,) for item in worth if scenario.game.rules.dealt),
        *(p for p in pairs if p[0] != p[1] or scenario.tokens[p[0]] > 1),
    ]
    return [
        _Experiment(own, tuple(prices[item] for item in own), (-rung, 0, rung)) for own in groups
    ]


def _batch(
    name: str, scenario: Scenario, turns: list[int], tried: list[_Experiment], games: float
) -> Batch:
    count = max(1, round(games / scenario.game.scale.cost**0.5))
    plays = BRANCH_PLAYS * sum(len(each.arms) * each.times(scenario) for each in tried)
    batch = Batch(name, partial(_play, turns=turns, tried=tried), scenario, count, plays)
    # A job calls the engine once for each experiment, so it needs a few games in each.
    return replace(batch, chunk=batch.chunk_games * max(8, len(tried)) // 8)


def _table(scenario: Scenario, tried: list[_Experiment], sums: Sums) -> pd.DataFrame:
    return combos.interaction_table(scenario, {each.items: each.ladder for each in tried}, sums)


def _suspected(every: list[_Experiment], screened: pd.DataFrame, step: int) -> list[_Experiment]:
    chosen: dict[tuple[str, ...], list[int]] = {}
    for first, second, kind in combos.suspects(screened, step):
        vp = _in_steps(screened["estimate"][first, second, kind], step)
        chosen.setdefault((first, second) if kind == Kind.PICKED else (first,), []).append(vp)
    return [each.reaching(chosen[each.items]) for each in every if each.items in chosen]


def find_combos(
    executor: Executor, scenario: Scenario, worth: Mapping[str, float], games: int, looks: Looks
) -> pd.DataFrame:
    """The table of combinations. `worth` has rough prices, and `games` is for one experiment."""
    turns, every = pick_moments(scenario), _experiments(scenario, worth)
    step = scenario.game.scale.vp_step
    batch = _batch(_SCREENING, scenario, turns, every, games * _SCREEN)
    screened = _table(scenario, every, *executor.play(_SCREENING, [batch]))

    def confirming(own: _Experiment) -> Sequential:
        def goes_on(sums: Sums) -> bool:
            fresh = _table(scenario, [own], sums)
            return combos.may_be_clear(screened, fresh, step, look_of(sums).played)

        return Sequential(_batch(_CONFIRMING, scenario, turns, [own], games * _CONFIRM), goes_on)

    again = _suspected(every, screened, step)
    played = play_in_rounds(executor, _CONFIRMING, list(map(confirming, again)), looks)
    fresh = [_table(scenario, [own], sums) for own, sums in zip(again, played, strict=True)]
    return combos.combo_table(scenario, screened, pd.concat(fresh or [screened]))
