"""One game of each kind, as `replay` tells it. `python -m tests.replays.store` writes them anew."""

from pathlib import Path

import evenhand
from evenhand.sim.registry import game_names

HERE = Path(__file__).parent


def path_of(game):
    return HERE / f"{game}.txt"


def story(game, **options):
    tables = evenhand.replay(game, 0, seed=1, progress=False, **options).tables
    turns = ["\n".join(turn["text"]) for _, turn in tables["moves"].groupby("turn")]
    scores = ", ".join(map(str, tables["seats"]["score"]))
    shares = ", ".join(f"{share:g}" for share in tables["seats"]["win_share"])
    return "\n\n".join([*turns, f"Scores: {scores}\nShares of the win: {shares}\n"])


if __name__ == "__main__":
    for name in game_names():
        path_of(name).write_text(story(name), encoding="utf-8")
