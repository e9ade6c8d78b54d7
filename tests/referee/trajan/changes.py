"""Random but valid edits to the Trajan rules, for comparing the engine with the referee."""

import copy
from itertools import combinations

ACTIONS = ["seaport", "forum", "military", "senate", "trajan", "construction"]
COLOURS = "BGOPWY"
DEMANDS = ["bread", "games", "religion"]
WILDS = ["wild_commodity", "wild_demand", "wild_construction", "wild_extra_action"]
EFFECTS_WITH_AMOUNT = ["cards", "workers", "legionnaires"]
EFFECTS = ["none", "plus_two", *EFFECTS_WITH_AMOUNT, *DEMANDS]
READINGS = {
    "end_of_game": ["turn", "round", "round"],
    "tie_break": ["election", "track"],
    "wild_demand_bonus": [False, True],
    "markers_placed_blind": [False, True],
}
PAYS_FOR = ["cards", "cards", "workers", "legionnaires", "yellow_tiles", *DEMANDS]

MAX_PILE = 240
MAX_COMMODITIES = 16
MAX_CONSTRUCTION_TYPES = 8
MAX_SPACES = 60
MAX_SIDE = 12
MAX_STACKS = 8
MAX_PROVINCES = 24
MIN_BONUS_TILES = 4
MAX_BONUS_TILES = 32
# Steps of the time marker in a whole game. The published game has 336 for four players.
MAX_STEPS = 800

# Far from the published names and from each other, so that none passes for a typing mistake.
NAMES = [
    "abacus",
    "anchovy",
    "banjo",
    "biscuit",
    "chimney",
    "cobweb",
    "daffodil",
    "dolphin",
    "elbow",
    "fjord",
    "gazebo",
    "hammock",
    "hiccup",
    "igloo",
    "jigsaw",
    "kayak",
    "kumquat",
    "lullaby",
    "mushroom",
    "narwhal",
    "nutmeg",
    "orchid",
    "pumpkin",
    "quokka",
    "rhubarb",
    "snowflake",
    "tulip",
    "umbrella",
    "vortex",
    "wigwam",
    "xylophone",
    "zephyr",
]


def changed_rules(published, rng):
    """A changed copy of the `published` rules, anywhere from mildly to wildly different."""
    rules = copy.deepcopy(published)
    # As plain counts while they are changed, like the other piles.
    rules["commodities"] = {name: kind["copies"] for name, kind in rules["commodities"].items()}
    wildness = rng.choice([0.05, 0.15, 0.15, 0.3, 0.6, 0.9])
    # Commodities come before the bonus tiles that name them.
    changes = [
        change_calendar,
        change_time_track,
        change_trays,
        change_tokens,
        change_start,
        change_seaport,
        change_repeats,
        change_senate,
        change_demands,
        change_final_scoring,
        change_seats,
        change_readings,
        change_forum_size,
        change_commodity_list,
        change_deck,
        change_forum_tiles,
        add_wilds,
        change_extra_action_tiles,
        change_ships,
        change_grid,
        change_construction_types,
        change_construction_tiles,
        change_trajan_groups,
        change_trajan_tiles,
        shrink_stacks,
        change_province_list,
        change_province_values,
        change_borders,
        change_bonus_list,
        change_bonus_tiles,
        shuffle_tables,
    ]
    chosen = [change for change in changes if rng.random() < wildness]
    for change in chosen or [rng.choice(changes)]:
        change(rules, rng)
    keep_within_limits(rules, rng)
    rules["commodities"] = {name: {"copies": n} for name, n in rules["commodities"].items()}
    return rules


def some(items, rng):
    """At least one of the items, if there are any."""
    items = list(items)
    return rng.sample(items, rng.randint(1, len(items))) if items else []


def number(rng, lowest, usual, highest):
    """Mostly no more than `usual`, but now and then anything up to the limit, or the limit."""
    if rng.random() < 0.88:
        return rng.randint(lowest, usual)
    return rng.choice([highest, rng.randint(lowest, highest)])


def random_vp(rng):
    # Mostly small, so that ties still happen.
    return number(rng, 0, rng.choice([1, 4, 10]), 100) * rng.choice([1, 1, 1, 1, -1])


def new_names(table, limit, rng):
    room = limit - len(table)
    unused = [name for name in NAMES if name not in table]
    return rng.sample(unused, min(rng.choice([1, 1, 2, 4, room]), room, len(unused)))


