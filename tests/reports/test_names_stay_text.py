"""A name stays text, and fits the page, whatever markup it looks like."""

import base64
import csv
import io
import re
from contextlib import redirect_stdout
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import tomlkit
from markdown_it import MarkdownIt

from evenhand import cli
from tests.browser import assert_accessible, assert_report_shows_whole, needs_a_browser, quiet_page

NAMES = [
    "<script>x</script>",
    "[red]Rome[/red] :smile:",
    r"$\frac{1$",
    "{{ 7*7 }} & co.",
    "_quiet",
    "=1+1",
    "*Röm* | [a](b) `c`",
]
LONG_NAME = "Mausoleum_" * 3
STUDIES = {
    "balance": "--players 3,4 --games 300 --panel none",
    "whatif": "--try wonders.halicarnassus.stages.1.vp=1,3 --games 300",
    "worth": "--games 20",
    "tune": "--knob cat_vp --games 100",
}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def odd_rules(tmp_path_factory):
    rules = {
        "wonders": {name: {"like": "giza"} for name in [*NAMES, LONG_NAME]},
        "tokens": {name: {"like": "decor"} for name in NAMES},
    }
    path = tmp_path_factory.mktemp("rules") / "names.toml"
    path.write_text(tomlkit.dumps(rules), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def studies(odd_rules, tmp_path_factory):
    """By command: the folder of its report, and what it printed."""
    done = {}
    for name, options in STUDIES.items():
        folder = tmp_path_factory.mktemp(name)
        words = [name, "architects", *options.split(), "--seed", "1"]
        with redirect_stdout(io.StringIO()) as printed:
            assert cli.run([*words, "--rules", str(odd_rules), "--out", str(folder)]) == 0
        done[name] = folder, printed.getvalue()
    return done


@pytest.mark.parametrize("study", STUDIES)
def test_on_pages_in_charts_and_in_the_terminal(studies, study):
    folder, out = studies[study]
    html = (folder / "report.html").read_text(encoding="utf-8")
    page, charts = (
        Page(html),
        [base64.b64decode(c).decode() for c in re.findall(r"base64,([^\"]+)", html)],
    )
    assert html.count("<script") == 1
    for chart in charts:
        assert not [node for node in ElementTree.fromstring(chart).iter() if "script" in node.tag]
    own_link = r"\[step through one\]\(report-games/example-\d\.html\)"
    text = re.sub(own_link, "", (folder / "report.md").read_text(encoding="utf-8"))
    markdown = Page(MarkdownIt().enable("table").render(text))
    assert not {"script", "a", "em"} & markdown.tags
    with (folder / "report-tables/wonders.csv").open(encoding="utf-8-sig") as file:
        in_csv = {row["wonder"] for row in csv.DictReader(file)}
    for name in NAMES:
        assert name in page.text
        assert name in markdown.text
        assert (f"'{name}" if name.startswith("=") else name) in in_csv
        assert name.split()[0][:12] in out
    # matplotlib notes each label beside its outline.
    assert all(
        any(f"<!-- {name} -->" in chart for chart in charts) for name in (r"$\frac{1$", "_quiet")
    )


@needs_a_browser
def test_in_a_browser(studies):
    addresses = [(folder / "report.html").as_uri() for folder, _ in studies.values()]
    with quiet_page(addresses) as page:
        for address in addresses:
            page.goto(address)
            assert_report_shows_whole(page)
            assert_accessible(page)


def test_in_the_rules_and_a_replay(command, odd_rules):
    assert "[red]Rome[/red] :smile:" in command("rules architects --rules", odd_rules).out
    deal = f"wonder={NAMES[1]}"
    command("simulate architects --games 1 --out run --rules", odd_rules, "--deal", deal)
    assert f"builds {NAMES[1]}" in command("replay run 0").out


def test_control_codes_never_reach_the_terminal(refused):
    assert "\x1b" not in refused("simulate architects --bots", "\x1b[2J")
