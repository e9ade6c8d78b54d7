"""Write rules: whole, in the game's own commented TOML file or as a workbook, or as a patch."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from evenhand.sim.base.reading import parse_toml, read_text
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules, game_of, published, stored_form
from evenhand.sim.rules.sheets.layout import sheet_layouts
from evenhand.sim.schema.keys import PLAYERS, leaves, split_key, toml_text
from evenhand.sim.schema.merging import REMOVE, Tree
from evenhand.sim.schema.model import ORDER
from evenhand.sim.tabular.card_sheets.source import SHEETS

_MOST_INLINE = 8


def _item(value: Any) -> Any:
    """A value for tomlkit. A table of plain values goes on one line, unless it is a long deck."""
    if not isinstance(value, dict):
        return value
    table: Any = tomlkit.table() if _has_tables(value) else tomlkit.inline_table()
    for key, part in value.items():
        long_deck = isinstance(part, dict) and not _has_tables(part) and len(part) > _MOST_INLINE
        table[key] = part if long_deck else _item(part)
    return table


def _has_tables(tree: Tree) -> bool:
    return any(isinstance(value, dict) for value in tree.values())


def _update(table: Any, old: Tree, new: Tree, brief: Tree) -> None:
    """Edit `table`, which says `old`, to say `new`. `brief` is `new` without its defaults."""
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict) and key in table:
            if isinstance(table[key], InlineTable):
                table[key] = _item(brief.get(key, value))
            else:
                _update(table[key], old[key], value, brief.get(key, {}))
        else:
            table[key] = _item(brief.get(key, value))


def _lines(settings: Iterable[tuple[str, Any]]) -> str:
    """One dotted key to a line."""
    text = ""
    for key, value in settings:
        name = ".".join(tomlkit.key(part).as_string() for part in split_key(key))
        text += f"{name} = {toml_text(value)}\n"
    return text


def _template(game: GameSpec) -> tomlkit.TOMLDocument:
    """The game's components.toml, with the keys `game` and `complete` added if it lacks them."""
    text = read_text(game.components) if game.components.exists() else ""
    said = {"game": game.name, "complete": True}
    lacking = {key: value for key, value in said.items() if key not in parse_toml(text)}
    return tomlkit.parse(_lines(lacking.items()) + text)


def complete_text(rules: Rules) -> str:
    """All the rules as TOML, in the layout and with the comments of the game's own file."""
    game, common = game_of(rules), rules.common
    document, usual = _template(game), published(game)
    if usual.sections:
        del document[PLAYERS]
    brief = common.model.model_dump(exclude_defaults=True)
    tree = stored_form(common)
    text = ""
    if rules.changes():
        text += "# Edited: the provenance below is that of the published game.\n"
    if order := _lines(leaves({ORDER: tree.pop(ORDER, {})})):
        text += f"# Entries count in this order, wherever they stand below.\n{order}\n"
    old = usual.common.to_dict()
    if game.rules.sheets:  # their tables are written out, so that the file stands alone
        del document[SHEETS]
        old = {key: value for key, value in old.items() if key not in game.rules.sheets}
    _update(document, old, tree, brief)
    text += tomlkit.dumps(document)
    for span, section in rules.sections.items():
        text += f"\n# At this table size only.\n[{PLAYERS}.{span}]\n{_lines(leaves(section))}"
    return text


def write_xlsx(rules: Rules, path: Path) -> None:
    from evenhand.sim.rules.sheets.writing import write_workbook  # openpyxl is slow to import

    usual = published(game_of(rules)).to_dict()
    write_workbook(path, sheet_layouts(game_of(rules), stored_form(rules), usual))


def patch_text(rules: Rules, heading: str) -> str:
    """The changes from the published rules as dotted keys, or all the rules if keys cannot do."""
    changes, lines = rules.changes(), [f"# {line}" for line in heading.splitlines()]
    starts_again = any(changes.get(f"{PLAYERS}.{span}") == REMOVE for span in rules.sections)
    if starts_again or any(isinstance(value, dict) for value in changes.values()):
        return "\n".join([*lines, complete_text(rules)])
    return "\n".join([*lines, f'game = "{rules.game}"', "", _lines(changes.items())])
