"""What `balance` keeps beside its report, so that `compare` need not play its games again."""

from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, ValidationError

from evenhand.analysis.findings.picks import VERDICTS
from evenhand.analysis.nouns import SEATED
from evenhand.analysis.tables import AnyTables, Tables
from evenhand.reports.render.data import json_rows
from evenhand.sim.base.errors import InputError
from evenhand.sim.base.reading import read_text
from evenhand.sim.game import Game
from evenhand.sim.rules.ruleset import Rules, load_rules
from evenhand.sim.scenario import Scenario
from evenhand.studies.shared.report_files import INPUTS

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
    rules: dict[str, Any]
    dealt: list[_Dealt] = []
    seats: list[_Seat]
    picked_verdicts: list[_Pick] = []


_TABLES = [*(kind.table for kind in SEATED), VERDICTS]


def record_of(scenario: Scenario, tables: AnyTables) -> bytes:
    rows: dict[str, Any] = {name: json_rows(tables[name]) for name in _TABLES if name in tables}
    record = _Record(
        game=scenario.game.name,
        behaviour=scenario.game.behaviour,
        has_deal=bool(scenario.deal or scenario.gifts),
        rules=scenario.rules.to_dict(),
        **rows,
    )
    return record.model_dump_json().encode()


def holds_record(folder: Path) -> bool:
    return (folder / INPUTS / RECORD).is_file()


def read_record(folder: Path, game: Game) -> tuple[Rules, int, bool, Tables]:
    """Its rules, its behaviour, whether it had a --deal, and its tables without their verdicts."""
    path = folder / INPUTS / RECORD
    try:
        record = _Record.model_validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path} is damaged; give that study's rules file instead") from None
    if record.game != game.name:
        raise InputError(f"{folder} holds games of {record.game}, not {game.name}")
    stored = record.model_dump(include=set(_TABLES))
    ends = dict.fromkeys(["low", "high", "simultaneous_low", "simultaneous_high"], float)
    tables = {name: pd.DataFrame(rows).astype(ends) for name, rows in stored.items() if rows}
    rules = load_rules(game, record.rules | {"complete": True})
    return rules, record.behaviour, record.has_deal, tables
