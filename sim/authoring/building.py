"""Build each part of a `GameSpec` from an author's class."""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path
from typing import Any

from evenhand.sim.authoring import digests, hooks, layouts, stored_rules
from evenhand.sim.authoring.authored_game import AuthoredGame
from evenhand.sim.authoring.components import MAX_HEAD_START, is_entries
from evenhand.sim.authoring.declaration import Game
from evenhand.sim.authoring.descriptions import item_text, sheets, tell_change, unread_numbers
from evenhand.sim.authoring.dry_run import measure_scale, rounded
from evenhand.sim.authoring.helpers import BLOCK
from evenhand.sim.authoring.hidden_information import HiddenInformation
from evenhand.sim.authoring.narration import narrate, views
from evenhand.sim.authoring.printed_cards import cost_key, printed_cards
from evenhand.sim.authoring.rules_record import SEATS
from evenhand.sim.authoring.source import plain_tree
from evenhand.sim.authoring.tables import entry_label
from evenhand.sim.base.digests import digest_number
from evenhand.sim.base.names import label, plain, plural
from evenhand.sim.core import engine, records
from evenhand.sim.game import GameSpec
from evenhand.sim.game.bots import BotsSpec
from evenhand.sim.game.checks import ChecksSpec
from evenhand.sim.game.experiments import ExperimentsSpec
from evenhand.sim.game.learning import LearningSpec
from evenhand.sim.game.logs import CAPPED, LogsSpec
from evenhand.sim.game.plays import PlaysSpec
from evenhand.sim.game.rules import RulesSpec
from evenhand.sim.game.scale import Scale
from evenhand.sim.game.text import TextSpec
from evenhand.sim.jit import REAL, Record
from evenhand.sim.migrations.code_digest import AuthorsCode, digests_in_0_2
from evenhand.sim.schema.keys import dotted, leaves, split_key

_PICKS_A_GAME, _CARDS_A_GAME = 200, 1000
# `tune` takes about so many steps from 0 to a number's largest value.
_KNOB_STEPS = 20


def build(declared: Game, files_read: Collection[Path]) -> GameSpec:
    """Build a game whose `name` and `title` are set, or refuse what it declares wrongly."""
    game = AuthoredGame(declared, files_read)
    fields, names = game.observation.network_fields, game.program.attributes
    behaviour = digests.behaviour(declared, game.source, game.functions, names, fields.version)
    edition = digest_number(behaviour, _without_notes(game))
    rules = _rules(game, behaviour, edition)
    hidden = HiddenInformation(game, rules)
    costs = [f"{plural(declared.picked)}.*.{key}"] if (key := cost_key(game)) else []
    spec = GameSpec(
        name=declared.name,
        title=declared.title,
        folder=game.folder,
        rules=rules,
        logs=_logs(game),
        bots=_bots(game, hidden),
        text=_text(game, hidden),
        learning=LearningSpec(
            fields=fields,
            also_varied=(*Game.knobs, *costs),
            has_secrets=not game.is_open,
            log_barrier=0.03,
            td_lambda=0.9,
            edition=edition,
        ),
        experiments=_experiments(game, lambda: spec.scale),
        plays=_plays(declared),
        checks=_checks(game, hidden),
        find_scale=partial(measure_scale, game, rules),
        notices=_notices(game),
    )
    return spec


def _without_notes(game: AuthoredGame) -> dict[str, Any]:
    """The published rules, without what the code does not read from a sheet."""
    tree = dict(game.tree)
    for table, sheet in game.sheets.items():
        keys, entries = sheet.format.keys_read(), sheet.entries.items()
        tree[table] = {name: [entry[key] for key in keys] for name, entry in entries}
    return tree


