"""The price list."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.reports import charts
from evenhand.reports.charts import WIDE, Dots
from evenhand.reports.document import Cell, Chart, Document, Grid, Section
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import table_notices
from evenhand.reports.words import change_interval, percent, points, records, signed, subject_name
from evenhand.sim.names import label

Tables = Mapping[str, pd.DataFrame]
Rows = list[list[str | Cell]]

_TIMINGS = ("early", "late")


def _vp(value: float) -> str:
    return "beyond scale" if math.isnan(value) else f"{value:z.1f} VP"


def _both(row: Any) -> str:
    """An effect in points, then in VP."""
    if math.isnan(row.estimate):
        return ""
    return points(row.estimate) + ("" if math.isnan(row.vp) else f" ({signed(row.vp)})")


def _margin(table: pd.DataFrame) -> str:
    widest = ((table["high"] - table["low"]) / 2).max()
    return "" if pd.isna(widest) else f", to ±{100 * widest:.1f} points or better"


class _Prices:
    """One table size."""

    def __init__(self, setting: Setting, tables: Tables, players: int) -> None:
        self.game, self.players = setting.game, players
        self.tables = {name: table[table["players"] == players] for name, table in tables.items()}
        self.picks, self.parts = (
            self.tables[f"{self.game.picked}s"],
            self.tables[f"{self.game.dealt}s"],
        )
        by_grant = self.picks[self.picks["experiment"] == "grant"].sort_values(
            "timing", kind="stable"
        )
        order = by_grant.drop_duplicates(self.game.picked).sort_values("estimate", ascending=False)
        self.items = list(order[self.game.picked])

    def experiment(self, experiment: str, timing: str) -> pd.DataFrame:
        rows = self.picks[
            (self.picks["experiment"] == experiment) & (self.picks["timing"] == timing)
        ]
        return rows.set_index(self.game.picked).reindex(self.items)

    def part(self, part: str) -> pd.DataFrame:
        return self.parts[self.parts["part"] == part]

    def sentences(self) -> list[str]:
        said, ladder = [], self.tables["vp"]
        one_vp = ladder[(ladder["vp"] == 1) & (ladder["timing"] == "start")]["estimate"].item()
        said.append(
            f"At {self.players} players, one VP is worth about {100 * one_vp:.1f} points of win "
            "share."
        )
        for timing in _TIMINGS:
            grants = (
                self.experiment("grant", timing).dropna(subset="estimate").sort_values("estimate")
            )
            if len(grants) > 1:
                worst, best = (
                    f"{label(str(r.Index))} ({points(r.estimate)} points, {_vp(r.vp)})"
                    for r in records(grants.iloc[[0, -1]].rename_axis("Index").reset_index())
                )
                said.append(
                    f"Granted {timing}, the best {self.game.picked} is {best} and the worst is "
                    f"{worst}."
                )
        first, *_, last = records(self.tables["seats"].sort_values("estimate", ascending=False))
        said.append(
            f"The best seat is seat {first.seat} ({_vp(first.vp)}), and the worst is seat "
            f"{last.seat} ({_vp(last.vp)})."
        )
        for edge in records(self.part("edge").sort_values("estimate").iloc[[-1, 0]]):
            name = getattr(edge, self.game.dealt)
            own = self.parts[
                (self.parts[self.game.dealt] == name) & self.parts["part"].isin(self.game.parts)
            ]
            split = ", ".join(
                f"{_part_label(r.part).lower().replace(' vp', ' VP')} {points(r.estimate)}"
                for r in records(own)
            )
            said.append(
                f"{label(name)} is {points(edge.estimate)} points from fair ({_vp(edge.vp)}): "
                f"{split}."
            )
        return said

    def pick_grid(self, experiment: str) -> Grid:
        early, late = (self.experiment(experiment, timing) for timing in _TIMINGS)
        grant = experiment == "grant"
        rows: Rows = [
            [
                label(item),
                _both(e),
                _both(later),
                *[percent(e.pick_rate), percent(e.holders_win_share)] * grant,
            ]
            for item, e, later in zip(self.items, records(early), records(late), strict=True)
        ]
        margin = _margin(pd.concat([early, late]))
        if grant:
            title, note = "granted free", "Picked and Holders win only describe what bots did."
        else:
            title, note = (
                "chosen",
                f"Relative: against the average {self.game.picked} still in the supply.",
            )
        return Grid(
            f"{label(self.game.picked)}s, {title}, at {self.players} players",
            [label(self.game.picked), "Early", "Late", *["Picked", "Holders win"] * grant],
            rows,
            f"Points of win share (VP){margin}. {note}",
        )

    def pick_chart(self, experiment: str) -> Chart:
        panels = [
            Dots(self.experiment(experiment, t), f"{t.capitalize()}, points", 0) for t in _TIMINGS
        ]
        caption = "By choice, against the average still in the supply"
        if experiment == "grant":
            holders = self.tables[f"{self.game.picked}_holders"].set_index(self.game.picked)
            panels.append(Dots(holders.reindex(self.items), "Holders win, %", 1 / self.players))
            caption = "By grant, beside the holders' win share, which only describes"
        names = [label(item) for item in self.items]
        return Chart(caption, lambda: charts.dots(names, *panels, width=WIDE, share_x=2), wide=True)

    def seat_grid(self) -> Grid:
        rows: Rows = [
            [subject_name("seat", r.seat), _both(r), change_interval(r)]
            for r in records(self.tables["seats"])
        ]
        header = ["Seat", "Edge", "95% interval"]
        return Grid(
            f"Seats, at {self.players} players", header, rows, "Points above a fair share (VP)."
        )

    def part_grid(self) -> Grid:
        rows: Rows = [
            [label(str(name)), *map(_both, records(own))]
            for name, own in self.parts.groupby(self.game.dealt, sort=False)
        ]
        return Grid(
            f"{label(self.game.dealt)}s, at {self.players} players",
            [label(self.game.dealt), *map(_part_label, self.parts["part"].unique())],
            rows,
            f"Points (VP){_margin(self.parts[self.parts['part'] != 'rest'])}. The parts and the "
            "rest add up to the edge.",
        )

    def part_chart(self) -> Chart:
        parts = ["edge", *self.game.parts]
        panels = [Dots(self.part(part), _part_label(part), 0) for part in parts]
        names = [label(name) for name in self.part("edge")[self.game.dealt]]
        return Chart(
            "Points of win share",
            lambda: charts.dots(names, *panels, width=WIDE, share_x=len(parts)),
            wide=True,
        )

    def sections(self, suffix: str) -> list[Section]:
        game, seats = self.game, self.tables["seats"]
        turns = self.tables["vp"].groupby("timing")["turn"].first()
        when = " or ".join(f"turn {turns[t]} ({t})" for t in _TIMINGS if t in turns)
        ladder = {
            str(t): own.assign(x=own["vp"])
            for t, own in self.tables["vp"].groupby("timing", sort=False)
        }
        seat_names = [subject_name("seat", seat) for seat in seats["seat"]]
        parts = "; ".join(f"{_part_label(part)}: {about}" for part, about in game.parts.items())
        return [
            Section(
                f"{label(game.picked)}s{suffix}",
                [
                    f"By grant: at {when} a random seat gets the {game.picked} free, or nothing. "
                    "It is out of the supply either way. Its price is the VP, given at the same "
                    "moment, that do as much.",
                    "By choice: at a real pick, the game is played on once for every "
                    f"{game.picked} still in the supply.",
                ],
                [self.pick_chart("grant"), self.pick_chart("choice")],
                [self.pick_grid("grant"), self.pick_grid("choice")],
            ),
            Section(
                f"{label(game.dealt)}s{suffix}",
                [
                    "The edge is the distance from a fair share. Each part is made ordinary in "
                    f"turn. {parts}. The rest is how a plain {game.dealt} of that shape does "
                    "against the others, and how the parts interact."
                ],
                [self.part_chart()],
                [self.part_grid()],
            ),
            Section(
                f"Seats{suffix}",
                charts=[
                    Chart(
                        "Above a fair share",
                        lambda: charts.dots(seat_names, Dots(seats, "Points", 0)),
                    )
                ],
                grids=[self.seat_grid()],
            ),
            Section(
                f"What a VP is worth{suffix}",
                ["All prices in VP are read from these curves."],
                [
                    Chart(
                        "Gain for a random seat",
                        lambda: charts.curves(ladder, "VP granted", "Change, points", 0),
                        True,
                    )
                ],
            ),
        ]


def _part_label(part: str) -> str:
    return label(part).replace(" vp", " VP")


def document(setting: Setting, tables: Tables) -> Document:
    lists = [_Prices(setting, tables, players) for players in setting.players]
    several = len(lists) > 1
    return Document(
        f"What things are worth in {setting.game.title}",
        "Branched from " + setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=[sentence for prices in lists for sentence in prices.sentences()],
        headline=[
            grid
            for p in lists
            for grid in (p.pick_grid("grant"), p.pick_grid("choice"), p.part_grid(), p.seat_grid())
            if grid.rows
        ],
        sections=[s for p in lists for s in p.sections(f", {p.players} players" * several)]
        + [setting.method("Every experiment compares branches of the same games.")],
    )
