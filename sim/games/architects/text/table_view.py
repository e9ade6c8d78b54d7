"""The table as shapes: decks, conflict track and tokens, and each seat's wonder and cards."""

from collections.abc import Iterator

from evenhand.sim.base.names import counted, label
from evenhand.sim.base.views import Panel, Piece, Row, panel, row
from evenhand.sim.games.architects.rules.constants import CENTRE
from evenhand.sim.games.architects.text.descriptions import NO_EFFECT
from evenhand.sim.games.architects.text.narration import Narrator
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _card(words: Narrator, kind: int) -> Piece:
    card = words.rules.cards[words.cards[int(kind)]]
    return Piece(words.card(kind), card.colour, "card", about=words.about(card))


def _tokens(words: Narrator, tokens: int) -> Iterator[Piece]:
    for name in (words.tokens[token] for token in members_of(tokens)):
        yield Piece(label(name), "green", about=words.about(words.rules.tokens[name]))


def _medals(words: Narrator, medals: int, faint: bool = False) -> Iterator[Piece]:
    for name in (words.medals[medal] for medal in members_of(medals)):
        yield Piece(label(name), "purple", "tile", faint, words.about(words.rules.medals[name]))


def _deck(words: Narrator, state: Record, deck: int, viewer: int | None) -> Row:
    pile, knowing = state["decks"][deck], members_of(state["centre_seen_by"])
    name = "Centre" if deck == CENTRE else f"{words.name(state, deck)}'s deck"
    if not pile["size"]:
        top = Piece("empty", shape="card", faint=True)
    elif deck != CENTRE or viewer in knowing or (viewer is None and knowing):
        top = _card(words, pile["top"])
    else:
        top = Piece("face down", "dark", "card")
    return row(f"{name} ({pile['size']})", [top], boxed=True)


def _table(words: Narrator, state: Record, viewer: int | None) -> Panel:
    sounded, all_horns = min(int(state["horns"]), words.conflict_tokens), words.conflict_tokens
    horns = [Piece("", "red", "disc", faint=place >= sounded) for place in range(all_horns)]
    stack = [Piece(f"{state['stack']['size']} face down", "dark")] * bool(state["stack"]["size"])
    rows = [
        *(_deck(words, state, deck, viewer) for deck in [*range(words.players), CENTRE]),
        row("Conflict", horns, f"{sounded} of {all_horns} horns"),
        row("Tokens", [*_tokens(words, state["face_up"]), *stack]),
    ]
    return panel("The table", rows)


def _stages(words: Narrator, player: Record) -> Iterator[Piece]:
    wonder = words.rules.wonders[words.wonders[player["wonder"]]]
    for number, stage in wonder.stages.items():
        text = f"{stage.cost} {stage.pattern}, {stage.vp} VP" + " *" * stage.star
        is_built = int(number) - 1 in members_of(player["built"])
        yield Piece(text, "orange", faint=not is_built)


def _seat(words: Narrator, state: Record, seat: int) -> Panel:
    player, before = state["seats"][seat], (seat - 1) % words.players
    power = words.about(words.rules.wonders[words.wonders[player["wonder"]]])
    cards = [_card(words, kind) for kind in words.cards for _ in range(player["held"][kind])]
    arms = counted(player["shields"], "shield"), counted(player["military"], "military token")
    in_reach = player["medals_in_reach"] & state["medals_left"]
    rows = [
        row("Stages", _stages(words, player)),
        row("Power", words="" if power == NO_EFFECT else power),
        row("Decks", words=f"its own on the left, {words.name(state, before)}'s on the right"),
        row("Cards", cards),
        row("War", words=", ".join(arms)),
        row(
            "Has",
            [*_tokens(words, player["tokens"]), *[Piece("the cat")] * int(state["cat"] == seat)],
        ),
        row("Medals", [*_medals(words, player["medals"]), *_medals(words, in_reach, faint=True)]),
    ]
    title = f"Seat {seat + 1}: {words.name(state, seat)}, {words.score(state, seat)} VP"
    return panel(title, rows, seat)


def view(words: Narrator, state: Record, viewer: int | None) -> list[Panel]:
    return [_table(words, state, viewer), *(_seat(words, state, n) for n in range(words.players))]
