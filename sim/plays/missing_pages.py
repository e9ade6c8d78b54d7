"""Notice that pages of a BoardGameGeek query were not saved."""

from collections.abc import Iterator

from evenhand.sim.base.names import counted
from evenhand.sim.plays.model import LogFile, Page

# A query's total can grow by this fraction while its pages are being saved.
_DRIFT = 0.05


def _same_query(page: Page, others: list[Page]) -> bool:
    """Whether a page seems to belong to the same query as others. Pages do not state theirs."""
    held = _ids(others)
    return bool(page.ids & held or len(held) < page.total) and all(
        page.user == other.user
        and abs(page.total - other.total) <= _DRIFT * page.total
        and (not page.number or page.number != other.number or page.ids & other.ids)
        for other in others
    )


def _ids(pages: list[Page]) -> set[str]:
    return {id for page in pages for id in page.ids}


def missing_pages(logs: list[LogFile]) -> Iterator[str]:
    queries: list[tuple[int, list[Page]]] = []
    saved = ((file, page) for file, log in enumerate(logs, start=1) for page in log.pages)
    for file, page in sorted(saved, key=lambda pair: pair[1].number):
        if same := next((pages for _, pages in queries if _same_query(page, pages)), None):
            same.append(page)
        else:
            queries.append((file, [page]))
    for file, pages in queries:
        stated = max(page.total for page in pages)
        if (found := len(_ids(pages))) < stated:
            yield (
                f"{counted(stated - found, 'play')} {'is' if stated - found == 1 else 'are'} "
                f"missing: for the query in file {file}, BoardGameGeek lists "
                f"{counted(stated, 'play')}, and these pages hold {found:,}. "
                "Save the other pages too."
            )
