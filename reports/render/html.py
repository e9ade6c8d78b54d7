"""Write a document as one HTML file that needs no network."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from evenhand.reports.render.document import FOOTER, Chart, Document


def generator(command: str) -> str:
    """The tag that marks a page with the command that wrote it."""
    return f'<meta name="generator" content="evenhand {command}">'


def _image(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(chart.svg).decode()


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def page(document: Document, command: str, layout: str = "page") -> str:
    template = _templates().get_template(f"{layout}.html")
    return template.render(
        document=document, image=_image, generator=generator(command), footer=FOOTER
    )


def game_page(document: Document, game: dict[str, Any], about: str) -> str:
    """The page that replays `game`. Only its own script may run, so no name can inject one."""
    script = files(__package__).joinpath("templates/game.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    own = {"game": game, "about": about, "script": script, "script_hash": f"sha256-{digest}"}
    template = _templates().get_template("game.html")
    return template.render(own, document=document, generator=generator("replay"), footer=FOOTER)
