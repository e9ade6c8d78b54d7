"""Decide whether a play is evidence about the game, and settle its seats and its winner."""

from dataclasses import replace

from evenhand.analysis.plays.record import Aside, Doubt, Play
from evenhand.sim.game import Game


def screened(game: Game, play: Play) -> Play:
    play = _with_winner(_with_seats(_without_zeros(play)))
    return replace(play, aside=play.aside or _fault(game, play))


def _fault(game: Game, play: Play) -> Aside | None:
    items = [player.item for player in play.players if player.item]
    if not play.players:
        return Aside.NO_PLAYERS
    if len(play.players) not in game.player_counts:
        return Aside.PLAYER_COUNT
    if len(set(items)) < len(items):
        return Aside.ITEM_TWICE
    if not play.scores and not any(player.won for player in play.players):
        return Aside.NO_RESULT
    return None


def _without_zeros(play: Play) -> Play:
    """Some apps write 0 for everyone when nobody kept score."""
    if set(play.scores) != {0}:
        return play
    players = tuple(replace(player, score=None, points={}) for player in play.players)
    return replace(play, players=players, doubts=(*play.doubts, Doubt.ZEROS))


def _with_seats(play: Play) -> Play:
    seats = [player.seat for player in play.players]
    known = [seat for seat in seats if seat is not None]
    free = set(range(1, len(seats) + 1)) - set(known)
    if len(free) + len(known) != len(seats) or Doubt.SEATS in play.doubts:
        # All 0 is how apps say "unknown". Among other numbers, 0 might be the first seat.
        play = replace(play, doubts=(*play.doubts, Doubt.SEATS)) if any(known) else play
        seats = [None] * len(seats)
    elif len(free) == 1:
        seats[seats.index(None)] = free.pop()
    players = (replace(p, seat=seat) for p, seat in zip(play.players, seats, strict=True))
    return replace(play, players=tuple(players))


def _with_winner(play: Play) -> Play:
    top = max(play.scores, default=None)
    winners = [player for player in play.players if player.won]
    if any(player.score not in (None, top) for player in winners):
        return replace(play, doubts=(*play.doubts, Doubt.WINNER))
    if winners or not play.fully_scored:
        return play
    return replace(play, players=tuple(replace(p, won=p.score == top) for p in play.players))
