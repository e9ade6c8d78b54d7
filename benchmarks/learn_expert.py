"""Teach a game's shipped `expert` further, by the stages in its expert_stages.toml, and check it.

Finished stages are kept in --out, so that a stopped run goes on where it was.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import SHIPPED_TABLES, STAND_INS, stand_in_games, verdict_tables
from evenhand.experiments.learning.challenging import challenged
from evenhand.experiments.learning.training_run import HALFWAY, Budget, TrainingRun
from evenhand.experiments.pick_prices import price_games
from evenhand.sim.base.files import write_all
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, bot_files, load_bot
from evenhand.sim.scenarios.networks import SUFFIX, Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.practice import LEARNER
from evenhand.sim.training.self_play import default_schedule

STAGES = "expert_stages.toml"
_ABOUT = "taught itself by playing only itself, on varied rules, and adapts to others"
_HEADING = f"Written by `make expert`, from {STAGES}."
# As shares of a stage's games and of a study's: a challenger's learning, and a stand-in's tables.
_CHALLENGER, _TABLES = 0.06, 0.5
_SEED = 20_261
# What is worked out again on reading, or is not needed.
_NOT_KEPT = ["verdict", "win_share_gain", "in_play", "pick_rate"]


def _tables(game: GameSpec, stage: dict[str, Any]) -> list[Scenario]:
    return [
        Scenario(
            load_rules(game, set=table.get("set"), with_=table.get("with")),
            players,
            [LEARNER],
            stage["seed"],
        )
        for table in stage["tables"]
        for players in table["players"]
    ]


def learn_stage(
    executor: Executor,
    tables: list[Scenario],
    start: Network | None,
    stage: dict[str, Any],
    stem: Path,
) -> list[Network]:
    """The stage's network, and that network at half the stage."""
    paths = [stem.with_name(f"{stem.name}{end}{SUFFIX}") for end in ("", "-half")]
    if not paths[0].exists():
        schedule = replace(default_schedule(tables[0].game, start), **stage["schedule"])
        run = TrainingRun(tables, start, Budget(stage["games"]), schedule)
        trained = run.train(executor, stem.name)
        write_all({paths[1]: trained.earlier[HALFWAY].data, paths[0]: trained.network.data})
    return [Network.in_bytes(path.read_bytes()) for path in paths]


def _learn(executor: Executor, game: GameSpec, folder: Path, scale: float) -> Bot:
    shipped, networks, earlier, second = load_bot(game, EXPERT), [], [], []
    for kind, stages in read_toml(game.folder / STAGES).items():
        for number, stage in enumerate(stages):
            tables, budget = _tables(game, stage), Budget(stage["games"]).part(scale)
            is_new = kind == "second" or stage.get("from_nothing")
            start = None if is_new else shipped.network_at(tables[0].players)
            stem, scaled = folder / f"{game.name}-{kind}-{number}", stage | {"games": budget.games}
            network, half = learn_stage(executor, tables, start, scaled, stem)
            if kind == "second":
                second.append(network)
            else:
                games = budget.part(stage.get("challenger", _CHALLENGER)).games
                networks.append(challenged(executor, network, tables, games))
                earlier.append(half)
    return Bot(EXPERT, _ABOUT, networks=networks, earlier=earlier, second=second, adapts=True)


def _stand_ins_tables(executor: Executor, game: GameSpec, expert: Bot, scale: float) -> bytes:
    """What the stand-ins find under the published rules, so that no study has to play them."""
    games, rows = Budget(game.scale.usual_games).part(_TABLES * scale).games, []
    prices = 0 if game.rules.picks_are_cards else stand_in_games(price_games(games))
    for players in game.rules.player_counts:
        base = Scenario(load_rules(game), players, [expert], _SEED)
        for stand_in in STAND_INS.values():
            table = replace(base, bots=[stand_in(executor, expert, [base])])
            for name, own in verdict_tables(
                executor, table, games, prices, DEFAULT_TOLERANCE
            ).items():
                rows.append(own.assign(table=name, bots=table.bots_digest))
    every = pd.concat(rows).drop(columns=_NOT_KEPT, errors="ignore").astype({"seat": "Int64"})
    return every.to_csv(index=False, float_format="%.5g", lineterminator="\n").encode()


def learn_expert(game: GameSpec, folder: Path, scale: float, workers: int | None) -> None:
    executor = Executor(game, workers, None, True)
    expert = _learn(executor, game, folder, scale)
    place = game.folder / "bots" if scale == 1 else folder / game.name
    files = bot_files(
        game, expert, place / f"{EXPERT if game.bots.scripts else STANDARD}.toml", _HEADING
    )
    files[place / SHIPPED_TABLES] = _stand_ins_tables(executor, game, expert, scale)
    write_all(files)
    for path in set(place.glob(f"*{SUFFIX}")) - set(files):
        path.unlink()


def main() -> None:
    games = [name for name in game_names() if (find_game(name).folder / STAGES).exists()]
    games += [str(path.parent) for path in sorted(Path("examples/games").glob(f"*/{STAGES}"))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=games, help="default: all")
    parser.add_argument("--out", type=Path, default=Path("out/expert"))
    parser.add_argument("--scale", type=float, default=1, help="a trial, which stays in --out")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for name in [given.game] if given.game else games:
        learn_expert(find_game(name), given.out, given.scale, given.workers)


if __name__ == "__main__":
    main()
