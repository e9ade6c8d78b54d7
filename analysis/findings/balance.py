"""All that a study of balance found, worked out once from its tables."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.analysis.findings import causes, picks, starting_vp, win_shares
from evenhand.analysis.findings.finding import Finding, Pattern
from evenhand.analysis.tables import AnyTables
from evenhand.sim.game import GameSpec


@dataclass(frozen=True)
class BalanceFindings:
    game: GameSpec
    tables: AnyTables

    @cached_property
    def undecided(self) -> int:
        return win_shares.count_undecided(win_shares.share_findings(self.tables))

    @cached_property
    def problems(self) -> list[Pattern]:
        return win_shares.problems(self.tables)

    @cached_property
    def pick_problems(self) -> list[Pattern]:
        return picks.pick_problems(self.tables)

    @cached_property
    def ranked_problems(self) -> list[Pattern]:
        return starting_vp.answer(self.tables).seated

    @cached_property
    def ranked_pick_problems(self) -> list[Pattern]:
        return starting_vp.answer(self.tables).picks

    def explanation(self, finding: Finding) -> causes.Explanation | None:
        return causes.explain(self.game, self.tables, finding)
