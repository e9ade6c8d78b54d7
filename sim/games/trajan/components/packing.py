"""Turn checked rules into the engine's record."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from evenhand.sim.games.trajan.components.schema import (
    MAX_MARKERS,
    VOTES,
    DemandTiles,
    ForumTiles,
    TrajanRules,
)
from evenhand.sim.games.trajan.rules import constants, records
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES, CAMP, NO_PIECE, Effect, PaysFor
from evenhand.sim.games.trajan.rules.markers import ONE_OF_EACH, from_letters
from evenhand.sim.jit import Record, blank
from evenhand.sim.jit.bits import set_of
from evenhand.sim.rules.pairing import aligned

# Names, in the engine's order.
FORUM_TILES = [*ForumTiles.model_fields, *(f"votes_{votes}" for votes in VOTES)]
NEED_NAMES = list(DemandTiles.model_fields)

_COPIED_KEYS = (
    "rounds",
    "quarters",
    "markers_per_colour",
    "starting_cards",
    "cards_drawn",
    "cards_displayed",
    "repeats",
    "repeats_with_marker",
    "rival_penalty",
    "forum_extra_actions",
    "demands_removed",
    "wild_demand_bonus",
    "markers_placed_blind",
)


class TrajanTile(NamedTuple):
    group: str
    colours: str


class Building(NamedTuple):
    type: str
    vp: int


def trajan_tiles(rules: TrajanRules) -> list[TrajanTile]:
    groups = rules.trajan_tiles.items()
    return [TrajanTile(name, colours) for name, tiles in groups for colours in tiles.colours]


def buildings(rules: TrajanRules) -> list[Building]:
    return [Building(name, vp) for name, kind in rules.construction_tiles.items() for vp in kind.vp]


def _set_among(names: Collection[str], everything: Iterable[str]) -> int:
    return set_of(number for number, name in enumerate(everything) if name in names)


def _fill(bag: Record, pieces: Iterable[int]) -> None:
    numbers = list(pieces)
    bag["size"], bag["pieces"][: len(numbers)] = len(numbers), numbers


def _counted_bags(rules: TrajanRules) -> dict[str, tuple[Mapping[str, int], Sequence[str]]]:
    """For each bag of pieces with copies: their counts, and their names in the engine's order."""
    cards = {name: kind.copies for name, kind in rules.commodities.items()}
    return {
        "deck": (cards, list(cards)),
        "forum_bag": (rules.forum_pile, FORUM_TILES),
        "extra_bag": (rules.extra_action_tiles.model_dump(), FORUM_TILES),
        "demand_bag": (rules.demand_tiles.model_dump(), NEED_NAMES),
        "bonus_bag": (Counter(list(rules.bonus_tiles)), list(rules.bonus_tiles)),
    }


def _pack_numbers(packed: Record, rules: TrajanRules, players: int) -> None:
    for key in _COPIED_KEYS:
        packed[key] = getattr(rules, key)
    for key, vp in rules.leftover_vp:
        packed[f"{key}_vp"] = vp
    packed["players"], packed["lap"] = players, rules.time_track[str(players)]
    packed["forum_size"] = rules.forum_size[str(players)]
    packed["action_of_tray"] = [ACTION_NAMES.index(action) for action in rules.trays]
    packed["starting_slots"] = set_of(slot - 1 for slot in rules.starting_slots)
    packed["equal_turns"] = rules.end_of_game == "round"
    packed["election_breaks_ties"] = rules.tie_break == "election"
    for row, seat in zip(packed["head_starts"], rules.seats.values(), strict=True):
        for key, amount in seat:
            row[key] = amount
    packed["senate_top"] = len(rules.senate_track)
    packed["senate_track"][1 : 1 + len(rules.senate_track)] = rules.senate_track
    penalties = rules.demand_penalties + rules.demand_penalties[-1:] * constants.MAX_ROUNDS
    packed["demand_penalty"][1:] = penalties[: constants.MAX_ROUNDS]
    for row, (_, ship) in zip(packed["ships"], rules.ships, strict=True):
        row["capacity"] = len(ship.grey)
        row["vp"][:, 1 : 1 + len(ship.grey)] = [ship.coloured, ship.grey]


