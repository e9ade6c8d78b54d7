"""Suspected causes of an unfair wonder or seat: what to count, and a change that removes each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.sim.game.experiments import Counterfactual, Counts, turns_evidence
from evenhand.sim.games.architects.components.schema import ArchitectsRules
from evenhand.sim.games.architects.rules.constants import MAX_DECK
from evenhand.sim.schema.keys import dotted

# A deck this many times as large almost never runs out.
_DEEPER = 3
# An event that is rarer than this is not mentioned.
_NOTABLE = 0.02


def counts(rows: NDArray[Any]) -> dict[str, NDArray[Any]]:
    found = {"powers": rows["powers"], "empty_powers": rows["empty_powers"]}
    for deck in ("centre", "own_deck"):
        turn = rows[f"{deck}_ran_out"]
        found |= {f"{deck}_runs_out": turn > 0, f"{deck}_last_turn": np.where(turn, turn, np.nan)}
    return found


def _running_out(counted: Counts, deck: str, name: str) -> str:
    if counted[f"{deck}_runs_out"] < _NOTABLE:
        return ""
    said = (
        f"{name} runs out in {counted[f'{deck}_runs_out']:.0%} of its games, around turn "
        f"{counted[f'{deck}_last_turn']:.0f} of {counted['game_turns']:.0f}"
    )
    empty = counted["empty_powers"] / (counted["powers"] or 1)
    if empty >= _NOTABLE:
        said += f", and its power finds nothing {empty:.0%} of the time"
    return said


def _deeper(key: list[str], deck: Mapping[str, int]) -> dict[str, int]:
    times = min(_DEEPER, MAX_DECK // (sum(deck.values()) or 1))
    return {dotted([*key, card]): times * count for card, count in deck.items() if count}


def counterfactuals(rules: ArchitectsRules) -> dict[str, Counterfactual]:
    found = {}
    if rules.end_of_game == "turn":
        name = "the extra turn that early seats get"
        about = "the last round were played out, so that nobody had an extra turn"
        found["extra_turn"] = Counterfactual(name, about, {"end_of_game": "round"}, turns_evidence)
    if rules.empty_centre == "stay":
        found["centre_deck"] = Counterfactual(
            "the centre deck running out",
            "the centre deck never ran out",
            _deeper(["centre"], rules.centre),
            lambda counted: _running_out(counted, "centre", "the centre deck"),
        )
    decks = (_deeper(["wonders", name, "deck"], w.deck) for name, w in rules.wonders.items())
    found["side_decks"] = Counterfactual(
        "the wonders' decks running out",
        "the wonders' decks never ran out",
        {key: count for deck in decks for key, count in deck.items()},
        lambda counted: _running_out(counted, "own_deck", "its own deck"),
    )
    return found
