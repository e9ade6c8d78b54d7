"""Command lines that play what a study played, for its report to print."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.reports.words import toml_value
from evenhand.sim.bots.loading import STANDARD
from evenhand.sim.rules.keys import parse_value, typed_key
from evenhand.sim.rules.ruleset import RulesSource, Settings, settings_of
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared.options import Bots

# Options that are given once for each value. Any other list is joined by commas.
_REPEATED = ("set", "try_", "variant", "knob", "lock", "find")


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(part) for key, part in value.items()})
    return table


def setting_text(key: str, value: Any) -> str:
    """As `--set` takes it: briefly if that reads back the same, and otherwise as strict TOML."""
    brief = toml_value(value)
    exact = parse_value(brief) == value and " " not in brief
    return f"{typed_key(key)}={brief if exact else tomlkit.item(_inline(value)).as_string()}"


def _flags(name: str, value: Any) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] * bool(value)
    single = isinstance(value, str) or not isinstance(value, Iterable)
    values = [str(each) for each in ([value] if single else value)]
    if name not in _REPEATED:
        values = [",".join(values) or "none"]
    return [word for each in values for word in (flag, each)]


def command_line(command: str, *arguments: object, **options: Any) -> list[str]:
    """The words for a call of the function of that name. None and False are left out."""
    if options.get("tolerance") == DEFAULT_TOLERANCE:
        del options["tolerance"]
    flags = [word for name, value in options.items() for word in _flags(name, value)]
    return ["evenhand", command, *map(str, arguments), *flags]


@dataclass(frozen=True)
class Recipe:
    """A study's rules, bots and deal. Files go by the names that they were given."""

    scenarios: Sequence[Scenario]
    rules: RulesSource
    set: Settings
    bots: Bots

    @property
    def seed(self) -> int:
        return self.scenarios[0].seed

    def _baseline(self) -> dict[str, Any]:
        file = self.rules if isinstance(self.rules, str | os.PathLike) else None
        changes = settings_of(self.set) if file else self.scenarios[0].rules.changes().items()
        return {"rules": file, "set": [setting_text(*change) for change in changes]}

    def _players(self) -> str | list[int]:
        counts = sorted({scenario.players for scenario in self.scenarios})
        is_span = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        return f"{counts[0]}-{counts[-1]}" if is_span else counts

    def line(self, command: str, **options: Any) -> list[str]:
        """`options` are added to the study's own, or replace them."""
        first = self.scenarios[0]
        fixed = ",".join(item + (f"@{seat}" if seat else "") for item, seat in first.deal)
        own = self._baseline() | {
            "players": self._players(),
            "bots": None if self.bots == STANDARD else self.bots,
            "deal": f"{first.game.dealt}={fixed}" if fixed else None,
        }
        return command_line(command, first.game.name, **(own | options))

    def changed(self, command: str, changes: Mapping[str, Any], **options: Any) -> list[str]:
        """As `line`, with further changes to the rules."""
        settings = self._baseline()["set"] + [setting_text(*change) for change in changes.items()]
        return self.line(command, set=settings, **options)
