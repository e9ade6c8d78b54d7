"""Positions whose best move is known, for trying any bot on."""

import numpy as np

from tests.sim.trajan.table import Table

LAST_QUARTER = 3


def demand_due(quarter, bots="standard"):
    """The quarter ends with this turn. Tray I leads to the forum, where games would save 5 VP."""
    table = Table(bots=bots).trays("B G OPW WYY OP BG").forum("bread games religion")
    table.demand("games games bread").hold("bread")
    table.state["quarter"], table.state["round"], table.state["steps"] = quarter, 3, 10
    return table


def leads_after(table, option, rollouts):
    """Seat 0's final lead in each rollout. Every option meets the same luck."""
    stepper, start, leads = table.stepper, table.state.copy(), []
    for key in range(rollouts):
        stepper.redraw(key)
        table.play(option)
        while not table.state["over"]:
            stepper.apply(stepper.decide())
        leads.append(table.score(0) - table.score(1))
        stepper.packed.match["state"] = start
    return np.array(leads)