def _pack_starting_seat(player: Record, rules: TrajanRules) -> None:
    player["slots"], player["leader"] = NO_PIECE, CAMP
    player["legionnaires"], player["workers"] = rules.starting_legionnaires, rules.starting_workers
    player["supply"] = rules.tokens - rules.starting_legionnaires - rules.starting_workers
    player["reach"] = (1 << rules.grid.rows * rules.grid.columns) - 1


def _pack_provinces(packed: Record, rules: TrajanRules) -> None:
    packed["province_count"] = len(rules.provinces)
    for number, province in enumerate(rules.provinces.values()):
        packed["province_vp"][number] = province.vp
        packed["borders"][number] = _set_among(province.borders, rules.provinces)
        packed["borders"][CAMP] |= province.borders_camp << number


def _pack_construction(packed: Record, rules: TrajanRules) -> None:
    rows, columns, types = rules.grid.rows, rules.grid.columns, list(rules.construction_tiles)
    for space in range(rows * columns):
        row, column = divmod(space, columns)
        beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        packed["neighbours"][space] = set_of(
            r * columns + c for r, c in beside if 0 <= r < rows and 0 <= c < columns
        )
    packed["type_count"], packed["largest_set"] = len(types), len(rules.set_vp)
    packed["set_vp"][1 : 1 + len(rules.set_vp)] = rules.set_vp
    for number, kind in enumerate(rules.construction_tiles.values()):
        packed["free_action"][number] = ACTION_NAMES.index(kind.action)
    for number, building in enumerate(buildings(rules)):
        packed["buildings"][number] = (types.index(building.type), building.vp)
    _fill(packed["building_bag"], range(len(buildings(rules))))


def _pack_trajan_tiles(packed: Record, rules: TrajanRules) -> None:
    tiles, stacks = trajan_tiles(rules), rules.stacks
    for row, tile in zip(packed["tiles"], tiles, strict=False):
        group = rules.trajan_tiles[tile.group]
        row["markers"], row["vp"] = from_letters(tile.colours), group.vp
        row["effect"], row["amount"] = Effect[group.effect.upper()], group.amount
    # An empty slot asks for more markers than exist, so it is never completed.
    packed["tiles"][NO_PIECE]["markers"] = (MAX_MARKERS + 1) * ONE_OF_EACH
    packed["stack_count"] = len(stacks)
    for bag, stack in zip(packed["stacks"], stacks, strict=False):
        _fill(bag, (n for n, t in enumerate(tiles) if rules.trajan_tiles[t.group].stack == stack))


def _pack_bonus_tiles(packed: Record, rules: TrajanRules) -> None:
    for row, tile in zip(packed["bonus_tiles"], rules.bonus_tiles.values(), strict=False):
        row["pays_for"] = PaysFor[tile.pays_for.upper()]
        row["cards"] = _set_among(tile.cards, rules.commodities)
        row["yellow"], row["grey"], row["grey_per"] = tile.yellow, tile.grey, tile.grey_per


def pack_rules(rules: TrajanRules, players: int, baseline: TrajanRules | None) -> Record:
    packed, usual = blank(records.RULES), _counted_bags(baseline or rules)
    _pack_numbers(packed, rules, players)
    _pack_starting_seat(packed["starting_seat"], rules)
    _pack_provinces(packed, rules)
    _pack_construction(packed, rules)
    _pack_trajan_tiles(packed, rules)
    _pack_bonus_tiles(packed, rules)
    for bag, (counts, names) in _counted_bags(rules).items():
        _fill(packed[bag], map(names.index, aligned(counts, usual[bag][0])))
    return packed
