"""Planted truths about cards, in a shop where a card is worth its VP and a script knows that."""

import csv
import re
from pathlib import Path

import pandas as pd
import pytest

import evenhand
from evenhand.analysis.tables import trust
from evenhand.execution.executor import Executor
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import load_bot
from evenhand.sim.scenarios.scenario import Scenario
from tests.cards.making import card_game

pytestmark = pytest.mark.usefixtures("no_pages")

# Each turn a seat has 1 to 6 coins for one card, and gains a die's worth of VP besides.
SHEET = """name,cost,vp,steps,basic
Pebble,1,1,,x
Ant,2,2,,
Bee,3,3,,
Cat,4,5,,
Dog,5,7,,
Eel,6,9,,
"""
SHOP = {
    "moves": '(["buy"], CARDS)',
    "fields": '"coins": number(6), "steps": number(12)',
    "limits": '"cards.*.cost": range(13)',
    "methods": 'picked, takes = "card", 0\nknobs = ("cards.*.cost",)',
    "set_up": "state.coins = roll(state, 6)",
    "list_moves": """
        add_move(moves, 0)
        for card in range(len(rules.cards)):
            if rules.cards[card].cost <= state.coins:
                add_move(moves, move_of(0, card))
    """,
    "apply_move": """
        state.steps += 1
        if card_of(move) != NONE:
            state.vp[seat] += rules.cards[card_of(move)].vp
            state.steps += rules.cards[card_of(move)].steps
        state.vp[seat] += roll(state, 12)
        state.over = state.steps >= 12 and seat == 1
        end_turn(state, rules)
        state.coins = roll(state, 6)
    """,
    "rest": """
        def script(state, rules, bot, moves):
            best = 0
            for move in moves[1:]:
                if best == 0 or rules.cards[card_of(move)].vp > rules.cards[card_of(best)].vp:
                    best = move
            return best
    """,
}
OPTIONS = {"games": 20_000, "seed": 1}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return card_game(SHEET, name=tmp_path_factory.mktemp("cards") / "shop", **SHOP)


def card(cost, vp, steps=0):
    return {"like": "ant", "cost": cost, "vp": vp, "steps": steps}


def judged(folder, seed=1, games=20_000, bot="standard", **cards):
    game = find_game(folder)
    rules = evenhand.load_rules(game, set={f"cards.{name}": own for name, own in cards.items()})
    table = Scenario(rules, 2, [load_bot(game, bot)], seed)
    return judge_cards(Executor(game, workers=1), table, games).set_index("picked")


def off(table):
    return table["verdict"][table["verdict"].isin(["strong", "weak"])].to_dict()


def test_a_sound_set_of_cards_is_fair_and_a_basic_one_is_not_judged(shop):
    table = judged(shop)
    assert table["verdict"].tolist() == ["basic", *["fair"] * 5]
    assert table["need"].isna().tolist() == [True, *[False] * 5]


def test_need_is_what_a_seat_with_a_ban_really_loses(shop):
    Path("barred.toml").write_text('bans = ["fox"]')
    fox = {"cards.fox": card(4, 9)}
    result = evenhand.simulate(
        shop, set=fox, bots=["barred.toml", "standard"], games=60_000, seed=5
    )
    lost = 0.5 - result.tables["bots"].set_index("bot")["estimate"]["barred"]
    row = judged(shop, games=200_000, fox=fox["cards.fox"]).loc["fox"]
    assert lost > 0.05 and row["need"] == pytest.approx(lost, abs=0.012)


def test_a_cheap_and_mighty_card_is_strong(shop):
    table = judged(shop, eel={"cost": 2})
    assert off(table)["eel"] == "strong" and table["pick_rate"]["eel"] == 1


def test_a_card_that_does_nothing_is_weak(shop):
    table = judged(shop, dud=card(5, 0))
    assert off(table) == {"dud": "weak"}
    assert table["pick_rate"]["dud"] == 0 and table["loss"]["dud"] > 0.1


def test_a_useless_card_is_not_called_fair_because_a_bot_slips_into_it(shop):
    Path("slipping.toml").write_text("slip = 0.3")
    row = judged(shop, bot="slipping.toml", dud=card(5, 0)).loc["dud"]
    assert 0.05 < row["pick_rate"] < 0.15 and row["loss"] > 0.1
    assert row["verdict"] == "undecided" and "now and then" in row["reason"]


