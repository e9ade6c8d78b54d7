"""`balance`: the main job. Play every table size, give the verdict, and write the report."""

from evenhand.analysis.findings.balance import problems
from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.nouns import with_nouns
from evenhand.reports import balance as balance_report
from evenhand.reports.setting import Setting
from evenhand.sim.base.errors import InputError
from evenhand.sim.bots.loading import STANDARD
from evenhand.sim.game import Game
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import Rules, RulesSource, Settings, load_rules
from evenhand.studies.balance.plan import BalancePlan
from evenhand.studies.shared import options
from evenhand.studies.shared.next_steps import examples, next_steps
from evenhand.studies.shared.recipes import Recipe
from evenhand.studies.shared.result import Result, page_path, write_report
from evenhand.studies.shared.workbench import Workbench

CHECK_FAILED = 3
_QUICK_SHARE = 0.1


def _table_sizes(game: Game, rules: Rules, bots: options.Bots, deal: options.Deal) -> list[int]:
    """Every size that the rules, the bots and the deal allow; failing that, the usual one."""
    lineup, fixed = len(options.bots(game, bots)), options.deal(rules, deal)
    fewest = max([len(fixed), *(seat or 0 for _, seat in fixed)])
    most = len(game.dealt_items(rules.model))
    if lineup > 1:
        return [lineup]
    return [n for n in game.player_counts if fewest <= n <= most] or [game.usual_players]


def balance(
    game: str,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    quick: bool = False,
    thorough: bool = False,
    check: bool = False,
    bots: options.Bots = "standard",
    panel: options.Bots | None = None,
    deal: options.Deal = None,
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
    """Play `games` at each table size, and side experiments in proportion. No logs are kept.

    `quick` plays fewer, and `thorough` adds searching bots. With `check`, the result's `status` is
    3 if anything is too strong or too weak. `panel` names other bots whose verdicts to compare: by
    default the game's styles, if `bots` is "standard"; "none" for none.
    """
    if quick and thorough:
        raise InputError("--quick and --thorough cannot both be given")
    found, ruleset = find_game(game), load_rules(game, rules, set)
    counts = options.players(found, players, _table_sizes(found, ruleset, bots, deal))
    mains, band = options.scenarios(ruleset, counts, bots, deal, seed), options.tolerance(tolerance)
    count = options.games(games, round(found.usual_games * (_QUICK_SHARE if quick else 1)))
    styles = found.panel if mains[0].bots_label == STANDARD else []
    others = options.panel(mains[0], styles if panel is None else panel)
    bench = Workbench(found, workers, cluster, progress)
    path = page_path(out, found.name, "balance", overwrite)

    recipe = Recipe(mains, rules, set, bots)
    same_games = {"games": None if count == found.usual_games else count, "seed": recipe.seed}
    again = recipe.line("balance", **same_games, thorough=thorough, panel=panel, tolerance=band)
    setting = Setting(mains, count * len(mains), band, command=again)
    bench.warm_up(mains[0])
    bench.warm_up_experiments(mains[0])
    usual = mains[counts.index(setting.main_players)]
    tables = BalancePlan(mains, usual, others, count, band, thorough).play(bench)

    def replay(size: int, wanted: str) -> list[str]:
        return recipe.line("replay", players=size, **same_games, find=wanted)

    commands = next_steps(setting, tables, recipe), examples(setting, tables, replay)
    document = balance_report.document(setting, tables, *commands)
    status = CHECK_FAILED if check and problems(tables) else 0
    result = Result(found.name, with_nouns(found, tables), document, recipe.seed, status=status)
    return write_report(result, path, "balance")
