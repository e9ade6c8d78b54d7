"""The seaport action: drawing, displaying and shipping cards."""

from tests.referee.trajan.decisions import PASS, choose, pick
from tests.referee.trajan.position import distinct

CARGOES = ["identical", "pairs", "different"]


def seaport_ways(game, player):
    possible = {
        "draw": game.piles["cards"],
        "take": pile_options(game),
        "display": player.hand,
        "ship": possible_cargoes(game, player),
    }
    return [(way,) for way in possible if possible[way]]


def seaport(game, player, way):
    match way:
        case ("draw",):
            draw_and_discard(game, player)
        case ("take",):
            take_discard(game, player, choose(game, player, pile_options(game))[1])
        case ("display",):
            display_cards(game, player)
        case ("ship",):
            ship(game, player)


def draw_and_discard(game, player):
    if game.draw_cards(player, game.rules["cards_drawn"]) < 2:
        game.seen["draw without discard"] += 1
        return
    options = [("discard", kind, pile) for kind in distinct(player.hand) for pile in (0, 1)]
    _, kind, pile = choose(game, player, options)
    player.hand.remove(kind)
    game.discards[pile].append(kind)


def pile_options(game):
    return [("pile", number) for number, pile in enumerate(game.discards) if pile]


def take_discard(game, player, number):
    player.hand.append(game.discards[number].pop())
    restart_discards(game)
    if not game.discards[number]:
        game.seen["empty discard pile"] += 1


def restart_discards(game):
    for pile in game.discards:
        if not pile and game.piles["cards"]:
            pile.append(game.draw("cards"))


def display_cards(game, player):
    laid = 0
    while laid < game.rules["cards_displayed"]:
        stop = [PASS] if laid else []
        choice = choose(game, player, stop + [("card", kind) for kind in distinct(player.hand)])
        if choice == PASS:
            break
        lay_down(game, player, choice[1])
        laid += 1
    game.draw_cards(player, laid)


def lay_down(game, player, kind):
    player.hand.remove(kind)
    player.display.append(kind)


def possible_cargoes(game, player):
    return [cargo for cargo in CARGOES if possible_loads(game, player, cargo, [])]


def possible_loads(game, player, cargo, loaded):
    """`loaded` has the kind of each load so far, or None for one of wilds alone."""
    aboard = {kind for kind in loaded if kind is not None}
    if cargo == "identical":
        kinds = [kind for kind in distinct(player.hand) if aboard <= {kind}]
    else:
        kinds = [kind for kind in distinct(player.hand) if kind not in aboard]
    size = load_size(cargo)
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


def load_size(cargo):
    return 2 if cargo == "pairs" else 1


def ship(game, player):
    cargo = pick(game, player, "cargo", possible_cargoes(game, player))
    side = "grey" if cargo in game.grey_ships else "coloured"
    figures = game.rules["ships"][cargo][side]
    loaded = []
    while len(loaded) < len(figures):
        stop = [PASS] if loaded else []
        choice = choose(game, player, stop + possible_loads(game, player, cargo, loaded))
        if choice == PASS:
            break
        _, kind, wilds = choice
        load(game, player, kind, load_size(cargo) - wilds, wilds)
        loaded.append(kind)
    player.points["ships"] += figures[len(loaded) - 1]
    game.grey_ships.add(cargo)
    game.seen[f"{side} ship"] += 1
    if len(loaded) == len(figures):
        game.seen[f"full {cargo} ship"] += 1


def load(game, player, kind, cards, wilds):
    for _ in range(cards):
        lay_down(game, player, kind)
    for _ in range(wilds):
        game.spend(player, "wild_commodity")
        game.seen["wild loaded"] += 1
