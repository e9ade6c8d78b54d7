"""The price list."""

from functools import partial

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.best_and_worst import ends
from evenhand.analysis.findings.finding import Finding, findings_in
from evenhand.analysis.findings.worth import clear_edges, first_step, grants_at
from evenhand.analysis.pricing.card_verdicts import FAIR_COSTS
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, tables_where, where
from evenhand.reports.common import card_verdicts, pick_verdicts
from evenhand.reports.common.causes import cause_sections
from evenhand.reports.common.numbers import change_interval, percentage_points, pp, price
from evenhand.reports.common.prices import (
    TIMINGS,
    best_and_worst,
    both_units,
    experiment_rows,
    grant_design,
    grant_extremes,
    margin_of,
    pick_table,
    ranked_items,
)
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import sides_by, with_names
from evenhand.reports.common.win_shares import problem_text
from evenhand.reports.common.wording import heading, in_sentence, plain_vp, sentence, subject_name
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots, dot_chart, heat_chart
from evenhand.reports.render.document import Chart, Command, Document, Section, TextTable
from evenhand.reports.worth import combos
from evenhand.sim.base.names import label, plain

# How many dealt items are explained on each side of a fair share.
_MOST_EXPLAINED = 2


class _PriceList:
    """The sentences, tables and charts of one table size."""

    def __init__(self, study: StudyInfo, tables: AnyTables, players: int) -> None:
        self.game, self.players = study.game, players
        self.tables = tables_where(tables, players=players)
        self.picks, self.parts = self.tables["picked"], self.tables.get("dealt", pd.DataFrame())
        self.combos = self.tables.get("combos", pd.DataFrame())
        self.items = ranked_items(self.picks)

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
            start = f"Its {name} is worth"
            if len(self.game.experiments.parts) > 1:
                start = f"What {verb} most is its {name}, which is worth"
            said += (
                f" {start} {pp(cause.effect.value)} percentage points, against "
                f"{pp(cause.usual)} for the average {plain(self.game.rules.dealt)}."
            )
        if self.game.experiments.parts and not edge.causes:
            said += f" No one part clearly {verb} most."
        return said

    def pick_tables(self) -> list[TextTable]:
        experiments = ("grant", "choice") if self.items else ()
        return [pick_table(self.game.rules.picked, self.picks, each) for each in experiments]

    def pick_chart(self, experiment: str) -> Chart:
        panels = [
            Dots(experiment_rows(self.picks, experiment, t), f"{t.capitalize()}, pp", 0)
            for t in TIMINGS
        ]
        caption = "By choice, against the average still in the supply"
        if experiment == "grant":
            holders = self.tables["picked_holders"].set_index("picked")
            panels.append(Dots(holders.reindex(self.items), "Holders win, %", 1 / self.players))
            caption = "By grant, beside the holders' win share"
        return dot_chart(caption, map(label, self.items), *panels, wide=True, share_x=2)

    def seat_table(self) -> TextTable:
        rows = [
            [subject_name(Kind.SEAT, r.seat), both_units(r), change_interval(r)]
            for r in records(self.tables["seats"])
        ]
        header, note = ["Seat", "Edge", "95% interval"], "Above a fair share, in pp (VP)."
        return TextTable(f"Seats, at {self.players} players", header, rows, note)

    def part_table(self) -> TextTable:
        parts = self.parts if self.game.experiments.parts else where(self.parts, part="edge")
        header = [label(self.game.rules.dealt), *map(_part_label, parts["part"].unique())]
        by_item = sides_by(parts, "dealt")
        rows = [[label(item), *map(both_units, records(own))] for item, own in by_item.items()]
        note = f"Change of win rate in pp (VP){margin_of(parts[parts['part'] != 'rest'])}."
        if self.game.experiments.parts:
            note += " The parts and the rest add up to the edge."
        title = f"{heading(self.game, Kind.DEALT)}, at {self.players} players"
        return TextTable(title, header, rows, note)

    def terminal_tables(self) -> list[TextTable]:
        dealt = [self.part_table()] if self.game.rules.dealt else []
        return [table for table in (*self.pick_tables(), *dealt, self.seat_table()) if table.rows]

    def seat_chart(self) -> Chart:
        seats = with_names(self.tables["seats"], Kind.SEAT)
        panel = Dots(seats, "Percentage points", 0)
        return dot_chart("Each seat, above a fair share", seats["name"], panel)

    def part_chart(self) -> Chart:
        caption = f"Each {plain(self.game.rules.dealt)}'s edge at {self.players} players"
        edges = where(self.parts, part="edge")
        if not self.game.experiments.parts:
            panel = Dots(edges, "pp above a fair share", 0)
            return dot_chart(caption, map(label, edges["dealt"]), panel)
        effects = self.parts.pivot(index="dealt", columns="part", values="estimate")
        effects = effects.reindex(index=edges["dealt"], columns=self.parts["part"].unique())
        effects = effects.rename(index=label, columns=_part_label)
        apart = effects - effects.mean()
        depth = apart / (apart.abs().to_numpy().max() or 1)
        note = "In percentage points. A deeper shade is further from the column's average."
        return heat_chart(f"{caption}, and its parts", depth, effects.map(pp), note)

    def _pick_section(self, suffix: str) -> Section:
        text = [
            f"By grant: {grant_design(self.game, self.tables['vp'])}",
            "By choice: At a real pick, the game is played on once for every "
            f"{plain(self.game.rules.picked)} still in the supply.",
        ]
        drawn = [self.pick_chart("grant"), self.pick_chart("choice")]
        return Section(heading(self.game, Kind.PICKED) + suffix, text, drawn, self.pick_tables())

    def _dealt_section(self, suffix: str, with_chart: bool) -> Section:
        text, parts = "The edge is the distance from a fair share.", self.game.experiments.parts
        if about := "; ".join(f"{_part_label(part)}: {what}" for part, what in parts.items()):
            text += (
                " It is split by Shapley values: each part's effect, averaged over every mix of "
                f"the others. {about}. The rest is the edge that is left with every part made "
                "ordinary."
            )
        drawn = [self.part_chart()] if with_chart else []
        return Section(heading(self.game, Kind.DEALT) + suffix, [text], drawn, [self.part_table()])

    def _vp_section(self, suffix: str) -> Section:
        gains = sides_by(self.tables["vp"].rename(columns={"vp": "x"}), "timing")
        draw = partial(charts.curves, gains, "VP granted", "Win rate gained, pp", 0)
        chart = Chart("Gain for a random seat", draw, wide=True)
        text = "What a random seat gains from VP given at each moment. Picks are priced by it."
        return Section(f"What a VP is worth{suffix}", [text], [chart])

    def sections(self, suffix: str, with_part_chart: bool) -> list[Section]:
        sections = [self._pick_section(suffix)] if self.items else []
        sections += combos.sections(self.game, self.combos, suffix)
        if self.game.rules.dealt:
            sections.append(self._dealt_section(suffix, with_part_chart))
        sections.append(Section(f"Seats{suffix}", [], [self.seat_chart()], [self.seat_table()]))
        return [*sections, self._vp_section(suffix)]


