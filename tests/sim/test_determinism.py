import hashlib
from dataclasses import replace

import pytest

import evenhand
from evenhand.sim.driver import runner
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from tests.support import RELEASED_TRAJAN, scenario

# Weights that bots stored by releases 0.1.0 and 0.2.0 lack.
LATER_WEIGHTS = ("sure_win", "free_draw", "wild_first")
# Of those stored bots. These change only with the behaviour version, and greedy's never does.
SIGNATURES = {
    ("architects", 1): {
        "random": "805f9c7ad37f4015",
        "greedy": "32e45b0a98bc9bbe",
        "standard": "13d7819d7a6f3b15",
        "novice,builder,scientist,warlord,collector": "34367cf349f20925",
        "search:20": "07065d5ae37be58a",
    },
    ("trajan", 1): {
        "random": "c8567132a4c92d34",
        "standard": "bf38d739247555a6",
        "novice,merchant,general": "a3c1a6ec82d57ac3",
        "senator,builder": "3f03232012711d8a",
        "search:30,standard": "ba3578d351abf57b",
    },
}
# Trajan's above are for the readings of release 0.1.0.
TRAJAN_BY_THE_BOOK = {
    "random": "c8567132a4c92d34",
    "standard": "3fa864e62335eeae",
    "novice,merchant,general": "0969b294c35ccd16",
    "senator,builder": "548086ee69e350a5",
    "search:30,standard": "ba3578d351abf57b",
}
# Games at each table size, and the columns of the games and seats logs that are signed.
SIGNED = {
    "architects": (500, ["battles"], ["wonder", "score", "cards_taken", "centre_cards_taken"]),
    "trajan": (200, [], ["bonus_tile", "score", "vp_ships", "vp_bonus", "tiles_completed"]),
}


def as_stored(bot):
    return replace(bot, weights={k: v for k, v in bot.weights.items() if k not in LATER_WEIGHTS})


def signature(game, bots, changes=None, stored=False):
    digest, lineup = hashlib.sha256(), len(bots.split(","))
    count, of_games, of_seats = SIGNED[game]
    for players in [lineup] if lineup > 1 else find_game(game).rules.player_counts:
        played = scenario(players, bots, 2024, set=changes, game=game)
        if stored:
            played = replace(played, bots=list(map(as_stored, played.bots)))
        games, seats, picks = play_chunk(played, range(2 if "search" in bots else count))
        kept = [
            games.select("turns", "decisions", *of_games, "ending"),
            seats.select("bot", *of_seats),
            picks.select("game", "turn", "seat", "item"),
        ]
        digest.update(repr([frame.rows() for frame in kept]).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(
    ("game", "bots"),
    [(game, bots) for game in SIGNED for bots in SIGNATURES[game, find_game(game).rules.behaviour]],
)
def test_signature(game, bots):
    signed = SIGNATURES[game, find_game(game).rules.behaviour][bots]
    changes = RELEASED_TRAJAN if game == "trajan" else None
    assert signature(game, bots, changes, stored=True) == signed


@pytest.mark.parametrize("bots", TRAJAN_BY_THE_BOOK)
def test_signature_of_trajan_by_its_rulebook(bots):
    assert signature("trajan", bots, stored=True) == TRAJAN_BY_THE_BOOK[bots]


@pytest.mark.parametrize(
    ("game", "signed"), [("architects", "504e1c1fbbe473a6"), ("trajan", "178d7ca521ddd7e2")]
)
def test_signature_of_the_shipped_standard(game, signed):
    assert signature(game, "standard") == signed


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


# Learning it again changes these, but no stored run, which keeps its own networks.
@pytest.mark.parametrize(
    ("game", "signed"), [("architects", "287c50d128b726bc"), ("trajan", "a85b6e28b8ee8d69")]
)
def test_signature_of_the_shipped_expert(game, signed):
    assert signature(game, "expert") == signed
