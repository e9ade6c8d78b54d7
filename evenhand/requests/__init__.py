"""Each command's options, as a dataclass: its request.

A field is all that an option needs. The flag, its help, the Python keyword, its type check and its
place in a report's command line all follow from it. Values stay as they were typed, and
study/options.py parses them. These modules import no heavy library, so that `--help` is quick.
"""

from evenhand.requests import bots, games, runs, studies
from evenhand.requests.fields import Request

# In the order of `--help`.
_ALL: list[type[Request]] = [
    studies.BalanceRequest,
    runs.SimulateRequest,
    runs.ResumeRequest,
    runs.ReportRequest,
    runs.ReplayRequest,
    runs.PlayRequest,
    games.RulesRequest,
    studies.WhatifRequest,
    studies.CompareRequest,
    studies.WorthRequest,
    studies.TuneRequest,
    studies.PlaysRequest,
    games.NewRequest,
    games.CheckRequest,
    bots.ListRequest,
    bots.LadderRequest,
    bots.TrainRequest,
    bots.LearnRequest,
]
REQUESTS = {kind.command: kind for kind in _ALL}
