"""A small card game, to be replaced by yours. The guide is docs/guides/adding-a-game.md.

Everybody holds a few numbered cards. Each round a die sets a prize, and each player in turn plays a
card. The highest takes the prize, and leads the next round. The most points wins.

The functions below are compiled, so keep to numbers, tuples and loops in them. To use `print` or a
debugger there, set NUMBA_DISABLE_JIT=1.
"""

from evenhand.authoring import (
    NONE,
    Game,
    Record,
    Step,
    Weight,
    add_moves,
    card,
    cards,
    end_turn,
    hidden,
    number,
    player,
    points,
    private,
    roll,
    size_of,
    some_of,
)

# In the code, cards and seats are numbered from 0. A set of cards is one number: card 5 is 1 << 5.
DECK = [str(value) for value in range(1, 41)]
ALL_CARDS = (1 << len(DECK)) - 1


class MyGame(Game):
    players = range(2, 5)
    # A move is the number of a card.
    moves = DECK
    # All that changes in a game, and who sees it. Bots that teach themselves learn from this.
    state = {
        "prizes": points(20),
        "hand": private(cards(DECK)),
        "deck": hidden(cards(DECK)),
        "table": cards(DECK),
        "prize": number("largest_prize"),
        "best_card": card(DECK),
        "best_seat": player(),
    }
    # What a study may set the numbers to.
    limits = {"hand_size": range(1, 11), "largest_prize": range(1, 101)}
    weights = {"worth_it": Weight(3, 1, "the least prize that it tries for")}

    def move_name(self, rules: Record, move: int) -> str:
        return f"play the {DECK[move]}"

    def is_secret(self, rules: Record, step: Step) -> bool:
        """Cards are played face up, so a person at the table is told every move."""
        return False


def set_up(state: Record, rules: Record) -> None:
    """Every field starts at 0."""
    state.deck = ALL_CARDS
    for seat in range(rules.players):
        state.hand[seat] = some_of(state, state.deck, rules.hand_size)
        state.deck &= ~state.hand[seat]
    start_round(state, rules)


def start_round(state: Record, rules: Record) -> None:
    state.prize = roll(state, rules.largest_prize)
    state.table = 0
    state.best_card = state.best_seat = NONE


def list_moves(state: Record, rules: Record, moves: Record) -> None:
    add_moves(moves, state.hand[state.seat])


def apply_move(state: Record, rules: Record, move: int) -> None:
    state.hand[state.seat] &= ~(1 << move)
    state.table |= 1 << move
    if move > state.best_card:
        state.best_card, state.best_seat = move, state.seat
    end_turn(state, rules)
    if size_of(state.table) == rules.players:
        state.prizes[state.best_seat] += state.prize
        state.seat = state.best_seat
        state.over = state.hand[state.seat] == 0
        if not state.over:
            start_round(state, rules)


def script(state: Record, rules: Record, bot: Record, moves: Record) -> int:
    """The bot `standard`. Delete this and `weights`, and it teaches itself instead."""
    highest: int = moves[-1]
    return highest if state.prize >= bot.worth_it and highest > state.best_card else int(moves[0])
