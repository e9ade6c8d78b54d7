"""`tune`: the smallest patch that brings the game within tolerance."""

from collections.abc import Callable
from pathlib import Path

from evenhand.analysis.findings.tune import RECOMMENDED
from evenhand.analysis.stats.looks import AT_ONCE, IN_ROUNDS
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import Tables, where
from evenhand.experiments.cards.tuning import CardTuner, cost_keys
from evenhand.experiments.cards.verdicts import cards_of
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.tuning.search import Tuner
from evenhand.reports import tune as tune_report
from evenhand.reports import tune_cards
from evenhand.reports.common.study_info import StudyInfo, conditions
from evenhand.reports.render.document import Command, Document
from evenhand.requests.common import Names
from evenhand.requests.studies import TuneRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError, normalized, unknown
from evenhand.sim.base.files import as_path
from evenhand.sim.base.names import plain, plural
from evenhand.sim.game import GameSpec
from evenhand.sim.rules.export import patch_text
from evenhand.sim.rules.knobs import Knob, keys_matching, knobs_of, picks_of, without_basic_cards
from evenhand.sim.rules.ruleset import Rules
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, ships_expert
from evenhand.sim.scenarios.scenario import Scenario, has_two_levels
from evenhand.study import options
from evenhand.study.study import Study, study_command

MAX_EDITS = 24


def _named_goals(game: GameSpec, goal: Names) -> list[Kind]:
    kinds = [*seated_in(game), Kind.PICKED] if game.rules.picked else seated_in(game)
    nouns = {word: k for k in kinds for word in (k.key(game), plural(k.key(game)))}
    named = [word for text in options.as_list(goal) for word in text.split(",")]
    for word in named:
        if normalized(word) not in nouns:
            raise InputError(f"--goal: {unknown('goal', word.strip(), list(nouns)[1::2])}")
    return [kind for kind in kinds if kind in (nouns[normalized(word)] for word in named)]


def _usual_goals(scenario: Scenario, knobs: list[Knob]) -> list[Kind]:
    """Dealt items and seats, and tokens too if a knob edits one."""
    edits_token = scenario.tokens and picks_of(scenario.rules, [knob.key for knob in knobs])
    return [*seated_in(scenario.game), Kind.PICKED] if edits_token else seated_in(scenario.game)


def _costs_to_tune(
    study: Study[TuneRequest], scenarios: list[Scenario], goals: list[Kind]
) -> list[str]:
    """The keys of the costs to edit, if the goal is fair cards. It is if every knob is a cost."""
    game, request, sizes = study.game, study.request, [each.players for each in scenarios]
    if not game.rules.picks_are_cards or (goals and Kind.PICKED not in goals):
        return []
    noun, costs = plural(game.rules.picked), cost_keys(scenarios)
    patterns = options.as_list(request.knob) or ([] if goals else list(game.experiments.knobs))
    named = keys_matching(study.rules, patterns, sizes, "--knob")
    every_cost = {card.cost_key for each in scenarios for card in cards_of(each).values()}
    if not goals and not (named and every_cost.issuperset(named)):
        return []
    if goals[1:]:
        raise InputError(
            f"--goal: tune the {noun} alone, and then the rest with that patch as --rules"
        )
    locked = keys_matching(study.rules, options.as_list(request.lock), sizes, "--lock")
    if not (keys := [key for key in costs if key not in locked and (key in named or not named)]):
        raise InputError(
            f"--goal {noun} edits a column of numbers named cost, and none is left to edit"
        )
    return keys


def _also_for(study: Study[TuneRequest], main: Scenario) -> list[Bot]:
    """By default `expert`, unless --panel leaves it out of the study or only checks with it."""
    request = study.request
    panel = [bot.name for bot in study.panel(main, request.panel)]
    is_left_out = request.panel is not None and (not panel or EXPERT in panel)
    usual = [EXPERT] if has_two_levels(main) and not is_left_out else []
    return study.panel(main, request.also_for, usual)


def _checkers(study: Study[TuneRequest], main: Scenario, also_for: list[Bot]) -> list[Bot]:
    """The bots that confirm the patch: by default one style, and a shipped `expert`."""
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


