"""A multiset of a few cards of up to eight kinds, packed into one integer.

It has a row of eight bits for each depth: row 0 has the kinds held at least once, row 1 those held
at least twice, and so on up to the largest cost. So "three different?" and "two identical?" take
an instruction or two, and a payment fits inside a move.
"""

from evenhand.sim.games.architects.rules.constants import FAMILY, MAX_COST
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import bit_length, lowest, members_of, size_of

ROW = (1 << FAMILY) - 1
COLUMN = sum(1 << (FAMILY * depth) for depth in range(MAX_COST))
MULTISET_BITS = FAMILY * MAX_COST
NO_MORE = -1


@inlined
def kinds_with(multiset: int, copies: int) -> int:
    """The kinds held at least `copies` times (1 or more)."""
    return (multiset >> (FAMILY * (copies - 1))) & ROW


@inlined
def most_different(multiset: int) -> int:
    return size_of(multiset & ROW)


@inlined
def most_identical(multiset: int) -> int:
    return (bit_length(multiset) + FAMILY - 1) // FAMILY


@inlined
def copies_of(kind: int, copies: int) -> int:
    """The multiset of that many cards of one kind."""
    return (COLUMN & ((1 << (FAMILY * copies)) - 1)) << kind


@inlined
def with_one_more(multiset: int, kind_bit: int, held: int) -> int:
    """Add a card to the `held` copies of its kind."""
    return multiset | kind_bit << (FAMILY * min(held, MAX_COST - 1))


@inlined
def with_only(multiset: int, kind: int, held: int) -> int:
    """Set the number of copies of one kind."""
    return multiset & ~(COLUMN << kind) | copies_of(kind, min(held, MAX_COST))


@inlined
def without(multiset: int, cards: int) -> int:
    """What is left once `cards` are gone. Copies beyond the deepest row are not known here."""
    for place in members_of(cards):
        column = COLUMN << (place % FAMILY)
        multiset = multiset & ~column | (multiset & column) >> FAMILY
    return multiset


@inlined
def first_choice(multiset: int, count: int) -> int:
    """The first way to choose `count` cards: as many as possible of the lowest kinds."""
    choice = 0
    for kind in members_of(multiset & ROW):
        copies = min(count, size_of(multiset & (COLUMN << kind)))
        choice |= copies_of(kind, copies)
        count -= copies
    return NO_MORE if count else choice


@inlined
def next_choice(multiset: int, choice: int) -> int:
    """The next way to choose as many cards, counting like an odometer; then `NO_MORE`."""
    freed = 0
    for kind in members_of(multiset & ROW):
        column = COLUMN << kind
        spare = multiset & column & ~choice
        if freed and spare:
            return choice | 1 << lowest(spare) | first_choice(multiset, freed - 1)
        freed += size_of(choice & column)
        choice &= ~column
    return NO_MORE
