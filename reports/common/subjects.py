"""Each dealt item, seat and pick has one place in a report. These are the links to it."""

import re
import zlib

from evenhand.analysis.subjects import Kind
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import subject_name
from evenhand.reports.render.document import Cell
from evenhand.sim.base.names import plural
from evenhand.sim.game import GameSpec


def _slug(name: str) -> str:
    """A name that is more than a plain key gets a checksum, so that no two are alike."""
    if re.fullmatch("[a-z0-9_]+", name):
        return name.replace("_", "-")
    checksum = zlib.crc32(name.encode(errors="replace"))
    return "-".join([*re.findall("[a-z0-9]+", name.lower()), f"{checksum:08x}"])


def anchor_of(game: GameSpec, kind: Kind, name: object = None) -> str:
    """Such as "wonder-giza"; or without a name, "wonders"."""
    noun = kind.key(game)
    if kind is Kind.PICKED and noun == game.rules.dealt:
        noun = f"picked_{noun}"
    return _slug(plural(noun)) if name is None else f"{_slug(noun)}-{_slug(str(name))}"


def rules_in_words(study: StudyInfo, kind: Kind, name: object) -> str:
    """What an item does, at the nearest table size that has it."""
    if kind is Kind.SEAT:
        return ""
    game, nearest = study.game, sorted(study.players, key=lambda n: abs(n - study.main_players))
    items, text = game.rules.dealt_items, game.text.dealt_text
    if kind is Kind.PICKED:
        items, text = game.rules.picked_items, game.text.picked_text
    for rules in (study.scenarios[0].rules.at(players).model for players in nearest):
        if name in items(rules):
            return text(rules, str(name))
    return ""


def linked(study: StudyInfo, kind: Kind, name: object, words: str = "") -> Cell:
    """A subject's name, or other words, as a link to its place."""
    anchor, about = anchor_of(study.game, kind, name), rules_in_words(study, kind, name)
    return Cell(words or subject_name(kind, name), link=anchor, about=about)
