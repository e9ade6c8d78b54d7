"""What `balance` keeps beside its report, so that `compare` need not play its games again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pydantic import BaseModel, ValidationError

from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.subjects import SEATED
from evenhand.analysis.tables import AnyTables, Tables
from evenhand.reports.render.data_files import json_rows
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_json
from evenhand.sim.game import GameSpec
from evenhand.sim.migrations import upgrade_study
from evenhand.sim.rules.ruleset import stored_form
from evenhand.sim.runs.provenance import Provenance, provenance_of
from evenhand.sim.scenarios.scenario import Scenario
from evenhand.study.report_files import INPUTS

RECORD = "study.json"


class _Measured(BaseModel):
    players: int
    bots: str
    games: int
    estimate: float
    low: float | None
    high: float | None
    simultaneous_low: float | None
    simultaneous_high: float | None


class _Dealt(_Measured):
    dealt: str
    fair_share: float


class _Seat(_Measured):
    seat: int
    fair_share: float


class _Pick(_Measured):
    picked: str
    median_vp: float
    in_play: float
    pick_rate: float | None


class _Record(BaseModel):
    game: str
    behaviour: int
    # Whether --deal fixed anything.
    has_deal: bool
    # The bots' digest at each table size.
    bots: dict[int, str]
    rules: dict[str, Any]
    dealt: list[_Dealt] = []
    seats: list[_Seat]
    picked_verdicts: list[_Pick] = []


_TABLES = [*(kind.table for kind in SEATED), VERDICTS]


def record_of(scenarios: Sequence[Scenario], tables: AnyTables) -> bytes:
    scenario = scenarios[0]
    rows: dict[str, Any] = {name: json_rows(tables[name]) for name in _TABLES if name in tables}
    if scenario.game.rules.picks_are_cards:  # `compare` judges cards again
        rows.pop(VERDICTS, None)
    record = _Record(
        game=scenario.game.name,
        behaviour=scenario.game.rules.behaviour,
        has_deal=bool(scenario.deal or scenario.gifts),
        bots={each.players: each.bots_digest for each in scenarios},
        rules=stored_form(scenario.rules),
        **rows,
    )
    return record.model_dump_json().encode()


def holds_record(folder: Path) -> bool:
    return (folder / INPUTS / RECORD).is_file()


class StoredStudy(NamedTuple):
    provenance: Provenance
    has_deal: bool
    bots: dict[int, str]
    # Estimates only: `compare` judges them again, at its own tolerance.
    tables: Tables


def read_record(folder: Path, game: GameSpec) -> StoredStudy:
    path = folder / INPUTS / RECORD
    try:
        contents = upgrade_study(read_json(path))
        record = _Record.model_validate(contents)
    except (InputError, ValidationError):
        raise InputError(f"{path} is damaged; give that study's rules file instead") from None
    if record.game != game.name:
        raise InputError(f"{folder} holds games of {record.game}, not {game.name}")
    stored = record.model_dump(include=set(_TABLES))
    ends = dict.fromkeys(["low", "high", "simultaneous_low", "simultaneous_high"], float)
    tables = {name: pd.DataFrame(rows).astype(ends) for name, rows in stored.items() if rows}
    if game.rules.picks_are_cards:  # 0.2 priced them in VP
        tables.pop(VERDICTS, None)
    try:
        played = provenance_of(game, contents)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return StoredStudy(played, record.has_deal, record.bots, tables)
