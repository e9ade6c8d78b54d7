"""What a what-if found, in sentences."""

from evenhand.analysis.findings.whatif import Outcome, nearest_to_fair
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.reports.common.pick_verdicts import change_sentences
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import (
    in_sentence,
    percent,
    percentage_points,
    pp,
    share_interval,
    some_of,
    subject_name,
)
from evenhand.sim.base.names import counted
from evenhand.sim.game import GameSpec

_MOST_NAMED, _MOST_VERDICTS = 3, 2


def title_of(setting: StudyInfo, outcome: Outcome) -> str:
    return outcome.variant + f", at {outcome.players} players" * (len(setting.players) > 1)


def _movers(game: GameSpec, outcome: Outcome, kind: Kind) -> str:
    parts, unit = [], " percentage points"
    for direction, verb in ((1, "gain"), (-1, "lose")):
        names = []
        for change in outcome.shifts:
            if (change.subject.kind, change.direction) == (kind, direction):
                names.append(f"{subject_name(*change.subject)} ({pp(change.shift.value)}{unit})")
                unit = ""
        if names:
            parts.append(f"{some_of(names, _MOST_NAMED)} {verb}{'s' * (len(names) == 1)}")
    return "; ".join(parts) + "." if parts else f"No {kind.noun(game)} clearly moves."


def _verdict_changes(game: GameSpec, outcome: Outcome) -> str:
    """What comes and goes, the largest clear shift, and the verdicts whose shares moved most."""
    said: list[str] = []
    for change in outcome.one_sided:
        new = f"new, wins {percent(change.after)} and is {change.verdict_after}"
        name = in_sentence(game, change.subject, not said)
        said.append(f"{name} is {new if change.verdict_after else 'out'}")
    changes = [each for each in outcome.shifts[:1] if each not in outcome.new_verdicts]
    changes += outcome.new_verdicts
    for change in changes[:_MOST_VERDICTS]:
        before, after = change.verdict_before, change.verdict_after
        how = f"stays {after}" if before == after else f"goes from {before} to {after}"
        name = in_sentence(game, change.subject, not said)
        shift = f"{percent(change.before)} to {percent(change.after)}"
        said.append(f"{name} {how} ({shift}{', which may be chance' * (not change.direction)})")
    if rest := len(changes[_MOST_VERDICTS:]):
        said.append(f"{counted(rest, 'more verdict')} change{'s' * (rest == 1)}")
    either = " or ".join(kind.noun(game) for kind in seated_in(game))
    return "; ".join(said) + "." if said else f"No {either} changes its verdict."


def _length(outcome: Outcome) -> str:
    more = outcome.more_turns
    if not more.side_of(0):
        return "Games last about as long."
    way = "longer" if more.value > 0 else "shorter"
    return f"Games are {abs(more.value):.2f} turns {way} ({outcome.turns_before:.1f} before)."


def sentences(game: GameSpec, outcome: Outcome) -> list[str]:
    if not outcome.games_differing:
        return [f"None of the {outcome.games:,} games differs from the baseline's."]
    picks = change_sentences(game, outcome.picks)
    leads = any(change.worth_moves for change in outcome.picks)
    return [
        *picks * leads,
        _verdict_changes(game, outcome),
        " ".join(_movers(game, outcome, kind) for kind in seated_in(game)),
        *picks * (not leads),
        f"The typical gap to a fair share goes from {100 * outcome.gap_before:.1f} to "
        f"{percentage_points(outcome.gap.value)}. {_length(outcome)}",
    ]


def _too_close(contenders: list[Outcome]) -> str:
    names = [f"{each.variant} ({share_interval(each.gap)})" for each in contenders]
    return (
        "Which is nearest to fair is too close to call on this many games. The typical gaps, in "
        f"percentage points, are too alike for {some_of(names, _MOST_NAMED)}."
    )


def summary(setting: StudyInfo, found: list[Outcome]) -> list[str]:
    """The variant with the smallest gap in full, and then a few others by their first sentence."""
    game, nearest = setting.game, nearest_to_fair(found, setting.main_players)
    lead = nearest.contenders[0]
    first, *rest = sentences(game, lead)
    others = [outcome for outcome in found if outcome is not lead]
    if len(others) > _MOST_NAMED:
        sizes = (size for size in setting.players if size != lead.players)
        others = [nearest_to_fair(found, size).contenders[0] for size in sizes]
    opening = "Nearest to fair is" if nearest.sole else "With"
    if nearest.sole and lead.is_setback:
        opening = "Every variant is further from fair than the baseline. The least so is"
    return [
        f"{opening} {title_of(setting, lead)}: {first}",
        *rest,
        *[_too_close(nearest.contenders)] * (len(nearest.contenders) > 1),
        *(f"With {title_of(setting, each)}: {sentences(game, each)[0]}" for each in others),
    ]
