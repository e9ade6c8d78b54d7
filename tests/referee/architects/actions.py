"""Fire listed abilities, one at a time: the options of each action, and what it does."""

from tests.referee.architects import moments
from tests.referee.architects.decisions import decide, deck_options, token_options
from tests.referee.architects.holdings import amount_of, matches, standing, use_up, within
from tests.referee.architects.position import CENTRE, CutShort

QUANTITIES = ("vp", "shields", "horns")
MOST_IN_A_FIRING = 1000
MOST_NEW_CARDS = 1000


def fire(game, listed, causes=()):
    """`causes` are the abilities whose chain this moment belongs to."""
    for own in listed:
        player, ability, _ = own
        amount = amount_of(game, own)
        if ability.do in QUANTITIES:
            repeats, quantity = int(amount != 0), within(amount, MOST_IN_A_FIRING)
        else:
            repeats, quantity = min(amount, moments.MOST_REPEATS), 1
        if repeats * quantity != amount:
            game.note("capped", "quantity" if ability.do in QUANTITIES else "repeats")
        for _ in range(repeats):
            options = options_of(game, player, ability)
            if not options:
                game.note("no option", ability)
                break
            choice = decide(game, player, options | {("decline",)} if ability.optional else options)
            if choice == ("decline",):
                game.note("declined", ability)
                break
            game.note("acted", ability)
            if ability in causes:
                game.note("fed itself", ability)
            use_up(game, own)
            fire(game, carry_out(game, player, ability, choice, quantity), (*causes, ability))


def targets(game, player, whom):
    return {
        "self": [player],
        "left": [game.left_of(player)],
        "right": [game.right_of(player)],
        "neighbours": game.neighbours(player),
        "anyone": [other for other in game.players if other is not player],
    }[whom]


def options_of(game, player, ability):
    match ability.do:
        case "draw" if ability.source == "discards":
            return {("salvage", card) for card in game.discards}
        case "draw":
            return deck_options(game, player, ability.source, "search" if ability.look else "take")
        case "token":
            return token_options(game)
        case "steal" | "give" | "discard":
            return {
                ("move", other.seat, card)
                for other in targets(game, player, ability.whom)
                for card in set((player if ability.do == "give" else other).cards)
                if matches(game, card, ability)
            }
    return {("use",)}


def carry_out(game, player, ability, choice, quantity):
    """Returns the abilities that this sets off."""
    match choice:
        case "take", deck:
            return moments.take_card(game, player, deck)
        case "search", deck:
            seen = game.top_cards(deck, ability.look)
            _, kept = decide(game, player, {("keep", card) for card in seen})
            return moments.take_card(game, player, deck, kept)
        case "salvage", card:
            game.discards.remove(card)
            return moments.gain_card(game, player, card, taken=True)
        case ("token", _) | ("stack",):
            return moments.gain_token(game, player, *choice[1:])
        case "move", seat, card if ability.do == "steal":
            return steal(game, player, game.players[seat], card, ability.refund)
        case "move", seat, card if ability.do == "give":
            return hand_over(game, player, game.players[seat], card, taken=False)
        case "move", seat, card:
            game.discard(game.players[seat], [card])
            return []
    return use(game, player, ability, quantity)


def hand_over(game, loser, gainer, card, taken):
    silent = bool(game.cards[card].get("horns") and standing(game, loser, "keep_horned"))
    if silent:
        game.note("horns", "silent")
    loser.cards.remove(card)
    return moments.gain_card(game, gainer, card, taken, silent)


def steal(game, thief, victim, card, refund):
    listed = hand_over(game, victim, thief, card, taken=True)
    if refund and (top := game.tops[CENTRE]):
        game.note("refund")
        game.remove_from(CENTRE, top)
        listed += moments.gain_card(game, victim, top)
    return listed


def use(game, player, ability, quantity):
    """The actions with no options of their own."""
    match ability.do:
        case "vp":
            player.vp_gained[ability.kind] += quantity
        case "shields":
            player.shields_gained += quantity
        case "horns":
            game.sound_horns(quantity)
        case "cat":
            game.cat_holder = player
        case "peek":
            game.seen_centre.add(player.seat)
        case "extra_turn":
            player.turns_owed += 1
        case "gain_card":
            if game.new_cards == MOST_NEW_CARDS:
                raise CutShort("new cards")
            game.new_cards += 1
            return moments.gain_card(game, player, ability.card)
        case unknown:
            raise AssertionError(f"no such action: {unknown!r}")
    return []
