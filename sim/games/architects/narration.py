"""Tell a game as it would look on the table, by comparing the state before and after each move."""

from collections import Counter
from collections.abc import Iterable, Iterator

from evenhand.sim.base.names import counted, label, listed, plain
from evenhand.sim.core.bits import members_of
from evenhand.sim.core.jit import Record, in_python
from evenhand.sim.game import Step
from evenhand.sim.games.architects import layout, moves
from evenhand.sim.games.architects.describing import effect_text, token_text
from evenhand.sim.games.architects.layout import CENTRE, Phase
from evenhand.sim.games.architects.moves import Action
from evenhand.sim.games.architects.packing import card_numbers, token_names
from evenhand.sim.games.architects.schema import ArchitectsRules

_action_of, _target_of = in_python(moves.action_of), in_python(moves.target_of)
_doubled_of, _mixed_of = in_python(moves.doubled_of), in_python(moves.mixed_of)


def narrate(
    rules: ArchitectsRules, players: int, steps: Iterable[Step]
) -> Iterator[tuple[int, str]]:
    narrator = _Narrator(rules, players)
    for index, step in enumerate(steps):
        if index == 0:
            yield from ((0, line) for line in narrator.set_up(step.before))
        yield from ((int(step.before["turn"]), line) for line in narrator.tell(step))


