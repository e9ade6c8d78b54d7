"""The limits that the records leave room for, and the numbers of pieces and phases."""

from enum import IntEnum

MIN_PLAYERS = 2
MAX_PLAYERS = 4
TRAYS = 6
COLOURS = "BGOPWY"
NEEDS = 3
PILES = 2
OPEN_BONUS_TILES = 2

MAX_PIECES = 240
MAX_TOKENS = 100
MAX_COMMODITIES = 16
MAX_VOTES = 12
MAX_STACKS = 8
MAX_LOADS = 8
MAX_TYPES = 8
MAX_SET = 12
MAX_SPACES = 60
MAX_PROVINCES = 24
MAX_BONUS_TILES = 32
MAX_SENATE = 30
MAX_ROUNDS = 8
MAX_REPEATS = 6
# No decision has more moves than the grid has spaces.
MAX_MOVES = MAX_SPACES
# Each type's free action can be another construction, with its own offer of an extra action.
MAX_TASKS = 2 * (MAX_TYPES + 1) + MAX_REPEATS

NO_PIECE = MAX_PIECES
NO_SLOT = TRAYS
CAMP = MAX_PROVINCES


class Action(IntEnum):
    SEAPORT = 0
    FORUM = 1
    MILITARY = 2
    SENATE = 3
    TRAJAN = 4
    CONSTRUCTION = 5


ACTIONS = len(Action)
ACTION_NAMES = [action.name.lower() for action in Action]
EVERY_ACTION = (1 << ACTIONS) - 1

# A forum tile is its kind's number: the extra actions as in `Action`, then these.
FIRST_NEED = ACTIONS
WILD_COMMODITY = FIRST_NEED + NEEDS
WILD_DEMAND = WILD_COMMODITY + 1
WILD_CONSTRUCTION = WILD_DEMAND + 1
WILD_EXTRA_ACTION = WILD_CONSTRUCTION + 1
ONE_VOTE = WILD_EXTRA_ACTION + 1
FORUM_KINDS = ONE_VOTE + MAX_VOTES


class Cargo(IntEnum):
    IDENTICAL = 0
    PAIRS = 1
    DIFFERENT = 2


SHIPS = len(Cargo)


class Effect(IntEnum):
    """A Trajan tile's effect. The first three are kept tiles, numbered as the needs they cover."""

    BREAD = 0
    GAMES = 1
    RELIGION = 2
    NONE = 3
    CARDS = 4
    WORKERS = 5
    LEGIONNAIRES = 6
    PLUS_TWO = 7


class PaysFor(IntEnum):
    """What a bonus tile pays for. The first three are numbered as the needs."""

    BREAD = 0
    GAMES = 1
    RELIGION = 2
    CARDS = 3
    WORKERS = 4
    LEGIONNAIRES = 5
    YELLOW_TILES = 6


class Phase(IntEnum):
    """Which decision is open. The first six choose a way to do the `Action` of that number."""

    SEAPORT = 0
    FORUM = 1
    MILITARY = 2
    SENATE = 3
    TRAJAN = 4
    CONSTRUCTION = 5
    TRAY = 6
    SOW = 7
    EFFECT = 8
    EXTRA_ACTION = 9
    DISCARD = 10
    PILE = 11
    DISPLAY = 12
    SHIP = 13
    LOAD = 14
    PROVINCE = 15
    SPACE = 16
    QUARTER_END = 17  # has only one move, so that a replay shows it as a step of its own
    BONUS_TILE = 18
    FIRST_MARKER = 19
    FIRST_CARD = 20
    FIRST_TILE = 21
    RESOLVED = 22  # set only during a move, until the move opens another decision
