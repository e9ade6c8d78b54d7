"""Resources, and the cheapest way to pay for them.

A seat keeps, for every set of resources, how many of its producers can make one of that set. Then
no search over its choices is needed: by Hall's marriage theorem, the number of resources that it
lacks is the largest shortfall of any one set.
"""

from evenhand.authoring import NONE, Record, has, lowest, without_lowest

from .words import Discount, Resource

RESOURCES = len(Resource)
SETS = 1 << RESOURCES
RAW = (1 << Resource.GLASS) - 1


def add_producer(state: Record, seat: int, options: int, is_for_sale: bool) -> None:
    """Add something that makes one of a set of resources each turn."""
    for wanted in range(SETS):
        if wanted & options:
            state.makers[seat][wanted] += 1
            state.sellers[seat][wanted] += is_for_sale
    for resource in range(RESOURCES):
        state.makes[seat][resource] += has(options, resource)
        state.sells[seat][resource] += has(options, resource) and is_for_sale


def discounted(kind: int) -> int:
    return RAW if kind == Discount.RAW else SETS - 1 - RAW


def payments(state: Record, rules: Record, seat: int, cost: Record) -> tuple[int, int]:
    """The coins for the left and the right neighbour, or NONE if the cost cannot be met."""
    left = state.sellers[(seat + 1) % rules.players]
    right = state.sellers[(seat - 1) % rules.players]
    cheap_left, cheap_right, needed = state.cheap_left[seat], state.cheap_right[seat], 0
    for resource in range(RESOURCES):
        needed |= (cost[resource] > 0) << resource
    # What is still lacking after each source in turn, from the cheapest to the dearest.
    own = by_cheap_left = by_cheap_right = by_left = by_right = 0
    wanted = needed
    while wanted:
        short, rest = -state.makers[seat][wanted], wanted
        while rest:
            short, rest = short + cost[lowest(rest)], without_lowest(rest)
        own = max(own, short)
        by_cheap_left = max(by_cheap_left, short - left[wanted & cheap_left])
        cheap = right[wanted & cheap_right]
        by_cheap_right = max(by_cheap_right, short - left[wanted & cheap_left] - cheap)
        by_left = max(by_left, short - left[wanted] - cheap)
        by_right = max(by_right, short - left[wanted] - right[wanted])
        wanted = (wanted - 1) & needed
    if by_right > 0:
        return NONE, NONE
    to_left = (own - by_cheap_left) * rules.discount_price + (
        by_cheap_right - by_left
    ) * rules.price
    to_right = (by_cheap_left - by_cheap_right) * rules.discount_price + by_left * rules.price
    return to_left, to_right
