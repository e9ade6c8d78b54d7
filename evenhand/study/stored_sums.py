"""Read a run's logs into the sums behind a report."""

from contextlib import closing
from functools import partial

from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables.log_sums import report_sums
from evenhand.execution.executor import Executor
from evenhand.sim.runs.folder import Fetched, Run
from evenhand.sim.scenarios.scenario import Scenario


def _read(scenario: Scenario, stored: Fetched) -> Sums:
    return report_sums(scenario.game, stored.logs(), stored.names)


def sums_of_run(executor: Executor, run: Run) -> Sums:
    """A run's sums. Its files are read here, since workers may have no way to reach them."""
    jobs = (partial(_read, run.scenario, run.fetch(games)) for games in run.ranges())
    total: Sums = {}
    with closing(executor.run(jobs)) as results:
        for games, sums in zip(run.ranges(), results, strict=True):
            total = merge(total, sums)
            executor.meter.advance(len(games) * run.scenario.players)
    return total
