"""An author edits a game between commands. No answer may then be about the game as it was."""

import io
import json
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import evenhand
from evenhand import InputError, authoring
from evenhand.sim.registry import find_game
from tests.authoring.making import edit, small_game
from tests.sim.jit.test_loader import path_of
from tests.sim.test_runs import reformat

ORCHARD = Path(__file__).parent / "orchard"
CODE, DATA = "game/game.py", "game/components.toml"
PLOTS = "west = { trees = 5 }\neast = { trees = 0 }"
CODE_EDITS = {
    "rule": (CODE, "roll(state, 4)", "roll(state, 5)"),
    "enum alias": (CODE, "WINDFALL = 1", "WINDFALL = 4"),
    "field order": (CODE, "small: int\n    large: int", "large: int\n    small: int"),
    "default": (CODE, "FROST = 2", "FROST = 5"),
    "parameter order": (
        CODE,
        "kept, sold):\n    return kept - sold",
        "sold, kept):\n    return sold - kept",
    ),
    "subpackage": ("game/data/soil.py", "1", "6"),
    "outside the folder": ("beside/orchard_market.py", "1", "7"),
    "data file": ("game/rain.txt", "1", "8"),
}
OTHER_EDITS = {
    "order": (DATA, PLOTS, "east = { trees = 0 }\nwest = { trees = 5 }"),
    "number": (DATA, "rounds = 3", "rounds = 8"),
    "new key": (DATA, "rounds =", "extra = 1\nrounds ="),
    "new table": (DATA, "[plots]", "[tools]\nladder = { reach = 2 }\n[plots]"),
    "dropped key": (DATA, "unread = 7\n", ""),
    "key of an entry": (DATA, "{ trees = 2 }", "{ trees = 2, wells = 1 }"),
    "weight": (CODE, "Weight(2,", "Weight(5,"),
    "bot file": ("picker.toml", "0.1", "0.9"),
    "comment": (CODE, "def set_up", "# Plant.\ndef set_up"),
}
EDITS = CODE_EDITS | OTHER_EDITS
TABLE = {"seed": 1, "bots": ["picker.toml", "search:4"], "progress": False}


@pytest.fixture(autouse=True)
def _orchard(_in_a_scratch_folder, monkeypatch, no_pages):
    shutil.copytree(ORCHARD, ".", dirs_exist_ok=True, ignore=lambda *_: ["__pycache__"])
    monkeypatch.syspath_prepend(Path("beside").resolve())


@pytest.fixture
def uncompiled(monkeypatch):
    """Where the cache is not the point, this spares a compile after each edit."""
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    monkeypatch.setattr("evenhand.commands.compare.command.weak_bot_warnings", lambda _: [])


def seats_of(run):
    return pd.read_parquet(Path(run, "seats"))


def simulate(out, games=60, game="game", **options):
    evenhand.simulate(game, games=games, out=out, overwrite=True, **TABLE | options)
    return seats_of(out)


