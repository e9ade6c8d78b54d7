"""What a bot works out once, from its weights and the rules in force, before any game."""

from collections.abc import Mapping

import numpy as np

from evenhand.sim.games.architects.bots.ability_table import (
    AbilityTable,
    Numbers,
    cards_in_box,
    members,
)
from evenhand.sim.games.architects.bots.battle_table import pack_battles
from evenhand.sim.games.architects.bots.records import LATEST_CLOCK, NO_STAGE, Cat
from evenhand.sim.games.architects.bots.weights import GREEDY, KNOTS, TIMED, UNTIMED
from evenhand.sim.games.architects.rules.constants import (
    CARD_KINDS,
    GOLD,
    MAX_TOKENS,
    Count,
    Do,
    Reach,
    When,
)
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of

Weights = Mapping[str, float]

# A typical position, for guessing a token's worth without looking at one.
_TYPICAL_CATS = 3.0
_TYPICAL_MILITARY = 2.0
_TYPICAL_TOKENS = 2.0
_TYPICAL_SHIELD_GAIN = 0.7
_RESOURCES_PER_STAGE = 3.0

_LEFT, _RIGHT, _FAR, _CENTRE = (1 << Reach[name] for name in ("LEFT", "RIGHT", "FAR", "CENTRE"))
# (action, reach, whether it looks): the `effect_` weight that prices it, and a factor on that.
_EFFECTS = {
    (Do.DRAW, _LEFT | _RIGHT | _FAR | _CENTRE, False): ("take_any", 1.0),
    (Do.DRAW, _CENTRE, False): ("take_centre", 1.0),
    (Do.DRAW, _LEFT | _RIGHT, True): ("search_side", 1.0),
    (Do.DRAW, _LEFT, False): ("take_sides", 0.5),
    (Do.DRAW, _RIGHT, False): ("take_sides", 0.5),
    (Do.TOKEN, 0, False): ("take_token", 1.0),
    (Do.SHIELDS, 0, False): ("shields", 1.0),
}


def pack_bot(bot: Record, script: str, weights: Weights, rules: Record) -> None:
    bot["is_greedy"] = script == "greedy"
    if script == "greedy":
        bot["greedy"] = (*(weights[name] for name in GREEDY), _greedy_prices(weights, rules))
        return
    cards = rules["cards"]
    bot["weights"] = tuple(weights[name] for name in UNTIMED)
    bot["cats"], bot["shields"] = cards["cats"], cards["shields"]
    clocks = bot["clocks"]
    _pack_timed_weights(clocks, weights)
    _pack_prices(clocks, weights, rules)
    of_stages, of_tokens = _pack_abilities(bot, weights, rules)
    _pack_stages(clocks, weights, rules, of_stages)
    _pack_tokens(clocks, weights, rules, of_tokens)
    pack_battles(bot, weights, rules)


def _of_colour(rules: Record, colour: str) -> Numbers:
    return members(rules[f"{colour}_cards"])


def _greedy_prices(weights: Weights, rules: Record) -> Numbers:
    cards = rules["cards"]
    prices = (
        weights["blue_vp"] * cards["vp"]
        + weights["cat"] * (cards["cats"] > 0)
        + weights["horned"] * (cards["horns"] > 0)
        + sum(weights[colour] * _of_colour(rules, colour) for colour in ("grey", "green", "red"))
    )
    prices[GOLD] = weights["gold"]
    return prices


