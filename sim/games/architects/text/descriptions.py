"""Components and rulings in words, made from the rules in force."""

from evenhand.sim.base.names import counted, label, listed
from evenhand.sim.game.experiments import Reading
from evenhand.sim.game.text import Sheet, settings_sheet
from evenhand.sim.games.architects.components.schema import (
    ArchitectsRules,
    ArchitectsSeat,
    Card,
    Component,
    Medal,
    Stage,
    Wonder,
)
from evenhand.sim.games.architects.text.abilities import abilities_text, ability_text, needs_text
from evenhand.sim.schema.keys import dotted, split_key

NO_EFFECT = "No effect."
_PLAIN_CARDS = {"grey": "A resource.", "yellow": "Any resource.", "green": "A science symbol."}


def _card_face(card: Card) -> str:
    parts = [f"{card.vp} VP" if card.colour == "blue" else counted(card.shields, "shield")]
    icons = {"cat": card.cats, "horn": card.horns}
    parts += [counted(count, icon) for icon, count in icons.items() if count]
    return _PLAIN_CARDS.get(card.colour) or f"{', '.join(parts)}."


def cost_and_vp(stage: Stage) -> str:
    return f"{stage.cost} {stage.pattern}, {stage.vp} VP"


def _stage_face(stage: Stage) -> str:
    star = "*" if stage.star else ""
    after = f", after {listed([str(need) for need in stage.needs])}" if stage.needs else ""
    return cost_and_vp(stage) + star + after


def component_text(component: Component) -> str:
    """What a component does, in sentences."""
    before, after = "", []
    match component:
        case Card():
            before = _card_face(component)
        case Stage():
            before = f"{_stage_face(component)}."
        case Medal():
            before = f"{component.vp} VP for the first to have {needs_text(component.needs)}."
        case ArchitectsSeat() if component.vp:
            before = f"Starts with {component.vp} VP."
        case Wonder():
            texts = {number: abilities_text(stage) for number, stage in component.stages.items()}
            after = [f"Stage {number}: {text}" for number, text in texts.items() if text]
    return " ".join(filter(None, [before, abilities_text(component), *after])) or NO_EFFECT


def name_of(key: str) -> str:
    """A component's name, from its key: "Masonry", "Seat 4" or "Stage 2 of Giza"."""
    table, name, *stage = split_key(key)
    whole = f"Seat {name}" if table == "seats" else label(name)
    return f"Stage {stage[1]} of {whole}" if stage else whole


def explain(rules: ArchitectsRules, key: str) -> str:
    """Describe the ability that a key belongs to, or else its component."""
    parts, components = split_key(key), dict(rules.components())
    for depth in range(len(parts), 0, -1):
        if component := components.get(dotted(parts[:depth])):
            match parts[depth:]:
                case ["abilities", name, *_] if name in component.abilities:
                    return ability_text(component.abilities[name], component)
                case ["deck", *_]:
                    return ""
                case [] if isinstance(component, Wonder):
                    vp = listed([str(stage.vp) for stage in component.stages.values()])
                    return f"Stages of {vp} VP. {component_text(component)}"
            return component_text(component)
    return ""


def _wonders_sheet(rules: ArchitectsRules) -> Sheet:
    def stages(wonder: Wonder) -> str:
        return "\n".join(f"{n}: {_stage_face(stage)}" for n, stage in wonder.stages.items())

    rows: list[list[object]] = [
        [name, stages(wonder), component_text(wonder)] for name, wonder in rules.wonders.items()
    ]
    return Sheet("wonders", ["wonder", "stages", "effect (*)"], rows)


def _decks_sheet(rules: ArchitectsRules) -> Sheet:
    decks = {name: wonder.deck for name, wonder in rules.wonders.items()} | {"centre": rules.centre}
    rows: list[list[object]] = [
        [card, *(deck[card] for deck in decks.values())] for card in rules.cards
    ]
    total: list[object] = ["total", *(sum(deck.values()) for deck in decks.values())]
    return Sheet("decks", ["card", *decks], [*rows, total])


def sheets(rules: ArchitectsRules) -> list[Sheet]:
    settings = rules.model_dump(exclude={"cards", "centre", "wonders", "tokens", "seats", "medals"})
    settings["seats"] = {number: f"{seat.vp} VP" for number, seat in rules.seats.items() if seat.vp}
    if not rules.medals:
        del settings["open_medals"]
    cards, tokens, medals = rules.cards.items(), rules.tokens.items(), rules.medals.items()
    seats = [(number, seat) for number, seat in rules.seats.items() if seat.abilities]
    extras = [
        Sheet("medals", ["medal", "goal"], [[name, component_text(m)] for name, m in medals]),
        Sheet("seats", ["seat", "effect"], [[n, component_text(seat)] for n, seat in seats]),
    ]
    return [
        settings_sheet(settings),
        _wonders_sheet(rules),
        Sheet(
            "cards",
            ["card", "colour", "gives"],
            [[name, card.colour, component_text(card)] for name, card in cards],
        ),
        _decks_sheet(rules),
        Sheet(
            "tokens",
            ["token", "copies", "effect"],
            [[name, token.copies, component_text(token)] for name, token in tokens],
        ),
        *(sheet for sheet in extras if sheet.rows),
    ]


def rulings(rules: ArchitectsRules) -> list[str]:
    ending = {
        "turn": "The game ends with the turn that finishes a wonder, as the rulebook says. Some "
        "groups play the round out, which changes how much the seat matters.",
        "round": "The round is played out after a wonder is finished. The "
        "rulebook ends the game with that turn, which changes how much the seat matters.",
    }[rules.end_of_game]
    medals = (
        "A medal is claimed automatically, in one's own turn or at a battle, before anything is "
        "spent. That is our ruling: the rulebook of Medals was not seen."
    )
    return [ending, medals] if rules.medals else [ending]


_SWITCHES = {
    ("end_of_game", "round"): "the last round is played out",
    ("end_of_game", "turn"): "a finished wonder ends the game at once",
    ("empty_centre", "reshuffle"): "when the centre deck runs out, the discards make a new one",
    ("empty_centre", "stay"): "an empty centre deck stays empty",
    ("gold_spending", "missing_only"): "gold may only replace a missing resource",
    ("gold_spending", "free"): "gold may replace a resource that is held",
}


def tell_change(key: str, value: object) -> str:
    return _SWITCHES.get((key, str(value)), "")


def other_readings(rules: ArchitectsRules) -> dict[str, Reading]:
    return {
        value: Reading(about, {key: value})
        for (key, value), about in _SWITCHES.items()
        if key in ("end_of_game", "gold_spending") and getattr(rules, key) != value
    }
