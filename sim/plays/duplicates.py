"""Count a play once, however many times it was logged."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from evenhand.sim.plays.model import SPREADSHEET, Doubt, Play, SetAside

# If one copy has such a mark, it holds for all: BoardGameGeek, for one, cannot mark an expansion.
_TRUE_OF_ALL_COPIES = {SetAside.DELETED, SetAside.IGNORED, SetAside.INCOMPLETE, SetAside.TEAMS}
_TRUE_OF_ALL_COPIES |= {SetAside.EXPANSION, SetAside.NO_EXPANSION}

_Copies = list[Play]


def mark_duplicates(plays: list[Play]) -> list[Play]:
    """The same plays in the same order, with all but the best copy of each set aside."""
    groups = [[play] for play in plays if play.aside != SetAside.OTHER_GAME]
    # The surest test comes first, so that a weak match cannot take the partner of a strong one.
    groups = _merge_groups(groups, lambda play: play.ids.items(), lambda one, other: True)
    groups = _merge_groups(groups, _score_keys, _may_be_one)
    groups = _merge_groups(groups, _winner_keys, _may_be_one_without_scores)
    changed: dict[str, Play] = {}
    for copies in groups:
        best = _best(copies)
        for copy in copies:
            if copy is not best:
                changed[copy.where] = replace(copy, aside=SetAside.REPEAT, copy_of=best.where)
    return _with_lookalikes([changed.get(play.where, play) for play in plays])


def _merge_groups(
    groups: list[_Copies],
    keys_of: Callable[[Play], Iterable[Hashable]],
    agree: Callable[[_Copies, _Copies], bool],
) -> list[_Copies]:
    """Join groups that share a key and agree. One that is joined to another is left empty."""
    by_key: dict[Hashable, list[_Copies]] = defaultdict(list)
    for group in groups:
        for key in _keys(group, keys_of):
            for other in by_key[key]:
                if other and agree(group, other):
                    group[:0] = other
                    other.clear()
        for key in _keys(group, keys_of):
            by_key[key] = [*filter(None, by_key[key]), group]
    return list(filter(None, groups))


def _keys(group: _Copies, keys_of: Callable[[Play], Iterable[Hashable]]) -> list[Hashable]:
    return list(dict.fromkeys(key for play in group for key in keys_of(play)))


def _score_keys(play: Play) -> list[Hashable]:
    """Keys to match copies by: day and scores, as names vary by app; or names and scores."""
    if len(play.scores) < 2:
        return []
    keys: list[Hashable] = [(day, len(play.players), *play.scores) for day in play.days]
    if all(player.name for player in play.players):
        keys.append(frozenset((player.name, player.score) for player in play.players))
    return keys


def _winner_keys(play: Play) -> list[Hashable]:
    by_name = [(player.name, player.won) for player in play.players if player.name]
    by_item = [(player.item, player.won) for player in play.players if player.item]
    whole = [sorted(pairs) for pairs in (by_name, by_item) if 0 < len(pairs) == len(play.players)]
    return [(day, *pairs) for day in play.days for pairs in whole]


def _may_be_one(ones: _Copies, others: _Copies) -> bool:
    """Whether two groups can be the same play. Two entries of one file never are."""
    return all(
        one.file != other.file
        and not (one.days and other.days and set(one.days).isdisjoint(other.days))
        and not _tables_differ(one, other)
        for one in ones
        for other in others
    )


def _tables_differ(one: Play, other: Play) -> bool:
    items = {player.item for play in (one, other) for player in play.players} - {None}
    mine, theirs = _scores_by_owner(one), _scores_by_owner(other)
    return len(items) > len(one.players) or any(mine[k] != theirs[k] for k in mine.keys() & theirs)


def _scores_by_owner(play: Play) -> dict[tuple[str, str], set[float]]:
    """The scores by player name and by item. Each is a set, since guests can share a name."""
    scores = defaultdict(set)
    for player in play.players:
        for kind, owner in (("name", player.name), ("item", player.item)):
            if owner and player.score is not None:
                scores[kind, owner].add(player.score)
    return scores


def _may_be_one_without_scores(ones: _Copies, others: _Copies) -> bool:
    """As `_may_be_one`, but two ids from one app are two plays: rematches can share a winner."""
    return _may_be_one(ones, others) and all(
        one.ids.keys() & other.ids.keys() <= {SPREADSHEET}
        and (set(one.scores) <= set(other.scores) or set(other.scores) <= set(one.scores))
        for one in ones
        for other in others
    )


def _best(copies: _Copies) -> Play:
    """The copy to keep: the latest edit, and of those the fullest."""
    latest = max(copy.edited for copy in copies)
    current = [copy for copy in copies if copy.edited in ("", latest)]
    return min(current, key=_rank)


def _rank(play: Play) -> tuple[object, ...]:
    facts = sum(bool(p.item) + bool(p.seat) + bool(p.points) for p in play.players)
    # An app's own entry comes before what was posted or typed from it, which may be stale.
    fullest = (-len(play.scores), not play.edited, -facts)
    return (play.aside not in _TRUE_OF_ALL_COPIES, play.aside is not None, *fullest, play.file)


def _with_lookalikes(plays: list[Play]) -> list[Play]:
    seen, marked = set(), []
    for play in plays:
        key = (play.file, play.days, *play.scores)
        if play.aside is None and play.days and play.fully_scored:
            if key in seen:
                play = replace(play, doubts=(*play.doubts, Doubt.LOOKALIKE))
            seen.add(key)
        marked.append(play)
    return marked
