"""Bots by name or from a file, for any game.

A game's named bots are the files in its `bots` folder; `random` and `search` come with every game.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
import tomlkit
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from evenhand.sim.base.errors import InputError, folded, quoted, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.inputs import is_input
from evenhand.sim.base.reading import file_title, read_toml
from evenhand.sim.core.jit import Record
from evenhand.sim.game import Game
from evenhand.sim.rules.merging import find_name
from evenhand.sim.rules.model import Name, Number, Table, first_problem

STANDARD = "standard"
MAX_BUDGET = 100_000
MAX_WEIGHT = 10_000

BotSource: TypeAlias = str | os.PathLike[str]

_Weights = dict[
    str, Annotated[float, Number, Field(allow_inf_nan=False, ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
]


@dataclass(frozen=True)
class Bot:
    """A bot in full. Without a script it plays at random; with a budget it searches."""

    name: str
    about: str = ""
    script: str | None = None
    weights: dict[str, float] = field(default_factory=dict)
    # Weights that differ at a table size, by its number as text.
    players: dict[str, dict[str, float]] = field(default_factory=dict)
    slip: float = 0.0
    budget: int = 0
    restrictions: list[str] = field(default_factory=list)

    def weights_at(self, players: int) -> dict[str, float]:
        return self.weights | self.players.get(str(players), {})


class _BotFile(Table):
    game: str | None = None
    name: Name | None = None
    about: str = ""
    base: str | None = None
    script: str | None = None
    slip: Annotated[float, Number, Field(ge=0, le=1, allow_inf_nan=False)] | None = None
    budget: Annotated[int, Number, Field(ge=0, le=MAX_BUDGET)] | None = None
    restrictions: list[str] = []
    weights: _Weights = {}
    players: dict[str, _Weights] = {}


def bot_names(game: Game) -> list[str]:
    return ["random", *sorted(path.stem for path in game.folder.glob("bots/*.toml")), "search"]


def load_bot(game: Game, source: BotSource) -> Bot:
    """A named bot, `search:BUDGET`, or a bot file."""
    text = os.fspath(source).strip()
    name = folded(text.partition(":")[0])
    if name not in bot_names(game) and (
        as_path(text).suffix or as_path(text).name != text or is_input(as_path(text))
    ):
        bot = _from_file(game, as_path(text))
        # Logs must never pass a designer's bot off as one of ours.
        return replace(bot, name=f"{bot.name}.toml") if folded(bot.name) in bot_names(game) else bot
    return _named(game, text)


@cache
def _named(game: Game, text: str) -> Bot:
    name, colon, budget = (part.strip() for part in text.partition(":"))
    name = folded(name)
    if name not in bot_names(game) or (colon and name != "search"):
        raise InputError(unknown("bot", text, bot_names(game)))
    if name == "random":
        return Bot(name, "picks uniformly among the legal moves")
    if name != "search":
        return _from_file(game, game.folder / "bots" / f"{name}.toml")
    if colon and not (budget.isdecimal() and len(budget) < 10 and 0 < int(budget) <= MAX_BUDGET):
        raise InputError(f"{quoted(text)}: the budget is 1 to {MAX_BUDGET} rollouts a decision")
    return replace(
        _named(game, STANDARD),
        name=f"search:{int(budget)}" if colon else name,
        about="plays each option out many times, redrawing what it cannot see",
        budget=int(budget) if colon else game.search_budget,
    )


def _from_file(game: Game, path: Path) -> Bot:
    contents = read_toml(path)
    try:
        file = _BotFile.model_validate(_resolved("key", contents, list(_BotFile.model_fields)))
        return _on_its_base(game, file, file_title(path))
    except ValidationError as error:
        raise InputError(": ".join([str(path), *first_problem(error)])) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _resolved(what: str, table: dict[str, Any], valid: Sequence[str]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for typed, value in table.items():
        name = typed if typed in valid else find_name(typed, valid, {})
        if name is None:
            raise InputError(unknown(what, typed, valid))
        if name in named:
            raise InputError(f"{what} {name} is given twice")
        named[name] = value
    return named


def _base_of(game: Game, file: _BotFile) -> Bot:
    if file.script is None:
        return _named(game, file.base or STANDARD)
    if file.base is not None:
        raise InputError("give either base or script, not both")
    (script,) = _resolved("script", {file.script: None}, list(game.scripts))
    defaults = {name: weight.default for name, weight in game.scripts[script].items()}
    return Bot(script, script=script, weights=defaults)


def _on_its_base(game: Game, file: _BotFile, default_name: str) -> Bot:
    if file.game is not None and folded(file.game) != game.name:
        raise InputError(f"this is a bot for {quoted(file.game)}, not {game.name!r}")
    base, counts = _base_of(game, file), [str(count) for count in game.player_counts]
    if base.script is None and (file.weights or file.players or file.budget):
        raise InputError(f"{base.name} has no weights and no budget")
    weights = _resolved("weight", file.weights, list(base.weights))
    players = {
        count: {name: value for name, value in own.items() if name not in weights}
        for count, own in base.players.items()
    }
    for count, own in _resolved("player count", file.players, counts).items():
        players[count] = players.get(count, {}) | _resolved("weight", own, list(base.weights))
    added = _resolved("restriction", dict.fromkeys(file.restrictions), list(game.restrictions))
    return replace(
        base,
        name=file.name or default_name,
        about=file.about,
        weights=base.weights | weights,
        players=players,
        slip=base.slip if file.slip is None else file.slip,
        budget=base.budget if file.budget is None else file.budget,
        restrictions=sorted({*base.restrictions, *added}),
    )


def distinct(bots: Sequence[Bot]) -> list[Bot]:
    """Without repeats. Tables and logs know bots by name, so two may not share one."""
    by_name = {bot.name: bot for bot in bots}
    for bot in bots:
        if by_name[bot.name] != bot:
            raise InputError(f"two different bots are called {bot.name!r}; rename one file")
    return list(by_name.values())


def bot_file_text(game: Game, bot: Bot, heading: str) -> str:
    """A scripted bot as a file that stands alone, so that no later release shifts its weights."""
    contents: dict[str, Any] = {"game": game.name, "about": bot.about, "script": bot.script}
    extras = {"slip": bot.slip, "restrictions": bot.restrictions}
    contents |= {key: value for key, value in extras.items() if value} | {"weights": bot.weights}
    if bot.players:
        contents["players"] = bot.players
    return "".join(f"# {line}\n" for line in heading.splitlines()) + tomlkit.dumps(contents)


def pack_bots(game: Game, bots: Sequence[Bot], packed_rules: Record) -> NDArray[np.void]:
    rows = np.zeros(len(bots), game.bot_layout)
    for row, bot in zip(rows, bots, strict=True):
        row["scripted"], row["slip"], row["budget"] = bot.script is not None, bot.slip, bot.budget
        row["close_margin"] = game.close_margin
        bits = enumerate(game.restrictions)
        row["restrictions"] = sum(1 << bit for bit, name in bits if name in bot.restrictions)
        if bot.script is not None:
            weights = bot.weights_at(int(packed_rules["players"]))
            game.pack_bot(row, bot.script, weights, packed_rules)
    return rows
