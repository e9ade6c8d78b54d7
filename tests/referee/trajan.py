"""A slow, obvious referee for Trajan, written from the rules alone.

It shares no code with the engine, so that comparing the two move by move means something.

`play(rules, bonus_tiles, table)` takes a rules file as tomllib reads it and the name of one
starting bonus tile per seat. Seats, trays and slots count from 0. The referee has no randomness of
its own: a face-down pile has no order, and `table` settles all chance and every choice.

    table.draw(pile, pieces)            which of these pieces comes off the pile
    table.choose(seat, options, view)   asked only when there is more than one option

Piles are "cards", "forum", "extra_actions", "demands", "bonus", "construction" and ("stack", name).
A construction tile is (type, vp), a Trajan tile (group, colours), a senate tile "votes_N", and any
other piece its name. `view` holds "scores", each seat's total if the game ended now, and "trays",
the sorted colour letters in each of the chooser's trays.

Options:

    anywhere        ("pass",), which also stops and declines
    setup           ("marker", letter), ("deck",), ("pile", n), ("stack", name)
    a turn          ("tray", n), ("marker", letter), ("use",), ("plus_two", action), ("extra", tile)
    seaport         ("draw",), then ("discard", kind, pile)
                    ("take",), then ("pile", n)
                    ("display",), then ("card", kind)
                    ("ship",), then ("cargo", name), then ("load", kind or None, wilds)
    forum           ("tile", name)
    military        ("recruit",), ("station",), or ("march",) and then ("province", name)
    senate          ("advance",)
    Trajan          ("stack", name)
    construction    ("recruit",), or ("build",) and then ("space", row-major index)
    the consul      ("bonus", name)
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

ACTIONS = ["seaport", "forum", "military", "senate", "trajan", "construction"]
CARGOES = ["identical", "pairs", "different"]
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
PASS = ("pass",)


@dataclass
class Outcome:
    turns: int
    decisions: int
    points: list[dict[str, int]]
    scores: list[int]
    win_shares: list[float]
    # Notable events, so that a test can prove that its games reached them.
    seen: Counter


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


def play(rules, bonus_tiles, table):
    """Play one whole game and return its Outcome."""
    return Game(rules, bonus_tiles, table).play()


def spread(counts):
    return [name for name, count in counts.items() for _ in range(count)]


def distinct(pieces):
    return sorted(set(pieces))


def figure(figures, count):
    """The figure for `count` things: 0 for none, and the last one for more than are listed."""
    return figures[min(count, len(figures)) - 1] if count else 0


def votes_on(tile):
    return int(tile.removeprefix("votes_")) if tile.startswith("votes_") else 0


def best_sets(counts, wilds, set_vp):
    """The most that sets of these sizes can score, with up to `wilds` tiles added to them."""
    # best[n] is the most that the sets so far can score with up to n wilds.
    best = [0] * (wilds + 1)
    for count in counts:
        best = [
            max(best[n - here] + figure(set_vp, count + here) for here in range(n + 1))
            for n in range(wilds + 1)
        ]
    return best[wilds]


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


class Game:
    # Setup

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

    def set_up(self):
        self.stock_provinces()
        self.fill_forum()
        self.site = dict(enumerate(self.draw_up_to("construction", len(self.spaces()))))
        blind = self.rules.get("markers_placed_blind", False)
        if not blind:
            self.lay_out_tiles_and_cards()
        for player in self.players:
            self.fill_trays(player)
        if blind:
            self.lay_out_tiles_and_cards()
        for step in [self.take_starting_cards, self.take_starting_tiles, self.take_head_start]:
            for player in self.players:
                step(player)

    def lay_out_tiles_and_cards(self):
        for player, tile in zip(self.players, self.starting_bonus_tiles, strict=True):
            player.bonus_tiles[tile] = "yellow"
        for stack in distinct(group["stack"] for group in self.rules["trajan_tiles"].values()):
            self.turn_up_stack(stack)
        self.open_bonus_tiles = self.draw_up_to("bonus", OPEN_BONUS_TILES)
        self.restart_discards()

    def head_start(self, player, key):
        return self.rules.get("seats", {}).get(str(player.seat + 1), {}).get(key, 0)

    def take_head_start(self, player):
        self.draw_cards(player, self.head_start(player, "cards"))
        player.military_camp += self.take_tokens(player, self.head_start(player, "legionnaires"))
        player.worker_camp += self.take_tokens(player, self.head_start(player, "workers"))
        if any(self.head_start(player, key) for key in ["cards", "legionnaires", "workers"]):
            self.seen["starting pieces by seat"] += 1

    def stock_provinces(self):
        for name in sorted(self.provinces, key=lambda name: (self.provinces[name]["order"], name)):
            occupied = any(name == each.leader or name in each.stations for each in self.players)
            if name not in self.province_tiles and not occupied:
                for tile in self.draw_up_to("forum", 1):
                    self.province_tiles[name] = tile

    def fill_forum(self):
        self.forum = self.draw_up_to("forum", self.for_player_count("forum_size"))
        self.forum += self.draw_up_to("extra_actions", self.rules["forum_extra_actions"])

    def fill_trays(self, player):
        each = self.rules["markers_per_colour"]
        markers = list(COLOURS * each)
        for tray in player.trays:
            for _ in range(each):
                self.drop_marker(player, markers, tray)

    def take_starting_cards(self, player):
        for _ in range(self.rules["starting_cards"]):
            options = ([("deck",)] if self.piles["cards"] else []) + self.pile_options()
            if not options:
                self.seen["no starting card"] += 1
                return
            match self.choose(player, options):
                case ("deck",):
                    self.draw_cards(player, 1)
                case ("pile", number):
                    self.take_discard(player, number)

    def take_starting_tiles(self, player):
        taken = []
        for slot in sorted(self.rules["starting_slots"]):
            options = [option for option in self.stack_options() if option not in taken]
            if not options:
                self.seen["no starting tile"] += 1
                continue
            choice = self.choose(player, options)
            taken.append(choice)
            player.slots[slot - 1] = self.take_from_stack(choice[1])
        self.move_arch(player, 0)

    def for_player_count(self, key):
        return self.rules[key][str(len(self.players))]

    # Chance and choices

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

    def choose(self, player, options):
        assert options and len(set(options)) == len(options), options
        if len(options) == 1:
            return options[0]
        self.decisions += 1
        choice = self.table.choose(player.seat, list(options), self.view(player))
        assert choice in options, f"{choice!r} is not among {options!r}"
        return choice

    def pick(self, player, label, values):
        """Choose among options of the form (label, value), and return the value."""
        return self.choose(player, [(label, value) for value in values])[1]

    def view(self, player):
        return {
            "scores": [sum(self.final_points(each).values()) for each in self.players],
            "trays": ["".join(sorted(tray)) for tray in player.trays],
        }

    # Turns

    def play(self):
        self.set_up()
        while not self.over():
            self.take_turn(self.players[self.turns % len(self.players)])
            self.turns += 1
            self.check_personal_pieces()
        self.check_shared_pieces()
        points = [self.final_points(player) for player in self.players]
        scores = [sum(sources.values()) for sources in points]
        win_shares = [float(player is self.winner) for player in self.players]
        return Outcome(self.turns, self.decisions, points, scores, win_shares, self.seen)

    def over(self):
        return self.laps == self.rules["quarters"] * self.rules["rounds"]

    def take_turn(self, player):
        self.extra_spent = False
        target = self.sow(player)
        self.complete_tile(player, target)
        self.act_and_offer_repeat(player, self.rules["trays"][target])
        self.resolve_laps(player)

    def sow(self, player):
        """Empty a tray, move the time marker, and return the target."""
        number = self.pick(player, "tray", [n for n in range(TRAYS) if player.trays[n]])
        markers, player.trays[number] = player.trays[number], []
        self.time += len(markers)
        if len(markers) >= TRAYS:
            self.seen["sown into the source"] += 1
        while markers:
            number = (number + 1) % TRAYS
            self.drop_marker(player, markers, player.trays[number])
        return number

    def drop_marker(self, player, markers, tray):
        colour = self.pick(player, "marker", distinct(markers))
        markers.remove(colour)
        tray.append(colour)

    # Trajan tiles

    def complete_tile(self, player, slot):
        tile = player.slots[slot]
        if tile is None:
            return
        name, colours = tile
        if any(player.trays[slot].count(colour) < colours.count(colour) for colour in colours):
            return
        group = self.rules["trajan_tiles"][name]
        player.points["trajan_tiles"] += group["vp"]
        player.slots[slot] = None
        if player.arch is None:
            player.arch = slot
            self.seen["arch returned"] += 1
        if group["effect"] in DEMANDS:
            player.kept_tiles.append(tile)
        else:
            self.spent_trajan_tiles.append(tile)
            self.offer_effect(player, group["effect"], group.get("amount", 0))

    def offer_effect(self, player, effect, amount):
        if effect == "plus_two":
            self.offer_plus_two(player)
        elif effect != "none" and self.choose(player, [PASS, ("use",)]) != PASS:
            self.seen[f"{effect} effect"] += 1
            if effect == "cards":
                self.draw_cards(player, amount)
            elif effect == "workers":
                player.worker_camp += self.take_tokens(player, amount)
            else:
                assert effect == "legionnaires", effect
                player.military_camp += self.take_tokens(player, amount)

    def offer_plus_two(self, player):
        options = [("plus_two", action) for action in ACTIONS if action not in player.plus_two]
        if not options:
            self.seen["no room for plus two"] += 1
        choice = self.choose(player, [PASS, *options])
        if choice != PASS:
            player.plus_two.add(choice[1])

    def take_tokens(self, player, wanted):
        taken = min(wanted, player.supply)
        player.supply -= taken
        if taken and not player.supply:
            self.seen["empty supply"] += 1
        if taken < wanted:
            self.seen["too few tokens"] += 1
        return taken

    # Actions

    def act_and_offer_repeat(self, player, action):
        if self.act(player, action) and not self.extra_spent:
            self.offer_repeat(player, action)

    def act(self, player, action):
        """Do the action once. False if it was passed."""
        ways, do = {
            "seaport": (self.seaport_ways, self.seaport),
            "forum": (self.forum_ways, self.take_forum_tile),
            "military": (self.military_ways, self.military),
            "senate": (self.senate_ways, self.advance),
            "trajan": (self.trajan_ways, self.place_trajan_tile),
            "construction": (self.construction_ways, self.construction),
        }[action]
        way = self.choose(player, [PASS, *ways(player)])
        if way != PASS:
            do(player, way)
        return way != PASS

    def offer_repeat(self, player, action):
        tiles = [tile for tile in [action, "wild_extra_action"] if tile in player.tiles]
        choice = self.choose(player, [PASS, *(("extra", tile) for tile in tiles)])
        if choice == PASS:
            return
        self.spend(player, choice[1])
        self.extra_spent = True
        self.seen["extra action" if choice[1] == action else "wild extra action"] += 1
        marked = action in player.plus_two
        if marked:
            self.seen["double repeat"] += 1
        for _ in range(self.rules["repeats_with_marker" if marked else "repeats"]):
            self.act(player, action)

    def spend(self, player, tile):
        player.tiles.remove(tile)
        self.spent_tiles.append(tile)

    # The seaport

    def seaport_ways(self, player):
        possible = {
            "draw": self.piles["cards"],
            "take": self.pile_options(),
            "display": player.hand,
            "ship": self.possible_cargoes(player),
        }
        return [(way,) for way in possible if possible[way]]

    def seaport(self, player, way):
        match way:
            case ("draw",):
                self.draw_and_discard(player)
            case ("take",):
                self.take_discard(player, self.choose(player, self.pile_options())[1])
            case ("display",):
                self.display_cards(player)
            case ("ship",):
                self.ship(player)

    def draw_cards(self, player, wanted):
        cards = self.draw_up_to("cards", wanted)
        player.hand += cards
        return len(cards)

    def draw_and_discard(self, player):
        if self.draw_cards(player, self.rules["cards_drawn"]) < 2:
            self.seen["draw without discard"] += 1
            return
        options = [("discard", kind, pile) for kind in distinct(player.hand) for pile in (0, 1)]
        _, kind, pile = self.choose(player, options)
        player.hand.remove(kind)
        self.discards[pile].append(kind)

    def pile_options(self):
        return [("pile", number) for number, pile in enumerate(self.discards) if pile]

    def take_discard(self, player, number):
        player.hand.append(self.discards[number].pop())
        self.restart_discards()
        if not self.discards[number]:
            self.seen["empty discard pile"] += 1

    def restart_discards(self):
        for pile in self.discards:
            if not pile and self.piles["cards"]:
                pile.append(self.draw("cards"))

    def display_cards(self, player):
        laid = 0
        while laid < self.rules["cards_displayed"]:
            stop = [PASS] if laid else []
            choice = self.choose(player, stop + [("card", kind) for kind in distinct(player.hand)])
            if choice == PASS:
                break
            self.lay_down(player, choice[1])
            laid += 1
        self.draw_cards(player, laid)

    def lay_down(self, player, kind):
        player.hand.remove(kind)
        player.display.append(kind)

    def possible_cargoes(self, player):
        return [cargo for cargo in CARGOES if self.possible_loads(player, cargo, [])]

    def possible_loads(self, player, cargo, loaded):
        """`loaded` has the kind of each load so far, or None for one of wilds alone."""
        aboard = {kind for kind in loaded if kind is not None}
        if cargo == "identical":
            kinds = [kind for kind in distinct(player.hand) if aboard <= {kind}]
        else:
            kinds = [kind for kind in distinct(player.hand) if kind not in aboard]
        size = self.load_size(cargo)
        wilds_held = player.tiles.count("wild_commodity")
        loads = [
            ("load", kind, wilds)
            for kind in kinds
            for wilds in range(size)
            if wilds <= wilds_held and size - wilds <= player.hand.count(kind)
        ]
        if size <= wilds_held:
            loads.append(("load", None, size))
        return loads

    def load_size(self, cargo):
        return 2 if cargo == "pairs" else 1

    def ship(self, player):
        cargo = self.pick(player, "cargo", self.possible_cargoes(player))
        side = "grey" if cargo in self.grey_ships else "coloured"
        figures = self.rules["ships"][cargo][side]
        loaded = []
        while len(loaded) < len(figures):
            stop = [PASS] if loaded else []
            choice = self.choose(player, stop + self.possible_loads(player, cargo, loaded))
            if choice == PASS:
                break
            _, kind, wilds = choice
            self.load(player, kind, self.load_size(cargo) - wilds, wilds)
            loaded.append(kind)
        player.points["ships"] += figures[len(loaded) - 1]
        self.grey_ships.add(cargo)
        self.seen[f"{side} ship"] += 1
        if len(loaded) == len(figures):
            self.seen[f"full {cargo} ship"] += 1

    def load(self, player, kind, cards, wilds):
        for _ in range(cards):
            self.lay_down(player, kind)
        for _ in range(wilds):
            self.spend(player, "wild_commodity")
            self.seen["wild loaded"] += 1

    # The forum

    def forum_ways(self, player):
        return [("tile", tile) for tile in distinct(self.forum)]

    def take_forum_tile(self, player, way):
        self.forum.remove(way[1])
        player.tiles.append(way[1])
        if not self.forum:
            self.seen["empty forum"] += 1

    # The military

    def military_ways(self, player):
        unguarded = player.leader is not None and player.leader not in player.stations
        possible = {
            "recruit": player.supply,
            "march": self.destinations(player),
            "station": unguarded and player.military_camp,
        }
        return [(way,) for way in possible if possible[way]]

    def military(self, player, way):
        match way:
            case ("recruit",):
                player.military_camp += self.take_tokens(player, 1)
            case ("march",):
                self.march(player)
            case ("station",):
                self.station(player)

    def destinations(self, player):
        if player.leader is None:
            return sorted(name for name, land in self.provinces.items() if land.get("borders_camp"))
        return sorted(self.provinces[player.leader].get("borders", []))

    def march(self, player):
        player.leader = self.pick(player, "province", self.destinations(player))
        if player.leader in self.province_tiles:
            player.tiles.append(self.province_tiles.pop(player.leader))

    def station(self, player):
        rivals = sum(player.leader in each.stations for each in self.players if each is not player)
        player.military_camp -= 1
        player.stations.add(player.leader)
        vp = self.provinces[player.leader]["vp"] - self.rules["rival_penalty"] * rivals
        player.points["provinces"] += max(0, vp)
        if rivals:
            self.seen["rival penalty"] += 1

    # The senate

    def senate_ways(self, player):
        return [("advance",)] if player.senate_space < len(self.rules["senate_track"]) else []

    def advance(self, player, way):
        player.senate_space += 1
        player.points["senate"] += self.track_votes(player)
        self.discs.remove(player.seat)
        self.discs.append(player.seat)
        if player.senate_space == len(self.rules["senate_track"]):
            self.seen["top of senate"] += 1

    def track_votes(self, player):
        return figure(self.rules["senate_track"], player.senate_space)

    def votes(self, player):
        return self.track_votes(player) + sum(votes_on(tile) for tile in player.tiles)

    def senate_position(self, player):
        return player.senate_space, self.discs.index(player.seat)

    # The Trajan action

    def trajan_ways(self, player):
        return self.stack_options() if player.arch is not None else []

    def place_trajan_tile(self, player, way):
        player.slots[player.arch] = self.take_from_stack(way[1])
        self.move_arch(player, player.arch)

    def move_arch(self, player, start):
        """Put the arch on the first free slot clockwise from `start`, or take it away."""
        clockwise = [(start + step) % TRAYS for step in range(TRAYS)]
        free = [slot for slot in clockwise if player.slots[slot] is None]
        player.arch = free[0] if free else None
        if not free:
            self.seen["arch left"] += 1

    def stack_options(self):
        return [("stack", stack) for stack in sorted(self.stack_tops)]

    def take_from_stack(self, stack):
        tile = self.stack_tops.pop(stack)
        self.turn_up_stack(stack)
        return tile

    def turn_up_stack(self, stack):
        if self.piles["stack", stack]:
            self.stack_tops[stack] = self.draw(("stack", stack))
        else:
            self.seen["empty stack"] += 1

    # Construction

    def construction_ways(self, player):
        possible = {
            "recruit": player.supply,
            "build": player.worker_camp and self.legal_spaces(player),
        }
        return [(way,) for way in possible if possible[way]]

    def construction(self, player, way):
        match way:
            case ("recruit",):
                player.worker_camp += self.take_tokens(player, 1)
            case ("build",):
                self.build(player)

    def spaces(self):
        return list(range(self.rules["grid"]["rows"] * self.rules["grid"]["columns"]))

    def adjacent(self, one, other):
        row, column = divmod(one, self.rules["grid"]["columns"])
        other_row, other_column = divmod(other, self.rules["grid"]["columns"])
        return abs(row - other_row) + abs(column - other_column) == 1

    def legal_spaces(self, player):
        if not player.workers:
            return self.spaces()
        return [
            space
            for space in self.spaces()
            if space not in player.workers
            and any(self.adjacent(space, worker) for worker in player.workers)
        ]

    def build(self, player):
        space = self.pick(player, "space", self.legal_spaces(player))
        player.worker_camp -= 1
        player.workers.add(space)
        if space not in self.site:
            self.seen["built on a bare space"] += 1
            return
        kind, vp = self.site.pop(space)
        player.buildings.append((kind, vp))
        player.points["construction"] += vp
        count = self.set_size(player, kind)
        if count == 3:
            self.seen["set of three"] += 1
        if count == 4:
            self.seen["set of four"] += 1
        if count == 1:
            self.seen["free action"] += 1
            self.act_and_offer_repeat(player, self.rules["construction_tiles"][kind]["action"])

    def set_size(self, player, kind):
        return [name for name, _ in player.buildings].count(kind)

    # Rounds and quarters

    def resolve_laps(self, mover):
        lap = self.for_player_count("time_track")
        completed, self.time = divmod(self.time, lap)
        waits = self.rules.get("end_of_game") == "round" and mover is not self.players[-1]
        if completed > 1:
            self.seen["several laps in a turn"] += 1
        for _ in range(completed):
            if self.over():
                return
            if waits and self.laps + 1 == self.rules["quarters"] * self.rules["rounds"]:
                self.time = lap
                self.seen["last lap waited"] += 1
                return
            self.laps += 1
            if self.laps % self.rules["rounds"]:
                self.reveal_demand()
            else:
                self.end_quarter()

    def reveal_demand(self):
        # The tiles put away unseen stay in the pile, since any of its tiles could be one of them.
        if len(self.piles["demands"]) > self.rules["demands_removed"]:
            self.demands.append(self.draw("demands"))
        else:
            self.seen["demands pile ran out"] += 1

    def end_quarter(self):
        for player in self.players:
            self.cover_demands(player)
        ranking = sorted(
            self.players,
            key=lambda player: (self.votes(player), self.senate_position(player)),
            reverse=True,
        )
        self.award_bonus_tiles(consul=ranking[0], vice_consul=ranking[1])
        self.clear_away()
        if self.over():
            self.find_winner(ranking)
        self.return_discs(ranking)
        if not self.over():
            self.prepare_quarter()

    def cover_demands(self, player):
        kept = [self.rules["trajan_tiles"][name]["effect"] for name, _ in player.kept_tiles]
        unmet = 0
        for demand in self.demands:
            if demand in kept:
                kept.remove(demand)
                self.seen["kept tile used"] += 1
            elif demand in player.tiles:
                self.spend(player, demand)
            elif "wild_demand" in player.tiles:
                self.spend(player, "wild_demand")
                self.seen["wild demand used"] += 1
            else:
                unmet += 1
        player.points["demands"] -= figure(self.rules["demand_penalties"], unmet)
        if unmet > len(self.rules["demand_penalties"]):
            self.seen["more unmet demands than penalties"] += 1

    def award_bonus_tiles(self, consul, vice_consul):
        if self.open_bonus_tiles:
            name = self.pick(consul, "bonus", sorted(self.open_bonus_tiles))
            self.open_bonus_tiles.remove(name)
            consul.bonus_tiles[name] = "yellow"
        if self.open_bonus_tiles:
            vice_consul.bonus_tiles[self.open_bonus_tiles.pop()] = "grey"

    def clear_away(self):
        for player in self.players:
            for tile in [tile for tile in player.tiles if votes_on(tile)]:
                self.spend(player, tile)
                self.seen["senate tile counted"] += 1
        self.spent_tiles += self.forum
        self.spent_demands += self.demands
        self.forum, self.demands = [], []

    def return_discs(self, ranking):
        self.discs = [player.seat for player in reversed(ranking)]
        for player in self.players:
            player.senate_space = 0

    def prepare_quarter(self):
        self.fill_forum()
        self.open_bonus_tiles = self.draw_up_to("bonus", OPEN_BONUS_TILES)
        self.grey_ships.clear()
        self.stock_provinces()

    # Final scoring

    def find_winner(self, ranking):
        scores = [sum(self.final_points(player).values()) for player in self.players]
        leaders = [player for player in self.players if scores[player.seat] == max(scores)]
        on_the_track = max(leaders, key=self.senate_position)
        elected = next(player for player in ranking if player in leaders)
        self.winner = elected if self.rules.get("tie_break") == "election" else on_the_track
        if elected is not on_the_track:
            self.seen["the tie-breaks differ"] += 1
        if len(leaders) > 1:
            self.seen["tie broken"] += 1
        for player in self.players:
            for wild in ["wild_commodity", "wild_construction", "wild_demand"]:
                if wild in player.tiles:
                    self.seen[f"{wild.replace('_', ' ')} left"] += 1

    def final_points(self, player):
        return {
            **player.points,
            "leftovers": self.leftover_points(player),
            "sets": self.set_points(player),
            "bonus": self.bonus_points(player),
        }

    def leftover_points(self, player):
        counts = {
            "card": len(player.hand),
            "worker": player.worker_camp,
            "legionnaire": player.military_camp,
            "trajan_tile": TRAYS - player.slots.count(None),
        }
        return sum(count * self.rules["leftover_vp"].get(key, 0) for key, count in counts.items())

    def set_points(self, player):
        counts = [self.set_size(player, kind) for kind in self.rules["construction_tiles"]]
        return best_sets(counts, player.tiles.count("wild_construction"), self.rules["set_vp"])

    def bonus_points(self, player):
        # Wild commodities and wild demands never serve the same tile, so each is placed alone.
        cards = max(
            self.wild_card_placements(player),
            key=lambda cards: self.bonus_points_with(player, cards, ()),
        )
        return max(
            self.bonus_points_with(player, cards, demands)
            for demands in self.wild_demand_placements(player)
        )

    def wild_card_placements(self, player):
        # A card pays the same however many others there are, so all the wilds go the same way.
        wilds = player.tiles.count("wild_commodity")
        kinds = self.rules.get("commodities", {}) if wilds else []
        return [[], *([kind] * wilds for kind in kinds)]

    def wild_demand_placements(self, player):
        if not self.rules.get("wild_demand_bonus", True):
            return [()]
        most = min(player.tiles.count("wild_demand"), len(DEMANDS))
        return [demands for size in range(most + 1) for demands in combinations(DEMANDS, size)]

    def bonus_points_with(self, player, wild_cards, wild_demands):
        total = 0
        for name, side in player.bonus_tiles.items():
            tile = self.rules["bonus_tiles"][name]
            vp = tile[side] * self.bonus_count(player, tile, wild_cards, wild_demands)
            per = tile.get("grey_per", 1) if side == "grey" else 1
            total += (vp + per - 1) // per
        return total

    def bonus_count(self, player, tile, wild_cards, wild_demands):
        match tile["pays_for"]:
            case "cards":
                return sum(card in tile.get("cards", []) for card in player.display + wild_cards)
            case "workers":
                return len(player.workers)
            case "legionnaires":
                return len(player.stations)
            case "yellow_tiles":
                return list(player.bonus_tiles.values()).count("yellow")
            case demand:
                assert demand in DEMANDS, demand
                return int(demand in player.tiles or demand in wild_demands)

    # Nothing gets lost

    def check_personal_pieces(self):
        for player in self.players:
            markers = sorted(colour for tray in player.trays for colour in tray)
            assert markers == sorted(COLOURS * self.rules["markers_per_colour"])
            tokens = [player.supply, player.military_camp, player.worker_camp]
            assert min(tokens) >= 0
            assert sum(tokens) + len(player.stations) + len(player.workers) == self.rules["tokens"]
            free = [slot for slot in range(TRAYS) if player.slots[slot] is None]
            assert player.arch in (free or [None])

    def check_shared_pieces(self):
        full = full_piles(self.rules)

        def check(piles, *places):
            found = [piece for pile in piles for piece in self.piles[pile]]
            found += [piece for place in places for piece in place]
            assert Counter(found) == Counter(piece for pile in piles for piece in full[pile]), piles

        def held(name):
            return [piece for player in self.players for piece in getattr(player, name) if piece]

        check(["cards"], *self.discards, held("hand"), held("display"))
        check(
            ["forum", "extra_actions"],
            self.forum,
            self.province_tiles.values(),
            self.spent_tiles,
            held("tiles"),
        )
        check(["demands"], self.demands, self.spent_demands)
        check(["bonus"], self.open_bonus_tiles, held("bonus_tiles"))
        check(["construction"], self.site.values(), held("buildings"))
        check(
            [pile for pile in full if isinstance(pile, tuple)],
            self.stack_tops.values(),
            self.spent_trajan_tiles,
            held("slots"),
            held("kept_tiles"),
        )
