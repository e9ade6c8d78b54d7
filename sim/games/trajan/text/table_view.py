"""The table as shapes: time, senate and demands, the common board, and each seat's trays."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.sim.base.names import counted, label, plain
from evenhand.sim.base.views import Colour, Panel, Piece, Row, Shape, panel, row
from evenhand.sim.games.trajan.components.packing import NEED_NAMES
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES, COLOURS, NO_PIECE, TRAYS, Phase
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.games.trajan.text.descriptions import paid_for
from evenhand.sim.games.trajan.text.names import COLOUR_NAMES, NUMERALS, Names, in_camps, vp_so_far
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _copies(
    names: Iterable[str], counts: Iterable[Any], colour: Colour, shape: Shape = "tile"
) -> Iterator[Piece]:
    for name, count in zip(names, counts, strict=False):
        yield from [Piece(name, colour, shape)] * int(count)


def _markers(markers: int) -> list[Piece]:
    return [Piece(each, COLOUR_NAMES[COLOURS.index(each)], "disc") for each in letters(markers)]


def _bonus_tiles(names: Names, tiles: int, colour: Colour) -> Iterator[Piece]:
    for number in members_of(tiles):
        name, tile = list(names.rules.bonus_tiles.items())[number]
        vp = tile.yellow if colour == "yellow" else tile.grey
        yield Piece(label(name), colour, about=f"{vp} VP for {paid_for(tile)}")


def _senate(names: Names, state: Record) -> Iterator[Piece]:
    """Each seat's votes, in the order of an election held now."""
    standings = [
        (names.votes(player), int(player["senate"]), int(player["height"]), seat)
        for seat, player in enumerate(state["seats"][: names.players])
    ]
    for votes, _, _, seat in sorted(standings, reverse=True):
        yield Piece(f"seat {seat + 1}: {counted(votes, 'vote')}", "purple", faint=not votes)


def _time(names: Names, state: Record) -> Panel:
    rules, steps, lap = names.rules, int(state["steps"]), names.lap
    track = [Piece("", "dark", "disc", faint=step >= steps) for step in range(lap)]
    when = f"quarter {state['quarter'] + 1} of {rules.quarters}, round {state['round'] + 1} of "
    when = "over" if state["over"] else f"{when}{rules.rounds}, step {steps} of {lap}"
    demands = list(_copies(NEED_NAMES, state["demands"], "red"))
    rows = [
        row("Time", track, when),
        row("Demands", demands, "" if demands else "none"),
        row("Senate", _senate(names, state)),
        row("To be won", _bonus_tiles(names, state["open_bonus"], "yellow")),
        row("Forum", _copies(names.forum_tiles, state["forum"], "green")),
    ]
    return panel("Time, senate and offers", [*rows, *_offers(names, state)])


def _provinces(names: Names, state: Record) -> Iterator[Piece]:
    for number, province in enumerate(names.rules.provinces.values()):
        tile, stationed = state["province_tiles"][number], int(state["stationed"][number])
        notes = [f"{province.vp} VP"]
        if stationed:
            notes.append(f"{stationed} stationed")
        if tile != NO_PIECE:
            notes.append(names.forum_tiles[tile])
        yield Piece(f"{names.province(number)} ({', '.join(notes)})", "red")


def _space(names: Names, state: Record, space: int) -> Piece:
    if space in members_of(state["tiled_spaces"]):
        return Piece(names.building(state, space), "orange")
    spaces = enumerate(state["seats"]["spaces"], 1)
    seats = " and ".join(str(seat) for seat, own in spaces if space in members_of(own))
    return Piece(f"built by seat {seats}" if seats else "empty", "orange", faint=True)


def _site(names: Names, state: Record) -> Iterator[Row]:
    columns = names.rules.grid.columns
    for line in range(names.rules.grid.rows):
        spaces = range(line * columns, (line + 1) * columns)
        yield row(f"Site, row {line + 1}", (_space(names, state, space) for space in spaces))


def _offers(names: Names, state: Record) -> list[Row]:
    stacks = members_of(state["open_stacks"]) if state["laid_out"] else []
    piles = [Piece(names.top_of(pile), "blue", "card") for pile in state["piles"] if pile["size"]]
    ships = [
        Piece(name, "grey" if number in members_of(state["grey_ships"]) else "blue")
        for number, (name, _) in enumerate(names.rules.ships)
    ]
    return [
        row("Trajan tiles", (Piece(names.trajan_tile(state["tops"][s]), "purple") for s in stacks)),
        row("Discards", piles),
        row("Ships", ships),
    ]


def _board(names: Names, state: Record) -> Panel:
    rows = [row("Provinces", _provinces(names, state)), *_site(names, state)]
    return panel("Provinces and construction site", rows)


def _tray(names: Names, player: Record, tray: int) -> Row:
    action, tile = names.rules.trays[tray], player["slots"][tray]
    title = f"{NUMERALS[tray]} {action}"
    if ACTION_NAMES.index(action) in members_of(player["plus_two"]):
        title += " +2"
    if player["arch"] == tray:
        title += ", arch"
    pieces, text = _markers(player["trays"][tray]), letters(player["trays"][tray]) or "empty"
    if tile != NO_PIECE:
        pieces.append(Piece(names.trajan_tile(tile), "purple"))
        text += f"; tile {names.trajan_tile(tile)}"
    return row(title, pieces, text, boxed=True)


def _seat(names: Names, state: Record, seat: int, viewer: int | None) -> Panel:
    player = state["seats"][seat]
    known = player["hand"] if viewer in (None, seat) else player["shown"]
    unseen = [Piece("unseen", "dark", "card")] * int(player["hand_size"] - known.sum())
    is_sowing = state["seat"] == seat and state["phase"] in (Phase.SOW, Phase.FIRST_MARKER)
    places = [names.province(number) for number in members_of(player["provinces"])]
    army = f"leader in {names.province(player['leader'])}"
    if places:
        army += f"; holds {', '.join(places)}"
    tiles = _copies(names.forum_tiles, player["held"], "green")
    kept = _copies((f"{need} each quarter" for need in NEED_NAMES), player["kept"], "purple")
    built = _copies(map(plain, names.rules.construction_tiles), player["built"], "orange")
    bonus = [
        *_bonus_tiles(names, player["yellow"], "yellow"),
        *_bonus_tiles(names, player["grey"], "grey"),
    ]
    rows = [
        *(_tray(names, player, tray) for tray in range(TRAYS)),
        row("In hand", _markers(state["in_hand"]) if is_sowing else []),
        row("Cards", [*_copies(names.commodities, known, "blue", "card"), *unseen]),
        row("Displayed", _copies(names.commodities, player["display"], "blue")),
        row("Tiles", [*tiles, *kept]),
        row("Built", built),
        row("Bonus", bonus),
        row("Camps", words=f"{', '.join(in_camps(player))}; {army}"),
        row("Supply", words=counted(player["supply"], "token")),
    ]
    so_far = "" if state["over"] else f", {vp_so_far(player)} VP so far"
    return panel(f"Seat {seat + 1}{so_far}", rows, seat)


def view(names: Names, state: Record, viewer: int | None) -> list[Panel]:
    seats = [_seat(names, state, seat, viewer) for seat in range(names.players)]
    return [_time(names, state), _board(names, state), *seats]
