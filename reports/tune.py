"""The report of a search for patches."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from evenhand.analysis.findings.tune import (
    RECOMMENDED,
    Fairness,
    Recommendation,
    Trial,
    recommendation,
)
from evenhand.analysis.pricing.pick_verdicts import VERDICTS
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, records
from evenhand.analysis.tuning.goals import ALLOWANCE
from evenhand.reports.common.comparisons import share_chart, share_table, with_names
from evenhand.reports.common.pick_verdicts import worth_table
from evenhand.reports.common.rule_changes import edit_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.win_shares import table_notices
from evenhand.reports.common.wording import (
    at_players,
    figure_of,
    in_sentence,
    percent,
    percentage_points,
    some_of,
    subject_name,
)
from evenhand.reports.render.document import Cell, Command, Document, Section, TextTable
from evenhand.sim.base.names import counted, listed
from evenhand.sim.scenarios.bots import Bot

_MOST_NAMED = 5


def _edits(tables: AnyTables, patch: int) -> list[str]:
    own = tables["edits"][tables["edits"]["patch"] == patch]
    return [f"{row.key}: {row.before} to {row.after}" for row in records(own)]


def _left(setting: StudyInfo, trial: Trial) -> str:
    several = len(setting.players) > 1
    names = [
        f"{subject_name(*each.subject)} ({figure_of(each)}"
        + f" at {each.players} players" * several
        + ")"
        for each in trial.left
    ]
    return some_of(names, _MOST_NAMED)


def outcome(setting: StudyInfo, found: Recommendation, kinds: Sequence[Kind]) -> str:
    after, everything = found.after, f"every {listed([k.noun(setting.game) for k in kinds])}"
    gap = (
        f": the worst gap to a fair share goes from {100 * found.before.worst:.1f} to "
        f"{percentage_points(after.worst)}"
    ) * (not math.isnan(after.worst))
    band = "fair" if Kind.PICKED in kinds else setting.band
    if after.fairness in (Fairness.FAIR, Fairness.SEEMS_FAIR):
        verb = "is" if after.fairness is Fairness.FAIR else "seems to be"
        if not after.edits:
            return f"Change nothing: {everything} {verb} already {band}."
        return f"With {counted(after.edits, 'edit')}, {everything} {verb} {band}{gap}."
    if not after.edits:
        return "Change nothing: no patch did clearly better."
    return (
        f"{counted(after.edits, 'edit')} {'helps' if after.edits == 1 else 'help'}{gap}. Something "
        f"{'is still' if after.left else 'may still be'} outside the band."
    )


def edits_in_words(setting: StudyInfo, tables: AnyTables) -> list[str]:
    own = [row for row in records(tables["edits"]) if row.patch == RECOMMENDED]
    return [edit_text(setting.game, row.key, row.before, row.after) for row in own]


def what_is_left(setting: StudyInfo, found: Recommendation) -> list[str]:
    """What is still off, and what got worse."""
    worse = [
        f"{in_sentence(setting.game, new.subject)} at {new.players} players ({figure_of(old)} to "
        f"{figure_of(new)}{f', too {new.verdict}' * new.is_off})"
        for old, new in found.worsened
    ]
    start = "This one" if found.after.edits else "That"
    said = [f"{start} leaves {_left(setting, found.after)}."] * bool(found.after.left)
    said += [f"These move further from fair: {some_of(worse, _MOST_NAMED)}."] * bool(worse)
    return said + [
        f"At the table sizes that were not tuned it leaves "
        f"{counted(len(found.elsewhere), 'unfair result')}; the worst is "
        f"{in_sentence(setting.game, worst.subject)} at {worst.players} players "
        f"({figure_of(worst)}, against a fair {percent(worst.fair)})."
        for worst in found.elsewhere[:1]
    ]


def _sentences(
    setting: StudyInfo, tables: AnyTables, kinds: Sequence[Kind], most_edits: int
) -> list[str]:
    found, edits = recommendation(tables, kinds), edits_in_words(setting, tables)
    said = [outcome(setting, found, kinds), *[f"The edits: {'; '.join(edits)}."] * bool(edits)]
    said += what_is_left(setting, found)
    if found.after.fairness is Fairness.UNFAIR and not found.after.is_mostly_undecided:
        said.append(
            f"No patch that fixes everything was found with at most {counted(most_edits, 'edit')} "
            "of these knobs. One VP can be too coarse a step; allow more with --max-edits or "
            "--knob, tune fewer table sizes, or widen --tolerance."
        )
    elif found.after.fairness is not Fairness.FAIR:
        said.append("Some results are too close to call; more --games would settle them.")
    return said


def rechecks(setting: StudyInfo, found: Recommendation, bots: Sequence[Bot]) -> list[str]:
    said, learned = [], [bot.name for bot in bots if bot.networks]
    for trial in found.rechecks:
        verdict = {
            Fairness.FAIR: "every win share is fair",
            Fairness.UNFAIR: f"these are outside the band: {_left(setting, trial)}",
        }.get(trial.fairness, "nothing is clearly outside the band")
        unused = ", which the search did not use" * (not trial.used_in_search)
        stale = f" {trial.bots} has not adapted to the edits."
        is_stale = trial.bots in learned and bool(trial.edits)
        said.append(f"With {trial.bots} bots{unused}, {verdict}.{stale * is_stale}")
    return said


def _doubts(setting: StudyInfo, found: Recommendation, bots: Sequence[Bot]) -> list[str]:
    only = f"Only tables of {at_players(setting.players)} were tuned."
    is_part = len(setting.players) < len(setting.game.rules.player_counts)
    return rechecks(setting, found, bots) + [only] * is_part


def _worst(row: Any) -> str:
    gap = "" if math.isnan(row.worst) else f"{100 * row.worst:.1f} "
    return gap + ("in" if row.within_tolerance else "out")


def _patch_table(tables: AnyTables) -> TextTable:
    rows: list[list[str | Cell]] = [
        [
            str(patch),
            "\n".join(_edits(tables, int(str(patch)))) or "change nothing",
            *(_worst(row) for row in records(own)),
        ]
        for patch, own in tables["patches"].groupby("patch")
    ]
    bots = list(tables["patches"].query("patch == 1")["bots"])
    note = "By bot: the worst gap to a fair share, in pp, and whether that is in the band."
    return TextTable(
        "Patches, the recommended one first", ["", "Edits", *bots], rows, note, labels=2
    )


def _columns(tables: AnyTables, players: int) -> dict[str, pd.DataFrame]:
    """Shares before, after the best patch, and after it with each other bot."""
    shares, patches = (
        pd.concat([with_names(tables[k.table], k) for k in seated(tables)]),
        tables["patches"],
    )
    shares = shares[shares["players"] == players]
    unchanged = patches.loc[patches["edits"] == 0, "patch"].iloc[0]
    best, main = shares[shares["patch"] == RECOMMENDED], patches["bots"].iloc[0]
    return {"Before": shares[(shares["patch"] == unchanged) & (shares["bots"] == main)]} | {
        "After" + f", {bots}" * (bots != main): own
        for bots, own in best.groupby("bots", sort=False)
    }


def _pick_tables(setting: StudyInfo, tables: AnyTables) -> list[TextTable]:
    if VERDICTS not in tables:
        return []
    table, patches = tables[VERDICTS], tables["patches"]
    sides = {"Before": patches.loc[patches["edits"] == 0, "patch"].iloc[0], "After": RECOMMENDED}
    table = table[table["players"] == setting.main_players]
    columns = {side: table[table["patch"] == number] for side, number in sides.items()}
    title = f"Worth in VP under patch 1 at {setting.main_players} players"
    return [worth_table(setting.game, title, columns)]


def document(
    setting: StudyInfo,
    tables: AnyTables,
    kinds: Sequence[Kind],
    most_edits: int,
    other_bots: Sequence[Bot],
    next_steps: list[Command],
) -> Document:
    found, picks = recommendation(tables, kinds), _pick_tables(setting, tables)
    columns = {players: _columns(tables, players) for players in setting.players}
    text_tables = [
        share_table(f"Win share under patch 1 at {players} players, in %", own)
        for players, own in columns.items()
    ]
    drawn = [share_chart(setting, players, own) for players, own in columns.items()]
    endings = tables["endings"][tables["endings"]["patch"] == RECOMMENDED]
    method = (
        "Each knob was probed, a model of the probes proposed patches, and those were screened and "
        "then played again. The best lost any edit that it did as well without. Every figure here "
        "comes from later games, which chose nothing but the order of the finalists. Patches rank "
        "by the sum of all that lies outside the band, plus a price for each edit, so one subject "
        "that cannot be fixed does not stop the rest. That band is "
        f"{100 * ALLOWANCE:g}% narrower than the one for verdicts, so that another run will agree."
    )
    return Document(
        f"The smallest fix for {setting.game.title}",
        setting.subtitle(),
        notices=table_notices(setting, endings[endings["bots"] == found.after.bots]),
        summary=_sentences(setting, tables, kinds, most_edits),
        caveats=_doubts(setting, found, other_bots),
        commands=next_steps,
        assumptions=setting.rulings(),
        picture=drawn.pop(setting.players.index(setting.main_players)),
        terminal_tables=[
            _patch_table(tables),
            text_tables[setting.players.index(setting.main_players)],
            *picks,
        ],
        sections=[
            Section("Patches", text_tables=[_patch_table(tables)]),
            Section(
                "Before and after patch 1",
                [f"Fair is {setting.band}."],
                drawn,
                text_tables + picks,
            ),
            setting.method(method),
        ],
    )
