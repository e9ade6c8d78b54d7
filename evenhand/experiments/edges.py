"""Find edges in VP, by playing the head starts that final scores suggest."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from evenhand.analysis.edges import (
    UNKNOWN,
    Edge,
    Holder,
    edges_in,
    lead_sums,
    seated_holders,
    shift_sums,
)
from evenhand.analysis.findings.finding import Estimate
from evenhand.analysis.nouns import Kind
from evenhand.analysis.reducing import report_sums
from evenhand.analysis.stopping import side_games
from evenhand.analysis.sums import Sums, nested, part_of
from evenhand.execution.executor import Workbench, batch_of, win_sums
from evenhand.sim.driver.experiments import reads_vp
from evenhand.sim.driver.head_starts import play_with_head_start
from evenhand.sim.driver.playing import play_games
from evenhand.sim.runs.logs import logs_of, vocabularies
from evenhand.sim.scenarios.scenario import Scenario

_MOST_TRIES, _ENOUGH = 8, 50
_FIRST_SEAT, _SECOND_SEAT = Holder(Kind.SEAT, 0), Holder(Kind.SEAT, 1)


class Contest(NamedTuple):
    """Games that were played, with their `lead_sums`. Each try plays a `share` of them again."""

    scenario: Scenario
    games: int
    sums: Sums
    share: float


def play_for_report_and_leads(scenario: Scenario, games: range) -> Sums:
    rows = play_games(scenario, games)
    sums = report_sums(scenario.game, logs_of(scenario, games, rows), vocabularies(scenario))
    return {**sums, **lead_sums(rows, scenario.players, seated_holders(scenario))}


def play_for_wins_and_leads(scenario: Scenario, games: range, holders: Sequence[Holder]) -> Sums:
    rows = play_games(scenario, games)
    return {**win_sums(scenario, games, rows), **lead_sums(rows, scenario.players, holders)}


def _play_tries(scenario: Scenario, games: range, tries: list[tuple[Holder, int]]) -> Sums:
    plain, sums = play_games(scenario, games), []
    for holder, vp in tries:
        played = play_with_head_start(scenario, games, holder.kind.value, holder.number, -vp)
        sums.append(shift_sums(plain, played, scenario.players, holder, vp))
    return nested(enumerate(sums))


class _Search:
    def __init__(self, contest: Contest) -> None:
        self.scenario = contest.scenario
        self.games = side_games(contest.games, contest.share, _ENOUGH)
        self.edges = edges_in(contest.sums, self.scenario.players)
        # With two seats, what one gives up the other gains.
        self.is_mirrored = self.scenario.players == 2 and _FIRST_SEAT in self.edges
        if self.is_mirrored:
            del self.edges[_FIRST_SEAT]

    def _next_try(self, edge: Edge) -> int | None:
        return edge.next_try() if reads_vp(self.scenario) else None

    def tries(self) -> list[tuple[Holder, int]]:
        return [(holder, vp) for holder, edge in self.edges.items() if (vp := self._next_try(edge))]

    def found(self) -> dict[Holder, Estimate]:
        """An edge that no try came near is unknown."""
        found = {holder: edge.estimate() for holder, edge in self.edges.items()}
        found |= {holder: UNKNOWN for holder, _ in self.tries()}
        if self.is_mirrored:
            value, low, high = found[_SECOND_SEAT]
            found[_FIRST_SEAT] = Estimate(-value, -high, -low)
        return found


def find_edges(bench: Workbench, contests: Sequence[Contest]) -> list[dict[Holder, Estimate]]:
    """Within a task, to whose work it adds."""
    searches = list(map(_Search, contests))
    for _ in range(_MOST_TRIES):
        unsettled = [(search, tries) for search in searches if (tries := search.tries())]
        batches = [
            batch_of(partial(_play_tries, tries=tries), each.scenario, each.games, 1 + len(tries))
            for each, tries in unsettled
        ]
        if not batches:
            break
        bench.meter.total += sum(batch.games * batch.work_each for batch in batches)
        for (search, tries), sums in zip(unsettled, bench.all_sums(batches), strict=True):
            for number, (holder, vp) in enumerate(tries):
                search.edges[holder].add_shift(vp, part_of(sums, number))
    return [search.found() for search in searches]
