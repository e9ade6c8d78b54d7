"""Write what this release's users would store, and what it gives. Public API only.

`make stored-release` runs it before a release. Earlier releases' folders are never edited.
"""

import hashlib
import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import tomlkit

import evenhand
from tests.releases import program

HERE = Path(__file__).parent
GAMES, EXTENDED, REPLAYED = 30, 45, 7
CHANGES = {
    "architects": {
        "wonders.petra": {"like": "rhodes", "shields": 2},
        "tokens.luck": {"copies": 2, "vp": 1, "draw_on_colours": ["blue"], "vp_by_copies": [1, 5]},
        "centre.gold": 8,
        "seats.2.vp": 1,
    },
    "trajan": {"time_track.2": 12, "seats.2.vp": 1},
    "trawl": {},
}


def columns_of(run):
    return {name: list(table.columns) for name, table in evenhand.open_run(run).tables.items()}


def games_in(run, columns):
    """A digest of these columns of a run's logs."""
    tables = evenhand.open_run(run).tables
    text = "".join(tables[name][own].to_csv(lineterminator="\n") for name, own in columns.items())
    text = text.replace("standard.toml", "standard")  # as `standard_of` is logged
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def standard_of(folder):
    """A bot file for `standard` as that release had it, from the stored run."""
    _, bot = json.loads((folder / "run" / "run.json").read_text())["bots"]
    path = Path("standard.toml")
    path.write_text(tomlkit.dumps({key: bot[key] for key in ("script", "weights", "players")}))
    return path


def play(game, folder, rules, out, standard="standard"):
    """The stored bot against `standard`, under a stored rules file."""
    bots = [folder / "bot.toml", standard]
    options = {"players": 2, "games": GAMES, "seed": 1, "progress": False}
    return evenhand.simulate(game, rules=folder / rules, bots=bots, out=out, **options).files["run"]


def _store_files(game, folder):
    for name in ("rules.toml", "rules.xlsx"):
        evenhand.rules(game, set=CHANGES[game], export=folder / name)
    evenhand.bots.train(game, players=2, games=1, seed=1, out=folder / "bot.toml")
    run = play(game, folder, "rules.toml", folder / "run")
    (run / ".lock").unlink()
    columns, longer = columns_of(run), shutil.copytree(run, f"{game}-longer")
    evenhand.resume(longer, games=EXTENDED)
    return {
        "columns": columns,
        "games": games_in(run, columns),
        "extended": games_in(longer, columns),
        "replayed_scores": evenhand.replay(run, REPLAYED).tables["seats"]["score"].tolist(),
        "seat_shares": evenhand.report(run, out=game).tables["seats"]["estimate"].tolist(),
    }


def main():
    folder = HERE / evenhand.__version__
    folder.mkdir()
    record = {"flags": program.flags(), "results": {}}
    for game in program.CALLS:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            record["results"][game] = program.shapes(game)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        record["stored"] = {game: _store_files(game, folder / game) for game in CHANGES}
    (folder / "record.json").write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main()