def _pack_prices(clocks: Numbers, weights: Weights, rules: Record) -> None:
    cards = rules["cards"]
    fixed = (
        cards["vp"]
        + np.outer(clocks["cat_icon"], cards["cats"])
        + np.outer(clocks["red"] + weights["favour_red"], _of_colour(rules, "red"))
        + np.outer(clocks["horned"], cards["horns"] > 0)
        + weights["favour_blue"] * _of_colour(rules, "blue")
        + weights["favour_green"] * _of_colour(rules, "green")
        + weights["favour_resources"] * (_of_colour(rules, "grey") + _of_colour(rules, "yellow"))
    )
    free_cat = clocks["cat"] * rules["cat_vp"] + clocks["cat_look"]
    rivals_cat = free_cat + clocks["cat_from_rival"] * rules["cat_vp"]
    for holder, cat in {Cat.NOBODY: free_cat, Cat.RIVAL: rivals_cat, Cat.MINE: 0}.items():
        clocks["prices"]["of_cards"][:, holder] = fixed + np.outer(cat, cards["cats"] > 0)
    clocks["rival_prices"] = (
        cards["vp"]
        + np.outer(free_cat, cards["cats"] > 0)
        + np.outer(clocks["rival_red"], _of_colour(rules, "red"))
        + np.outer(clocks["rival_green"], _of_colour(rules, "green"))
        + np.outer(clocks["spare"], _of_colour(rules, "grey"))
        + np.outer(clocks["gold"], _of_colour(rules, "yellow"))
    )


def _trained_worth(weights: Weights, ability: Record) -> float | None:
    """What a wonder's ability is worth, if it is one of the published effects."""
    if ability["needs"]["size"] or ability["per"]["kind"] != Count.ONE or ability["limit"]:
        return None
    name, share = _EFFECTS.get((ability["do"], ability["reach"], ability["look"] > 0), ("", 0))
    return weights[f"effect_{name}"] * share * int(ability["amount"]) if name else None


def _pack_abilities(bot: Record, weights: Weights, rules: Record) -> tuple[Numbers, Numbers]:
    """Pack all abilities. Return their typical worth by clock and stage, and by clock and token."""
    wonders, table = rules["wonders"], AbilityTable(weights, rules)
    of_stages = np.zeros((*wonders["stages"].shape, LATEST_CLOCK + 1))
    of_tokens = np.zeros((MAX_TOKENS, LATEST_CLOCK + 1))
    for wonder, of_wonder in zip(wonders, of_stages, strict=True):
        of_wonder[wonder["stages"]["star"]] = _pack_wonder(bot, weights, rules, table, wonder)
        for number in members_of(wonder["ability_stages"]):
            of_wonder[number] += table.pack(bot, wonder["stages"][number]["abilities"])
    for number in members_of(rules["ability_tokens"]):
        of_tokens[number] = table.pack(bot, rules["tokens"][number]["abilities"])
    for kind in members_of(rules["ability_cards"]):
        table.pack_card(bot, kind)
    for span in [*rules["seat_abilities"], *rules["medals"]["abilities"][: rules["medal_count"]]]:
        table.pack(bot, span)
    bot["lasting"] = table.lasting
    return of_stages.reshape(-1, LATEST_CLOCK + 1).T, of_tokens.T


def _pack_wonder(
    bot: Record, weights: Weights, rules: Record, table: AbilityTable, wonder: Record
) -> Numbers:
    """Pack a wonder's abilities, and return the worth of a starred stage's effect, by clock."""
    trained, others = 0.0, np.zeros(LATEST_CLOCK + 1)
    for row in range(wonder["abilities"]["first"], wonder["abilities"]["end"]):
        ability = rules["abilities"][row]
        worth = _trained_worth(weights, ability) if ability["when"] == When.STARRED else None
        if worth is None or ability["optional"] or rules["extended"]:
            table.pack_row(bot, row)
        if worth is not None:
            trained += worth
        elif ability["when"] == When.STARRED:
            others += table.typical_firing(ability)
    return bot["clocks"]["effect"] * trained + others


def _pack_stages(clocks: Numbers, weights: Weights, rules: Record, abilities: Numbers) -> None:
    stages = rules["wonders"]["stages"]
    worth = stages["vp"].ravel() + abilities
    clocks["stages"]["worth"] = worth
    per_resource = worth / np.maximum(1, stages["cost"].ravel())
    clocks["stages"]["per_resource"] = per_resource * clocks["stage_share"][:, None]
    short, by_short = np.arange(NO_STAGE + 1), clocks["by_short"]
    by_short["gold"] = np.outer(clocks["gold"], short > 1)
    by_short["step"] = (
        clocks["resource"][:, None]
        + np.outer(clocks["complete"], short <= 1)
        + np.outer(clocks["two_short"], short == 2)
    )
    by_short["share"] = np.outer(clocks["complete_share"], short <= 1)
    by_short["rival_step"] = clocks["rival_resource"][:, None] + np.outer(
        clocks["rival_complete"], short <= 1
    )


