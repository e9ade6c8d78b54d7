"""`bots train`: fit a scripted bot's weights to the rules in force."""

from dataclasses import replace

import pandas as pd

from evenhand.execution.batches import Batch, work_in
from evenhand.experiments.matches import alone, play_match, play_matches
from evenhand.experiments.training import check_trainable, trained_weights, trial_games
from evenhand.reports import bots as bots_report
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.requests.bots import TrainRequest
from evenhand.result import Result
from evenhand.sim.scenarios.bots import Bot, bot_files
from evenhand.sim.training import spsa
from evenhand.study import options
from evenhand.study.study import Study, study_command


def _with_weights(bot: Bot, weights: dict[int, dict[str, float]]) -> Bot:
    """Table sizes that were not trained for keep the weights that they had."""
    by_players = bot.players | {str(players): own for players, own in weights.items()}
    return replace(bot, name="trained", about=f"{bot.name}, trained", players=by_players)


@study_command(TrainRequest)
def train(study: Study[TrainRequest]) -> Result:
    """Fit a scripted bot's weights, try it on fresh games, and write a bot file, `files["bot"]`.

    Unless the new weights are clearly better, the file keeps the old ones.
    """
    game, sizes, scenarios = study.game, study.sizes(), study.scenarios()
    check_trainable(scenarios[0])
    games = spsa.in_whole_rounds(game, options.games(study.request.games, spsa.usual_games(game)))
    path = study.claim_file("trained.toml")

    scenarios, executor = study.prepare(scenarios), study.executor
    start = scenarios[0].bots[0]
    with executor.task("Training", sum(work_in(each, games) for each in scenarios)):
        weights = {each.players: trained_weights(executor, each, games) for each in scenarios}
    bot = _with_weights(start, weights)
    entrant = replace(bot, name="trained" if start.name != "trained" else "retrained")
    matches = [alone(each, entrant, start) for each in scenarios]
    batches = [Batch("trial", play_match, each, trial_games(each, games)) for each in matches]

    moved = [
        (size, name, start.weights_at(size)[name], value)
        for size, own in weights.items()
        for name, value in own.items()
    ]
    tables = {
        "trial": play_matches(executor, "Trying it", batches),
        "weights": pd.DataFrame(moved, columns=["players", "weight", "before", "after"]),
    }
    document = bots_report.training(StudyInfo(scenarios, games * len(scenarios)), tables)
    heading = (
        f"Trained on {games:,} games a table size, at {sizes} players; {conditions(scenarios)}"
    )
    (file,) = bot_files(game, bot, path, heading).items()
    return study.finish(tables, document, {"bot": file})
