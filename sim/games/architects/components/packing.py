"""Turn checked rules into the read-only record that the compiled engine plays by."""

from collections import Counter

from evenhand.sim.games.architects.components.ability_packing import AbilityPacker
from evenhand.sim.games.architects.components.ability_schema import Ability
from evenhand.sim.games.architects.components.schema import (
    ArchitectsRules,
    Card,
    Component,
    Stage,
    Wonder,
)
from evenhand.sim.games.architects.features import slots
from evenhand.sim.games.architects.features.fields import PLAIN_USES
from evenhand.sim.games.architects.rules import constants, records
from evenhand.sim.games.architects.rules.constants import Origin, When
from evenhand.sim.jit import Record, blank
from evenhand.sim.jit.bits import set_of
from evenhand.sim.rules.pairing import Counts, aligned, aligned_with_gaps

_NO_LAST_TURN = -1
_FIRST_NUMBER = {
    "grey": constants.FIRST_RESOURCE,
    "green": constants.FIRST_SYMBOL,
    "yellow": constants.GOLD,
    "blue": constants.FIRST_OTHER,
    "red": constants.FIRST_OTHER,
}


def card_numbers(rules: ArchitectsRules) -> dict[str, int]:
    numbers, used = {}, Counter[int]()
    for name, card in rules.cards.items():
        first = _FIRST_NUMBER[card.colour]
        numbers[name] = first + used[first]
        used[first] += 1
    return numbers


def token_counts(rules: ArchitectsRules) -> Counter[str]:
    return Counter({name: token.copies for name, token in rules.tokens.items()})


def token_names(rules: ArchitectsRules) -> list[str]:
    """The name of each physical token, by its number."""
    return list(token_counts(rules).elements())


def token_copies(rules: ArchitectsRules, name: str) -> int:
    """The bit set of one kind's tokens."""
    return set_of(number for number, other in enumerate(token_names(rules)) if other == name)


def pack_rules(rules: ArchitectsRules, players: int, baseline: ArchitectsRules | None) -> Record:
    packed = blank(records.RULES)
    _pack(packed, rules, players, baseline or rules)
    _pack_slots(packed["wonders"]["slot"], slots.WONDERS, list(rules.wonders))
    _pack_slots(packed["token_slots"], slots.TOKENS, token_names(rules))
    _pack_slots(packed["medals"]["slot"], slots.MEDALS, list(rules.medals))
    return packed


def _pack_slots(column: Record, kind: slots.Slots, names: list[str]) -> None:
    slot_of = kind.of(dict.fromkeys(names))
    column[: len(names)] = [slot_of[name] for name in names]


def ability_rows(rules: ArchitectsRules, players: int) -> list[tuple[Component, Ability]]:
    """The component and the ability behind each row of the packed table of abilities."""
    return _pack(blank(records.RULES), rules, players, rules).rows


def _pack(
    packed: Record, rules: ArchitectsRules, players: int, baseline: ArchitectsRules
) -> AbilityPacker:
    cards = card_numbers(rules)
    reshuffles, packer = rules.empty_centre == "reshuffle", AbilityPacker(packed, rules, cards)
    with_horns = [
        set_of(cards[name] for name, card in rules.cards.items() if card.horns >= horns)
        for horns in range(len(packed["cards_with_horns"]))
    ]
    _fill(
        packed,
        players=players,
        finish_round=rules.end_of_game == "round",
        tokens_force_build=rules.tokens_force_build,
        grey_first=rules.gold_spending == "missing_only",
        reshuffles=reshuffles,
        extended=reshuffles or bool(rules.medals),
        last_turn=constants.MAX_TURNS if reshuffles else _NO_LAST_TURN,
        cat_vp=rules.cat_vp,
        military_vp=rules.military_vp,
        conflict_tokens=rules.conflict_tokens[str(players)],
        face_up_tokens=rules.face_up_tokens,
        science_identical=rules.science.identical,
        science_different=rules.science.different,
        horned_cards=with_horns[1],
        cards_with_horns=with_horns,
        seat_after=[(seat + 1) % players for seat in range(constants.MAX_PLAYERS)],
        seat_before=[(seat - 1) % players for seat in range(constants.MAX_PLAYERS)],
        seat_vp=[seat.vp for seat in rules.seats.values()],
    )
    for span, seat in zip(packed["seat_abilities"][:players], rules.seats.values(), strict=False):
        packer.pack(span, seat, Origin.SEAT)
    for name, card in rules.cards.items():
        kind = cards[name]
        _pack_card(packed["cards"][kind], kind, card)
        packed[f"{card.colour}_cards"] |= 1 << kind
        packed["plain_use"][kind] = PLAIN_USES[card.colour] + bool(card.cats or card.horns)
        has_abilities = packer.pack(packed["card_abilities"][kind], card, Origin.CARD, kind)
        packed["ability_cards"] |= has_abilities << kind
    _pack_deck(packed["centre"], cards, rules.centre, baseline.centre)
    for row, (name, wonder) in zip(packed["wonders"], rules.wonders.items(), strict=False):
        _pack_deck(row["deck"], cards, wonder.deck, baseline.wonders.get(name, wonder).deck)
        _pack_wonder(row, wonder, packer)
    _pack_tokens(packed, rules, baseline, packer)
    _pack_medals(packed, rules, packer)
    return packer


