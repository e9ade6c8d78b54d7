"""The shape and limits of a Trajan rules file. Validation also puts every table in one order."""

from collections import Counter
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from evenhand.sim.base.errors import quoted, unknown
from evenhand.sim.games.trajan.rules import constants
from evenhand.sim.schema.keys import dotted
from evenhand.sim.schema.merging import likely_typo_of
from evenhand.sim.schema.model import (
    MAX_VP,
    AnyCase,
    KeysFrom,
    Name,
    Number,
    Numbered,
    RuleError,
    Seat,
    Table,
    Vp,
    fill_seats,
    reorder,
    require_each,
)

MAX_QUARTERS = 12
MAX_LAP = 1000
MAX_MARKERS = 4
MAX_CARDS_AT_ONCE = 8
MAX_FORUM = 30
MAX_GRID_SIDE = 12
MAX_RATE = 100
MAX_GREY_PER = 10

PLAYER_COUNTS = range(constants.MIN_PLAYERS, constants.MAX_PLAYERS + 1)
_SEATS = range(1, constants.MAX_PLAYERS + 1)
VOTES = range(1, constants.MAX_VOTES + 1)


def _two_colours(text: str) -> str:
    colours = text.strip().upper()
    if len(colours) != 2 or not set(colours) <= set(constants.COLOURS):
        raise ValueError(f"{quoted(text)} is not two of the letters {' '.join(constants.COLOURS)}")
    return colours


ActionName = Literal["seaport", "forum", "military", "senate", "trajan", "construction"]
EffectName = Literal[
    "none", "cards", "workers", "legionnaires", "plus_two", "bread", "games", "religion"
]
PaysForName = Literal[
    "cards", "bread", "games", "religion", "workers", "legionnaires", "yellow_tiles"
]
Count = Annotated[int, Number, Field(ge=0, le=constants.MAX_PIECES)]
Tokens = Annotated[int, Number, Field(ge=0, le=constants.MAX_TOKENS)]
Cards = Annotated[int, Number, Field(ge=1, le=MAX_CARDS_AT_ONCE)]
Repeats = Annotated[int, Number, Field(ge=0, le=constants.MAX_REPEATS)]
ForumSize = Annotated[int, Number, Field(ge=0, le=MAX_FORUM)]
Rate = Annotated[int, Number, Field(ge=0, le=MAX_RATE)]
Side = Annotated[int, Number, Field(ge=1, le=MAX_GRID_SIDE)]
Loads = Annotated[list[Vp], Field(min_length=1, max_length=constants.MAX_LOADS)]
Scale = Annotated[
    list[Annotated[int, Number, Field(ge=0, le=MAX_VP)]],
    Field(min_length=1, max_length=constants.MAX_SET),
]


class TrajanSeat(Seat):
    """What a seat gets after the setup, on top of what every seat starts with."""

    cards: Count = 0
    legionnaires: Tokens = 0
    workers: Tokens = 0


class LeftoverVp(Table):
    card: Vp
    worker: Vp
    legionnaire: Vp
    trajan_tile: Vp


class Grid(Table):
    rows: Side
    columns: Side


class Commodity(Table):
    copies: Count


class DemandTiles(Table):
    bread: Count = 0
    games: Count = 0
    religion: Count = 0


class ExtraActionTiles(Table):
    seaport: Count = 0
    forum: Count = 0
    military: Count = 0
    senate: Count = 0
    trajan: Count = 0
    construction: Count = 0


class ForumTiles(DemandTiles, ExtraActionTiles):
    """Copies of each forum tile. The fields are in the order of the engine's tile numbers."""

    wild_commodity: Count = 0
    wild_demand: Count = 0
    wild_construction: Count = 0
    wild_extra_action: Count = 0


class Ship(Table):
    coloured: Loads
    grey: Loads

    @model_validator(mode="after")
    def _sides_match(self) -> Self:
        if len(self.grey) != len(self.coloured):
            sizes = f"has {len(self.grey)} figures, but coloured has {len(self.coloured)}"
            raise RuleError("grey", sizes)
        return self


class Ships(Table):
    identical: Ship
    pairs: Ship
    different: Ship


class ConstructionTiles(Table):
    action: Annotated[ActionName, AnyCase]
    vp: Annotated[list[Vp], Field(max_length=constants.MAX_SPACES)]


