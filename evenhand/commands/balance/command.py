"""`balance`: the main job. Play every table size, give the verdict, and write the report."""

from dataclasses import replace
from pathlib import Path

from evenhand.analysis.findings.answer import Answer, answer_tables, beyond_twice
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.looks import AT_ONCE, IN_ROUNDS
from evenhand.commands.balance.brief import find_fix, problems_of_draft
from evenhand.commands.balance.main_games import first_findings, play_main
from evenhand.commands.balance.plan import BalancePlan, readings_of
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.replays.pages import ExamplePages
from evenhand.reports import balance as balance_report
from evenhand.reports.balance import brief as brief_report
from evenhand.reports.balance import strong_play
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.render import html
from evenhand.reports.render.document import Document
from evenhand.requests.studies import BalanceRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, load_bot
from evenhand.sim.scenarios.scenario import Scenario, has_two_levels
from evenhand.study import options
from evenhand.study.next_steps import examples, next_steps
from evenhand.study.study import Study, study_command
from evenhand.study.study_record import RECORD, record_of

CHECK_FAILED = 3
BRIEF, PATCH = "brief.html", "brief-patch.toml"
_QUICK_SHARE = 0.1


def _table_sizes(study: Study[BalanceRequest]) -> list[int]:
    """Every size that the rules, the bots and the deal allow; failing that, the usual one."""
    game, rules, deal = study.game, study.rules, study.request.deal
    lineup, fixed = len(study.bots(study.request.bots)), options.deal(rules, deal)
    fewest = max([len(fixed), *(seat or 0 for _, seat in fixed + options.gifts(rules, deal))])
    most = game.rules.most_seats(rules.model)
    if lineup > 1:
        return [lineup]
    return [n for n in game.rules.player_counts if fewest <= n <= most] or [
        game.rules.usual_players
    ]


def _usual_panel(mains: list[Scenario], request: BalanceRequest) -> tuple[list[str], bool]:
    """The default panel's names, and whether --quick left `expert` out to save teaching it."""
    game = mains[0].game
    if request.panel is not None or mains[0].bots_label != STANDARD:
        return [], False
    if not has_two_levels(mains[0]):
        return list(game.bots.panel), False
    expert = load_bot(game, EXPERT)
    is_ready = not (expert.is_untrained or any(expert.is_stale(s.rules, s.players) for s in mains))
    if request.quick and not is_ready:
        return list(game.bots.panel), True
    return [*game.bots.panel, EXPERT], False


def _yardstick(mains: list[Scenario], panel: list[Bot], thorough: bool) -> Bot:
    """The reference bot for side experiments: normally `standard`.

    If it would have to learn or adapt just for them, the first main bot stands in, unless thorough.
    """
    standard, first = load_bot(mains[0].game, STANDARD), mains[0].bots[0]
    is_asked_for = any(bot.is_untrained or bot == standard for bot in [*mains[0].bots, *panel])
    is_stale = standard.adapts and any(standard.is_stale(s.rules, s.players) for s in mains)
    if is_asked_for or thorough or not (standard.is_untrained or is_stale):
        return standard
    return replace(first, name=f"{first.name} without search", budget=0) if first.budget else first


def _brief_files(
    study: Study[BalanceRequest], page: Document, fixed: Rules, paths: list[Path]
) -> dict[str, tuple[Path, bytes]]:
    edited = ", ".join(fixed.changes(study.rules)) or "nothing"
    patch = patch_text(fixed, f"What the brief recommends. It edits: {edited}.")
    return {
        "brief": (paths[0], html.page(page, "balance", "brief").encode(errors="replace")),
        "patch": (paths[1], patch.encode(errors="replace")),
    }


def _check(findings: BalanceFindings, tolerance: float) -> tuple[int, list[str]]:
    """The exit status for --check, and a notice if the answer does not explain it."""
    if findings.answer is Answer.NO:
        return CHECK_FAILED, []
    if open_results := beyond_twice(findings.levels, tolerance):
        return CHECK_FAILED, [balance_report.check_notice(findings, len(open_results))]
    return 0, []


