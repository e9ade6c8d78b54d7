"""`replay` tells a game as it was played."""

import re

import pandas as pd

import evenhand


def test_replay_tells_the_logged_game(command, small_run):
    seats = evenhand.open_run(small_run).tables["seats"]
    status, out, _ = command("replay", small_run, 7)
    assert status == 0
    assert max(map(len, out.splitlines())) <= 80
    assert out.count("\nTurn ") == pd.read_parquet(small_run / "games")["turns"][7]
    assert (
        len(re.findall(r"Takes .* from the centre", out))
        == seats.query("game == 7")["centre_cards_taken"].sum()
    )
    assert out.count("Builds stage") == seats.query("game == 7")["stages_built"].sum()
    for seat in seats.query("game == 7").itertuples():
        assert re.search(rf"\n{seat.seat} {seat.wonder.capitalize()} .* {seat.score}\n", out)


def test_replay_has_words_for_everything_that_happens():
    run = evenhand.simulate("architects", players=7, games=12, bots="random", seed=1)
    text = "\n".join(
        line for n in range(12) for line in evenhand.replay(run, n).tables["moves"]["text"]
    )
    for words in [
        "seen with the cat",
        "Battle!",
        "Looks into",
        "Keeps",
        "blind from",
        "lapse",
        "using Economy",
    ]:
        assert words in text
