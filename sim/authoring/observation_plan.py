"""Work out what a network is told of an authored game, as the tables that observation.py reads.

A stored network knows its rows by name, so the names of the groups and fields here cannot change.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from evenhand.sim.authoring.card_observation import CARD_FEATURE
from evenhand.sim.authoring.card_slots import Slots
from evenhand.sim.authoring.deck_field import Deck
from evenhand.sim.authoring.engine_functions import Upshot
from evenhand.sim.authoring.field_kinds import Choice, choice, number, player
from evenhand.sim.authoring.fields import MAX_CARDS, MostOf, Names, StateFields, per_seat
from evenhand.sim.authoring.layouts import Value, record_fields, values_in, word_of
from evenhand.sim.authoring.observation import FEATURE, SCALE_BITS, SCALING, Encoding, Feature
from evenhand.sim.base.errors import InputError
from evenhand.sim.core.network.features import MAX_PART, MAX_ROWS, Field, Fields, entry_of
from evenhand.sim.core.records import MAX_FEATURES, MAX_MOVE_FEATURES
from evenhand.sim.jit import INDEX, INT, Layout, Record, record

# With more moves than this, a bot learns them by their axes alone.
_MOST_MOVES_APART = 2000
_USUAL_TURNS = 50
# The most numbers of its card that a move shows.
MOST_NUMBERS = 100
_OF_CARDS = (Encoding.KIND, Encoding.COUNTS, Encoding.BANDS, Encoding.CARDS)
# These list an entry for each of their `size`.
_LISTING_ALL = (Encoding.MEMBERS, *_OF_CARDS)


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
    """The verb, its place along each axis, what it does at once, and what `observe_move` adds."""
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
        self,
        groups: Mapping[str, Observed],
        slots: Slots,
        seats: int,
        both_ways: bool,
        version: int,
    ) -> None:
        """`groups` are the view, the state and the move. `seats` is the largest table size.

        With `both_ways`, a seat is known by the shorter way round to it, so that the neighbour to
        the right has the same rows at every table size.
        """
        self.groups, self._slots, self._seats, self._both_ways = groups, slots, seats, both_ways
        self.network_fields = Fields(version)
        # The fields of the rules record that `pack` fills in.
        self.rules_fields: dict[str, Any] = dict(slots.rules_fields)
        entries = dict.fromkeys(groups, 0)
        for group in groups:
            features = self._features(group, seats, lambda most: 1)
            of_cards = sum(feature.encoding in _OF_CARDS for _, feature in features)
            numbers = sum(self._is_number(group, *each) for each in features)
            self.rules_fields |= {
                f"_{group}_words": (INDEX, (seats, numbers)),
                f"_{group}_numbers": (SCALING, numbers),
                f"_{group}_number_count": INT,
                f"_{group}_features": (FEATURE, len(features) - of_cards - numbers),
                f"_{group}_count": INT,
                f"_{group}_cards": (CARD_FEATURE, of_cards),
                f"_{group}_card_count": INT,
            }
            entries[group] = sum(f.size if f.encoding in _LISTING_ALL else 1 for _, f in features)
            limit = MAX_MOVE_FEATURES - MOST_NUMBERS - 1 if group == "move" else MAX_FEATURES
            _check_size(entries[group] + (entries["view"] if group == "state" else 0), limit)
            self.add_fields(
                group, {self._name(*each, seats): self._field(*each) for each in features}
            )
        # How many features a seat's view lists, at the largest table.
        self.view_entries = entries["view"] + entries["state"]

    def _features(self, group: str, players: int, most_of: MostOf) -> list[tuple[Value, Feature]]:
        observed, found = self.groups[group], []
        fields = {name: own.named(self._slots.names) for name, own in observed.fields.items()}
        for value in values_in(observed.layout, fields, players):
            if value.is_seen:
                features = value.field.features(self._seats, most_of)
            else:
                features = value.field.hidden_features()
            found += [(value, feature) for feature in features]
        return found

    def _is_number(self, group: str, value: Value, feature: Feature) -> bool:
        """Whether `list_numbers` can list it."""
        has_head_start = value.name in self.groups[group].head_starts
        return feature.encoding in (Encoding.AMOUNT, Encoding.CASE) and not has_head_start

    def _name(self, value: Value, feature: Feature, players: int) -> str:
        """The name of a feature's rows in the network. It is the same at every table size."""
        word = "" if feature.word is None else f".{feature.word}"
        encoding = Encoding.COUNTS if feature.encoding is Encoding.CARDS else feature.encoding
        is_to_the_right = self._both_ways and 2 * value.seats_on > players
        seat = value.seats_on - players if is_to_the_right else value.seats_on
        return f"{value.name}.{seat}.{value.place_in_row}{word}.{encoding.name.lower()}"

    def _field(self, value: Value, feature: Feature) -> Field:
        if feature.encoding not in _OF_CARDS:
            return _rows(1 if feature.encoding is Encoding.TOTAL else feature.size, feature.most)
        names = value.field.names
        if not names.table:
            return _rows(len(names) * feature.bands, feature.most)
        return keyed_field(names.axes[0], feature.bands, feature.most)

    def add_fields(self, group: str, fields: Mapping[str, Field]) -> None:
        try:
            for name, own in fields.items():
                self.network_fields.add(f"{group}.{name}", own)
        except ValueError:
            raise InputError(
                f"a bot can learn {MAX_ROWS:,} features, and this game has more; mark the fields "
                "that it need not see as bookkeeping"
            ) from None

    def pack(self, packed: Record, rules: Any, players: int, most_of: MostOf) -> None:
        self._slots.pack(packed, rules)
        for group, observed in self.groups.items():
            words, numbers, others, of_cards = [], [], [], []
            for value, feature in self._features(group, players, most_of):
                row, _ = self.network_fields.declared[
                    f"{group}.{self._name(value, feature, players)}"
                ]
                word = value.word + (feature.word or 0)
                start = word, value.stride, value.seats_on, feature.encoding
                names, size = value.field.names, feature.size
                kinds = len(getattr(rules, names.table)) if names.table else len(names)
                if feature.encoding in _OF_CARDS:
                    if feature.encoding in (Encoding.COUNTS, Encoding.BANDS):
                        size = min(size, self._slots.used(packed, names.table, kinds))
                    options, is_deck = self._slots.number(names.table), type(value.field) is Deck
                    of_cards.append((*start, row, size, feature.bands, options, kinds, is_deck))
                elif self._is_number(group, value, feature):
                    seats = ((viewer + value.seats_on) % players for viewer in range(players))
                    words.append([word + value.stride * seat for seat in seats])
                    numbers.append(_scaling(feature, row))
                else:
                    size = kinds if feature.encoding is Encoding.TOTAL else size
                    head_starts = observed.head_starts.get(value.name, 0)
                    others.append((*start, size, head_starts, _scaling(feature, row)))
            packed[f"_{group}_words"][:players, : len(words)] = np.transpose(words)
            for table, count, rows in (
                ("numbers", "number_count", numbers),
                ("features", "count", others),
                ("cards", "card_count", of_cards),
            ):
                packed[f"_{group}_{table}"][: len(rows)] = np.array(
                    rows, packed.dtype[f"_{group}_{table}"].base
                )
                packed[f"_{group}_{count}"] = len(rows)


def _scaling(feature: Feature, row: int) -> tuple[int, ...]:
    """A feature's `SCALING`."""
    scale, shift = math.ceil(feature.scale * (1 << SCALE_BITS)), feature.shift
    if feature.encoding in (Encoding.CASE, Encoding.SEAT):
        return scale, -shift, feature.size - 1 - shift, entry_of(row + shift, 1), 1
    return scale, -MAX_PART, MAX_PART, row, entry_of(0, 1)


def _check_size(entries: int, limit: int) -> None:
    if entries >= limit:
        raise InputError(
            f"a seat sees {entries:,} values and cards, and the limit is {limit - 1:,}; mark those "
            "that a bot need not see as bookkeeping"
        )


def _rows(rows: int, most: int) -> Field:
    return Field((math.ceil(rows / MAX_PART), min(rows, MAX_PART)), most)


def keyed_field(keys: Sequence[str], rows_a_key: int, most: int) -> Field:
    return replace(_rows(len(keys) * rows_a_key, most), keys=tuple(keys), rows_a_key=rows_a_key)
