"""What lies on the referee's table, and how chance moves it."""

from collections import Counter
from dataclasses import dataclass, field

ACTIONS = ["seaport", "forum", "military", "senate", "trajan", "construction"]
COLOURS = "BGOPWY"
DEMANDS = ["bread", "games", "religion"]
SOURCES = [
    "trajan_tiles",
    "ships",
    "provinces",
    "senate",
    "construction",
    "sets",
    "bonus",
    "leftovers",
    "demands",
    "seat",
]
TRAYS = 6
OPEN_BONUS_TILES = 2


@dataclass
class Player:
    seat: int
    supply: int
    military_camp: int
    worker_camp: int
    # The side up, "yellow" or "grey", of each tile held.
    bonus_tiles: dict[str, str]
    points: dict[str, int] = field(default_factory=lambda: dict.fromkeys(SOURCES, 0))
    trays: list[list[str]] = field(default_factory=lambda: [[] for _ in range(TRAYS)])
    slots: list[tuple | None] = field(default_factory=lambda: [None] * TRAYS)
    # None while every slot is full.
    arch: int | None = None
    kept_tiles: list[tuple] = field(default_factory=list)
    plus_two: set[str] = field(default_factory=set)
    hand: list[str] = field(default_factory=list)
    display: list[str] = field(default_factory=list)
    # Forum tiles and extra action tiles.
    tiles: list[str] = field(default_factory=list)
    # None while in the camp.
    leader: str | None = None
    stations: set[str] = field(default_factory=set)
    workers: set[int] = field(default_factory=set)
    buildings: list[tuple] = field(default_factory=list)
    # 0 is the start.
    senate_space: int = 0


def spread(counts):
    return [name for name, count in counts.items() for _ in range(count)]


def distinct(pieces):
    return sorted(set(pieces))


def figure(figures, count):
    """The figure for `count` things: 0 for none, and the last one for more than are listed."""
    return figures[min(count, len(figures)) - 1] if count else 0


def full_piles(rules):
    """Every face-down pile, before anything is taken from it."""
    senate_tiles = {f"votes_{votes}": n for votes, n in rules.get("senate_tiles", {}).items()}
    piles = {
        "cards": spread({name: kind["copies"] for name, kind in rules["commodities"].items()}),
        "forum": spread(rules.get("forum_tiles", {})) + spread(senate_tiles),
        "extra_actions": spread(rules.get("extra_action_tiles", {})),
        "demands": spread(rules.get("demand_tiles", {})),
        "bonus": list(rules["bonus_tiles"]),
        "construction": [
            (name, vp) for name, kind in rules["construction_tiles"].items() for vp in kind["vp"]
        ],
    }
    for name, group in rules["trajan_tiles"].items():
        stack = piles.setdefault(("stack", group["stack"]), [])
        stack.extend((name, colours) for colours in group["colours"])
    return piles


class Position:
    def __init__(self, rules, bonus_tiles, table):
        self.rules = rules
        self.table = table
        self.provinces = rules.get("provinces", {})
        self.piles = full_piles(rules)
        self.players = [self.new_player(seat, tile) for seat, tile in enumerate(bonus_tiles)]
        self.starting_bonus_tiles = bonus_tiles
        self.turns = self.decisions = self.time = self.laps = 0
        self.seen = Counter()
        self.extra_spent = False
        self.winner = None

        self.discards = [[], []]
        self.forum = []
        self.province_tiles = {}
        self.site = {}
        self.stack_tops = {}
        self.open_bonus_tiles = []
        self.demands = []
        self.grey_ships = set()
        # Seats from lowest to highest. Only the order of discs on one space matters.
        self.discs = [player.seat for player in self.players]
        # What has left the game, kept only to check that nothing gets lost.
        self.spent_tiles = []
        self.spent_trajan_tiles = []
        self.spent_demands = []

    def new_player(self, seat, bonus_tile):
        legionnaires, workers = self.rules["starting_legionnaires"], self.rules["starting_workers"]
        supply = self.rules["tokens"] - legionnaires - workers
        player = Player(seat, supply, legionnaires, workers, {})
        player.points["seat"] = self.head_start(player, "vp")
        self.piles["bonus"].remove(bonus_tile)
        return player

    def head_start(self, player, key):
        return self.rules.get("seats", {}).get(str(player.seat + 1), {}).get(key, 0)

    def for_player_count(self, key):
        return self.rules[key][str(len(self.players))]

    def over(self):
        return self.laps == self.rules["quarters"] * self.rules["rounds"]

    def draw(self, pile):
        pieces = self.piles[pile]
        piece = self.table.draw(pile, list(pieces))
        assert piece in pieces, f"{piece!r} is not in pile {pile!r}"
        pieces.remove(piece)
        if pile == "cards" and not pieces:
            self.seen["empty deck"] += 1
        return piece

    def draw_up_to(self, pile, wanted):
        left = len(self.piles[pile])
        if left < wanted and pile in ("cards", "forum", "extra_actions", "bonus"):
            self.seen[f"{pile} pile ran out"] += 1
        return [self.draw(pile) for _ in range(min(wanted, left))]

    def draw_cards(self, player, wanted):
        cards = self.draw_up_to("cards", wanted)
        player.hand += cards
        return len(cards)

    def take_tokens(self, player, wanted):
        taken = min(wanted, player.supply)
        player.supply -= taken
        if taken and not player.supply:
            self.seen["empty supply"] += 1
        if taken < wanted:
            self.seen["too few tokens"] += 1
        return taken

    def spend(self, player, tile):
        player.tiles.remove(tile)
        self.spent_tiles.append(tile)
