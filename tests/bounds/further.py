"""The ways of playing that every game's bounds checks share, beyond plain games."""

from dataclasses import replace

import numpy as np

from evenhand.experiments.learning.training_run import practice_table
from evenhand.sim.driver.experiments import Arm, Window, choices, grants
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.scenarios.bots import load_bot
from evenhand.sim.scenarios.scenario import Fixed
from evenhand.sim.training import replica, self_play
from evenhand.sim.training.practice import Practice


def branch_deal_and_learn(played, turn):
    items = list(played.supply)[-2:]
    branched = [choices(played, Window(1, 5), range(1))]
    branched += [grants(played, turn, items, [Arm(g) for g in range(1 << len(items))], range(1))]
    assert not any(((shares < 0) | (shares > 1)).any() for shares in branched)

    gifted = play_chunk(replace(played, gifts=[Fixed(item, 1) for item in items]), range(1))
    assert gifted.picks["item"].to_list()[: len(items)] == items

    start = load_bot(played.game, "expert").network_at(played.players)
    practice = Practice([practice_table(played)], 0, 0)
    first = self_play.first_network(practice.tables, practice.history(), start)
    practice.seat(first)
    tables = replica.pack_tables(*practice.round(0), range(1))
    hyper = self_play.Schedule(steps_per_update=1).at(0.5)
    start = self_play.start_of(tables, self_play.parameters_of(played.game, first), hyper)
    assert np.isfinite(replica.train_replica(start, range(1)).added).all()
