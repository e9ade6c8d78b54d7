"""What a game provides. Everything outside a game's folder works from its `GameSpec`.

Each part has its own file here. A built-in game fills the parts in by hand, in its game.py, and
`sim.authoring` builds them from an author's class. In every part, a function's `rules` argument is
an instance of the game's schema.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from evenhand.sim.base.digests import digest
from evenhand.sim.base.errors import normalized
from evenhand.sim.base.reading import read_toml
from evenhand.sim.game.bots import BotsSpec
from evenhand.sim.game.checks import ChecksSpec
from evenhand.sim.game.experiments import ExperimentsSpec
from evenhand.sim.game.learning import LearningSpec
from evenhand.sim.game.logs import LogsSpec
from evenhand.sim.game.plays import PlaysSpec
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.scale import Scale
from evenhand.sim.game.text import TextSpec

COMPONENTS = "components.toml"
SPELLINGS = "spellings.toml"


@dataclass(eq=False, repr=False, kw_only=True)
class GameSpec:
    # The game's name in runs and commands, and its title in reports.
    name: str
    title: str
    folder: Path

    rules: RulesSpec
    logs: LogsSpec
    bots: BotsSpec
    text: TextSpec

    # These parts are optional.
    learning: LearningSpec = field(default_factory=LearningSpec)
    experiments: ExperimentsSpec = field(default_factory=ExperimentsSpec)
    plays: PlaysSpec = field(default_factory=PlaysSpec)
    checks: ChecksSpec = field(default_factory=ChecksSpec)
    # A function, since an author's game finds its scale by playing, and only if that is needed.
    find_scale: Callable[[], Scale] = Scale
    # Notices that every study of this game shows first.
    notices: Sequence[str] = ()

    # The registry fills these in: what `find_game` takes to find the game again, the files that
    # importing it read, and `read_source_digest` as it was then.
    address: str = ""
    source_files: set[Path] = field(default_factory=set)
    source_digest: str = ""

    @cached_property
    def scale(self) -> Scale:
        return self.find_scale()

    @property
    def components(self) -> Path:
        return self.folder / COMPONENTS

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Other spellings, normalized, and the name that each stands for."""
        path = self.folder / SPELLINGS
        spellings = read_toml(path) if path.exists() else {}
        return {normalized(other): name for name, others in spellings.items() for other in others}

    def read_source_digest(self) -> str:
        """A digest of the game's code, components, bots and named sets now, ignoring line ends."""
        files = sorted({*self.source_files, self.components})
        files += sorted([*self.folder.glob("bots/*.toml"), *self.folder.glob("with/*.toml")])
        return digest([path.read_bytes().splitlines() for path in files if path.is_file()])
