"""The price list."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.nouns import Kind
from evenhand.reports.prices import (
    TIMINGS,
    Rows,
    both_units,
    experiment_rows,
    extremes,
    grant_design,
    grant_extremes,
    margin_of,
    pick_table,
    price,
    ranked_items,
)
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Chart, Command, Document, Section, TextTable
from evenhand.reports.setting import Setting
from evenhand.reports.verdict import table_notices
from evenhand.reports.words import (
    change_interval,
    heading,
    phrase,
    points,
    records,
    subject_name,
)
from evenhand.sim.base.names import label, plain

Tables = Mapping[str, pd.DataFrame]


# What one VP is worth is averaged over this many either way, which is steadier than one step.
_SPAN = 3


class _Prices:
    """One table size."""

    def __init__(self, setting: Setting, tables: Tables, players: int) -> None:
        self.game, self.players = setting.game, players
        self.tables = {name: table[table["players"] == players] for name, table in tables.items()}
        self.picks, self.parts = (
            self.tables["picked"],
            self.tables["dealt"],
        )
        self.items = ranked_items(self.picks)

    def experiment(self, experiment: str, timing: str) -> pd.DataFrame:
        return experiment_rows(self.picks, experiment, timing)

    def part(self, part: str) -> pd.DataFrame:
        return self.parts[self.parts["part"] == part]

    def sentences(self) -> list[str]:
        said, gains_by_vp = [], self.tables["vp"]
        start = gains_by_vp[gains_by_vp["timing"] == "start"].set_index("vp")["estimate"]
        one_vp = (start[_SPAN] - start[-_SPAN]) / (2 * _SPAN)
        said.append(
            f"At {self.players} players, one VP is worth about {100 * one_vp:.1f} points of win "
            "share."
        )
        edges = records(self.part("edge").sort_values("estimate"))
        told = 2 if self.game.parts and len(edges) >= 4 else 1
        clear = [e for e in edges[:told] + edges[told:][::-1][:told] if e.low * e.high > 0]
        none = f"No {plain(self.game.dealt)} is clearly above or below a fair share."
        said += [self._why(edge) for edge in clear] or [none]
        picked = self.game.picked
        said += filter(
            None, (grant_extremes(picked, t, self.experiment("grant", t)) for t in TIMINGS)
        )
        seats = extremes("seat", self.tables["seats"], lambda r: f"seat {r.seat} ({price(r)})")
        return [*said, f"{seats[0].upper()}{seats[1:]}."]

    def _why(self, edge: Any) -> str:
        """Its edge, and the part that sets it furthest from the others in that direction."""
        dealt, way = self.game.dealt, 1 if edge.estimate > 0 else -1
        said = (
            f"{phrase(self.game, edge.dealt, True)} is {100 * abs(edge.estimate):.1f} "
            f"points {'above' if way > 0 else 'below'} a fair share ({price(edge)})."
        )
        if not self.game.parts:
            return said
        effects = self._square("estimate")[list(self.game.parts)]
        own, usual = effects.loc[edge.dealt], effects.mean()
        part = str((way * (own - usual)).idxmax())
        name, most = plain(part).replace(" vp", " VP"), "helps" if way > 0 else "hurts"
        start = f"What {most} most is its {name}:" if len(own) > 1 else f"Its {name} is worth"
        return (
            f"{said} {start} {points(own[part])} points, against {points(usual[part])} for the "
            f"average {plain(dealt)}."
        )

    def _square(self, values: str) -> pd.DataFrame:
        square = self.parts.pivot(index="dealt", columns="part", values=values)
        return square.reindex(index=self.part("edge")["dealt"], columns=self.parts["part"].unique())

    def pick_tables(self) -> list[TextTable]:
        experiments = ("grant", "choice") if self.items else ()
        return [pick_table(self.game.picked, self.picks, each) for each in experiments]

    def pick_chart(self, experiment: str) -> Chart:
        panels = [
            Dots(self.experiment(experiment, t), f"{t.capitalize()}, points", 0) for t in TIMINGS
        ]
        caption = "By choice, against the average still in the supply"
        if experiment == "grant":
            holders = self.tables["picked_holders"].set_index("picked")
            panels.append(Dots(holders.reindex(self.items), "Holders win, %", 1 / self.players))
            caption = "By grant, beside the holders' win share"
        names = [label(item) for item in self.items]
        return Chart(caption, lambda: charts.dots(names, *panels, width=WIDE, share_x=2), wide=True)

    def seat_table(self) -> TextTable:
        rows: Rows = [
            [subject_name("seat", r.seat), both_units(r), change_interval(r)]
            for r in records(self.tables["seats"])
        ]
        header = ["Seat", "Edge", "95% interval"]
        return TextTable(
            f"Seats, at {self.players} players", header, rows, "Points above a fair share (VP)."
        )

    def part_table(self) -> TextTable:
        parts = self.parts if self.game.parts else self.part("edge")
        rows: Rows = [
            [label(str(name)), *map(both_units, records(own))]
            for name, own in parts.groupby("dealt", sort=False)
        ]
        return TextTable(
            f"{heading(self.game, Kind.DEALT)}, at {self.players} players",
            [label(self.game.dealt), *map(_part_label, parts["part"].unique())],
            rows,
            f"Points (VP){margin_of(parts[parts['part'] != 'rest'])}."
            + " The parts and the rest add up to the edge." * bool(self.game.parts),
        )

    def part_chart(self) -> Chart:
        caption = f"Each {plain(self.game.dealt)}'s edge at {self.players} players"
        effects = self._square("estimate").rename(index=label, columns=_part_label)
        if not self.game.parts:
            panel = Dots(self.part("edge"), "Points above a fair share", 0)
            return Chart(caption, lambda: charts.dots(list(effects.index), panel))
        apart = effects - effects.mean()
        depth = apart / (apart.abs().to_numpy().max() or 1)
        return Chart(
            f"{caption}, and its parts",
            lambda: charts.heat_map(depth, effects.map(points)),
            wide=True,
            note="Points of win share. A deeper shade is further from the column's average.",
        )

    def sections(self, suffix: str, with_edges: bool) -> list[Section]:
        game, seats = self.game, self.tables["seats"]
        gains_by_vp = {
            str(t): own.assign(x=own["vp"])
            for t, own in self.tables["vp"].groupby("timing", sort=False)
        }
        seat_names = [subject_name("seat", seat) for seat in seats["seat"]]
        parts = "; ".join(f"{_part_label(part)}: {about}" for part, about in game.parts.items())
        picks = Section(
            f"{heading(game, Kind.PICKED)}{suffix}",
            [
                f"By grant: {grant_design(game, self.tables['vp'])}",
                "By choice: At a real pick, the game is played on once for every "
                f"{plain(game.picked)} still in the supply.",
            ],
            [self.pick_chart("grant"), self.pick_chart("choice")],
            self.pick_tables(),
        )
        split = (
            f" Each part is changed in turn. {parts}. The rest is the edge that is left without "
            "them, and how they interact."
        )
        return [
            *[picks] * bool(self.items),
            Section(
                f"{heading(game, Kind.DEALT)}{suffix}",
                ["The edge is the distance from a fair share." + split * bool(parts)],
                [self.part_chart()] * with_edges,
                [self.part_table()],
            ),
            Section(
                f"Seats{suffix}",
                charts=[
                    Chart(
                        "Above a fair share",
                        lambda: charts.dots(seat_names, Dots(seats, "Points", 0)),
                    )
                ],
                text_tables=[self.seat_table()],
            ),
            Section(
                f"What a VP is worth{suffix}",
                ["All prices in VP are read from these curves."],
                [
                    Chart(
                        "Gain for a random seat",
                        lambda: charts.curves(gains_by_vp, "VP granted", "Change, points", 0),
                        True,
                    )
                ],
            ),
        ]


def _part_label(part: str) -> str:
    return label(part).replace(" vp", " VP")


def document(setting: Setting, tables: Tables, next_steps: list[Command]) -> Document:
    lists = [_Prices(setting, tables, players) for players in setting.players]
    several, main = len(lists) > 1, lists[setting.players.index(setting.main_players)]
    return Document(
        f"What things are worth in {setting.game.title}",
        "Branched from " + setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=[sentence for prices in lists for sentence in prices.sentences()],
        doubts=[setting.one_way_of_playing()],
        commands=next_steps,
        rulings=setting.rulings(),
        picture=main.part_chart(),
        headline=[
            text_table
            for p in lists
            for text_table in (*p.pick_tables(), p.part_table(), p.seat_table())
            if text_table.rows
        ],
        sections=[
            s for p in lists for s in p.sections(f", {p.players} players" * several, p is not main)
        ]
        + [setting.method("Every experiment compares branches of the same games.")],
    )
