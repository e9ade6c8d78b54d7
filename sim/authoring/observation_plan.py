"""Work out what a network is told of an authored game, as the tables that observation.py reads.

A stored network knows its rows by name, so the names of the groups and fields here cannot change.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.authoring.engine_functions import Upshot
from evenhand.sim.authoring.field_kinds import Choice, choice, number, player
from evenhand.sim.authoring.fields import MAX_CARDS, MostOf, Names, StateFields, per_seat
from evenhand.sim.authoring.layouts import Value, record_fields, values_in, word_of
from evenhand.sim.authoring.observation import FEATURE, SCALE_BITS, Encoding, Feature
from evenhand.sim.base.errors import InputError
from evenhand.sim.core.network.features import MAX_PART, Field, Fields
from evenhand.sim.core.records import MAX_FEATURES
from evenhand.sim.jit import INT, Layout, Record, record

# With more moves than this, a bot learns them by their axes alone.
_MOST_MOVES_APART = 2000
_USUAL_TURNS = 50


@dataclass(frozen=True)
class Observed:
    """A record, and those of its fields that a network is told of."""

    layout: Layout
    fields: StateFields
    # By field, the word at which the head starts begin, if they are added to its values.
    head_starts: Mapping[str, int] = field(default_factory=dict)


def observed_view(features: StateFields, seats: int) -> Observed:
    """What `observe` fills in."""
    fields = {"_seat": choice(seats + 1), "_players": choice(seats + 1), **features}
    return Observed(record(**record_fields(fields, seats)), fields)


def observed_state(layout: Layout, state: StateFields, points: str, deals: bool) -> Observed:
    """What a network sees of the state. Head starts are added to the field `points`."""
    fields = {"seat": player(), "turn": number(_USUAL_TURNS)}
    if deals:
        fields["dealt"] = per_seat(choice(MAX_CARDS))
    return Observed(layout, {**fields, **state}, {points: word_of(layout, "_head_start")})


def observed_move(
    features: StateFields, moves: Names, most_gain: int | str, seats: int, is_open: bool
) -> Observed:
    """The move, its place along each axis, what it does at once, and what `observe_move` adds."""
    options = [moves, *(Names((axis,)) for axis in reversed(moves.axes))]
    fields = {
        **{f"_{place}": Choice(names=names) for place, names in enumerate(options)},
        "_upshot": choice(Upshot),
        "_gain": number(most_gain),
        **features,
    }
    layout = record(**record_fields(fields, seats))
    if not is_open:
        del fields["_upshot"], fields["_gain"]
    if len(moves.axes) == 1 or len(moves) > _MOST_MOVES_APART:
        del fields["_0"]
    return Observed(layout, fields)


class ObservationPlan:
    def __init__(
        self, view: Observed, state: Observed, move: Observed, seats: int, version: int
    ) -> None:
        """`seats` is the number of players at the largest table."""
        self.groups = {"view": view, "state": state, "move": move}
        self._seats = seats
        self.network_fields = Fields(version)
        # The fields of the rules record that `pack` fills in.
        self.rules_fields: dict[str, Any] = {}
        entries = dict.fromkeys(self.groups, 0)
        for group in self.groups:
            features = self._features(group, seats, lambda most: 1)
            self.rules_fields[f"_{group}_features"] = FEATURE, len(features)
            self.rules_fields[f"_{group}_count"] = INT
            for value, feature in features:
                self._add_rows(group, _name(value, feature), feature)
                entries[group] += feature.size if feature.encoding is Encoding.MEMBERS else 1
        # How many features a seat's view lists, at the largest table.
        self.view_entries = entries["view"] + entries["state"]
        if (most := max(self.view_entries, entries["move"])) >= MAX_FEATURES:
            raise InputError(
                f"a seat sees {most:,} values and cards, and the limit is {MAX_FEATURES - 1:,}; "
                "mark those that do not matter as hidden"
            )

    def _features(self, group: str, players: int, most_of: MostOf) -> list[tuple[Value, Feature]]:
        observed, found = self.groups[group], []
        for value in values_in(observed.layout, observed.fields, players):
            if value.is_seen:
                features = value.field.features(self._seats, most_of)
            else:
                features = value.field.hidden_features()
            found += [(value, feature) for feature in features]
        return found

    def _add_rows(self, group: str, name: str, feature: Feature) -> None:
        rows = 1 if feature.encoding is Encoding.TOTAL else feature.size
        shape = math.ceil(rows / MAX_PART), min(rows, MAX_PART)
        try:
            self.network_fields.group(group, **{name: Field(shape, feature.most)})
        except ValueError:
            raise InputError("the state has too many values for a bot to learn") from None

    def pack(self, packed: Record, players: int, most_of: MostOf) -> None:
        for group, observed in self.groups.items():
            table = []
            for value, feature in self._features(group, players, most_of):
                place = value.word + (feature.word or 0), value.stride, value.seats_on
                row, _ = self.network_fields.declared[f"{group}.{_name(value, feature)}"]
                scaling = math.ceil(feature.scale * (1 << SCALE_BITS)), feature.shift
                head_starts = observed.head_starts.get(value.name, 0)
                table.append((*place, feature.encoding, row, feature.size, *scaling, head_starts))
            packed[f"_{group}_features"][: len(table)] = table
            packed[f"_{group}_count"] = len(table)


def _name(value: Value, feature: Feature) -> str:
    """The name of a feature's rows in the network. It is the same at every table size."""
    word = "" if feature.word is None else f".{feature.word}"
    encoding = feature.encoding.name.lower()
    return f"{value.name}.{value.seats_on}.{value.place_in_row}{word}.{encoding}"
