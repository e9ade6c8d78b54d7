"""`rules`: show and check a game's rules, and write them out for editing."""

from pathlib import Path

import pandas as pd

from evenhand.reports import components
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_text
from evenhand.sim.registry import find_game
from evenhand.sim.rules.export import whole_text, write_xlsx
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, flat, load_rules
from evenhand.studies.shared import options
from evenhand.studies.shared.result import Result


def _export(ruleset: Rules, path: Path, overwrite: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".toml", ".xlsx"):
        raise InputError(f"--export: {path} must end in .toml or .xlsx")
    check_target(path, overwrite)
    if suffix == ".xlsx":
        write_xlsx(ruleset, path)
    else:
        write_text(path, whole_text(ruleset))


def rules(
    game: str,
    *,
    rules: RulesSource = None,
    set: Settings = None,
    players: options.Players = None,
    export: options.Place | None = None,
    overwrite: bool = False,
) -> Result:
    """The components as tables, and every value by its key in `keys`.

    With `players`, also check that the rules can seat them.
    """
    found, ruleset = find_game(game), load_rules(game, rules, set)
    counts = options.players(found, players, found.player_counts[:1])
    options.scenarios(ruleset, counts, "random", None, 0)
    sheets = found.describe(ruleset.model)
    tables = {sheet.title: pd.DataFrame(sheet.rows, columns=sheet.header) for sheet in sheets}
    tables["keys"] = pd.DataFrame(flat(ruleset).items(), columns=["key", "value"])
    files = {} if export is None else {"rules": as_path(export)}
    for path in files.values():
        _export(ruleset, path, overwrite)
    return Result(
        found.name, tables, components.document(ruleset, [] if files else sheets), files=files
    )
