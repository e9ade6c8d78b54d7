"""Find the starting VP that make the seats fair by playing them, and confirm them afresh."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evenhand.analysis.compensation import Compensator, Numbers
from evenhand.analysis.findings.worth import share_per_vp
from evenhand.analysis.intervals import OFF
from evenhand.analysis.stopping import side_games
from evenhand.analysis.tables import AnyTables, Tables, stack, win_tables
from evenhand.sim.driver.head_starts import head_start_keys
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared.workbench import Workbench, play_for_wins, work_in

# Parts of the study's games, for each try and for the confirmation; but so many if it has as many.
_TRY, _CONFIRM, _ENOUGH = 0.1, 0.25, 6000
_MOST_TRIES, _USUAL_TRIES = 6, 2
_TRY_SEED, _FRESH_SEED = 4, 5


@dataclass
class _Solver:
    bench: Workbench
    scenario: Scenario
    model: Compensator
    tolerance: float

    def seats(self, given: Numbers, games: int, seed: int) -> pd.DataFrame:
        rules = self.scenario.rules.at(self.scenario.players)
        vp = {
            k: min(self.scenario.game.most_head_start, rules[k] + int(more))
            for k, more in zip(head_start_keys(len(given)), given, strict=True)
        }
        table = self.scenario.on_fresh_seed(seed).changed(vp)
        sums = self.bench.sums(play_for_wins, table, games)
        return win_tables(table, sums, self.tolerance)["seats"]

    def solve(self, seats: pd.DataFrame, tries: int, confirmation: int) -> pd.DataFrame:
        given = np.zeros(len(seats), int)
        if not seats["verdict"].isin(OFF).any():
            return self.model.table(given, seats)
        played = [given.tolist()]
        for _ in range(_MOST_TRIES):
            given = self.model.next_try(given, seats["estimate"].to_numpy())
            if given.tolist() in played:
                break
            played.append(given.tolist())
            seats = self.seats(given, tries, _TRY_SEED)
        return self.model.table(given, self.seats(given, confirmation, _FRESH_SEED))


def find_compensation(
    bench: Workbench, mains: list[Scenario], tables: AnyTables, games: int, tolerance: float
) -> Tables:
    """Nothing for a game whose seats have no starting VP, or for a study too small to price VP."""
    if "vp" not in tables or "vp" not in mains[0].rules.to_dict().get("seats", {}).get("1", {}):
        return {}
    tries, confirmation = (side_games(games, s, _ENOUGH) for s in (_TRY, _CONFIRM))
    parts = []
    work = sum(work_in(main, _USUAL_TRIES * tries + confirmation) for main in mains)
    with bench.task("Solving for starting VP", work):
        for main in mains:
            own = {n: tables[n][tables[n]["players"] == main.players] for n in ("vp", "seats")}
            if (slope := share_per_vp(own["vp"])) > 0:
                solver = _Solver(bench, main, Compensator(main.players, slope), tolerance)
                parts.append({"compensation": solver.solve(own["seats"], tries, confirmation)})
    return stack(parts)
