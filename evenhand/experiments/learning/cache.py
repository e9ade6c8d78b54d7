"""Keep networks in the cache. Their seeds follow from the rules, so every study can share them."""

from collections.abc import Callable

from evenhand import __version__
from evenhand.execution.batches import key_of
from evenhand.execution.executor import Executor
from evenhand.execution.stored_values import decode, encode
from evenhand.experiments.learning.training_run import Trained, TrainingRun
from evenhand.sim.base import cache
from evenhand.sim.base.cache import cache_root
from evenhand.sim.base.digests import digest
from evenhand.sim.core.network.self_play import self_play_batch
from evenhand.sim.game import GameSpec
from evenhand.sim.jit.fingerprint import machine_code_digest
from evenhand.sim.training import self_play


def kept(game: GameSpec, plan: object, learn: Callable[[], Trained]) -> Trained:
    """The result of `learn`, which `plan` and the game must fix."""
    code = machine_code_digest(game.rules.program, [self_play_batch], frozenset())
    learner = __version__, self_play.VERSION, code
    key = digest(learner, key_of("learned", plan, game.learning.edition, game.scale))
    path = cache_root() / game.name / f"learned-{key}.network"
    if data := cache.read(path):
        trained: Trained = decode(data)
    else:
        trained = learn()
        cache.write(path, encode(trained))
    return trained


def trained_once(executor: Executor, label: str, run: TrainingRun) -> Trained:
    return kept(run.game, run, lambda: run.train(executor, f"{label} (once only)"))
