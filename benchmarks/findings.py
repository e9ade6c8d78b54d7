"""Write docs/findings: the main results of `balance` for each game and its fair edition."""

import argparse
import re
import shutil
import tempfile
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import evenhand

SEED = 1
INTRODUCTION = f"""# Findings

These are excerpts from `evenhand balance`, with `standard` bots and seed {SEED}. `make findings`
writes this page. In the charts, ▲ is too strong, ▼ too weak, ● fair, and ○ or ? undecided.
[Reading a report](../guides/reading-a-report.md) explains the terms.
"""
# The charts shown for a published game: a file name, and words from the chart's caption.
CHARTS = {
    "wins": "Who wins",
    "table-sizes": "by player count",
    "prices": "What a free one is worth,",
}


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


def copy_charts(report: Path, game: str, out: Path) -> list[str]:
    """Copy the charts out of a Markdown report, and return the lines that show them."""
    pictures = re.findall(r"!\[(.*)\]\((.*)\)", report.read_text(encoding="utf-8"))
    lines = []
    for name, words in CHARTS.items():
        caption, path = next(picture for picture in pictures if words in picture[0])
        shutil.copy(report.parent / path, out / f"{game}-{name}.svg")
        lines += [f"**{caption}**", f"![{caption}]({game}-{name}.svg)"]
    return lines


def _is_notice(sentence: str) -> bool:
    return not sentence.startswith(("Yes:", "No:", "Undecided:", "It is too early"))


def section(study: Study, scale: float, out: Path) -> str:
    games = max(1, round(study.games * scale))
    # The styles add little to `expert` in a second study of the same game.
    panel = ["expert"] if study.edition else None
    with tempfile.TemporaryDirectory() as scratch:
        result = evenhand.balance(
            study.game, games=games, with_=study.edition, panel=panel, seed=SEED, out=scratch
        )
        answer, largest_problem, *rest = dropwhile(_is_notice, result.summary)
        strong_play = next(sentence for sentence in rest if sentence.startswith("With strong play"))
        if study.edition:
            sentences, charts = [answer, strong_play], []
        else:
            sentences = [answer, largest_problem, strong_play]
            charts = copy_charts(result.files["markdown"], study.game, out)
    size = f"Is it balanced, over {games:,} games at each table size?"
    bullets = "\n".join(f"- {sentence}" for sentence in sentences)
    return "\n\n".join([f"## {study.title}", size, bullets, *charts]) + "\n"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=STUDIES, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="times each study's games")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    asked = parser.parse_args(arguments)
    asked.out.mkdir(parents=True, exist_ok=True)
    sections = [section(STUDIES[name], asked.scale, asked.out) for name in asked.only or STUDIES]
    (asked.out / "README.md").write_text("\n".join([INTRODUCTION, *sections]), encoding="utf-8")


if __name__ == "__main__":
    main()
