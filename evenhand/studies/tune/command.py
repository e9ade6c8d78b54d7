"""`tune`: the smallest patch that brings the game within tolerance."""

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.nouns import with_nouns
from evenhand.reports import tune as tune_report
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting, conditions
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path, check_target, write_text
from evenhand.sim.bots.loading import Bot
from evenhand.sim.registry import find_game
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.knobs import Patterns, knobs_of
from evenhand.sim.rules.ruleset import RulesSource, Settings, load_rules
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.recipes import Recipe
from evenhand.studies.shared.result import Result, page_path, write_report
from evenhand.studies.shared.workbench import Workbench
from evenhand.studies.tune.search import ALLOWANCE, Tuner

DEFAULT_EDITS, MAX_EDITS = 8, 24


def _other_bots(main: Scenario, panel: options.Bots | None) -> list[Bot]:
    bots = options.panel(main, main.game.panel if panel is None else panel)
    bots = [bot for bot in bots if bot.name not in main.bot_names]
    return bots[:1] if panel is None else bots


def tune(
    game: str,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    knob: Patterns = None,
    lock: Patterns = None,
    max_edits: int | str = DEFAULT_EDITS,
    patch: options.Place | None = None,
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
    """Find small patches, and write the best as a rules file, `files["patch"]`.

    The file also holds the baseline's own changes, so that `rules=` needs nothing else.
    """
    found, ruleset = find_game(game), load_rules(game, rules, set)
    counts = options.players(found, players)
    scenarios = options.scenarios(ruleset, counts, bots, deal, seed)
    most_edits = options.whole(max_edits, "--max-edits", 1, MAX_EDITS)
    knobs, others = knobs_of(ruleset, knob, lock, counts), _other_bots(scenarios[0], panel)
    bench = Workbench(found, workers, cluster, progress)
    band = options.tolerance(tolerance)
    tuner = Tuner(bench, scenarios, knobs, options.games(games, found.usual_games), band)
    if patch is not None:
        if as_path(patch).suffix.lower() != ".toml":
            raise InputError(f"--patch: {patch} must end in .toml")
        check_target(as_path(patch), overwrite)
    page = page_path(out, found.name, "tune", overwrite)
    patch_path = page.with_name("patch.toml") if patch is None else as_path(patch)
    check_target(patch_path, overwrite)
    bench.warm_up(scenarios[0])
    with bench.task("Tuning", tuner.planned_work(others)):
        order, tables = tuner.confirm(tuner.search(most_edits), others)
    edits = ", ".join(tuner.edits(order[0])) or "nothing"
    heading = (
        f"From `evenhand tune` at {counts} players; {conditions(scenarios)}\nIt edits: {edits}."
    )
    write_text(patch_path, patch_text(tuner.rules(order[0]), heading))
    recipe, limit = Recipe(scenarios, rules, set, bots), most_edits != DEFAULT_EDITS and most_edits
    search = {"games": games, "knob": knob, "lock": lock, "max_edits": limit, "panel": panel}
    again = recipe.line("tune", **search, tolerance=band, seed=recipe.seed)
    setting = Setting(scenarios, tuner.games_played, band, command=again)
    check = recipe.line("balance", rules=patch_path, set=None, players=None, tolerance=band)
    steps = [Command("Put the patch through the whole study, at every table size", check)]
    document = tune_report.document(setting, tables, most_edits, ALLOWANCE, steps)
    result = Result(
        found.name, with_nouns(found, tables), document, recipe.seed, {"patch": patch_path}
    )
    return write_report(result, page, "tune")
