"""A slow, obvious referee for Trajan, written from the rules alone.

It shares no code with the engine, so that comparing the two move by move means something.
This file plays the turns; the files beside it hold the other rules.

`play(rules, bonus_tiles, table)` takes a rules file as tomllib reads it and the name of one
starting bonus tile per seat. Seats, trays and slots count from 0. The referee has no randomness of
its own: a face-down pile has no order, and `table` settles all chance and every choice.

    table.draw(pile, pieces)            which of these pieces comes off the pile
    table.choose(seat, options, view)   asked only when there is more than one option

Piles are "cards", "forum", "extra_actions", "demands", "bonus", "construction" and ("stack", name).
A construction tile is (type, vp), a Trajan tile (group, colours), a senate tile "votes_N", and any
other piece its name. `view` holds "scores", each seat's total if the game ended now, and "trays",
the sorted colour letters in each of the chooser's trays.

Options:

    anywhere        ("pass",), which also stops and declines
    setup           ("marker", letter), ("deck",), ("pile", n), ("stack", name)
    a turn          ("tray", n), ("marker", letter), ("use",), ("plus_two", action), ("extra", tile)
    seaport         ("draw",), then ("discard", kind, pile)
                    ("take",), then ("pile", n)
                    ("display",), then ("card", kind)
                    ("ship",), then ("cargo", name), then ("load", kind or None, wilds)
    forum           ("tile", name)
    military        ("recruit",), ("station",), or ("march",) and then ("province", name)
    senate          ("advance",)
    Trajan          ("stack", name)
    construction    ("recruit",), or ("build",) and then ("space", row-major index)
    the consul      ("bonus", name)
"""

from collections import Counter
from dataclasses import dataclass

from tests.referee.trajan.actions import act_and_offer_repeat
from tests.referee.trajan.conservation import check_personal_pieces, check_shared_pieces
from tests.referee.trajan.mancala import sow
from tests.referee.trajan.position import Position
from tests.referee.trajan.quarters import resolve_laps
from tests.referee.trajan.scoring import final_points
from tests.referee.trajan.setup import set_up
from tests.referee.trajan.tiles import complete_tile


@dataclass
class Outcome:
    turns: int
    decisions: int
    points: list[dict[str, int]]
    scores: list[int]
    win_shares: list[float]
    # Notable events, so that a test can prove that its games reached them.
    seen: Counter


def play(rules, bonus_tiles, table):
    """Play one whole game and return its Outcome."""
    game = Position(rules, bonus_tiles, table)
    set_up(game)
    while not game.over():
        take_turn(game, game.players[game.turns % len(game.players)])
        game.turns += 1
        check_personal_pieces(game)
    check_shared_pieces(game)
    points = [final_points(game, player) for player in game.players]
    scores = [sum(sources.values()) for sources in points]
    win_shares = [float(player is game.winner) for player in game.players]
    return Outcome(game.turns, game.decisions, points, scores, win_shares, game.seen)


def take_turn(game, player):
    game.extra_spent = False
    target = sow(game, player)
    complete_tile(game, player, target)
    act_and_offer_repeat(game, player, game.rules["trays"][target])
    resolve_laps(game, player)
