"""The shape of an ability in a rules file, and which combinations of its keys are valid.

docs/reference/abilities.md defines the language.
"""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, create_model, model_validator

from evenhand.sim.base.errors import nearest, normalized, quoted
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.schema.model import MAX_VP, KeysFrom, Name, Number, RuleError, Table, Vp

MAX_SHIELDS = 100
MAX_NEED = 1000
ONE_KIND = "card."
_NEAR = 0.6

Trigger = Literal[
    "setup",
    "gained",
    "starred",
    "build",
    "token",
    "take",
    "turn_start",
    "battle_won",
    "battle_lost",
    "always",
    "game_end",
]
Action = Literal[
    "vp",
    "shields",
    "horns",
    "draw",
    "gain_card",
    "token",
    "cat",
    "peek",
    "extra_turn",
    "steal",
    "give",
    "discard",
    "discount",
    "produce",
    "double_gold",
    "any_resources",
    "see_centre",
    "keep_horned",
]
Place = Literal["three", "centre", "left", "right", "sides", "any", "discards"]
Whom = Literal["", "self", "left", "right", "neighbours", "anyone"]
Limit = Literal["none", "turn", "game"]

COLOURS = ("grey", "yellow", "green", "blue", "red")
# The counts that name cards, besides `card.NAME`.
CARD_COUNTS = (*COLOURS, "cards", "horned", "cat_icons")

STANDING = ("discount", "produce", "double_gold", "any_resources", "see_centre", "keep_horned")
QUANTITIES = ("vp", "shields", "horns")
WITHOUT_AMOUNT = ("cat", "peek", "see_centre", "keep_horned")
MOVING_CARDS = ("steal", "give", "discard")
BATTLES = ("battle_won", "battle_lost")

_ONE_OFF_ACTIONS = tuple(action for action in get_args(Action) if action not in STANDING)
_ACTIONS_AT = {"always": ("vp", "shields", *STANDING), "game_end": ("vp",)}
_MOST_AMOUNT = {"vp": MAX_VP, "shields": MAX_SHIELDS, "horns": MAX_SHIELDS}
_STANDING_LIMITS = {
    "discount": ("none", "turn", "game"),
    "double_gold": ("none", "turn"),
    "any_resources": ("none", "turn"),
}
# The keys that only some actions read.
_READ_BY = {
    "card": ("gain_card", "produce"),
    "from": ("draw",),
    "look": ("draw",),
    "whom": MOVING_CARDS,
    "refund": ("steal",),
    "by_copies": ("vp",),
}
_SPELLINGS = {"center": "centre", "neighbors": "neighbours", "gray": "grey"}


def _not_among(what: str, word: object, choices: Iterable[str]) -> str:
    """The message for an unknown word. These lists are short, so it shows every choice."""
    options = [choice for choice in choices if choice]
    near = nearest(str(word), options, _NEAR)
    guess = f" did you mean {near!r}?" if near else ""
    return f"unknown {what} {quoted(word)};{guess} choose from {', '.join(options)}"


def _normalised(word: Any) -> Any:
    """A keyword in its standard case and spelling. A card's name is left as it was typed."""
    if not isinstance(word, str):
        return word
    if word.lower().startswith(ONE_KIND):
        return ONE_KIND + word[len(ONE_KIND) :]
    return _SPELLINGS.get(normalized(word), normalized(word))


def _one_of(what: str, words: Any) -> BeforeValidator:
    def check(word: Any) -> Any:
        if _normalised(word) not in get_args(words):
            raise ValueError(_not_among(what, word, get_args(words)))
        return _normalised(word)

    return BeforeValidator(check)


Word = Annotated[str, BeforeValidator(_normalised)]
Least = Annotated[int, Number, Field(ge=0, le=MAX_NEED)]


class Needs(Table):
    """Conditions: the least that a seat must have of each count."""

    grey: Least = 0
    yellow: Least = 0
    green: Least = 0
    blue: Least = 0
    red: Least = 0
    cards: Least = 0
    horned: Least = 0
    cat_icons: Least = 0
    stages: Least = 0
    finished: Annotated[Least, Field(le=1)] = 0
    tokens: Least = 0
    military: Least = 0
    shields: Least = 0
    cat: Annotated[Least, Field(le=1)] = 0
    medals: Least = 0
    battle_tokens: Least = 0
    card: Annotated[dict[str, Least], KeysFrom("cards")] = {}

    @property
    def least(self) -> dict[str, int]:
        """The needs that are above 0, by the name of their count."""
        kinds = {ONE_KIND + name: self.card[name] for name in sorted(self.card)}
        counts = {count: getattr(self, count) for count in COUNTS} | kinds
        return {count: least for count, least in counts.items() if least}

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if (size := len(self.least)) > constants.MAX_NEEDS:
            raise ValueError(f"{size} counts, but the limit is {constants.MAX_NEEDS}")
        return self

    def check_names(self, key: str, cards: Collection[str]) -> None:
        _check_among(f"{key}.card", "card", [name for name, n in self.card.items() if n], cards)


COUNTS = tuple(name for name in Needs.model_fields if name != "card")


class _Head(Table):
    when: Annotated[Trigger, _one_of("moment", Trigger)]
    do: Annotated[Action, _one_of("action", Action)]
    amount: Vp = 1
    per: Word = ""
    of: Annotated[
        list[Word],
        BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
        Field(max_length=2 * constants.CARD_KINDS),
    ] = []
    card: Annotated[str, KeysFrom("cards")] = ""


if TYPE_CHECKING:
    _HeadAndFrom = _Head
