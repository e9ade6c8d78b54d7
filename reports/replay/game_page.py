"""One game as a page that steps through it, with each seat's chance to win along it."""

from bisect import bisect_right
from typing import Any, NamedTuple

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tables.win_chances import turning_points
from evenhand.reports.common.numbers import percent
from evenhand.reports.render import html
from evenhand.reports.render.document import Document
from evenhand.sim.base.views import Panel, Row


class Frame(NamedTuple):
    """The table after a step, and what was said of that step. Step -1 is the start."""

    step: int
    lines: list[str]
    panels: list[Panel]
    mover: int | None


class Course(NamedTuple):
    """A value for each seat: at the start, and after each of the steps that end a turn."""

    ends: list[int]
    turns: list[int]
    values: Numbers
    # The bot that estimated `values` as chances to win. If None, they are scores.
    adviser: str | None


def _turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Setup"


def _turning_points(course: Course, names: list[str]) -> list[dict[str, Any]]:
    return [
        {
            "place": point.place,
            "seat": point.seat,
            "text": f"{_turn_name(course.turns[point.place - 1])}: {names[point.seat]} goes from "
            f"{percent(point.before, 0)} to {percent(point.after, 0)}",
        }
        for point in (turning_points(course.values) if course.adviser else ())
    ]


def page(told: Document, frames: list[Frame], course: Course, names: list[str]) -> bytes:
    """The replay as HTML. Most rows and panels repeat between frames, so each is stored once."""
    panels: dict[Panel, int] = {}
    rows: dict[Row, int] = {}
    shown = [
        {
            "lines": frame.lines,
            "panels": [panels.setdefault(panel, len(panels)) for panel in frame.panels],
            "mover": frame.mover,
            # The turns that have ended by now.
            "place": bisect_right(course.ends, frame.step),
            "endsTurn": frame.step in course.ends,
        }
        for frame in frames
    ]
    game = {
        "frames": shown,
        "panels": [
            [panel.title, [rows.setdefault(row, len(rows)) for row in panel.rows], panel.seat]
            for panel in panels
        ],
        "rows": list(rows),
        "names": names,
        "turns": [0, *course.turns],
        "values": course.values.round(3).tolist(),
        "isChance": course.adviser is not None,
        "turningPoints": _turning_points(course, names),
    }
    about = f"Chance to win, as {course.adviser} sees it" if course.adviser else "Scores so far"
    return html.game_page(told, game, about).encode(errors="replace")
