"""One game as a page that steps through it, with each seat's chance to win along it."""

from bisect import bisect_right
from typing import Any, NamedTuple

from evenhand.analysis.stats.sums import Numbers
from evenhand.analysis.tables.win_chances import turning_points
from evenhand.reports.common.numbers import percent
from evenhand.reports.render import html
from evenhand.reports.render.document import Document, TextTable
from evenhand.sim.base.views import Panel, Row, row


class Frame(NamedTuple):
    """The table after a step, and what was said of that step. Step -1 is the start."""

    step: int
    lines: list[str]
    panels: list[Panel]
    mover: int | None
    turn: int = 0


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


def with_final_scores(last: Frame, names: list[str], scores: list[int]) -> Frame:
    """The last frame. A table may show only the VP scored in play, so it gets the totals."""
    totals = [f"  {name}: {vp} VP" for name, vp in zip(names, scores, strict=True)]
    panels = []
    for panel in last.panels:
        total = [] if panel.seat is None else [row("Final score", words=f"{scores[panel.seat]} VP")]
        panels.append(panel._replace(rows=(*total, *panel.rows)))
    return last._replace(lines=[*last.lines, "After the final scoring", *totals], panels=panels)


def page(
    told: Document,
    sheet: TextTable,
    frames: list[Frame],
    course: Course,
    names: list[str],
    back: str = "",
) -> bytes:
    """The replay as HTML. `back` is the address of the report that it belongs to, if any.

    Most rows and panels repeat between frames, so each is stored once.
    """
    panels: dict[Panel, int] = {}
    rows: dict[Row, int] = {}
    shown = [
        {
            "lines": frame.lines,
            "panels": [panels.setdefault(panel, len(panels)) for panel in frame.panels],
            "mover": frame.mover,
            "turn": frame.turn,
            # The turns that have ended by now.
            "place": bisect_right(course.ends, frame.step),
            "endsTurn": frame.step in course.ends,
        }
        for frame in frames
    ]
    game = {
        "frames": shown,
        "panels": [
            [panel.title, [rows.setdefault(each, len(rows)) for each in panel.rows], panel.seat]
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
    return html.page(told, "replay", "game", game=game, about=about, back=back, sheet=sheet).encode(
        errors="replace"
    )
