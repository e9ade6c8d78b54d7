"""The tables at which a network practises: the rules as given, and variants of them.

A variant moves some numbers, gives some seats a pick for free, and bans some from another. This is
domain randomisation. It lets one network judge many what-ifs, and it makes the learner try what it
would have given up on.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from evenhand.sim.base.errors import InputError, normalized
from evenhand.sim.core.records import MAX_TOLD
from evenhand.sim.rules.knobs import knobs_of
from evenhand.sim.rules.ruleset import Rules, change_rules, game_of
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.history import TrainingHistory, VariedKey
from evenhand.sim.scenarios.networks import Network, fields_of
from evenhand.sim.scenarios.scenario import Fixed, Scenario
from evenhand.sim.schema.keys import typed_key

# Stands for the network in training, as the first bot of each table.
LEARNER = Bot("the learner")
_BANNED = "the learner, with a ban"
LEARNERS = (LEARNER.name, _BANNED)
# The most steps that a number moves. The further a value is, the more seldom it is practised.
REACH = 4
# A variant moves this share of each pattern's keys, but about so many at most.
_KEY_SHARE, _KEYS_A_PATTERN = 1 / 3, 5
_GIFT_CHANCE, _BAN_CHANCE = 1 / 2, 1 / 3
# So many variants are practised at a time. One is replaced after so much work, and no sooner, since
# each takes milliseconds to make.
_VARIANTS, WORK_A_VARIANT = 24, 6000
_MOST_KEYS = MAX_TOLD // 2


def work_a_game(tables: Sequence[Scenario]) -> float:
    """The mean number of seats, times the game's cost."""
    return tables[0].game.scale.cost * sum(table.players for table in tables) / len(tables)


def _varied_keys(rules: Rules, players: int, more: Sequence[str]) -> dict[VariedKey, float]:
    """The keys to vary, each with its chance to move in a variant."""
    game, chances = game_of(rules), dict[VariedKey, float]()
    readings = game.experiments.other_readings(rules.model).values()
    patterns = [*game.experiments.knobs, *game.experiments.switches, *game.learning.also_varied]
    patterns += [key for each in readings for key in each.changes]
    groups = [[pattern] for pattern in dict.fromkeys(patterns)]
    for group in [list(map(typed_key, more)), *groups] if more else groups:
        with suppress(InputError):  # it covers nothing that can be edited
            knobs = knobs_of(rules, group, None, players)[: _MOST_KEYS - len(chances)]
            for knob in knobs:
                least, most = max(knob.changes[0], -REACH), min(knob.changes[-1], REACH)
                varied = VariedKey(knob.key, knob.value, least, most, knob.step, knob.other)
                chances.setdefault(varied, min(_KEY_SHARE, _KEYS_A_PATTERN / len(knobs)))
    return chances


class Practice:
    """Variants of the first `varied` tables get `varied_share` of the games.

    They vary `keys` too, beside those that the game names.
    """

    def __init__(
        self, tables: Sequence[Scenario], varied: int, varied_share: float, keys: Sequence[str] = ()
    ) -> None:
        self.tables, self._varied_tables = tables, tables[:varied]
        self._varied_share = varied_share
        # By the changes that make each set of rules: those changes, and the keys to vary.
        self._changes = {_name(table): table.rules.at(table.players).changes() for table in tables}
        self._chances: dict[str, dict[VariedKey, float]] = {name: {} for name in self._changes}
        largest = sorted(self._varied_tables, key=lambda table: table.players)
        for name, table in {_name(table): table for table in largest}.items():
            self._chances[name] = _varied_keys(table.rules.at(table.players), table.players, keys)
        self._variants: dict[int, Scenario] = {}

    def history(self) -> TrainingHistory:
        game = self.tables[0].game
        return TrainingHistory(
            game=game.name,
            feature_version=fields_of(game).version,
            edition=game.learning.edition,
            players=sorted({table.players for table in self.tables}),
            rules=list(self._changes.values()),
            games=0,
            varied=[list(chances) for chances in self._chances.values()],
            picks=list(dict.fromkeys(item for t in self._varied_tables for item in t.supply)),
        )

    def seat(self, network: Network) -> None:
        """Give the learner its first network."""
        self.tables = [
            replace(table, bots=[replace(table.bots[0], networks=[network]), *table.bots[1:]])
            for table in self.tables
        ]
        self._varied_tables = self.tables[: len(self._varied_tables)]

    def _with_other_numbers(self, table: Scenario, chance: random.Random) -> Scenario:
        settings = {}
        for varied, often in self._chances[_name(table)].items():
            if chance.random() < often:
                steps = [each for each in range(varied.least, varied.most + 1) if each]
                (chosen,) = chance.choices(steps, [REACH + 1 - abs(each) for each in steps])
                settings[varied.key] = varied.after(chosen)
        try:
            return replace(table, rules=change_rules(table.rules.at(table.players), set=settings))
        except InputError:  # values that are allowed one by one need not be together
            return table

    def _variant(self, number: int) -> Scenario:
        chance = random.Random(f"{self.tables[0].seed} {number}")
        table = self._varied_tables[number % len(self._varied_tables)]
        table = self._with_other_numbers(table, chance)
        for seat in range(1, table.players + 1):
            if table.supply and table.game.rules.can_grant and chance.random() < _GIFT_CHANCE:
                gift = Fixed(chance.choice(list(table.supply)), seat)
                with suppress(InputError):  # there are too many gifts
                    table = replace(table, gifts=[*table.gifts, gift])
        if not table.supply:
            return table
        learner = table.bots[0]
        banned = replace(
            learner, name=_BANNED, bans=[normalized(chance.choice(list(table.supply)))]
        )
        seats = range(table.players)
        return replace(
            table, bots=[banned if chance.random() < _BAN_CHANCE else learner for _ in seats]
        )

    def round(self, played: int) -> tuple[list[Scenario], list[float]]:
        """The tables of the round that follows so many games, and each one's share of it."""
        if not self._varied_tables:
            return list(self.tables), [1 / len(self.tables)] * len(self.tables)
        first = int(played * work_a_game(self.tables) / WORK_A_VARIANT)
        numbers = range(first, first + _VARIANTS)
        self._variants = {n: self._variants.get(n) or self._variant(n) for n in numbers}
        shares = [(1 - self._varied_share) / len(self.tables)] * len(self.tables)
        shares += [self._varied_share / _VARIANTS] * _VARIANTS
        return [*self.tables, *self._variants.values()], shares


def _name(table: Scenario) -> str:
    return repr(table.rules.at(table.players).changes())
