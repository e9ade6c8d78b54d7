"""What 7 Wonders Architects declares to the rest of evenhand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.base.views import Panel
from evenhand.sim.core import engine
from evenhand.sim.game import Game, Habit, Reading, Relief, Sheet, Step
from evenhand.sim.games.architects.bots import restrictions, scripts, weights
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
from evenhand.sim.games.architects.text.move_labels import choice_text
from evenhand.sim.jit import Record
from evenhand.sim.schema.keys import split_key

_COUNTS = (
    "stages_built",
    "cards_taken",
    "left_cards_taken",
    "right_cards_taken",
    "centre_cards_taken",
)
_READINGS = {
    value: Reading(descriptions.tell_change(key, value), {key: value})
    for key, values in {
        "end_of_game": ("round", "turn"),
        "gold_spending": ("missing_only", "free"),
    }.items()
    for value in values
}


class Architects(Game):
    name = "architects"
    title = "7 Wonders Architects"
    behaviour = 1
    schema = ArchitectsRules
    player_counts = PLAYER_COUNTS
    usual_players = 4
    usual_games = 200_000
    dealt = "wonder"
    picked = "token"
    sources = {
        "stages": "Wonder stages and abilities",
        "blue": "Blue cards",
        "cat": "The cat",
        "military": "Military",
        "tokens": "Progress tokens",
        "medals": "Medals",
        "cards": "Cards' abilities",
        "seat": "Starting VP",
    }
    endings = {
        "wonder": "a wonder was finished",
        "exhausted": "the decks ran out before any wonder was finished",
        "cut_short": "abilities ran on past a limit, so the game was cut short and scored",
    }

    parts = ablation.PARTS
    without_parts = ablation.WITHOUT_PARTS
    row_sheets = {
        "cards": "cards.<card>",
        "wonders": "wonders.<wonder>",
        "stages": "wonders.<wonder>.stages.<stage>",
        "tokens": "tokens.<token>",
        "medals": "medals.<medal>",
        "abilities": "<owner>.abilities.<ability>",
    }
    deck_keys = ("wonders.<wonder>.deck", "centre")
    part_sources = {"stage_vp": ("stages",)}
    knobs = ("wonders.*.stages.*.vp", "seats.*.vp")
    switches = ("end_of_game", "empty_centre")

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
            scripts,
            observation,
            moves,
        ]
    )
    state_layout = records.STATE
    moves_layout = records.MOVES
    bot_layout = BOT
    game_row = logs.GAME_ROW
    seat_row = logs.SEAT_ROW

    scripts = {"planner": weights.PLANNER, "greedy": weights.GREEDY}
    restrictions = RESTRICTIONS
    fields = FIELDS
    reward_per_vp = 0.02
    foresight = 0.55
    learning_minutes = 4
    adapting_seats = 700_000
    learned_cost = 7
    panel = ("builder", "scientist", "warlord", "collector")
    neglects = {"never_red": "red cards", "never_green": "green cards"}
    habits = {
        "left_cards_taken": Habit("Left", 5.3),
        "right_cards_taken": Habit("Right", 5.2),
        "centre_cards_taken": Habit("Centre", 14.3),
        "stages_built": Habit("Stages"),
        "tokens_held": Habit("Tokens"),
        "vp_blue": Habit("Blue VP"),
        "vp_military": Habit("War VP"),
        "score": Habit("Score", 34.8),
    }
    habits_note = (
        "Left, right and centre are cards taken in a game. People's cards are the Board Game Arena "
        "average, at unknown table sizes (boostyourplay.com); three top players there take 60 to "
        "61% from the centre. People's score is from thirteen games in public BG Stats exports."
    )

    bgg_id = 346703
    other_titles = ("Seven Wonders Architects", "7 Wonders Architect", "7WA")
    dealt_is_logged = True
    expansion_items = ("Rome", "Roma", "Rom", "Colosseum", "Ur", "Ziggurat")
    expansions = {"medals": ("medals", "medal", "médailles", "medaglie", "medaillen", "medallas")}
    score_sheet_rows = {
        "wonder": "stages",
        "blue": "blue",
        "cat": "cat",
        "military": "military",
        "progress": "tokens",
        "medals": "medals",
    }

    def dealt_items(self, rules: ArchitectsRules) -> list[str]:
        return list(rules.wonders)

    def picked_items(self, rules: ArchitectsRules) -> list[str]:
        return list(rules.tokens)

    def copies(self, rules: ArchitectsRules) -> Mapping[str, int]:
        return packing.token_counts(rules)

    def reliefs(self, rules: ArchitectsRules) -> dict[str, Relief]:
        return counterfactuals.reliefs(rules)

    def counts(self, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        return counterfactuals.counts(rows)

    def confined_to(self, key: str) -> str | None:
        match split_key(key):
            case ["wonders", name, "deck", _] | ["wonders", name, "stages", _, "vp" | "cost"]:
                return name
        return None

    def without_each_part(self, rules: ArchitectsRules, item: str) -> dict[str, dict[str, Any]]:
        return ablation.without_each_part(rules, item)

    def most_picks(self, rules: ArchitectsRules) -> int:
        return len(packing.token_names(rules))

    def offer_size(self, rules: ArchitectsRules) -> int:
        return rules.face_up_tokens

    def pack_rules(
        self, rules: ArchitectsRules, players: int, baseline: ArchitectsRules | None
    ) -> Record:
        return packing.pack_rules(rules, players, baseline)

    def pack_bot(
        self, bot: Record, script: str, weights: Mapping[str, float], packed_rules: Record
    ) -> None:
        pack_bot(bot, script, weights, packed_rules)

    def seat_columns(self, rules: ArchitectsRules, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        columns = {name: rows[name] for name in _COUNTS}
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

    def narrate(
        self, rules: ArchitectsRules, players: int, steps: Iterable[Step], viewer: int | None = None
    ) -> Iterator[tuple[int, str]]:
        return narration.narrate(rules, players, steps, viewer)

    def choices(self, rules: ArchitectsRules, players: int) -> Callable[[Record, int], str]:
        return partial(choice_text, narration.Narrator(rules, players))

    def views(
        self, rules: ArchitectsRules, players: int
    ) -> Callable[[Record, int | None], list[Panel]]:
        return partial(table_view.view, narration.Narrator(rules, players))

    def describe(self, rules: ArchitectsRules) -> list[Sheet]:
        return descriptions.sheets(rules)

    def explain(self, rules: ArchitectsRules, key: str) -> str:
        return descriptions.explain(rules, key)

    def tell_change(self, key: str, value: Any) -> str:
        return descriptions.tell_change(key, value)

    def idle_keys(self, rules: ArchitectsRules) -> dict[str, str]:
        return dict(idle_keys(rules))

    def rulings(self, rules: ArchitectsRules) -> list[str]:
        return descriptions.rulings(rules)

    def other_readings(self, rules: ArchitectsRules) -> dict[str, Reading]:
        return {
            name: reading
            for name, reading in _READINGS.items()
            if any(getattr(rules, key) != value for key, value in reading.changes.items())
        }
