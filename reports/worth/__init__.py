"""The price list."""

import pandas as pd

from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.causes import explain
from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.findings.starting_vp import answer
from evenhand.analysis.findings.worth import clear_edges, first_step, grants_at
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common import pick_verdicts
from evenhand.reports.common.causes import cause_tables, why_text
from evenhand.reports.common.prices import (
    TIMINGS,
    Rows,
    best_and_worst,
    both_units,
    experiment_rows,
    grant_design,
    grant_extremes,
    margin_of,
    pick_table,
    price,
    ranked_items,
)
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import problem_text, table_notices
from evenhand.reports.common.wording import (
    change_interval,
    heading,
    in_sentence,
    percentage_points,
    plain_vp,
    pp,
    sentence,
    subject_name,
)
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Chart, Command, Document, Section, TextTable
from evenhand.reports.worth import combos
from evenhand.sim.base.names import label, plain

# Of the dealt items above a fair share, and of those below it.
_MOST_EXPLAINED = 2


class _Prices:
    """One table size."""

    def __init__(self, setting: StudyInfo, tables: AnyTables, players: int) -> None:
        self.game, self.players = setting.game, players
        self.tables = {name: table[table["players"] == players] for name, table in tables.items()}
        self.picks, self.parts = self.tables["picked"], self.tables.get("dealt", pd.DataFrame())
        self.combos = self.tables.get("combos", pd.DataFrame(columns=["clear", "estimate"]))
        self.items = ranked_items(self.picks)

    def experiment(self, experiment: str, timing: str) -> pd.DataFrame:
        return experiment_rows(self.picks, experiment, timing)

    def part(self, part: str) -> pd.DataFrame:
        return self.parts[self.parts["part"] == part]

    def sentences(self) -> list[str]:
        game, (step, added) = self.game, first_step(self.tables["vp"])
        gain = percentage_points(added.value)
        some = "one VP adds" if step == 1 else f"{step:,} VP add"
        said = [f"At {self.players} players, {some} about {gain} of win rate."]
        said += self._edges() if game.rules.dealt else []
        said += [grant_extremes(game.rules.picked, t, grants_at(self.picks, t)) for t in TIMINGS]
        seats = ends(findings_in(self.tables["seats"], Kind.SEAT))
        ranks = best_and_worst("seat", seats, lambda s: f"seat {s.subject.name} ({price(s.vp)})")
        return [*filter(None, said), sentence(ranks)]

    def _edges(self) -> list[str]:
        clear = clear_edges(self.parts, list(self.game.experiments.parts))
        sides = ([edge for edge in clear if edge.direction == way] for way in (-1, 1))
        none = f"No {plain(self.game.rules.dealt)} is clearly above or below a fair share."
        return [self._why(edge) for side in sides for edge in side[:_MOST_EXPLAINED]] or [none]

    def _why(self, edge: Finding) -> str:
        side, verb = ("above", "helps") if edge.direction > 0 else ("below", "hurts")
        said = (
            f"{in_sentence(self.game, edge.subject, True)} is {percentage_points(edge.gap)} "
            f"{side} a fair share ({price(edge.vp)})."
        )
        for cause in edge.causes:
            name = plain_vp(cause.name)
            several = len(self.game.experiments.parts) > 1
            start = (
                f"What {verb} most is its {name}, which is worth"
                if several
                else f"Its {name} is worth"
            )
            said += (
                f" {start} {pp(cause.effect.value)} percentage points, against "
                f"{pp(cause.usual)} for the average {plain(self.game.rules.dealt)}."
            )
        if self.game.experiments.parts and not edge.causes:
            said += f" No one part clearly {verb} most."
        return said

    def _square(self, values: str) -> pd.DataFrame:
        square = self.parts.pivot(index="dealt", columns="part", values=values)
        return square.reindex(index=self.part("edge")["dealt"], columns=self.parts["part"].unique())

    def pick_tables(self) -> list[TextTable]:
        experiments = ("grant", "choice") if self.items else ()
        return [pick_table(self.game.rules.picked, self.picks, each) for each in experiments]

    def pick_chart(self, experiment: str) -> Chart:
        panels = [Dots(self.experiment(experiment, t), f"{t.capitalize()}, pp", 0) for t in TIMINGS]
        caption = "By choice, against the average still in the supply"
        if experiment == "grant":
            holders = self.tables["picked_holders"].set_index("picked")
            panels.append(Dots(holders.reindex(self.items), "Holders win, %", 1 / self.players))
            caption = "By grant, beside the holders' win share"
        names = [label(item) for item in self.items]
        return Chart(caption, lambda: charts.dots(names, *panels, width=WIDE, share_x=2), wide=True)

    def seat_table(self) -> TextTable:
        rows: Rows = [
            [subject_name(Kind.SEAT, r.seat), both_units(r), change_interval(r)]
            for r in records(self.tables["seats"])
        ]
        header = ["Seat", "Edge", "95% interval"]
        return TextTable(
            f"Seats, at {self.players} players", header, rows, "Above a fair share, in pp (VP)."
        )

    def part_tables(self) -> list[TextTable]:
        if not self.game.rules.dealt:
            return []
        parts = self.parts if self.game.experiments.parts else self.part("edge")
        rows: Rows = [
            [label(str(name)), *map(both_units, records(own))]
            for name, own in parts.groupby("dealt", sort=False)
        ]
        table = TextTable(
            f"{heading(self.game, Kind.DEALT)}, at {self.players} players",
            [label(self.game.rules.dealt), *map(_part_label, parts["part"].unique())],
            rows,
            f"Change of win rate in pp (VP){margin_of(parts[parts['part'] != 'rest'])}."
            + " The parts and the rest add up to the edge." * bool(self.game.experiments.parts),
        )
        return [table]

    def seat_chart(self) -> Chart:
        seats = self.tables["seats"]
        names = [subject_name(Kind.SEAT, seat) for seat in seats["seat"]]
        panel = Dots(seats, "Percentage points", 0)
        return Chart("Each seat, above a fair share", lambda: charts.dots(names, panel))

    def part_chart(self) -> Chart:
        caption = f"Each {plain(self.game.rules.dealt)}'s edge at {self.players} players"
        effects = self._square("estimate").rename(index=label, columns=_part_label)
        if not self.game.experiments.parts:
            panel = Dots(self.part("edge"), "pp above a fair share", 0)
            return Chart(caption, lambda: charts.dots(list(effects.index), panel))
        apart = effects - effects.mean()
        depth = apart / (apart.abs().to_numpy().max() or 1)
        return Chart(
            f"{caption}, and its parts",
            lambda: charts.heat_map(depth, effects.map(pp)),
            wide=True,
            note="In percentage points. A deeper shade is further from the column's average.",
        )

    def sections(self, suffix: str, with_edges: bool) -> list[Section]:
        game = self.game
        gains = {
            str(t): own.assign(x=own["vp"])
            for t, own in self.tables["vp"].groupby("timing", sort=False)
        }
        parts = "; ".join(
            f"{_part_label(part)}: {about}" for part, about in game.experiments.parts.items()
        )
        picks = Section(
            f"{heading(game, Kind.PICKED)}{suffix}",
            [
                f"By grant: {grant_design(game, self.tables['vp'])}",
                "By choice: At a real pick, the game is played on once for every "
                f"{plain(game.rules.picked)} still in the supply.",
            ],
            [self.pick_chart("grant"), self.pick_chart("choice")],
            self.pick_tables(),
        )
        split = (
            f" It is split by Shapley values: each part's effect, averaged over every mix of the "
            f"others. {parts}. The rest is the edge that is left with every part made ordinary."
        )
        return [
            *[picks] * bool(self.items),
            *combos.sections(game, self.combos, suffix),
            *(
                Section(
                    f"{heading(game, Kind.DEALT)}{suffix}",
                    ["The edge is the distance from a fair share." + split * bool(parts)],
                    [self.part_chart()] * with_edges,
                    [table],
                )
                for table in self.part_tables()
            ),
            Section(f"Seats{suffix}", charts=[self.seat_chart()], text_tables=[self.seat_table()]),
            Section(
                f"What a VP is worth{suffix}",
                ["What a random seat gains from VP given at each moment. Picks are priced by it."],
                [
                    Chart(
                        "Gain for a random seat",
                        lambda: charts.curves(gains, "VP granted", "Win rate gained, pp", 0),
                        True,
                    )
                ],
            ),
        ]


