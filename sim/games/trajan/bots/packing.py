"""Turn a bot's weights into its record."""

from collections.abc import Mapping

from evenhand.sim.games.trajan.bots.records import GLUTS, MOST_HELD
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES
from evenhand.sim.jit import Record


def pack_bot(bot: Record, script: str, weights: Mapping[str, float], rules: Record) -> None:
    for name, value in weights.items():
        bot[name] = value
    bot["liking"] = [
        weights[f"{action}_turn"] + weights[f"favour_{action}"] for action in ACTION_NAMES
    ]
    bot["early_liking"] = [weights[f"{action}_turn_early"] for action in ACTION_NAMES]
    bot["fresh_liking"] = [weights[f"{action}_turn_fresh"] for action in ACTION_NAMES]
    bot["repeat_liking"] = [
        weights[f"{action}_repeat"] + weights[f"favour_{action}"] / 2 for action in ACTION_NAMES
    ]
    bot["lapses"] = [weights.get(f"{action}_lapses", 0) for action in ACTION_NAMES]
    bot["readiness"] = weights["ready"], weights["half_ready"], 0
    bot["tile_in_reach"] = 0, weights["next_tile"]
    for glut in GLUTS:
        bot[f"{glut}_after"] = [weights[f"{glut}_glut"] ** held for held in range(MOST_HELD + 1)]
