"""A study: a command that claims its output, plays, writes its answer, and can be resumed.

    @study_command(TuneRequest)
    def tune(study: Study[TuneRequest]) -> Result:
        scenarios = study.scenarios()          # read and check all input first
        study.claim_report()
        scenarios = study.prepare(scenarios)
        ...                                    # play batches on study.executor
        return study.finish(tables, document)

`resume` runs the function again on the stored request and inputs. The executor then hands back the
batches that were finished, so a study must choose its batches from those and its seed alone.
"""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

import pandas as pd

from evenhand import __version__
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.execution.checkpoint import RELEASE, Checkpoint
from evenhand.reports.common.study_info import stale_notices
from evenhand.reports.common.trust import with_checks
from evenhand.reports.render.document import Document
from evenhand.requests.common import Place, StudyRequest
from evenhand.requests.fields import fields_of, values_of
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import label, listed
from evenhand.sim.base.reading import file_title
from evenhand.sim.base.shell import resume_line
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, folder_of
from evenhand.study.command_lines import CommandLines
from evenhand.study.input_files import InputCopies, named_files, read_named_files
from evenhand.study.output import FILE_BYTES, AnyResult, Output, checkpoint_path
from evenhand.study.public import public_command
from evenhand.study.report_files import INPUTS
from evenhand.study.setup import Setup

Fields = ParamSpec("Fields")
AnyRequest = TypeVar("AnyRequest", bound=StudyRequest)

START = "start"
# Options that a checkpoint leaves out, because `resume` supplies them.
_NOT_STORED = ("game", "out", "workers", "cluster", "progress")
# Options that `reproduction` skips: they change no result, or every line gets them anyway.
_NOT_REPRODUCED = (*_NOT_STORED, "overwrite", "with_", "rules", "set", "players", "deal", "seed")
_ANNOUNCE_SECONDS = 10


class Start(NamedTuple):
    """All that it takes to run a study again."""

    command: str
    game: str
    game_source: str
    # The request's fields, and what `Setup.read` read.
    options: dict[str, Any]
    inputs: dict[str, Any]
    # Where relative paths start.
    directory: Path


def source_of(game: GameSpec) -> str:
    """A fingerprint of all the game's files, since even a class attribute can change a study."""
    return f"{game.rules.behaviour} {game.source_digest}"


