"""All that a game needs, and all of it stable. docs/reference/authoring.md describes it."""

from evenhand.sim.authoring.deck_field import deck
from evenhand.sim.authoring.decks import (
    add_card,
    cards_in,
    copies_in,
    deal,
    move_all,
    move_card,
    move_to_bottom,
    pass_hands,
    peek,
    remove_card,
    reshuffle,
    reveal,
    shuffle,
)
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.field_kinds import (
    card,
    cards,
    choice,
    counter,
    flag,
    number,
    pile,
    player,
    points,
)
from evenhand.sim.authoring.fields import NONE, bookkeeping, hidden, per_seat, private, row
from evenhand.sim.authoring.helpers import (
    add_move,
    add_moves,
    card_of,
    draw,
    end_game,
    end_turn,
    has,
    move_of,
    one_of,
    roll,
    score,
    some_of,
    verb_of,
)
from evenhand.sim.authoring.simultaneous import choose_at_once
from evenhand.sim.authoring.tables import table
from evenhand.sim.authoring.text_values import counts_of, entries_of, entry_of, set_of
from evenhand.sim.game.bots import Weight
from evenhand.sim.game.experiments import Reading
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import lowest, size_of, without_lowest

__all__ = [
    "NONE",
    "Game",
    "Reading",
    "Record",
    "Step",
    "Weight",
    "add_card",
    "add_move",
    "add_moves",
    "bookkeeping",
    "card",
    "card_of",
    "cards",
    "cards_in",
    "choice",
    "choose_at_once",
    "copies_in",
    "counter",
    "counts_of",
    "deal",
    "deck",
    "draw",
    "end_game",
    "end_turn",
    "entries_of",
    "entry_of",
    "flag",
    "has",
    "hidden",
    "lowest",
    "move_all",
    "move_card",
    "move_of",
    "move_to_bottom",
    "number",
    "one_of",
    "pass_hands",
    "peek",
    "per_seat",
    "pile",
    "player",
    "points",
    "private",
    "remove_card",
    "reshuffle",
    "reveal",
    "roll",
    "row",
    "score",
    "set_of",
    "shuffle",
    "size_of",
    "some_of",
    "table",
    "verb_of",
    "without_lowest",
]
