"""Search, `check` and `play` know what a seat does, and no more."""

import io
from itertools import accumulate

import numpy as np
import pytest

import evenhand
from evenhand.sim.authoring.uncompiled_game import UncompiledGame
from evenhand.sim.base.errors import InputError
from evenhand.sim.driver.playing import Stepper
from evenhand.sim.game.text import Step
from evenhand.sim.jit.bits import members_of
from evenhand.sim.runs.logs import play_chunk
from tests.authoring.making import CARDS, HEARTS, line_of, small_game
from tests.support import scenario

# The field, how the first seat hides a number in it, and how that is read.
HIDING = {
    "a private card": ("private(card(3))", "state.it[0] = {}", "state.it[0]"),
    "a hidden card": ("hidden(card(3))", "state.it = {}", "state.it"),
    "a row of cards": ("private(row(2, card(3)))", "state.it[0][1] = {}", "state.it[0][1]"),
    "a private set": ("private(cards(3))", "state.it[0] = 1 << {}", "lowest(state.it[0])"),
    "a private pile": ("private(pile(3, 2))", "state.it[0][{}] = 2", "state.it[0].argmax()"),
    "a hidden pile": ("hidden(pile(3, 2))", "state.it[{}] = 2", "state.it.argmax()"),
    "a row of piles": ("hidden(row(2, pile(3, 1)))", "state.it[1][{}] = 1", "state.it[1].argmax()"),
    "a private number": ("private(number(2))", "state.it[0] = {}", "state.it[0]"),
    "a hidden number": ("hidden(row(2, number(2)))", "state.it[1] = {}", "state.it[1]"),
    "a choice or none": ("hidden(choice(2))", "state.it = {} - 1", "state.it + 1"),
}


def guessing(secret, is_rolled=False, **code):
    """The second seat wins if it names what the first has hidden."""
    field, hide, read = HIDING[secret]
    play = f"""
        if seat == 0:
            {"pass" if is_rolled else hide.format("move")}
        else:
            state.vp[int(move == {read})] = 1
    """
    set_up = hide.format("(roll(state, 3) - 1)") if is_rolled else "pass"
    return small_game(fields=f'"it": {field}', set_up=set_up, apply_move=play, **code)


def uncompiled(folder, players=2):
    table = scenario(players, "random", game=folder)
    trials = UncompiledGame(table.game.rules, table.rules.model, players)
    if table.game.bots.needs_redraw_plan:
        table.game.bots.plan_redraws(table.rules.model, trials.packed, False)
    return trials


def told(folder, viewer, moves, key=0):
    """All that a seat is shown of a game that starts with these moves."""
    table, trials, steps = scenario(2, "random", game=folder), uncompiled(folder), []
    state, given = trials.start(trials.deal(0), key), (table.rules.model, 2)
    for move in moves:
        steps.append(Step(state, move, state := trials.after(state, move), True))
    lines = [line for _, line in table.game.text.narrate(*given, steps, viewer)]
    return lines, table.game.text.views(*given)(state, viewer)


@pytest.mark.parametrize("is_rolled", [False, True], ids=["chosen", "rolled"])
@pytest.mark.parametrize("secret", HIDING)
def test_a_lone_secret_is_neither_told_nor_left_in_a_redrawn_world(secret, is_rolled):
    folder = guessing(secret, is_rolled)
    trials, cases = uncompiled(folder), [(0, n) if is_rolled else (n % 3, 0) for n in range(30)]
    ways = {
        trials.after(trials.start(trials.deal(0), key), move)["it"].tobytes(): (move, key)
        for move, key in cases
    }
    assert len(ways) == 3
    states = [trials.after(trials.start(trials.deal(0), key), move) for move, key in ways.values()]
    worlds = {tuple(trials.redrawn(s, 1, key)["it"].tobytes() for key in range(30)) for s in states}
    assert len(worlds) == 1
    assert len(set(*worlds)) >= 3
    first, *others = (told(folder, 1, [move], key) for move, key in ways.values())
    assert others == [first] * len(others)


