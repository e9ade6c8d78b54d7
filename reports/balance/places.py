"""What every subject's place has: its verdicts in a line, its problems, and their fixes."""

from collections.abc import Callable, Mapping

from evenhand.analysis.findings.answer import Levels
from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding, Pattern, patterns
from evenhand.analysis.stats.intervals import FAIR, OFF, UNDECIDED, Verdict
from evenhand.analysis.subjects import Kind
from evenhand.reports.common.remedies import remedy_text
from evenhand.reports.common.wording import at_players
from evenhand.reports.render.document import Command

# A subject's results, by table size.
BySize = Mapping[int, Levels]
# By kind and name, a command that shows a subject in a game. Other examples have a `None` kind.
Examples = Mapping[tuple[Kind | None, object], Command]


def _verdict(levels: Levels) -> Verdict | None:
    """Both levels' verdict; or that of everyday play, if only that was run."""
    return levels.verdict if levels.strong else levels.everyday.verdict


def status_of(own: BySize) -> str:
    said = []
    for verdict in (*OFF, FAIR, UNDECIDED):
        if sizes := [players for players, each in own.items() if _verdict(each) == verdict]:
            said.append(f"{'too ' if verdict in OFF else ''}{verdict} at {at_players(sizes)}")
    return "; ".join(said) or "no verdict"


def problem_sentences(own: BySize, describe: Callable[[Pattern], str]) -> list[str]:
    """The subject's problems in everyday play, and then those that only strong play has."""

    def by_number(findings: list[Finding]) -> list[Pattern]:
        """Within a seat's own place, it is never "the last seat"."""
        return patterns(each.by_number() for each in findings if each.is_off)

    only_strong = [each.strong for each in own.values() if each.strong and not each.everyday.is_off]
    said = list(map(describe, by_number([each.everyday for each in own.values()])))
    return said + [f"In strong play: {describe(each)}" for each in by_number(only_strong)]


def fix_sentences(findings: BalanceFindings, own: BySize) -> list[str]:
    problems = [findings.problem_with(e.everyday) for e in own.values() if e.verdict in OFF]
    remedies = ((problem, findings.remedy(problem)) for problem in problems)
    return [remedy_text(findings.game, problem, remedy) for problem, remedy in remedies if remedy]


def example_of(examples: Examples, kind: Kind, name: object) -> list[Command]:
    return [examples[kind, name]] if (kind, name) in examples else []