def without_any_cache(number):
    """A copy of the game has never been read, and uncompiled play needs no machine code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("numba.config.DISABLE_JIT", True)
        return simulate("fresh", game=shutil.copytree("game", f"copy{number}"))


@pytest.mark.parametrize("name", EDITS)
def test_machine_code_and_behaviour_change_with_the_code_alone(name):
    before = path_of("game"), find_game("game").rules.behaviour
    edit(*EDITS[name])
    assert (find_game("game").rules.behaviour != before[1]) == (name in CODE_EDITS)
    assert path_of("game") != before[0] or name not in CODE_EDITS


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_a_result_is_that_of_an_empty_cache_or_a_refusal(seed):
    luck = random.Random(seed)
    names = luck.sample(list(OTHER_EDITS), 5) + luck.sample(list(CODE_EDITS), 1)
    luck.shuffle(names)
    unbroken = simulate("unbroken", 120)
    simulate("first")
    story = evenhand.replay("first", 7, game="game").tables["moves"]
    for number, name in enumerate(names):
        edit(*EDITS[name])
        assert_frame_equal(simulate("now"), without_any_cache(number), obj=name)
        longer = shutil.copytree("first", f"longer{number}")
        assert evenhand.report(longer, game="game").tables["seats"]["games"].tolist() == [60, 60]
        if CODE_EDITS.keys() & names[: number + 1]:
            with pytest.raises(InputError, match="before the code of Orchard was changed"):
                evenhand.resume(longer, game="game", games=120)
        else:
            evenhand.resume(longer, game="game", games=120)
            assert_frame_equal(seats_of(longer), unbroken, obj=name)
            assert_frame_equal(evenhand.replay("first", 7, game="game").tables["moves"], story)


def test_the_authoring_functions_are_digested_under_their_public_names():
    functions = {name: getattr(authoring, name) for name in authoring.__all__ if name.islower()}
    assert [name for name, function in functions.items() if function.__name__ != name] == []


def test_a_print_changes_no_behaviour():
    before = find_game("game").rules.behaviour
    edit(CODE, "    add_move(moves, 0)", "    print(FROST, state.turn)\n    add_move(moves, 0)")
    assert find_game("game").rules.behaviour == before


@pytest.mark.parametrize("is_reformatted", [False, True])
def test_a_run_keeps_its_order_and_is_not_pooled_with_another(is_reformatted, refused):
    unbroken = simulate("unbroken", 120)
    simulate("old")
    if is_reformatted:
        reformat(Path("old"), backwards=False)
    edit(*EDITS["order"])
    evenhand.resume("old", game="game", games=120)
    assert_frame_equal(seats_of("old"), unbroken)
    simulate("new", seed=2)
    assert "different rules" in refused("report old new --game game")


def test_compare_tells_another_order():
    evenhand.balance("game", players=2, games=2000, seed=1, out="study")
    evenhand.simulate("game", games=2000, seed=1, out="run")
    edit(*EDITS["order"])
    for stored in ("study", "run"):
        result = evenhand.compare("game", stored, "published", games=2000, seed=1)
        assert result.tables["versions"]["stored"].tolist() == [True, False]
        assert "the plots come in the order of components.toml" in " ".join(result.summary)


def test_an_order_can_be_set_and_the_order_of_a_rules_file_does_not_count():
    swapped = simulate("set", set='entry_order.plots=["east"]')
    Path("mine.toml").write_text("[plots]\neast = { trees = 0 }\nwest = { trees = 5 }\n")
    assert evenhand.load_rules("game", "mine.toml") == evenhand.load_rules("game")
    edit(*EDITS["order"])
    assert_frame_equal(simulate("edited"), swapped)


def test_a_saved_game_keeps_its_order(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n"))
    evenhand.play("game", seed=1, out="saved")
    story = evenhand.replay("saved", game="game").tables["moves"]
    edit(*EDITS["order"])
    assert_frame_equal(evenhand.replay("saved", game="game").tables["moves"], story)


@pytest.mark.parametrize("name", ["bot file", "weight"])
def test_compare_uses_stored_games_only_for_the_same_bot(name):
    table = {"bots": "picker.toml", "players": 2, "games": 300, "seed": 1}
    evenhand.simulate("game", out="run", **table)
    evenhand.balance("game", out="study", **table)

    def compared():
        return evenhand.compare("game", "run", "study", "published", **table)

    assert compared().tables["versions"]["stored"].tolist() == [True, True, False]
    edit(*EDITS[name])
    result = compared()
    assert not result.tables["versions"]["stored"].any()
    assert "of run were played before picker was changed" in " ".join(result.summary)
    assert result.tables["seats"].groupby("seat")["estimate"].nunique().tolist() == [1, 1]


DRAFTS = {
    **{name: [EDITS[name]] for name in ("new key", "new table", "dropped key", "key of an entry")},
    "a key that new code reads": [
        EDITS["new key"],
        (CODE, "roll(state, 4)", "roll(state, 4) + rules.extra"),
    ],
    "a key of every entry": [
        (DATA, f"{{ trees = {n} }}", f"{{ trees = {n}, wells = 1 }}") for n in (5, 0, 2)
    ],
    "another kind of value": [(DATA, "unread = 7", "unread = [7, 8]")],
    "narrower limits": [(CODE, "range(1, 9)", "range(1, 3)"), (DATA, "rounds = 3", "rounds = 2")],
    "a new source of score": [(CODE, "points(40)}", 'points(40), "jam": points(9)}')],
    "a renamed source of score": [
        (CODE, "points(40)}", 'per_seat(number(40)), "jam": points(9)}'),
        (CODE, "points, roll", "number, per_seat, points, roll"),
    ],
    "fewer players": [(CODE, "range(2, 4)", "2")],
    "something dealt": [(CODE, "    usual_players", '    dealt = "plot"\n    usual_players')],
    "no weights": [(CODE, "bot.patience", "2"), (CODE, "    weights = ", "    # weights = ")],
}


@pytest.mark.parametrize("name", DRAFTS)
def test_a_later_draft_still_opens_an_earlier_run(name, uncompiled):
    evenhand.simulate("game", players=3, games=40, seed=1, set="players.3.unread=8", out="run")
    before = evenhand.report("run", game="game", out="before").tables
    for each in DRAFTS[name]:
        edit(*each)
    after = evenhand.report("run", game="game", out="after").tables
    assert evenhand.compare("game", "run", "published", games=20, seed=1).summary
    assert_frame_equal(after["seats"], before["seats"])
    assert_frame_equal(evenhand.open_run("run", "game").tables["seats"], seats_of("run"))
    points = after["points"].set_index("source")["estimate"]
    assert points.drop("total").sum() == pytest.approx(points["total"])


@pytest.mark.parametrize("file", ["earlier.toml", "earlier.xlsx"])
def test_an_export_keeps_its_order_and_gains_later_keys(file):
    edit(DATA, "north =", '7 = { trees = 1 }\n"far, far" =')
    evenhand.rules("game", set="rounds=5", export=file)
    assert evenhand.load_rules("game", file).changes() == {"rounds": 5}
    edit(*EDITS["new key"])
    edit(*EDITS["order"])
    rules = evenhand.load_rules("game", file)
    assert list(rules["plots"]) == ["west", "east", "7", "far, far"]
    assert rules.notices == [
        "These rules lack the key extra, so it is taken as the game has it now."
    ]


def test_a_whole_file_in_another_order_is_told_that_this_does_not_count():
    Path("whole.toml").write_text("complete = true\n" + Path(DATA).read_text())
    assert evenhand.load_rules("game", "whole.toml").notices == []
    edit(*EDITS["order"])
    assert "set entry_order.plots" in evenhand.load_rules("game", "whole.toml").notices[0]


def test_an_entry_that_gives_no_copies_has_one():
    edit(*DRAFTS["something dealt"][0])
    edit(DATA, "trees = 5", "trees = 5, copies = 3")
    plots = evenhand.load_rules("game")["plots"]
    assert [plot["copies"] for plot in plots.values()] == [3, 1, 1]


def test_a_run_is_not_extended_under_a_value_that_had_to_give(refused, uncompiled):
    simulate("run")
    for each in DRAFTS["narrower limits"]:
        edit(*each)
    assert "with rounds = 3, which Orchard now rules out" in refused("resume run --game game")
    assert "ruled out rounds = 3" in " ".join(evenhand.report("run", game="game").summary)


def test_a_run_is_not_extended_by_code_that_plays_otherwise_under_the_same_digest(
    monkeypatch, uncompiled
):
    simulate("run")
    edit(*EDITS["rule"])
    stored = json.loads(Path("run/run.json").read_text())["behaviour"]
    monkeypatch.setattr(find_game("game").rules, "behaviour", stored)
    with pytest.raises(InputError, match="do not play as logged"):
        evenhand.resume("run", game="game", games=120)
    assert len(seats_of("run")) == 120


def test_every_kind_of_field_keeps_the_feature_version_of_0_2():
    fields = """
        "a": hidden(number(5)), "b": private(flag()), "c": row(2, choice(["x", "y"])),
        "d": per_seat(player()), "e": card((2, 3)), "f": cards(4), "g": pile(3, "size"),
        "h": points(7, "The rest")
    """
    game = find_game(small_game(components="size = 4", fields=fields))
    assert game.learning.fields.version == 260278843829033
