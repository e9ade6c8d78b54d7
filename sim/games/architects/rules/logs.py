"""The rows that a game adds to the logs."""

import numpy as np

from evenhand.sim.core.engine import NOT_PICKING
from evenhand.sim.core.records import Rules, State, game_row, seat_row
from evenhand.sim.games.architects.rules.constants import CENTRE, Ending, Origin, Phase
from evenhand.sim.games.architects.rules.moves import Action, action_of, target_of
from evenhand.sim.games.architects.rules.scoring import cat_vp
from evenhand.sim.games.architects.rules.seating import seat_before
from evenhand.sim.games.architects.rules.tokens import kinds_of
from evenhand.sim.jit import INT, Record, inlined
from evenhand.sim.jit.bits import size_of

SOURCES = {
    "stages": "Wonder stages and abilities",
    "blue": "Blue cards",
    "cat": "The cat",
    "military": "Military",
    "tokens": "Progress tokens",
    "medals": "Medals",
    "cards": "Cards' abilities",
    "seat": "Starting VP",
}
# Each is a column of the seats log.
COUNTS = (
    "stages_built",
    "cards_taken",
    "left_cards_taken",
    "right_cards_taken",
    "centre_cards_taken",
)

GAME_ROW = game_row(battles=np.int32, empty_decks=np.int32)
SEAT_ROW = seat_row(
    **{f"vp_{source}": np.int32 for source in SOURCES},
    **dict.fromkeys(COUNTS, np.int32),
    medals=np.uint32,
    tokens=INT,
    # For explaining a verdict. These are not logged. A deck that lasted ran out in turn 0.
    powers=np.int32,
    empty_powers=np.int32,
    centre_ran_out=np.int32,
    own_deck_ran_out=np.int32,
)


@inlined
def log_game(state: State, rules: Rules, row: Record) -> None:
    row.battles = state.battles
    row.empty_decks = state.decks[CENTRE].size == 0
    for deck in range(rules.players):
        row.empty_decks += state.decks[deck].size == 0
    row.ending = Ending.WONDER.value if state.finished else Ending.EXHAUSTED.value
    if state.cut_short:
        row.ending = Ending.CUT_SHORT.value


@inlined
def _ability_vp(player: Record, origin: Origin) -> int:
    return player.earned_vp[origin.value] + player.standing.vp[origin.value]


@inlined
def _ran_out(deck: Record) -> int:
    return 0 if deck.size else max(1, int(deck.ran_out))


@inlined
def counts_turns() -> bool:
    return True


@inlined
def _turns_of(state: State, rules: Rules, seat: int) -> int:
    """Turns are counted only under extended rules. Otherwise the seats simply take turns."""
    in_order = np.uint32(state.turn + rules.players - 1 - seat) // np.uint32(rules.players)
    return int(state.seats[seat].turns if rules.extended else in_order)


@inlined
def log_seat(state: State, rules: Rules, seat: int, row: Record) -> None:
    player = state.seats[seat]
    wonder_vp = _ability_vp(player, Origin.WONDER) + _ability_vp(player, Origin.STAGE)
    row.vp_stages = player.stage_vp + wonder_vp
    row.vp_blue = player.blue_vp
    row.vp_cat = cat_vp(state, rules, seat)
    row.vp_military = player.military * rules.military_vp
    row.vp_medals = _ability_vp(player, Origin.MEDAL)
    row.vp_cards = _ability_vp(player, Origin.CARD)
    row.vp_seat = player.seat_vp + _ability_vp(player, Origin.SEAT)
    others = row.vp_stages + row.vp_blue + row.vp_military + row.vp_medals + row.vp_cards
    row.vp_tokens = player.vp - others - row.vp_seat
    row.stages_built = size_of(player.built)
    row.cards_taken = 0
    for taken in player.taken_from:
        row.cards_taken += taken
    row.left_cards_taken = player.taken_from[seat]
    row.right_cards_taken = player.taken_from[seat_before(rules, seat)]
    row.centre_cards_taken = player.taken_from[CENTRE]
    row.turns, row.tokens = _turns_of(state, rules, seat), player.tokens
    row.medals = player.medals
    row.powers, row.empty_powers = player.powers, player.empty_powers
    row.centre_ran_out = _ran_out(state.decks[CENTRE])
    row.own_deck_ran_out = _ran_out(state.decks[seat])


@inlined
def on_offer(state: State, rules: Rules) -> int:
    return kinds_of(rules, state.face_up) if state.phase == Phase.TOKEN else NOT_PICKING


@inlined
def picked_by(state: State, rules: Rules, move: int) -> int:
    if action_of(move) != Action.TOKEN:
        return NOT_PICKING
    return rules.tokens[target_of(move)].kind + 0


@inlined
def log_pick(state: State, rules: Rules, move: int, row: Record) -> bool:
    row.item = rules.tokens[state.last_token].kind
    row.blind = action_of(move) == Action.BLIND_TOKEN
    return action_of(move) != Action.PASS
