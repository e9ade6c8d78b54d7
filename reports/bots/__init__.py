"""What `bots list`, `bots ladder` and `bots train` say."""

from functools import partial
from typing import Any

import pandas as pd

from evenhand.analysis.findings.bots import better_bots, retrained_sizes
from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records, where
from evenhand.reports.common.numbers import percent, share_interval, with_margin
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.verdicts import players_column, share_columns
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots, dot_chart
from evenhand.reports.render.document import Chart, Document, Section, TextTable
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec


def listing(game: GameSpec, tables: AnyTables, with_weights: bool) -> Document:
    def text_table(title: str, name: str) -> TextTable:
        rows = tables[name].astype(str).to_numpy().tolist()
        return TextTable(title, list(tables[name].columns), rows, labels=tables[name].shape[1])

    shown = [text_table("Bots", "bots")]
    subtitle = "Any of them can be the base of a bot file."
    if with_weights:
        for bot, own in tables["weights"].groupby("bot", sort=False):
            title = f"Weights of {bot}, at {game.rules.usual_players} players"
            rows = [[row.weight, f"{row.value:g}", row.about] for row in records(own)]
            shown.append(TextTable(title, ["weight", "value", "about"], rows, labels=3))
    else:
        subtitle += " --bots NAME shows its weights."
        if game.bots.restrictions:
            shown.append(text_table("Restrictions for bot files", "restrictions"))
    return Document(f"The bots of {game.title}", subtitle, terminal_tables=shown)


def _strength_table(players: Any, tables: AnyTables) -> TextTable:
    ladder = where(tables["ladder"], players=players)
    columns = {f"Among {rival}": own for rival, own in ladder.groupby("against", sort=False)}
    if "mixed" in tables:
        columns["Mixed tables"] = where(tables["mixed"], players=players)
    cells = [{row.bot: with_margin(row) for row in records(own)} for own in columns.values()]
    bots = dict.fromkeys(
        bot for own in reversed(columns.values()) for bot in _by_strength(own)["bot"]
    )
    return TextTable(
        f"Win share at {players} players, in % (fair: {100 / players:.1f})",
        ["Bot", *columns],
        [[bot, *(column.get(bot, "") for column in cells)] for bot in bots],
        "Among: alone at a table of that bot. ± is the 95% interval.",
    )


def _by_strength(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("estimate", ascending=False)


def _habit_table(game: GameSpec, players: Any, habits: pd.DataFrame) -> TextTable:
    rows = [
        [str(bot), *(f"{value:.1f}" for value in own["estimate"])]
        for bot, own in habits.groupby("bot", sort=False)
    ]
    people = ["" if h.people is None else f"{h.people:.1f}" for h in game.bots.habits.values()]
    if any(people):
        rows.append(["people", *people])
    header = ["Bot", *(habit.label for habit in game.bots.habits.values())]
    title = f"Habits at {players} players, a game, alone among {habits['bot'].iloc[-1]}"
    return TextTable(title, header, rows, game.bots.habits_note)


def _strength_chart(table: pd.DataFrame) -> Chart:
    ranked, players, rival = _by_strength(table), table["players"].iloc[0], table["against"].iloc[0]
    panel = Dots(ranked, "Wins, %", 1 / players)
    return dot_chart(f"{players} players, alone among {rival}", ranked["bot"], panel)


def _skill(searching: pd.DataFrame) -> Section:
    series = charts.by_players(searching.assign(x=searching["budget"]).sort_values("x"))
    draw = partial(charts.curves, series, "Rollouts a decision", "Wins, %", log=True)
    columns = [
        players_column(searching),
        ("Budget", map(str, searching["budget"])),
        ("Games", [f"{games:,}" for games in searching["games"]]),
        *share_columns(searching),
    ]
    return Section(
        "How much skill pays",
        [f"A searching bot alone among {searching['against'].iloc[0]}, as its budget grows."],
        [Chart("Strength against search budget", draw, wide=True)],
        [TextTable.of("Figures", columns)],
    )


def _ladder_sentences(ladder: pd.DataFrame, yardstick: str) -> list[str]:
    rival = yardstick if yardstick in set(ladder["against"]) else ladder["against"].iloc[-1]
    said = []
    for players, own in where(ladder, against=rival).groupby("players"):
        better = better_bots(own)
        result = "no bot clearly beats a fair share"
        if wins := listed([f"{bot.subject.name} ({percent(bot.size.value)})" for bot in better]):
            result = f"these win more than a fair share: {wins}"
        said.append(f"At {players} players, alone among {rival}, {result}.")
    return said


def ladder(study: StudyInfo, tables: AnyTables) -> Document:
    ladder = tables["ladder"]
    strength = [_strength_table(players, tables) for players in study.players]
    habits = [_habit_table(study.game, n, own) for n, own in tables["habits"].groupby("players")]
    searching = ladder[ladder["budget"] > 0]
    drawn = [_strength_chart(own) for _, own in ladder.groupby(["players", "against"], sort=False)]
    about_habits = "Each bot plays alone among the last of the yardsticks."
    return Document(
        f"The bots of {study.game.title}, ranked",
        study.subtitle(with_bots=False),
        notices=study.all_notices(),
        summary=_ladder_sentences(ladder, tables["habits"]["bot"].iloc[-1]),
        terminal_tables=strength + habits[-1:],
        sections=[
            Section("Strength", charts=drawn, text_tables=strength),
            *([_skill(searching)] if len(searching) else []),
            Section("Habits", [about_habits], text_tables=habits),
            study.method("Bots are seated at random in every game.", with_bots=False),
        ],
    )


def training(study: StudyInfo, tables: AnyTables) -> Document:
    trial, answers = tables["trial"], {1: "better", 0: "no clear change", -1: "worse"}
    changed, said = retrained_sizes(tables["weights"]), []
    for bot, against in zip(findings_in(trial, Kind.BOT), trial["against"], strict=True):
        if bot.players in changed:
            said.append(
                f"At {bot.players} players the trained bot, alone among {against}, wins "
                f"{percent(bot.size.value)} ({share_interval(bot.size)}) of fresh games, against a "
                f"fair {percent(bot.fair)}: {answers[bot.direction]}."
            )
        else:
            said.append(
                f"At {bot.players} players training found nothing clearly better than {against}, "
                "so the file keeps its weights."
            )
    return Document(f"Training for {study.game.title}", study.subtitle(), study.all_notices(), said)
