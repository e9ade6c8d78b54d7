"""A game that people play: its table and its moves, in a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from evenhand import __version__
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import write_all
from evenhand.sim.base.reading import read_json
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.game.text import Step
from evenhand.sim.registry import GameSource, stored_game
from evenhand.sim.rules.ruleset import stored_form
from evenhand.sim.runs.folder import with_networks
from evenhand.sim.runs.provenance import provenance_of, refusal, stored_bots
from evenhand.sim.scenarios.bots import Bot, with_defaults
from evenhand.sim.scenarios.scenario import MAX_SEED, Fixed, Scenario
from evenhand.sim.schema.model import first_problem

FILE = "game.json"
FORMAT = 1
# The placeholder bot for a seat that a person takes.
PERSON = Bot("a person")


class _Stored(BaseModel):
    format: int
    game: str
    release: str
    behaviour: int
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    deal: list[Fixed]
    gifts: list[Fixed] = []
    # Each move's place in the list of legal moves.
    choices: list[Annotated[int, Field(ge=0)]]
    seats: list[Bot]
    rules: dict[str, Any]


def holds_saved_game(folder: Path) -> bool:
    return (folder / FILE).is_file()


@dataclass
class SavedGame:
    folder: Path
    # With a bot, or `PERSON`, for each seat in order.
    scenario: Scenario
    choices: list[int]

    @property
    def people(self) -> list[int]:
        return [seat for seat, bot in enumerate(self.scenario.bots) if bot == PERSON]

    def save(self) -> None:
        scenario = self.scenario
        stored = _Stored(
            format=FORMAT,
            game=scenario.game.name,
            release=__version__,
            behaviour=scenario.game.rules.behaviour,
            seed=scenario.seed,
            deal=list(scenario.deal),
            gifts=list(scenario.gifts),
            choices=self.choices,
            seats=[with_defaults(scenario.game, bot) for bot in scenario.bots],
            rules=stored_form(scenario.rules),
        )
        networks = {self.folder / n.file_name: n.data for b in scenario.bots for n in b.networks}
        files = {path: data for path, data in networks.items() if not path.exists()}
        write_all(files | {self.folder / FILE: stored.model_dump_json().encode()})

    def play_again(self) -> tuple[Stepper, list[Step]]:
        """The game as it stands, and the steps that led there."""
        stepper, steps = Stepper(self.scenario, 0), []
        names = self.scenario.bot_names
        seated = [names.index(bot.name) for bot in self.scenario.bots]
        stepper.packed.match["bot_at"][: len(seated)] = seated
        for number, choice in enumerate(self.choices, 1):
            moves = [] if stepper.state["over"] else stepper.moves()
            if choice >= len(moves):
                raise InputError(f"{self.folder / FILE} is damaged: move {number} cannot be played")
            steps.append(stepper.step(moves[choice], len(moves) > 1))
        return stepper, steps


def open_saved_game(folder: Path, game: GameSource | None) -> SavedGame:
    path = folder / FILE
    contents = read_json(path)
    try:
        stored = _Stored.model_validate(contents)
        if stored.format > FORMAT:
            raise InputError(f"it is in a newer format, and needs evenhand {stored.release}")
        found = stored_game(stored.game, game)
        rules, _, mismatch = provenance_of(found, contents)
        if mismatch:
            raise InputError(f"it {refusal(found, mismatch, stored.release)}")
        bots = stored_bots(found, stored.seats)
        scenario = Scenario(rules, len(bots), bots, stored.seed, stored.deal, gifts=stored.gifts)
    except ValidationError as error:
        problem = " ".join(first_problem(error)).strip()
        raise InputError(f"{path} does not describe a saved game: {problem}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return SavedGame(folder, with_networks(scenario, folder), stored.choices)
