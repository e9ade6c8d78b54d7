"""A slow, obvious referee for 7 Wonders Architects, written from the rules alone.

It shares no code with the engine, so that comparing the two move by move means something.
This file plays the turns; the files beside it hold the other rules.

`play(rules, wonders, table)` takes a rules file as tomllib reads it and one wonder name per seat.
Seats count from 0, and a deck is named by its owner's seat or "centre". The referee has no
randomness of its own: `table` settles all chance and every choice.

    table.top(deck, cards)            which of these cards now lies on top of the deck
    table.beneath(deck, cards, n)     which n of these cards lie just under the top card
    table.reshuffled(discards, n)     which n of too many discards make the new centre deck
    table.token(stack)                which token comes off the face-down stack
    table.medal(box, seats)           which medal is laid where these seats may claim it
    table.choose(seat, options, view) where `view()` gives the position

Options are ("take", deck), ("build", stage, cards), ("trade", cards), ("end",), ("token", name),
("stack",), ("search", deck), ("keep", card), ("salvage", card), ("move", seat, card) to steal, give
or discard, ("use",) and ("decline",), where `cards` is a sorted tuple of names.
"""

from dataclasses import dataclass

from tests.referee.architects import moments
from tests.referee.architects.actions import fire
from tests.referee.architects.decisions import decide, deck_options, token_options, view
from tests.referee.architects.holdings import standing
from tests.referee.architects.language import has_action
from tests.referee.architects.payments import open_stages, payments, science_sets
from tests.referee.architects.position import CutShort, Player, Position, Turn
from tests.referee.architects.scoring import points, win_shares

MOST_TURNS = 1000


@dataclass
class Outcome:
    turns: int
    decisions: int
    battles: int
    ending: str
    players: list[Player]
    points: list[dict[str, int]]
    win_shares: list[float]
    view: dict
    events: set[tuple]


def play(rules, wonders, table):
    """Play one whole game and return its Outcome."""
    game = Position(rules, wonders, table)
    try:
        ending = play_to_the_end(game)
    except CutShort as limit:
        game.note("cut short", str(limit))
        ending = "cut_short"
    return Outcome(
        turns=game.turns,
        decisions=game.decisions,
        battles=game.battles,
        ending=ending,
        players=game.players,
        points=[points(game, player) for player in game.players],
        win_shares=win_shares(game),
        view=view(game),
        events=game.events,
    )


def play_to_the_end(game):
    rules, player = game.rules, game.players[0]
    may_never_end = rules.get("empty_centre") == "reshuffle" or has_action(rules, "extra_turn")
    fire(game, moments.set_up(game))
    while True:
        play_turn(game, player)
        game.refill_centre()
        if ending := ending_after(game, player):
            return ending
        if may_never_end and game.turns == MOST_TURNS:
            raise CutShort("turns")
        if player.turns_owed:
            player.turns_owed -= 1
        else:
            player = game.left_of(player)


def ending_after(game, player):
    finished = any(other.finished for other in game.players)
    if not any(game.decks.values()):
        return "wonder" if finished else "exhausted"
    round_is_over = player is game.players[-1] and not player.turns_owed
    if finished and (round_is_over or game.rules.get("end_of_game") != "round"):
        return "wonder"
    return None


def play_turn(game, player):
    game.turns += 1
    player.turns += 1
    game.turn = Turn(player)
    fire(game, moments.start_turn(game, player))
    if game.cat_holder is player or standing(game, player, "see_centre"):
        game.seen_centre.add(player.seat)
    if options := deck_options(game, player, "three"):
        _, deck = decide(game, player, options)
        fire(game, moments.take_card(game, player, deck))
    while next_step(game, player):
        pass
    if game.flipped == game.conflict_tokens:
        fire(game, moments.battle(game))


def next_step(game, player):
    """Build, trade or use an extra draw. False once the turn is over."""
    builds = {
        ("build", number, payment.cards): payment
        for number, stage in open_stages(player).items()
        for payment in payments(game, player, stage)
    }
    trades = {("trade", cards) for cards in science_sets(game, player)}
    draws = deck_options(game, player, "three") if game.turn.draws else set()
    options = set(builds) | trades | draws

    must_build = any(
        game.rules.get("tokens_force_build", False) or not payment.needs_token
        for payment in builds.values()
    )
    if not must_build and not trades:
        options.add(("end",))

    match choice := decide(game, player, options):
        case "build", number, _:
            fire(game, moments.build(game, player, number, builds[choice]))
        case "trade", cards:
            game.discard(player, cards)
            _, *face_up = decide(game, player, token_options(game))
            fire(game, moments.gain_token(game, player, *face_up))
        case "take", deck:
            game.turn.draws -= 1
            fire(game, moments.take_card(game, player, deck))
    return choice != ("end",)
