"""A game under check: its tables and bots, and positions from its games."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.game import GameSpec
from evenhand.sim.game.faults import play_error
from evenhand.sim.jit import Record
from evenhand.sim.rules.ruleset import Rules, game_of
from evenhand.sim.scenarios.bots import RANDOM, STANDARD, Bot, bot_names, load_bot
from evenhand.sim.scenarios.scenario import Scenario

SEED = 1
_SEARCH_BUDGET = 6
_POSITIONS, _FEWEST_GAMES = 60, 3


@dataclass
class GameSample:
    rules: Rules

    @property
    def game(self) -> GameSpec:
        return game_of(self.rules)

    @cached_property
    def bots(self) -> list[Bot]:
        """All that are ready to play, with little search."""
        every = (load_bot(self.game, name) for name in bot_names(self.game))
        ready = (bot for bot in every if not bot.is_untrained)
        return [replace(bot, budget=min(bot.budget, _SEARCH_BUDGET)) for bot in ready]

    def tables_of(self, rules: Rules) -> Iterator[Scenario]:
        """Of `random` and of `standard`, at each size that the rules can seat."""
        for players in self.game.rules.player_counts:
            for bot in (bot for bot in self.bots if bot.name in (RANDOM.name, STANDARD)):
                with suppress(InputError):
                    yield Scenario(rules, players, [bot], SEED)

    @cached_property
    def tables(self) -> list[Scenario]:
        seated = list(self.tables_of(self.rules))
        return seated or [Scenario(self.rules, self.game.rules.player_counts[0], [RANDOM], SEED)]

    @cached_property
    def usual(self) -> Scenario:
        return min(
            self.tables, key=lambda table: abs(table.players - self.game.rules.usual_players)
        )

    @cached_property
    def positions(self) -> list[tuple[Scenario, list[Record]]]:
        """For each table, states spread over some of its games, in which there is a choice."""
        found = []
        for table in self.tables:
            states: list[Record] = []
            for number in range(_POSITIONS):
                if number < _FEWEST_GAMES or len(states) < _POSITIONS:
                    states += [step.before for step in Stepper(table, number).steps() if step.asked]
            found.append((table, states[:: max(1, len(states) // _POSITIONS)]))
        return found

    def require(self, holds: object, otherwise: str, table: Scenario | None = None) -> None:
        if not holds:
            where = f" ({table.bots_label} bots, {table.players} players)" if table else ""
            raise InputError(f"{self.game.title}: {otherwise}{where}")

    def blame(self, error: Exception) -> InputError:
        return play_error(self.game, error)
