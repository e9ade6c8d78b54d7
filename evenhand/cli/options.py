"""Each option's flag and help, declared once. Values stay text: the functions parse them."""

from typing import Annotated, Any

import typer


def option(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, show_default=False)


Text = str | None
Texts = list[str] | None

Game = Annotated[
    str, typer.Argument(metavar="GAME", help="A game such as architects, or its folder.")
]
GameFolder = Annotated[Text, option("--game", "DIR", "The game's folder, if it is your own.")]
Players = Annotated[Text, option("--players", "N", "Table sizes: 4, 2-7 or 2,4.")]
Games = Annotated[Text, option("--games", "N", "Games for each table size: 50000, 250k or 1M.")]
Bots = Annotated[
    Text,
    option("--bots", "BOTS", "A name or file for all seats, or one for each. Default: standard."),
]
Panel = Annotated[Text, option("--panel", "BOTS", "Other bots whose verdicts to compare, or none.")]
Deal = Annotated[
    Texts,
    option(
        "--deal",
        "WHAT=A,B",
        "Deal these in every game: wonder=giza,rhodes. giza@1 fixes the seat too. token=science "
        "gives a seat one from the start.",
    ),
]
Rules = Annotated[
    Text,
    option("--rules", "FILE", "All the rules or changes (.toml, .xlsx), or a deck table (.csv)."),
]
With = Annotated[
    Texts,
    option("--with", "NAME", "Changes that ship with the game, before --rules and --set. Repeats."),
]
Set = Annotated[Texts, option("--set", "KEY=VALUE", "Change one key, after --rules. Repeats.")]
Seed = Annotated[Text, option("--seed", "N", "Repeat a study exactly. Default: a new seed.")]
Precision = Annotated[
    Text,
    option("--precision", "PP", "Play until intervals are ± this many percentage points."),
]
Tolerance = Annotated[
    Text, option("--tolerance", "PART", "How far from the fair share is still fair. Default: 10%.")
]
Workers = Annotated[Text, option("--workers", "N", "Threads. Default: one for each core.")]
Cluster = Annotated[
    Text,
    option("--cluster", "ADDRESS", "Play on a Dask scheduler's workers, or start some: local."),
]
Out = Annotated[Text, option("--out", "DIR", "Where to write. Default: a new folder in out/.")]
Overwrite = Annotated[
    bool, option("--overwrite", None, "Replace what an earlier command wrote there.")
]
Json = Annotated[bool, option("--json", None, "Print the tables as one JSON object.")]
TableSize = Annotated[Text, option("--players", "N", "The table size.")]
Quick = Annotated[bool, option("--quick", None, "Fewer games, for a first look in seconds.")]
Thorough = Annotated[bool, option("--thorough", None, "Add searching bots, which take minutes.")]
Check = Annotated[
    bool, option("--check", None, "Exit with 3 if a seat, or anything dealt, is unfair.")
]
Find = Annotated[
    Texts,
    option(
        "--find",
        "WHAT",
        "blowout, closest, longest or shortest; a winner, as seat=1 or as in --deal; loser=NAME; "
        "ending=NAME. Repeats.",
    ),
]

# Options that commands take together, by the functions' names for them.
RULES = {"with_": With, "rules": Rules, "set": Set}
TABLE = {"bots": Bots, "deal": Deal, **RULES, "seed": Seed}
STORED = {"game": GameFolder}
MACHINE = {"workers": Workers, "cluster": Cluster}
OUTPUT = {"out": Out, "overwrite": Overwrite}
STUDY = TABLE | MACHINE | OUTPUT
