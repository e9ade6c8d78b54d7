"""The `bots` commands: `list`, `ladder`, `learn` and `train`."""

from evenhand.studies.bots.ladder import ladder
from evenhand.studies.bots.learn import learn
from evenhand.studies.bots.list import list_bots as list
from evenhand.studies.bots.train import train

__all__ = ["ladder", "learn", "list", "train"]
