"""What 7 Wonders Architects declares to the rest of evenhand."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core import engine
from evenhand.sim.game import GameSpec
from evenhand.sim.game.bots import BotsSpec, Habit, Plan
from evenhand.sim.game.experiments import ExperimentsSpec
from evenhand.sim.game.learning import LearningSpec
from evenhand.sim.game.logs import LogsSpec
from evenhand.sim.game.plays import PlaysSpec
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.scale import Scale
from evenhand.sim.game.text import TextSpec
from evenhand.sim.games.architects.bots import planner, restrictions, weights
from evenhand.sim.games.architects.bots.packing import pack_bot
from evenhand.sim.games.architects.bots.records import BOT
from evenhand.sim.games.architects.bots.restrictions import RESTRICTIONS
from evenhand.sim.games.architects.components import ablation, counterfactuals, packing
from evenhand.sim.games.architects.components.idle_keys import idle_keys
from evenhand.sim.games.architects.components.schema import PLAYER_COUNTS, ArchitectsRules
from evenhand.sim.games.architects.features import moves, observation
from evenhand.sim.games.architects.features.fields import FIELDS
from evenhand.sim.games.architects.rules import (
    experiments,
    hidden_information,
    legal_moves,
    logs,
    records,
    scoring,
    setup,
    turn,
)
from evenhand.sim.games.architects.text import descriptions, narration, table_view
from evenhand.sim.games.architects.text.move_labels import choice_text, opening_text
from evenhand.sim.games.architects.text.names import Names
from evenhand.sim.schema.keys import dotted, split_key

_HABITS_NOTE = (
    "Left, right and centre are cards taken in a game. People's cards are the Board Game Arena "
    "average, at unknown table sizes (boostyourplay.com); three top players there take 60 to "
    "61% from the centre. People's score is from thirteen games in public BG Stats exports."
)


def _seat_columns(rules: ArchitectsRules, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
    columns = {name: rows[name] for name in logs.COUNTS}
    held = np.ascontiguousarray(rows["tokens"])
    columns["tokens_held"] = np.bitwise_count(held).astype(np.int32)
    for name in rules.tokens:
        copies = np.bitwise_count(held & packing.token_copies(rules, name))
        columns[f"token_{name}"] = copies.astype(np.int32)
    if rules.medals:
        medals = np.ascontiguousarray(rows["medals"])
        columns["medals_held"] = np.bitwise_count(medals).astype(np.int32)
        for number, name in enumerate(rules.medals):
            columns[f"medal_{name}"] = (medals >> number & 1).astype(np.int32)
    return columns


def _confined_to(key: str) -> str | None:
    match split_key(key):
        case ["wonders", name, "deck", _] | ["wonders", name, "stages", _, "vp" | "cost"]:
            return name
    return None


GAME = GameSpec(
    name="architects",
    title="7 Wonders Architects",
    folder=Path(__file__).parent,
    rules=RulesSpec(
        schema=ArchitectsRules,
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
        dealt="wonder",
        picked="token",
        dealt_copies=lambda rules: dict.fromkeys(rules.wonders, 1),
        picked_copies=packing.token_counts,
    ),
    logs=LogsSpec(
        sources=logs.SOURCES,
        endings={
            "wonder": "a wonder was finished",
            "exhausted": "the decks ran out before any wonder was finished",
            "cut_short": "abilities ran on past a limit, so the game was cut short and scored",
        },
        game_row=logs.GAME_ROW,
        seat_row=logs.SEAT_ROW,
        seat_columns=_seat_columns,
        most_picks=lambda rules: len(packing.token_names(rules)),
        offer_size=lambda rules: rules.face_up_tokens,
    ),
    bots=BotsSpec(
        scripts={"planner": weights.PLANNER, "greedy": weights.GREEDY},
        layout=BOT,
        pack=pack_bot,
        restrictions=RESTRICTIONS,
        neglects={"never_red": "red cards", "never_green": "green cards"},
        plans={
            "Building": Plan(("stages",), "never_grey"),
            "Blue cards": Plan(("blue", "cat"), "never_blue"),
            "War": Plan(("military",), "never_red"),
            "Progress tokens": Plan(("tokens",), "never_green"),
            "Medals": Plan(("medals",)),
            "Cards' abilities": Plan(("cards",)),
        },
        panel=("builder", "scientist", "warlord", "collector"),
        habits={
            "left_cards_taken": Habit("Left", 5.3),
            "right_cards_taken": Habit("Right", 5.2),
            "centre_cards_taken": Habit("Centre", 14.3),
            "stages_built": Habit("Stages"),
            "tokens_held": Habit("Tokens"),
            "vp_blue": Habit("Blue VP"),
            "vp_military": Habit("War VP"),
            "score": Habit("Score", 34.8),
        },
        habits_note=_HABITS_NOTE,
        learned_cost=7,
    ),
    text=TextSpec(
        narrate=narration.narrate,
        choices=lambda rules, players: partial(choice_text, Names(rules, players)),
        views=lambda rules, players: partial(table_view.view, Names(rules, players)),
        describe=descriptions.sheets,
        opening=lambda rules, players: partial(opening_text, Names(rules, players)),
        opening_moves=2,
        opening_names=("first card", "first two cards"),
        dealt_text=lambda rules, name: descriptions.explain(rules, dotted(["wonders", name])),
        picked_text=lambda rules, name: descriptions.explain(rules, dotted(["tokens", name])),
        rulings=descriptions.rulings,
        explain=descriptions.explain,
        tell_change=descriptions.tell_change,
        idle_keys=lambda rules: dict(idle_keys(rules)),
        row_sheets={
            "cards": "cards.<card>",
            "wonders": "wonders.<wonder>",
            "stages": "wonders.<wonder>.stages.<stage>",
            "tokens": "tokens.<token>",
            "medals": "medals.<medal>",
            "abilities": "<owner>.abilities.<ability>",
        },
        deck_keys=("wonders.<wonder>.deck", "centre"),
    ),
    learning=LearningSpec(
        fields=FIELDS,
        also_varied=("military_vp", "cat_vp", "cards.*.vp", "tokens"),
        td_lambda=0.55,
        minutes=4,
    ),
    experiments=ExperimentsSpec(
        knobs=("wonders.*.stages.*.vp", "seats.*.vp"),
        switches=("end_of_game", "empty_centre"),
        parts=ablation.PARTS,
        without_parts=ablation.WITHOUT_PARTS,
        part_sources={"stage_vp": ("stages",)},
        without_each_part=ablation.without_each_part,
        keys_of=lambda rules, token: [dotted(["tokens", token])],
        confined_to=_confined_to,
        counterfactuals=counterfactuals.counterfactuals,
        counts=counterfactuals.counts,
        other_readings=descriptions.other_readings,
    ),
    plays=PlaysSpec(
        bgg_id=346703,
        other_titles=("Seven Wonders Architects", "7 Wonders Architect", "7WA"),
        dealt_is_logged=True,
        expansion_items=("Rome", "Roma", "Rom", "Colosseum", "Ur", "Ziggurat"),
        expansions={
            "medals": ("medals", "medal", "médailles", "medaglie", "medaillen", "medallas")
        },
        score_sheet_rows={
            "wonder": "stages",
            "blue": "blue",
            "cat": "cat",
            "military": "military",
            "progress": "tokens",
            "medals": "medals",
        },
        least_winning_score=8,
    ),
    find_scale=lambda: Scale(usual_games=200_000, adapting_seats=700_000, reward_per_vp=0.02),
)
