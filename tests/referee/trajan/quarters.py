"""The ends of rounds, of quarters and of the game."""

from tests.referee.trajan.decisions import pick
from tests.referee.trajan.forum import fill_forum
from tests.referee.trajan.military import stock_provinces
from tests.referee.trajan.position import OPEN_BONUS_TILES, figure
from tests.referee.trajan.scoring import final_points
from tests.referee.trajan.senate import senate_position, votes, votes_on


def resolve_laps(game, mover):
    lap = game.for_player_count("time_track")
    completed, game.time = divmod(game.time, lap)
    waits = game.rules.get("end_of_game") == "round" and mover is not game.players[-1]
    if completed > 1:
        game.seen["several laps in a turn"] += 1
    for _ in range(completed):
        if game.over():
            return
        if waits and game.laps + 1 == game.rules["quarters"] * game.rules["rounds"]:
            game.time = lap
            game.seen["last lap waited"] += 1
            return
        game.laps += 1
        if game.laps % game.rules["rounds"]:
            reveal_demand(game)
        else:
            end_quarter(game)


def reveal_demand(game):
    # The tiles put away unseen stay in the pile, since any of its tiles could be one of them.
    if len(game.piles["demands"]) > game.rules["demands_removed"]:
        game.demands.append(game.draw("demands"))
    else:
        game.seen["demands pile ran out"] += 1


def end_quarter(game):
    for player in game.players:
        cover_demands(game, player)
    ranking = sorted(
        game.players,
        key=lambda player: (votes(game, player), senate_position(game, player)),
        reverse=True,
    )
    award_bonus_tiles(game, consul=ranking[0], vice_consul=ranking[1])
    clear_away(game)
    if game.over():
        find_winner(game, ranking)
    return_discs(game, ranking)
    if not game.over():
        prepare_quarter(game)


def cover_demands(game, player):
    kept = [game.rules["trajan_tiles"][name]["effect"] for name, _ in player.kept_tiles]
    unmet = 0
    for demand in game.demands:
        if demand in kept:
            kept.remove(demand)
            game.seen["kept tile used"] += 1
        elif demand in player.tiles:
            game.spend(player, demand)
        elif "wild_demand" in player.tiles:
            game.spend(player, "wild_demand")
            game.seen["wild demand used"] += 1
        else:
            unmet += 1
    player.points["demands"] -= figure(game.rules["demand_penalties"], unmet)
    if unmet > len(game.rules["demand_penalties"]):
        game.seen["more unmet demands than penalties"] += 1


def award_bonus_tiles(game, consul, vice_consul):
    if game.open_bonus_tiles:
        name = pick(game, consul, "bonus", sorted(game.open_bonus_tiles))
        game.open_bonus_tiles.remove(name)
        consul.bonus_tiles[name] = "yellow"
    if game.open_bonus_tiles:
        vice_consul.bonus_tiles[game.open_bonus_tiles.pop()] = "grey"


def clear_away(game):
    for player in game.players:
        for tile in [tile for tile in player.tiles if votes_on(tile)]:
            game.spend(player, tile)
            game.seen["senate tile counted"] += 1
    game.spent_tiles += game.forum
    game.spent_demands += game.demands
    game.forum, game.demands = [], []


def return_discs(game, ranking):
    game.discs = [player.seat for player in reversed(ranking)]
    for player in game.players:
        player.senate_space = 0


def prepare_quarter(game):
    fill_forum(game)
    game.open_bonus_tiles = game.draw_up_to("bonus", OPEN_BONUS_TILES)
    game.grey_ships.clear()
    stock_provinces(game)


def find_winner(game, ranking):
    scores = [sum(final_points(game, player).values()) for player in game.players]
    leaders = [player for player in game.players if scores[player.seat] == max(scores)]
    on_the_track = max(leaders, key=lambda player: senate_position(game, player))
    elected = next(player for player in ranking if player in leaders)
    game.winner = elected if game.rules.get("tie_break") == "election" else on_the_track
    if elected is not on_the_track:
        game.seen["the tie-breaks differ"] += 1
    if len(leaders) > 1:
        game.seen["tie broken"] += 1
    for player in game.players:
        for wild in ["wild_commodity", "wild_construction", "wild_demand"]:
            if wild in player.tiles:
                game.seen[f"{wild.replace('_', ' ')} left"] += 1