def _rules(game: AuthoredGame, behaviour: int, edition: int) -> RulesSpec:
    @cache
    def former_digests() -> dict[int, int]:
        features, longest = game.observation.network_fields.version, game.declared.longest_game
        code = AuthorsCode(game.source.owns, lambda own: plain_tree(game.source.tree(own)))
        former = digests_in_0_2(code, game.functions.values(), features, longest, game.tree)
        return dict(zip(former, (behaviour, edition), strict=True))

    published = game.published
    return RulesSpec(
        schema=type(published),
        player_counts=game.player_counts,
        usual_players=game.declared.usual_players,
        program=game.program,
        state_layout=game.state_layout,
        moves_layout=engine.move_list(game.moves.most_listed + BLOCK),
        pack=lambda rules, players, baseline: game.pack(rules, players),
        behaviour=behaviour,
        dealt=game.declared.dealt,
        picked=game.declared.picked,
        dealt_copies=game.dealt_copies,
        picked_copies=game.picked_copies,
        deals_copies=True,
        picks_are_cards=bool(game.taking_verbs or cost_key(game)),
        can_grant=hooks.grant in game.functions,
        named_moves=game.moves.count,
        components=game.whole_tree,
        sheets=game.sheets,
        is_note=game.is_note,
        fit=lambda tree: stored_rules.fit(tree, published, game.item_tables, game.player_counts),
        fill=lambda tree: stored_rules.fill(tree, published),
        with_order=stored_rules.with_order,
        former_digests=former_digests,
    )


def _source_labels(game: AuthoredGame) -> dict[str, str]:
    return {name: game.state[name].about or label(name) for name in game.points}


def _logs(game: AuthoredGame) -> LogsSpec:
    def most_picks(rules: Any) -> int:
        if not game.declared.picked:
            return 0
        least = _CARDS_A_GAME if game.taking_verbs else _PICKS_A_GAME
        return max(least, sum(game.picked_copies(rules).values()))

    sources = _source_labels(game) | {"seat": "Starting VP"}
    capped = f"the game was stopped at its longest_game of {game.declared.longest_game:,} moves"
    endings = {name: f"the game ended by {name}" for name in game.endings}
    of_seats = [name for name in game.counters if game.state[name].is_per_seat]
    return LogsSpec(
        sources=sources,
        endings=(endings or {"regular": "the game ran its course"}) | {CAPPED: capped},
        regular_endings=max(1, len(endings)),
        game_row=layouts.game_row(game.counters),
        seat_row=layouts.seat_row(list(sources), of_seats),
        seat_columns=lambda rules, rows: {name: rows[name] for name in of_seats},
        most_picks=most_picks,
        offer_size=lambda rules: 0 if game.taking_verbs else len(game.picked_copies(rules)),
    )


def _pack_bot(bot: Record, script: str, weights: Mapping[str, float], rules: Record) -> None:
    for name, value in weights.items():
        bot[name] = value


def _bots(game: AuthoredGame, hidden: HiddenInformation) -> BotsSpec:
    has_script = hooks.script in game.functions
    weights = game.declared.weights if has_script else {}
    return BotsSpec(
        scripts={game.declared.script_name: weights} if has_script else {},
        layout=records.bot_layout(**dict.fromkeys(weights, REAL)),
        pack=_pack_bot,
        panel=game.declared.panel,
        search_budget=200,
        search_cost=15,
        learned_cost=15,
        learned_search_cost=30,
        needs_redraw_plan=game.needs_plan and hooks.redraw not in game.functions,
        plan_redraws=hidden.plan_redraws,
    )


def _opening_text(game: AuthoredGame, rules: Any, move: int) -> str:
    """In a card game, only the moves that take a card count."""
    if not game.taking_verbs:
        return game.declared.move_name(rules, move)
    if (card := game.moves.card_of(move)) < 0 or not game.taking_verbs[
        move % len(game.moves.verbs)
    ]:
        return ""
    return entry_label(*list(getattr(rules, game.moves.table).items())[card])


