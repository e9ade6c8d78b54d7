"""The trays and their markers."""

from tests.referee.trajan.decisions import pick
from tests.referee.trajan.position import COLOURS, TRAYS, distinct


def fill_trays(game, player):
    each = game.rules["markers_per_colour"]
    markers = list(COLOURS * each)
    for tray in player.trays:
        for _ in range(each):
            drop_marker(game, player, markers, tray)


def sow(game, player):
    """Empty a tray, move the time marker, and return the target."""
    number = pick(game, player, "tray", [n for n in range(TRAYS) if player.trays[n]])
    markers, player.trays[number] = player.trays[number], []
    game.time += len(markers)
    if len(markers) >= TRAYS:
        game.seen["sown into the source"] += 1
    while markers:
        number = (number + 1) % TRAYS
        drop_marker(game, player, markers, player.trays[number])
    return number


def drop_marker(game, player, markers, tray):
    colour = pick(game, player, "marker", distinct(markers))
    markers.remove(colour)
    tray.append(colour)
