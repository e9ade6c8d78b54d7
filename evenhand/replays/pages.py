"""A played game as a page to step through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from evenhand.analysis.game_filter import first_games, matching_games
from evenhand.execution.executor import Executor
from evenhand.replays.game_search import wanted_games
from evenhand.replays.played_game import PlayedGame, advising_bot, find_adviser
from evenhand.reports import replay as replay_report
from evenhand.reports.render.document import Document
from evenhand.reports.replay import game_page
from evenhand.sim.driver.evaluation import Evaluator
from evenhand.sim.driver.runner import chunk_size
from evenhand.sim.runs.logs import Chunk, play_outcomes
from evenhand.sim.scenarios.bots import Bot
from evenhand.sim.scenarios.scenario import Scenario

_GAMES_LOOKED_AT = 2000


def page_of(
    played: PlayedGame,
    replay: Document,
    adviser: Evaluator | None,
    reasons: Mapping[int, list[str]],
    back: str = "",
) -> bytes:
    """The game's HTML page. `replay` is its text, and `reasons` has further lines by step."""
    scenario, ends = played.scenario, played.turn_ends()
    view = scenario.game.text.views(scenario.rules.model, scenario.players)
    frames = [game_page.Frame(-1, ["The table is set."], view(played.steps[0].before, None), None)]
    for number, (step, lines) in enumerate(zip(played.steps, played.lines, strict=True)):
        said = [text for _, text in lines] + reasons.get(number, [])
        if said or number in ends:
            mover, turn = int(step.before["seat"]), int(step.before["turn"])
            frames.append(game_page.Frame(number, said, view(step.after, None), mover, turn))
    seats = played.seats()
    names = replay_report.seat_names(scenario, seats)
    if played.is_over:
        frames[-1] = game_page.with_final_scores(frames[-1], names, seats["score"].tolist())
    course = game_page.Course(
        ends,
        [int(played.steps[end].before["turn"]) for end in ends],
        played.chances(adviser, ends) if adviser else played.scores(ends),
        adviser.name if adviser else None,
    )
    sheet = replay_report.score_sheet(scenario, seats, may_turn=False)
    return game_page.page(replay, sheet, frames, course, names, back)


@dataclass
class ExamplePages:
    """Pages for a report's example games, which are among the first of each table size."""

    executor: Executor
    scenarios: Sequence[Scenario]
    games: int
    # Bots that have been prepared for these rules.
    prepared: Sequence[Bot] = ()
    _logs: dict[int, Chunk] = field(default_factory=dict)

    def _adviser(self, scenario: Scenario) -> Evaluator | None:
        """An adviser from a learned bot that is ready, since a report does not wait for one."""
        bots = [*self.prepared, *filter(None, [advising_bot(scenario)]), *scenario.bots]
        ready = (b for b in bots if b.networks and not b.is_stale(scenario.rules, scenario.players))
        return find_adviser(self.executor, scenario, next(ready, None))

    def __call__(self, players: int, find: str, back: str) -> bytes:
        """The page of a game that matches `find`, as `--find` takes it. Empty if none does."""
        scenario = next(each for each in self.scenarios if each.players == players)
        if players not in self._logs:
            games = range(min(self.games, _GAMES_LOOKED_AT, chunk_size(scenario)))
            self._logs[players] = self.executor.compiled(partial(play_outcomes, scenario, games))
        wanted = wanted_games(scenario, [find])
        found = first_games(
            wanted,
            matching_games(wanted, self._logs[players], scenario.game.rules.dealt, players),
            1,
        )
        if found.is_empty():
            return b""
        played = self.executor.compiled(
            partial(PlayedGame.of_game, scenario, found["game"][0]), "replays"
        )
        tables = {"moves": played.moves({}), "seats": played.seats()}
        replay = replay_report.document(scenario, f"game {found['game'][0]}", tables, played.ending)
        return page_of(played, replay, self._adviser(scenario), {}, back)
