"""What Trajan declares to the rest of evenhand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from numpy.typing import NDArray

from evenhand.sim.base.views import Panel
from evenhand.sim.core import engine
from evenhand.sim.game import Game, Habit, Reading, Relief, Sheet, Step, turns_evidence
from evenhand.sim.games.trajan.bots import planner, restrictions
from evenhand.sim.games.trajan.bots.packing import pack_bot
from evenhand.sim.games.trajan.bots.records import BOT
from evenhand.sim.games.trajan.bots.restrictions import RESTRICTIONS
from evenhand.sim.games.trajan.bots.weights import PLANNER
from evenhand.sim.games.trajan.components import packing
from evenhand.sim.games.trajan.components.schema import PLAYER_COUNTS, TrajanRules
from evenhand.sim.games.trajan.features import moves, observation
from evenhand.sim.games.trajan.features.fields import FIELDS
from evenhand.sim.games.trajan.rules import (
    experiments,
    hidden_information,
    legal_moves,
    logs,
    records,
    scoring,
    setup,
    turn,
)
from evenhand.sim.games.trajan.rules.constants import ACTION_NAMES
from evenhand.sim.games.trajan.text import descriptions, narration, table_view
from evenhand.sim.games.trajan.text.move_labels import choice_text
from evenhand.sim.games.trajan.text.names import Wording
from evenhand.sim.jit import Record
from evenhand.sim.schema.model import dotted


class Trajan(Game):
    name = "trajan"
    title = "Trajan"
    behaviour = 1
    schema = TrajanRules
    player_counts = PLAYER_COUNTS
    usual_players = 4
    usual_games = 40_000
    cost = 15
    close_margin = 20
    search_budget = 160
    search_cost = 100
    fields = FIELDS
    reward_per_vp = 0.03
    exploration = 0.045
    foresight = 0.85
    horizon = 1
    modesty = 0.07
    learning_minutes = 15
    adapting_seats = 100_000
    learned_cost = 4
    learned_search_cost = 12
    bgg_id = 102680
    dealt = "bonus_tile"
    picked = "stack"
    dealt_phrase = "the “{}” tile"
    granted = "the stack's top tile, which it has still to complete"
    sources = logs.SOURCES
    endings = {"time": "the last quarter ended"}

    parts = {"payout": "what it pays, against a blank tile"}
    without_parts = {"payout": "no bonus tile's yellow side paid anything"}
    row_sheets = {
        "commodities": "commodities.<commodity>",
        "trajan_tiles": "trajan_tiles.<group>",
        "construction_tiles": "construction_tiles.<type>",
        "provinces": "provinces.<province>",
        "bonus_tiles": "bonus_tiles.<tile>",
    }
    deck_keys = ("forum_tiles", "extra_action_tiles", "demand_tiles")
    knobs = ("bonus_tiles.*.yellow", "seats.*.vp")
    switches = ("end_of_game",)
    reads_vp = False

    program = engine.implement(
        [
            setup,
            hidden_information,
            legal_moves,
            turn,
            scoring,
            logs,
            experiments,
            restrictions,
            planner,
            observation,
            moves,
        ]
    )
    state_layout = records.STATE
    moves_layout = records.MOVES
    bot_layout = BOT
    game_row = logs.GAME_ROW
    seat_row = logs.SEAT_ROW

    scripts = {"planner": PLANNER}
    restrictions = RESTRICTIONS
    panel = ("merchant", "general", "senator", "builder")
    neglects = {"never_senate": "the senate", "ignore_demands": "the demands"}
    habits = {
        "seaport_actions": Habit("Port"),
        "forum_actions": Habit("Forum"),
        "military_actions": Habit("Army"),
        "senate_actions": Habit("Senate"),
        "construction_actions": Habit("Build"),
        "tiles_completed": Habit("Tiles"),
        "demands_unmet": Habit("Unmet"),
        "score": Habit("Score", 100.6),
    }
    habits_note = (
        "Port to Build count actions in a game, free and extra ones included; Tiles are Trajan "
        "tiles completed, and Unmet are demands. People's score is the mean of nine from three "
        "casual games that players reported, at two to four players; they run from 86 to 118."
    )

    def dealt_items(self, rules: TrajanRules) -> list[str]:
        return list(rules.bonus_tiles)

    def picked_items(self, rules: TrajanRules) -> list[str]:
        return rules.stacks

    def copies(self, rules: TrajanRules) -> Mapping[str, int]:
        groups = rules.trajan_tiles.values()
        return {s: sum(len(g.colours) for g in groups if g.stack == s) for s in rules.stacks}

    def keys_of(self, rules: TrajanRules, item: str) -> list[str]:
        groups = rules.trajan_tiles.items()
        return [dotted(["trajan_tiles", name]) for name, group in groups if group.stack == item]

    def reliefs(self, rules: TrajanRules) -> dict[str, Relief]:
        change = {"end_of_game": "round"}
        equal = Relief("every seat had as many turns", change, turns_evidence, change)
        return {"extra_turn": equal} if rules.end_of_game == "turn" else {}

    def tell_change(self, key: str, value: Any) -> str:
        return descriptions.tell_change(key, value)

    def without_each_part(self, rules: TrajanRules, item: str) -> dict[str, dict[str, Any]]:
        return {"payout": {dotted(["bonus_tiles", item, "yellow"]): 0}}

    def most_picks(self, rules: TrajanRules) -> int:
        return len(packing.trajan_tiles(rules))

    def offer_size(self, rules: TrajanRules) -> int:
        return len(rules.stacks)

    def pack_rules(self, rules: TrajanRules, players: int, baseline: TrajanRules | None) -> Record:
        return packing.pack_rules(rules, players, baseline)

    def pack_bot(
        self, bot: Record, script: str, weights: Mapping[str, float], packed_rules: Record
    ) -> None:
        pack_bot(bot, weights)

    def seat_columns(self, rules: TrajanRules, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        actions = zip(ACTION_NAMES, rows["actions"].T, strict=True)
        columns = {f"{action}_actions": counts for action, counts in actions}
        return columns | {name: rows[name] for name in logs.COUNTS}

    def narrate(
        self, rules: TrajanRules, players: int, steps: Iterable[Step], viewer: int | None = None
    ) -> Iterator[tuple[int, str]]:
        return narration.narrate(rules, players, steps, viewer)

    def choices(self, rules: TrajanRules, players: int) -> Callable[[Record, int], str]:
        return partial(choice_text, Wording(rules))

    def views(
        self, rules: TrajanRules, players: int
    ) -> Callable[[Record, int | None], list[Panel]]:
        return partial(table_view.view, Wording(rules), players)

    def describe(self, rules: TrajanRules) -> list[Sheet]:
        return descriptions.sheets(rules)

    def rulings(self, rules: TrajanRules) -> list[str]:
        return descriptions.rulings(rules)

    def other_readings(self, rules: TrajanRules) -> dict[str, Reading]:
        return descriptions.other_readings(rules)
