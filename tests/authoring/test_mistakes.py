"""An author's typical mistakes. Each gets one line, with the file, the line and the cause."""

import pytest

from tests.authoring.making import CARDS, PIG, copy_of, edit, line_of

ROLLING, HOLDING = "state.at_stake += die", "state.banked[state.seat] += state.at_stake"

# The game, the text as it was and as it is mistyped, and words of the cause.
BEFORE_COMPILING = {
    "a misspelt field": (PIG, ROLLING, "state.at_steak += die", "did you mean 'at_stake'"),
    "a misspelt key": (PIG, ">= rules.goal\n    else", ">= rules.gaol\n    else", "'goal'"),
    "a misspelt weight": (PIG, "bot.hold_at", "bot.holdat", "'hold_at'"),
    "a misspelt attribute": (PIG, "limits =", "limit =", "did you mean 'limits'"),
    "a misspelt function": (PIG, "def script(", "def scirpt(", "did you mean script"),
    "an undefined name": (PIG, ROLLING, "state.at_stake += dice", "'dice' is not defined"),
    "a missing colon": (PIG, "if die > 1:", "if die > 1", "expected ':'"),
    "a missing parameter": (
        PIG,
        "def set_up(state: Record, rules: Record)",
        "def set_up(state)",
        "set_up(state, rules)",
    ),
    "a missing argument": (PIG, "roll(state, 6)", "roll(6)", "missing 1 required"),
    "a list set as a number": (PIG, HOLDING, "state.banked = state.at_stake", "banked is a list"),
    "an index out of range": (PIG, HOLDING, "state.banked[state.seat + 1] += 50", "out of bounds"),
    "a fraction": (PIG, ROLLING, "state.at_stake += die / 2", "whole number"),
    "a move that does not exist": (
        PIG,
        "add_move(moves, Move.HOLD)",
        "add_move(moves, 2)",
        "not among",
    ),
    "changing the rules": (PIG, ROLLING, "rules.goal -= die", "cannot be changed"),
    "an endless loop": (
        PIG,
        "if die > 1:\n            state.at_stake += die\n            return",
        "while die > 1:\n            state.at_stake += die",
        "seems endless",
    ),
    "a plain value as a field": (PIG, 'number("goal")}', "0}", "needs a field"),
    "a table size too large": (PIG, "players = 2", "players = range(2, 12)", "from 2 to 8"),
}
ON_COMPILING = {
    "what only Python has": (PIG, "roll(state, 6)", "roll(state, (32).bit_length())", "bit_length"),
    "a dict in the rules": (PIG, "roll(state, 6)", "roll(state, SIDES[0])", "cannot use SIDES"),
    "a peeking script": (
        CARDS,
        "highest > state.best_card",
        "highest > size_of(state.deck & 1023) * 4",
        "cannot see",
    ),
}


def complaint(refused, game, old, new):
    folder = copy_of(game, (old, new), name="mine")
    with (folder / "game.py").open("a", encoding="utf-8") as file:
        file.write("\n\nSIDES = {0: 6}\n")
    return refused("check mine"), line_of(folder, new.splitlines()[0])


@pytest.mark.parametrize("mistake", BEFORE_COMPILING | ON_COMPILING)
def test_a_mistake_is_named_with_its_line(refused, mistake):
    *made, words = (BEFORE_COMPILING | ON_COMPILING)[mistake]
    said, line = complaint(refused, *made)
    assert f"game.py, line {line}: " in said
    assert words in said.rpartition("`: ")[2]
    assert said.count("game.py") == 1


@pytest.mark.parametrize(
    ("old", "new", "function", "words"),
    [
        ("    add_move(moves, Move.ROLL)\n", "", "list_moves", "listed no move"),
        ("add_move(moves, Move.HOLD)", "add_move(moves, Move.ROLL)", "list_moves", "twice"),
        ("    end_turn(state, rules)", "    state.seat += 1", "apply_move", "not at the table"),
    ],
)
def test_a_broken_promise_is_named_with_its_function(refused, old, new, function, words):
    folder = copy_of(PIG, (old, new))
    said = refused("check pig")
    assert f"line {line_of(folder, f'def {function}(')}: " in said
    assert words in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("goal = 100\ngoal = 50", "line 3"),
        ('goal = "100"', "goal: text needs its choices"),
        ("goal = 5000", "goal"),
        ("target = 100", "goal"),
    ],
)
def test_a_mistake_in_the_components_is_named_by_key(refused, text, words):
    edit(copy_of(PIG) / "components.toml", "goal = 100", text)
    assert words in refused("check pig")
