"""The shape and limits of an Architects rules file.

Validation also puts every table in one order, so that the same rules play the same games however
their file is arranged.
"""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from evenhand.sim.base.errors import unknown
from evenhand.sim.games.architects.components.ability_schema import (
    MAX_SHIELDS,
    Abilities,
    Ability,
    Needs,
)
from evenhand.sim.games.architects.rules import constants
from evenhand.sim.schema.keys import dotted
from evenhand.sim.schema.model import (
    AnyCase,
    KeysFrom,
    Name,
    Number,
    Numbered,
    RuleError,
    Seat,
    Table,
    Vp,
    fill_seats,
    reorder,
    require_each,
)

MAX_CONFLICT_TOKENS = 1000
MAX_FACE_UP = 15
MAX_OPEN_MEDALS = 8

Colour = Literal["grey", "yellow", "green", "blue", "red"]
EffectName = Literal[
    "none", "take_any", "take_token", "take_centre", "search_side", "take_sides", "shields"
]
Icons = Annotated[int, Number, Field(ge=0, le=constants.MAX_ICONS)]
Shields = Annotated[int, Number, Field(ge=0, le=MAX_SHIELDS)]
SetSize = Annotated[int, Number, Field(ge=2, le=constants.MAX_COST)]
Deck = Annotated[
    dict[str, Annotated[int, Number, Field(ge=0, le=constants.MAX_DECK)]], KeysFrom("cards")
]

PLAYER_COUNTS = range(constants.MIN_PLAYERS, constants.MAX_PLAYERS + 1)
_SEATS = range(1, constants.MAX_PLAYERS + 1)
_PRINTED_ON = {"vp": "blue", "cats": "blue", "shields": "red", "horns": "red"}
_MOST_KINDS = {
    ("grey",): constants.FAMILY,
    ("green",): constants.FAMILY,
    ("yellow",): 1,
    ("blue", "red"): constants.CARD_KINDS - constants.FIRST_OTHER,
}


class Card(Table):
    colour: Annotated[Colour, AnyCase]
    vp: Vp = 0
    cats: Icons = 0
    shields: Shields = 0
    horns: Icons = 0
    abilities: Abilities = {}

    @model_validator(mode="after")
    def _fits_its_colour(self) -> Self:
        for key, colour in _PRINTED_ON.items():
            if getattr(self, key) and self.colour != colour:
                raise RuleError(key, f"only {colour} cards have {key}; this one is {self.colour}")
        return self


class Stage(Table):
    cost: Annotated[int, Number, Field(ge=1, le=constants.MAX_COST)]
    pattern: Annotated[Literal["different", "identical"], AnyCase]
    vp: Vp
    needs: Annotated[list[Annotated[int, Number]], Field(max_length=constants.MAX_STAGES)]
    star: bool = False
    abilities: Abilities = {}


class Wonder(Table):
    effect: Annotated[EffectName, AnyCase] = "none"
    look: Annotated[int, Number, Field(ge=1, le=constants.MAX_LOOK)] = 5
    shields: Shields = 1
    stages: Annotated[
        dict[str, Stage], Numbered(range(1, constants.MAX_STAGES + 1)), Field(min_length=1)
    ]
    deck: Deck
    abilities: Abilities = {}

    @field_validator("stages")
    @classmethod
    def _can_be_built(cls, stages: dict[str, Stage]) -> dict[str, Stage]:
        needs = {number: [str(need) for need in stage.needs] for number, stage in stages.items()}
        for number, needed in needs.items():
            for need in set(needed) - set(stages):
                raise RuleError(f"{number}.needs", f"there is no stage {need}")
            if number in needed:
                raise RuleError(f"{number}.needs", "a stage cannot need itself")
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            circle = " and ".join(sorted(set(error.args[1])))
            raise ValueError(f"stages {circle} need each other") from None
        return dict(sorted(stages.items()))


class Token(Table):
    copies: Annotated[int, Number, Field(ge=0, le=constants.MAX_TOKENS)]
    draw_on_cards: Annotated[
        list[Annotated[str, KeysFrom("cards")]], Field(max_length=constants.CARD_KINDS)
    ] = []
    draw_on_colours: Annotated[
        list[Annotated[Colour, AnyCase]], Field(max_length=constants.CARD_KINDS)
    ] = []
    draw_on_horns: bool = False
    draw_on_stage: bool = False
    double_gold: bool = False
    any_resources: bool = False
    shields: Shields = 0
    vp: Vp = 0
    vp_if_finished: Vp = 0
    vp_per_cat: Vp = 0
    vp_per_military: Vp = 0
    vp_per_token: Vp = 0
    vp_by_copies: Annotated[list[Vp], Field(max_length=constants.MAX_TOKENS)] = []
    abilities: Abilities = {}


class Medal(Table):
    vp: Vp = 4
    needs: Needs
    abilities: Abilities = {}

    @field_validator("needs")
    @classmethod
    def _is_a_goal(cls, needs: Needs) -> Needs:
        if not needs.least:
            raise ValueError("a medal needs a goal, such as { blue = 3 }")
        return needs


class ArchitectsSeat(Seat):
    abilities: Abilities = {}


Component = ArchitectsSeat | Wonder | Stage | Token | Card | Medal


