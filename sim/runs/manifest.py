"""run.json: all that decides a run's games, and how far it has come."""

import json
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_text, similar_path
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import MAX_GAMES, MAX_SEED, Fixed
from evenhand.sim.schema.model import first_problem

FORMAT = 1
MANIFEST = "run.json"
# A second copy, from when the run was last planned, for when the first is damaged.
SPARE = ".run-spare.json"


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
    # The half-width, as a share, at which it stops short of `games`.
    precision: Annotated[float, Field(gt=0, le=1)] | None = None
    games_done: Annotated[int, Field(ge=0)]
    chunk_games: Annotated[int, Field(ge=1)]
    deal: list[Fixed]
    gifts: list[Fixed] = []
    bots: list[Bot]
    rules: dict[str, Any]

    @field_validator("bots", mode="before")
    @classmethod
    def _searching_as_they_did(cls, bots: Any) -> Any:
        """A search that was stored without `peeks` did peek."""
        if not (isinstance(bots, list) and all(isinstance(bot, dict) for bot in bots)):
            return bots
        return [{"peeks": bool(bot.get("budget"))} | bot for bot in bots]

    @model_validator(mode="after")
    def _within_its_plan(self) -> Self:
        if self.games_done > self.games:
            raise ValueError("games_done is more than games")
        return self


class Stored(NamedTuple):
    manifest: Manifest
    # As it stands in the file.
    contents: dict[str, Any]
    is_spare: bool


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, json.JSONDecodeError) else "it cannot be read"
        raise InputError(f"{path} is damaged ({cause}); the logs beside it are unharmed") from None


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
        contents, is_spare = _read_json(path), False
    except InputError:
        if not (folder / SPARE).is_file():
            raise
        contents, is_spare = _read_json(folder / SPARE), True
    if isinstance(contents, dict) and contents.get("format") in range(FORMAT + 1, 1000):
        release = contents.get("release")
        raise InputError(f"{folder} is in a newer format; it needs evenhand {release} or later")
    try:
        return Stored(Manifest.model_validate(contents), contents, is_spare)
    except ValidationError as error:
        problem = " ".join(first_problem(error)).strip()
        raise InputError(f"{path} does not describe a run: {problem}") from None
