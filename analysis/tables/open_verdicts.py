"""Whether tables of verdicts need another round of games."""

from evenhand.analysis.stats.looks import Look, expected_verdicts, is_too_rough, is_worth_a_round
from evenhand.analysis.subjects import Kind, seated
from evenhand.analysis.tables import AnyTables, where
from evenhand.analysis.tables.versions import band_of


def may_decide(tables: AnyTables, look: Look, tolerance: float) -> bool:
    """Whether more games are likely to decide a verdict."""
    return is_worth_a_round(
        sum(expected_verdicts(own, band_of(own, tolerance), look) for own in tables.values())
    )


def needs_games(tables: AnyTables, look: Look, tolerance: float) -> bool:
    """As `may_decide`, for tables whose figures a report opens with, so that they must be close."""
    is_rough = any(is_too_rough(own, band_of(own, tolerance)) for own in tables.values())
    return is_rough or may_decide(tables, look, tolerance)


def may_contradict(main: AnyTables, tables: AnyTables, look: Look, tolerance: float) -> bool:
    """Whether more games are likely to give a verdict that the `main` tables do not."""

    def news(kind: Kind) -> float:
        table = tables[kind.table]
        verdicts = where(main[kind.table], players=table["players"].iloc[0]).set_index(kind.value)
        known = verdicts["verdict"].reindex(table[kind.value]).to_numpy()
        return expected_verdicts(table, band_of(table, tolerance), look, known)

    return is_worth_a_round(sum(map(news, seated(tables))))