class TrajanTiles(Table):
    stack: Annotated[Name, AnyCase]
    vp: Vp
    effect: Annotated[EffectName, AnyCase]
    amount: Annotated[int, Number, Field(ge=0, le=MAX_CARDS_AT_ONCE)] = 0
    colours: Annotated[
        list[Annotated[str, AfterValidator(_two_colours)]], Field(max_length=constants.MAX_PIECES)
    ]

    @model_validator(mode="after")
    def _amount_fits_the_effect(self) -> Self:
        takes = self.effect in ("cards", "workers", "legionnaires")
        if self.effect != "none" and takes != (self.amount > 0):
            needed = "at least 1" if takes else "0"
            raise RuleError("amount", f"must be {needed} with the effect {self.effect}")
        return self


class Province(Table):
    order: Annotated[int, Number, Field(ge=-MAX_VP, le=MAX_VP)]
    vp: Vp
    borders_camp: bool = False
    borders: Annotated[
        list[Annotated[str, KeysFrom("provinces")]], Field(max_length=constants.MAX_PROVINCES)
    ]


class BonusTile(Table):
    pays_for: Annotated[PaysForName, AnyCase]
    cards: Annotated[
        list[Annotated[str, KeysFrom("commodities")]], Field(max_length=constants.MAX_COMMODITIES)
    ] = []
    yellow: Rate
    grey: Rate
    grey_per: Annotated[int, Number, Field(ge=1, le=MAX_GREY_PER)] = 1

    @model_validator(mode="after")
    def _fits_what_it_pays_for(self) -> Self:
        if self.pays_for == "cards" and self.grey_per != 1:
            raise RuleError("grey_per", "must be 1 on a tile that pays for cards")
        if self.pays_for != "cards" and self.cards:
            raise RuleError("cards", f"must be empty on a tile that pays for {self.pays_for}")
        return self


