"""How the referee asks for a choice, and shows the position in which it is made."""

from tests.referee.trajan.scoring import final_points

PASS = ("pass",)


def choose(game, player, options):
    assert options and len(set(options)) == len(options), options
    if len(options) == 1:
        return options[0]
    game.decisions += 1
    choice = game.table.choose(player.seat, list(options), view(game, player))
    assert choice in options, f"{choice!r} is not among {options!r}"
    return choice


def pick(game, player, label, values):
    """Choose among options of the form (label, value), and return the value."""
    return choose(game, player, [(label, value) for value in values])[1]


def view(game, player):
    return {
        "scores": [sum(final_points(game, each).values()) for each in game.players],
        "trays": ["".join(sorted(tray)) for tray in player.trays],
    }