def second_seats_share(table, games):
    seats = play_chunk(table, range(games)).seats
    return seats.filter(seat=2, bot="search:200")["win_share"].mean()


def test_search_wins_by_chance_alone():
    folder = guessing("a private card")
    table = scenario(2, ["search:200", "random"], game=folder)
    assert second_seats_share(table, 2000) == pytest.approx(1 / 3, abs=0.05)


def test_check_refuses_a_script_that_reads_a_lone_secret(refused):
    folder = guessing("a hidden pile", script="return state.it.argmax()")
    said = refused("check small")
    assert f"line {line_of(folder, 'return state.it')}: " in said
    assert "state.it that its seat cannot see" in said


def test_check_refuses_a_redraw_that_leaves_a_secret(refused):
    guessing("a private card", top="def redraw(state, rules, seat):\n    pass")
    assert "redraw never changes state.it" in refused("check small")


def test_a_secret_move_is_worded_alike_when_it_repeats_the_last():
    fields = '"sign": private(choice(3)), "shown": per_seat(choice(3))'
    play = "state.sign[seat] = move\nif seat == 1:\n    state.shown[:] = state.sign"
    folder = small_game(fields=fields, apply_move=play, turns=6)
    first, *others = (told(folder, 1, [2, 1, move]) for move in range(3))
    assert others == [first] * 2
    assert first[0][-1] == "  Moves in secret."


def test_a_forced_move_stays_secret_when_it_changes_nothing():
    folder = small_game(
        fields='"die": private(number(2)), "sign": private(choice(3))',
        set_up="state.die[0] = roll(state, 3) - 1",
        list_moves="add_move(moves, state.die[state.seat])",
        apply_move="state.sign[seat] = move",
    )
    assert told(folder, 1, [0])[0][-1] == "  Moves in secret."


def test_a_move_that_sets_nothing_is_secret_if_its_twin_is():
    play = "if move == 1:\n    state.armed[seat] = True\nstate.vp[seat] += move == 2"
    folder = small_game(fields='"armed": private(flag())', apply_move=play)
    waits, arms, scores = (told(folder, 1, [move])[0][-1] for move in range(3))
    assert waits == arms == "  Moves in secret."
    assert scores == "  Move 2 (seat 1's vp: 1)."


def test_a_fault_in_a_move_that_was_only_tried_is_named_with_its_line():
    folder = small_game(fields='"it": hidden(flag())', apply_move="state.vp[move] += 1")
    table = scenario(2, "random", game=folder)
    trials = UncompiledGame(table.game.rules, table.rules.model, 2)
    step = Step(start := trials.start(trials.deal(0), 0), 0, trials.after(start, 0), True)
    with pytest.raises(InputError, match=f"line {line_of(folder, 'vp[move]')}: .*out of bounds"):
        list(table.game.text.narrate(table.rules.model, 2, [step], 1))


def test_a_draw_from_a_hidden_bag_is_told_and_the_bag_is_known():
    folder = small_game(
        fields='"bag": hidden(pile(3, 200))',
        set_up="state.bag[:] = 200",
        apply_move="if move:\n    state.vp[seat] += move * 10 + draw(state, state.bag)",
        turns=8,
    )
    assert told(folder, 1, [1])[0][-1].startswith("  Move 1 (")
    assert "bag: 599 cards" in told(folder, 1, [1])[0][-1]
    trials = uncompiled(folder)
    state = trials.after(trials.start(trials.deal(0), 0), 1)
    assert np.array_equal(trials.redrawn(state, 1, 5)["bag"], state["bag"])


