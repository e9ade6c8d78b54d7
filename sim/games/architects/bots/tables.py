"""What a bot works out once, from its weights and the rules in force, before any game."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.core.jit import Record
from evenhand.sim.games.architects.bots.battle_table import pack_battles
from evenhand.sim.games.architects.bots.layout import LATEST_CLOCK, NO_STAGE, Cat
from evenhand.sim.games.architects.bots.weights import GREEDY, KNOTS, TIMED, UNTIMED
from evenhand.sim.games.architects.layout import CARD_KINDS, GOLD, MAX_TOKENS, Effect

Weights = Mapping[str, float]
Numbers = NDArray[Any]

# A typical position, for guessing a token's worth without looking at one.
_TYPICAL_CATS = 3.0
_TYPICAL_MILITARY = 2.0
_TYPICAL_TOKENS = 2.0
_TYPICAL_SHIELD_GAIN = 0.7
_RESOURCES_PER_STAGE = 3.0


def pack_bot(bot: Record, script: str, weights: Weights, rules: Record) -> None:
    bot["is_greedy"] = script == "greedy"
    if script == "greedy":
        bot["greedy"] = (*(weights[name] for name in GREEDY), _greedy_prices(weights, rules))
        return
    cards = rules["cards"]
    bot["weights"] = tuple(weights[name] for name in UNTIMED)
    bot["cats"] = cards["cats"]
    clocks = bot["clocks"]
    _pack_timed_weights(clocks, weights)
    _pack_prices(clocks, weights, rules)
    _pack_stages(clocks, weights, rules)
    _pack_tokens(clocks, weights, rules)
    pack_battles(bot, weights, rules)


def _is(rules: Record, colour: str) -> Numbers:
    return (int(rules[f"{colour}_cards"]) >> np.arange(CARD_KINDS)) & 1


def _greedy_prices(weights: Weights, rules: Record) -> Numbers:
    cards = rules["cards"]
    prices: Numbers = (
        weights["blue_vp"] * cards["vp"]
        + weights["cat"] * (cards["cats"] > 0)
        + weights["horned"] * (cards["horns"] > 0)
        + sum(weights[colour] * _is(rules, colour) for colour in ("grey", "green", "red"))
    )
    prices[GOLD] = weights["gold"]
    return prices


def _pack_prices(clocks: Numbers, weights: Weights, rules: Record) -> None:
    cards = rules["cards"]
    fixed = (
        cards["vp"]
        + np.outer(clocks["cat_icon"], cards["cats"])
        + np.outer(clocks["red"] + weights["favour_red"], _is(rules, "red"))
        + np.outer(clocks["horned"], cards["horns"] > 0)
        + weights["favour_blue"] * _is(rules, "blue")
        + weights["favour_green"] * _is(rules, "green")
        + weights["favour_resources"] * (_is(rules, "grey") + _is(rules, "yellow"))
    )
    free_cat = clocks["cat"] * rules["cat_vp"] + clocks["cat_look"]
    rivals_cat = free_cat + clocks["cat_from_rival"] * rules["cat_vp"]
    for holder, cat in {Cat.NOBODY: free_cat, Cat.RIVAL: rivals_cat, Cat.MINE: 0}.items():
        clocks["prices"]["of_cards"][:, holder] = fixed + np.outer(cat, cards["cats"] > 0)
    clocks["rival_prices"] = (
        cards["vp"]
        + np.outer(free_cat, cards["cats"] > 0)
        + np.outer(clocks["rival_red"], _is(rules, "red"))
        + np.outer(clocks["rival_green"], _is(rules, "green"))
        + np.outer(clocks["spare"], _is(rules, "grey"))
        + np.outer(clocks["gold"], _is(rules, "yellow"))
    )


def _pack_stages(clocks: Numbers, weights: Weights, rules: Record) -> None:
    stages = rules["wonders"]["stages"]
    by_effect = np.array([weights.get(f"effect_{effect.name.lower()}", 0.0) for effect in Effect])
    amounts = np.where(stages["effect"] == Effect.SHIELDS, rules["wonders"]["shields"][:, None], 1)
    worth = stages["vp"].ravel() + np.outer(clocks["effect"], by_effect[stages["effect"]] * amounts)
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


def _pack_tokens(clocks: Numbers, weights: Weights, rules: Record) -> None:
    outlook = _token_outlook(clocks, weights, rules)
    clocks["token_outlook"] = outlook
    clocks["token_guess"] = guess = outlook + _typical_addition(clocks, weights, rules)
    in_box = max(1, int(rules["stack"]["size"]))
    clocks["blind_guess"] = guess[:, :in_box].cumsum(axis=1)[:, -1] / in_box


def _token_outlook(clocks: Numbers, weights: Weights, rules: Record) -> Numbers:
    """By clock and token: what it will bring from cards and tokens still to come."""
    tokens = rules["tokens"]
    piles = [rules["centre"], *rules["wonders"]["deck"]]
    in_box = np.sum([pile["left"][:CARD_KINDS] for pile in piles], axis=0, dtype=int)
    earns_draw = (tokens["draw_cards"][:, None] >> np.arange(CARD_KINDS)) & 1
    families = {
        "resource": _is(rules, "grey") + _is(rules, "yellow"),
        "green": _is(rules, "green"),
        "other": _is(rules, "blue") + _is(rules, "red"),
    }
    draws = sum(
        np.outer(clocks[f"token_{name}_draws"], (earns_draw * in_box * kinds).sum(axis=1))
        for name, kinds in families.items()
    )
    outlook: Numbers = (
        weights["token_base"]
        + draws / max(1, in_box.sum())
        + np.outer(clocks["token_cats"], tokens["vp_per_cat"])
        + np.outer(clocks["token_military"], tokens["vp_per_military"])
        + np.outer(clocks["token_tokens"], tokens["vp_per_token"])
    )
    return outlook


def _typical_addition(clocks: Numbers, weights: Weights, rules: Record) -> Numbers:
    """By clock and token: what `token_price` would add for a seat in a typical position."""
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
    addition: Numbers = (
        tokens["vp"]
        + first_copy
        + tokens["vp_per_token"]
        + weights["token_finish"] / 2 * tokens["vp_if_finished"]
        + np.outer(clocks["token_set"], np.maximum(second_copy - first_copy, 0))
        + np.outer(played, so_far)
        + np.outer(lacking, per_resource)
        + np.outer(battles, _TYPICAL_SHIELD_GAIN * rules["military_vp"] * tokens["shields"])
    )
    return addition
