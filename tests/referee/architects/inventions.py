"""Random but valid abilities and medals, written from docs/reference/abilities.md alone."""

import copy

from tests.referee.architects.changes import COLOURS, kinds_of, some

KINDS = ["seat", "wonder", "stage", "token", "card", "medal"]
EVENTS = ["starred", "build", "token", "take", "turn_start", "battle_won", "battle_lost"]
TRIGGERS = ["setup", "gained", *EVENTS, "always", "game_end"]
QUANTITIES = {"vp": 1000, "shields": 100, "horns": 100}
ACTIONS = [*QUANTITIES, "draw", "gain_card", "token", "cat", "peek", "extra_turn"]
ACTIONS += ["steal", "give", "discard"]
STANDING = ["vp", "shields", "discount", "produce", "double_gold", "any_resources"]
STANDING += ["see_centre", "keep_horned"]
WITHOUT_AMOUNT = ["cat", "peek", "see_centre", "keep_horned"]
SOURCES = ["three", "centre", "left", "right", "sides", "any", "discards"]
OTHERS = ["left", "right", "neighbours", "anyone"]
CARD_COUNTS = [*COLOURS, "cards", "horned", "cat_icons"]
OTHER_COUNTS = ["stages", "finished", "tokens", "military", "medals", "shields", "cat"]

MOST_REPEATS = 20
MOST_LOOK = 25
MOST_ABILITIES = 250
MOST_WITH_A_LIMIT = 60
MOST_OPEN_MEDALS = 8

ABILITY_NAMES = ["awl", "bellows", "chisel", "drum"]
MEDAL_NAMES = ["acrobat", "brewer", "cyclist", "dentist", "envoy", "falconer", "gardener"]
MEDAL_NAMES += ["hermit", "innkeeper", "juggler", "knitter", "locksmith", "miller", "nomad"]

EXPANSION_GOALS = {
    "three_blue": {"blue": 3},
    "three_green": {"green": 3},
    "three_grey": {"grey": 3},
    "three_red": {"red": 3},
    "four_colours": {"green": 1, "yellow": 1, "blue": 1, "red": 1},
    "three_icons": {"yellow": 1, "cat_icons": 1, "horned": 1},
    "seven_cards": {"cards": 7},
    "three_stages": {"stages": 3},
    "stages_and_cat": {"stages": 2, "cat": 1},
    "two_tokens": {"tokens": 2},
    "all_three": {"tokens": 1, "military": 1, "cat": 1},
    "double_victory": {"battle_tokens": 2},
}
EXPANSION_TOKENS = {
    "logistics": {"when": "game_end", "do": "vp", "amount": 2, "per": "grey"},
    "domestication": {"when": "always", "do": "see_centre"},
    "entrenchment": {"when": "always", "do": "keep_horned"},
}


def with_expansion(rules):
    """The referee's own copy of `--with medals`."""
    rules = copy.deepcopy(rules)
    rules["medals"] = {name: {"needs": dict(goal)} for name, goal in EXPANSION_GOALS.items()}
    for name, ability in EXPANSION_TOKENS.items():
        rules["tokens"][name] = {"copies": 1, "abilities": {"effect": dict(ability)}}
    rules["tokens"]["culture"] = {"copies": 3, "vp_by_copies": [4, 12, 16]}
    return rules


def with_inventions(rules, rng):
    """A copy of `rules` with a few abilities or very many, and perhaps medals."""
    rules = copy.deepcopy(rules)
    if rng.random() < 0.6:
        invent_medals(rules, rng)
    if rng.random() < 0.3:
        rules["empty_centre"] = "reshuffle"
    room, room_for_limits = MOST_ABILITIES, MOST_WITH_A_LIMIT
    room -= len(EXPANSION_TOKENS)
    by_kind = components(rules)
    # A theme makes like abilities meet, which is where their order and their limits matter.
    theme = some(ACTIONS + STANDING, rng)[: rng.choice([2, 4, 20])]
    for _ in range(rng.choice([3, 8, 20, 20, 50])):
        kind = rng.choice(list(by_kind))
        table = rng.choice(by_kind[kind])
        ability = invent(rules, kind, rng.choice(theme), rng)
        copies = max(1, table.get("copies", 1))
        limits = copies * ("limit" in ability)
        if copies <= room and limits <= room_for_limits:
            room, room_for_limits = room - copies, room_for_limits - limits
            table.setdefault("abilities", {})[rng.choice(ABILITY_NAMES)] = ability
    return rules


