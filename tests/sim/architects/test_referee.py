"""The engine plays; the referee follows with the same luck and choices, and must agree."""

import random
import tomllib
from collections import Counter

import pytest

from evenhand import load_rules
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from tests.referee.architects import game as referee
from tests.referee.architects import inventions as language
from tests.referee.architects.changes import changed_rules
from tests.referee.architects.inventions import with_expansion, with_inventions
from tests.sim.architects.decoding import Decoder
from tests.sim.architects.transcript import Transcript, assert_same_view
from tests.support import scenario

GAME = find_game("architects")
PUBLISHED = tomllib.loads(GAME.components.read_text(encoding="utf-8"))


def compare(rules, played, games):
    """`rules` is the referee's copy: a plain dict. Returns the referee's outcomes."""
    logs, stepper = play_chunk(played, range(games)), Stepper(played, 0)
    every_seat, decoder, outcomes = logs.seats.to_dicts(), Decoder(played.rules), []
    for game in logs.games.to_dicts():
        seats = every_seat[game["game"] * played.players :][: played.players]
        stepper.begin(game["game"])
        transcript = Transcript(stepper, decoder, played.players)
        outcome = referee.play(rules, [seat["wonder"] for seat in seats], transcript)
        assert_same_view(transcript.last_view, outcome.view)
        assert not transcript.unread()
        for measure in ("turns", "decisions", "battles", "ending"):
            assert game[measure] == getattr(outcome, measure), measure
        assert [seat["win_share"] for seat in seats] == pytest.approx(outcome.win_shares)
        for seat, player, points in zip(seats, outcome.players, outcome.points, strict=True):
            compare_seat(seat, player, points)
        outcomes.append(outcome)
    return outcomes


def compare_seat(logged, player, points):
    def counts(prefix):
        return Counter(
            {k.removeprefix(prefix): n for k, n in logged.items() if k.startswith(prefix)}
        )

    assert counts("vp_") == Counter(points)
    assert logged["score"] == sum(points.values())
    assert (counts("token_"), counts("medal_")) == (Counter(player.tokens), Counter(player.medals))
    for measure in ("turns", "cards_taken", "centre_cards_taken"):
        assert logged[measure] == getattr(player, measure), measure


@pytest.mark.parametrize("bots", ["random", "standard"])
@pytest.mark.parametrize("players", range(2, 8))
def test_agrees_under_the_published_rules(players, bots):
    compare(PUBLISHED, scenario(players, bots, seed=players), 25)


@pytest.mark.parametrize("force", [True, False])
@pytest.mark.parametrize("gold", ["free", "missing_only"])
def test_agrees_under_the_switches_with_tokens_that_bend_payments(force, gold):
    changes = {"tokens_force_build": force, "gold_spending": gold, "end_of_game": "round"}
    changes |= {"tokens.economy.copies": 8, "tokens.engineering.copies": 6}
    played = scenario(3, "random,random,scientist", set=changes)
    compare(played.rules.to_dict(), played, 50)


@pytest.mark.parametrize("block", range(5))
def test_agrees_under_generated_rules(block):
    for seed in range(50 * block, 50 * block + 50):
        rng = random.Random(seed)
        rules = changed_rules(PUBLISHED, rng)
        players = rng.randint(2, 7)
        bots = [rng.choice(["random", "random", "standard", "greedy"]) for _ in range(players)]
        compare(rules, scenario(players, bots, seed, rules), 1)


@pytest.mark.parametrize("players", range(2, 8))
def test_agrees_under_medals(players):
    rules, middle = with_expansion(PUBLISHED), {"open_medals": 2 * (players % 2)}
    shipped = load_rules("architects", set=middle, with_="medals")
    bots = (["random", "standard"] * players)[:players]
    outcomes = compare(rules | middle, scenario(players, bots, players, shipped), 15)
    assert any(player.medals for outcome in outcomes for player in outcome.players)


