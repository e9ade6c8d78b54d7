"""The script's shortcuts, against working things out the plain way."""

import random
from collections import Counter

import numpy as np
import pytest

from evenhand.sim.driver.playing import Stepper
from evenhand.sim.games.trajan.bots import action_prices, planner, ship_prices, sketch
from evenhand.sim.games.trajan.bots.card_prices import IMPOSSIBLE
from evenhand.sim.games.trajan.bots.records import OUTLOOK
from evenhand.sim.games.trajan.rules.constants import (
    CAMP,
    COLOURS,
    NO_PIECE,
    NO_SLOT,
    TRAYS,
    WILD_COMMODITY,
    Cargo,
    Phase,
)
from evenhand.sim.games.trajan.rules.markers import from_letters, letters
from evenhand.sim.games.trajan.rules.military import best_station_vp
from evenhand.sim.games.trajan.rules.moves import Verb, detail_of, target_of, verb_of
from evenhand.sim.games.trajan.rules.ships import load_size, ship_vp
from evenhand.sim.jit import blank
from evenhand.sim.jit.interpreted import proxy
from tests.sim.trajan.table import Table
from tests.support import scenario


def records_of(stepper):
    packed = stepper.packed
    return proxy(stepper.state), proxy(packed.rules), proxy(packed.bots[0])


def stale_outlook(rng):
    """Compiled code finds in its working space whatever was there before."""
    outlook = blank(OUTLOOK)
    for name in set(OUTLOOK.names) - {"sketch"}:
        outlook[name] = rng.integers(-1000, 1000, OUTLOOK[name].shape)
    return proxy(outlook)


@pytest.mark.parametrize(("players", "bot"), [(2, "standard"), (3, "builder"), (4, "merchant")])
def test_a_decision_reads_only_what_it_has_priced(players, bot, monkeypatch):
    stepper, rng = Stepper(scenario(players, bot, game="trajan"), 0), np.random.default_rng(1)
    monkeypatch.setattr(planner, "_outlook", lambda: stale_outlook(rng))
    while not stepper.state["over"]:
        move = stepper.decide()
        moves = proxy(stepper.packed.match["moves"])
        if moves.count > 1:
            assert planner.scripted_move(*records_of(stepper), moves) == move
        stepper.apply(move)


def test_the_survey_finds_the_best_free_province_beside_each_place():
    table, rng = Table(), np.random.default_rng(1)
    state, rules, bot = records_of(table.stepper)
    for held in rng.integers(1 << rules.province_count, size=50).tolist():
        outlook, table.state["station_vp"] = stale_outlook(rng), rng.integers(1000, size=CAMP + 1)
        table.set(provinces=held)
        action_prices.survey_provinces(outlook, state, rules, bot)
        for place, borders in enumerate(rules.borders):
            assert outlook.further_vp[place] == best_station_vp(state, borders & ~held)


def greedy_worth(outlook, state, rules, bot, ship, load):
    """Make a load, and then again and again the best that is left. Sail when it is best."""
    me, size = state.seats[0], load_size(ship)
    is_begun = state.phase == Phase.LOAD
    loads, loaded = (state.loads, state.loaded_kinds) if is_begun else (0, 0)
    hand, wilds, gained, best = list(me.hand), me.held[WILD_COMMODITY], 0.0, IMPOSSIBLE

    def gain(load):
        return ship_prices._load_gain(outlook, bot, me, ship, *load)

    def fits(kind):
        is_loaded = bool(loaded >> kind & 1)
        return is_loaded or not loaded if ship == Cargo.IDENTICAL else not is_loaded

    while load is not None and loads < rules.ships[ship].capacity:
        if load:
            gained, loads, wilds = gained + gain(load), loads + 1, wilds - load[1]
            hand[load[0]] -= size - load[1]
            loaded |= (load[1] < size) << load[0]
            best = max(best, gained + bot.ship_share * ship_vp(state, rules, ship, loads))
        cards = [(k, max(0, size - held)) for k, held in enumerate(hand) if held and fits(k)]
        only_wilds = (0, size) if wilds >= size else None
        load = max((each for each in cards if each[1] <= wilds), key=gain, default=only_wilds)
    return best


