"""Set the 7 Wonders example beside thousands of real games, and write docs/findings/people.md.

Nothing may be fitted to these figures, or chosen by them. They only measure the finished bot.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import polars as pl
import tomlkit

import evenhand
from evenhand.analysis.stats.intervals import critical_z, wilson
from evenhand.reports.common.people import MISSES
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.sim.base.names import label

GAME = Path("examples/games/seven-wonders")
SEED, GAMES = 1, 40_000
BOTS = {"standard": "Learned bot", "random": "Random bot"}
PEOPLE = "People"
SOURCES = ["war", "coins", "wonder", "blue", "science", "yellow", "guilds"]
_COLUMNS = ["seats", "win_share", *(f"vp_{source}" for source in SOURCES)]

INTRODUCTION = """# Bots beside people

Here [our 7 Wonders](../../{game}) stands beside real results: {real}.
They are games of Board Game Arena's top-ranked players in 2019 and 2020, collected by
[dmag-ufsm/Mining](https://github.com/dmag-ufsm/Mining). People and bots choose their side. The bot
learned only by playing itself, and nothing was fitted to people's figures. `make people` writes
this page, from {games:,} games for each bot and table size, with seed {seed}.
"""
MISSES_TEXT = """\
A miss is the mean distance from people's figure: in win share over the wonders, and in VP over the
wonders and the seven sources of score. Noise is the miss that people's own sampling error would
leave to a perfect model."""
CELLS = "Each cell has people, the learned bot and the random one. Wins are in %, the rest in VP."


def of_people(path: Path) -> pd.DataFrame:
    rows = pd.read_csv(path).query("side == 'both' and wonder != 'all'")
    rows = rows.assign(vp_war=rows["vp_victories"] + rows["vp_defeats"])
    return rows.set_index(["players", "wonder"])[_COLUMNS]


def of_bot(bot: str, sizes: list[int], games: int) -> pd.DataFrame:
    tables = []
    for players in sizes:
        with TemporaryDirectory() as folder:
            run = Path(folder, "run")
            evenhand.simulate(GAME, players=players, bots=bot, games=games, seed=SEED, out=run)
            seats = evenhand.open_run(run, GAME).scan("seats")
            means = seats.group_by("wonder").agg(pl.mean(*_COLUMNS[1:]), seats=pl.len()).collect()
        tables.append(means.to_pandas().assign(players=players))
    return pd.concat(tables).set_index(["players", "wonder"])[_COLUMNS].sort_index()


def misses(people: pd.DataFrame, bot: pd.DataFrame) -> pd.DataFrame:
    """By table size, the mean miss in win share, in percentage points, and in VP."""
    gaps = (bot - people).abs().groupby("players").mean()
    return pd.DataFrame({"wins": 100 * gaps["win_share"], "vp": gaps[_COLUMNS[2:]].mean(axis=1)})


def _noise(people: pd.DataFrame) -> "pd.Series[float]":
    """The mean size of a normal error is 0.8 of its standard deviation."""
    share = people["win_share"]
    errors: pd.Series[float] = (share * (1 - share) / people["seats"]) ** 0.5
    return 100 * 0.798 * errors.groupby("players").mean()


def _markdown(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)


def _misses_table(sides: dict[str, pd.DataFrame]) -> str:
    found = {bot: misses(sides[PEOPLE], sides[bot]) for bot in BOTS.values()}
    table = pd.concat({**found, "Noise": _noise(sides[PEOPLE]).to_frame("wins")}, axis=1)
    table.loc["Mean"] = table.mean()
    rows = []
    for players, row in table.iterrows():
        cells = (f"{row[bot]['wins']:.1f} pp, {row[bot]['vp']:.2f} VP" for bot in found)
        rows.append([str(players), *cells, f"{row['Noise']['wins']:.1f} pp"])
    return _markdown(["Players", *found, "Noise"], rows)


def _wonders_table(sides: dict[str, pd.DataFrame], players: int) -> str:
    rows = []
    for wonder in sides[PEOPLE].loc[players].index:
        means = [side.loc[players].loc[wonder] for side in sides.values()]
        wins = "/".join(f"{100 * own['win_share']:.1f}" for own in means)
        vp = ("/".join(f"{own[column]:z.1f}" for own in means) for column in _COLUMNS[2:])
        rows.append([label(wonder), wins, *vp])
    return _markdown([f"{players} players", "Wins", *map(label, SOURCES)], rows)


def _chart(sides: dict[str, pd.DataFrame]) -> bytes:
    """Each wonder's win share less a fair one, so that table sizes share an axis."""
    order = sides[PEOPLE].sort_values(["players", "win_share"], ascending=[True, False]).index
    fair, panels = 1 / order.get_level_values("players").to_numpy(), []
    for name, side in sides.items():
        share, seats = (side.loc[order, column].to_numpy() for column in ("win_share", "seats"))
        low, high = wilson(share, seats, critical_z())
        table = pd.DataFrame({"estimate": share - fair, "low": low - fair, "high": high - fair})
        panels.append(Dots(table, f"{name}: wins above a fair share, pp", 0))
    names = [f"{label(wonder)}, {players} players" for players, wonder in order]
    return dot_chart("", names, *panels, wide=True, share_x=len(panels)).svg


def page(sides: dict[str, pd.DataFrame], games: int) -> str:
    seats = sides[PEOPLE]["seats"].groupby("players").sum()
    real = " and ".join(
        f"{count // int(str(n)):,} games at {n} players" for n, count in seats.items()
    )
    parts = [
        INTRODUCTION.format(game=GAME.as_posix(), real=real, games=games, seed=SEED).strip(),
        _misses_table(sides),
        MISSES_TEXT,
        "![Win shares by wonder, for people and for both bots](people.svg)",
        CELLS,
        *(_wonders_table(sides, players) for players in seats.index),
    ]
    return "\n\n".join(parts) + "\n"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=Path, default=GAME / "people.csv", help="their figures")
    parser.add_argument("--games", type=int, default=GAMES, help="for each bot and table size")
    parser.add_argument("--out", type=Path, help="a folder for a trial, which changes no report")
    asked = parser.parse_args(arguments)
    sides = {PEOPLE: of_people(asked.people)}
    sizes = [int(size) for size in sides[PEOPLE].index.unique("players")]
    sides |= {name: of_bot(bot, sizes, asked.games) for bot, name in BOTS.items()}

    out = asked.out or Path("docs/findings")
    out.mkdir(parents=True, exist_ok=True)
    (out / "people.md").write_text(page(sides, asked.games), encoding="utf-8")
    (out / "people.svg").write_bytes(_chart(sides))
    means = {bot: misses(sides[PEOPLE], sides[name]).mean().round(4) for bot, name in BOTS.items()}
    figures = tomlkit.dumps({bot: own.to_dict() for bot, own in means.items()})
    heading = (
        "# Mean misses against people, in percentage points and VP. `make people` writes this."
    )
    (out / MISSES.name if asked.out else MISSES).write_text(f"{heading}\n\n{figures}", "utf-8")
    print(_misses_table(sides))


if __name__ == "__main__":
    main()
