"""The shape of Trawl's rules file, and what Trawl declares to the rest of evenhand."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field, model_validator

from evenhand.sim.core import engine
from evenhand.sim.core.jit import Record, blank
from evenhand.sim.game import Game, Step, Weight
from evenhand.sim.games.trawl import features, play
from evenhand.sim.rules.model import Name, Number, Numbered, Seat, Table, Vp, fill_seats, reorder

SEATS = range(1, play.MAX_PLAYERS + 1)
Count = Annotated[int, Number, Field(ge=1, le=50)]
Pips = Annotated[int, Number, Field(ge=0, le=play.DIE)]


class Boat(Table):
    casts: Count
    tears: Pips
    vp: Vp = 0


class Lure(Table):
    fish: Pips = 0
    vp: Vp = 0


class TrawlRules(Table):
    rounds: Count
    boats: Annotated[dict[Name, Boat], Field(max_length=play.MAX_BOATS)]
    lures: Annotated[dict[Name, Lure], Field(max_length=play.MAX_LURES)] = {}
    seats: Annotated[dict[str, Seat], Numbered(SEATS)] = {}

    @model_validator(mode="after")
    def _in_one_order(self) -> Self:
        reorder(self.boats, sorted(self.boats))
        reorder(self.lures, sorted(self.lures))
        fill_seats(self.seats, SEATS)
        return self


class Trawl(Game):
    name = "trawl"
    title = "Trawl (an example game)"
    schema = TrawlRules
    player_counts = range(2, play.MAX_PLAYERS + 1)
    usual_players = 3
    dealt = "boat"
    sources = {"fish": "Fish", "boat": "The boat", "lures": "Lures", "seat": "Starting VP"}
    scripts = {
        "odds": {
            "daring": Weight(0, 2, "fish that it risks beyond what pays on average"),
            "chase": Weight(0.2, 0.1, "and more, for each VP that it is behind the leader"),
            "casts_a_trip": Weight(2, 0.5, "casts that it expects to land, in valuing a lure"),
        }
    }
    state_layout = play.STATE
    moves_layout = play.MOVES

    fields = features.FIELDS
    picked = "lure"
    knobs = ("boats.*.vp", "seats.*.vp")
    row_sheets = {"boats": "boats.<boat>", "lures": "lures.<lure>"}

    def bind_engine(self) -> None:
        engine.implement(play.STATE, [play, features])

    def dealt_items(self, rules: TrawlRules) -> list[str]:
        return list(rules.boats)

    def picked_items(self, rules: TrawlRules) -> list[str]:
        return list(rules.lures)

    def most_picks(self, rules: TrawlRules) -> int:
        return len(rules.lures)

    def pack_rules(self, rules: TrawlRules, players: int, baseline: TrawlRules | None) -> Record:
        packed = blank(play.RULES)
        packed["players"], packed["rounds"] = players, rules.rounds
        packed["market"] = (1 << len(rules.lures)) - 1
        for number, boat in enumerate(rules.boats.values()):
            packed["boats"][number] = boat.casts, boat.tears, boat.vp
        for number, lure in enumerate(rules.lures.values()):
            packed["lures"][number] = lure.fish, lure.vp
        packed["seat_vp"] = [seat.vp for seat in rules.seats.values()]
        return packed

    def choices(self, rules: TrawlRules, players: int) -> Callable[[Record, int], str]:
        words = {number: f"take the {lure}" for number, lure in enumerate(rules.lures)}
        words |= {play.Move.CAST: "cast the net", play.Move.SAIL_HOME: "sail home"}
        return lambda _state, move: words[move]

    def tell(self, rules: TrawlRules, step: Step) -> str:
        if step.move == play.Move.CAST:
            roll, catch = step.after["trip"]["roll"], step.after["trip"]["catch"]
            return f"Rolls {roll}: " + (f"{catch} fish in the net." if catch else "the net tears.")
        if step.move == play.Move.SAIL_HOME:
            return f"Sails home with {step.before['trip']['catch']} fish."
        return f"Takes the {list(rules.lures)[step.move]}."


GAME = Trawl()