def _pack_timed_weights(clocks: Numbers, weights: Weights) -> None:
    ticks = np.arange(LATEST_CLOCK + 1)
    knots = np.array(list(KNOTS.values()))
    # Spelled out, because np.interp may fuse its arithmetic on some processors.
    upper = np.clip(np.searchsorted(knots, ticks), 1, len(knots) - 1)
    part = np.clip((ticks - knots[upper - 1]) / (knots[upper] - knots[upper - 1]), 0, 1)
    for name in TIMED:
        values = np.array([weights[f"{name}_{knot}"] for knot in KNOTS])
        clocks[name] = values[upper - 1] * (1 - part) + values[upper] * part


def _pack_tokens(clocks: Numbers, weights: Weights, rules: Record, abilities: Numbers) -> None:
    clocks["token_outlook"] = outlook = _token_outlook(clocks, weights, rules)
    guess = outlook + _typical_addition(clocks, weights, rules) + abilities
    clocks["token_guess"] = guess
    in_box = max(1, int(rules["stack"]["size"]))
    clocks["blind_guess"] = guess[:, :in_box].cumsum(axis=1)[:, -1] / in_box


def _token_outlook(clocks: Numbers, weights: Weights, rules: Record) -> Numbers:
    """What each token will bring from cards and tokens still to come, by clock and token."""
    tokens, in_box = rules["tokens"], cards_in_box(rules)
    earns_draw = (tokens["draw_cards"][:, None] >> np.arange(CARD_KINDS)) & 1
    families = {
        "resource": _of_colour(rules, "grey") + _of_colour(rules, "yellow"),
        "green": _of_colour(rules, "green"),
        "other": _of_colour(rules, "blue") + _of_colour(rules, "red"),
    }
    draws = sum(
        np.outer(clocks[f"token_{name}_draws"], (earns_draw * in_box * kinds).sum(axis=1))
        for name, kinds in families.items()
    )
    return (
        weights["token_base"]
        + draws / max(1, in_box.sum())
        + np.outer(clocks["token_cats"], tokens["vp_per_cat"])
        + np.outer(clocks["token_military"], tokens["vp_per_military"])
        + np.outer(clocks["token_tokens"], tokens["vp_per_token"])
    )


def _typical_addition(clocks: Numbers, weights: Weights, rules: Record) -> Numbers:
    """What `token_price` would add for a seat in a typical position, by clock and token."""
    tokens, lacking = rules["tokens"], np.arange(LATEST_CLOCK + 1) + 1
    played = 1 - lacking / lacking[-1]
    stage_draw = (int(rules["stage_draw_tokens"]) >> np.arange(MAX_TOKENS)) & 1
    first_copy, second_copy = tokens["vp_of_copy"][:, 0], tokens["vp_of_copy"][:, 1]
    so_far = (
        _TYPICAL_CATS * tokens["vp_per_cat"]
        + _TYPICAL_MILITARY * tokens["vp_per_military"]
        + _TYPICAL_TOKENS * tokens["vp_per_token"]
    )
    per_resource = (
        weights["token_stage_draw"] / _RESOURCES_PER_STAGE * stage_draw
        + weights["token_double_gold"] * tokens["double_gold"]
        + weights["token_any_resources"] * tokens["any_resources"]
    )
    battles = clocks["token_shields"] * (clocks["battle_far"] + clocks["later_battles"])
    return (
        tokens["vp"]
        + first_copy
        + tokens["vp_per_token"]
        + weights["token_finish"] / 2 * tokens["vp_if_finished"]
        + np.outer(clocks["token_set"], np.maximum(second_copy - first_copy, 0))
        + np.outer(played, so_far)
        + np.outer(lacking, per_resource)
        + np.outer(battles, _TYPICAL_SHIELD_GAIN * rules["military_vp"] * tokens["shields"])
    )
