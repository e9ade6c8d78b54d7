"""`rules`: show and check a game's rules, and write them out for editing."""

from pathlib import Path

import pandas as pd

from evenhand.reports import rules as rules_report
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_text
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.export import complete_text, write_xlsx
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, flat
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study


def _export(ruleset: Rules, path: Path, overwrite: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".toml", ".xlsx"):
        raise InputError(f"--export: {path} must end in .toml or .xlsx")
    check_target(path, overwrite)
    if suffix == ".xlsx":
        write_xlsx(ruleset, path)
    else:
        write_text(path, complete_text(ruleset))


@public_command
def rules(
    game: GameSource,
    *,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    players: options.Players = None,
    export: options.Place | None = None,
    overwrite: bool = False,
) -> Result:
    """Show and check the rules: the components as tables, and every value by its key in `keys`.

    Args:
        players: Also check that the rules can seat so many.
        export: A .toml or .xlsx file to write them to, for editing.
    """
    with Study("rules", locals()) as study:
        found, ruleset = study.game, study.rules
        study.scenarios(study.sizes(found.rules.player_counts[:1]), "random")
        sheets = found.text.describe(ruleset.model)
        tables = {sheet.title: pd.DataFrame(sheet.rows, columns=sheet.header) for sheet in sheets}
        tables["keys"] = pd.DataFrame(flat(ruleset).items(), columns=["key", "value"])
        files = {} if export is None else {"rules": as_path(export)}
        for path in files.values():
            _export(ruleset, path, overwrite)
        return Result(
            found.name, tables, rules_report.document(ruleset, [] if files else sheets), files=files
        )
