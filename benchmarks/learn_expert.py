"""Learn a game's shipped `expert` again, by the stages in its expert_stages.toml.

Finished stages are kept in --out, so that a stopped run goes on where it was.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.execution.executor import Executor
from evenhand.experiments.learning import Budget, TrainingRun
from evenhand.sim.base.files import write_all
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import EXPERT, Bot, bot_files
from evenhand.sim.scenarios.networks import SUFFIX, Network
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.training.self_play import LEARNER, default_schedule

STAGES = "expert_stages.toml"
_ABOUT = "taught itself by playing only itself, and adapts to changed rules"
_HEADING = f"Written by `make expert`, from {STAGES}."


def _tables(game: GameSpec, stage: dict[str, Any]) -> list[Scenario]:
    return [
        Scenario(
            load_rules(game.name, set=table.get("set"), with_=table.get("with")),
            players,
            [LEARNER],
            stage["seed"],
        )
        for table in stage["tables"]
        for players in table["players"]
    ]


def learn_stage(
    executor: Executor, game: GameSpec, name: str, folder: Path, scale: float
) -> Network:
    path = folder / f"{game.name}-{name}{SUFFIX}"
    if not path.exists():
        stage = read_toml(game.folder / STAGES)[name]
        start = (
            learn_stage(executor, game, stage["from"], folder, scale) if "from" in stage else None
        )
        schedule = replace(default_schedule(game, start), **stage.get("schedule", {}))
        budget = Budget(stage["games"]).part(scale)
        run = TrainingRun(_tables(game, stage), start, budget, schedule)
        run.warm_up(executor)
        with executor.task(f"{game.title}, {name}", 1):
            write_all({path: run.train(executor, 1).data})
    return Network.in_bytes(path.read_bytes())


def learn_expert(game: GameSpec, folder: Path, scale: float, workers: int | None) -> None:
    executor, stages = Executor(game, workers, None, True), read_toml(game.folder / STAGES)
    shipped = [name for name, stage in stages.items() if stage.get("ships")]
    networks = [learn_stage(executor, game, name, folder, scale) for name in shipped]
    place = game.folder / "bots" if scale == 1 else folder / game.name
    bot = Bot(EXPERT, _ABOUT, networks=networks, adapts=True)
    files = bot_files(game, bot, place / f"{EXPERT}.toml", _HEADING)
    write_all(files)
    for path in set(place.glob(f"*{SUFFIX}")) - set(files):
        path.unlink()


def main() -> None:
    games = [name for name in game_names() if (find_game(name).folder / STAGES).exists()]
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
