"""What a balance study plays, and the tables that come of it.

A topic is a `Part`: a batch, and a function from its sums to tables. `_parts` lists them all.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.pricing.edges import VP_COLUMNS, Holder, with_edges
from evenhand.analysis.pricing.pick_verdicts import VERDICTS, token_needs, verdict_table, with_needs
from evenhand.analysis.stats.looks import AT_ONCE, Look, Looks, look_of
from evenhand.analysis.stats.stopping import side_games
from evenhand.analysis.stats.sums import Sums
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import Tables, stack, tables_where
from evenhand.analysis.tables.balance import report_tables, win_tables
from evenhand.analysis.tables.bots import lone_verdict, strength_table
from evenhand.analysis.tables.halfway import halfway_sums, halfway_tables
from evenhand.analysis.tables.open_verdicts import may_contradict, may_decide, needs_games
from evenhand.analysis.tables.robustness import with_panel, with_readings
from evenhand.analysis.tables.trust import TRUST, joined_trust
from evenhand.analysis.tables.win_chances import suspense_sums, suspense_tables
from evenhand.commands.balance.compensation import find_compensation
from evenhand.commands.balance.main_games import MainGames
from evenhand.commands.balance.parts import GROUPS, Part, share_of
from evenhand.commands.balance.prices import Pricer
from evenhand.execution.batches import MAIN, Batch
from evenhand.execution.executor import Executor
from evenhand.execution.rounds import play_in_rounds
from evenhand.experiments.cards.verdicts import judge_cards
from evenhand.experiments.causes import find_causes
from evenhand.experiments.checks import check_bots
from evenhand.experiments.edges import Baseline, find_edges, play_for_wins_and_leads
from evenhand.experiments.jobs import play_for_report, play_for_wins
from evenhand.experiments.matches import alone
from evenhand.experiments.pick_prices import can_price, price_batch, price_games, token_need_batch
from evenhand.experiments.strategies import find_strategies
from evenhand.experiments.tuning.remedies import RemedySearch
from evenhand.sim.driver.evaluation import evaluate_games
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.runner import cost_of
from evenhand.sim.rules.ruleset import change_rules
from evenhand.sim.scenarios.bots import EXPERT, STANDARD, Bot, bot_names, distinct, load_bot
from evenhand.sim.scenarios.scenario import Scenario

# Games for a lone bot, the halfway test and the suspense curve, as shares of the main games.
_LONE_BOT, _HALFWAY, _SUSPENSE = 0.1, 0.1, 0.01
# The share of the main games, or of a lone bot's, that is replayed for each head start tried.
_MAIN_TRIES, _LONE_TRIES = 0.05, 0.1
# A panel bot's or a reading's games, as multiples of the main games at one table size: the total
# to spread over all sizes, and the cap at any one.
_OTHER_TABLES, _MOST_AT_ONE = 1.2, 0.5
# Time limits for a table of searching bots and for a lone one, as multiples of the time that a
# scripted bot takes over the main games.
_SEARCH_TABLE, _LONE_SEARCH = 60, 15
# --thorough divides the usual search budget by this, to play enough games for a verdict.
_SEARCH_DIVISOR = 8
# The floor on that budget: with less, search seldom departs from its script.
_LEAST_BUDGET = 100
# The games of `expert`: at its own tables, as a multiple of another panel bot's; then for pricing
# picks and for watching who holds them, as shares of the main bot's.
_EXPERT_TABLES, _EXPERT_PRICES, _EXPERT_HOLDERS = 2, 0.25, 0.05
# In rounds, figures that decide no verdict are scaled to this share of the most games, or to the
# other number if that is more.
_FIGURES, _ENOUGH_FOR_FIGURES = 0.2, 20_000
_NEEDS, _LABEL = "needs", "Testing the verdict"


def _play_halfway(scenario: Scenario, games: range) -> Sums:
    return halfway_sums(*halfway(scenario, games))


def _play_suspense(scenario: Scenario, games: range) -> Sums:
    return suspense_sums(evaluate_games(scenario, games), scenario.game.learning.sharpening)


def readings_of(main: Scenario) -> dict[str, Scenario]:
    """The table under each other reading of the rules."""
    return {
        name: replace(main, rules=change_rules(main.rules, set=each.changes), baseline=main.rules)
        for name, each in main.game.experiments.other_readings(main.rules.model).items()
    }


def _searches(scenario: Scenario) -> bool:
    return any(bot.budget for bot in scenario.bots)


@dataclass
class BalancePlan:
    mains: list[Scenario]
    # The one of `mains` whose table size the report's sentences quote.
    usual: Scenario
    # The reference bot (`standard`, or its stand-in) and the panel, all prepared for these rules.
    standard: Bot
    panel: list[Bot]
    games: int
    tolerance: float
    thorough: bool
    # With several looks, `games` is only the most that a table size plays.
    looks: Looks = AT_ONCE

    def __post_init__(self) -> None:
        self._expert = next((bot for bot in self.panel if bot.name == EXPERT), None)
        self._pricer = Pricer(self._figure_games(1))
        self._experts_pricer = Pricer(self._figure_games(_EXPERT_PRICES), f"{EXPERT}_")
        self._needs_games = partial(needs_games, tolerance=self.tolerance)

    @property
    def strong_bots(self) -> list[Bot]:
        """The bot of strong play, if it is in the panel."""
        return [self._expert] if self._expert else []

    def _bot(self, name: str) -> Bot:
        return self.standard if name == STANDARD else load_bot(self.usual.game, name)

    def _scripted(self, main: Scenario) -> Scenario:
        """`main`, with `standard` in place of searching bots, which experiments cannot afford."""
        return replace(main, bots=[self._bot(STANDARD)]) if _searches(main) else main

    def _slowness(self, scenario: Scenario) -> float:
        return cost_of(scenario) / cost_of(self._scripted(scenario))

    def _scripted_games(self, share: float) -> int:
        """A `share` of the main games; more if `standard` stands in for slower bots."""
        as_long = int(self.games * self._slowness(self.usual))
        affordable = min(self.usual.game.scale.usual_games, as_long)
        return share_of(max(self.games, affordable), share)

    def _for_figures(self, games: int) -> int:
        return side_games(games, _FIGURES, _ENOUGH_FOR_FIGURES) if self.looks[1:] else games

    def _figure_games(self, share: float) -> int:
        """As `_scripted_games`, for figures that decide no verdict."""
        return share_of(self._for_figures(self._scripted_games(1)), share)

    def _searcher(self) -> Bot:
        budget = max(_LEAST_BUDGET, self.usual.game.bots.search_budget // _SEARCH_DIVISOR)
        search = self._bot(f"search:{budget}")
        return replace(search, networks=self.standard.networks)

    def _wins(
        self,
        group: str,
        scenario: Scenario,
        games: int,
        goes_on: Callable[[Tables, Look], bool],
        **columns: str,
    ) -> Part:
        def tables(sums: Sums) -> Tables:
            plain = win_tables(scenario, sums, self.tolerance)
            return {name: table.assign(**columns) for name, table in plain.items()}

        return Part(Batch(MAIN, play_for_wins, scenario, games), tables, group, goes_on=goes_on)

    def _other_tables(self, main: Scenario, verdicts: Tables) -> Iterator[Part]:
        """Tables of other bots and readings. All but `expert` are there to test the `verdicts`."""
        differs = partial(may_contradict, verdicts, tolerance=self.tolerance)
        share = min(_MOST_AT_ONE, _OTHER_TABLES / len(main.game.rules.player_counts))
        adds_search = self.thorough and main is self.usual and not _searches(main)
        for bot in distinct([*self.panel, self._searcher()] if adds_search else self.panel):
            scenario = replace(main, bots=[bot])
            own = min(share, _SEARCH_TABLE / self._slowness(scenario)) if bot.budget else share
            if bot == self._expert:  # a small table needs fewer games to be judged as closely
                own = min(_MOST_AT_ONE, own * _EXPERT_TABLES) * (1 - 1 / main.players)
            goes_on = self._needs_games if bot == self._expert else differs
            yield self._wins("panel", scenario, self._scripted_games(own), goes_on)
        for name, scenario in readings_of(main).items():
            yield self._wins(
                "readings", scenario, share_of(self.games, share), differs, reading=name
            )

    def _lone(self, name: str, scenario: Scenario, rows: int = 0, **columns: str) -> Part:
        """A part that measures the scenario's first bot, alone among the others.

        `rows` is the number of bots that are judged together, which widens the verdict's interval.
        With 0, the bot gets a win share but no verdict.
        """
        bot, rival = scenario.bots[:2]

        def tables(sums: Sums) -> Tables:
            if rows:
                table = lone_verdict(scenario, sums, self.tolerance, rows)
            else:
                table = strength_table(scenario, sums, [bot.name])
            return {name: table.assign(against=rival.name, **columns)}

        share = min(_LONE_BOT, _LONE_SEARCH / self._slowness(scenario))
        games = self._scripted_games(share) if rows else self._figure_games(share)
        job = partial(play_for_wins_and_leads, holders=[Holder(Kind.BOT, 0)])
        goes_on = partial(may_decide, tolerance=self.tolerance) if rows else None
        return Part(Batch(MAIN, job, scenario, games), tables, has_leads=True, goes_on=goes_on)

    def _lone_bots(self, main: Scenario) -> Iterator[Part]:
        game, standard, bots = main.game, self._bot(STANDARD), self._scripted(main).bots
        rival = bots[0] if len(bots) == 1 else standard
        styles = [bot for bot in self.panel if not bot.budget and bot not in (rival, self._expert)]
        for bot in styles:
            yield self._lone("styles", alone(main, bot, rival), len(styles))
        neglects = game.bots.neglects
        for name, part in neglects.items():
            restrictions = [*rival.restrictions, name]
            bot = replace(rival, name=f"{rival.name}+{name}", restrictions=restrictions)
            yield self._lone("neglects", alone(main, bot, rival), len(neglects), ignores=part)
        novice = self._bot("novice" if "novice" in bot_names(game) else "random")
        if novice.name != standard.name:
            yield self._lone("skill", alone(main, novice, standard))
            yield self._lone("skill", alone(main, standard, novice))
        if self.thorough and main is self.usual:
            yield self._lone("skill", alone(main, self._searcher(), standard))
        if self._expert:
            yield self._lone("skill", alone(main, self._expert, standard))

    def _experts_prices(self, expert: Bot) -> Iterator[Part]:
        scenario, name = replace(self.usual, bots=[expert]), "picked_holders"

        def holders(sums: Sums) -> Tables:
            return {f"{EXPERT}_{name}": report_tables(scenario, sums, self.tolerance)[name]}

        if grants := list(self._experts_pricer.grants(scenario)):
            yield from grants
            games = self._figure_games(_EXPERT_HOLDERS)
            yield Part(Batch(MAIN, play_for_report, scenario, games), holders)

    def _learned_tables(self, main: Scenario) -> list[Scenario]:
        """A table of the learned bot that judges each seat's chances, if the study has one."""
        bots = [bot for bot in (self._expert, *main.bots) if bot and bot.networks]
        return [replace(main, bots=[replace(bot, budget=0)]) for bot in bots[:1]]

    def _suspense(self, main: Scenario) -> Iterator[Part]:
        for scenario in self._learned_tables(main):
            batch = Batch(MAIN, _play_suspense, scenario, self._figure_games(_SUSPENSE), plays=2)
            yield Part(batch, partial(suspense_tables, scenario))

    def _halfway(self, main: Scenario) -> Part:
        games = share_of(self._for_figures(self.games), _HALFWAY)
        batch = Batch(MAIN, _play_halfway, main, games, plays=1.5)
        return Part(batch, partial(halfway_tables, main))

    def _pick_verdicts(self, scenario: Scenario, group: str, share: float) -> Iterator[Part]:
        if can_price(scenario, games := price_games(self._scripted_games(share))):
            table = partial(verdict_table, scenario, games)
            batch, goes_on = price_batch(scenario, games), self._needs_games
            yield Part(batch, lambda sums: {VERDICTS: table(sums)}, group, goes_on=goes_on)
            batch = token_need_batch(scenario, self.looks[0].games(games))
            yield Part(batch, lambda sums: {_NEEDS: token_needs(scenario, sums)}, group)

    def _card_verdicts(self, executor: Executor, tables: list[Scenario]) -> Tables:
        if not self.usual.game.rules.picks_are_cards:
            return {}
        games = self._scripted_games(1)
        with executor.task("Judging the cards"):
            return stack({VERDICTS: judge_cards(executor, table, games)} for table in tables)

    def _parts(self, verdicts: Tables) -> Iterator[Part]:
        for main in self.mains:
            yield from self._other_tables(main, verdicts)
            yield from self._lone_bots(main)
            yield from self._pricer.curve(self._scripted(main), "start", 1)
            yield self._halfway(main)
            yield from self._suspense(main)
            yield from self._pick_verdicts(self._scripted(main), "main", 1)
            if self._expert:
                experts = replace(main, bots=[self._expert])
                yield from self._pick_verdicts(experts, "panel", _EXPERT_PRICES)
        yield from self._pricer.grants(self._scripted(self.usual))
        if self._expert:
            yield from self._experts_prices(self._expert)

    def _play_parts(self, executor: Executor, parts: list[Part]) -> dict[str, Tables]:
        """The tables of each group."""
        figures = [part for part in parts if not part.goes_on]
        judged = [part for part in parts if part.goes_on]
        groups: dict[str, list[Tables]] = {name: [] for name in GROUPS}
        lone_tables, baselines = [], []
        with executor.task(_LABEL, sum(part.batch.work(part.batch.games) for part in parts)):
            stopped = play_in_rounds(executor, _LABEL, [p.sequential for p in judged], self.looks)
            played = chain(stopped, executor.play_in_turn([part.batch for part in figures]))
            for part, sums in zip(judged + figures, played, strict=True):
                if part.has_leads:
                    lone_tables.append(part.tables(sums))
                    games = look_of(sums).games(part.batch.games)
                    baselines.append(Baseline(part.batch.scenario, games, sums, _LONE_TRIES))
                else:
                    groups[part.group].append(part.tables(sums))
            scenarios = [baseline.scenario for baseline in baselines]
            edges = find_edges(executor, baselines)
        groups["other"] += map(with_edges, lone_tables, scenarios, edges)
        return {group: stack(own) for group, own in groups.items()}

    def _main_edges(self, executor: Executor, main: MainGames) -> Tables:
        games = self._for_figures(self.games)
        baselines = [
            Baseline(own, games, main.sums[own.players], _MAIN_TRIES) for own in self.mains
        ]
        with executor.task("Trying head starts"):
            found = find_edges(executor, baselines)
        return stack(
            with_edges(win_tables(each.scenario, each.sums, self.tolerance), each.scenario, edges)
            for each, edges in zip(baselines, found, strict=True)
        )

    def _checked_panel(self, executor: Executor, tables: Tables) -> Tables:
        """The panel's tables, in which each learned bot's rows have had their checks."""
        tables = {name: table.copy() for name, table in tables.items()}
        checks = []
        for bot in self.panel:
            if bot.networks:
                own = tables_where(tables, bots=bot.name)
                scenarios = [replace(main, bots=[bot]) for main in self.mains]
                checked = check_bots(executor, scenarios, own, self.tolerance)
                checks.append({TRUST: checked[TRUST]})
                for name, rows in own.items():
                    tables[name].loc[rows.index] = checked[name].set_axis(rows.index)
        return tables | stack(checks)

    def _verdicts(self, executor: Executor, main: Tables, groups: dict[str, Tables]) -> Tables:
        """The main bots' tables beside those of the panel and the other readings, all checked."""
        tables = check_bots(executor, self.mains, main | groups["main"], self.tolerance)
        panel = self._checked_panel(executor, groups["panel"])
        if TRUST in panel:
            tables[TRUST] = joined_trust([tables[TRUST], panel[TRUST]])
        if VERDICTS in panel:
            tables[f"{EXPERT}_{VERDICTS}"] = panel[VERDICTS]
        return with_readings(with_panel(tables, panel, self.tolerance), groups["readings"])

    def remedies(self, executor: Executor, findings: BalanceFindings) -> Tables:
        """A fix for each problem that the report describes. Searching bots are too slow for it."""
        if not (problems := findings.to_fix) or any(map(_searches, self.mains)):
            return {}
        strong = self._expert if findings.strong else None
        search = RemedySearch(
            executor, self.mains, strong, findings, self.games, self.tolerance, self.looks
        )
        return search.tables(problems)

    def play(self, executor: Executor, main: MainGames) -> Tables:
        for scenario in self._learned_tables(self.usual):
            executor.compiled(partial(evaluate_games, scenario, range(0)), "the pacing")
        groups = self._play_parts(executor, list(self._parts(main.tables)))
        for own in groups.values():
            if _NEEDS in own:
                own[VERDICTS] = with_needs(own[VERDICTS], own.pop(_NEEDS))
        groups["main"] |= self._card_verdicts(executor, list(map(self._scripted, self.mains)))
        if self._expert:
            experts = [replace(main, bots=[self._expert]) for main in self.mains]
            groups["panel"] |= self._card_verdicts(executor, experts)
        tables = self._verdicts(executor, main.tables, groups) | groups["other"]
        for name, priced in self._main_edges(executor, main).items():
            tables[name] = tables[name].join(priced[VP_COLUMNS])
        tables |= self._pricer.beside_holders(tables) | self._experts_pricer.beside_holders(tables)
        scripted, games = list(map(self._scripted, self.mains)), self._scripted_games(1)
        tables |= find_causes(executor, scripted, tables, games)
        seats = tables["seats"]
        tables |= find_compensation(executor, scripted, seats, games, self.tolerance, self.looks)
        for table in self._learned_tables(self.usual):
            tables |= find_strategies(executor, table, games, self.tolerance)
        return tables
