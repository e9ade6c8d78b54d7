"""Write this release's run folders into stored_runs/. Earlier releases' are left alone."""

from pathlib import Path

import evenhand
from evenhand.sim.recording import LOCK
from evenhand.sim.registry import find_game, game_names

STORED = Path(__file__).parent / "stored_runs"


def main():
    for game in game_names():
        folder = STORED / evenhand.__version__ / game
        players = find_game(game).player_counts[0]
        bots = ["standard", *["random"] * (players - 1)]
        evenhand.simulate(
            game, players=players, bots=bots, games=30, seed=1, out=folder, overwrite=True
        )
        (folder / LOCK).unlink()


if __name__ == "__main__":
    main()
