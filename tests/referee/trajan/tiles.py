"""Trajan tiles: the action that places one, and what completing it gives."""

from tests.referee.trajan.decisions import PASS, choose
from tests.referee.trajan.position import ACTIONS, DEMANDS, TRAYS


def trajan_ways(game, player):
    return stack_options(game) if player.arch is not None else []


def place_trajan_tile(game, player, way):
    player.slots[player.arch] = take_from_stack(game, way[1])
    move_arch(game, player, player.arch)


def move_arch(game, player, start):
    """Put the arch on the first free slot clockwise from `start`, or take it away."""
    clockwise = [(start + step) % TRAYS for step in range(TRAYS)]
    free = [slot for slot in clockwise if player.slots[slot] is None]
    player.arch = free[0] if free else None
    if not free:
        game.seen["arch left"] += 1


def stack_options(game):
    return [("stack", stack) for stack in sorted(game.stack_tops)]


def take_from_stack(game, stack):
    tile = game.stack_tops.pop(stack)
    turn_up_stack(game, stack)
    return tile


def turn_up_stack(game, stack):
    if game.piles["stack", stack]:
        game.stack_tops[stack] = game.draw(("stack", stack))
    else:
        game.seen["empty stack"] += 1


def complete_tile(game, player, slot):
    tile = player.slots[slot]
    if tile is None:
        return
    name, colours = tile
    if any(player.trays[slot].count(colour) < colours.count(colour) for colour in colours):
        return
    group = game.rules["trajan_tiles"][name]
    player.points["trajan_tiles"] += group["vp"]
    player.slots[slot] = None
    if player.arch is None:
        player.arch = slot
        game.seen["arch returned"] += 1
    if group["effect"] in DEMANDS:
        player.kept_tiles.append(tile)
    else:
        game.spent_trajan_tiles.append(tile)
        offer_effect(game, player, group["effect"], group.get("amount", 0))


def offer_effect(game, player, effect, amount):
    if effect == "plus_two":
        offer_plus_two(game, player)
    elif effect != "none" and choose(game, player, [PASS, ("use",)]) != PASS:
        game.seen[f"{effect} effect"] += 1
        if effect == "cards":
            game.draw_cards(player, amount)
        elif effect == "workers":
            player.worker_camp += game.take_tokens(player, amount)
        else:
            assert effect == "legionnaires", effect
            player.military_camp += game.take_tokens(player, amount)


def offer_plus_two(game, player):
    options = [("plus_two", action) for action in ACTIONS if action not in player.plus_two]
    if not options:
        game.seen["no room for plus two"] += 1
    choice = choose(game, player, [PASS, *options])
    if choice != PASS:
        player.plus_two.add(choice[1])
