"""Put a log's scores on the game's own scale, as a few simulated games show it."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean, median_low

import numpy as np

from evenhand.analysis.stats.sums import Numbers
from evenhand.sim.base.errors import InputError
from evenhand.sim.plays.fields import USUAL_SCORES
from evenhand.sim.plays.model import SPREADSHEET, Doubt, LoadedPlays, Play
from evenhand.sim.plays.validation import with_winner

# A score that is this many times any other is a mistake, such as a year or a lost decimal point.
_OUTSIZE = 10
# It takes this many plays won by the lowest score to rule out marks in the wrong row.
_TELLING_PLAYS = 2
_MOSTLY, _OFTEN = 0.75, 0.1


def on_scale(account: LoadedPlays, simulated: Numbers) -> LoadedPlays:
    """Reject outsize scores and negate penalties, file by file, as each may count its own way."""
    changed: dict[str, Play] = {}
    notices = list(account.notices)
    for file, kind in enumerate(account.kinds, start=1):
        plays = [play for play in account.used if play.file == file]
        plays = list(_without_outsize_scores(plays, kind, float(np.abs(simulated).max())))
        if _are_penalties(plays, simulated):
            plays = list(map(_negated, plays))
            notices.append(
                f"File {file} counts penalties, as the game's scores are negative: the lowest "
                "wins, and each is taken with a minus sign."
            )
        elif _may_be_penalties(plays, simulated):
            notices.append(
                f"File {file} has far lower scores than the simulation, and plays with no winner "
                "marked. Those go to the top score; if the lowest wins, mark the winners."
            )
        changed |= {play.where: play for play in plays}
    plays = [changed.get(play.where, play) for play in account.plays]
    return replace(account, plays=plays, notices=notices)


def _scores(plays: list[Play]) -> list[float]:
    return [score for play in plays for score in play.scores]


def _without_outsize_scores(plays: list[Play], kind: str, most_simulated: float) -> Iterator[Play]:
    usual = median_low([abs(score) for score in _scores(plays) if score] or [0])
    for play in plays:
        # "33.500" is read as 33,500, so only simulated scores can vouch for such a figure.
        most = most_simulated if play.has_thousands_mark else max(most_simulated, usual)
        huge = [score for score in play.scores if abs(score) > max(USUAL_SCORES, _OUTSIZE * most)]
        if not huge:
            yield play
        elif kind == SPREADSHEET:
            raise InputError(
                f"{play.where}: this play has a score of {huge[0]:,.0f}, and simulated ones reach "
                f"{most_simulated:,.0f}; correct it, and write it without a mark for thousands"
            )
        else:
            players = (
                replace(p, score=None, points={}) if p.score in huge else p
                for p in _as_marked(play).players
            )
            yield replace(play, players=tuple(players), doubts=(*play.doubts, Doubt.OUTSIZE_SCORE))


def _as_marked(play: Play) -> Play:
    if not play.is_won_by_score:
        return play
    return replace(play, players=tuple(replace(player, won=False) for player in play.players))


def _lowest_wins(plays: list[Play]) -> int:
    """How many more of the marked winners have the lowest score than have the highest."""
    lead = 0
    for play in plays:
        if play.fully_scored and not play.is_won_by_score:
            winning = {player.score for player in play.players if player.won}
            lead += (winning == {play.scores[0]}) - (winning == {play.scores[-1]})
    return lead


def _are_penalties(plays: list[Play], simulated: Numbers) -> bool:
    """Whether the log has penalties as positive numbers, where the game counts them below zero."""
    scores, lowest_wins = _scores(plays), _lowest_wins(plays)
    is_opposite = bool(scores) and simulated.mean() < 0 < fmean(scores)
    if is_opposite and (lowest_wins > 0 or (lowest_wins == 0 and simulated.max() <= 0)):
        return True
    unmarked = next((play for play in plays if play.is_won_by_score), None)
    if unmarked and lowest_wins >= _TELLING_PLAYS:
        cause = "elsewhere in the file the lowest score wins, but in the game the highest does"
    elif unmarked and is_opposite and lowest_wins == 0 and (simulated <= 0).mean() >= _MOSTLY:
        cause = "the lowest score may win, as the game's scores are mostly negative and these not"
    elif unmarked and lowest_wins >= 0 and _look_like_points_lost(scores, simulated):
        cause = "the lowest score may win, as these look like points lost and the game's are kept"
    else:
        return False
    raise InputError(f"{unmarked.where}: no winner is marked, and {cause}; mark every winner")


def _look_like_points_lost(scores: list[float], simulated: Numbers) -> bool:
    """Whether the scores look like points lost, in a game that counts down from a full score."""
    full, kept = simulated.max(), simulated.mean()
    counts_down = (simulated == full).mean() >= _OFTEN and kept > 2 * (full - kept)
    return bool(counts_down and 0 <= fmean(scores) < full / 2)


def _may_be_penalties(plays: list[Play], simulated: Numbers) -> bool:
    if not any(play.is_won_by_score for play in plays) or _lowest_wins(plays) < 0:
        return False
    return bool(0 <= fmean(_scores(plays)) < simulated.mean() / 2)


def _negated(play: Play) -> Play:
    players = tuple(
        replace(
            player,
            score=None if player.score is None else 0 - player.score,
            points={source: -value for source, value in player.points.items()},
        )
        for player in _as_marked(play).players
    )
    doubts = tuple(doubt for doubt in play.doubts if doubt != Doubt.WINNER)
    return with_winner(replace(play, players=players, doubts=doubts))
