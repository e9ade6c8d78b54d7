"""What cards are worth, and so what drawing, taking and displaying them can gain."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.bots.records import Outlook
from evenhand.sim.games.trajan.rules.constants import PILES
from evenhand.sim.games.trajan.rules.seaport import top_card
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of, one_if

IMPOSSIBLE = -1e9


@inlined
def card_worth(outlook: Outlook, bot: Bot, me: Record, kind: int, others: int) -> float:
    """The worth of a card in a hand that holds `others` more of its kind."""
    use = bot.card_match * others + bot.card_bonus * me.card_bonus[kind]
    return outlook.card + use * outlook.soon


@inlined
def played(outlook: Outlook, bot: Bot, me: Record, kind: int) -> float:
    """The gain from moving a card from the hand to the display, apart from any draw or ship."""
    shown = me.card_bonus[kind] + bot.displayed * outlook.early
    return shown - card_worth(outlook, bot, me, kind, 0)


@inlined
def breaks_up(outlook: Outlook, bot: Bot, me: Record, kind: int) -> float:
    """The loss from parting a card from the others of its kind."""
    return bot.card_match * outlook.soon * (me.hand[kind] - 1)


@inlined
def take_worth(outlook: Outlook, bot: Bot, me: Record, pile: Record) -> float:
    if not pile.size:
        return IMPOSSIBLE
    return card_worth(outlook, bot, me, top_card(pile), me.hand[top_card(pile)])


@inlined
def best_take(outlook: Outlook, state: State, bot: Bot, me: Record) -> float:
    best = IMPOSSIBLE
    for pile in range(PILES):
        best = max(best, take_worth(outlook, bot, me, state.piles[pile]))
    return best


@inlined
def draw_worth(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    drawn = min(rules.cards_drawn, state.deck.size)
    if drawn > 1:
        return (drawn - 1) * outlook.card + bot.draw * outlook.soon
    return drawn * outlook.card


@inlined
def lay_worth(outlook: Outlook, state: State, bot: Bot, me: Record, kind: int) -> float:
    fresh = outlook.card * (state.deck.size > 0)
    return fresh + played(outlook, bot, me, kind) - breaks_up(outlook, bot, me, kind)


@compiled
def best_display(outlook: Outlook, state: State, rules: Rules, bot: Bot) -> float:
    """The worth of displaying the best two cards."""
    me = state.seats[state.seat]
    first, second = IMPOSSIBLE, 0.0
    for kind in members_of(me.hand_kinds):
        worth = lay_worth(outlook, state, bot, me, kind)
        second = max(second, worth * one_if(me.hand[kind] > 1), min(first, worth))
        first = max(first, worth)
    return first + (second if rules.cards_displayed > 1 else 0.0)
