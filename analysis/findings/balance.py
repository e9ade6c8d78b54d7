"""What a study of balance found. Each finding is worked out once, when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.analysis.findings.causes import Explanation, explanations
from evenhand.analysis.findings.finding import Finding, Pattern, count_undecided, patterns
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.robustness import Recheck, by_panel, by_reading
from evenhand.analysis.findings.starting_vp import Compensation, compensations
from evenhand.analysis.findings.strong_play import StrongPlay, strong_play
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables
from evenhand.sim.game import GameSpec


def leaders(problems: list[Pattern]) -> list[Pattern]:
    """The first problem of each kind and verdict, such as the first seat that is too weak."""
    first: dict[object, Pattern] = {}
    for problem in problems:
        first.setdefault((problem.subject.kind, problem.verdict), problem)
    return list(first.values())


def _ranked(problems: list[Pattern]) -> list[Pattern]:
    """Sort problems by severity, with the `leaders` first so that no kind is crowded out."""
    by_size = sorted(problems, key=lambda each: -each.worst.severity)
    first = leaders(by_size)
    return first + [each for each in by_size if each not in first]


@dataclass(frozen=True)
class BalanceFindings:
    """Only the win share tables are required. A finding whose tables are missing is empty."""

    game: GameSpec
    tables: AnyTables

    @cached_property
    def shares(self) -> list[Finding]:
        """The win share of every dealt item and seat, at every table size."""
        return share_findings(self.tables)

    @cached_property
    def picks(self) -> list[Finding]:
        return pick_findings(self.tables)

    @cached_property
    def undecided(self) -> int:
        return count_undecided(self.shares)

    @property
    def has_verdict(self) -> bool:
        """Whether any win share is decided. If none is, the lesser findings mean little too."""
        return self.undecided < len(self.shares)

    @cached_property
    def problems(self) -> list[Pattern]:
        """What `--check` reads: dealt items that are off and then seats, the largest first."""
        found = patterns(finding for finding in self.shares if finding.is_off)
        return sorted(found, key=lambda problem: list(Kind).index(problem.subject.kind))

    @cached_property
    def pick_problems(self) -> list[Pattern]:
        """What `--check-tokens` reads: picks that are off, the largest first."""
        return patterns(finding for finding in self.picks if finding.is_off)

    @cached_property
    def ranked_problems(self) -> list[Pattern]:
        return _ranked(self.problems)

    @cached_property
    def ranked_pick_problems(self) -> list[Pattern]:
        return _ranked(self.pick_problems)

    @cached_property
    def explanations(self) -> dict[object, Explanation | None]:
        return explanations(self.game, self.tables, [each for each in self.shares if each.is_off])

    def explanation(self, finding: Finding) -> Explanation | None:
        return self.explanations.get(finding.key)

    @cached_property
    def compensations(self) -> list[Compensation]:
        return compensations(self.tables, self.shares)

    @cached_property
    def panel(self) -> Recheck | None:
        return by_panel(self.tables, self.shares)

    @cached_property
    def readings(self) -> dict[str, Recheck]:
        return by_reading(self.tables, self.shares)

    @cached_property
    def strong_play(self) -> StrongPlay | None:
        return strong_play(self.tables, self.panel.contrasts) if self.panel else None
