"""The commands under `evenhand bots`."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import options as o
from evenhand.cli.output import carry_out

bots_app = typer.Typer(help="List, rank and train bots.", rich_markup_mode=None)


@bots_app.command("list")
def list_bots(
    game: o.Game,
    bots: Annotated[o.Text, o.option("--bots", "BOTS", "Show these bots' weights.")] = None,
    json: o.Json = False,
) -> None:
    """List a game's bots, or one bot's weights."""
    carry_out(evenhand.bots.list, locals())


@bots_app.command()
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
    deal: o.Deal = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Rank bots, and show their habits beside people's."""
    carry_out(evenhand.bots.ladder, locals())


@bots_app.command()
def train(
    game: o.Game,
    players: o.Players = None,
    games: Annotated[
        o.Text, o.option("--games", "N", "Games for each table size. Default: 3M.")
    ] = None,
    bots: Annotated[
        o.Text, o.option("--bots", "BOT", "The bot to start from. Default: standard.")
    ] = None,
    deal: o.Deal = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
    out: Annotated[
        o.Text, o.option("--out", "PATH", "A .toml file, or a folder for trained.toml.")
    ] = None,
    overwrite: o.Overwrite = False,
    json: o.Json = False,
) -> None:
    """Fit a scripted bot's weights to the rules, and write a bot file."""
    carry_out(evenhand.bots.train, locals())
