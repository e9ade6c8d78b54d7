"""`report`: analyse run folders."""

import os
from functools import reduce

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.analysis.tables import stack, tables_where
from evenhand.analysis.tables.balance import report_tables, win_tables
from evenhand.analysis.tables.nouns import with_nouns
from evenhand.analysis.tables.robustness import with_panel
from evenhand.execution.executor import Executor
from evenhand.experiments.checks import check_games
from evenhand.replays.pages import ExamplePages
from evenhand.reports import balance as balance_report
from evenhand.reports.balance.places import Examples
from evenhand.reports.common.rule_changes import changes_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.trust import with_checks
from evenhand.reports.render.document import Command
from evenhand.requests.runs import ReportRequest
from evenhand.result import Result, as_run
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.shell import resume_line
from evenhand.sim.registry import folder_of
from evenhand.sim.runs.edited_games import as_logged
from evenhand.sim.runs.folder import Run
from evenhand.sim.scenarios.bots import STANDARD, Bot, bot_names
from evenhand.sim.scenarios.scenario import MAX_GAMES
from evenhand.study import options
from evenhand.study.command_lines import CommandLines, command_line
from evenhand.study.next_steps import examples, followed_size, next_steps
from evenhand.study.output import Output
from evenhand.study.public import public_command
from evenhand.study.stored_sums import sums_of_run


def _check_comparable(first: Run, run: Run) -> None:
    both, ours, theirs = f"{first.folder} and {run.folder}", first.scenario, run.scenario
    if ours.game.name != theirs.game.name:
        raise InputError(f"{both} are of different games; report them one at a time")
    if ours.rules != theirs.rules:
        changes = changes_text(ours.game, theirs.rules.changes(ours.rules), 3)
        raise InputError(f"{both} have different rules ({changes}); report them one at a time")
    if first.provenance != run.provenance:
        raise InputError(f"{both} are from different drafts of the game; report them one at a time")
    if set(ours.deal) != set(theirs.deal) or ours.gifts != theirs.gifts:
        raise InputError(f"{both} have different --deal settings; report them one at a time")


