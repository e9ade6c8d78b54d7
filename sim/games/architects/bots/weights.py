"""The weights of the `planner` script. They are in VP, unless they say "share" or "factor".

A timed weight has three values, named `_last`, `_late` and `_early`, for when the nearest wonder
lacks 1, 5, and 12 or more resources. It slides between them.
"""

from evenhand.sim.game.bots import Weight

KNOTS = {"last": 1, "late": 5, "early": 12}

# name: (last, late, early), step, meaning
TIMED = {
    "resource": ((0.5, 1.5, 2.0), 0.4, "a resource that an open stage can use"),
    "stage_share": ((0.3, 0.5, 0.5), 0.2, "factor on that resource's part of the stage's worth"),
    "complete": ((0.0, 0.3, 0.3), 0.4, "more, if it completes the stage"),
    "complete_share": ((0.8, 0.2, 0.1), 0.1, "and this share of the stage's worth"),
    "two_short": ((0.1, 0.1, 0.1), 0.3, "more, if it leaves the stage one short"),
    "identical": ((0.0, 0.3, 0.3), 0.3, "more, if it matches cards held for an identical stage"),
    "spare": ((0.0, 0.5, 1.0), 0.4, "a resource that only a later stage can use"),
    "gold": ((0.0, 0.7, 0.9), 0.4, "more for gold, while it is kept"),
    "hurry": ((0.5, 0.7, 0.2), 0.4, "more for a resource when ahead, less when behind"),
    "effect": ((0.7, 1.0, 1.0), 0.2, "factor on the worth of a wonder's effect"),
    "token": ((1.0, 1.0, 1.0), 0.15, "factor on the best token, for a card that buys it"),
    "green": ((0.1, 0.3, 0.45), 0.08, "share of the best token, for any other green card"),
    "cat": ((0.9, 0.5, 0.2), 0.25, "share of the cat's VP, for taking it"),
    "cat_from_rival": ((0.5, 0.3, 0.2), 0.25, "a further share, if a rival has it"),
    "cat_look": ((0.1, 0.5, 0.7), 0.4, "the cat's look at the centre deck"),
    "cat_icon": ((0.0, 0.1, 0.2), 0.2, "a cat icon, for a token that may count it later"),
    "draw": ((2.0, 2.5, 2.8), 0.5, "an extra draw"),
    "red": ((0.0, 0.3, 0.3), 0.3, "any red card"),
    "horned": ((0.0, 0.0, 0.0), 0.3, "more, if it has horns"),
    "battle_near": ((0.5, 0.9, 1.0), 0.25, "factor on a shield's gain, one horn from battle"),
    "battle_far": ((0.1, 0.6, 0.9), 0.25, "the same, with all conflict tokens at peace"),
    "battle_now": ((1.0, 0.6, 0.4), 0.2, "factor on the standing, for starting a battle"),
    "horn": ((0.15, 0.05, 0.0), 0.08, "factor on the standing, for each horn short of that"),
    "later_battles": ((0.0, 0.3, 1.0), 0.25, "factor on a lasting shield's gain after that"),
    "centre": ((0.0, 0.0, 0.0), 0.25, "taking from the centre"),
    "deny": ((0.4, 0.4, 0.4), 0.15, "factor on the best that the next seat is left with"),
    "rival_resource": ((2.0, 3.0, 3.0), 0.5, "to the next seat, a resource that it can use"),
    "rival_red": ((1.5, 2.0, 2.5), 0.6, "to the next seat, a red card"),
    "rival_green": ((0.5, 2.0, 4.0), 0.8, "to the next seat, a green card"),
    "rival_bonus": ((4.0, 6.0, 7.0), 1.0, "more, for a card that buys it a token or a draw"),
    "rival_battle": ((1.0, 1.0, 1.0), 0.4, "factor on what red cards do for it against this seat"),
    "rival_centre": ((2.5, 3.0, 3.0), 0.5, "to the next seat, a blind centre card"),
    "rival_complete": ((4.0, 1.0, 0.7), 0.8, "more, if that completes its stage"),
    "token_resource_draws": ((7.0, 25.0, 70.0), 5.0, "a draw token, were all cards its resources"),
    "token_green_draws": ((7.0, 25.0, 70.0), 5.0, "the same, for green cards"),
    "token_other_draws": ((7.0, 25.0, 70.0), 5.0, "the same, for blue and red cards"),
    "token_cats": ((0.1, 1.2, 3.0), 0.6, "cat icons still to come"),
    "token_military": ((0.3, 1.2, 2.3), 0.6, "military tokens still to come"),
    "token_tokens": ((0.1, 0.7, 1.8), 0.4, "progress tokens still to come"),
    "token_set": ((0.05, 0.2, 0.4), 0.15, "chance of also getting the next copy of a set"),
    "token_shields": ((0.5, 1.0, 1.0), 0.25, "factor on a token's shields"),
}

