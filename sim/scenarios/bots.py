"""Bots by name or from a file, for any game.

A game's named bots are the files in its `bots` folder; `random`, `expert` and `search` come with
every game.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import tomlkit
from pydantic import Field, ValidationError

from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError, normalized, quoted, unknown
from evenhand.sim.base.files import as_path, is_file
from evenhand.sim.base.reading import file_title, read_toml
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.networks import Network, Sha256, playable_network
from evenhand.sim.schema.merging import find_name
from evenhand.sim.schema.model import Name, Number, Table, first_problem

STANDARD, EXPERT, SEARCH = "standard", "expert", "search"
MAX_BUDGET = 100_000
MAX_WEIGHT = 10_000
MAX_NETWORKS = 16
# What `bots learn` calls its file in a folder.
BOT_IN_FOLDER = "learned.toml"

BotSource: TypeAlias = str | os.PathLike[str]

_Weights = dict[
    str, Annotated[float, Number, Field(allow_inf_nan=False, ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
]
# A run keeps only the networks that play in it.
_Unstored = Annotated[list[Network], Field(exclude=True)]
_Hashes = Annotated[list[Sha256], Field(max_length=MAX_NETWORKS)]
_NETWORK_KEYS = ("networks", "earlier", "second")


@dataclass(frozen=True)
class Bot:
    """A bot's settings. With no script or network it plays at random. A budget adds search."""

    name: str
    about: str = ""
    script: str | None = None
    weights: dict[str, float] = field(default_factory=dict)
    # Weights that differ at a table size, by its number as text.
    players: dict[str, dict[str, float]] = field(default_factory=dict)
    # How often it plays a random move instead, and the rollouts that it searches a decision.
    slip: float = 0.0
    budget: int = 0
    # Whether its search knows which cards are unseen, even where its seat cannot. Only a stored
    # run can ask for this; see `migrations.upgrade_run`.
    peeks: bool = False
    restrictions: list[str] = field(default_factory=list)
    # The items that it may not pick, by their normalized names.
    bans: list[str] = field(default_factory=list)
    # A learned bot has these in place of a script.
    networks: list[Network] = field(default_factory=list)
    # To check its verdicts: its networks at half their learning, and ones from another seed.
    earlier: _Unstored = field(default_factory=list, compare=False)
    second: _Unstored = field(default_factory=list, compare=False)
    # Whether a study first lets it learn rules that it has not met.
    adapts: bool = False
    # How its search weighs scores. The game gives these, and an edit to the game can move them.
    scale: dict[str, float] = field(default_factory=dict)

    @property
    def is_random(self) -> bool:
        return self.script is None and not self.networks and not self.adapts

    @property
    def is_untrained(self) -> bool:
        """Whether it teaches itself the game, and a study has yet to let it."""
        return self.adapts and not self.networks

    def network_at(self, players: int) -> Network:
        """The network that was trained nearest to this table size."""
        return min(
            self.networks, key=lambda n: min(abs(size - players) for size in n.history.players)
        )

    def is_stale(self, rules: Rules, players: int) -> bool:
        """Whether it is a learned bot that has not met these rules at this table size."""
        if not self.networks:
            return False
        return not self.network_at(players).history.includes(rules, players, self.bans)

    def draws_moves(self, players: int) -> bool:
        """Whether it draws its moves at random, evenly or not."""
        return self.is_random or bool(self.networks and self.network_at(players).history.mixes)

    def __getstate__(self) -> dict[str, Any]:
        """A worker on a cluster needs only the networks that play."""
        return vars(self) | {"earlier": [], "second": []}

    def weights_at(self, players: int) -> dict[str, float]:
        return self.weights | self.players.get(str(players), {})


RANDOM = Bot("random", "picks uniformly among the legal moves")
_UNTRAINED = Bot(STANDARD, "teaches itself the game, the first time that it is needed", adapts=True)


def scale_of(game: GameSpec) -> dict[str, float]:
    return {
        "close_margin": game.scale.close_margin,
        "reward_per_vp": game.scale.reward_per_vp,
        "horizon": game.bots.horizon,
    }


def with_defaults(game: GameSpec, bot: Bot) -> Bot:
    """The bot with all that it takes from the game, such as weights added since it was stored."""
    declared = game.bots.scripts.get(bot.script or "", {})
    weights = {name: bot.weights.get(name, each.default) for name, each in declared.items()}
    players = {
        size: {name: value for name, value in own.items() if name in declared}
        for size, own in bot.players.items()
    }
    scale = scale_of(game) | bot.scale if bot.budget else {}
    peeks = bot.peeks and game.bots.needs_redraw_plan
    return replace(bot, weights=weights, players=players, scale=scale, peeks=peeks)


