"""One game that has been played, and what can be said of each of its steps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tables.win_chances import cost_of_move, normalised_chances
from evenhand.execution.executor import Executor
from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.sim.base.names import label, plain
from evenhand.sim.driver.evaluation import Evaluator
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.runs.logs import seat_log
from evenhand.sim.scenarios.bots import EXPERT, Bot, distinct, load_bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario

MOST_RANKED = 4
DECISION_COLUMNS = ["step", "turn", "seat", "bot", "move", "ranking", "better"]


def advising_bot(scenario: Scenario) -> Bot | None:
    """The bot to ask for advice, not yet adapted: `expert`, or else a learned bot at the table."""
    if ships_expert(scenario.game):
        return load_bot(scenario.game, EXPERT)
    return next((bot for bot in scenario.bots if bot.networks), None)


def find_adviser(executor: Executor, scenario: Scenario, bot: Bot | None) -> Evaluator | None:
    if bot is None:
        return None
    ready = prepare_bot(executor, bot, [scenario])

    def first_use() -> Evaluator:
        adviser = Evaluator(scenario, ready)
        adviser.evaluate(Stepper(scenario, 0).state)
        return adviser

    return executor.compiled(first_use, f"{bot.name}'s advice")


def _gift_lines(stepper: Stepper) -> list[tuple[int, str]]:
    scenario, seats = stepper.scenario, stepper.packed.match["gift_at"]
    noun = plain(scenario.game.rules.picked)
    return [
        (0, f"Seat {seat + 1} starts with {label(gift.item)} ({noun}), by --deal")
        for gift, seat in zip(scenario.gifts, seats, strict=False)
    ]


def narrate_steps(
    stepper: Stepper, steps: list[Step], viewer: int | None
) -> list[list[tuple[int, str]]]:
    """Each step's lines, with their turns."""
    scenario = stepper.scenario
    lines: list[list[tuple[int, str]]] = []

    def reading() -> Iterator[Step]:
        for step in steps:
            lines.append([] if lines else _gift_lines(stepper))
            yield step

    for line in scenario.game.text.narrate(
        scenario.rules.model, scenario.players, reading(), viewer
    ):
        lines[-1].append(line)
    return lines


@dataclass
class PlayedGame:
    scenario: Scenario
    # Its state is the one after the last step.
    stepper: Stepper
    steps: list[Step]

    @classmethod
    def of_game(cls, scenario: Scenario, number: int) -> "PlayedGame":
        stepper = Stepper(scenario, number)
        return cls(scenario, stepper, list(stepper.steps()))

    @cached_property
    def lines(self) -> list[list[tuple[int, str]]]:
        return narrate_steps(self.stepper, self.steps, None)

    @cached_property
    def bots(self) -> list[Bot]:
        """The bot in each seat."""
        known, seated = distinct(self.scenario.bots), self.stepper.packed.match["bot_at"]
        return [known[index] for index in seated[: self.scenario.players]]

    @property
    def is_over(self) -> bool:
        return bool(self.stepper.state["over"])

    @property
    def ending(self) -> str | None:
        """The name of the way that the game ended, or None if it has not."""
        endings = list(self.scenario.game.logs.endings)
        return endings[self.stepper.log().games["ending"][0]] if self.is_over else None

    def moves(self, reasons: Mapping[int, list[str]]) -> pd.DataFrame:
        """Every line with its turn. `reasons` are further lines, by step."""
        rows = []
        for number, (step, lines) in enumerate(zip(self.steps, self.lines, strict=True)):
            rows += [
                *lines,
                *((int(step.before["turn"]), line) for line in reasons.get(number, [])),
            ]
        return pd.DataFrame(rows, columns=["turn", "text"])

    def seats(self) -> pd.DataFrame:
        """The rows that the seats log would have, for a game that has no log."""
        log = seat_log(self.scenario, range(1), self.stepper.log()).drop("turns")
        return log.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()

    def turn_ends(self) -> list[int]:
        """The steps after which a turn begins, or the game stops."""
        last = len(self.steps) - 1
        return [
            n for n, s in enumerate(self.steps) if s.after["turn"] != s.before["turn"] or n == last
        ]

    def states(self, ends: list[int]) -> list[Record]:
        """The state at the start, and after each of the steps in `ends`."""
        return [self.steps[0].before, *(self.steps[end].after for end in ends)]

    def chances(self, adviser: Evaluator, ends: list[int]) -> Numbers:
        own = np.array([adviser.evaluate(state).chances for state in self.states(ends)])
        return normalised_chances(own, self.scenario.game.learning.sharpening)

    def scores(self, ends: list[int]) -> Numbers:
        scorer, seats, found = Stepper(self.scenario, 0), range(self.scenario.players), []
        for state in self.states(ends):
            scorer.packed.match["state"] = state
            found.append([scorer.score(seat) for seat in seats])
        return np.array(found, float)

    @cached_property
    def _ranker(self) -> Stepper:
        """The same bots in the same seats, without their random mistakes."""
        ranker = Stepper(
            replace(self.scenario, bots=[replace(b, slip=0.0) for b in self.scenario.bots]), 0
        )
        ranker.packed.match["bot_at"] = self.stepper.packed.match["bot_at"]
        return ranker

    def _ranking(self, step: Step, bot: Bot) -> list[int]:
        """The bot's best moves, in order. Search is random, so its actual move is put first."""
        if bot.is_random:
            return []
        self._ranker.packed.match["state"] = step.before
        first = [step.move] if bot.budget else []
        others = [move for move in self._ranker.moves() if move not in first]
        return first + self._ranker.rank(others, MOST_RANKED - len(first))

    def decisions(self, adviser: Evaluator | None, seats: list[int] | None = None) -> pd.DataFrame:
        """A row for each choice, by these seats or by all. `better` is given where it is clear."""
        scenario, rows = self.scenario, []
        words = scenario.game.text.choices(scenario.rules.model, scenario.players)
        for number, step in enumerate(self.steps):
            state, seat = step.before, int(step.before["seat"])
            if not step.asked or (seats is not None and seat not in seats):
                continue
            ranking = [words(state, move) for move in self._ranking(step, self.bots[seat])]
            row = [
                number,
                int(state["turn"]),
                seat + 1,
                self.bots[seat].name,
                words(state, step.move),
            ]
            advised: list[object] = [None, np.nan, np.nan, np.nan]
            if adviser and (best := adviser.evaluate(state).ranking[0]) != step.move:
                cost = cost_of_move(adviser.evaluate_moves(state, [best, step.move]))
                advised = [words(state, best), *cost[:3]] if cost.clear else advised
            rows.append([*row, ranking, *advised])
        return pd.DataFrame(rows, columns=[*DECISION_COLUMNS, "estimate", "low", "high"])
