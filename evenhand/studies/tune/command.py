"""`tune`: the smallest patch that brings the game within tolerance."""

from evenhand.analysis.intervals import DEFAULT_TOLERANCE
from evenhand.reports import tune as tune_report
from evenhand.reports.render.document import Command
from evenhand.reports.setting import Setting, conditions, unlearned
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.files import as_path
from evenhand.sim.bots.loading import Bot
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.knobs import Patterns, knobs_of
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import options
from evenhand.studies.shared.public import public_command
from evenhand.studies.shared.result import Result
from evenhand.studies.shared.study import Study
from evenhand.studies.tune.search import ALLOWANCE, Tuner

DEFAULT_EDITS, MAX_EDITS = 8, 24


def _other_bots(main: Scenario, panel: options.Bots | None) -> list[Bot]:
    bots = options.panel(main, main.game.panel if panel is None else panel)
    bots = [bot for bot in bots if bot.name not in main.bot_names]
    return bots[:1] if panel is None else bots


@public_command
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
    """Find small patches, and write the best as a rules file, `files["patch"]`.

    The file also holds the baseline's own changes, so that `rules=` needs nothing else.

    Args:
        games: Scales every step of the search.
        knob: A key that it may edit, or a list of them; * is any name. By default the game's own.
        lock: A key that it must leave alone, or a list of them.
        max_edits: The most keys to change.
        patch: The .toml file to write. By default patch.toml in `out`.
        panel: Other bots to confirm the patches with, or "none". By default one style.
    """
    with Study("tune", locals()) as study:
        counts, band = study.sizes(), study.tolerance
        scenarios, count = study.scenarios(), options.games(games, study.game.usual_games)
        most_edits = options.whole(max_edits, "--max-edits", 1, MAX_EDITS)
        knobs, others = (
            knobs_of(study.rules, knob, lock, counts),
            _other_bots(scenarios[0], panel),
        )
        if patch is not None and as_path(patch).suffix.lower() != ".toml":
            raise InputError(f"--patch: {patch} must end in .toml")
        patch_path = study.claim_extra(patch) if patch is not None else None
        folder = study.claim_report()
        patch_path = patch_path or study.claim_extra(folder / "patch.toml")
        scenarios, others = study.prepare(scenarios), study.prepare_bots(others)
        tuner = Tuner(study.bench, scenarios, knobs, count, band)
        with study.bench.task("Tuning", tuner.planned_work(others)):
            order, tables = tuner.confirm(tuner.search(most_edits), others)

        edits = ", ".join(tuner.edits(order[0])) or "nothing"
        heading = (
            f"From `evenhand tune` at {counts} players; {conditions(scenarios)}\nIt edits: {edits}."
        )
        text = patch_text(tuner.rules(order[0]), heading)
        notices, again = unlearned(scenarios, "the edits"), study.reproduction(patch=None)
        setting = Setting(scenarios, tuner.games_played, band, notices, again)
        check = study.recipe.line(
            "balance", rules=patch_path, set=None, players=None, tolerance=band
        )
        steps = [Command("Put the patch through the whole study, at every table size", check)]
        document = tune_report.document(setting, tables, most_edits, ALLOWANCE, steps)
        return study.finish(
            tables, document, {"patch": (patch_path, text.encode(errors="replace"))}
        )