def drop_some(table, least, rng):
    """Delete entries, leaving at least `least`, and return their names."""
    spare = len(table) - least
    names = rng.sample(list(table), min(spare, rng.choice([1, 2, rng.randint(0, spare), spare])))
    for name in names:
        del table[name]
    return names


def recount(counts, rng):
    """Give a pile other counts: often none or few, now and then very many."""
    largest = rng.choice([0, 1, 1, 2, 5, 10, 60])
    for name in list(counts) if rng.random() < 0.6 else some(counts, rng):
        counts[name] = rng.randint(0, largest)


def leave_out_zeros(counts, rng):
    # A zero is sometimes written and sometimes left to the default.
    for name in list(counts):
        if not counts[name] and rng.random() < 0.3:
            del counts[name]


# Numbers


def change_calendar(rules, rng):
    if rng.random() < 0.7:
        rules["quarters"] = number(rng, 1, 6, 12)
    if rng.random() < 0.7:
        rules["rounds"] = rng.randint(1, 8)


def change_time_track(rules, rng):
    # The shortest let one turn complete several laps, and the longest empty every supply.
    lowest, highest = rng.choice([(1, 1), (1, 3), (2, 12), (12, 30), (40, 50), (40, 1000)])
    for players in rules["time_track"]:
        rules["time_track"][players] = rng.randint(lowest, highest)


def change_trays(rules, rng):
    if rng.random() < 0.7:
        rng.shuffle(rules["trays"])
    if rng.random() < 0.7:
        rules["markers_per_colour"] = rng.randint(1, 4)


def change_tokens(rules, rng):
    for key in ["starting_legionnaires", "starting_workers"]:
        rules[key] = number(rng, 0, rng.choice([1, 4, 12]), 50)
    in_camps = rules["starting_legionnaires"] + rules["starting_workers"]
    rules["tokens"] = min(100, in_camps + number(rng, 0, rng.choice([0, 3, 15]), 100))


def change_start(rules, rng):
    if rng.random() < 0.7:
        rules["starting_cards"] = rng.randint(0, 8)
    if rng.random() < 0.7:
        rules["starting_slots"] = rng.sample(range(1, 7), rng.randint(0, 6))


def change_seaport(rules, rng):
    for key in some(["cards_drawn", "cards_displayed"], rng):
        rules[key] = number(rng, 1, 4, 8)


def change_repeats(rules, rng):
    for key in some(["repeats", "repeats_with_marker"], rng):
        rules[key] = number(rng, 0, 3, 6)


def change_senate(rules, rng):
    track = [number(rng, 0, 8, 100) for _ in range(number(rng, 0, rng.choice([2, 8]), 30))]
    rules["senate_track"] = sorted(track) if rng.random() < 0.5 else track
    if rng.random() < 0.5:
        rules["senate_tiles"] = {str(votes): rng.randint(0, 6) for votes in some(range(1, 13), rng)}


def change_demands(rules, rng):
    if rng.random() < 0.5:
        rules["demand_penalties"] = [number(rng, 0, 15, 1000) for _ in range(rng.randint(1, 5))]
    if rng.random() < 0.5:
        rules["demands_removed"] = rng.randint(0, 15)
    if rng.random() < 0.5:
        recount(rules["demand_tiles"], rng)
        leave_out_zeros(rules["demand_tiles"], rng)


def change_final_scoring(rules, rng):
    if rng.random() < 0.7:
        # When the figures do not rise, a wild may be best left out.
        figures = [number(rng, 0, 20, 1000) for _ in range(rng.randint(1, 6))]
        rules["set_vp"] = sorted(figures) if rng.random() < 0.5 else figures
    if rng.random() < 0.7:
        for key in some(rules["leftover_vp"], rng):
            rules["leftover_vp"][key] = random_vp(rng)


def change_seats(rules, rng):
    for seat in some(rules["seats"], rng):
        if rng.random() < 0.15:
            del rules["seats"][seat]
        else:
            supply = rules["tokens"] - rules["starting_legionnaires"] - rules["starting_workers"]
            workers = number(rng, 0, min(supply, 2), supply)
            pieces = {
                "vp": random_vp(rng),
                "cards": number(rng, 0, 3, MAX_PILE),
                "workers": workers,
                "legionnaires": number(rng, 0, min(supply - workers, 2), supply - workers),
            }
            rules["seats"][seat] = {key: pieces[key] for key in some(pieces, rng)}


def change_readings(rules, rng):
    for key in some(READINGS, rng):
        if rng.random() < 0.15:
            del rules[key]
        else:
            rules[key] = rng.choice(READINGS[key])


