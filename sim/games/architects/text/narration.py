"""Tell a game as it would look on the table, by comparing the state before and after each move."""

from collections import Counter
from collections.abc import Iterable, Iterator

from evenhand.sim.base.names import counted, label, listed
from evenhand.sim.game.text import Step
from evenhand.sim.games.architects.components.ability_shorthand import abilities_of
from evenhand.sim.games.architects.components.packing import card_numbers
from evenhand.sim.games.architects.components.schema import ArchitectsRules, Stage, Wonder
from evenhand.sim.games.architects.rules.constants import (
    CENTRE,
    FIRST_OTHER,
    FIRST_RESOURCE,
    FIRST_SYMBOL,
    NOBODY,
    Phase,
)
from evenhand.sim.games.architects.rules.moves import (
    Action,
    action_of,
    doubled_of,
    mixed_of,
    seat_of,
    target_of,
)
from evenhand.sim.games.architects.text.abilities import ability_text
from evenhand.sim.games.architects.text.descriptions import (
    NO_EFFECT,
    component_text,
    cost_and_vp,
    name_of,
)
from evenhand.sim.games.architects.text.names import Names
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def narrate(
    rules: ArchitectsRules, players: int, steps: Iterable[Step], viewer: int | None
) -> Iterator[tuple[int, str]]:
    narrator = Narrator(rules, players, viewer)
    for index, step in enumerate(steps):
        if index == 0:
            yield from ((0, line) for line in narrator.set_up(step.before))
        yield from ((int(step.before["turn"]), line) for line in narrator.tell(step))


