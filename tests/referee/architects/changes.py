"""Random but valid edits to the Architects rules, for comparing the engine with the referee."""

import copy
from collections import Counter

COLOURS = ["grey", "yellow", "green", "blue", "red"]
EFFECTS = ["none", "take_any", "take_token", "take_centre", "search_side", "take_sides", "shields"]

MAX_KINDS_OF_A_COLOUR = 8
MAX_BLUE_AND_RED_KINDS = 15
MAX_DECK = 250
MIN_WONDERS = 7
MAX_TOKEN_KINDS = 32
MAX_TOKEN_COPIES = 60

# Far from the published names and from each other, so that none passes for a typing mistake.
CARD_NAMES = [
    "amber",
    "banjo",
    "custard",
    "dolphin",
    "elk",
    "fjord",
    "hammock",
    "igloo",
    "jigsaw",
    "kayak",
    "lemon",
    "mushroom",
    "narwhal",
    "orchid",
    "pumpkin",
    "quilt",
    "raccoon",
    "sock",
    "tulip",
    "umbrella",
    "vinyl",
    "whisk",
    "xylophone",
    "yogurt",
    "zebra",
    "anchovy",
    "biscuit",
    "chimney",
    "daffodil",
]
WONDER_NAMES = ["timbuktu", "uruk", "zanzibar"]
TOKEN_NAMES = [
    "abacus",
    "bonfire",
    "cobweb",
    "dragonfly",
    "elbow",
    "fudge",
    "giraffe",
    "hiccup",
    "ivy",
    "jackdaw",
    "kumquat",
    "lullaby",
    "mammoth",
    "nutmeg",
    "owl",
    "puzzle",
    "quokka",
    "rhubarb",
    "snowflake",
    "toffee",
    "ukulele",
    "vortex",
    "wigwam",
    "yacht",
    "zephyr",
    "aardvark",
    "buffalo",
    "crumb",
    "duvet",
    "fossil",
    "gazebo",
    "husky",
]


def changed_rules(rules, rng):
    """A changed copy of the published `rules`, anywhere from mildly to wildly different."""
    rules = copy.deepcopy(rules)
    wildness = rng.choice([0.05, 0.15, 0.3, 0.6, 0.9])
    # Kinds of card come before the decks and tokens that name them.
    changes = [
        change_switches,
        change_numbers,
        change_seats,
        drop_card_kinds,
        add_card_kinds,
        change_card_values,
        change_wonder_list,
        change_effects,
        tweak_stages,
        replace_stages,
        tweak_decks,
        replace_decks,
        shrink_decks,
        change_token_list,
        change_token_effects,
        change_token_copies,
    ]
    chosen = [change for change in changes if rng.random() < wildness]
    for change in chosen or [rng.choice(changes)]:
        change(rules, rng)
    keep_within_limits(rules, rng)
    return rules


def some(items, rng):
    """At least one of the items, if there are any."""
    items = list(items)
    return rng.sample(items, rng.randint(1, len(items))) if items else []


def random_vp(rng, lowest=0):
    # Mostly small, so that ties still happen.
    return rng.randint(lowest, rng.choice([1, 4, 8, 30]))


def change_switches(rules, rng):
    rules["end_of_game"] = rng.choice(["turn", "round"])
    rules["tokens_force_build"] = rng.choice([True, False])
    rules["gold_spending"] = rng.choice(["free", "missing_only"])


def change_numbers(rules, rng):
    for key in ["cat_vp", "military_vp"]:
        if rng.random() < 0.5:
            rules[key] = random_vp(rng)
    if rng.random() < 0.6:
        rules["face_up_tokens"] = rng.randint(0, 6)
    for key in ["identical", "different"]:
        if rng.random() < 0.5:
            rules["science"][key] = rng.randint(2, 4)
    for players in some(rules["conflict_tokens"], rng):
        rules["conflict_tokens"][players] = rng.randint(1, 8)


def change_seats(rules, rng):
    for seat in some(rules["seats"], rng):
        if rng.random() < 0.15:
            del rules["seats"][seat]
        else:
            rules["seats"][seat] = {"vp": random_vp(rng, -5)}


# Cards


def kinds_of(rules, *colours):
    return [name for name, card in rules["cards"].items() if card["colour"] in colours]


def all_decks(rules):
    return [rules["centre"], *(wonder["deck"] for wonder in rules["wonders"].values())]


