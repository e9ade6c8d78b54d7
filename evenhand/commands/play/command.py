"""`play`: start a game with people in some seats, or take one up again."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from more_itertools import always_iterable

from evenhand.commands.play.sitting import Sitting
from evenhand.execution.executor import Workbench
from evenhand.reports import play as playing_report
from evenhand.reports.render.terminal import Screen
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target
from evenhand.sim.base.names import counted
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.runs.recording import run_lock
from evenhand.sim.runs.saved_games import FILE, PERSON, SavedGame, holds_saved_game, open_saved_game
from evenhand.sim.scenarios.bots import STANDARD, Bot
from evenhand.study import options
from evenhand.study.output import new_folder
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.story import advising_bot, find_adviser
from evenhand.study.study import Study

_FOR_A_NEW_GAME = ("players", "seat", "bots", "deal", "with_", "rules", "set", "seed", "out")


def _people(value: int | str | Iterable[int] | None, players: int) -> list[int]:
    typed = value.split(",") if isinstance(value, str) else list(always_iterable(value)) or [1]
    return sorted({options.whole(each, "--seat", 1, players) - 1 for each in typed})


def _seated(bots: list[Bot], people: list[int], players: int) -> list[Bot]:
    free = players - len(people)
    if len(bots) not in (1, free):
        raise InputError(
            f"{len(bots)} bots for {counted(free, 'free seat')}: name one for all, or one for each"
        )
    waiting = iter(bots * free if len(bots) == 1 else bots)
    return [PERSON if seat in people else next(waiting) for seat in range(players)]


def _new_game(given: dict[str, Any]) -> SavedGame:
    with Study("play", given) as study:
        (table,) = study.scenarios(study.one_size("a game has"), STANDARD)
        bots = options.bots(study.game, given["bots"] or STANDARD)
        table = replace(
            table, bots=_seated(bots, _people(given["seat"], table.players), table.players)
        )
        if given["out"] is not None:
            check_target(as_path(given["out"]) / FILE, given["overwrite"])
        (table,) = study.prepare([table])
    out = given["out"]
    return SavedGame(
        new_folder(study.game.name, "play") if out is None else as_path(out), table, []
    )


def _saved_game(folder: Path, given: dict[str, Any]) -> SavedGame:
    for name in _FOR_A_NEW_GAME:
        if given[name] is not None:
            raise InputError(f"--{name.rstrip('_')} is for a new game; {folder} has its own")
    return open_saved_game(folder, given["game_folder"])


def _sit(bench: Workbench, saved: SavedGame) -> Result:
    scenario = saved.scenario
    adviser = cache(partial(find_adviser, bench, scenario, advising_bot(scenario)))
    sitting = bench.compiled(partial(Sitting, saved, adviser), "the game")
    Screen().open(playing_report.opening(scenario, saved.people, saved.folder))
    sitting.play()
    story, files = sitting.story, {"game": saved.folder}
    if not story.is_over:
        document = playing_report.stopped(scenario.game, saved.folder)
        return Result(scenario.game.name, {}, document, None, files)
    tables = {"seats": story.seats(), "decisions": story.decisions(adviser(), saved.people)}
    name = getattr(adviser(), "name", None)
    document = playing_report.ending(scenario, tables, name, saved.folder)
    return Result(scenario.game.name, tables, document, scenario.seed, files)


@public_command
def play(
    game: options.Place,
    *,
    game_folder: GameSource | None = None,
    players: options.Players = None,
    seat: int | str | Iterable[int] | None = None,
    bots: options.Bots | None = None,
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Play a game yourself, on standard input and output. It is saved in `files["game"]`.

    Tables, once it is over: the `seats` as logged, and your `decisions`.

    Args:
        game: The game, such as "architects"; the folder of your own; or that of a saved one.
        game_folder: For a saved game, the game's own folder if it is not installed.
        players: The table size.
        seat: The seats that people take: 2, "1,3" or [1, 3]. By default the first.
        bots: A bot for all other seats, or a list with one for each, in order. By default
            "standard".
        out: The folder to save it in. By default a new one in out/.
    """
    given = dict(locals()) | {"game": str(game), "cluster": None}
    folder = as_path(game)
    saved = _saved_game(folder, given) if holds_saved_game(folder) else _new_game(given)
    with run_lock(saved.folder):
        try:
            return _sit(Workbench(saved.scenario.game, workers, None, progress), saved)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(playing_report.how_to_go_on(saved.scenario.game, saved.folder))
            raise
