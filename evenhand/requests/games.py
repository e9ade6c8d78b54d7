"""The commands that show, start or check a game."""

from dataclasses import dataclass
from typing import Annotated

from evenhand.requests.common import GameRequest, Overwrite, Place, Players, Progress, RulesOptions
from evenhand.requests.fields import Option, Request


@dataclass(frozen=True, kw_only=True)
class RulesRequest(GameRequest, RulesOptions):
    """Show and check the rules, or export them for editing."""

    command = "rules"

    players: Annotated[Players, Option("Check that the rules can seat this many.", "N")] = None
    export: Annotated[
        Place | None,
        Option(
            "Write them all as .toml or .xlsx, or a game's card sheet as .csv or .tsv.",
            "FILE",
        ),
    ] = None
    overwrite: Overwrite = False


@dataclass(frozen=True)
class NewRequest(Request):
    """Write a small working game, to make your own from."""

    command = "new"

    name: Annotated[Place, Option("The folder to write. Its last part names the game.", "NAME")]


@dataclass(frozen=True, kw_only=True)
class CheckRequest(GameRequest, RulesOptions):
    """Run the checks that every game must pass."""

    command = "check"

    progress: Progress = True
