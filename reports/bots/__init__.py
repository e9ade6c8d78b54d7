"""What the `bots` commands say."""

from typing import Any

import pandas as pd

from evenhand.analysis.findings.finding import findings_in
from evenhand.analysis.subjects import Kind
from evenhand.analysis.tables import AnyTables, records
from evenhand.reports.common.study_info import StudyInfo
from evenhand.reports.common.wording import percent, share_interval, with_margin
from evenhand.reports.render import charts
from evenhand.reports.render.charts import Dots
from evenhand.reports.render.document import Cell, Chart, Document, Section, TextTable
from evenhand.sim.base.names import listed
from evenhand.sim.game import GameSpec


def listing(game: GameSpec, tables: AnyTables, with_weights: bool) -> Document:
    def text_table(title: str, name: str) -> TextTable:
        table = tables[name]
        return TextTable(
            title, list(table.columns), table.astype(str).to_numpy().tolist(), labels=table.shape[1]
        )

    weights = [
        TextTable(
            f"Weights of {bot}, at {game.rules.usual_players} players",
            ["weight", "value", "about"],
            [[row.weight, f"{row.value:g}", row.about] for row in records(own)],
            labels=3,
        )
        for bot, own in tables["weights"].groupby("bot", sort=False)
    ]
    restrictions = [text_table("Restrictions for bot files", "restrictions")] * bool(
        game.bots.restrictions
    )
    return Document(
        f"The bots of {game.title}",
        "Any of them can be the base of a bot file."
        + " --bots NAME shows its weights." * (not with_weights),
        terminal_tables=[text_table("Bots", "bots"), *(weights if with_weights else restrictions)],
    )


def _strength_table(players: Any, tables: AnyTables) -> TextTable:
    ladder = tables["ladder"][tables["ladder"]["players"] == players]
    columns = {f"Among {rival}": own for rival, own in ladder.groupby("against", sort=False)}
    if "mixed" in tables:
        columns["Mixed tables"] = tables["mixed"][tables["mixed"]["players"] == players]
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
    rows: list[list[str | Cell]] = [
        [str(bot), *(f"{value:.1f}" for value in own["estimate"])]
        for bot, own in habits.groupby("bot", sort=False)
    ]
    people = ["" if h.people is None else f"{h.people:.1f}" for h in game.bots.habits.values()]
    if any(people):
        rows.append(["people", *people])
    header = ["Bot", *(habit.label for habit in game.bots.habits.values())]
    return TextTable(
        f"Habits at {players} players, a game, alone among {habits['bot'].iloc[-1]}",
        header,
        rows,
        game.bots.habits_note,
    )


def _strength_chart(table: pd.DataFrame) -> Chart:
    ranked, players, rival = _by_strength(table), table["players"].iloc[0], table["against"].iloc[0]
    return Chart(
        f"{players} players, alone among {rival}",
        lambda: charts.dots(list(ranked["bot"]), Dots(ranked, "Wins, %", 1 / players)),
    )


def _skill(searching: pd.DataFrame) -> Section:
    series = {
        f"{players} players": own.assign(x=own["budget"]).sort_values("x")
        for players, own in searching.groupby("players")
    }
    rows: list[list[str | Cell]] = [
        [str(r.players), str(r.budget), f"{r.games:,}", percent(r.estimate), share_interval(r)]
        for r in records(searching)
    ]
    return Section(
        "How much skill pays",
        [f"A searching bot alone among {searching['against'].iloc[0]}, as its budget grows."],
        [
            Chart(
                "Strength against search budget",
                lambda: charts.curves(series, "Rollouts a decision", "Wins, %", log=True),
                wide=True,
            )
        ],
        [TextTable("Figures", ["Players", "Budget", "Games", "Wins", "95% interval"], rows)],
    )


def _ladder_sentences(ladder: pd.DataFrame, yardstick: str) -> list[str]:
    rival, said = (
        yardstick if yardstick in set(ladder["against"]) else ladder["against"].iloc[-1],
        [],
    )
    for players, own in ladder[ladder["against"] == rival].groupby("players"):
        better = [bot for bot in findings_in(_by_strength(own), Kind.BOT) if bot.direction > 0]
        wins = listed([f"{bot.subject.name} ({percent(bot.size.value)})" for bot in better])
        said.append(
            f"At {players} players, alone among {rival}, "
            + (
                f"these win more than a fair share: {wins}."
                if wins
                else "no bot clearly beats a fair share."
            )
        )
    return said


def ladder(setting: StudyInfo, tables: AnyTables) -> Document:
    ladder = tables["ladder"]
    strength = [_strength_table(players, tables) for players in setting.players]
    habits = [_habit_table(setting.game, n, own) for n, own in tables["habits"].groupby("players")]
    searching = ladder[ladder["budget"] > 0]
    matches = ladder.groupby(["players", "against"], sort=False)
    return Document(
        f"The bots of {setting.game.title}, ranked",
        setting.subtitle(with_bots=False),
        notices=setting.all_notices(),
        summary=_ladder_sentences(ladder, tables["habits"]["bot"].iloc[-1]),
        terminal_tables=strength + habits[-1:],
        sections=[
            Section(
                "Strength",
                charts=[_strength_chart(own) for _, own in matches],
                text_tables=strength,
            ),
            *([_skill(searching)] if len(searching) else []),
            Section(
                "Habits",
                ["Each bot plays alone among the last of the yardsticks."],
                text_tables=habits,
            ),
            setting.method("Bots are seated at random in every game.", with_bots=False),
        ],
    )


def training(setting: StudyInfo, tables: AnyTables) -> Document:
    trial, answers = tables["trial"], {1: "better", 0: "no clear change", -1: "worse"}
    weights, said = tables["weights"], []
    changed = set(weights.loc[weights["before"] != weights["after"], "players"])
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
    return Document(
        f"Training for {setting.game.title}", setting.subtitle(), setting.all_notices(), said
    )
