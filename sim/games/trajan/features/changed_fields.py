"""Find which features may have changed since a seat's last view. Within a turn, few do."""

from typing import NamedTuple

from evenhand.sim.core.records import FEATURES, Features, Rules, State
from evenhand.sim.games.trajan.rules.constants import MAX_PLAYERS
from evenhand.sim.games.trajan.rules.records import SEAT, STATE
from evenhand.sim.jit import INDEX, INT, inlined, record
from evenhand.sim.jit.records import change_detector, field_as

# For one seat: where its features end in the list, and the values that other features read.
_SUMMARY = record(end=INDEX, score=INT, fewest_steps=INT, most_steps=INT)
# `state` has the watched fields as last seen. `end` is the length of the whole feature list.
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
    # Whether the features of `_observe_position` must be listed again.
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
