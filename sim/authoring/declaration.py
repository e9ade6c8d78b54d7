"""The class that an author's game derives from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenhand.sim.authoring.fields import Options, StateFields
from evenhand.sim.authoring.limits import Limits
from evenhand.sim.authoring.move_space import MoveSpace
from evenhand.sim.authoring.rules_record import SEATS
from evenhand.sim.game.bots import Weight
from evenhand.sim.game.experiments import Reading
from evenhand.sim.game.text import Step


@dataclass(frozen=True)
class AuthorsStep(Step):
    """A `Step` as it is passed to the methods of `Game`."""

    # Whether the move is secret, judging by the fields. It is slow, so it is computed on demand.
    is_secret: Callable[[], bool]


class Game:
    """Derive one class from this, in game.py. docs/reference/authoring.md has each attribute."""

    # Every game needs these: a number of players or a range of them, the options that a move is
    # one of, and the fields of the state by name.
    players: int | range
    moves: Options
    state: StateFields

    # The game's name in runs, and its title in reports. Both default from its folder's name.
    name: str
    title: str
    # The number of players for studies of one table size. By default the nearest to 4.
    usual_players: int
    # By key of the rules, the range of a number, or the meaning of a text.
    limits: Limits = {}
    # The moves after which a game is stopped and scored.
    longest_game: int = 10_000
    # The ways in which a game can end, for `end_game`.
    endings: Options | None = None

    # The name of its `script` in bot files, and the weights that the script reads from `bot`.
    script_name: str = "script"
    weights: Mapping[str, Weight] = {}
    # The fields that `observe` and `observe_move` fill in, for a bot that learns.
    features: StateFields = {}
    move_features: StateFields = {}
    # Whether that bot plays for points and not for the win, as in one deal of a longer match.
    plays_for_points: bool = False

    # The nouns for what each seat is dealt, and for what seats pick in play.
    dealt: str = ""
    picked: str = ""
    # If `moves` end in the table of what is picked: the verbs that pick their card.
    takes: int | tuple[int, ...] = ()
    # The keys that `tune` edits, with * for any name.
    knobs: tuple[str, ...] = (f"{SEATS}.*.vp",)
    # Bots in its `bots` folder whose verdicts `balance` compares with those of `standard`.
    panel: tuple[str, ...] = ()

    # For reading logs of real plays. sim/game/plays.py describes each.
    bgg_id: int | None = None
    other_titles: tuple[str, ...] = ()
    dealt_is_logged: bool = False
    expansion_items: tuple[str, ...] = ()
    expansions: Mapping[str, tuple[str, ...]] = {}
    least_winning_score: int = 0
    score_sheet_rows: Mapping[str, str] = {}

    def move_name(self, rules: Any, move: int) -> str:
        """A move in words. By default its name in `moves`."""
        return f"move {move}" if isinstance(self.moves, int) else self._move_space.name(rules, move)

    def tell(self, rules: Any, step: Step) -> str:
        """A move that was made, in words. By default its name, and what changed."""
        return ""

    def is_secret(self, rules: Any, step: Step) -> bool:
        """Whether other seats may not be told which move it was. By default, if it sets a private
        field, or if only what is hidden tells it from another move.
        """
        assert isinstance(step, AuthorsStep)
        return step.is_secret()

    def other_readings(self, rules: Any) -> dict[str, Reading]:
        """Doubtful rules by a short name, for `balance` to try the other way."""
        return {}

    @cached_property
    def _move_space(self) -> MoveSpace:
        return MoveSpace.of(self.moves)
