"""A tally holds a few cards of up to eight kinds in one integer.

It has a row of eight bits for each depth: row 0 has the kinds held at least once, row 1 those held
at least twice, and so on up to the largest cost. So "three different?" and "two identical?" take
an instruction or two, and a payment fits inside a move.
"""

from evenhand.sim.games.architects.rules.constants import FAMILY, MAX_COST
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import bit_length, lowest, size_of, without_lowest

ROW = (1 << FAMILY) - 1
COLUMN = sum(1 << (FAMILY * depth) for depth in range(MAX_COST))
TALLY_BITS = FAMILY * MAX_COST
NO_MORE = -1


@inlined
def kinds_with(tally: int, copies: int) -> int:
    """The kinds held at least `copies` times (1 or more)."""
    return (tally >> (FAMILY * (copies - 1))) & ROW


@inlined
def most_different(tally: int) -> int:
    count: int = size_of(tally & ROW)
    return count


@inlined
def most_identical(tally: int) -> int:
    return (bit_length(tally) + FAMILY - 1) // FAMILY


@inlined
def copies_of(kind: int, copies: int) -> int:
    """The tally of that many cards of one kind."""
    return (COLUMN & ((1 << (FAMILY * copies)) - 1)) << kind


@inlined
def with_one_more(tally: int, kind_bit: int, held: int) -> int:
    """Add a card to the `held` copies of its kind."""
    return tally | kind_bit << (FAMILY * min(held, MAX_COST - 1))


@inlined
def with_only(tally: int, kind: int, held: int) -> int:
    """Set the number of copies of one kind."""
    return tally & ~(COLUMN << kind) | copies_of(kind, min(held, MAX_COST))


@inlined
def without(tally: int, cards: int) -> int:
    """What is left once `cards` are gone. Copies beyond the deepest row are not known here."""
    while cards:
        column = COLUMN << (lowest(cards) % FAMILY)
        tally = tally & ~column | (tally & column) >> FAMILY
        cards = without_lowest(cards)
    return tally


@inlined
def first_choice(tally: int, count: int) -> int:
    """The first way to choose `count` cards: as many as possible of the lowest kinds."""
    choice = 0
    kinds = tally & ROW
    while count and kinds:
        kind = lowest(kinds)
        copies = min(count, size_of(tally & (COLUMN << kind)))
        choice |= copies_of(kind, copies)
        count -= copies
        kinds = without_lowest(kinds)
    return NO_MORE if count else choice


@inlined
def next_choice(tally: int, choice: int) -> int:
    """The next way to choose as many cards, counting like an odometer; then `NO_MORE`."""
    freed = 0
    kinds = tally & ROW
    while kinds:
        column = COLUMN << lowest(kinds)
        spare = tally & column & ~choice
        if freed and spare:
            return choice | 1 << lowest(spare) | first_choice(tally, freed - 1)
        freed += size_of(choice & column)
        choice &= ~column
        kinds = without_lowest(kinds)
    return NO_MORE
