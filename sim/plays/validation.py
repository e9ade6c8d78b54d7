"""Decide whether a play is evidence about the game, and settle its seats and its winner."""

from dataclasses import replace

from evenhand.sim.game import GameSpec
from evenhand.sim.plays.model import Doubt, Play, SetAside


def validated(game: GameSpec, play: Play) -> Play:
    if play.aside == SetAside.OTHER_GAME:
        return play
    play = with_winner(_with_seats(_without_placeholders(game, play)))
    return replace(play, aside=play.aside or _fault(game, play))


def _fault(game: GameSpec, play: Play) -> SetAside | None:
    items = [player.item for player in play.players if player.item]
    if not play.players:
        return SetAside.NO_PLAYERS
    if len(play.players) not in game.rules.player_counts:
        return SetAside.PLAYER_COUNT
    if len(set(items)) < len(items):
        return SetAside.ITEM_TWICE
    if not play.scores and not any(player.won for player in play.players):
        return SetAside.NO_RESULT
    return None


def _without_placeholders(game: GameSpec, play: Play) -> Play:
    """Drop scores that are not VP: 0 for all, 1 and 0, places, or 0 for all but the winner."""
    scores, top = play.scores, max(play.scores, default=0)
    if set(scores) == {0}:
        return _without(play, scores, Doubt.ZEROS)
    if not scores or not game.plays.least_winning_score:
        return play
    if top < game.plays.least_winning_score and not any(player.points for player in play.players):
        # Among places, the highest number is no winner.
        is_marked = any(player.won for player in play.players)
        play = with_winner(play) if set(scores) <= {-1, 0, top} and not is_marked else play
        return _without(play, scores, Doubt.PLACEHOLDERS)
    zero_won = any(player.won and player.score == 0 for player in play.players)
    if (set(scores) == {0, top} or scores.count(0) > 1) and not zero_won:
        return _without(with_winner(play), [0], Doubt.PLACEHOLDERS)
    return play


def _without(play: Play, scores: list[float], doubt: Doubt) -> Play:
    players = (replace(p, score=None, points={}) if p.score in scores else p for p in play.players)
    return replace(play, players=tuple(players), doubts=(*play.doubts, doubt))


def _with_seats(play: Play) -> Play:
    """Fill in a single missing seat, or drop seats that do not fit the table."""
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


def with_winner(play: Play) -> Play:
    """If nobody is marked as the winner, the top scores win."""
    top = max(play.scores, default=None)
    winners = [player for player in play.players if player.won]
    if any(player.score not in (None, top) for player in winners):
        return replace(play, doubts=(*play.doubts, Doubt.WINNER))
    if winners or not play.fully_scored:
        return play
    players = tuple(replace(player, won=player.score == top) for player in play.players)
    return replace(play, players=players, is_won_by_score=True)
