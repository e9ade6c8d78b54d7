"""Paired differences between a variant and its baseline, played on common random numbers."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

from evenhand.analysis.stats.intervals import critical_z, judge
from evenhand.analysis.stats.stopping import widest_margin
from evenhand.analysis.stats.sums import WIN_PARTS, WINS, Numbers, Sums
from evenhand.analysis.subjects import Kind, seated, seated_in
from evenhand.analysis.tables import Tables, by_subject, label_rows
from evenhand.analysis.tables.ranking import block_sums
from evenhand.sim.runs.logs import Chunk
from evenhand.sim.scenarios.scenario import Scenario

# y and n are the baseline's value and presence in a game; Y and N the variant's. Each estimate is
# y / n or Y / N, and the products give the variance of their difference.
_TERMS = "ynYN"
_PRODUCTS = [a + b for index, a in enumerate(_TERMS) for b in _TERMS[index:]]


class _Arm(NamedTuple):
    """A row for each game and a column for each subject."""

    values: Numbers
    present: Numbers


def _wins_by(seats: pl.DataFrame, kind: Kind, names: list[str], baseline: Scenario) -> _Arm:
    players, subject = baseline.players, kind.key(baseline.game)
    if kind is Kind.SEAT:
        columns = seats["seat"].to_numpy() - 1
    else:
        places = np.array([names.index(name) for name in seats[subject].dtype.categories])  # type: ignore[attr-defined]
        columns = places[seats[subject].to_physical().to_numpy()]
    games = np.arange(len(seats) // players)
    arm = _Arm(*np.zeros((2, len(games), len(names))))
    wins = seats.select(WINS).to_series().to_numpy()
    for seat in range(players):  # one at a time, since two can have the same item
        arm.values[games, columns[seat::players]] += wins[seat::players]
        arm.present[games, columns[seat::players]] += 1
    return arm


def _measures(games: pl.DataFrame) -> tuple[list[str], _Arm]:
    values = games.drop("game", "ending")
    return values.columns, _Arm(values.to_numpy().astype(float), np.ones(values.shape))


def _endings(games: pl.DataFrame, names: list[str]) -> _Arm:
    codes = games["ending"].to_physical().to_numpy()
    values = (codes[:, None] == np.arange(len(names))).astype(float)
    return _Arm(values, np.ones(values.shape))


def _cross_sums(names: list[str], before: _Arm, after: _Arm) -> pl.DataFrame:
    terms = dict(zip(_TERMS, (*before, *after), strict=True))
    sums = {term: values.sum(axis=0) for term, values in terms.items()}
    sums |= {pair: np.einsum("gs,gs->s", terms[pair[0]], terms[pair[1]]) for pair in _PRODUCTS}
    return pl.DataFrame({"subject": names} | sums)


def subjects_of(baseline: Scenario, variant: Scenario) -> dict[Kind, list[str]]:
    names = {
        Kind.DEALT: list(dict.fromkeys(baseline.dealt_items + variant.dealt_items)),
        Kind.SEAT: [str(seat) for seat in range(1, baseline.players + 1)],
    }
    return {kind: names[kind] for kind in seated_in(baseline.game)}


def paired_sums(baseline: Scenario, variant: Scenario, before: Chunk, after: Chunk) -> Sums:
    sums, differs, by_kind = {}, np.zeros(len(before.games), bool), []
    for subject, names in subjects_of(baseline, variant).items():
        arms = [_wins_by(chunk.seats, subject, names, baseline) for chunk in (before, after)]
        by_kind.append([*arms[0], *arms[1]])
        sums[subject.value] = _cross_sums(names, *arms)
        differs |= (arms[0].values != arms[1].values).any(axis=1)
    (measures, old), (_, new) = _measures(before.games), _measures(after.games)
    scores = (before.seats["score"] != after.seats["score"]).to_numpy()
    differs |= (old.values != new.values).any(axis=1) | scores.reshape(len(differs), -1).any(axis=1)
    endings = list(baseline.game.logs.endings)
    ended = [_endings(chunk.games, endings) for chunk in (before, after)]
    differs |= (ended[0].values != ended[1].values).any(axis=1)
    counts = {"games": len(differs), "differing": differs.sum()}
    terms = dict(zip(_TERMS, map(np.hstack, zip(*by_kind, strict=True)), strict=True))
    return sums | {
        "blocks": block_sums(before.games["game"].to_numpy(), **terms),
        "measure": _cross_sums(measures, old, new),
        "ending": _cross_sums(endings, *ended),
        "overall": pl.DataFrame({"subject": ["all"]} | {k: [float(n)] for k, n in counts.items()}),
    }


def _change(s: pd.DataFrame, unit: float, extra_changes: float) -> pd.DataFrame:
    """Differences of two ratios in `unit`s, with standard errors by the delta method.

    The variance is that of the games seen and of `extra_changes` more, each of one unit.
    """
    rows_before, rows_after = s["n"].where(s["n"] > 0), s["N"].where(s["N"] > 0)
    before, after = s["y"] / rows_before, s["Y"] / rows_after
    own_before = (s["yy"] - 2 * before * s["yn"] + before**2 * s["nn"]) / rows_before**2
    own_after = (s["YY"] - 2 * after * s["YN"] + after**2 * s["NN"]) / rows_after**2
    shared = s["yY"] - after * s["yN"] - before * s["nY"] + before * after * s["nN"]
    unpaired = own_before + own_after
    paired = (unpaired - 2 * shared / (rows_before * rows_after)).clip(lower=0)
    # Where both sides are the same in every game, rounding must not leave a variance.
    differs = (s["yy"] + s["YY"] != 2 * s["yY"]) | (s["nn"] + s["NN"] != 2 * s["nN"])
    paired = paired.where(differs, 0)
    paired += extra_changes * unit**2 / (rows_before * rows_after)
    estimate, error = (after - before) / unit, np.sqrt(paired) / unit
    return pd.DataFrame(
        {
            "games": s[["n", "N"]].max(axis=1).astype(int),
            "estimate": estimate,
            "low": estimate - critical_z() * error,
            "high": estimate + critical_z() * error,
            "simultaneous_low": estimate - critical_z(len(s)) * error,
            "simultaneous_high": estimate + critical_z(len(s)) * error,
            "before": before / unit,
            "after": after / unit,
            "pairing_gain": unpaired / paired.where(paired > 0),
        }
    )


def _verdicts(sums: pd.DataFrame, side: str, fair: float, tolerance: float) -> pd.DataFrame:
    """One side's own verdicts, with the simultaneous intervals behind them."""
    y, n = ("y", "n") if side == "before" else ("Y", "N")
    names = {y: "y", n: "n", y + y: "yy", y + n: "ny", n + n: "nn"}
    own = sums.loc[sums[n] > 0, list(names)].rename(columns=names)
    table = judge(own.assign(games=own["n"]), WIN_PARTS, fair, tolerance)
    return table[["verdict", "simultaneous_low", "simultaneous_high"]].add_suffix(f"_{side}")


