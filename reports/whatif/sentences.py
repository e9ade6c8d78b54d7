"""What a what-if found, in sentences."""

import math

from evenhand.analysis.findings.picks import PickChange
from evenhand.analysis.findings.whatif import Outcome, nearest_to_fair
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.reports.common.endings import named_endings
from evenhand.reports.common.numbers import percent, percentage_points, pp, share_interval
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import in_sentence, some_of, subject_name, verdict_change
from evenhand.sim.base.names import counted, label, plain
from evenhand.sim.game import GameSpec

_MOST_NAMED, _MOST_VERDICTS = 3, 2


def title_of(study: StudyInfo, outcome: Outcome) -> str:
    return (
        f"{outcome.variant}, at {outcome.players} players"
        if study.several_sizes
        else outcome.variant
    )


def _movers(game: GameSpec, outcome: Outcome, kind: Kind) -> str:
    parts, unit = [], " percentage points"
    for direction, verb in ((1, "gain"), (-1, "lose")):
        names = []
        for change in outcome.shifts:
            if (change.subject.kind, change.direction) == (kind, direction):
                names.append(f"{subject_name(*change.subject)} ({pp(change.shift.value)}{unit})")
                unit = ""
        if names:
            parts.append(f"{some_of(names, _MOST_NAMED)} {verb}{'s' if len(names) == 1 else ''}")
    return "; ".join(parts) + "." if parts else f"No {kind.noun(game)} clearly moves."


def _verdict_changes(game: GameSpec, outcome: Outcome) -> str:
    """A sentence on added and removed subjects, the largest clear shift, and changed verdicts."""
    said: list[str] = []
    for change in outcome.one_sided:
        new = f"new, wins {percent(change.after)} and is {change.verdict_after}"
        name = in_sentence(game, change.subject, not said)
        said.append(f"{name} is {new if change.verdict_after else 'out'}")
    changes = outcome.headlines
    for change in changes[:_MOST_VERDICTS]:
        how = verdict_change(change.verdict_before, change.verdict_after)
        name = in_sentence(game, change.subject, not said)
        shift = f"{percent(change.before)} to {percent(change.after)}"
        doubt = "" if change.direction else ", which may be chance"
        said.append(f"{name} {how} ({shift}{doubt})")
    if rest := len(changes[_MOST_VERDICTS:]):
        said.append(f"{counted(rest, 'more verdict')} change{'s' if rest == 1 else ''}")
    either = " or ".join(kind.noun(game) for kind in seated_in(game))
    return "; ".join(said) + "." if said else f"No {either} changes its verdict."


def _pick_change(game: GameSpec, change: PickChange) -> str:
    (old, new), (was, now), (old_rate, rate) = change.worth, change.verdicts, change.rates
    parts = []
    if change.worth_moves:
        if math.isnan(new - old):
            parts.append(
                "is out" if math.isnan(new) else f"is new, is worth {new:z.1f} VP and is {now}"
            )
        else:
            how = verdict_change(was, now)
            parts.append(f"is worth {new:z.1f} VP instead of {old:z.1f}, and {how}")
    if not math.isnan(rate) and (change.rate_moves or math.isnan(old_rate)):
        before = "" if math.isnan(old_rate) else f" instead of {percent(old_rate, 0)}"
        parts.append(f"is picked {percent(rate, 0)} of the times that it is in view{before}")
    name = f"The {label(change.item)} {plain(game.rules.picked)}"
    return f"{name} {'; it '.join(parts or ['is out'])}."


def _length(outcome: Outcome) -> str:
    more = outcome.more_turns
    if not more.side_of(0):
        return "Games last about as long."
    way = "longer" if more.value > 0 else "shorter"
    return f"Games are {abs(more.value):.2f} turns {way} ({outcome.turns_before:.1f} before)."


def _own_measures(game: GameSpec, outcome: Outcome) -> list[str]:
    """Sentences on the game's own endings and counters."""
    said, endings = [], [each for each in outcome.endings if each.name in named_endings(game)]
    if endings:
        name, before, after = max(endings, key=lambda each: each.after - each.before)
        said.append(f"{percent(after)} of games end by {name}, instead of {percent(before)}.")
    if counts := [
        f"{after:.1f} {plain(name)} instead of {before:.1f}"
        for name, before, after in outcome.counters
    ]:
        said.append(f"A game sees {some_of(counts, _MOST_NAMED)}.")
    return said


def outcome_sentences(game: GameSpec, outcome: Outcome) -> list[str]:
    if not outcome.games_differing:
        return [f"None of the {outcome.games:,} games differs from the baseline's."]
    movers = " ".join(_movers(game, outcome, kind) for kind in seated_in(game))
    said = [_verdict_changes(game, outcome), movers]
    picks = " ".join(_pick_change(game, each) for each in outcome.picks[:_MOST_NAMED])
    if any(change.worth_moves for change in outcome.picks):
        said.insert(0, picks)
    elif picks:
        said.append(picks)
    said.append(
        f"The typical gap to a fair share goes from {100 * outcome.gap_before:.1f} to "
        f"{percentage_points(outcome.gap.value)}. {_length(outcome)}"
    )
    return said + _own_measures(game, outcome)


def _too_close(contenders: list[Outcome]) -> str:
    names = [f"{each.variant} ({share_interval(each.gap)})" for each in contenders]
    return (
        "Which is nearest to fair is too close to call on this many games. The typical gaps, in "
        f"percentage points, are too alike for {some_of(names, _MOST_NAMED)}."
    )


def summary(study: StudyInfo, found: list[Outcome]) -> list[str]:
    """The variant with the smallest gap in full, and then a few others by their first sentence."""
    game, nearest = study.game, nearest_to_fair(found, study.main_players)
    lead = nearest.contenders[0]
    first, *rest = outcome_sentences(game, lead)
    others = [outcome for outcome in found if outcome is not lead]
    if len(others) > _MOST_NAMED:
        sizes = (size for size in study.players if size != lead.players)
        others = [nearest_to_fair(found, size).contenders[0] for size in sizes]
    opening = "Nearest to fair is" if nearest.sole else "With"
    if nearest.sole and lead.is_setback:
        opening = "Every variant is further from fair than the baseline. The least so is"
    said = [f"{opening} {title_of(study, lead)}: {first}", *rest]
    if len(nearest.contenders) > 1:
        said.append(_too_close(nearest.contenders))
    return said + [
        f"With {title_of(study, each)}: {outcome_sentences(game, each)[0]}" for each in others
    ]
