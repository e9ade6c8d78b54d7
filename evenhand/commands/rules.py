"""`rules`: show and check a game's rules, and write them out for editing."""

import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evenhand.reports import rules as rules_report
from evenhand.reports.common.wording import some_of
from evenhand.requests.games import RulesRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_bytes, write_text
from evenhand.sim.registry import find_game
from evenhand.sim.rules.drafts import drafts_in, sheet_with, writes_sheet
from evenhand.sim.rules.export import complete_text, write_xlsx
from evenhand.sim.rules.ruleset import Rules, flat, game_of, load_rules
from evenhand.sim.scenarios.bots import RANDOM
from evenhand.sim.schema.keys import split_key
from evenhand.study import options
from evenhand.study.public import public_command

_MOST_NAMED = 5


def _export_sheet(ruleset: Rules, given: object, path: Path) -> list[str]:
    """Write the rules into a copy of the sheet that `--rules` gave, or else of the game's own."""
    game = game_of(ruleset)
    drafts = drafts_in(game, as_path(given)) if isinstance(given, str | os.PathLike) else []
    sheets = {**game.rules.sheets, **{draft.format.source.table: draft for draft in drafts}}
    start = load_rules(game, drafts[0].file if drafts else None)
    written = sheet_with([*sheets.values()], start.to_dict(), ruleset.to_dict(), path)
    write_bytes(path, written.data)
    others = [key for key in ruleset.changes(start) if split_key(key)[0] not in written.tables]
    if not others:
        return written.notices
    return [
        f"{path} has no place for {some_of(others, _MOST_NAMED)}; a .toml has.",
        *written.notices,
    ]


def _export(ruleset: Rules, request: RulesRequest, path: Path) -> list[str]:
    """Write the file, and return notices about it."""
    suffix, game = path.suffix.lower(), game_of(ruleset)
    if suffix not in (".toml", ".xlsx") and not writes_sheet(game, path):
        endings = ".toml, .xlsx, .csv or .tsv" if game.rules.sheets else ".toml or .xlsx"
        raise InputError(f"--export: {path} must end in {endings}")
    check_target(path, request.overwrite)
    if writes_sheet(game, path):
        return _export_sheet(ruleset, request.rules, path)
    if suffix == ".xlsx":
        write_xlsx(ruleset, path)
    else:
        write_text(path, complete_text(ruleset))
    return []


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
    notices = _export(ruleset, request, path := as_path(request.export))
    document = rules_report.document(ruleset, [])
    document = replace(document, notices=[*document.notices, *notices])
    return Result(game.name, tables, document, files={"rules": path})
