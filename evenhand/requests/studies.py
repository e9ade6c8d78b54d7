"""The commands that play games to answer a question, and write a report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from evenhand.requests.common import (
    Bots,
    Count,
    Names,
    Place,
    Players,
    Precision,
    StudyRequest,
    Tolerance,
)
from evenhand.requests.fields import Option

if TYPE_CHECKING:
    from evenhand.result import RunSource
    from evenhand.sim.registry import GameSource
    from evenhand.sim.rules.ruleset import RulesSource

DEFAULT_EDITS = 8


@dataclass(frozen=True, kw_only=True)
class BalanceRequest(StudyRequest):
    """Play every table size, give the verdict, and write a report."""

    command = "balance"

    players: Annotated[Players, Option("Table sizes: 4, 2-7 or 2,4. Default: all.", "N")] = None
    games: Annotated[
        Count | None,
        Option("Games for each table size: 50000, 250k or 1M. Default: as verdicts need.", "N"),
    ] = None
    quick: Annotated[bool, Option("A tenth of the usual games, for a first look.")] = False
    thorough: Annotated[bool, Option("Add searching bots, which take minutes.")] = False
    check: Annotated[bool, Option("Exit with 3 if the answer is no, or games were too few.")] = (
        False
    )
    check_tokens: Annotated[bool, Option("The same as --check.")] = False
    brief: Annotated[bool, Option("Also search for a fix, and write brief.html.")] = False
    panel: Annotated[
        Bots | None,
        Option(
            "Other bots whose verdicts to compare, or none. Default: the game's styles and expert, "
            "if the main bot is standard.",
            "BOTS",
            names_files=True,
        ),
    ] = None
    tolerance: Tolerance = None


@dataclass(frozen=True, kw_only=True)
class WhatifRequest(StudyRequest):
    """Compare variants with the baseline, on the same games."""

    command = "whatif"

    try_: Annotated[
        "str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None",
        Option(
            "One variant; quote several changes together. KEY=1,3 and KEY=0..4 sweep, and "
            '"NAME: KEY=VALUE" names it.',
            "KEY=VALUE",
            repeats=True,
        ),
    ] = None
    variant: Annotated[
        "RulesSource | Sequence[RulesSource]",
        Option("One variant, as a rules file.", "FILE", repeats=True, names_files=True),
    ] = None
    games: Annotated[Count | None, Option("Games for each table size and variant.", "N")] = None
    precision: Precision = None
    retrain: Annotated[bool, Option("First train a bot of its own on each side's rules.")] = False
    tokens: Annotated[
        bool, Option("Price the tokens, or other picks, even if no variant changes one.")
    ] = False
    panel: Annotated[
        Bots | None,
        Option(
            "expert, to confirm the best variant, or none. Default: expert, if it ships.", "BOT"
        ),
    ] = None
    tolerance: Tolerance = None


@dataclass(frozen=True, kw_only=True)
class WorthRequest(StudyRequest):
    """Price each pick, combination, power and seat by experiment."""

    command = "worth"

    games: Annotated[Count | None, Option("Games for each experiment.", "N")] = None
    precision: Precision = None


@dataclass(frozen=True, kw_only=True)
class TuneRequest(StudyRequest):
    """Find the smallest patch that balances the game."""

    command = "tune"

    games: Annotated[Count | None, Option("Scales every step of the search.", "N")] = None
    knob: Annotated[
        Names,
        Option(
            "A number or switch that it may edit; * is any name. Default: the game's own.",
            "KEY",
            repeats=True,
        ),
    ] = None
    lock: Annotated[
        Names, Option("What it must leave alone, such as wonders.giza.", "KEY", repeats=True)
    ] = None
    goal: Annotated[
        Names,
        Option(
            "What must end up fair: wonders,seats,tokens, or cards. Default: the first two, and "
            "tokens if a knob is a token's; cards if every knob is a card's cost.",
            "WHAT",
        ),
    ] = None
    also_for: Annotated[
        Bots | None,
        Option(
            "Further bots for which it must be fair, or none. Default: expert, if the main bot is "
            "standard.",
            "BOTS",
            names_files=True,
        ),
    ] = None
    max_edits: Annotated[
        int | str, Option(f"The most keys to change. Default: {DEFAULT_EDITS}.", "N")
    ] = DEFAULT_EDITS
    patch: Annotated[
        Place | None, Option("The .toml file to write. Default: patch.toml in --out.", "FILE")
    ] = None
    panel: Annotated[
        Bots | None,
        Option(
            "Bots to confirm with, or none. Default: a style, and expert.", "BOTS", names_files=True
        ),
    ] = None
    tolerance: Tolerance = None


@dataclass(frozen=True)
class CompareRequest(StudyRequest):
    """Set drafts side by side: what changed, and what that did."""

    command = "compare"

    versions: Annotated[
        "Sequence[RulesSource | RunSource | Iterable[RulesSource | RunSource]]",
        Option(
            "Rules files, folders from simulate or balance, or the word published.",
            "VERSION...",
            repeats=True,
        ),
    ]
    _: KW_ONLY
    players: Annotated[
        Players, Option("Table sizes. Default: those that are stored, or else all.", "N")
    ] = None
    games: Annotated[
        Count | None,
        Option("Games for each version and table size. Stored games serve if they suffice.", "N"),
    ] = None
    bots: Annotated[
        Bots | None,
        Option(
            "A name or file. Default: that of the stored games, or else standard.",
            "BOT",
            names_files=True,
        ),
    ] = None
    tolerance: Tolerance = None
    # Each version has its own rules.
    with_: None = field(default=None, init=False)
    rules: None = field(default=None, init=False)
    set: None = field(default=None, init=False)
    deal: None = field(default=None, init=False)

    if TYPE_CHECKING:
        # Type checkers cannot see that the positional field `versions` takes any number of values.
        def __init__(self, game: GameSource, *versions: Any, **options: Any) -> None: ...


@dataclass(frozen=True)
class PlaysRequest(StudyRequest):
    """Set logs of real plays beside simulations of the same tables."""

    command = "plays"

    files: Annotated[
        Sequence[Place | Iterable[Place]],
        Option("BG Stats exports, BoardGameGeek XML or spreadsheets.", "FILE...", repeats=True),
    ]
    _: KW_ONLY
    games: Annotated[
        Count | None, Option("Games for each different table. Default: up to 10k.", "N")
    ] = None
    # The logs say who sat at each table.
    players: None = field(default=None, init=False)
    deal: None = field(default=None, init=False)

    if TYPE_CHECKING:
        # Type checkers cannot see that the positional field `files` takes any number of values.
        def __init__(self, game: GameSource, *files: Any, **options: Any) -> None: ...
