import hashlib
from dataclasses import replace

import pytest

import evenhand
from evenhand.sim.driver import runner
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from tests.releases import store
from tests.support import scenario

# Games at each table size, and the columns of the games and seats logs that are signed.
SIGNED = {
    "architects": (500, ["battles"], ["wonder", "score", "cards_taken", "centre_cards_taken"]),
    "trajan": (200, [], ["bonus_tile", "score", "vp_ships", "vp_bonus", "tiles_completed"]),
    "trawl": (500, [], ["boat", "score"]),
}
# These change only when a game or a shipped bot is meant to play otherwise.
SIGNATURES = {
    ("architects", "random"): "0de820de2f292995",
    ("architects", "greedy"): "ab340cbbdc19d4b8",
    ("architects", "standard"): "a460369155243a6a",
    ("architects", "novice,builder,scientist,warlord,collector"): "2d909ecec46c1658",
    ("architects", "search:20"): "12c64b002ae64851",
    ("architects", "expert"): "db914406c5ff971a",
    ("trajan", "random"): "881789958bc59b39",
    ("trajan", "standard"): "4c9d29db84dda64c",
    ("trajan", "novice,merchant,general"): "8cf34e223928ec2e",
    ("trajan", "senator,builder"): "d6702a63704d79fb",
    ("trajan", "search:30,standard"): "b5f70d5a8cfc45a1",
    ("trajan", "expert"): "295283554b0fe584",
    ("trawl", "standard"): "2a5110aecb0449ff",
}
# These never change, or the runs of release 0.1.0 would not replay at every table size.
SIGNATURES_OF_0_1 = {
    "architects": "16accef4c17f732b",
    "trajan": "5d403ba65ac9277a",
    "trawl": "e386daf6d549393c",
}


def signature(game, tables):
    digest = hashlib.sha256()
    count, of_games, of_seats = SIGNED[game]
    for table in tables:
        is_slow = any(bot.budget for bot in table.bots)
        games, seats, picks = play_chunk(table, range(2 if is_slow else count))
        kept = [
            games.select("turns", "decisions", *of_games, "ending"),
            seats.select("bot", "win_share", *of_seats),
            picks.select("game", "turn", "seat", "item"),
        ]
        digest.update(repr([frame.rows() for frame in kept]).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("game", "bots"), SIGNATURES)
def test_signature(game, bots):
    sizes = [len(bots.split(","))] if "," in bots else find_game(game).rules.player_counts
    tables = [scenario(players, bots, 2024, game=game) for players in sizes]
    assert signature(game, tables) == SIGNATURES[game, bots]


@pytest.mark.parametrize("game", SIGNATURES_OF_0_1)
def test_signature_of_the_rules_and_standard_that_0_1_stored(game):
    stored = evenhand.open_run(store.HERE / "0.1.0" / game / "run").scenario
    _, standard = stored.bots
    sizes = stored.game.rules.player_counts
    tables = [replace(stored, players=players, bots=[standard]) for players in sizes]
    assert signature(game, tables) == SIGNATURES_OF_0_1[game]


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