# Cards and ships


def change_commodity_list(rules, rng):
    commodities = rules["commodities"]
    if rng.random() < 0.6:
        dropped = drop_some(commodities, 1, rng)
        for tile in rules["bonus_tiles"].values():
            if "cards" in tile:
                tile["cards"] = [kind for kind in tile["cards"] if kind not in dropped]
        if rng.random() < 0.5:
            # Many cards of few kinds are what fills the ships.
            for kind in commodities:
                commodities[kind] = rng.randint(10, 30)
    if rng.random() < 0.5:
        for name in new_names(commodities, MAX_COMMODITIES, rng):
            commodities[name] = rng.randint(0, 8)


def change_deck(rules, rng):
    recount(rules["commodities"], rng)


def change_ships(rules, rng):
    for ship in some(rules["ships"].values(), rng):
        length = number(rng, 1, 4, 8)
        for side in ["coloured", "grey"]:
            ship[side] = [random_vp(rng) for _ in range(length)]


# The forum


def change_forum_size(rules, rng):
    for players in some(rules["forum_size"], rng):
        rules["forum_size"][players] = number(rng, 0, 12, 30)
    if rng.random() < 0.6:
        rules["forum_extra_actions"] = number(rng, 0, 6, 30)


def change_forum_tiles(rules, rng):
    for key in some(["forum_tiles", "senate_tiles"], rng):
        recount(rules[key], rng)
        leave_out_zeros(rules[key], rng)


def add_wilds(rules, rng):
    for name in some(WILDS, rng):
        rules["forum_tiles"][name] = rng.randint(5, 50)


def change_extra_action_tiles(rules, rng):
    recount(rules["extra_action_tiles"], rng)
    leave_out_zeros(rules["extra_action_tiles"], rng)


# Construction


