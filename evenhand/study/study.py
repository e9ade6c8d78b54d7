"""What all commands share: reading the common options, claiming the output, and keeping the work.

    with Study("worth", locals()) as study:
        scenarios = study.scenarios()          # then check the command's own options
        study.claim_report()
        scenarios = study.prepare(scenarios)
        ...                                    # play, on study.bench
        return study.finish(tables, document)

`resume` calls the command again with the same options and file contents, and the workbench hands
back the work that was finished. So a command must choose its jobs from those and its seed alone.
"""

import inspect
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from evenhand import __version__
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.execution.checkpoint import Checkpoint
from evenhand.execution.executor import Workbench
from evenhand.experiments.adapting import prepare_bot
from evenhand.reports.common.study_info import stale_notices
from evenhand.reports.render.document import Document
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.base.inputs import Inputs, remembering
from evenhand.sim.base.names import label, listed
from evenhand.sim.base.reading import file_title
from evenhand.sim.base.shell import resume_line
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import GameSource, find_game, folder_of, stored_game
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.command_lines import InputCopies, Recipe
from evenhand.study.output import FILE_BYTES, AnyResult, Output, checkpoint_path
from evenhand.study.public import find_command
from evenhand.study.report_files import INPUTS
from evenhand.study.result import Result

# They say where the work is done, and `resume` takes its own.
_MACHINE = ("workers", "cluster", "progress")
# They do not change the answer, or else a recipe words them.
_NOT_OWN = (*_MACHINE, "out", "overwrite", "game", "with_", "rules", "set", "players", "deal")
_CALL, _GAME, _SOURCE = "call", "game", "source"
_ANNOUNCE_SECONDS = 10


class _Call(NamedTuple):
    """All that it takes to run a study again."""

    command: str
    options: dict[str, Any]
    inputs: Inputs
    # Where relative paths start.
    directory: Path


_resumed: ContextVar[_Call | None] = ContextVar("resumed", default=None)


def _source_of(game: GameSpec) -> list[object]:
    """Every other file that a study reads is remembered."""
    return [game.rules.behaviour, game.source_digest]


def resume_study(out: Path, game: GameSource | None, **machine: Any) -> Result:
    """Finish the study whose checkpoint is in or beside `out`."""
    checkpoint = Checkpoint(checkpoint_path(out), resumed=True)
    if (release := checkpoint.get("release")) not in (__version__, None):
        raise InputError(f"{out} was begun by another release; finish it with evenhand {release}")
    try:
        found = stored_game(checkpoint.get(_GAME), game)
    except InputError as error:
        raise InputError(f"{out}: {error}") from None
    except (AttributeError, TypeError) as error:
        raise checkpoint.damage(error) from None
    if checkpoint.get(_SOURCE) != _source_of(found):
        raise InputError(
            f"{found.title} or its bots have changed since this study began; undo that edit, or "
            "run it again with --overwrite"
        )
    try:
        call = _Call(*checkpoint.get(_CALL))
        function = find_command(call.command)
        signature = inspect.signature(function)
        given = call.options | {k: v for k, v in machine.items() if k in signature.parameters}
        bound = inspect.BoundArguments(signature, given | {"game": found, "out": out})
        signature.bind(*bound.args, **bound.kwargs)
    except (AttributeError, TypeError) as error:
        raise checkpoint.damage(error) from None
    token = _resumed.set(call)
    try:
        result: Result = function(*bound.args, **bound.kwargs)
    finally:
        _resumed.reset(token)
    return result


