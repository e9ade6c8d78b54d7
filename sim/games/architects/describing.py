"""Components and rulings in words, made from the rules in force."""

from evenhand.sim.base.names import counted, label, listed
from evenhand.sim.game import Sheet, settings_sheet
from evenhand.sim.games.architects.schema import ArchitectsRules, Card, Stage, Token, Wonder


def effect_text(wonder: Wonder) -> str:
    return {
        "none": "nothing",
        "take_any": "take the top card of any deck",
        "take_token": "take a progress token",
        "take_centre": "take the top centre card",
        "search_side": f"look at {counted(wonder.look, 'card')} of a side deck and keep one",
        "take_sides": "take the top cards of the left and right decks",
        "shields": f"gain {counted(wonder.shields, 'shield')}",
    }[wonder.effect]


def card_text(card: Card) -> str:
    if card.colour in ("grey", "yellow", "green"):
        return {"grey": "resource", "yellow": "any resource", "green": "science"}[card.colour]
    parts = [f"{card.vp} VP" if card.colour == "blue" else counted(card.shields, "shield")]
    icons = {"cat": card.cats, "horn": card.horns}
    return ", ".join(parts + [counted(count, icon) for icon, count in icons.items() if count])


def token_text(token: Token) -> str:
    triggers = [
        *(label(card).lower() for card in token.draw_on_cards),
        *(f"a {colour} card" for colour in token.draw_on_colours),
        *["a card with horns"] * token.draw_on_horns,
        *["building a stage"] * token.draw_on_stage,
    ]
    sets = [f"{vp} VP for {copies}" for copies, vp in enumerate(token.vp_by_copies, 1)]
    effects = {
        f"an extra draw for {' or '.join(triggers)}": triggers,
        "one gold pays for two resources": token.double_gold,
        "a stage ignores identical and different": token.any_resources,
        counted(token.shields, "shield"): token.shields,
        f"{token.vp} VP": token.vp,
        f"{token.vp_if_finished} more VP with a finished wonder": token.vp_if_finished,
        f"{token.vp_per_cat} VP per cat icon": token.vp_per_cat,
        f"{token.vp_per_military} VP per military token": token.vp_per_military,
        f"{token.vp_per_token} VP per progress token": token.vp_per_token,
        ", ".join(sets): sets,
    }
    return "; ".join(text for text, applies in effects.items() if applies) or "no effect"


def _stage_text(number: str, stage: Stage) -> str:
    after = f", after {listed([str(need) for need in stage.needs])}" if stage.needs else ""
    return f"{number}: {stage.cost} {stage.pattern}, {stage.vp} VP{'*' * stage.star}{after}"


def sheets(rules: ArchitectsRules) -> list[Sheet]:
    settings = rules.model_dump(exclude={"cards", "centre", "wonders", "tokens", "seats"})
    settings["seats"] = {number: f"{seat.vp} VP" for number, seat in rules.seats.items() if seat.vp}
    decks = {name: wonder.deck for name, wonder in rules.wonders.items()} | {"centre": rules.centre}
    return [
        settings_sheet(settings),
        Sheet(
            "wonders",
            ["wonder", "stages", "effect (*)"],
            [
                [
                    name,
                    "\n".join(_stage_text(*stage) for stage in wonder.stages.items()),
                    effect_text(wonder),
                ]
                for name, wonder in rules.wonders.items()
            ],
        ),
        Sheet(
            "cards",
            ["card", "colour", "gives"],
            [[name, card.colour, card_text(card)] for name, card in rules.cards.items()],
        ),
        Sheet(
            "decks",
            ["card", *decks],
            [[card, *(deck[card] for deck in decks.values())] for card in rules.cards]
            + [["total", *(sum(deck.values()) for deck in decks.values())]],
        ),
        Sheet(
            "tokens",
            ["token", "copies", "effect"],
            [[name, token.copies, token_text(token)] for name, token in rules.tokens.items()],
        ),
    ]


def rulings(rules: ArchitectsRules) -> list[str]:
    if rules.end_of_game == "turn":
        return [
            "The game ends with the turn that finishes a wonder, as the rulebook says. Some groups "
            "play the round out (end_of_game=round), which changes how much the seat matters."
        ]
    return [
        "The round is played out after a wonder is finished (end_of_game=round). The rulebook ends "
        "the game with that turn, which changes how much the seat matters."
    ]
