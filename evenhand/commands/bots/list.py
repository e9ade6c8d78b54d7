"""`bots list`: a game's bots, their restrictions and their weights."""

import pandas as pd

from evenhand.reports import bots as bots_report
from evenhand.requests.bots import ListRequest
from evenhand.result import Result
from evenhand.sim.registry import find_game
from evenhand.sim.scenarios.bots import bot_names
from evenhand.study import options
from evenhand.study.public import public_command


@public_command(ListRequest)
def list_bots(request: ListRequest) -> Result:
    """List the game's bots and restrictions."""
    found, bots = find_game(request.game), request.bots
    shown = options.bots(found, bot_names(found) if bots is None else bots)
    weights = [
        (bot.name, name, value, found.bots.scripts[bot.script][name].about)
        for bot in shown
        if bot.script
        for name, value in bot.weights_at(found.rules.usual_players).items()
    ]
    tables = {
        "bots": pd.DataFrame([(bot.name, bot.about) for bot in shown], columns=["bot", "about"]),
        "restrictions": pd.DataFrame(
            found.bots.restrictions.items(), columns=["restriction", "about"]
        ),
        "weights": pd.DataFrame(weights, columns=["bot", "weight", "value", "about"]),
    }
    return Result(found.name, tables, bots_report.listing(found, tables, bots is not None))
