"""The price list."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.reports import charts
from evenhand.reports.charts import WIDE, Dots
from evenhand.reports.document import Cell, Chart, Command, Document, Grid, Section
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import table_notices
from evenhand.reports.words import (
    at_players,
    change_interval,
    noun,
    percent,
    points,
    records,
    signed,
    subject_name,
)
from evenhand.sim.game import Game
from evenhand.sim.names import label

Tables = Mapping[str, pd.DataFrame]
Rows = list[list[str | Cell]]

_TIMINGS = ("early", "late")


def _vp(value: float) -> str:
    return "off the VP scale" if math.isnan(value) else f"{value:z.1f} VP"


def _both(row: Any) -> str:
    """An effect in points, then in VP."""
    if math.isnan(row.estimate):
        return ""
    return points(row.estimate) + ("" if math.isnan(row.vp) else f" ({signed(row.vp)})")


def _margin(table: pd.DataFrame) -> str:
    widest = ((table["high"] - table["low"]) / 2).max()
    return "" if pd.isna(widest) else f", to ±{100 * widest:.1f} points or better"


def grant_extremes(picked: str, timing: str, grants: pd.DataFrame) -> str:
    """From one timing's grants, indexed by item."""
    ranked = grants.dropna(subset="estimate").sort_values("estimate").rename_axis("item")
    if ranked.empty:
        return ""
    worst, best = (
        f"{label(str(r.item))} ({_vp(r.vp)}, or {points(r.estimate)} points)"
        for r in records(ranked.iloc[[0, -1]].reset_index())
    )
    return (
        f"Given free {timing} in the game, the best {noun(picked)} is {best}"
        + f" and the worst is {worst}" * (len(ranked) > 1)
        + "."
    )


def grant_design(game: Game, ladder: pd.DataFrame) -> str:
    turns = ladder.groupby("timing")["turn"].first()
    when = " or ".join(f"turn {turns[t]} ({t})" for t in _TIMINGS if t in turns)
    return (
        f"At {when} a random seat gets the {noun(game.picked)} free, or nothing. It is out of the "
        "supply either way. Its price is the VP, given at the same moment, that do as much."
    )


def _ranked_items(picked: str, picks: pd.DataFrame) -> list[str]:
    by_grant = picks[picks["experiment"] == "grant"].sort_values("timing", kind="stable")
    return list(by_grant.drop_duplicates(picked).sort_values("estimate", ascending=False)[picked])


def _experiment(picked: str, picks: pd.DataFrame, experiment: str, timing: str) -> pd.DataFrame:
    rows = picks[(picks["experiment"] == experiment) & (picks["timing"] == timing)]
    return rows.set_index(picked).reindex(_ranked_items(picked, picks))


def pick_grid(picked: str, picks: pd.DataFrame, experiment: str = "grant") -> Grid:
    """Of one table size."""
    early, late = (_experiment(picked, picks, experiment, timing) for timing in _TIMINGS)
    grant = experiment == "grant"
    rows: Rows = [
        [
            label(item),
            _both(e),
            _both(later),
            *[percent(e.pick_rate), percent(e.holders_win_share)] * grant,
        ]
        for item, e, later in zip(early.index, records(early), records(late), strict=True)
    ]
    if grant:
        title, note = "granted free", "Picked and Holders win only describe what bots did."
    else:
        title, note = "chosen", f"Relative: against the average {noun(picked)} still in the supply."
    return Grid(
        f"{label(picked)}s, {title}, at {at_players(picks['players'])}",
        [label(picked), "Early", "Late", *["Picked", "Holders win"] * grant],
        rows,
        f"Points of win share (VP){_margin(pd.concat([early, late]))}. {note}",
    )


class _Prices:
    """One table size."""

    def __init__(self, setting: Setting, tables: Tables, players: int) -> None:
        self.game, self.players = setting.game, players
        self.tables = {name: table[table["players"] == players] for name, table in tables.items()}
        self.picks, self.parts = (
            self.tables[f"{self.game.picked}s"],
            self.tables[f"{self.game.dealt}s"],
        )
        self.items = _ranked_items(self.game.picked, self.picks)

    def experiment(self, experiment: str, timing: str) -> pd.DataFrame:
        return _experiment(self.game.picked, self.picks, experiment, timing)

    def part(self, part: str) -> pd.DataFrame:
        return self.parts[self.parts["part"] == part]

    def sentences(self) -> list[str]:
        said, ladder = [], self.tables["vp"]
        one_vp = ladder[(ladder["vp"] == 1) & (ladder["timing"] == "start")]["estimate"].item()
        said.append(
            f"At {self.players} players, one VP is worth about {100 * one_vp:.1f} points of win "
            "share."
        )
        picked = self.game.picked
        said += filter(
            None, (grant_extremes(picked, t, self.experiment("grant", t)) for t in _TIMINGS)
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
                f"{label(name)} is {100 * abs(edge.estimate):.1f} points "
                f"{'above' if edge.estimate > 0 else 'below'} a fair share ({_vp(edge.vp)})."
                + f" Against an ordinary one, its parts add: {split}."
                * bool(split)
            )
        return said

    def pick_grids(self) -> list[Grid]:
        experiments = ("grant", "choice") if self.items else ()
        return [pick_grid(self.game.picked, self.picks, each) for each in experiments]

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
            f"Each {noun(self.game.dealt)}'s edge at {self.players} players, in points",
            lambda: charts.dots(names, *panels, width=WIDE, share_x=len(parts)),
            wide=True,
        )

    def sections(self, suffix: str) -> list[Section]:
        game, seats = self.game, self.tables["seats"]
        ladder = {
            str(t): own.assign(x=own["vp"])
            for t, own in self.tables["vp"].groupby("timing", sort=False)
        }
        seat_names = [subject_name("seat", seat) for seat in seats["seat"]]
        parts = "; ".join(f"{_part_label(part)}: {about}" for part, about in game.parts.items())
        picks = Section(
            f"{label(game.picked)}s{suffix}",
            [
                f"By grant: {grant_design(game, self.tables['vp'])}",
                "By choice: At a real pick, the game is played on once for every "
                f"{noun(game.picked)} still in the supply.",
            ],
            [self.pick_chart("grant"), self.pick_chart("choice")],
            self.pick_grids(),
        )
        split = (
            f" Each part is made ordinary in turn. {parts}. The rest is how a plain "
            f"{noun(game.dealt)} of that shape does against the others, and how the parts interact."
        )
        return [
            *[picks] * bool(self.items),
            Section(
                f"{label(game.dealt)}s{suffix}",
                ["The edge is the distance from a fair share." + split * bool(parts)],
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


def document(setting: Setting, tables: Tables, next_steps: list[Command]) -> Document:
    lists = [_Prices(setting, tables, players) for players in setting.players]
    several = len(lists) > 1
    return Document(
        f"What things are worth in {setting.game.title}",
        "Branched from " + setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=[sentence for prices in lists for sentence in prices.sentences()],
        doubts=[setting.one_way_of_playing()],
        commands=next_steps,
        rulings=setting.rulings(),
        picture=lists[setting.players.index(setting.main_players)].part_chart(),
        headline=[
            grid
            for p in lists
            for grid in (*p.pick_grids(), p.part_grid(), p.seat_grid())
            if grid.rows
        ],
        sections=[s for p in lists for s in p.sections(f", {p.players} players" * several)]
        + [setting.method("Every experiment compares branches of the same games.")],
    )
