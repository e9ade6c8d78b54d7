"""How the referee asks for a choice, and shows the position in which it is made."""

from tests.referee.architects.holdings import shields
from tests.referee.architects.position import CENTRE
from tests.referee.architects.scoring import score


def view(game):
    """Everything that can be compared with another engine, hidden or not."""
    players = game.players
    return {
        "turn": game.turns,
        "tops": dict(game.tops),
        "deck sizes": {deck: len(cards) for deck, cards in game.decks.items()},
        "centre seen by": set(game.seen_centre) if game.decks[CENTRE] else set(),
        "discards": sorted(game.discards),
        "face up": sorted(game.face_up),
        "medals left": sorted(game.medals),
        "flipped": game.flipped,
        "cat": game.cat_holder.seat if game.cat_holder else None,
        "cards": [sorted(player.cards) for player in players],
        "tokens": [sorted(player.tokens) for player in players],
        "medals": [sorted(player.medals) for player in players],
        "built": [sorted(player.built) for player in players],
        "military": [player.military_tokens for player in players],
        "shields": [shields(game, player) for player in players],
        "scores": [score(game, player) for player in players],
    }


def decide(game, player, options):
    if len(options) == 1:
        (only,) = options
        return only
    game.decisions += 1
    choice = game.table.choose(player.seat, set(options), lambda: view(game))
    assert choice in options, f"{choice!r} is not among {options!r}"
    if player is not game.turn.mover:
        game.note("decision", "out of turn" if game.turn.mover else "at setup")
    return choice


def deck_options(game, player, source, verb="take"):
    return {(verb, deck) for deck in game.decks_of(player, source)}


def token_options(game):
    return {("token", name) for name in game.face_up} | ({("stack",)} if game.stack else set())
