"""Deal again what is hidden from a seat, in compiled code, by the tables of redraw_plan.py."""

from enum import IntEnum
from typing import Any

from evenhand.sim.authoring.fields import MAX_CARDS, MAX_ROW, NONE
from evenhand.sim.authoring.helpers import draw, roll
from evenhand.sim.authoring.observation import PLACE, word_at
from evenhand.sim.core.records import Rules, State
from evenhand.sim.jit import INT, Record, compiled, inlined, local, record, words_of
from evenhand.sim.jit.bits import has

# What `rules._secret_count` is until there is a plan.
UNPLANNED = -1


class Redraw(IntEnum):
    """How a hidden value is dealt again."""

    # The value becomes one of `size` values from `least` on. `UNLESS_NONE` keeps a `NONE`.
    NUMBER = 0
    UNLESS_NONE = 1
    # The value gets as many cards as it had.
    CARD = 2
    SET = 3
    PILE = 4


# One value to deal again. The values of a `pool` of cards are listed together. Their cards are
# shuffled among them, or else drawn from a `stock`, less those of the values that are seen.
SECRET = record(**PLACE, redraw=INT, least=INT, size=INT, pool=INT, stock=INT, is_seen=INT)
# By kind: how often it is drawn, and the most copies that there are.
STOCK = record(weights=(INT, MAX_ROW), most=(INT, MAX_ROW))

_new_pool = local(record(counts=(INT, MAX_ROW)))


@inlined
def _copies_at(words: Any, word: int, secret: Record, kind: int) -> int:
    if secret.redraw == Redraw.PILE:
        return max(0, int(words[word + kind]))
    return int(has(words[word], kind) if secret.redraw == Redraw.SET else words[word] == kind)


@inlined
def _is_among(members: int, kind: int) -> bool:
    """`has`, made safe for a pile, which passes no members but can have over 63 kinds."""
    return has(members, min(kind, MAX_CARDS))


@inlined
def _draw_card(state: State, rules: Rules, secret: Record, counts: Any, members: int) -> int:
    """Draw a card from `counts` that is not in `members`; failing that, any other kind."""
    odds, total = _new_pool().counts[: len(counts)], 0
    for kind in range(len(counts)):
        odds[kind] = 0 if _is_among(members, kind) else max(0, counts[kind])
        total += odds[kind]
    if secret.stock != NONE:
        for kind in range(len(counts)):
            odds[kind] = rules._stocks[secret.stock].weights[kind] if odds[kind] else 0
    if not total and rules._peeks:
        return NONE
    if not total:
        for kind in range(len(counts)):
            odds[kind] = not _is_among(members, kind)
    kind = draw(state, odds)
    counts[kind] -= 1
    return kind


@inlined
def _refill(state: State, rules: Rules, word: int, secret: Record, counts: Any) -> None:
    """Deal a value as many cards from `counts` as it had."""
    words, held = words_of(state), 0
    for kind in range(secret.size):
        held += _copies_at(words, word, secret, kind)
    if secret.redraw == Redraw.PILE:
        for kind in range(secret.size):
            words[word + kind] = 0
    elif held:
        words[word] = 0
    for _ in range(held):
        if secret.redraw == Redraw.SET:
            kind = _draw_card(state, rules, secret, counts, words[word])
            if kind != NONE:
                words[word] |= 1 << kind
            continue
        is_shuffled = secret.stock == NONE
        kind = draw(state, counts) if is_shuffled else _draw_card(state, rules, secret, counts, 0)
        if secret.redraw == Redraw.PILE:
            words[word + kind] += 1
        else:
            words[word] = kind


@compiled
def _deal_pool(state: State, rules: Rules, secrets: Any, viewer: int) -> None:
    words, stock = words_of(state), secrets[0].stock
    counts = _new_pool().counts[: secrets[0].size]
    for kind in range(len(counts)):
        counts[kind] = 0 if stock == NONE else rules._stocks[stock].most[kind]
        for secret in secrets:
            copies = _copies_at(words, word_at(secret, viewer, rules.players), secret, kind)
            if stock == NONE:
                counts[kind] += copies
            elif secret.is_seen:
                counts[kind] -= copies
    for secret in secrets:
        if not secret.is_seen:
            _refill(state, rules, word_at(secret, viewer, rules.players), secret, counts)


@compiled
def redraw_secrets(state: State, rules: Rules, viewer: int) -> None:
    if rules._secret_count == UNPLANNED:
        raise RuntimeError("these rules were packed without a plan for redrawing")
    words, secrets, first = words_of(state), rules._secrets[: rules._secret_count], 0
    for index in range(len(secrets)):
        secret = secrets[index]
        word = word_at(secret, viewer, rules.players)
        if secret.redraw < Redraw.CARD:
            if secret.redraw == Redraw.NUMBER or words[word] != NONE:
                words[word] = secret.least + roll(state, secret.size) - 1
        elif index + 1 < len(secrets) and secrets[index + 1].pool == secret.pool:
            continue
        else:
            _deal_pool(state, rules, secrets[first : index + 1], viewer)
        first = index + 1
