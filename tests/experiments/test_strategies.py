"""Openings, plans and dominance, against planted truths."""

import pytest

from evenhand.execution.executor import Executor
from evenhand.experiments import strategies
from evenhand.experiments.strategies import find_strategies
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import Bot
from tests.cards.making import card_game
from tests.support import column, scenario

# Each turn offers each card with even chances. A card scores as wheat or as wool.
SHEET = "name,wheat,wool,liked\nField,3,0,0\nSheep,0,3,0\nPlough,1,0,0\n"
FARM = {
    "moves": '(["take"], CARDS)',
    "fields": '"wool": points(20), "offer": pile(CARDS, 1), "steps": number(12)',
    "methods": 'picked, takes = "card", 0',
    "set_up": "lay_out(state, rules)",
    "list_moves": """
        add_move(moves, 0)
        for card in range(len(rules.cards)):
            if state.offer[card]:
                add_move(moves, move_of(0, card))
    """,
    "apply_move": """
        state.steps += 1
        if card_of(move) != NONE:
            state.vp[seat] += rules.cards[card_of(move)].wheat
            state.wool[seat] += rules.cards[card_of(move)].wool
        state.over = state.steps >= 12
        end_turn(state, rules)
        lay_out(state, rules)
    """,
    "rest": """
        def lay_out(state, rules):
            for card in range(len(rules.cards)):
                state.offer[card] = roll(state, 2) - 1

        def script(state, rules, bot, moves):
            best, most = moves[0], 0
            for move in moves:
                if card_of(move) != NONE:
                    card = rules.cards[card_of(move)]
                    worth = 2 * (card.wheat + card.wool + card.liked)
                    worth += (state.steps // 2 + card_of(move)) % 2
                    if worth > most:
                        best, most = move, worth
            return best
    """,
}


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return find_game(card_game(SHEET, name=tmp_path_factory.mktemp("plans") / "farm", **FARM))


@pytest.fixture
def taught(monkeypatch):
    """The farm's script is perfect under any ban, so it has nothing to learn."""
    bots = []
    monkeypatch.setattr(strategies, "taught_against", lambda _, bot, *__: bots.append(bot) or bot)
    return bots


def watched(table, games=30_000):
    return find_strategies(Executor(table.game, 1), table, games, 0.1)


def test_two_equal_plans_win_equally_and_nobody_is_barred(farm, taught):
    plans = watched(scenario(2, game=farm, set={"cards.plough": "remove"}))["plans"]
    assert plans["estimate"].tolist() == pytest.approx([0.5, 0.5], abs=0.06)
    assert set(plans["dominates"]) == {"no"} and plans["barred"].isna().all() and not taught


def test_a_rich_source_dominates_once_a_seat_without_its_cards_has_lost(farm, taught):
    tables = watched(scenario(2, game=farm, set={"cards.field.wheat": 9, "cards.plough.wheat": 6}))
    first = tables["plans"].iloc[0]
    assert (first["plan"], first["dominates"]) == ("Vp", "yes") and first["barred_high"] < 0.1
    assert [bot.bans for bot in taught] == [["field", "plough"]]


def test_a_plan_that_most_follow_does_not_dominate_if_a_barred_seat_does_as_well(farm):
    """Fields and ploughs are alike, and the script leans to one. Sheep score nothing."""
    changes = {"cards.sheep.wool": 0, "cards.field.liked": 1, "cards.plough.wheat": 3}
    changes |= {f"cards.tool_{number}": {"like": "plough"} for number in range(7)}
    first = watched(scenario(2, game=farm, set=changes))["plans"].iloc[0]
    assert (first["plan"], first["unit"], first["dominates"]) == ("field", "copies", "no")
    assert first["estimate"] > 0.5 and first["barred"] == pytest.approx(0.5, abs=0.03)


def test_openings_have_their_true_shares(farm, taught):
    changes = {"cards.field.wheat": 9, "cards.plough": "remove"}
    openings = watched(scenario(2, game=farm, set=changes))["openings"]
    # Of the turns that take a card, two in three take a field.
    truth = {"Field × 2": 4 / 9, "Field + Sheep": 4 / 9, "Sheep × 2": 1 / 9}
    shares = column(openings, "opening")
    assert {name: shares[name] for name in truth} == pytest.approx(truth, abs=0.05)


def test_rhodes_wins_by_war_and_babylon_by_tokens():
    best = watched(scenario(4, "expert"))["dealt_plans"].groupby("dealt")["plan"].first()
    assert (best["rhodes"], best["babylon"]) == ("War", "Progress tokens")


def test_a_restricted_bot_learns_under_its_restriction_before_blue_is_called_dominant(monkeypatch):
    bots, teach = list[Bot](), strategies.taught_against
    monkeypatch.setattr(strategies, "taught_against", lambda *a: bots.append(teach(*a)) or bots[-1])
    rich = scenario(2, "expert", set={"cards.blue.vp": 20, "cards.blue_cat.vp": 20})
    first = watched(rich)["plans"].iloc[0]
    assert (first["plan"], first["dominates"]) == ("Blue cards", "yes")
    (bot,) = bots
    assert bot.restrictions == ["never_blue"] and bot.networks != [rich.bots[0].network_at(2)]
