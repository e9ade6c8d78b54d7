"""The commands. Each passes its arguments, by name, to the function of the same name."""

from typing import Annotated

import typer

import evenhand
from evenhand.cli import options as o
from evenhand.cli.bot_commands import bots_app
from evenhand.cli.declaring import command

app = typer.Typer(
    help="Board game balance from millions of simulated games.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {evenhand.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the release."),
    ] = False,
) -> None:
    pass


@command(app, "balance", o.STUDY)
def balance(
    game: o.Game,
    players: o.Players = None,
    games: o.Games = None,
    quick: o.Quick = False,
    thorough: o.Thorough = False,
    check: o.Check = False,
    check_tokens: Annotated[
        bool, o.option("--check-tokens", None, "As --check, for tokens too.")
    ] = False,
    brief: Annotated[
        bool, o.option("--brief", None, "Also search for a fix, and write brief.html.")
    ] = False,
    panel: o.Panel = None,
    tolerance: o.Tolerance = None,
) -> None:
    """Play every table size, give the verdict, write a report."""


@command(app, "simulate", o.STUDY)
def simulate(
    game: o.Game,
    players: o.TableSize = None,
    games: o.Games = None,
    precision: o.Precision = None,
    tolerance: o.Tolerance = None,
) -> None:
    """Play games into a run folder of Parquet logs."""


@command(app, "resume", o.STORED, o.MACHINE)
def resume(
    run: Annotated[
        str, typer.Argument(metavar="OUT", help="The --out of the command that stopped.")
    ],
    games: Annotated[
        o.Text, o.option("--games", "N", "A run's games in all. Default: as first planned.")
    ] = None,
    precision: o.Precision = None,
    tolerance: o.Tolerance = None,
) -> None:
    """Finish a study, training or run that was stopped, or extend a run."""


@command(app, "report", o.STORED, o.MACHINE, o.OUTPUT)
def report(
    runs: Annotated[list[str], typer.Argument(metavar="RUN...", help="Folders from simulate.")],
    tolerance: o.Tolerance = None,
    out: Annotated[
        o.Text, o.option("--out", "DIR", "Where to write. Default: the run's folder.")
    ] = None,
) -> None:
    """Analyse run folders, and write a report."""


# Unknown options pass, so that -1 reaches our own check.
@command(
    app, "replay", o.STORED, o.TABLE, o.MACHINE, context_settings={"ignore_unknown_options": True}
)
def replay(
    run: Annotated[
        str, typer.Argument(metavar="RUN", help="A folder from simulate or play, or a game.")
    ],
    number: Annotated[
        o.Text, typer.Argument(metavar="[N]", help="A game's number, from 0.")
    ] = None,
    find: o.Find = None,
    why: Annotated[
        bool, o.option("--why", None, "Show how each bot ranked its options, and expert's view.")
    ] = False,
    html: Annotated[
        o.Text, o.option("--html", "FILE", "Also write a page that steps through the game.")
    ] = None,
    overwrite: o.Overwrite = False,
    players: o.TableSize = None,
    games: Annotated[o.Text, o.option("--games", "N", "How many games to look through.")] = None,
) -> None:
    """Show one game, move by move: by its number, or found by what happens in it."""


@command(app, "play", {"deal": o.Deal, **o.RULES, "seed": o.Seed, "workers": o.Workers}, o.OUTPUT)
def play(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A game, or a saved one's folder.")],
    game_folder: o.GameFolder = None,
    players: o.TableSize = None,
    seat: Annotated[
        o.Text, o.option("--seat", "N,N", "The seats that people take. Default: 1.")
    ] = None,
    bots: Annotated[
        o.Text, o.option("--bots", "BOTS", "One for all other seats, or one for each, in order.")
    ] = None,
) -> None:
    """Play a game yourself against bots, with hints."""


