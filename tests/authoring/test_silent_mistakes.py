"""Mistakes that compiled code would pass over in silence: each is an error with its line."""

import re

import numba
import pytest

import evenhand
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import play_games
from evenhand.sim.jit import guards
from evenhand.sim.registry import find_game
from tests.authoring.making import line_of, small_game
from tests.support import scenario

FIELDS = '"row": row(3, number(9)), "grid": per_seat(row(2, number(9))), "n": number(9)'
# With `half` at 0.5 and `who` at NONE, and words of the cause. At 2.0 and 1 each is right.
SLIPS = {
    "state.n = +rules.half": "not 0.5",
    "state.vp[seat] += rules.half": "not 0.5",
    "state.row[2] *= rules.half": "not 0.5",
    "state.row[1] /= 1 / rules.half": "not 0.5",
    "state.n, state.row[0] = 1, rules.half": "not 0.5",
    "state.grid[seat, 1] = state.n = rules.half": "not 0.5",
    "state.row[:] = np.ones(3) * rules.half": "not 0.5",
    "state.row.fill(rules.half)": "not 0.5",
    "mine[0] = rules.half": "not 0.5",
    "state.n = roll(state, rules.half)": "not 0.5",
    "state.n = some_of(state, 7, rules.half)": "not 0.5",
    "state.vp[rules.who] += 1": "is NONE",
    "state.n = state.grid[0][rules.who]": "is NONE",
    "state.n = state.grid[0, rules.who]": "is NONE",
    "state.n = state.row[rules.who - 1]": "is NONE",
    "state.n = PRIZES[rules.who]": "is NONE",
    "state.n = rules.prizes[rules.who]": "is NONE",
    "state.n = state.vp[seat - max(0, -rules.who)]": "where nobody sits",
    "state.n = score(state, rules, rules.who)": "no such seat",
    "state.n = has(6, rules.who)": "no set has NONE",
    "state.n |= 1 << rules.who": "shift is by NONE",
    "state.n >>= rules.who": "shift is by NONE",
    "for i in range(10 ** (7 - 5 * rules.who)):": "seems endless",
}


@pytest.fixture(scope="module")
def slipping(tmp_path_factory):
    """One game with them all, so that it is compiled once. `slip` says which is played."""
    branches = [
        f"if rules.slip == {number}:\n    {line}"
        + ("\n        state.n = i" if line[-1] == ":" else "")
        for number, line in enumerate(SLIPS)
    ]
    return small_game(
        tmp_path_factory.mktemp("games") / "slipping",
        components="slip = -1\nhalf = 2.0\nwho = 1\nprizes = [1, 2]\nlisted = 1.0\nrank = 1.0",
        top="""
            PRIZES = (1, 2)
            def tie_break(state, rules, seat):
                return rules.rank
        """,
        players="range(2, 4)",
        fields=FIELDS,
        set_up="state.row[:] = 1",
        list_moves="add_move(moves, 0)\nadd_move(moves, rules.listed)",
        apply_move="\n".join(["mine = np.ones(2, np.int64)", *branches]),
    )


def play(folder, **settings):
    return play_games(scenario(2, "random", game=folder, set=settings), range(2))


@pytest.mark.parametrize("line", SLIPS)
def test_a_slip_that_only_changed_rules_meet_is_named_with_its_line(slipping, line):
    slip = list(SLIPS).index(line)
    play(slipping, slip=slip)
    with pytest.raises(InputError, match=f"line {line_of(slipping, line)}: .*{SLIPS[line]}"):
        play(slipping, slip=slip, half=0.5, who=-1)


@pytest.mark.parametrize(("key", "text"), [("listed", "rules.listed"), ("rank", "def tie_break")])
def test_a_fraction_is_not_handed_to_the_engine(slipping, key, text):
    with pytest.raises(InputError, match=f"line {line_of(slipping, text)}: .*whole number"):
        play(slipping, **{key: 1.5})


def test_what_is_written_to_count_from_the_end_does_and_a_long_loop_ends():
    play = """
        for step in range(300_000 if rules.long else 3):
            state.n += 1
        for attempt in range(10**15):
            if attempt == 5:
                break
        state.row *= rules.one
        state.row[: roll(state, 1)] += rules.one
        state.vp[seat - 1] += state.row[-1] + state.row[LAST] + state.row[-1 - seat] + state.n
    """
    folder = small_game(
        components="long = false\none = 1",
        top="LAST = -1",
        fields=FIELDS,
        set_up="state.row[2] = 10",
        apply_move=play,
        script="return moves[-1]",
    )
    seats = play_games(scenario(2, game=folder, set={"long": True}), range(1)).seats
    assert seats["score"].tolist() == [600_020, 300_030]


