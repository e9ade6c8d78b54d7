"""The units in which a game is compiled, each once, and the layouts that their annotations name."""

from evenhand.sim.core import (
    card_use,
    dealing,
    engine,
    experiments,
    play,
    restricting,
    search,
    variety,
)
from evenhand.sim.core.network import evaluation, layers, policy, self_play
from evenhand.sim.core.records import match_layout
from evenhand.sim.game import GameSpec
from evenhand.sim.jit import Layout
from evenhand.sim.jit.loader import Loader, Unit

# A unit of its own, so that another process can compile it beside the rules.
SCRIPT = Unit("script", (engine.scripted_move,))
ENGINE = Unit(
    "engine",
    (
        play.play_batch,
        play.play_until,
        play.choose,
        play.log_result,
        dealing.begin,
        restricting.restrict,
        engine.list_moves,
        engine.apply_move,
        engine.score,
        engine.withdraw,
        engine.grant,
    ),
    (SCRIPT,),
)
SEARCH = Unit("search", (search.searched_move, engine.redraw), (SCRIPT, ENGINE))
EXPERIMENTS = Unit("experiments", (experiments.branch_batch,), (ENGINE,))
VARIETY = Unit("variety", (variety.fingerprint_batch,), (ENGINE,))
NETWORK = Unit(
    "network",
    (
        policy.learned_move,
        policy.greedy_move,
        policy.play_to_horizon,
        layers.reset_view,
        layers.list_features,
        layers.update_accumulator,
        layers.move_logit,
    ),
    (ENGINE, SEARCH),
)
EVALUATION = Unit(
    "evaluation",
    (evaluation.evaluate_position, evaluation.evaluate_moves, evaluation.evaluate_games),
    (ENGINE, SEARCH, NETWORK),
)
TRAINING = Unit("training", (self_play.self_play_batch,), (ENGINE, NETWORK))
CARDS = Unit("cards", (card_use.use_batch, card_use.force_batch), (ENGINE,))
UNITS = (ENGINE, SCRIPT, VARIETY, EXPERIMENTS, SEARCH, NETWORK, EVALUATION, TRAINING, CARDS)
UNIT_OF = {function: unit for unit in UNITS for function in unit.exports}

_loaders: dict[tuple[GameSpec, Layout], Loader] = {}


def loader_for(game: GameSpec, rules: Layout) -> Loader:
    """The one `Loader` for a game and layout, even if threads race: bots hold its addresses."""
    if (game, rules) not in _loaders:
        layouts = {
            "state": game.rules.state_layout,
            "rules": rules,
            "bot": game.bots.layout,
            "moves": game.rules.moves_layout,
            "match": match_layout(game.rules.state_layout, game.rules.moves_layout),
            "game_row": game.logs.game_row,
            "seat_row": game.logs.seat_row,
        }
        _loaders.setdefault((game, rules), Loader(game.name, game.rules.program, layouts))
    return _loaders[game, rules]
