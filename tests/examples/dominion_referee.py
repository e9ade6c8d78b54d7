"""A referee for Dominion, first edition, written from the rules and not from the engine.

It follows a game that an engine plays. Told each move and the hands that follow it, it says
which moves are legal and raises AssertionError at anything the rules forbid. It knows what is
in a deck, but not the order. Treasures stay in hand until the clean-up.
"""

import csv
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

Move = tuple[str, str | None]

DONE: Move = ("done", None)
HAND_SIZE = 5
LAST_TURN = 60
# The piles that differ from those at 4 players.
SMALLER_PILES = {
    2: {"Estate": 8, "Duchy": 8, "Province": 8, "Curse": 10},
    3: {"Curse": 20},
    4: {},
}


def require(condition, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def listed(cards: Counter) -> list[str]:
    return sorted(cards.elements())


@dataclass
class Player:
    seat: int
    deck: Counter
    hand: Counter = field(default_factory=Counter)
    in_play: Counter = field(default_factory=Counter)
    discards: Counter = field(default_factory=Counter)
    turns: int = 0

    def owned(self) -> Counter:
        return self.deck + self.hand + self.in_play + self.discards

    def draw(self, count: int, hand_after: list[str]) -> None:
        """Work out from the hand afterwards what was drawn, and check that it could have been."""
        after = Counter(hand_after)
        lost, drawn = self.hand - after, after - self.hand
        require(not lost, f"seat {self.seat} should still hold {listed(lost)}")
        due = min(count, self.deck.total() + self.discards.total())
        require(drawn.total() == due, f"seat {self.seat} draws {due} cards, not {listed(drawn)}")
        if due > self.deck.total():
            require(
                not self.deck - drawn,
                f"seat {self.seat} drew {listed(drawn)}, but must draw all of "
                f"{listed(self.deck)} before shuffling",
            )
            drawn -= self.deck
            self.deck, self.discards = self.discards, Counter()
        require(
            not drawn - self.deck,
            f"seat {self.seat} cannot draw {listed(drawn)} from {listed(self.deck)}",
        )
        self.deck -= drawn
        self.hand = after


class Referee:
    def __init__(self, cards_csv, hands: list[list[str]]):
        require(len(hands) in SMALLER_PILES, f"the game is for 2 to 4 players, not {len(hands)}")
        with Path(cards_csv).open(newline="", encoding="utf-8") as file:
            self.cards = {row["name"]: row for row in csv.DictReader(file)}
        self.supply = {name: self._number(name, "count") for name in self.cards}
        self.supply.update(SMALLER_PILES[len(hands)])
        start = {name: self._number(name, "start") for name in self.cards}
        self.players = [Player(seat, Counter(start)) for seat in range(len(hands))]
        for player, hand in zip(self.players, hands, strict=True):
            player.draw(HAND_SIZE, hand)
        self.ending: str | None = None
        self._start_turn(0)
        self._skip_finished_steps()

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def _player(self) -> Player:
        return self.players[self.seat]

    def _number(self, name: str, column: str) -> int:
        return int(self.cards[name][column].replace("x", "1") or 0)

    def _in_hand(self, kind: str) -> list[str]:
        return [name for name in listed(self._player.hand) if self.cards[name]["type"] == kind]

    def legal(self) -> set[Move]:
        if self.over:
            return set()
        if self.phase == "action":
            return {DONE} | {("play", name) for name in self._in_hand("action")}
        if self.phase == "trash":
            return {DONE} | {("trash", name) for name in listed(self._player.hand)}
        return {DONE} | {
            ("buy", name)
            for name, left in self.supply.items()
            if left > 0 and self._number(name, "cost") <= self.coins
        }

    def play(self, move: Move, hands_after: list[list[str]]) -> None:
        require(not self.over, "the game is over")
        legal = self.legal()
        require(move in legal, f"seat {self.seat} may not play {move}, only {sorted(legal)}")
        require(len(hands_after) == len(self.players), "there must be one hand for each seat")
        # A move leads to one draw at most, as the buy phase always asks for a decision between
        # an action's draw and the clean-up. So the hand afterwards shows all that was drawn.
        hand_after = hands_after[self.seat]
        use, name = move
        if use == "play":
            self._play_action(name, hand_after)
        elif use == "trash":
            self._trash(name)
        elif use == "buy":
            self._buy(name)
        else:
            self._give_up_step()
        if self.phase == "buy" and self.buys == 0:
            self._end_turn(hand_after)
        if not self.over:
            self._skip_finished_steps()
        self._check_hands(hands_after)

    def _check_hands(self, hands: list[list[str]]) -> None:
        for player, hand in zip(self.players, hands, strict=True):
            require(
                sorted(hand) == listed(player.hand),
                f"seat {player.seat} should hold {listed(player.hand)}, not {sorted(hand)}",
            )

    def _play_action(self, name: str, hand_after: list[str]) -> None:
        self._player.hand[name] -= 1
        self._player.in_play[name] += 1
        self._player.draw(self._number(name, "+cards"), hand_after)
        self.actions += self._number(name, "+actions") - 1
        self.buys += self._number(name, "+buys")
        self.coins += self._number(name, "+coins")
        self._give_curses(self._number(name, "curses"))
        self.trashes = self._number(name, "trash")
        if self.trashes > 0:
            self.phase = "trash"

    def _give_curses(self, count: int) -> None:
        for other in self.players[self.seat + 1 :] + self.players[: self.seat]:
            if not any(self._number(name, "blocks") for name in listed(other.hand)):
                given = min(count, self.supply["Curse"])
                self.supply["Curse"] -= given
                other.discards["Curse"] += given

    def _trash(self, name: str) -> None:
        self._player.hand[name] -= 1
        self.trashes -= 1

    def _buy(self, name: str) -> None:
        self.supply[name] -= 1
        self._player.discards[name] += 1
        self.coins -= self._number(name, "cost")
        self.buys -= 1

    def _give_up_step(self) -> None:
        """Saying "done" gives up what is left, after which the step ends by itself."""
        if self.phase == "trash":
            self.trashes = 0
        elif self.phase == "action":
            self.actions = 0
        else:
            self.buys = 0

    def _skip_finished_steps(self) -> None:
        if self.phase == "trash" and (self.trashes == 0 or self._player.hand.total() == 0):
            self.phase = "action"
        if self.phase == "action" and (self.actions == 0 or not self._in_hand("action")):
            self.phase = "buy"
            self.coins += sum(self._number(name, "+coins") for name in self._in_hand("treasure"))

    def _start_turn(self, seat: int) -> None:
        self.seat = seat
        self.phase = "action"  # or "trash", "buy"
        self.actions, self.buys, self.coins, self.trashes = 1, 1, 0, 0

    def _end_turn(self, hand_after: list[str]) -> None:
        player = self._player
        player.discards += player.hand + player.in_play
        player.hand, player.in_play = Counter(), Counter()
        player.draw(HAND_SIZE, hand_after)
        player.turns += 1
        self.ending = self._find_ending()
        if not self.over:
            self._start_turn((self.seat + 1) % len(self.players))

    def _find_ending(self) -> str | None:
        if self.supply["Province"] == 0:
            return "provinces"
        if sum(left == 0 for left in self.supply.values()) >= 3:
            return "three piles"
        if self.players[-1].turns == LAST_TURN:
            return "out of time"
        return None

    def score(self, seat: int) -> int:
        return sum(self._number(name, "VP") for name in listed(self.players[seat].owned()))

    def winners(self) -> set[int]:
        ranks = [(self.score(player.seat), -player.turns) for player in self.players]
        return {seat for seat, rank in enumerate(ranks) if rank == max(ranks)}
