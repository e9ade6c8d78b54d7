"""Write docs/findings: a thorough study of each game, cut down to its verdict and charts."""

import argparse
import os
import shutil
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import evenhand
from evenhand.reports.render.document import Command, Document, Section
from evenhand.sim.base.files import make_folder, write_all, write_text
from evenhand.sim.registry import find_game, game_names
from evenhand.studies.shared.report_files import CHARTS, markdown_files

SEED = 1
STUDY, PATCH = "README.md", "patch.toml"
_MOST_ROWS = 16


def _short(section: Section) -> Section:
    """Without the long tables, and without a chart for each table size beside one of them all."""
    commands = [replace(command, link="") for command in section.commands]
    charts = [chart for chart in section.charts if chart.wide] or section.charts
    text_tables = [g for g in section.text_tables if len(g.rows) <= _MOST_ROWS or not charts]
    return replace(section, charts=charts, text_tables=text_tables, commands=commands)


def _patch(game: str, games: int, folder: Path) -> Section:
    result = evenhand.tune(game, games=games, seed=SEED)
    shutil.copyfile(result.files["patch"], folder / PATCH)
    tuned = result._document
    return Section(
        "The patch that tune recommends",
        [" ".join(tuned.notices + tuned.summary), " ".join(tuned.doubts)],
        [tuned.picture] if tuned.picture else [],
        tuned.headline[:1],
        [
            Command(
                "To study it, from this folder", ["evenhand", "balance", game, "--rules", PATCH]
            ),
            Command("To find it again", tuned.sections[-1].commands[0].words),
        ],
    )


def _study(game: str, scale: float, tuned: bool, folder: Path) -> Document:
    games = max(1, round(find_game(game).usual_games * scale))
    whole = evenhand.balance(game, games=games, thorough=True, seed=SEED)._document
    *sections, method = map(_short, whole.sections)
    (folder / PATCH).unlink(missing_ok=True)
    patch = [_patch(game, games, folder)] if tuned else []
    return replace(whole, sections=[*sections, *patch, method])


def _write_index(out: Path) -> None:
    games = [find_game(name) for name in game_names() if (out / name / STUDY).exists()]
    links = "".join(f"- [{game.title}]({game.name}/{STUDY})\n" for game in games)
    about = "`make findings` writes these from `evenhand balance GAME --thorough`."
    write_text(out / STUDY, f"# Findings\n\n{about}\n\n{links}")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", action="append", choices=game_names(), help="default: all")
    parser.add_argument("--tune", action="append", choices=game_names(), help="add tune's patch")
    parser.add_argument("--scale", type=float, default=1, help="times each game's usual games")
    parser.add_argument("--out", type=Path, default=Path("docs/findings"))
    asked = parser.parse_args(arguments)
    for game in asked.game or game_names():
        folder = asked.out.resolve() / game
        make_folder(folder)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            document = _study(game, asked.scale, game in (asked.tune or []), folder)
        files = markdown_files(STUDY, document, "findings")
        for chart in (folder / CHARTS).glob("*.svg"):
            chart.unlink()
        write_all({folder / name: data for name, data in files.items()})
        print(os.path.relpath(folder / STUDY))
    _write_index(asked.out)


if __name__ == "__main__":
    main()
