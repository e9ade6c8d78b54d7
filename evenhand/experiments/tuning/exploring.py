"""Learn what the knobs do, by playing patches and fitting a response surface to them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tables import AnyTables
from evenhand.analysis.tuning.goals import Goal
from evenhand.analysis.tuning.objective import Patch, edits_in, turned
from evenhand.analysis.tuning.optimiser import Optimiser
from evenhand.analysis.tuning.surface import Measured, Slopes, Surface
from evenhand.experiments.tuning.cancelling import clear_edges, next_patches
from evenhand.experiments.tuning.patches import Patches, under
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.scenarios.scenario import Scenario

# Games for all the joint probes together, and for each single one, as multiples of `games`.
_JOINT, _SINGLE = 2.5, 0.25

Play = tuple[Patch, Sequence[Scenario], Sample]


def _by_size(tables: Sequence[Scenario]) -> dict[int, list[Scenario]]:
    return {t.players: [each for each in tables if each.players == t.players] for t in tables}


@dataclass
class Explorer:
    trials: Trials
    patches: Patches
    goal: Goal
    # The tables of the unchanged rules, from which the goal was made.
    baseline: AnyTables
    games: int
    # The patches that were tried as candidates, and not as probes.
    tried: list[Patch] = field(default_factory=list)

    def __post_init__(self) -> None:
        keys = self.patches.one_for_each_key
        is_vp = np.array([knob.is_vp for knob in keys])
        bends = np.array([not knob.is_vp and knob.other is None for knob in keys])
        goal, moves = self.goal, self.patches.moves
        self._surface = Surface(goal.objective, goal.labels, moves, is_vp, bends)
        self._unchanged = goal.measure(self.baseline)
        self._surface.add(self.patches.nothing, self._unchanged)
        self._probing = Sample.of("probing", self.games * _SINGLE)
        self._slopes: Slopes | None = None

    def _worth(self, patch: Patch, tables: Sequence[Scenario]) -> Measured:
        """Only the edits to picks are priced, and on one sample, so that few games are played."""
        plain, patched = (
            self.goal.measure(self.trials.worth(tables, self.patches.rules(each), self._probing))
            for each in (self.patches.nothing, self.patches.to_picks(patch))
        )
        return patched._replace(cells=patched.cells - plain.cells + self._unchanged.cells)

    def _play(self, plays: Sequence[Play]) -> list[Measured]:
        self._slopes, is_share = None, self.goal.objective.is_share
        if not is_share.any():
            return [self._worth(patch, tables) for patch, tables, _ in plays]
        calls = [(tables, self.patches.rules(patch), sample) for patch, tables, sample in plays]
        self.trials.play_ahead(calls)
        wins = [self.goal.measure(self.trials.wins(*call)) for call in calls]
        if is_share.all():
            return wins
        worth = (self._worth(patch, tables) for patch, tables, _ in plays)
        return [Measured(*np.where(is_share, *both)) for both in zip(wins, worth, strict=True)]

    def _record(self, plays: Sequence[Play], block: str = "") -> None:
        for (patch, _, _), measured in zip(plays, self._play(plays), strict=True):
            self._surface.add(patch, measured, block)

    def _probe_jointly(
        self, tables: Sequence[Scenario], places: Collection[int], centre: Patch
    ) -> None:
        for players, own in _by_size(tables).items():
            if joint := self.patches.joint_probes(players, places, centre):
                name, games = (
                    "probe again" if any(centre) else "probe",
                    self.games * _JOINT / len(joint),
                )
                plays = [(p, own, Sample.of(f"{name} {n}", games)) for n, p in enumerate(joint)]
                self._record(plays, "joint")

    def probe(self, tables: Sequence[Scenario], places: Collection[int]) -> None:
        """Probe the knobs in these places. Single probes share their deals, so luck cancels."""
        self._probe_jointly(tables, places, self.patches.nothing)
        for players, own in _by_size(tables).items():
            if single := self.patches.single_probes(players, places):
                patches = [self.patches.nothing, *single]
                self._record([(patch, own, self._probing) for patch in patches], "single")

    def probe_around(self, patch: Patch, tables: Sequence[Scenario]) -> None:
        """Measure the VP knobs anew. Under another switch, they can act quite otherwise."""
        self.trials.executor.meter.forecast += self.trials.work(tables, self.games * _JOINT)
        self._surface.forget("joint")
        self._probe_jointly(tables, self.patches.places, patch)

    def probing_work(self, tables: Sequence[Scenario]) -> float:
        shares = {
            players: _JOINT
            + _SINGLE * len(self.patches.single_probes(players, self.patches.places))
            for players in {table.players for table in tables}
        }
        return sum(self.trials.work([t], self.games * shares[t.players]) for t in tables)

    def try_out(self, candidates: Sequence[tuple[Patch, Sequence[Scenario]]], games: float) -> None:
        """Play each patch at its tables, on games that nothing else has played."""
        plays = [
            (patch, tables, Sample.of(f"try {number}", games))
            for number, (patch, tables) in enumerate(candidates, len(self.tried))
        ]
        self._record(plays)
        self.tried += [patch for patch, _ in candidates]

    def cancelling(self, bases: Sequence[Scenario], most_edits: int) -> list[Patch]:
        """Patches that each cancel the largest edge that the one before leaves."""
        patches, path = self.patches, [self.patches.nothing]
        for _ in range(2 * most_edits):
            tables = [under(base, patches.rules(path[-1])) for base in bases]
            edges = clear_edges(self.trials.executor, tables, "edges", 2 * self._probing.games)
            edges = {subject: vp for subject, vp in edges.items() if subject[0] in self.goal.kinds}
            new = (p for p in next_patches(path[-1], patches.knobs, edges) if p not in path)
            patch = next(
                (p for p in new if edits_in(p) <= most_edits and patches.is_valid(p)), None
            )
            if patch is None:
                break
            path.append(patch)
        return path[1:]

    def _fitted(self) -> Slopes:
        if self._slopes is None:
            self._slopes = self._surface.fit()
        return self._slopes

    def _expected(self, patch: Patch, cells: Numbers) -> Numbers:
        return np.asarray(self._surface.expected(self._fitted(), patch)[cells])

    def unfairness(self, patch: Patch, cells: Numbers) -> float:
        """The expected sum of squared gaps, in widths of the band. `cells` marks which count."""
        objective = self.goal.objective.only(cells)
        return float(
            (((self._expected(patch, cells) - objective.fair) / objective.band) ** 2).sum()
        )

    def ranked(self, patches: Iterable[Patch], cells: Numbers) -> list[Patch]:
        """The patches, best first as far as is known."""
        expected = {patch: self._expected(patch, cells) for patch in patches}
        return list(self.goal.objective.only(cells).ranked(expected))

    def promising(
        self, places: Collection[int], most_edits: int, cells: Numbers
    ) -> Iterator[Patch]:
        """Valid patches of the knobs in these places that should do well, the best first."""
        knobs = enumerate(self.patches.knobs)
        ranges = [knob.changes if place in places else range(1) for place, knob in knobs]
        within = (p for p in self.tried if all(at in places for at, by in enumerate(p) if by))
        known = self.ranked([p for p in within if edits_in(p) <= most_edits], cells)
        objective, slopes = self.goal.objective.only(cells), self._fitted().only(cells)
        # A switch moves everything, so the way to it from a patch without it is all uphill.
        switches = [at for at in places if self.patches.knobs[at].other is not None][:most_edits]
        starts = [
            self.patches.nothing,
            turned(self.patches.nothing, dict.fromkeys(switches, 1)),
            *known[:2],
        ]
        liked = Optimiser(objective, slopes, ranges, most_edits).best_first(
            [*dict.fromkeys(starts)]
        )
        return filter(self.patches.is_valid, filter(any, self.ranked([*known, *liked], cells)))