def bot_digest(game: GameSpec, bot: Bot, players: int) -> str:
    """A hash that is equal for bots that play alike at this table size."""
    full = with_defaults(game, bot)
    plays = replace(full, name="", about="", weights=full.weights_at(players), players={})
    network = bot.network_at(players).sha256 if bot.networks else None
    values = vars(plays) | {"networks": network, "adapts": bot.is_untrained}
    del values["earlier"], values["second"]
    if not bot.bans:
        del values["bans"]
    return digest(json.dumps(json.loads(json.dumps(values), parse_int=float), sort_keys=True))


class _BotFile(Table):
    game: str | None = None
    name: Name | None = None
    about: str = ""
    base: str | None = None
    script: str | None = None
    slip: Annotated[float, Number, Field(ge=0, le=1, allow_inf_nan=False)] | None = None
    budget: Annotated[int, Number, Field(ge=0, le=MAX_BUDGET)] | None = None
    restrictions: list[str] = []
    bans: list[str] = []
    weights: _Weights = {}
    players: dict[str, _Weights] = {}
    # The hash of each network. Their files lie beside the bot file.
    networks: _Hashes = []
    earlier: _Hashes = []
    second: _Hashes = []
    adapts: bool | None = None


def _shipped_files(game: GameSpec) -> dict[str, Path]:
    return {normalized(path.stem): path for path in game.folder.glob("bots/*.toml")}


def teaches_itself(game: GameSpec) -> bool:
    """Whether `standard` has to learn the game."""
    return not game.bots.scripts and STANDARD not in _shipped_files(game)


def ships_expert(game: GameSpec) -> bool:
    """Whether `expert` is ready to play. Otherwise it learns the game when it is first needed."""
    return EXPERT in _shipped_files(game)


def _by_script(game: GameSpec, script: str) -> Bot:
    defaults = {name: weight.default for name, weight in game.bots.scripts[script].items()}
    return Bot(script, script=script, weights=defaults)


def _default(game: GameSpec) -> Bot:
    if not game.bots.scripts:
        return _UNTRAINED
    (script,) = game.bots.scripts
    return replace(_by_script(game, script), name=STANDARD, about="plays by the game's script")


def bot_names(game: GameSpec) -> list[str]:
    learned = [EXPERT] if game.learning.fields else []
    return [RANDOM.name, *sorted({STANDARD, *_shipped_files(game), *learned}), SEARCH]


def load_bot(game: GameSpec, source: BotSource) -> Bot:
    """A named bot, `search:BUDGET`, `expert:BUDGET`, or a bot file."""
    text = os.fspath(source).strip()
    name = normalized(text.partition(":")[0])
    path = as_path(text)
    if name not in bot_names(game) and (path.suffix or path.name != text or is_file(path)):
        bot = _from_file(game, path)
        # Logs must never pass a designer's bot off as one of ours.
        return (
            replace(bot, name=f"{bot.name}.toml")
            if normalized(bot.name) in bot_names(game)
            else bot
        )
    return _named(game, text)


@cache
def _named(game: GameSpec, text: str) -> Bot:
    name, colon, budget = (part.strip() for part in text.partition(":"))
    name = normalized(name)
    if name not in bot_names(game) or (colon and name not in (SEARCH, EXPERT)):
        raise InputError(unknown("bot", text, bot_names(game)))
    if name == RANDOM.name:
        return RANDOM
    if colon:
        if not (budget.isdecimal() and len(budget) < 10 and 0 < int(budget) <= MAX_BUDGET):
            raise InputError(f"{quoted(text)}: the budget is 1 to {MAX_BUDGET} rollouts a decision")
        return replace(_named(game, name), name=f"{name}:{int(budget)}", budget=int(budget))
    if path := _shipped_files(game).get(name):
        return replace(_from_file(game, path), name=name)
    if name == STANDARD:
        return _default(game)
    if name == EXPERT:
        standard = _named(game, STANDARD)
        return replace(standard if standard.networks else _UNTRAINED, name=name)
    about = "plays each option out many times, redrawing what it cannot see"
    return replace(_named(game, STANDARD), name=name, about=about, budget=game.bots.search_budget)


