"""The games that give a balance study's verdict. They come first, so that nobody waits long."""

from functools import partial
from typing import NamedTuple

from evenhand.analysis.findings.answer import Answer
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.looks import Looks, look_of
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables, stack
from evenhand.analysis.tables.balance import report_tables, win_tables
from evenhand.analysis.tables.open_verdicts import needs_games
from evenhand.commands.balance.parts import Part
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import play_in_rounds
from evenhand.experiments.checks import check_games
from evenhand.experiments.edges import play_for_report_and_leads
from evenhand.sim.scenarios.scenario import Scenario


class MainGames(NamedTuple):
    tables: Tables
    # By table size: the sums, and the games that were played.
    sums: dict[int, Sums]
    games: dict[int, int]


def play_main(
    executor: Executor, mains: list[Scenario], games: int, tolerance: float, looks: Looks
) -> MainGames:
    parts = [
        Part(
            Batch(MAIN, play_for_report_and_leads, main, games),
            partial(win_tables, main, tolerance=tolerance),
            goes_on=partial(needs_games, tolerance=tolerance),
        )
        for main in mains
    ]
    every = play_in_rounds(executor, "Playing", [part.sequential for part in parts], looks)
    sums = {main.players: own for main, own in zip(mains, every, strict=True)}
    return MainGames(
        stack(report_tables(main, sums[main.players], tolerance) for main in mains),
        sums,
        {players: look_of(own).games(games) for players, own in sums.items()},
    )


def first_findings(
    executor: Executor, mains: list[Scenario], games: int, tolerance: float, looks: Looks
) -> BalanceFindings:
    """What the main games show, from the first round alone if that already finds a problem."""
    for rounds in sorted({1, len(looks)}):
        main = play_main(executor, mains, games, tolerance, looks[:rounds])
        found = BalanceFindings(mains[0].game, check_games(executor, mains, main.tables, tolerance))
        if found.answer is Answer.NO:
            break
    return found
