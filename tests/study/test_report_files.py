"""A report deletes only what it wrote, and replaces an edited file only if asked."""

import shutil
from pathlib import Path

import pytest

import evenhand
from tests.support import files_in, without_charts

pytestmark = pytest.mark.usefixtures("no_charts")

MINE = [Path("run/report-tables/my-pivot.csv"), Path("run/report-charts/logo.svg")]
TEXT = Path("run/report.md")


@pytest.fixture
def report():
    """Of a run, with files of the user's added to it."""
    evenhand.report(evenhand.simulate("trawl", games=20, seed=1, out="run"))
    for path in MINE:
        path.write_text("mine")


def test_added_files_outlive_a_new_report_and_a_new_run(report):
    evenhand.report("run")
    evenhand.report("run", overwrite=True)
    evenhand.simulate("trawl", games=20, out="run", overwrite=True)
    assert set(Path("run").glob("report*/*")) == set(MINE)
    assert not TEXT.exists()
    evenhand.report("run")
    assert [path.read_text() for path in MINE] == ["mine", "mine"]


def test_an_edited_file_is_replaced_only_if_asked(refused, report):
    TEXT.write_bytes(TEXT.read_bytes() + b"My notes")
    before = files_in("run")
    assert f"{TEXT} has been edited" in refused("report run")
    assert files_in("run") == before
    evenhand.simulate("trawl", games=20, out="run", overwrite=True)
    assert TEXT.read_bytes().endswith(b"My notes")
    evenhand.report("run", overwrite=True)
    assert b"My notes" not in TEXT.read_bytes()


def test_a_new_table_does_not_replace_an_added_file_of_its_name(command, report):
    evenhand.simulate("trawl", games=20, bots="random", seed=2, out="other")
    Path("run/report-tables/panel_seats.csv").write_text("mine")
    status, out, err = command("report run other --out run")
    assert (status, "Trawl" in out, "panel_seats.csv exists" in err) == (2, True, True)
    assert Path("run/report-tables/panel_seats.csv").read_text() == "mine"
    assert TEXT.exists()


STUDY = {"players": 2, "games": 300, "seed": 1, "panel": "none", "out": "study", "overwrite": True}
BRIEF, PATCH = Path("study/brief.html"), Path("study/brief-patch.toml")


@pytest.fixture(scope="module")
def first_brief(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brief")
    with without_charts():
        evenhand.balance("trawl", brief=True, **STUDY | {"out": folder})
    return folder


@pytest.fixture
def brief(first_brief, no_pages):
    shutil.copytree(first_brief, "study")
    assert BRIEF.exists() and PATCH.exists()


def test_a_report_is_replaced_whole(brief):
    evenhand.balance("trawl", **STUDY)
    assert not BRIEF.exists() and not PATCH.exists()


def test_a_patch_stays_if_it_was_edited_or_is_being_studied(brief):
    evenhand.balance("trawl", rules=PATCH.resolve(), **STUDY)
    assert PATCH.exists() and not BRIEF.exists()
    evenhand.balance("trawl", brief=True, **STUDY)
    PATCH.write_text("rounds = 2")
    evenhand.balance("trawl", **STUDY)
    assert PATCH.read_text() == "rounds = 2"


def test_a_run_that_overwrites_a_study_leaves_none_of_its_report(brief):
    evenhand.simulate("trawl", games=20, out="study", overwrite=True)
    assert not BRIEF.exists() and not Path("study/report.html").exists()
