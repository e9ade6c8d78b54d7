"""The moments that set abilities off. Each does what it must, and returns those to be fired."""

from tests.referee.architects.holdings import (
    amount_of,
    matches,
    meets,
    on_gaining,
    owned,
    shields,
    standing,
    use_up,
)
from tests.referee.architects.language import read_needs
from tests.referee.architects.payments import pay
from tests.referee.architects.position import CENTRE, CutShort

MOST_LISTED = 200
MOST_REPEATS = 20


def make_list(game, abilities):
    listed = []
    for own in abilities:
        if own.ability.is_extra_draw:
            earn_draws(game, own)
        else:
            listed.append(own)
    game.turn.abilities_listed += len(listed)
    if game.turn.abilities_listed > MOST_LISTED:
        raise CutShort("abilities")
    return listed


def earn_draws(game, own):
    if own.player is not game.turn.mover or game.turn.fought:
        game.note("extra draw", "out of turn")
    elif draws := min(amount_of(game, own), MOST_REPEATS):
        game.note("acted", own.ability)
        use_up(game, own)
        game.turn.draws += draws


def claim_medals(game, player, at_battle=False):
    """Returns the `gained` abilities of the medals claimed."""
    if player is not game.turn.mover and not at_battle:
        return []
    claimed = []
    for name in sorted(game.medals):
        if player not in game.medals[name]:
            continue
        needs = read_needs(game.rules["medals"][name].get("needs", {}))
        if ("battle_tokens" in needs) == at_battle and meets(game, player, needs):
            game.note("medal", name)
            del game.medals[name]
            player.medals.append(name)
            claimed.append(name)
    if not claimed:
        return []
    abilities = [own for name in claimed for own in on_gaining(game, player, "medal", name)]
    return abilities + claim_medals(game, player, at_battle)


def set_up(game):
    return make_list(game, [own for each in game.players for own in owned(game, each, "setup")])


def start_turn(game, player):
    abilities = claim_medals(game, player)
    return make_list(game, abilities + owned(game, player, "turn_start"))


def gain_card(game, player, card, taken=False, silent=False):
    player.cards.append(card)
    player.cards_taken += taken
    if game.cards[card].get("cats", 0) > 0:
        game.cat_holder = player
    if not silent:
        game.sound_horns(game.cards[card].get("horns", 0))
    abilities = claim_medals(game, player) + on_gaining(game, player, "card", card)
    if taken:
        abilities += [o for o in owned(game, player, "take") if matches(game, card, o.ability)]
    return make_list(game, abilities)


def take_card(game, player, deck, card=None):
    """The deck's top card, unless one has been picked from a look."""
    card = card or game.tops[deck]
    game.remove_from(deck, card)
    player.centre_cards_taken += deck == CENTRE
    return gain_card(game, player, card, taken=True)


def gain_token(game, player, face_up=None):
    """The face-up token of that name, or else the top of the stack."""
    name = face_up or game.token_from_stack()
    if face_up:
        game.face_up.remove(name)
        if game.stack:
            game.face_up.append(game.token_from_stack())
    player.tokens.append(name)
    abilities = claim_medals(game, player) + on_gaining(game, player, "token", name)
    return make_list(game, abilities + owned(game, player, "token"))


def build(game, player, number, payment):
    pay(game, player, payment)
    player.built.append(number)
    abilities = claim_medals(game, player)
    abilities += on_gaining(game, player, "stage", (player.wonder, number))
    abilities += owned(game, player, "build")
    if player.stages[number].get("star", False):
        abilities += owned(game, player, "starred")
    return make_list(game, abilities)


def battle(game):
    game.battles += 1
    game.turn.fought = True
    strength = {player: shields(game, player) for player in game.players}
    wins, losses = {}, {}
    for player, mine in strength.items():
        theirs = [strength[neighbour] for neighbour in game.neighbours(player)]
        wins[player] = sum(mine > other for other in theirs)
        losses[player] = sum(mine < other for other in theirs)
        is_rout = len(game.players) == 2 and mine >= 2 * theirs[0] and mine >= 2
        player.battle_tokens = 2 if is_rout else wins[player]
        player.military_tokens += player.battle_tokens

    abilities = []
    for player in game.from_mover():
        abilities += claim_medals(game, player, at_battle=True)
    # The list is made once medals are claimed, so horned cards are still on it.
    for player in game.from_mover():
        abilities += owned(game, player, "battle_won") * wins[player]
        abilities += owned(game, player, "battle_lost") * losses[player]

    for player in game.players:
        if not standing(game, player, "keep_horned"):
            game.discard(player, [c for c in player.cards if game.cards[c].get("horns", 0) > 0])
    game.flipped = 0
    return make_list(game, abilities)
