"""Patches that cancel each seat's or dealt item's edge in VP, by turning one of its own knobs.

Where something wins nearly always or never, small edits change no winner, and a model that is
fitted to them sees no way forward. An edge in VP says how far to go.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from evenhand.analysis.pricing.edges import mean_clear_edges, seated_holders
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tuning.objective import Patch
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.experiments.edges import Baseline, find_edges, play_for_wins_and_leads
from evenhand.sim.rules.knobs import Knob
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.sim.schema.keys import split_key

Edges = dict[tuple[Kind, object], float]

_TRIES = 0.1


def is_own(knob: Knob, kind: Kind, name: object) -> bool:
    """Whether the knob is one of that seat's or dealt item's."""
    first, *rest = split_key(knob.inner)
    return (first == "seats") == (kind is Kind.SEAT) and rest[:1] == [str(name)]


def cancelling_change(knob: Knob, vp: float) -> int:
    """The knob's change, in steps, that takes `vp` away. Only a seat's VP may turn negative."""
    change = round(-vp / knob.step)
    if split_key(knob.inner)[0] == "seats" or knob.value < 0:
        return change
    return max(change, -(knob.value // knob.step))


def clear_edges(executor: Executor, tables: Sequence[Scenario], name: str, games: int) -> Edges:
    """Each seat's and dealt item's edge in VP, averaged over the sizes at which it is clear."""
    batches = [
        Batch(name, partial(play_for_wins_and_leads, holders=seated_holders(table)), table, games)
        for table in tables
    ]
    played = zip(tables, executor.play("Finding edges", batches), strict=True)
    baselines = [Baseline(table, games, sums, _TRIES, name) for table, sums in played]
    return mean_clear_edges(tables, find_edges(executor, baselines))


def next_patches(patch: Patch, knobs: Sequence[Knob], edges: Edges) -> Iterator[Patch]:
    """Copies of `patch` that each cancel one of its remaining `edges`, largest change first."""
    turns = [
        (index, cancelling_change(knob, vp - patch[index] * knob.step))
        for (kind, name), vp in edges.items()
        for index, knob in enumerate(knobs)
        if is_own(knob, kind, name) and split_key(knob.key)[-1] == "vp"
    ]
    turns.sort(key=lambda turn: -abs(turn[1] - patch[turn[0]]) * knobs[turn[0]].step)
    return ((*patch[:index], by, *patch[index + 1 :]) for index, by in turns if by != patch[index])
