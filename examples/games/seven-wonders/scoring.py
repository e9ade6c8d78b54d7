"""The score, which is kept up to date after every turn."""

from evenhand.authoring import NONE, Record, cards_in, has, lowest, without_lowest

from .words import City, Colour, Power, Symbol


def count_for(state: Record, rules: Record, seat: int, card: Record) -> int:
    """How many things a card counts, in the cities where it counts them."""
    total = 0
    for city in range(3):
        things = card.count if has(card.counted_in, city) else 0
        while things:
            total += state.tally[(seat + City.SELF - city) % rules.players][lowest(things)]
            things = without_lowest(things)
    return total


def science_vp(rules: Record, symbols: Record, added: int) -> int:
    """The most that a seat's symbols give, with one more if `added` is not NONE."""
    wild, best = symbols[Symbol.ANY] + (added == Symbol.ANY), 0
    for as_compass in range(wild + 1):
        for as_tablet in range(wild - as_compass + 1):
            compasses = symbols[Symbol.COMPASS] + (added == Symbol.COMPASS) + as_compass
            tablets = symbols[Symbol.TABLET] + (added == Symbol.TABLET) + as_tablet
            gears = symbols[Symbol.GEAR] + (added == Symbol.GEAR) + wild - as_compass - as_tablet
            sets = min(compasses, tablets, gears)
            best = max(best, compasses**2 + tablets**2 + gears**2 + sets * rules.science_set_vp)
    return best


def card_vp(state: Record, rules: Record, seat: int, card: Record) -> int:
    counted = count_for(state, rules, seat, card) if card.vp_each else 0
    return int(card.vp + card.vp_each * counted)


def copy_best_guild(state: Record, rules: Record, seat: int) -> None:
    best = 0, state.science[seat]
    for step in (1, -1):
        for number in cards_in(state.built[(seat + step) % rules.players]):
            card = rules.cards[number]
            if card.colour == Colour.PURPLE:
                vp = card_vp(state, rules, seat, card)
                science = science_vp(rules, state.symbols[seat], card.science)
                if (vp + science, vp) > (best[0] + best[1], best[0]):
                    best = vp, science
    state.guilds[seat] += best[0]
    state.science[seat] = best[1]


def update_score(state: Record, rules: Record, seat: int) -> None:
    state.coins[seat] = state.purse[seat] // rules.coins_for_a_vp
    state.science[seat] = science_vp(rules, state.symbols[seat], NONE)
    state.blue[seat] = state.yellow[seat] = state.guilds[seat] = 0
    for number in cards_in(state.built[seat]):
        card = rules.cards[number]
        if card.colour == Colour.PURPLE:
            state.guilds[seat] += card_vp(state, rules, seat, card)
        elif card.colour == Colour.YELLOW:
            state.yellow[seat] += card_vp(state, rules, seat, card)
        else:
            state.blue[seat] += card_vp(state, rules, seat, card)
    if has(state.powers[seat], Power.COPY_GUILD):
        copy_best_guild(state, rules, seat)