def _from_file(game: GameSpec, path: Path) -> Bot:
    contents = read_toml(path)
    try:
        file = _BotFile.model_validate(_resolved("key", contents, list(_BotFile.model_fields)))
        return _on_its_base(game, file, path)
    except ValidationError as error:
        raise InputError(": ".join([str(path), *first_problem(error)])) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _resolved(what: str, table: dict[str, Any], valid: Sequence[str]) -> dict[str, Any]:
    """The table with its keys spelled as in `valid`."""
    named: dict[str, Any] = {}
    for typed, value in table.items():
        name = typed if typed in valid else find_name(typed, valid, {})
        if name is None:
            raise InputError(unknown(what, typed, valid))
        if name in named:
            raise InputError(f"{what} {name} is given twice")
        named[name] = value
    return named


def _base_of(game: GameSpec, file: _BotFile, path: Path) -> Bot:
    if file.networks and (file.base or file.script):
        raise InputError("a bot with networks has no base and no script")
    if file.networks:
        networks, earlier, second = (
            [playable_network(game, path.parent, Network(sha256)) for sha256 in getattr(file, key)]
            for key in _NETWORK_KEYS
        )
        return Bot("", networks=networks, earlier=earlier, second=second, adapts=True)
    if file.earlier or file.second:
        raise InputError("earlier and second go with networks")
    if file.script is None:
        is_its_own_base = path == _shipped_files(game).get(STANDARD) and not file.base
        return _default(game) if is_its_own_base else _named(game, file.base or STANDARD)
    if file.base is not None:
        raise InputError("give either base or script, not both")
    (script,) = _resolved("script", {file.script: None}, list(game.bots.scripts))
    return _by_script(game, script)


def _on_its_base(game: GameSpec, file: _BotFile, path: Path) -> Bot:
    if file.game is not None and normalized(file.game) != game.name:
        raise InputError(f"this is a bot for {quoted(file.game)}, not {game.name!r}")
    base, counts = _base_of(game, file, path), list(map(str, game.rules.player_counts))
    if base.is_random and (file.weights or file.players or file.budget):
        raise InputError(f"{base.name} has no weights and no budget")
    if base.networks and (file.weights or file.players):
        raise InputError("a learned bot has no weights to set; `bots learn --from` teaches it more")
    if file.adapts and not base.networks:
        raise InputError("only a learned bot adapts")
    weights = _resolved("weight", file.weights, list(base.weights))
    players = {
        count: {name: value for name, value in own.items() if name not in weights}
        for count, own in base.players.items()
    }
    for count, own in _resolved("player count", file.players, counts).items():
        players[count] = players.get(count, {}) | _resolved("weight", own, list(base.weights))
    added = _resolved("restriction", dict.fromkeys(file.restrictions), list(game.bots.restrictions))
    return replace(
        base,
        name=file.name or file_title(path),
        about=file.about,
        weights=base.weights | weights,
        players=players,
        slip=base.slip if file.slip is None else file.slip,
        budget=base.budget if file.budget is None else file.budget,
        restrictions=sorted({*base.restrictions, *added}),
        bans=sorted({*base.bans, *map(normalized, file.bans)}),
        adapts=base.adapts if file.adapts is None else file.adapts,
    )


def distinct(bots: Sequence[Bot]) -> list[Bot]:
    """The bots without repeats. Logs know bots by name, so different bots may not share one."""
    by_name = {bot.name: bot for bot in bots}
    for bot in bots:
        if by_name[bot.name] != bot:
            raise InputError(f"two different bots are called {bot.name!r}; rename one file")
    return list(by_name.values())


def bot_files(game: GameSpec, bot: Bot, path: Path, heading: str) -> dict[Path, bytes]:
    """A bot's file and those of its networks. It names no base, so no later release changes it."""
    keys = "script", "slip", "budget", "restrictions", "bans", *_NETWORK_KEYS, "weights", "players"
    values = vars(bot) | {key: [each.sha256 for each in vars(bot)[key]] for key in _NETWORK_KEYS}
    contents = {"game": game.name, "about": bot.about} | {k: values[k] for k in keys if values[k]}
    if bot.networks and not bot.adapts:
        contents["adapts"] = False
    text = "".join(f"# {line}\n" for line in heading.splitlines()) + tomlkit.dumps(contents)
    every = [*bot.networks, *bot.earlier, *bot.second]
    networks = {path.with_name(network.file_name): network.data for network in every}
    return networks | {path: text.encode(errors="replace")}
