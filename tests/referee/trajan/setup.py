"""Setting up a game."""

from tests.referee.trajan.construction import spaces
from tests.referee.trajan.decisions import choose
from tests.referee.trajan.forum import fill_forum
from tests.referee.trajan.mancala import fill_trays
from tests.referee.trajan.military import stock_provinces
from tests.referee.trajan.position import OPEN_BONUS_TILES, distinct
from tests.referee.trajan.seaport import pile_options, restart_discards, take_discard
from tests.referee.trajan.tiles import move_arch, stack_options, take_from_stack, turn_up_stack


def set_up(game):
    stock_provinces(game)
    fill_forum(game)
    game.site = dict(enumerate(game.draw_up_to("construction", len(spaces(game)))))
    blind = game.rules.get("markers_placed_blind", False)
    if not blind:
        lay_out_tiles_and_cards(game)
    for player in game.players:
        fill_trays(game, player)
    if blind:
        lay_out_tiles_and_cards(game)
    for step in [take_starting_cards, take_starting_tiles, take_head_start]:
        for player in game.players:
            step(game, player)


def lay_out_tiles_and_cards(game):
    for player, tile in zip(game.players, game.starting_bonus_tiles, strict=True):
        player.bonus_tiles[tile] = "yellow"
    for stack in distinct(group["stack"] for group in game.rules["trajan_tiles"].values()):
        turn_up_stack(game, stack)
    game.open_bonus_tiles = game.draw_up_to("bonus", OPEN_BONUS_TILES)
    restart_discards(game)


def take_starting_cards(game, player):
    for _ in range(game.rules["starting_cards"]):
        options = ([("deck",)] if game.piles["cards"] else []) + pile_options(game)
        if not options:
            game.seen["no starting card"] += 1
            return
        match choose(game, player, options):
            case ("deck",):
                game.draw_cards(player, 1)
            case ("pile", number):
                take_discard(game, player, number)


def take_starting_tiles(game, player):
    taken = []
    for slot in sorted(game.rules["starting_slots"]):
        options = [option for option in stack_options(game) if option not in taken]
        if not options:
            game.seen["no starting tile"] += 1
            continue
        choice = choose(game, player, options)
        taken.append(choice)
        player.slots[slot - 1] = take_from_stack(game, choice[1])
    move_arch(game, player, 0)


def take_head_start(game, player):
    game.draw_cards(player, game.head_start(player, "cards"))
    player.military_camp += game.take_tokens(player, game.head_start(player, "legionnaires"))
    player.worker_camp += game.take_tokens(player, game.head_start(player, "workers"))
    if any(game.head_start(player, key) for key in ["cards", "legionnaires", "workers"]):
        game.seen["starting pieces by seat"] += 1
