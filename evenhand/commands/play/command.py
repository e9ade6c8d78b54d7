"""`play`: start a game with people in some seats, or take one up again."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from evenhand.commands.play.terminal_game import TerminalGame
from evenhand.execution.executor import Executor
from evenhand.replays.played_game import advising_bot, find_adviser
from evenhand.reports import play as playing_report
from evenhand.reports.render.terminal import Screen
from evenhand.requests.runs import PlayRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target
from evenhand.sim.base.names import counted
from evenhand.sim.registry import find_game
from evenhand.sim.runs.recording import run_lock
from evenhand.sim.runs.saved_games import FILE, PERSON, SavedGame, holds_saved_game, open_saved_game
from evenhand.sim.scenarios.bots import STANDARD, Bot
from evenhand.study import options
from evenhand.study.output import new_folder
from evenhand.study.public import public_command
from evenhand.study.setup import Setup

_FOR_A_NEW_GAME = ("players", "seat", "bots", "deal", "with_", "rules", "set", "seed", "out")


def _people(value: int | str | Iterable[int] | None, players: int) -> list[int]:
    typed = value.split(",") if isinstance(value, str) else options.as_list(value) or [1]
    return sorted({options.whole(each, "--seat", 1, players) - 1 for each in typed})


def _seated(bots: list[Bot], people: list[int], players: int) -> list[Bot]:
    free = players - len(people)
    if len(bots) not in (1, free):
        raise InputError(
            f"{len(bots)} bots for {counted(free, 'free seat')}: name one for all, or one for each"
        )
    waiting = iter(bots * free if len(bots) == 1 else bots)
    return [PERSON if seat in people else next(waiting) for seat in range(players)]


def _new_game(request: PlayRequest) -> SavedGame:
    setup = Setup(find_game(str(request.game)), request)
    (table,) = setup.scenarios(setup.one_size("a game has"), STANDARD)
    people = _people(request.seat, table.players)
    table = replace(table, bots=_seated(setup.bots(request.bots), people, table.players))
    if request.out is not None:
        check_target(as_path(request.out) / FILE, request.overwrite)
    (table,) = setup.prepare([table])
    folder = new_folder(setup.game.name, "play") if request.out is None else as_path(request.out)
    return SavedGame(folder, table, [])


def _play_on(executor: Executor, saved: SavedGame) -> Result:
    scenario = saved.scenario
    adviser = cache(partial(find_adviser, executor, scenario, advising_bot(scenario)))
    at_terminal = executor.compiled(partial(TerminalGame, saved, adviser), "the game")
    Screen().open(playing_report.opening(scenario, saved.people, saved.folder))
    at_terminal.play()
    played, files = at_terminal.played, {"game": saved.folder}
    if not played.is_over:
        document = playing_report.stopped(scenario.game, saved.folder)
        return Result(scenario.game.name, {}, document, None, files)
    tables = {"seats": played.seats(), "decisions": played.decisions(adviser(), saved.people)}
    name = getattr(adviser(), "name", None)
    document = playing_report.ending(scenario, tables, name, saved.folder)
    return Result(scenario.game.name, tables, document, scenario.seed, files)


@public_command(PlayRequest)
def play(request: PlayRequest) -> Result:
    """Play a game yourself, on standard input and output. It is saved in `files["game"]`.

    Tables, once it is over: the `seats` as logged, and your `decisions`.
    """
    if holds_saved_game(folder := as_path(request.game)):
        options.refuse(request, _FOR_A_NEW_GAME, "a new game", folder)
        saved = open_saved_game(folder, request.game_folder)
    else:
        saved = _new_game(request)
    with run_lock(saved.folder):
        try:
            return _play_on(options.executor(saved.scenario.game, request), saved)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(playing_report.how_to_go_on(saved.scenario.game, saved.folder))
            raise
