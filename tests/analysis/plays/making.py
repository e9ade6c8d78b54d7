"""Make logs of plays, and read them."""

import json
from pathlib import Path

from evenhand.sim.plays import reading
from evenhand.sim.plays.fields import TargetGame
from evenhand.sim.registry import find_game
from tests.support import WONDERS

SAMPLES = Path(__file__).parent / "samples"
EXPORT, PAGE, SHEET = (SAMPLES / name for name in ("export.json", "page.xml", "nights.csv"))
NIGHTS = SHEET.read_text("utf-8")


def read(*paths, expansions=()):
    return reading.read_plays(TargetGame(find_game("architects"), WONDERS, expansions), paths)


def saved(text, name="plays.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def facts(play):
    return [(p.seat, p.item, p.score, p.won) for p in play.players]


def content(account):
    return [(play.days, facts(play)) for play in account.used]


def fates(account):
    return [play.aside for play in account.plays]


def entry(uuid, *scores, winner=1, **more):
    players = [
        {"playerRefId": n, "winner": n == winner} | (s if isinstance(s, dict) else {"score": s})
        for n, s in enumerate(scores, start=1)
    ]
    day = "2024-05-17 20:00:00"
    return {"uuid": uuid, "gameRefId": 4, "playDate": day, "playerScores": players} | more


def export(name, *plays, **more):
    return saved(json.dumps(json.loads(EXPORT.read_bytes()) | {"plays": plays} | more), name)