else:  # `from` cannot be written as a field of a class
    _FROM = {"from": (Annotated[Place, _one_of("place", Place)], "three")}
    _HeadAndFrom = create_model("_HeadAndFrom", __base__=_Head, **_FROM)


class Ability(_HeadAndFrom):
    look: Annotated[int, Number, Field(ge=0, le=constants.MAX_LOOK)] = 0
    whom: Annotated[Whom, _one_of("player", Whom)] = ""
    refund: bool = False
    by_copies: Annotated[list[Vp], Field(max_length=constants.MAX_TOKENS)] = []
    optional: bool = False
    limit: Annotated[Limit, _one_of("limit", Limit)] = "none"
    needs: Needs = Needs()

    @property
    def place(self) -> str:
        """The ability's `from` key."""
        return str(getattr(self, "from"))

    @property
    def target(self) -> str:
        return self.whom or ("self" if self.do == "discard" else "anyone")

    @property
    def is_standing(self) -> bool:
        return self.when in _ACTIONS_AT

    @property
    def is_extra_draw(self) -> bool:
        """Whether the ability earns a draw that can be used at any later step of the turn."""
        usual = self.do == "draw" and self.place == "three" and not self.look
        return usual and self.optional and self.when not in ("setup", *BATTLES)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_action()
        self._check_unread_keys()
        self._check_amount()
        self._check_cards()
        self._check_counts()
        if self.is_standing:
            self._check_standing()
        return self

    def _check_action(self) -> None:
        actions = _ACTIONS_AT.get(self.when, _ONE_OFF_ACTIONS)
        if self.do not in actions:
            hint = ", or use when = 'always'" if self.do in STANDING else ""
            problem = f"{self.do!r} does not go with when = {self.when!r}"
            raise RuleError("do", f"{problem}; choose from {', '.join(actions)}{hint}")

    def _check_unread_keys(self) -> None:
        counted = [action for action in get_args(Action) if action not in WITHOUT_AMOUNT]
        readers = _READ_BY | {"per": counted, "amount": counted}
        for key, actions in readers.items():
            if self.do not in actions and getattr(self, key) != Ability.model_fields[key].default:
                problem = f"means nothing with do = {self.do!r}"
                raise RuleError(key, f"{problem}; it goes with {', '.join(actions)}")

    def _check_amount(self) -> None:
        most = _MOST_AMOUNT.get(self.do, constants.MAX_REPEATS)
        least = -most if self.do in QUANTITIES else 0
        if not least <= self.amount <= most:
            limits = f"must be from {least} to {most} with do = {self.do!r}"
            raise RuleError("amount", f"{limits}, not {self.amount}")
        if self.by_copies and (self.amount != 1 or self.per or self.needs.least):
            raise RuleError("by_copies", "gives the VP by itself; leave out amount, per and needs")
        if self.by_copies and not self.is_standing:
            raise RuleError("by_copies", "goes only with when = 'game_end'")

    def _check_cards(self) -> None:
        if self.of and self.when != "take" and self.do not in MOVING_CARDS:
            readers = f"when = 'take', or with {', '.join(MOVING_CARDS)}"
            raise RuleError("of", f"goes with {readers}; to multiply by a count, use per")
        if self.look and self.place == "discards":
            decks = ", ".join(get_args(Place)[:-1])
            raise RuleError("look", f"the discards are all on view; look goes with {decks}")
        if self.whom == "self" and self.do != "discard":
            others = "left, right, neighbours, anyone"
            raise RuleError("whom", f"{self.do!r} needs another player; choose from {others}")

    def _check_counts(self) -> None:
        for key, counts in {"per": [self.per], "needs": self.needs.least}.items():
            if "battle_tokens" in counts and self.when not in BATTLES:
                raise RuleError(key, f"battle_tokens goes only with {' or '.join(BATTLES)}")
            if "shields" in counts and (self.when, self.do) == ("always", "shields"):
                raise RuleError(key, "standing shields cannot count shields")

    def _check_standing(self) -> None:
        if self.optional:
            raise RuleError("optional", f"means nothing with when = {self.when!r}; leave it out")
        limits = _STANDING_LIMITS.get(self.do, ("none",))
        if self.limit not in limits:
            problem = f"{self.limit!r} means nothing with a standing {self.do!r}"
            raise RuleError("limit", f"{problem}; choose from {', '.join(limits)}")

    def check_names(self, key: str, colours: dict[str, str]) -> None:
        """Refuse an unknown card or count. `colours` has each card's colour."""
        kinds = [ONE_KIND + name for name in colours]
        if self.per:
            _check_among(f"{key}.per", "count", [self.per], [*COUNTS, *kinds])
        _check_among(f"{key}.of", "cards", self.of, [*CARD_COUNTS, *kinds])
        self.needs.check_names(f"{key}.needs", colours)
        if self.do in _READ_BY["card"]:
            resources = [name for name, colour in colours.items() if colour in ("grey", "yellow")]
            what, cards = ("resource", resources) if self.do == "produce" else ("card", [*colours])
            if not self.card:
                raise RuleError(f"{key}.card", f"is missing; choose from {', '.join(cards)}")
            _check_among(f"{key}.card", what, [self.card], cards)


def _check_among(key: str, what: str, words: Iterable[str], choices: Collection[str]) -> None:
    for word in words:
        if word not in choices:
            raise RuleError(key, _not_among(what, word, choices))


Abilities = Annotated[dict[Name, Ability], Field(max_length=constants.MAX_ABILITIES)]
