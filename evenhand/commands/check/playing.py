"""Checks on how games are played and logged."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from evenhand.commands.check.sample import GameSample
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.experiments import Arm, Window, choices, grants, halfway
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.game.logs import CAPPED, POINTS
from evenhand.sim.rules.ruleset import Rules, change_rules
from evenhand.sim.runs.logs import play_chunk
from evenhand.sim.scenarios.bots import RANDOM

_MANY, _SOME, _FEW = 2000, 200, 4
_MOST_LIMITS = 40


def _games(sample: GameSample, usual: int) -> range:
    return range(max(_FEW, round(usual / max(1, sample.game.scale.cost))))


def games_end(sample: GameSample) -> None:
    """Games end at every table size, and no list is read or written out of bounds."""
    for table in sample.tables:
        games = play_chunk(table, _games(sample, _MANY)).games
        for number in games.filter(pl.col("ending").cast(str) == CAPPED)["game"].head(1):
            cause = f"in game {number}, {sample.game.logs.endings[CAPPED]}"
            hint = "; set state.over, or raise longest_game if games are that long"
            sample.require(False, cause + hint, table)


def steps_are_legal(sample: GameSample) -> None:
    """Each move is listed once, bots make listed moves, and a replay matches the logs."""
    for table in sample.tables:
        logs, stepper = play_chunk(table, range(_FEW)), Stepper(table, 0)
        for number, logged in enumerate(logs.games.select("turns", "decisions").rows()):
            stepper.begin(number)
            asked = 0
            while not stepper.state["over"]:
                moves, move = stepper.moves(), stepper.decide()
                if len(set(moves)) < len(moves):
                    raise sample.game.checks.blame("list_moves", "list_moves lists a move twice")
                sample.require(move in moves, "a bot made a move that is not listed", table)
                stepper.apply(move)
                if len(moves) > 1:
                    asked += 1
            scores = [stepper.score(seat) for seat in range(table.players)]
            same = scores == logs.seats.filter(game=number)["score"].to_list()
            same &= (stepper.state["turn"], asked) == logged
            if not same:
                looking_changes_nothing(sample)  # the usual cause
            sample.require(same, f"game {number} is replayed otherwise than it was logged", table)


def looking_changes_nothing(sample: GameSample) -> None:
    """Listing moves and choosing one change neither the state nor the rules."""
    for table, states in sample.positions:
        stepper = Stepper(table, 0)
        for state in states:
            for name, look in {"list_moves": stepper.moves, "script": stepper.decide}.items():
                stepper.packed.match["state"] = state
                look()
                for field in (f for f in state.dtype.names if not _same(state, stepper.state, f)):
                    what = "use up luck" if field.startswith("_") else f"change state.{field}"
                    raise sample.game.checks.blame(
                        name, f"{name} must not {what}", field, is_stored=True
                    )
        is_kept = stepper.packed.rules == Stepper(replace(table), 0).packed.rules
        sample.require(is_kept, "the rules were changed in play", table)


def _same(state: np.void, other: np.void, field: str) -> bool:
    return bool(np.array_equal(state[field], other[field]))


def logs_add_up(sample: GameSample) -> None:
    """In the logs each game has one win, and scores, turns and picks add up."""
    for table in sample.tables:
        games, seats, picks = play_chunk(table, _games(sample, _SOME))
        by_game = seats.group_by("game", maintain_order=True).agg(pl.sum("win_share", "turns"))
        is_behind = pl.col("score") < pl.max("score").over("game")
        sources = seats.select(pl.sum_horizontal(pl.col(f"^{POINTS}.*$"))).to_series()
        room = sample.game.logs.most_picks(table.rules.model)
        facts = {
            "an ending has no name": not games["ending"].null_count(),
            "a game's win shares are not one in all": np.allclose(by_game["win_share"], 1),
            "a winner has not the top score": not len(
                seats.filter(is_behind, pl.col("win_share") > 0)
            ),
            "the score sources do not add up to the score": (sources == seats["score"]).all(),
            "the seats' turns do not add up to the game's": (
                by_game["turns"] == games["turns"]
            ).all(),
            "a habit is not a column": set(sample.game.bots.habits) <= set(seats.columns),
            "a pick has no item": not picks["item"].null_count(),
            "nothing is ever picked": picks.is_empty() == (not table.supply),
            "a game has more than most_picks": max(picks["game"].unique_counts(), default=0)
            <= room,
        }
        for otherwise, holds in facts.items():
            sample.require(holds, otherwise, table)


def games_are_independent(sample: GameSample) -> None:
    """No game depends on those that were played before it."""
    others = [RANDOM] * (sample.usual.players - 1)
    mixed = [replace(sample.usual, bots=[bot, *others]) for bot in sample.bots]
    for table in [*sample.tables, *mixed]:
        whole = play_chunk(table, range(2 * _FEW))
        for number in range(1, 2 * _FEW):
            alone = play_chunk(table, range(number, number + 1))
            same = (a.filter(game=number).equals(b) for a, b in zip(whole, alone, strict=True))
            sample.require(all(same), f"game {number} depends on the games before it", table)


def runs_uncompiled(sample: GameSample) -> None:
    """Uncompiled, the same source plays the same games."""
    for table in sample.tables:
        if table.bots[0].networks:  # a network is not the game's source, and would take minutes
            continue
        games = range(2 if sample.game.scale.cost < _FEW else 1)
        compiled = play_games(table, games)
        plain = play_games(table, games, uncompiled=True)
        sample.require(
            all(map(np.array_equal, compiled, plain)),
            "it plays otherwise uncompiled; look for a number past 64 bits, or a fraction",
            table,
        )


def _at_limits(sample: GameSample) -> Iterator[Rules]:
    for key, value in sample.game.checks.extremes(sample.rules.to_dict())[:_MOST_LIMITS]:
        with suppress(InputError):
            yield change_rules(sample.rules, set={key: value})


def limits_hold(sample: GameSample) -> None:
    """With each number at either end of its limits, nothing is out of bounds."""
    for rules in _at_limits(sample):
        for table in sample.tables_of(rules):
            try:
                play_games(table, _games(sample, _SOME))
            except InputError as error:
                raise InputError(f"{error}; the game's `limits` allow that") from error


def experiments_run(sample: GameSample) -> None:
    """A seat can be given a head start, or anything that is picked."""
    table, games = sample.usual, _games(sample, _SOME)
    halfway(table, games)
    choices(table, Window(1, 1), games)
    for item in table.supply if sample.game.rules.can_grant else ():
        grants(table, [1, 1 + table.players], item, [Arm(True)], games)
    behind, ahead = grants(table, 1, None, [Arm(vp=vp) for vp in _lead(sample)], games).T
    sample.require(np.nansum(ahead) > np.nansum(behind), "a head start does not help to win", table)


def _lead(sample: GameSample) -> tuple[int, int]:
    lead = max(1, round(_FEW * sample.game.scale.close_margin))
    return -lead, lead
