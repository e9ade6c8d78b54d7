import hashlib

import pytest

import evenhand
from evenhand.sim import runner
from evenhand.sim.architects.game import GAME
from evenhand.sim.logs import play_chunk
from tests.support import scenario

# These change only with the behaviour version. Greedy is frozen, so its signature never does.
SIGNATURES = {
    1: {
        "random": "805f9c7ad37f4015",
        "greedy": "32e45b0a98bc9bbe",
        "standard": "13d7819d7a6f3b15",
        "novice,builder,scientist,warlord,collector": "34367cf349f20925",
        "search:20": "07065d5ae37be58a",
    }
}


def signature(bots):
    digest, lineup = hashlib.sha256(), len(bots.split(","))
    for players in [lineup] if lineup > 1 else range(2, 8):
        games, seats, picks = play_chunk(
            scenario(players, bots, 2024), range(2 if "search" in bots else 500)
        )
        kept = [
            games.select("turns", "decisions", "battles", "ending"),
            seats.select("bot", "wonder", "score", "cards_taken", "centre_cards_taken"),
            picks.select("game", "turn", "seat", "item"),
        ]
        digest.update(repr([frame.rows() for frame in kept]).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("bots", SIGNATURES[GAME.behaviour])
def test_signature(bots):
    assert signature(bots) == SIGNATURES[GAME.behaviour][bots]


def test_workers_change_no_byte_of_the_logs(monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "CHUNK_GAMES", 300)
    contents = []
    for workers in (1, 2):
        folder = tmp_path / str(workers)
        evenhand.simulate("architects", games=2000, seed=5, workers=workers, out=folder)
        contents.append({p.relative_to(folder): p.read_bytes() for p in folder.rglob("[!.]*.*")})
    assert len(contents[0]) == 1 + 3 * 7
    assert contents[0] == contents[1]


def test_games_differ_from_one_another_and_from_the_next_seeds():
    def fingerprints(seed):
        seats = play_chunk(scenario(seed=seed), range(5000)).seats
        return seats.drop("game").to_struct().hash().to_numpy().reshape(5000, 4)

    assert len({tuple(game) for seed in (7, 8) for game in fingerprints(seed)}) == 10_000
