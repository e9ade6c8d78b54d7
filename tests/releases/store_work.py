"""Write the further work that users store since 0.2.0, and what it gives. Public API only."""

import io
import json
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import evenhand
from tests.releases.store import EXTENDED, GAMES, HERE, REPLAYED, columns_of, games_in

RECORD = "work.json"
ROOT = HERE.parents[1]
QUIET = {"seed": 1, "progress": False}
# Authors' games, which are copied in with their work.
OWN = ("cards", "orchard")
# By folder: the game, and how it is played.
RUNS = {
    "abilities-run": ("architects", {"players": 3, "rules": "abilities.toml", "with_": "medals"}),
    "architects-run": ("architects", {"players": 2, "bots": ["standard", "search:4"]}),
    "trajan-run": ("trajan", {"players": 2, "bots": ["standard", "merchant"]}),
    "learned-run": ("trawl", {"players": 2, "bots": ["trawl-bot.toml", "standard"]}),
    "cards-run": ("cards", {"players": 3, "bots": ["cards-bot.toml", "random", "search:8"]}),
    "orchard-run": ("orchard", {"players": 3}),
}
SAVES = {"architects-game": "architects", "trajan-game": "trajan", "cards-game": "cards"}
STUDIES = {"trawl-study": "trawl", "orchard-study": "orchard"}
_FIRST_MOVES, _ALL_MOVES = 2, 2000


def game_at(folder, game):
    return folder / game if game in OWN else game


def finish(saved, game):
    """Take up a saved game, and always choose the first move."""
    with patch("sys.stdin", io.StringIO("1\n" * _ALL_MOVES)):
        return evenhand.play(saved, game_folder=game).tables["seats"]["score"].tolist()


def _store_run(name, game, options, scratch):
    run = evenhand.simulate(game, games=GAMES, out=name, **options, **QUIET).files["run"]
    (run / ".lock").unlink()
    columns, longer = columns_of(run), shutil.copytree(run, scratch / name)
    evenhand.resume(longer, game=game, games=EXTENDED)
    replayed = evenhand.replay(run, REPLAYED, game=game).tables["seats"]
    return {
        "columns": columns,
        "games": games_in(run, columns),
        "extended": games_in(longer, columns),
        "replayed_scores": replayed["score"].tolist(),
    }


def _store_save(name, game, scratch):
    with patch("sys.stdin", io.StringIO("1\n" * _FIRST_MOVES)):
        evenhand.play(game, players=3, out=name, **_rivals(game), **QUIET)
    Path(name, ".lock").unlink()
    return finish(shutil.copytree(name, scratch / name), game)


def _rivals(game):
    return {"bots": "cards-bot.toml"} if game == "cards" else {}


def _store_study(name, game, scratch):
    """Only what a later release reads of it, since its pages are large."""
    study = evenhand.balance(game, players=2, games=500, bots="random", out=scratch / name, **QUIET)
    shutil.copytree(scratch / name / "report-inputs", Path(name, "report-inputs"))
    return study.tables["seats"]["estimate"].tolist()


def store(folder):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name, chdir(folder):
        scratch = Path(name)
        evenhand.new("cards")
        Path("cards/test_game.py").unlink()
        shutil.copytree(ROOT / "tests/authoring/orchard/game", "orchard")
        sys.path.append(str(ROOT / "tests/authoring/orchard/beside"))
        abilities = ROOT / "examples/expansion-raiders.toml"
        for file in ("abilities.toml", "abilities.xlsx"):
            evenhand.rules("architects", rules=abilities, export=file)
        for game, players in (("trawl", 2), ("cards", 3)):
            out = f"{game}-bot.toml"
            evenhand.bots.learn(game, players=players, games=2000, out=out, **QUIET)
            Path(f"{game}-bot-curve.svg").unlink()
        record = {
            "runs": {name: _store_run(name, *run, scratch) for name, run in RUNS.items()},
            "saves": {name: _store_save(name, game, scratch) for name, game in SAVES.items()},
            "studies": {name: _store_study(name, game, scratch) for name, game in STUDIES.items()},
        }
        Path(RECORD).write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    store(HERE / evenhand.__version__)
