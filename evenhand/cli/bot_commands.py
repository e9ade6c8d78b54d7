"""The commands under `evenhand bots`."""

from typing import Annotated

import typer

from evenhand.cli import options as o
from evenhand.cli.declaring import command

bots_app = typer.Typer(help="List, rank, train and teach bots.", rich_markup_mode=None)


@command(bots_app, "bots.list")
def list_bots(
    game: o.Game,
    bots: Annotated[o.Text, o.option("--bots", "BOTS", "Show these bots' weights.")] = None,
) -> None:
    """List a game's bots, or one bot's weights."""


@command(bots_app, "bots.ladder", o.STUDY)
def ladder(
    game: o.Game,
    players: o.Players = None,
    games: Annotated[
        o.Text, o.option("--games", "N", "Games for each match. Default: 20k.")
    ] = None,
    bots: Annotated[
        o.Text, o.option("--bots", "BOTS", "Names or files to rank. Default: all.")
    ] = None,
    against: Annotated[
        o.Text, o.option("--against", "BOTS", "Whom each faces. Default: random,greedy,standard.")
    ] = None,
    budgets: Annotated[
        o.Text, o.option("--budgets", "N,N", "Search budgets to try, or none.")
    ] = None,
    search_games: Annotated[
        o.Text,
        o.option("--search-games", "N", "Games for a searching bot. Default: 2% of --games."),
    ] = None,
) -> None:
    """Rank bots, and show their habits beside people's."""


@command(bots_app, "bots.train", o.STUDY)
def train(
    game: o.Game,
    players: o.Players = None,
    games: Annotated[
        o.Text, o.option("--games", "N", "Games for each table size. Default: 3M.")
    ] = None,
    bots: Annotated[
        o.Text, o.option("--bots", "BOT", "The bot to start from. Default: standard.")
    ] = None,
    out: Annotated[
        o.Text, o.option("--out", "PATH", "A .toml file, or a folder for trained.toml.")
    ] = None,
) -> None:
    """Fit a scripted bot's weights to the rules, and write a bot file."""


@command(bots_app, "bots.learn", {"deal": o.Deal, **o.RULES, "seed": o.Seed}, o.MACHINE, o.OUTPUT)
def learn(
    game: o.Game,
    players: o.Players = None,
    minutes: Annotated[
        o.Text, o.option("--minutes", "N", "How long to learn. Default: a few, by the game.")
    ] = None,
    games: Annotated[
        o.Text, o.option("--games", "N", "Or else the games to learn from, which repeats exactly.")
    ] = None,
    from_: Annotated[
        o.Text, o.option("--from", "BOT", "A learned bot to go on from, such as expert.")
    ] = None,
    against: Annotated[
        o.Text, o.option("--against", "BOT", "A fixed bot to learn to beat. Default: itself.")
    ] = None,
    out: Annotated[o.Text, o.option("--out", "FILE", "The bot file to write.")] = None,
) -> None:
    """Let a bot teach itself the rules, and write a bot file."""