def random_card(colour, rng):
    card = {"colour": colour}
    if colour == "blue":
        card.update(vp=random_vp(rng), cats=rng.choice([0, 0, 1, 1, 2, 3]))
    if colour == "red":
        card.update(shields=rng.choice([0, 1, 1, 2, 3]), horns=rng.choice([0, 0, 1, 2, 3]))
    # A zero is sometimes written and sometimes left to the default.
    return {key: value for key, value in card.items() if value or rng.random() < 0.5}


def drop_card_kinds(rules, rng):
    droppable = kinds_of(rules, "grey", "green", "blue", "red")
    for name in rng.sample(droppable, rng.choice([1, 1, 2, 3, 7])):
        del rules["cards"][name]
        for deck in all_decks(rules):
            deck.pop(name, None)
        for token in rules["tokens"].values():
            if name in token.get("draw_on_cards", []):
                token["draw_on_cards"].remove(name)


def add_card_kinds(rules, rng):
    names = rng.sample(CARD_NAMES, len(CARD_NAMES))
    for colour in some(["grey", "green", "blue", "red"], rng):
        room = MAX_KINDS_OF_A_COLOUR - len(kinds_of(rules, colour))
        if colour in ("blue", "red"):
            room = MAX_BLUE_AND_RED_KINDS - len(kinds_of(rules, "blue", "red"))
        for _ in range(min(rng.choice([1, 1, 2, room]), room, len(names))):
            name = names.pop()
            rules["cards"][name] = random_card(colour, rng)
            for deck in some(all_decks(rules), rng):
                deck[name] = rng.randint(0, 3)
    if rng.random() < 0.5:
        # Nothing may rely on the file listing its cards colour by colour.
        cards = list(rules["cards"].items())
        rules["cards"] = dict(rng.sample(cards, len(cards)))


def change_card_values(rules, rng):
    for name in some(kinds_of(rules, "blue", "red"), rng):
        rules["cards"][name] = random_card(rules["cards"][name]["colour"], rng)


# Decks


def random_deck(rules, rng, size):
    kinds = rng.choice(
        [
            list(rules["cards"]),
            list(rules["cards"]),
            some(rules["cards"], rng),
            kinds_of(rules, "green", "blue", "red"),
            kinds_of(rules, "grey", "yellow"),
            # Tokens only come into play in numbers with plenty of green.
            kinds_of(rules, "green", "yellow") * 3 + kinds_of(rules, "grey", "red"),
        ]
    )
    return dict(Counter(rng.choices(kinds, k=size))) if kinds else {}


def refill(deck, cards):
    deck.clear()
    deck.update(cards)


def tweak_decks(rules, rng):
    for deck in some(all_decks(rules), rng):
        for name in some(rules["cards"], rng):
            deck[name] = rng.randint(0, 5)


def replace_decks(rules, rng):
    decks = all_decks(rules)
    if rng.random() < 0.15:
        # With no resource anywhere, only empty decks can end the game.
        for deck in decks:
            for name in kinds_of(rules, "grey", "yellow"):
                deck.pop(name, None)
        return
    for deck in some(decks, rng):
        refill(deck, random_deck(rules, rng, rng.randint(5, 40)))
    if rng.random() < 0.15:
        # One huge deck at most, to keep games short.
        size = rng.choice([MAX_DECK, rng.randint(60, MAX_DECK)])
        refill(rng.choice([rules["centre"], rng.choice(decks)]), random_deck(rules, rng, size))


def shrink_decks(rules, rng):
    decks = all_decks(rules)
    largest = rng.choice([0, 1, 3, 8, 15])
    for deck in decks if rng.random() < 0.25 else some(decks, rng):
        cards = list(Counter(deck).elements())
        refill(deck, Counter(rng.sample(cards, min(len(cards), rng.randint(0, largest)))))


# Wonders


def give_random_effect(wonder, rng):
    wonder.pop("look", None)
    wonder.pop("shields", None)
    wonder["effect"] = rng.choice(EFFECTS)
    if wonder["effect"] == "search_side" and rng.random() < 0.8:
        wonder["look"] = rng.randint(1, 8)
    if wonder["effect"] == "shields" and rng.random() < 0.8:
        wonder["shields"] = rng.randint(1, 4)


