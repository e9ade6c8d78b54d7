"""Make one part of a wonder average, or remove it, to see how much of its edge that explains."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from evenhand.sim.games.architects.components.schema import ArchitectsRules
from evenhand.sim.schema.keys import dotted, split_key
from evenhand.sim.schema.merging import REMOVE

PARTS = {
    "deck": "its deck, against the average deck",
    "stage_vp": "its stages' VP, against the average VP of the same stages",
    "power": "its effect, against having none",
}
WITHOUT_PARTS = {
    "deck": "all wonders had the same deck",
    "stage_vp": "all wonders' stages had the same VP",
    "power": "no wonder had a power",
}


def _rounded(means: Mapping[str, float]) -> dict[str, int]:
    """Round the means to whole numbers with the same total (largest remainder method)."""
    whole = {key: int(mean // 1) for key, mean in means.items()}
    by_fraction = sorted(means, key=lambda key: whole[key] - means[key])
    for key in by_fraction[: round(sum(means.values())) - sum(whole.values())]:
        whole[key] += 1
    return whole


def without_each_part(rules: ArchitectsRules, name: str) -> dict[str, dict[str, Any]]:
    wonders = rules.wonders.values()
    deck = {card: fmean(wonder.deck[card] for wonder in wonders) for card in rules.cards}
    vp = {
        number: fmean(wonder.stages[number].vp for wonder in wonders if number in wonder.stages)
        for number in rules.wonders[name].stages
    }
    abilities = [
        f"{key}.{dotted(['abilities', ability])}"
        for key, component in rules.components()
        if split_key(key)[:2] == ["wonders", name]
        for ability in component.abilities
    ]
    return {
        "deck": {dotted(["wonders", name, "deck", c]): n for c, n in _rounded(deck).items()},
        "stage_vp": {
            dotted(["wonders", name, "stages", s, "vp"]): n for s, n in _rounded(vp).items()
        },
        "power": {dotted(["wonders", name, "effect"]): "none"} | dict.fromkeys(abilities, REMOVE),
    }
