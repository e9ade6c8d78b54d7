"""Tell a game as it would look on the table, by comparing the state before and after each move."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from evenhand.sim.base.names import counted, listed, plain
from evenhand.sim.game.text import Step
from evenhand.sim.games.trajan.components.schema import TrajanRules
from evenhand.sim.games.trajan.rules import moves
from evenhand.sim.games.trajan.rules.constants import (
    ACTION_NAMES,
    ACTIONS,
    NO_PIECE,
    TRAYS,
    Cargo,
    Phase,
)
from evenhand.sim.games.trajan.rules.markers import letters
from evenhand.sim.games.trajan.rules.moves import Verb
from evenhand.sim.games.trajan.text.descriptions import head_start
from evenhand.sim.games.trajan.text.names import NUMERALS, Names, vp_so_far
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of

Lines = Iterator[str]


def narrate(
    rules: TrajanRules, players: int, steps: Iterable[Step], viewer: int | None
) -> Iterator[tuple[int, str]]:
    names = Names(rules, players)
    for index, step in enumerate(steps):
        narrator, turn = _MoveNarrator(names, step, viewer), int(step.before["turn"])
        if index == 0:
            yield from ((0, f"  {line}") for line in narrator.table())
        if step.before["phase"] == Phase.TRAY:
            yield turn, narrator.title()
        yield from ((turn, f"  {line}") for line in narrator.lines())


class _MoveNarrator:
    """Tells one move. `tell_sail` words `Verb.SAIL`, and so on; some verbs need no line."""

    def __init__(self, names: Names, step: Step, viewer: int | None) -> None:
        self.names, self.rules, self.players, self.step = names, names.rules, names.players, step
        self.before, self.after, self.seat = step.before, step.after, int(step.before["seat"])
        # Whether the viewer sees the mover's hand.
        self.sees_hand = viewer in (None, self.seat)
        self.was, self.now = self.before["seats"][self.seat], self.after["seats"][self.seat]
        self.verb = Verb(moves.verb_of(step.move))
        self.target = moves.target_of(step.move)
        self.detail = moves.detail_of(step.move)

    @cached_property
    def drawn(self) -> str:
        """The cards that came off the deck."""
        deck = self.after["deck"]
        cards = deck["pieces"][deck["size"] : self.before["deck"]["size"]]
        if not self.sees_hand:
            return counted(len(cards), "card")
        return listed([self.names.commodities[card] for card in cards[::-1]]) or "nothing"

    def gain(self, field: str) -> int:
        return int(self.now[field]) - int(self.was[field])

    def lines(self) -> Lines:
        if tell := getattr(self, f"tell_{self.verb.name.lower()}", None):
            yield from tell()
        if self.after["laid_out"] and not self.before["laid_out"]:
            yield from self.bonus_tiles(self.after)
        if self.after["turn"] and not self.before["turn"]:
            yield from self.head_starts()
        if self.after["quarter"] > self.before["quarter"] and not self.after["over"]:
            yield f"Quarter {self.after['quarter'] + 1} begins."
            yield from (f"  {line}" for line in self.new_quarter(self.after))
            yield f"  {self.open_bonus_tiles(self.after)}"
        revealed = self.before["demand_bag"]["size"] - self.after["demand_bag"]["size"]
        if revealed:
            yield f"A lap ends. The people now demand {self.names.demands(self.after)}."
        if self.after["turn"] > self.before["turn"] and self.after["steps"] == self.names.lap:
            yield "Time is up, but the round is played out."

    def new_quarter(self, state: Record) -> Lines:
        yield f"Forum: {self.names.forum(state)}."
        yield f"Provinces - {self.names.province_tiles(state) or 'no tiles'}."

    def open_bonus_tiles(self, state: Record) -> str:
        return f"Open bonus tiles: {self.names.bonus_tiles(state['open_bonus']) or 'none'}."

    def bonus_tiles(self, state: Record) -> Lines:
        for seat, player in enumerate(state["seats"][: self.players]):
            (tile,) = members_of(player["yellow"])
            yield f"Seat {seat + 1} starts with {self.names.bonus_tile(tile)}."
        yield self.open_bonus_tiles(state)

    def head_starts(self) -> Lines:
        for number, seat in list(self.rules.seats.items())[: self.players]:
            if more := head_start(seat):
                yield f"Seat {number} also gets {more}."

    def table(self) -> Lines:
        if self.before["laid_out"]:
            yield from self.bonus_tiles(self.before)
        yield from self.new_quarter(self.before)
        yield "Construction site:"
        yield from (f"  {row}" for row in self.names.grid(self.before))
        yield f"Trays: {', '.join(map(self.names.tray, range(TRAYS)))}."
        yield "Markers are Blue, Green, Orange, Pink, White and Yellow. A tile's are in [brackets]."

    def title(self) -> str:
        state, lap = self.before, self.names.lap
        return (
            f"Turn {state['turn']}: seat {self.seat + 1}, {vp_so_far(self.was)} VP; quarter "
            f"{state['quarter'] + 1}, round {state['round'] + 1}, step {state['steps']} of {lap}"
        )

    def tell_first_marker(self) -> Lines:
        if self.before["setup_step"] == self.rules.markers_per_colour * TRAYS - 1:
            yield f"Seat {self.seat + 1} fills its trays: {self.names.trays(self.now)}"

    def tell_from_deck(self) -> Lines:
        card = self.after["deck"]["pieces"][self.before["deck"]["size"] - 1]
        seen = self.names.commodities[card] if self.sees_hand else "a card"
        yield f"Seat {self.seat + 1} draws {seen}."

    def tell_first_tile(self) -> Lines:
        tile, slot = self.before["tops"][self.target], NUMERALS[self.before["setup_step"]]
        yield f"Seat {self.seat + 1} puts {self.names.trajan_tile(tile)} on slot {slot}."

    def tell_empty_tray(self) -> Lines:
        holdings = self.names.holdings(self.was, self.sees_hand)
        yield f"{holdings} Demands: {self.names.demands(self.before)}."
        yield f"Trays: {self.names.trays(self.was)}"
        yield f"Empties {NUMERALS[self.target]}: {letters(self.was['trays'][self.target])}."
        yield from self.tell_drop()

    def tell_drop(self) -> Lines:
        if self.after["phase"] == Phase.SOW:
            return
        yield f"Sown:  {self.names.trays(self.now)}"
        yield f"The target is {self.names.tray(self.after['tray'])}."
        if self.gain("tiles_completed"):
            yield f"Completes {self.names.trajan_tile(self.after['completed'])}."

    def tell_pass(self) -> Lines:
        phase = self.before["phase"]
        if phase < ACTIONS:
            how = "Passes" if self.step.asked else "Can do nothing with"
            yield f"{how} the {ACTION_NAMES[phase]} action."
        elif phase == Phase.EFFECT:
            yield "Declines its effect."

    def tell_use_effect(self) -> Lines:
        effect = self.names.completed(self.before).effect
        if effect == "plus_two":
            yield f"Puts a +2 marker on the {ACTION_NAMES[self.target]} action."
        elif effect == "cards":
            yield f"Draws {self.drawn}."
        else:
            yield f"Brings {counted(self.gain(effect), effect.removesuffix('s'))} to the camp."

    def tell_spend(self) -> Lines:
        action = int(self.before["action"])
        marked = action in members_of(self.was["plus_two"])
        repeats = self.rules.repeats_with_marker if marked else self.rules.repeats
        tile = self.names.forum_tiles[self.target]
        more = counted(repeats, f"more {ACTION_NAMES[action]} action")
        yield f"Spends a tile ({tile}) for {more}."

    def tell_draw(self) -> Lines:
        yield f"Draws {self.drawn}."

    def tell_discard(self) -> Lines:
        yield f"Discards {self.names.commodities[self.target]} on pile {self.detail + 1}."

    def tell_take_from(self) -> Lines:
        who = "Takes" if self.before["turn"] else f"Seat {self.seat + 1} takes"
        card = self.names.top_of(self.before["piles"][self.target])
        yield f"{who} {card}; the piles showed {self.names.piles(self.before)}."

    def tell_lay_down(self) -> Lines:
        yield f"Displays {self.names.commodities[self.target]}."
        if self.after["phase"] != Phase.DISPLAY:
            yield from self.tell_draw()

    tell_stop_laying = tell_draw

    def tell_board(self) -> Lines:
        side = "grey" if self.target in members_of(self.before["grey_ships"]) else "coloured"
        yield f"Chooses the {Cargo(self.target).name.lower()} ship, {side} side up."

    def tell_load(self) -> Lines:
        cards = self.now["display"] - self.was["display"]
        parts = [self.names.cards(cards)] if cards.any() else []
        if self.detail:
            parts.append(counted(self.detail, "wild"))
        yield f"  Loads {listed(parts)}."
        if self.after["phase"] != Phase.LOAD:
            yield from self.tell_sail()

    def tell_sail(self) -> Lines:
        yield f"  The ship sails for {self.gain('vp_ships')} VP."

    def tell_forum_tile(self) -> Lines:
        yield f"Forum: {self.names.forum(self.before)}."
        yield f"Takes {self.names.forum_tiles[self.target]}."

    def tell_enlist(self) -> Lines:
        yield "Recruits a legionnaire."

    def tell_march_to(self) -> Lines:
        tile = self.before["province_tiles"][self.target]
        spoils = "" if tile == NO_PIECE else f", and takes {self.names.forum_tiles[tile]}"
        start, end = self.names.province(self.was["leader"]), self.names.province(self.target)
        yield f"Marches from {start} to {end}{spoils}."

    def tell_station(self) -> Lines:
        rivals = int(self.before["stationed"][self.was["leader"]])
        beside = f", beside {counted(rivals, 'rival')}," if rivals else ""
        place = self.names.province(self.was["leader"])
        yield f"Stations a legionnaire in {place}{beside} for {self.gain('vp_provinces')} VP."

    def tell_advance(self) -> Lines:
        yield f"Advances in the senate for {self.gain('vp_senate')} VP."

    def tell_trajan_tile(self) -> Lines:
        yield f"Stacks: {self.names.stacks(self.before, self.before['open_stacks'])}"
        tile = self.names.trajan_tile(self.before["tops"][self.target])
        yield f"Puts {tile} on slot {NUMERALS[self.was['arch']]}."

    def tell_hire(self) -> Lines:
        yield "Recruits a worker."

    def tell_build_on(self) -> Lines:
        place = self.names.space(self.target)
        if self.target not in members_of(self.before["tiled_spaces"]):
            yield f"Builds at {place}, which has no tile."
            return
        kind, vp = self.names.buildings[self.before["grid"][self.target]]
        yield f"Builds at {place}: {plain(kind)}, {vp} VP."
        if not self.was["built"][list(self.rules.construction_tiles).index(kind)]:
            action = self.rules.construction_tiles[kind].action
            yield f"  The first of its type gives a free {action} action."

    def tell_end_quarter(self) -> Lines:
        demands = self.names.demands(self.before)
        yield f"Quarter {self.before['quarter'] + 1} ends. Demands: {demands}."
        for seat in self.after["ranking"][: self.players]:
            was, now = self.before["seats"][seat], self.after["seats"][seat]
            unmet = int(now["demands_unmet"] - was["demands_unmet"])
            lost = f"leaves {unmet} unmet ({now['vp_demands'] - was['vp_demands']} VP)"
            votes = self.names.votes(was)
            yield f"  Seat {seat + 1}, {counted(votes, 'vote')}, {lost if unmet else 'meets all'}."

    def tell_bonus_tile(self) -> Lines:
        yield f"Seat {self.seat + 1} is consul, and takes {self.names.bonus_tile(self.target)}."
        if other := self.names.bonus_tiles(self.before["open_bonus"] & ~(1 << self.target)):
            yield f"Seat {self.before['ranking'][1] + 1} is vice-consul, and gets {other}, grey."
