"""A move in words, before it is made, and from only what the mover can know."""

from evenhand.sim.base.names import label
from evenhand.sim.games.architects.rules.constants import (
    CENTRE,
    FIRST_RESOURCE,
    FIRST_SYMBOL,
    Phase,
)
from evenhand.sim.games.architects.rules.moves import Action, action_of, seat_of, target_of
from evenhand.sim.games.architects.text.abilities import action_text
from evenhand.sim.games.architects.text.descriptions import cost_and_vp
from evenhand.sim.games.architects.text.names import Names
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _is_face_down(state: Record, deck: int) -> bool:
    return deck == CENTRE and state["seat"] not in members_of(state["centre_seen_by"])


def _take(names: Names, state: Record, deck: int) -> str:
    hidden = _is_face_down(state, deck)
    card = "the face-down card" if hidden else names.card(state["decks"][deck]["top"])
    return f"take {card} from {names.deck_name(state, deck)}"


def opening_text(names: Names, state: Record, move: int) -> str:
    """The colour of a card that is taken, as far as the mover knows it."""
    if action_of(move) != Action.TAKE:
        return ""
    if _is_face_down(state, deck := target_of(move)):
        return "face-down"
    return str(names.rules.cards[names.cards[int(state["decks"][deck]["top"])]].colour)


def _build(names: Names, state: Record, move: int) -> str:
    number = target_of(move) + 1
    stage = names.wonder(state["seats"][state["seat"]]).stages[str(number)]
    paid = names.spent(state, move, FIRST_RESOURCE)
    return f"build stage {number} ({cost_and_vp(stage)}) with {paid}"


def _move_card(names: Names, state: Record, move: int) -> str:
    card, other = names.card(target_of(move)), names.name(state, seat_of(move))
    forms = {"give": "give {} to {}", "steal": "steal {} from {}", "discard": "discard {} of {}"}
    return forms[names.current_ability(state)[1].do].format(card, other)


def _pass(state: Record) -> str:
    if state["waiting"]:
        return "decline"
    if state["phase"] == Phase.BATTLE:
        return "fight the battle"
    return "end the turn without the extra draw" if state["draws"] else "end the turn"


def choice_text(names: Names, state: Record, move: int) -> str:
    target = target_of(move)
    match Action(action_of(move)):
        case Action.TAKE:
            return _take(names, state, target)
        case Action.BUILD:
            return _build(names, state, move)
        case Action.TRADE:
            cards = names.spent(state, move, FIRST_SYMBOL)
            return f"trade {cards} for a progress token"
        case Action.TOKEN:
            return f"take {label(names.tokens[target])}"
        case Action.BLIND_TOKEN:
            return "take a token blind from the stack"
        case Action.SEARCH:
            return f"look into {names.deck_name(state, target).removesuffix(' deck')} deck"
        case Action.KEEP:
            searched = state["phase"] == Phase.CARD_TO_KEEP
            return ("keep " if searched else "take the discarded ") + names.card(target)
        case Action.USE:
            return action_text(names.current_ability(state)[1])
        case Action.CHOOSE:
            return _move_card(names, state, move)
        case Action.PASS:
            return _pass(state)
