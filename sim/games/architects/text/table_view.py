"""The table as shapes: decks, conflict track and tokens, and each seat's wonder and cards."""

from collections.abc import Iterator

from evenhand.sim.base.names import counted, label
from evenhand.sim.base.views import Panel, Piece, Row, panel, row
from evenhand.sim.games.architects.rules.constants import CENTRE
from evenhand.sim.games.architects.text.descriptions import NO_EFFECT, cost_and_vp
from evenhand.sim.games.architects.text.names import Names
from evenhand.sim.jit import Record
from evenhand.sim.jit.bits import members_of


def _card(names: Names, kind: int) -> Piece:
    card = names.rules.cards[names.cards[int(kind)]]
    return Piece(names.card(kind), card.colour, "card", about=names.about(card))


def _tokens(names: Names, tokens: int) -> Iterator[Piece]:
    for name in (names.tokens[token] for token in members_of(tokens)):
        yield Piece(label(name), "green", about=names.about(names.rules.tokens[name]))


def _medals(names: Names, medals: int, faint: bool = False) -> Iterator[Piece]:
    for name in (names.medals[medal] for medal in members_of(medals)):
        yield Piece(label(name), "purple", "tile", faint, names.about(names.rules.medals[name]))


def _deck(names: Names, state: Record, deck: int, viewer: int | None) -> Row:
    pile, knowing = state["decks"][deck], members_of(state["centre_seen_by"])
    name = "Centre" if deck == CENTRE else f"{names.name(state, deck)}'s deck"
    if not pile["size"]:
        top = Piece("empty", shape="card", faint=True)
    elif deck != CENTRE or viewer in knowing or (viewer is None and knowing):
        top = _card(names, pile["top"])
    else:
        top = Piece("face down", "dark", "card")
    return row(f"{name} ({pile['size']})", [top], boxed=True)


def _table(names: Names, state: Record, viewer: int | None) -> Panel:
    sounded, all_horns = min(int(state["horns"]), names.conflict_tokens), names.conflict_tokens
    horns = [Piece("", "red", "disc", faint=place >= sounded) for place in range(all_horns)]
    tokens = list(_tokens(names, state["face_up"]))
    if face_down := state["stack"]["size"]:
        tokens.append(Piece(f"{face_down} face down", "dark"))
    rows = [
        *(_deck(names, state, deck, viewer) for deck in [*range(names.players), CENTRE]),
        row("Conflict", horns, f"{sounded} of {all_horns} horns"),
        row("Tokens", tokens),
    ]
    return panel("The table", rows)


def _stages(names: Names, player: Record) -> Iterator[Piece]:
    for number, stage in names.wonder(player).stages.items():
        text = f"{cost_and_vp(stage)} *" if stage.star else cost_and_vp(stage)
        is_built = int(number) - 1 in members_of(player["built"])
        yield Piece(text, "orange", faint=not is_built)


def _seat(names: Names, state: Record, seat: int) -> Panel:
    player, before = state["seats"][seat], (seat - 1) % names.players
    power = names.about(names.wonder(player))
    cards = [_card(names, kind) for kind in names.cards for _ in range(player["held"][kind])]
    arms = counted(player["shields"], "shield"), counted(player["military"], "military token")
    cat = [Piece("the cat")] if state["cat"] == seat else []
    in_reach = player["medals_in_reach"] & state["medals_left"]
    rows = [
        row("Stages", _stages(names, player)),
        row("Power", words="" if power == NO_EFFECT else power),
        row("Decks", words=f"its own on the left, {names.name(state, before)}'s on the right"),
        row("Cards", cards),
        row("War", words=", ".join(arms)),
        row("Has", [*_tokens(names, player["tokens"]), *cat]),
        row("Medals", [*_medals(names, player["medals"]), *_medals(names, in_reach, faint=True)]),
    ]
    title = f"Seat {seat + 1}: {names.name(state, seat)}, {names.score(state, seat)} VP"
    return panel(title, rows, seat)


def view(names: Names, state: Record, viewer: int | None) -> list[Panel]:
    return [_table(names, state, viewer), *(_seat(names, state, n) for n in range(names.players))]
