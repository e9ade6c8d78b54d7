"""Write a document as one HTML file that needs no network."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from evenhand.reports.render.document import FOOTER, Chart, Document

_SCRIPTS = {"page": ("tablesort.min.js", "page.js"), "game": ("game.js",), "brief": ()}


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


def page(document: Document, command: str, layout: str = "page", **more: Any) -> str:
    """Only the layout's own script may run, so no name can inject one."""
    folder = files(__package__) / "templates"
    script = "\n".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS[layout])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    numbered = enumerate(document.sections, 1)
    template = _templates().get_template(f"{layout}.html")
    return template.render(
        more,
        document=document,
        sections={section.anchor or f"part-{number}": section for number, section in numbered},
        anchors={section.anchor for section in document.every_section() if section.anchor},
        image=_image,
        script=script,
        script_hash=f"sha256-{digest}",
        generator=generator(command),
        footer=FOOTER,
    )
