"""Turn checked rules into the read-only record that the compiled engine plays by."""

from collections import Counter
from collections.abc import Iterable

from evenhand.sim.core.jit import Record, blank
from evenhand.sim.games.architects import layout
from evenhand.sim.games.architects.schema import ArchitectsRules, Card, Stage, Token, Wonder
from evenhand.sim.rules.pairing import laid_out

_FIRST_NUMBER = {
    "grey": layout.FIRST_RESOURCE,
    "green": layout.FIRST_SYMBOL,
    "yellow": layout.GOLD,
    "blue": layout.FIRST_OTHER,
    "red": layout.FIRST_OTHER,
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
    return _bits(number for number, other in enumerate(token_names(rules)) if other == name)


def pack_rules(rules: ArchitectsRules, players: int, baseline: ArchitectsRules | None) -> Record:
    packed, cards, baseline = blank(layout.RULES), card_numbers(rules), baseline or rules
    _fill(
        packed,
        players=players,
        finish_round=rules.end_of_game == "round",
        tokens_force_build=rules.tokens_force_build,
        grey_first=rules.gold_spending == "missing_only",
        cat_vp=rules.cat_vp,
        military_vp=rules.military_vp,
        conflict_tokens=rules.conflict_tokens[str(players)],
        face_up_tokens=rules.face_up_tokens,
        science_identical=rules.science.identical,
        science_different=rules.science.different,
        horned_cards=_bits(cards[name] for name, card in rules.cards.items() if card.horns),
        seat_after=[(seat + 1) % players for seat in range(layout.MAX_PLAYERS)],
        seat_before=[(seat - 1) % players for seat in range(layout.MAX_PLAYERS)],
        seat_vp=[seat.vp for seat in rules.seats.values()],
    )
    for name, card in rules.cards.items():
        _pack_card(packed["cards"][cards[name]], cards[name], card)
        packed[f"{card.colour}_cards"] |= 1 << cards[name]
    _pack_pile(packed["centre"], [cards[name] for name in laid_out(rules.centre, baseline.centre)])
    for row, (name, wonder) in zip(packed["wonders"], rules.wonders.items(), strict=False):
        deck = laid_out(wonder.deck, baseline.wonders.get(name, wonder).deck)
        _pack_pile(row["deck"], [cards[card] for card in deck])
        _pack_wonder(row, wonder)
    _pack_tokens(packed, rules, baseline)
    return packed


def _bits(members: Iterable[int]) -> int:
    return sum(1 << member for member in set(members))


def _fill(row: Record, **values: object) -> None:
    for name, value in values.items():
        row[name] = value


def _pack_pile(pile: Record, pieces: list[int]) -> None:
    _fill(pile, size=len(pieces), buried=len(pieces), top=layout.NO_CARD)
    pile["pieces"][: len(pieces)] = pieces
    for piece, copies in Counter(pieces).items():
        pile["left"][piece] = copies


def _pack_card(row: Record, number: int, card: Card) -> None:
    _fill(
        row,
        resource=1 << (number - layout.FIRST_RESOURCE) if card.colour == "grey" else 0,
        symbol=1 << (number - layout.FIRST_SYMBOL) if card.colour == "green" else 0,
        vp=card.vp,
        cats=card.cats,
        shields=card.shields,
        horned_shields=card.shields if card.horns else 0,
        horns=card.horns,
    )


def _pack_wonder(row: Record, wonder: Wonder) -> None:
    _fill(row, stage_count=len(wonder.stages), look=wonder.look, shields=wonder.shields)
    stages = {int(number) - 1: stage for number, stage in wonder.stages.items()}
    for index, stage in stages.items():
        _fill(
            row["stages"][index],
            cost=stage.cost,
            identical=stage.pattern == "identical",
            vp=stage.vp,
            effect=layout.Effect[wonder.effect.upper() if stage.star else "NONE"],
        )
    reachable = [0]
    for built in reachable:
        left = {index: stage for index, stage in stages.items() if not built >> index & 1}
        opened = _pack_plan(row["plans"][built], left)
        reachable += {built | 1 << index for index in opened} - set(reachable)


def _pack_plan(plan: Record, left: dict[int, Stage]) -> list[int]:
    """Fill in what follows from having these stages left, and return the open ones."""
    opened = [i for i, stage in left.items() if not any(need - 1 in left for need in stage.needs)]
    _fill(
        plan,
        open=_bits(opened),
        cost_left=sum(stage.cost for stage in left.values()),
        vp_left=sum(stage.vp for stage in left.values()),
    )
    for pattern in ("different", "identical"):
        costs = [(left[index].cost, index) for index in opened if left[index].pattern == pattern]
        cost, stage = min(costs, default=(layout.UNPAYABLE, 0))
        plan[f"{pattern}_cost"], plan[f"{pattern}_stage"] = cost, stage
    return opened


def _draws_on(token: Token, name: str, card: Card) -> bool:
    by_horns = token.draw_on_horns and card.horns > 0
    return name in token.draw_on_cards or card.colour in token.draw_on_colours or by_horns


def _pack_tokens(packed: Record, rules: ArchitectsRules, baseline: ArchitectsRules) -> None:
    names, cards = token_names(rules), card_numbers(rules)
    for number, name in enumerate(names):
        token, row = rules.tokens[name], packed["tokens"][number]
        draw_cards = [cards[c] for c, card in rules.cards.items() if _draws_on(token, c, card)]
        _fill(
            row,
            kind=list(rules.tokens).index(name),
            copies=token_copies(rules, name),
            draw_cards=_bits(draw_cards),
            **token.model_dump(include=set(layout.TOKEN.names or ()) - {"copies"}),
        )
        totals = token.vp_by_copies
        row["vp_of_copy"][: len(totals)] = [
            b - a for a, b in zip([0, *totals], totals, strict=False)
        ]
        packed["cards"]["draw_tokens"][draw_cards] |= 1 << number
        packed["stage_draw_tokens"] |= token.draw_on_stage << number
    stack, placed = [], Counter[str]()
    for name in laid_out(token_counts(rules), token_counts(baseline)):
        stack.append(names.index(name) + placed[name])
        placed[name] += 1
    _pack_pile(packed["stack"], stack)
