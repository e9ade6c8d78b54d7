"""Real plays beside the simulation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from evenhand.analysis.findings.plays import Answer, Departure, Topic, topics
from evenhand.analysis.plays.comparison import (
    HIGHER,
    LOWER,
    MARGIN,
    POWER,
    SIMULATED_LOGS,
    WINNING_SCORE,
    WITHIN_CHANCE,
)
from evenhand.analysis.plays.seating import SCORE
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.numbers import percent
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import sentence
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots
from evenhand.reports.render.document import Cell, Chart, Document, Row, Section, TextTable
from evenhand.sim.base.names import counted, label, listed, plain, plural
from evenhand.sim.game import GameSpec
from evenhand.sim.plays.model import SetAside
from evenhand.sim.plays.summary import Totals

_MEASURES = {SCORE: "Mean score", WINNING_SCORE: "Top score", MARGIN: "Winning margin"}
_TONES = {HIGHER: "strong", LOWER: "weak", WITHIN_CHANCE: "undecided"}
_PLACES_NAMED = 3
_CHANCE = (
    "A dot is what people did, and a tick what bots do at the same tables. The grey bar is the "
    "range of chance in a log of this size; a figure beyond it is drawn as a triangle."
)


@dataclass(frozen=True)
class _Side:
    """One table of logged figures beside simulated ones."""

    title: str
    subject: str
    table: pd.DataFrame
    names: list[str]
    wins: bool = False

    def _figure(self, value: float) -> str:
        return percent(value, 0) if self.wins else f"{value:z.1f}"

    def text_table(self) -> TextTable:
        rows: list[Row] = [
            [
                name,
                f"{row.plays:,}",
                self._figure(row.estimate),
                self._figure(row.simulated),
                f"{self._figure(row.chance_low)} to {self._figure(row.chance_high)}",
                Cell(row.agreement, _TONES[row.agreement]),
            ]
            for name, row in zip(self.names, records(self.table), strict=True)
        ]
        header = [label(self.subject), "Plays", "Logged", "Simulated", "By chance", "Gap"]
        return TextTable(self.title, header, rows)

    def _draw(self) -> Figure:
        table, (axis, scale) = self.table, ("Win share, %", 100) if self.wins else ("VP", 1)
        logged = table.assign(
            low=table["estimate"],
            high=table["estimate"],
            verdict=table["agreement"].map(_TONES | {WITHIN_CHANCE: "fair"}),
        )
        figure = charts.dots(self.names, [Dots(logged, axis, scale=scale)], charts.NARROW)
        ticks = scale * table["simulated"], range(len(table))
        figure.axes[0].plot(*ticks, "|", color=charts.QUIET, markersize=13)
        return figure

    def chart(self) -> Chart:
        rows = zip(self.names, records(self.table), strict=True)
        said = (
            f"{name}: {self._figure(row.estimate)} logged, {self._figure(row.simulated)} simulated."
            for name, row in rows
        )
        return Chart(self.title, self._draw, in_words=" ".join(said))

    def departure(self, found: Departure) -> str:
        name = self.names[list(self.table.iloc[:, 0]).index(found.name)]
        return (
            f"{self.title}, {name}: {self._figure(found.logged)} in "
            f"{counted(found.plays, 'play')}, {found.agreement} than the simulated "
            f"{self._figure(found.simulated)} by more than chance."
        )


def _sides(game: GameSpec, tables: AnyTables) -> dict[str, _Side]:
    """A `_Side` for each comparison table that has rows, keyed by the table's name."""
    kinds: dict[str, tuple[str, Any, bool]] = {
        "scores": ("Scores", _MEASURES.get, False),
        "sizes": ("Mean score by table size", "{} players".format, False),
        "dealt_scores": (f"Mean score by {plain(game.rules.dealt)}", label, False),
        "points": ("VP a player by source", game.logs.sources.get, False),
        "dealt": (f"Wins by {plain(game.rules.dealt)}", label, True),
        "seats": ("Wins by seat", "Seat {}".format, True),
    }
    sides = {}
    for name, (title, named, wins) in kinds.items():
        if name in tables and len(table := tables[name]):
            key = table.columns[0]
            subject = game.rules.dealt if key == "dealt" else key
            sides[name] = _Side(title, subject, table, list(map(named, table[key])), wins)
    return sides


def _accounting(totals: Totals, tables: AnyTables) -> str:
    reasons = "; ".join(f"{row.reason} ({row.plays:,})" for row in records(tables["set_aside"]))
    used = f"Used {totals.plays_used:,} of {counted(totals.plays_read, 'play')}"
    if totals.mean_score is not None:
        used += f", with {counted(totals.scores_used, 'score')}: mean {totals.mean_score:z.1f}"
    return f"{used}." + (f" Set aside: {reasons}." if reasons else "")


def _gap(row: Any) -> str:
    return f"{row.gap:g} VP" if row.subject == SCORE else f"{100 * row.gap:g} percentage points"


def _too_few(topic: Topic) -> str:
    things = plural(plain(topic.subject))
    # Scores by what is dealt can differ clearly while its wins are still too few.
    by, recorded = ("", "every score") if topic.subject == SCORE else (" by wins", f"the {things}")
    return (
        f"Too few plays to judge {things}{by}: a gap of {_gap(topic)} takes about "
        f"{topic.needed:,} plays that record {recorded}, and you have {topic.plays or 'none'}."
    )


