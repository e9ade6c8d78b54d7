"""The pieces of a game in progress, from the engine's numbers to their names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.sim.base.names import counted, label, listed, plain
from evenhand.sim.base.views import Colour
from evenhand.sim.games.trajan.components import packing
from evenhand.sim.games.trajan.components.schema import TrajanRules, TrajanTiles
from evenhand.sim.games.trajan.rules.constants import CAMP, NO_PIECE, TRAYS
from evenhand.sim.games.trajan.rules.logs import SOURCES
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.games.trajan.text.descriptions import effect_text, forum_tile_text, paid_for
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of

NUMERALS = ("I", "II", "III", "IV", "V", "VI")
COLOUR_NAMES: tuple[Colour, ...] = ("blue", "green", "orange", "pink", "white", "yellow")


def with_counts(names: Iterable[str], counts: Iterable[Any]) -> str:
    """The names with their counts, such as "bread, games ×2"."""
    pairs = zip(names, counts, strict=False)
    return ", ".join(f"{name} ×{n}" if n > 1 else name for name, n in pairs if n > 0)


def vp_so_far(player: Record) -> int:
    """The VP on the score track, which leaves out the final scoring."""
    fields = set(player.dtype.names) & {f"vp_{source}" for source in SOURCES}
    return sum(int(player[field]) for field in fields)


def in_camps(player: Record) -> list[str]:
    return [counted(player["workers"], "worker"), counted(player["legionnaires"], "legionnaire")]


class Names:
    def __init__(self, rules: TrajanRules, players: int) -> None:
        self.rules, self.players, self.lap = rules, players, rules.time_track[str(players)]
        self.commodities = list(map(plain, rules.commodities))
        self.forum_tiles = list(map(forum_tile_text, packing.FORUM_TILES))
        self.tiles, self.buildings = packing.trajan_tiles(rules), packing.buildings(rules)

    def tray(self, tray: int) -> str:
        return f"{NUMERALS[tray]} ({self.rules.trays[tray]})"

    def trays(self, player: Record) -> str:
        def one(tray: int) -> str:
            tile = player["slots"][tray]
            wants = "" if tile == NO_PIECE else f" [{self.tiles[tile].colours}]"
            return f"{NUMERALS[tray]} {letters(player['trays'][tray]) or '-'}{wants}"

        return " | ".join(map(one, range(TRAYS)))

    def trajan_tile(self, number: int) -> str:
        tile = self.tiles[number]
        group = self.rules.trajan_tiles[tile.group]
        gives = ", ".join(filter(None, [f"{group.vp} VP", effect_text(group)]))
        return f"{tile.colours} ({gives})"

    def completed(self, state: Record) -> TrajanTiles:
        return self.rules.trajan_tiles[self.tiles[state["completed"]].group]

    def stacks(self, state: Record, stacks: int) -> str:
        return " | ".join(self.trajan_tile(state["tops"][stack]) for stack in members_of(stacks))

    def cards(self, counts: Iterable[Any]) -> str:
        return with_counts(self.commodities, counts) or "nothing"

    def top_of(self, pile: Record) -> str:
        return self.commodities[int(pile["cards"][pile["size"] - 1])]

    def piles(self, state: Record) -> str:
        return listed([self.top_of(pile) for pile in state["piles"] if pile["size"]]) or "nothing"

    def votes(self, player: Record) -> int:
        return int([0, *self.rules.senate_track][player["senate"]] + player["tile_votes"])

    def forum(self, state: Record) -> str:
        return with_counts(self.forum_tiles, state["forum"]) or "nothing"

    def province(self, number: int) -> str:
        return "the camp" if number == CAMP else label(list(self.rules.provinces)[number])

    def bonus_tiles(self, tiles: int) -> str:
        names = list(self.rules.bonus_tiles)
        return listed([label(names[tile]) for tile in members_of(tiles)])

    def bonus_tile(self, number: int) -> str:
        name, tile = list(self.rules.bonus_tiles.items())[number]
        return f"{label(name)} ({tile.yellow} VP for {paid_for(tile)})"

    def demands(self, state: Record) -> str:
        return with_counts(packing.NEED_NAMES, state["demands"]) or "none"

    def space(self, space: int) -> str:
        row, column = divmod(space, self.rules.grid.columns)
        return f"row {row + 1}, column {column + 1}"

    def building(self, state: Record, space: int) -> str:
        building = self.buildings[state["grid"][space]]
        return f"{plain(building.type)} {building.vp}"

    def grid(self, state: Record) -> Iterator[str]:
        columns, tiled = self.rules.grid.columns, members_of(state["tiled_spaces"])
        for row in range(self.rules.grid.rows):
            spaces = range(row * columns, (row + 1) * columns)
            yield " | ".join(self.building(state, at) if at in tiled else "-" for at in spaces)

    def province_tiles(self, state: Record) -> str:
        return ", ".join(
            f"{self.province(number)}: {self.forum_tiles[tile]}"
            for number, tile in enumerate(state["province_tiles"])
            if tile != NO_PIECE
        )

    def holdings(self, player: Record, with_hand: bool) -> str:
        tiles = Counter(dict(zip(self.forum_tiles, player["held"], strict=False)))
        tiles.update(
            dict(zip((f"{n} (kept)" for n in packing.NEED_NAMES), player["kept"], strict=True))
        )
        cards, held = self.cards(player["hand"]), with_counts(tiles, tiles.values()) or "none"
        cards = cards if with_hand else str(player["hand_size"])
        return f"Cards: {cards}. Tiles: {held}. In camp: {listed(in_camps(player))}."
