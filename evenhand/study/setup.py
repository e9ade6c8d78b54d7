"""From a request's table options to scenarios whose bots are ready to play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from evenhand.experiments.learning.teaching import prepare_bot
from evenhand.requests.common import Bots, TableOptions
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import STANDARD, Bot, distinct
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options

Value = TypeVar("Value")


class Setup:
    """A request's rules, seed, bots and executor. On resuming, `inputs` has what `read` loaded."""

    def __init__(
        self, game: GameSpec, request: TableOptions, inputs: dict[str, Any] | None = None
    ) -> None:
        self.game, self._options = game, request
        self.inputs = inputs or {}
        loading = partial(load_rules, game, request.rules, request.set, request.with_)
        self.rules = self.read("rules", loading)
        self.seed = options.seed(request.seed)
        self.executor = options.executor(game, request)
        # The scenarios that `prepare` was given, and the bots prepared for them, by name.
        self.baseline: list[Scenario] = []
        self.prepared_bots: dict[str, Bot] = {}

    def read(self, name: str, load: Callable[[], Value]) -> Value:
        """Load something from the user's files, once: they may be gone when a study is resumed."""
        if name not in self.inputs:
            self.inputs[name] = load()
        value: Value = self.inputs[name]
        return value

    def sizes(self, default: Iterable[int] | None = None) -> list[int]:
        return options.players(self.game, self._options.players, default)

    def one_size(self, why: str) -> list[int]:
        if len(sizes := self.sizes()) > 1:
            raise InputError(f"--players: {why} one player count, such as {sizes[0]}")
        return sizes

    def bots(self, named: Bots | None, default: Bots = STANDARD) -> list[Bot]:
        """The bots that an option names."""
        if named is None:
            return options.bots(self.game, default)
        name = f"bots {[str(each) for each in options.as_list(named)]}"
        return self.read(name, partial(options.bots, self.game, named))

    def panel(self, main: Scenario, named: Bots | None, default: Sequence[str] = ()) -> list[Bot]:
        """The bots that an option names, less the main bot. "none" gives no bots."""
        if named in ([], "", "none") or (named is None and not default):
            return []
        bots = self.bots(named, default)
        distinct([*main.bots, *bots])  # which refuses two different bots of one name
        return [bot for bot in distinct(bots) if bot.name != main.bots_label]

    def scenarios(
        self, sizes: Iterable[int] | None = None, bots: Bots | None = None
    ) -> list[Scenario]:
        """A scenario for each table size. `sizes` and `bots` override the request's options."""
        sizes = self.sizes() if sizes is None else sizes
        lineup = self.bots(self._options.bots) if bots is None else options.bots(self.game, bots)
        return options.scenarios(self.rules, sizes, lineup, self._options.deal, self.seed)

    def prepare(
        self, scenarios: Sequence[Scenario], variants: Sequence[Scenario] = ()
    ) -> list[Scenario]:
        """Compile the engine, and return the scenarios with their bots ready to play.

        The bots also get ready for the rules of `variants`.
        """
        self.baseline = list(scenarios)
        if scenarios:
            self.executor.compile_engine(scenarios[0])
        return [replace(each, bots=self.prepare_bots(each.bots, variants)) for each in scenarios]

    def prepare_bots(self, bots: Sequence[Bot], variants: Sequence[Scenario] = ()) -> list[Bot]:
        """Train, adapt and compile bots as needed, each only once. Call `prepare` first."""
        for bot in bots:
            if bot.name not in self.prepared_bots:
                prepared = prepare_bot(self.executor, bot, [*self.baseline, *variants])
                self.executor.compile_bot(self.baseline[0], prepared)
                self.prepared_bots[bot.name] = prepared
        return [self.prepared_bots[bot.name] for bot in bots]
