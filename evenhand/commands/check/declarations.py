"""Checks on what a game declares, and on how it is shown."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.commands.check.sample import GameSample
from evenhand.replays.played_game import PlayedGame, narrate_steps
from evenhand.sim.base.errors import InputError
from evenhand.sim.core import engine
from evenhand.sim.rules.export import complete_text, write_xlsx
from evenhand.sim.rules.knobs import MAX_KNOBS, keys_matching, knobs_of
from evenhand.sim.rules.named_sets import set_files
from evenhand.sim.rules.ruleset import Rules, change_rules, flat, load_rules
from evenhand.sim.scenarios.bots import bot_names


def all_exists(sample: GameSample) -> None:
    """Every bot, knob, named set and other reading that it declares can be used."""
    game, rules = sample.game, sample.rules
    sample.require(set(game.bots.panel) <= set(bot_names(game)), "its panel names an unknown bot")
    sample.require(
        set(game.bots.neglects) <= set(game.bots.restrictions), "it neglects an unknown restriction"
    )
    sample.require(
        bool(game.bots.restrictions) == (engine.shuns in game.rules.program.bindings),
        "no restriction is enforced",
    )
    size = game.rules.usual_players
    # A large card set has more knobs than one search takes, and is tuned card by card.
    if 0 < len(keys_matching(rules, game.experiments.knobs, [size], "--knob")) <= MAX_KNOBS:
        knobs_of(rules, None, None, size)
    for name in set_files(game):
        load_rules(game, with_=name)
    for item in game.rules.dealt_items(rules.model):
        parts = game.experiments.without_each_part(rules.model, item)
        sample.require(
            list(parts) == list(game.experiments.parts), f"{item} has other parts than the game"
        )
        for changes in parts.values():
            change_rules(rules, set=changes)
    for name, reading in game.experiments.other_readings(rules.model).items():
        changed = change_rules(rules, set=reading.changes, option=f"the reading {name}")
        sample.require(changed != rules, f"the reading {name} changes nothing")


def games_can_be_told(sample: GameSample) -> None:
    """A game can be told and shown, to an onlooker and to a player."""
    for table in sample.tables:
        played, given = PlayedGame.of_game(table, 0), (table.rules.model, table.players)
        words, view = sample.game.text.choices(*given), sample.game.text.views(*given)
        for viewer in (None, 0):
            sample.require(
                any(narrate_steps(played.stepper, played.steps, viewer)), "nothing is told", table
            )
            for step in played.steps:
                view(step.after, viewer)
        for step in played.steps:
            sample.require(words(step.before, step.move), f"move {step.move} has no name", table)


def _with_a_number_changed(rules: Rules) -> Rules:
    for key, value in reversed(flat(rules).items()):
        with suppress(InputError):
            if type(value) is int:
                return change_rules(rules, set={key: value + 1})
    return rules


def exports_read_back(sample: GameSample) -> None:
    """Its rules read back the same from a TOML file and from a workbook."""
    with TemporaryDirectory() as folder:
        text, workbook = Path(folder, "rules.toml"), Path(folder, "rules.xlsx")
        for rules in (sample.rules, _with_a_number_changed(sample.rules)):
            text.write_text(complete_text(rules), "utf-8")
            write_xlsx(rules, workbook)
            for path in (text, workbook):
                same = load_rules(sample.game, path) == rules
                sample.require(same, f"its rules read back otherwise from {path.suffix}")
