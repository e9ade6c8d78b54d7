"""A user's program: the public functions with their keywords, on small inputs. Public API only.

A release runs it to record what it returns, and every later release must return as much.
"""

import inspect
from pathlib import Path

import evenhand

PLAYS = "play,date,player,wonder,seat,score\n" + "".join(
    f"{day},2024-05-{day:02},{player},{wonder},{seat},{30 + (day * seat) % 11}\n"
    for day in range(1, 9)
    for seat, (player, wonder) in enumerate([("A", "Giza"), ("B", "Rhodes")], 1)
)
WORK = {"workers": 1, "cluster": None, "progress": False}


def functions():
    named = {name: getattr(evenhand, name) for name in evenhand.__all__}
    named |= {f"bots.{name}": getattr(evenhand.bots, name) for name in evenhand.bots.__all__}
    return {name: function for name, function in named.items() if inspect.isfunction(function)}


def _written(out):
    return {"out": out, "overwrite": True, **WORK}


def architects_calls():
    """Each is a function's name, its arguments and its keywords. Later ones use earlier files."""
    Path("changes.toml").write_text("military_vp = 4\n")
    Path("variant.toml").write_text("wonders.giza.stages.1.vp = 6\n")
    Path("nights.csv").write_text(PLAYS)
    game, rules = ["architects"], {"rules": "changes.toml", "set": {"cat_vp": 3}}
    table = {"players": 2, "bots": "standard", "deal": "wonder=giza", "seed": 1, **rules}
    judged, stop = {**table, "tolerance": "10%"}, {"games": 300, "precision": 20}
    study = {"games": 400, "quick": True, "thorough": False, "check": True, "panel": "builder"}
    tried = {"try_": "seats.2.vp=1,2", "variant": "variant.toml", "retrain": False}
    search = {"knob": "seats.*.vp", "lock": "seats.1", "max_edits": 1, "patch": "fix.toml"}
    ladder = {"bots": "builder,novice", "against": "standard", "budgets": 2, "search_games": 4}
    return [
        ("load_rules", game, rules),
        ("rules", game, {**rules, "players": 2, "export": "mine.xlsx", "overwrite": True}),
        ("simulate", game, {**judged, **stop, **_written("run")}),
        ("resume", ["run"], {"games": 400, "precision": 1, "tolerance": 0.1, **WORK}),
        ("open_run", [], {"folder": "run"}),
        ("report", ["run"], {"tolerance": 0.1, **_written("report")}),
        ("replay", ["run"], {"number": 7, **WORK}),
        ("replay", game, {**table, "find": "blowout", "games": 50, **WORK}),
        ("balance", game, {**judged, **study, **_written("balance")}),
        ("whatif", game, {**judged, **stop, **tried, **_written("whatif")}),
        ("worth", game, {**table, **stop, **_written("worth")}),
        ("tune", game, {**judged, **search, "games": 600, "panel": "builder", **_written("tune")}),
        (
            "plays",
            [*game, "nights.csv"],
            {**rules, "games": 300, "bots": "standard", "seed": 1, **_written("plays")},
        ),
        ("bots.list", game, {"bots": "standard"}),
        ("bots.ladder", game, {**table, **ladder, "games": 100, **_written("ladder")}),
        ("bots.train", game, {**table, "games": 1, **_written("bot.toml")}),
    ]


def trajan_calls():
    """Those whose tables take the game's nouns."""
    game, table = ["trajan"], {"players": 2, "games": 100, "seed": 1}
    return [
        ("rules", game, {}),
        ("simulate", game, {**table, **_written("run")}),
        ("replay", ["run"], {"find": "closest", **WORK}),
        ("balance", game, {**table, "quick": True, "panel": "builder", **_written("balance")}),
        ("whatif", game, {**table, "try_": {"seats.2.vp": 3}, **_written("whatif")}),
        ("worth", game, {**table, "games": 20, **_written("worth")}),
    ]


CALLS = {"architects": architects_calls, "trajan": trajan_calls}


def _shape(result):
    """The names that a program can use on a result."""
    tables = getattr(result, "tables", {})
    return {
        "attributes": [name for name in PUBLIC_ATTRIBUTES if hasattr(result, name)],
        "files": sorted(k for k, path in getattr(result, "files", {}).items() if path.exists())
        if hasattr(result, "summary")
        else [],
        "tables": {name: [str(column) for column in tables[name].columns] for name in tables},
    }


PUBLIC_ATTRIBUTES = (
    *("game", "tables", "summary", "seed", "files", "status"),
    *("plays_read", "plays_used", "scores_used", "mean_score"),
    *("games", "scan", "to_dict", "changes", "__getitem__"),
)


def shapes(game):
    """Run the program in the current folder."""
    return [
        {"call": name} | _shape(functions()[name](*arguments, **keywords))
        for name, arguments, keywords in CALLS[game]()
    ]


def flags():
    """For each command, its options and arguments."""
    from typer.main import get_command

    from evenhand.cli.commands import app

    def walk(command, words):
        yield " ".join(words), [flag for each in command.params for flag in each.opts]
        for name, inner in getattr(command, "commands", {}).items():
            yield from walk(inner, [*words, name])

    return dict(walk(get_command(app), ["evenhand"]))
