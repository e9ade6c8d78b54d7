"""Read an export of the BG Stats app, or a play shared from it."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    InstanceOf,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel

from evenhand.sim.base.errors import InputError
from evenhand.sim.plays.dates import days_in
from evenhand.sim.plays.fields import PlayReader, TargetGame, score_in, winners_by_rank
from evenhand.sim.plays.model import BG_STATS, BGG, LogFile, Play, SetAside, check_count
from evenhand.sim.plays.seats import seats_from

# The app writes some objects as JSON inside a string.
_Nested = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)
_Model = TypeVar("_Model", bound=BaseModel)


class _Entry(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_missing(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value not in (None, "")}


class _Named(_Entry):
    id: int
    name: str = ""
    bgg_name: str = ""
    bgg_id: int = 0
    highest_wins: bool = True


class _Score(_Entry):
    player_ref_id: int | None = None
    role: str = ""
    score: str = ""
    winner: bool = False
    rank: int = 0
    seat_order: int = 0
    start_position: str = ""
    start_player: bool = False
    meta_data: Any = None


class _Play(_Entry):
    uuid: str = ""
    bgg_id: int = 0
    play_date: str = ""
    modification_date: str = ""
    board: str = ""
    ignored: bool = False
    uses_teams: bool = False
    expansion_plays: list[Any] = []
    player_scores: list[_Score] = []
    scoresheet: Any = None


class _Export(_Entry):
    games: list[_Named]
    # Left unchecked here for speed: only the plays of our game are validated, later.
    plays: list[InstanceOf[dict[str, Any]]]
    players: list[_Named] = []
    deleted_objects: list[dict[str, Any]] = []


class _SheetRow(_Entry):
    template_id: str = ""
    label: str = ""
    negative: bool = False
    scores: dict[str, str | None] = {}

    @property
    def is_used(self) -> bool:
        return any((text or "").strip("-0. ") for text in self.scores.values())


class _SheetGroup(_Entry):
    rows: list[_SheetRow] = []


class _Sheet(_Entry):
    groups: list[_SheetGroup] = []
    rounds: list[_SheetGroup] = []


_SHEET: TypeAdapter[_Sheet] = TypeAdapter(Annotated[_Sheet, _Nested])
_META_DATA: TypeAdapter[dict[str, Any]] = TypeAdapter(Annotated[dict[str, Any], _Nested])


def read_bgstats(target: TargetGame, path: Path, text: str) -> LogFile:
    try:
        export = _checked(_Export, json.loads(text), path)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid JSON ({error.msg}); export it again"
        ) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not a BG Stats export: nested or sized beyond reason") from None
    titles = {str(game.id): f"{game.name} {game.bgg_name}" for game in export.games}
    ours = {str(g.id) for g in export.games if target.is_game(g.bgg_id, g.name, g.bgg_name)}
    ours |= {id for id, title in titles.items() if target.expansions_of(title)}
    games = [str(play.get("gameRefId")).removesuffix(".0") for play in export.plays]
    check_count(path, sum(game in ours for game in games))
    names: dict[int | None, str] = {player.id: player.name for player in export.players}
    lowest_wins = {str(game.id) for game in export.games if not game.highest_wins}
    plays = []
    for number, (game, given) in enumerate(zip(games, export.plays, strict=True)):
        place = f"play {number + 1}"
        if game not in titles:
            raise InputError(f"{path}: {place} is of a game that the file does not list")
        if game not in ours:
            plays.append(Play(place, aside=SetAside.OTHER_GAME))
            continue
        logged = _checked(_Play, given, path, "plays", number)
        reader = PlayReader(target, place, target.expansions_of(titles[game]))
        for extra in logged.expansion_plays:
            title = titles.get(str(extra.get("gameRefId")), "") if isinstance(extra, dict) else ""
            reader.expansions |= target.expansions_named(title) or {""}
        play = _play(logged, names, reader)
        plays.append(_won_by_the_lowest(play) if game in lowest_wins else play)
    deleted = frozenset(str(one.get("uuid")).lower() for one in export.deleted_objects)
    return LogFile(BG_STATS, plays, deleted_ids=deleted)


def _checked(model: type[_Model], given: object, path: Path, *above: str | int) -> _Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # The error's own text would quote the file.
        first = error.errors()[0]
        steps = (f"no. {s + 1}" if isinstance(s, int) else s for s in (*above, *first["loc"]))
        fault = "is missing" if first["type"] == "missing" else "is not of the expected kind"
        raise InputError(
            f"{path}: not a BG Stats export: {', '.join(steps) or 'the top level'} {fault}"
        ) from None


def _play(logged: _Play, names: dict[int | None, str], reader: PlayReader) -> Play:
    scores, target = logged.player_scores, reader.target
    winners = winners_by_rank([s.winner for s in scores], [s.rank for s in scores])
    # The order of the array says nothing about seats.
    seats = seats_from(
        [s.start_position for s in scores],
        [s.seat_order for s in scores],
        [s.start_player for s in scores],
    )
    for score, seat, won in zip(scores, seats, winners, strict=True):
        reader.add(names.get(score.player_ref_id, ""), seat, score.role, score.score, won)
    reader.expansions |= target.expansions_named(logged.board)
    marks = {SetAside.IGNORED: logged.ignored, SetAside.TEAMS: logged.uses_teams}
    # A score sheet is an extra: one that cannot be read or does not add up is passed over.
    with suppress(ValueError, KeyError, RecursionError):
        sheet = _SHEET.validate_python(logged.scoresheet)
        rows = [row for group in sheet.groups + sheet.rounds for row in group.rows]
        shown = [(target.expansions_named(f"{r.template_id} {r.label}"), r.is_used) for r in rows]
        reader.expansions |= {name for named, is_used in shown if is_used for name in named}
        lacking = {name for named, _ in shown for name in named} - reader.expansions
        if any(row.is_used for row in rows):
            marks[SetAside.NO_EXPANSION] = not lacking.isdisjoint(target.expansions)
        _add_points(reader, scores, rows)
    ids = {BG_STATS: logged.uuid.lower(), BGG: max(logged.bgg_id, 0)}
    play = reader.play(days_in(logged.play_date), ids, [a for a, is_set in marks.items() if is_set])
    return replace(play, edited=logged.modification_date)


def _won_by_the_lowest(play: Play) -> Play:
    """Let the lowest score win, unless a winner is marked or all scores are equal."""
    if any(p.won for p in play.players) or not play.fully_scored or len(set(play.scores)) == 1:
        return play
    players = (replace(player, won=player.score == play.scores[0]) for player in play.players)
    return replace(play, players=tuple(players))


def _add_points(reader: PlayReader, scores: list[_Score], rows: list[_SheetRow]) -> None:
    """Give each player their VP by source, if their column of the score sheet adds up."""
    sources, filled = reader.target.game.plays.score_sheet_rows, []
    for player, score in zip(reader.players, scores, strict=True):
        column = str(_META_DATA.validate_python(score.meta_data or {}).get("scoreUuid"))
        points: dict[str, float] = {}
        for row in rows:
            value = score_in(row.scores.get(column) or "")
            if value is not None and (row.is_used or row.template_id in sources):
                source = sources[row.template_id]
                points[source] = points.get(source, 0) + (-value if row.negative else value)
        total = round(sum(points.values()), 4)
        fits = points and player.score in (None, total)
        filled.append(replace(player, score=total, points=points) if fits else player)
    reader.players = filled