def _finish(
    study: Study[TuneRequest],
    scenarios: list[Scenario],
    patched: Rules,
    patch_path: Path,
    games_played: int,
    tables: Tables,
    document: Callable[[StudyInfo, list[Command]], Document],
) -> Result:
    tolerance, sizes = options.tolerance(study.request.tolerance), [s.players for s in scenarios]
    edits = ", ".join(where(tables["edits"], patch=RECOMMENDED)["key"]) or "nothing"
    heading = (
        f"From `evenhand tune` at {sizes} players; {conditions(scenarios)}\nIt edits: {edits}."
    )
    patch = patch_text(patched, heading).encode(errors="replace")
    command, warnings = study.reproduction(patch=None), weak_bot_warnings(scenarios)
    info = StudyInfo(scenarios, games_played, tolerance, command=command, warnings=warnings)
    check = study.command_lines.line(
        "balance", rules=patch_path, set=None, players=None, tolerance=tolerance
    )
    steps = [Command("Put the patch through the whole study, at every table size", check)]
    return study.finish(tables, document(info, steps), {"patch": (patch_path, patch)})


def _tune_cards(study: Study[TuneRequest], keys: list[str], games: int, most_edits: int) -> Result:
    """A script overlooks most cards, so `expert` plays unless other bots are named."""
    request, tolerance = study.request, options.tolerance(study.request.tolerance)
    if any(each not in (None, "none", []) for each in (request.also_for, request.panel)):
        raise InputError("--also-for and --panel do not go with tuning cards; choose the --bots")
    is_scripted = request.bots in (None, STANDARD) and study.game.bots.scripts
    scenarios = study.scenarios(bots=EXPERT if is_scripted else None)
    patch_path = _claim_output(study)

    scenarios = study.prepare(scenarios)
    tuner = CardTuner(study.executor, scenarios, keys, games, tolerance)
    costs, tables = tuner.search(most_edits)

    def document(info: StudyInfo, steps: list[Command]) -> Document:
        return tune_cards.document(info, tables, tuner.left_alone, steps)

    played = int(tables["seats"].groupby(["patch", "players"])["games"].first().sum())
    return _finish(study, scenarios, tuner.rules(costs), patch_path, played, tables, document)


@study_command(TuneRequest)
def tune(study: Study[TuneRequest]) -> Result:
    """Find small patches, and write the best as a rules file, `files["patch"]`.

    The file also holds the baseline's own changes, so that `rules=` needs nothing else.
    """
    request, sizes, scenarios = study.request, study.sizes(), study.scenarios()
    tolerance = options.tolerance(request.tolerance)
    games = options.games(request.games, study.game.scale.usual_games)
    most_edits = options.whole(request.max_edits, "--max-edits", 1, MAX_EDITS)
    goals = _named_goals(study.game, request.goal)
    if costs := _costs_to_tune(study, scenarios, goals):
        return _tune_cards(study, costs, games, most_edits)
    knobs = knobs_of(
        study.rules, options.as_list(request.knob), options.as_list(request.lock), sizes
    )
    if not request.knob:
        knobs = without_basic_cards(study.rules, knobs, sizes[0]) or knobs
    kinds = goals or _usual_goals(scenarios[0], knobs)
    if Kind.PICKED in kinds and not scenarios[0].tokens:
        raise InputError(f"--goal: these rules have no {plural(plain(study.game.rules.picked))}")
    also_for = _also_for(study, scenarios[0])
    checkers = _checkers(study, scenarios[0], also_for)
    patch_path = _claim_output(study)

    scenarios = study.prepare(scenarios)
    also_for, checkers = study.prepare_bots(also_for), study.prepare_bots(checkers)
    if picks_of(study.rules, [each.key for each in knobs]) or Kind.PICKED in kinds:
        study.executor.compile_experiments(scenarios[0])
    looks = IN_ROUNDS if request.games is None else AT_ONCE
    tuner = Tuner(
        study.executor, scenarios, knobs, games, tolerance, kinds, also_for, checkers, looks
    )
    best, tables = tuner.search(most_edits)

    def document(info: StudyInfo, steps: list[Command]) -> Document:
        return tune_report.document(info, tables, kinds, most_edits, steps)

    played = tuner.trials.games_played
    return _finish(study, scenarios, tuner.rules(best), patch_path, played, tables, document)