def _lineup(run: Run) -> list[Bot]:
    """A bot for each seat, in no particular order."""
    bots = sorted(run.scenario.bots, key=lambda bot: bot.name)
    return bots * (run.scenario.players // len(bots))


def _check_poolable(earlier: Run, run: Run) -> None:
    both = f"{earlier.folder} and {run.folder}"
    if earlier.scenario.seed == run.scenario.seed:
        raise InputError(f"{both} share a seed, so the same games would count twice")
    if earlier.scenario.bots_digest != run.scenario.bots_digest:
        raise InputError(f"{both} have bots that are named alike but play differently")


def _pools(runs: list[Run]) -> list[list[Run]]:
    """Group the runs whose games can be added together: same table size, same bots."""
    pools: dict[tuple[str, ...], list[Run]] = {}
    for run in runs:
        if not run.games:
            raise InputError(f"{run.folder} holds no games yet")
        run.check_listing()
        _check_comparable(runs[0], run)
        pool = pools.setdefault(tuple(bot.name for bot in _lineup(run)), [])
        for earlier in pool:
            _check_poolable(earlier, run)
        pool.append(run)
    return sorted(pools.values(), key=lambda pool: pool[0].scenario.players)


def _unfinished(run: Run) -> str:
    """The notice for an unfinished run. One that stops at a precision has no planned count."""
    planned = f" of its {run.manifest.games:,}" if run.manifest.games < MAX_GAMES else ""
    return (
        f"{run.folder} is unfinished: this covers {run.games:,}{planned} games. "
        f"`{resume_line(run.folder, folder_of(run.scenario.game))}` plays the rest."
    )


def _commands(
    executor: Executor, info: StudyInfo, findings: BalanceFindings, runs: list[Run]
) -> tuple[list[Command], Examples]:
    """The next steps and example games. Runs store no bot file's path, so lines cannot name one."""
    folders = {run.scenario.players: run.folder for run in reversed(runs)}
    size = followed_size(info, findings)
    followed = next(each for each in info.scenarios if each.players == size)
    alike = [each for each in info.scenarios if each.bots_label == followed.bots_label]
    named = all(name.partition(":")[0] in bot_names(info.game) for name in followed.bot_names)

    def replay(size: int, wanted: str) -> list[str]:
        return command_line("replay", folders[size], game=folder_of(info.game), find=wanted)

    lines = CommandLines(alike, followed.bots_label if named else STANDARD)
    caveat = "" if named else f" (with {STANDARD} bots, unless you add --bots and your bot files)"
    steps = [Command(step.about + caveat, step.words) for step in next_steps(info, findings, lines)]
    if any(run.provenance.mismatch for run in runs):
        return steps, {}
    pages = ExamplePages(executor, info.scenarios, min(run.games for run in runs))
    return steps, examples(info, findings, replay, pages)


def _analyse(
    executor: Executor, runs: list[Run], pools: list[list[Run]], tolerance: float
) -> Result:
    def sums_of(pool: list[Run]) -> Sums:
        return reduce(merge, (sums_of_run(executor, run) for run in pool))

    mains = list({pool[0].scenario.players: pool for pool in reversed(pools)}.values())[::-1]
    others = [pool for pool in pools if all(pool is not main for main in mains)]
    with executor.task("Reading", sum(run.games * run.scenario.players for run in runs)):
        tables = stack(report_tables(pool[0].scenario, sums_of(pool), tolerance) for pool in mains)
        by_others = stack(win_tables(pool[0].scenario, sums_of(pool), tolerance) for pool in others)
    if not any(run.provenance.mismatch for run in runs):  # else their games cannot be played again
        tables = stack(
            check_games(
                executor,
                [pool[0].scenario],
                tables_where(tables, players=pool[0].scenario.players),
                tolerance,
            )
            for pool in mains
        )
    tables, main_runs = (
        with_panel(tables, by_others, tolerance),
        [run for pool in mains for run in pool],
    )
    notices = [_unfinished(run) for run in runs if run.games < run.manifest.games]
    notices += [notice for run in runs for notice in run.notices]
    notices += [
        f"{run.folder} was played {run.provenance.mismatch}."
        for run in runs
        if run.provenance.mismatch
    ]
    again = command_line(
        "report",
        *(run.folder for run in runs),
        game=folder_of(runs[0].scenario.game),
        tolerance=tolerance,
    )
    info = StudyInfo(
        [r.scenario for r in main_runs],
        sum(r.games for r in main_runs),
        tolerance,
        notices,
        again,
        runs[0].folder.resolve().name,
    )
    findings = BalanceFindings(info.game, tables, info.has_learned_bots)
    document = balance_report.document(
        info, findings, *_commands(executor, info, findings, main_runs)
    )
    game = info.game
    return Result(
        game.name, with_nouns(game, tables), with_checks(document, tables), runs[0].scenario.seed
    )


@public_command(ReportRequest)
def report(request: ReportRequest) -> Result:
    """Analyse runs of one set of rules, which can be results of `simulate`, and write a report.

    Runs with the same table size and bots are pooled. At each size the first run's bots give the
    verdict, and any others form the panel.
    """
    runs = [as_logged(as_run(each, request.game)) for each in options.as_list(request.runs)]
    if not runs:
        raise InputError("name at least one run folder")
    pools, game, out = _pools(runs), runs[0].scenario.game, request.out
    tolerance, executor = options.tolerance(request.tolerance), options.executor(game, request)
    if out is None and len(runs) == 1 and os.access(runs[0].folder, os.W_OK):
        out = runs[0].folder
    with Output(game.name, "report", request.overwrite) as output:
        output.claim_report(out, renew=True)
        return output.write(_analyse(executor, runs, pools, tolerance))