def test_the_dearer_of_two_twins_is_weak(shop):
    table = judged(shop, dear_cat=card(5, 5))
    assert off(table) == {"dear_cat": "weak"}
    assert table["reason"]["dear_cat"] == "a cheaper card does the same"


def test_twins_that_hide_each_others_need_are_barred_together(shop):
    row = judged(shop, fox=card(2, 20), vixen=card(2, 20)).loc["fox"]
    assert (row["verdict"], row["barred_with"]) == ("strong", "vixen")
    assert abs(row["need"]) < 0.01 < 0.4 < row["estimate"]


def test_the_terminal_gives_the_joint_need_of_strong_twins(shop, command):
    Path("twins.csv").write_text(f"{SHEET}Fox,2,20,,\nVixen,2,20,,\n")
    _, out, _ = command("balance --rules twins.csv --quick --seed 1", shop)
    assert "a seat that may not take either it or Vixen loses 4" in " ".join(out.split())
    assert re.search(r"Fox +2 +4\d\.\d\+ +-?0\.\d ", out)


def test_a_card_that_a_bot_never_takes_gets_no_verdict_and_the_reason(shop):
    Path("blind.toml").write_text('bans = ["dog"]')
    result = evenhand.worth(shop, bots="blind.toml", games=2000, seed=1)
    row = result.tables["card_verdicts"].set_index("card").loc["dog"]
    assert row["verdict"] == "undecided"
    assert "gives no verdict on Dog (2 players): the bot never learned it" in " ".join(
        result.summary
    )


@pytest.mark.parametrize("bot", ["standard", "random"])
def test_identical_cards_raise_a_false_alarm_in_at_most_one_study_of_twenty(shop, bot):
    alike = {name: {"cost": 2, "vp": 6} for name in ("ant", "bee", "cat", "dog", "eel")}
    assert sum(bool(off(judged(shop, seed, 1000, bot, **alike))) for seed in range(20)) <= 1


def test_balance_names_the_cards_and_what_to_try(shop):
    planted = {"cards.fox": card(5, 30), "cards.dud": card(5, 0)}
    result = evenhand.balance(shop, set=planted, quick=True, **OPTIONS)
    assert "No: Fox is too strong, and Dud is too weak" in result.summary[1]
    verdicts = result.tables["verdicts"].set_index("subject")["verdict"]
    assert (verdicts["fox"], verdicts["dud"]) == ("strong", "weak") and "pebble" not in verdicts
    assert {"card", "need", "pick_rate", "verdict"} <= set(result.tables["card_verdicts"])


def test_worth_gives_the_costs_at_which_a_card_is_fair(shop):
    result = evenhand.worth(
        shop, set={"cards.eel.cost": 2, "cards.dud": card(5, 0)}, games=5000, seed=1
    )
    costs = result.tables["fair_costs"].set_index("card")
    assert costs["cost"]["eel"] == 2 < costs["low"]["eel"] <= costs["high"]["eel"] == 6
    assert costs.loc["dud", ["low", "high"]].isna().all() and "pebble" not in costs.index
    assert "not tested with strong play" in " ".join(result.summary)


def test_whatif_opens_with_the_card_and_the_length(shop):
    result = evenhand.whatif(
        shop, try_="cards.cat.cost=2 cards.cat.vp=20 cards.cat.steps=1", **OPTIONS
    )
    assert "Cat goes from fair to strong" in result.summary[0]
    turns = result.tables["length"].query("measure == 'turns'").iloc[0]
    assert f"games are {1 - turns['after'] / turns['before']:.0%} shorter" in result.summary[0]
    row = result.tables["card_verdicts"].set_index("card").loc["cat"]
    assert (row["verdict_before"], row["verdict"]) == ("fair", "strong")


def tuned(shop, **settings):
    Path("script.toml").write_text('base = "standard"')
    result = evenhand.tune(shop, set=settings, bots="script.toml", **OPTIONS)
    edits = result.tables["edits"]
    return result, dict(zip(edits["key"], edits["after"], strict=True))


def test_tune_brings_a_card_within_its_fair_costs(shop):
    result, edits = tuned(shop, **{"cards.eel.cost": 2})
    assert list(edits) == ["cards.eel.cost"] and edits["cards.eel.cost"] > 2
    rules = evenhand.load_rules(shop, result.files["patch"])
    assert not off(judged(shop, seed=9, eel={"cost": rules["cards.eel.cost"]}))


