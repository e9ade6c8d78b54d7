"""How a game's own endings and counters turn out, in words."""

from evenhand.analysis.tables import AnyTables, records, where
from evenhand.reports.common.numbers import percent
from evenhand.sim.base.names import listed, plain
from evenhand.sim.game import GameSpec

# Every game logs these measures. Any other is the game's own.
COMMON_MEASURES = {"turns": "Turns", "decisions": "Decisions", "margin": "Winning margin"}


def named_endings(game: GameSpec) -> list[str]:
    """The regular endings, if there are several to tell apart."""
    count = game.logs.regular_endings
    return list(game.logs.endings)[:count] if count > 1 else []


def ending_sentences(game: GameSpec, tables: AnyTables, players: int) -> list[str]:
    rows = records(where(tables["endings"], players=players).sort_values("count", ascending=False))
    seen = {row.ending: row.estimate for row in rows if row.count}
    named, said = named_endings(game), []
    if ways := [f"by {name} in {percent(seen[name])}" for name in seen if name in named]:
        said.append(f"Games end {listed(ways)}.")
    if unseen := [name for name in named if name not in seen]:
        said.append(f"None ended by {' or '.join(unseen)}.")
    return said


def counter_sentences(tables: AnyTables, players: int) -> list[str]:
    rows = records(where(tables["length"], players=players))
    own = [f"{r.estimate:.1f} {plain(r.measure)}" for r in rows if r.measure not in COMMON_MEASURES]
    return [f"By its end the average game has seen {listed(own)}."] if own else []