class Study(Setup, Generic[AnyRequest]):
    """A running study. `cleanup` closes when it ends; `earlier` is given if it is resumed."""

    def __init__(
        self, request: AnyRequest, cleanup: ExitStack, earlier: Start | None = None
    ) -> None:
        super().__init__(find_game(request.game), request, earlier.inputs if earlier else None)
        self.request, self._cleanup, self._earlier = request, cleanup, earlier
        # The report's copies of its input files, which `finish` writes.
        self.copies = InputCopies({}, Path())
        name, inputs = request.command.split()[-1], named_files(request)
        output = Output(self.game.name, name, request.overwrite, bool(earlier), inputs)
        self._output = cleanup.enter_context(output)
        self._saver, self._started = ExitStack(), time.monotonic()
        self._announced: set[str] = set()

    # Claims come after all input is read and checked, and before any work.

    def claim_report(self) -> Path:
        """Claim `out` for a report, and return that folder."""
        files = self.read("files", lambda: read_named_files(self.request, self.game))
        folder = self._output.claim_report(self.request.out)
        self.copies = InputCopies(files, folder / INPUTS)
        self._start_checkpoint(folder)
        return folder

    def claim_file(self, name: str, room: int = FILE_BYTES, any_name: bool = False) -> Path:
        """Claim one file: `out` itself if it has the suffix of `name`, or else `name` inside `out`.

        With `any_name`, `out` is the file whatever its suffix, unless it is plainly a folder.
        """
        out = self.request.out
        if out is not None and _is_a_file(out, Path(name).suffix, any_name):
            place = path = as_path(out)
        else:
            place = self._output.claim_folder(out)
            path = place / name
        self._output.claim_file(path, room)
        self._start_checkpoint(place)
        return path

    def claim_extra(self, place: Place) -> Path:
        """Claim a further file, which `finish` is to write."""
        path = as_path(place)
        if self._earlier and self._earlier.directory != Path.cwd():
            is_in_out = path.is_relative_to(str(self.request.out))
            path = path if is_in_out else self._earlier.directory / path
        return self._output.claim_file(path)

    def _start_checkpoint(self, place: Path) -> None:
        checkpoint = Checkpoint(checkpoint_path(place), resumed=bool(self._earlier))
        if not self._earlier:
            # Positional paths can be private, so they are left out. `inputs` has their contents.
            options = {
                field.name: () if field.is_positional else getattr(self.request, field.name)
                for field in fields_of(type(self.request))
                if field.name not in _NOT_STORED
            }
            options["seed"] = self.seed
            game = self.game.name, source_of(self.game)
            checkpoint.discard()
            checkpoint.put(RELEASE, __version__)
            checkpoint.put(
                START, Start(self.request.command, *game, options, self.inputs, Path.cwd())
            )
        self.executor.checkpoint = checkpoint
        going_on = f"go on with `{resume_line(place, folder_of(self.game))}`"
        self._cleanup.enter_context(_noting_kept_work(checkpoint, going_on))
        self._cleanup.enter_context(self._saver)

        def announce(is_saved: bool) -> None:
            """Say how to resume while the study runs, since a killed process can say nothing."""
            line = f"Finished work cannot be kept in {checkpoint.path}; is the disk full?"
            if is_saved:
                line = f"Finished work is kept. If this stops, {going_on}."
            is_long = time.monotonic() - self._started >= _ANNOUNCE_SECONDS
            if is_long and line not in self._announced:
                self._announced.add(line)
                self.executor.say(line)

        self._saver.enter_context(checkpoint.saving(announce))

    def discard_work(self) -> None:
        self._saver.close()
        assert self.executor.checkpoint, "claim the output first"
        self.executor.checkpoint.discard()

    @property
    def draft_name(self) -> str:
        """The draft's name, from the rules file or else the named sets. Empty with neither."""
        if isinstance(file := self.request.rules, str | os.PathLike):
            return file_title(as_path(file))
        names, changes = self.rules.shortest_form()
        return "" if changes or not names else f"With {listed(list(map(label, names)))}"

    @property
    def command_lines(self) -> CommandLines:
        """A maker of follow-up commands that share this study's rules, bots and deal."""
        request, file = self.request, self.request.rules
        # A pipe cannot be named again.
        if isinstance(file, str | os.PathLike) and self.copies.can_copy(file):
            return CommandLines(self.baseline, request.bots, file, request.with_, request.set)
        return CommandLines(self.baseline, request.bots)

    def exact_line(self, command: str, *arguments: object, **options: Any) -> list[str]:
        """A command that plays this study's games, from the report's copies of its files."""
        lines = replace(self.command_lines, copies=self.copies)
        return lines.line(command, *arguments, **options, seed=self.seed)

    def reproduction(self, *arguments: object, **changes: Any) -> list[str]:
        """The command that gives this report again. `changes` replace its options."""
        values = values_of(self.request)
        options = {
            field.name: values[field.name]
            for field in fields_of(type(self.request))
            if not field.is_positional and field.name not in _NOT_REPRODUCED
            if values[field.name] != field.default
        }
        if "players" not in values:
            options["players"] = None
        return self.exact_line(self.request.command, *arguments, **(options | changes))

    def finish(
        self,
        tables: Mapping[str, pd.DataFrame],
        document: Document,
        files: Mapping[str, tuple[Path, bytes]] | None = None,
        kind: type[AnyResult] = Result,  # type: ignore[assignment]
        **fields: Any,
    ) -> AnyResult:
        """Name the tables in the game's nouns, and write the report and `files`, by their kinds."""
        files = files or {}
        paths = {name: path for name, (path, _) in files.items()}
        notices = document.notices + stale_notices(self.prepared_bots.values(), self.baseline)
        document = with_checks(replace(document, notices=list(dict.fromkeys(notices))), tables)
        tables = with_nouns(self.game, tables)
        result = kind(self.game.name, tables, document, self.seed, paths, **fields)
        try:
            result = self._output.write(result, self.copies.files | dict(files.values()))
        except (OSError, InputError):
            if self.executor.checkpoint:
                self.executor.checkpoint.save()
            raise
        self.discard_work()
        return result


def _is_a_file(out: Place, suffix: str, any_name: bool) -> bool:
    is_plainly_a_folder = as_path(out).is_dir() or str(out).endswith(("/", os.sep))
    return as_path(out).suffix.lower() == suffix or (any_name and not is_plainly_a_folder)


@contextmanager
def _noting_kept_work(checkpoint: Checkpoint, going_on: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # An error that advises --overwrite would only come again on resuming.
        if checkpoint.is_on_disk and "--overwrite" not in str(error):
            error.add_note(f"the finished work is kept; {going_on}")
        raise


# Each study's function by its command, for `resume`. A module adds its own as it is imported.
STUDIES: dict[str, Callable[[Any, Start | None], Any]] = {}


def study_command(
    kind: Callable[Fields, AnyRequest],
) -> Callable[[Callable[[Study[AnyRequest]], AnyResult]], Callable[Fields, AnyResult]]:
    """A decorator. As `public_command`, for a function of a `Study`."""

    def decorate(
        function: Callable[[Study[AnyRequest]], AnyResult],
    ) -> Callable[Fields, AnyResult]:
        @wraps(function)
        def run(request: AnyRequest, earlier: Start | None = None) -> AnyResult:
            with ExitStack() as cleanup:
                return function(Study(request, cleanup, earlier))

        request_class: Any = kind
        STUDIES[request_class.command] = run
        return public_command(kind)(run)

    return decorate
