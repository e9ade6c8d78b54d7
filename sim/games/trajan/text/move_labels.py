"""A move in words, before it is made, and from only what the mover can know."""

from evenhand.sim.base.names import counted, label, listed
from evenhand.sim.games.trajan.rules.constants import (
    ACTION_NAMES,
    ACTIONS,
    NO_PIECE,
    TRAYS,
    Cargo,
    Phase,
)
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.games.trajan.rules.moves import Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.text.descriptions import effect_text
from evenhand.sim.games.trajan.text.names import COLOUR_NAMES, NUMERALS, Names
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of

_PLAIN = {
    Verb.DRAW: "draw cards, and discard one",
    Verb.TAKE: "take a card from a discard pile",
    Verb.DISPLAY: "display cards, and draw as many",
    Verb.STOP_LAYING: "display no more",
    Verb.SHIP: "ship cards",
    Verb.SAIL: "sail",
    Verb.ENLIST: "recruit a legionnaire",
    Verb.MARCH: "march",
    Verb.STATION: "station a legionnaire",
    Verb.ADVANCE: "advance in the senate",
    Verb.HIRE: "recruit a worker",
    Verb.BUILD: "build",
    Verb.END_QUARTER: "end the quarter",
    Verb.FROM_DECK: "draw a card from the deck",
}


def _pass(state: Record) -> str:
    if state["phase"] < ACTIONS:
        return f"pass the {ACTION_NAMES[state['phase']]} action"
    return "decline the tile's effect" if state["phase"] == Phase.EFFECT else "spend no tile"


def _effect(names: Names, state: Record, target: int) -> str:
    tiles = names.completed(state)
    if tiles.effect == "plus_two":
        return f"put a +2 marker on the {ACTION_NAMES[target]} action"
    return f"gain {effect_text(tiles)}"


def _load(names: Names, state: Record, kind: int, wilds: int) -> str:
    cards = (2 if state["ship"] == Cargo.PAIRS else 1) - wilds
    parts = [f"{cards} {names.commodities[kind]}"] if cards else []
    if wilds:
        parts.append(counted(wilds, "wild"))
    return f"load {listed(parts)}"


def _march(names: Names, state: Record, province: int) -> str:
    tile, vp = state["province_tiles"][province], list(names.rules.provinces.values())[province].vp
    spoils = "" if tile == NO_PIECE else f", and take {names.forum_tiles[tile]}"
    return f"march to {names.province(province)} ({vp} VP){spoils}"


def _about_markers(names: Names, state: Record, verb: Verb, target: int) -> str:
    if verb == Verb.EMPTY_TRAY:
        markers = letters(state["seats"][state["seat"]]["trays"][target])
        end = names.tray((target + len(markers)) % TRAYS)
        return f"empty {NUMERALS[target]} ({markers}), to end on {end}"
    filled = state["setup_step"] // names.rules.markers_per_colour
    tray = (state["tray"] + 1) % TRAYS if verb == Verb.DROP else filled
    return f"put {COLOUR_NAMES[target]} in {names.tray(int(tray))}"


def choice_text(names: Names, state: Record, move: int) -> str:
    verb, target, detail = Verb(verb_of(move)), target_of(move), detail_of(move)
    match verb:
        case Verb.PASS:
            return _pass(state)
        case Verb.EMPTY_TRAY | Verb.DROP | Verb.FIRST_MARKER:
            return _about_markers(names, state, verb, target)
        case Verb.USE_EFFECT:
            return _effect(names, state, target)
        case Verb.SPEND:
            return f"spend a tile ({names.forum_tiles[target]})"
        case Verb.DISCARD:
            return f"discard {names.commodities[target]} on pile {detail + 1}"
        case Verb.TAKE_FROM:
            return f"take {names.top_of(state['piles'][target])} from pile {target + 1}"
        case Verb.LAY_DOWN:
            return f"display {names.commodities[target]}"
        case Verb.BOARD:
            side = "grey" if target in members_of(state["grey_ships"]) else "coloured"
            return f"choose the {Cargo(target).name.lower()} ship, {side} side up"
        case Verb.LOAD:
            return _load(names, state, target, detail)
        case Verb.FORUM_TILE:
            return f"take {names.forum_tiles[target]}"
        case Verb.MARCH_TO:
            return _march(names, state, target)
        case Verb.TRAJAN_TILE | Verb.FIRST_TILE:
            arch = state["seats"][state["seat"]]["arch"]
            slot = NUMERALS[arch if verb == Verb.TRAJAN_TILE else state["setup_step"]]
            return f"put {names.trajan_tile(state['tops'][target])} on slot {slot}"
        case Verb.BUILD_ON:
            is_tiled = target in members_of(state["tiled_spaces"])
            tile = names.building(state, target) if is_tiled else "no tile"
            return f"build at {names.space(target)} ({tile})"
        case Verb.BONUS_TILE:
            return f"take {names.bonus_tile(target)}"
    return _PLAIN[verb]


def opening_text(stacks: list[str], state: Record, move: int) -> str:
    """The stack from which a starting tile is taken."""
    return label(stacks[target_of(move)]) if verb_of(move) == Verb.FIRST_TILE else ""
