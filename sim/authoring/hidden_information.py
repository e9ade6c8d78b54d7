"""What an authored game's seats know: which moves they are told, and how the rest is redrawn."""

import threading
from functools import partial
from typing import Any

from evenhand.sim.authoring import hooks
from evenhand.sim.authoring import observation_plan as plans
from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.authoring.declaration import AuthorsStep
from evenhand.sim.authoring.inference import Survey
from evenhand.sim.authoring.onlooker import Onlooker
from evenhand.sim.authoring.uncompiled_game import Trials
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.jit.interpreted import proxy

# A survey changes the rules that it plays by, and threads would only repeat it.
_surveying = threading.Lock()


class Secrecy:
    def __init__(self, game: AuthoredGame, spec: RulesSpec) -> None:
        self._game, self._spec = game, spec
        self._onlookers: dict[object, Onlooker] = {}
        self._inferences: dict[Onlooker, plans.Inferences] = {}

    def onlooker(self, rules: Any, players: int) -> Onlooker:
        """One for each rules record, since it remembers what it has worked out."""
        trials = Trials(self._spec, rules, players)
        trials.packed["_shuffles"] = True
        key = trials.packed.dtype, trials.packed.tobytes()
        return self._onlookers.setdefault(key, Onlooker(self._game.shape.state, trials))

    def for_author(self, onlooker: Onlooker, step: Step) -> AuthorsStep:
        def is_secret() -> bool:
            with self._game.naming_lines():  # it tries moves that were not made
                return onlooker.is_secret(step.before, step.move)

        return AuthorsStep(proxy(step.before), step.move, proxy(step.after), step.asked, is_secret)

    def _survey(self, rules: Any, onlooker: Onlooker) -> plans.Inferences:
        game = self._game

        def is_secret(before: Record, move: int, after: Record) -> bool:
            step = Step(before, move, after, asked=True)
            return game.declared.is_secret(rules, self.for_author(onlooker, step))

        survey = Survey(game.shape.state, onlooker, is_secret)
        known = survey.inferences()
        # Each doubt lets the next worlds differ more, which can raise another.
        while True:
            game.shape.plan_secrets(onlooker.trials.packed, partial(game.most, rules), known)
            survey.add_redrawn_twins()
            before, known = known, survey.inferences()
            if known == before:
                return known

    def plan_redraws(self, rules: Any, packed: Record, peeks: bool) -> None:
        game = self._game
        if game.shape.is_open:
            return
        if peeks:
            pools = [plans.Pool(tuple(fields)) for fields in plans.card_fields(game.shape.state)]
            known = plans.Inferences(pools, {})
        else:
            onlooker = self.onlooker(rules, int(packed["players"]))
            with _surveying, game.naming_lines():
                if onlooker not in self._inferences:
                    self._inferences[onlooker] = self._survey(rules, onlooker)
            known = self._inferences[onlooker]
        packed["_peeks"] = peeks
        game.shape.plan_secrets(packed, partial(game.most, rules), known)

    def ways_to_redraw(self, rules: Any, packed: Record) -> list[Record]:
        """By the fields too, since an author's own way could leave something as it was."""
        if hooks.redraw not in self._game.functions:
            return [packed]
        by_fields = packed.base.copy()[0]
        by_fields["_shuffles"] = True
        self.plan_redraws(rules, by_fields, peeks=False)
        return [packed, by_fields]
