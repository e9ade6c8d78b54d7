"""`tune`: the smallest patch that brings the game within tolerance."""

from pathlib import Path

from evenhand.analysis.subjects import Kind, seated_in
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.tuning.search import Tuner
from evenhand.reports import tune as tune_report
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.reports.render.document import Command
from evenhand.requests.common import Names
from evenhand.requests.studies import TuneRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import plural
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.knobs import Knob, knobs_of, picks_of
from evenhand.sim.scenarios.bots import EXPERT, Bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study import options
from evenhand.study.study import Study, study_command

MAX_EDITS = 24


def _goals(scenario: Scenario, goal: Names, knobs: list[Knob]) -> list[Kind]:
    """What must end up fair: by default dealt items, seats, and picks if a knob edits one."""
    game, kinds = scenario.game, list(seated_in(scenario.game))
    if scenario.tokens and (goal or picks_of(scenario.rules, [knob.key for knob in knobs])):
        kinds.append(Kind.PICKED)
    if not goal:
        return kinds
    nouns = {word: k for k in kinds for word in (k.key(game), plural(k.key(game)))}
    named = [word for text in options.as_list(goal) for word in text.split(",")]
    for word in named:
        if normalized(word) not in nouns:
            raise InputError(f"--goal: {unknown('goal', word.strip(), list(nouns)[1::2])}")
    return [kind for kind in kinds if kind in (nouns[normalized(word)] for word in named)]


def _checkers(study: Study[TuneRequest], main: Scenario, also_for: list[Bot]) -> list[Bot]:
    """The bots that confirm the patch: by default one style, and `expert`."""
    taken = [*main.bot_names, *(bot.name for bot in also_for)]
    usual = [name for name in main.game.bots.panel if name not in taken][:1]
    if ships_expert(main.game):
        usual.append(EXPERT)
    bots = study.panel(main, study.request.panel, usual)
    return [bot for bot in bots if bot.name not in taken]


def _claim_output(study: Study[TuneRequest]) -> Path:
    """Claim the report and the patch, and return the patch's path."""
    if (patch := study.request.patch) is None:
        return study.claim_extra(study.claim_report() / "patch.toml")
    if as_path(patch).suffix.lower() != ".toml":
        raise InputError(f"--patch: {patch} must end in .toml")
    path = study.claim_extra(patch)
    study.claim_report()
    return path


@study_command(TuneRequest)
def tune(study: Study[TuneRequest]) -> Result:
    """Find small patches, and write the best as a rules file, `files["patch"]`.

    The file also holds the baseline's own changes, so that `rules=` needs nothing else.
    """
    request, sizes, scenarios = study.request, study.sizes(), study.scenarios()
    tolerance = options.tolerance(request.tolerance)
    games = options.games(request.games, study.game.scale.usual_games)
    most_edits = options.whole(request.max_edits, "--max-edits", 1, MAX_EDITS)
    knobs = knobs_of(
        study.rules, options.as_list(request.knob), options.as_list(request.lock), sizes
    )
    kinds = _goals(scenarios[0], request.goal, knobs)
    also_for = study.panel(scenarios[0], request.also_for)
    checkers = _checkers(study, scenarios[0], also_for)
    patch_path = _claim_output(study)

    scenarios = study.prepare(scenarios)
    also_for, checkers = study.prepare_bots(also_for), study.prepare_bots(checkers)
    if picks_of(study.rules, [each.key for each in knobs]) or Kind.PICKED in kinds:
        study.executor.compile_experiments(scenarios[0])
    tuner = Tuner(study.executor, scenarios, knobs, games, tolerance, kinds, also_for, checkers)
    best, tables = tuner.search(most_edits)

    edits = ", ".join(tuner.edits(best)) or "nothing"
    heading = (
        f"From `evenhand tune` at {sizes} players; {conditions(scenarios)}\nIt edits: {edits}."
    )
    patch = patch_text(tuner.rules(best), heading).encode(errors="replace")
    info = StudyInfo(
        scenarios,
        tuner.trials.games_played,
        tolerance,
        command=study.reproduction(patch=None),
        warnings=weak_bot_warnings(scenarios),
    )
    check = study.command_lines.line(
        "balance", rules=patch_path, set=None, players=None, tolerance=tolerance
    )
    steps = [Command("Put the patch through the whole study, at every table size", check)]
    document = tune_report.document(info, tables, kinds, most_edits, steps)
    return study.finish(tables, document, {"patch": (patch_path, patch)})
