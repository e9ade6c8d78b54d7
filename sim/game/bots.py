"""The part of a game that describes its scripted bots, and how a bot searches it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evenhand.sim.jit import Layout, Record


@dataclass(frozen=True)
class Weight:
    """One number of a bot's script. `step` is a change that matters; 0 keeps it from training."""

    default: float
    step: float
    about: str


@dataclass(frozen=True)
class Habit:
    """A column of the seats log that shows how a bot plays, and its mean for people, if known."""

    label: str
    people: float | None = None


@dataclass(frozen=True)
class Plan:
    """A way to win: the sources of its VP, and the restriction or the bans that rule it out."""

    sources: tuple[str, ...] = ()
    restriction: str = ""
    bans: tuple[str, ...] = ()


@dataclass(kw_only=True)
class BotsSpec:
    # Each script's weights.
    scripts: Mapping[str, Mapping[str, Weight]]
    # From `records.bot_layout`.
    layout: Layout
    # (bot record, script, weights, rules record): fills in the game's own fields of the bot.
    pack: Callable[[Record, str, Mapping[str, float], Record], None]

    # The restrictions that a bot file may name, in bit order.
    restrictions: Mapping[str, str] = field(default_factory=dict)
    # Restrictions that make a bot ignore a part of the game, and that part, as in "the market".
    neglects: Mapping[str, str] = field(default_factory=dict)
    # The ways to win, by their names in a report. By default each source of VP is one.
    plans: Mapping[str, Plan] = field(default_factory=dict)
    # The bots whose verdicts a study compares.
    panel: tuple[str, ...] = ()
    # The habits, by column of the seats log. The note says where people's figures come from.
    habits: Mapping[str, Habit] = field(default_factory=lambda: {"score": Habit("Score")})
    habits_note: str = ""

    # Rollouts a decision for `search`.
    search_budget: int = 1600
    # The rounds that a search plays on before a network judges the rest.
    horizon: int = 2
    # Costs, where a scripted seat's game is 1: of each rollout in a search's budget, of a learned
    # bot's game, and of each rollout in a learned bot's budget.
    search_cost: float = 3
    learned_cost: float = 3
    learned_search_cost: float = 5

    # Whether the engine's `redraw` needs a plan. Planning is slow, so it is done on demand.
    needs_redraw_plan: bool = False
    # (rules, rules record, whether a bot `peeks`): adds that plan to the record.
    plan_redraws: Callable[[Any, Record, bool], None] = lambda rules, packed, peeks: None