UNTIMED = {
    "too_late": Weight(
        0.5, 0.3, "less for a resource, for each card by which a rival is nearer the end"
    ),
    "second_stage": Weight(0.5, 0.4, "more for a resource, for each spare card that waits on it"),
    "spare_duplicate": Weight(0.0, 0.3, "more for a spare resource of a kind already held"),
    "spare_glut": Weight(0.1, 0.1, "less for a spare resource, for each grey card held"),
    "gold_doubled": Weight(1.5, 0.5, "more for gold that can count twice"),
    "win": Weight(15.0, 3.0, "finishing the wonder ahead"),
    # Not trained: training also rewards the margin, which would teach the bot to end lost games.
    "lose": Weight(-3.0, 0.0, "finishing it behind"),
    "sure_win": Weight(0.0, 0.0, "more for a card or token that is seen to win in this turn"),
    "finish_draw": Weight(2.0, 0.7, "what each draw or effect after finishing adds to the lead"),
    "win_margin": Weight(0.5, 0.4, "added to the lead when finishing"),
    "round_doubt": Weight(2.5, 0.0, "the lead to allow for, if others still move afterwards"),
    "rival_pace": Weight(1.0, 0.4, "what the best rival gains for each resource still lacking"),
    "rival_nearness": Weight(0.4, 0.3, "less, for each resource that the nearest rival lacks"),
    "hurry_margin": Weight(0.0, 2.0, "added to the lead that decides whether to hurry"),
    "rival_wins": Weight(8.0, 3.0, "to the next seat, its last resource, if that wins; else less"),
    "hurry_slope": Weight(0.12, 0.04, "the share of `hurry` that each VP of that lead brings"),
    "effect_take_any": Weight(3.5, 1.0, "the take_any effect"),
    "effect_take_token": Weight(6.0, 1.0, "the take_token effect"),
    "effect_take_centre": Weight(2.5, 1.0, "the take_centre effect"),
    "effect_search_side": Weight(4.0, 1.0, "the search_side effect"),
    "effect_take_sides": Weight(4.0, 1.0, "the take_sides effect"),
    "effect_shields": Weight(3.0, 1.0, "each shield of the shields effect"),
    "spoils_denied": Weight(0.5, 0.2, "factor on military tokens that neighbours win"),
    "rival_arms": Weight(0.5, 0.25, "shields that a neighbour will add before the battle"),
    "own_arms": Weight(0.4, 0.25, "shields that it will add itself"),
    "later_arms": Weight(1.2, 0.4, "shields that each will add for later battles"),
    "blind": Weight(0.0, 0.2, "more for a centre card that it has not seen"),
    "right": Weight(0.0, 0.2, "taking from the right"),
    "close_call": Weight(0.5, 0.0, "how near the left card must be to think about the next seat"),
    "cat_leaves": Weight(0.2, 0.15, "factor on a seen centre card left to the next seat"),
    "far_deck": Weight(0.0, 0.4, "taking from a deck that is not beside it"),
    "search_depth": Weight(1.0, 0.5, "factor on what a search may find under the top card"),
    "token_base": Weight(0.0, 0.5, "any token"),
    "token_stage_draw": Weight(1.8, 0.4, "a draw on building, for each stage left"),
    "token_double_gold": Weight(0.5, 0.1, "double gold, for each resource still to pay"),
    "token_gold_held": Weight(1.0, 0.6, "double gold, for each card that it saves now"),
    "token_any_resources": Weight(0.4, 0.1, "ignoring patterns, for each resource still to pay"),
    "token_greys_held": Weight(1.0, 0.4, "ignoring patterns, for each card that it saves now"),
    "token_builds": Weight(2.0, 1.0, "a token that pays for a stage at once"),
    "token_in_view": Weight(
        1.0, 0.7, "a draw token, for each face-up card that would earn its draw"
    ),
    "token_finish": Weight(0.7, 0.3, "chance of finishing, when nearest to it"),
    "token_blind": Weight(0.0, 0.5, "taking a token blind"),
    "pay_gold": Weight(1.0, 0.5, "the cost of paying with gold, beyond that of any card"),
    "pay_card": Weight(0.7, 0.4, "the cost of paying with any card"),
    "pay_progress": Weight(1.5, 0.5, "each card left over that fits the next stage"),
    "pay_fit": Weight(1.5, 1.0, "the same, leaving out the help of tokens"),
    "pay_in_view": Weight(1.0, 0.7, "a face-up card that the next stage could then use"),
    "pay_worth": Weight(0.5, 0.3, "factor on a stage's worth, when several can be built"),
    "draw_first": Weight(-3.0, 2.0, "using an extra draw before building"),
    "free_draw": Weight(0.0, 0.0, "above 0, it takes any harmless card rather than lose a draw"),
    "build_first": Weight(-2.0, 2.0, "building before trading science"),
    # For invented abilities and medals. The published rules have none, so training leaves them.
    "ability_card": Weight(4.5, 0.0, "a card that an ability brings"),
    "ability_token": Weight(6.0, 0.0, "a progress token that an ability brings"),
    "ability_look": Weight(0.3, 0.0, "a look at the top centre card"),
    "ability_shield": Weight(0.8, 0.0, "share of the military VP to come, for a lasting shield"),
    "need_chance": Weight(0.7, 0.0, "chance that an ability's needs will come to be met"),
    "goal_doubt": Weight(0.2, 0.0, "how fast the chance of a goal falls with the cards it lacks"),
    "medal": Weight(2.4, 0.0, "factor on a medal, which a neighbour then lacks; 0 ignores medals"),
    "wants": Weight(1.9, 0.0, "factor on what abilities and medals add to a card or a shield"),
    # A style's leanings. Training leaves them alone.
    "favour_resources": Weight(0.0, 0.0, "leaning: grey and gold cards"),
    "favour_green": Weight(0.0, 0.0, "leaning: green cards"),
    "favour_blue": Weight(0.0, 0.0, "leaning: blue cards"),
    "favour_red": Weight(0.0, 0.0, "leaning: red cards"),
}

