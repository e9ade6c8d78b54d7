"""What 7 Wonders Architects declares to the rest of evenhand."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.architects import binding, describing, layout, narration, packing
from evenhand.sim.architects.bots import tables, weights
from evenhand.sim.architects.bots.layout import BOT
from evenhand.sim.architects.bots.restrictions import RESTRICTIONS
from evenhand.sim.architects.schema import PLAYER_COUNTS, ArchitectsRules
from evenhand.sim.core.jit import Record
from evenhand.sim.game import Game, Sheet, Step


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
        "stages": "Wonder stages",
        "blue": "Blue cards",
        "cat": "The cat",
        "military": "Military",
        "tokens": "Progress tokens",
        "seat": "Starting VP",
    }
    endings = {
        "wonder": "a wonder was finished",
        "exhausted": "the decks ran out before any wonder was finished",
    }

    state_layout = layout.STATE
    moves_layout = layout.MOVES
    bot_layout = BOT
    game_row = layout.GAME_ROW
    seat_row = layout.SEAT_ROW

    scripts = {"planner": weights.PLANNER, "greedy": weights.GREEDY}
    restrictions = RESTRICTIONS
    panel = ("builder", "scientist", "warlord", "collector")

    def bind_engine(self) -> None:
        binding.bind()

    def dealt_items(self, rules: ArchitectsRules) -> list[str]:
        return list(rules.wonders)

    def picked_items(self, rules: ArchitectsRules) -> list[str]:
        return list(rules.tokens)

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
        tables.pack_bot(bot, script, weights, packed_rules)

    def seat_columns(self, rules: ArchitectsRules, rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
        columns = {n: rows[n] for n in ("stages_built", "cards_taken", "centre_cards_taken")}
        held = np.ascontiguousarray(rows["tokens"])
        for name in rules.tokens:
            copies = np.bitwise_count(held & packing.token_copies(rules, name))
            columns[f"token_{name}"] = copies.astype(np.int32)
        return columns

    def narrate(
        self, rules: ArchitectsRules, players: int, steps: Iterable[Step]
    ) -> Iterator[tuple[int, str]]:
        return narration.narrate(rules, players, steps)

    def describe(self, rules: ArchitectsRules) -> list[Sheet]:
        return describing.sheets(rules)

    def rulings(self, rules: ArchitectsRules) -> list[str]:
        return describing.rulings(rules)


GAME = Architects()
