"""The balance report as a reader meets it: its figures, and its page in a real browser."""

import re
from contextlib import contextmanager

import pytest

import evenhand
from evenhand.cli.output import show
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots
from tests.authoring.making import PIG
from tests.browser import assert_accessible, assert_report_shows_whole, needs_a_browser, quiet_page
from tests.cards.making import card_game
from tests.cards.test_verdicts import SHOP
from tests.support import column

WINDOW = {"width": 1280, "height": 900}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    options = {"players": "3,4", "games": 30_000, "panel": "expert", "seed": 1}
    return evenhand.balance("architects", out=out, **options)


@contextmanager
def opened(result, address="", **options):
    report = result.files["report"].resolve().as_uri()
    with quiet_page([report], viewport=WINDOW, **options) as page:
        page.goto(report + address)
        yield page


def shown(page, selector):
    return page.locator(f"{selector}:visible").all_inner_texts()


def percents(text):
    return [int(figure) for figure in re.findall(r"(\d+)%", text)]


@pytest.mark.parametrize("players", [3, 4])
def test_each_figure_in_a_problem_is_its_tables(study, players):
    own = {name: t[t["players"] == players] for name, t in study.tables.items() if "players" in t}
    problems = study._document.first_screen.views[players].problems
    assert len(problems) == 3
    for problem in problems:
        kind, _, name = problem.title.link.partition("-")
        bots = "expert" if "strong play" in problem.title.text else "standard"
        shares = column(own[f"panel_{kind}s"].query(f"bots == '{bots}'"), kind)
        before = [max(shares.values()), min(shares.values())] if kind == "seat" else [shares[name]]
        assert percents(problem.title.text) == [round(100 * share) for share in before]
        name = "seats" if kind == "seat" else name
        after = (
            own["remedies"].query("problem == @name and bots == 'standard'")["estimate"].dropna()
        )
        ends = sorted({round(100 * end) for end in after.agg(["min", "max"])}) if len(after) else []
        assert percents(problem.fix.partition("(")[0]) == ends
        for edit in own["remedy_edits"].query("problem == @name").itertuples():
            assert edit.key == "end_of_game" or f"{edit.after} VP" in problem.fix


def test_the_grid_has_both_levels_figures_and_verdicts(study):
    marks = {"strong": "▲", "weak": "▼", "undecided": "?", "fair": ""}
    truth = study.tables["panel_wonders"].set_index(["wonder", "players", "bots"])
    grid = study._document.first_screen.grids[0]
    for name, *cells in grid.cells():
        for players, cell in zip((3, 4), cells, strict=True):
            for bots, own in (("standard", cell), ("expert", cell.beside)):
                row = truth.loc[name.text.lower(), players, bots]
                assert own.text == f"{100 * row['estimate']:.1f}{marks[row['verdict']]}"


def test_a_token_has_one_headline_worth_and_whatever_is_off_is_named(study):
    view = study._document.first_screen.views[4]
    worth = column(study.tables["token_verdicts"].query("players == 4"), "token")
    assert {row[0].text.lower(): row[1].text.rstrip("▲▼?") for row in view.picks.cells()} == {
        token: f"{vp:.1f}" for token, vp in worth.items()
    }
    off = study.tables["verdicts"].query("players == 4 and verdict in ('strong', 'weak')")
    links = {cell.link for cell in [*(each.title for each in view.problems), *view.others]}
    assert {f"{r.kind}-{r.subject}" for r in off.itertuples() if r.kind != "seat"} <= links


def test_the_terminal_has_the_same_first_screen_and_then_three_commands_at_most(study, capsys):
    show(study, as_json=False)
    out, view = " ".join(capsys.readouterr().out.split()), study._document.first_screen.views[4]
    for words in [view.headline, *(each.fix for each in view.problems)]:
        assert words in out
    assert 1 <= out.partition("Try next")[2].count("evenhand ") <= 3


def test_a_chart_draws_the_interval_that_decides_and_an_outlier_squeezes_nothing(study):
    rows = study.tables["wonders"].query("players == 4").reset_index(drop=True)
    rows.loc[0, ["estimate", "simultaneous_low", "simultaneous_high"]] = 0.9
    (axes,) = charts.dots(list(rows["wonder"]), [Dots(rows, "", 0.25, (0.225, 0.275))], 4).axes
    drawn = {
        round(end[0], 6) for each in axes.collections for s in each.get_segments() for end in s
    }
    assert {round(100 * low, 6) for low in rows["simultaneous_low"][1:]} <= drawn
    assert axes.get_xlim()[1] < 45 and "90.0" in axes.texts[0].get_text()


