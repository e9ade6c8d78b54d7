"""What a study played, and the notices about it, as every report states them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import pandas as pd

from evenhand.analysis.findings.endings import FREQUENT_ENDING, FrequentEnding, frequent_endings
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE, Estimate, fair_band
from evenhand.reports.common.numbers import percent, roughly
from evenhand.reports.common.rule_changes import changes_tables, rules_text
from evenhand.reports.common.wording import at_players
from evenhand.reports.render.document import Command, Section
from evenhand.sim.base.names import counted, label, plain, plural
from evenhand.sim.game import GameSpec
from evenhand.sim.game.experiments import Reading
from evenhand.sim.scenarios.bots import STANDARD, Bot, teaches_itself
from evenhand.sim.scenarios.scenario import Scenario

RANDOM_BOTS_WARNING = (
    "These bots play at random, so the findings may not hold for anyone who tries to win."
)


def fixed_text(scenario: Scenario) -> str:
    fixed = (*scenario.deal, *scenario.gifts)
    return ", ".join(label(item) + (f" in seat {seat}" if seat else "") for item, seat in fixed)


def conditions(scenarios: list[Scenario], with_bots: bool = True) -> str:
    """The bots, seed, rules and fixed deal that it takes to play the same games again."""
    changes = rules_text(scenarios[0].rules, 4)
    bots = " and ".join(dict.fromkeys(scenario.bots_label for scenario in scenarios))
    seeds = ", ".join(dict.fromkeys(str(scenario.seed) for scenario in scenarios))
    fixed = fixed_text(scenarios[0])
    parts = [
        f"bots: {bots}" if with_bots else "",
        f"seed {seeds}",
        f"rules changed: {changes}" if changes else "published rules",
        f"always dealt: {fixed}" if fixed else "",
    ]
    return "; ".join(filter(None, parts)) + "."


def precision_notices(asked: float | None, reached: float) -> list[str]:
    if asked is None or reached <= asked:
        return []
    return [
        f"The limit on games came first: intervals are ±{100 * reached:.2f} percentage points, "
        f"not the ±{100 * asked:g} asked for."
    ]


def stale_notices(bots: Iterable[Bot], scenarios: Sequence[Scenario]) -> list[str]:
    """A notice for each learned bot that has not learned these rules or table sizes."""
    return [
        f"{bot.name} has not learned these rules at {at_players(sizes)}, and may play them badly. "
        "`evenhand bots learn --from` teaches it."
        for bot in {bot.name: bot for bot in bots}.values()
        if (sizes := [s.players for s in scenarios if bot.is_stale(s.rules, s.players)])
    ]


def weak_bot_warning(bot: str, share: Estimate, players: int) -> str:
    """The warning for a bot whose win `share` among random bots is not clearly above fair."""
    return (
        f"{bot} does not clearly beat random play: alone among random bots it wins "
        f"{roughly(share)}, where {percent(1 / players)} is a fair share. Either it "
        "plays badly, and the findings may not hold for people, or the game's choices hardly "
        "matter."
    )


def _taught_notices(scenario: Scenario) -> list[str]:
    game = scenario.game
    return [
        f"{game.title} has no script, so its bot ({STANDARD}) taught itself, in "
        f"{counted(bot.network_at(scenario.players).history.games, 'game')}. It is kept until the "
        "game changes."
        for bot in scenario.bots[:1]
        if bot.name == STANDARD and bot.networks and teaches_itself(game)
    ]


def unadapted_notices(scenarios: Sequence[Scenario], what: str) -> list[str]:
    """A notice for each learning bot that has not adapted to `what`, the changed rules."""
    names = dict.fromkeys(bot.name for bot in scenarios[0].bots if bot.networks or bot.is_untrained)
    return [f"{name} has not adapted to {what}." for name in names]


def one_level_notices(scenario: Scenario) -> list[str]:
    """A notice for verdicts on picks that only one level of play has tested."""
    game, noun = scenario.game, plain(plural(scenario.game.rules.picked))
    if not all(bot.networks for bot in scenario.bots):
        return [
            f"The verdicts on {noun} were not tested with strong play; --bots expert does that."
        ]
    if game.bots.scripts:
        return [f"The verdicts on {noun} were not tested with everyday play."]
    return []


def _ending_notice(game: GameSpec, found: FrequentEnding) -> str:
    if found.share >= FREQUENT_ENDING:
        games = f"{percent(found.share)} of games"
    else:
        games = f"{found.count:,} of {found.games:,} games"
    also = f" (also at {at_players(found.also_at)})" if found.also_at else ""
    return (
        f"In {games} at {found.players} players, {game.logs.endings[found.ending]}{also}. These "
        "games are scored and counted like the rest."
    )


@dataclass(frozen=True)
class StudyInfo:
    # The main bots' scenario at each table size.
    scenarios: list[Scenario]
    games: int
    tolerance: float = DEFAULT_TOLERANCE
    notices: list[str] = field(default_factory=list)
    # The command line that gives the same report.
    command: list[str] = field(default_factory=list)
    # What the changed rules are called.
    draft: str = ""
    # Warnings that come before all other notices.
    warnings: list[str] = field(default_factory=list)
    # The table size to quote, if not the usual one.
    quoted: int | None = None

    def at(self, players: int) -> "StudyInfo":
        return replace(self, quoted=players)

    @property
    def game(self) -> GameSpec:
        return self.scenarios[0].game

    @property
    def players(self) -> list[int]:
        return sorted({scenario.players for scenario in self.scenarios})

    @property
    def main_players(self) -> int:
        """The table size that sentences quote."""
        usual = self.quoted or self.game.rules.usual_players
        return min(self.players, key=lambda count: abs(count - usual))

    @property
    def several_sizes(self) -> bool:
        return len(self.players) > 1

    @property
    def has_learned_bots(self) -> bool:
        """Whether every seat of the main games has a learned bot."""
        return all(bot.networks for scenario in self.scenarios for bot in scenario.bots)

    @property
    def readings(self) -> dict[str, Reading]:
        return self.game.experiments.other_readings(self.scenarios[0].rules.model)

    @property
    def band(self) -> str:
        return f"within {100 * self.tolerance:g}% of a fair share"

    def all_notices(self) -> list[str]:
        first = self.scenarios[0]
        notices = [*self.warnings, *self.game.notices, *_taught_notices(first)]
        notices += [*first.rules.notices, *self.notices]
        for _, own in groupby(self.scenarios, lambda scenario: scenario.bots):
            alike = list(own)
            notices += stale_notices(alike[0].bots, alike)
        if any(seat for _, seat in first.deal):
            dealt = plain(self.game.rules.dealt)
            notices.append(f"--deal ties a {dealt} to a seat, so their edges cannot be separated.")
        return notices

    def ending_notices(self, endings: pd.DataFrame) -> list[str]:
        return [_ending_notice(self.game, each) for each in frequent_endings(self.game, endings)]

    def fair_band(self, players: int) -> tuple[float, float]:
        return fair_band(1 / players, self.tolerance)

    def rulings(self) -> list[str]:
        return self.game.text.rulings(self.scenarios[0].rules.model)

    def one_way_of_playing(self) -> str:
        return (
            f"These figures are for {self.scenarios[0].bots_label} bots, and other players may "
            "value things otherwise. To check, run this again with other --bots."
        )

    def subtitle(self, with_bots: bool = True) -> str:
        played = f"{counted(self.games, 'game')} at {at_players(self.players)}"
        return f"{played}; {conditions(self.scenarios, with_bots)}"

    def method(self, *paragraphs: str, with_bots: bool = True) -> Section:
        changes = changes_tables("Changes from the published rules", self.scenarios[0].rules)
        terms = (
            "A win shared by k players counts 1/k for each. A percentage point (pp) is a step of "
            "win rate, as from 25% to 26%; VP are victory points. Intervals are 95%, and cover "
            "sampling error only: other players, or another reading of the rules, can move a "
            "result by more."
        )
        text = [self.subtitle(with_bots), *paragraphs, terms, *self.rulings()]
        again = [Command("To reproduce this report", self.command)] if self.command else []
        return Section("Method", text, text_tables=changes, commands=again, anchor="method")
