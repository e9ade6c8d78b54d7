"""What each card would do for a seat.

`observe` works this out in `state.wants` for the viewer and its neighbours. A position is always
observed before its moves are, so their features read it from there.
"""

from evenhand.sim.core.records import Rules, State
from evenhand.sim.games.architects.bots.race import within
from evenhand.sim.games.architects.bots.useful_cards import token_buyers
from evenhand.sim.games.architects.features.measures import shortfalls_of
from evenhand.sim.games.architects.rules.battle import horns_to_go
from evenhand.sim.games.architects.rules.constants import GOLD, MAX_ICONS
from evenhand.sim.games.architects.rules.multisets import ROW, kinds_with, most_identical
from evenhand.sim.games.architects.rules.payments import gold_to_spend
from evenhand.sim.games.architects.rules.seating import tokens_remain
from evenhand.sim.jit import Record, inlined
from evenhand.sim.jit.bits import has


@inlined
def advancing_greys(rules: Rules, player: Record, resources: int, shorts: tuple[int, int]) -> int:
    deepest = most_identical(resources)
    alike = kinds_with(resources, max(1, deepest)) | ROW * (deepest == 0)
    kinds = ~resources * (shorts[0] <= shorts[1]) | alike * (shorts[1] <= shorts[0])
    return rules.grey_cards & (ROW if player.any_resources else kinds)


@inlined
def _battle_starters(state: State, rules: Rules) -> int:
    return rules.cards_with_horns[within(max(1, horns_to_go(state, rules)), MAX_ICONS + 1)] + 0


@inlined
def work_out_wants(state: State, rules: Rules, seat: int) -> Record:
    player, wants = state.seats[seat], state.wants[seat]
    plan, gold = player.plan, gold_to_spend(player)
    shorts = shortfalls_of(player, plan, player.resources, gold)
    short, greys = min(shorts), advancing_greys(rules, player, player.resources, shorts)
    gold_builds = short <= 1 + (player.double_gold > gold)
    building = greys * (short <= 1) | int(gold_builds) << GOLD
    trading = (rules.green_cards & token_buyers(rules, player)) * tokens_remain(state)
    wants.timely = greys | trading | _battle_starters(state, rules)
    wants.finishing = building * plan.is_last
    wants.stage = plan.different_stage if shorts[0] <= shorts[1] else plan.identical_stage
    wants.short, wants.advancing = short, greys | 1 << GOLD
    wants.building, wants.trading = building, trading
    return wants


@inlined
def use_of(rules: Rules, wants: Record, kind: int) -> int:
    """The card's `Use`: its plain use, plus one for each further thing that it does."""
    use = rules.plain_use[kind] + 0
    return use + has(wants.timely, kind) + has(wants.building, kind) + has(wants.finishing, kind)