@pytest.mark.parametrize(
    "loops",
    [
        "for i in range(10**6):\n    for j in range(10**4):\n        state.n = j",
        "for i in range(10**6):\n    spin(state)",
        "for i in range(10**12):\n    if state.n:\n        break",
    ],
)
def test_an_endless_loop_does_not_hang_the_first_games(refused, monkeypatch, loops):
    monkeypatch.setattr(guards, "MOST_SECONDS", 0.2)
    top = "def spin(state):\n    for j in range(10**3):\n        state.n = j"
    small_game(top=top, fields=FIELDS, set_up=loops)
    assert re.search(r"line \d+: `for [ij] in .*seems endless", refused("simulate small"))


# How it is imported, and how it is used.
LUCK = [
    ("from random import randint as die", "die(1, 6)"),
    ("import random as luck", "luck.randint(1, 6)"),
    ("from random import *", "randrange(6)"),
    ("import random\nthrow = random.Random(1).randint", "throw(1, 6)"),
    ("from numpy import random as luck", "luck.randint(6)"),
    ("from numpy.random import randint", "randint(6)"),
    ("import numpy as xp", "xp.random.randint(6)"),
    ("LUCK = np.random.default_rng(1)", "LUCK.integers(6)"),
    ("from secrets import randbelow", "randbelow(6)"),
    ("from time import time_ns", "time_ns() % 6"),
    ("import os", "os.urandom(1)[0]"),
]
DRAWN = [
    "import random\nX = random.randint(0, 1)  # here",
    "from random import shuffle\nORDER = [0, 1]\nshuffle(ORDER)  # here\nX = ORDER[0]",
    "LUCK = np.random.default_rng()  # here\nX = int(LUCK.integers(2))",
    "import time\ndef now():\n    return int(time.time())  # here\nX = now() % 2",
    "import random, time\nrandom.seed(time.time())  # here\nX = random.randint(0, 1)",
]


@pytest.mark.parametrize(("top", "call"), LUCK)
def test_luck_from_outside_is_refused(refused, top, call):
    folder = small_game(top=top, apply_move=f"state.vp[seat] += {call}")
    assert re.search(f"line {line_of(folder, call)}: .*take all chance", refused("rules small"))


@pytest.mark.parametrize(
    "top",
    [
        "from numba import njit\n@njit\ndef die():\n    return np.random.randint(6)  # here",
        "def die():\n    from random import randint  # here\n    return randint(1, 6)",
        *(f"{top}\ndef die():\n    return X" for top in DRAWN),
    ],
)
def test_luck_in_a_helper_or_a_constant_is_refused(refused, top):
    folder = small_game(top=top, apply_move="state.vp[seat] += die()")
    assert re.search(f"line {line_of(folder, '# here')}: .*take all chance", refused("rules small"))


@pytest.mark.parametrize(
    ("module", "file"), [(".tables", "small/tables.py"), ("tables", "tables.py")]
)
def test_a_constant_is_followed_into_another_file(refused, monkeypatch, tmp_path, module, file):
    monkeypatch.syspath_prepend(tmp_path)
    small_game(top=f"from {module} import LUCKY as X", apply_move="state.vp[seat] += X")
    (tmp_path / file).write_text("import random\nLUCKY = random.randint(0, 1)\n")
    assert "tables.py, line 2: " in refused("rules small")


def test_a_name_that_another_file_draws_is_not_taken_for_the_games_own(command):
    folder = small_game(top="from .words import MOTTO\nX = 1", apply_move="state.vp[seat] += X")
    (folder / "words.py").write_text("import random\nX = MOTTO = random.choice('ab')\n")
    assert command("rules small").status == 0


@pytest.mark.parametrize(
    "top",
    [
        "X = int(np.random.default_rng(7).integers(9))",
        "import random\nluck = random.Random(7)\nX = luck.randint(1, 9)",
        "import random\nrandom.seed(7)\nX = random.randint(1, 9)",
        "import random, time\nX = 1\nLOADED = time.time()\nMOTTO = random.choice('ab')",
    ],
)
def test_a_seeded_constant_and_luck_that_no_rule_uses_are_allowed(command, top):
    small_game(top=top, apply_move="time = X\nstate.vp[seat] += time")
    assert command("rules small").status == 0


def test_a_helper_under_njit_is_a_plain_function(monkeypatch):
    top = "from numba import njit\n{}def gain(state, move):\n    return move + roll(state, 6)"
    code = {"apply_move": "state.vp[seat] += gain(state, move)"}
    marked = small_game("marked", top=top.format("@njit(cache=True)\n"), **code)
    plain = small_game("plain", top=top.format(""), **code)
    assert find_game(marked).rules.behaviour == find_game(plain).rules.behaviour
    evenhand.simulate(marked, games=20, seed=1, out="run")
    compiled = evenhand.replay("run", 3, game=marked).tables["moves"]
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    assert evenhand.replay("run", 3, game=marked).tables["moves"].equals(compiled)


def test_long_lists_of_moves_count_towards_a_games_cost():
    narrow, wide = (find_game(small_game(f"of_{n}", moves=n, turns=4)) for n in (3, 4000))
    assert wide.scale.usual_games < narrow.scale.usual_games
