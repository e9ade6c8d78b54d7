"""`rules`: show and check a game's rules, and write them out for editing."""

from pathlib import Path

import pandas as pd

from evenhand.reports import rules as rules_report
from evenhand.requests.games import RulesRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_text
from evenhand.sim.registry import find_game
from evenhand.sim.rules.export import complete_text, write_xlsx
from evenhand.sim.rules.ruleset import Rules, flat, load_rules
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.study import options
from evenhand.study.public import public_command


def _export(ruleset: Rules, path: Path, overwrite: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".toml", ".xlsx"):
        raise InputError(f"--export: {path} must end in .toml or .xlsx")
    check_target(path, overwrite)
    if suffix == ".xlsx":
        write_xlsx(ruleset, path)
    else:
        write_text(path, complete_text(ruleset))


@public_command(RulesRequest)
def rules(request: RulesRequest) -> Result:
    """Show and check the rules: the components as tables, and every value by its key in `keys`."""
    game = find_game(request.game)
    ruleset = load_rules(game, request.rules, request.set, request.with_)
    sizes = options.players(game, request.players, game.rules.player_counts[:1])
    options.scenarios(ruleset, sizes, [RANDOM], None, 0)  # to refuse a size that they cannot seat
    sheets = game.text.describe(ruleset.model)
    tables = {sheet.title: pd.DataFrame(sheet.rows, columns=sheet.header) for sheet in sheets}
    tables["keys"] = pd.DataFrame(flat(ruleset).items(), columns=["key", "value"])
    if request.export is None:
        return Result(game.name, tables, rules_report.document(ruleset, sheets))
    _export(ruleset, path := as_path(request.export), request.overwrite)
    return Result(game.name, tables, rules_report.document(ruleset, []), files={"rules": path})