def test_tune_for_seats_judges_the_cards_that_a_finalist_edits(shop):
    options = {"knob": "cards.*.vp", "goal": "seats", "panel": "none", "also_for": "none"}
    result = evenhand.tune(shop, set={"seats.2.vp": 4}, games=2000, seed=1, **options)
    edited = set(result.tables["edits"]["patch"])
    assert edited and edited <= set(result.tables["card_verdicts"]["patch"])


def test_tune_keeps_a_games_length(tmp_path):
    rows = [*csv.reader(SHEET.splitlines()), ["Hare", 2, 11, 4, ""]]
    hurried = card_game("\n".join(",".join(map(str, row)) for row in rows), **SHOP)
    result, edits = tuned(hurried)
    assert not edits and "but that makes games last" in " ".join(result.summary)


def test_compare_judges_each_drafts_cards(shop):
    Path("draft.csv").write_text(SHEET.replace("Cat,4,5", "Cat,4,30"))
    result = evenhand.compare(shop, "published", "draft.csv", **OPTIONS)
    cat = result.tables["card_verdicts"].query("card == 'cat'")
    assert list(cat["verdict"]) == ["fair", "strong"]
    assert result.summary[0].startswith("Is draft balanced? No: Cat is too strong")
    assert "Now too strong: Cat" in " ".join(result.summary)


def test_a_game_of_release_0_2_with_a_cost_column_gets_the_same_verdicts():
    entries = "\n".join(
        f"{name} = {{ cost = {cost}, vp = {vp}, basic = {basic} }}"
        for name, cost, vp, basic in [
            ("pebble", 1, 1, "true"),
            ("bee", 3, 2, "false"),
            ("fox", 5, 30, "false"),
            ("dud", 5, 0, "false"),
        ]
    )
    folder = card_game(
        None,
        components=f"[cards]\n{entries}",
        moves=4,
        fields='"coins": number(6)',
        methods='picked = "card"',
        set_up="state.coins = roll(state, 6)",
        list_moves="add_moves(moves, on_offer(state, rules))",
        apply_move="""
            grant(state, rules, seat, move)
            state.vp[seat] += roll(state, 12)
            state.over = state.turn == 12
            end_turn(state, rules)
            state.coins = roll(state, 6)
        """,
        rest="""
            def on_offer(state, rules):
                offer = 0
                for card in range(4):
                    offer |= (rules.cards[card].cost <= state.coins) << card
                return offer

            def withdraw(state, rules, card):
                pass

            def grant(state, rules, seat, card):
                state.vp[seat] += rules.cards[card].vp

            def script(state, rules, bot, moves):
                best = moves[0]
                for card in moves:
                    if rules.cards[card].vp > rules.cards[best].vp:
                        best = card
                return best
        """,
    )
    result = evenhand.balance(folder, quick=True, **OPTIONS)
    verdicts = result.tables["card_verdicts"].set_index("card")["verdict"].to_dict()
    assert verdicts == {"pebble": "basic", "bee": "fair", "fox": "strong", "dud": "weak"}


def test_a_bot_with_less_learning_can_clear_only_a_weak_card():
    def judged_by(before, after):
        cards = {"players": 2, "variant": "v", "picked": ["ant", "bee"]}
        return pd.DataFrame(cards | {"verdict_before": before, "verdict_after": after})

    own = judged_by(["strong", "weak"], ["weak", "strong"])
    other = trust.only_against(own, judged_by("fair", "fair"), ["weak"])
    table = trust.check_against({"cards": own}, {"cards": other}).tables["cards"]
    assert list(table["verdict_before"]) == ["strong", "undecided"]
    assert list(table["verdict_after"]) == ["undecided", "strong"]


def test_a_what_if_checks_a_learned_bots_cards(shop):
    result = evenhand.whatif(shop, try_="cards.cat.vp=30", bots="expert", games=4000, seed=1)
    cat = result.tables["card_verdicts"].set_index("card").loc["cat"]
    assert cat["verdict_after"] == "strong"
    assert {"more learning", "second bot"} <= set(result.tables["trust"]["check"])


@pytest.mark.parametrize("bots", ["standard", "standard,random"])
def test_a_card_that_is_too_dear_at_one_size_gets_a_fix_there(shop, bots):
    changes = {"players.2.cards.fox": card(5, 3)}
    result = evenhand.balance(shop, set=changes, bots=bots, panel="none", **OPTIONS)
    (edit,) = result.tables["remedy_edits"].query("problem == 'fox'").itertuples()
    assert (edit.key, edit.before) == ("players.2.cards.fox.cost", 5) and edit.after <= 3
