"""Write docs/findings: a study of each game and edition, cut down to its verdict and charts."""

import argparse
import os
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import evenhand
from evenhand.reports.render.document import Document, Section
from evenhand.sim.base.files import make_folder, write_all, write_text
from evenhand.sim.game import GameSpec
from evenhand.sim.registry import find_game, game_names
from evenhand.sim.rules.named_sets import set_files
from evenhand.sim.scenarios.bots import EXPERT, bot_names
from evenhand.study.report_files import CHARTS, markdown_files

SEED = 1
STUDY = "README.md"
_MOST_ROWS = 16


def _short(section: Section) -> Section:
    """Without the long tables, and without a chart for each table size beside one of them all."""
    commands = [replace(command, link="") for command in section.commands]
    charts = [chart for chart in section.charts if chart.wide] or section.charts
    text_tables = [
        g
        for g in section.text_tables
        if len(g.rows) <= _MOST_ROWS or not (charts or section.collapsed)
    ]
    return replace(section, charts=charts, text_tables=text_tables, commands=commands)


def _editions(game: GameSpec) -> dict[str, str | None]:
    """By its folder, each named set of changes; the published game has none."""
    return {game.name: None} | {f"{game.name}-{name}": name for name in set_files(game)}


def _study(game: GameSpec, edition: str | None, scale: float) -> Document:
    games = max(1, round(game.scale.usual_games * scale))
    # The styles add little to `expert` for a second study of one game.
    panel = [EXPERT] if edition and EXPERT in bot_names(game) else None
    whole = evenhand.balance(
        game.name, games=games, with_=edition, panel=panel, seed=SEED
    )._document
    return replace(whole, sections=list(map(_short, whole.sections)))


def _write_index(out: Path) -> None:
    links = [
        f"- [{game.title}{f', with {edition}' * bool(edition)}]({folder}/{STUDY})\n"
        for game in map(find_game, game_names())
        for folder, edition in _editions(game).items()
        if (out / folder / STUDY).exists()
    ]
    about = "`make findings` writes these from `evenhand balance`."
    write_text(out / STUDY, f"# Findings\n\n{about}\n\n{''.join(links)}")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    games = [game for game in map(find_game, game_names()) if EXPERT in bot_names(game)]
    studies = {name: (game, own) for game in games for name, own in _editions(game).items()}
    parser.add_argument("--only", action="append", choices=studies, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="times each game's usual games")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    asked = parser.parse_args(arguments)
    for name in asked.only or studies:
        folder = asked.out.resolve() / name
        make_folder(folder)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            document = _study(*studies[name], asked.scale)
        files = markdown_files(STUDY, document, "findings")
        for chart in (folder / CHARTS).glob("*.svg"):
            chart.unlink()
        write_all({folder / name: data for name, data in files.items()})
        print(os.path.relpath(folder / STUDY))
    _write_index(asked.out)


if __name__ == "__main__":
    main()
