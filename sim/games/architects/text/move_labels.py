"""A move in words, before it is made, and from only what the mover can know."""

from evenhand.sim.base.names import label
from evenhand.sim.game.text import Step
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.games.architects.rules.constants import CENTRE, Phase
from evenhand.sim.games.architects.rules.moves import Action, action_of, seat_of, target_of
from evenhand.sim.games.architects.text.abilities import deed_text
from evenhand.sim.games.architects.text.narration import Narrator
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _take(words: Narrator, state: Record, deck: int) -> str:
    hidden = deck == CENTRE and state["seat"] not in members_of(state["centre_seen_by"])
    card = "the face-down card" if hidden else words.card(state["decks"][deck]["top"])
    return f"take {card} from {words.deck_name(state, deck)}"


def _build(words: Narrator, state: Record, move: int) -> str:
    number = target_of(move) + 1
    wonder = words.rules.wonders[words.wonders[state["seats"][state["seat"]]["wonder"]]]
    stage = wonder.stages[str(number)]
    paid = words.spent(Step(state, move, state, True), constants.FIRST_RESOURCE)
    return f"build stage {number} ({stage.cost} {stage.pattern}, {stage.vp} VP) with {paid}"


def _move_card(words: Narrator, state: Record, move: int) -> str:
    card, other = words.card(target_of(move)), words.name(state, seat_of(move))
    forms = {"give": "give {} to {}", "steal": "steal {} from {}", "discard": "discard {} of {}"}
    return forms[words.in_hand(state)[1].do].format(card, other)


def _pass(state: Record) -> str:
    if state["waiting"]:
        return "decline"
    if state["phase"] == Phase.BATTLE:
        return "fight the battle"
    return "end the turn" + " without the extra draw" * bool(state["draws"])


def choice_text(words: Narrator, state: Record, move: int) -> str:
    target = target_of(move)
    match Action(action_of(move)):
        case Action.TAKE:
            return _take(words, state, target)
        case Action.BUILD:
            return _build(words, state, move)
        case Action.TRADE:
            cards = words.spent(Step(state, move, state, True), constants.FIRST_SYMBOL)
            return f"trade {cards} for a progress token"
        case Action.TOKEN:
            return f"take {label(words.tokens[target])}"
        case Action.BLIND_TOKEN:
            return "take a token blind from the stack"
        case Action.SEARCH:
            return f"look into {words.deck_name(state, target).removesuffix(' deck')} deck"
        case Action.KEEP:
            searched = state["phase"] == Phase.CARD_TO_KEEP
            return ("keep " if searched else "take the discarded ") + words.card(target)
        case Action.USE:
            return deed_text(words.in_hand(state)[1])
        case Action.CHOOSE:
            return _move_card(words, state, move)
        case Action.PASS:
            return _pass(state)