class _Narrator:
    def __init__(self, rules: ArchitectsRules, players: int) -> None:
        self.rules, self.players = rules, players
        self.cards = {number: name for name, number in card_numbers(rules).items()}
        self.tokens, self.wonders = token_names(rules), list(rules.wonders)
        self.conflict_tokens = rules.conflict_tokens[str(players)]

    def name(self, state: Record, seat: int) -> str:
        return label(self.wonders[state["seats"][seat]["wonder"]])

    def card(self, kind: int) -> str:
        name = self.cards[int(kind)]
        card = self.rules.cards[name]
        text = plain(name)
        return f"{text} ({card.vp} VP)" if card.colour == "blue" else text

    def pile(self, counts: Iterable[tuple[int, int]]) -> str:
        cards = [
            f"{n} {self.card(kind)}" if n > 1 else self.card(kind) for kind, n in counts if n > 0
        ]
        return ", ".join(cards) or "nothing"

    def token_names(self, tokens: int) -> list[str]:
        return [label(self.tokens[token]) for token in members_of(tokens)]

    def deck_name(self, state: Record, deck: int) -> str:
        seat = int(state["seat"])
        beside = {seat: "the left", (seat - 1) % self.players: "the right", CENTRE: "the centre"}
        return beside.get(deck) or f"{self.name(state, deck)}'s deck"

    def on_view(self, state: Record, decks: Iterable[int] | None = None) -> str:
        seat, shown = int(state["seat"]), []
        for deck in decks or (seat, (seat - 1) % self.players, CENTRE):
            pile = state["decks"][deck]
            top = self.card(pile["top"]) if pile["size"] else "empty"
            if deck == CENTRE and pile["size"]:
                seen = seat in members_of(state["centre_seen_by"])
                top = f"{top} (seen with the cat)" if seen else "face down"
            shown.append(f"{self.deck_name(state, deck).removeprefix('the ')}: {top}")
        return " | ".join(shown)

    def set_up(self, state: Record) -> Iterator[str]:
        for seat in range(self.players):
            wonder = self.rules.wonders[self.wonders[state["seats"][seat]["wonder"]]]
            power = "no effect" if wonder.effect == "none" else f"effect: {effect_text(wonder)}"
            yield f"  Seat {seat + 1} builds {self.name(state, seat)} ({power})."
        yield "  A seat's left deck is its own; its right deck belongs to the seat before it."
        yield f"  Tokens face up: {listed(self.token_names(state['face_up'])) or 'none'}."

    def tell(self, step: Step) -> Iterator[str]:
        state, action = step.before, _action_of(step.move)
        if state["phase"] == Phase.TURN_CARD:
            yield from self.heading(state)
        tell = {
            Action.TAKE: self.take,
            Action.BUILD: self.build,
            Action.TRADE: self.trade,
            Action.TOKEN: self.take_token,
            Action.BLIND_TOKEN: self.take_token,
            Action.SEARCH: self.search,
            Action.KEEP: self.keep,
            Action.PASS: self.battle if state["phase"] == Phase.BATTLE else self.nothing,
        }[Action(action)]
        yield from (f"  {line}" for line in tell(step))

    def heading(self, state: Record) -> Iterator[str]:
        seat = int(state["seat"])
        player = state["seats"][seat]
        wonder = self.rules.wonders[self.wonders[player["wonder"]]]
        stages = [wonder.stages[str(index + 1)] for index in members_of(player["plan"]["open"])]
        score = player["vp"] + self.rules.cat_vp * (state["cat"] == seat)
        shields = counted(player["shields"], "shield")
        who = f"{self.name(state, seat)} (seat {seat + 1})"
        yield f"Turn {state['turn']}: {who}, {score} VP, {shields}"
        needs = " or ".join(f"{stage.cost} {stage.pattern}" for stage in stages)
        hand = self.pile(enumerate(player["held"][: layout.FIRST_OTHER]))
        yield f"  Holds {hand}; needs {needs}."
        if kept := self.token_names(player["tokens"]) + ["the cat"] * int(state["cat"] == seat):
            yield f"  Has {listed(kept)}."
        yield f"  On view - {self.on_view(state)}"

    def take(self, step: Step) -> Iterator[str]:
        state, deck = step.before, _target_of(step.move)
        took = f"{self.card(state['decks'][deck]['top'])} from {self.deck_name(state, deck)}"
        if state["phase"] == Phase.NEXT_STEP:
            yield f"Extra draw - {self.on_view(state)}"
        elif state["phase"] == Phase.ANY_CARD:
            yield f"On view - {self.on_view(state, [*range(self.players), CENTRE])}"
        yield f"Takes {took}."
        yield from self.consequences(step, state["decks"][deck]["top"])

    def consequences(self, step: Step, kind: int) -> Iterator[str]:
        before, card = step.before, self.rules.cards[self.cards[int(kind)]]
        if card.cats and before["cat"] != before["seat"]:
            owner = (
                ""
                if before["cat"] == layout.NOBODY
                else f" from {self.name(before, before['cat'])}"
            )
            yield f"  Gets the cat{owner}."
        if card.horns:
            sounded = min(step.after["horns"], self.conflict_tokens)
            yield f"  {sounded} of {self.conflict_tokens} conflict tokens now show battle."
        yield from self.draws_earned(step)

    def draws_earned(self, step: Step) -> Iterator[str]:
        if step.after["turn"] == step.before["turn"]:
            for token in self.token_names(
                step.after["drawn_tokens"] & ~step.before["drawn_tokens"]
            ):
                yield f"  {token} earns an extra draw."

    def spent(self, step: Step) -> str:
        before, after = (s["seats"][step.before["seat"]]["held"] for s in (step.before, step.after))
        return self.pile(enumerate(before - after))

    def build(self, step: Step) -> Iterator[str]:
        seat, number = step.before["seat"], _target_of(step.move) + 1
        player = step.after["seats"][seat]
        wonder = self.rules.wonders[self.wonders[player["wonder"]]]
        stage = wonder.stages[str(number)]
        held = [self.tokens[token] for token in members_of(player["tokens"])]
        helps = [
            label(name)
            for name in dict.fromkeys(held)
            if (self.rules.tokens[name].double_gold and _doubled_of(step.move))
            or (self.rules.tokens[name].any_resources and _mixed_of(step.move))
        ]
        using = f", using {listed(helps)}" if helps else ""
        cost = f"{stage.cost} {stage.pattern}, {stage.vp} VP"
        yield f"Builds stage {number} ({cost}) with {self.spent(step)}{using}."
        yield from self.draws_earned(step)
        if stage.star and wonder.effect != "none":
            yield f"  Effect: {effect_text(wonder)}."
        if not player["plan"]["open"]:
            yield "  The wonder is finished."

    def trade(self, step: Step) -> Iterator[str]:
        yield f"Trades {self.spent(step)} for a progress token."

    def take_token(self, step: Step) -> Iterator[str]:
        name = self.tokens[step.after["last_token"]]
        how = " blind from the stack" if _action_of(step.move) == Action.BLIND_TOKEN else ""
        yield f"Tokens face up: {listed(self.token_names(step.before['face_up'])) or 'none'}."
        yield f"Takes {label(name)}{how}: {token_text(self.rules.tokens[name])}."

    def search(self, step: Step) -> Iterator[str]:
        seen = Counter(step.after["seen"][: step.after["seen_count"]].tolist())
        deck = self.deck_name(step.before, _target_of(step.move))
        yield f"Looks into {deck} deck: {self.pile(seen.items())}."

    def keep(self, step: Step) -> Iterator[str]:
        yield f"Keeps {self.card(_target_of(step.move))}, and shuffles that deck."
        yield from self.consequences(step, _target_of(step.move))

    def nothing(self, step: Step) -> Iterator[str]:
        if step.before["phase"] != Phase.NEXT_STEP:
            yield "There is no card to take."
        elif step.asked:
            yield "Lets an extra draw lapse." if step.before["draws"] else "Chooses not to build."

    def battle(self, step: Step) -> Iterator[str]:
        yield "Battle!"
        for seat in range(self.players):
            before, after = step.before["seats"][seat], step.after["seats"][seat]
            won, lost = after["military"] - before["military"], before["horned_shields"]
            spoils = counted(won, "military token") if won else "nothing"
            discards = f", and discards {lost} with horns" if lost else ""
            shields = counted(before["shields"], "shield")
            yield f"  {self.name(step.before, seat)} has {shields}, wins {spoils}{discards}."
