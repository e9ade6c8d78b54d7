"""Write a document as one HTML file that needs no network."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from evenhand.reports.render.document import Chart, Document
from evenhand.reports.words import FOOTER


def generator(command: str) -> str:
    """Marks a page with the command that wrote it."""
    return f'<meta name="generator" content="evenhand {command}">'


def _image(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(chart.svg).decode()


def page(document: Document, command: str) -> str:
    templates = Environment(
        loader=PackageLoader("evenhand.reports.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        document=document, image=_image, generator=generator(command), footer=FOOTER
    )