def _part_label(part: str) -> str:
    return label(part).replace(" vp", " VP")


def _causes(setting: StudyInfo, tables: AnyTables) -> list[str]:
    """For the problems whose cause is known."""
    return [
        f"{problem_text(setting.game, each)} {why_text(setting, tables, each.worst)}"
        for each in answer(tables).seated
        if explain(setting.game, tables, each.worst)
    ]


def document(
    setting: StudyInfo, tables: AnyTables, observed: AnyTables, next_steps: list[Command]
) -> Document:
    """`observed` has the verdicts of plain games."""
    causes = _causes(setting, {**tables, **observed})
    lists = [_Prices(setting, tables, players) for players in setting.players]
    several, main = len(lists) > 1, lists[setting.players.index(setting.main_players)]
    return Document(
        f"What things are worth in {setting.game.title}",
        "Branched from " + setting.subtitle(),
        notices=table_notices(setting, tables["endings"]),
        summary=[sentence for prices in lists for sentence in prices.sentences()]
        + pick_verdicts.sentences(setting, tables),
        also_found=causes[:_MOST_EXPLAINED] + combos.sentences(setting.game, main.combos),
        caveats=[setting.one_way_of_playing()],
        commands=next_steps,
        assumptions=setting.rulings(),
        picture=main.part_chart() if setting.game.rules.dealt else main.seat_chart(),
        terminal_tables=[
            text_table
            for p in lists
            for text_table in (*p.pick_tables(), *p.part_tables(), p.seat_table())
            if text_table.rows
        ]
        + pick_verdicts.headline(setting, tables),
        sections=pick_verdicts.sections(setting, tables)
        + [s for p in lists for s in p.sections(f", {p.players} players" * several, p is not main)]
        + [Section("Causes", causes, text_tables=[t], collapsed=True) for t in cause_tables(tables)]
        + [setting.method("Every experiment compares branches of the same games.")],
    )
