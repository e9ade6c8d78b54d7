"""What a player has at this moment: abilities, counts and standing effects."""

from typing import NamedTuple

from tests.referee.architects.language import COLOURS, Ability
from tests.referee.architects.position import Player

MOST_STANDING = 10_000_000


class Owned(NamedTuple):
    """An ability of one copy of a component, counted from 0."""

    player: Player
    ability: Ability
    copy: int

    @property
    def limit_key(self):
        ability = self.ability
        # A token's shorthand draws have no name, and so share their limit.
        copy = self.copy if ability.kind == "token" else 0
        return self.player.seat, ability.kind, ability.component, ability.name, copy


def within(number, most):
    return max(-most, min(number, most))


def held(player, kind):
    """The player's components of this kind, a name for each copy."""
    match kind:
        case "seat":
            return [player.seat]
        case "wonder":
            return [player.wonder]
        case "stage":
            return [(player.wonder, number) for number in player.built]
        case "token":
            return player.tokens
        case "card":
            return player.cards
        case "medal":
            return player.medals


def owned(game, player, when):
    """The player's abilities with this trigger, in the order in which they fire."""
    found, by_kind = [], game.abilities.get(when, {})
    for kind in ("seat", "wonder", "stage", "token", "card", "medal"):
        if kind not in by_kind:
            continue
        copies = held(player, kind)
        names = sorted(by_kind[kind].keys() & copies)
        if kind == "card":
            names.sort(key=lambda name: COLOURS.index(game.cards[name]["colour"]))
        found += [
            Owned(player, ability, copy)
            for name in names
            for copy in range(copies.count(name))
            for ability in by_kind[kind][name]
        ]
    return found


def on_gaining(game, player, kind, component):
    """The `gained` abilities of the copy that has just come."""
    abilities = game.abilities.get("gained", {}).get(kind, {}).get(component, [])
    return [Owned(player, each, held(player, kind).count(component) - 1) for each in abilities]


# Counts


def is_a(game, card, description):
    match description:
        case "cards":
            return True
        case "horned":
            return game.cards[card].get("horns", 0) > 0
        case "cat_icons":
            return game.cards[card].get("cats", 0) > 0
        case colour if colour in COLOURS:
            return game.cards[card]["colour"] == colour
    assert description.startswith("card."), description
    return description == f"card.{card}"


def matches(game, card, ability):
    return any(is_a(game, card, description) for description in ability.of)


def card_total(game, player, key):
    return sum([game.cards[card].get(key, 0) for card in player.cards])


def count(game, player, what):
    match what:
        case "cat_icons":
            return card_total(game, player, "cats")
        case "stages":
            return len(player.built)
        case "finished":
            return int(player.finished)
        case "tokens":
            return len(player.tokens)
        case "military":
            return player.military_tokens
        case "medals":
            return len(player.medals)
        case "shields":
            return shields(game, player)
        case "cat":
            return int(game.cat_holder is player)
        case "battle_tokens":
            return player.battle_tokens
    return sum(player.cards.count(card) for card in set(player.cards) if is_a(game, card, what))


def meets(game, player, needs):
    return all(count(game, player, what) >= least for what, least in needs.items())


# Limits and amounts


def limits_used(game, ability):
    return game.turn.limits_used if ability.limit == "turn" else game.limits_used


def is_used_up(game, own):
    return own.ability.limit and own.limit_key in limits_used(game, own.ability)


def use_up(game, own):
    if own.ability.limit:
        limits_used(game, own.ability).add(own.limit_key)


def amount_of(game, own):
    """What the ability comes to now: 0 if its limit is used or a need is not met."""
    player, ability, _ = own
    if is_used_up(game, own):
        game.note("limit", ability)
        return 0
    if ability.needs and not meets(game, player, ability.needs):
        game.note("unmet", ability)
        return 0
    return ability.amount * (count(game, player, ability.per) if ability.per else 1)


def standing(game, player, action):
    """Each standing effect of this action that applies now, with its amount."""
    found = []
    for own in owned(game, player, "always"):
        shares_a_limit = own.copy > 0 and own.ability.kind == "card" and own.ability.limit
        if own.ability.do != action or (action == "discount" and shares_a_limit):
            continue
        if amount := amount_of(game, own):
            game.note("acted", own.ability)
            found.append((own, amount))
    return found


def standing_total(game, player, action):
    return sum(amount for _, amount in standing(game, player, action))


def shields(game, player):
    from_effects = within(standing_total(game, player, "shields"), MOST_STANDING)
    return max(0, card_total(game, player, "shields") + player.shields_gained + from_effects)
