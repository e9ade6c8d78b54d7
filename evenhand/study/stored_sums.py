"""Read a run's logs into the sums behind a report."""

from functools import partial

from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables.log_sums import report_sums
from evenhand.execution.executor import Workbench, last
from evenhand.sim.runs.folder import Fetched, Run
from evenhand.sim.scenarios.scenario import Scenario


def _read(scenario: Scenario, stored: Fetched) -> Sums:
    return report_sums(scenario.game, stored.logs(), stored.names)


def sums_of_run(bench: Workbench, run: Run) -> Sums:
    """Files are read here and sent to the workers, which may have no way to reach them."""

    def job(games: range) -> partial[Sums]:
        return partial(_read, run.scenario, run.fetch(games))

    return last(bench.adding(job, run.games, run.manifest.chunk_games, run.scenario.players))[1]
