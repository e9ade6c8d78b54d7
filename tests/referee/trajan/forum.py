"""The forum action."""

from tests.referee.trajan.position import distinct


def fill_forum(game):
    game.forum = game.draw_up_to("forum", game.for_player_count("forum_size"))
    game.forum += game.draw_up_to("extra_actions", game.rules["forum_extra_actions"])


def forum_ways(game, player):
    return [("tile", tile) for tile in distinct(game.forum)]


def take_forum_tile(game, player, way):
    game.forum.remove(way[1])
    player.tiles.append(way[1])
    if not game.forum:
        game.seen["empty forum"] += 1
