"""`tune`: the smallest patch that brings the game within tolerance."""

from dataclasses import replace

from more_itertools import always_iterable

from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.tuning.search import DEFAULT_EDITS, Tuner
from evenhand.reports import tune as tune_report
from evenhand.reports.common.study_info import StudyInfo, conditions, unadapted_notices
from evenhand.reports.render.document import Command
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import plural
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.knobs import Knob, Patterns, knobs_of, picks_of
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, bot_names
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

MAX_EDITS = 24


def _goals(scenario: Scenario, goal: Patterns, knobs: list[Knob]) -> list[Kind]:
    """Those named; by default what is dealt, the seats, and the picks if a knob is a pick's."""
    game, kinds = scenario.game, [*seated_in(scenario.game), *[Kind.PICKED] * bool(scenario.supply)]
    if not goal:
        return kinds if picks_of(scenario.rules, [knob.key for knob in knobs]) else seated_in(game)
    nouns = {word: k for k in kinds for word in (k.key(game), plural(k.key(game)))}
    named = [word for text in always_iterable(goal) for word in text.split(",")]
    for word in named:
        if normalized(word) not in nouns:
            raise InputError(f"--goal: {unknown('goal', word.strip(), list(nouns)[1::2])}")
    return [kind for kind in kinds if kind in (nouns[normalized(word)] for word in named)]


def _checkers(main: Scenario, panel: options.Bots | None, searchers: list[Bot]) -> list[Bot]:
    """By default one style, and `expert`, which adapts only for a study of `standard`."""
    taken = [*main.bot_names, *(bot.name for bot in searchers)]
    style = [name for name in main.game.bots.panel if name not in taken][:1]
    usual = style + [EXPERT] * (EXPERT in bot_names(main.game))
    bots = options.panel(main, usual if panel is None else panel)
    if panel is None and main.bots_label != STANDARD:
        bots = [replace(bot, adapts=False) for bot in bots]
    return [bot for bot in bots if bot.name not in taken]


@public_command
def tune(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    knob: Patterns = None,
    lock: Patterns = None,
    goal: Patterns = None,
    also_for: options.Bots | None = None,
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
        knob: A key that it may edit, a number or a switch, or a list of them; * is any name. By
            default the game's own.
        lock: A key that it must leave alone, or a list of them.
        goal: What must end up fair, such as "wonders,seats,tokens". By default the first two, and
            the third too if a knob is a token's.
        also_for: Further bots for which the patch must be fair, such as "expert".
        max_edits: The most keys to change.
        patch: The .toml file to write. By default patch.toml in `out`.
        panel: Other bots to confirm the patches with, or "none". By default one style, and
            `expert`.
    """
    with Study("tune", locals()) as study:
        counts, band = study.sizes(), study.tolerance
        scenarios, count = study.scenarios(), options.games(games, study.game.scale.usual_games)
        most_edits = options.whole(max_edits, "--max-edits", 1, MAX_EDITS)
        knobs = knobs_of(study.rules, knob, lock, counts)
        kinds, searchers = (
            _goals(scenarios[0], goal, knobs),
            options.panel(scenarios[0], also_for or []),
        )
        checkers = _checkers(scenarios[0], panel, searchers)
        if patch is not None and as_path(patch).suffix.lower() != ".toml":
            raise InputError(f"--patch: {patch} must end in .toml")
        patch_path = study.claim_extra(patch) if patch is not None else None
        folder = study.claim_report()
        patch_path = patch_path or study.claim_extra(folder / "patch.toml")
        scenarios = study.prepare(scenarios)
        searchers, checkers = study.prepare_bots(searchers), study.prepare_bots(checkers)
        if picks_of(study.rules, [each.key for each in knobs]) or Kind.PICKED in kinds:
            study.bench.warm_up_experiments(scenarios[0])
        tuner = Tuner(study.bench, scenarios, knobs, count, band, kinds, searchers, checkers)
        best, tables = tuner.search(most_edits)

        edits = ", ".join(tuner.edits(best)) or "nothing"
        heading = (
            f"From `evenhand tune` at {counts} players; {conditions(scenarios)}\nIt edits: {edits}."
        )
        text = patch_text(tuner.rules(best), heading)
        notices, again = unadapted_notices(scenarios, "the edits"), study.reproduction(patch=None)
        setting = StudyInfo(
            scenarios,
            tuner.trials.games_played,
            band,
            notices,
            again,
            warnings=weak_bot_warnings(scenarios),
        )
        check = study.recipe.line(
            "balance", rules=patch_path, set=None, players=None, tolerance=band
        )
        steps = [Command("Put the patch through the whole study, at every table size", check)]
        document = tune_report.document(
            setting, tables, kinds, most_edits, [*searchers, *checkers], steps
        )
        return study.finish(
            tables, document, {"patch": (patch_path, text.encode(errors="replace"))}
        )
