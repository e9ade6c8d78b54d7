"""Say what an ability does, in a sentence such as "At the end, 2 VP for each grey card."."""

from evenhand.sim.base.names import counted, listed, plain
from evenhand.sim.games.architects.components.ability_schema import (
    COLOURS,
    ONE_KIND,
    Ability,
    Needs,
)
from evenhand.sim.games.architects.components.ability_shorthand import abilities_of
from evenhand.sim.games.architects.components.schema import Component, Stage

_MOMENTS = {
    "setup": "before the first turn",
    "gained": "when gained",
    "starred": "on building a starred stage",
    "build": "on building a stage",
    "token": "on gaining a progress token",
    "turn_start": "at the start of your turn",
    "battle_won": "for each neighbour that you beat",
    "battle_lost": "for each neighbour that beats you",
    "always": "",
    "game_end": "at the end",
}
# A count's noun, and the words after it.
_NOUNS = {
    **{colour: (f"{colour} card", "") for colour in COLOURS},
    "cards": ("card", ""),
    "horned": ("card", " with horns"),
    "cat_icons": ("cat icon", ""),
    "stages": ("stage", " built"),
    "tokens": ("progress token", ""),
    "military": ("military token", ""),
    "shields": ("shield", ""),
    "medals": ("medal", ""),
    "battle_tokens": ("military token", " from one battle"),
}
# The counts that are 0 or 1.
_STATES = {"finished": "a finished wonder", "cat": "the cat"}
_DECKS = {
    "three": "the left, right or centre deck",
    "centre": "the centre deck",
    "left": "the left deck",
    "right": "the right deck",
    "sides": "the left or right deck",
    "any": "any deck",
}
_PLAYERS = {
    "left": "the next player",
    "right": "the player before you",
    "neighbours": "a neighbour",
    "anyone": "any other player",
}
_LIMITS = {"none": "", "turn": "once a turn", "game": "once a game"}
# The actions whose wording includes their amount. The others get "twice", "3 times" and so on.
_COUNTED = ("vp", "shields", "horns", "gain_card", "token", "extra_turn", "discount", "produce")


def _some(count: int, noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}" if count == 1 else counted(count, noun)


def _either(words: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _noun(count: str) -> tuple[str, str]:
    return _NOUNS.get(count) or (f"{plain(count.removeprefix(ONE_KIND))} card", "")


def _things(count: str, least: int) -> str:
    noun, after = _noun(count)
    return _STATES.get(count) or _some(least, noun) + after


def _cards(of: list[str]) -> str:
    """The cards that match `of`, in words such as "a grey or red card"."""
    kinds = [plain(word.removeprefix(ONE_KIND)) for word in of if word.startswith(ONE_KIND)]
    kinds += [word for word in of if word in COLOURS]
    marks = {"horned": "a card with horns", "cat_icons": "a card with a cat icon"}
    marked = [text for word, text in marks.items() if word in of]
    if not of or "cards" in of:
        return "a card"
    return " or ".join([_some(1, f"{_either(kinds)} card"), *marked] if kinds else marked)


def needs_text(needs: Needs) -> str:
    return listed([_things(count, least) for count, least in needs.least.items()])


def _draw(ability: Ability) -> str:
    if ability.is_extra_draw:
        return "take an extra card"
    if ability.place == "discards":
        return "take any discarded card"
    if ability.look:
        return f"look at {counted(ability.look, 'card')} of {_DECKS[ability.place]} and keep one"
    return f"take the top card of {_DECKS[ability.place]}"


def _moving(ability: Ability) -> str:
    card, other = _cards(ability.of), _PLAYERS.get(ability.target)
    if ability.do == "give":
        return f"give {card} to {other}"
    if ability.do == "steal":
        refund = ", who gains the top centre card" if ability.refund else ""
        return f"steal {card} from {other}{refund}"
    return f"discard {card} held by {other}" if other else f"discard {card}"


def _quantity(ability: Ability) -> str:
    size, falls = abs(ability.amount), ability.amount < 0
    if ability.by_copies:
        first, *more = (f"{vp} VP for {copies}" for copies, vp in enumerate(ability.by_copies, 1))
        return ", ".join([f"{first} copy", *more]) + " or more"
    if ability.do == "horns":
        return f"turn {_some(size, 'conflict token')} to {'peace' if falls else 'battle'}"
    things = f"{size} VP" if ability.do == "vp" else counted(size, "shield")
    if falls:
        return f"lose {things}"
    return things if ability.is_standing else f"gain {things}"


def _action(ability: Ability) -> str:
    amount, card = ability.amount, f"{plain(ability.card)} card"
    match ability.do:
        case "vp" | "shields" | "horns":
            return _quantity(ability)
        case "draw":
            return _draw(ability)
        case "steal" | "give" | "discard":
            return _moving(ability)
    return {
        "gain_card": f"gain {_some(amount, card)}",
        "token": f"take {_some(amount, 'progress token')}",
        "cat": "take the cat",
        "peek": "look at the top centre card",
        "extra_turn": f"play {_some(amount, 'extra turn')}",
        "discount": f"a stage costs {amount} less (but at least 1)",
        "produce": f"pay for every stage as if you also held {_some(amount, card)}",
        "double_gold": "one gold pays for two resources",
        "any_resources": "a stage ignores identical and different",
        "see_centre": "look at the top centre card before your turn's card",
        "keep_horned": "your cards with horns stay after a battle",
    }[ability.do]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _how_much(ability: Ability) -> str:
    per = ""
    if ability.per in _STATES:
        per = f" with {_STATES[ability.per]}"
    elif ability.per:
        per = f" for each {''.join(_noun(ability.per))}"
    if ability.do in ("double_gold", "any_resources"):
        return f", {_times(ability.amount)} a turn{per}"
    is_plain = ability.do in _COUNTED or (ability.amount == 1 and not per)
    return per if is_plain else f", {_times(ability.amount)}{per}"


def _moment(ability: Ability, owner: Component) -> str:
    if ability.when == "take":
        return f"on taking {_cards(ability.of)}"
    is_built = ability.when == "gained" and isinstance(owner, Stage)
    return "when built" if is_built else _MOMENTS[ability.when]


def action_text(ability: Ability) -> str:
    """What an ability does, without its moment, needs and limit."""
    return _action(ability) + _how_much(ability)


def ability_text(ability: Ability, owner: Component) -> str:
    needs = needs_text(ability.needs)
    is_by_turn = ability.do in ("double_gold", "any_resources")
    parts = [
        _moment(ability, owner),
        needs and f"{'while' if ability.when == 'always' else 'if'} you have {needs}",
        f"you may {action_text(ability)}" if ability.optional else action_text(ability),
        "" if is_by_turn else _LIMITS[ability.limit],
    ]
    words = ", ".join(filter(None, parts))
    return f"{words[0].upper()}{words[1:]}."


def abilities_text(component: Component) -> str:
    """A sentence for each ability, shorthand included."""
    return " ".join(ability_text(ability, component) for _, ability in abilities_of(component))
