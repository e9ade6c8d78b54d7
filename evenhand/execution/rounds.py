"""Play batches in rounds, and go on only with those that need more games."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenhand.analysis.stats.looks import Looks, at_look
from evenhand.analysis.stats.sums import Sums, merge
from evenhand.execution.batches import Batch
from evenhand.execution.executor import Executor


class Sequential(NamedTuple):
    """A batch whose `games` are only the most that it plays."""

    batch: Batch
    # Given all its sums so far, whether to play another round.
    goes_on: Callable[[Sums], bool]


def play_in_rounds(
    executor: Executor, label: str, every: Sequence[Sequential], looks: Looks
) -> list[Sums]:
    """Each batch's sums, marked with the look at which it stopped."""
    totals: list[Sums] = [{} for _ in every]
    results, played = list(totals), [0] * len(every)
    places = list(range(len(every)))
    with executor.task(label) as meter:
        meter.forecast = max(meter.forecast, meter.queued + sum(b.work(b.games) for b, _ in every))
        for look in looks:
            ends = {place: look.games(every[place].batch.games) for place in places}
            due = [place for place in places if ends[place] > played[place]]
            batches = [replace(every[at].batch, first=played[at], games=ends[at]) for at in due]
            for place, sums in zip(due, executor.play_in_turn(batches), strict=True):
                batch, goes_on = every[place]
                totals[place], played[place] = merge(totals[place], sums), ends[place]
                results[place] = at_look(totals[place], look)
                if played[place] < batch.games and not goes_on(results[place]):
                    meter.forecast -= batch.work(batch.games - played[place])
                    places.remove(place)
    return results
