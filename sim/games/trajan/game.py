"""What Trajan declares to the rest of evenhand."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from evenhand.sim.core import engine
from evenhand.sim.game import GameSpec
from evenhand.sim.game.bots import BotsSpec, Habit, Plan
from evenhand.sim.game.experiments import Counterfactual, ExperimentsSpec, turns_evidence
from evenhand.sim.game.learning import LearningSpec
from evenhand.sim.game.logs import LogsSpec
from evenhand.sim.game.plays import PlaysSpec
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.scale import Scale
from evenhand.sim.game.text import TextSpec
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
from evenhand.sim.games.trajan.text.move_labels import choice_text, opening_text
from evenhand.sim.games.trajan.text.names import Names
from evenhand.sim.schema.keys import dotted

_HABITS_NOTE = (
    "Port to Build count actions in a game, free and extra ones included; Tiles are Trajan "
    "tiles completed, and Unmet are demands. People's score is the mean of nine from three "
    "casual games that players reported, at two to four players; they run from 86 to 118."
)


def _seat_columns(rules: TrajanRules, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
    actions = zip(ACTION_NAMES, rows["actions"].T, strict=True)
    columns = {f"{action}_actions": counts for action, counts in actions}
    return columns | {name: rows[name] for name in logs.COUNTS}


def _stack_sizes(rules: TrajanRules) -> Mapping[str, int]:
    groups = rules.trajan_tiles.values()
    return {s: sum(len(g.colours) for g in groups if g.stack == s) for s in rules.stacks}


def _keys_of(rules: TrajanRules, item: str) -> list[str]:
    groups = rules.trajan_tiles.items()
    return [dotted(["trajan_tiles", name]) for name, group in groups if group.stack == item]


def _without_each_part(rules: TrajanRules, tile: str) -> dict[str, dict[str, Any]]:
    return {"payout": {dotted(["bonus_tiles", tile, "yellow"]): 0}}


def _counterfactuals(rules: TrajanRules) -> dict[str, Counterfactual]:
    name, about = "the extra turn that early seats get", "every seat had as many turns"
    equal = Counterfactual(name, about, {"end_of_game": "round"}, turns_evidence)
    return {"extra_turn": equal} if rules.end_of_game == "turn" else {}


GAME = GameSpec(
    name="trajan",
    title="Trajan",
    folder=Path(__file__).parent,
    rules=RulesSpec(
        schema=TrajanRules,
        player_counts=PLAYER_COUNTS,
        usual_players=4,
        program=engine.implement(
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
        ),
        state_layout=records.STATE,
        moves_layout=records.MOVES,
        pack=packing.pack_rules,
        behaviour=1,
        dealt="bonus_tile",
        picked="stack",
        dealt_copies=lambda rules: dict.fromkeys(rules.bonus_tiles, 1),
        picked_copies=_stack_sizes,
    ),
    logs=LogsSpec(
        sources=logs.SOURCES,
        endings={"time": "the last quarter ended"},
        game_row=logs.GAME_ROW,
        seat_row=logs.SEAT_ROW,
        seat_columns=_seat_columns,
        most_picks=lambda rules: len(packing.trajan_tiles(rules)),
        offer_size=lambda rules: len(rules.stacks),
    ),
    bots=BotsSpec(
        scripts={"planner": PLANNER},
        layout=BOT,
        pack=pack_bot,
        restrictions=RESTRICTIONS,
        neglects={"never_senate": "the senate", "ignore_demands": "the demands"},
        plans={
            "Shipping": Plan(("ships",), "never_seaport"),
            "Provinces": Plan(("provinces",), "never_military"),
            "The senate": Plan(("senate", "bonus"), "never_senate"),
            "Construction": Plan(("construction", "sets"), "never_construction"),
            "Trajan tiles": Plan(("trajan_tiles",), "never_trajan"),
        },
        panel=("merchant", "general", "senator", "builder"),
        habits={
            "seaport_actions": Habit("Port"),
            "forum_actions": Habit("Forum"),
            "military_actions": Habit("Army"),
            "senate_actions": Habit("Senate"),
            "construction_actions": Habit("Build"),
            "tiles_completed": Habit("Tiles"),
            "demands_unmet": Habit("Unmet"),
            "score": Habit("Score", 100.6),
        },
        habits_note=_HABITS_NOTE,
        search_budget=160,
        horizon=1,
        search_cost=100,
        learned_cost=4,
        learned_search_cost=12,
    ),
    text=TextSpec(
        narrate=narration.narrate,
        choices=lambda rules, players: partial(choice_text, Names(rules, players)),
        views=lambda rules, players: partial(table_view.view, Names(rules, players)),
        describe=descriptions.sheets,
        opening=lambda rules, players: partial(opening_text, list(rules.stacks)),
        opening_moves=3,
        opening_names=("first starting tile", "starting tiles"),
        dealt_text=descriptions.bonus_tile_text,
        picked_text=descriptions.stack_text,
        glossary={
            "bonus_tile": "Each seat starts with one bonus tile, named for what it pays for.",
            "stack": "A stack is a pile of Trajan tiles, named for what its tiles give.",
        },
        rulings=descriptions.rulings,
        tell_change=descriptions.tell_change,
        dealt_phrase="the “{}” tile",
        granted="the stack's top tile, which it has still to complete",
        row_sheets={
            "commodities": "commodities.<commodity>",
            "trajan_tiles": "trajan_tiles.<group>",
            "construction_tiles": "construction_tiles.<type>",
            "provinces": "provinces.<province>",
            "bonus_tiles": "bonus_tiles.<tile>",
        },
        deck_keys=("forum_tiles", "extra_action_tiles", "demand_tiles"),
    ),
    learning=LearningSpec(
        fields=FIELDS,
        also_varied=("bonus_tiles.*.grey", "trajan_tiles.*.vp", "leftover_vp", "rival_penalty"),
        plain_head_start=12,
        td_lambda=0.97,
        sharpening=0.07,
        minutes=15,
    ),
    experiments=ExperimentsSpec(
        knobs=("bonus_tiles.*.yellow", "seats.*.vp"),
        switches=("end_of_game",),
        reads_vp=False,
        parts={"payout": "what it pays, against a blank tile"},
        without_parts={"payout": "no bonus tile's yellow side paid anything"},
        without_each_part=_without_each_part,
        keys_of=_keys_of,
        counterfactuals=_counterfactuals,
        other_readings=descriptions.other_readings,
    ),
    plays=PlaysSpec(bgg_id=102680, least_winning_score=8),
    find_scale=lambda: Scale(
        cost=15,
        usual_games=40_000,
        adapting_seats=100_000,
        exploration=0.045,
        close_margin=20,
        reward_per_vp=0.03,
    ),
)
