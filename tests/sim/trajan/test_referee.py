"""The engine plays; the referee follows with the same luck and choices, and must agree."""

import random
import re
import tomllib
from collections import Counter, deque

import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.registry import find_game
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.schema.keys import leaves
from tests.referee.trajan import game as referee
from tests.referee.trajan.changes import changed_rules
from tests.sim.trajan.conservation import check_step
from tests.sim.trajan.decoding import Decoder
from tests.support import RELEASED_TRAJAN, scenario

GAME = find_game("trajan")
PUBLISHED = tomllib.loads(GAME.components.read_text(encoding="utf-8"))


class Transcript:
    """One engine game, written down, and then read back as the referee's table."""

    def __init__(self, stepper, decoder, players):
        self.decisions, state = deque(), stepper.state
        while not state["over"]:
            legal = stepper.moves()
            move = legal[0]
            if len(legal) > 1:
                move = stepper.decide()
                view = {
                    "scores": [stepper.score(seat) for seat in range(players)],
                    "trays": list(map(letters, state["seats"][state["seat"]]["trays"])),
                }
                options = Counter(decoder.option(state, each) for each in legal)
                self.decisions.append((state["seat"], options, view, decoder.option(state, move)))
            stepper.apply(move)
        # A bag keeps what was drawn behind what is left, the latest first.
        self.draws, full = {}, decoder.bags(stepper.packed.rules)
        for pile, (bag, names) in decoder.bags(state).items():
            drawn = bag["pieces"][bag["size"] : full[pile][0]["size"]]
            self.draws[pile] = [names[piece] for piece in drawn]
        self.dealt = [self.draws["bonus"].pop() for _ in range(players)]

    def draw(self, pile, pieces):
        return self.draws[pile].pop()

    def choose(self, seat, options, view):
        engine_seat, engine_options, engine_view, choice = self.decisions.popleft()
        assert (engine_seat, engine_options) == (seat, Counter(options))
        assert engine_view == view
        return choice


def compare(rules, played, games):
    """`rules` is the referee's copy: a plain dict. Returns what the referee saw happen."""
    logs, stepper = play_chunk(played, range(games)), Stepper(played, 0)
    every_seat, decoder, seen = logs.seats.to_dicts(), Decoder(played.rules), Counter()
    for game in logs.games.to_dicts():
        seats = every_seat[game["game"] * played.players :][: played.players]
        stepper.begin(game["game"])
        transcript = Transcript(stepper, decoder, played.players)
        assert transcript.dealt == [seat["bonus_tile"] for seat in seats]
        outcome = referee.play(rules, transcript.dealt, transcript)
        assert not transcript.decisions and not any(transcript.draws.values())
        assert (game["turns"], game["decisions"]) == (outcome.turns, outcome.decisions)
        assert [{s: seat[f"vp_{s}"] for s in GAME.logs.sources} for seat in seats] == outcome.points
        assert [seat["score"] for seat in seats] == outcome.scores
        assert [seat["win_share"] for seat in seats] == outcome.win_shares
        seen += outcome.seen
    return seen


def trajan(*arguments, **options):
    return scenario(*arguments, game="trajan", **options)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_agrees_in_random_games(players):
    compare(PUBLISHED, trajan(players, "random", seed=players), 20)


def test_agrees_in_competent_games_which_fill_ships_and_complete_sets():
    tables = ["standard,standard", "merchant,builder", "merchant,general,senator,builder"]
    seen = Counter()
    for bots in [*tables, "general,general,novice,novice"]:
        seen += compare(PUBLISHED, trajan(len(bots.split(",")), bots), 20)
    ships = {f"full {cargo} ship" for cargo in ("identical", "pairs", "different")}
    others = {"set of three", "set of four", "wild loaded", "double repeat", "rival penalty"}
    assert ships | others | {"wild demand used", "kept tile used", "top of senate"} <= set(seen)


def test_agrees_in_very_long_games_in_which_everything_runs_out():
    played = trajan(2, "random,standard", set={"time_track.2": 200})
    seen = compare(played.rules.to_dict(), played, 2)
    assert {"empty deck", "empty stack", "empty supply", "arch left", "arch returned"} <= set(seen)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_agrees_with_equal_turns_and_starting_pieces_by_seat(players):
    changes = [
        "end_of_game=round",
        "seats.2.cards=2",
        "seats.2.workers=1",
        "seats.1.legionnaires=3",
    ]
    played = trajan(players, "random", set=changes)
    seen = compare(played.rules.to_dict(), played, 6)
    assert {"last lap waited", "starting pieces by seat"} <= set(seen)


@pytest.mark.parametrize("readings", [{}, RELEASED_TRAJAN], ids=["rulebook", "released"])
def test_agrees_on_who_wins_a_tie(readings):
    pays = re.compile(r"vp|(yellow|grey|coloured)$")
    vp = {key: value for key, value in leaves(PUBLISHED) if pays.search(key)}
    no_vp = {key: [0] * len(value) if isinstance(value, list) else 0 for key, value in vp.items()}
    others = {"quarters": 1, "demand_penalties": [0], "senate_track": [0, 0]}
    played = trajan(3, "random", set=readings | no_vp | others)
    seen = compare(played.rules.to_dict(), played, 20)
    assert seen["the tie-breaks differ"]


def generated(seed):
    rng = random.Random(seed)
    rules, players = changed_rules(PUBLISHED, rng), rng.randint(2, 4)
    bots = [rng.choice(["random", "standard", "novice"]) for _ in range(players)]
    return rules, trajan(players, bots, seed, rules)


@pytest.mark.parametrize("block", range(3))
def test_agrees_under_generated_rules(block):
    for seed in range(50 * block, 50 * block + 50):
        compare(*generated(seed), 1)


def test_the_referee_notices_another_rule():
    with pytest.raises(AssertionError):
        compare(PUBLISHED, trajan(4, "random", set={"cards_displayed": 3}), 5)


@pytest.mark.parametrize("seed", range(8))
def test_cards_tiles_markers_and_tokens_are_conserved(seed):
    played = generated(seed)[1] if seed else trajan(3, "random,merchant,builder")
    stepper = Stepper(played, 0)
    for step in stepper.steps():
        check_step(step, stepper.packed.rules)
