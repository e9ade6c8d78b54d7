"""Describe a run by what its logs hold, where the game has since come to log other things."""

from dataclasses import replace

from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import label
from evenhand.sim.game.logs import POINTS
from evenhand.sim.registry import with_columns
from evenhand.sim.runs.folder import Run
from evenhand.sim.runs.logs import OFFER


def as_logged(run: Run) -> Run:
    """A run for reading only, whose game has the score sources and dealt items of its logs."""
    if not (run.provenance.mismatch and run.games):
        return run
    scenario, game = run.scenario, run.scenario.game
    _, seats, picks = (file.footer().schema.names for file in run.files(run.range_of(0)))
    if f"{OFFER}1" in picks and not game.rules.picked:
        raise InputError(
            f"{run.folder} logs picks, and {game.title} now declares none; declare `picked` again, "
            "or read the logs with evenhand.open_run"
        )
    logged = (name.removeprefix(POINTS) for name in seats if name.startswith(POINTS))
    sources = {source: game.logs.sources.get(source, label(source)) for source in logged}
    dealt = game.rules.dealt if game.rules.dealt in seats else ""
    rules = replace(scenario.rules, _game=with_columns(game, sources, dealt))
    return replace(run, scenario=replace(scenario, rules=rules))
