"""For each problem of a balance study, find the smallest fix, and confirm it on fresh games.

A fix is for one problem at one table size. It edits the subject's own numbers, or a rule switch.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.findings.problems import Outcome, Problem
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.stats.looks import Looks
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Numbers, Sums
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.analysis.tables import Tables, stack, tables_where
from evenhand.analysis.tables.balance import win_tables
from evenhand.analysis.tuning.goals import Goal, table_of
from evenhand.analysis.tuning.objective import Patch, turned
from evenhand.analysis.tuning.remedies import (
    edits_of,
    games_to_confirm,
    is_surely_fixed,
    outcome_of,
    remedy_tables,
)
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import Sequential, play_in_rounds
from evenhand.experiments.cards.tuning import CardTuner, cost_keys
from evenhand.experiments.jobs import play_for_wins
from evenhand.experiments.tuning.cancelling import cancelling_change, is_own
from evenhand.experiments.tuning.exploring import Explorer
from evenhand.experiments.tuning.patches import Patches, under
from evenhand.experiments.tuning.trials import Sample, Trials
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.names import plural
from evenhand.sim.rules.knobs import Knob, knobs_of
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.scenarios.bots import EXPERT, Bot
from evenhand.sim.scenarios.scenario import Fixed, Scenario
from evenhand.sim.schema.keys import dotted, split_key, typed_key

# The search is scaled to `_SHARE` of the study's games, or to `_ENOUGH` if that is more. Each round
# tries a patch on a share of those, the second at both levels of play. A confirmation plays at most
# a share of the study's games.
_SHARE, _ENOUGH, _ROUNDS, _MOST_TO_CONFIRM = 0.05, 2000, (0.25, 0.5), 0.5
# The most numbers of one item that are tried, and that one fix edits.
_MOST_KNOBS, _MOST_EDITS = 5, 2
_FRESH = "confirming a fix"


def _subjects(problem: Problem, tables: Tables) -> list[Finding]:
    found = findings_in(tables[table_of(problem.kind)], problem.kind)
    return [each for each in found if problem.kind is Kind.SEAT or problem.has(each)]


@dataclass
class RemedySearch:
    executor: Executor
    # The main bots' table at each size, and the bot of strong play if that is another.
    mains: Sequence[Scenario]
    strong: Bot | None
    findings: BalanceFindings
    games: int
    tolerance: float
    looks: Looks

    def __post_init__(self) -> None:
        self._game, self._rules = self.mains[0].game, self.mains[0].rules
        self._trials = Trials(self.executor, self.tolerance, self.mains[0].bots_label)
        self._known_knobs: dict[tuple[str, int], list[Knob]] = {}

    def _levels(self, players: int) -> list[Scenario]:
        (main,) = (each for each in self.mains if each.players == players)
        return [main, replace(main, bots=[self.strong])] if self.strong else [main]

    def _knobs(self, patterns: Sequence[str], players: int) -> list[Knob]:
        known = self._known_knobs
        for pattern in patterns:
            if (pattern, players) not in known:
                known[pattern, players] = []
                with suppress(InputError):  # it covers nothing that can be edited
                    known[pattern, players] = knobs_of(self._rules, pattern, None, players)
        return [knob for pattern in patterns for knob in known[pattern, players]]

    def _knobs_for(self, problem: Problem) -> list[Knob]:
        """An item's own knobs are those that the game names, or else any of its numbers."""
        spec, players, name = self._game.experiments, problem.players, problem.name
        if problem.kind is Kind.PICKED:
            tables = spec.keys_of(self._rules.model, name)
            own, switches = self._knobs(list(map(typed_key, tables)), players), []
        else:
            switches = self._knobs(spec.switches, players)
            if problem.kind is Kind.SEAT:
                return self._knobs(["seats.*.vp"], players) + switches
            own = [k for k in self._knobs(spec.knobs, players) if is_own(k, Kind.DEALT, name)]
            table = typed_key(dotted([plural(self._game.rules.dealt), name]))
            own = own or self._knobs([table], players)
        own = [knob for knob in own if split_key(knob.key)[-1] != "copies"]
        return sorted(own, key=lambda knob: not knob.is_vp)[:_MOST_KNOBS] + switches

    def _baseline(self, kinds: Sequence[Kind], sizes: Sequence[int]) -> Tables:
        """The study's own results at these sizes, at both levels of play."""
        tables, parts = self.findings.tables, []
        for name in map(table_of, kinds):
            parts.append({name: tables[name]})
            strong = f"{EXPERT}_{name}" if name == VERDICTS else f"panel_{name}"
            if self.strong and strong in tables:
                parts.append(tables_where({name: tables[strong]}, bots=self.strong.name))
        return {name: t[t["players"].isin(sizes)] for name, t in stack(parts).items()}

    def _by_edge(self, problem: Problem, patches: Patches, own: Sequence[int]) -> Patch:
        """A first try, which takes away the edges in VP. It is all that a very large lead needs."""
        if problem.kind is Kind.SEAT:
            found = (c.vp for c in self.findings.compensations if c.players == problem.players)
            edges = {str(seat): -vp for seat, vp in enumerate(next(found, []), 1)}
        else:
            edges = {problem.name: np.nan_to_num(problem.worst.vp.value)}
        changes = {}
        for name, vp in edges.items():
            knobs = ((at, patches.knobs[at]) for at in own)
            for at, knob in [(at, k) for at, k in knobs if is_own(k, problem.kind, name)][:1]:
                changes[at] = cancelling_change(knob, vp) if knob.is_vp else 0
        return turned(patches.nothing, changes)

    def _best(self, explorer: Explorer, problem: Problem, own: Sequence[int]) -> Patch | None:
        """The best patch for the problem. A switch moves everything, so it must help in all."""
        labels, patches = explorer.goal.labels, explorer.patches
        at_size = np.asarray(labels["players"] == problem.players)
        cells: Numbers = at_size & np.asarray(labels["kind"] == problem.kind.value)
        if problem.kind is not Kind.SEAT:
            cells = cells & np.asarray(labels["name"] == problem.name)
        most = problem.players if problem.kind is Kind.SEAT else _MOST_EDITS
        before = explorer.unfairness(patches.nothing, at_size)
        for patch in explorer.promising(own, most, cells):
            if not patches.has_switch(patch) or explorer.unfairness(patch, at_size) < before:
                return patch
        return None

    def _explorer(self, problems: Sequence[Problem], knobs: Sequence[Knob]) -> Explorer:
        sizes = list(dict.fromkeys(problem.players for problem in problems))
        kinds = [Kind.PICKED] if problems[0].kind is Kind.PICKED else seated_in(self._game)
        patches = Patches([self._levels(players)[0] for players in sizes], knobs)
        baseline, games = self._baseline(kinds, sizes), side_games(self.games, _SHARE, _ENOUGH)
        goal = Goal.of(baseline, kinds, self.tolerance)
        return Explorer(self._trials, patches, goal, baseline, games)

    def _search(self, problems: Sequence[Problem]) -> list[dict[str, object]]:
        """The settings that should fix each of these problems, of picks or else of win shares."""
        wanted = {problem: self._knobs_for(problem) for problem in problems}
        if not (knobs := list(dict.fromkeys(knob for own in wanted.values() for knob in own))):
            return [{} for _ in problems]
        explorer = self._explorer(problems, knobs)
        patches = explorer.patches
        places = {problem: list(map(knobs.index, own)) for problem, own in wanted.items() if own}
        for main in patches.scenarios:
            at_size = [own for problem, own in places.items() if problem.players == main.players]
            explorer.probe([main], set().union(*at_size))
        liked = {problem: self._by_edge(problem, patches, own) for problem, own in places.items()}
        for levels, share in enumerate(_ROUNDS, 1):
            tries = [
                (patch, self._levels(problem.players)[:levels])
                for problem, patch in liked.items()
                if any(patch) and patches.is_valid(patch)
            ]
            explorer.try_out(tries, explorer.games * share)
            liked = {
                p: self._best(explorer, p, own) or patches.nothing for p, own in places.items()
            }
        return [patches.edits(liked.get(problem, patches.nothing)) for problem in problems]

    def _batch(self, problem: Problem, table: Scenario) -> Batch:
        """An item with one copy is dealt in every game, so that no game is wasted."""
        games, supply = games_to_confirm(table.players, self.tolerance), table.dealt_supply
        if problem.kind is Kind.DEALT and supply[problem.name] == 1 and not table.deal:
            table = replace(table, deal=[Fixed(problem.name)])
        elif problem.kind is Kind.DEALT:
            games = max(games, games * supply.total() // (table.players * supply[problem.name]))
        return Batch(
            _FRESH, play_for_wins, table, min(games, round(self.games * _MOST_TO_CONFIRM) or 1)
        )

    def _shares(self, problem: Problem, batch: Batch, sums: Sums) -> list[Finding]:
        return _subjects(problem, win_tables(batch.scenario, sums, self.tolerance))

    def _is_open(self, problem: Problem, batch: Batch, sums: Sums) -> bool:
        return not is_surely_fixed(problem, self._shares(problem, batch, sums), self.tolerance)

    def _afresh(self, fixes: Mapping[Problem, Rules]) -> dict[Problem, list[Finding]]:
        """Each problem's subjects under its rules, at both levels of play."""
        found, tests = {problem: list[Finding]() for problem in fixes}, []
        for problem, rules in fixes.items():
            bases = self._levels(problem.players)
            if problem.kind is Kind.PICKED:
                sample = Sample(_FRESH, self.games)
                found[problem] = _subjects(problem, self._trials.worth(bases, rules, sample))
            else:
                tests += [(problem, self._batch(problem, under(base, rules))) for base in bases]
        every = [Sequential(batch, partial(self._is_open, own, batch)) for own, batch in tests]
        played = play_in_rounds(self.executor, "", every, self.looks)
        for (problem, batch), sums in zip(tests, played, strict=True):
            found[problem] += self._shares(problem, batch, sums)
        return found

    def _confirmed(self, problems: Sequence[Problem]) -> Iterator[Tables]:
        settings = dict(zip(problems, self._search(problems), strict=True))
        after = self._afresh(
            {
                problem: change_rules(self._rules, set=own)
                for problem, own in settings.items()
                if own
            }
        )
        for problem, own in settings.items():
            if own:
                outcome = outcome_of(problem, after[problem], self.tolerance)
                yield remedy_tables(problem, outcome, edits_of(self._rules, own), after[problem])
            else:
                has_knobs = self._knobs_for(problem)
                yield remedy_tables(problem, Outcome.NONE if has_knobs else Outcome.NOTHING_TO_EDIT)

    def _for_card(self, problem: Problem) -> Tables:
        levels = self._levels(problem.players)
        table = levels[0 if self.findings.is_everyday(problem.worst) else -1]
        tuner = CardTuner(self.executor, [table], cost_keys([table]), self.games, self.tolerance)
        return tuner.remedy(problem)

    def tables(self, problems: Sequence[Problem]) -> Tables:
        cards = [each for each in problems if each.is_card]
        tokens = [each for each in problems if each.kind is Kind.PICKED and not each.is_card]
        shares = [each for each in problems if each.kind is not Kind.PICKED]
        parts: list[Tables] = []
        with self.executor.task("Looking for fixes"):
            for alike in filter(None, (shares, tokens)):
                parts += self._confirmed(alike)
            parts += map(self._for_card, cards)
        return stack(parts)
