"""The limits that the records leave room for, and the numbers of pieces and phases."""

from enum import IntEnum

MIN_PLAYERS = 2
MAX_PLAYERS = 7
MAX_WONDERS = 16
MAX_STAGES = 8
MAX_COST = 6
MAX_DECK = 250
MAX_TOKEN_KINDS = 32
MAX_TOKENS = 60
MAX_LOOK = 25
MAX_ICONS = 10
MAX_MEDALS = 32
# The most abilities in a rules file, and the most with a limit. Each copy of a token counts.
MAX_ABILITIES = 250
MAX_LIMITS = 60
# Shorthand adds more: at most eleven for a token, and two for a wonder.
ABILITY_ROWS = MAX_ABILITIES + 11 * MAX_TOKENS + 2 * MAX_WONDERS
MAX_NEEDS = 8
# Limits on one firing, and on the sum of one player's standing abilities.
MAX_REPEATS = 20
MAX_QUANTITY = 1000
MAX_STANDING = 10_000_000
# A game is cut short past these: abilities triggered in a turn, `gain_card` cards, and turns.
MAX_LISTED = 200
MAX_NEW_CARDS = 1000
MAX_TURNS = 1000
# Eight open stages with 3,544 payments each, and the other steps.
MAX_MOVES = 30_000

# A card is its kind's number: resources, then science symbols, then gold, then blue and red.
FAMILY = 8
FIRST_RESOURCE = 0
FIRST_SYMBOL = FAMILY
GOLD = 2 * FAMILY
FIRST_OTHER = GOLD + 1
CARD_KINDS = 32

# Seat i's own deck is deck i.
CENTRE = MAX_PLAYERS
ELSEWHERE = CENTRE + 1
# Random streams. Each deck has the stream of its own number, and these two come next.
STACK_STREAM = CENTRE + 1
MEDALS_STREAM = CENTRE + 2
NO_CARD = CARD_KINDS
NOBODY = -1
# The cost of a stage that is not there: more than any hand can pay.
UNPAYABLE = 1 << 20


class When(IntEnum):
    SETUP = 0
    GAINED = 1
    STARRED = 2
    BUILD = 3
    TOKEN = 4
    TAKE = 5
    TURN_START = 6
    BATTLE_WON = 7
    BATTLE_LOST = 8
    ALWAYS = 9  # `game_end` too, since scores are always kept up to date


class Do(IntEnum):
    VP = 0
    SHIELDS = 1
    HORNS = 2
    DRAW = 3
    GAIN_CARD = 4
    TOKEN = 5
    CAT = 6
    PEEK = 7
    EXTRA_TURN = 8
    STEAL = 9
    GIVE = 10
    DISCARD = 11
    DISCOUNT = 12
    PRODUCE = 13
    DOUBLE_GOLD = 14
    ANY_RESOURCES = 15
    SEE_CENTRE = 16
    KEEP_HORNED = 17


class Count(IntEnum):
    ONE = 0
    CARDS = 1  # of a set of kinds
    CAT_ICONS = 2
    STAGES = 3
    FINISHED = 4
    TOKENS = 5
    MILITARY = 6
    SHIELDS = 7
    CAT = 8
    MEDALS = 9
    BATTLE_TOKENS = 10


class Reach(IntEnum):
    """The decks or the players that an ability chooses among, as members of a bit set."""

    LEFT = 0
    RIGHT = 1
    FAR = 2  # neither left nor right
    CENTRE = 3
    DISCARDS = 4
    SELF = 5


class Origin(IntEnum):
    """The kind of component that has an ability."""

    SEAT = 0
    WONDER = 1
    STAGE = 2
    TOKEN = 3
    CARD = 4
    MEDAL = 5


class Phase(IntEnum):
    """Which decision is open. A decision with one legal move is still a step in a replay."""

    TURN_CARD = 0
    NEXT_STEP = 1
    TOKEN = 2  # for a science trade, or for an ability
    # The next six are decisions for the ability on top of the agenda.
    DRAW = 3
    DECK_TO_SEARCH = 4
    CARD_TO_KEEP = 5
    DISCARD_TO_TAKE = 6
    CARD_TO_MOVE = 7
    USE = 8
    BATTLE = 9


class Period(IntEnum):
    """Where play goes on once the agenda is empty."""

    SETUP = 0
    TURN_START = 1
    STEPS = 2
    TURN_END = 3
    AFTER_BATTLE = 4


class Ending(IntEnum):
    WONDER = 0
    EXHAUSTED = 1
    CUT_SHORT = 2


# An agenda entry's `left`, until it reaches the top and its repeats are worked out.
UNREAD = -1
