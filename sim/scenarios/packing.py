"""Bots as the records that compiled code reads."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.base.digests import digest_number
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.base.names import plain
from evenhand.sim.core.network.features import entry_of
from evenhand.sim.jit import Record
from evenhand.sim.rules.ruleset import Rules, game_of
from evenhand.sim.scenarios.bots import Bot, scale_of, with_defaults
from evenhand.sim.scenarios.networks import attach_weights, fields_of


def banned_items(rules: Rules, bot: Bot) -> list[int]:
    """The numbers of the items that a bot may not pick."""
    spec = game_of(rules).rules
    items = [normalized(item) for item in spec.picked_items(rules.model)]
    for item in bot.bans:
        if item not in items:
            raise InputError(
                f"{bot.name}: bans: {unknown(plain(spec.picked or 'pick'), item, items)}"
            )
    return sorted(items.index(item) for item in bot.bans)


def _pack_network(row: Record, bot: Bot, rules: Rules, players: int) -> None:
    game, network = game_of(rules), bot.network_at(players)
    attach_weights(row, network.table(game))
    told = network.history.told(rules, players, bot.bans)
    entries = [entry_of(fields_of(game).rows + index, amount) for index, amount in told.items()]
    row["told"]["count"], row["told"]["entries"][: len(entries)] = len(entries), entries
    row["mixes"], row["reward_per_win"] = network.history.mixes, game.scale.reward_per_win


def pack_bots(bots: Sequence[Bot], rules: Rules, packed_rules: Record) -> NDArray[np.void]:
    game, players = game_of(rules), int(packed_rules["players"])
    rows = np.zeros(len(bots), game.bots.layout)
    for row, given in zip(rows, bots, strict=True):
        bot = with_defaults(game, given)
        assert not bot.is_untrained, "a study must prepare its bots"
        row["random"], row["slip"], row["budget"] = bot.is_random, bot.slip, bot.budget
        for name, value in (scale_of(game) | bot.scale).items():
            row[name] = value
        if bot.networks:
            _pack_network(row, bot, rules, players)
        bits = enumerate(game.bots.restrictions)
        row["restrictions"] = sum(1 << bit for bit, name in bits if name in bot.restrictions)
        if bot.bans:
            row["bans"][banned := banned_items(rules, bot)] = True
            row["banned"] = digest_number(banned) | 1
        row["is_restricted"] = bool(bot.restrictions or bot.bans)
        if bot.script is not None:
            game.bots.pack(row, bot.script, bot.weights_at(players), packed_rules)
    return rows
