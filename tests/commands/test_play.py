"""`play`, through a real terminal and through scripted input."""

import json
import random
import re
import sys
from pathlib import Path

import pexpect
import pytest

import evenhand

PROMPT = r"1-(\d+), hint, undo, table or quit: "


def at_a_terminal(*words):
    line = ["-m", "evenhand", "play", *words]
    terminal = pexpect.spawn(
        sys.executable, line, encoding="utf-8", timeout=600, dimensions=(50, 80)
    )
    terminal.delaybeforesend = None
    return terminal


def on_screen(terminal):
    return re.sub(r"\x1b\[[0-9;?]*\w|\r", "", terminal.before)


def play_out(game, *options):
    """With a mistyped line, an undo and an end of input on the way. Returns all that was shown."""
    terminal, luck, shown = at_a_terminal(game, *options, "--out", "saved"), random.Random(1), []
    script = {2: "wood please", 3: "999", 4: "hint", 9: "undo", 10: "?", 11: "table"}
    for number in range(5000):
        ended = terminal.expect([PROMPT, pexpect.EOF])
        shown.append(on_screen(terminal))
        if ended:
            break
        if number == 15:
            terminal.sendeof()
            terminal.expect(pexpect.EOF)
            assert "evenhand play saved" in on_screen(terminal) and terminal.wait() == 0
            terminal = at_a_terminal("saved")
        else:
            terminal.sendline(script.get(number, str(luck.randint(1, int(terminal.match[1])))))
    assert terminal.wait() == 0
    text = "\n".join(shown)
    assert max(map(len, text.splitlines())) <= 80
    for expected in ("is not listed", "expert would", "taken back", "The game is over", "It would"):
        assert expected in text
    return re.sub(r"\n {4,}(?=[a-z(|])", " ", text), evenhand.replay("saved")


def rivals_turns(text, mine):
    """What is told of other seats' turns, up to the table or the question that follows."""
    turns = re.findall(r"^Turn \d+: .*?(?=^\S|\Z)", text, re.DOTALL | re.MULTILINE)
    return "\n".join(turn for turn in turns if mine not in turn.splitlines()[0])


def test_a_game_of_architects_shows_no_card_that_only_a_rival_saw():
    deal = "wonder=giza@2,halicarnassus@1"
    text, replayed = play_out("architects", "--players=3", "--seat=2", "--deal", deal, "--seed=1")
    secrets = r"centre: (?!face down)[^|\n]*\(seen|Looks into the \w+ deck:"
    everything = "\n".join(replayed.tables["moves"]["text"])
    assert len(set(re.findall(secrets, rivals_turns(everything, "seat 2")))) > 2
    assert "centre: face down (seen" in rivals_turns(text, "seat 2")
    assert not re.findall(secrets, rivals_turns(text, "seat 2"))
    assert replayed.summary[-1] in " ".join(text.split())


def test_a_game_of_trajan_shows_no_card_in_a_rivals_hand():
    text, replayed = play_out("trajan", "--players=2", "--seed=1")
    cards = "|".join(
        name.replace("_", " ") for name in evenhand.load_rules("trajan")["commodities"]
    )
    secrets = rf"(?:Cards:|Draws) (?:{cards})"
    everything = "\n".join(replayed.tables["moves"]["text"])
    assert len(re.findall(secrets, rivals_turns(everything, "seat 1"))) > 10
    assert re.search(r"Draws \d cards", rivals_turns(text, "seat 1"))
    assert not re.findall(secrets, rivals_turns(text, "seat 1"))
    assert not re.search(rf"Seat 2 draws (?:{cards})", text)
    assert replayed.summary[-1] in " ".join(text.split())


@pytest.fixture
def typing(monkeypatch, command):
    """Run `play` with these lines as its input."""

    def run(line, *typed):
        lines = iter(typed)

        def read():
            for each in lines:
                return each
            raise EOFError

        monkeypatch.setattr("builtins.input", read)
        status, out, err = command(f"play {line}")
        assert status == 0, err
        return out

    return run


def story_of(folder):
    return list(evenhand.replay(folder).tables["moves"]["text"])


def test_undo_brings_the_same_cards_again(typing):
    centre = ["take the face-down card from the centre"] * 2
    typing("architects --seed 5 --out straight", *centre)
    typing("architects --seed 5 --out undone", "undo", *centre, "undo", "U", "1", "undo", *centre)
    assert story_of("undone") == story_of("straight")
    assert sum("Turn " in line for line in story_of("undone")) >= 8


def test_a_game_taken_up_again_is_the_same_game(typing):
    typing("trawl --seed 2 --out whole", *"1" * 8)
    typing("trawl --seed 2 --out parts", *"1" * 3, "quit", "1")
    typing("parts", *"1" * 5)
    assert story_of("parts") == story_of("whole")


def test_people_hand_over_and_bots_sit_in_the_order_named(typing):
    out = typing("trawl --players 4 --seat 1,3 --bots random,standard --out two", *["1"] * 400)
    assert "It is seat 3's move" in out and "The game is over" in out
    seats = evenhand.replay("two", why=True).tables["seats"]
    assert list(seats["bot"]) == ["a person", "random", "a person", "standard"]


def test_bad_input_is_refused_and_no_game_is_lost(typing, refused):
    typing("trawl --seed 1 --out kept", "1", "1")
    kept = Path("kept/game.json").read_text()
    assert "game.json exists" in refused("play trawl --out kept")
    assert "--seed is for a new game" in refused("play kept --seed 2")
    assert "evenhand play kept" in refused("resume kept")
    assert "--seat" in refused("play trawl --players 2 --seat 3")
    assert "2 bots for 3 free seats" in refused("play trawl --players 4 --bots random,random")
    assert Path("kept/game.json").read_text() == kept
    for change, cause in [
        ({"choices": [0, 99]}, "move 2 cannot be played"),
        ({"behaviour": 99}, "played by behaviour version 99"),
        ({"format": 2}, "newer format"),
        ({"seats": "all"}, "does not describe a saved game"),
    ]:
        Path("kept/game.json").write_text(json.dumps(json.loads(kept) | change))
        assert cause in refused("play kept")
