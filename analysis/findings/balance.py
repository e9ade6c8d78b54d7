"""What a study of balance found. Each finding is worked out once, when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property

from evenhand.analysis.findings.answer import Answer, Doubt, Levels, answer_of, doubts_in, levels_of
from evenhand.analysis.findings.causes import Explanation, explanations
from evenhand.analysis.findings.finding import Finding, Pattern, count_undecided, patterns
from evenhand.analysis.findings.matchups import Matchup, clear_matchups
from evenhand.analysis.findings.picks import pick_findings
from evenhand.analysis.findings.problems import LARGEST, Problem, Remedy, problems_at, remedy_for
from evenhand.analysis.findings.robustness import Recheck, by_panel, by_reading
from evenhand.analysis.findings.starting_vp import Compensation, compensations
from evenhand.analysis.findings.strong_play import StrongPlay, strong_play
from evenhand.analysis.findings.win_shares import share_findings
from evenhand.analysis.subjects import SEATED, Kind
from evenhand.analysis.tables import AnyTables
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

# At each table size, so many problems with win shares get a fix. Picks take far more games.
_MOST_FIXED = 8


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
    # Whether the main bots are learned ones, which stand for strong play if `expert` did not play.
    mains_are_strong: bool = False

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
        """The main bots' dealt items that are off and then seats, the largest first."""
        found = patterns(finding for finding in self.shares if finding.is_off)
        return sorted(found, key=lambda problem: list(Kind).index(problem.subject.kind))

    @cached_property
    def pick_problems(self) -> list[Pattern]:
        """The main bots' picks that are off, the largest first."""
        return patterns(finding for finding in self.picks if finding.is_off)

    @cached_property
    def ranked_problems(self) -> list[Pattern]:
        return _ranked(self.problems)

    @cached_property
    def ranked_pick_problems(self) -> list[Pattern]:
        return _ranked(self.pick_problems)

    @cached_property
    def strong(self) -> list[Finding]:
        """The win shares and picks in strong play. Empty if that was not run."""
        panel = share_findings(self.tables, "panel_") if "panel_seats" in self.tables else []
        if shares := [each for each in panel if each.bots == EXPERT != self.shares[0].bots]:
            return shares + pick_findings(self.tables, f"{EXPERT}_")
        return self.shares + self.picks if self.mains_are_strong else []

    @cached_property
    def levels(self) -> list[Levels]:
        """The `shares` and then the `picks`, at both levels of play."""
        return levels_of(self.shares + self.picks, self.strong)

    @property
    def has_two_levels(self) -> bool:
        return bool(self.strong) and self.strong[0].bots != self.shares[0].bots

    def levels_at(self, players: int) -> list[Levels]:
        return [each for each in self.levels if each.everyday.players == players]

    @cached_property
    def _subjects(self) -> dict[Kind, dict[str | int, dict[int, Levels]]]:
        found: dict[Kind, dict[str | int, dict[int, Levels]]] = {kind: {} for kind in Kind}
        for each in self.levels:
            players, kind, name = each.everyday.key
            found[kind].setdefault(name, {})[players] = each
        return found

    def by_subject(self, kind: Kind) -> dict[str | int, dict[int, Levels]]:
        """The `levels` of one kind, by name and table size."""
        return self._subjects[kind]

    @cached_property
    def matchups(self) -> dict[int, dict[str, list[Matchup]]]:
        return {
            players: clear_matchups(self.tables["matchups"], players) for players in self.by_size
        }

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.levels)

    @cached_property
    def doubts(self) -> list[Doubt]:
        return doubts_in(self.tables)

    def holds_in_strong_play(self, problem: Pattern) -> bool:
        """Whether strong play gives the same verdict, at any of the problem's table sizes."""
        own = (each.strong for each in self.levels if each.everyday in problem.findings)
        return any(strong and strong.verdict == problem.verdict for strong in own)

    @cached_property
    def strong_problems(self) -> list[Pattern]:
        """The problems of strong play that everyday play has at none of their table sizes."""
        shown = {
            each.strong.key
            for each in self.levels
            if each.strong and each.strong.verdict == each.everyday.verdict
        }
        found = patterns(each for each in self.strong if each.is_off)
        return _ranked([p for p in found if not shown & {each.key for each in p.findings}])

    @cached_property
    def every_problem(self) -> list[Pattern]:
        """Those of everyday play, and then those that only strong play has."""
        return self.ranked_problems + self.ranked_pick_problems + self.strong_problems

    @cached_property
    def by_size(self) -> dict[int, list[Problem]]:
        """The problems at each table size, of either level of play, the largest first."""
        sizes = dict.fromkeys(each.players for each in self.shares)
        return {players: problems_at(self.levels, players) for players in sizes}

    def problem_with(self, finding: Finding) -> Problem:
        return next(each for each in self.by_size[finding.players] if each.has(finding))

    @cached_property
    def to_fix(self) -> list[Problem]:
        """The largest problems at each size, and any other that the report describes in full."""
        strong_picks = patterns(f for f in self.strong if f.is_off and f.subject.kind not in SEATED)
        first = [
            *leaders(self.ranked_problems),
            *leaders(self.pick_problems),
            *leaders(strong_picks),
        ]
        described = [self.problem_with(each.worst) for each in first]
        return [
            problem
            for problems in self.by_size.values()
            for place, problem in enumerate(problems)
            if place < (_MOST_FIXED if problem.kind in SEATED else LARGEST) or problem in described
        ]

    def remedy(self, problem: Problem) -> Remedy | None:
        return remedy_for(self.tables, problem)

    @cached_property
    def explanations(self) -> dict[object, Explanation | None]:
        return explanations(self.game, self.tables, [each for each in self.shares if each.is_off])

    def explanation(self, finding: Finding) -> Explanation | None:
        return self.explanations.get(finding.key)

    def is_everyday(self, finding: Finding) -> bool:
        return not self.has_two_levels or finding.bots != EXPERT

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
