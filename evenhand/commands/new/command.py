"""`new`: write a small working game, for an author to make their own."""

from pathlib import Path

from evenhand.reports.render.document import Command, Document
from evenhand.requests.games import NewRequest
from evenhand.result import Result
from evenhand.sim.base.errors import InputError, normalized, quoted
from evenhand.sim.base.files import as_path, write_all
from evenhand.sim.registry import game_names
from evenhand.study.public import public_command

TEMPLATE = Path(__file__).parent / "template"


@public_command(NewRequest)
def new(request: NewRequest) -> Result:
    """Write a small working game into a new folder, `files["game"]`."""
    name, folder = request.name, as_path(request.name)
    game = normalized(folder.resolve().name)
    if not game.replace("_", "").isalnum():
        raise InputError(f"a game's name has letters, digits, spaces and hyphens: {quoted(name)}")
    if game in game_names():
        raise InputError(f"{game!r} is a game that ships; choose another name")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists; choose another name")
    files = (path for path in TEMPLATE.iterdir() if path.is_file())
    write_all({folder / path.name: path.read_bytes() for path in files})
    document = Document(
        f"A new game in {folder}",
        "It is a small card game that already works.",
        summary=[
            "game.py has its state, its rules and a bot, and components.toml has its numbers. "
            "Change them a step at a time, and check as you go."
        ],
        commands=[
            Command("Check it", ["evenhand", "check", str(folder)]),
            Command("Watch a game", ["evenhand", "replay", str(folder), "0"]),
            Command("Study it", ["evenhand", "balance", str(folder), "--quick"]),
        ],
    )
    return Result(game, {}, document, files={"game": folder})
