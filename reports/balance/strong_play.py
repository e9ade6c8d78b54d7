"""What strong play changes: the verdicts and prices among `expert` bots."""

from evenhand.analysis.findings.balance import BalanceFindings
from evenhand.analysis.findings.finding import Contrast, clear_shifts
from evenhand.analysis.findings.strong_play import StrongPlay, price_contrasts
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.tables import AnyTables, where
from evenhand.reports.balance.robustness import case_of, contrast_table
from evenhand.reports.balance.win_shares import at_one_size, wins_chart
from evenhand.reports.common.numbers import percent, price, roughly
from evenhand.reports.common.prices import TIMINGS, pick_table, price_dots
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import DOTS_KEY, sides_by, worth_table
from evenhand.reports.common.wording import at_players, in_sentence, mentions, some_of, subject_name
from evenhand.reports.render.charts import dot_chart
from evenhand.reports.render.document import Section
from evenhand.sim.base.names import label, listed, plain, plural
from evenhand.sim.game import GameSpec
from evenhand.sim.scenarios.bots import EXPERT

_MOST_NAMED, _MOST_SHIFTS = 4, 3
_START = f"With strong play ({EXPERT} bots)"
SKIPPED = "A quick study does not wait for expert to learn these rules."


def _on_problems(game: GameSpec, found: StrongPlay) -> str:
    if not (found.overturned or found.unsettled):
        return f"{_START}, all of that holds."
    parts = {
        "the verdict holds for": found.held,
        "it does not hold for": found.overturned,
        "it is too close to call for": found.unsettled,
    }
    said = [f"{words} {mentions(game, own)}" for words, own in parts.items() if own]
    return f"{_START}, {'; '.join(said)}."


def _answer(study: StudyInfo, found: StrongPlay) -> str:
    game = study.game
    new = some_of([case_of(game, each) for each in found.new], _MOST_NAMED)
    if found.held or found.overturned or found.unsettled:
        said = _on_problems(game, found) + (f" Strong play also finds that {new}." if new else "")
    else:
        said = f"{_START}, {new or 'nothing is clearly too strong or too weak'}."
    if found.outplayed_at:
        said += (
            f" But here {EXPERT} plays worse than the script at {at_players(found.outplayed_at)}."
        )
    return said


def sentences(study: StudyInfo, findings: BalanceFindings) -> list[str]:
    return [_answer(study, findings.strong_play)] if findings.strong_play else []


def _shifts(game: GameSpec, shifts: list[Contrast]) -> str:
    cases = [
        f"{in_sentence(game, base.subject)} at {base.players} players, from "
        f"{percent(base.size.value)} to {percent(other.size.value)}"
        for base, other in shifts[:_MOST_SHIFTS]
    ]
    return f"It moves most: {'; '.join(cases)}." if cases else "It moves no win share clearly."


def _shares(study: StudyInfo, tables: AnyTables, found: StrongPlay) -> Section:
    players = study.main_players
    edge = found.edges[players]
    about = (
        f"{label(EXPERT)} taught itself by playing, so it shares no blind spot with the scripts. "
        f"Alone among standard bots at {players} players it wins {roughly(edge.size)}, against a "
        f"fair {percent(edge.fair)}. {_shifts(study.game, found.shifts)}"
    )
    drawn = at_one_size(tables, "panel_", bots=EXPERT, players=players)
    sides = [found.contrasts[0].base.bots, EXPERT]
    return Section(
        "Strong play",
        [_answer(study, found), about],
        [wins_chart(study, f"{EXPERT} bots, {players} players", drawn, DOTS_KEY)],
        [contrast_table("Win shares with both bots", sides, found.contrasts)],
    )


def _prices(study: StudyInfo, tables: AnyTables) -> Section:
    picked, timing = study.game.rules.picked, TIMINGS[0]
    contrasts = price_contrasts(tables, timing)
    cases = [
        f"{subject_name(*base.subject)} ({price(other.size)}, against {price(base.size)})"
        for base, other in clear_shifts(contrasts)[:_MOST_SHIFTS]
    ]
    answer = (
        f"Gained {timing}, these differ most clearly in worth to {EXPERT} bots: {listed(cases)}."
        if cases
        else f"Gained {timing}, no {plain(picked)} is clearly worth more or less to {EXPERT} bots."
    )
    order = [str(each.base.subject.name) for each in contrasts]
    both = [where(tables[name], timing=timing) for name in ("picked", "expert_picked")]
    panels = [
        price_dots(own.set_index("picked").loc[order], f"{own['bots'].iloc[0]}, VP") for own in both
    ]
    caption = f"What a free one is worth {timing}, at {study.main_players} players"
    drawn = [dot_chart(caption, map(label, order), *panels, wide=True, share_x=2)] if order else []
    figures = [pick_table(picked, tables["expert_picked"])]
    judged = tables.get(f"{EXPERT}_{VERDICTS}")
    if judged is not None and not study.game.rules.picks_are_cards:
        title = f"Worth in VP to {EXPERT} bots, by the number of players"
        figures.append(worth_table(study.game, title, sides_by(judged, "players")))
    return Section(f"{label(plural(picked))} with strong play", [answer], drawn, figures)


def sections(study: StudyInfo, findings: BalanceFindings) -> list[Section]:
    if not findings.strong_play:
        return []
    priced = [_prices(study, findings.tables)] if "expert_picked" in findings.tables else []
    return [_shares(study, findings.tables, findings.strong_play), *priced]
