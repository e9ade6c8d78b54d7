"""The table as shapes: time, senate and demands, the common board, and each seat's trays."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.sim.base.names import counted, label, plain
from evenhand.sim.base.views import Colour, Panel, Piece, Row, Shape, panel, row
from evenhand.sim.games.trajan.components.packing import NEEDS
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES, COLOURS, NO_PIECE, TRAYS, Phase
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.games.trajan.text.descriptions import paid_for
from evenhand.sim.games.trajan.text.names import COLOUR_NAMES, NUMERALS, Wording, vp_so_far
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _copies(
    names: Iterable[str], counts: Iterable[Any], colour: Colour, shape: Shape = "tile"
) -> Iterator[Piece]:
    for name, count in zip(names, counts, strict=False):
        yield from [Piece(name, colour, shape)] * int(count)


def _markers(markers: int) -> list[Piece]:
    return [Piece(each, COLOUR_NAMES[COLOURS.index(each)], "disc") for each in letters(markers)]


def _bonus_tiles(words: Wording, tiles: int, colour: Colour) -> Iterator[Piece]:
    for number in members_of(tiles):
        name, tile = list(words.rules.bonus_tiles.items())[number]
        vp = tile.yellow if colour == "yellow" else tile.grey
        yield Piece(label(name), colour, about=f"{vp} VP for {paid_for(tile)}")


def _senate(words: Wording, state: Record, players: int) -> Iterator[Piece]:
    """In the order of an election held now."""
    standings = [
        (words.votes(player), int(player["senate"]), int(player["height"]), seat)
        for seat, player in enumerate(state["seats"][:players])
    ]
    for votes, _, _, seat in sorted(standings, reverse=True):
        yield Piece(f"seat {seat + 1}: {counted(votes, 'vote')}", "purple", faint=not votes)


def _time(words: Wording, state: Record, players: int) -> Panel:
    rules, steps = words.rules, int(state["steps"])
    lap = rules.time_track[str(players)]
    track = [Piece("", "dark", "disc", faint=step >= steps) for step in range(lap)]
    when = f"quarter {state['quarter'] + 1} of {rules.quarters}, round {state['round'] + 1} of "
    when = "over" if state["over"] else f"{when}{rules.rounds}, step {steps} of {lap}"
    rows = [
        row("Time", track, when),
        row(
            "Demands",
            _copies(NEEDS, state["demands"], "red"),
            "" if any(state["demands"]) else "none",
        ),
        row("Senate", _senate(words, state, players)),
        row("To be won", _bonus_tiles(words, state["open_bonus"], "yellow")),
        row("Forum", _copies(words.forum_tiles, state["forum"], "green")),
    ]
    return panel("Time, senate and offers", [*rows, *_offers(words, state)])


def _provinces(words: Wording, state: Record) -> Iterator[Piece]:
    for number, province in enumerate(words.rules.provinces.values()):
        tile, stationed = state["province_tiles"][number], int(state["stationed"][number])
        notes = [f"{province.vp} VP", *[f"{stationed} stationed"] * bool(stationed)]
        notes += [] if tile == NO_PIECE else [words.forum_tiles[tile]]
        yield Piece(f"{words.province(number)} ({', '.join(notes)})", "red")


def _workers(state: Record, space: int) -> str:
    seats = [
        str(n) for n, held in enumerate(state["seats"]["spaces"], 1) if space in members_of(held)
    ]
    return f"built by seat {' and '.join(seats)}" if seats else "empty"


def _site(words: Wording, state: Record) -> Iterator[Row]:
    columns, tiled = words.rules.grid.columns, members_of(state["tiled_spaces"])
    for line in range(words.rules.grid.rows):
        spaces = range(line * columns, (line + 1) * columns)
        names = [words.building(state, at) if at in tiled else _workers(state, at) for at in spaces]
        pieces = [
            Piece(n, "orange", faint=at not in tiled) for n, at in zip(names, spaces, strict=True)
        ]
        yield row(f"Site, row {line + 1}", pieces)


def _offers(words: Wording, state: Record) -> list[Row]:
    stacks = members_of(state["open_stacks"]) if state["laid_out"] else []
    piles = [Piece(words.top_of(pile), "blue", "card") for pile in state["piles"] if pile["size"]]
    ships = [
        Piece(name, "grey" if number in members_of(state["grey_ships"]) else "blue")
        for number, (name, _) in enumerate(words.rules.ships)
    ]
    return [
        row("Trajan tiles", (Piece(words.trajan_tile(state["tops"][s]), "purple") for s in stacks)),
        row("Discards", piles),
        row("Ships", ships),
    ]


def _board(words: Wording, state: Record) -> Panel:
    rows = [row("Provinces", _provinces(words, state)), *_site(words, state)]
    return panel("Provinces and construction site", rows)


def _tray(words: Wording, player: Record, tray: int) -> Row:
    action, tile = words.rules.trays[tray], player["slots"][tray]
    notes = [" +2"] * (ACTION_NAMES.index(action) in members_of(player["plus_two"]))
    notes += [", arch"] * int(player["arch"] == tray)
    tiles = [] if tile == NO_PIECE else [Piece(words.trajan_tile(tile), "purple")]
    text = "; ".join(
        [letters(player["trays"][tray]) or "empty", *(f"tile {t.text}" for t in tiles)]
    )
    pieces = _markers(player["trays"][tray]) + tiles
    return row(f"{NUMERALS[tray]} {action}{''.join(notes)}", pieces, text, boxed=True)


def _seat(words: Wording, state: Record, seat: int, viewer: int | None) -> Panel:
    player = state["seats"][seat]
    known = player["hand"] if viewer in (None, seat) else player["shown"]
    unseen = [Piece("unseen", "dark", "card")] * int(player["hand_size"] - known.sum())
    is_sowing = state["seat"] == seat and state["phase"] in (Phase.SOW, Phase.FIRST_MARKER)
    camps = [counted(player[key], key.removesuffix("s")) for key in ("workers", "legionnaires")]
    places = [words.province(number) for number in members_of(player["provinces"])]
    army = f"leader in {words.province(player['leader'])}" + f"; holds {', '.join(places)}" * bool(
        places
    )
    tiles = _copies(words.forum_tiles, player["held"], "green")
    kept = _copies((f"{need} each quarter" for need in NEEDS), player["kept"], "purple")
    bonus = [
        *_bonus_tiles(words, player["yellow"], "yellow"),
        *_bonus_tiles(words, player["grey"], "grey"),
    ]
    rows = [
        *(_tray(words, player, tray) for tray in range(TRAYS)),
        row("In hand", _markers(state["in_hand"]) * bool(is_sowing)),
        row("Cards", [*_copies(words.commodities, known, "blue", "card"), *unseen]),
        row("Displayed", _copies(words.commodities, player["display"], "blue")),
        row("Tiles", [*tiles, *kept]),
        row(
            "Built", _copies(map(plain, words.rules.construction_tiles), player["built"], "orange")
        ),
        row("Bonus", bonus),
        row("Camps", words=f"{', '.join(camps)}; {army}"),
        row("Supply", words=counted(player["supply"], "token")),
    ]
    return panel(f"Seat {seat + 1}, {vp_so_far(player)} VP so far", rows, seat)


def view(words: Wording, players: int, state: Record, viewer: int | None) -> list[Panel]:
    seats = [_seat(words, state, seat, viewer) for seat in range(players)]
    return [_time(words, state, players), _board(words, state), *seats]
