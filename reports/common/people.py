"""How far bots' win shares hold for people, by the one comparison that we have."""

from functools import cache
from pathlib import Path

from evenhand.sim.base.reading import read_toml

MISSES = Path(__file__).with_name("people.toml")


@cache
def miss_of_people() -> str:
    miss = read_toml(MISSES)["standard"]["wins"]
    return (
        f"Bots are not people: in 7 Wonders they missed real win shares by {miss:.1f} percentage "
        "points."
    )


@cache
def against_people() -> str:
    misses = read_toml(MISSES)
    return (
        "Bots are not people. In 7 Wonders, the one game with thousands of real results, a "
        f"self-taught bot missed strong players' win shares by {misses['standard']['wins']:.1f} "
        f"percentage points on average, and a random one by {misses['random']['wins']:.1f}. That "
        "is our best guide to how far any win share here holds for people."
    )
