"""Command lines that play what a study played, for its report to print."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from more_itertools import always_iterable

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.reports.common.wording import toml_value
from evenhand.sim.base.files import as_path
from evenhand.sim.base.inputs import Inputs
from evenhand.sim.base.reading import file_title
from evenhand.sim.registry import typed_game
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings, settings_of
from evenhand.sim.scenarios import networks
from evenhand.sim.scenarios.bots import STANDARD
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import parse_value, toml_text, typed_key, typed_name
from evenhand.study.options import Bots

# Options that are given once for each value. Any other list is joined by commas.
_REPEATED = ("with_", "set", "try_", "variant", "knob", "lock", "find", "deal")


def setting_text(key: str, value: Any) -> str:
    """As `--set` takes it: briefly if that reads back the same, and otherwise as strict TOML."""
    brief = toml_value(value)
    exact = parse_value(brief) == value and " " not in brief
    return f"{typed_key(key)}={brief if exact else toml_text(value)}"


def _flags(name: str, value: Any) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] * bool(value)
    values = [str(each) for each in always_iterable(value)]
    if name not in _REPEATED:
        values = [",".join(values) or "none"]
    return [word for each in values for word in (flag, each)]


def command_line(command: str, *arguments: object, **options: Any) -> list[str]:
    """The words for a call of the function of that name. None and False are left out."""
    if options.get("tolerance") == DEFAULT_TOLERANCE:
        del options["tolerance"]
    flags = [word for name, value in options.items() for word in _flags(name, value)]
    return ["evenhand", *command.split(), *map(str, arguments), *flags]


class InputCopies:
    """Copies of the files that a study read, for lines that must outlive the originals."""

    def __init__(self, inputs: Inputs, folder: Path) -> None:
        self._inputs, self._folder = inputs, folder
        self._paths: dict[str, Path] = {}
        # Only those that a line has named.
        self.files: dict[Path, bytes] = {}

    def add(self, file: str, contents: bytes) -> Path:
        is_taken = file.casefold() in (path.name.casefold() for path in self.files)
        path = self._folder / (str(len(self.files) + 1) * is_taken) / file
        self.files[path] = contents
        return path

    def _copy(self, word: str) -> str:
        """Bots and variants are named after their files, so a copy keeps its file's name."""
        name = str(as_path(word))
        if name not in self._inputs:
            return (
                ",".join(map(self._copy, map(str.strip, word.split(",")))) if "," in word else word
            )
        if name not in self._paths:
            file = file_title(Path(name)) + Path(name).suffix
            self._paths[name] = self.add(file, self._inputs[name])
            for other in map(Path, self._inputs):  # a learned bot's networks lie beside its file
                if other.suffix == networks.SUFFIX and other.parent == Path(name).parent:
                    self.files[self._paths[name].with_name(other.name)] = self._inputs[str(other)]
        return str(self._paths[name])

    def substitute(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """`options`, with each file that was read replaced by its copy."""
        changed = dict(options)
        for name, value in options.items():
            words = [str(each) for each in always_iterable(value)]
            copies = [self._copy(word) for word in words]
            if any(str(path) in copy for path in self._paths.values() for copy in copies):
                changed[name] = copies
        return changed


@dataclass(frozen=True)
class Recipe:
    """A study's rules, bots and deal. Files go by the names that they were given, or `copies`."""

    scenarios: Sequence[Scenario]
    rules: RulesSource
    set: Settings
    bots: Bots | None
    with_: SetNames = None
    copies: InputCopies | None = None

    @property
    def seed(self) -> int:
        return self.scenarios[0].seed

    def _baseline(self) -> dict[str, Any]:
        if isinstance(self.rules, str | os.PathLike):
            names, file, changes = self.with_, self.rules, settings_of(self.set)
        else:
            (names, rest), file = self.scenarios[0].rules.shortest_form(), None
            changes = list(rest.items())
        return {"with_": names, "rules": file, "set": [setting_text(*each) for each in changes]}

    def _players(self) -> str | list[int]:
        counts = sorted({scenario.players for scenario in self.scenarios})
        is_span = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        return f"{counts[0]}-{counts[-1]}" if is_span else counts

    def line(self, command: str, *arguments: object, **options: Any) -> list[str]:
        """`options` are added to the study's own, or replace them; `rules` replaces `with_` too."""
        first = self.scenarios[0]
        deals = [
            f"{noun}=" + ",".join(typed_name(item) + f"@{seat}" * bool(seat) for item, seat in own)
            for noun, own in (
                (first.game.rules.dealt, first.deal),
                (first.game.rules.picked, first.gifts),
            )
            if own
        ]
        own = self._baseline() | {
            "players": self._players(),
            "bots": None if self.bots == STANDARD else self.bots,
            "deal": deals,
        }
        own |= {"with_": None} if "rules" in options else {}
        given = self.copies.substitute(own | options) if self.copies else own | options
        return command_line(command, typed_game(first.game), *arguments, **given)

    def changed(self, command: str, changes: Mapping[str, Any], **options: Any) -> list[str]:
        """As `line`, with further changes to the rules."""
        settings = self._baseline()["set"] + [setting_text(*change) for change in changes.items()]
        return self.line(command, set=settings, **options)
