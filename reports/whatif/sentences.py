"""What a what-if found, in sentences."""

import math

from evenhand.analysis.findings.picks import CardChange, PickChange
from evenhand.analysis.findings.whatif import Outcome, nearest_to_fair, recommended
from evenhand.analysis.stats.intervals import OFF, STRONG
from evenhand.analysis.subjects import Kind, seated_in
from evenhand.reports.common.endings import named_endings
from evenhand.reports.common.numbers import percent, percentage_points, pp, share_interval
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import (
    in_sentence,
    sentence,
    some_of,
    subject_name,
    verdict_change,
)
from evenhand.sim.base.names import counted, label, plain
from evenhand.sim.game import GameSpec

_MOST_NAMED, _MOST_VERDICTS = 3, 2
_NOTABLE_LENGTH, _ROUGHLY = 0.1, 0.1
_RATIOS = {1 / 3: "a third", 1 / 2: "half", 2: "twice", 3: "three times"}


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


def _card_change(change: CardChange) -> str:
    (old_rate, rate), (old_need, need), name = change.rates, change.needs, label(change.item)
    if math.isnan(rate):
        return f"{name} is no longer on offer"
    taken = f"{percent(rate, 0)} of the seats that could"
    if not math.isnan(old_rate):
        taken += f", instead of {percent(old_rate, 0)}"
    if not change.is_new_verdict:
        return f"{name} is taken by {taken}"
    before, after = change.verdicts
    how = verdict_change(before, after) if before else f"is new, and {after}"
    if STRONG in change.verdicts and not math.isnan(old_need):
        return (
            f"{name} {how} (its need is {percentage_points(need)} instead of {100 * old_need:z.1f})"
        )
    return f"{name} {how} (it is taken by {taken})"


def _length_change(outcome: Outcome) -> float:
    """How far the length clearly moves, as a part of the longer one."""
    old, more = outcome.turns_before, outcome.more_turns
    return abs(more.value) / max(old, old + more.value) if more.side_of(0) else 0


def _much_longer_or_shorter(outcome: Outcome) -> str:
    old = outcome.turns_before
    new = old + outcome.more_turns.value
    how = f"{abs(new / old - 1):.0%} {'longer' if new > old else 'shorter'}"
    for ratio, words in _RATIOS.items():
        if abs(new / old / ratio - 1) < _ROUGHLY:
            how = f"about {words} as long"
    return f"games are {how} ({new:.1f} turns instead of {old:.1f})"


def _length(outcome: Outcome) -> str:
    more = outcome.more_turns
    if not more.side_of(0):
        return "Games last about as long."
    way = "longer" if more.value > 0 else "shorter"
    return f"Games are {abs(more.value):.2f} turns {way} ({outcome.turns_before:.1f} before)."


def _opening(outcome: Outcome) -> list[str]:
    """A sentence on a card's use and the game's length, if either moves more than a win share."""
    shares = [abs(each.shift.value) * outcome.players for each in outcome.shifts]
    parts = [(card.size, _card_change(card)) for card in outcome.cards[:1]]
    if _length_change(outcome) >= _NOTABLE_LENGTH:
        parts.append((_length_change(outcome), _much_longer_or_shorter(outcome)))
    parts.sort(reverse=True)
    if outcome.one_sided or not parts or parts[0][0] <= max(shares, default=0):
        return []
    return [sentence(", and ".join(words for _, words in parts))]


def _own_measures(game: GameSpec, outcome: Outcome) -> list[str]:
    """Sentences on the game's own endings and counters."""
    said, endings = [], [each for each in outcome.endings if each.name in named_endings(game)]
    if endings:
        name, before, after = max(endings, key=lambda each: each.after - each.before)
        said.append(f"{percent(after)} of games end by {name}, instead of {percent(before)}.")
    if counts := [
        f"{after:.1f} {plain(name)} instead of {before:.1f}"
        for name, before, after in outcome.counters
        if round(before, 1) != round(after, 1)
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
    opening = _opening(outcome)
    if cards := outcome.cards[len(opening) : _MOST_NAMED + 1]:
        said.append("; ".join(map(_card_change, cards)) + ".")
    said.append(
        f"The typical gap to a fair share goes from {100 * outcome.gap_before:.1f} to "
        f"{percentage_points(outcome.gap.value)}. {_length(outcome)}"
    )
    return opening + said + _own_measures(game, outcome)


def _too_close(contenders: list[Outcome]) -> str:
    names = [f"{each.variant} ({share_interval(each.gap)})" for each in contenders]
    return (
        "Which is nearest to fair is too close to call on this many games. The typical gaps, in "
        f"percentage points, are too alike for {some_of(names, _MOST_NAMED)}."
    )


def _in_strong_play(study: StudyInfo, best: Outcome, strong: Outcome | None) -> list[str]:
    """Whether the recommended variant is an improvement with strong play too."""
    if strong is None:
        return (
            []
            if study.has_learned_bots
            else ["That was not confirmed with strong play; --panel expert does so."]
        )
    verdict = {-1: "confirms", 0: "neither confirms nor refutes", 1: "does not confirm"}
    off = [each for each in strong.changes + strong.one_sided if each.verdict_after in OFF]
    left = [
        f"{subject_name(*each.subject)} ({percent(each.after)}, {each.verdict_after})"
        for each in off
    ]
    gaps = f"from {100 * strong.gap_before:.1f} to {percentage_points(strong.gap.value)}"
    rest = f", and it leaves {some_of(left, _MOST_NAMED)}" if left else ""
    return [
        f"Strong play {verdict[strong.gap_change.side_of(0)]} that {best.variant} is fairer: the "
        f"typical gap goes {gaps}{rest}."
    ]


def summary(study: StudyInfo, found: list[Outcome], strong: Outcome | None) -> list[str]:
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
    if best := recommended(found, study.main_players):
        said += _in_strong_play(study, best, strong)
    if len(nearest.contenders) > 1:
        said.append(_too_close(nearest.contenders))
    return said + [
        f"With {title_of(study, each)}: {outcome_sentences(game, each)[0]}" for each in others
    ]
