"""run.json: all that decides a run's games, and how far it has come."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from evenhand.sim import migrations
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_json, similar_path
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import MAX_GAMES, MAX_SEED, Fixed, Scenario
from evenhand.sim.schema.model import first_problem

FORMAT = 1
MANIFEST = "run.json"
# A second copy, from when the run was last planned, for when the first is damaged.
SPARE = ".run-spare.json"
_NOT_SETTINGS = ("release", "stamp", "games", "precision", "games_done")


class Manifest(BaseModel):
    format: int
    game: str
    release: str
    behaviour: int
    players: int
    # A digest of all that decides the games, repeated in every chunk file.
    stamp: str
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)]
    # The half-width of the intervals, as a share, at which the run stops short of `games`.
    precision: Annotated[float, Field(gt=0, le=1)] | None = None
    games_done: Annotated[int, Field(ge=0)]
    chunk_games: Annotated[int, Field(ge=1)]
    deal: list[Fixed]
    gifts: list[Fixed] = []
    bots: list[Bot]
    rules: dict[str, Any]

    @model_validator(mode="after")
    def _within_its_plan(self) -> Self:
        if self.games_done > self.games:
            raise ValueError("games_done is more than games")
        return self


class Stored(NamedTuple):
    manifest: Manifest
    # The JSON as it stands in the file, before any upgrade.
    contents: dict[str, Any]
    is_spare: bool


def _settings(contents: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in contents.items() if key not in _NOT_SETTINGS}


def stamp_of(contents: dict[str, Any]) -> str:
    """A digest of all that decides the games. A formatter may sort keys, and write 2.0 as 2."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    settings = json.loads(json.dumps(_settings(contents)), parse_float=number)
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]


def is_unedited(contents: dict[str, Any], scenario: Scenario) -> bool:
    """Whether the settings in run.json are still those that its stamp was made from."""
    if contents["stamp"] == stamp_of(contents):
        return True
    former = migrations.stamps_in_0_1(scenario.game, _settings(contents), scenario.rules.to_dict())
    return contents["stamp"] in former


def read_manifest(folder: Path) -> Stored:
    path = folder / MANIFEST
    if not folder.exists():
        raise InputError(f"{folder}: no such run folder{similar_path(folder)}")
    if not path.is_file():
        nearby = [folder.parent / MANIFEST, *sorted(folder.glob(f"*/{MANIFEST}"))]
        runs = [other.parent for other in nearby if other.is_file()]
        hint = f"; did you mean {runs[0]}?" if runs else "; `evenhand simulate` makes one"
        raise InputError(f"{folder} is not a run folder (it has no {MANIFEST}){hint}")
    try:
        contents, is_spare = read_json(path), False
    except InputError as error:
        if not (folder / SPARE).is_file():
            raise InputError(f"{error}; the logs beside it are unharmed") from None
        contents, is_spare = read_json(folder / SPARE), True
    if isinstance(contents, dict) and contents.get("format") in range(FORMAT + 1, 1000):
        release = contents.get("release")
        raise InputError(f"{folder} is in a newer format; it needs evenhand {release} or later")
    try:
        return Stored(Manifest.model_validate(migrations.upgrade_run(contents)), contents, is_spare)
    except ValidationError as error:
        problem = " ".join(first_problem(error)).strip()
        raise InputError(f"{path} does not describe a run: {problem}") from None
