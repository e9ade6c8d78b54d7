"""Write docs/findings: the first screen of `balance` for each game, and for its fair edition."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

import evenhand
from evenhand.analysis.stats.intervals import DEFAULT_TOLERANCE
from evenhand.result import Result
from evenhand.sim.base.names import label, listed

SEED = 1
# What follows the first screen, and would be cut through.
BELOW = ".opening, section + section, footer"
INTRODUCTION = f"""# Findings

`make findings` writes this page from `evenhand balance`, with seed {SEED}.
"""


class Study(NamedTuple):
    title: str
    game: str
    games: int
    edition: str | None = None


STUDIES = {
    "architects": Study("7 Wonders Architects", "architects", 200_000),
    "architects-fair": Study("The fair edition of Architects", "architects", 200_000, "fair"),
    "trajan": Study("Trajan", "trajan", 40_000),
    "trajan-fair": Study("The fair edition of Trajan", "trajan", 40_000, "fair"),
}


def photograph(report: Path, picture: Path) -> None:
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(report.resolve().as_uri())
        page.evaluate(f"document.querySelectorAll('{BELOW}').forEach(node => node.remove())")
        page.screenshot(path=picture)


def outside_the_band(result: Result) -> list[str]:
    """A line for each level of play, on the win shares whose estimates are not fair."""
    dealt, lines = result.tables["verdicts"]["kind"].iloc[0], []
    for bots, level in (("standard", "Everyday play"), ("expert", "Strong play")):
        named, count = [], 0
        for kind in (dealt, "seat"):
            table = result.tables[f"panel_{kind}s"]
            rows = table[table["bots"] == bots]
            count += len(rows)
            gaps = (rows["estimate"] / rows["fair_share"] - 1).abs()
            for row in rows[gaps > DEFAULT_TOLERANCE].to_dict("records"):
                name = f"seat {row[kind]}" if kind == "seat" else label(row[kind])
                figure = f"{row['estimate']:.1%}, {row['verdict']}"
                named.append(f"{name} at {row['players']} players ({figure})")
        rest = f". Outside it: {listed(named)}" if named else ""
        lines.append(f"- {level}: {count - len(named)} of {count} estimates are in the band{rest}.")
    return lines


def section(name: str, scale: float, out: Path) -> str:
    study = STUDIES[name]
    # A fair edition's estimates are counted, so all its games are played.
    games = max(1, round(study.games * scale)) if study.edition or scale != 1 else None
    # The styles add little to `expert` in a second study of the same game.
    panel = ["expert"] if study.edition else None
    with tempfile.TemporaryDirectory() as scratch:
        result = evenhand.balance(
            study.game, games=games, with_=study.edition, panel=panel, seed=SEED, out=scratch
        )
        photograph(result.files["report"], out / f"{name}.png")
    parts = [f"## {study.title}", f"![The first screen of the report]({name}.png)"]
    if study.edition:
        parts.append("\n".join(outside_the_band(result)))
    return "\n\n".join(parts) + "\n"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=STUDIES, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="times each study's games")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    asked = parser.parse_args(arguments)
    asked.out.mkdir(parents=True, exist_ok=True)
    sections = [section(name, asked.scale, asked.out) for name in asked.only or STUDIES]
    (asked.out / "README.md").write_text("\n".join([INTRODUCTION, *sections]), encoding="utf-8")


if __name__ == "__main__":
    main()