PLANNER = UNTIMED | {
    f"{name}_{knot}": Weight(value, step, about)
    for name, (values, step, about) in TIMED.items()
    for knot, value in zip(KNOTS, values, strict=True)
}

# Results are compared with this bot, so its numbers and its script never change.
GREEDY = {
    "grey": Weight(1.5, 0.5, "a grey card"),
    "usable": Weight(2.0, 0.5, "more, if an open stage can use it"),
    "gold": Weight(4.0, 0.5, "a gold card"),
    "green": Weight(1.5, 0.5, "a green card"),
    "buys_token": Weight(3.5, 0.5, "more, if it buys a token"),
    "blue_vp": Weight(1.0, 0.2, "each VP on a blue card"),
    "cat": Weight(0.5, 0.5, "a cat icon"),
    "red": Weight(2.0, 0.5, "a red card"),
    "horned": Weight(-1.0, 0.5, "more, if it has horns"),
    "draw": Weight(3.5, 0.5, "more for a card that earns a draw"),
    "token_card_draw": Weight(7.5, 1.0, "a token that gives draws for cards"),
    "token_stage_draw": Weight(6.5, 1.0, "a token that gives draws for stages"),
    "token_double_gold": Weight(6.0, 1.0, "a token that doubles gold"),
    "token_any_resources": Weight(3.5, 1.0, "a token that ignores patterns"),
    "token_shield": Weight(2.5, 0.5, "each shield on a token"),
    "token_counting": Weight(2.5, 0.5, "each VP that a token gives per something"),
}
