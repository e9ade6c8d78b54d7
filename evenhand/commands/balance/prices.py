"""What a VP and each pick are worth to one kind of bot, within a balance study."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from evenhand.analysis.pricing.grants import Terms, beside_holders, grant_table
from evenhand.analysis.pricing.vp_curve import Curve, curve_table
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.tables import Tables
from evenhand.commands.balance.parts import Part, share_of
from evenhand.execution.batches import MAIN, Batch
from evenhand.experiments.grants import curve_plays, grant_turns, play_curve, play_grant, terms_for
from evenhand.experiments.pick_prices import BRANCH_PLAYS
from evenhand.sim.driver.playing import play_games
from evenhand.sim.scenarios.scenario import Scenario

# Games for a VP curve and for each grant, as shares of `Pricer.games`.
_CURVE, _GRANT = 0.04, 0.15
# The floor on a VP curve's games, if the study has that many; and the fewest that give a price.
_CURVE_GAMES, _LEAST_CURVE_GAMES = 200, 100
_PILOT_GAMES = 200


@dataclass
class Pricer:
    games: int
    # Goes before the name of each table.
    prefix: str = ""
    # The VP curves by table size and timing, filled in as their games finish.
    curves: dict[tuple[object, object], Curve] = field(default_factory=dict)

    def curve(self, scenario: Scenario, timing: str, turn: int) -> Iterator[Part]:
        games = max(share_of(self.games, _CURVE), min(_CURVE_GAMES, self.games))

        def tables(sums: Sums) -> Tables:
            self.curves[scenario.players, timing] = Curve.through(sums)
            return {f"{self.prefix}vp": curve_table(scenario, sums, timing, turn)}

        if games >= _LEAST_CURVE_GAMES:
            job = partial(play_curve, turn=turn)
            yield Part(Batch(MAIN, job, scenario, games, curve_plays(scenario)), tables)

    def grants(self, scenario: Scenario) -> Iterator[Part]:
        def tables(item: str, timing: str, terms: Terms, sums: Sums) -> Tables:
            curve = self.curves[scenario.players, timing]
            return {f"{self.prefix}picked": grant_table(scenario, item, timing, sums, curve, terms)}

        items = list(scenario.priced_supply)
        turns = play_games(scenario, range(_PILOT_GAMES)).games["turns"].mean()
        for timing, turn in grant_turns(scenario, turns).items():
            for curve in self.curve(scenario, timing, turn) if items else ():
                yield curve
                for item in items:
                    terms = terms_for(scenario, turn, item)
                    job = partial(play_grant, turn=turn, item=item, terms=terms)
                    batch = Batch(MAIN, job, scenario, share_of(self.games, _GRANT), BRANCH_PLAYS)
                    yield Part(batch, partial(tables, item, timing, terms))

    def beside_holders(self, tables: Tables) -> Tables:
        """The table of grants, if there is one, beside what holders did."""
        if (name := f"{self.prefix}picked") not in tables:
            return {}
        players, holders = tables[name]["players"].iloc[0], tables[f"{name}_holders"]
        return {name: beside_holders([tables[name]], holders[holders["players"] == players])}