def _check_owner(key: str, ability: Ability, owner: Component) -> None:
    from_the_start = isinstance(owner, ArchitectsSeat | Wonder)
    if ability.when == "gained" and from_the_start:
        raise RuleError(f"{key}.when", "a seat or a wonder is never gained; use 'setup'")
    if ability.when == "setup" and not from_the_start:
        raise RuleError(f"{key}.when", "only seats and wonders are owned at setup; use 'gained'")
    if ability.by_copies and not isinstance(owner, Token | Card):
        raise RuleError(f"{key}.by_copies", "only tokens and cards have copies; use amount")


class Science(Table):
    identical: SetSize = 2
    different: SetSize = 3


class ArchitectsRules(Table):
    end_of_game: Annotated[Literal["turn", "round"], AnyCase]
    tokens_force_build: bool
    gold_spending: Annotated[Literal["free", "missing_only"], AnyCase]
    empty_centre: Annotated[Literal["stay", "reshuffle"], AnyCase]
    cat_vp: Vp
    military_vp: Vp
    face_up_tokens: Annotated[int, Number, Field(ge=0, le=MAX_FACE_UP)] = 3
    open_medals: Annotated[int, Number, Field(ge=0, le=MAX_OPEN_MEDALS)] = 0
    science: Science = Science()
    conflict_tokens: Annotated[
        dict[str, Annotated[int, Number, Field(ge=1, le=MAX_CONFLICT_TOKENS)]],
        Numbered(PLAYER_COUNTS),
    ]
    seats: Annotated[dict[str, ArchitectsSeat], Numbered(_SEATS)] = {}
    cards: dict[Name, Card]
    centre: Deck
    wonders: Annotated[dict[Name, Wonder], Field(min_length=1, max_length=constants.MAX_WONDERS)]
    tokens: Annotated[dict[Name, Token], Field(max_length=constants.MAX_TOKEN_KINDS)]
    medals: Annotated[dict[Name, Medal], Field(max_length=constants.MAX_MEDALS)] = {}

    def components(self) -> Iterator[tuple[str, Component]]:
        """Everything that can have abilities, with its key."""
        for table in ("seats", "wonders", "tokens", "cards", "medals"):
            for name, component in getattr(self, table).items():
                yield dotted([table, name]), component
                if isinstance(component, Wonder):
                    for number, stage in component.stages.items():
                        yield dotted([table, name, "stages", number]), stage

    @model_validator(mode="after")
    def _check_and_sort(self) -> Self:
        self._check_counts()
        colours = get_args(Colour)
        reorder(
            self.cards, sorted(self.cards, key=lambda c: (colours.index(self.cards[c].colour), c))
        )
        reorder(self.wonders, sorted(self.wonders))
        reorder(self.tokens, sorted(self.tokens))
        reorder(self.conflict_tokens, sorted(self.conflict_tokens))
        reorder(self.medals, sorted(self.medals))
        fill_seats(self.seats, _SEATS, ArchitectsSeat)
        self._complete_deck(self.centre, "centre")
        for name, wonder in self.wonders.items():
            self._complete_deck(wonder.deck, dotted(["wonders", name, "deck"]))
        for name, token in self.tokens.items():
            for card in set(token.draw_on_cards) - set(self.cards):
                key = dotted(["tokens", name, "draw_on_cards"])
                raise RuleError(key, unknown("card", card, self.cards))
        self._check_abilities()
        return self

    def _check_abilities(self) -> None:
        colours: dict[str, str] = {name: card.colour for name, card in self.cards.items()}
        for name, medal in self.medals.items():
            medal.needs.check_names(dotted(["medals", name, "needs"]), colours)
        total = limited = 0
        for owner, component in self.components():
            reorder(component.abilities, sorted(component.abilities))
            copies = component.copies if isinstance(component, Token) else 1
            for name, ability in component.abilities.items():
                key = f"{owner}.{dotted(['abilities', name])}"
                ability.check_names(key, colours)
                _check_owner(key, ability, component)
                total += copies
                if ability.limit != "none":
                    limited += copies
                if total > constants.MAX_ABILITIES or limited > constants.MAX_LIMITS:
                    most = (
                        f"{constants.MAX_ABILITIES}, of which {constants.MAX_LIMITS} with a limit"
                    )
                    raise RuleError(key, f"too many abilities; the rules have room for {most}")

    def _check_counts(self) -> None:
        require_each(self.conflict_tokens, PLAYER_COUNTS, "conflict_tokens")
        for colours, most in _MOST_KINDS.items():
            kinds = sum(card.colour in colours for card in self.cards.values())
            if kinds > most:
                what = " and ".join(colours)
                raise RuleError("cards", f"{kinds} {what} kinds, but the limit is {most}")
        tokens = sum(token.copies for token in self.tokens.values())
        if tokens > constants.MAX_TOKENS:
            raise RuleError("tokens", f"{tokens} in all, but the limit is {constants.MAX_TOKENS}")

    def _complete_deck(self, deck: dict[str, int], key: str) -> None:
        """List every kind of card in the deck, if only as 0, and none that was removed."""
        for card in deck.keys() - self.cards.keys():
            del deck[card]
        deck.update({card: deck.pop(card, 0) for card in self.cards})
        if (size := sum(deck.values())) > constants.MAX_DECK:
            raise RuleError(key, f"{size} cards, but the limit is {constants.MAX_DECK}")
