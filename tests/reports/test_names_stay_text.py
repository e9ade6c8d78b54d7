import base64
import csv
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tomlkit
from markdown_it import MarkdownIt

NAMES = [
    "<script>x</script>",
    "[red]Rome[/red] :smile:",
    r"$\frac{1$",
    "{{ 7*7 }} & co.",
    "_quiet",
    "=1+1",
    "*Röm* | [a](b) `c`",
]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hostile_rules():
    rules = {
        "wonders": {name: {"like": "giza"} for name in NAMES},
        "tokens": {name: {"like": "decor"} for name in NAMES},
    }
    Path("names.toml").write_text(tomlkit.dumps(rules), encoding="utf-8")
    return "--rules names.toml"


@pytest.mark.parametrize(
    "line",
    [
        "balance architects --players 3,4 --games 300 --panel none",
        "whatif architects --try cat_vp=1,3 --games 300",
        "worth architects --games 20",
        "tune architects --knob cat_vp --games 100",
    ],
)
def test_on_pages_in_charts_and_in_the_terminal(command, hostile_rules, line):
    status, out, err = command(f"{line} {hostile_rules} --seed 1 --out study")
    assert status == 0, err
    html = Path("study/report.html").read_text(encoding="utf-8")
    page, charts = (
        Page(html),
        [base64.b64decode(c).decode() for c in re.findall(r"base64,([^\"]+)", html)],
    )
    assert "script" not in page.tags
    for chart in charts:
        assert not [node for node in ElementTree.fromstring(chart).iter() if "script" in node.tag]
    own_link = r"\[step through one\]\(report-games/example-\d\.html\)"
    text = re.sub(own_link, "", Path("study/report.md").read_text(encoding="utf-8"))
    markdown = Page(MarkdownIt().enable("table").render(text))
    assert not {"script", "a", "em"} & markdown.tags
    with Path("study/report-tables/wonders.csv").open(encoding="utf-8-sig") as file:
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


def test_in_the_rules_and_a_replay(command, hostile_rules):
    assert "[red]Rome[/red] :smile:" in command(f"rules architects {hostile_rules}").out
    command(f"simulate architects {hostile_rules} --games 1 --out run --deal", f"wonder={NAMES[1]}")
    assert f"builds {NAMES[1]}" in command("replay run 0").out


def test_control_codes_never_reach_the_terminal(refused):
    assert "\x1b" not in refused("simulate architects --bots", "\x1b[2J")
