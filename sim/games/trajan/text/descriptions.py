"""The components and the uncertain rules, in words."""

from collections.abc import Iterable

from evenhand.sim.base.names import counted, label, listed, plain
from evenhand.sim.game.experiments import Reading
from evenhand.sim.game.text import Sheet, settings_sheet
from evenhand.sim.games.trajan.components.packing import FORUM_TILES, NEED_NAMES
from evenhand.sim.games.trajan.components.schema import (
    BonusTile,
    Province,
    TrajanRules,
    TrajanSeat,
    TrajanTiles,
)
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES
from evenhand.sim.schema.keys import split_key

# Steps in a lap at two, three and four players, in the two sources.
_TIME_TRACKS = {"shorter": (11, 16, 21), "longer": (12, 17, 22)}
_ENDINGS = {
    "round": "every seat has as many turns",
    "turn": "the game ends with the turn that ends the last quarter",
}
_COUNTED = {
    "workers": "each worker on the grid",
    "legionnaires": "each legionnaire in a province",
    "yellow_tiles": "each yellow bonus tile",
}
_SETTINGS = (
    *("quarters", "rounds", "time_track", "trays", "markers_per_colour", "tokens"),
    *("starting_legionnaires", "starting_workers", "starting_cards", "starting_slots"),
    *("cards_drawn", "cards_displayed", "repeats", "repeats_with_marker", "rival_penalty"),
    *("senate_track", "demand_penalties", "demands_removed", "set_vp", "leftover_vp", "grid"),
    *("forum_size", "forum_extra_actions", "end_of_game", "tie_break", "wild_demand_bonus"),
    "markers_placed_blind",
)


def forum_tile_text(name: str) -> str:
    if name in ACTION_NAMES:
        return f"extra {name} action"
    number = name.removeprefix("votes_")
    return counted(int(number), "vote") if number != name else plain(name)


def effect_text(tiles: TrajanTiles) -> str:
    if tiles.effect in NEED_NAMES:
        return f"{tiles.effect} each quarter"
    if tiles.effect in ("none", "plus_two"):
        return "a +2 marker" if tiles.effect == "plus_two" else ""
    return counted(tiles.amount, tiles.effect.removesuffix("s"))


def paid_for(tile: BonusTile) -> str:
    if tile.pays_for == "cards":
        return f"each displayed card of {listed(list(map(plain, tile.cards))) or 'nothing'}"
    return _COUNTED.get(tile.pays_for, f"holding a {tile.pays_for} forum tile")


def head_start(seat: TrajanSeat) -> str:
    """A seat's head start in words, such as "2 VP and 1 card", or "" if it has none."""
    pieces = [counted(n, key.removesuffix("s")) for key, n in seat if n and key != "vp"]
    return listed([f"{seat.vp} VP", *pieces] if seat.vp else pieces)


def _with_commas(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))


def _borders(province: Province) -> str:
    return _with_commas(
        ["the camp", *province.borders] if province.borders_camp else province.borders
    )


def _piles(rules: TrajanRules) -> Sheet:
    piles = {
        "forum_tiles": rules.forum_pile,
        "extra_action_tiles": rules.extra_action_tiles.model_dump(),
        "demand_tiles": rules.demand_tiles.model_dump(),
    }
    rows: list[list[object]] = [
        [name, *(pile.get(name, 0) for pile in piles.values())] for name in FORUM_TILES
    ]
    total: list[object] = ["total", *(sum(pile.values()) for pile in piles.values())]
    return Sheet("piles", ["tile", *piles], [*(row for row in rows if any(row[1:])), total])


def sheets(rules: TrajanRules) -> list[Sheet]:
    tree = rules.model_dump()
    head_starts = {f"seat {number}": head_start(seat) for number, seat in rules.seats.items()}
    head_starts = {f"{seat} also gets": text for seat, text in head_starts.items() if text}
    return [
        settings_sheet({key: tree[key] for key in _SETTINGS} | head_starts),
        Sheet(
            "trajan_tiles",
            ["tiles", "stack", "vp", "effect", "colours"],
            [
                [name, tiles.stack, tiles.vp, effect_text(tiles), " ".join(tiles.colours)]
                for name, tiles in rules.trajan_tiles.items()
            ],
        ),
        Sheet(
            "bonus_tiles",
            ["tile", "pays for", "yellow", "grey"],
            [
                [n, paid_for(t), t.yellow, t.grey if t.grey_per == 1 else f"{t.grey}/{t.grey_per}"]
                for n, t in rules.bonus_tiles.items()
            ],
        ),
        Sheet(
            "ships",
            ["cargo", "coloured", "grey"],
            [
                [name, _with_commas(ship.coloured), _with_commas(ship.grey)]
                for name, ship in rules.ships
            ],
        ),
        Sheet(
            "provinces",
            ["province", "vp", "borders"],
            [[name, place.vp, _borders(place)] for name, place in rules.provinces.items()],
        ),
        Sheet(
            "construction_tiles",
            ["type", "free action", "vp"],
            [[name, t.action, _with_commas(t.vp)] for name, t in rules.construction_tiles.items()],
        ),
        Sheet(
            "commodities",
            ["commodity", "copies"],
            [[name, kind.copies] for name, kind in rules.commodities.items()],
        ),
        _piles(rules),
    ]


def bonus_tile_text(rules: TrajanRules, name: str) -> str:
    tile = rules.bonus_tiles[name]
    return f"At the end, {tile.yellow} VP for {paid_for(tile)}."


def stack_text(rules: TrajanRules, name: str) -> str:
    groups = [tiles for tiles in rules.trajan_tiles.values() if tiles.stack == name]
    gains = (listed(list(filter(None, [f"{t.vp} VP", effect_text(t)]))) for t in groups)
    return f"A completed tile of this stack gives {'; or '.join(gains)}."


def rulings(rules: TrajanRules) -> list[str]:
    laps = listed([str(steps) for steps in rules.time_track.values()])
    house_rules = {
        "a tie goes by the senate track alone": rules.tie_break == "track",
        "an unused wild demand earns a bonus": rules.wild_demand_bonus,
        "markers are placed with all tiles in view": not rules.markers_placed_blind,
    }
    sentences = [
        f"The rulebook only pictures the time track (here {laps} steps). It does not settle empty "
        "piles, or the timing of extra actions. The manual lists our rulings."
    ]
    if in_force := [text for text, holds in house_rules.items() if holds]:
        sentences.append(f"Unlike in the rulebook, {listed(in_force)}.")
    return sentences


def tell_change(key: str, value: object) -> str:
    match split_key(key):
        case ["end_of_game"]:
            return _ENDINGS[str(value)]
        case ["bonus_tiles", tile, "yellow" | "grey" as side]:
            return f"the {side} side of the “{label(tile)}” bonus tile pays {value} VP"
    return ""


def other_readings(rules: TrajanRules) -> dict[str, Reading]:
    equal_turns = Reading(_ENDINGS["round"], {"end_of_game": "round"})
    endings = {"equal_turns": equal_turns} if rules.end_of_game == "turn" else {}
    return _other_time_tracks(rules) | endings


def _other_time_tracks(rules: TrajanRules) -> dict[str, Reading]:
    """Readings with the other source's time track, if the rules use either source's track."""
    laps = tuple(rules.time_track.values())
    return {
        f"{name}_time_track": Reading(
            f"the time track has {listed(list(map(str, other)))} steps",
            {f"time_track.{n}": steps for n, steps in zip(rules.time_track, other, strict=True)},
        )
        for name, other in _TIME_TRACKS.items()
        if laps != other and laps in _TIME_TRACKS.values()
    }