def test_a_card_that_was_not_dealt_can_be_imagined_but_not_the_seats_own():
    deal = """
        state.hand[0] = one_of(state, 15)
        state.hand[1] = one_of(state, 15 & ~(1 << state.hand[0]))
    """
    trials = uncompiled(small_game(fields='"hand": private(card(4))', set_up=deal))
    state = trials.start(trials.deal(0), 0)
    imagined = {int(trials.redrawn(state, 0, key)["hand"][1]) for key in range(40)}
    assert imagined == {0, 1, 2, 3} - {int(state["hand"][0])}


def test_a_card_that_is_thrown_away_unseen_may_be_imagined_anywhere():
    shuffle = """
        state.deck[:], state.hand[:] = np.arange(6), NONE
        for place in range(6):
            other = roll(state, place + 1) - 1
            state.deck[place], state.deck[other] = state.deck[other], state.deck[place]
    """
    folder = small_game(
        fields='"deck": hidden(row(6, card(6))), "hand": private(card(6))',
        set_up=shuffle,
        apply_move="state.hand[seat], state.deck[state.turn] = state.deck[state.turn], NONE",
        turns=4,
    )
    trials = uncompiled(folder)
    states = list(accumulate([0, 0, 0], trials.after, initial=trials.start(trials.deal(0), 0)))
    imagined = {int(trials.redrawn(states[3], 1, key)["hand"][0]) for key in range(60)}
    assert int(states[1]["hand"][0]) in imagined


def test_a_die_is_never_imagined_to_show_0():
    roll = "state.die[0], state.die[1] = roll(state, 4), roll(state, 4)"
    trials = uncompiled(small_game(fields='"die": private(number(4))', set_up=roll))
    imagined = {
        int(trials.redrawn(trials.start(trials.deal(0), 0), 0, key)["die"][1]) for key in range(40)
    }
    assert imagined == {1, 2, 3, 4}


def test_each_seat_keeps_a_deck_of_its_own():
    play = """
        state.bought[seat][move] += 1
        state.deck[seat][move] += 1
        state.hand[seat][draw(state, state.deck[seat])] += 1
    """
    folder = small_game(
        players=3,
        turns=12,
        fields='"bought": per_seat(pile(3, 4)), "deck": private(pile(3, 4)), '
        '"hand": private(pile(3, 4))',
        set_up="state.deck[:] = 1",
        apply_move=play,
    )
    trials = uncompiled(folder, 3)
    state = trials.start(trials.deal(0), 0)
    for move in [0, 1, 2] * 3:
        state = trials.after(state, move)
    worlds = [trials.redrawn(state, 0, key) for key in range(10)]
    assert all(np.array_equal(w["deck"] + w["hand"], state["bought"] + 1) for w in worlds)
    assert len({world["hand"].tobytes() for world in worlds}) > 3


@pytest.mark.parametrize(("game", "rest"), [(HEARTS, "passing"), (CARDS, "deck")])
def test_cards_of_one_deck_only_change_places(game, rest):
    def unplayed(state):
        return sorted(c for held in np.append(state["hand"], state[rest]) for c in members_of(held))

    stepper = Stepper(scenario(4, "random", game=game), 1)
    states = [step.before for step in stepper.steps()][:-4]
    changed = 0
    for key, state in enumerate(states):
        stepper.packed.match["state"] = state
        stepper.redraw(key)
        assert unplayed(stepper.state) == unplayed(state)
        changed += np.any(stepper.state["hand"] != state["hand"])
    assert changed > 0.9 * len(states)


def test_a_person_is_shown_what_each_seat_was_dealt_and_its_head_start(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    boats = list(evenhand.load_rules("trawl").model.boats)[:2]
    deal = f"--deal boat={boats[0]}@1,{boats[1]}@2 --set seats.2.vp=7"
    status, out, err = command(f"play trawl --players 2 --seed 1 {deal}")
    assert status == 0, err
    theirs, mine = out.partition("Seat 2\n")[2].lower().split("seat 1 (you)")
    assert f"dealt boat: {boats[0]} (casts" in mine
    assert f"dealt boat: {boats[1]} (casts" in theirs
    assert "starting vp: 7" in theirs
