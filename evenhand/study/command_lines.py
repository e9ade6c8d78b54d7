"""Command lines that play what a study played, for its report to print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.reports.common.wording import toml_value
from evenhand.requests import REQUESTS
from evenhand.requests.common import Bots, Names, Place
from evenhand.requests.fields import Field, fields_of
from evenhand.sim.registry import typed_game
from evenhand.sim.rules.ruleset import Settings, settings_of
from evenhand.sim.scenarios.bots import STANDARD
from evenhand.sim.scenarios.scenario import Fixed, Scenario
from evenhand.sim.schema.keys import parse_value, toml_text, typed_key, typed_name
from evenhand.study.input_files import InputCopies
from evenhand.study.options import as_list


def setting_text(key: str, value: Any) -> str:
    """KEY=VALUE for `--set`: in short form if that reads back the same, else as strict TOML."""
    brief = toml_value(value)
    exact = parse_value(brief) == value and " " not in brief
    return f"{typed_key(key)}={brief if exact else toml_text(value)}"


def _words(field: Field, value: Any) -> list[str]:
    if value is True:
        return [field.flag]
    values = [str(each) for each in as_list(value)]
    if not field.option.repeats:
        values = [",".join(values) or "none"]
    return [word for each in values for word in (field.flag, each)]


def command_line(command: str, *arguments: object, **options: Any) -> list[str]:
    """The command line for these Python arguments. Options of None or False are left out."""
    if options.get("tolerance") == DEFAULT_TOLERANCE:
        del options["tolerance"]
    fields = {field.name: field for field in fields_of(REQUESTS[command])}
    words = ["evenhand", *command.split(), *map(str, arguments)]
    for name, value in options.items():
        if value is not None and value is not False:
            words += _words(fields[name], value)
    return words


def _deal_text(noun: str, fixed: Sequence[Fixed]) -> str:
    names = (f"{typed_name(item)}@{seat}" if seat else typed_name(item) for item, seat in fixed)
    return f"{noun}={','.join(names)}"


@dataclass(frozen=True)
class CommandLines:
    """Makes command lines with a study's rules, bots and deal. Any `copies` replace its files."""

    scenarios: Sequence[Scenario]
    bots: Bots | None = None
    # The --rules, --with and --set options. Without a file, lines spell out the scenario's rules.
    rules_file: Place | None = None
    with_: Names = None
    set: Settings = None
    copies: InputCopies | None = None

    def _rules(self) -> dict[str, Any]:
        names, changes = self.with_, settings_of(self.set)
        if self.rules_file is None:
            names, others = self.scenarios[0].rules.shortest_form()
            changes = list(others.items())
        settings = [setting_text(key, value) for key, value in changes]
        return {"with_": names, "rules": self.rules_file, "set": settings}

    def _players(self) -> str | list[int]:
        counts = sorted({scenario.players for scenario in self.scenarios})
        is_span = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        return f"{counts[0]}-{counts[-1]}" if is_span else counts

    def line(self, command: str, *arguments: object, **options: Any) -> list[str]:
        """A command with the study's options, overridden by `options`. `rules` drops `with_`."""
        first = self.scenarios[0]
        deals = (first.game.rules.dealt, first.deal), (first.game.rules.picked, first.gifts)
        given = self._rules() | {
            "players": self._players(),
            "bots": None if self.bots == STANDARD else self.bots,
            "deal": [_deal_text(noun, fixed) for noun, fixed in deals if fixed] or None,
        }
        if "rules" in options:
            del given["with_"]
        given |= options
        if self.copies:
            given = self.copies.substitute(command, given)
        return command_line(command, typed_game(first.game), *arguments, **given)

    def changed(self, command: str, changes: Mapping[str, Any], **options: Any) -> list[str]:
        """As `line`, with further changes to the rules."""
        settings = [setting_text(key, value) for key, value in changes.items()]
        return self.line(command, set=self._rules()["set"] + settings, **options)
