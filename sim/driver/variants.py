"""Play a variant beside its baseline, but not the games that its changes cannot touch."""

import numpy as np

from evenhand.sim.driver.playing import Rows, play_games
from evenhand.sim.scenarios.scenario import Scenario


def touched_items(baseline: Scenario, variant: Scenario) -> list[int]:
    """The numbers of the dealt items to which all changes are confined. Empty if they are not."""
    items = baseline.dealt_items
    if variant.bots != baseline.bots or variant.dealt_items != items:
        return []
    if any(bot.networks for bot in baseline.bots):  # it is told every number, dealt or not
        return []
    keys = variant.rules.at(variant.players).changes(baseline.rules.at(baseline.players))
    owners = set(map(baseline.game.experiments.confined_to, keys))
    return [] if None in owners else [n for n, item in enumerate(items) if item in owners]


def play_variant(variant: Scenario, touched: list[int], games: range, before: Rows) -> Rows:
    """The variant's rows, without picks. Untouched games come from the baseline's, `before`."""
    packed = variant.pack(games)
    packed.batch["only_with"] = sum(1 << item for item in touched)
    rows = play_games(variant, games, packed)
    if touched:
        same = ~np.isin(before.seats["dealt"], touched).reshape(len(games), -1).any(axis=1)
        np.copyto(rows.games, before.games, where=same)
        np.copyto(rows.seats, before.seats, where=same.repeat(variant.players))
    return rows._replace(picks=rows.picks[:0])
