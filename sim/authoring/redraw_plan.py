"""Turn what a seat knows of the hidden values into the tables that redrawing.py reads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.sim.authoring.field_kinds import CardSet
from evenhand.sim.authoring.fields import NONE, MostOf, Names, StateFields
from evenhand.sim.authoring.layouts import Value, values_in
from evenhand.sim.authoring.redrawing import SECRET, STOCK
from evenhand.sim.jit import INT, Layout, Record


class Pool(NamedTuple):
    """Fields whose unseen cards are dealt again together."""

    fields: tuple[str, ...]
    # Whether each seat's cards stay its own.
    is_by_seat: bool = False
    # Only for cards drawn from a stock: each kind's relative frequency, and its most copies.
    weights: tuple[int, ...] = ()
    most: tuple[int, ...] = ()


class Knowledge(NamedTuple):
    """What a seat can work out about the values that it cannot see."""

    pools: Sequence[Pool]
    # By field: a number's lowest value, or `NONE` for a choice that may secretly be `NONE`.
    least: Mapping[str, int]


def hidden_card_fields(state: StateFields) -> list[list[str]]:
    """The names of the private and hidden card fields, grouped by their options."""
    found: dict[Names, list[str]] = {}
    for name, field in state.items():
        if field.holds_cards and not field.is_seen():
            found.setdefault(field.names, []).append(name)
    return list(found.values())


def rules_fields(layout: Layout, state: StateFields, seats: int) -> dict[str, Any]:
    """The fields of the rules record that `pack` fills in."""
    values, decks = list(values_in(layout, state, seats)), hidden_card_fields(state)
    # A field that all see can share the stock of every deck.
    cards = sum(value.field.holds_cards for value in values) * len(decks)
    unseen = sum(not value.is_seen for value in values)
    return {
        "_secrets": (SECRET, cards + unseen + 1),
        "_stocks": (STOCK, sum(map(len, decks)) + 1),
        "_secret_count": INT,
        "_peeks": INT,
    }


def pack(
    packed: Record, layout: Layout, state: StateFields, most_of: MostOf, known: Knowledge
) -> None:
    players = int(packed["players"])
    values = list(values_in(layout, state, players))

    def secret(value: Value, pool: int = NONE, stock: int = NONE) -> tuple[int, ...]:
        redraw, span = value.field.redraw(known.least.get(value.name, 0), players, most_of)
        place = value.word, value.stride, value.seats_on
        return *place, redraw, span.start, len(span), pool, stock, value.is_seen

    table = [secret(value) for value in values if not (value.is_seen or value.field.holds_cards)]
    for number, pool in enumerate(known.pools):
        cards = [v for v in values if v.name in pool.fields and (pool.most or not v.is_seen)]
        # Sets are refilled first, since they cannot take a card twice.
        cards.sort(key=lambda value: not isinstance(value.field, CardSet))
        if pool.is_by_seat:
            cards.sort(key=lambda value: value.seats_on)
        for value in cards:
            owner = value.seats_on if pool.is_by_seat else 0
            table.append(secret(value, number * players + owner, number if pool.most else NONE))
        packed["_stocks"][number]["weights"][: len(pool.most)] = pool.weights
        packed["_stocks"][number]["most"][: len(pool.most)] = pool.most
    packed["_secrets"][: len(table)] = table
    packed["_secret_count"] = len(table)
