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
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.analysis.tuning.objective import ALLOWANCE
from evenhand.reports.common.numbers import figure_of, percent, percentage_points
from evenhand.reports.common.rule_changes import edit_text
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import (
    Sides,
    named_rows,
    share_chart,
    share_table,
    sides_by,
    worth_table,
)
from evenhand.reports.common.wording import at_players, in_sentence, some_of, subject_name
from evenhand.reports.render.document import Command, Document, Section, TextTable
from evenhand.sim.base.names import counted, listed

_MOST_NAMED = 5


def _left(study: StudyInfo, trial: Trial) -> str:
    names = []
    for each in trial.left:
        at = f" at {each.players} players" if study.several_sizes else ""
        names.append(f"{subject_name(*each.subject)} ({figure_of(each)}{at})")
    return some_of(names, _MOST_NAMED)


def outcome(study: StudyInfo, found: Recommendation, kinds: Sequence[Kind]) -> str:
    after, everything = found.after, f"every {listed([k.noun(study.game) for k in kinds])}"
    gap = ""
    if not math.isnan(after.worst):
        gap = (
            f": the worst gap to a fair share goes from {100 * found.before.worst:.1f} to "
            f"{percentage_points(after.worst)}"
        )
    band = "fair" if Kind.PICKED in kinds else study.band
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


def edits_in_words(study: StudyInfo, tables: AnyTables) -> list[str]:
    own = records(where(tables["edits"], patch=RECOMMENDED))
    return [edit_text(study.game, row.key, row.before, row.after) for row in own]


def what_is_left(study: StudyInfo, found: Recommendation) -> list[str]:
    """What is still off, and what got worse."""
    worse = [
        f"{in_sentence(study.game, new.subject)} at {new.players} players ({figure_of(old)} to "
        f"{figure_of(new)}{f', too {new.verdict}' if new.is_off else ''})"
        for old, new in found.worsened
    ]
    said = []
    if found.after.left:
        start = "This one" if found.after.edits else "That"
        said.append(f"{start} leaves {_left(study, found.after)}.")
    if worse:
        said.append(f"These move further from fair: {some_of(worse, _MOST_NAMED)}.")
    if found.elsewhere:
        worst = found.elsewhere[0]
        said.append(
            "At the table sizes that were not tuned it leaves "
            f"{counted(len(found.elsewhere), 'unfair result')}; the worst is "
            f"{in_sentence(study.game, worst.subject)} at {worst.players} players "
            f"({figure_of(worst)}, against a fair {percent(worst.fair)})."
        )
    return said


def _advice(after: Trial, most_edits: int) -> list[str]:
    if after.fairness is Fairness.FAIR:
        return []
    if after.fairness is not Fairness.UNFAIR or after.is_mostly_undecided:
        return ["Some results are too close to call; more --games would settle them."]
    return [
        f"No patch that fixes everything was found with at most {counted(most_edits, 'edit')} "
        "of these knobs. One VP can be too coarse a step; allow more with --max-edits or "
        "--knob, tune fewer table sizes, or widen --tolerance."
    ]


def rechecks(study: StudyInfo, found: Recommendation) -> list[str]:
    said = []
    for trial in found.rechecks:
        verdict = {
            Fairness.FAIR: "every win share is fair",
            Fairness.UNFAIR: f"these are outside the band: {_left(study, trial)}",
        }.get(trial.fairness, "nothing is clearly outside the band")
        unused = "" if trial.used_in_search else ", which the search did not use"
        said.append(f"With {trial.bots} bots{unused}, {verdict}.")
    return said


def _worst(row: Any) -> str:
    gap = "" if math.isnan(row.worst) else f"{100 * row.worst:.1f} "
    return gap + ("in" if row.within_tolerance else "out")


def _patch_table(tables: AnyTables) -> TextTable:
    rows = []
    for patch, own in tables["patches"].groupby("patch"):
        edits = records(where(tables["edits"], patch=patch))
        lines = "\n".join(f"{row.key}: {row.before} to {row.after}" for row in edits)
        rows.append([str(patch), lines or "change nothing", *map(_worst, records(own))])
    header = ["", "Edits", *where(tables["patches"], patch=RECOMMENDED)["bots"]]
    note = "By bot: the worst gap to a fair share, in pp, and whether that is in the band."
    return TextTable("Patches, the recommended one first", header, rows, note, labels=2)


def _sides(patches: pd.DataFrame, rows: pd.DataFrame) -> Sides:
    """The rows before, after the best patch, and after it with each other bot."""
    unchanged = where(patches, edits=0).iloc[0]
    sides = {"Before": where(rows, patch=unchanged["patch"], bots=unchanged["bots"])}
    for bots, own in sides_by(where(rows, patch=RECOMMENDED), "bots").items():
        sides["After" if bots == unchanged["bots"] else f"After, {bots}"] = own
    return sides


def document(
    study: StudyInfo,
    tables: AnyTables,
    kinds: Sequence[Kind],
    most_edits: int,
    next_steps: list[Command],
) -> Document:
    found, players, patches = recommendation(tables, kinds), study.main_players, tables["patches"]
    summary, caveats = [outcome(study, found, kinds)], rechecks(study, found)
    if edits := edits_in_words(study, tables):
        summary.append(f"The edits: {'; '.join(edits)}.")
    if len(study.players) < len(study.game.rules.player_counts):
        caveats.append(f"Only tables of {at_players(study.players)} were tuned.")
    figures, drawn, picks = {}, {}, []
    for size in study.players:
        sides = _sides(patches, where(named_rows(tables), players=size))
        figures[size] = share_table(f"Win share under patch 1 at {size} players, in %", sides)
        drawn[size] = share_chart(study, size, sides)
    if VERDICTS in tables and not study.game.rules.picks_are_cards:
        sides = _sides(patches, where(tables[VERDICTS], players=players))
        picks = [worth_table(study.game, f"Worth in VP under patch 1 at {players} players", sides)]
    endings = where(tables["endings"], patch=RECOMMENDED, bots=found.after.bots)
    method = (
        "The knobs were probed, and a model of the probes proposed patches. Those were played, and "
        "corrected the model, over several rounds. The finalists were ranked on later games, and "
        "the first was then played on fresh ones, which chose nothing. Patches rank "
        "by the sum of all that lies outside the band, plus a price for each edit, so one subject "
        "that cannot be fixed does not stop the rest. That band is "
        f"{100 * ALLOWANCE:g}% narrower than the one for verdicts, so that another run will agree."
    )
    return Document(
        f"The smallest fix for {study.game.title}",
        study.subtitle(),
        notices=study.all_notices() + study.ending_notices(endings),
        summary=summary + what_is_left(study, found) + _advice(found.after, most_edits),
        caveats=caveats,
        commands=next_steps,
        assumptions=study.rulings(),
        picture=drawn.pop(players),
        terminal_tables=[_patch_table(tables), figures[players], *picks],
        sections=[
            Section("Patches", text_tables=[_patch_table(tables)]),
            Section(
                "Before and after patch 1",
                [f"Fair is {study.band}."],
                list(drawn.values()),
                [*figures.values(), *picks],
            ),
            study.method(method),
        ],
    )
