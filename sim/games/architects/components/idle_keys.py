"""Find keys that are valid, but have no effect given the rest of the rules."""

from collections.abc import Iterator

from evenhand.sim.games.architects.components.schema import ArchitectsRules, Wonder
from evenhand.sim.schema.keys import dotted

# The one effect that reads each of these keys.
_READ_BY = {"shields": "shields", "look": "search_side"}


def idle_keys(rules: ArchitectsRules) -> Iterator[tuple[str, str]]:
    abilities = [one for _, owner in rules.components() for one in owner.abilities.values()]
    stars_count = any(ability.when == "starred" for ability in abilities)
    for name, wonder in rules.wonders.items():
        yield from _of_a_wonder(dotted(["wonders", name]), wonder, stars_count)
    decks = [rules.centre, *(wonder.deck for wonder in rules.wonders.values())]
    for card in rules.cards:
        if not any(deck[card] for deck in decks) and all(one.card != card for one in abilities):
            yield dotted(["cards", card]), "no deck holds that card"
    if not rules.medals:
        yield "open_medals", "these rules have no medals; add --with medals"


def _of_a_wonder(key: str, wonder: Wonder, stars_count: bool) -> Iterator[tuple[str, str]]:
    for name, effect in _READ_BY.items():
        if wonder.effect != effect and getattr(wonder, name) != Wonder.model_fields[name].default:
            yield f"{key}.{name}", f"it goes with the effect {effect}, not {wonder.effect}"
    stars = [number for number, stage in wonder.stages.items() if stage.star]
    if not stars:
        starred = [name for name, one in wonder.abilities.items() if one.when == "starred"]
        keys = [] if wonder.effect == "none" else ["effect"]
        keys += [dotted(["abilities", name]) for name in starred]
        yield from ((f"{key}.{name}", "no stage of that wonder has a star") for name in keys)
    elif wonder.effect == "none" and not stars_count:
        yield from ((f"{key}.stages.{n}.star", "that wonder has no effect") for n in stars)
