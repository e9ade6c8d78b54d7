"""What a bot file can forbid, to ask whether a part of the game matters."""

from evenhand.sim.core.records import Bot, Rules, State
from evenhand.sim.core.restricting import is_held_to, restriction_enum
from evenhand.sim.games.architects.rules.abilities.agenda import current_ability
from evenhand.sim.games.architects.rules.constants import CENTRE, NO_CARD, Do, Phase
from evenhand.sim.games.architects.rules.moves import Action, action_of, target_of
from evenhand.sim.games.architects.rules.seating import top_seen_by
from evenhand.sim.jit import inlined
from evenhand.sim.jit.bits import has

RESTRICTIONS = {
    "never_grey": "never takes a grey card by choice",
    "never_yellow": "never takes gold by choice",
    "never_green": "never takes a green card by choice",
    "never_blue": "never takes a blue card by choice",
    "never_red": "never takes a red card by choice",
    "never_centre": "takes from the centre only when it must",
    "never_sides": "takes from a face-up deck only when it must",
    "no_extra_draws": "lets extra draws lapse",
    "no_cat_look": "does not use the cat's look at the centre deck",
}
Restriction = restriction_enum(RESTRICTIONS)


@inlined
def _shunned_cards(rules: Rules, bot: Bot) -> int:
    return (
        rules.grey_cards * is_held_to(bot, Restriction.NEVER_GREY)
        | rules.yellow_cards * is_held_to(bot, Restriction.NEVER_YELLOW)
        | rules.green_cards * is_held_to(bot, Restriction.NEVER_GREEN)
        | rules.blue_cards * is_held_to(bot, Restriction.NEVER_BLUE)
        | rules.red_cards * is_held_to(bot, Restriction.NEVER_RED)
    )


@inlined
def shuns(state: State, rules: Rules, bot: Bot, move: int) -> bool:
    action, target = action_of(move), target_of(move)
    steals = action == Action.CHOOSE and current_ability(state, rules).do == Do.STEAL
    if action == Action.KEEP or steals:
        return has(_shunned_cards(rules, bot), target)
    if action != Action.TAKE:
        return False
    if state.phase == Phase.NEXT_STEP and is_held_to(bot, Restriction.NO_EXTRA_DRAWS):
        return True
    if is_held_to(bot, Restriction.NEVER_CENTRE if target == CENTRE else Restriction.NEVER_SIDES):
        return True
    top = top_seen_by(state, state.seat, target)
    return top != NO_CARD and has(_shunned_cards(rules, bot), top)


@inlined
def blindfold(state: State, rules: Rules, bot: Bot) -> None:
    if is_held_to(bot, Restriction.NO_CAT_LOOK):
        state.centre_seen_by &= ~(1 << state.seat)
