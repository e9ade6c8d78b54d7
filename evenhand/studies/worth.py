"""`worth`: a price list, by experiment."""

from evenhand.analysis.nouns import with_nouns
from evenhand.analysis.stopping import widest
from evenhand.analysis.tables import stack
from evenhand.reports import worth as worth_report
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting, precision_notices
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.studies.shared import options
from evenhand.studies.shared.price_lab import PriceLab
from evenhand.studies.shared.recipes import Recipe
from evenhand.studies.shared.result import Result, page_path, write_report
from evenhand.studies.shared.workbench import Workbench

DEFAULT_PRECISION = 0.005


def worth(
    game: str,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    precision: float | str | None = None,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Price each pick, seat and dealt item, in win share and in VP. `games` is for each experiment.

    Without `games` or `precision` it plays until effects are known to ±0.5 percentage points.
    """
    found = find_game(game)
    counts = options.players(found, players)
    scenarios = options.scenarios(load_rules(game, rules, set), counts, bots, deal, seed)
    stopping = options.study_stopping(games, precision, DEFAULT_PRECISION, scenarios[0])
    bench = Workbench(found, workers, cluster, progress)
    path = page_path(out, found.name, "worth", overwrite)
    bench.warm_up(scenarios[0])
    bench.warm_up_experiments(scenarios[0])
    labs = [PriceLab(bench, scenario, stopping) for scenario in scenarios]
    with bench.task("Experimenting", sum(lab.planned_work() for lab in labs)):
        tables = stack(lab.price_list() for lab in labs)
    played = int(tables["picked"].query("experiment == 'grant'")["games"].sum())
    played += int(tables["dealt"].query("part == 'edge'")["games"].sum())
    granted = tables["picked"].query("experiment == 'grant'")
    notices = precision_notices(stopping.precision, widest([granted]) if len(granted) else 0)
    recipe = Recipe(scenarios, rules, set, bots)
    again = recipe.line("worth", games=games, precision=precision, seed=recipe.seed)
    setting = Setting(scenarios, played, notices=notices, command=again)
    steps = [Command("Search for the smallest fix", recipe.line("tune"))] * bool(found.knobs)
    document = worth_report.document(setting, tables, steps)
    return write_report(
        Result(found.name, with_nouns(found, tables), document, recipe.seed), path, "worth"
    )
