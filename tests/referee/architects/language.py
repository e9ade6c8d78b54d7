"""How the referee reads the ability language, and the shorthand of the published components."""

from dataclasses import dataclass

COLOURS = ["grey", "green", "yellow", "blue", "red"]
SHORTHAND_VP = {
    "vp": None,
    "vp_if_finished": "finished",
    "vp_per_cat": "cat_icons",
    "vp_per_military": "military",
    "vp_per_token": "tokens",
}


@dataclass(eq=False)
class Ability:
    # The kind of component, which one, and the ability's own name: None for shorthand.
    kind: str
    component: object
    name: str | None
    when: str
    do: str
    amount: int
    per: str | None
    needs: dict[str, int]
    optional: bool
    limit: str | None
    by_copies: list[int]
    of: list[str]
    source: str
    look: int | None
    card: str | None
    whom: str
    refund: bool

    @property
    def is_extra_draw(self):
        return (
            (self.do, self.source, self.look) == ("draw", "three", None)
            and self.optional
            and self.when not in ("setup", "battle_won", "battle_lost")
        )


def read_needs(written):
    """TOML reads `card.gold = 1` as a table inside the table."""
    cards = {f"card.{name}": least for name, least in written.get("card", {}).items()}
    return {count: least for count, least in written.items() if count != "card"} | cards


def read_ability(kind, component, name, written):
    of = written.get("of", "cards")
    is_scoring = (written["when"], written["do"]) == ("always", "vp")
    return Ability(
        kind,
        component,
        name,
        when="game_end" if is_scoring else written["when"],
        do=written["do"],
        amount=written.get("amount", 1),
        per=written.get("per"),
        needs=read_needs(written.get("needs", {})),
        optional=written.get("optional", False),
        limit=written.get("limit"),
        by_copies=written.get("by_copies", []),
        of=[of] if isinstance(of, str) else of,
        source=written.get("from", "three"),
        look=written.get("look"),
        card=written.get("card"),
        whom=written.get("whom", "self" if written["do"] == "discard" else "anyone"),
        refund=written.get("refund", False),
    )


def wonder_shorthand(wonder):
    actions = {
        "none": [],
        "take_any": [{"do": "draw", "from": "any"}],
        "take_centre": [{"do": "draw", "from": "centre"}],
        "take_sides": [{"do": "draw", "from": "left"}, {"do": "draw", "from": "right"}],
        "search_side": [{"do": "draw", "from": "sides", "look": wonder.get("look", 5)}],
        "take_token": [{"do": "token"}],
        "shields": [{"do": "shields", "amount": wonder.get("shields", 1)}],
    }
    return [{"when": "starred", **action} for action in actions[wonder.get("effect", "none")]]


def token_shorthand(token):
    extra_draw = {"do": "draw", "optional": True, "limit": "turn"}
    of = [f"card.{name}" for name in token.get("draw_on_cards", [])]
    of += token.get("draw_on_colours", [])
    if token.get("draw_on_horns"):
        of.append("horned")
    if of:
        yield {"when": "take", "of": of, **extra_draw}
    if token.get("draw_on_stage"):
        yield {"when": "build", **extra_draw}
    for action in ("double_gold", "any_resources", "shields"):
        if token.get(action):
            yield {"when": "always", "do": action, "amount": int(token[action])}
    for key, per in SHORTHAND_VP.items():
        if token.get(key):
            yield {"when": "game_end", "do": "vp", "amount": token[key], "per": per}
    if token.get("vp_by_copies"):
        yield {"when": "game_end", "do": "vp", "by_copies": token["vp_by_copies"]}


def components(rules):
    """Each component's kind, name, table and shorthand. Seats count from 0."""
    for number, seat in rules.get("seats", {}).items():
        yield "seat", int(number) - 1, seat, []
    for name, wonder in rules["wonders"].items():
        yield "wonder", name, wonder, wonder_shorthand(wonder)
        for number, stage in wonder["stages"].items():
            yield "stage", (name, int(number)), stage, []
    for name, token in rules.get("tokens", {}).items():
        yield "token", name, token, token_shorthand(token)
    for name, card in rules["cards"].items():
        yield "card", name, card, []
    for name, medal in rules.get("medals", {}).items():
        yield "medal", name, medal, []


def abilities_by_trigger(rules):
    """{when: {kind: {component: its abilities, in the order in which they fire}}}"""
    found = {}
    for kind, component, table, shorthand in components(rules):
        named = sorted(table.get("abilities", {}).items())
        for name, written in [*((None, each) for each in shorthand), *named]:
            ability = read_ability(kind, component, name, written)
            of_kind = found.setdefault(ability.when, {}).setdefault(kind, {})
            of_kind.setdefault(component, []).append(ability)
    return found


def has_action(rules, action):
    return any(
        written["do"] == action
        for _, _, table, _ in components(rules)
        for written in table.get("abilities", {}).values()
    )
