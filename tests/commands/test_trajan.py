"""Trajan through the lab's commands, with planted truths."""

import evenhand
from tests.support import column


def test_whatif_finds_that_a_head_start_helps_its_seat(no_pages):
    result = evenhand.whatif("trajan", players=2, try_="seats.2.vp=10", games=1000, seed=1)
    gains = column(result.tables["seats"], "seat", "low")
    assert gains[2] > 0.1 > 0 > gains[1]


def test_worth_prices_a_rich_stack_and_a_blank_bonus_tile():
    changes = {"trajan_tiles.points.vp": 25, "bonus_tiles.bread.yellow": 0, "quarters": 1}
    tables = evenhand.worth("trajan", players=2, set=changes, games=400, seed=1).tables
    for _, stacks in tables["stacks"].query("timing == 'early'").groupby("experiment"):
        assert stacks.loc[stacks["estimate"].idxmax(), "stack"] == "points"
    payouts = column(tables["bonus_tiles"].query("part == 'payout'"), "bonus_tile")
    assert payouts["bread"] == 0 < payouts["games"]


def test_tune_takes_back_a_head_start(no_pages):
    blank = {
        f"bonus_tiles.{tile}.yellow": 0 for tile in evenhand.load_rules("trajan")["bonus_tiles"]
    }
    changes = blank | {"seats.2.vp": 10, "quarters": 1}
    result = evenhand.tune("trajan", players=2, set=changes, knob="seats.2.vp", games=2000, seed=1)
    options = {"players": 2, "games": 4000, "seed": 2}
    runs = [
        evenhand.simulate("trajan", rules=rules, **options)
        for rules in (evenhand.load_rules("trajan", set=changes), result.files["patch"])
    ]
    before, after = (column(evenhand.report(r).tables["seats"], "seat", "verdict") for r in runs)
    assert before[2] == "strong" != after[2]


def test_a_replay_tells_the_quarters_and_fits_the_terminal(command):
    lines = command("replay trajan 0 --players 4 --games 1 --seed 1").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum("is consul" in line for line in lines) == 4
    assert sum("A lap ends" in line for line in lines) == 12