def _part_label(part: str) -> str:
    return label(part).replace(" vp", " VP")


def document(
    study: StudyInfo, tables: AnyTables, observed: AnyTables, next_steps: list[Command]
) -> Document:
    """The price list. `observed` has the verdicts of ordinary games, without experiments."""
    findings = BalanceFindings(study.game, {**tables, **observed})
    explained = (each for each in findings.ranked_problems if findings.explanation(each.worst))
    causes = [problem_text(study, findings, each) for each in explained]
    lists = [_PriceList(study, tables, players) for players in study.players]
    main = lists[study.players.index(study.main_players)]
    summary, figures, sections = [], [], pick_verdicts.sections(study, findings)
    for prices in lists:
        summary += prices.sentences()
        figures += prices.terminal_tables()
        suffix = f", {prices.players} players" if study.several_sizes else ""
        sections += prices.sections(suffix, with_part_chart=prices is not main)
    cards = pick_verdicts.sentences(findings)
    figures += pick_verdicts.terminal_tables(study, tables)
    if FAIR_COSTS in tables:
        cards += card_verdicts.cost_sentences(where(tables[FAIR_COSTS], players=study.main_players))
        figures.append(card_verdicts.cost_table(study.game, tables[FAIR_COSTS]))
        sections.insert(0, Section("Fair costs", cards[-1:], text_tables=figures[-1:]))
    method = study.method("Every experiment compares branches of the same games.")
    return Document(
        f"What things are worth in {study.game.title}",
        "Branched from " + study.subtitle(),
        notices=study.all_notices() + study.ending_notices(tables["endings"]),
        summary=cards + summary if study.game.rules.picks_are_cards else summary + cards,
        also_found=causes[:_MOST_EXPLAINED] + combos.sentences(study.game, main.combos),
        caveats=[study.one_way_of_playing()],
        commands=next_steps,
        assumptions=study.rulings(),
        picture=main.part_chart() if study.game.rules.dealt else main.seat_chart(),
        terminal_tables=figures,
        sections=[*sections, *cause_sections(tables, causes), method],
    )
