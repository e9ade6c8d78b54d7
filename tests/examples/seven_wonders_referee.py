"""A referee for 7 Wonders, first edition, written from the rules and not from the engine.

It follows a game that an engine plays. Told the deals and the moves, it says which moves are
legal and raises AssertionError at anything the rules forbid. A card is a tuple (name, age).
"""

import csv
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, product
from pathlib import Path

Card = tuple[str, int]
Move = tuple[str, Card]
Row = dict[str, str]  # a card or a wonder stage, as its file gives it
Payment = tuple[int, int, int]  # coins to the bank, the left neighbour and the right one

NOTHING: Payment = (0, 0, 0)
RAW = {"wood", "stone", "ore", "clay"}
SYMBOLS = ("compass", "gear", "tablet")
VICTORY_VP = {1: 1, 2: 3, 3: 5}
STEPS = {"left": 1, "self": 0, "right": -1}


def require(condition, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def read_rows(path) -> list[Row]:
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def number(row: Row, column: str) -> int:
    """Blank is 0, and so is a column that only cards or only stages have."""
    return int(row.get(column) or 0)


def without(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def science_vp(symbols: list[str]) -> int:
    """Try every way to place the `any` symbols."""
    best = 0
    for placed in combinations_with_replacement(SYMBOLS, symbols.count("any")):
        counts = [symbols.count(symbol) + placed.count(symbol) for symbol in SYMBOLS]
        best = max(best, sum(count**2 for count in counts) + 7 * min(counts))
    return best


@dataclass
class City:
    starts_with: str
    stages_left: list[Row]
    stages: list[Row] = field(default_factory=list)
    cards: list[Row] = field(default_factory=list)
    coins: int = 3
    victory_vp: int = 0
    defeats: int = 0
    used_free_build: bool = False

    def built(self) -> list[Row]:
        return self.cards + self.stages

    def owns(self, name: str) -> bool:
        return any(card["name"] == name for card in self.cards)

    def has_power(self, power: str) -> bool:
        return any(stage["power"] == power for stage in self.stages)

    def coloured(self, colour: str) -> list[Row]:
        return [card for card in self.cards if card["colour"] == colour]

    def shields(self) -> int:
        return sum(number(row, "shields") for row in self.built())

    def count(self, thing: str) -> int:
        if thing == "stages":
            return len(self.stages)
        if thing == "defeats":
            return self.defeats
        return len(self.coloured(thing))

    def output(self, for_sale: bool) -> list[list[str]]:
        """One entry for each unit made in a turn, listing the resources it can be."""
        units = [[self.starts_with]]
        for row in self.built():
            if not for_sale or row["sellable"] == "yes":
                units += [unit.split("/") for unit in row["produces"].split()]
        return units

    def price(self, resource: str, side: str) -> int:
        kind = "raw" if resource in RAW else "goods"
        discounted = any(
            row["discount"] == kind and side in row["discount_from"].split() for row in self.built()
        )
        return 1 if discounted else 2


class Referee:
    def __init__(
        self, cards_csv, stages_csv, wonders: list[str], sides: list[str], starts_with: list[str]
    ):
        require(3 <= len(wonders) <= 7, f"the game is for 3 to 7 players, not {len(wonders)}")
        require(
            len(wonders) == len(sides) == len(starts_with),
            "each seat needs a wonder, a side and a starting resource",
        )
        require(len(set(wonders)) == len(wonders), f"a wonder was dealt twice: {wonders}")
        self.cards = {(row["name"], int(row["age"])): row for row in read_rows(cards_csv)}
        all_stages = sorted(read_rows(stages_csv), key=lambda row: int(row["stage"]))
        self.cities: list[City] = []
        for wonder, side, resource in zip(wonders, sides, starts_with, strict=True):
            stages = [row for row in all_stages if (row["wonder"], row["side"]) == (wonder, side)]
            require(stages, f"there is no wonder {wonder} with a side {side}")
            self.cities.append(City(resource, stages))
        self.seats = range(len(wonders))
        self.hands: list[list[Card]] = [[] for _ in self.seats]
        self.discards: list[Card] = []
        self.age = 1
        self.turns_played = 0  # of the six in this age that all seats share
        self.phase = "deal"  # or "turn", "seventh", "salvage", "over"
        self.salvager: int | None = None  # the seat with a `build_discard` still to use

    @property
    def needs_deal(self) -> bool:
        return self.phase == "deal"

    @property
    def over(self) -> bool:
        return self.phase == "over"

    def _seat_at(self, seat: int, side: str) -> int:
        return (seat + STEPS[side]) % len(self.seats)

    def _city_at(self, seat: int, side: str) -> City:
        return self.cities[self._seat_at(seat, side)]

    # Dealing

    def deal(self, hands: list[list[Card]]) -> None:
        require(self.needs_deal, "no deal is due")
        sizes = [len(hand) for hand in hands]
        require(sizes == [7] * len(self.seats), f"each seat gets 7 cards, not {sizes}")
        self._check_deck(Counter(card for hand in hands for card in hand))
        self.hands = [list(hand) for hand in hands]
        self.turns_played = 0
        for city in self.cities:
            city.used_free_build = False
        self.phase = "turn"

    def _check_deck(self, dealt: Counter) -> None:
        players = len(self.seats)
        plain, guilds = Counter(), Counter()
        for card, row in self.cards.items():
            if card[1] == self.age:
                pile = guilds if row["colour"] == "purple" else plain
                pile[card] = number(row, f"copies_{players}")
        require(not plain - dealt, f"the deal for age {self.age} lacks {dict(plain - dealt)}")
        rest = dealt - plain
        require(not rest - guilds, f"age {self.age} has no place for {dict(rest - guilds)}")
        due = players + 2 if self.age == 3 else 0
        require(rest.total() == due, f"the deal has {rest.total()} guilds, not {due}")

    # Legal moves and what they cost

    def to_move(self) -> list[int]:
        if self.phase == "turn":
            return list(self.seats)
        if self.phase == "seventh":
            return self._seats_with_seventh_card()
        if self.phase == "salvage":
            return [self.salvager]
        return []

    def _seats_with_seventh_card(self) -> list[int]:
        return [s for s in self.seats if self.hands[s] and self.cities[s].has_power("seventh_card")]

    def legal(self, seat: int) -> set[Move]:
        if seat not in self.to_move():
            return set()
        if self.phase == "salvage":
            return {("salvage", card) for card in self._salvageable(seat)}
        moves = product(("build", "stage", "sell", "free"), set(self.hands[seat]))
        return {move for move in moves if self._payments(seat, move)}

    def _salvageable(self, seat: int) -> list[Card]:
        return [card for card in self.discards if not self.cities[seat].owns(card[0])]

    def _payments(self, seat: int, move: Move) -> set[Payment]:
        """The cheapest ways to pay for a move, or none if the seat cannot make it."""
        use, card = move
        city = self.cities[seat]
        if use == "build":
            return self._card_payments(seat, card)
        if use == "stage":
            return self._cheapest(seat, city.stages_left[0]) if city.stages_left else set()
        if use == "free":
            return {NOTHING} if self._may_build_free(seat, card) else set()
        return {NOTHING}

    def _may_build_free(self, seat: int, card: Card) -> bool:
        city = self.cities[seat]
        return (
            city.has_power("free_build")
            and not city.used_free_build
            and not city.owns(card[0])
            and NOTHING not in self._card_payments(seat, card)
        )

    def _card_payments(self, seat: int, card: Card) -> set[Payment]:
        city, row = self.cities[seat], self.cards[card]
        if city.owns(row["name"]):
            return set()
        if any(city.owns(name) for name in row["free_with"].split("/")):
            return {NOTHING}
        return self._cheapest(seat, row)

    def _cheapest(self, seat: int, row: Row) -> set[Payment]:
        bank = number(row, "coin_cost")
        ways = {(bank, left, right) for left, right in self._trades(seat, row["cost"].split())}
        affordable = {way for way in ways if sum(way) <= self.cities[seat].coins}
        least = min(map(sum, affordable), default=0)
        return {way for way in affordable if sum(way) == least}

    def _trades(self, seat: int, cost: list[str]) -> set[tuple[int, int]]:
        """Every pair of sums, to the left and to the right, that can get these resources."""
        # A state is what is still lacking and what each neighbour is owed. Each unit in reach
        # is either left alone or used as one of the resources it can be.
        states = {(tuple(sorted(cost)), 0, 0)}
        for side in STEPS:
            for unit in self._city_at(seat, side).output(for_sale=side != "self"):
                before = list(states)
                for resource in set(unit) & set(cost):
                    price = self.cities[seat].price(resource, side)
                    to_left = price if side == "left" else 0
                    to_right = price if side == "right" else 0
                    states |= {
                        (without(lacking, resource), left + to_left, right + to_right)
                        for lacking, left, right in before
                        if resource in lacking
                    }
        return {(left, right) for lacking, left, right in states if not lacking}

    # Playing a turn

    def play(self, choices: dict[int, Move], coins_after: list[int]) -> None:
        self._check_choices(choices)
        # Prices are settled before anything is built, and income is counted after everything is.
        payments = {seat: self._payments(seat, move) for seat, move in choices.items()}
        built = {seat: self._place(seat, move) for seat, move in choices.items()}
        coins = [city.coins for city in self.cities]
        for seat, row in built.items():
            coins[seat] += 3 if row is None else self._income(seat, row)
        possible = self._purses_after_paying(coins, payments)
        require(
            tuple(coins_after) in possible,
            f"after {choices} the coins must be one of {sorted(possible)}, not {coins_after}",
        )
        for city, purse in zip(self.cities, coins_after, strict=True):
            city.coins = purse
        self._advance()

    def _check_choices(self, choices: dict[int, Move]) -> None:
        require(not self.over, "the game is over")
        require(not self.needs_deal, f"age {self.age} has not been dealt")
        require(
            sorted(choices) == self.to_move(),
            f"seats {self.to_move()} choose now, not {sorted(choices)}",
        )
        for seat, move in choices.items():
            legal = self.legal(seat)
            require(move in legal, f"seat {seat} may not play {move}, only {sorted(legal)}")

    def _place(self, seat: int, move: Move) -> Row | None:
        """Put the card where it goes. Return the card or stage built, or None for a sale."""
        use, card = move
        city = self.cities[seat]
        if use == "salvage":
            self.discards.remove(card)
            self.salvager = None
        else:
            self.hands[seat].remove(card)
        if use == "sell":
            self.discards.append(card)
            return None
        if use == "stage":
            stage = city.stages_left.pop(0)
            city.stages.append(stage)
            if stage["power"] == "build_discard":
                self.salvager = seat
            return stage
        if use == "free":
            city.used_free_build = True
        city.cards.append(self.cards[card])
        return self.cards[card]

    def _counted(self, seat: int, row: Row) -> int:
        return sum(
            self._city_at(seat, side).count(thing)
            for side in row.get("counted_in", "").split()
            for thing in row["count"].split()
        )

    def _income(self, seat: int, row: Row) -> int:
        return number(row, "coins") + number(row, "coins_each") * self._counted(seat, row)

    def _purses_after_paying(
        self, coins: list[int], payments: dict[int, set[Payment]]
    ) -> set[tuple[int, ...]]:
        possible = set()
        for ways in product(*payments.values()):
            purses = list(coins)
            for seat, (bank, left, right) in zip(payments, ways, strict=True):
                purses[seat] -= bank + left + right
                purses[self._seat_at(seat, "left")] += left
                purses[self._seat_at(seat, "right")] += right
            possible.add(tuple(purses))
        return possible

    # What follows a turn by itself

    def _advance(self) -> None:
        if self.phase == "turn":
            self.turns_played += 1
            if self.turns_played < 6:
                self._pass_hands()
        if self.turns_played == 6:
            if self._seats_with_seventh_card():
                self.phase = "seventh"
                return
            self._discard_hands()
        if self.salvager is not None and self._salvageable(self.salvager):
            self.phase = "salvage"
            return
        self.salvager = None  # with nothing to build, the power lapses
        if self.turns_played < 6:
            self.phase = "turn"
        else:
            self._end_age()

    def _pass_hands(self) -> None:
        # Passing to the left is receiving from the right.
        giver = "left" if self.age == 2 else "right"
        self.hands = [self.hands[self._seat_at(seat, giver)] for seat in self.seats]

    def _discard_hands(self) -> None:
        self.discards += [card for hand in self.hands for card in hand]
        self.hands = [[] for _ in self.seats]

    def _end_age(self) -> None:
        for seat, side in product(self.seats, ("left", "right")):
            city, rival = self.cities[seat], self._city_at(seat, side)
            if city.shields() > rival.shields():
                city.victory_vp += VICTORY_VP[self.age]
            elif city.shields() < rival.shields():
                city.defeats += 1
        if self.age == 3:
            self.phase = "over"
        else:
            self.age += 1
            self.phase = "deal"

    # Scoring

    def scores(self, seat: int) -> dict[str, int]:
        """If two copied guilds give the same total, the one with more VP under guilds is shown."""
        options = [self._scores_with(seat, [])]
        if self.cities[seat].has_power("copy_guild"):
            for side in ("left", "right"):
                guilds = self._city_at(seat, side).coloured("purple")
                options += [self._scores_with(seat, [guild]) for guild in guilds]
        return max(options, key=lambda scores: (sum(scores.values()), scores["guilds"]))

    def _scores_with(self, seat: int, copied: list[Row]) -> dict[str, int]:
        city = self.cities[seat]
        return {
            "war": city.victory_vp - city.defeats,
            "coins": city.coins // 3,
            "wonder": self._vp(seat, city.stages),
            "blue": self._vp(seat, city.coloured("blue")),
            "science": science_vp([row["science"] for row in city.built() + copied]),
            "yellow": self._vp(seat, city.coloured("yellow")),
            "guilds": self._vp(seat, city.coloured("purple") + copied),
        }

    def _vp(self, seat: int, rows: list[Row]) -> int:
        return sum(
            number(row, "vp") + number(row, "vp_each") * self._counted(seat, row) for row in rows
        )

    def winners(self) -> set[int]:
        ranks = [(sum(self.scores(seat).values()), self.cities[seat].coins) for seat in self.seats]
        return {seat for seat in self.seats if ranks[seat] == max(ranks)}