@study_command(BalanceRequest)
def balance(study: Study[BalanceRequest]) -> Result:
    """Play every table size, give the verdict, and write a report. No logs are kept.

    Without `games` or `quick` it plays in rounds, and goes on only where a verdict needs more. Side
    experiments play in proportion to `games`. `quick` leaves `expert` out if it would have to
    learn. A failed `check` makes the result's `status` 3. `brief` writes `files["brief"]` and
    `files["patch"]`, and adds the tables whose names start with "fix_".
    """
    request, game = study.request, study.game
    if request.quick and request.thorough:
        raise InputError("--quick and --thorough cannot both be given")
    tolerance = options.tolerance(request.tolerance)
    sizes = study.sizes(_table_sizes(study))
    mains = study.scenarios(sizes)
    usual_games = round(game.scale.usual_games * (_QUICK_SHARE if request.quick else 1))
    games = options.games(request.games, usual_games)
    is_fixed = request.games is not None or request.quick
    looks = AT_ONCE if is_fixed else IN_ROUNDS
    usual_panel, skips_expert = _usual_panel(mains, request)
    panel = study.panel(mains[0], request.panel, usual_panel)
    yardstick = _yardstick(mains, panel, request.thorough)
    notices = [strong_play.SKIPPED] if skips_expert else []
    folder = study.claim_report()
    brief_paths = [study.claim_extra(folder / n) for n in (BRIEF, PATCH)] if request.brief else []

    mains, executor = (
        study.prepare(mains, [each for main in mains for each in readings_of(main).values()]),
        study.executor,
    )
    again = study.reproduction(
        games=games if is_fixed else None, quick=skips_expert, check=False, check_tokens=False
    )
    warnings = weak_bot_warnings(mains)
    info = StudyInfo(mains, 0, tolerance, notices, again, study.draft_name, warnings)
    if not any(bot.networks for bot in mains[0].bots):  # a learned bot is checked first
        early = first_findings(executor, mains, games, tolerance, looks)
        executor.say(balance_report.first_verdict(info, early))
    main = play_main(executor, mains, games, tolerance, looks)
    info = replace(info, games=sum(main.games.values()))
    *panel, standard = study.prepare_bots([*panel, yardstick])
    executor.compile_experiments(mains[0])
    usual = mains[sizes.index(info.main_players)]
    plan = BalancePlan(mains, usual, standard, panel, games, tolerance, request.thorough, looks)
    tables = plan.play(executor, main)
    findings = BalanceFindings(game, tables, info.has_learned_bots)
    tables |= plan.remedies(executor, findings)
    findings = replace(findings, tables=tables)
    status, why = _check(findings, tolerance) if request.check or request.check_tokens else (0, [])
    info = replace(info, notices=notices + why)

    def replay(size: int, wanted: str) -> list[str]:
        count = None if main.games[size] == game.scale.usual_games else main.games[size]
        return study.exact_line("replay", players=size, games=count, find=wanted)

    pages = ExamplePages(executor, mains, min(main.games.values()), panel)
    shown = examples(info, findings, replay, pages)
    steps = next_steps(info, findings, study.command_lines)
    document = balance_report.document(info, findings, steps, shown)
    files = {}
    study.copies.add(RECORD, record_of(mains, tables))
    if request.brief:
        fix, fixed = find_fix(executor, plan, findings)
        draft = problems_of_draft(executor, plan, findings)
        page = brief_report.document(info, findings, fix, draft)
        files = _brief_files(study, page, fixed, brief_paths)
        document = brief_report.with_recommendation(document, page)
        if fix:
            tables |= {f"fix_{name}": table for name, table in fix.tables.items()}
    return study.finish(
        answer_tables(game, findings.levels) | tables, document, files, status=status
    )
