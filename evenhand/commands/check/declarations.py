"""Checks on what a game declares, and on how it is shown."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.commands.check.subject import Subject
from evenhand.replays.played_game import PlayedGame, tell
from evenhand.sim.base.errors import InputError
from evenhand.sim.core import engine
from evenhand.sim.rules.export import complete_text, write_xlsx
from evenhand.sim.rules.knobs import knobs_of
from evenhand.sim.rules.named_sets import set_files
from evenhand.sim.rules.ruleset import Rules, change_rules, flat, load_rules
from evenhand.sim.scenarios.bots import bot_names


def all_exists(subject: Subject) -> None:
    """Every bot, knob, named set and other reading that it declares can be used."""
    game, rules = subject.game, subject.rules
    subject.require(set(game.bots.panel) <= set(bot_names(game)), "its panel names an unknown bot")
    subject.require(
        set(game.bots.neglects) <= set(game.bots.restrictions), "it neglects an unknown restriction"
    )
    subject.require(
        bool(game.bots.restrictions) == (engine.shuns in game.rules.program.bindings),
        "no restriction is enforced",
    )
    if game.experiments.knobs:
        knobs_of(rules, None, None, game.rules.usual_players)
    for name in set_files(game):
        load_rules(game, with_=name)
    for item in game.rules.dealt_items(rules.model):
        parts = game.experiments.without_each_part(rules.model, item)
        subject.require(
            list(parts) == list(game.experiments.parts), f"{item} has other parts than the game"
        )
        for changes in parts.values():
            change_rules(rules, set=changes)
    for name, reading in game.experiments.other_readings(rules.model).items():
        changed = change_rules(rules, set=reading.changes, option=f"the reading {name}")
        subject.require(changed != rules, f"the reading {name} changes nothing")


def games_can_be_told(subject: Subject) -> None:
    """A game can be told and shown, to an onlooker and to a player."""
    for table in subject.tables:
        story, given = PlayedGame.of_game(table, 0), (table.rules.model, table.players)
        words, view = subject.game.text.choices(*given), subject.game.text.views(*given)
        for viewer in (None, 0):
            subject.require(any(tell(story.stepper, story.steps, viewer)), "nothing is told", table)
            for step in story.steps:
                view(step.after, viewer)
        for step in story.steps:
            subject.require(words(step.before, step.move), f"move {step.move} has no name", table)


def _with_a_number_changed(rules: Rules) -> Rules:
    for key, value in reversed(flat(rules).items()):
        with suppress(InputError):
            if type(value) is int:
                return change_rules(rules, set={key: value + 1})
    return rules


def exports_read_back(subject: Subject) -> None:
    """Its rules read back the same from a TOML file and from a workbook."""
    with TemporaryDirectory() as folder:
        text, workbook = Path(folder, "rules.toml"), Path(folder, "rules.xlsx")
        for rules in (subject.rules, _with_a_number_changed(subject.rules)):
            text.write_text(complete_text(rules), "utf-8")
            write_xlsx(rules, workbook)
            for path in (text, workbook):
                same = load_rules(subject.game, path) == rules
                subject.require(same, f"its rules read back otherwise from {path.suffix}")
