"""`bots train`: fit a scripted bot's weights to the rules in force."""

from dataclasses import replace

import pandas as pd

from evenhand.analysis.tables.bots import strength_table
from evenhand.execution.executor import work_in
from evenhand.experiments.matches import alone, play_match
from evenhand.experiments.training import check_trainable, trained_weights, trial_games
from evenhand.reports import bots as bots_report
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.scenarios.bots import STANDARD, Bot, bot_files
from evenhand.sim.training import spsa as fitting
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study


def _with_weights(bot: Bot, weights: dict[int, dict[str, float]]) -> Bot:
    """Table sizes that were not trained for keep the weights that they had."""
    by_players = bot.players | {str(players): own for players, own in weights.items()}
    return replace(bot, name="trained", about=f"{bot.name}, trained", players=by_players)


@public_command
def train(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots = STANDARD,
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Fit a scripted bot's weights, try it on fresh games, and write a bot file, `files["bot"]`.

    Unless the new weights are clearly better, the file keeps the old ones.

    Args:
        games: Games to train on at each table size.
        bots: The scripted bot to start from.
        out: A .toml file, or a folder for trained.toml. By default a new folder in out/.
    """
    with Study("bots.train", locals()) as study:
        found, counts, scenarios = study.game, study.sizes(), study.scenarios()
        check_trainable(scenarios[0])
        count = fitting.in_whole_rounds(found, options.games(games, fitting.usual_games(found)))
        tried = trial_games(scenarios[0], count)
        path = study.claim_file("trained.toml")
        scenarios, bench = study.prepare(scenarios), study.bench
        start = scenarios[0].bots[0]
        with bench.task("Training", sum(work_in(s, count + tried) for s in scenarios)):
            weights = {s.players: trained_weights(bench, s, count) for s in scenarios}
            bot = _with_weights(start, weights)
            entrant = replace(bot, name="trained" if start.name != "trained" else "retrained")
            trials = [alone(s.on_fresh_seed(1), entrant, start) for s in scenarios]
            trial = [
                strength_table(s, bench.sums(play_match, s, tried), [entrant.name]) for s in trials
            ]
        moved = [
            (size, name, start.weights_at(size)[name], value)
            for size, own in weights.items()
            for name, value in own.items()
        ]
        tables = {
            "trial": pd.concat(trial, ignore_index=True).assign(against=start.name),
            "weights": pd.DataFrame(moved, columns=["players", "weight", "before", "after"]),
        }
        document = bots_report.training(StudyInfo(scenarios, count * len(scenarios)), tables)
        heading = (
            f"Trained on {count:,} games a table size, at {counts} players; {conditions(scenarios)}"
        )
        (file,) = bot_files(found, bot, path, heading).items()
        return study.finish(tables, document, {"bot": file})