@command(app, "rules", o.RULES)
def rules(
    game: o.Game,
    players: Annotated[
        o.Text, o.option("--players", "N", "Check that the rules can seat this many.")
    ] = None,
    export: Annotated[
        o.Text, o.option("--export", "FILE", "Write them all for editing, as .toml or .xlsx.")
    ] = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Show and check the rules, or export them for editing."""


@command(app, "whatif", o.STUDY)
def whatif(
    game: o.Game,
    try_: Annotated[
        o.Texts,
        o.option(
            "--try",
            "KEY=VALUE",
            "One variant; quote several changes together. KEY=1,3 and KEY=0..4 sweep, and "
            '"NAME: KEY=VALUE" names it. Repeats.',
        ),
    ] = None,
    variant: Annotated[
        o.Texts, o.option("--variant", "FILE", "One variant, as a rules file. Repeats.")
    ] = None,
    players: o.Players = None,
    games: o.Games = None,
    precision: o.Precision = None,
    retrain: Annotated[
        bool, o.option("--retrain", None, "Train the bot on each side's rules first.")
    ] = False,
    tokens: Annotated[
        bool, o.option("--tokens", None, "Price the tokens even if no variant changes one.")
    ] = False,
    tolerance: o.Tolerance = None,
) -> None:
    """Compare variants with the baseline, on the same games."""


@command(app, "compare", {"bots": o.Bots, "seed": o.Seed}, o.MACHINE, o.OUTPUT)
def compare(
    game: o.Game,
    versions: Annotated[
        list[str],
        typer.Argument(
            metavar="VERSION...",
            help="Rules files, folders from simulate or balance, or the word published.",
        ),
    ],
    players: o.Players = None,
    games: o.Games = None,
    tolerance: o.Tolerance = None,
) -> None:
    """Set drafts side by side: what changed, and what that did."""


@command(app, "worth", o.STUDY)
def worth(
    game: o.Game,
    players: o.Players = None,
    games: Annotated[o.Text, o.option("--games", "N", "Games for each experiment.")] = None,
    precision: o.Precision = None,
) -> None:
    """Price each pick, combination, power and seat by experiment."""


@command(app, "tune", o.STUDY)
def tune(
    game: o.Game,
    players: o.Players = None,
    games: Annotated[o.Text, o.option("--games", "N", "Scales every step. Default: 200k.")] = None,
    knob: Annotated[
        o.Texts,
        o.option(
            "--knob",
            "KEY",
            "A number or switch that it may edit; * is any name. Repeats. Default: stage VP "
            "and seats' VP.",
        ),
    ] = None,
    lock: Annotated[
        o.Texts,
        o.option("--lock", "KEY", "What it must leave alone, such as wonders.giza. Repeats."),
    ] = None,
    goal: Annotated[
        o.Text,
        o.option(
            "--goal",
            "WHAT",
            "What must end up fair: wonders,seats,tokens. Default: the first two, and tokens if a "
            "knob is a token's.",
        ),
    ] = None,
    also_for: Annotated[
        o.Text, o.option("--also-for", "BOTS", "Further bots for which it must be fair.")
    ] = None,
    max_edits: Annotated[
        o.Text, o.option("--max-edits", "N", "The most keys to change. Default: 8.")
    ] = None,
    patch: Annotated[
        o.Text, o.option("--patch", "FILE", "Where to write the best patch. Default: in --out.")
    ] = None,
    panel: Annotated[
        o.Text, o.option("--panel", "BOTS", "Bots to confirm with. Default: a style, and expert.")
    ] = None,
    tolerance: o.Tolerance = None,
) -> None:
    """Find the smallest patch that balances the game."""


@command(app, "plays", o.RULES, o.MACHINE, o.OUTPUT)
def plays(
    game: o.Game,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="BG Stats, BoardGameGeek XML or spreadsheets."),
    ],
    games: Annotated[
        o.Text, o.option("--games", "N", "Games for each different table. Default: up to 10k.")
    ] = None,
    bots: o.Bots = None,
    seed: o.Seed = None,
) -> None:
    """Set logs of real plays beside simulations of the same tables."""


@command(app, "new")
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The folder to write.")],
) -> None:
    """Write a small working game, to make your own from."""


@command(app, "check", o.RULES)
def check(game: o.Game) -> None:
    """Run the checks that every game must pass."""


app.add_typer(bots_app, name="bots")
