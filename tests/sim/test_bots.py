"""Bot files and training, which serve any game."""

from pathlib import Path

import pytest

import evenhand
from evenhand import InputError
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import load_bot
from tests.support import column

GAME = find_game("architects")


def from_text(text, name="mine.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return load_bot(GAME, name)


def test_a_file_lays_weights_over_a_named_bot_at_every_table_size():
    bot = from_text(
        'base = "Warlord"\nrestrictions = ["never blue"]\n[weights]\nWin = 3\n[players.2]\nlose = 1'
    )
    base = load_bot(GAME, "warlord")
    assert (bot.name, bot.restrictions) == ("mine", ["never_blue"])
    assert bot.weights_at(4) == base.weights_at(4) | {"win": 3}
    assert bot.weights_at(2) == base.weights_at(2) | {"win": 3, "lose": 1}


def test_a_file_cannot_pass_for_a_named_bot():
    assert from_text("slip = 0.5", "standard.toml").name == "standard.toml"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[weights]\nfavor_red = 1", "unknown weight 'favor_red'; did you mean 'favour_red'"),
        ("[players.2]\nwim = 1", "unknown weight 'wim'"),
        ("[players.9]\nwin = 1", "unknown player count '9'"),
        ("[weights]\nwin = nan", "weights.win: must be a finite number"),
        ("[weights]\nwin = -inf", "weights.win: must be a finite number"),
        ('[weights]\nwin = "a lot"', "weights.win: must be a number"),
        ("[weights]\nwin = true", "weights.win: must be a number"),
        ("[weights]\nwin = [1]", "weights.win: must be a number"),
        ("[weights]\nwin = 1e300", "weights.win: must be at most"),
        ('restrictions = ["never_rde"]', "did you mean 'never_red'"),
        ('base = "standrad"', "did you mean 'standard'"),
        ('base = "random"\n[weights]\nwin = 1', "random has no weights"),
        ("[wieghts]\nwin = 1", "did you mean 'weights'"),
        ("slip = 2", "slip: must be at most 1"),
        ('game = "chess"', "a bot for 'chess'"),
    ],
)
def test_a_bad_bot_file_is_refused_by_name(text, complaint):
    with pytest.raises(InputError, match=r"^mine\.toml: ") as refusal:
        from_text(text)
    assert complaint in str(refusal.value)


def test_training_mends_a_bad_bot_and_writes_a_file_that_plays():
    from_text('base = "greedy"\n[weights]\nusable = -1\ngold = 1')
    result = evenhand.bots.train(
        "architects", bots="mine.toml", players=2, games="200k", seed=1, out="t.toml"
    )
    assert result.tables["trial"]["low"].item() > 0.55
    assert load_bot(GAME, "t.toml").weights_at(2) == column(
        result.tables["weights"], "weight", "after"
    )
    assert load_bot(GAME, "t.toml").weights_at(3) == load_bot(GAME, "mine.toml").weights_at(3)


def test_training_does_not_depend_on_the_workers():
    from_text('base = "greedy"\n[weights]\nusable = -1\ngold = 1')
    options = {"bots": "mine.toml", "players": "2,3", "games": 1, "seed": 1}
    first, second = (evenhand.bots.train("architects", workers=n, **options) for n in (1, 2))
    assert first.files["bot"].read_text() == second.files["bot"].read_text()
    assert (first.tables["weights"]["before"] != first.tables["weights"]["after"]).any()


def test_the_ladder_shows_strength_skill_and_habits(command):
    line = (
        "bots ladder architects --players 2 --games 1000 --budgets 5,20 --search-games 20 --seed 1"
    )
    tables = command(f"{line} --json").json()["tables"]
    assert {row["against"] for row in tables["ladder"]} == {"random", "greedy", "standard"}
    assert {row["budget"] for row in tables["ladder"]} == {0, 5, 20}
    mixed = {row["bot"]: row["estimate"] for row in tables["mixed"]}
    assert mixed["random"] < mixed["greedy"] < mixed["standard"]
    assert {row["people"] for row in tables["habits"] if row["habit"] == "centre_cards_taken"} == {
        14.3
    }
    assert max(map(len, command(line).out.splitlines()[:-1])) <= 80


def test_list_names_the_bots_and_explains_their_weights(command):
    assert "never_red" in command("bots list architects").out
    assert "favour_red" in command("bots list architects --bots warlord").out
