"""Tables of what became of every logged play: used, or set aside and why."""

from collections import Counter
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from evenhand.sim.game import GameSpec
from evenhand.sim.plays.model import Doubt, LoadedPlays, Play, SetAside


class Totals(NamedTuple):
    plays_read: int
    plays_used: int
    scores_used: int
    mean_score: float | None


def totals(loaded: LoadedPlays) -> Totals:
    scores = [score for play in loaded.used for score in play.scores]
    mean = fmean(scores) if scores else None
    return Totals(len(loaded.plays), len(loaded.used), len(scores), mean)


def summary_tables(
    game: GameSpec, loaded: LoadedPlays, far_off: set[str]
) -> dict[str, pd.DataFrame]:
    def worded(cause: SetAside | Doubt | None) -> str | None:
        return cause.format(dealt=game.rules.dealt) if cause else None

    def doubts(play: Play) -> list[Doubt]:
        own = list(dict.fromkeys(play.doubts))
        return [*own, Doubt.FAR_SCORE] if play.where in far_off else own

    plays = pd.DataFrame(
        [
            (
                play.file,
                play.place,
                play.days[0].isoformat() if len(play.days) == 1 else None,
                len(play.players),
                len(play.scores),
                play.aside is None,
                worded(play.aside),
                play.copy_of or None,
            )
            for play in loaded.plays
        ],
        columns=["file", "place", "date", "players", "scores", "used", "reason", "copy_of"],
    )
    reasons = Counter(worded(play.aside) for play in loaded.plays if play.aside)
    read, used = (Counter(play.file for play in some) for some in (loaded.plays, loaded.used))
    return {
        "plays": plays,
        "set_aside": pd.DataFrame(reasons.most_common(), columns=["reason", "plays"]),
        "doubts": pd.DataFrame(
            [(p.file, p.place, worded(doubt)) for p in loaded.used for doubt in doubts(p)],
            columns=["file", "place", "doubt"],
        ),
        "files": pd.DataFrame(
            [(file, kind, read[file], used[file]) for file, kind in enumerate(loaded.kinds, 1)],
            columns=["file", "kind", "plays", "used"],
        ),
    }
