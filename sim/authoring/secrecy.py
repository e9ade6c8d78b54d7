"""What a declared game's seats know: which moves they are told, and how the rest is dealt again."""

import threading
from functools import cached_property, partial
from typing import Any

from evenhand.sim import game as base
from evenhand.sim.authoring import hooks as own
from evenhand.sim.authoring import plans
from evenhand.sim.authoring.knowing import MarkedStep, Onlooker
from evenhand.sim.authoring.scale import Scale
from evenhand.sim.authoring.survey import Survey
from evenhand.sim.authoring.trials import Trials
from evenhand.sim.game.faults import naming_lines
from evenhand.sim.jit import Record
from evenhand.sim.jit.interpreted import live

# A survey changes the rules that it plays by, and threads would only repeat it.
_surveying = threading.Lock()


class Secrecy(Scale):
    def is_secret(self, rules: Any, step: base.Step) -> bool:
        """Whether other seats may not be told which move it was. By default, if it sets a private
        field, or if only what is hidden tells it from another move.
        """
        assert isinstance(step, MarkedStep)
        with naming_lines(self):  # it tries moves that were not made
            return step.is_secret()

    @cached_property
    def _onlookers(self) -> dict[object, Onlooker]:
        return {}

    @cached_property
    def _inferences(self) -> dict[Onlooker, plans.Inferences]:
        return {}

    def _onlooker(self, rules: Any, players: int) -> Onlooker:
        packed = self.pack_rules(rules, players, None)
        if (key := (packed.dtype, packed.tobytes())) not in self._onlookers:
            packed["_shuffles"] = True
            trials = Trials(self, packed, len(self.dealt_items(rules)))
            self._onlookers[key] = Onlooker(self.state, trials)
        return self._onlookers[key]

    def _for_author(self, onlooker: Onlooker, step: base.Step) -> base.Step:
        is_secret = partial(onlooker.is_secret, step.before, step.move)
        return MarkedStep(live(step.before), step.move, live(step.after), step.asked, is_secret)

    def _survey(self, rules: Any, onlooker: Onlooker) -> plans.Inferences:
        def is_secret(before: Record, move: int, after: Record) -> bool:
            step = base.Step(before, move, after, asked=True)
            return self.is_secret(rules, self._for_author(onlooker, step))

        survey = Survey(self.state, onlooker, is_secret)
        known = survey.inferences()
        # Each doubt lets the next worlds differ more, which can raise another.
        while True:
            self._shape.plan_secrets(onlooker.trials.packed, partial(self._most, rules), known)
            survey.add_redrawn_twins()
            before, known = known, survey.inferences()
            if known == before:
                return known

    @cached_property
    def needs_redraw_plan(self) -> bool:  # type: ignore[override]
        return not self._shape.is_open and own.redraw not in self.functions

    def plan_redraws(self, rules: Any, packed: Record, peeks: bool = False) -> None:
        if self._shape.is_open:
            return
        if peeks:
            pools = [plans.Pool(tuple(fields)) for fields in plans.card_fields(self.state)]
            known = plans.Inferences(pools, {})
        else:
            onlooker = self._onlooker(rules, int(packed["players"]))
            with _surveying, naming_lines(self):
                if onlooker not in self._inferences:
                    self._inferences[onlooker] = self._survey(rules, onlooker)
            known = self._inferences[onlooker]
        packed["_peeks"] = peeks
        self._shape.plan_secrets(packed, partial(self._most, rules), known)

    def ways_to_redraw(self, rules: Any, packed: Record) -> list[Record]:
        """By the marks too, since an author's own way could leave something as it was."""
        if own.redraw not in self.functions:
            return [packed]
        by_marks = packed.base.copy()[0]
        by_marks["_shuffles"] = True
        self.plan_redraws(rules, by_marks)
        return [packed, by_marks]