def _gap_interval(shares: list[pd.DataFrame], players: int) -> tuple[float, float]:
    """The interval of the variant's root mean square distance from a fair share."""
    tables = [table.dropna(subset="after") for table in shares]
    errors = pd.concat(
        (t["simultaneous_high_after"] - t["simultaneous_low_after"]) / 2 / critical_z(len(t))
        for t in tables
    ).to_numpy()
    squares = (pd.concat(tables)["after"].to_numpy() - 1 / players) ** 2
    # One share's gain is the others' loss, so their errors add up to more than independent ones.
    variance = np.average(errors**2, weights=squares + errors**2) * players / (players - 1)
    gap, margin = squares.mean() ** 0.5, critical_z() * (variance / len(errors)) ** 0.5
    # Noise alone opens a gap, so its variance is taken off the lower end.
    return max(0, max(0, gap - margin) ** 2 - (errors**2).mean()) ** 0.5, gap + margin


def _extra_changes(sums: Sums) -> float:
    """1 if any game differed, else 0: the same winners in a few games do not prove no change."""
    return float(sums["overall"]["differing"].item() > 0)


def widest_change(baseline: Scenario, variant: Scenario, sums: Sums) -> float:
    """The largest half-width among the shares of `paired_tables`, at a part of its cost."""
    changes = share_changes(baseline, variant, sums).values()
    return widest_margin(table.dropna(subset="estimate") for table in changes)


def share_changes(baseline: Scenario, variant: Scenario, sums: Sums) -> dict[Kind, pd.DataFrame]:
    """The changes in win share alone, by the subject's name as text."""
    return {
        kind: _change(by_subject(sums, kind, "subject", names), WIN_PARTS, _extra_changes(sums))
        for kind, names in subjects_of(baseline, variant).items()
    }


def paired_tables(baseline: Scenario, variant: Scenario, sums: Sums, tolerance: float) -> Tables:
    """Changes by what is dealt and by seat, in `length` and `endings`, and a row of `variants`."""
    overall, fair = by_subject(sums, "overall", "subject").iloc[0], 1 / baseline.players
    tables, shares = {}, []
    for subject, changes in share_changes(baseline, variant, sums).items():
        own = by_subject(sums, subject, "subject")
        sides = [_verdicts(own, side, fair, tolerance) for side in ("before", "after")]
        table = changes.join(sides[0]).join(sides[1])
        shares.append(table[table["games"] > 0])
        tables[subject.table] = label_rows(shares[-1], baseline, subject)
    tables["seats"]["seat"] = tables["seats"]["seat"].astype(int)
    length = _change(by_subject(sums, "measure", "subject").sort_index(ascending=False), 1, 0)
    tables["length"] = label_rows(length, baseline, "measure")
    logs = baseline.game.logs
    endings = _change(
        by_subject(sums, "ending", "subject", [*logs.endings]), 1, _extra_changes(sums)
    )
    tables["endings"], mishaps = (
        label_rows(endings, baseline, "ending"),
        endings.loc[[*logs.mishaps]],
    )
    every_share = pd.concat(shares)
    gap_low, gap_high = _gap_interval(shares, baseline.players)
    summary = {
        "players": baseline.players,
        "bots": baseline.bots_label,
        "games": int(overall["games"]),
        "games_differing": int(overall["differing"]),
        "pairing_gain": every_share["pairing_gain"].dropna().median(),
        "typical_gap_before": ((every_share["before"] - fair) ** 2).mean() ** 0.5,
        "typical_gap_after": ((every_share["after"] - fair) ** 2).mean() ** 0.5,
        "typical_gap_after_low": gap_low,
        "typical_gap_after_high": gap_high,
        "irregular_before": mishaps["before"].sum(),
        "irregular_after": mishaps["after"].sum(),
    }
    return tables | {"variants": pd.DataFrame([summary])}


def widest_in_tables(tables: Tables) -> float:
    """`widest_change`, from `paired_tables`. A subject in only one arm is left out."""
    return widest_margin(tables[kind.table].dropna(subset="estimate") for kind in seated(tables))