def change_grid(rules, rng):
    one = number(rng, 1, 5, MAX_SIDE)
    other = rng.randint(1, min(rng.choice([3, MAX_SIDE]), MAX_SPACES // one))
    rules["grid"]["rows"], rules["grid"]["columns"] = rng.sample([one, other], 2)


def random_construction_vp(rng):
    return [random_vp(rng) for _ in range(number(rng, 0, 8, 20))]


def change_construction_types(rules, rng):
    types = rules["construction_tiles"]
    if rng.random() < 0.6:
        drop_some(types, 1, rng)
    if rng.random() < 0.6:
        for name in new_names(types, MAX_CONSTRUCTION_TYPES, rng):
            types[name] = {"action": rng.choice(ACTIONS), "vp": random_construction_vp(rng)}


def change_construction_tiles(rules, rng):
    for kind in some(rules["construction_tiles"].values(), rng):
        # A free construction action is the one that can lead to another.
        kind["action"] = rng.choice(["construction", rng.choice(ACTIONS)])
        if rng.random() < 0.5:
            kind["vp"] = random_construction_vp(rng)


# Trajan tiles


def random_colours(rng):
    return ["".join(sorted(rng.choices(COLOURS, k=2))) for _ in range(number(rng, 0, 9, 60))]


def give_random_effect(group, rng):
    group.pop("amount", None)
    group["effect"] = rng.choice(EFFECTS)
    if group["effect"] in EFFECTS_WITH_AMOUNT:
        group["amount"] = number(rng, 1, 3, 8)


def change_trajan_groups(rules, rng):
    groups = rules["trajan_tiles"]
    if rng.random() < 0.5:
        drop_some(groups, 1, rng)
    stacks = dict.fromkeys(group["stack"] for group in groups.values())
    stacks = [*stacks, *new_names(stacks, MAX_STACKS, rng)]
    for name in new_names(groups, len(groups) + 6, rng) if rng.random() < 0.7 else []:
        stack = rng.choice(stacks)
        groups[name] = {"stack": stack, "vp": random_vp(rng), "colours": random_colours(rng)}
        give_random_effect(groups[name], rng)
    if rng.random() < 0.4:
        stacks = some(stacks, rng)
        for group in groups.values():
            group["stack"] = rng.choice(stacks)


def change_trajan_tiles(rules, rng):
    for group in some(rules["trajan_tiles"].values(), rng):
        if rng.random() < 0.5:
            group["vp"] = random_vp(rng)
        if rng.random() < 0.5:
            group["colours"] = random_colours(rng)
        if rng.random() < 0.5:
            give_random_effect(group, rng)


def shrink_stacks(rules, rng):
    groups = list(rules["trajan_tiles"].values())
    largest = rng.choice([0, 1, 1, 2, 3])
    for group in groups if rng.random() < 0.5 else some(groups, rng):
        size = min(len(group["colours"]), rng.randint(0, largest))
        group["colours"] = rng.sample(group["colours"], size)


# Provinces


def join(provinces, one, other):
    provinces[one]["borders"].append(other)
    provinces[other]["borders"].append(one)


def change_province_list(rules, rng):
    provinces = rules["provinces"]
    if rng.random() < 0.6:
        drop_some(provinces, 0, rng)
        for province in provinces.values():
            province["borders"] = [name for name in province["borders"] if name in provinces]
    if rng.random() < 0.6:
        for name in new_names(provinces, MAX_PROVINCES, rng):
            neighbours = some(provinces, rng)[:3]
            provinces[name] = {"order": rng.randint(1, 12), "vp": random_vp(rng), "borders": []}
            if rng.random() < 0.6:
                provinces[name]["borders_camp"] = rng.random() < 0.6
            for neighbour in neighbours:
                join(provinces, name, neighbour)


def change_province_values(rules, rng):
    rules["rival_penalty"] = number(rng, 0, 6, 100)
    for province in some(rules["provinces"].values(), rng):
        if rng.random() < 0.5:
            province["vp"] = random_vp(rng)
        if rng.random() < 0.5:
            # Equal figures leave the order to the names.
            province["order"] = rng.randint(1, 4)


def change_borders(rules, rng):
    provinces = rules["provinces"]
    chance_of_camp = rng.choice([0, 0.3, 0.3, 1])
    chance_of_border = rng.choice([0, 0.15, 0.4, 1])
    for province in provinces.values():
        province["borders"] = []
        province["borders_camp"] = rng.random() < chance_of_camp
    for one, other in combinations(provinces, 2):
        if rng.random() < chance_of_border:
            join(provinces, one, other)


# Bonus tiles


def random_bonus_tile(rules, rng):
    tile = {
        "pays_for": rng.choice(PAYS_FOR),
        "yellow": number(rng, 0, 9, 100),
        "grey": number(rng, 0, 9, 100),
    }
    if tile["pays_for"] != "cards":
        if rng.random() < 0.5:
            tile["grey_per"] = number(rng, 1, 3, 10)
    elif rng.random() < 0.95:
        tile["cards"] = some(rules["commodities"], rng)[: rng.choice([1, 2, 4, MAX_COMMODITIES])]
    return tile


def change_bonus_list(rules, rng):
    tiles = rules["bonus_tiles"]
    if rng.random() < 0.6:
        drop_some(tiles, MIN_BONUS_TILES, rng)
    if rng.random() < 0.5:
        for name in new_names(tiles, MAX_BONUS_TILES, rng):
            tiles[name] = random_bonus_tile(rules, rng)


def change_bonus_tiles(rules, rng):
    for name in some(rules["bonus_tiles"], rng):
        rules["bonus_tiles"][name] = random_bonus_tile(rules, rng)


def shuffle_tables(rules, rng):
    # Nothing may rely on the order in which the file lists things.
    for key in some([key for key in rules if isinstance(rules[key], dict)], rng):
        entries = list(rules[key].items())
        rules[key] = dict(rng.sample(entries, len(entries)))


# Limits


def trim_counts(*tables):
    """Keep a pile that is made of these tables of counts within the limit."""
    entries = [(table, name) for table in tables for name in table]
    while sum(table[name] for table, name in entries) > MAX_PILE:
        table, name = max(entries, key=lambda entry: entry[0][entry[1]])
        table[name] -= 1


def trim_lists(lists, limit, rng):
    while sum(len(each) for each in lists) > limit:
        rng.choice([each for each in lists if each]).pop()


def keep_within_limits(rules, rng):
    trim_counts(rules["forum_tiles"], rules["senate_tiles"])
    for key in ["commodities", "extra_action_tiles", "demand_tiles"]:
        trim_counts(rules[key])
    trim_lists([group["colours"] for group in rules["trajan_tiles"].values()], MAX_PILE, rng)
    spaces = rules["grid"]["rows"] * rules["grid"]["columns"]
    trim_lists([kind["vp"] for kind in rules["construction_tiles"].values()], spaces, rng)
    longest = MAX_STEPS // (rules["quarters"] * rules["rounds"])
    for players, steps in rules["time_track"].items():
        rules["time_track"][players] = min(steps, longest)
