"""What the seaport can gain: drawing, taking, displaying and shipping."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.games.trajan.rules.constants import PILES, WILD_COMMODITY, Cargo, Phase
from evenhand.sim.games.trajan.rules.seaport import top_card
from evenhand.sim.games.trajan.rules.ships import kinds_that_fit, load_size, ship_vp
from evenhand.sim.jit import Record, compiled, inlined
from evenhand.sim.jit.bits import members_of

IMPOSSIBLE = -1e9
_ABOVE_ANY_BONUS = 1 << 16


@inlined
def card_worth(outlook: Record, bot: Bot, me: Record, kind: int, others: int) -> float:
    """The worth of a card in a hand that holds `others` more of its kind."""
    use = bot.card_match * others + bot.card_bonus * me.card_bonus[kind]
    return outlook.card + use * outlook.soon


@inlined
def _played(outlook: Record, bot: Bot, me: Record, kind: int) -> float:
    """The gain from moving a card from the hand to the display, apart from any draw or ship."""
    shown = me.card_bonus[kind] + bot.displayed * outlook.early
    return shown - card_worth(outlook, bot, me, kind, 0)


@inlined
def _breaks_up(outlook: Record, bot: Bot, me: Record, kind: int) -> float:
    """The loss from parting a card from the others of its kind."""
    return bot.card_match * outlook.soon * (me.hand[kind] - 1)


@inlined
def take_worth(outlook: Record, bot: Bot, me: Record, pile: Record) -> float:
    if not pile.size:
        return IMPOSSIBLE
    return card_worth(outlook, bot, me, top_card(pile), me.hand[top_card(pile)])


@inlined
def best_take(outlook: Record, state: State, bot: Bot, me: Record) -> float:
    best = IMPOSSIBLE
    for pile in range(PILES):
        best = max(best, take_worth(outlook, bot, me, state.piles[pile]))
    return best


@inlined
def draw_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    drawn = min(rules.cards_drawn, state.deck.size)
    if drawn > 1:
        return (drawn - 1) * outlook.card + bot.draw * outlook.soon
    return drawn * outlook.card


@inlined
def lay_worth(outlook: Record, state: State, bot: Bot, me: Record, kind: int) -> float:
    fresh = outlook.card * (state.deck.size > 0)
    return fresh + _played(outlook, bot, me, kind) - _breaks_up(outlook, bot, me, kind)


@compiled
def best_display(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    """The worth of displaying the best two cards."""
    me = state.seats[state.seat]
    first, second = IMPOSSIBLE, 0.0
    for kind in members_of(me.hand_kinds):
        worth = lay_worth(outlook, state, bot, me, kind)
        second = max(second, worth if me.hand[kind] > 1 else min(first, worth))
        first = max(first, worth)
    return first + (second if rules.cards_displayed > 1 else 0.0)


@inlined
def _load_gain(outlook: Record, bot: Bot, me: Record, ship: int, kind: int, wilds: int) -> float:
    cards = load_size(ship) - wilds
    gain = -wilds * outlook.forum_tiles[WILD_COMMODITY]
    if cards:
        gain += cards * _played(outlook, bot, me, kind)
        share = 1.0 if ship == Cargo.DIFFERENT else 0.5 * cards
        gain -= _breaks_up(outlook, bot, me, kind) * share
    return gain


@inlined
def load_worth(
    outlook: Record, state: State, rules: Rules, bot: Bot, load: tuple[int, int, int]
) -> float:
    """The worth of loading (ship, kind, wilds), then loading greedily and sailing when best."""
    me, (ship, kind, wilds) = state.seats[state.seat], load
    is_begun = state.phase == Phase.LOAD
    loads, loaded = (state.loads, state.loaded_kinds) if is_begun else (0, 0)
    size, wilds_left, same_left = load_size(ship), me.held[WILD_COMMODITY] + 0, -1
    gained, best = 0.0, IMPOSSIBLE
    while True:
        gained += _load_gain(outlook, bot, me, ship, kind, wilds)
        loads, wilds_left = loads + 1, wilds_left - wilds
        if wilds < size:
            loaded |= 1 << kind
            same_left = (me.hand[kind] if same_left < 0 else same_left) - 1
        best = max(best, gained + bot.ship_share * ship_vp(state, rules, ship, loads))
        if loads == rules.ships[ship].capacity:
            return best
        is_spent = ship == Cargo.IDENTICAL and same_left == 0
        kinds = 0 if is_spent else kinds_that_fit(me, ship, loaded)
        kind, wilds = _next_load(outlook, bot, me, ship, kinds, wilds_left)
        if wilds > wilds_left:
            return best


@inlined
def _next_load(
    outlook: Record, bot: Bot, me: Record, ship: int, kinds: int, wilds_left: int
) -> tuple[int, int]:
    """The best kind to load next, and the wilds that it needs. If no kind fits, load only wilds."""
    size = load_size(ship)
    best, best_kind, best_wilds = IMPOSSIBLE, 0, size
    for kind in members_of(kinds):
        wilds = int(ship == Cargo.PAIRS and me.hand[kind] == 1)
        gain = _load_gain(outlook, bot, me, ship, kind, wilds)
        is_better = (wilds <= wilds_left) & (gain > best)
        best = gain if is_better else best
        best_kind, best_wilds = (kind, wilds) if is_better else (best_kind, best_wilds)
    return best_kind, best_wilds


@inlined
def _commonest(me: Record) -> int:
    """The commonest kind in hand. A tie goes to the one that bonus tiles pay most for."""
    best, best_rank = 0, 0
    for kind in members_of(me.hand_kinds):
        rank = me.hand[kind] * _ABOVE_ANY_BONUS + me.card_bonus[kind]
        best, best_rank = kind if rank > best_rank else best, max(rank, best_rank)
    return best


@inlined
def ship_worth(outlook: Record, state: State, rules: Rules, bot: Bot, ship: int) -> float:
    me = state.seats[state.seat]
    wilds_held = me.held[WILD_COMMODITY] + 0
    kinds = 1 << _commonest(me) if ship == Cargo.IDENTICAL and me.hand_kinds else me.hand_kinds
    kind, wilds = _next_load(outlook, bot, me, ship, kinds, wilds_held)
    if wilds > wilds_held:
        return IMPOSSIBLE
    return load_worth(outlook, state, rules, bot, (ship, kind, wilds))


@compiled
def best_shipment(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    """The worth of the best shipment. The loop is unrolled, so each ship gets specialised code."""
    best = max(
        ship_worth(outlook, state, rules, bot, Cargo.IDENTICAL.value),
        ship_worth(outlook, state, rules, bot, Cargo.PAIRS.value),
        ship_worth(outlook, state, rules, bot, Cargo.DIFFERENT.value),
    )
    return best + bot.ship * outlook.soon


@compiled
def seaport_worth(outlook: Record, state: State, rules: Rules, bot: Bot) -> float:
    me = state.seats[state.seat]
    cards = max(draw_worth(outlook, state, rules, bot), best_take(outlook, state, bot, me))
    plays = max(best_display(outlook, state, rules, bot), best_shipment(outlook, state, rules, bot))
    return max(cards, plays)
