"""Is the game balanced, yes or no, and which problems are the largest."""

from dataclasses import dataclass

from evenhand.analysis.findings.finding import Pattern
from evenhand.analysis.findings.picks import pick_problems
from evenhand.analysis.findings.robustness import reading_tables
from evenhand.analysis.findings.win_shares import count_undecided, problems, share_findings
from evenhand.analysis.stats.intervals import FAIR, OFF
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables


@dataclass(frozen=True)
class Answer:
    # Dealt items and seats, and picks: the largest of each sort first, and then the others.
    seated: list[Pattern]
    picks: list[Pattern]
    # Of the dealt items' and seats' results.
    undecided: int
    results: int


def _leaders_first(found: list[Pattern]) -> list[Pattern]:
    """So that no sort of problem can crowd out another."""
    ranked = sorted(found, key=lambda each: -each.worst.severity)
    sorts = [(each.subject.kind, each.verdict) for each in ranked]
    return sorted(
        ranked,
        key=lambda each: sorts.index((each.subject.kind, each.verdict)) != ranked.index(each),
    )


def answer(tables: AnyTables) -> Answer:
    shares = share_findings(tables)
    seated, picks = _leaders_first(problems(tables)), _leaders_first(pick_problems(tables))
    return Answer(seated, picks, count_undecided(shares), len(shares))


@dataclass(frozen=True)
class Compensation:
    """At one table size."""

    players: int
    vp: list[int]
    # The seats' shares on fresh games, from the lowest to the highest; and how they are judged.
    shares: tuple[float, float]
    is_fair: bool
    is_off: bool
    # The other readings of the rules under which no seat is off, with no starting VP.
    readings: list[str]


def compensations(tables: AnyTables) -> list[Compensation]:
    """Where a seat is too strong or too weak."""
    off = {f.players for f in share_findings(tables) if f.is_off and f.subject.kind is Kind.SEAT}
    names = tables["reading_seats"]["reading"].unique() if "reading_seats" in tables else ()

    def is_level(reading: str, players: int) -> bool:
        seats = reading_tables(tables, reading)["seats"]
        verdicts = seats.loc[seats["players"] == players, "verdict"]
        return bool((verdicts == FAIR).any() and not verdicts.isin(OFF).any())

    if "compensation" not in tables:
        return []
    return [
        Compensation(
            players,
            own["estimate"].tolist(),
            (own["win_share"].min(), own["win_share"].max()),
            bool((own["verdict"] == FAIR).all()),
            bool(own["verdict"].isin(OFF).any()),
            [name for name in names if is_level(name, players)],
        )
        for size, own in tables["compensation"].groupby("players")
        if (players := int(str(size))) in off
    ]
