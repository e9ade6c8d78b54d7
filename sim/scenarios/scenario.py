"""All that decides how a numbered game is played: rules, table, bots, deal and seed."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import counted, plain
from evenhand.sim.core.records import ANY_SEAT, BATCH, MAX_DEALT, MAX_GIFTS, match_layout
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Record, blank
from evenhand.sim.rules.ruleset import Rules, change_rules, game_of
from evenhand.sim.scenarios.bots import (
    EXPERT,
    STANDARD,
    Bot,
    bot_digest,
    bot_names,
    distinct,
    ships_expert,
)
from evenhand.sim.scenarios.packing import banned_items, pack_bots

MAX_GAMES = 10**11
MAX_SEED = 2**64 - 1
# Packing takes milliseconds, and a packed table up to a megabyte.
_KEPT_PACKED = 100


class Fixed(NamedTuple):
    """An item that is at every table: in a given seat (from 1), or else in a random one."""

    item: str
    seat: int | None = None


class Packed(NamedTuple):
    """The leading arguments of every compiled entry point."""

    match: Record
    rules: Record
    bots: NDArray[Any]
    batch: Record


def check_players(game: GameSpec, players: int) -> None:
    counts = game.rules.player_counts
    if players not in counts:
        closest = min(max(players, counts[0]), counts[-1])
        span = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        raise InputError(
            f"{game.title} takes {span} players, not {players}; the nearest is {closest}"
        )


@dataclass(frozen=True)
class Scenario:
    """One table's setup. It is small and pickles, so any process can play any of its games."""

    # `rules` and `baseline` are narrowed to this table size when the scenario is made.
    rules: Rules
    players: int
    # One bot for all seats, or one for each; they are seated at random.
    bots: Sequence[Bot]
    seed: int
    deal: Sequence[Fixed] = ()
    # For a variant, the rules that it is paired with, whose games it follows as closely as it can.
    baseline: Rules | None = None
    # Items that are otherwise picked, which a seat has from the start.
    gifts: Sequence[Fixed] = ()

    def __post_init__(self) -> None:
        game, table, noun = self.game, counted(self.players, "player"), plain(self.game.rules.dealt)
        object.__setattr__(self, "rules", self.rules.for_table(self.players))
        if self.baseline:
            object.__setattr__(self, "baseline", self.baseline.for_table(self.players))
        if len(self.bots) not in (1, self.players):
            raise InputError(
                f"{len(self.bots)} bots for {table}: name one for all, or one for each"
            )
        if (pieces := game.rules.most_seats(self.rules.model)) < self.players and game.rules.dealt:
            raise InputError(f"the rules have {counted(pieces, noun)}, too few for {table}")
        if pieces > MAX_DEALT:
            raise InputError(f"the rules have {counted(pieces, noun)}; the limit is {MAX_DEALT}")
        if len(self.deal) > self.players:
            raise InputError(f"--deal fixes {counted(len(self.deal), noun)} for {table}")
        for item, wanted in Counter(fixed.item for fixed in self.deal).items():
            if not (have := self.dealt_supply[item]):
                raise InputError(f"--deal: these rules have no {noun} {item!r}")
            if wanted > have:
                often = "twice" if have == 1 else f"{wanted} times, but has {have} copies"
                raise InputError(f"--deal: {noun} {item} is named {often}")
        for _, seat in (*self.deal, *self.gifts):
            if seat is not None and not 1 <= seat <= self.players:
                raise InputError(f"--deal: there is no seat {seat} with {table}")
        self._check_gifts()
        for bot in distinct(self.bots):
            if bot.bans:
                banned_items(self.rules, bot)  # which refuses an unknown one

    def _check_gifts(self) -> None:
        spec = self.game.rules
        if self.gifts and not spec.can_grant:
            raise InputError(
                f"--deal: to give away a {spec.picked}, the game needs withdraw and grant"
            )
        if len(self.gifts) > MAX_GIFTS:
            raise InputError(f"--deal can give at most {counted(MAX_GIFTS, spec.picked)}")
        for item, wanted in Counter(gift.item for gift in self.gifts).items():
            if wanted > (have := spec.picked_copies(self.rules.model).get(item, 0)):
                what = f"{plain(spec.picked)} {item!r}"
                raise InputError(f"--deal gives {wanted} of the {what}, but the rules have {have}")

    @property
    def game(self) -> GameSpec:
        return game_of(self.rules)

    @property
    def dealt_items(self) -> list[str]:
        return self.game.rules.dealt_items(self.rules.model)

    @property
    def dealt_supply(self) -> Counter[str]:
        """The copies of each item that can be dealt. Items with no copies are left out."""
        copies = self.game.rules.dealt_copies(self.rules.model)
        return Counter({item: count for item, count in copies.items() if count > 0})

    @property
    def picked_items(self) -> list[str]:
        return self.game.rules.picked_items(self.rules.model)

    @property
    def supply(self) -> Counter[str]:
        """The copies of each item that are left to pick or grant, after the `gifts`."""
        copies = Counter(self.game.rules.picked_copies(self.rules.model))
        return copies - Counter(gift.item for gift in self.gifts)

    @property
    def tokens(self) -> Counter[str]:
        """The `supply`, if its items are judged by their worth in VP. Cards are not."""
        return Counter() if self.game.rules.picks_are_cards else self.supply

    @property
    def priced_supply(self) -> Counter[str]:
        """The `supply`, if experiments can give its items away and put them on offer."""
        return self.supply if self.game.logs.offer_size(self.rules.model) else Counter()

    @property
    def bot_names(self) -> list[str]:
        """The bots' names without repeats, in the order that log rows number them."""
        return list(dict.fromkeys(bot.name for bot in self.bots))

    @property
    def bots_label(self) -> str:
        names = self.bot_names
        return names[0] if len(names) == 1 else ",".join(bot.name for bot in self.bots)

    @property
    def bots_digest(self) -> str:
        """A digest of how the table's bots play, which ignores their names and order."""
        digests = sorted(bot_digest(self.game, bot, self.players) for bot in self.bots)
        return digest(digests * (self.players // len(digests)))

    def on_fresh_seed(self, name: str) -> "Scenario":
        """The same table, playing games unrelated to its own and to those of any other name."""
        entropy = [self.seed, zlib.crc32(name.encode())]
        (seed,) = np.random.SeedSequence(entropy).generate_state(1, np.uint64)
        return replace(self, seed=int(seed))

    def changed(self, changes: Mapping[str, Any]) -> "Scenario":
        """A variant, paired with this scenario. The changes override any by table size."""
        rules = change_rules(self.rules.at(self.players), set=changes)
        return replace(self, rules=rules, baseline=self.rules)

    def pack_rules(self) -> Record:
        baseline = self.baseline.model if self.baseline else None
        return self.game.rules.pack(self.rules.model, self.players, baseline)

    @cached_property
    def redrawing_rules(self) -> Record:
        """Packed rules under which the engine can redraw, whether or not a bot here searches."""
        rules = self.pack_rules()
        if self.game.bots.needs_redraw_plan:
            self.game.bots.plan_redraws(self.rules.model, rules, False)
        return rules

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "redrawing_rules"}

    def pack(self, games: range, own: tuple[Record, NDArray[Any]] | None = None) -> Packed:
        """Fresh working space for these games. `own` is other packed rules and bots to play."""
        game, (rules, bots) = self.game, own or _packed_table(_PackingKey(self, self.bots))
        match = blank(match_layout(game.rules.state_layout, game.rules.moves_layout))
        return Packed(match, rules, bots, self._batch(games))

    def _batch(self, games: range) -> Record:
        batch, items = blank(BATCH), self.dealt_items
        batch["seed"], batch["first"], batch["count"] = self.seed, games.start, len(games)
        pieces: list[str | None] = [*self.dealt_supply.elements()]
        batch["pieces"], batch["fixed"] = len(pieces), len(self.deal)
        batch["item_of"][: len(pieces)] = [items.index(str(item)) for item in pieces]
        for index, (item, seat) in enumerate(self.deal):
            batch["fixed_piece"][index] = piece = pieces.index(item)
            pieces[piece] = None
            batch["fixed_seat"][index] = ANY_SEAT if seat is None else seat - 1
        batch["gifts"] = len(self.gifts)
        for index, (item, seat) in enumerate(self.gifts):
            batch["gift_item"][index] = self.picked_items.index(item)
            batch["gift_seat"][index] = ANY_SEAT if seat is None else seat - 1
        batch["lineup"][: len(self.bots)] = [self.bot_names.index(bot.name) for bot in self.bots]
        return batch


class _PackingKey:
    """Equal for scenarios that differ only in seed or deal. It goes by identity, which is quick."""

    def __init__(self, scenario: Scenario, bots: Sequence[Bot]) -> None:
        # Holding the scenario keeps its parts alive, so that no other object gets their ids.
        self.scenario, baseline = scenario, scenario.baseline and scenario.baseline.model
        self._ids = scenario.players, id(scenario.rules.model), id(baseline), *map(id, bots)

    def __hash__(self) -> int:
        return hash(self._ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PackingKey) and self._ids == other._ids


@lru_cache(_KEPT_PACKED)
def _packed_rules(key: _PackingKey) -> Record:
    return key.scenario.pack_rules()


@lru_cache(_KEPT_PACKED)
def _packed_table(key: _PackingKey) -> tuple[Record, NDArray[Any]]:
    """The rules and bots, which the engine only reads, so that all games can share them."""
    scenario, game, bots = key.scenario, key.scenario.game, distinct(key.scenario.bots)
    check_players(game, scenario.players)  # a stored run's size may since have been dropped
    if game.bots.needs_redraw_plan and any(bot.budget for bot in bots):
        rules = scenario.pack_rules()
        game.bots.plan_redraws(scenario.rules.model, rules, any(bot.peeks for bot in bots))
    else:
        rules = _packed_rules(_PackingKey(scenario, []))
    return rules, pack_bots(bots, scenario.rules, rules)


def has_two_levels(scenario: Scenario) -> bool:
    """Whether `standard` plays at this table, and `expert` would be another, stronger bot."""
    game = scenario.game
    is_learned = scenario.bots[0].adapts and not ships_expert(game)
    return scenario.bots_label == STANDARD and not is_learned and EXPERT in bot_names(game)
