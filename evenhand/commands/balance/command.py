"""`balance`: the main job. Play every table size, give the verdict, and write the report."""

from dataclasses import replace

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.commands.balance.brief import find_fix
from evenhand.commands.balance.plan import BalancePlan, play_main
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.reports import balance as balance_report
from evenhand.reports.balance import brief as brief_report
from evenhand.reports.balance import strong_play
from evenhand.reports.common.study_info import StudyInfo, unadapted_notices
from evenhand.reports.render import html
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, bot_names, load_bot
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.next_steps import examples, next_steps
from evenhand.study.pages import ExamplePages
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study
from evenhand.study.study_record import RECORD, record_of

CHECK_FAILED = 3
BRIEF, PATCH = "brief.html", "brief-patch.toml"
_QUICK_SHARE = 0.1


def _table_sizes(game: GameSpec, rules: Rules, bots: options.Bots, deal: options.Deal) -> list[int]:
    """Every size that the rules, the bots and the deal allow; failing that, the usual one."""
    lineup, fixed = len(options.bots(game, bots)), options.deal(rules, deal)
    fewest = max([len(fixed), *(seat or 0 for _, seat in fixed + options.gifts(rules, deal))])
    most = game.rules.most_seats(rules.model)
    if lineup > 1:
        return [lineup]
    return [n for n in game.rules.player_counts if fewest <= n <= most] or [
        game.rules.usual_players
    ]


def _usual_panel(mains: list[Scenario], quick: bool) -> tuple[list[str], list[str]]:
    """Its bots, and a notice if `expert` is left out."""
    game = mains[0].game
    if mains[0].bots_label != STANDARD:
        return [], []
    if EXPERT not in bot_names(game):
        return list(game.bots.panel), []
    if quick and any(load_bot(game, EXPERT).is_stale(s.rules, s.players) for s in mains):
        return list(game.bots.panel), [strong_play.SKIPPED]
    return [*game.bots.panel, EXPERT], []


def _yardstick(mains: list[Scenario], panel: list[Bot], thorough: bool) -> Bot:
    """`standard`. But it is not taught for side experiments alone: the first bot then stands in."""
    standard, first = load_bot(mains[0].game, STANDARD), mains[0].bots[0]
    is_asked_for = any(bot.is_untrained or bot == standard for bot in [*mains[0].bots, *panel])
    is_stale = standard.adapts and any(standard.is_stale(s.rules, s.players) for s in mains)
    if is_asked_for or thorough or not (standard.is_untrained or is_stale):
        return standard
    return replace(first, name=f"{first.name} without search", budget=0) if first.budget else first


@public_command
def balance(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    quick: bool = False,
    thorough: bool = False,
    check: bool = False,
    check_tokens: bool = False,
    brief: bool = False,
    bots: options.Bots = "standard",
    panel: options.Bots | None = None,
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Play every table size, give the verdict, and write a report. No logs are kept.

    Args:
        players: Table sizes: 4, "2-7" or [2, 4]. By default all that the rules allow.
        games: Games at each table size. Side experiments are in proportion.
        quick: Play a tenth of the usual games. Under changed rules, leave `expert` out.
        thorough: Add searching bots.
        check: Make the result's `status` 3 if a seat, or anything dealt, is too strong or too weak.
        check_tokens: As `check`, for tokens or other picks too.
        brief: Also search for a fix and confirm it, and write one page for a publisher,
            `files["brief"]`. The fix is `files["patch"]`, and its tables' names start with "fix_".
        panel: Other bots whose verdicts to compare, or "none". By default the game's styles and
            `expert`, if `bots` is "standard".
    """
    with Study("balance", locals()) as study:
        if quick and thorough:
            raise InputError("--quick and --thorough cannot both be given")
        found, band = study.game, study.tolerance
        counts = study.sizes(_table_sizes(found, study.rules, bots, deal))
        mains = study.scenarios(counts)
        count = options.games(
            games, round(found.scale.usual_games * (_QUICK_SHARE if quick else 1))
        )
        usual_panel, notices = _usual_panel(mains, quick) if panel is None else ([], [])
        others = options.panel(mains[0], usual_panel if panel is None else panel)
        yardstick = _yardstick(mains, others, thorough)
        if found.experiments.other_readings(study.rules.model):
            notices += unadapted_notices(mains, "the other readings of the rules")
        folder = study.claim_report()
        extras = [study.claim_extra(folder / name) for name in (BRIEF, PATCH) * brief]
        mains = study.prepare(mains)

        same_games = None if count == found.scale.usual_games else count
        skipped = strong_play.SKIPPED in notices
        again = study.reproduction(games=same_games, quick=skipped, check=False, check_tokens=False)
        setting = StudyInfo(
            mains,
            count * len(mains),
            band,
            notices,
            again,
            study.draft_name,
            weak_bot_warnings(mains),
        )
        main = play_main(study.bench, mains, count, band)
        study.bench.say(balance_report.first_verdict(setting, BalanceFindings(found, main.tables)))
        *others, standard = study.prepare_bots([*others, yardstick])
        study.bench.warm_up_experiments(mains[0])
        usual = mains[counts.index(setting.main_players)]
        plan = BalancePlan(mains, usual, standard, others, count, band, thorough)
        tables = plan.play(study.bench, main)
        findings = BalanceFindings(found, tables)

        def replay(size: int, wanted: str) -> list[str]:
            return study.exact_line("replay", players=size, games=same_games, find=wanted)

        shown = examples(setting, findings, replay, ExamplePages(study.bench, mains, count, others))
        commands = next_steps(setting, findings, study.recipe), shown
        document = balance_report.document(setting, findings, *commands)
        is_off = findings.problems or (check_tokens and findings.pick_problems)
        status, files = CHECK_FAILED if (check or check_tokens) and is_off else 0, {}
        study.keep_input(RECORD, record_of(mains, tables))
        if brief:
            checkers = [bot for bot in others if bot.name == EXPERT]
            fix, fixed = find_fix(study.bench, mains, findings, checkers, count, band)
            page = brief_report.document(setting, findings, fix)
            edited = ", ".join(fixed.changes(study.rules))
            patch = patch_text(
                fixed, f"What the brief recommends. It edits: {edited or 'nothing'}."
            )
            texts = html.page(page, "balance", "brief"), patch
            written = zip(extras, (text.encode(errors="replace") for text in texts), strict=True)
            files = dict(zip(("brief", "patch"), written, strict=True))
            document = brief_report.with_recommendation(document, page)
            tables |= {f"fix_{name}": table for name, table in (fix.tables if fix else {}).items()}
        return study.finish(tables, document, files, status=status)
