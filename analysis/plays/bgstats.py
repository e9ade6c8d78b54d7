"""Read an export of the BG Stats app, or a play shared from it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from evenhand.analysis.plays.bgg import BGG
from evenhand.analysis.plays.dates import days_in
from evenhand.analysis.plays.fields import PlayerReader, is_game, score_in
from evenhand.analysis.plays.record import Aside, Log, Play, Player
from evenhand.sim.base.errors import InputError
from evenhand.sim.game import Game

BG_STATS = "BG Stats"

# The app writes some objects as JSON inside a string.
_Nested = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)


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
    game_ref_id: int
    uuid: str = ""
    bgg_id: int = 0
    play_date: str = ""
    modification_date: str = ""
    ignored: bool = False
    uses_teams: bool = False
    expansion_plays: list[Any] = []
    player_scores: list[_Score] = []
    scoresheet: Any = None


class _Deleted(_Entry):
    uuid: str = ""


class _Export(_Entry):
    games: list[_Named]
    plays: list[_Play]
    players: list[_Named] = []
    deleted_objects: list[_Deleted] = []


class _SheetRow(_Entry):
    template_id: str = ""
    negative: bool = False
    scores: dict[str, str | None] = {}


class _SheetGroup(_Entry):
    rows: list[_SheetRow] = []


class _Sheet(_Entry):
    groups: list[_SheetGroup] = []
    rounds: list[_SheetGroup] = []


class _Column(_Entry):
    score_uuid: str = ""


class _Scoring(_Entry):
    sheet: Annotated[_Sheet, _Nested]
    columns: list[Annotated[_Column, _Nested]]


def read_bgstats(game: Game, items: list[str], path: Path, text: str) -> Log:
    export = _export(path, text)
    ours = {g.id: is_game(game, g.bgg_id, [g.name, g.bgg_name]) for g in export.games}
    names: dict[int | None, str] = {player.id: player.name for player in export.players}
    plays = []
    for number, logged in enumerate(export.plays, start=1):
        if logged.game_ref_id not in ours:
            raise InputError(f"{path}: play {number} is of a game that the file does not list")
        if ours[logged.game_ref_id]:
            plays.append(_play(f"play {number}", logged, names, PlayerReader(game, items)))
        else:
            plays.append(Play(f"play {number}", aside=Aside.OTHER_GAME))
    deleted = frozenset(one.uuid.lower() for one in export.deleted_objects)
    return Log(BG_STATS, plays, deleted_ids=deleted)


def _export(path: Path, text: str) -> _Export:
    try:
        return _Export.model_validate(json.loads(text))
    except ValidationError as error:
        # The error's own text would quote the file.
        first = error.errors()[0]
        steps = (f"no. {step + 1}" if isinstance(step, int) else step for step in first["loc"])
        fault = "is missing" if first["type"] == "missing" else "is not of the expected kind"
        raise InputError(
            f"{path}: not a BG Stats export: {', '.join(steps) or 'the top level'} {fault}"
        ) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid JSON ({error.msg}); export it again"
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not a BG Stats export: nested or sized beyond reason") from None


def _play(place: str, logged: _Play, names: dict[int | None, str], reader: PlayerReader) -> Play:
    scores = logged.player_scores
    winners = [score.winner for score in scores]
    if not any(winners) and any(score.rank > 1 for score in scores):
        winners = [score.rank == 1 for score in scores]
    players = [
        reader.read(names.get(score.player_ref_id, ""), seat, score.role, score.score, won)
        for score, seat, won in zip(scores, _seats(scores), winners, strict=True)
    ]
    marks = {
        Aside.IGNORED: logged.ignored,
        Aside.EXPANSION: logged.expansion_plays,
        Aside.TEAMS: logged.uses_teams,
    }
    ids = {BG_STATS: logged.uuid.lower(), BGG: str(logged.bgg_id) if logged.bgg_id > 0 else ""}
    return Play(
        place,
        days_in(logged.play_date),
        _with_points(reader.game, logged, players),
        {giver: id for giver, id in ids.items() if id},
        logged.modification_date,
        next((aside for aside, marked in marks.items() if marked), reader.aside),
        reader.doubts,
    )


def _seats(scores: list[_Score]) -> list[str]:
    """The order of the array is never the seating."""
    if any(score.start_position.strip("0 ") for score in scores):
        return [score.start_position for score in scores]
    order = [score.seat_order for score in scores]
    if sorted(order) == list(range(1, len(scores) + 1)):
        first = next((score.seat_order for score in scores if score.start_player), 1)
        return [str((seat - first) % len(scores) + 1) for seat in order]
    return ["1" if score.start_player else "" for score in scores]


def _with_points(game: Game, logged: _Play, players: list[Player]) -> tuple[Player, ...]:
    """A score sheet is an extra: one that cannot be read or does not add up is passed over."""
    try:
        sheets = _sheet_points(game, logged)
    except (ValueError, KeyError, RecursionError):
        return tuple(players)
    filled = []
    for player, points in zip(players, sheets, strict=True):
        total = round(sum(points.values()), 4)
        fits = points and player.score in (None, total)
        filled.append(replace(player, score=total, points=points) if fits else player)
    return tuple(filled)


def _sheet_points(game: Game, logged: _Play) -> list[dict[str, float]]:
    columns = [score.meta_data or {} for score in logged.player_scores]
    scoring = _Scoring.model_validate({"sheet": logged.scoresheet, "columns": columns})
    rows = [row for group in scoring.sheet.groups + scoring.sheet.rounds for row in group.rows]
    sheets = []
    for column in scoring.columns:
        points: dict[str, float] = {}
        for row in rows:
            value = score_in(row.scores.get(column.score_uuid) or "")
            if value is not None:
                source = game.score_sheet_rows[row.template_id]
                points[source] = points.get(source, 0) + (-value if row.negative else value)
        sheets.append(points)
    return sheets
