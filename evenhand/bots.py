"""The `bots` commands: `list`, `ladder` and `train`."""

from evenhand.studies.ranking_bots import ladder
from evenhand.studies.ranking_bots import list_bots as list
from evenhand.studies.training_bots import train

__all__ = ["ladder", "list", "train"]
