"""`worth`: a price list, by experiment."""

from evenhand.analysis.pricing.pick_verdicts import VERDICTS, verdict_table
from evenhand.analysis.stats.stopping import widest_margin
from evenhand.analysis.tables import Tables, stack
from evenhand.commands.worth.combinations import find_combos
from evenhand.experiments.causes import find_causes
from evenhand.experiments.competence import weak_bot_warnings
from evenhand.experiments.pick_prices import can_price, price_batch, price_games
from evenhand.experiments.price_lab import PriceLab
from evenhand.reports import worth as worth_report
from evenhand.reports.common.study_info import StudyInfo, precision_notices, unadapted_notices
from evenhand.reports.render.document import Command
from evenhand.sim.base.names import plain
from evenhand.sim.registry import GameSource
from evenhand.sim.rules.named_sets import SetNames
from evenhand.sim.rules.ruleset import RulesSource, Settings
from evenhand.study import options
from evenhand.study.public import public_command
from evenhand.study.result import Result
from evenhand.study.study import Study

DEFAULT_PRECISION = 0.005
# Causes get as many games as in a balance study of this many times an experiment's games.
_CAUSE_GAMES = 5


def _picks_compared(lab: PriceLab) -> Tables:
    """With each other: their verdicts, and their combinations."""
    bench, scenario, games = lab.bench, lab.scenario, lab.usual
    if not can_price(scenario, games):
        return {}
    count = max(price_games(games), round(games / scenario.game.scale.cost**0.5))
    (sums,) = bench.play_all("Judging", [price_batch(scenario, count)])
    verdicts = verdict_table(scenario, count, sums)
    worth = dict(zip(verdicts["picked"], verdicts["estimate"], strict=True))
    combos = (
        {"combos": find_combos(bench, scenario, worth, games)}
        if len(worth) > (not scenario.game.rules.dealt)
        else {}
    )
    return {VERDICTS: verdicts} | combos


@public_command
def worth(
    game: GameSource,
    *,
    players: options.Players = None,
    games: options.Count | None = None,
    precision: float | str | None = None,
    bots: options.Bots = "standard",
    deal: options.Deal = None,
    with_: SetNames = None,
    rules: RulesSource = None,
    set: Settings = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    cluster: str | None = None,
    out: options.Place | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Result:
    """Price each pick, seat and dealt item by experiment, in win share and in VP.

    It also judges the picks, tries them in pairs and with each dealt item, and looks for causes.

    Without `games` or `precision` it plays until effects are known to ±0.5 percentage points.

    Args:
        games: Games for each experiment.
    """
    with Study("worth", locals()) as study:
        scenarios = study.scenarios()
        stopping = options.study_stopping(games, precision, DEFAULT_PRECISION, scenarios[0])
        study.claim_report()
        scenarios, bench = study.prepare(scenarios), study.bench
        bench.warm_up_experiments(scenarios[0])
        labs = [PriceLab(bench, scenario, stopping) for scenario in scenarios]
        with bench.task("Experimenting", sum(lab.planned_work() for lab in labs)):
            tables, observed = map(stack, zip(*(lab.price_list() for lab in labs), strict=True))
        tables |= stack(_picks_compared(lab) for lab in labs)
        tables |= find_causes(bench, scenarios, observed, _CAUSE_GAMES * labs[0].usual)
        granted = tables["picked"].query("experiment == 'grant'")
        edges = (
            tables["dealt"].query("part == 'edge'") if "dealt" in tables else tables["seats"][:1]
        )
        played = int(granted["games"].sum() + edges["games"].sum())
        notices = precision_notices(
            stopping.precision, widest_margin([granted]) if len(granted) else 0
        )
        if study.game.experiments.parts:
            what = plain(study.game.rules.dealt)
            notices += unadapted_notices(scenarios, f"a {what} with one part made ordinary")
        setting = StudyInfo(
            scenarios,
            played,
            notices=notices,
            command=study.reproduction(),
            warnings=weak_bot_warnings(scenarios),
        )
        fix = Command("Search for the smallest fix", study.recipe.line("tune"))
        document = worth_report.document(
            setting, tables, observed, [fix] * bool(study.game.experiments.knobs)
        )
        return study.finish(tables, document)
