"""From a balance report's findings to the commands that follow them up."""

import math
from collections.abc import Callable
from typing import Any

from evenhand.analysis.nouns import Kind
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import Tables, every_subject, findings, in_sentence
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import plain
from evenhand.sim.rules.keys import split_key, typed_key
from evenhand.sim.rules.knobs import knobs_of
from evenhand.studies.shared.recipes import Recipe

# Enough to halve the intervals.
_MORE_GAMES = 4
_MOST_STEPS = 3


def _sweep(setting: Setting, row: Any) -> str | None:
    """The first of `tune`'s knobs that is the row's own, turned towards fair."""
    try:
        knobs = knobs_of(setting.scenarios[0].rules, None, None, row.players)
    except InputError:
        return None
    way, vp = (-1 if row.verdict == "strong" else 1), abs(getattr(row, "vp", math.nan))
    for knob in knobs:
        first, *rest = split_key(knob.key)
        own = (first == "seats") == (row.subject == "seat") and rest[:1] == [str(row.item)]
        # For VP, whole numbers on both sides of the price.
        top = int(vp) + 2 if knob.is_vp and not math.isnan(vp) else _MOST_STEPS
        steps = [way * size for size in range(1, top + 1) if way * size in knob.changes]
        if own and steps:
            values = ",".join(str(knob.value + step) for step in steps[-_MOST_STEPS:])
            return f"{typed_key(knob.key)}={values}"
    return None


def followed_size(setting: Setting, tables: Tables) -> int:
    """The table size that the next steps look into."""
    found = findings(setting, tables)
    return int(setting.quoted_row(found[0]).players) if found else setting.main_players


def next_steps(setting: Setting, tables: Tables, recipe: Recipe) -> list[Command]:
    game, found = setting.game, findings(setting, tables)
    band, players = setting.tolerance, setting.main_players
    if not found:
        if (every_subject(setting, tables)["verdict"] == "undecided").any():
            games = _MORE_GAMES * int(tables["seats"]["games"].max())
            if not any(bot.budget for bot in setting.scenarios[0].bots):
                games = max(games, game.usual_games)
            line = recipe.line("balance", games=games, tolerance=band)
            return [Command("Settle what is too close to call", line)]
        return [Command("Price every part of the game", recipe.line("worth", players=players))]
    row, steps = setting.quoted_row(found[0]), []
    if row.subject == Kind.DEALT and game.parts:
        about = f"Learn why {in_sentence(setting, row)} is too {row.verdict}"
        steps.append(Command(about, recipe.line("worth", players=row.players)))
    if sweep := _sweep(setting, row):
        way = "weaker" if row.verdict == "strong" else "stronger"
        about = f"Try making {in_sentence(setting, row)} {way}"
        line = recipe.line("whatif", players=row.players, tolerance=band, try_=sweep)
        steps.append(Command(about, line))
    line = recipe.line("tune", players=row.players, tolerance=band)
    return steps + [Command("Search for the smallest fix", line)] * bool(game.knobs)


def examples(
    setting: Setting, tables: Tables, replay: Callable[[int, str], list[str]]
) -> list[Command]:
    """`replay` gives the line that finds something at a table size."""
    commands = []
    for rows in findings(setting, tables)[:2]:
        row = setting.quoted_row(rows)
        lost = row.verdict == "weak" and row.subject != "seat"
        about = f"Games that {in_sentence(setting, row)} {'loses' if lost else 'wins'}"
        wanted = f"{'loser' if lost else Kind(row.subject).key(setting.game)}={row.item}"
        commands.append(Command(about, replay(row.players, wanted)))
    dealt, players = setting.game.dealt, setting.main_players
    if not commands:
        item = setting.quoted_row(tables["dealt"]).dealt
        about = f"Games won with a given {plain(dealt)}"
        commands.append(Command(about, replay(players, f"{dealt}={item}")))
    extremes = {"The biggest blowout": "blowout", "The longest game": "longest"}
    return commands + [Command(about, replay(players, order)) for about, order in extremes.items()]