def _text(game: AuthoredGame, hidden: HiddenInformation) -> TextSpec:
    declared = game.declared
    nouns = {plural(noun): noun for noun in (declared.dealt, declared.picked)}
    tables = [key for key, value in game.tree.items() if value and is_entries(value)]
    # A sheet's entries have a column of names already, which may have any of these headings.
    nouns |= dict.fromkeys(game.sheets, "entry_key")
    noun = plain(declared.picked)
    return TextSpec(
        narrate=partial(narrate, game, hidden),
        choices=lambda rules, players: lambda state, move: declared.move_name(rules, move),
        views=partial(views, game),
        describe=partial(sheets, game.sheets),
        opening=lambda rules, players: lambda state, move: _opening_text(game, rules, move),
        opening_moves=2 if game.taking_verbs else 1,
        opening_names=(
            (f"first {noun}", f"first two {plural(noun)}") if game.taking_verbs else ("first move",)
        ),
        dealt_text=partial(item_text, declared.dealt),
        picked_text=partial(item_text, declared.picked),
        tell_change=tell_change,
        idle_keys=partial(unread_numbers, game.sheets),
        short_sources=_source_labels(game),
        row_sheets={key: f"{key}.<{nouns.get(key, 'name')}>" for key in tables if key != SEATS},
    )


def _experiments(game: AuthoredGame, scale: Callable[[], Scale]) -> ExperimentsSpec:
    @cache
    def largest() -> dict[str, int]:
        found: dict[str, int] = {}
        for key, value in leaves(game.tree):
            if type(value) is int:
                name = split_key(key)[-1]
                found[name] = max(found.get(name, 0), abs(value))
        return found

    def knob_step(key: str) -> int:
        """The step for tuning a key, from the largest value that it has in any entry."""
        parts = split_key(key)
        if parts[0] == SEATS:
            return scale().vp_step
        return rounded(largest().get(parts[-1], 0) / _KNOB_STEPS)

    return ExperimentsSpec(
        knobs=game.declared.knobs,
        knob_step=knob_step,
        keys_of=lambda rules, item: [dotted([plural(game.declared.picked), item])],
        cards=partial(printed_cards, game),
        most_head_start=MAX_HEAD_START,
        other_readings=game.declared.other_readings,
    )


def _checks(game: AuthoredGame, hidden: HiddenInformation) -> ChecksSpec:
    def extremes(tree: Mapping[str, Any]) -> list[tuple[str, int]]:
        found = []
        for key, value in leaves(tree):
            for pattern, span in game.declared.limits.items():
                if type(value) is int and isinstance(span, range) and fnmatchcase(key, pattern):
                    found += [(key, span[0]), (key, span[-1])]
        return found

    def find_line(hook: str, field: str, is_stored: bool) -> tuple[str, int] | None:
        function = game.functions.get(getattr(hooks, hook))
        return game.source.first_mention(function, field, is_stored) if function else None

    def may_read(hook: str, field: str) -> bool:
        """Only the author's own functions can read what is hidden."""
        is_hidden = field in game.state and not game.state[field].is_seen()
        return field != "_luck" and not (is_hidden and getattr(hooks, hook) in game.functions)

    return ChecksSpec(
        extremes=extremes,
        ways_to_redraw=hidden.ways_to_redraw,
        find_line=find_line,
        may_read=may_read,
        fields=game.fields,
    )


def _plays(declared: Game) -> PlaysSpec:
    names = (each.name for each in dataclasses.fields(PlaysSpec))
    return PlaysSpec(**{name: getattr(declared, name) for name in names})


def _notices(game: AuthoredGame) -> list[str]:
    """A notice about the first print or breakpoint in the author's code, if there is one."""
    for function in game.reached:
        for line in game.source.debugging_lines(function):
            return [
                f"{function.__name__} has a print or a breakpoint on line {line}, which compiled "
                "code skips. To run it, set NUMBA_DISABLE_JIT=1."
            ]
    return []
