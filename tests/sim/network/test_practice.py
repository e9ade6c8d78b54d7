"""Practice on varied rules: what is varied, what the network is told, and what it has then met."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evenhand.execution.executor import Executor
from evenhand.experiments.learning.training_run import Budget, TrainingRun, practice_table
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.evaluation import Evaluator
from evenhand.sim.driver.playing import Stepper, play_games
from evenhand.sim.registry import find_game
from evenhand.sim.rules.ruleset import load_rules
from evenhand.sim.scenarios.bots import Bot, load_bot
from evenhand.sim.training import self_play
from evenhand.sim.training.practice import WORK_A_VARIANT, Practice, work_a_game
from tests.authoring.making import small_game
from tests.support import scenario

GAMES = ["architects", "trajan", "trawl"]


@pytest.mark.parametrize("game", GAMES)
def test_variants_stay_in_range_and_reach_every_key_and_pick(game):
    practice = Practice([practice_table(scenario(4, game=game))], 1, 0.5)
    history, moved, given, banned = practice.history(), set(), set(), set()
    for number in range(0, 240, 24):
        played = math.ceil(number * WORK_A_VARIANT / work_a_game(practice.tables))
        (plain, *variants), shares = practice.round(played)
        assert (shares[0], sum(shares)) == pytest.approx((0.5, 1))
        assert not (plain.rules.changes() or plain.gifts)
        for table in variants:
            assert history.includes(table.rules, 4, table.bots[0].bans)
            moved |= set(table.rules.changes())
            given |= {gift.item for gift in table.gifts}
            banned |= {item for bot in table.bots for item in bot.bans}
    assert moved == {each.key for each in history.varied[0]}
    assert given == banned == set(plain.supply)


@pytest.mark.parametrize(
    ("changes", "is_met"),
    [
        ({"military_vp": 7, "end_of_game": "round", "wonders.giza.stages.5.vp": 10}, True),
        ({"players.2.seats.2.vp": 3, "tokens.science.copies": 0}, True),
        ({"military_vp": 8}, False),
        ({"face_up_tokens": 2}, False),
        ({"tokens.flat": {"copies": 1, "vp": 3}}, False),
    ],
)
def test_expert_has_met_only_rules_within_its_range(changes, is_met):
    expert = load_bot(find_game("architects"), "expert")
    assert expert.is_stale(load_rules("architects", set=changes), 2) != is_met


@pytest.mark.parametrize(
    ("changes", "is_met"),
    [
        ({"seats.1.vp": -12, "players.4.seats.4.vp": 9}, True),
        ({"seats.1.vp": -13}, False),
        ({"bonus_tiles.bread.yellow": 1}, False),
    ],
)
def test_trajans_expert_needs_no_practice_for_a_plain_head_start(changes, is_met):
    expert = load_bot(find_game("trajan"), "expert")
    assert expert.is_stale(load_rules("trajan", set=changes), 4) != is_met


@pytest.mark.parametrize("game", ["architects", "trajan"])
def test_expert_and_its_stand_ins_have_met_the_fair_edition(game):
    expert, fair = load_bot(find_game(game), "expert"), load_rules(game, with_="fair")
    for networks in (expert.networks, expert.earlier, expert.second):
        for players in find_game(game).rules.player_counts:
            assert not replace(expert, networks=networks).is_stale(fair, players)


def first_logits(table, bot):
    return Evaluator(table, bot).evaluate(Stepper(replace(table, bots=[bot]), 0).state).logits


def test_a_network_is_told_a_number_that_no_feature_shows():
    """Another wonder's last stage changes nothing that a seat sees at the start."""
    table = scenario(2, "expert", deal="wonder=giza,olympia")
    changed = table.changed({"wonders.babylon.stages.5.vp": 10})
    assert (first_logits(table, table.bots[0]) != first_logits(changed, table.bots[0])).any()


def test_adapting_starts_from_the_play_of_the_network_as_it_was():
    table = scenario(2, "expert", set={"military_vp": 9, "face_up_tokens": 2})
    practice = Practice([practice_table(table)], 1, 0.5)
    first = self_play.first_network([table], practice.history(), table.bots[0].network_at(2))
    assert np.array_equal(
        first_logits(table, Bot("first", networks=[first])), first_logits(table, table.bots[0])
    )


@pytest.mark.parametrize(
    ("game", "base"), [*((game, "standard") for game in GAMES), ("architects", "expert")]
)
def test_a_ban_keeps_a_bot_from_a_pick_while_it_has_another_move(game, base):
    table = scenario(2, base, game=game)

    def chosen(played):
        picks = play_games(played, range(300)).picks
        offers_others = picks["offer"] & (picks["offer"] - 1) != 0
        return np.bincount(picks["item"][offers_others & ~picks["blind"]], minlength=64)

    favourite = chosen(table).argmax()
    Path("ban.toml").write_text(
        f'base = "{base}"\nbans = ["{table.picked_items[favourite].upper()}"]'
    )
    assert chosen(scenario(2, "ban.toml", game=game))[favourite] == 0


def test_a_ban_on_something_unknown_is_refused(refused):
    Path("ban.toml").write_text('base = "expert"\nbans = ["sceince"]')
    assert "science" in refused("simulate architects --bots ban.toml --games 10")


def test_a_game_that_fails_on_a_variant_is_learned_as_it_is():
    parts = {"methods": 'knobs = ("share",)', "apply_move": "state.vp[seat] += move // rules.share"}
    table = scenario(2, game=small_game(components="share = 1", **parts))
    executor = Executor(table.game, 1)
    trained = TrainingRun([practice_table(table)], None, Budget(2000)).train(executor, "")
    assert trained.network.history.varied == [[]]
    with pytest.raises(InputError, match="line"):
        broken = practice_table(table.changed({"share": 0}))
        TrainingRun([broken], None, Budget(2000)).train(executor, "")
