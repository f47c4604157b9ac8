"""What every HTML page shares: one file that uses no network, and in which all text stays text."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec
from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from mdscheck.support.output import plural, printable


def page(
    name: str, title: str, data: object, *, scripts: Sequence[str], styles: Sequence[str] = (), **values: object
) -> str:
    """The template of this ``name``, filled with ``values``, as a whole page.

    ``data`` goes to the page's script as JSON. ``scripts`` and further ``styles`` name files among the templates.
    """
    script = "\n".join(map(_source, scripts))
    return (
        _environment()
        .get_template(f"{name}.html")
        .render(
            title=title,
            # In JSON a "<" can stand only inside a string, where its escape means the same.
            data=Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c")),
            style=Markup("\n".join(map(_source, ["style.css", *styles]))),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            plural=plural,
            **values,
        )
    )


def _source(name: str) -> str:
    return (files("mdscheck.render") / "templates" / name).read_text(encoding="utf-8")


def _as_text(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    return Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
