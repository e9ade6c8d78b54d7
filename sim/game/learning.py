"""The part of a game for bots that teach themselves: its features, and how they are learned."""

from dataclasses import dataclass

from evenhand.sim.core.network.features import Fields


@dataclass(kw_only=True)
class LearningSpec:
    # Every feature that the engine's `observe` functions list. None if the game has no such bots.
    fields: Fields | None = None
    # Keys that practice varies beside the knobs and switches; * stands for any name.
    also_varied: tuple[str, ...] = ()
    # Starting VP up to this, either way, need no practice: a network reads them from the scores.
    plain_head_start: int = 0
    # Whether some seat can know what another does not. Only then can it pay to mix moves.
    has_secrets: bool = True
    # The weight of a log barrier, which makes a bot keep trying moves that it has given up, so that
    # it does not settle too soon. It slows learning.
    log_barrier: float = 0
    # How far a move is judged by what followed it, and not by the next estimate.
    td_lambda: float = 0.7
    # A network learns its chances to win while it still tries poor moves, so they are too even.
    # They are raised to the power 1 + sharpening * rivals, counting at most three rivals.
    sharpening: float = 0.035
    # The default for `bots learn`.
    minutes: float = 3
    # A digest that changes whenever an author edits the game, to show that a network is stale.
    edition: int = 0
