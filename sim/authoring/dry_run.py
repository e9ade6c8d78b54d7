"""A few games of random moves, uncompiled. They show a game's scale, and most faults in it."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.scale import Scale
from evenhand.sim.jit import Record

_FEWEST_GAMES, _MOST_GAMES, _ENOUGH_MOVES = 10, 40, 3000
# As shares of the spread of scores: a close margin, and a step in pricing VP. `_REWARD` is what a
# lead of one spread adds to a learning bot's reward, in which a win is 1.
_CLOSE, _STEP, _REWARD = 0.6, 1 / 12, 0.2
# With two players the reward can be almost all for winning. With more, a seat that cannot win
# would then have no reason to stop a leader.
_DUEL_REWARD = 0.03
# One unit of `Scale.cost` is this many moves made, or this many listed, by one seat.
_MOVES_A_COST, _LISTED_A_COST, _LEAST_COST = 50, 2000, 0.25
# The reward for a lead of one spread, if that is the whole reward.
_POINTS_REWARD = 0.5
# Learning and adapting take so many moves: about 280 and 30 seconds of one core.
_LEARNING_MOVES, _ADAPTING_MOVES = 280_000_000, 30_000_000
# A move counts as more than one beyond so many features, where a listed move is worth several;
# and starting a game costs each seat a few moves.
_FEATURES_A_MOVE, _FEATURES_A_LISTED, _STARTING_MOVES = 600, 28, 3
# The entropy bonus at one decision a seat. It falls with their square root, within limits.
_EXPLORATION, _LEAST_EXPLORATION, _MOST_EXPLORATION = 0.14, 0.03, 0.1


class RandomStep(NamedTuple):
    before: Record
    move: int
    after: Record
    # How many moves were legal, and one of them that was not made if there is any.
    legal_moves: int
    other: int


def random_games(
    uncompiled: UncompiledGame, most_games: int, enough_moves: int
) -> Iterator[list[RandomStep]]:
    chooser, other_chooser, made = random.Random(0), random.Random(1), 0
    for number in range(most_games):
        state, steps = uncompiled.start(uncompiled.deal(number), number), []
        while not state["over"]:
            moves = uncompiled.moves(state)
            legal_moves, move = len(moves), chooser.choice(moves)
            moves.remove(move)
            other = other_chooser.choice(moves or [move])
            after = uncompiled.after(state, move)
            steps.append(RandomStep(state, move, after, legal_moves, other))
            state = after
        yield steps
        made += len(steps)
        if made >= enough_moves:
            return


def rounded(number: float) -> int:
    """Round to one significant digit, but to no less than 1."""
    return max(1, int(float(f"{number:.1g}")))


def measure_scale(game: AuthoredGame, spec: RulesSpec) -> Scale:
    players = game.declared.usual_players
    uncompiled = UncompiledGame(spec, game.published, players)
    with game.naming_lines():
        games = list(random_games(uncompiled, _MOST_GAMES, _ENOUGH_MOVES))
        scores = np.array([uncompiled.scores(steps[-1].after) for steps in games], float)

    listed = [step.legal_moves for steps in games for step in steps]
    moves_a_seat, listed_a_seat = len(listed) / scores.size, sum(listed) / scores.size
    cost = max(_LEAST_COST, moves_a_seat / _MOVES_A_COST, listed_a_seat / _LISTED_A_COST)

    # The spread is the standard deviation of a seat's lead over its average rival.
    leads = (scores - scores.mean(axis=1, keepdims=True)) * players / (players - 1)
    spread = float(np.sqrt(np.mean(leads**2))) or 1.0
    # The greatest common divisor of all leads. With few games, one could arise by chance.
    unit = 1
    if len(games) >= _FEWEST_GAMES:
        unit = int(np.gcd.reduce(np.diff(scores).astype(int), axis=None)) or 1
    features = game.observation.view_entries + _FEATURES_A_LISTED * listed_a_seat / moves_a_seat
    effort = moves_a_seat * max(1, features / _FEATURES_A_MOVE) + _STARTING_MOVES
    exploration = _EXPLORATION / moves_a_seat**0.5
    reward = _REWARD if game.player_counts[-1] > 2 else _DUEL_REWARD
    for_points = game.declared.plays_for_points
    return Scale(
        cost=cost,
        usual_games=rounded(Scale.usual_games / max(1, cost / 2)),
        adapting_seats=round(_ADAPTING_MOVES / effort),
        learning_seats=round(_LEARNING_MOVES / effort),
        exploration=min(max(_LEAST_EXPLORATION, exploration), _MOST_EXPLORATION),
        close_margin=_CLOSE * spread,
        vp_step=unit * rounded(_STEP * spread / unit),
        reward_per_win=0 if for_points else 1,
        reward_per_vp=(_POINTS_REWARD if for_points else reward) / spread,
    )