def _fill(row: Record, **values: object) -> None:
    for name, value in values.items():
        row[name] = value


def _pack_pile(pile: Record, pieces: list[int]) -> None:
    _fill(pile, size=len(pieces), face_down=len(pieces), top=constants.NO_CARD)
    pile["pieces"][: len(pieces)] = pieces
    for piece, copies in Counter(pieces).items():
        pile["left"][piece] = copies


def _pack_deck(deck: Record, cards: Counts, counts: Counts, baseline: Counts) -> None:
    _pack_pile(deck, [cards[name] for name in aligned(counts, baseline)])
    if (usual := sum(baseline.values())) != deck["size"]:
        places = [
            cards[name] if name else constants.NO_CARD
            for name in aligned_with_gaps(counts, baseline)
        ]
        deck["baseline_size"], deck["pieces"][: len(places)] = usual, places


def _pack_card(row: Record, number: int, card: Card) -> None:
    _fill(
        row,
        resource=1 << (number - constants.FIRST_RESOURCE) if card.colour == "grey" else 0,
        symbol=1 << (number - constants.FIRST_SYMBOL) if card.colour == "green" else 0,
        vp=card.vp,
        cats=card.cats,
        shields=card.shields,
        horned_shields=card.shields if card.horns else 0,
        horns=card.horns,
    )


def _pack_wonder(row: Record, wonder: Wonder, packer: AbilityPacker) -> None:
    row["stage_count"] = len(wonder.stages)
    packer.pack(row["abilities"], wonder, Origin.WONDER)
    stars_fire = bool(row["abilities"]["triggers"] >> When.STARRED.value & 1)
    stages = {int(number) - 1: stage for number, stage in wonder.stages.items()}
    for index, stage in stages.items():
        has_abilities = packer.pack(row["stages"][index]["abilities"], stage, Origin.STAGE)
        row["ability_stages"] |= has_abilities << index
        row["starred"] |= stage.star << index
        _fill(
            row["stages"][index],
            cost=stage.cost,
            identical=stage.pattern == "identical",
            vp=stage.vp,
            star=stage.star,
            has_effect=has_abilities or (stage.star and stars_fire),
        )
    reachable = [0]
    for built in reachable:
        left = {index: stage for index, stage in stages.items() if not built >> index & 1}
        opened = _pack_plan(row["plans"][built], left)
        reachable += {built | 1 << index for index in opened} - set(reachable)


def _pack_plan(plan: Record, left: dict[int, Stage]) -> list[int]:
    """Fill in the plan for a wonder with these stages left, and return the open stages."""
    opened = [i for i, stage in left.items() if not any(need - 1 in left for need in stage.needs)]
    _fill(
        plan,
        open=set_of(opened),
        cost_left=sum(stage.cost for stage in left.values()),
        vp_left=sum(stage.vp for stage in left.values()),
        is_last=len(left) <= 1,
    )
    for pattern in ("different", "identical"):
        costs = [(left[index].cost, index) for index in opened if left[index].pattern == pattern]
        cost, stage = min(costs, default=(constants.UNPAYABLE, 0))
        plan[f"{pattern}_cost"], plan[f"{pattern}_stage"] = cost, stage
    return opened


def _pack_medals(packed: Record, rules: ArchitectsRules, packer: AbilityPacker) -> None:
    _fill(packed, medal_count=len(rules.medals), open_medals=rules.open_medals)
    for number, medal in enumerate(rules.medals.values()):
        row = packed["medals"][number]
        row["vp"] = medal.vp
        packer.pack_needs(row["needs"], medal.needs)
        packer.pack(row["abilities"], medal, Origin.MEDAL)
        packed["battle_medals"] |= (medal.needs.battle_tokens > 0) << number


def _pack_tokens(
    packed: Record, rules: ArchitectsRules, baseline: ArchitectsRules, packer: AbilityPacker
) -> None:
    names = token_names(rules)
    for number, name in enumerate(names):
        row = packed["tokens"][number]
        _fill(row, kind=list(rules.tokens).index(name), copies=token_copies(rules, name))
        has_abilities = packer.pack(row["abilities"], rules.tokens[name], Origin.TOKEN, number)
        packed["ability_tokens"] |= has_abilities << number
    stack, used = [], Counter[str]()
    for name in aligned(token_counts(rules), token_counts(baseline)):
        stack.append(names.index(name) + used[name])
        used[name] += 1
    _pack_pile(packed["stack"], stack)