def random_stages(rng):
    count = rng.randint(1, 8)
    numbers = list(range(1, count + 1))
    if rng.random() < 0.3:
        numbers = rng.sample(range(1, 9), count)
    dearest = rng.choice([2, 3, 4, 6])
    chance_of_need = rng.choice([0, 0.3, 0.6, 1])
    chance_of_star = rng.choice([0.2, 0.5, 1])

    stages = {}
    for position, number in enumerate(numbers):
        stage = {
            "cost": rng.randint(1, dearest),
            "pattern": rng.choice(["different", "identical"]),
            "vp": random_vp(rng, rng.choice([0, 0, -5])),
            # Needing only stages made earlier rules out a cycle.
            "needs": [other for other in numbers[:position] if rng.random() < chance_of_need],
        }
        if rng.random() < chance_of_star:
            stage["star"] = True
        stages[str(number)] = stage
    return stages


def change_wonder_list(rules, rng):
    wonders = rules["wonders"]
    for name in some(WONDER_NAMES, rng):
        deck = random_deck(rules, rng, rng.randint(10, 30))
        wonders[name] = {"stages": random_stages(rng), "deck": deck}
        give_random_effect(wonders[name], rng)
    if rng.random() < 0.3:
        for name in rng.sample(list(wonders), rng.randint(1, len(wonders) - MIN_WONDERS)):
            del wonders[name]


def change_effects(rules, rng):
    for wonder in some(rules["wonders"].values(), rng):
        give_random_effect(wonder, rng)


def tweak_stages(rules, rng):
    for wonder in some(rules["wonders"].values(), rng):
        for stage in some(wonder["stages"].values(), rng):
            other = {
                "cost": rng.randint(1, 6),
                "pattern": rng.choice(["different", "identical"]),
                "vp": random_vp(rng, -5),
                "needs": [],
                "star": not stage.get("star", False),
            }
            key = rng.choice(list(other))
            stage[key] = other[key]


def replace_stages(rules, rng):
    for wonder in some(rules["wonders"].values(), rng):
        wonder["stages"] = random_stages(rng)


# Progress tokens


def random_token_effects(rules, rng):
    effects = {
        "draw_on_cards": some(rules["cards"], rng)[:4],
        "draw_on_colours": some(COLOURS, rng)[:3],
        "draw_on_horns": True,
        "draw_on_stage": True,
        "double_gold": True,
        "any_resources": True,
        "shields": rng.randint(0, 4),
        "vp": random_vp(rng),
        "vp_if_finished": random_vp(rng),
        "vp_per_cat": random_vp(rng),
        "vp_per_military": random_vp(rng),
        "vp_per_token": random_vp(rng),
        "vp_by_copies": [random_vp(rng) for _ in range(rng.randint(0, 4))],
    }
    keys = rng.sample(list(effects), rng.choice([0, 1, 1, 1, 2, 2, 3, 5, len(effects)]))
    return {key: effects[key] for key in keys}


def change_token_list(rules, rng):
    tokens = rules["tokens"]
    if rng.random() < 0.5:
        kept = rng.sample(list(tokens), rng.choice([0, 1, 2, 3, 7]))
        rules["tokens"] = tokens = {name: tokens[name] for name in kept}
    if rng.random() < 0.7:
        room = MAX_TOKEN_KINDS - len(tokens)
        for name in rng.sample(TOKEN_NAMES, rng.choice([1, 2, 4, 8, room])):
            tokens[name] = {"copies": rng.randint(0, 4), **random_token_effects(rules, rng)}


def change_token_effects(rules, rng):
    tokens = rules["tokens"]
    for name in some(tokens, rng):
        kept = tokens[name] if rng.random() < 0.5 else {"copies": tokens[name]["copies"]}
        tokens[name] = {**kept, **random_token_effects(rules, rng)}
    if rng.random() < 0.3:
        # Payments are the hardest rule, and their corners need several such tokens in one hand.
        for token in tokens.values():
            token[rng.choice(["double_gold", "any_resources"])] = True


def change_token_copies(rules, rng):
    for token in some(rules["tokens"].values(), rng):
        token["copies"] = rng.randint(0, 4)


def keep_within_limits(rules, rng):
    for deck in all_decks(rules):
        while sum(deck.values()) > MAX_DECK:
            deck[max(deck, key=deck.get)] -= 1
    tokens = list(rules["tokens"].values())
    while sum(token["copies"] for token in tokens) > MAX_TOKEN_COPIES:
        rng.choice([token for token in tokens if token["copies"]])["copies"] -= 1
