"""How much work a declared game is, and how large its scores are, by a pilot's measure."""

from functools import cached_property

from evenhand.sim.authoring import dry_run as pilot
from evenhand.sim.authoring.components import SEATS
from evenhand.sim.authoring.packing import Packing
from evenhand.sim.authoring.trials import Trials
from evenhand.sim.game.faults import naming_lines
from evenhand.sim.schema.keys import leaves, split_key

# Of the spread of scores: a close margin, a step in pricing them, and what a spread adds to a win.
_CLOSE, _STEP, _REWARD = 0.6, 1 / 12, 0.2
# With two players only the win need count. With more, a seat that cannot win would have no reason
# to stop a leader.
_DUEL_REWARD = 0.03
# Moves that are made, or else that are listed, in one unit of cost.
_MOVES_A_COST, _LISTED_A_COST, _LEAST_COST = 50, 2000, 0.25
_USUAL_GAMES, _KNOB_STEPS = 100_000, 20
_LEARNING_MOVES, _ADAPTING_MOVES = 40_000_000, 15_000_000


def _round(number: float) -> int:
    """To one significant digit, and at least 1."""
    return max(1, int(float(f"{number:.1g}")))


class Scale(Packing):
    @cached_property
    def _measures(self) -> pilot.Measures:
        packed = self.pack_rules(self._published, self.usual_players, None)
        with naming_lines(self):
            return pilot.measure(Trials(self, packed, len(self.dealt_items(self._published))))

    @cached_property
    def cost(self) -> float:  # type: ignore[override]
        made, listed, *_ = self._measures
        return max(_LEAST_COST, made / _MOVES_A_COST, listed / _LISTED_A_COST)

    @cached_property
    def usual_games(self) -> int:  # type: ignore[override]
        return _round(_USUAL_GAMES / max(1, self.cost / 2))

    @cached_property
    def learning_seats(self) -> int:  # type: ignore[override]
        return round(_LEARNING_MOVES / self._measures.moves_a_seat)

    @cached_property
    def adapting_seats(self) -> int:  # type: ignore[override]
        return round(_ADAPTING_MOVES / self._measures.moves_a_seat)

    @cached_property
    def close_margin(self) -> float:  # type: ignore[override]
        return _CLOSE * self._measures.spread

    @cached_property
    def reward_per_vp(self) -> float:  # type: ignore[override]
        return (_REWARD if self.player_counts[-1] > 2 else _DUEL_REWARD) / self._measures.spread

    @cached_property
    def vp_step(self) -> int:  # type: ignore[override]
        grain = self._measures.grain
        return grain * _round(_STEP * self._measures.spread / grain)

    def knob_step(self, key: str) -> int:
        """By the largest value that the key has in any entry."""
        first, *_, last = [*split_key(key)] * 2
        alike = (v for k, v in leaves(self._tree) if type(v) is int and split_key(k)[-1] == last)
        largest = max(map(abs, alike), default=0)
        return self.vp_step if first == SEATS else _round(largest / _KNOB_STEPS)
