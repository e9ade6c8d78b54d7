"""What a balance study plays, and the tables that come of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from evenhand.analysis.halfway import halfway_sums, halfway_tables
from evenhand.analysis.ladder import lone_verdict, strength_table
from evenhand.analysis.panel import with_panel, with_readings
from evenhand.analysis.pricing import VP_STEPS, Curve, effects, gains_by_vp
from evenhand.analysis.sums import Sums
from evenhand.analysis.tables import Tables, label_rows, report_tables, stack, win_tables
from evenhand.sim.bots.loading import STANDARD, Bot, bot_names, distinct, load_bot
from evenhand.sim.driver.experiments import halfway
from evenhand.sim.driver.playing import play_games
from evenhand.sim.driver.runner import cost_of
from evenhand.sim.rules.ruleset import change_rules
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared import price_lab
from evenhand.studies.shared.matches import alone
from evenhand.studies.shared.workbench import (
    Batch,
    Workbench,
    batch_of,
    play_for_report,
    play_for_wins,
)

# Each side experiment plays a part of the main games, so that all scale together.
_LONE_BOT, _HALFWAY, _CURVE, _GRANT = 0.1, 0.1, 0.04, 0.15
# Another bot of the panel, or another reading: over all the game's table sizes, and at any one.
_OTHER_TABLES, _MOST_AT_ONE = 1.2, 0.5
# Searching bots play as long as scripted ones would take over so many times the main games.
_SEARCH_TABLE, _LONE_SEARCH = 60, 15
# --thorough searches this much less than `search`, whose games would be too few to judge by.
_SEARCH_DIVISOR = 8
# But no less than this: on a smaller budget search seldom departs from its script.
_LEAST_BUDGET = 100
# A VP curve gets this many games if the main games do. On fewer than the least, it prices nothing.
_CURVE_GAMES, _LEAST_CURVE_GAMES = 200, 100
_PILOT_GAMES = 200


class _Part(NamedTuple):
    """Parts of one `group` have tables of the same names, which are stacked."""

    group: str
    batch: Batch
    tables: Callable[[Sums], Tables]


def _play_halfway(scenario: Scenario, games: range) -> Sums:
    return halfway_sums(*halfway(scenario, games))


def _share_of(games: int, share: float) -> int:
    return max(1, round(games * share))


def _searches(scenario: Scenario) -> bool:
    return any(bot.budget for bot in scenario.bots)


@dataclass
class BalancePlan:
    mains: list[Scenario]
    # The table size that sentences quote.
    usual: Scenario
    panel: list[Bot]
    games: int
    tolerance: float
    thorough: bool
    # By table size and timing, as their games come in.
    _curves: dict[tuple[object, object], Curve] = field(default_factory=dict, init=False)

    def _bot(self, name: str) -> Bot:
        return load_bot(self.usual.game, name)

    def _scripted(self, main: Scenario) -> Scenario:
        """Searching bots are too slow for experiments with many branches."""
        return replace(main, bots=[self._bot(STANDARD)]) if _searches(main) else main

    def _slowness(self, scenario: Scenario) -> float:
        return cost_of(scenario) / cost_of(self._scripted(scenario))

    def _scripted_games(self, share: float) -> int:
        """Where `standard` stands in for slow bots, it plays for as long as they would."""
        affordable = min(self.usual.game.usual_games, int(self.games * self._slowness(self.usual)))
        return _share_of(max(self.games, affordable), share)

    def _searcher(self) -> Bot:
        budget = max(_LEAST_BUDGET, self.usual.game.search_budget // _SEARCH_DIVISOR)
        return self._bot(f"search:{budget}")

    def _wins(self, group: str, scenario: Scenario, games: int, **columns: str) -> _Part:
        def tables(sums: Sums) -> Tables:
            plain = win_tables(scenario, sums, self.tolerance)
            return {name: table.assign(**columns) for name, table in plain.items()}

        return _Part(group, batch_of(play_for_wins, scenario, games), tables)

    def _other_tables(self, main: Scenario) -> Iterator[_Part]:
        share = min(_MOST_AT_ONE, _OTHER_TABLES / len(main.game.player_counts))
        adds_search = self.thorough and main is self.usual and not _searches(main)
        for bot in distinct(self.panel + [self._searcher()] * adds_search):
            scenario = replace(main, bots=[bot])
            own = _SEARCH_TABLE / self._slowness(scenario) if bot.budget else share
            yield self._wins("panel", scenario, self._scripted_games(min(own, share)))
        for name, reading in main.game.other_readings(main.rules.model).items():
            read = change_rules(main.rules, set=reading.changes)
            scenario = replace(main, rules=read, baseline=main.rules)
            yield self._wins("readings", scenario, _share_of(self.games, share), reading=name)

    def _lone(self, name: str, scenario: Scenario, rows: int = 0, **columns: str) -> _Part:
        """The first bot among the others; with a verdict, if it is one of `rows` that get one."""
        bot, rival = scenario.bots[:2]

        def tables(sums: Sums) -> Tables:
            if rows:
                table = lone_verdict(scenario, sums, self.tolerance, rows)
            else:
                table = strength_table(scenario, sums, [bot.name])
            return {name: table.assign(against=rival.name, **columns)}

        games = self._scripted_games(min(_LONE_BOT, _LONE_SEARCH / self._slowness(scenario)))
        return _Part("side", batch_of(play_for_wins, scenario, games), tables)

    def _lone_bots(self, main: Scenario) -> Iterator[_Part]:
        game, standard, bots = main.game, self._bot(STANDARD), self._scripted(main).bots
        rival = bots[0] if len(bots) == 1 else standard
        styles = [bot for bot in self.panel if not bot.budget and bot.name != rival.name]
        for bot in styles:
            yield self._lone("styles", alone(main, bot, rival), len(styles))
        for name, part in game.neglects.items():
            bot = replace(
                rival, name=f"{rival.name}+{name}", restrictions=[*rival.restrictions, name]
            )
            yield self._lone("neglects", alone(main, bot, rival), len(game.neglects), ignores=part)
        novice = self._bot("novice" if "novice" in bot_names(game) else "random")
        yield self._lone("skill", alone(main, novice, standard))
        yield self._lone("skill", alone(main, standard, novice))
        if self.thorough and main is self.usual:
            yield self._lone("skill", alone(main, self._searcher(), standard))

    def _curve(self, main: Scenario, timing: str, turn: int) -> Iterator[_Part]:
        scenario = self._scripted(main)
        games = max(self._scripted_games(_CURVE), min(_CURVE_GAMES, self._scripted_games(1)))

        def tables(sums: Sums) -> Tables:
            self._curves[main.players, timing] = Curve.through(sums)
            rows = label_rows(gains_by_vp(sums), scenario, "vp")
            return {"vp": rows.assign(timing=timing, turn=turn)}

        if games >= _LEAST_CURVE_GAMES:
            job = partial(price_lab.play_curve, turn=turn)
            yield _Part("side", batch_of(job, scenario, games, len(VP_STEPS)), tables)

    @cached_property
    def _grant_turns(self) -> dict[str, int]:
        scenario = self._scripted(self.usual)
        turns = play_games(scenario, range(_PILOT_GAMES)).games["turns"].mean()
        return price_lab.grant_turns(scenario, turns)

    def _grants(self) -> Iterator[_Part]:
        scenario, game = self._scripted(self.usual), self.usual.game

        def tables(item: str, timing: str, sums: Sums) -> Tables:
            gain = effects(sums, ["gain"]).rename({"gain": item})
            return {"picked": price_lab.pick_rows(scenario, gain, "grant", timing)}

        items = game.in_the_box(scenario.rules.model)
        for timing, turn in self._grant_turns.items():
            for curve in self._curve(self.usual, timing, turn) if items else ():
                yield curve
                for item in items:
                    job = partial(price_lab.play_grant, turn=turn, item=item, vp=0)
                    batch = batch_of(job, scenario, self._scripted_games(_GRANT), 2)
                    yield _Part("side", batch, partial(tables, item, timing))

    def _parts(self) -> Iterator[_Part]:
        for main in self.mains:
            tables = partial(report_tables, main, tolerance=self.tolerance)
            yield _Part("main", batch_of(play_for_report, main, self.games), tables)
            yield from self._other_tables(main)
            yield from self._lone_bots(main)
            yield from self._curve(main, "start", 1)
            led = batch_of(_play_halfway, main, _share_of(self.games, _HALFWAY), 1.5)
            yield _Part("side", led, partial(halfway_tables, main))
        yield from self._grants()

    def play(self, bench: Workbench) -> Tables:
        parts = list(self._parts())
        batches = [part.batch for part in parts]
        groups: dict[str, list[Tables]] = {"main": [], "panel": [], "readings": [], "side": []}
        with bench.task("Playing", sum(batch.games * batch.work_each for batch in batches)):
            for part, sums in zip(parts, bench.all_sums(batches), strict=True):
                groups[part.group].append(part.tables(sums))
        main, panel, readings, side = map(stack, groups.values())
        tables = with_readings(with_panel(main, panel, self.tolerance), readings) | side
        return self._add_prices(tables) if "vp" in tables else tables

    def _add_prices(self, tables: Tables) -> Tables:
        curves = self._curves
        priced = stack(
            {name: curves[players, "start"].price_shares(own)}
            for name in ("dealt", "seats", "styles", "neglects", "skill")
            if name in tables
            for players, own in tables[name].groupby("players")
        )
        if (name := "picked") in tables:
            players, holders = self.usual.players, tables["picked_holders"]
            by_timing = tables[name].groupby("timing", sort=False)
            priced[name] = price_lab.beside_holders(
                [curves[players, timing].price(own) for timing, own in by_timing],
                holders[holders["players"] == players],
            )
        return tables | priced
