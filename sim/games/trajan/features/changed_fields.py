"""Which features may have changed since a seat last looked. Within a turn, that is few."""

from typing import NamedTuple

from evenhand.sim.core.records import FEATURES, Features, Rules, State
from evenhand.sim.games.trajan.rules.constants import MAX_PLAYERS
from evenhand.sim.games.trajan.rules.records import SEAT, STATE
from evenhand.sim.jit import INDEX, INT, inlined, record
from evenhand.sim.jit.records import change_detector, field_as

# Of one seat: where its own features end in the list, and what other features need of it.
_SUMMARY = record(end=INDEX, score=INT, fewest_steps=INT, most_steps=INT)
# `state` has the fields that are watched, as they were. `end` is that of all the features.
_CACHE = record(state=STATE, urgency=INT, summaries=(_SUMMARY, MAX_PLAYERS), end=INDEX)

cache_in = field_as(FEATURES, "cache", _CACHE)
_calendar_changed = change_detector(STATE, "round", "demands")
_board_changed = change_detector(STATE, "grey_ships", "ranking")
_trays_changed = change_detector(SEAT, "trays", "trays")
_tiles_changed = change_detector(SEAT, "slots", "plus_two")
_pieces_changed = change_detector(SEAT, "supply", "vp_seat")


class Stale(NamedTuple):
    # The seats whose own features must be listed again: the viewer's trays, or all of a rival.
    seats: int
    # Whether the rest must be, which depend on anything but the viewer's trays and the turn.
    position: bool


@inlined
def find_stale(seen: Features, state: State, rules: Rules, viewer: int, urgency: int) -> Stale:
    cache = cache_in(seen)
    everything = (not seen.has_cache) | (cache.state.open_bonus != state.open_bonus)
    everything |= _calendar_changed(cache.state, state)
    position = everything | (cache.urgency != urgency) | _board_changed(cache.state, state)
    seen.has_cache, cache.urgency, seats = True, urgency, 0
    for seat in range(rules.players):
        before, now = cache.state.seats[seat], state.seats[seat]
        tiles, pieces = _tiles_changed(before, now), _pieces_changed(before, now)
        own = _trays_changed(before, now) | tiles | (pieces & (seat != viewer))
        seats, position = seats | int(everything | own) << seat, position | tiles | pieces
    return Stale(seats, position)