class TrajanRules(Table):
    quarters: Annotated[int, Number, Field(ge=1, le=MAX_QUARTERS)]
    rounds: Annotated[int, Number, Field(ge=1, le=constants.MAX_ROUNDS)]
    trays: Annotated[list[Annotated[ActionName, AnyCase]], Field(max_length=constants.TRAYS)]
    markers_per_colour: Annotated[int, Number, Field(ge=1, le=MAX_MARKERS)]
    tokens: Tokens
    starting_legionnaires: Tokens
    starting_workers: Tokens
    starting_cards: Count
    starting_slots: Annotated[
        list[Annotated[int, Number, Field(ge=1, le=constants.TRAYS)]],
        Field(max_length=constants.TRAYS),
    ]
    cards_drawn: Cards
    cards_displayed: Cards
    repeats: Repeats
    repeats_with_marker: Repeats
    rival_penalty: Rate
    senate_track: Annotated[list[Rate], Field(max_length=constants.MAX_SENATE)]
    demand_penalties: Scale
    demands_removed: Count
    set_vp: Scale
    forum_extra_actions: ForumSize
    end_of_game: Annotated[Literal["turn", "round"], AnyCase]
    tie_break: Annotated[Literal["election", "track"], AnyCase]
    wild_demand_bonus: bool
    markers_placed_blind: bool
    time_track: Annotated[
        dict[str, Annotated[int, Number, Field(ge=1, le=MAX_LAP)]], Numbered(PLAYER_COUNTS)
    ]
    forum_size: Annotated[dict[str, ForumSize], Numbered(PLAYER_COUNTS)]
    seats: Annotated[dict[str, TrajanSeat], Numbered(_SEATS)] = {}
    leftover_vp: LeftoverVp
    grid: Grid
    commodities: Annotated[dict[Name, Commodity], Field(max_length=constants.MAX_COMMODITIES)]
    forum_tiles: ForumTiles
    senate_tiles: Annotated[dict[str, Count], Numbered(VOTES)] = {}
    extra_action_tiles: ExtraActionTiles
    demand_tiles: DemandTiles
    ships: Ships
    construction_tiles: Annotated[
        dict[Name, ConstructionTiles], Field(min_length=1, max_length=constants.MAX_TYPES)
    ]
    trajan_tiles: Annotated[
        dict[Name, TrajanTiles], Field(min_length=1, max_length=constants.MAX_PIECES)
    ]
    provinces: Annotated[dict[Name, Province], Field(max_length=constants.MAX_PROVINCES)]
    bonus_tiles: Annotated[
        dict[Name, BonusTile], Field(min_length=1, max_length=constants.MAX_BONUS_TILES)
    ]

    @property
    def stacks(self) -> list[str]:
        return sorted({tiles.stack for tiles in self.trajan_tiles.values()})

    @property
    def forum_pile(self) -> dict[str, int]:
        """The forum tiles, with the senate tiles that are shuffled among them."""
        votes = {f"votes_{number}": count for number, count in self.senate_tiles.items()}
        return self.forum_tiles.model_dump() | votes

    @model_validator(mode="after")
    def _check_and_sort(self) -> Self:
        self._check_player_pieces()
        self._check_sizes()
        self._check_names()
        for key in ("time_track", "forum_size"):
            require_each(getattr(self, key), PLAYER_COUNTS, key)
        by_name = (self.commodities, self.construction_tiles, self.trajan_tiles, self.bonus_tiles)
        for table in (self.time_track, self.forum_size, *by_name):
            reorder(table, sorted(table))
        reorder(self.provinces, sorted(self.provinces, key=lambda p: (self.provinces[p].order, p)))
        self.senate_tiles.update({str(n): self.senate_tiles.pop(str(n), 0) for n in VOTES})
        fill_seats(self.seats, _SEATS, TrajanSeat)
        return self

    def _check_player_pieces(self) -> None:
        if missing := [action for action in get_args(ActionName) if action not in self.trays]:
            raise RuleError("trays", f"must name each action once, but lacks {missing[0]}")
        if len(set(self.starting_slots)) < len(self.starting_slots):
            raise RuleError("starting_slots", "names a slot twice")
        if (camped := self.starting_legionnaires + self.starting_workers) > self.tokens:
            raise RuleError("tokens", f"{self.tokens} are too few for the {camped} in the camps")
        supply = self.tokens - camped
        for number, seat in self.seats.items():
            if (more := seat.legionnaires + seat.workers) > supply:
                key = f"seats.{number}.{'workers' if seat.workers else 'legionnaires'}"
                raise RuleError(key, f"needs {more} tokens, but the supply has {supply}")

    def _check_sizes(self) -> None:
        spaces = self.grid.rows * self.grid.columns
        pieces = {
            "commodities": sum(kind.copies for kind in self.commodities.values()),
            "forum_tiles": sum(self.forum_pile.values()),
            "extra_action_tiles": sum(count for _, count in self.extra_action_tiles),
            "demand_tiles": sum(count for _, count in self.demand_tiles),
            "trajan_tiles": sum(len(tiles.colours) for tiles in self.trajan_tiles.values()),
        }
        sizes = [(key, size, "in all", constants.MAX_PIECES) for key, size in pieces.items()]
        sizes += [("grid", spaces, "spaces", constants.MAX_SPACES)]
        sizes += [("trajan_tiles", len(self.stacks), "stacks", constants.MAX_STACKS)]
        for key, size, what, most in sizes:
            if size > most:
                raise RuleError(key, f"{size} {what}, but the limit is {most}")
        if (tiles := sum(len(kind.vp) for kind in self.construction_tiles.values())) > spaces:
            raise RuleError(
                "construction_tiles", f"{tiles} tiles, but the grid has {spaces} spaces"
            )

    def _check_names(self) -> None:
        stacks = Counter(tiles.stack for tiles in self.trajan_tiles.values())
        for name, tiles in self.trajan_tiles.items():
            larger = [stack for stack, groups in stacks.items() if groups >= stacks[tiles.stack]]
            if meant := likely_typo_of(tiles.stack, sorted(set(larger) - {tiles.stack})):
                key = dotted(["trajan_tiles", name, "stack"])
                raise RuleError(key, f"{quoted(tiles.stack)} is nearly {meant!r}; is it a typo?")
        for name, tile in self.bonus_tiles.items():
            key = dotted(["bonus_tiles", name, "cards"])
            for card in sorted(set(tile.cards) - set(self.commodities)):
                raise RuleError(key, unknown("commodity", card, self.commodities))
        for name, province in self.provinces.items():
            key = dotted(["provinces", name, "borders"])
            for other in province.borders:
                if other not in self.provinces:
                    raise RuleError(key, unknown("province", other, self.provinces))
                if other == name:
                    raise RuleError(key, "a province cannot border itself")
                if name not in self.provinces[other].borders:
                    raise RuleError(key, f"lists {other}, but {other} does not list {name}")
