"""What an authored game's seats know: which moves they are told, and how the rest is redrawn."""

import threading
from functools import partial
from typing import Any

from evenhand.sim.authoring import hooks, redraw_plan
from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.authoring.deck_field import without_decks
from evenhand.sim.authoring.declaration import AuthorsStep
from evenhand.sim.authoring.inference import Inference
from evenhand.sim.authoring.onlooker import Onlooker
from evenhand.sim.authoring.redraw_plan import Knowledge, Pool, hidden_card_fields
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.text import Step
from evenhand.sim.jit import Record
from evenhand.sim.jit.interpreted import proxy

# Inference writes to the rules record that it plays by, so only one thread may infer at a time.
_inferring = threading.Lock()


class HiddenInformation:
    def __init__(self, game: AuthoredGame, spec: RulesSpec) -> None:
        self._game, self._spec = game, spec
        self._onlookers: dict[object, Onlooker] = {}
        self._knowledge: dict[Onlooker, Knowledge] = {}

    def onlooker(self, rules: Any, players: int) -> Onlooker:
        """The `Onlooker` for these rules. It is shared, since it caches what it works out."""
        uncompiled = UncompiledGame(self._spec, rules, players)
        uncompiled.packed["_redraws_by_plan"] = True
        fields = self._game.fields(rules)
        key = uncompiled.packed.dtype, uncompiled.packed.tobytes()
        return self._onlookers.setdefault(key, Onlooker(fields, self._game.moves, uncompiled))

    def for_author(self, onlooker: Onlooker, step: Step) -> AuthorsStep:
        def is_secret() -> bool:
            with self._game.naming_lines():  # it tries moves that were not made
                return onlooker.is_secret(step.before, step.move)

        return AuthorsStep(proxy(step.before), step.move, proxy(step.after), step.asked, is_secret)

    def _pack(self, rules: Any, packed: Record, known: Knowledge) -> None:
        game = self._game
        fields = without_decks(game.fields(rules))
        redraw_plan.pack(packed, game.state_layout, fields, partial(game.most, rules), known)

    def _infer(self, rules: Any, onlooker: Onlooker) -> Knowledge:
        game = self._game

        def is_secret(before: Record, move: int, after: Record) -> bool:
            step = Step(before, move, after, asked=True)
            return game.declared.is_secret(rules, self.for_author(onlooker, step))

        inference = Inference(without_decks(game.fields(rules)), onlooker, is_secret)
        known = inference.knowledge()
        # Repeat until stable: knowing less makes redraws vary more, which can reveal more unknowns.
        while True:
            self._pack(rules, onlooker.game.packed, known)
            inference.add_redrawn_pairs()
            before, known = known, inference.knowledge()
            if known == before:
                return known

    def plan_redraws(self, rules: Any, packed: Record, peeks: bool) -> None:
        game = self._game
        if not game.needs_plan:
            return
        if peeks:  # the bot knows exactly which cards are unseen
            pools = [
                Pool(tuple(fields)) for fields in hidden_card_fields(without_decks(game.state))
            ]
            known = Knowledge(pools, {})
        else:
            onlooker = self.onlooker(rules, int(packed["players"]))
            with _inferring, game.naming_lines():
                if onlooker not in self._knowledge:
                    self._knowledge[onlooker] = self._infer(rules, onlooker)
            known = self._knowledge[onlooker]
        packed["_peeks"] = peeks
        self._pack(rules, packed, known)

    def ways_to_redraw(self, rules: Any, packed: Record) -> list[Record]:
        """The rules records to test redraws with: the author's own way, and the automatic one."""
        if hooks.redraw not in self._game.functions:
            return [packed]
        by_fields = packed.base.copy()[0]
        by_fields["_redraws_by_plan"] = True
        self.plan_redraws(rules, by_fields, peeks=False)
        return [packed, by_fields]