def _mean_score(side: _Side, topic: Topic) -> str:
    mean, *_ = records(side.table)
    said = (
        f"In {counted(mean.plays, 'fully scored play')} people averaged {mean.estimate:z.1f} "
        f"VP, and bots {mean.simulated:z.1f} at the same tables."
    )
    if topic.answer is Answer.TOO_FEW:
        return said
    gap = "within chance" if mean.agreement == WITHIN_CHANCE else "more than chance explains"
    return f"{said} The gap is {gap}."


def _sentences(sides: Mapping[str, _Side], topic: Topic) -> list[str]:
    scored = topic.subject == SCORE and "scores" in sides
    said = [_mean_score(sides["scores"], topic)] if scored else []
    if topic.answer is Answer.TOO_FEW:
        return [*said, _too_few(topic)]
    if topic.answer is Answer.AGREES and not scored:
        return [f"Every {plain(topic.subject)} won about as often as in the simulation."]
    others = (each for each in topic.departures if (each.table, each.name) != ("scores", SCORE))
    return said + [sides[each.table].departure(each) for each in others]


def _headline(found: list[Topic]) -> str:
    def those(answer: Answer) -> str:
        return listed([plural(plain(each.subject)) for each in found if each.answer is answer])

    forms = {
        Answer.DIFFERS: "your plays differ from the bots' in {}",
        Answer.AGREES: "people and bots agree on {}",
        Answer.TOO_FEW: "there are too few plays to judge {}",
    }
    said = [form.format(those(answer)) for answer, form in forms.items() if those(answer)]
    return sentence("; ".join(said)) if said else ""


def _doubts(doubts: pd.DataFrame) -> list[str]:
    said = []
    for doubt, rows in doubts.groupby("doubt", sort=False):
        places = [f"file {row.file}, {row.place}" for row in records(rows.head(_PLACES_NAMED))]
        more = "; ..." if len(rows) > _PLACES_NAMED else ""
        said.append(f"In {counted(len(rows), 'play')} {doubt} ({'; '.join(places)}{more}).")
    return said


def _needed_section(needed: pd.DataFrame) -> Section:
    rows = [
        [label(plural(row.subject)), _gap(row), f"{row.plays:,}", f"{row.needed:,}"]
        for row in records(needed)
    ]
    text = (
        f"With this many plays, a real gap between people and bots would show about "
        f"{POWER:.0%} of the time. With fewer, agreement means little."
    )
    table = TextTable("Plays needed", ["To judge", "Gap", "You have", "Needed"], rows, labels=2)
    return Section("How many plays would do", [text], text_tables=[table])


def _plays_section(tables: AnyTables) -> Section:
    files = [
        [f"File {row.file}", row.kind, f"{row.plays:,}", f"{row.used:,}"]
        for row in records(tables["files"])
    ]
    plays = tables["plays"][tables["plays"]["reason"] != SetAside.OTHER_GAME].fillna("")
    rows = [
        [
            f"File {row.file}, {row.place}",
            row.date,
            (row.reason or "used") + (f": {row.copy_of}" if row.copy_of else ""),
            str(row.players),
            str(row.scores),
        ]
        for row in records(plays)
    ]
    doubts = [[f"File {r.file}, {r.place}", r.doubt] for r in records(tables["doubts"])]
    text_tables = [
        TextTable("Files", ["File", "Kind", "Plays", "Used"], files, labels=2),
        TextTable("Worth a second look", ["Where", "Why"], doubts, labels=2),
        TextTable(
            "Plays of this game", ["Where", "Date", "Fate", "Players", "Scores"], rows, labels=3
        ),
    ]
    text = "Files are numbered in the order given, since a file may be named after a player."
    return Section("Every play", [text], text_tables=[each for each in text_tables if each.rows])


def _comparisons(sides: list[_Side]) -> list[Section]:
    groups = {"Scores": [s for s in sides if not s.wins], "Wins": [s for s in sides if s.wins]}
    return [
        Section(title, [_CHANCE], [s.chart() for s in group], [s.text_table() for s in group])
        for title, group in groups.items()
        if group
    ]


def document(
    game: GameSpec, study: StudyInfo | None, totals: Totals, tables: AnyTables, notices: list[str]
) -> Document:
    """The report on real plays. `study` is None if no play was usable, so none was simulated."""
    title, notices = f"{game.title}: real plays", notices + _doubts(tables["doubts"])
    summary = [_accounting(totals, tables)]
    if study is None:
        summary.append(f"Too few plays: there is no usable play of {game.title} to compare.")
        files = listed(list(dict.fromkeys(tables["files"]["kind"])))
        return Document(
            title,
            f"Read: {files}.",
            notices,
            summary,
            sections=[_plays_section(tables)],
            headline=summary[-1],
        )
    sides = _sides(game, tables)
    known = f"seats and {plural(Kind.DEALT.noun(game))}" if game.plays.dealt_is_logged else "seats"
    method = study.method(
        "Each play is simulated at its own table: the same number of players, and whatever the log "
        f"says of {known}. The log is then drawn {SIMULATED_LOGS:,} times from "
        "those games. 95% of such logs stay within the ranges of a whole table at once.",
        "A gap says that these people and these bots differ, not which is right. A strong player "
        "who keeps the same place at the table makes that place look strong.",
    )
    return Document(
        title,
        f"Beside {study.subtitle()}",
        notices,
        summary + [said for topic in topics(game, tables) for said in _sentences(sides, topic)],
        headline=_headline(topics(game, tables)),
        terminal_tables=[s.text_table() for name, s in sides.items() if s.wins or name == "scores"],
        sections=[
            *_comparisons(list(sides.values())),
            _needed_section(tables["needed"]),
            _plays_section(tables),
            method,
        ],
    )