def invented(seed):
    """The referee's rules, and a scenario under them."""
    rng = random.Random(seed)
    start = rng.choice([PUBLISHED, with_expansion(PUBLISHED), changed_rules(PUBLISHED, rng)])
    rules, players = with_inventions(start, rng), 2 + seed % 6
    bots = [rng.choice(["random", "random", "standard", "greedy"]) for _ in range(players)]
    return rules, scenario(players, bots, seed, rules)


def test_agrees_under_generated_abilities_of_every_sort():
    outcomes = [outcome for seed in range(90) for outcome in compare(*invented(seed), 1)]
    acted = [event[1] for outcome in outcomes for event in outcome.events if event[0] == "acted"]
    invented_ones = [ability for ability in acted if ability.name]

    def reached(key):
        return {getattr(ability, key) for ability in invented_ones}

    assert reached("kind") == set(language.KINDS)
    assert reached("when") == set(language.TRIGGERS)
    assert reached("do") == {*language.ACTIONS, *language.STANDING}
    assert reached("source") == set(language.SOURCES)
    assert reached("whom") == {*language.OTHERS, "self"}
    counts = reached("per").union(*(ability.needs for ability in invented_ones))
    # A wonder is finished only as the game ends, so that count has a test of its own.
    assert counts >= {*language.CARD_COUNTS, *language.OTHER_COUNTS, "battle_tokens"} - {"finished"}


def on_seat_1(**abilities):
    return PUBLISHED | {"seats": {"1": {"abilities": abilities}}}


def gain(when, card, amount=20):
    return {"when": when, "do": "gain_card", "card": card, "amount": amount}


RESHUFFLE = {"empty_centre": "reshuffle"}
BREEDING = {"blue": {"colour": "blue", "abilities": {"more": gain("gained", "blue", 1)}}}
RARE_EVENTS = {
    ("cut short", "abilities"): PUBLISHED | {"cards": PUBLISHED["cards"] | BREEDING},
    ("cut short", "new cards"): on_seat_1(**dict.fromkeys("abcde", gain("turn_start", "blue"))),
    ("cut short", "turns"): on_seat_1(
        again={"when": "turn_start", "do": "extra_turn"}, drop={"when": "take", "do": "discard"}
    )
    | RESHUFFLE,
    ("reshuffle", "of too many"): on_seat_1(
        **dict.fromkeys("abcdefghijklm", gain("turn_start", "red_horn"))
    )
    | RESHUFFLE
    | {"centre": {}},
    ("horns", "silent"): on_seat_1(
        keep={"when": "always", "do": "keep_horned"},
        gift={"when": "battle_won", "do": "give", "of": "horned"},
        more=gain("turn_start", "red_horn", 1),
    ),
}


@pytest.mark.parametrize("event", RARE_EVENTS, ids=" ".join)
def test_agrees_where_generated_abilities_seldom_reach(event):
    rules = RARE_EVENTS[event]
    assert event in compare(rules, scenario(2, "random", rules=rules), 1)[0].events


def test_agrees_on_abilities_that_count_a_finished_wonder():
    rules = on_seat_1(
        last={"when": "build", "do": "draw", "per": "finished"},
        crown={"when": "always", "do": "shields", "amount": 9, "needs": {"finished": 1}},
    ) | {"end_of_game": "round"}
    outcomes = compare(rules, scenario(2, "random", rules=rules), 6)
    assert any(outcome.players[0].finished for outcome in outcomes)


def test_the_referee_notices_another_order_of_abilities():
    def rules(first, second):
        count = {"when": "build", "do": "vp", "per": "blue"}
        return on_seat_1(**{first: gain("build", "blue", 1), second: count})

    with pytest.raises(AssertionError, match="scores"):
        compare(rules("a", "b"), scenario(2, "random", rules=rules("b", "a")), 1)


def test_the_referee_notices_another_rule():
    with pytest.raises(AssertionError):
        compare(PUBLISHED, scenario(4, "random", set={"gold_spending": "missing_only"}), 20)