@needs_a_browser
def test_the_answer_the_problems_and_the_wonders_need_no_scrolling(study):
    with opened(study) as page:
        box = page.locator("table.grid").first.bounding_box()
        assert box["y"] + box["height"] <= WINDOW["height"]
        words = " ".join(shown(page, "#answer :is(.headline, .lead, .problems, .trust)")).split()
        assert len(words) < 160


@needs_a_browser
def test_the_switch_changes_all_that_is_of_one_size_and_works_by_keyboard(study):
    def sizes(page):
        said = shown(page, ":is(.headline, figcaption, .tables [data-players] .caption)")
        return {re.search(r"(\d) players", each)[1] for each in said}

    with opened(study) as page:
        assert sizes(page) == {"4"}
        page.get_by_role("button", name="3").focus()
        page.keyboard.press("Enter")
        assert sizes(page) == {"3"} and set(shown(page, "th.chosen")) == {"3"}
        assert page.url.endswith("#players-3")
    with opened(study, "#players-3") as page:
        assert sizes(page) == {"3"}


@needs_a_browser
def test_a_name_leads_to_its_place_which_has_an_address_and_leaves_the_contents_in_reach(study):
    with opened(study) as page:
        links = page.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash)")
        assert all(page.locator(f"[id='{link[1:]}']").count() == 1 for link in set(links))
        page.locator("table.grid").get_by_role("link", name="Giza").click()
        page.wait_for_selector("#wonder-giza[open]")
        place = page.inner_text("#wonder-giza")
        for words in (
            "Stages of 4, 5, 6, 7 and 8 VP",
            "too weak",
            "ix at 4 players",
            "it scores",
            "replay",
        ):
            assert words in place
        top, contents = (page.locator(each).bounding_box() for each in ("#wonder-giza", "nav"))
        assert contents["y"] == 0 and contents["height"] <= top["y"] < WINDOW["height"] / 2
    with opened(study, "#token-science") as page:
        assert "Given free at 4 players" in page.inner_text("#token-science")


@needs_a_browser
def test_tables_sort_by_their_figures_and_long_ones_filter(study):
    with opened(study) as page:
        table = page.locator(".tables [data-players='4'] table")
        table.get_by_role("columnheader", name="Picked").click()
        rates = percents(" ".join(table.locator("td:nth-child(3)").all_inner_texts()))
        assert rates == sorted(rates) and rates[0] < 10 < rates[-1]
        page.keyboard.press("Enter")
        assert percents(" ".join(table.locator("td:nth-child(3)").all_inner_texts())) == rates[::-1]
        reading = page.locator("#trust details").first
        reading.locator("summary").click()
        reading.get_by_role("searchbox").fill("giz")
        assert reading.locator("tbody tr:visible").count() == 2


@needs_a_browser
def test_it_is_whole_without_scripts_and_on_paper(study):
    with opened(study, java_script_enabled=False) as page:
        assert shown(page, ".headline") == [study._document.first_screen.views[4].headline]
        assert len(shown(page, "table.grid")) == 2 and not shown(page, "#switch")
        page.emulate_media(media="print")
        assert page.locator("#wonder-giza table").bounding_box()["height"] > 0


@needs_a_browser
def test_nothing_is_cut_and_axe_finds_no_fault(study):
    with opened(study) as page:
        assert_report_shows_whole(page)
        assert_accessible(page)
        page.set_viewport_size({"width": 400, "height": 900})
        fits = "all => all.every(table => table.offsetWidth <= table.parentNode.clientWidth)"
        assert page.eval_on_selector_all("#answer table", fits)


@needs_a_browser
def test_the_same_page_serves_eighty_cards_and_a_game_with_only_seats():
    rows = "".join(f"Card {n},{1 + n % 6},{1 + n % 6},,\n" for n in range(79))
    shop = card_game(f"name,cost,vp,steps,basic\n{rows}Fox,1,30,,\n", **SHOP)
    cards = evenhand.balance(shop, games=3000, panel="none", seed=1, out="cards")
    with opened(cards) as page:
        assert "Fox is too strong" in shown(page, ".headline")[0]
        assert page.locator("#answer .tables [data-players] tbody tr").count() == 15
        assert page.locator("#cards details.place").count() == 80
        assert_report_shows_whole(page)
    seats = evenhand.balance(PIG, games=3000, panel="none", seed=1, out="seats")
    with opened(seats) as page:
        assert shown(page, "nav a")[:2] == ["Answer", "Seats"]
        assert_report_shows_whole(page)
        assert_accessible(page)
