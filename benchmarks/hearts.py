"""The yardstick for speed: OpenSpiel's random rollouts of hearts, looping in C++."""

import random
import time
from typing import Any

import pyspiel

DECISIONS_PER_GAME = 60.9
_PASS_DIRECTIONS = 4


def _dealt(game: Any, direction: int, rng: random.Random) -> Any:
    state = game.new_initial_state()
    state.apply_action(direction)
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def games_per_second(games: int) -> float:
    """Rollouts start after the deal, so hearts is not charged for dealing."""
    game, rng, each = pyspiel.load_game("hearts"), random.Random(1), games // _PASS_DIRECTIONS
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=each, seed=1)
    bot = pyspiel.MCTSBot(
        game,
        evaluator,
        uct_c=2,
        max_simulations=1,
        max_memory_mb=100,
        solve=False,
        seed=1,
        verbose=False,
    )
    states = [_dealt(game, direction, rng) for direction in range(_PASS_DIRECTIONS)]
    start = time.perf_counter()
    for state in states:
        bot.mcts_search(state)
    return each * _PASS_DIRECTIONS / (time.perf_counter() - start)
