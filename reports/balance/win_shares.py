"""The sections on dealt items and on seats: a chart for each table size, and a place for each."""

from functools import partial

import pandas as pd

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.descriptions import scoring
from evenhand.analysis.findings.finding import Finding
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import where
from evenhand.analysis.tables.matchups import ANYWHERE, LEFT, RIGHT
from evenhand.analysis.tables.strategies import DEALT_PLANS
from evenhand.reports.balance import places, starting_vp
from evenhand.reports.balance.places import BySize, Examples
from evenhand.reports.balance.strategies import best_plan_text
from evenhand.reports.common.numbers import in_vp, percentage_points, share_interval
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.subjects import anchor_of, rules_in_words
from evenhand.reports.common.verdicts import DOTS_KEY, marked, with_names
from evenhand.reports.common.win_shares import problem_text
from evenhand.reports.common.wording import heading, phrase, subject_name
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Cell, Chart, Row, Section, TextTable
from evenhand.sim.base.names import listed
from evenhand.sim.scenarios.bots import EXPERT

_PLACES = {ANYWHERE: "at the table", LEFT: "on its left", RIGHT: "on its right"}
# A source of VP is named if an item is so far from the average there.
_NOTABLE_VP = 0.5


def wins_chart(study: StudyInfo, findings: BalanceFindings, kinds: list[Kind]) -> Chart:
    """Who wins at the quoted table size, at each level of play."""
    players, tables = study.main_players, findings.tables

    def rows(prefix: str = "", **values: str) -> pd.DataFrame:
        own = {
            kind: where(tables[prefix + kind.table], players=players, **values) for kind in kinds
        }
        if Kind.DEALT in own:
            own[Kind.DEALT] = own[Kind.DEALT].sort_values("estimate", ascending=False)
        return (
            pd.concat(map(with_names, own.values(), own)).drop_duplicates("name").set_index("name")
        )

    sides = {"Games won, %": (everyday := rows())}
    if findings.has_two_levels:
        strong = rows("panel_", bots=EXPERT).reindex(everyday.index)
        sides = {"Everyday play, %": everyday, "Strong play, %": strong}
    panels = [Dots(own, axis, 1 / players, study.fair_band(players)) for axis, own in sides.items()]
    caption = f"Games won at {players} players"
    return dot_chart(caption, everyday.index, *panels, wide=True, share_x=2, note=DOTS_KEY)


def _figures(finding: Finding | None) -> list[str | Cell]:
    if finding is None:
        return ["", ""]
    return [marked(100 * finding.size.value, finding.verdict), share_interval(finding.simultaneous)]


def _by_size_table(findings: BalanceFindings, own: BySize) -> TextTable:
    header = ["Players", "Fair", "Wins", "Interval", "Edge, VP"]
    rows: list[Row] = [
        [str(n), f"{100 / n:.1f}", *_figures(each.everyday), in_vp(each.everyday.vp)]
        for n, each in own.items()
    ]
    if findings.has_two_levels:
        header += ["In strong play", "Interval"]
        rows = [row + _figures(each.strong) for row, each in zip(rows, own.values(), strict=True)]
    note = "The intervals are those that decide. The edge is the head start that it amounts to."
    return TextTable("Games won, in %", header, rows, note)


def _scoring_text(study: StudyInfo, gaps: "pd.Series[float]") -> str:
    sources = study.game.logs.sources
    gaps = gaps[gaps.abs() >= _NOTABLE_VP].sort_values(key=abs, ascending=False).head(3)
    if gaps.empty:
        return "it scores much as the average seat does"
    named = [f"{vp:+.1f} VP from “{sources[str(source)]}”" for source, vp in gaps.items()]
    return f"it scores {listed(named)}, against the average seat"


def _partners_text(study: StudyInfo, findings: BalanceFindings, item: str) -> str:
    clear = findings.matchups[study.main_players]
    own = [(place, each) for place, found in clear.items() for each in found if each.item == item]
    said = []
    for word, way, end in (("best", 1, max), ("worst", -1, min)):
        if cases := [case for case in own if way * case[1].size.value > 0]:
            place, each = end(cases, key=lambda case: case[1].size.value)
            said.append(
                f"It does {word} with {phrase(study.game, each.rival)} {_PLACES[place]}: "
                f"{percentage_points(each.size.value)} {'more' if way > 0 else 'less'} than their "
                "strengths explain."
            )
    return " ".join(said) or "No rival clearly suits it, beyond that rival's own strength."


def _in_play(study: StudyInfo, findings: BalanceFindings) -> dict[str, Section]:
    """For each dealt item: how it scores and wins at the quoted size, and beside which rivals."""
    players, tables, found = study.main_players, findings.tables, {}
    for item, gaps in scoring(tables, players).gaps.iterrows():
        said = [f"At {players} players {_scoring_text(study, gaps)}."]
        if DEALT_PLANS in tables and len(
            plans := where(tables[DEALT_PLANS], players=players, dealt=item)
        ):
            said.append(f"In strong play it wins most often by {best_plan_text(plans)}.")
        said.append(_partners_text(study, findings, str(item)))
        found[str(item)] = Section("", [" ".join(said)])
    return found


def _section(
    study: StudyInfo, findings: BalanceFindings, kind: Kind, examples: Examples
) -> Section:
    game, parts = study.game, []
    sizes = study.players if kind is Kind.DEALT else []
    in_play = {players: _in_play(study.at(players), findings) for players in sizes}
    for name, own in findings.by_subject(kind).items():
        problems = places.problem_sentences(own, partial(problem_text, study, findings))
        fixes = places.fix_sentences(findings, own)
        place = Section(
            subject_name(kind, name),
            list(filter(None, [rules_in_words(study, kind, name), *problems, *fixes])),
            text_tables=[_by_size_table(findings, own)],
            commands=places.example_of(examples, kind, name),
            anchor=anchor_of(game, kind, name),
            by_size={n: each[str(name)] for n, each in in_play.items() if name in each},
            status=places.status_of(own),
        )
        parts.append(place)
    if kind is Kind.SEAT:
        parts += starting_vp.sections(study, findings)
    charts = {
        n: Section("", charts=[wins_chart(study.at(n), findings, [kind])]) for n in study.players
    }
    return Section(heading(game, kind), anchor=anchor_of(game, kind), by_size=charts, parts=parts)


def sections(study: StudyInfo, findings: BalanceFindings, examples: Examples) -> list[Section]:
    return [_section(study, findings, kind, examples) for kind in seated(findings.tables)]