def components(rules):
    """The tables that can have abilities, by kind."""
    wonders = list(rules["wonders"].values())
    seats = [rules["seats"].setdefault(str(seat), {}) for seat in range(1, 8)]
    by_kind = {
        # Every table has the first two seats.
        "seat": seats + seats[:2] * 2,
        "wonder": wonders,
        "stage": [stage for wonder in wonders for stage in wonder["stages"].values()],
        "token": list(rules["tokens"].values()),
        "card": list(rules["cards"].values()),
        "medal": list(rules.get("medals", {}).values()),
    }
    return {kind: tables for kind, tables in by_kind.items() if tables}


def invent_medals(rules, rng):
    medals = rules.setdefault("medals", {})
    for name in some(MEDAL_NAMES, rng):
        medals[name] = {"needs": random_needs(rules, [*OTHER_COUNTS, "battle_tokens"], rng)}
        if rng.random() < 0.5:
            medals[name]["vp"] = rng.randint(-2, 8)
    rules["open_medals"] = rng.choice([0, 0, 2, MOST_OPEN_MEDALS])


def random_cards(rules, rng):
    """A count that also names cards."""
    return (
        f"card.{rng.choice(list(rules['cards']))}"
        if rng.random() < 0.2
        else rng.choice(CARD_COUNTS)
    )


def random_count(rules, other_counts, rng):
    return random_cards(rules, rng) if rng.random() < 0.5 else rng.choice(other_counts)


def random_needs(rules, other_counts, rng):
    needs = {}
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        count, least = random_count(rules, other_counts, rng), rng.choice([1, 1, 1, 1, 2, 3])
        least = 1 if count in ("finished", "cat") else least
        if count.startswith("card."):
            needs.setdefault("card", {})[count.removeprefix("card.")] = least
        else:
            needs[count] = least
    return needs


def random_trigger(kind, action, rng):
    first = "setup" if kind in ("seat", "wonder") else "gained"
    triggers = [first, first, *EVENTS] if action in ACTIONS else []
    triggers += ["always"] * 3 * (action in STANDING) + ["game_end"] * 4 * (action == "vp")
    return rng.choice(triggers)


def random_amount(action, rng):
    if action in QUANTITIES:
        most = QUANTITIES[action]
        return rng.choice([-most, most]) if rng.random() < 0.05 else rng.randint(-3, 4)
    return MOST_REPEATS if rng.random() < 0.02 else rng.choice([0, 1, 2, 2, 2, 3])


def invent(rules, kind, action, rng):
    when = random_trigger(kind, action, rng)
    ability = {"when": when, "do": action, **details(rules, action, rng)}
    counts = OTHER_COUNTS + ["battle_tokens"] * 4 * when.startswith("battle")
    if (when, action) == ("always", "shields"):
        counts.remove("shields")

    if when == "game_end" and kind in ("token", "card") and rng.random() < 0.3:
        ability["by_copies"] = [rng.randint(-3, 12) for _ in range(rng.randint(1, 4))]
        return ability
    if action not in WITHOUT_AMOUNT:
        if rng.random() < (0.8 if action in QUANTITIES else 0.3):
            ability["amount"] = random_amount(action, rng)
        if rng.random() < (0.5 if action in QUANTITIES else 0.15):
            ability["per"] = random_count(rules, counts, rng)
    if rng.random() < 0.25:
        ability["needs"] = random_needs(rules, counts, rng)
    if (when == "take" or action in ("steal", "give", "discard")) and rng.random() < 0.7:
        cards = list(dict.fromkeys(random_cards(rules, rng) for _ in range(rng.choice([1, 1, 3]))))
        ability["of"] = cards if len(cards) > 1 else cards[0]

    is_event = when not in ("always", "game_end")
    if is_event and rng.random() < 0.35:
        ability["optional"] = True
    if (is_event or action == "discount") and rng.random() < 0.5:
        ability["limit"] = rng.choice(["turn", "turn", "game"])
    elif action in ("double_gold", "any_resources") and rng.random() < 0.2:
        ability["limit"] = "turn"
    return ability


def details(rules, action, rng):
    """The keys that belong to one action. Each default is sometimes left unwritten."""
    keys = {}
    match action:
        case "draw":
            if rng.random() < 0.75:
                keys["from"] = rng.choice(SOURCES)
            if keys.get("from") != "discards" and rng.random() < 0.3:
                keys["look"] = rng.choice([1, 2, 3, 5, MOST_LOOK])
        case "gain_card":
            keys["card"] = rng.choice(list(rules["cards"]))
        case "produce":
            keys["card"] = rng.choice(kinds_of(rules, "grey", "yellow"))
        case "steal" | "give" | "discard":
            if rng.random() < 0.8:
                keys["whom"] = rng.choice(OTHERS + ["self"] * (action == "discard"))
            if action == "steal" and rng.random() < 0.4:
                keys["refund"] = True
    return keys