class Narrator(Names):
    def __init__(self, rules: ArchitectsRules, players: int, viewer: int | None) -> None:
        super().__init__(rules, players)
        self.viewer = viewer
        self.keys = {id(component): key for key, component in rules.components()}
        # The last turn whose heading was told, and the set of medal claims already told.
        self.turn = self.medals_claimed = 0

    def sees_secrets(self, state: Record) -> bool:
        """Whether the viewer may see the deciding seat's private information."""
        return self.viewer in (None, state["seat"])

    def on_view(self, state: Record, decks: Iterable[int] | None = None) -> str:
        seat, shown = int(state["seat"]), []
        for deck in decks or (seat, (seat - 1) % self.players, CENTRE):
            pile = state["decks"][deck]
            top = self.card(pile["top"]) if pile["size"] else "empty"
            if deck == CENTRE and pile["size"]:
                seen = seat in members_of(state["centre_seen_by"])
                how = "seen with the cat" if state["cat"] == seat else "seen"
                shown_top = top if self.sees_secrets(state) else "face down"
                top = f"{shown_top} ({how})" if seen else "face down"
            shown.append(f"{self.deck_name(state, deck).removeprefix('the ')}: {top}")
        return " | ".join(shown)

    def set_up(self, state: Record) -> Iterator[str]:
        for seat in range(self.players):
            wonder = self.wonder(state["seats"][seat])
            texts = component_text(wonder), component_text(self.rules.seats[str(seat + 1)])
            power = " ".join(text for text in texts if text != NO_EFFECT) or NO_EFFECT
            yield f"  Seat {seat + 1} builds {self.name(state, seat)}. {power}"
        yield "  A seat's left deck is its own; its right deck belongs to the seat before it."
        yield f"  Tokens face up: {listed(self.token_names(state['face_up'])) or 'none'}."
        for number, name in enumerate(self.medals):
            if seats := self.seats_with(state, "medals_in_reach", number):
                rivals = listed([self.name(state, seat) for seat in seats])
                text = component_text(self.rules.medals[name])
                yield f"  Medal {label(name)}, for {rivals}: {text}"

    def seats_with(self, state: Record, field: str, medal: int) -> list[int]:
        return [seat for seat in range(self.players) if state["seats"][seat][field] >> medal & 1]

    def tell(self, step: Step) -> Iterator[str]:
        state, action = step.before, action_of(step.move)
        if state["turn"] != self.turn:
            self.turn = state["turn"]
            yield from self.heading(state)
        if state["phase"] == Phase.TURN_CARD:
            yield f"  On view - {self.on_view(state)}"
        if state["waiting"] and state["phase"] != Phase.CARD_TO_KEEP:
            yield f"  {self.announce(state)}"
        tell = {
            Action.TAKE: self.take,
            Action.BUILD: self.build,
            Action.TRADE: self.trade,
            Action.TOKEN: self.take_token,
            Action.BLIND_TOKEN: self.take_token,
            Action.SEARCH: self.search,
            Action.KEEP: self.keep,
            Action.USE: self.use,
            Action.CHOOSE: self.move_card,
            Action.PASS: self.battle if state["phase"] == Phase.BATTLE else self.pass_,
        }[Action(action)]
        yield from (f"  {line}" for line in [*tell(step), *self.aftermath(step)])

    def announce(self, state: Record) -> str:
        component, ability = self.current_ability(state)
        whose = name_of(self.keys[id(component)])
        if state["seat"] != state["mover"] and not isinstance(component, Wonder | Stage):
            whose += f" ({self.name(state, state['seat'])})"
        return f"{whose}: {ability_text(ability, component)}"

    def aftermath(self, step: Step) -> Iterator[str]:
        before, after = step.before, step.after
        # What the next seat claims as its turn starts is told in that turn.
        waits = after["mover"] != before["mover"] and not after["over"]
        yield from self.claims(after, after["mover"] if waits else NOBODY)
        if after["decks"][CENTRE]["size"] > before["decks"][CENTRE]["size"]:
            yield "The discards are shuffled into a new centre deck."
        if after["cut_short"]:
            yield "Abilities have run on past a limit, so the game is cut short."

    def claims(self, state: Record, later: int = NOBODY) -> Iterator[str]:
        for number, (name, medal) in enumerate(self.rules.medals.items()):
            for seat in self.seats_with(state, "medals", number):
                is_due = seat != later or medal.needs.battle_tokens
                if is_due and not self.medals_claimed >> number & 1:
                    self.medals_claimed |= 1 << number
                    who = self.name(state, seat)
                    yield f"{who} claims the medal {label(name)} ({medal.vp} VP)."

    def heading(self, state: Record) -> Iterator[str]:
        seat = int(state["mover"])
        player = state["seats"][seat]
        wonder = self.wonder(player)
        stages = [wonder.stages[str(index + 1)] for index in members_of(player["plan"]["open"])]
        shields = counted(player["shields"], "shield")
        who = f"{self.name(state, seat)} (seat {seat + 1})"
        yield f"Turn {state['turn']}: {who}, {self.score(state, seat)} VP, {shields}"
        less = int(player["standing"]["discount"])
        needs = " or ".join(f"{max(1, stage.cost - less)} {stage.pattern}" for stage in stages)
        hand = self.pile(enumerate(player["held"][:FIRST_OTHER]))
        yield f"  Holds {hand}; needs {needs or 'nothing'}."
        kept = self.token_names(player["tokens"])
        if state["cat"] == seat:
            kept.append("the cat")
        if kept:
            yield f"  Has {listed(kept)}."
        yield from (f"  {line}" for line in self.claims(state))

    def take(self, step: Step) -> Iterator[str]:
        state, deck = step.before, target_of(step.move)
        took = f"{self.card(state['decks'][deck]['top'])} from {self.deck_name(state, deck)}"
        if state["phase"] == Phase.NEXT_STEP:
            yield f"Extra draw - {self.on_view(state)}"
        elif state["phase"] == Phase.DRAW and step.asked:
            everywhere = self.current_ability(state)[1].place == "any"
            decks = [*range(self.players), CENTRE] if everywhere else None
            yield f"On view - {self.on_view(state, decks)}"
        yield f"Takes {took}."
        yield from self.consequences(step, state["decks"][deck]["top"])

    def consequences(self, step: Step, kind: int) -> Iterator[str]:
        before, card = step.before, self.rules.cards[self.cards[int(kind)]]
        if card.cats and before["cat"] != step.after["cat"] == before["seat"]:
            owner = "" if before["cat"] == NOBODY else f" from {self.name(before, before['cat'])}"
            yield f"  Gets the cat{owner}."
        if card.horns:
            yield self.conflict(step.after)
        yield from self.draws_earned(step)

    def conflict(self, state: Record) -> str:
        sounded = min(state["horns"], self.conflict_tokens)
        return f"  {sounded} of {self.conflict_tokens} conflict tokens now show battle."

    def draws_earned(self, step: Step) -> Iterator[str]:
        before, after = step.before, step.after
        if after["turn"] == before["turn"]:
            tokens = self.token_names(after["drawn_tokens"] & ~before["drawn_tokens"])
            yield from (f"  {token} earns an extra draw." for token in tokens)
            used = before["phase"] == Phase.NEXT_STEP and action_of(step.move) == Action.TAKE
            if others := after["draws"] - before["draws"] + used - len(tokens):
                yield f"  Earns {counted(others, 'extra draw')}."

    def build(self, step: Step) -> Iterator[str]:
        player, number = step.after["seats"][step.before["seat"]], target_of(step.move) + 1
        stage = self.wonder(player).stages[str(number)]
        held = [self.tokens[token] for token in members_of(player["tokens"])]
        used = {"double_gold": doubled_of(step.move), "any_resources": mixed_of(step.move)}
        helps = [
            label(name)
            for name in dict.fromkeys(held)
            if any(used.get(ability.do) for _, ability in abilities_of(self.rules.tokens[name]))
        ]
        using = f", using {listed(helps)}" if helps else ""
        paid = self.spent(step.before, step.move, FIRST_RESOURCE)
        yield f"Builds stage {number} ({cost_and_vp(stage)}) with {paid}{using}."
        yield from self.draws_earned(step)
        if not player["plan"]["open"]:
            yield "  The wonder is finished."

    def trade(self, step: Step) -> Iterator[str]:
        yield f"Trades {self.spent(step.before, step.move, FIRST_SYMBOL)} for a progress token."

    def take_token(self, step: Step) -> Iterator[str]:
        name = self.tokens[step.after["last_token"]]
        how = " blind from the stack" if action_of(step.move) == Action.BLIND_TOKEN else ""
        yield f"Tokens face up: {listed(self.token_names(step.before['face_up'])) or 'none'}."
        yield f"Takes {label(name)}{how}: {component_text(self.rules.tokens[name])}"
        yield from self.draws_earned(step)

    def search(self, step: Step) -> Iterator[str]:
        seen = Counter(step.after["seen"][: step.after["seen_count"]].tolist())
        deck = self.deck_name(step.before, target_of(step.move))
        cards = f": {self.pile(seen.items())}" if self.sees_secrets(step.before) else ""
        yield f"Looks into {deck} deck{cards}."

    def keep(self, step: Step) -> Iterator[str]:
        kind = target_of(step.move)
        if step.before["phase"] == Phase.CARD_TO_KEEP:
            yield f"Keeps {self.card(kind)}, and shuffles that deck."
        else:
            yield f"Takes the discarded {self.card(kind)}."
        yield from self.consequences(step, kind)

    def use(self, step: Step) -> Iterator[str]:
        seat, ability = step.before["seat"], self.current_ability(step.before)[1]
        player = step.after["seats"][seat]
        if ability.do == "gain_card" and not step.after["cut_short"]:
            yield from self.consequences(step, card_numbers(self.rules)[ability.card])
        elif ability.do == "horns":
            yield self.conflict(step.after)
        elif ability.do == "shields":
            yield f"  Now has {counted(player['shields'], 'shield')}."
        elif ability.do == "vp":
            yield f"  Now has {self.score(step.after, seat)} VP."

    def move_card(self, step: Step) -> Iterator[str]:
        state, kind, seat = step.before, target_of(step.move), seat_of(step.move)
        ability, card, other = (
            self.current_ability(state)[1],
            self.card(kind),
            self.name(state, seat),
        )
        if ability.do == "give":
            yield f"Gives {card} to {other}."
        elif ability.do == "discard":
            holder = "" if seat == state["seat"] else f", held by {other}"
            yield f"Discards {card}{holder}."
        else:
            yield f"Steals {card} from {other}."
            yield from self.consequences(step, kind)
            if ability.refund and state["decks"][CENTRE]["size"] and not step.after["cut_short"]:
                yield f"  {other} gains {self.card(state['decks'][CENTRE]['top'])} from the centre."

    def pass_(self, step: Step) -> Iterator[str]:
        if step.before["waiting"]:
            yield "Declines."
        elif step.before["phase"] != Phase.NEXT_STEP:
            yield "There is no card to take."
        elif step.asked:
            yield "Lets an extra draw lapse." if step.before["draws"] else "Chooses not to build."

    def battle(self, step: Step) -> Iterator[str]:
        yield "Battle!"
        for seat in range(self.players):
            before, after = step.before["seats"][seat], step.after["seats"][seat]
            won = after["military"] - before["military"]
            lost = before["horned_shields"] - after["horned_shields"]
            spoils = counted(won, "military token") if won else "nothing"
            discards = f", and discards {lost} with horns" if lost else ""
            shields = counted(before["shields"], "shield")
            yield f"  {self.name(step.before, seat)} has {shields}, wins {spoils}{discards}."
