"""What strong play changes: the verdicts and prices among `expert` bots."""

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.robustness import Contrast, clear_shifts
from evenhand.analysis.findings.strong_play import StrongPlay, price_contrasts, strong_play
from evenhand.analysis.subjects import seated
from evenhand.analysis.tables import AnyTables
from evenhand.reports.balance import win_shares as shares
from evenhand.reports.balance.robustness import case_of, side_by_side
from evenhand.reports.common import win_shares as verdict
from evenhand.reports.common.prices import TIMINGS, as_prices, pick_table, price
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import (
    at_players,
    in_sentence,
    percent,
    roughly,
    some_of,
    subject_name,
)
from evenhand.reports.render import charts
from evenhand.reports.render.charts import WIDE, Dots
from evenhand.reports.render.document import Chart, Section
from evenhand.sim.base.names import label, listed, plain, plural
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

_MOST_NAMED, _MOST_SHIFTS = 4, 3
_START = f"With strong play ({EXPERT} bots)"
SKIPPED = "Strong play was not tried: a quick study does not teach expert these rules."


def _names(game: GameSpec, found: list[Pattern]) -> str:
    names = [f"{in_sentence(game, each.subject)} ({at_players(each.sizes)})" for each in found]
    return some_of(names, _MOST_NAMED)


def _on_problems(game: GameSpec, found: StrongPlay) -> str:
    if not (found.overturned or found.unsettled):
        return f"{_START}, all of that holds."
    parts = {
        "the verdict holds for": found.held,
        "it does not hold for": found.overturned,
        "it is too close to call for": found.unsettled,
    }
    said = [f"{words} {_names(game, own)}" for words, own in parts.items() if own]
    return f"{_START}, {'; '.join(said)}."


def _answer(setting: StudyInfo, found: StrongPlay) -> str:
    game = setting.game
    new = some_of([case_of(game, each) for each in found.new], _MOST_NAMED)
    if found.held or found.overturned or found.unsettled:
        said = _on_problems(game, found) + f" Strong play also finds that {new}." * bool(new)
    else:
        said = f"{_START}, {new or 'nothing is clearly too strong or too weak'}."
    weak = [size for size, edge in found.edges.items() if edge.direction < 0]
    doubt = f" But here {EXPERT} plays worse than the script at {at_players(weak)}."
    return said + doubt * bool(weak)


def sentences(setting: StudyInfo, tables: AnyTables) -> list[str]:
    found = strong_play(tables)
    return [_answer(setting, found)] if found else []


def _shifts(game: GameSpec, shifts: list[Contrast]) -> str:
    cases = [
        f"{in_sentence(game, ours.subject)} at {ours.players} players, from "
        f"{percent(ours.size.value)} to {percent(theirs.size.value)}"
        for ours, theirs in shifts[:_MOST_SHIFTS]
    ]
    return f"It moves most: {'; '.join(cases)}." if cases else "It moves no win share clearly."


def _shares(setting: StudyInfo, tables: AnyTables, found: StrongPlay) -> Section:
    players, panel = (
        setting.main_players,
        {k.table: tables[f"panel_{k.table}"] for k in seated(tables)},
    )
    own = {name: table[table["bots"] == EXPERT] for name, table in panel.items()}
    edge = found.edges[players]
    about = (
        f"{label(EXPERT)} taught itself by playing, so it shares no blind spot with the scripts. "
        f"Alone among standard bots at {players} players it wins {roughly(edge.size)}, against a "
        f"fair {percent(edge.fair)}. {_shifts(setting.game, found.shifts)}"
    )
    drawn = shares.at_one_size(setting, own, players)
    sides = [found.contrasts[0].ours.bots, EXPERT]
    return Section(
        "Strong play",
        [_answer(setting, found), about],
        [shares.dots_chart(setting, f"{EXPERT} bots, {players} players", drawn, verdict.DOTS_KEY)],
        [side_by_side("Win shares with both bots", sides, found.contrasts)],
    )


def _prices(setting: StudyInfo, tables: AnyTables) -> Section:
    picked, timing = setting.game.rules.picked, TIMINGS[0]
    contrasts = sorted(price_contrasts(tables, timing), key=lambda each: -each.theirs.size.value)
    cases = [
        f"{subject_name(*ours.subject)} ({price(theirs.size)}, against {price(ours.size)})"
        for ours, theirs in clear_shifts(contrasts)[:_MOST_SHIFTS]
    ]
    answer = (
        f"Gained {timing}, these differ most clearly in worth to {EXPERT} bots: {listed(cases)}."
        if cases
        else f"Gained {timing}, no {plain(picked)} is clearly worth more or less to {EXPERT} bots."
    )
    order = [str(each.ours.subject.name) for each in contrasts]
    both = [tables[name][tables[name]["timing"] == timing] for name in ("picked", "expert_picked")]
    panels = [
        Dots(
            as_prices(own.set_index("picked").loc[order]), f"{own['bots'].iloc[0]}, VP", 0, scale=1
        )
        for own in both
    ]
    chart = Chart(
        f"What a free one is worth {timing}, at {setting.main_players} players",
        lambda: charts.dots(list(map(label, order)), *panels, width=WIDE, share_x=len(panels)),
        wide=True,
    )
    heading = f"{label(plural(picked))} with strong play"
    table = pick_table(picked, tables["expert_picked"])
    return Section(heading, [answer], [chart] * bool(order), [table])


def sections(setting: StudyInfo, tables: AnyTables) -> list[Section]:
    found = strong_play(tables)
    priced = [_prices(setting, tables)] if "expert_picked" in tables else []
    return [_shares(setting, tables, found), *priced] if found else []
