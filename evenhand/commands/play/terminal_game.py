"""A game in progress at the terminal: show a seat what it knows, and read its moves."""

import re
from collections.abc import Callable

from evenhand.analysis.tables.win_chances import cost_of_move
from evenhand.replays.played_game import PlayedGame, narrate_steps
from evenhand.reports import play as words
from evenhand.reports.render.terminal import Screen
from evenhand.sim.driver.evaluation import Evaluator
from evenhand.sim.runs.saved_games import SavedGame

_NUMBER = re.compile(r"(\d{1,6})[.)]?")
_COMMANDS = {
    **dict.fromkeys(("h", "hint"), "hint"),
    **dict.fromkeys(("u", "undo"), "undo"),
    **dict.fromkeys(("t", "table"), "table"),
    **dict.fromkeys(("q", "quit", "exit", "save"), "quit"),
    **dict.fromkeys(("?", "help", ""), "help"),
}


def _choice(typed: str, options: list[str]) -> int | None:
    """The index of the option that was typed, as its number from 1 or as its text."""
    if number := _NUMBER.fullmatch(typed):
        return int(number[1]) - 1 if 1 <= int(number[1]) <= len(options) else None
    return next((n for n, text in enumerate(options) if text.casefold() == typed.casefold()), None)


class TerminalGame:
    def __init__(self, saved: SavedGame, adviser: Callable[[], Evaluator | None]) -> None:
        """The adviser is asked for only when it is needed, since it may have to adapt first."""
        self._saved, self._adviser, self._screen = saved, adviser, Screen()
        scenario = saved.scenario
        self._stepper, self._steps = saved.play_again()
        self._word = scenario.game.text.choices(scenario.rules.model, scenario.players)
        self._view = scenario.game.text.views(scenario.rules.model, scenario.players)
        # How many steps each person has been told of, and the seat whose cards are on the screen.
        self._told = {seat: self._last_choice([seat]) or 0 for seat in saved.people}
        self._looking: int | None = None
        self._turn_shown = -1

    @property
    def played(self) -> PlayedGame:
        return PlayedGame(self._saved.scenario, self._stepper, self._steps)

    def _last_choice(self, seats: list[int]) -> int | None:
        made = (n for n, s in enumerate(self._steps) if s.asked and s.before["seat"] in seats)
        return max(made, default=None)

    def _make(self, move: int, moves: list[int]) -> None:
        self._steps.append(self._stepper.step(move, len(moves) > 1))
        self._saved.choices.append(moves.index(move))

    def _undo(self) -> bool:
        """Take back a person's last choice. The state holds the luck, so the same cards come."""
        last = self._last_choice(self._saved.people)
        if last is not None:
            self._stepper.packed.match["state"] = self._steps[last].before
            del self._steps[last:], self._saved.choices[last:]
            self._told = {seat: min(told, last) for seat, told in self._told.items()}
            self._turn_shown = -1
        self._screen.say(words.NOTHING_TO_UNDO if last is None else words.UNDONE)
        return last is not None

    def _catch_up(self, seat: int) -> None:
        unseen = narrate_steps(self._stepper, self._steps, seat)[self._told[seat] :]
        self._screen.transcript([text for lines in unseen for _, text in lines])
        self._told[seat] = len(self._steps)

    def _show_table(self, seat: int) -> None:
        self._screen.transcript(words.table_lines(self._view(self._stepper.state, seat), seat))
        self._turn_shown = int(self._stepper.state["turn"])

    def _hand_over(self, seat: int) -> None:
        """Clear the screen between two people, so that neither sees the other's cards."""
        if self._looking not in (None, seat):
            self._screen.clear()
            self._screen.ask(words.hand_over(seat))
            self._turn_shown = -1
        self._looking = seat

    def _hint(self) -> str:
        if (adviser := self._adviser()) is None:
            return words.NO_ADVISER
        state = self._stepper.state
        advice = adviser.evaluate(state)
        best, second = advice.ranking[:2]
        cost = cost_of_move(adviser.evaluate_moves(state, [best, second]))
        options = [
            (advice.moves.index(move) + 1, self._word(state, move)) for move in (best, second)
        ]
        return words.hint(adviser.name, options, cost, advice.chances[state["seat"]])

    def _ask(self, seat: int, moves: list[int]) -> bool:
        """Read until a move is made or undone. False to stop playing."""
        state = self._stepper.state
        self._hand_over(seat)
        self._catch_up(seat)
        if state["turn"] != self._turn_shown:
            self._show_table(seat)
        options = [self._word(state, move) for move in moves]
        self._screen.transcript(words.option_lines(seat, options))
        while True:
            typed = self._screen.ask(words.prompt(len(moves))).strip()
            command = _COMMANDS.get(typed.casefold())
            if (choice := _choice(typed, options)) is not None:
                self._make(moves[choice], moves)
                return True
            if command == "quit" or (command == "undo" and self._undo()):
                return command != "quit"
            if command == "table":
                self._show_table(seat)
                self._screen.transcript(words.option_lines(seat, options))
            elif command == "hint":
                self._screen.say(self._hint())
            elif command != "undo":
                self._screen.say(words.HELP if command else words.not_understood(typed, len(moves)))

    def play(self) -> None:
        """Play until the game ends or the person stops, saving before each question."""
        state, going = self._stepper.state, True
        try:
            while going and not state["over"]:
                seat, moves = int(state["seat"]), self._stepper.moves()
                if len(moves) > 1 and seat in self._saved.people:
                    self._saved.save()
                    going = self._ask(seat, moves)
                else:
                    self._make(self._stepper.decide(), moves)
        except EOFError:
            self._screen.say("")
        self._saved.save()
        if state["over"]:
            self._catch_up(self._saved.people[0] if self._looking is None else self._looking)