def test_a_shipment_is_worth_what_loading_it_greedily_gains():
    table, rng = Table(), np.random.default_rng(1)
    state, rules, bot = records_of(table.stepper)
    for _ in range(150):
        outlook, ship = stale_outlook(rng), int(rng.integers(len(Cargo)))
        outlook.soon, outlook.early, outlook.card = rng.random(3)
        outlook.forum_tiles[WILD_COMMODITY] = 6 * rng.random()
        table.cards(" ".join(rng.choice(table.decoder.cards[:7], rng.integers(12))))
        table["held"][WILD_COMMODITY], table["card_bonus"][:7] = rng.integers(5), rng.choice(5, 7)
        state.phase, state.ship, state.loads, state.loaded_kinds = Phase.SHIP, ship, 0, 0
        commonest = max(range(7), key=lambda kind: (table["hand"][kind], table["card_bonus"][kind]))
        first = (commonest, 0) if ship == Cargo.IDENTICAL and table["hand_size"] else ()
        worth = ship_prices.ship_worth(outlook, state, rules, bot, ship)
        assert worth == greedy_worth(outlook, state, rules, bot, ship, first)
        state.phase = Phase.LOAD
        while moves := [move for move in table.stepper.moves() if verb_of(move) == Verb.LOAD]:
            for load in [(target_of(move), detail_of(move)) for move in moves]:
                worth = ship_prices.load_worth(outlook, state, rules, bot, *load)
                assert worth == greedy_worth(outlook, state, rules, bot, ship, load)
            if state.loads + 1 == rules.ships[ship].capacity:
                break
            table.stepper.apply(rng.choice(moves))


def sow_by_hand(trays, wanted, source):
    """Serve the target and then the other trays, and drop the rest in the order of colours."""
    hand, trays[source] = trays[source], Counter()
    path = [(source + drop + 1) % TRAYS for drop in range(hand.total())]

    def drop(tray, colours):
        for colour in sorted(colours)[:1]:
            trays[tray][colour] += 1
            hand[colour] -= 1
        return bool(colours)

    order = [-1, *range(len(path) - 1)]
    unserved = [n for n in order if not drop(path[n], (wanted[path[n]] - trays[path[n]]) & hand)]
    for n in sorted(unserved, key=lambda n: n % len(path)):
        drop(path[n], +hand)
    return path[-1]


def test_a_sketch_follows_a_sowing_made_by_hand():
    table, rng = Table(), random.Random(1)
    state, rules, _ = records_of(table.stepper)
    me, trial, tiles = state.seats[0], sketch.new_sketch(), table.decoder.tiles
    for _ in range(300):
        trays = [Counter() for _ in range(TRAYS)]
        for colour in COLOURS * rng.randint(1, 4):
            trays[min(rng.randrange(TRAYS + 2), TRAYS - 1)][colour] += 1
        slots = [rng.choice([NO_PIECE, rng.randrange(len(tiles))]) for _ in range(TRAYS)]
        wanted = [Counter("" if tile == NO_PIECE else tiles[tile].colours) for tile in slots]
        table.set(slots=slots, trays=[from_letters(list(tray.elements())) for tray in trays])
        source = rng.choice([tray for tray in range(TRAYS) if trays[tray]])
        sketch.copy_trays(trial, rules, me)
        target = sketch.sow_tray(trial, rules, me, source)
        assert target == sow_by_hand(trays, wanted, source)
        for tray, markers in enumerate(trays):
            assert Counter(letters(trial.trays[tray])) == markers
            assert sketch.markers_on(trial, tray) == markers.total()
            lacked = (wanted[tray] - markers).total() if wanted[tray] else sketch.UNTILED
            assert sketch.lacked_on(trial, tray) == lacked
            end = (tray + markers.total()) % TRAYS
            assert sketch.end_of(trial, tray) == (end if markers else NO_SLOT)
            lacks = wanted[end] - trays[end]
            completes = end != tray and wanted[end] and lacks.total() < 2 and lacks <= markers
            assert sketch.would_complete(trial, tray) == bool(completes)