class Study(ExitStack):
    """`command` is the function's name within `evenhand`, and `given` all its arguments."""

    def __init__(self, command: str, given: Mapping[str, Any]) -> None:
        super().__init__()
        self._command, self._given = command, dict(given)
        self._earlier = _resumed.get()
        _resumed.set(None)  # a study within this one is not the one resumed
        self._inputs = self._earlier.inputs if self._earlier else {}
        self._started = time.monotonic()
        self._said: set[str] = set()
        self._bots: dict[str, Bot] = {}
        self._baseline: list[Scenario] = []
        self._saver = ExitStack()
        self._copies = InputCopies({}, Path())
        self.game = find_game(given["game"])
        with remembering(self._inputs):
            self.rules = load_rules(self.game, *map(given.get, ("rules", "set", "with_")))
        self.seed = options.seed(given.get("seed"))
        self.tolerance = options.tolerance(given.get("tolerance", DEFAULT_TOLERANCE))
        name, overwrite = command.rpartition(".")[2], bool(given.get("overwrite"))
        self._output = Output(self.game.name, name, overwrite, self._earlier is not None)

    def __enter__(self) -> Self:
        self.enter_context(remembering(self._inputs))
        self.enter_context(self._output)
        return self

    @cached_property
    def bench(self) -> Workbench:
        return Workbench(self.game, *(self._given[name] for name in _MACHINE))

    def sizes(self, default: Iterable[int] | None = None) -> list[int]:
        return options.players(self.game, self._given.get("players"), default)

    def one_size(self, why: str) -> list[int]:
        if len(sizes := self.sizes()) > 1:
            raise InputError(f"--players: {why} one player count, such as {sizes[0]}")
        return sizes

    def scenarios(
        self, sizes: Iterable[int] | None = None, bots: options.Bots | None = None
    ) -> list[Scenario]:
        """One for each table size. `sizes` and `bots` stand in for the options."""
        sizes = self.sizes() if sizes is None else sizes
        lineup = self._given["bots"] if bots is None else bots
        return options.scenarios(self.rules, sizes, lineup, self._given.get("deal"), self.seed)

    @contextmanager
    def forgetting_files(self) -> Iterator[None]:
        """Files that are first read within it are not kept."""
        with remembering(dict(self._inputs)):
            yield

    def resume_from(self, option: str, name: str, contents: bytes) -> None:
        """Keep this one file in place of those that an option named."""
        self._given[option], self._inputs[name] = (name,), contents

    @contextmanager
    def checking_input(self) -> Iterator[None]:
        """For a check that needs games. `resume` would only fail it again, so no work is kept."""
        try:
            yield
        except InputError:
            self._saver.close()
            if self.bench.checkpoint:
                self.bench.checkpoint.discard()
            raise

    # Claims come after all other input is read and checked, and before any work.

    def claim_report(self) -> Path:
        """Claim `out` for a report, and return that folder."""
        bench = self.bench
        folder = self._output.claim_report(self._given["out"])
        self._copies = InputCopies(self._inputs, folder / INPUTS)
        self._keep_work(bench, folder)
        return folder

    def claim_file(self, name: str, room: int = FILE_BYTES, any_name: bool = False) -> Path:
        """Claim `out` for one file: itself if it ends as `name` does, or else `name` in it.

        With `any_name`, it is the file itself unless it is plainly a folder.
        """
        bench, out = self.bench, self._given["out"]
        if out is not None and (
            as_path(out).suffix.lower() == Path(name).suffix
            or (any_name and not as_path(out).is_dir() and not str(out).endswith(("/", os.sep)))
        ):
            place = path = as_path(out)
        else:
            place = self._output.claim_folder(out)
            path = place / name
        self._output.claim_file(path, room)
        self._keep_work(bench, place)
        return path

    def claim_extra(self, place: options.Place) -> Path:
        """Claim a further file, which `finish` is to write."""
        path = as_path(place)
        if self._earlier and self._earlier.directory != Path.cwd():
            is_in_out = path.is_relative_to(self._given["out"])
            path = path if is_in_out else self._earlier.directory / path
        return self._output.claim_file(path)

    def _keep_work(self, bench: Workbench, place: Path) -> None:
        checkpoint = bench.checkpoint = Checkpoint(checkpoint_path(place), bool(self._earlier))
        if not self._earlier:
            checkpoint.discard()
            given = {
                name: value for name, value in self._given.items() if name not in (*_MACHINE, _GAME)
            }
            given |= {"seed": self.seed} if "seed" in given else {}
            checkpoint.put("release", __version__)
            checkpoint.put(_GAME, self.game.name)
            checkpoint.put(_SOURCE, _source_of(self.game))
            checkpoint.put(_CALL, [self._command, given, self._inputs, Path.cwd()])
        self.enter_context(_advice(checkpoint, place, self.game))
        self.enter_context(self._saver)
        self._saver.enter_context(checkpoint.saving(lambda saved: self._announce(place, saved)))

    def _announce(self, place: Path, saved: bool) -> None:
        """Ahead of time, since a killed process can say nothing."""
        line = f"Finished work cannot be kept in {checkpoint_path(place)}; is the disk full?"
        if saved:
            going_on = resume_line(place, folder_of(self.game))
            line = f"Finished work is kept. If this stops, go on with `{going_on}`."
        if time.monotonic() - self._started >= _ANNOUNCE_SECONDS and line not in self._said:
            self._said.add(line)
            self.bench.say(line)

    def prepare(self, scenarios: Sequence[Scenario]) -> list[Scenario]:
        """Compile the engine, and return the scenarios with their bots ready to play."""
        self._baseline = list(scenarios)
        if scenarios:
            self.bench.warm_up(scenarios[0])
        return [replace(each, bots=self.prepare_bots(each.bots)) for each in scenarios]

    def prepare_bots(self, bots: Iterable[Bot]) -> list[Bot]:
        """After `prepare`, for any further bots, such as a panel. Each is prepared once."""
        for bot in (bots := list(bots)):
            if bot.name not in self._bots:
                self._bots[bot.name] = prepare_bot(self.bench, bot, self._baseline)
                self.bench.warm_up_bot(self._baseline[0], self._bots[bot.name])
        return [self._bots[bot.name] for bot in bots]

    @property
    def recipe(self) -> Recipe:
        """For commands that follow this one up."""
        given = self._given
        return Recipe(self._baseline, given["rules"], given["set"], given["bots"], given["with_"])

    @property
    def draft_name(self) -> str:
        """That of the rules file, or else of the named sets. Empty if there is neither."""
        if isinstance(file := self._given["rules"], str | os.PathLike):
            return file_title(as_path(file))
        names, changes = self.rules.shortest_form()
        return "" if changes or not names else f"With {listed(list(map(label, names)))}"

    def keep_input(self, name: str, contents: bytes) -> Path:
        """A file for `finish` to put among the report's copies of its inputs."""
        return self._copies.add(name, contents)

    def exact_line(self, command: str, *arguments: object, **own: Any) -> list[str]:
        """A command that plays this study's games, from the report's copies of its files."""
        recipe = replace(self.recipe, copies=self._copies)
        return recipe.line(command, *arguments, **own, seed=self.seed)

    def reproduction(self, *arguments: object, **changes: Any) -> list[str]:
        """The command that gives this report again. `changes` replace its options."""
        parameters = inspect.signature(find_command(self._command)).parameters
        own = {
            name: self._given[name]
            for name, each in parameters.items()
            if each.kind is each.KEYWORD_ONLY and name not in (*_NOT_OWN, "seed")
            if self._given[name] != each.default
        }
        own["tolerance"] = self.tolerance
        if "players" not in parameters:
            own["players"] = None
        return self.exact_line(self._command.replace(".", " "), *arguments, **(own | changes))

    def finish(
        self,
        tables: Mapping[str, pd.DataFrame],
        document: Document,
        files: Mapping[str, tuple[Path, bytes]] | None = None,
        kind: type[AnyResult] = Result,  # type: ignore[assignment]
        **fields: Any,
    ) -> AnyResult:
        """Name the tables in the game's nouns, and write the report and `files`, by their kinds."""
        paths = {name: path for name, (path, _) in (files or {}).items()}
        tables = with_nouns(self.game, tables)
        notices = document.notices + stale_notices(self._bots.values(), self._baseline)
        document = replace(document, notices=list(dict.fromkeys(notices)))
        result = kind(self.game.name, tables, document, self.seed, paths, **fields)
        checkpoint = self.bench.checkpoint
        assert checkpoint, "claim the output first"
        try:
            result = self._output.write(result, self._copies.files | dict((files or {}).values()))
        except (OSError, InputError):
            checkpoint.save()
            raise
        self._saver.close()
        checkpoint.discard()
        return result


@contextmanager
def _advice(checkpoint: Checkpoint, place: Path, game: GameSpec) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if checkpoint.is_on_disk and "--overwrite" not in str(error):
            error.add_note(
                f"the finished work is kept; go on with `{resume_line(place, folder_of(game))}`"
            )
        raise
