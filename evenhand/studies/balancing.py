"""`balance`: the main job. Play every table size, give the verdict, and write the report."""

from dataclasses import replace

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.panel import with_panel
from evenhand.analysis.tables import report_tables, stacked, win_tables
from evenhand.reports import balance as balance_report
from evenhand.reports.setting import Setting
from evenhand.sim.game import Game
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, load_rules
from evenhand.sim.scenario import Scenario
from evenhand.studies import options
from evenhand.studies.result import Result, page_path, write_page
from evenhand.studies.workbench import Workbench, reported, won, work_in

# Each other bot of the panel plays this part of the main games.
PANEL_SHARE = 0.15


def _table_sizes(game: Game, rules: Rules, bots: options.Bots, deal: options.Deal) -> list[int]:
    """Every size that the rules, the bots and the deal allow; failing that, the usual one."""
    lineup, fixed = len(options.bots(game, bots)), options.deal(rules, deal)
    fewest = max([len(fixed), *(seat or 0 for _, seat in fixed)])
    most = len(game.dealt_items(rules.model))
    if lineup > 1:
        return [lineup]
    return [n for n in game.player_counts if fewest <= n <= most] or [game.usual_players]


def _panel(
    mains: list[Scenario], panel: options.Bots | None, games: int
) -> list[tuple[Scenario, int]]:
    """The other bots' scenarios, and the games for each."""
    game = mains[0].game
    if panel is None:
        panel = game.panel if mains[0].bots_label == "standard" else []
    others = options.panel(mains[0], panel)
    return [
        (
            replace(main, bots=[bot]),
            max(1, round(games * (options.SEARCH_SHARE if bot.budget else PANEL_SHARE))),
        )
        for main in mains
        for bot in others
    ]


def balance(
    game: str,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    bots: options.Bots = "standard",
    panel: options.Bots | None = None,
    deal: options.Deal = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    tolerance: float | str = DEFAULT_TOLERANCE,
    workers: int | str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Play `games` at each table size, and write report.html into `out`. No logs are kept.

    `panel` names other bots whose verdicts to compare: by default the game's styles, if `bots` is
    "standard"; "none" for none.
    """
    found, ruleset = find_game(game), load_rules(game, rules, set)
    counts = options.players(found, players, _table_sizes(found, ruleset, bots, deal))
    mains = options.scenarios(ruleset, counts, bots, deal, seed)
    count, band = options.games(games, found.usual_games), options.tolerance(tolerance)
    others, bench = _panel(mains, panel, count), Workbench(workers, progress)
    path = page_path(out, found.name, "balance", overwrite)
    bench.warm_up(mains[0])
    work = sum(work_in(*part) for part in [*((main, count) for main in mains), *others])
    with bench.task("Playing", work):
        tables = stacked(report_tables(s, bench.sums(reported, s, count), band) for s in mains)
        by_others = stacked(win_tables(s, bench.sums(won, s, n), band) for s, n in others)
    tables = with_panel(found, tables, by_others, band)
    document = balance_report.document(Setting(mains, count * len(mains), band), tables)
    return Result(
        found.name, tables, document, mains[0].seed, write_page(path, document, "balance")
    )
