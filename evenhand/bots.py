"""The `bots` commands: `list`, `ladder`, `learn` and `train`."""

from evenhand.commands.bots.ladder import ladder
from evenhand.commands.bots.learn import learn
from evenhand.commands.bots.list import list_bots as list
from evenhand.commands.bots.train import train

__all__ = ["ladder", "learn", "list", "train"]
